"""Compiled code, kept by the text of the designer's files."""

import hashlib
import inspect
import pickle
import sys
import uuid
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from engine import random
from engine.generic.compiler.image import Data, signature
from engine.generic.compiler.kinds import Typing, UnsupportedError
from engine.generic.compiler.program import Program, compiled, processor
from engine.sources import digest, python_files

Sources = Mapping[str, str | bytes]
_programs: dict[str, Program | UnsupportedError] = {}


@cache
def _our_code() -> tuple[object, ...]:
    return digest(*python_files(Path(__file__).parent), random.__file__), processor(), sys.version_info[:2]


def constants(space: Any, sources: Sources, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """The data of the designer's modules and classes, which may have come from another file or the environment."""
    module = sys.modules.get(getattr(space, "__module__", ""), space)
    if id(space) in seen or getattr(module, "__file__", None) not in sources:
        return
    seen.add(id(space))
    for name, value in [("", module), *(("", each) for each in getattr(space, "__bases__", ())), *vars(space).items()]:
        if inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value):
            yield from constants(value, sources, seen)
        elif not name.startswith("__") and not hasattr(value, "__get__"):
            yield name, value


def key_of(subject: type, sources: Sources, *others: object) -> str:
    """Tells one state of a designer's class, and of the engine, from another."""
    parts = _our_code(), subject.__qualname__, sorted(sources.items()), *constants(subject, sources, set()), *others
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def program(
    cls: type, examples: Mapping[str, Sequence[Any]], sources: Sources, folder: Path | None, shared: Container[int] = ()
) -> Program:
    """As `compiled`. The values of the examples do not matter, so other settings need no compiling."""
    data, given = Data(Typing(), shared), examples["__init__"]
    key = key_of(type(given[0]), sources, cls.__name__, [signature(data.type_of(each), {}) for each in given])
    path = folder and folder / f"{key}.pickle"
    if key not in _programs and path:
        with suppress(OSError, EOFError, pickle.UnpicklingError, AttributeError, ImportError):
            _programs[key] = pickle.loads(path.read_bytes())
    if key not in _programs:
        try:
            _programs[key] = compiled(cls, examples, sources, shared)
        except UnsupportedError as error:
            _programs[key] = error
        if path:
            with suppress(OSError, pickle.PicklingError, AttributeError):  # it is then compiled again next time
                path.parent.mkdir(parents=True, exist_ok=True)
                (new := path.with_suffix(f".{uuid.uuid4().hex}")).write_bytes(pickle.dumps(_programs[key]))
                new.replace(path)
    if isinstance(found := _programs[key], UnsupportedError):
        raise found
    return found
