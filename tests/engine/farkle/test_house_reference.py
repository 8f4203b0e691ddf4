"""House rules and larger tables, against results of separate implementations (house_reference.json)."""

import json
import math
from pathlib import Path

import pytest
import yaml

from evolve import api

ENTRIES = json.loads(Path(__file__).with_name("house_reference.json").read_text(encoding="utf-8"))
GAMES = 1_000_000


def cases(command):
    return [
        pytest.param(entry["rules"], case, id=f"{number}-{place}")
        for number, entry in enumerate(ENTRIES)
        for place, case in enumerate(entry["cases"])
        if case["command"] == command
    ]


def run(rules, case, **more):
    Path("house.yaml").write_text(yaml.safe_dump(rules), encoding="utf-8")
    return api.run(case["command"], rules="house.yaml", **case["settings"], **more)


def test_every_case_is_of_a_command_that_is_tested():
    assert {case["command"] for entry in ENTRIES for case in entry["cases"]} == {"score", "solve", "match"}


@pytest.mark.parametrize(("rules", "case"), cases("score"))
def test_scores_agree(rules, case):
    assert run(rules, case)["points"] == case["expect"]["points"]


@pytest.mark.parametrize(("rules", "case"), cases("solve"))
def test_solutions_agree(rules, case):
    result = run(rules, case)
    tolerance = 1e-6 if result["rules"]["farkle_penalty"] else 1e-7
    for key, value in case["expect"].items():
        assert abs(result[key] - value) <= tolerance * (value if key == "best_mean_turn" else 1), key


def assert_shares(result, case, games):
    """Allow four standard errors of the difference."""
    for key, share in case["expect"].items():
        assert abs(result[key] - share) <= 4 * math.sqrt(share * (1 - share) * (1 / games + 1 / case["sampled_games"]))


@pytest.mark.parametrize(("rules", "case"), cases("match"))
def test_simulated_matches_agree(rules, case):
    assert_shares(run(rules, case, games=GAMES, seed=1, workers=0, track=False), case, GAMES)


@pytest.mark.parametrize(("rules", "case"), [each for each in cases("match") if "players" not in each.values[0]])
def test_exact_matches_agree(rules, case):
    assert_shares(run(rules, case, method="exact", workers=0, track=False), case, math.inf)
