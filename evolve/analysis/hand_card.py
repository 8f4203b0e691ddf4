"""A way to play a set of dice that fits on a card.

A table has, for each hand, the turn at which to bank and what throwing on gains, if one plays for the most points.
A solved persona also looks at the scores. Its card adds a caution for each pair of needs, by which the turn is
multiplied before it is looked up: the one whose turns are worth most at the persona's own stakes.
"""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, frozen
from engine.farkle.die import DiceSet
from engine.farkle.exact.board import Board, LastTurns, joined
from engine.farkle.exact.lone_turn import resting_worths
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.seat import Seat
from engine.farkle.personas.solved import following
from engine.farkle.policy import Policy, Stakes, advantage, best_option, position_row
from engine.farkle.position import minimum
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, opening_states, state_count
from engine.farkle.style import NEVER, Style, winning_option
from engine.farkle.tables import Tables, compile_rules

# The plainest first: a later one is chosen only if it adds more than `_WORTH_A_CHANGE` to the win share.
CAUTIONS = tuple(map(Fraction, ("1", "2/3", "3/2", "1/2", "2", "1/3", "3", "1/4", "4")))
_WORTH_A_CHANGE = 2e-5
_NEED_SIXTEENTHS = (1, 2, 4, 6, 8, 11, 14, 16)  # of the target: where the bands of a player's need end
_MOST_TURNS = 8  # columns of gains, beside that for an empty turn
_MOST_SCORES = 48  # of each player, at which the cautions are tried
_LEAST_GAIN = 1e-30  # a policy banks where the gain is 0, and a card only at its threshold


class GainTable(NamedTuple):
    """In points, as it is printed. The rows are the hands from 1 up."""

    turns: Ints
    gains: Ints  # by hand and turn
    bank_at: Ints  # by hand; NEVER for hot dice that must be thrown


def _round_turns(thresholds: Ints, unit: int) -> Ints:
    """0, and a run of round numbers that suits these thresholds."""
    ladder = np.outer(10 ** np.arange(12), [1, 2, 3, 5]).ravel()
    first, last = np.searchsorted(ladder, [max(2 * unit, np.median(thresholds) / 16), thresholds.max()])
    return np.append(0, ladder[first : last + 1][:_MOST_TURNS])


def gain_table(rules: Rules, dice: DiceSet) -> GainTable:
    """For a player who has banked before and did not just farkle."""
    tables, policy, row = compile_rules(rules, dice), best_mean_turn(rules, dice).policy, rules.penalty_after
    unit, stakes, hands = tables.unit, policy.stakes, range(1, tables.whole + 1)
    bank_at = np.diff(policy.first)[tables.whole * row :][: tables.whole] * unit
    turns = -(-_round_turns(bank_at[: tables.bank_hand], unit) // unit)
    levels = np.minimum(turns, stakes.horizon)
    worth = resting_worths(stakes, row, tables.whole, levels)[1:]
    worth += [[advantage(policy, row, level, hand) for level in levels] for hand in hands]
    gains = worth - (stakes.banked[stakes.start[row] + 1] - 1 + levels)  # counted from level 1, since 0 is a farkle
    bank_at[tables.bank_hand :] = NEVER
    return GainTable(turns * unit, frozen(np.round(gains * unit)), bank_at)


def _reader(rules: Rules, table: GainTable, caution: Fraction) -> Style:
    """One who plays by the table with this caution, and with endgame sense."""
    tables = compile_rules(rules)
    finite = table.bank_at[table.bank_at != NEVER]
    top = int(max(finite.max(), table.turns[-1]) / min(CAUTIONS)) // tables.unit + 1
    counted = np.arange(top) * tables.unit * caution.numerator / caution.denominator
    by_hand = []
    for printed, bank_at in zip(table.gains, table.bank_at, strict=True):
        below = table.turns < bank_at
        line = np.append(table.turns[below], bank_at), np.append(printed[below], 0)
        by_hand.append(np.interp(counted[counted < bank_at], *line) / tables.unit)
    rows = 2 * rules.penalty_after
    gains, first = np.concatenate([*by_hand * rows, [0]]), np.cumsum([0, *map(len, by_hand * rows)])
    horizon, zeros = top + 8 * int(tables.throws.points.max()) + tables.target, frozen([0] * rows)
    stakes = Stakes(frozen(np.arange(horizon + 1), np.float64), zeros, zeros, zeros, horizon, -1, 1.0)
    policy = Policy(stakes, frozen(first), frozen(np.where(gains, gains, _LEAST_GAIN), np.float32), len(by_hand), False)
    return following(policy)._replace(endgame=True)


def need_bands(rules: Rules) -> Ints:
    """In steps, where each band ends. The last also holds any greater need."""
    return np.unique(-(-compile_rules(rules).target * np.array(_NEED_SIXTEENTHS) // 16))


def _turn_worth(board: Board, at: int, stakes: Stakes, row: int) -> float:
    turns = board.turns
    banks = turns.banks[turns.start[at] : turns.end[at]]
    levels = np.minimum(turns.least[at] + np.arange(len(banks)), stakes.horizon)
    farkled = turns.farkle[at] * stakes.banked[stakes.farkle[row]]
    return float(turns.wins[at] + farkled + banks @ stakes.banked[stakes.start[row] + levels])


def _climb(tables: Tables, style: Style, top: int) -> Floats:
    """By points needed, the chance of banking them, for a style whose keeps do not depend on the turn.

    The engine would follow a turn of its own for each need if hot dice must be thrown.
    """
    throws, moves = tables.throws, Counter[tuple[int, int, int, int]]()
    for throw in np.flatnonzero(throws.chance).tolist():
        option, _ = best_option(throws, style.policy, 0, 0, throw)
        winning = winning_option(tables, style, throw, option)
        most = top if throws.wins[throw] else throws.points[winning] * (throws.left[winning] <= tables.bank_hand)
        moves[throws.thrown[throw], most, throws.points[option], throws.left[option]] += throws.chance[throw]
    (hand, most, points, left), chance = np.array(list(moves), np.int64).T, np.array(list(moves.values()))
    wins, only_hot = np.zeros((top + 1, tables.whole + 1)), (most == 0) & (left > 0)
    # Whoever has gathered enough must still get past hot dice.
    now, again = (np.bincount(hand, chance * each, tables.whole + 1) for each in (most > 0, only_hot))
    wins[:2] = now + again * now[-1] / (1 - again[-1])
    for need in range(2, top + 1):
        later = np.where(most >= need, 1.0, wins[np.maximum(need - points, 0), left])
        wins[need] = np.bincount(hand, chance * later, tables.whole + 1)
    return wins[:, -1]


class CardSeat(Seat):
    """A reader of the card that comes closest to this policy, in one seat. It can be matched, but not graded."""

    def __init__(self, rules: Rules, dice: DiceSet, table: GainTable, policy: Policy, seat: int) -> None:
        super().__init__(rules, _reader(rules, table, Fraction(0)), seat, dice)  # as it plays a last turn
        self._policy = policy
        self.by_caution = [Seat(rules, _reader(rules, table, each), seat, dice) for each in CAUTIONS]

    def _bands(self, scores: Ints) -> Ints:
        return np.searchsorted(need_bands(self.rules)[:-1], self.tables.target - scores)

    @cached_property
    def cautions(self) -> Ints:
        """By the bands of its own need and the opponent's: a place in CAUTIONS."""
        policy, tables, size = self._policy, self.tables, len(need_bands(self.rules))
        scores = np.unique(np.linspace(0, tables.target - 1, _MOST_SCORES).round().astype(int))
        tried = list(zip(opening_states(tables, policy.states)[scores], self._bands(scores), strict=True))
        worth, counts = np.zeros((len(CAUTIONS), size, size)), np.bincount(self._bands(scores), minlength=size)
        for sums, seat in zip(worth, self.by_caution, strict=True):
            board = seat.board_for(policy.states)
            for mine, my_band in tried:
                for other, other_band in tried:
                    row = position_row(state_count(policy.states), min(self.seat, policy.seats - 1), mine, other)
                    at = board.turn_at[mine, other % board.turn_at.shape[1]]
                    sums[my_band, other_band] += _turn_worth(board, at, policy.stakes, row)
        return np.asarray(np.argmax(worth >= worth.max(axis=0) - _WORTH_A_CHANGE * np.outer(counts, counts), axis=0))

    def board_for(self, states: States) -> Board:
        if states not in self._boards:
            used, chosen = np.unique(self.cautions, return_inverse=True)
            boards = [self.by_caution[each].board_for(states) for each in used]
            starts = np.cumsum([0, *(len(board.turns.least) for board in boards[:-1])])
            bands = self._bands(list_states(self.rules, states).players[:, 0])
            chosen = chosen.reshape(self.cautions.shape)[np.ix_(bands, bands[-states.standings :])]
            turn_at = np.choose(chosen, [board.turn_at for board in boards]) + starts[chosen]
            self._boards[states] = Board(turn_at, joined([[board.turns for board in boards]]))
        return self._boards[states]

    def last_turns(self, gaps: int) -> LastTurns:
        least = np.array([[minimum(self.tables, opened)] for opened in (False, True)] * self.states.streaks)
        needs = np.maximum(np.arange(1, gaps + 1), least)
        win = _climb(self.tables, self.style, int(needs.max()))[needs]
        return LastTurns(win, 0 * win, 1 - win, 0 * win)
