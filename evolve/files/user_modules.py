"""Importing a user's file from its text.

That text and the text of the modules beside it that it imports travel with a job, so a worker on another machine runs
the very same code.
"""

import ast
import hashlib
import importlib.machinery
import importlib.util
import sys
import threading
import traceback
import types
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from evolve.files.watchdog import MARK, OURS, watch

_folders: set[str] = set()  # that were put on the import path


class Neighbour(NamedTuple):
    """A module beside a user's file."""

    name: str
    path: str
    source: bytes


def _imported(source: str | bytes, package: str) -> Iterator[str]:
    """Whatever an import statement may load, in a function too. Python itself reports what is wrong with one."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{module}.{each.name}" for each in node.names)


def neighbours_of(folder: Path, source: str) -> tuple[Neighbour, ...]:
    found, wanted = dict[str, Neighbour](), list(_imported(source, ""))
    elsewhere = [each for each in sys.path if each not in _folders and Path(each).resolve() != folder]
    while wanted:
        name = wanted.pop()
        top, package, place = name.partition(".")[0], name.rpartition(".")[0], folder.joinpath(*name.split("."))
        wanted += [package] if package else []
        files = [each for each in (place / "__init__.py", place.with_suffix(".py")) if each.is_file()]
        if name in found or not (files or place.is_dir()) or top in (*OURS, *sys.stdlib_module_names):
            continue
        if not importlib.machinery.PathFinder.find_spec(top, elsewhere):
            path, text = (files[0], files[0].read_bytes()) if files else (place / "__init__.py", b"")
            found[name] = Neighbour(name, str(path), text)
            wanted += _imported(text, name if path.stem == "__init__" else package)
    return tuple(sorted(found.values()))


class _Loader(importlib.machinery.SourceFileLoader):
    """Imports a neighbour from the text that came with the code, whatever this machine's disk holds."""

    neighbours: dict[str, Neighbour]

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        scopes = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
        known: dict[str, Neighbour] = next((each[MARK] for each in scopes if MARK in each), {})
        if name not in known:
            return None
        (loader := cls(name, known[name].path)).neighbours = known
        return importlib.util.spec_from_loader(name, loader)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module)[MARK] = self.neighbours
        exec(compile(self.neighbours[self.name].source, self.path, "exec"), vars(module))


@cache
def load_module(origin: str, source: str | None, neighbours: tuple[Neighbour, ...]) -> types.ModuleType:
    if source is None:
        return importlib.import_module(origin)
    _begin()
    # After an edit, or for another folder's module of the same name, those that imported it are stale too.
    if any(getattr(sys.modules.get(each.name), MARK, {}).get(each.name, each) != each for each in neighbours):
        for each in neighbours:
            sys.modules.pop(each.name, None)
    module = types.ModuleType(f"user_code_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    vars(module).update({"__file__": origin, MARK: {each.name: each for each in neighbours}})
    sys.modules[module.__name__] = module
    # Last on the path, so that a neighbour that no import statement names can be found, but cannot shadow anything.
    if (folder := str(Path(origin).parent)) not in sys.path:
        sys.path.append(folder)
        _folders.add(folder)
    exec(compile(source, origin, "exec"), vars(module))
    return module


@cache
def _begin() -> None:
    sys.meta_path.insert(0, _Loader)
    threading.Thread(target=watch, name="user-code", daemon=True).start()
