from collections import Counter

import pytest

from engine.duel.batch import play_batch
from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.game import empty_hands
from engine.duel.machine import advance, outcome_of
from engine.duel.table import NONE, Hand, Phase, Result
from engine.duel.told import tell
from engine.duel.variants import VARIANTS
from tests.engine.duel.support import one_card, outcome_in, position, settings_of

PASS = Choice(Action.PASS)


def step(variant, table, *choices):
    for choice in choices:
        advance(VARIANTS[variant], table, empty_hands(table)[0], choice, 0)
    return table


def at_strike(variant, white, black, **changes):
    return step(variant, position(variant, white, black, **changes), *[PASS] * 4)


def lives(table):
    return [side.life for side in table.sides]


def healths(table):
    return [{n: slot.health for n, slot in enumerate(side.row) if slot.kind != NONE} for side in table.sides]


@pytest.mark.parametrize(("lead", "second_round"), [("white", [0, 0, 1, 1, 0, 1]), ("alternate", [1, 1, 0, 0, 1, 0])])
def test_the_order_of_a_round(lead, second_round):
    table, seats, phases = position("gamma", {}, {}, lead=lead), [], []
    for _ in range(12):
        seats.append(table.seat)
        phases.append(table.phase.name)
        step("gamma", table, PASS)
    assert seats == [0, 0, 1, 1, 0, 1, *second_round]
    assert phases == ["TAKE", "MOVE", "TAKE", "MOVE", "STRIKE", "STRIKE"] * 2
    assert table.round == 3


def test_alpha_a_survivor_hits_back_and_damage_stays():
    table = step("alpha", at_strike("alpha", {0: (2, 5, 1)}, {3: (3, 4, 2)}), Choice(Action.ATTACK, NONE, 0, 3))
    assert (healths(table), lives(table)) == ([{0: 2}, {3: 2}], [20, 20])
    step("alpha", table, Choice(Action.ATTACK, NONE, 3, 0))
    assert (healths(table), lives(table)) == ([{}, {3: 2}], [19, 20])


def test_alpha_must_strike_and_reaches_the_player_only_past_an_empty_row():
    table = at_strike("alpha", {0: (2, 5, 1), 2: (4, 1, 1)}, {1: (1, 1, 1), 4: (1, 1, 1)})
    choices = legal_choices(table, empty_hands(table)[0])
    assert sorted(choices) == [Choice(Action.ATTACK, NONE, a, v) for a in (0, 2) for v in (1, 4)]
    table = at_strike("alpha", {2: (4, 1, 1)}, {})
    (only,) = legal_choices(table, empty_hands(table)[0])
    assert lives(step("alpha", table, only)) == [20, 16]


@pytest.mark.parametrize(
    ("variant", "rows", "life"), [("beta", [{1: 1}, {2: 1}], [14, 15]), ("gamma", [{0: 2, 1: 1}, {2: 1}], [16, 15])]
)
def test_beta_strikes_at_once_and_gamma_in_turn(variant, rows, life):
    table = at_strike(variant, {0: (3, 2, 2), 1: (2, 1, 1)}, {0: (3, 2, 3), 2: (4, 1, 1)})
    step(variant, table, PASS, PASS)
    assert (healths(table), lives(table)) == (rows, life)


@pytest.mark.parametrize(("variant", "result"), [("beta", Result.DRAW), ("gamma", Result.FIRST_WINS)])
def test_life_is_checked_after_each_strike_state(variant, result):
    table = step(variant, at_strike(variant, {0: (3, 1, 1)}, {1: (9, 1, 1)}, life=3), PASS)
    assert (table.phase, table.result, table.round) == (Phase.OVER, result, 1)


def test_the_legal_choices():
    table, hand = position("gamma", {1: (1, 1, 1)}, {}, slots=3, matches=2), Hand([2, 1, 1, 0, 0, 0])
    assert [choice.action.name for choice in legal_choices(table, hand)] == ["PASS", "DRAW", "MATCH"]
    table.bank = 0
    assert [choice.action.name for choice in legal_choices(table, hand)] == ["PASS", "DRAW"]
    table.bank, table.sides[0].in_deck = 1, 0
    assert [choice.action.name for choice in legal_choices(table, hand)] == ["PASS", "MATCH"]
    plays = [Choice(Action.PLAY, kind, slot) for kind in (0, 1) for slot in (0, 2)]
    assert list(legal_choices(step("gamma", table, PASS), hand)) == [PASS, *plays]


@pytest.mark.parametrize(("extra", "result"), [(-1, Result.FIRST_WINS), (0, Result.DRAW), (1, Result.SECOND_WINS)])
def test_a_stalemate_goes_to_more_life(extra, result):
    settings = settings_of("beta", deck=one_card(1, 1, 1), deck_size=2, black_extra_life=extra)
    outcome = outcome_in(play_batch(settings, "normie", "normie", 1, 0, 1), 0)
    assert outcome == (2, result, 1, 1, 0, 0, 2, 18, 18 + extra)


@pytest.mark.parametrize(("bank", "stalemate"), [(1, True), (2, False)])
def test_cards_beyond_the_whole_bank_are_a_stalemate(bank, stalemate):
    table = position("gamma", {}, {}, deck=one_card(1, 1, 7))
    table.bank = bank
    outcome = outcome_of(step("gamma", table, *[PASS] * 6))
    assert (outcome.stalemate, outcome.exhausted) == (stalemate, False)


def test_a_game_that_cannot_end_is_infinite():
    outcome = outcome_in(play_batch(settings_of(deck=one_card(0, 1, 1)), "normie", "stronk", 1, 0, 1), 0)
    assert (outcome.result, outcome.rounds, outcome.stalemate) == (Result.INFINITE, 200, 0)


def test_the_shuffles_are_fair_and_separate():
    settings = settings_of(hand=1, round_limit=1)
    deals = [tell(settings, "idiot", "idiot", 5, game).events[0].table.sides for game in range(1000)]
    for seat in range(2):
        tops = Counter(sides[seat].hand[0].name for sides in deals)
        for card in settings.deck.cards:
            assert tops[card.name] == pytest.approx(100 * card.share, abs=45)
    # Four cards at 20% and two at 10% agree 18% of the time.
    assert sum(white.hand == black.hand for white, black in deals) == pytest.approx(180, abs=45)
