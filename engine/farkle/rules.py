"""The rules of a game, as frozen data. All values are in points."""

import unicodedata
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from typing import Annotated, Literal

from engine.compiled import inner
from engine.errors import SettingError
from engine.farkle.melds import Melds
from engine.farkle.scoring import can_add_up_to, has_endless_turns, win_counts
from engine.limits import Checked, Range

MAX_TARGET = 1_000_000
MOST_PLAYERS = 8
_POINTS = Range(0, MAX_TARGET)
Points = Annotated[int, _POINTS]
TurnLimit = Annotated[int, Range(1, 10_000_000)]


@inner
def start_score(head_start: int, players: int, seat: int) -> int:
    """Each seat has `head_start` more than the one before, and the lowest has nothing."""
    return head_start * seat - min(head_start, 0) * (players - 1)


@dataclass(frozen=True)
class Rules(Melds):
    """The melds, and how a game is won."""

    name: str
    target: Annotated[int, Range(1, MAX_TARGET)]
    ending: Literal["equal_turns", "final_round", "immediate"]
    min_bank: Points
    opening: Points
    head_start: Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]  # a negative one goes to the earlier seats
    farkle_penalty: Points | Literal["all"]
    _: KW_ONLY
    hot_dice: Literal["may_bank", "must_throw"] = "may_bank"
    penalty_after: Annotated[int, Range(1, 6)] = 3
    score_floor: Annotated[int, Range(-MAX_TARGET, 0)] | None = None
    players: Annotated[int, Range(2, MOST_PLAYERS)] = 2
    piggyback: bool = False
    landing: Literal["any", "exact"] = "any"
    last_die_tries: Annotated[int, Range(1, 3)] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "name", unicodedata.normalize("NFC", str(self.name)))  # an accent has two spellings
        if self.farkle_penalty != "all":
            _POINTS.check("farkle_penalty", self.farkle_penalty)
        if (most := max(self.starts)) >= self.target:
            start = f" gives player {self.starts.index(most) + 1} a start of {most}, which"
            what = f"{self.head_start}{start if most != self.head_start else ''}"
            raise SettingError("head_start", f"{what} must be below the target, {self.target}")
        if self.patterns and has_endless_turns(self.melds):
            raise SettingError("melds", "with these, a player could throw on for ever without a farkle; remove one")
        if self.instant_win and win_counts(self.melds)[self.dice] == 6**self.dice:
            raise SettingError("instant_win", "with these, the first throw of every game would win; remove one")
        for score in self.starts if self.landing == "exact" else ():
            if not can_add_up_to(self.melds, self.target - score):
                where = f"the target, {self.target}" + (f", from a head start of {score}" if score else "")
                raise SettingError("landing", f"no melds add up to exactly {where}; change that, or use any")

    @cached_property
    def melds(self) -> Melds:
        return Melds(**{each.name: getattr(self, each.name) for each in fields(Melds)})

    @property
    def spans_turns(self) -> bool:
        """Whether a turn's course depends on the turn before it or on the score."""
        return self.piggyback or self.landing == "exact"

    @cached_property
    def afresh(self) -> "Rules":
        """The rules of a turn that starts afresh and far from the target."""
        return replace(self, piggyback=False, landing="any") if self.spans_turns else self

    @property
    def starts(self) -> list[int]:
        """Each seat's score at the start of a game."""
        return [start_score(self.head_start, self.players, seat) for seat in range(self.players)]

    @property
    def bank_dice(self) -> int:
        """The most dice left with which a turn may be banked. Only hot dice leave all of them."""
        return self.dice - (self.hot_dice == "must_throw")

    def may_bank(self, left: int) -> bool:
        """Whether the rule on hot dice allows a bank with this many dice left."""
        return left <= self.bank_dice

    def differences(self, other: "Rules") -> list[str]:
        """The settings in which two rule sets differ. Their names do not count."""
        keys = (each.name for each in fields(self) if each.name != "name")
        return [key for key in keys if getattr(self, key) != getattr(other, key)]


@dataclass(frozen=True)
class Setup(Checked):
    """The rules, and how personas play under them."""

    rules: Rules
    endgame: bool = True
    # A simulated game that has lasted this many turns (all players together) is unfinished.
    turn_limit: TurnLimit = 10_000
