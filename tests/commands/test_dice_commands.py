"""Each side's dice reach the games of every command, and its results, files and records state them."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from evolve import api
from evolve.commands.evolve import next_steps
from evolve.evolution.results import EvolveResult
from evolve.files.persona_file import read_player
from evolve.runs.record import Record
from evolve.runs.repeating import own_command
from tests.support import FARKLE, read_csv

GAME = "rules=kcd rules.target=1000"
MINE, THEIRS = "p1_dice={lucky:2,ordinary:4}", "p2_dice={odd:6}"
SMALL = "generations=2 population=4 games=20 fresh_games=100 finalists=2"
MINE_IDS = ["lucky"] * 2 + ["ordinary"] * 4


def run(line):
    command, *words = shlex.split(line)
    return api.run(command, *GAME.split(), *words, workers=0, track=False, seed=1)


def share(words):
    return run(f"match method=exact seats=swap {words}")["p1_share"]


def dice_in(path):
    return [die.id for die in read_player(Path(path)).persona.dice]


def test_a_persona_file_brings_its_dice_and_the_setting_overrides_them():
    Path("mine.yaml").write_text("kind: fixed\nthreshold: 500\nrisk_dice: 0\nDice: 2 Lucky die, 4 ordinary")
    Path("plain.yaml").write_text("kind: fixed\nthreshold: 500\nrisk_dice: 0")
    assert share("p1=mine.yaml") == share(f"p1=plain.yaml {MINE}") > share("p1=plain.yaml") + 0.02
    assert share("p1=mine.yaml p1_dice={ordinary:6}") == share("p1=plain.yaml")
    with pytest.raises(api.UserError, match=r"mine has 6 dice \(2 lucky, 4 ordinary\), but these rules .* with 5"):
        run("match p1=mine.yaml rules.dice=5")


def test_counts_that_a_shell_takes_apart_are_one_set():
    line = f"{shlex.quote(FARKLE)} match {GAME} {MINE} p2_dice={{pie:1,odd:5}} games=2 format=json"
    result = json.loads(subprocess.run(["bash", "-c", line], capture_output=True, check=True).stdout)
    assert (result["p1_dice"], result["p2_dice"]) == (MINE_IDS, ["pie"] + ["odd"] * 5)


def test_each_seat_may_have_its_own_dice():
    result = run(f"match rules.players=4 p1=greedy {THEIRS} p4_dice={{weighted:6}} games=400 seats=swap")
    assert [result[f"p{seat}_dice"][0] for seat in (1, 2, 3, 4)] == ["ordinary", "odd", "odd", "weighted"]
    assert result["p4_share"] > result["p3_share"] > result["p1_share"]
    assert read_csv(Path(result["output_dir"]) / "summary.csv")[0]["p4_dice"] == "6 weighted"


def test_compare_and_tournament_agree_with_match():
    entries = "[greedy,{player:greedy,label:lucky,dice:{lucky:2,ordinary:4}}]"
    players = run(f"compare players={entries} pool.members=[risky] {THEIRS}")["players"]
    assert [each["dice"] for each in players] == ["6 ordinary", "2 lucky, 4 ordinary"]
    expected = [share(f"p1=greedy p2=risky {THEIRS} {own}") for own in ("", MINE)]
    assert [each["win_share"] for each in players] == pytest.approx(expected)
    first = run(f"tournament pool.members={entries} method=exact")["standings"][0]
    assert (first["name"], first["win_share"]) == ("lucky", pytest.approx(share(f"p1=greedy {MINE}")))
    shares = {
        each["name"]: each for each in run(f"tournament pool.members=[greedy,risky] {THEIRS} method=exact")["standings"]
    }
    assert shares["greedy"]["win_share"] == pytest.approx(share(f"p1=greedy p2=risky p1_dice={{odd:6}} {THEIRS}"))


@pytest.mark.parametrize(
    "words", ["", "genome=expert", "fitness=exact", "objective=[win_share,farkle_rate]", "genome=master fitness=exact"]
)
def test_a_champion_evolves_with_its_dice_and_keeps_them(words):
    result = run(f"evolve {SMALL} {MINE} {THEIRS} pool.members=[greedy] widen=false {words}")
    assert dice_in(result["champion"]) == result["p1_dice"] == MINE_IDS
    assert share(f"p1={result['champion']} {THEIRS}") == pytest.approx(result["exact_win_share"])
    if "exact" in words:
        fitness = float(read_csv(Path(result["output_dir"]) / "finalists.csv")[0]["fitness"])
        assert fitness == pytest.approx(result["exact_win_share"], abs=1e-4)


def test_in_self_play_everyone_has_the_same_dice():
    result = run(f"evolve {SMALL} {MINE} pool=self self_play.every=1")
    assert all(dice_in(each["file"]) == MINE_IDS for each in result["mix"])
    assert result["p2_dice"] == MINE_IDS


def test_a_run_needs_no_dice_file_to_be_resumed_exported_explained_or_reported():
    Path("own.yaml").write_text("Mine: [3, 1, 1, 1, 2, 1]")
    words = f"evolve {SMALL} pool.members=[greedy] dice_file=own.yaml p1_dice={{mine:6}} {THEIRS}"
    first, whole = run(words), run(f"{words} generations=3 outputs=other")
    record = Record.read(Path(first["output_dir"]))
    assert "p1_dice={mine:6}" in own_command(record)
    assert all("p2_dice" in " ".join(step) for step in list(next_steps(EvolveResult.from_json(first), []))[2:])
    Path("own.yaml").unlink()
    resumed = api.run("evolve", resume="latest", generations=3)
    assert (resumed["genes"], resumed["win_share"]) == (whole["genes"], whole["win_share"])
    assert api.run("export", out="best.yaml")["files"][0]["dice"] == ["Mine"] * 6
    assert api.load().runs["p1_dice"].tolist() == ["6 Mine"]
    assert "p1 dice [6 Mine], p2 dice [6 odd]" in Path(api.run("report")["path"]).read_text(encoding="utf-8")

    explained = run(f"explain persona=best.yaml pool.members=[greedy] {THEIRS} points=3 map_points=2")
    assert explained["win_share"] == pytest.approx(whole["exact_win_share"])
    assert dice_in(explained["rounded"]["file"]) == ["Mine"] * 6
    assert run(f"evolve {SMALL} start=[best.yaml] pool.members=[greedy]")["p1_dice"] == ["Mine"] * 6
    taken, evolved, *_ = run(f"match p1=best.yaml games=2 {MINE}")["notes"]
    assert taken == "Taken from best, since none were given: p2_dice."
    assert "evolved for other dice: 6 Mine (now 2 lucky" in evolved


def test_results_and_files_without_dice_do_not_mention_them():
    result = run(f"evolve {SMALL} pool.members=[greedy]")
    assert not {"p1_dice", "p2_dice", "dice"} & {*result, *result["opponents"][0]}
    assert not {"dice", "catalogue"} & yaml.safe_load(Path(result["champion"]).read_text()).keys()


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("match p1_dice=[lucky,odd]", r"p1_dice: a set has 6 dice, and this one has 2 \(lucky, odd\)"),
        ("match rules.dice=5 p2_dice={odd:6}", "p2_dice: a set has 5 dice, and this one has 6"),
        ("compare players=[greedy,risky] p2_dice={od:6}", "p2_dice: 'od' is no known die. Did you mean odd"),
        ("match p3_dice={odd:6}", "p3_dice: the rules seat 2 players. Add rules.players=3"),
        (f"tournament {MINE} {THEIRS}", "differ, but in a tournament nobody has a side"),
        (f"evolve pool=self {MINE} {THEIRS}", "differ, but in self-play nobody has a side"),
        ("match dice_file=gone.yaml", "gone.yaml: the file cannot be read"),
    ],
)
def test_wrong_dice_are_refused(line, problem):
    with pytest.raises(api.UserError, match=problem):
        run(line)
    assert not Path("outputs").exists()
