"""The part of the rules that decides what a throw offers. A meld worth 0 does not exist."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal

from engine.errors import SettingError
from engine.farkle.patterns import FACES, Dice, fits, standard_form
from engine.limits import Checked, Range

_MELD = Range(0, 100_000)
Meld = Annotated[int, _MELD]
# Singles must score, so that a lone die always has a chance.
Single = Annotated[int, Range(1, 100_000)]
# A pattern's points: one number, or six by the face of its letter a.
Worth = int | tuple[int, ...]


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
    dice: Annotated[int, Range(5, 6)] = 6
    # Users write these as `melds`, which in Python is the name of `Rules.melds`.
    patterns: Mapping[str, Worth] = field(default_factory=dict, hash=False, metadata={"key": "melds"})
    instant_win: tuple[str, ...] = ()
    keep: Literal["any", "all"] = "any"
    add_to_triple: bool = False

    def __post_init__(self) -> None:
        """Put the patterns into standard form. Of two spellings of one pattern, the later counts."""
        super().__post_init__()
        patterns = {}
        for written, worth in self.patterns.items():
            pattern = _pattern(f"melds.{written}", written)
            patterns[pattern] = _checked_worth(f"melds.{written}", pattern, worth)
        wins = [_pattern("instant_win", written) for written in self.instant_win]
        if (len(wins) > 2 or len(set(wins)) < len(wins)) and all(len(each) == 1 for each in wins):
            joined = "".join(map(str, self.instant_win))
            raise SettingError("instant_win", f"each entry is a pattern of its own; for these dice write [{joined}]")
        object.__setattr__(self, "patterns", dict(sorted(patterns.items())))
        object.__setattr__(self, "instant_win", tuple(sorted(set(wins))))
        for face in (1, 5):
            if self.pattern_values().get((face,)) == 0:
                key = f"melds.{face if str(face) in patterns else 'a'}"
                raise SettingError(key, f"a single {face} must score, so it cannot be worth 0")

    def pattern_values(self) -> dict[Dice, int]:
        """What the patterns give to the dice that they fit. Among letters the most counts, and digits override."""
        by_letters: dict[Dice, int] = {}
        by_digits: dict[Dice, int] = {}
        for pattern, worth in self.patterns.items():
            values = by_digits if pattern.isdigit() else by_letters
            for dice, face in fits(pattern):
                values[dice] = max(values.get(dice, 0), worth if isinstance(worth, int) else worth[face - 1])
        return by_letters | by_digits
