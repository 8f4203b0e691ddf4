"""Settings and positions for the duel's tests."""

import random
from dataclasses import replace
from functools import cache

from engine.duel.game import new_table
from engine.duel.machine import Outcome
from engine.duel.settings import Card, Deck, DuelSettings
from engine.duel.table import Slot
from engine.duel.variants import VARIANTS
from engine.errors import SettingError
from evolve.games.card_files import duel_settings
from evolve.matches.tally import Tally

shipped = cache(duel_settings)


def settings_of(base="alpha", **changes):
    return replace(shipped(base), **changes)


def outcome_in(batch, row):
    return Outcome(*(int(getattr(batch, name)[row]) for name in Outcome._fields))


def tally_of(batch):
    """As the commands read a batch."""
    return Tally.of({"result": batch.result}, swap=bool(batch.swapped.any()))


def one_card(attack, health, cost):
    return Deck((Card("Pawn", attack, health, cost, 1),))


def random_settings(seed):
    """Mostly small and odd ones, where the corners of the rules are."""
    rng = random.Random(seed)
    number = rng.randint
    while True:
        try:
            kinds = rng.choice([1, 2, 3, 6, 16])
            cards = (Card(f"c{n}", number(0, 5), number(1, 6), number(0, 5), number(0, 3)) for n in range(kinds))
            return DuelSettings(
                variant=rng.choice(list(VARIANTS)),
                slots=rng.choice([1, 2, 3, 5, 10]),
                deck_size=number(1, 14),
                hand=number(0, 5),
                matches=number(0, 6),
                bank=rng.choice([None, 0, 2, 10]),
                life=number(1, 25),
                round_limit=number(1, 25),
                lead=rng.choice(["white", "alternate"]),
                black_extra_cards=number(-1, 2),
                black_extra_matches=number(-1, 2),
                black_extra_life=number(-2, 3),
                deck=Deck(tuple(cards)),
            )
        except SettingError:
            continue


def position(variant, white, black, **changes):
    """A table whose rows hold the given `{slot: (attack, health, cost)}`."""
    table = new_table(settings_of(variant, **changes), VARIANTS[variant])
    for side, cards in zip(table.sides, (white, black), strict=True):
        side.in_row = len(cards)
        for slot, stats in cards.items():
            side.row[slot] = Slot(0, *stats)
    return table
