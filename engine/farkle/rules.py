"""The rules of a game, as frozen data. All values are in points, and a meld worth 0 does not exist."""

import unicodedata
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Annotated, Literal

from engine.errors import SettingError
from engine.limits import Checked, Range

MAX_TARGET = 1_000_000
Points = Annotated[int, Range(0, MAX_TARGET)]
Meld = Annotated[int, Range(0, 100_000)]
# Singles must score: a lone die then always offers a way down to fewer dice, so every turn ends.
Single = Annotated[int, Range(1, 100_000)]
TurnLimit = Annotated[int, Range(1, 10_000_000)]


@dataclass(frozen=True)
class Melds(Checked):
    """What each meld is worth."""

    single_one: Single
    single_five: Single
    triple_ones: Meld
    triple_per_pip: Annotated[int, Range(0, 10_000)]
    of_a_kind: Literal["double", "add", "flat", "none"]
    flat_four: Meld
    flat_five: Meld
    flat_six: Meld
    low_straight: Meld
    high_straight: Meld
    full_straight: Meld
    three_pairs: Meld
    four_plus_pair: Meld
    two_triples: Meld
    no_meld: Meld


@dataclass(frozen=True)
class Rules(Melds):
    """The melds, and how a game is won."""

    name: str
    target: Annotated[int, Range(1, MAX_TARGET)]
    ending: Literal["equal_turns", "final_round", "immediate"]
    min_bank: Points
    opening: Points
    head_start: Points
    farkle_penalty: Points

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "name", unicodedata.normalize("NFC", str(self.name)))  # an accent has two spellings
        if self.head_start >= self.target:
            raise SettingError("head_start", f"{self.head_start} must be below the target, {self.target}")

    @cached_property
    def melds(self) -> Melds:
        return Melds(*(getattr(self, field.name) for field in fields(Melds)))

    def differences(self, other: "Rules") -> list[str]:
        """The settings in which two rule sets differ. Their names do not count."""
        keys = (field.name for field in fields(self) if field.name != "name")
        return [key for key in keys if getattr(self, key) != getattr(other, key)]


@dataclass(frozen=True)
class Setup(Checked):
    """The rules, and how personas play under them."""

    rules: Rules
    endgame: bool = True
    # A simulated game that has lasted this many turns (both players together) is unfinished.
    turn_limit: TurnLimit = 10_000
