"""Random house rules in play: the told game, the kernel, the exact odds and the solver, each against another."""

import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings

from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import tell
from evolve import api
from evolve.files.persona_file import Player, persona_text
from evolve.settings.rules import rules_text
from tests.engine.farkle import strategies
from tests.engine.farkle.brute_force import scorer, wins
from tests.engine.farkle.plain_solver import first_player_win

GAMES = 40_000


def files(setup, **personas):
    """Write the rules and personas, and return the settings that name them."""
    Path("house.yaml").write_text(rules_text(setup.rules), encoding="utf-8")
    for key, persona in personas.items():
        Path(f"{key}.yaml").write_text(persona_text(Player(key, persona), setup.rules), encoding="utf-8")
    return {"rules": "house.yaml", "endgame": setup.endgame} | {key: f"{key}.yaml" for key in personas}


def match(**given):
    return api.run("match", **{"method": "exact", "seats": "swap", "track": False, "workers": 0} | given)


@settings(max_examples=40)
@given(strategies.house_setups(), strategies.personas, strategies.personas)
def test_a_referee_accepts_every_throw(setup, one, two):
    rules, keeps, game = setup.rules, scorer(setup.rules), GameState(setup, 3, 0)
    scores, streaks = [max(-rules.head_start, 0), max(rules.head_start, 0)], [0, 0]
    opened = [score > 0 for score in scores]
    throws = list(tell(game, one, two))
    for before, throw in pairwise([None, *throws]):
        dice, seat, goes_on = tuple(sorted(throw.dice)), throw.seat, before and before.action == "throw"
        assert len(dice) == ((goes_on and len(before.dice) - len(before.kept)) or rules.dice)
        assert (throw.action == "win") == wins(rules, dice)
        if throw.action == "win":
            assert (throw, game.result) == (throws[-1], seat)
        elif throw.action == "farkle":
            assert not keeps(dice)
            streaks[seat] = (streaks[seat] + 1) % rules.penalty_after
            if not streaks[seat]:
                loss = scores[seat] if rules.farkle_penalty == "all" else rules.farkle_penalty
                scores[seat] = max(scores[seat] - loss, -math.inf if rules.score_floor is None else rules.score_floor)
        else:
            assert throw.turn == (before.turn if goes_on else 0) + keeps(dice)[throw.kept]
        if throw.action == "bank":
            assert throw.turn >= max(rules.min_bank, 0 if opened[seat] else rules.opening)
            assert rules.hot_dice == "may_bank" or len(throw.kept) < len(dice)
            scores[seat], opened[seat], streaks[seat] = scores[seat] + throw.turn, True, 0
        assert list(throw.scores) == scores


@settings(max_examples=40)
@given(strategies.house_setups(exact=True), strategies.personas, strategies.personas)
def test_simulation_agrees_with_the_exact_odds(setup, one, two):
    named = files(setup, p1=one, p2=two)
    exact, sampled = match(**named), match(**named, method="simulate", games=GAMES, seed=1)
    assert exact["p1_win"] + exact["p2_win"] + exact["draw"] == pytest.approx(1, abs=1e-8)
    for key in ("p1_win_first", "p1_win_second", "p2_win_first", "p2_win_second", "draw"):
        error = math.sqrt(abs(exact[key] * (1 - exact[key])) / (GAMES / 2))
        assert abs(sampled[key] - exact[key]) <= 4.5 * error + 1e-4, key
    for key in ("turns_per_game", "p1_farkles_per_game", "p2_farkles_per_game"):
        assert sampled[key] == pytest.approx(exact[key], rel=0.04, abs=0.02), key


@settings(max_examples=20)
@given(strategies.house_setups(exact=True), strategies.personas)
def test_nothing_beats_optimal_from_either_seat(setup, persona):
    solved = api.run("solve", **files(setup))["first_player_win"]
    named, fixed = files(setup, p2=persona), {"seats": "fixed", "p1": "optimal"}
    assert match(**named | fixed | {"p2": "optimal"})["p1_share"] == pytest.approx(solved, abs=1e-6)
    assert match(**named | fixed)["p1_share"] >= solved - 1e-6
    assert match(**named | fixed | {"p1": "p2.yaml", "p2": "optimal"})["p1_share"] <= solved + 1e-6
    played = match(**named | fixed | {"p2": "optimal"}, method="simulate", games=GAMES, seed=1)["p1_share"]
    assert abs(played - solved) <= 4.5 * 0.5 / math.sqrt(GAMES)


@settings(max_examples=15)
@given(strategies.house_setups(exact=True))
def test_the_solver_agrees_with_plain_value_iteration(setup):
    rules = setup.rules
    tiny = {"target": 350, "ending": "immediate", "head_start": int(math.fmod(rules.head_start, 200))}
    rules = replace(rules, **tiny, score_floor=max(rules.score_floor, -100), penalty_after=min(rules.penalty_after, 3))
    solved = api.run("solve", **files(replace(setup, rules=rules)))["first_player_win"]
    assert solved == pytest.approx(first_player_win(rules), abs=1e-7)


def test_a_class_sees_the_house_rules():
    Path("bots.py").write_text(
        "class Banker:\n"
        "    def choose(self, view):\n"
        "        assert (view.rules.dice, view.rules.patterns) == (5, {'aabb': 150})\n"
        "        assert len(view.scores) == 3 and view.scores[view.seat - 1] == view.me\n"
        "        keep = next((keep for keep in view.keeps if view.may_bank(keep)), None)\n"
        "        return (keep, True) if keep else (view.keeps[0], False)\n"
    )
    rules = "dice=5 melds.aabb=150 hot_dice=must_throw min_bank=300 players=3 target=20000"
    result = api.run("play", *(f"rules.{each}" for each in rules.split()), p1="bots.py:Banker", endgame=False, seed=1)
    own = [each for each in result["throws"] if each["player"] == "p1" and each["kept"]]
    assert {each["action"] for each in own if each["why"] == "its own choice"} == {"throw", "bank"}
    assert not any("minimum" in each["why"] for each in own)
    assert all(len(each["kept"]) < len(each["dice"]) for each in own if each["action"] == "bank")
