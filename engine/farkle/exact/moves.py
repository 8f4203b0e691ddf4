"""A persona's move for every class of throw, as a pass climbs through the levels of one turn.

A move stays the same over long stretches of levels, so it is decided once for each stretch and then only read.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, as_int64, inner
from engine.farkle.style import NEVER, NO_SET, Style, TurnPlan, bank_chance, fitting, lasting_choice
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws, throws_for

# A level has a slot for a bank that wins on the spot, one for each hand left, and from `Moves.banking` on the same
# again for a move that would bank. They fill whole vectors. A move that lands counts as one that would bank.
WINS, VECTOR = 0, 16
Counts = NDArray[np.uint32]


class Moves(NamedTuple):
    """Arrays are by class of throw, without the farkles and instant wins, unless they say otherwise.

    Under exact landing, `farkle`, `wins` and `chance` hold for the level in hand, and so change with the moves.
    """

    longest: int  # the most points of any throw
    banking: int
    slots: int  # of a level
    first: Counts  # by hand: its first class; the next entry ends them
    farkle: Floats  # by hand
    wins: Floats  # by hand: the chance of winning at once
    throw: Counts
    chance: Floats
    most: Counts  # the points on offer
    # The move itself.
    option: Counts
    banks: Floats  # the chance that it does
    place: Counts  # the slot that it leads to, counted from the first one of the level in hand
    forgone: Counts  # the points that it passes up
    until: Ints  # the level at which it must be decided again
    due: Ints  # by hand: the least of those levels


def new_moves(throws: Throws) -> Moves:
    chance = throws.chance * (throws.wins == 0)
    scoring = np.flatnonzero(chance * throws.left)
    hands = len(throws.size)
    option, place, forgone = np.zeros((3, len(scoring)), np.uint32)
    return Moves(
        longest=int(throws.points.max()),
        banking=hands,
        slots=-(-2 * hands // VECTOR) * VECTOR,
        first=np.searchsorted(scoring, throws.first_class).astype(np.uint32),
        farkle=np.bincount(throws.thrown, chance * (throws.left == 0), hands).astype(np.float64),
        wins=np.bincount(throws.thrown, throws.chance * throws.wins, hands).astype(np.float64),
        throw=scoring.astype(np.uint32),
        chance=throws.chance[scoring],
        most=throws.points[scoring].astype(np.uint32),
        option=option,
        banks=np.zeros(len(scoring)),
        place=place,
        forgone=forgone,
        until=np.zeros(len(scoring), np.int64),
        due=np.zeros(hands, np.int64),
    )


@inner
def classes_of(moves: Moves, hand: int) -> range:
    # Unsigned, so that numba spares its test for a negative index.
    return range(np.uint64(moves.first[hand]), np.uint64(moves.first[hand + 1]))


@inner
def forget(moves: Moves) -> None:
    """Start a new turn."""
    moves.until[:] = 0
    moves.due[:] = 0


@inner
def banking_chance(tables: Tables, style: Style, plan: TurnPlan, level: int) -> float:
    """Of a move that would bank at this level."""
    return 1.0 if tables.lands and level == plan.win_at else style.bank_chance


@inner
def _weigh_misses(tables: Tables, plan: TurnPlan, level: int, hand: int, moves: Moves) -> None:
    """Give the chance of the throws in which no set fits to a farkle, or to the next try of a single die."""
    throws, miss, wins, throw = tables.throws, 0.0, 0.0, as_int64(tables.throws.first_class[hand])
    while throw < throws.first_class[hand + 1]:
        wins += throws.chance[throw] * throws.wins[throw]
        miss += throws.chance[throw] * (not throws.wins[throw] and fitting(tables, plan, throw, level) == NO_SET)
        throw = as_int64(throws.end[throw])
    often = throws_for(miss, tables.tries if throws.size[hand] == 1 else 1)
    moves.farkle[hand], moves.wins[hand] = (miss - 1) * often + 1, wins * often
    for index in classes_of(moves, hand):
        fits = fitting(tables, plan, as_int64(moves.throw[index]), level) != NO_SET
        moves.chance[index] = throws.chance[moves.throw[index]] * often * fits


@inner
def update(tables: Tables, style: Style, plan: TurnPlan, level: int, hand: int, moves: Moves) -> int:
    """Decide the moves for this hand that are due, and return the most points that one of those passes up."""
    throws, due, forgone = tables.throws, NEVER, 0
    if tables.lands:
        _weigh_misses(tables, plan, level, hand, moves)
    for index in classes_of(moves, hand):
        if moves.until[index] <= level:
            throw = as_int64(moves.throw[index])
            if tables.lands:
                throw = fitting(tables, plan, throw, level)
            if throw == NO_SET:
                moves.option[index], moves.place[index], moves.until[index] = moves.throw[index], 0, NEVER
                continue
            choice, moves.until[index] = lasting_choice(tables, style, plan, throw, level)
            kept, slot = throws.points[choice.option], moves.banking * choice.banks + throws.left[choice.option]
            moves.option[index], moves.banks[index] = choice.option, bank_chance(style, choice)
            moves.place[index] = kept * moves.slots + (WINS if choice.wins and not tables.lands else slot)
            moves.forgone[index] = moves.most[index] - kept
            forgone = max(forgone, moves.most[index] - kept)
        due = min(due, moves.until[index])
    moves.due[hand] = due
    return forgone
