"""Files as a release stored them. Every later version must open them, so the samples are never edited."""

import json
import shutil
from pathlib import Path

import pytest

from engine.farkle.personas.classic import Custom
from evolve import api
from evolve.files.persona_file import read_player
from tests.evolution.support import PIG
from tests.farkle.strategies import EXPERT
from tests.support import ROOT, read_csv

V1 = ROOT / "tests" / "samples" / "v1"


def test_persona_files():
    assert read_player(V1 / "persona-custom.yaml").persona == Custom(950, 100, 2)
    assert read_player(V1 / "persona-expert.yaml").persona == EXPERT
    assert "target 1000 (now 10000)" in api.run("card", persona=V1 / "persona-custom.yaml")["notes"][0]


def test_a_bot_file():
    words = {"game": PIG, "game.target": 30, "games": 10, "points": 3, "map_points": 2, "track": False}
    genes = api.run("explain", persona=V1 / "bot-pig.yaml", workers=0, **words)["genes"]
    assert {each["name"]: each["value"] for each in genes} == {"hold": 32, "catch_up": 0.1, "race": 95}


def test_rules_and_pool_files_still_mean_the_same_game():
    result = api.run("tournament", rules=V1 / "rules.yaml", pool=V1 / "pool.yaml", method="exact")
    stored = json.loads((V1 / "tournament.json").read_text())
    assert {each["name"]: each["win_share"] for each in result["standings"]} == pytest.approx(stored, abs=1e-9)


@pytest.mark.parametrize("algorithm", ["cma", "ga", "self-play", "trade-off"])
def test_a_checkpoint_resumes(algorithm):
    folder = shutil.copytree(V1 / f"checkpoint-{algorithm}", Path("outputs/evolve/old"))
    stored = [
        json.loads(line)["metrics"]["fitness_best"] for line in (folder / "history.jsonl").read_text().splitlines()
    ]
    assert api.run("runs")["runs"][0]["status"] == "interrupted"
    assert api.run("evolve", resume="latest", workers=0)["generations"] == len(stored) + 1
    best = [float(row["fitness_best"]) for row in read_csv(folder / "generations.csv")]
    assert best[:-1] == pytest.approx(stored)
