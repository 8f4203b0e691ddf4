"""Rules compiled to tables, for one player's dice. From here on scores are in steps of `unit` points."""

import math
from functools import lru_cache
from typing import NamedTuple

from engine.farkle.die import DiceSet
from engine.farkle.hands import check_shared_dice, hands_under
from engine.farkle.rules import Rules
from engine.farkle.scoring import meld_values, winning_sets
from engine.farkle.throws import Throws, throws_of

EQUAL_TURNS, FINAL_ROUND, IMMEDIATE = range(3)
_ENDINGS = {"equal_turns": EQUAL_TURNS, "final_round": FINAL_ROUND, "immediate": IMMEDIATE}
# A penalty that takes any score down to the floor, and a floor that no score falls to.
WHOLE_SCORE, NO_FLOOR = 2**40, -(2**52)


class Tables(NamedTuple):
    unit: int
    target: int
    ending: int
    min_bank: int
    opening: int
    head_start: int
    players: int
    dice: int  # that a turn starts with, and that hot dice leave
    whole: int  # the hand of those dice
    bank_hand: int  # the last hand with which a turn may be banked
    # The farkle in a row that is number `penalty_after` takes a score to max(score - penalty, floor).
    penalty: int
    penalty_after: int
    floor: int
    instant_wins: bool  # whether any throw wins at once
    piggyback: bool
    lands: bool  # whether the target must be reached exactly
    tries: int  # of a single die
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


def _throws(rules: Rules, dice: DiceSet, leading: bool) -> Throws:
    """Under exact landing, what misses depends on the turn, so the chances are those of a single try."""
    tries = 1 if rules.landing == "exact" else rules.last_die_tries
    return throws_of(rules.melds, score_unit(rules), hands_under(rules, dice), tries, leading)


@lru_cache(maxsize=64)
def compile_rules(rules: Rules, dice: DiceSet = ()) -> Tables:
    check_shared_dice(rules, [dice])
    unit, hands = score_unit(rules), hands_under(rules, dice)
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
        whole=hands.whole,
        bank_hand=hands.whole - (not rules.may_bank(rules.dice)),
        penalty=penalty,
        penalty_after=rules.penalty_after,
        floor=floor,
        instant_wins=any(len(each) <= rules.dice for each in winning_sets(rules.melds)),
        piggyback=bool(rules.piggyback),
        lands=rules.landing == "exact",
        tries=rules.last_die_tries,
        throws=_throws(rules, dice, leading=False),
    )


@lru_cache(maxsize=64)
def leading_throws(rules: Rules, dice: DiceSet = ()) -> Throws:
    """With only the most points for each hand left: enough wherever more points cannot harm."""
    return _throws(rules, dice, leading=True)
