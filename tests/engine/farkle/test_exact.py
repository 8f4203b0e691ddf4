import math
from pathlib import Path

import pytest
from hypothesis import given, settings

from engine.farkle.exact.habits import habits
from engine.farkle.exact.solution import opening_shares
from engine.farkle.exact.solve import solve
from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import both_games, exact_share, new_seats
from engine.farkle.personas.solved import Optimal
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell
from evolve import api
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import CandidateMatches
from evolve.games.farkle.summary import summarise
from evolve.matches.scheduler import pool_match
from tests.engine.farkle import strategies
from tests.support import PERSONAS, setup, tally_of


@settings(max_examples=50)
@given(strategies.setups(exact=True), strategies.personas, strategies.personas)
def test_simulation_agrees_with_the_exact_result(game_setup, one, two):
    games = both_games(new_seats(one, game_setup), new_seats(two, game_setup))
    pairing = Pairing(game_setup, (one, two), True, 1)
    exact, sampled = (summarise(tally_of(pairing, deals), game_setup) for deals in (None, range(20_000)))
    for game in games:
        assert game.lost < 1e-9
        assert game.wins.sum() + game.draw == pytest.approx(1, abs=1e-9)
    for key in ("p1_win_first", "p1_win_second", "p2_win_first", "p2_win_second", "draw"):
        assert abs(sampled[key] - exact[key]) <= 4.5 * math.sqrt(exact[key] * (1 - exact[key]) / 20_000) + 1e-4
    for key in ("turns_per_game", "p1_farkles_per_game", "p2_farkles_per_game"):
        assert sampled[key] == pytest.approx(exact[key], rel=0.04, abs=0.02)


@settings(max_examples=20)
@given(strategies.setups(exact=True), strategies.personas, strategies.personas)
def test_nothing_beats_optimal_play_or_the_best_answer(game_setup, one, two):
    rules = game_setup.rules
    mine, theirs, optimal = (new_seats(each, game_setup) for each in (one, two, Optimal()))
    assert exact_share(mine, optimal) <= 0.5 + 1e-9
    assert both_games(optimal, optimal)[0].share(0) == pytest.approx(opening_shares(rules, solve(rules))[0], abs=1e-8)
    best = opening_shares(rules, solve(rules, theirs))
    for challenger in (mine, optimal):
        for seat, game in enumerate(both_games(challenger, theirs)):
            assert game.share(seat) <= best[seat] + 1e-9


@pytest.mark.parametrize("persona", [PERSONAS["conservative"], PERSONAS["random"], strategies.EXPERT])
def test_the_costs_of_habits_add_up_to_the_shortfall(persona):
    game_setup = setup(target=1500, opening=300)
    seats, optimal = new_seats(persona, game_setup), new_seats(Optimal(), game_setup)
    found = habits(list(zip(seats, both_games(seats, optimal), strict=True)), optimal[0].style.policy)
    assert sum(each.cost for each in found) == pytest.approx(0.5 - exact_share(seats, optimal), abs=1e-5)


def test_advice_is_what_optimal_plays():
    compared = 0
    for deal in range(3):
        game = GameState(setup(target=1000), 4, deal)
        view = game.view
        for throw in tell(game, Optimal(), Optimal()):
            position = {
                "dice": view.dice,
                "turn": view.turn,
                "me": view.me,
                "opponent": view.opponent,
                "seat": view.seat,
            }
            advice = api.run("advise", "rules.target=1000", **position)
            played = [
                move
                for move in advice["moves"]
                if (move["keep"], move["bank"]) == (list(throw.kept), throw.action == "bank")
            ]
            assert advice["farkle"] if throw.action == "farkle" else played[0]["cost"] < 1e-6
            view, compared = game.view, compared + 1
    assert compared > 10


def test_advice_on_a_last_die_can_be_worked_out_by_hand():
    # 50 behind after keeping the 1 and the 5: the last die wins with a 1, and a 5 ties and offers six more dice.
    advice = api.run("advise", "rules.target=1000", dice=[1, 5, 2], turn=100, me=700, opponent=1000, seat=2)
    last_die = next(move for move in advice["moves"] if move["keep"] == [1, 5] and not move["bank"])
    assert last_die["win_share"] == pytest.approx(1 / 6 + 1 / 6 * (1 - 1440 / 6**6))
    assert [move["win_share"] for move in advice["moves"] if move["bank"]] == [0, 0, 0]


def test_exact_fitness_falls_back_for_an_opponent_that_hardly_ever_scores():
    game = CandidateMatches(setup(target=1000, ending="final_round"), Path("outputs"))
    candidate, *pool = (Player("fixed", Fixed(threshold, 0)) for threshold in (300, 500, 30_000, 1000))
    shares = [exact_share(*(new_seats(each.persona, game.setup) for each in (candidate, other))) for other in pool]
    assert list(game.work_out(pool_match(candidate, tuple(pool))).values()) == pytest.approx(shares, abs=1e-6)


def test_a_grade_agrees_with_match_and_solve():
    rules = "rules.target=1500"
    grade = api.run("grade", rules, "pool.members=[{player:greedy,weight:3},optimal]", persona="cautious")
    share = {
        name: api.run("match", rules, p1="cautious", p2=name, method="exact", seats="swap")["p1_share"]
        for name in ("greedy", "optimal")
    }
    answer = {name: api.run("solve", rules, against=name)["best_response"] for name in ("greedy", "cautious")}
    assert grade["vs_optimal"] == pytest.approx(share["optimal"])
    assert grade["pool_win_share"] == pytest.approx(0.75 * share["greedy"] + 0.25 * share["optimal"])
    assert grade["pool_ceiling"] == pytest.approx(0.75 * answer["greedy"] + 0.25 * 0.5)
    assert grade["best_response"] == pytest.approx(answer["cautious"])
    assert grade["best_response"] > 1 - grade["vs_optimal"]
    assert any(habit["text"].startswith("banks with 6 dice at") for habit in grade["habits"])
