"""The state of many games side by side, with a column for each thing that is known about a game."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiled import as_int64, inner
from engine.farkle.position import PlayerState, Position, position_among
from engine.farkle.rules import MOST_PLAYERS
from engine.farkle.tables import Tables
from engine.farkle.throws import HAND_BITS, HAND_MASK

LANES = 1032  # so that late throws still fill their passes; not a power of two, or the columns would evict each other
_BEST = MOST_PLAYERS  # the row of `score` with the best of the mover's opponents, if there are several

# One record of columns, so that the compiler sees that they cannot overlap and uses vector instructions.
COLUMNS = np.dtype(
    [("score", np.int64, (MOST_PLAYERS + 1, LANES))]
    + [(name, np.int64, (MOST_PLAYERS, LANES)) for name in ("opened", "streak", "farkles")]
    + [(name, np.int64, (2, LANES)) for name in ("deal", "turn", "shift", "minimum", "win_at")]
    + [(name, np.int64, LANES) for name in ("found", "peak", "level", "over", "ended")]
    + [("row", np.uint32, (2, LANES))]
    + [(name, np.uint32, LANES) for name in ("game", "throw", "dice", "ways", "ticket", "queue", "left")],
    align=True,
)
Lanes = Any
# The sides of a column that has two: by lane, and by place in the queue of those that throw again.
BY_LANE, QUEUED = range(2)
# The bits of `ended`, which is set if the game ends within a turn.
WON_AT_ONCE, ENDLESS = 1, 2
# A ticket holds, from the lowest bit, whether its lane throws again, the hand left, and the lane.
LANE_AT = 1 + HAND_BITS
_VECTOR = 8  # lanes, which divide LANES and fill a cache line
_own = threading.local()


def own_lanes() -> NDArray[Any]:
    """This thread's one record. It starts on a cache line, so that no vector straddles two."""
    if not hasattr(_own, "lanes"):
        raw = np.zeros(COLUMNS.itemsize + 8 * _VECTOR, np.uint8)
        _own.lanes = raw[-raw.ctypes.data % (8 * _VECTOR) :][: COLUMNS.itemsize].view(COLUMNS)
    return np.asarray(_own.lanes)


@inner
def first_lanes(count: int) -> range:
    """Unsigned, so that numba spares its test for a negative index, which can keep a loop from running on vectors."""
    return range(np.uint64(count))


@inner
def whole_vectors(count: int) -> range:
    """The same and a few idle lanes, so that none is left to play singly. It is for passes that look nothing up."""
    return first_lanes((count + _VECTOR - 1) & -_VECTOR)


@inner
def on_ticket(ticket: int) -> tuple[int, int]:
    """The lane and the hand."""
    return as_int64(ticket) >> LANE_AT, as_int64(ticket) >> 1 & HAND_MASK


@inner
def in_range(seat: int) -> int:
    """The seat itself. Loops run on vectors only if the compiler sees that it is in range."""
    return seat & (MOST_PLAYERS - 1)


@inner
def next_seat(seats: int, seat: int) -> int:
    return in_range(seat + 1 if seat + 1 < seats else 0)


@inner
def find_opponents(lanes: Lanes, seats: int, seat: int, playing: int) -> None:
    """Work out the best of the other scores, which `position_in` needs at a table of more than two."""
    other = next_seat(seats, seat)
    for lane in first_lanes(playing):
        lanes.score[_BEST, lane] = lanes.score[other, lane]
    for _ in range(seats - 2):
        other = next_seat(seats, other)
        for lane in first_lanes(playing):
            lanes.score[_BEST, lane] = max(lanes.score[_BEST, lane], lanes.score[other, lane])


@inner
def state_in(lanes: Lanes, seat: int, lane: int) -> PlayerState:
    row = in_range(seat)
    return PlayerState(lanes.score[row, lane], lanes.opened[row, lane] != 0, lanes.streak[row, lane])


@inner
def position_in(tables: Tables, lanes: Lanes, seats: int, seat: int, lane: int) -> Position:
    following = next_seat(seats, seat)
    opponent = lanes.score[following if seats == 2 else _BEST, lane]
    return position_among(tables, seat, state_in(lanes, seat, lane), opponent, state_in(lanes, following, lane))


@inner
def store(lanes: Lanes, seat: int, lane: int, state: PlayerState) -> None:
    row = in_range(seat)
    lanes.score[row, lane], lanes.opened[row, lane], lanes.streak[row, lane] = state
