"""The two ways to run a designer's class. Each makes drivers, whose methods fail only with a `FailedError`."""

import copy
import hashlib
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from engine.generic.bookkeeping import read_by_rules
from engine.generic.cache import Sources, constants, program
from engine.generic.compiler.flow import Failure, Place
from engine.generic.compiler.kinds import Reference, UnsupportedError, leaves
from engine.generic.compiler.program import FailedError, Instance, Memory, Program
from engine.generic.driver import Driver, Setup
from engine.generic.errors import MethodError
from engine.generic.explorer import Room
from engine.generic.graph import MOST_LINKS, MOST_POSITIONS
from engine.generic.positions import attributes_of, reachable

_INTS, _FLOATS = np.empty(0, int).data, np.empty(0).data
_TOLD = {"progress": (), "game": (), "past_move": (0,), "worths": ()}
_PLAYING = {"play": (0, 0, True, _INTS, _FLOATS), "begin": (0, 0, True), "finish": (_FLOATS, 0), "offer": ()}
_STEPPING = {"choose": (), "make": (0,), "view": (0, 0), "position": (), "trace": (0, 0, _INTS)}
GLOBAL_LUCK = (
    "or another method draws from the global generator of `random` or numpy. Draw only from the argument `random`"
)


@dataclass(frozen=True)
class Compiled:
    program: Program
    memory: Memory
    limits = MOST_POSITIONS, MOST_LINKS, 50_000_000  # the last is of the outcomes that are tried

    @classmethod
    def of(cls, plain: "Plain", example: Setup, folder: Path | None) -> "Compiled":
        game, sources = plain.game, plain.sources
        if any(id(each) in plain.unique for each in reachable(game)):
            raise UnsupportedError("Its constructor keeps an object that is also a constant", "Take it in `start`.")
        examples: Mapping[str, Sequence[Any]] = {"__init__": (game, example, NO_ROOM), "explore": ()}
        made = program(Driver, {**examples, **_PLAYING, **_STEPPING, **_TOLD}, sources, folder)
        return cls(made, made.image(game))

    @cached_property
    def digest(self) -> str:
        return self.program.digest(self.memory)

    @property
    def keeps_moves(self) -> bool:
        """A tuple of any length lies in the heap, and is gone when the game moves on."""
        return not any(isinstance(kind, Reference) for kind, _ in leaves(self.program.entries["past_move"][1]))

    def driver(self, setup: Setup, room: Room) -> Any:
        return Instance(self.program, self.memory, setup, room)


def global_luck() -> object:
    return random.getstate(), np.random.get_state()[2]  # type: ignore[index]


@dataclass(frozen=True)
class Plain:
    game: Any
    sources: Sources
    pulse: Callable[[], object]
    limits, keeps_moves = (200_000, 1_000_000, 1_000_000), True

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(attributes_of(self.game)).encode()).hexdigest()

    @cached_property
    def unique(self) -> dict[int, Any]:
        """The designer's constants that are equal only to themselves, and so must not be copied."""
        found = reachable(*(value for _, value in constants(type(self.game), self.sources, set())))
        return {id(each): each for each in found if _is_unique(each)}

    def driver(self, setup: Setup, room: Room) -> Any:
        for shelf in (driver := Driver(copy.deepcopy(self.game, dict(self.unique)), setup, room)).shelves():
            shelf.pulse, shelf.constants, shelf.private = self.pulse, self.unique, read_by_rules(self.sources.values())
        return _Guarded(driver, self.sources)


def _is_unique(value: object) -> bool:
    cls: Any = type(value)
    return (
        cls.__eq__ is object.__eq__ and (cls is object or cls.__module__ != "builtins") and not isinstance(value, Enum)
    )


class _Guarded:
    def __init__(self, driver: Driver, sources: Sources) -> None:
        self._driver, self._sources = driver, sources

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def method(*arguments: Any) -> Any:
            before = global_luck()
            try:
                result = getattr(self._driver, name)(*arguments)
                if global_luck() != before:
                    raise MethodError("make", GLOBAL_LUCK)
            except (Exception, SystemExit) as error:
                frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in self._sources]
                place = Place(frames[-1].filename, frames[-1].lineno or 0) if frames else None
                raise FailedError(Failure(place, type(error), error.args)) from None
            return result

        return method


def position_of(driver: Any) -> dict[str, Any]:
    """The attributes of its game."""
    return game if isinstance(game := driver.game(), dict) else attributes_of(game)


NO_ROOM = Room.sized(0, 0, 0)
