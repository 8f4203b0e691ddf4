"""A persona's turn in one position under piggybacking, where it starts afresh or from any bank that it takes over.

Probability is pushed from level to level through the persona's own moves, in the two lanes of a vector: one fresh turn,
and all the turns that it takes over. If the moves are recorded, going back down them gives the worth of every start.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, apart, as_int64, inner
from engine.farkle.exact.lone_turn import reach, too_long
from engine.farkle.exact.moves import WINS, Counts, Moves, banking_chance, classes_of, forget, new_moves, update
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.turn import USUAL_LEVELS
from engine.farkle.exact.vectors import anywhere, load, store, zeros
from engine.farkle.policy import Stakes, course_worth
from engine.farkle.position import Position
from engine.farkle.states import States
from engine.farkle.style import Style, TurnPlan, takes_over
from engine.farkle.tables import Tables, compile_rules
from engine.farkle.throws import bare_hands

FRESH, TAKEN = range(2)  # the lanes on the way up
SHARE, FARKLES = range(2)  # those on the way down: the share that a turn brings unless it farkles, and that chance
FARKLED, WON, LOST, BANKED = range(4)


class Walk(NamedTuple):
    """A persona in its seat, with working space. The last axis of each table is the lane."""

    tables: Tables
    style: Style
    seat: int
    hands: Ints  # by dice - 1: the hand that is taken over
    moves: Moves
    arriving: Floats  # by level and slot
    banked: Floats  # by level and hand
    ends: Floats  # by FARKLED, WON, LOST or BANKED
    cuts: Floats  # a smaller chance than this is not followed
    # The record, by level. It may be empty.
    is_thrown: NDArray[np.bool_]  # and by hand
    at_once: Floats  # and by hand: the chances of a win and of a farkle
    place: Counts  # and by class, without a lane
    chance: Floats  # the same


def top_level(seat: Seat, states: States) -> int:
    """The level that hardly any turn passes, even if it takes over the greatest bank below the target."""
    if (furthest := reach(seat.rules, seat.dice, USUAL_LEVELS)) == USUAL_LEVELS and not seat.tables.lands:
        raise too_long(seat.dice)
    return seat.tables.target - states.lowest + (0 if seat.tables.lands else furthest)


def new_walk(seat: Seat, states: States, horizon: int, records: bool) -> Walk:
    """For banks of up to `horizon` to take over."""
    tables = compile_rules(seat.rules, seat.dice)
    moves, hands = new_moves(tables.throws), tables.whole + 1
    levels = horizon + top_level(seat, states) + moves.longest + 2
    space = np.zeros((levels, moves.slots, 2)), np.zeros((levels, hands, 2)), np.zeros((4, 2)), np.zeros(2)
    by_hand, by_class = (levels * records, hands), (levels * records, len(moves.throw))
    record = np.zeros(by_hand, np.bool_), np.zeros((*by_hand, 2)), np.zeros(by_class, np.uint32), np.zeros(by_class)
    return Walk(tables, seat.style, seat.seat, bare_hands(tables.throws), moves, *space, *record)


@apart
def takes(walk: Walk, position: Position, banked: int) -> int:
    """A bit for each number of dice - 1 with which the persona takes this bank over."""
    found = 0
    for at in range(len(walk.hands)):
        found |= takes_over(walk.tables, walk.style, position, banked, at + 1) << at
    return found


@apart
def walk_up(walk: Walk, plan: TurnPlan, levels: int) -> int:
    """Play a fresh turn, and the turns that have been entered in `arriving` below `levels`. Returns the levels used."""
    tables, moves, arriving, cuts = walk.tables, walk.moves, walk.arriving, load(walk.cuts, 0, 2)
    farkled = won = lost = scored = nothing = zeros(arriving, 2)
    arriving[0, tables.whole, FRESH], level, levels = 1.0, 0, max(levels, 1)
    forget(moves)
    while level < levels:
        at, bank_chance = 2 * level * moves.slots, banking_chance(tables, walk.style, plan, level)
        won += load(arriving, at + 2 * WINS, 2)
        store(arriving, at + 2 * WINS, nothing)
        for hand in range(1, moves.banking):
            own, banking = at + 2 * hand, load(arriving, at + 2 * (moves.banking + hand), 2)
            banks, thrown = banking * bank_chance, load(arriving, own, 2) + banking * (1 - bank_chance)
            store(arriving, own, nothing)
            store(arriving, own + 2 * moves.banking, nothing)
            store(walk.banked, 2 * (level * moves.banking + hand), banks)
            scored += banks
            goes_on = anywhere(thrown * thrown > cuts * cuts) and level + moves.longest < len(arriving)
            if len(walk.is_thrown):
                walk.is_thrown[level, hand] = goes_on
            if not goes_on:
                lost += thrown
                continue
            if level >= moves.due[hand]:
                update(tables, walk.style, plan, level, hand, moves)
            for index in classes_of(moves, hand):
                there = at + 2 * as_int64(moves.place[index])
                store(arriving, there, load(arriving, there, 2) + thrown * moves.chance[index])
            farkled, won = farkled + thrown * moves.farkle[hand], won + thrown * moves.wins[hand]
            levels = max(levels, level + moves.longest + 1)
            if len(walk.is_thrown):
                walk.at_once[level, hand, SHARE], walk.at_once[level, hand, FARKLES] = (
                    moves.wins[hand],
                    moves.farkle[hand],
                )
                for index in classes_of(moves, hand):
                    walk.place[level, index], walk.chance[level, index] = moves.place[index], moves.chance[index]
        level += 1
    store(walk.ends, 2 * FARKLED, farkled)
    store(walk.ends, 2 * WON, won)
    store(walk.ends, 2 * LOST, lost)
    store(walk.ends, 2 * BANKED, scored)
    return levels


@inner
def walk_down(walk: Walk, plan: TurnPlan, levels: int, stakes: Stakes, row: int, start: int, worth: Floats) -> None:
    """Fill `worth`, by level and slot, for the turns just recorded. They start at level `start` of this row."""
    tables, moves = walk.tables, walk.moves
    for level in range(levels - 1, -1, -1):
        at, bank_chance = 2 * level * moves.slots, banking_chance(tables, walk.style, plan, level)
        worth[level, WINS, SHARE] = 1.0
        for hand in range(1, moves.banking):
            throwing = zeros(worth, 2)
            if walk.is_thrown[level, hand]:
                throwing = load(walk.at_once, 2 * (level * moves.banking + hand), 2)
                for index in classes_of(moves, hand):
                    throwing += load(worth, at + 2 * as_int64(walk.place[level, index]), 2) * walk.chance[level, index]
            store(worth, at + 2 * hand, throwing)
            store(worth, at + 2 * (moves.banking + hand), throwing * (1 - bank_chance))
            if walk.banked[level, hand, FRESH] or walk.banked[level, hand, TAKEN]:
                banking = course_worth(stakes, row, start + level, hand, as_int64(tables.throws.size[hand]))
                worth[level, moves.banking + hand, SHARE] += bank_chance * banking
