"""Compiled code, kept by the text of the designer's files."""

import hashlib
import inspect
import pickle
import re
import sys
import uuid
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from engine import random
from engine.generic.compiler.image import Data, signature
from engine.generic.compiler.kinds import Typing, UnsupportedError, shapes_in
from engine.generic.compiler.program import Program, compiled, processor
from engine.sources import digest, python_files

Sources = Mapping[str, str | bytes]
_PYTHONS_OWN = "__", "_abc_impl", "_new_member_"  # the last two print addresses, which no other process shares
_programs: dict[object, Program | UnsupportedError] = {}


@cache
def _our_code() -> tuple[object, ...]:
    return digest(*python_files(Path(__file__).parent), random.__file__), processor(), sys.version_info[:2]


@cache
def _words(text: str | bytes) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text if isinstance(text, str) else text.decode(errors="replace")))


def _names_in(space: Any, sources: Sources) -> Iterator[tuple[str, Any]]:
    """What the designer's code may read through a function, a class or a module."""
    if inspect.isfunction(space):
        if space.__code__.co_filename in sources:
            yield from (("default", each) for each in space.__defaults__ or ())
            yield from (*(space.__kwdefaults__ or {}).items(), *vars(space).items())
            for name, cell in zip(space.__code__.co_freevars, space.__closure__ or (), strict=True):
                with suppress(ValueError):  # it has no value yet
                    yield name, cell.cell_contents
            # Two files of one text share a place in `sys.modules`, so its module may not be found there.
            if space.__globals__ is not getattr(module := sys.modules.get(space.__module__), "__dict__", None):
                yield from space.__globals__.items()
            else:
                yield "", module
        return
    is_class = inspect.isclass(space)
    name, bases = (str(space.__module__), space.__bases__) if is_class else (space.__name__, ())
    module = sys.modules.get(name) if is_class else space
    if getattr(module, "__file__", None) in sources:
        yield from (("", module), *(("", each) for each in bases), *vars(space).items())
    elif name.partition(".")[0] not in ("engine", "numpy", *sys.stdlib_module_names):
        yield from (("", each) for each in bases)
        for own, value in [*vars(space).items()]:  # an installed module's data can be compiled, but not its functions
            if (inspect.isclass(value) or not callable(value)) and any(own in _words(x) for x in sources.values()):
                yield own, value


def constants(space: Any, sources: Sources, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """The data that the designer's code may read, which may have come from another file or the environment.

    Of code it gives the name, since a variable may hold now one function and now another.
    """
    if id(space) in seen:
        return
    seen.add(id(space))
    for name, held in _names_in(space, sources):
        value = held.__func__ if isinstance(held, staticmethod | classmethod) else held
        value = held.fget if isinstance(held, property) else value
        if inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value):
            line = value.__code__.co_firstlineno if inspect.isfunction(value) else 0
            yield name, f"{getattr(value, '__qualname__', value.__name__)}:{line}"
            yield from constants(value, sources, seen)
        elif not name.startswith(_PYTHONS_OWN) and not hasattr(value, "__get__"):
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
    types = [data.type_of(each) for each in given]
    name = key_of(type(given[0]), sources, cls.__name__, [signature(each, {}) for each in types])
    # The classes that one function makes have one name, and none of them can be pickled.
    key, path = (name, *{kind.cls: 0 for kind in shapes_in(types[0])}), folder and folder / f"{name}.pickle"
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
