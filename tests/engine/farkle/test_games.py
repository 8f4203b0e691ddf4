import numpy as np
import pytest
from hypothesis import given, settings

from engine.compiled import frozen
from engine.errors import UserError
from engine.farkle.personas.classic import Custom, Fixed
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.lanes import LANES
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell, tell_deals
from engine.farkle.style import Style
from evolve.games.farkle.summary import summarise
from tests.engine.farkle import strategies
from tests.support import PERSONAS, setup, tally_of

EVERYONE = PERSONAS | {"expert": strategies.EXPERT}


def assert_told_as_in_the_batch(game_setup, one, two, deals):
    batch = Pairing(game_setup, (one, two), False, 7).play(range(LANES + 50))
    told = tell_deals(game_setup, (one, two), 1, 7, deals)
    for kernel, python in zip(batch, told, strict=True):
        assert (kernel[..., deals.start : deals.stop] == python).all()
    return batch


@pytest.mark.parametrize("name", EVERYONE)
def test_a_told_game_is_the_game_of_the_batch(name):
    assert_told_as_in_the_batch(setup(target=1500), EVERYONE[name], PERSONAS["random"], range(LANES - 10, LANES + 10))
    assert_told_as_in_the_batch(setup("playmonster", target=1500), PERSONAS["greedy"], EVERYONE[name], range(20))


class Stretched(Fixed):
    """Its levels lie outside those that a listed wish can hold."""

    def style(self, rules, unit):
        return Style(frozen([[0, -1, -1, 2**21, 2**21 + 5, 900_000, 2**30]]))


@pytest.mark.parametrize("persona", [Fixed(1_000_000, 2), Custom(900_000, -1_000_000, 1, 1), Stretched(0, 0)])
def test_the_greatest_points_and_levels_play_as_told(persona):
    huge = setup(target=1_000_000, single_one=99_999, single_five=50_000, triple_ones=100_000, triple_per_pip=10_000)
    assert_told_as_in_the_batch(huge, persona, Fixed(300_000, 3), range(60))


@settings(max_examples=40)
@given(strategies.setups(), strategies.personas, strategies.personas)
def test_any_rules_play_to_an_end_within_the_minimums(game_setup, one, two):
    assert (assert_told_as_in_the_batch(game_setup, one, two, range(3)).winners > 0).all()
    rules = game_setup.rules
    opened = [rules.head_start < 0, rules.head_start > 0]
    for throw in tell(GameState(game_setup, 7, 0), one, two):
        if throw.action == "bank":
            assert throw.turn >= max(rules.min_bank, 0 if opened[throw.seat] else rules.opening)
            opened[throw.seat] = True


@pytest.mark.parametrize("name", [name for name in EVERYONE if name != "optimal"])
def test_zilch_takes_the_penalty_at_every_third_farkle_in_a_row(name):
    zilch, penalties = setup("zilch", target=3000), 0
    assert_told_as_in_the_batch(zilch, EVERYONE[name], PERSONAS["risky"], range(10))
    for deal in range(10):
        scores, streaks = [0, 0], [0, 0]
        for throw in tell(GameState(zilch, 7, deal), EVERYONE[name], PERSONAS["risky"]):
            if throw.action == "bank":
                assert throw.turn >= 300
                scores[throw.seat], streaks[throw.seat] = scores[throw.seat] + throw.turn, 0
            elif throw.action == "farkle":
                streaks[throw.seat] += 1
                if streaks[throw.seat] == 3:
                    scores[throw.seat], streaks[throw.seat], penalties = scores[throw.seat] - 500, 0, penalties + 1
            assert list(throw.scores) == scores
    assert penalties


def test_tallies_do_not_depend_on_how_the_games_are_split():
    pairing = Pairing(setup(target=2000), (PERSONAS["random"], PERSONAS["risk-averse"]), True, 3)
    whole, first, rest = (tally_of(pairing, deals) for deals in (range(999), range(137), range(137, 999)))
    assert whole == first + rest


def test_one_different_decision_does_not_shift_later_turns():
    def first_throws(persona):
        throws = list(tell(GameState(setup(), 5, 0), persona, PERSONAS["greedy"]))
        return [next(each.dice for each in throws if each.turn_number == turn) for turn in range(1, 11)]

    assert first_throws(PERSONAS["cautious"]) == first_throws(PERSONAS["random"]) == first_throws(PERSONAS["risky"])


def test_farkled_turns_count_in_the_mean_turn(monkeypatch):
    # The first player's three turns were 500, a farkle and 300.
    game = Games(np.array([1], np.uint8), np.array([[3], [2]]), np.array([[800], [250]]), np.array([[1], [0]]))
    pairing = Pairing(setup(target=800, ending="immediate", head_start=50), (Fixed(0, 0), Fixed(0, 0)), False, 0)
    monkeypatch.setattr("evolve.games.farkle.matches.play_together", lambda *arguments: game)
    summary = summarise(tally_of(pairing, range(1)), pairing.setup)
    assert summary["p1_mean_turn"] == pytest.approx(266.67, abs=0.005)
    assert summary["p2_mean_turn"] == 100


def test_illegal_moves_are_refused_and_change_nothing():
    game = next(game for deal in range(99) if (game := GameState(setup(min_bank=9000), 1, deal)).keeps)
    before = game.view
    with pytest.raises(UserError, match="is illegal"):
        game.play(Move([7], False))
    with pytest.raises(UserError, match="the minimum is 9000"):
        game.play(Move(game.keeps[0].dice, True))
    assert game.view == before


def test_intervals_cover_the_exact_share_95_times_in_100():
    exact = 0.4686220567  # greedy starting against conservative, from reference.json
    pairing = Pairing(setup(target=2000), (PERSONAS["greedy"], PERSONAS["conservative"]), False, 11)
    mirror = Pairing(setup(target=2000, endgame=False), (PERSONAS["random"], PERSONAS["greedy"]), True, 11)
    truth = tally_of(mirror, range(10**6, 2 * 10**6)).read("p1_share").value
    for each, value in ((pairing, exact), (mirror, truth)):
        shares = [tally_of(each, range(at, at + 200)).read("p1_share") for at in range(0, 200_000, 200)]
        assert 0.93 < np.mean([share.low <= value <= share.high for share in shares]) < 0.97
