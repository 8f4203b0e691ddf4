"""The rules of a game, as frozen data. All values are in points, and a meld worth 0 does not exist."""

import unicodedata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Annotated, Literal

from engine.errors import SettingError
from engine.farkle.patterns import FACES, fits, standard_form
from engine.limits import Checked, Range

MAX_TARGET = 1_000_000
MOST_PLAYERS = 8
_POINTS, _MELD = Range(0, MAX_TARGET), Range(0, 100_000)
Points = Annotated[int, _POINTS]
Meld = Annotated[int, _MELD]
# A pattern's points: one number, or six by the face of its letter a.
Worth = int | tuple[int, ...]
# Singles must score: a lone die then always offers a way down to fewer dice, so every turn ends.
Single = Annotated[int, Range(1, 100_000)]
TurnLimit = Annotated[int, Range(1, 10_000_000)]
# Stored rules leave such a setting out while it has its default, so that they stay in the first format.
_ADDED = {"added": True}


def _pattern(key: str, written: object) -> str:
    try:
        return standard_form(written)
    except ValueError as error:
        raise SettingError(key, str(error)) from None


def _checked_worth(key: str, pattern: str, worth: Worth) -> Worth:
    if isinstance(worth, int):
        _MELD.check(key, worth)
        return worth
    if pattern.isdigit():
        raise SettingError(key, "a pattern of digits is worth one number; a list is for letters, by the face of a")
    if len(worth) != len(FACES):
        raise SettingError(key, f"a list needs six values, one for each face of a, and this one has {len(worth)}")
    for points in worth:
        _MELD.check(key, points)
    return tuple(worth)


@dataclass(frozen=True)
class Melds(Checked):
    """What each meld is worth, and all else that decides what a throw offers."""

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
    _: KW_ONLY
    dice: Annotated[int, Range(5, 6)] = field(default=6, metadata=_ADDED)
    # Users write these as `melds`, which in Python is the name of `Rules.melds`.
    patterns: Mapping[str, Worth] = field(default_factory=dict, hash=False, metadata=_ADDED | {"key": "melds"})
    instant_win: tuple[str, ...] = field(default=(), metadata=_ADDED)
    keep: Literal["any", "all"] = field(default="any", metadata=_ADDED)

    def __post_init__(self) -> None:
        """Put the patterns into standard form. Of two spellings of one pattern, the later counts."""
        super().__post_init__()
        patterns = {}
        for written, worth in self.patterns.items():
            pattern = _pattern(f"melds.{written}", written)
            patterns[pattern] = _checked_worth(f"melds.{written}", pattern, worth)
        wins = {_pattern("instant_win", written) for written in self.instant_win}
        object.__setattr__(self, "patterns", dict(sorted(patterns.items())))
        object.__setattr__(self, "instant_win", tuple(sorted(wins)))
        for face in (1, 5):
            if self.pattern_values().get((face,)) == 0:
                key = f"melds.{face if str(face) in patterns else 'a'}"
                raise SettingError(key, f"a single {face} must score, so it cannot be worth 0")

    def pattern_values(self) -> dict[tuple[int, ...], int]:
        """What the patterns give to the dice that they fit. Among letters the most counts, and digits override."""
        by_letters: dict[tuple[int, ...], int] = {}
        by_digits: dict[tuple[int, ...], int] = {}
        for pattern, worth in self.patterns.items():
            values = by_digits if pattern.isdigit() else by_letters
            for dice, face in fits(pattern):
                values[dice] = max(values.get(dice, 0), worth if isinstance(worth, int) else worth[face - 1])
        return by_letters | by_digits


@dataclass(frozen=True)
class Rules(Melds):
    """The melds, and how a game is won."""

    name: str
    target: Annotated[int, Range(1, MAX_TARGET)]
    ending: Literal["equal_turns", "final_round", "immediate"]
    min_bank: Points
    opening: Points
    head_start: Points
    farkle_penalty: Points | Literal["all"]
    _: KW_ONLY
    hot_dice: Literal["may_bank", "must_throw"] = field(default="may_bank", metadata=_ADDED)
    penalty_after: Annotated[int, Range(1, 6)] = field(default=3, metadata=_ADDED)
    score_floor: Annotated[int, Range(-MAX_TARGET, 0)] | None = field(default=None, metadata=_ADDED)
    players: Annotated[int, Range(2, MOST_PLAYERS)] = field(default=2, metadata=_ADDED)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "name", unicodedata.normalize("NFC", str(self.name)))  # an accent has two spellings
        if self.farkle_penalty != "all":
            _POINTS.check("farkle_penalty", self.farkle_penalty)
        if (last := (self.players - 1) * self.head_start) >= self.target:
            start = f" gives player {self.players} a start of {last}, which" * (self.players > 2)
            raise SettingError("head_start", f"{self.head_start}{start} must be below the target, {self.target}")

    @cached_property
    def melds(self) -> Melds:
        return Melds(**{each.name: getattr(self, each.name) for each in fields(Melds)})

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
