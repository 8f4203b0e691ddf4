"""Files as a release stored them. Every later version must open them, so the samples are never edited."""

import json
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from engine.farkle.die import Die
from engine.farkle.personas.classic import Custom
from evolve import api
from evolve.commands import load
from evolve.files import schema
from evolve.files.catalogue import Catalogue, read_dice_file
from evolve.files.inventory import read_inventory
from evolve.files.persona_file import read_player
from evolve.runs.record import Record
from evolve.settings.rules import read_rules
from tests.engine.farkle.strategies import EXPERT
from tests.evolution.support import PIG
from tests.support import ROOT, read_csv

SAMPLES = ROOT / "tests" / "samples"
V1, V2 = SAMPLES / "v1", SAMPLES / "v2"
KCD = {"rules": "kcd", "rules.target": 1000, "method": "exact"}
MINE, WILD = Die("mine", (3, 1, 1, 1, 2, 1)), Die("wild", (1, 2, 2, 2, 2, 2), True, "Wild die")


def test_persona_files():
    assert read_player(V1 / "persona-custom.yaml").persona == Custom(950, 100, 2)
    assert read_player(V1 / "persona-expert.yaml").persona == EXPERT
    assert "target 1000 (now 10000)" in api.run("card", "rules=default", persona=V1 / "persona-custom.yaml")["notes"][0]


@pytest.mark.parametrize("sample", ["v1/persona-master.yaml", "v2/persona-dice.yaml", "v2/persona-answer.yaml"])
def test_a_champion_wins_what_its_file_says(sample):
    origin = read_player(SAMPLES / sample).origin
    found = api.run("match", p1=SAMPLES / sample, p2="greedy", p2_dice=origin.get("p2_dice"), seats="swap", **KCD)
    assert found["p1_share"] == pytest.approx(float(origin["exact_win_share"]), abs=1e-6)


def test_rules_that_change_a_turns_course_and_a_persona_that_takes_over():
    rules, take_at = read_rules(SAMPLES / "v3" / "rules.yaml"), (800, 900, 600, 400, 200, 0)
    assert (rules.piggyback, rules.landing, rules.last_die_tries, rules.add_to_triple) == (True, "exact", 2, True)
    assert read_player(SAMPLES / "v3" / "persona-take-over.yaml").persona == replace(EXPERT, take_at=take_at)


def test_a_dice_file_an_inventory_and_a_pool_with_dice():
    assert read_dice_file(V1 / "dice.yaml").dice == (MINE, WILD)
    find = Catalogue().find
    assert read_inventory(str(V1 / "inventory.yaml"), Catalogue()) == {find("lucky"): 2, find("odd"): 1, MINE: 2}
    standings = api.run("tournament", pool=V2 / "pool.yaml", **KCD)["standings"]
    assert {each["name"]: each["dice"] for each in standings} == {
        "persona-dice": "2 mine, wild, 3 odd",
        "rich": "6 lucky",
    }


def test_a_card_bot_file():
    words = {"game": "alpha-balanced", "pool.members": ["normie"], "games": 10, "points": 3, "map_points": 2}
    genes = api.run("explain", persona=V1 / "bot-duel.yaml", workers=0, track=False, **words)["genes"]
    assert {each["name"]: each["value"] for each in genes} == yaml.safe_load((V1 / "bot-duel.yaml").read_text())[
        "genes"
    ]


def test_a_bot_file():
    words = {"game": PIG, "game.target": 30, "games": 10, "points": 3, "map_points": 2, "track": False}
    genes = api.run("explain", persona=V1 / "bot-pig.yaml", workers=0, **words)["genes"]
    assert {each["name"]: each["value"] for each in genes} == {"hold": 32, "catch_up": 0.1, "race": 95}


def test_rules_and_pool_files_still_mean_the_same_game():
    result = api.run("tournament", rules=V1 / "rules.yaml", pool=V1 / "pool.yaml", method="exact")
    stored = json.loads((V1 / "tournament.json").read_text())
    assert {each["name"]: each["win_share"] for each in result["standings"]} == pytest.approx(stored, abs=1e-9)


def test_a_search_for_dice_resumes():
    folder = shutil.copytree(SAMPLES / "v3" / "checkpoint-best-set", Path("outputs/evolve/old"))
    first = json.loads((folder / "leaders" / "history.jsonl").read_text().splitlines()[0])
    found = api.run("evolve", resume="latest", workers=0)
    assert [found["dice"], found["win_share"], 0] == first["population"][0]
    assert read_player(Path(found["champion"])).persona == read_player(V2 / "persona-answer.yaml").persona


@pytest.mark.parametrize(
    "sample", ["v1/cma", "v1/ga", "v1/self-play", "v1/trade-off", "v1/duel", "v2/house-rules", "v3/dice", "v4/ga"]
)
def test_a_checkpoint_resumes(sample):
    folder = shutil.copytree(SAMPLES / sample.replace("/", "/checkpoint-"), Path("outputs/evolve/old"))
    stored = [
        json.loads(line)["metrics"]["fitness_best"] for line in (folder / "history.jsonl").read_text().splitlines()
    ]
    assert api.run("runs")["runs"][0]["status"] == "interrupted"
    assert api.run("evolve", resume="latest", workers=0)["generations"] == len(stored) + 1
    best = [float(row["fitness_best"]) for row in read_csv(folder / "generations.csv")]
    assert best[:-1] == pytest.approx(stored)


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1", "v3"], ids=["82f8870", "751c97e"])
def test_a_stored_study_lists_exports_reports_and_resumes(version, monkeypatch):
    """`study.json` has what commit 751c97e lists, and what it finds in a third generation."""
    with tarfile.open(SAMPLES / version / "study.tar.xz") as archive:
        archive.extractall(filter="data")
    monkeypatch.chdir("thesis")
    expected, listed = json.loads((SAMPLES / version / "study.json").read_text()), api.run("runs")
    assert listed["notes"] == []
    for run, (run_id, status, share, headline) in zip(listed["runs"], expected["runs"], strict=True):
        record = Record.read(Path(run["output_dir"]))
        result = record.result or {}
        assert (run["run_id"], run["status"], run["win_share"]) == (run_id, status, share)
        if record.command != "evolve" or record.jobs:
            assert run["headline"] == headline
        else:  # its headline has since come to state the exact share, and for self-play that of the mix
            is_self_play = record.settings["pool"]["self_play"]
            assert run["headline"].startswith(
                "its mix wins" if is_self_play else f"win share {result['exact_win_share'] or share:.2%}"
            )
            assert run["headline"].partition(" with ")[2] == headline.partition(" with ")[2]
            api.run("export", run=run_id, out=f"{run_id}.yaml")
            assert read_player(Path(f"{run_id}.yaml")).persona == read_player(Path(result["champion"])).persona
        if not record.sweep_id:
            assert f"farkle {record.command} " in Path(api.run("report", runs=[run_id])["path"]).read_text(
                encoding="utf-8"
            )
    for run in (each for each in listed["runs"] if each["run_id"] in expected["resumed"]):
        is_evolve = run["command"] == "evolve"
        end = "generations=3" if is_evolve else "budget.rounds=3"
        found = api.run(run["command"], end, resume=run["run_id"], workers=0, trust_code=True, track=False)
        for job, (values, figure) in zip(found.get("jobs", [found]), expected["resumed"][run["run_id"]], strict=True):
            now = (job["genes"], job["win_share"]) if is_evolve else (job["winner"]["settings"], job["winner"]["score"])
            assert now == (values, pytest.approx(figure))


def test_an_upgraded_record_has_every_setting_of_today():
    """Else a default of today's would decide how a stored run goes on."""
    with tarfile.open(SAMPLES / "v3" / "study.tar.xz") as archive:
        archive.extractall(filter="data")
    files = [*Path("thesis/outputs").glob("*/2*/run.json"), *SAMPLES.glob("*/*/run.json")]
    records = [Record.read(each.parent) for each in files]
    assert {each.command for each in records} == {"evolve", "balance", "match", "tournament", "compare", "duel"}
    for record in records:
        today = schema.as_data(load(record.command).check(record.settings).settings)
        assert schema.flatten(today).keys() - schema.flatten(record.settings).keys() == set(), record.folder
