"""Rules compiled to tables. From here on scores are in steps of `unit` points.

Throws that offer the same choices form a class. A class lists its options, which are (points, dice left)
pairs, best first, and is known by the index of its first option. A farkle's one option is (0, 0).
A throw that wins at once has its ordinary options too, for whatever ignores the win.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen
from engine.farkle.dice import FIRST_ROLL
from engine.farkle.melds import Melds
from engine.farkle.rules import Rules
from engine.farkle.scoring import Dice, Keep, dice_left, keeps_by_throw, meld_values, winning_throws

EQUAL_TURNS, FINAL_ROUND, IMMEDIATE = range(3)
_ENDINGS = {"equal_turns": EQUAL_TURNS, "final_round": FINAL_ROUND, "immediate": IMMEDIATE}
Indexes = NDArray[np.uint16]
# A penalty that takes any score down to the floor, and a floor that no score falls to.
WHOLE_SCORE, NO_FLOOR = 2**40, -(2**52)


class Throws(NamedTuple):
    first_roll: Indexes  # by dice: where their ordered throws start in `class_of`
    ways: Indexes  # by dice: 6ⁿ
    class_of: Indexes  # by ordered throw
    first_class: Indexes  # by dice: their first class; the next entry ends them
    end: Indexes  # by class: one past its last option, which is the next class
    number: Indexes  # by class: how many come before it
    chance: Floats  # by class
    thrown: Indexes  # by class: the number of dice
    best_single: Indexes  # by class: the best single die if singles are the only melds and some die is blank
    wins: Indexes  # by class: 1 if it wins the game at once
    points: Ints  # by option
    left: Indexes  # by option


class Tables(NamedTuple):
    unit: int
    target: int
    ending: int
    min_bank: int
    opening: int
    head_start: int
    players: int
    dice: int  # that a turn starts with, and that hot dice leave
    bank_dice: int  # the most dice left with which a turn may be banked
    # The farkle in a row that is number `penalty_after` takes a score to max(score - penalty, floor).
    penalty: int
    penalty_after: int
    floor: int
    instant_wins: bool  # whether any throw wins at once
    throws: Throws


def steps(points: int, unit: int) -> int:
    """The least number of steps that reaches `points`."""
    return -(-points // unit)


def score_unit(rules: Rules) -> int:
    """The largest step that all scores move by. Targets and minimums are only compared, so they round up."""
    losses = () if rules.farkle_penalty in (0, "all") else (int(rules.farkle_penalty), rules.score_floor or 0)
    return math.gcd(*meld_values(rules.melds).values(), rules.no_meld, rules.head_start, *losses)


def _penalty_and_floor(rules: Rules, unit: int) -> tuple[int, int]:
    if rules.farkle_penalty == "all":
        return WHOLE_SCORE, 0
    if not rules.farkle_penalty:
        return 0, 0
    return rules.farkle_penalty // unit, NO_FLOOR if rules.score_floor is None else rules.score_floor // unit


@lru_cache(maxsize=64)
def compile_rules(rules: Rules) -> Tables:
    unit = score_unit(rules)
    penalty, floor = _penalty_and_floor(rules, unit)
    return Tables(
        unit=unit,
        target=steps(rules.target, unit),
        ending=_ENDINGS[rules.ending],
        min_bank=steps(rules.min_bank, unit),
        opening=steps(rules.opening, unit),
        head_start=rules.head_start // unit,
        players=rules.players,
        dice=rules.dice,
        bank_dice=rules.bank_dice,
        penalty=penalty,
        penalty_after=rules.penalty_after,
        floor=floor,
        instant_wins=bool(winning_throws(rules.melds)),
        throws=_compile_throws(rules.melds, unit),
    )


class _Class(NamedTuple):
    thrown: int
    options: tuple[tuple[int, int], ...]
    best_single: int
    wins: bool


def _classify(throw: Dice, keeps: tuple[Keep, ...], melds: Melds, values: dict[Dice, int]) -> _Class:
    options = tuple(dict.fromkeys((keep.points, dice_left(len(throw), len(keep.dice), melds.dice)) for keep in keeps))
    only_singles = all(len(keep.dice) == 1 or keep.dice not in values for keep in keeps)
    best_single = -1
    if melds.keep == "any" and keeps and only_singles and len(keeps[0].dice) < len(throw):
        best_single = next(index for index, (_, left) in enumerate(options) if left == len(throw) - 1)
    return _Class(len(throw), options or ((0, 0),), best_single, throw in winning_throws(melds))


@lru_cache(maxsize=32)
def _classes(melds: Melds) -> dict[int, _Class]:
    """By a throw's code, whose digits in base 7 are its face counts."""
    values, throws = meld_values(melds), keeps_by_throw(melds).items()
    return {sum(7 ** (face - 1) for face in throw): _classify(throw, keeps, melds, values) for throw, keeps in throws}


@lru_cache(maxsize=1024)  # many throws are of one class
def _without_lesser(kind: _Class) -> _Class:
    most = {left: points for points, left in reversed(kind.options)}
    options = sorted(((points, left) for left, points in most.items()), reverse=True)
    return kind._replace(options=tuple(options), best_single=-1)


@lru_cache(maxsize=64)
def leading_throws(rules: Rules) -> Throws:
    """With only the most points for each number of dice left: enough wherever more points cannot harm."""
    return _compile_throws(rules.melds, score_unit(rules), leading=True)


NO_OPTION = 0xFFFF


@lru_cache(maxsize=32)
def _compile_throws(melds: Melds, unit: int, leading: bool = False) -> Throws:
    starts: dict[_Class, int] = {}
    owners: list[_Class] = []
    class_by_code = np.zeros(7**6, np.uint16)
    for code, whole_kind in _classes(melds).items():
        kind = _without_lesser(whole_kind) if leading else whole_kind
        if kind not in starts:
            starts[kind] = len(owners)
            owners += [kind] * len(kind.options)
        class_by_code[code] = starts[kind]

    codes, ordered = np.zeros(1, np.int64), []
    for _ in range(melds.dice):
        codes = np.add.outer(codes, 7 ** np.arange(6)).ravel()
        ordered.append(class_by_code[codes])
    class_of = np.concatenate(ordered)
    thrown = np.array([kind.thrown for kind in owners])
    points, left = np.array([option for kind in starts for option in kind.options]).T
    singles = [starts[kind] + kind.best_single if kind.best_single >= 0 else NO_OPTION for kind in owners]
    return Throws(
        first_roll=frozen(FIRST_ROLL, np.uint16),
        ways=frozen(6 ** np.arange(7), np.uint16),
        class_of=frozen(class_of, np.uint16),
        first_class=frozen(np.searchsorted(thrown, np.arange(8)), np.uint16),
        end=frozen([starts[kind] + len(kind.options) for kind in owners], np.uint16),
        number=frozen(np.repeat(np.arange(len(starts)), [len(kind.options) for kind in starts]), np.uint16),
        chance=frozen(np.bincount(class_of, minlength=len(owners)) / 6.0**thrown, np.float64),
        thrown=frozen(thrown, np.uint16),
        best_single=frozen(singles, np.uint16),
        wins=frozen([kind.wins for kind in owners], np.uint16),
        points=frozen(points // unit),
        left=frozen(left, np.uint16),
    )
