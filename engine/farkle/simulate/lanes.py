"""The state of many games side by side, with a column for each thing that is known about a game."""

from typing import Any

import numpy as np

from engine.compiled import inner
from engine.farkle.position import PlayerState, Position, position_of
from engine.farkle.tables import Tables

LANES = 1032  # so that late throws still fill their passes; not a power of two, or the columns would evict each other

# One record of columns, so that the compiler sees that they cannot overlap and uses vector instructions.
COLUMNS = np.dtype(
    [(name, np.int64, (2, LANES)) for name in ("score", "opened", "streak", "farkles")]
    + [
        (name, np.int64, LANES)
        for name in ("deal", "key", "turn", "shift", "minimum", "win_at", "found", "peak", "level", "over")
    ]
    + [(name, np.uint32, LANES) for name in ("game", "row", "throw", "dice", "ways", "ticket", "queue")],
    align=True,
)
Lanes = Any


@inner
def position_in(tables: Tables, lanes: Lanes, seat: int, lane: int) -> Position:
    me = PlayerState(lanes.score[seat, lane], lanes.opened[seat, lane] != 0, lanes.streak[seat, lane])
    return position_of(tables, seat, me, lanes.score[1 - seat, lane])


@inner
def store(lanes: Lanes, seat: int, lane: int, state: PlayerState) -> None:
    lanes.score[seat, lane], lanes.opened[seat, lane], lanes.streak[seat, lane] = state
