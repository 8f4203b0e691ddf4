"""Damage, from which every variant builds its strike."""

from engine.duel.events import EventKind, announce
from engine.duel.jitable import jitable
from engine.duel.table import NONE, Table


@jitable
def hit(table: Table, seat: int, slot: int, target: int) -> None:
    """Have the card in `seat`'s `slot` hit slot `target` of the other row, or the player if no card is there."""
    card, foe = table.sides[seat].row[slot], table.sides[1 - seat]
    if target == NONE or foe.row[target].kind == NONE:
        foe.life -= card.attack
        announce(table, EventKind.HIT_PLAYER, seat, card.kind, slot, NONE, card.attack)
    else:
        foe.row[target].health -= card.attack
        announce(table, EventKind.HIT, seat, card.kind, slot, target, card.attack)


@jitable
def volley(table: Table, seat: int) -> None:
    """Have each of `seat`'s cards hit the slot opposite."""
    for slot in range(table.slots):
        if table.sides[seat].row[slot].kind != NONE:
            hit(table, seat, slot, slot)


@jitable
def clear_destroyed(table: Table) -> None:
    """Remove the cards with no health left. Each costs its owner life equal to its cost."""
    for seat in range(2):
        side = table.sides[seat]
        for slot in range(table.slots):
            card = side.row[slot]
            if card.kind != NONE and card.health <= 0:
                kind, cost = card.kind, card.cost
                card.kind = NONE
                card.attack = card.health = card.cost = 0
                side.life -= cost
                side.in_row -= 1
                side.destroyed += 1
                announce(table, EventKind.DESTROY, seat, kind, slot, NONE, cost)
