"""A persona's turn in every position of one seat."""

import numpy as np

from engine.compiled import Floats, Ints, inner, kernel
from engine.farkle.exact.best_turn import horizon
from engine.farkle.exact.board import Board, LastTurns, Turns
from engine.farkle.exact.turn import distributions
from engine.farkle.position import PlayerState, Position
from engine.farkle.rules import Rules
from engine.farkle.style import Style, TurnPlan, plan
from engine.farkle.tables import Tables, compile_rules


@inner
def position_at(seat: int, mine: int, other: int, last_turn: bool) -> Position:
    """For a last turn, `mine` says whether the player has opened and `other` is the gap."""
    return Position(seat, PlayerState(mine, mine > 0, 0), other + mine * last_turn, last_turn, False, other > 0, 0)


@inner
def plan_at(plans: Ints, index: int) -> TurnPlan:
    return TurnPlan(plans[index, 0], plans[index, 1], plans[index, 2], plans[index, 3])


@kernel
def _plans(tables: Tables, style: Style, seat: int, rows: int, columns: int, last_turn: bool) -> tuple[Ints, Ints]:
    """The plan for each cell of a grid of positions. Neighbours with the same plan share an entry."""
    index, plans = np.empty((rows, columns), np.int64), np.empty((rows * columns, 4), np.int64)
    count, previous = 0, TurnPlan(-1, 0, 0, 0)
    for mine in range(rows):
        for other in range(columns):
            made = plan(tables, style, position_at(seat, mine, other, last_turn))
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
    for opened in range(2):
        for gap in range(index.shape[1]):
            row = index[opened, gap]
            win, draw = turns.wins[row], 0.0
            for entry in range(turns.start[row], turns.end[row]):
                level = turns.least[row] + entry - turns.start[row]
                win, draw = (win + turns.banks[entry] * (level > gap), draw + turns.banks[entry] * (level == gap))
            for field, chance in enumerate((win, draw, turns.farkle[row], turns.lost[row])):
                chances[field, opened, gap] = chance
    return chances


class Seat:
    """One persona in one seat. What it works out is kept, so reuse it for several opponents."""

    def __init__(self, rules: Rules, style: Style, seat: int) -> None:
        self.rules, self.tables, self.style, self.seat = rules, compile_rules(rules), style, seat
        self._board: Board | None = None
        self._last: dict[int, Floats] = {}

    def plans(self, rows: int, columns: int, last_turn: bool) -> tuple[Ints, Ints]:
        """For a grid of positions: where each cell's plan is, and the distinct plans in order."""
        cells, plans = _plans(self.tables, self.style, self.seat, rows, columns, last_turn)
        return cells, _distinct(cells, plans, np.lexsort(plans.T[::-1]))

    def _grid(self, rows: int, columns: int, last_turn: bool) -> Board:
        turn_at, plans = self.plans(rows, columns, last_turn)
        return Board(turn_at, distributions(self.rules, self.style, plans, horizon(self.rules)))

    @property
    def board(self) -> Board:
        # Not a `cached_property`, which before Python 3.12 lets only one thread at a time work out any seat.
        self._board = self._board or self._grid(self.tables.target, self.tables.target, False)
        return self._board

    @property
    def longest(self) -> int:
        """One more than the greatest level that it banks."""
        turns = self.board.turns
        return int((turns.least + turns.end - turns.start).max())

    def last_turns(self, gaps: int) -> LastTurns:
        """Its last turn for every gap below `gaps`."""
        # The size is rounded up to a fixed ladder: it moves the cut-off, and so the last digits.
        size = 1 << (gaps - 1).bit_length()
        if size not in self._last:
            self._last[size] = _last_chances(*self._grid(2, size, True))
        return LastTurns(*self._last[size][:, :, :gaps])
