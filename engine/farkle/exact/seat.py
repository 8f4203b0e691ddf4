"""A persona's turn in every position of one seat."""

import copy
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, frozen, inner, kernel
from engine.errors import BeyondExactError
from engine.farkle.die import DiceSet
from engine.farkle.exact.board import Board, LastTurns, Turns
from engine.farkle.exact.limits import MATCH_STEPS, seats_alike, usual_states
from engine.farkle.exact.turn import distributions
from engine.farkle.position import PlayerState, Position
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, state_of
from engine.farkle.style import LOOK_UP, Style, TurnPlan, plan
from engine.farkle.tables import Tables, compile_rules


class Grid(NamedTuple):
    """The positions that pair each of my states with each of the opponent's, given as the fields of `PlayerState`."""

    mine: Ints
    others: Ints
    last_turn: bool


def board_grid(rules: Rules, states: States) -> Grid:
    players = list_states(rules, states).players
    return Grid(players, players, False)


def last_turn_grid(streaks: int, gaps: int) -> Grid:
    """By `last_turn_kind` and by the gap."""
    mine = [PlayerState(0, opened, streak) for streak in range(streaks) for opened in (False, True)]
    return Grid(frozen(mine), frozen(np.outer(np.arange(gaps), [1, 0, 0])), True)


@inner
def position_in(grid: Grid, seat: int, row: int, column: int) -> Position:
    me, others = PlayerState(grid.mine[row, 0], grid.mine[row, 1] > 0, grid.mine[row, 2]), grid.others
    return Position(seat, me, others[column, 0], grid.last_turn, False, others[column, 1] > 0, others[column, 2])


@inner
def plan_at(plans: Ints, index: int) -> TurnPlan:
    return TurnPlan(plans[index, 0], plans[index, 1], plans[index, 2], plans[index, 3])


@kernel
def _plans(tables: Tables, style: Style, seat: int, grid: Grid) -> tuple[Ints, Ints]:
    """The plan for each cell of a grid. Neighbours with the same plan share an entry."""
    rows, columns = len(grid.mine), len(grid.others)
    index, plans = np.empty((rows, columns), np.int64), np.empty((rows * columns, 4), np.int64)
    count, previous = 0, TurnPlan(-1, 0, 0, 0)
    for mine in range(rows):
        for other in range(columns):
            made = plan(tables, style, position_in(grid, seat, mine, other))
            if made != previous:
                plans[count, 0], plans[count, 1], plans[count, 2], plans[count, 3] = made
                count, previous = count + 1, made
            index[mine, other] = count - 1
    return index, plans[:count]


@kernel
def _distinct(cells: Ints, plans: Ints, order: Ints) -> Ints:
    """The distinct plans, in this order. `cells` is changed to point to them."""
    index, distinct, count = np.empty(len(plans), np.int64), np.empty((len(plans), 4), np.int64), 0
    for at in order:
        made = plan_at(plans, at)
        if not count or made != plan_at(distinct, count - 1):
            distinct[count, 0], distinct[count, 1], distinct[count, 2], distinct[count, 3] = made
            count += 1
        index[at] = count - 1
    for mine in range(cells.shape[0]):
        for other in range(cells.shape[1]):
            cells[mine, other] = index[cells[mine, other]]
    return distinct[:count]


@kernel
def _last_chances(index: Ints, turns: Turns) -> Floats:
    chances = np.zeros((4, *index.shape))
    for kind in range(len(index)):
        for gap in range(index.shape[1]):
            row = index[kind, gap]
            win, draw = turns.wins[row], 0.0
            for entry in range(turns.start[row], turns.end[row]):
                level = turns.least[row] + entry - turns.start[row]
                win, draw = (win + turns.banks[entry] * (level > gap), draw + turns.banks[entry] * (level == gap))
            for field, chance in enumerate((win, draw, turns.farkle[row], turns.lost[row])):
                chances[field, kind, gap] = chance
    return chances


class Seat:
    """One persona in one seat. What it works out is kept, so reuse it for several opponents."""

    def __init__(self, rules: Rules, style: Style, seat: int, dice: DiceSet = ()) -> None:
        self.rules, self.tables, self.style, self.seat = rules, compile_rules(rules, dice), style, seat
        self.dice = dice
        # The states that its `board` covers.
        self.states = style.policy.states if style.policy.by_score else usual_states(rules, MATCH_STEPS)
        self._boards: dict[States, Board] = {}
        self._last: dict[int, Floats] = {}
        self._horizons = {0}

    def opposite(self) -> "Seat":
        """The same persona in the other seat. If it plays alike there, they share what they work out."""
        other = copy.copy(self)
        other.seat = 1 - self.seat
        if not seats_alike(self.tables):
            other._boards, other._last = {}, {}
        return other

    def plans(self, grid: Grid) -> tuple[Ints, Ints]:
        """Where each cell's plan is, and the distinct plans in order."""
        cells, plans = _plans(self.tables, self.style, self.seat, grid)
        return cells, _distinct(cells, plans, np.lexsort(plans.T[::-1]))

    def turns_in(self, grid: Grid) -> Board:
        turn_at, plans = self.plans(grid)
        turns, horizon = distributions(self.rules, self.dice, self.style, plans)
        self._horizons.add(horizon)
        return Board(turn_at, turns)

    @property
    def horizon(self) -> int:
        """The level up to which its turns have had to be followed."""
        return max(self._horizons)

    @property
    def board(self) -> Board:
        return self.board_for(self.states)

    @property
    def parts(self) -> "list[tuple[Seat, float]]":
        """The personas that it stands for, each with its share of the turns."""
        return [(self, 1.0)]

    def board_for(self, states: States) -> Board:
        if self.rules.piggyback:
            raise BeyondExactError(
                "This exact method takes every turn to start afresh, so it needs rules.piggyback=false."
            )
        if states not in self._boards:
            grid, policy = board_grid(self.rules, states), self.style.policy
            if policy.by_score and states != self.states:
                # It plays any lower score as it plays its lowest.
                own = [state_of(self.tables, self.states, PlayerState(*each)) for each in grid.mine.tolist()]
                return self.board._replace(turn_at=self.board.turn_at[np.ix_(own, own)])
            # Only a solved policy looks at farkles in a row.
            standings = grid.mine[-states.standings :]
            mine = grid.mine if self.style.keep == LOOK_UP else standings
            self._boards[states] = self.turns_in(Grid(mine, grid.others if policy.by_score else standings, False))
        return self._boards[states]

    def last_turns(self, gaps: int) -> LastTurns:
        """Its last turn for every gap below `gaps`."""
        # The size is rounded up to a fixed ladder: it moves the cut-off, and so the last digits.
        size = 1 << (gaps - 1).bit_length()
        if size not in self._last:
            self._last[size] = _last_chances(*self.turns_in(last_turn_grid(self.states.streaks, size)))
        return LastTurns(*self._last[size][:, :, :gaps])
