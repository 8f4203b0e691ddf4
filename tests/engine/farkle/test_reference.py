"""Exact results from a separate implementation (reference.json), and published ones."""

import json
import math
from pathlib import Path

import pytest

from evolve import api

ENTRIES = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))


def cases(command):
    for entry in (each for each in ENTRIES if each["command"] == command):
        full = command == "solve" and entry["settings"]["rules.target"] >= 10000
        name = " ".join(map(str, entry["settings"].values()))
        yield pytest.param(entry["settings"], entry["expect"], id=name, marks=[pytest.mark.full] * full)


@pytest.mark.parametrize(("settings", "expect"), list(cases("match")))
def test_matches_agree_exactly_and_by_simulation(settings, expect):
    exact = api.run("match", method="exact", **settings)
    sampled = api.run("match", games=200_000, seed=1, **settings)
    for key, share in expect.items():
        assert exact[key] == pytest.approx(share, abs=1e-7)
        assert abs(sampled[key] - share) <= 4 * math.sqrt(share * (1 - share) / 200_000)
    for key in ("turns_per_game", "farkles_per_game"):
        assert sampled[key] == pytest.approx(exact[key], rel=0.01)


@pytest.mark.parametrize(("settings", "expect"), list(cases("solve")))
def test_solutions_agree(settings, expect):
    result = api.run("solve", **settings)
    assert {key: result[key] for key in expect} == pytest.approx(expect, abs=1e-7)


def test_published_mean_turns():
    assert api.run("solve", "rules.target=500", rules="playmonster")["best_mean_turn"] == pytest.approx(
        542.0632, abs=5e-5
    )
    zilch = api.run("solve", "rules.target=300", "rules.score_floor=0", rules="zilch")
    assert zilch["best_mean_turn"] == pytest.approx(620.855, abs=5e-4)


def test_max_score_earns_the_best_mean_turn_under_zilch():
    result = api.run(
        "match",
        "rules.target=1000000",
        rules="zilch",
        p1="max-score",
        p2="max-score",
        games=1000,
        seed=1,
        endgame=False,
    )
    assert result["p1_mean_turn"] == pytest.approx(620.855, abs=3)


@pytest.mark.full
def test_win_shares_at_the_usual_targets():
    """Busche and Neller published the head start of 200; the digits under `basic` are our own."""
    basic = api.run("solve", rules="basic")
    assert (basic["first_player_win"], basic["fairest_head_start"]) == (pytest.approx(0.536953, abs=5e-7), 200)
    assert api.run("solve", "rules.head_start=200", rules="basic")["first_player_win"] == pytest.approx(
        0.504002, abs=5e-7
    )
    assert api.run("solve", rules="cardgames")["first_player_win"] == pytest.approx(0.532519, abs=5e-7)


@pytest.mark.full
def test_the_largest_usual_target_is_solved_and_played():
    solved = api.run("solve", "rules.target=20000")["first_player_win"]
    played = api.run("match", "rules.target=20000", p1="optimal", p2="optimal", games=200_000, seed=1, workers=0)
    assert abs(played["p1_share"] - solved) < 4 * 0.5 / math.sqrt(200_000)
