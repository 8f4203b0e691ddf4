"""Damage, from which every variant builds its strike."""

from engine.compiled import inner
from engine.duel.events import EventKind, announce
from engine.duel.jitable import next_bit, turn_over
from engine.duel.table import BLACK, NONE, WHITE, Table


@inner
def hit(table: Table, seat: int, slot: int, target: int) -> None:
    """Have the card in `seat`'s `slot` hit slot `target` of the other row, or the player if no card is there."""
    card, foe = table.sides[seat & 1].row[slot], table.sides[~seat & 1]
    if target == NONE or foe.row[target].kind == NONE:
        foe.life -= card.attack
        announce(table, EventKind.HIT_PLAYER, seat, card.kind, slot, NONE, card.attack)
    else:
        foe.row[target].health -= card.attack
        announce(table, EventKind.HIT, seat, card.kind, slot, target, card.attack)


@inner
def volley(table: Table, seat: int) -> None:
    """Have each of `seat`'s cards hit the slot opposite."""
    slots = table.sides[seat].occupied
    while slots:
        slot, slots = next_bit(slots)
        hit(table, seat, slot, slot)


@inner
def _clear_row(table: Table, seat: int) -> None:
    side = table.sides[seat]
    slots = side.occupied
    while slots:
        slot, slots = next_bit(slots)
        card = side.row[slot]
        if card.health <= 0:
            kind, cost = card.kind, card.cost
            card.kind = NONE
            card.attack = card.health = card.cost = 0
            turn_over(side, slot)
            side.life -= cost
            side.in_row -= 1
            side.destroyed += 1
            announce(table, EventKind.DESTROY, seat, kind, slot, NONE, cost)


@inner
def clear_destroyed(table: Table) -> None:
    """Remove the cards with no health left. Each costs its owner life equal to its cost."""
    _clear_row(table, WHITE)
    _clear_row(table, BLACK)
