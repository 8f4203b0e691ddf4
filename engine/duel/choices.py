"""What the player to act may do. The legal choices are numbered, so compiled code needs no list of them."""

from enum import IntEnum
from typing import NamedTuple

from engine.duel.jitable import jitable
from engine.duel.table import NONE, Hand, Phase, Side, Table


class Action(IntEnum):
    PASS = 0
    DRAW = 1
    MATCH = 2
    PLAY = 3
    ATTACK = 4


class Choice(NamedTuple):
    """A player's move. PLAY puts a card of `kind` in `slot`; ATTACK sends the card in `slot` at slot `target`."""

    action: Action
    kind: int = NONE
    slot: int = NONE
    target: int = NONE


@jitable
def bare_choice(action: Action) -> Choice:
    return Choice(action, NONE, NONE, NONE)


@jitable
def can_play(table: Table, hand: Hand, kind: int) -> bool:
    return hand.cards[kind] > 0 and table.cards[kind].cost <= table.sides[table.seat].matches


@jitable
def count_choices(table: Table, hand: Hand) -> int:
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    if table.phase == Phase.TAKE:
        return 1 + (me.in_deck > 0) + (table.bank > 0)
    if table.phase == Phase.MOVE:
        playable = 0
        for kind in range(table.kinds):
            playable += can_play(table, hand, kind)
        return 1 + playable * (table.slots - me.in_row)
    return me.in_row * max(foe.in_row, 1) if table.aimed and me.in_row else 1


@jitable
def nth_choice(table: Table, hand: Hand, n: int) -> Choice:
    """Return legal choice number `n`, from 0 to `count_choices` - 1."""
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    if table.phase == Phase.STRIKE and table.aimed and me.in_row:
        target = _nth_slot(foe, n // me.in_row, True) if foe.in_row else NONE
        return Choice(Action.ATTACK, NONE, _nth_slot(me, n % me.in_row, True), target)
    if n == 0:
        return bare_choice(Action.PASS)
    if table.phase == Phase.TAKE:
        return bare_choice(Action.DRAW if n == 1 and me.in_deck else Action.MATCH)
    free = table.slots - me.in_row
    kind = _nth_playable(table, hand, (n - 1) // free)
    return Choice(Action.PLAY, kind, _nth_slot(me, (n - 1) % free, False), NONE)


@jitable
def _nth_slot(side: Side, n: int, occupied: bool) -> int:
    slot = -1
    while n >= 0:
        slot += 1
        n -= (side.row[slot].kind != NONE) == occupied
    return slot


@jitable
def _nth_playable(table: Table, hand: Hand, n: int) -> int:
    kind = -1
    while n >= 0:
        kind += 1
        n -= can_play(table, hand, kind)
    return kind


def legal_choices(table: Table, hand: Hand) -> tuple[Choice, ...]:
    return tuple(nth_choice(table, hand, n) for n in range(count_choices(table, hand)))
