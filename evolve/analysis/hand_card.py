"""A way to play a set of dice that fits on a card.

A table has, for each hand, the turn at which to bank and what throwing on gains, if one plays for the most points.
A solved persona also looks at the scores. For each pair of needs, its card adds a caution, by which the turn is
multiplied before it is looked up. Where reaching the target gives the opponent a last turn, a small bank past the
target can be worse than none, so the card may add a goal: its reader stays below the target, or plays for the goal.
Both are those whose turns are worth most at the persona's own stakes. A turn that is short of a minimum has gains
of its own, and a last turn a table of chances.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen
from engine.farkle.die import DiceSet
from engine.farkle.exact.board import Board, LastTurns, Turns, joined
from engine.farkle.exact.lone_turn import climbing, lone_turn, reach, resting_worths
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.policy_turn import follow_policy
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.turn import distributions
from engine.farkle.personas.solved import following
from engine.farkle.policy import FIRST_POSITION, Policy, Stakes, advantage, position_row
from engine.farkle.position import PlayerState, minimum, settle, starting, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, opening_states, state_count
from engine.farkle.style import NEVER
from engine.farkle.tables import compile_rules

# The plainest first: a later way is chosen only if it adds more than `_WORTH_A_CHANGE` to the win share.
CAUTIONS = tuple(map(Fraction, ("1", "2/3", "3/2", "1/2", "2", "1/3", "3", "1/4", "4")))
NO_GOAL = 0
_WORTH_A_CHANGE = 2e-5
_NEED_SIXTEENTHS = (1, 2, 4, 6, 8, 11, 14, 16)  # of the target: where the bands of a player's need end
_SAFE_SHARES = (0.35, 0.55, 0.7, 0.82, 0.92)  # a goal is tried for the lead that wins each of these
_MOST_TURNS = 8  # columns of gains, beside that for an empty turn
_LEAST_PERCENT = 20  # where the chances of a last turn end; smaller ones round too coarsely to choose by
_SCORES_IN_BAND = 3  # of its own, at which the ways are tried
_AT_ONCE = 64  # turns, whose tables are large
_LEAST_GAIN = 1e-6  # a policy banks where the gain is 0, and a card only at its threshold
_TIE = 1e-4  # for each step, so that rounding cannot break a tie, which goes to more points


class GainTable(NamedTuple):
    """In points, as it is printed. The rows are the hands from 1 up."""

    turns: Ints
    gains: Ints  # by hand and turn
    bank_at: Ints  # by hand; NEVER for hot dice that must be thrown


class Curves(NamedTuple):
    """A printed number for each hand from 1 up, at some numbers of steps."""

    columns: Ints
    values: NDArray[Any]

    def read(self, count: int) -> Floats:
        """By hand and every number of steps below `count`."""
        return np.array([np.interp(np.arange(count), self.columns, each) for each in self.values])


def _curves(values: Floats, first: int) -> Curves:
    """From values by hand and steps. Each further column goes where reading between the others errs most."""
    columns = np.unique([first, values.shape[1] - 1])
    for _ in range(_MOST_TURNS - 2):
        errors = (Curves(columns, values[:, columns]).read(values.shape[1]) - values)[:, first:] ** 2
        columns = np.union1d(columns, first + errors.sum(axis=0).argmax())
    return Curves(columns, frozen(values[:, columns].round()))


class Way(NamedTuple):
    """What the card says for a pair of needs."""

    caution: Fraction
    goal: int  # a score in steps, or NO_GOAL


class _Turn(NamedTuple):
    way: Way
    need: int  # in steps
    least: int  # that may be banked
    loss: int  # what a farkle would take off the score


def _ladder(unit: int) -> Ints:
    """Round numbers of points."""
    return np.unique(-(-np.outer(10 ** np.arange(12), [1, 2, 3, 5]) // unit)) * unit


def _round_turns(thresholds: Ints, unit: int) -> Ints:
    """0, and a run of round numbers that suits these thresholds."""
    ladder = _ladder(unit)
    first, last = np.searchsorted(ladder, [max(2 * unit, np.median(thresholds) / 16), thresholds.max()])
    return np.append(0, ladder[first : last + 1][:_MOST_TURNS])


def gain_table(rules: Rules, dice: DiceSet) -> GainTable:
    """For a player who has banked before and did not just farkle."""
    tables, policy, row = compile_rules(rules, dice), best_mean_turn(rules, dice).policy, rules.penalty_after
    unit, stakes, hands = tables.unit, policy.stakes, range(1, tables.whole + 1)
    bank_at = np.diff(policy.first)[tables.whole * row :][: tables.whole] * unit
    turns = _round_turns(bank_at[: tables.bank_hand], unit) // unit
    levels = np.minimum(turns, stakes.horizon)
    worth = resting_worths(stakes, row, tables.whole, levels)[1:]
    worth += [[advantage(policy, row, level, hand) for level in levels] for hand in hands]
    gains = worth - (stakes.banked[stakes.start[row] + 1] - 1 + levels)  # counted from level 1, since 0 is a farkle
    bank_at[tables.bank_hand :] = NEVER
    return GainTable(turns * unit, frozen(np.round(gains * unit)), bank_at)


def need_bands(rules: Rules) -> Ints:
    """In steps, where each band ends. The last also holds any greater need."""
    return np.unique(-(-compile_rules(rules).target * np.array(_NEED_SIXTEENTHS) // 16))


class HandCard:
    """The numbers that hold in either seat, in points, and the turns of one who reads them."""

    def __init__(self, rules: Rules, dice: DiceSet) -> None:
        self.rules, self.dice, self.tables = rules, dice, compile_rules(rules, dice)
        unit, points = self.tables.unit, self.tables.throws.points
        # The head start keeps the score unit, which the penalty may have set.
        plain = replace(rules.afresh, min_bank=0, opening=0, farkle_penalty=0, players=2)
        self._plain_rules = replace(plain, head_start=unit, target=2 * unit)
        self._least_keep = int(points[points > 0].min())
        self.table = gain_table(self._plain_rules, dice)
        self.usual = max(int(self.table.gains[-1, 0]) // unit, 2)  # the steps of a turn
        # With a goal, gains shrink from the first of these needs down, and the second leaves no room for a throw.
        self.shrink_from, self.no_room = int(float(f"{1.3 * self.usual * unit:.2g}")), 2 * self._least_keep * unit

    @cached_property
    def last_chances(self) -> Curves:
        """By the steps that are missing: the best chance to gather them, in percent."""
        top = 4 * self.usual
        chances = 100 * lone_turn(self.rules, self.dice, climbing(self.rules, self.dice, top), 0, top)[1:, top::-1]
        return _curves(chances[:, : max(np.count_nonzero(chances[-1] > _LEAST_PERCENT), self.usual + 1)], 1)

    @cached_property
    def short_gains(self) -> dict[int, Curves]:
        """For each minimum in steps that a set can be short of, by the turn: the gains in points."""
        found, unit = {}, self.tables.unit
        for least in sorted({minimum(self.tables, opened) for opened in (False, True)}):
            if least > self._least_keep:
                rules = replace(self._plain_rules, min_bank=least * unit)
                best = best_mean_turn(rules, self.dice)
                worth = lone_turn(rules, self.dice, best.policy.stakes, 0, best.top)[1:, :least]
                found[least] = _curves((worth - np.arange(least)) * unit, self._least_keep)
        return found

    @cached_property
    def _short(self) -> dict[int, Floats]:
        return {least: gains.read(least) for least, gains in self.short_gains.items()}

    @cached_property
    def _gains(self) -> dict[Fraction, Floats]:
        """By hand and level, in steps. At the last level every hand is banked that can be."""
        table, unit, found = self.table, self.tables.unit, {}
        finite = table.bank_at[table.bank_at != NEVER]
        top = reach(self.rules, self.dice, int(max(finite.max(), table.turns[-1]) / min(CAUTIONS)) // unit + 2)
        for caution in CAUTIONS:
            counted, by_hand = np.arange(top + 1) * unit * caution.numerator / caution.denominator, []
            for printed, bank_at in zip(table.gains, table.bank_at, strict=True):
                below = table.turns < bank_at
                gains = np.interp(counted, np.append(table.turns[below], bank_at), np.append(printed[below], 0))
                by_hand.append(np.where(gains, gains / unit, _LEAST_GAIN) * (counted < bank_at))
            found[caution] = np.array(by_hand)
        return found

    def _worths(self, turn: _Turn, wins: bool, levels: Ints) -> tuple[Floats, Floats]:
        """What the reader adds up, in steps: the points that count by level, and the gains by hand and level."""
        (caution, goal), tables, short = turn.way, self.tables, turn.need - levels
        counted = levels if goal == NO_GOAL else np.where(short > 0, levels, tables.target - short - goal)
        gains = self._gains[caution].take(counted + turn.loss, axis=1, mode="clip")
        if turn.least in self.short_gains:
            gains[:, : turn.least] = self._short[turn.least] / tables.unit
        if goal != NO_GOAL:
            room = short * tables.unit
            gains *= np.select([room <= 0, room <= self.no_room], [1, 0], np.minimum(room / self.shrink_from, 1))
        if wins:
            is_won = levels >= max(turn.need, turn.least)
            prize = is_won * (tables.throws.points.max() + np.ceil(np.ptp(gains)) + 1)
            counted, gains[: tables.bank_hand, is_won] = counted + prize, 0
            gains[tables.bank_hand :] -= prize  # hot dice that must be thrown win nothing yet
        return counted + _TIE * levels, gains

    def _policy(self, turns: Sequence[_Turn], wins: bool, top: int) -> Policy:
        """With a row for each turn, in which nothing is risked from level `top` up."""
        tables, rows = self.tables, np.arange(FIRST_POSITION + len(turns))
        levels = np.arange(top + int(tables.throws.points.max()) + 1)
        banked, gains = map(np.array, zip(*(self._worths(each, wins, levels) for each in turns), strict=True))
        lengths = np.max((gains[..., :top] != 0) * (levels[:top] + 1), axis=2)
        start, zeros = frozen(np.maximum(rows - FIRST_POSITION, 0) * len(levels)), frozen(0 * rows)
        forced = tables.whole if tables.bank_hand < tables.whole else -1
        stakes = Stakes(frozen(banked.ravel(), np.float64), start, zeros, zeros, len(levels) - 1, forced, 1.0)
        first = frozen(np.cumsum(np.pad(lengths.ravel(), (1 + FIRST_POSITION * tables.whole, 0))))
        stored = frozen(np.append(gains[levels < lengths[..., None]], 0), np.float32)
        return Policy(stakes, first, stored, tables.whole, True)

    def turns(self, turns: Sequence[_Turn], wins: bool, top: int | None = None) -> Turns:
        """How these turns end, exactly or as far as level `top`. If `wins`, reaching the target ends the game."""

        def follow(part: Sequence[_Turn]) -> Turns:
            plans = np.array([[row, 0, each.least, NEVER] for row, each in enumerate(part, FIRST_POSITION)])
            if top:
                return follow_policy(self.rules, self.dice, self._policy(part, wins, top), plans, top)
            longest = max(each.need + each.way.goal + each.least for each in part) + self._gains[CAUTIONS[0]].shape[1]
            return distributions(self.rules, self.dice, following(self._policy(part, wins, longest)), plans)[0]

        return joined([follow(turns[first : first + _AT_ONCE])] for first in range(0, len(turns), _AT_ONCE))


@lru_cache(maxsize=1)
def _climb(card: HandCard, top: int) -> Floats:
    """By steps needed, the chance that the reader banks them on a last turn."""
    tables, throws, far = card.tables, card.tables.throws, int(card.last_chances.columns[-1])
    read = np.pad(card.last_chances.read(far + 1), ((1, 0), (0, 0)))
    classes = np.unique(np.append(0, throws.end[throws.end < len(throws.end)]))
    hand, chance, points, left = throws.thrown[classes], throws.chance[classes], throws.points, throws.left
    most = np.where(throws.wins[classes], top, np.maximum.reduceat(points * (left <= tables.bank_hand), classes))
    wins, only_hot = np.zeros((top + 1, tables.whole + 1)), (most == 0) & (left[classes] > 0)
    # Whoever has gathered enough must still get past hot dice.
    now, again = (np.bincount(hand, chance * each, tables.whole + 1) for each in (most > 0, only_hot))
    wins[:2] = now + again * now[-1] / (1 - again[-1])
    for need in range(2, top + 1):
        if need <= far:
            # Among equals, the first option has the least rank.
            ranks = np.arange(len(points)) - len(points) * np.round(1e6 * read[left, np.maximum(need - points, 0)])
            kept = (np.minimum.reduceat(ranks, classes) % len(points)).astype(int)
        later = np.where(most >= need, 1.0, wins[np.maximum(need - points[kept], 0), left[kept]])
        wins[need] = np.bincount(hand, chance * later, tables.whole + 1)
    return wins[:, -1]


class CardSeat(Seat):
    """A reader of the card that comes closest to this policy, in one seat. It can be matched, but not graded."""

    def __init__(self, card: HandCard, policy: Policy, seat: int) -> None:
        super().__init__(card.rules, following(policy), seat, card.dice)
        self.card, self._wins = card, bool(wins_at_target(self.tables, seat))

    def _bands(self, scores: Ints) -> Ints:
        return np.searchsorted(need_bands(self.rules)[:-1], self.tables.target - scores)

    def _turn(self, me: PlayerState, way: Way) -> _Turn:
        """Where the need makes no difference it is 0, so that many scores share a turn."""
        need = self.tables.target - me.score if self._wins or way.goal != NO_GOAL else 0
        return _Turn(way, need, minimum(self.tables, me.opened), me.score - settle(self.tables, me, 0).score)

    def _stakes(self, score: int, top: int) -> tuple[Floats, Floats]:
        """By the opponent's score: what the persona wins after a farkle, and after a bank of each level."""
        policy, states = self.style.policy, opening_states(self.tables, self.states)
        rows = position_row(state_count(self.states), min(self.seat, policy.seats - 1), states[score], 0) + states
        stakes = policy.stakes
        levels = np.minimum(np.arange(top + 1), stakes.horizon)
        return stakes.banked[stakes.farkle[rows]], stakes.banked[stakes.start[rows] + levels[:, None]]

    def _goals(self) -> list[int]:
        if self._wins:
            return []
        target, unit = self.tables.target, self.tables.unit
        _, by_lead = self._stakes(target - 1, self.style.policy.stakes.horizon)
        leads = np.searchsorted(np.maximum.accumulate(by_lead[1:, -1]), _SAFE_SHARES)
        step = max(int(float(f"{self.card.usual * unit / 5:.1g}")) // unit, 1)
        goals = np.array([target / 2, 3 * target / 4, target, *(target + leads)])
        return [int(each) for each in np.unique(np.ceil(goals / step) * step)]

    def _shares(self, score: int, ways: list[Way]) -> Floats:
        """By way and the opponent's score: the win share of one who plays this turn so, and then like the persona."""
        tables, me = self.tables, PlayerState(score, score > 0, 0)
        far = max(tables.target, *(way.goal for way in ways)) - score + minimum(tables, False) + 6 * self.card.usual
        top = reach(self.rules, self.dice, far)
        turns = self.card.turns([self._turn(me, way) for way in ways], self._wins, top)
        farkled, banked = self._stakes(score, top + int(tables.throws.points.max()))
        spans = zip(turns.start, turns.end, turns.least, strict=True)
        shares = np.array([turns.banks[start:end] @ banked[least:][: end - start] for start, end, least in spans])
        shares += turns.wins[:, None] + np.outer(turns.farkle, farkled) + np.outer(turns.lost, banked[top])
        return shares

    @cached_property
    def ways(self) -> list[list[Way]]:
        """By the bands of its own need and the opponent's."""
        ways = [Way(caution, goal) for goal, caution in product([NO_GOAL, *self._goals()], CAUTIONS)]
        bands, chosen = self._bands(np.arange(self.tables.target)), []
        # Every game passes through the starting scores, and any other only if a turn happens to end there.
        starts = sorted({starting(self.tables, seat).score for seat in range(2)})
        often = 1 + 2 * self.card.usual * np.isin(np.arange(len(bands)), starts)
        weights = np.eye(bands[0] + 1)[bands] * often[:, None]
        weights /= weights.sum(axis=0)
        for band in weights.T:
            # The scores that split the band's weight evenly.
            parts = (np.arange(_SCORES_IN_BAND) + 0.5) / _SCORES_IN_BAND
            scores = Counter(np.searchsorted(band.cumsum(), parts).tolist())
            shares = np.average([self._shares(each, ways) for each in scores], 0, list(scores.values())) @ weights
            chosen.append([ways[at] for at in np.argmax(shares >= shares.max(axis=0) - _WORTH_A_CHANGE, axis=0)])
        return chosen

    @property
    def has_goals(self) -> bool:
        return any(way.goal != NO_GOAL for row in self.ways for way in row)

    def opposite(self) -> "CardSeat":
        _ = self.ways  # worked out before the copy, which then shares them
        return cast(CardSeat, super().opposite())

    def board_for(self, states: States) -> Board:
        if states not in self._boards:
            players, places = list_states(self.rules, states).players, dict[_Turn, int]()
            bands = self._bands(players[:, 0])
            turn_at = [
                [places.setdefault(self._turn(PlayerState(*me), way), len(places)) for way in self.ways[band]]
                for me, band in zip(players.tolist(), bands, strict=True)
            ]
            turns = self.card.turns(list(places), self._wins)
            self._boards[states] = Board(np.ascontiguousarray(np.array(turn_at)[:, bands[-states.standings :]]), turns)
        return self._boards[states]

    def last_turns(self, gaps: int) -> LastTurns:
        least = np.array([[minimum(self.tables, opened)] for opened in (False, True)] * self.states.streaks)
        needs = np.maximum(np.arange(1, gaps + 1), least)
        win = _climb(self.card, 1 << int(needs.max()).bit_length())[needs]
        return LastTurns(win, 0 * win, 1 - win, 0 * win)
