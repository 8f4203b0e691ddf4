"""Drawing cards.

A deck is shuffled lazily: its next card is a random one of those left, fixed by the shuffle's key, the seat
and how many are left. That is a fair shuffle whose order no choice can change, and it needs no set-up.
"""

from engine.duel.jitable import jitable
from engine.duel.table import Hand, Table
from engine.random import below, draw


@jitable
def draw_card(table: Table, seat: int, hand: Hand, shuffle: int) -> int:
    """Move the top card of a deck to its owner's hand, and return its kind."""
    side = table.sides[seat]
    depth = below(draw(shuffle, 2 * side.in_deck + seat), side.in_deck)
    kind = -1
    while depth >= 0:
        kind += 1
        depth -= side.unplayed[kind] - hand.cards[kind]
    hand.cards[kind] += 1
    side.in_deck -= 1
    side.in_hand += 1
    return kind


@jitable
def deal(table: Table, seat: int, hand: Hand, shuffle: int) -> None:
    """Fill `hand` afresh with as many of the seat's unplayed cards as the table says that it holds."""
    side = table.sides[seat]
    held = side.in_hand
    side.in_deck += held
    side.in_hand = 0
    for kind in range(table.kinds):
        hand.cards[kind] = 0
    for _ in range(held):
        draw_card(table, seat, hand, shuffle)
