"""How a persona's turns can end, as data for the exact methods."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.compiled import Floats, Ints, as_int64, inner
from engine.farkle.exact.ragged import Growing
from engine.farkle.states import States

# A turn is followed until the chance still in play is this small a part of the chance banked.
CUT_OFF = 1e-13


class Turns(NamedTuple):
    """One distribution for each plan."""

    farkle: Floats
    wins: Floats  # on the spot: by endgame sense, by a throw that wins at once, or on a solved policy's last turn
    lost: Floats  # cut off
    scores: Floats  # 1 - farkle, summed up so that a tiny chance keeps its digits
    least: Ints  # the level of the first entry in `banks`
    start: Ints  # where the plan's entries start in `banks`; plans share one only if they differ just in `win_at`
    end: Ints
    banks: NDArray[Any]  # in single precision for optimal play under a penalty


class Board(NamedTuple):
    # By my state and the opponent's. If a player's farkles in a row make no difference, just by the standing.
    turn_at: Ints
    turns: Turns


class LastTurns(NamedTuple):
    """Chances by `last_turn_kind`, and by the gap to the opponent."""

    win: Floats
    draw: Floats
    farkle: Floats
    lost: Floats


@inner
def last_turn_kind(players: Ints) -> Ints:
    """What counts of a player's state on a last turn: 2 × farkles in a row + whether the player has opened."""
    return 2 * players[:, 2] + players[:, 1]


@inner
def turn_in(board: Board, states: States, mine: int, my_block: int, other: int, other_block: int) -> int:
    """The turn for two standings, each in a block of states with the same farkles in a row."""
    rows, columns = board.turn_at.shape
    row = mine + my_block * states.standings * (rows > states.standings)
    column = other + other_block * states.standings * (columns > states.standings)
    return as_int64(board.turn_at[np.uint64(row), np.uint64(column)])


def longest(turns: Turns) -> int:
    """One more than the greatest level that is banked."""
    return int((turns.least + turns.end - turns.start).max())


def joined(waves: Iterable[Sequence[Turns]], dtype: DTypeLike = np.float64) -> Turns:
    """All these turns, one after another."""
    banks, used, fields = Growing(dtype), 0, []
    for parts in waves:
        banks.extend([part.banks for part in parts])
        for part in parts:
            fields.append(part._replace(start=part.start + used, end=part.end + used)[:-1])
            used += len(part.banks)
    return Turns._make([*map(np.concatenate, zip(*fields, strict=True)), banks.array])
