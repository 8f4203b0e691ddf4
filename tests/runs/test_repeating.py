"""The command that repeats a stored run still does after a default has changed."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.record import Record
from evolve.runs.repeating import own_command, repeating_commands
from tests.support import ROOT

SAMPLES = ROOT / "tests/samples"


def repeated(command):
    return api.run(*shlex.split(command)[1:], workers=0, track=False)


@pytest.mark.parametrize(
    ("sample", "end", "switch", "field"),
    [("checkpoint-ga", "generations=3", "widen", "genes"), ("miner", "budget.rounds=4", "challenge", "winner")],
)
def test_a_search_is_repeated_without_what_has_become_a_default(sample, end, switch, field):
    folder = shutil.copytree(SAMPLES / "v1" / sample, Path("old"))
    stored = api.run(Record.read(folder).command, end, resume=folder, workers=0, track=False)
    (command,) = repeating_commands([Record.read(folder)])
    assert command.count(f"{switch}=false") == own_command(Record.read(folder)).count(f"{switch}=false") == 1
    assert repeated(command)[field] == stored[field]


def test_a_match_is_repeated_without_the_rules_and_dice_that_a_champion_now_brings():
    champion = (SAMPLES / "v2/persona-dice.yaml").read_text()
    Path("mine.yaml").write_text(champion.replace("origin:\n", "origin:\n  p2_dice: {odd: 6}\n"))
    then = ["rules=default", "p2_dice=null"]
    settings = {"p1": "mine.yaml", "p2": "greedy", "games": 200, "seed": 1}
    stored, today = api.run("match", *then, **settings), api.run("match", **settings)
    data = json.loads((file := Path(stored["output_dir"], "run.json")).read_text())
    file.write_text(json.dumps(data | {"version": 3, "overrides": [x for x in data["overrides"] if x not in then]}))
    old, new = (Record.read(Path(each["output_dir"])) for each in (stored, today))
    assert stored["turns"] != today["turns"]
    assert [repeated(own_command(each))["turns"] for each in (old, new)] == [stored["turns"], today["turns"]]


SEARCH = ["search=grid", "games=20", "fresh_games=20", "top=1", "effects=0", "challenge=false"]
BALANCED = ["slots=4", "deck_size=25", "hand=1", "matches=2", "life=23", "black_extra_matches=2", "black_extra_life=-2"]
BOT = f"white={ROOT / 'conf/bots/beta-champion.yaml'}"


@pytest.mark.parametrize(
    ("command", "typed", "meant", "field"),
    [
        ("duel", [BOT], [BOT, "game=alpha"], "settings"),
        ("duel", ["game=alpha-balanced"], ["game=alpha", *(f"game.{each}" for each in BALANCED)], "settings"),
        ("balance", ["game=farkle", *SEARCH], ["game=farkle", "space.head_start=0..1000..50", *SEARCH], "winner"),
    ],
)
def test_a_run_is_repeated_with_what_its_words_meant_then(command, typed, meant, field):
    stored = api.run(command, *meant, seed=1, workers=0, track=False)
    data = json.loads((file := Path(stored["output_dir"], "run.json")).read_text())
    if "found_by" in stored:
        data["result"]["found_by"] = " ".join(["farkle", command, *typed, "seed=1"])
    file.write_text(json.dumps(data | {"version": 3, "overrides": typed}))
    again = repeated(own_command(Record.read(file.parent)))
    assert again[field] == stored[field]
    assert Record.read(Path(again["output_dir"])).settings.get("space") == data["settings"].get("space")
