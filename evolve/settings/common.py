"""Settings that several commands share. Their defaults and explanations are in `conf/common/`."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated, Any

from engine.farkle.rules import Rules, Setup, TurnLimit
from engine.limits import Range
from evolve.settings.dice import WithDice
from evolve.settings.recorded import Output

MOST_GAMES = 10**11
Games = Annotated[int, Range(1, MOST_GAMES)]
Config = dict[str, Any]


def draw_seed() -> int:
    return secrets.randbelow(10**9)


@dataclass(frozen=True, kw_only=True)
class Ruled(Output):
    """A question about the rules alone."""

    rules: Rules
    endgame: bool

    @property
    def setup(self) -> Setup:
        return Setup(self.rules, self.endgame)


@dataclass(frozen=True, kw_only=True)
class Farkle(WithDice):
    """The game and the named personas. A stored job holds its players in full, and so needs no names."""

    endgame: bool
    turn_limit: TurnLimit
    personas: dict[str, Any] = field(default_factory=dict)
    custom: dict[str, Any] = field(default_factory=dict)

    @property
    def setup(self) -> Setup:
        return Setup(self.rules, self.endgame, self.turn_limit)
