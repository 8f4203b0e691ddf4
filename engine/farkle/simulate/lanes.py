"""The state of many games side by side, with a column for each thing that is known about a game."""

from typing import Any

import numpy as np

from engine.compiled import inner
from engine.farkle.position import PlayerState, Position, position_among
from engine.farkle.rules import MOST_PLAYERS
from engine.farkle.tables import Tables

LANES = 1032  # so that late throws still fill their passes; not a power of two, or the columns would evict each other
_BEST = MOST_PLAYERS  # the row of `score` with the best of the mover's opponents, if there are several

# One record of columns, so that the compiler sees that they cannot overlap and uses vector instructions.
COLUMNS = np.dtype(
    [("score", np.int64, (MOST_PLAYERS + 1, LANES))]
    + [(name, np.int64, (MOST_PLAYERS, LANES)) for name in ("opened", "streak", "farkles")]
    + [
        (name, np.int64, LANES)
        for name in ("deal", "key", "turn", "shift", "minimum", "win_at", "found", "peak", "level", "over", "won")
    ]
    + [(name, np.uint32, LANES) for name in ("game", "row", "throw", "dice", "ways", "ticket", "queue")],
    align=True,
)
Lanes = Any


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
    for lane in range(playing):
        lanes.score[_BEST, lane] = lanes.score[other, lane]
    for _ in range(seats - 2):
        other = next_seat(seats, other)
        for lane in range(playing):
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
