"""The exact methods with loaded dice: against separate implementations, simulation and each other."""

import json
import math
import random
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from engine.errors import UserError
from engine.farkle.die import ORDINARY, Die
from engine.farkle.exact.habits import habits
from engine.farkle.exact.mean_turn import farkle_chance, mean_turn
from engine.farkle.exact.solution import Best, opening_shares
from engine.farkle.exact.solve import solve
from engine.farkle.personas.answer import Answer, Opponent, answer_shares
from engine.farkle.personas.seats import both_games, exact_share, new_seats, quick_shares
from engine.farkle.personas.solved import MaxScore, Optimal
from engine.farkle.simulate.pairing import Pairing
from evolve import api
from evolve.files.catalogue import shipped
from evolve.games.farkle.summary import summarise
from tests.engine.farkle import plain_solver, strategies
from tests.support import PERSONAS, setup, tally_of

ENTRIES = json.loads(Path(__file__).with_name("dice_reference.json").read_text(encoding="utf-8"))
KCD = {die.id: die for die in shipped().dice}
JOKER, ODD, ONES = Die("joker", (2, 1, 1, 1, 1, 1), True), Die("odd", (4, 1, 4, 0, 4, 1)), Die("ones", (5, *[1] * 5))
MINE, THEIRS = (ODD, JOKER, ODD, ONES, JOKER, ODD), (ONES, *[ORDINARY] * 4, JOKER)
SMALL = {
    "kcd": {},
    "last-turn": {"ending": "final_round", "opening": 300},
    "must-throw": {"ending": "equal_turns", "hot_dice": "must_throw", "instant_win": ("aaaaaa",)},
    "penalty": {"farkle_penalty": 100, "penalty_after": 2, "score_floor": -100},
}


def holding(persona, dice):
    return replace(persona, dice=dice)


@pytest.mark.parametrize(
    ("rules", "case"),
    [
        pytest.param(entry["rules"], case, id=f"{number}-{case['command']}")
        for number, entry in enumerate(ENTRIES)
        for case in entry["cases"]
    ],
)
def test_the_reference_values(rules, case):
    Path("house.yaml").write_text(yaml.safe_dump(rules), encoding="utf-8")
    quiet = {"workers": 0, "track": False} if case["command"] == "match" else {}
    result = api.run(case["command"], rules="house.yaml", **case["settings"], **quiet)
    for key, value in case["expect"].items():
        assert result[key] == pytest.approx(value, abs=1e-5 if key == "best_mean_turn" else 1e-8), key


def test_the_published_mean_turns():
    rules = setup("kcd").rules
    assert mean_turn(rules) == pytest.approx(564.437620, abs=5e-7)
    assert mean_turn(rules, (KCD["weighted"],) * 6) == pytest.approx(17_866.64, abs=5e-3)
    assert farkle_chance(rules) == pytest.approx(1440 / 6**6)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hot_dice": "must_throw", "opening": 200, "head_start": 100},
        {"keep": "all", "instant_win": ("aaaaa",), "no_meld": 150},
        {"farkle_penalty": 100, "penalty_after": 1, "score_floor": -100, "target": 300},
    ],
)
def test_a_plain_solver_agrees(changes):
    rules = setup("kcd", **{"target": 400, "dice": 5} | changes).rules
    mine, theirs = MINE[:5], THEIRS[1:]
    first, second = opening_shares(rules, solve(rules, Best(theirs), dice=mine))
    tolerance = 1e-7 if rules.farkle_penalty else 1e-8
    assert first == pytest.approx(plain_solver.first_player_win(rules, mine, theirs), abs=tolerance)
    assert 1 - second == pytest.approx(plain_solver.first_player_win(rules, theirs, mine), abs=tolerance)


def test_a_plain_solver_finds_the_same_mean_turn():
    rules, dice = setup("kcd", dice=5).rules, MINE[:5]
    assert mean_turn(rules, dice) == pytest.approx(plain_solver.mean_turn(rules, dice, 30_000), abs=1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_simulation_agrees_with_exact_odds_on_random_sets(seed):
    draw, game_setup = random.Random(seed), setup("kcd", target=1500, **list(SMALL.values())[seed % 4])
    kinds = [*PERSONAS.values(), strategies.EXPERT, MaxScore(), Optimal()]
    sets = [tuple(draw.choices([*draw.sample(sorted(KCD.values(), key=str), 2), JOKER], k=6)) for _ in range(2)]
    pairing = Pairing(game_setup, (holding(kinds[-seed], sets[0]), holding(draw.choice(kinds), sets[1])), True, seed)
    exact, sampled = (summarise(tally_of(pairing, deals), game_setup) for deals in (None, range(50_000)))
    for key in ("p1_win_first", "p1_win_second", "p2_win_first", "p2_win_second", "draw"):
        assert abs(sampled[key] - exact[key]) <= 4.5 * math.sqrt(exact[key] * (1 - exact[key]) / 50_000) + 1e-4
    for key in ("turns_per_game", "p1_farkles_per_game", "p2_farkles_per_game"):
        assert sampled[key] == pytest.approx(exact[key], rel=0.03, abs=0.01)


@pytest.mark.parametrize("name", SMALL)
def test_solved_personas_win_what_their_solutions_say(name):
    game_setup = setup("kcd", target=800, **SMALL[name])
    rules, greedy = game_setup.rules, holding(PERSONAS["greedy"], THEIRS)
    mine = new_seats(Optimal(dice=MINE, other_dice=THEIRS), game_setup)
    theirs = new_seats(Optimal(dice=THEIRS, other_dice=MINE), game_setup)
    value = sum(opening_shares(rules, solve(rules, Best(THEIRS), dice=MINE))) / 2
    assert exact_share(mine, theirs) == pytest.approx(value, abs=1e-7)

    answer = Answer((Opponent(greedy),), dice=MINE)
    (best,), theirs = answer_shares(answer, rules), new_seats(greedy, game_setup)
    assert exact_share(new_seats(answer, game_setup), theirs) == pytest.approx(best, abs=1e-7)
    assert best > exact_share(mine, theirs) > value


@pytest.mark.parametrize("name", SMALL)
def test_one_policy_for_several_opponents(name):
    game_setup = setup("kcd", target=1000, **SMALL[name])
    rules, pool = game_setup.rules, (holding(PERSONAS["risky"], THEIRS), PERSONAS["conservative"])
    answer = Answer((Opponent(pool[0], 3), Opponent(pool[1])), dice=MINE)
    shares, seats = answer_shares(answer, rules), new_seats(answer, game_setup)
    assert shares == pytest.approx([exact_share(seats, new_seats(each, game_setup)) for each in pool], abs=1e-12)
    for share, each in zip(shares, pool, strict=True):
        (ceiling,) = answer_shares(Answer((Opponent(each),), dice=MINE), rules)
        assert ceiling - 0.01 < share <= ceiling + 1e-7
        assert answer_shares(Answer((Opponent(each),) * 2, dice=MINE), rules) == pytest.approx([ceiling] * 2, abs=1e-7)


def test_the_pool_sweep_plays_each_one_s_dice():
    game_setup = setup("kcd", target=1500, ending="final_round")
    mine = new_seats(holding(strategies.EXPERT, MINE), game_setup)
    pool = tuple(holding(PERSONAS["cautious"], dice) for dice in ((), MINE, THEIRS, (KCD["weighted"],) * 6))
    shares = [exact_share(mine, new_seats(each, game_setup)) for each in pool]
    assert list(quick_shares(mine, pool, game_setup)) == pytest.approx(shares, abs=1e-5)


def test_the_costs_of_habits_add_up_to_the_shortfall():
    game_setup = setup("kcd", target=1000, ending="equal_turns")
    seats = new_seats(holding(PERSONAS["conservative"], MINE), game_setup)
    best = new_seats(Optimal(dice=MINE, other_dice=THEIRS), game_setup)
    theirs = new_seats(Optimal(dice=THEIRS, other_dice=MINE), game_setup)
    found = habits(list(zip(seats, both_games(seats, theirs), strict=True)), best[0].style.policy)
    shortfall = exact_share(best, theirs) - exact_share(seats, theirs)
    assert sum(each.cost for each in found) == pytest.approx(shortfall, abs=1e-5)


def test_a_mean_turn_without_a_bound_is_refused_by_name():
    rules, sure = setup("kcd").rules, Die("sure", (1, 0, 0, 0, 1, 0))
    with pytest.raises(UserError, match=r"6 sure.*no bound"):
        mean_turn(rules, (sure,) * 6)
    # With one ordinary die among them, a turn must risk that die in the end.
    assert 1000 < mean_turn(rules, (*[sure] * 5, ORDINARY)) < math.inf
