"""What a designer's class has to offer, and the words for its mistakes."""

import dis
import inspect
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.generic.bots import Methods
from engine.generic.compiler.flow import Failure, Place
from engine.generic.errors import MethodError, RulesError
from engine.generic.positions import reachable
from engine.generic.referee import MOST_SEATS

_NEEDED = {"start": "random", "moves": "", "make": "move, random", "outcome": "player"}
_OPTIONAL = {"redeal": "player, random", "evolved": "genes, random", "describe": "move"}
_FAMILIES = {"bot_": "random", "feature_": "player", "metric_": ""}
_MOST_SHOWN = 60  # moves


def _does_nothing(method: Any) -> bool:
    """Its body is `pass`, `...`, `return` or a docstring."""
    steps = [each for each in dis.get_instructions(method) if each.opname not in ("NOP", "RESUME")]
    return all(each.opname in ("LOAD_CONST", "RETURN_VALUE", "RETURN_CONST") for each in steps)


def _gives_nothing(method: Any) -> bool:
    """It neither yields nor returns anything but None."""
    for before, step in pairwise(dis.get_instructions(method)):
        source = before if step.opname == "RETURN_VALUE" and not step.is_jump_target else step
        if step.opname.startswith("RETURN") and not (source.opname.endswith("_CONST") and source.argval is None):
            return False
    return not inspect.isgeneratorfunction(method)


@dataclass(frozen=True)
class Design:
    name: str
    seats: int
    methods: Methods
    places: Mapping[str, Place]  # where each method is defined
    is_hidden: bool

    @classmethod
    def of(cls, game: Any) -> "Design":
        kind, name, places = type(game), type(game).__name__, {}
        families = [
            tuple(each for each in dir(kind) if each.startswith(start) and callable(getattr(kind, each)))
            for start in _FAMILIES
        ]
        given = {each: own for each, own in _OPTIONAL.items() if hasattr(kind, each)}
        given |= {each: own for names, own in zip(families, _FAMILIES.values(), strict=True) for each in names}
        for method, arguments in (_NEEDED | given).items():
            try:
                inspect.signature(getattr(game, method)).bind(*arguments.split())
            except (AttributeError, TypeError):
                raise UserError(
                    f"{name} needs a method {method}({', '.join(filter(None, ['self', arguments]))})"
                ) from None
            if code := getattr(inspect.unwrap(getattr(kind, method, None)), "__code__", None):  # type: ignore[arg-type]
                places[method] = Place(code.co_filename, code.co_firstlineno)
        if inspect.isfunction(getattr(kind, "moves", None)) and _gives_nothing(kind.moves):
            raise RulesError(f"{name}: `moves` has no `return` or `yield` with a value, so no game would begin.")
        seats = getattr(game, "players", 2)
        if type(seats) is not int or not 2 <= seats <= MOST_SEATS:
            raise UserError(
                f"{name}: `players` is {repr(seats)[:40]}, but must be the number of seats, 2 to {MOST_SEATS}"
            )
        methods = Methods(*(tuple(sorted(each, key=lambda method: places.get(method, ()))) for each in families))
        return cls(name, seats, methods, places, "redeal" in given and not _does_nothing(kind.redeal))

    def check_copyable(self, game: Any) -> None:
        """Bots look ahead in copies of the game, which must know no more than it and leave it alone."""
        for each in reachable(game):
            if isinstance(each, random.Random | np.random.Generator | np.random.RandomState):
                raise RulesError(
                    f"{self.name} has a random generator of its own. Draw only from the argument `random`."
                )
            if inspect.isfunction(each) and any(part is game for part in reachable(each)):
                place = Place(each.__code__.co_filename, each.__code__.co_firstlineno)
                raise RulesError(
                    f"{place.file}, line {place.line}: a function that uses self is kept. Make it a method."
                )

    def mistake(self, failure: Failure, bot: str = "", situation: str = "") -> UserError:
        """`bot` is the method of the bot that is to move."""
        place, arguments = failure.place, failure.arguments
        if issubclass(failure.cls, UserError):
            return failure.cls(*arguments)
        if failure.cls is MethodError:
            method = bot if arguments[0] == "bot" else arguments[0]
            place, what = self.places.get(method), f"`{method}` {arguments[1]}"
        else:
            what = ": ".join([failure.cls.__name__, *map(str, arguments[:1])])
        where = f"{place.file}, line {place.line}" if place else self.name
        return RulesError(f"{where}: {what.rstrip('.')}. {situation}".rstrip(), failure.cls)

    def not_compiled(self, reason: str, advice: str, place: Place | None = None) -> str:
        return not_compiled(self.name, reason, advice, place)


def not_compiled(name: str, reason: str, advice: str, place: Place | None = None) -> str:
    where = f"{place.file}, line {place.line}: " if place else ""
    return f"{name} runs as plain Python, which is far slower. {where}{reason.rstrip('.')}. {advice}".rstrip()


def moves_text(moves: Sequence[Any]) -> str:
    return ("…, " if len(moves) > _MOST_SHOWN else "") + ", ".join(map(repr, moves[-_MOST_SHOWN:]))
