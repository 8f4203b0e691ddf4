"""Transcript games over seeded random settings, audited from their snapshots alone."""

from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest

from engine.duel.batch import play_batch
from engine.duel.table import Result
from engine.duel.told import tell
from tests.engine.duel.support import outcome_in, random_settings

PAIRS = [("idiot", "idiot"), ("normie", "idiot"), ("normie", "normie")] * 5 + [("stronk", "idiot")]


@pytest.fixture(scope="module")
def games():
    plans = [(random_settings(seed), *PAIRS[seed % len(PAIRS)], seed) for seed in range(320)]
    return [(plan, tell(*plan, 3, "swap")) for plan in plans]


def test_the_sample_reaches_every_ending(games):
    outcomes = [told.outcome for _, told in games]
    assert {outcome.result for outcome in outcomes} == set(Result)
    for flag in ("stalemate", "exhausted", "comeback", "lead_changes", "empty_rounds"):
        assert any(getattr(outcome, flag) for outcome in outcomes)


def test_a_told_game_is_the_compiled_game(games):
    for plan, told in games:
        assert told.outcome == outcome_in(play_batch(*plan, 0, 5, "swap"), 3)


def test_cards_are_conserved(games):
    for (settings, *_), told in games:
        names = [card.name for card in settings.deck.cards]
        deck = Counter(dict(zip(names, settings.deck.copies(settings.deck_size), strict=True)))
        lost = [Counter(), Counter()]
        for event in told.events:
            if event.what == "destroy":
                lost[event.seat][event.card] += 1
            for side, gone in zip(event.table.sides, lost, strict=True):
                seen = Counter(card.name for card in side.hand + side.row if card) + gone
                assert seen <= deck
                assert seen.total() + side.in_deck == settings.deck_size
                assert side.destroyed == gone.total()


def test_matches_are_conserved(games):
    for (settings, *_), told in games:
        total = 2 * settings.matches + settings.black_extra_matches + (settings.bank or 0)
        for event in told.events:
            if settings.bank is None:
                total += {"match": 1, "play": -event.amount}.get(event.what, 0)
            piles = [side.matches for side in event.table.sides] + [event.table.bank or 0]
            assert sum(piles) == total
            assert min(piles) >= 0


def test_moves_are_legal(games):
    for _, told in games:
        for before, event in pairwise(told.events[:-1]):
            was, now = before.table.sides[event.seat], event.table.sides[event.seat]
            if event.what == "draw":
                assert event.phase == "take"
                assert now.in_deck == was.in_deck - 1 >= 0
            if event.what == "play":
                card = now.row[event.slot]
                assert event.phase == "move"
                assert card in was.hand
                assert was.row[event.slot] is None
                assert now.matches == was.matches - card.cost >= 0
            if event.what.startswith("hit"):
                assert event.phase == "strike"
                assert was.row[event.slot].attack == event.amount


def test_the_metrics_agree_with_the_story(games):
    for (settings, *_), told in games:
        ends = [list(events)[-1].table.sides for _, events in groupby(told.events, lambda event: event.round)]
        leads = [np.sign(white.life - black.life) for white, black in ends if white.life != black.life]
        loser_led = {Result.FIRST_WINS: -1, Result.SECOND_WINS: 1}.get(told.outcome.result) in leads
        assert told.outcome.rounds == len(ends) <= settings.round_limit
        assert told.outcome.lead_changes == sum(a != b for a, b in pairwise(leads))
        assert told.outcome.comeback == loser_led
        assert told.outcome.empty_rounds == sum(not any(white.row + black.row) for white, black in ends)
        assert told.outcome.exhausted == any(not side.hand and not side.in_deck for side in ends[-1])


def test_every_game_ends_or_is_infinite():
    for seed in range(400):
        settings = random_settings(seed)
        batch = play_batch(settings, *PAIRS[seed % len(PAIRS)], seed, 0, 50)
        over = (np.minimum(batch.first_life, batch.second_life) == 0) | (batch.stalemate == 1)
        margin = batch.first_life - batch.second_life
        by_life = np.select([margin > 0, margin < 0], [Result.FIRST_WINS, Result.SECOND_WINS], Result.DRAW)
        assert np.array_equal(batch.result, np.where(over, by_life, Result.INFINITE))
        assert (batch.rounds[~over] == settings.round_limit).all()
