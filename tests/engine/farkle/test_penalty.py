"""Exact play under a farkle penalty and the other house rules."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.farkle.exact import advice, limits
from engine.farkle.exact.habits import habits
from engine.farkle.exact.odds import odds
from engine.farkle.exact.series import series
from engine.farkle.exact.solution import Contest, lean_policy, opening_shares, policy_of, shares_by_head_start
from engine.farkle.exact.solve import solve, solve_all
from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import both_games, exact_share, new_seats
from engine.farkle.personas.solved import Optimal
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell
from evolve import api
from evolve.games.farkle.summary import summarise
from tests.engine.farkle import strategies
from tests.support import PERSONAS, TINY, setup, tally_of

SMALL = {"target": 600, "farkle_penalty": 100}


def shortened(game_setup, **changes):
    rules = game_setup.rules
    changes |= {"target": min(rules.target, 700), "head_start": int(math.fmod(rules.head_start, 700))}
    return replace(game_setup, rules=replace(rules, **changes))


with_floor = strategies.house_setups(exact=True).map(shortened)
without_floor = st.builds(
    shortened,
    with_floor,
    score_floor=st.none(),
    farkle_penalty=st.sampled_from([50, 100]),
    penalty_after=st.integers(2, 3),
)


def agrees_with_simulation(game_setup, one, two, deals=20_000):
    pairing = Pairing(game_setup, (one, two), True, 1)
    exact, sampled = (summarise(tally_of(pairing, each), game_setup) for each in (None, range(deals)))
    assert exact["p1_win"] + exact["p2_win"] + exact["draw"] == pytest.approx(1, abs=2e-8)
    for key in ("p1_win_first", "p1_win_second", "p2_win_first", "p2_win_second", "draw"):
        assert abs(sampled[key] - exact[key]) <= 4.5 * math.sqrt(exact[key] * (1 - exact[key]) / deals) + 1e-4
    for key in ("turns_per_game", "p1_farkles_per_game", "p2_farkles_per_game"):
        assert sampled[key] == pytest.approx(exact[key], rel=0.04, abs=0.02)


@settings(max_examples=12)
@given(without_floor, strategies.personas, strategies.personas | st.just(Optimal()))
def test_simulation_agrees_with_the_exact_odds_without_a_floor(game_setup, one, two):
    agrees_with_simulation(game_setup, one, two)


def test_a_game_of_hundreds_of_penalties_has_exact_odds():
    game_setup = setup(target=4000, farkle_penalty="all", penalty_after=1, turn_limit=10**6)
    agrees_with_simulation(game_setup, PERSONAS["risky"], Fixed(800, 0), deals=4000)


def test_a_slow_series_is_summed_in_few_sweeps():
    rates, sweeps = np.array([0.9999, 0.99, 0.5, -0.3]), []
    total = series(np.ones(4), lambda term: sweeps.append(1) or rates * term, lambda term: abs(term).max() < 1e-9)
    assert total == pytest.approx(1 / (1 - rates), rel=1e-8)
    assert len(sweeps) < 200
    with pytest.raises(UserError, match="never finishes"):
        series(np.ones(1), lambda term: term, lambda term: abs(term).max() < 1e-9)


@settings(max_examples=12)
@given(with_floor | without_floor, strategies.personas, strategies.personas)
def test_nothing_beats_optimal_play_or_the_best_answer_and_habits_add_up(game_setup, one, two):
    rules = game_setup.rules
    mine, theirs, optimal = (new_seats(each, game_setup) for each in (one, two, Optimal()))
    solved, games = opening_shares(rules, solve(rules)), both_games(mine, optimal)
    assert odds(*optimal).share(0) == pytest.approx(solved[0], abs=1e-7)
    assert all(game.share(seat) <= solved[seat] + 1e-7 for seat, game in enumerate(games))
    found = habits(list(zip(mine, games, strict=True)), optimal[0].style.policy)
    assert sum(each.cost for each in found) == pytest.approx(0.5 - exact_share(mine, optimal), abs=1e-5)
    best = opening_shares(rules, solve(rules, theirs))
    for challenger in (mine, optimal):
        assert all(game.share(seat) <= best[seat] + 1e-7 for seat, game in enumerate(both_games(challenger, theirs)))


@pytest.mark.parametrize("rules", [{}, {"hot_dice": "must_throw", "opening": 300}, {"landing": "exact"}])
def test_a_lean_policy_gives_the_same_odds_and_habits(rules):
    game_setup = setup(**SMALL, score_floor=-200, **rules)
    solution, mine, found = solve(game_setup.rules), new_seats(PERSONAS["greedy"], game_setup), []
    for policy in (each(game_setup.rules, solution) for each in (policy_of, lean_policy)):
        games = both_games(mine, new_seats(Optimal().knowing(policy), game_setup))
        costs = dict(habits(list(zip(mine, games, strict=True)), policy))
        found.append(costs | {seat: game.share(seat) for seat, game in enumerate(games)})
    assert found[1] == pytest.approx(found[0], abs=1e-8)


def test_answers_that_are_solved_together_for_the_start_alone_hold_for_every_head_start():
    game_setup = setup("facebook", target=1500, score_floor=-500)
    rules, opponents = game_setup.rules, [new_seats(PERSONAS[each], game_setup) for each in ("greedy", "random")]
    together = solve_all(rules, [Contest(against=each) for each in opponents], lowest=None)
    for against, solution in zip(opponents, together, strict=True):
        quick, full = (np.array(shares_by_head_start(rules, each)) for each in (solution, solve(rules, against)))
        assert quick == pytest.approx(full, abs=3e-8)


@pytest.mark.parametrize("ending", ["equal_turns", "final_round", "immediate"])
def test_the_best_answer_to_optimal_is_optimal(ending):
    game_setup = setup(**SMALL, ending=ending, opening=300, score_floor=-250, head_start=50)
    rules, optimal = game_setup.rules, new_seats(Optimal(), game_setup)
    assert opening_shares(rules, solve(rules, optimal)) == pytest.approx(opening_shares(rules, solve(rules)), abs=1e-8)


@pytest.mark.parametrize("rules", [{"penalty_after": 2}, {"penalty_after": 1, "opening": 300, "ending": "immediate"}])
def test_scores_without_a_floor_are_followed_deep_enough(rules, monkeypatch):
    def results(farkles):
        monkeypatch.setattr(limits, "_USUAL_FARKLES", dict.fromkeys(limits._USUAL_FARKLES, farkles))
        game_setup = setup("basic", target=500, farkle_penalty=50, **rules)
        risky, bold = (new_seats(each, game_setup) for each in (PERSONAS["risky"], Fixed(600, 0)))
        game, solutions = odds(risky[0], bold[1]), [solve(game_setup.rules, each) for each in (None, bold)]
        shares = [game.share(0), *(share for each in solutions for share in opening_shares(game_setup.rules, each))]
        return shares, solutions[0].lowest

    (shallow, lowest), (deep, deepest) = results(3), results(60)
    assert deepest < lowest < -3  # it went deeper by itself, but not that far
    assert shallow == pytest.approx(deep, abs=1e-7)


def advise(*rules, **position):
    return api.run("advise", "rules.target=600", "rules.farkle_penalty=100", *rules, **{"dice": [1, 5, 2]} | position)


def test_advice_far_below_zero_is_that_of_a_game_with_a_greater_target():
    low = advise("rules=basic", me=-800, opponent=-700, me_farkles=2, opponent_farkles=1)
    high = advise("rules=basic", "rules.target=1400", me=0, opponent=100, me_farkles=2, opponent_farkles=1)
    shares = [[move["win_share"] for move in each["moves"]] for each in (low, high)]
    assert shares[0] == pytest.approx(shares[1], abs=1e-7)


def test_a_farkle_leaves_what_the_opponent_then_has():
    def farkled(**position):
        """The share after a farkle."""
        return advise(dice=[2], **position)["win_share"]

    assert (
        farkled(me=100, me_farkles=2)
        < farkled(me=100, me_farkles=1)
        < farkled(me=100)
        < farkled(me=100, opponent_farkles=2)
    )
    # The penalty leaves 0 points and no farkles in a row: a new game that the opponent starts.
    new = api.run("solve", "rules.target=600", "rules.farkle_penalty=100")["first_player_win"]
    assert farkled(me=100, me_farkles=2, seat=2) == pytest.approx(1 - new, abs=1e-12)


@pytest.mark.parametrize(
    "rules",
    [
        {"farkle_penalty": 200, "penalty_after": 2, "opening": 400, "score_floor": -300},
        {"farkle_penalty": "all", "dice": 5, "hot_dice": "must_throw", "instant_win": ("aaaa",)},
    ],
)
def test_advice_is_what_optimal_plays(rules):
    game_setup, actions = setup(target=1000, **rules), set()
    solution = solve(game_setup.rules)
    optimal = Optimal().knowing(policy_of(game_setup.rules, solution))
    for deal in range(12):
        game = GameState(game_setup, 4, deal)
        view, position = game.view, game.position
        for throw in tell(game, optimal, optimal):
            moves = advice.advise(game_setup.rules, solution, position, view.turn, view.dice)
            shares = {(move.keep, move.bank): move.win_share for move in moves}
            assert (not moves) == (throw.action in ("farkle", "win"))
            assert not moves or shares[throw.kept, throw.action == "bank"] > moves[0].win_share - 1e-7
            view, position, actions = game.view, game.position, actions | {throw.action}
    assert actions >= {"bank", "throw", "farkle"}


def test_advice_follows_the_house_rules():
    hot = advise("rules.hot_dice=must_throw", "rules.dice=5", dice=[1, 5], turn=500)
    assert {(*move["keep"], move["bank"], move["dice_left"]) for move in hot["moves"] if len(move["keep"]) == 2} == {
        (1, 5, False, 5)
    }
    assert (hot["keep"], hot["bank"]) in (([1], True), ([1, 5], False))
    assert [move["keep"] for move in advise("rules.keep=all")["moves"]] == [[1, 5], [1, 5]]
    won = advise("rules.instant_win=[aaa]", dice=[2, 2, 2])
    assert (won["wins"], won["farkle"], won["win_share"], won["moves"]) == (True, False, 1, [])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("advise dice=[1] me=-50", "me: -50 cannot occur"),
        ("advise dice=[1] rules=facebook opponent=-2550", "no score falls below -2500"),
        ("advise dice=[1] me_farkles=1", "only under a rules.farkle_penalty"),
        ("advise dice=[1] rules=zilch opponent_farkles=3", "opponent_farkles: 3 cannot occur"),
        ("advise dice=[1] rules=zilch me=-50 me_opened=false", "me_opened: .* has banked before"),
        ("advise dice=[1] me=0 me_opened=true", "has not banked before"),
        ("advise dice=[1] rules=zilch me=-90000", "rules.score_floor"),
        ("advise dice=[1] rules.players=3 method=exact", "rules.players=3"),
        ("solve rules.players=3", "rules.players=3"),
        ("solve rules=zilch rules.players=3", "rules.players=3"),
        ("match p1=optimal rules.players=3", "rules.players=3"),
        ("match method=exact rules.players=8", "rules.players=8"),
        ("match method=exact rules.farkle_penalty=50000", "rules.farkle_penalty=50000.*rules.score_floor"),
        ("grade rules=zilch rules.target=25000", "positions, and the limit is"),
    ],
)
def test_what_cannot_be_worked_out_is_refused_by_name(line, words):
    with pytest.raises(UserError, match=words):
        api.run(*line.split())


@pytest.mark.parametrize("least", [0, 2000], ids=["under these personas", "under any play"])
def test_scores_that_sink_for_good_are_refused_by_name(least):
    game_setup = setup("basic", endgame=False, target=500, farkle_penalty=100, penalty_after=1, min_bank=least)
    with pytest.raises(UserError, match=r"sink too far.*rules\.score_floor"):
        odds(*new_seats(Fixed(4000, 0), game_setup))


def test_a_game_too_large_to_solve_still_has_its_mean_turn():
    result = api.run("solve", "rules.target=25000", rules="zilch")
    assert (result["first_player_win"], result["best_mean_turn"]) == (None, pytest.approx(620.855, abs=5e-4))
    assert "rules.farkle_penalty=500" in result["notes"][0]


def test_the_best_mean_turn_leaves_out_what_has_no_price_in_points():
    def mean(*rules):
        return api.run("solve", "rules.target=300", *rules)["best_mean_turn"]

    assert mean("rules.farkle_penalty=all") == mean("rules.instant_win=[aaaa]") == pytest.approx(mean(), rel=1e-12)
    assert mean("rules.farkle_penalty=100", "rules.score_floor=0") == mean("rules.farkle_penalty=100") < mean()


def test_exact_fitness_and_a_grade_agree_with_matches():
    rules = ["rules=facebook", "rules.target=800", "rules.score_floor=-500"]
    champion = api.run("evolve", *TINY, *rules, fitness="exact", grade=True, seed=1, workers=0, track=False)
    exact = {"p1": champion["champion"], "method": "exact", "seats": "swap", "track": False}
    shares = [api.run("match", *rules, p2=name, **exact)["p1_share"] for name in ("greedy", "random")]
    grade = api.run("grade", *rules, TINY[-1], persona=champion["champion"])
    assert champion["exact_win_share"] == pytest.approx(sum(shares) / 2) == grade["pool_win_share"]
    assert grade["pool_win_share"] < grade["pool_ceiling"]
    assert grade["best_response"] > 1 - grade["vs_optimal"] > 0.5


@pytest.mark.full
def test_facebook_is_solved_as_published_and_played():
    solved = api.run("solve", rules="facebook")["first_player_win"]
    assert solved == pytest.approx(0.534870, abs=5e-7)
    played = {"rules": "facebook", "p1": "optimal", "p2": "optimal", "workers": 0, "track": False}
    assert api.run("match", **played, method="exact")["p1_share"] == pytest.approx(solved, abs=1e-7)
    assert abs(api.run("match", **played, games=10**6, seed=1)["p1_share"] - solved) < 4 * 0.5 / 1000
