"""Two cheap stand-ins for a set's win share, which choose the sets that are worked out exactly.

The pace takes a single turn to work out, and knows no opponent.

The estimate takes the game as a race against a clock. The pool gives the chance that the opponent needs each number of
turns, and the set is played as well as it can be by someone who counts turns but does not see the opponent's score.
That needs one pass for each turn instead of one for each pair of scores. A pass solves a few scores, and those between
them are interpolated. Whoever needs fewer turns wins, whatever the ending.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.compiled import Floats
from engine.farkle.die import DiceSet
from engine.farkle.exact.best_turn import best_turns
from engine.farkle.exact.lone_turn import lone_turn, stakes_under
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.worth import LANES
from engine.farkle.personas.answer import Answer
from engine.farkle.position import minimum
from engine.farkle.rules import Rules
from engine.farkle.tables import Tables, compile_rules

_LATE = 0.01  # the clock stops when the opponent has finished in all but this share of games
_MOST_TURNS = 60


def _farkle_cost(tables: Tables) -> int:
    """A penalty that only several farkles in a row bring is too rare to count here."""
    return min(tables.penalty, tables.target) * (tables.penalty_after == 1)


def pace(rules: Rules, dice: DiceSet) -> float:
    """The sure share of the target that is as good as a turn, if a share x is worth -exp(-x) and none counts above 1.

    Unlike the mean turn, it gives nothing for points that are not needed, and prefers the steadier of two sets.
    """
    tables = compile_rules(rules)
    least = max(minimum(tables, True), 1)
    top = max(tables.target, least)
    worth = -np.exp(-np.minimum(np.arange(top + 1) / tables.target, 1))
    worth[0] = -np.exp(_farkle_cost(tables) / tables.target)
    low, span, zero = worth[0], worth[-1] - worth[0], np.zeros(1, np.int64)
    stakes = stakes_under(rules, dice, (worth - low) / span, zero, zero, zero + least, top)
    return float(-np.log(-low - span * lone_turn(rules, dice, stakes, 0, top)[-1, 0]))


def _next_turn(seat: Seat) -> Floats:
    """By score and by the score after a turn, the chance of that turn, if the other side is level with it."""
    (turn_at, turns), target = seat.board, seat.tables.target
    chances = np.zeros((target, 2 * target))
    for score, row in enumerate(turn_at.diagonal()):
        banks, least = turns.banks[turns.start[row] : turns.end[row]][:target], min(score + turns.least[row], target)
        chances[score, least : least + len(banks)] = banks
        chances[score, score] += turns.farkle[row]
    return chances[:, :target]


def clock(answer: Answer, rules: Rules) -> Floats:
    """By turn: the win share of reaching the target in that turn, over both seats."""
    race = replace(rules, ending="immediate", farkle_penalty=0, penalty_after=1, score_floor=0, head_start=0)
    racing = np.zeros((len(answer.opponents), _MOST_TURNS + 1))  # the chance that each has not finished yet
    for own, (seat, _) in zip(racing, answer.opponents_seats(race), strict=True):
        chances = _next_turn(seat)
        scores = np.eye(len(chances))[0]
        for turn in range(len(own)):
            own[turn], scores = scores.sum(), scores @ chances
    waiting = np.average(racing, axis=0, weights=[each.weight for each in answer.opponents])
    return np.asarray(((waiting[:-1] + waiting[1:]) / 2)[waiting[:-1] > _LATE])


def estimated_share(rules: Rules, dice: DiceSet, prizes: Sequence[float]) -> float:
    """`prizes` come from `clock`."""
    tables = compile_rules(rules)
    # They lie closer together near the target, where a step counts for more.
    scores = np.unique(tables.target - np.linspace(1, tables.target ** (2 / 3), LANES) ** 1.5 + 0.5).astype(int)
    least = np.maximum(np.where(scores, minimum(tables, True), minimum(tables, False)), 1)
    farkled = np.maximum(scores - _farkle_cost(tables), 0)
    top = max(tables.target, int(least.max()), 2 * LANES)
    rows, shares = np.arange(len(scores)), np.zeros(len(scores))
    for prize in reversed(prizes):
        banked = np.interp(np.arange(tables.target + top + 1), scores, shares / prize, right=1.0)
        shares = prize * best_turns(rules, dice, stakes_under(rules, dice, banked, scores, farkled, least, top), rows)
    return float(shares[0])
