"""A user's own Python, named as `file.py:Name` or `package.module:Name`.

Only the command line and the user's own config folder may name code; data files never reach this module.
The text of a file and of the modules beside it that it imports travels with the reference, so a worker on another
machine runs the very same code.
"""

import ast
import ctypes
import gc
import hashlib
import importlib.machinery
import importlib.util
import inspect
import re
import sys
import threading
import time
import traceback
import types
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files.names import suggestion
from evolve.files.text import exists, read_text, user_path
from evolve.files.wording import advised
from evolve.files.write import short_path
from evolve.files.yaml_data import located

_REFERENCE = re.compile(r"(.+\.py|[^\W\d][\w.]*):([^\W\d]\w*)")
MOST_SECONDS = 60  # for one call of a user's code, or its import
_MARK = "__neighbours__"  # among the globals of a user's modules
_OURS = ("engine", "evolve")
_folders: set[str] = set()  # that were put on the import path


class CodeError(UserError):
    """The user's code crashed, which no search may take for an impossible setting."""


def names_code(text: str) -> bool:
    return bool(_REFERENCE.fullmatch(text)) and not exists(Path(text))


def is_shipped(reference: str) -> bool:
    return bool(re.fullmatch(r"evolve\.evolution\.genomes\.(?!py:)\w+:\w+", reference))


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


def _neighbours(folder: Path, source: str) -> tuple[Neighbour, ...]:
    found, wanted = dict[str, Neighbour](), list(_imported(source, ""))
    elsewhere = [each for each in sys.path if each not in _folders and Path(each).resolve() != folder]
    while wanted:
        name = wanted.pop()
        top, package, place = name.partition(".")[0], name.rpartition(".")[0], folder.joinpath(*name.split("."))
        wanted += [package] if package else []
        files = [each for each in (place / "__init__.py", place.with_suffix(".py")) if each.is_file()]
        if name in found or not (files or place.is_dir()) or top in (*_OURS, *sys.stdlib_module_names):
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
        known: dict[str, Neighbour] = next((each[_MARK] for each in scopes if _MARK in each), {})
        if name not in known:
            return None
        (loader := cls(name, known[name].path)).neighbours = known
        return importlib.util.spec_from_loader(name, loader)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module)[_MARK] = self.neighbours
        exec(compile(self.neighbours[self.name].source, self.path, "exec"), vars(module))


@dataclass(frozen=True)
class UserCode:
    origin: str  # an absolute path, or the name of an installed module
    name: str
    source: str | None
    neighbours: tuple[Neighbour, ...] = ()

    @classmethod
    def named(cls, reference: str) -> "UserCode":
        """Read the code and check that it loads."""
        if not (match := _REFERENCE.fullmatch(reference)):
            raise UserError(f"{reference!r} does not name code; write file.py:Name")
        origin, name = match.groups()
        path = user_path(origin if origin.endswith(".py") else origin.replace(".", "/") + ".py")
        is_file = origin.endswith(".py") or (exists(path) and not is_shipped(reference))
        if is_file:
            source, path = read_text(path), path.resolve()
            code = cls(str(path), name, source, _neighbours(path.parent, source))
        else:
            code = cls(origin, name, None)
        code.load()
        return code

    def __str__(self) -> str:
        return f"{self.origin}:{self.name}"

    @property
    def files(self) -> list[str]:
        own = self.origin if self.source is not None else inspect.getfile(_module(self.origin, None, ()))
        return [own, *(each.path for each in self.neighbours)]

    def load(self) -> Any:
        try:
            module = _module(self.origin, self.source, self.neighbours)
        except (Exception, SystemExit) as error:
            raise UserError(f"{self.origin} cannot be loaded: {_failure(error)}") from None
        if not hasattr(module, self.name):
            own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise UserError(f"{self.origin} defines no {self.name}. {suggestion(self.name, own) if own else ''}")
        return getattr(module, self.name)


@cache
def _module(origin: str, source: str | None, neighbours: tuple[Neighbour, ...]) -> types.ModuleType:
    if source is None:
        return importlib.import_module(origin)
    _begin()
    # After an edit, or for another folder's module of the same name, those that imported it are stale too.
    if any(getattr(sys.modules.get(each.name), _MARK, {}).get(each.name, each) != each for each in neighbours):
        for each in neighbours:
            sys.modules.pop(each.name, None)
    module = types.ModuleType(f"user_code_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    vars(module).update({"__file__": origin, _MARK: {each.name: each for each in neighbours}})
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
    threading.Thread(target=_watch, name="user-code", daemon=True).start()


class Overdue(SystemExit):
    """As an exit, it gets past the user's own `except Exception`."""

    def __init__(self) -> None:
        super().__init__(f"it did not end within {MOST_SECONDS} s. Look for an endless loop.")


def _calls() -> Iterator[tuple[int, types.FrameType]]:
    """Each call from our code into a user's that is under way outside a debugger, with its thread."""
    for thread, top in sys._current_frames().items():
        for frame, _ in traceback.walk_stack(top):
            caller = str(frame.f_back.f_globals.get("__name__")) if frame.f_back else ""
            if _MARK in frame.f_globals and caller.partition(".")[0] in _OURS and not frame.f_trace:
                yield thread, frame


def _watch() -> None:
    """Interrupt a call that never returns, in any thread. Seconds are counted, so a suspended process loses none."""
    seconds = Counter[tuple[int, types.FrameType]]()
    while True:
        time.sleep(1)
        collects = gc.isenabled()
        gc.disable()  # a finalizer could let another thread pop the frame that is being read, which crashes Python 3.11
        seconds = Counter({call: seconds[call] + 1 for call in _calls()})
        if collects:
            gc.enable()
        for thread in {thread for (thread, _), count in seconds.items() if count > MOST_SECONDS}:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


def _failure(error: BaseException) -> str:
    if type(error) is SystemExit:
        return f"it calls sys.exit({error.code!r}). Return or raise instead."
    return f"{type(error).__name__}: {error}"


def short_reference(code: UserCode | str) -> str:
    """How a command line names this code. Nothing is loaded."""
    origin, _, name = str(code).rpartition(":")
    return f"{short_path(Path(origin)) if origin.endswith('.py') else origin}:{name}"


def refuse_code(written: Any, instead: str) -> None:
    """For what was read from a data file. `instead` is the setting that may name a class."""
    if isinstance(written, Mapping | list):
        for item in written.values() if isinstance(written, Mapping) else written:
            refuse_code(item, instead)
    elif isinstance(written, str) and names_code(written):
        cause = f"{located(written)}{written} names a class, but a file is data and runs no code."
        on_page = "A class can be named only when the lab is started."
        raise UserError(advised(cause, f"Name it on the command line, with {instead}", on_page))


@contextmanager
def blaming(codes: Iterable[UserCode]) -> Iterator[None]:
    """Turn a failure in a designer's code into a message that names the line."""
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        if not (known := list(codes)):
            raise
        files = {file for code in known for file in code.files}
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.filename in files]
        frame, whose = (own[-1], "") if own else (frames[-1], f" (while playing {', '.join(map(str, known))})")
        raise CodeError(f"{frame.filename}, line {frame.lineno}: {_failure(error)}{whose}") from None
