"""Several opponents as one, who draws by their weights before each turn whose turn to play.

The best answer to it is one way to play for all of them. It cannot tell from the scores whom it faces.
"""

from collections.abc import Sequence

import numpy as np

from engine.compiled import Floats, Ints
from engine.errors import BeyondExactError
from engine.farkle.exact.board import Board, LastTurns, Turns, longest
from engine.farkle.exact.lone_turn import reach
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.turn import USUAL_LEVELS
from engine.farkle.states import States

_MOST_ENTRIES = 100_000_000


def _by_level(turns: Turns, rows: Ints, width: int) -> Floats:
    entries = np.arange(width) + (turns.start - turns.least)[rows, None]
    is_stored = (entries >= turns.start[rows, None]) & (entries < turns.end[rows, None])
    return np.asarray(np.append(turns.banks, 0.0)[np.where(is_stored, entries, -1)])


class Blend(Seat):
    """Personas in the same seat. It stands for them as the opponent in a solution, and cannot be graded."""

    def __init__(self, seats: Sequence[Seat], weights: Sequence[float]) -> None:
        furthest = max(seats, key=lambda each: reach(each.rules, each.dice, USUAL_LEVELS))
        super().__init__(furthest.rules, furthest.style, furthest.seat, furthest.dice)
        self._seats, self._weights = seats, np.array(weights) / sum(weights)

    @property
    def parts(self) -> list[tuple[Seat, float]]:
        return list(zip(self._seats, self._weights.tolist(), strict=True))

    def board_for(self, states: States) -> Board:
        if states not in self._boards:
            self._boards[states] = self._blended([seat.board_for(states) for seat in self._seats])
        return self._boards[states]

    def _blended(self, boards: Sequence[Board]) -> Board:
        shape = np.max([board.turn_at.shape for board in boards], axis=0)
        grids = [np.tile(board.turn_at, shape // board.turn_at.shape) for board in boards]
        turn_at = np.zeros_like(grids[0])
        for grid, board in zip(grids, boards, strict=True):
            _, cells, turn_at = np.unique(turn_at * len(board.turns.least) + grid, True, True)
        width = max(longest(board.turns) for board in boards) + 1
        if len(cells) * width > _MOST_ENTRIES:
            raise BeyondExactError(f"These opponents play {len(cells)} different turns, too many to answer.")
        chances, banks = np.zeros((4, len(cells))), np.zeros((len(cells), width))
        for weight, grid, (_, turns) in zip(self._weights, grids, boards, strict=True):
            chances += weight * np.array(turns[:4])[:, grid.take(cells)]
            banks += weight * _by_level(turns, grid.take(cells), width)
        start = width * np.arange(len(cells))
        return Board(turn_at, Turns._make([*chances, np.ones_like(start), start + 1, start + width, banks.ravel()]))

    def last_turns(self, gaps: int) -> LastTurns:
        return LastTurns(*np.tensordot(self._weights, np.array([seat.last_turns(gaps) for seat in self._seats]), 1))
