"""What every position under a farkle penalty is worth, if all turns are given.

That is a linear system. One sweep from the highest standings down settles all but the penalties, which lead back, and
so their part is a series of sweeps. It is in single precision, since it only gives corrections and estimates.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, hot, inner
from engine.farkle.exact.board import Board, turn_in
from engine.farkle.exact.series import series
from engine.farkle.exact.vectors import load, only, total, zeros
from engine.farkle.policy import Singles
from engine.farkle.states import StateList, States, state_count

_TINY = 1e-20  # less is taken as 0, since subnormal numbers are slow
_WIDE = 16
_LANE = np.arange(_WIDE, dtype=np.float32)


class _System(NamedTuple):
    """A position's value is `sign` times the mean value of the position that its turn leads to.

    Arrays are by side, the mover's state and the opponent's. If there is one side, it plays against itself.
    """

    sign: float
    fallen: Singles  # the values that a penalty leads to, by the opponent's state and the standing before it
    values: Singles  # with a vector of zeros for the positions past the target
    banked: Singles  # working space, by side and both blocks


@inner
def _after_banks(
    board: Board, states: States, listed: StateList, mine: int, other: int, values: Singles, banked: Singles
) -> None:
    """By both blocks: the sum over the banks below the target, of their chance times the value that they lead to."""
    turns, previous, found = board.turns, -1, 0.0
    for other_block in range(states.streaks):
        for block in range(states.streaks):
            row = turn_in(board, states, mine, block, other, other_block)
            if row != previous or not block:
                first, sums = listed.banking[mine] + turns.least[row], zeros(values, _WIDE)
                count = min(turns.end[row] - turns.start[row], state_count(states) - first)
                at = (other + other_block * states.standings) * values.shape[1] + first
                for entry in range(0, count, _WIDE):
                    chances = only(
                        load(turns.banks, turns.start[row] + entry, _WIDE), load(_LANE, 0, _WIDE) < count - entry
                    )
                    sums += chances * load(values, at + entry, _WIDE)
                previous, found = row, total(sums)
            banked[block, other_block] = found


@inner
def _settle(
    board: Board,
    states: States,
    listed: StateList,
    system: _System,
    side: int,
    at: tuple[int, int, int, int],
    banked: float,
) -> None:
    mine, block, other, other_block = at
    me, opponent = mine + block * states.standings, other + other_block * states.standings
    opposite = len(system.values) - 1 - side
    if block:
        farkled = system.values[opposite, opponent, listed.farkling[me]]
    else:
        farkled = system.fallen[opposite, opponent, mine]
    farkle = board.turns.farkle[turn_in(board, states, mine, block, other, other_block)]
    value = system.sign * (banked + farkle * farkled)
    system.values[side, me, opponent] = value * (abs(value) > _TINY)


@hot
def _sweep(first: Board, second: Board, states: States, listed: StateList, system: _System) -> None:
    """Work out all values, from the highest standings down."""
    values, banked, side, last = system.values, system.banked, len(system.values) - 1, states.streaks - 1
    for two in range(states.standings - 1, -1, -1):
        for one in range(states.standings - 1 if side else two, -1, -1):
            _after_banks(first, states, listed, one, two, values[side], banked[0])
            _after_banks(second, states, listed, two, one, values[0], banked[1])
            # A farkle leads to the block before, so the sum of both blocks falls.
            for blocks in range(2 * last + 1):
                for block in range(max(blocks - last, 0), min(blocks, last) + 1):
                    rest = blocks - block
                    _settle(first, states, listed, system, 0, (one, block, two, rest), banked[0, block, rest])
                    _settle(second, states, listed, system, side, (two, block, one, rest), banked[1, block, rest])


def _in_singles(board: Board) -> Board:
    banks = np.pad(board.turns.banks.astype(np.float32, copy=False), (0, _WIDE))  # for the last vector that is read
    return board._replace(turns=board.turns._replace(banks=banks))


def values_of(
    boards: Sequence[Board],
    states: States,
    listed: StateList,
    sign: float,
    added: Floats,
    small: float,
    tick: Callable[[], None],
) -> Singles:
    """The values of a `_System` in which each penalty leads to so much more. `added` is laid out like `fallen`."""
    count, singles = state_count(states), list(map(_in_singles, boards))
    values = np.zeros((len(boards), count, count + _WIDE), np.float32)
    system = partial(_System, sign, values=values, banked=np.zeros((2, states.streaks, states.streaks), np.float32))

    def sweep(fallen: Singles) -> Singles:
        tick()
        _sweep(singles[0], singles[-1], states, listed, system(fallen))
        return values.take(listed.farkling[: states.standings], axis=2)

    sweep(series(np.ascontiguousarray(added, np.float32), sweep, lambda term: abs(term).max() <= small))
    return values[:, :, :count]
