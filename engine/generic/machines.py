"""The two ways to run a designer's class. Each makes drivers, whose methods fail only with a `FailedError`."""

import copy
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.generic.cache import Sources, program
from engine.generic.compiler.flow import Failure, Place
from engine.generic.compiler.kinds import Reference, leaves
from engine.generic.compiler.program import FailedError, Instance, Memory, Program
from engine.generic.driver import Driver, Setup
from engine.generic.errors import MethodError
from engine.generic.explorer import Room
from engine.generic.graph import MOST_LINKS, MOST_POSITIONS
from engine.generic.positions import attributes_of

_INTS, _FLOATS = np.empty(0, int).data, np.empty(0).data
_TOLD = {"progress": (), "game": (), "past_move": (0,)}
_PLAYING = {"play": (0, 0, True, _INTS, _FLOATS), "begin": (0, 0, True), "finish": (_FLOATS, 0), "offer": ()}
_STEPPING = {"choose": (), "make": (0,), "view": (0, 0), "position": ()}
_GLOBAL_LUCK = "or another method draws from the global generator of `random` or numpy. Draw only from its argument"


@dataclass(frozen=True)
class Compiled:
    program: Program
    memory: Memory
    limits = MOST_POSITIONS, MOST_LINKS, 50_000_000  # the last is of the outcomes that are tried

    @classmethod
    def of(cls, game: Any, example: Setup, sources: Sources, folder: Path | None) -> "Compiled":
        examples: Mapping[str, Sequence[Any]] = {"__init__": (game, example, NO_ROOM), "explore": ()}
        made = program(Driver, {**examples, **_PLAYING, **_STEPPING, **_TOLD}, sources, folder)
        return cls(made, made.image(game))

    @property
    def keeps_moves(self) -> bool:
        """A tuple of any length lies in the heap, and is gone when the game moves on."""
        return not any(isinstance(kind, Reference) for kind, _ in leaves(self.program.entries["past_move"][1]))

    def driver(self, setup: Setup, room: Room) -> Any:
        return Instance(self.program, self.memory, setup, room)


def _global_luck() -> object:
    return random.getstate(), np.random.get_state()[2]  # type: ignore[index]


@dataclass(frozen=True)
class Plain:
    game: Any
    sources: Sources
    pulse: Callable[[], object]
    limits, keeps_moves = (200_000, 1_000_000, 1_000_000), True

    def driver(self, setup: Setup, room: Room) -> Any:
        driver = Driver(copy.deepcopy(self.game), setup, room)
        driver.referee.shelf.pulse = self.pulse
        return _Guarded(driver, self.sources)


class _Guarded:
    def __init__(self, driver: Driver, sources: Sources) -> None:
        self._driver, self._sources = driver, sources

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def method(*arguments: Any) -> Any:
            before = _global_luck()
            try:
                result = getattr(self._driver, name)(*arguments)
                if _global_luck() != before:
                    raise MethodError("make", _GLOBAL_LUCK)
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
