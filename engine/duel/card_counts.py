"""What happened to each card in each deal, from which its play rate and its power are read.

A *record* is one card in one deal, as a flat index into an array of SHAPE, so that records are counted by a histogram.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, hot, inner
from engine.duel.game import streams_of
from engine.duel.machine import top_card
from engine.duel.settings import DuelSettings
from engine.duel.table import BLACK, MAX_KINDS, WHITE, Result, Table

Masks = NDArray[np.uint16]  # a bit for each kind of card
# A deal is one game, or two if seats swap. So a seat's win share in it, and the share of sides that played a card,
# are whole quarters.
QUARTERS = 5
# The card; whether it is among the first two cards of the first seat, and of the second; the first seat's win share;
# and the share of sides that played it.
SHAPE = MAX_KINDS, 2, 2, QUARTERS, QUARTERS


@inner
def kinds_played(start: Table, end: Table, seat: int) -> int:
    """Return a bit for each kind of card of which a seat has played a copy."""
    mask = 0
    for kind in range(start.kinds):
        mask |= (end.sides[seat].unplayed[kind] < start.sides[seat].unplayed[kind]) << kind
    return mask


def card_records(settings: DuelSettings, key: int, deals: range, results: Ints, played: Masks) -> Ints:
    """Return a record by deal and by card, from the results and played kinds of all those deals' games.

    A card with a share of 0 is no part of the game, and has none.
    """
    cards = settings.deck.cards
    deck = np.repeat(np.arange(len(cards)), settings.deck.copies(settings.deck_size))
    kinds = np.flatnonzero([card.share for card in cards])
    records = np.empty((len(deals), len(kinds)), dtype=np.int64)
    _fill(deck, kinds, key, deals.start, results, played, records)
    return records


@inner
def _first_two(deck: Ints, shuffle: int, seat: int) -> int:
    """Return a bit for the kind of each of a seat's first two cards. No choice in the game can change them."""
    first = second = top_card(shuffle, seat, len(deck))
    if len(deck) > 1:
        second = top_card(shuffle, seat, len(deck) - 1)
        second += second >= first
    return int(1 << deck[first] | 1 << deck[second])


@hot
def _fill(deck: Ints, kinds: Ints, key: int, first: int, results: Ints, played: Masks, records: Ints) -> None:
    for row in range(len(records)):
        shuffle, _ = streams_of(key, first + row)
        white, black = _first_two(deck, shuffle, WHITE), _first_two(deck, shuffle, BLACK)
        # A deal of one game counts it twice.
        games = (row, row) if len(results) == len(records) else (2 * row, 2 * row + 1)
        won = 0
        for game in games:
            won += 1 + (results[game] == Result.FIRST_WINS.value) - (results[game] == Result.SECOND_WINS.value)
        for column in range(len(kinds)):
            kind, plays = kinds[column], 0
            for game in games:
                plays += (played[game, WHITE] >> kind & 1) + (played[game, BLACK] >> kind & 1)
            held = 4 * kind + 2 * (white >> kind & 1) + (black >> kind & 1)
            records[row, column] = (held * QUARTERS + won) * QUARTERS + plays
