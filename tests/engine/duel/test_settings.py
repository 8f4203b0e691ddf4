import numpy as np
import pytest

from engine.duel.batch import play_batch
from engine.duel.settings import Card, Deck
from engine.duel.told import tell
from engine.duel.variants import VARIANTS
from engine.errors import SettingError
from tests.engine.duel.support import one_card, random_settings, settings_of, shipped


def deck_of(*shares):
    return Deck(tuple(Card(f"c{n}", 1, 1, 1, share) for n, share in enumerate(shares)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_shipped_files_load(variant):
    assert shipped(variant).variant == variant


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("variant", {"variant": "omega"}),
        ("slots", {"slots": 11}),
        ("bank", {"bank": -1}),
        ("lead", {"lead": "black"}),
        ("hand", {"hand": 11}),
        ("black_extra_cards", {"black_extra_cards": 9}),
        ("black_extra_cards", {"black_extra_cards": -3}),
        ("black_extra_matches", {"black_extra_matches": -6}),
        ("black_extra_life", {"black_extra_life": -20}),
        ("bank", {"bank": 1, "deck": one_card(1, 1, 7)}),
    ],
)
def test_impossible_settings_name_their_key(key, changes):
    with pytest.raises(SettingError) as raised:
        settings_of(**changes)
    assert raised.value.key == key


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Card("Ghost", 1, 0, 1, 1), "health: 0 is out of range"),
        (lambda: Card(" ", 1, 1, 1, 1), "name: "),
        (lambda: deck_of(), "cards: there are 0"),
        (lambda: deck_of(*[1] * 17), "cards: there are 17"),
        (lambda: deck_of(0, 0), "cards: every share is 0"),
        (lambda: Deck(deck_of(1).cards * 2), "cards: two cards are named 'c0'"),
    ],
)
def test_impossible_decks_are_explained(make, message):
    with pytest.raises(SettingError, match=message):
        make()


def test_a_composition_scales():
    assert deck_of(2, 1, 0).copies(30) == [20, 10, 0]
    assert deck_of(1, 1, 1).copies(4) == [2, 1, 1]
    assert deck_of(0, 1, 2).copies(1) == [0, 0, 1]
    for seed in range(100):
        deck = random_settings(seed).deck
        shares = np.array([card.share for card in deck.cards])
        assert sum(deck.copies(seed)) == seed
        assert np.abs(deck.copies(seed) - shares * seed / shares.sum()).max() < 1


def test_the_handicap_goes_to_the_second_seat():
    settings = settings_of(black_extra_cards=8, black_extra_matches=-5, black_extra_life=3)
    sides = tell(settings, "idiot", "normie", 1, 1, "swap").events[0].table.sides
    assert [(len(side.hand), side.matches, side.life) for side in sides] == [(2, 5, 20), (10, 0, 23)]


def test_numpy_numbers_from_a_search_are_settings_too():
    plain, numpy = (play_batch(settings_of(deck_size=n), "normie", "idiot", 1, 0, 9) for n in (15, np.int64(15)))
    assert np.array_equal(plain, numpy)
