"""What a command takes for granted, and what it says first."""

import json
import re
from pathlib import Path

import pytest
import yaml

from evolve import api, commands
from evolve.commands import load
from evolve.launch import prepare
from evolve.matches.scheduler import share_over_all_seats
from evolve.runtime.workers import Workers
from evolve.settings.compose import Launch
from tests.support import ROOT, TINY, read_csv

HERE = {"workers": 0, "track": False, "seed": 1}
SET = str(ROOT / "tests/samples/v2/persona-answer.yaml")  # chosen under kcd to 1000, against six pie dice
ITS_GAME = {"rules": "kcd", "rules.target": 1000}


def printed(command, result):
    return [str(part) for part in commands.load(command).lines(result)]


def champion(*words):
    return api.run("evolve", *TINY, *words, **HERE)["champion"]


@pytest.mark.parametrize(
    ("command", "settings"),
    [
        ("match", {"p1": SET, "method": "exact", **HERE}),
        ("card", {"persona": SET}),
        ("advise", {"persona": SET, "dice": [1, 5, 2, 3, 3, 6]}),
        ("grade", {"persona": SET, "pool.members": ["greedy"], "habits": 0}),
        ("compare", {"players": [SET, "risky"], "pool.members": ["greedy"], **HERE}),
    ],
)
def test_a_dice_champion_brings_its_rules_and_its_opponents_dice(command, settings):
    brought = api.run(command, **settings)
    typed = api.run(command, **settings, **ITS_GAME, p2_dice={"pie": 6})
    assert (brought["rules"]["name"], brought["rules"]["target"]) == ("kcd", 1000)
    assert brought["notes"][0].startswith("Taken from persona-answer")
    assert {key for key in typed if typed[key] != brought[key]} <= {"notes", "seconds", "run_id", "output_dir"}


def test_its_match_gives_the_share_that_it_was_chosen_with_from_either_side():
    exact = {"method": "exact", **HERE}
    assert api.run("match", p1=SET, p2="greedy", **exact)["over_all_seats"] == pytest.approx(0.499468, abs=1e-6)
    assert api.run("match", p1="greedy", p2=SET, **exact)["over_all_seats"] == pytest.approx(0.500532, abs=1e-6)


def test_what_the_user_gives_goes_first():
    exact = {"p1": SET, "method": "exact", **HERE}
    assert api.run("match", **exact, p2_dice={"ordinary": 6})["p2_dice"] == ["ordinary"] * 6
    short = exact | {"p1": champion("rules=kcd", "rules.target=500")}
    assert api.run("match", **short, rules="default")["rules"]["target"] == 10000
    Path("own/experiment").mkdir(parents=True)
    for text in ("defaults: [{override /rules: default}]", "rules: {target: 10000}"):
        Path("own/experiment/mine.yaml").write_text(f"# @package _global_\n{text}")
        assert api.run("match", "+experiment=mine", **short, config_dir=Path("own"))["rules"]["name"] == "default"
    Path("lucky.yaml").write_text("{kind: fixed, threshold: 300, risk_dice: 2, dice: {lucky: 6}}")
    assert api.run("match", **exact, p2="lucky.yaml")["p2_dice"] == ["lucky"] * 6


def test_files_that_disagree_bring_no_rules_and_a_folder_brings_those_of_its_files():
    short, long = (champion(f"rules.target={target}", "rules.dice=5", "endgame=false") for target in (500, 800))
    result = api.run("match", p1=short, p2=long, games=10, **HERE)
    assert (result["rules"]["target"], len(result["notes"])) == (10000, 2)
    Path("champs").mkdir()
    Path("champs/a.yaml").write_text(Path(short).read_text())
    result = api.run("tournament", "pool.add=[champs]", games=10, **HERE)
    assert (result["rules"]["target"], result["rules"]["dice"], result["endgame"]) == (500, 5, False)


def test_a_bot_brings_the_settings_of_its_game():
    small = ["generations=1", "population=4", "games=10", "fresh_games=20", "finalists=1"]
    evolved = api.run("evolve", *small, "game=gamma", "game.life=7", "deck=swarm", **HERE)
    assert api.run("duel", white=evolved["champion"], games=10, **HERE)["settings"] == evolved["settings"]
    assert api.run("duel", "game=beta", white=evolved["champion"], games=10, **HERE)["game"] == "beta"
    pig = f"game={ROOT / 'examples/pig.py'}:Pig"
    evolved = api.run("evolve", *small, pig, "game.target=20", **HERE)
    assert api.run("duel", pig, white=evolved["champion"], games=10, **HERE)["settings"]["target"] == 20


def test_the_file_of_a_released_bot_brings_its_game_and_other_settings_get_a_note():
    file = ROOT / "conf/bots/beta-champion.yaml"
    own = api.run("duel", white=file, games=10, **HERE)
    assert own["settings"] == yaml.safe_load(file.read_text())["origin"]["settings"]
    other = api.run("duel", "game=beta", white=file, games=10, **HERE)
    assert [any("evolved for other settings" in note for note in each["notes"]) for each in (own, other)] == [0, 1]


def test_a_champion_brings_no_dice_to_another_champion_or_to_rules_with_fewer_dice():
    text = (ROOT / "tests/samples/v2/persona-dice.yaml").read_text()
    data = yaml.safe_load(text)
    Path("mine.yaml").write_text(text.replace("origin:\n", "origin:\n  p2_dice: {odd: 6}\n"))
    Path("plain.yaml").write_text(yaml.safe_dump({key: value for key, value in data.items() if key != "dice"}))
    Path("bare.yaml").write_text(Path("plain.yaml").read_text().replace("origin:\n", "origin:\n  p2_dice: {odd: 6}\n"))

    def brings_dice(*words):
        return any("p2_dice" in note for note in api.run("match", *words, games=10, **HERE)["notes"] if "Taken" in note)

    assert brings_dice("p1=mine.yaml", "p2=greedy")
    assert not brings_dice("p1=mine.yaml", "p2=plain.yaml")
    assert not brings_dice("p1=bare.yaml", "p2=greedy", "rules.dice=5")


def test_a_refusal_says_which_settings_a_file_brought():
    text = (ROOT / "tests/samples/v2/persona-dice.yaml").read_text()
    Path("mine.yaml").write_text(re.sub(r"    target: \d+", "    target: 100000", text))
    with pytest.raises(api.UserError, match=r"Taken from .*rules"):
        api.run("match", p1="mine.yaml", method="exact", **HERE)


@pytest.mark.parametrize("words", [["games=3000"], ["method=exact"], ["games=3000", "rules.players=3"]])
def test_a_match_leads_with_the_share_over_all_seats(words):
    fixed, swapped = (api.run("match", "rules.target=1000", *words, seats=each, **HERE) for each in ("fixed", "swap"))
    assert swapped["over_all_seats"] == swapped["p1_share"]
    assert fixed["over_all_seats_low"] - 1e-12 < swapped["p1_share"] < fixed["over_all_seats_high"] + 1e-12
    assert fixed["over_all_seats"] != fixed["p1_share"]
    assert f"{100 * fixed['over_all_seats']:.2f}"[:-1] in printed("match", fixed)[0]
    (row,) = read_csv(Path(fixed["output_dir"], "summary.csv"))
    assert float(row["over_all_seats_low"]) == pytest.approx(fixed["over_all_seats_low"])


def test_the_few_games_of_the_other_seat_give_an_honest_interval():
    words = ["rules.target=1000", "rules.head_start=300", "p2=greedy"]
    job = prepare(load("match"), Launch("match", words)).jobs[0].job
    truth = api.run("match", *words, method="exact", seats="swap", **HERE)["p1_share"]
    playable, covered = job.game.playable(job.players), 0
    playable.cost = lambda match: 100  # so slow that the other seat gets its least games
    for seed in range(200):
        match = job.game.match(job.players, seed, 10_000, swap=False)
        (tally,) = playable.tallies([match])
        share = share_over_all_seats(playable, match, tally, Workers(), lambda done: None)
        covered += share.low < truth < share.high
    assert 182 <= covered <= 197


def test_a_duel_leads_with_the_share_over_both_seats():
    fixed, swapped = (
        api.run("duel", black="idiot", games=n, seats=x, **HERE) for x, n in (("fixed", 500), ("swap", 50_000))
    )
    assert (
        fixed["over_all_seats_low"] < swapped["white_share"] == swapped["over_all_seats"] < fixed["over_all_seats_high"]
    )
    assert fixed["over_all_seats"] != fixed["white_share"]
    assert printed("duel", fixed)[0].startswith("Over both seats, normie")
    assert api.run("duel", games=500, **HERE)["over_all_seats"] == 0.5


def test_advice_without_a_seat_gives_both_answers_where_they_differ():
    position = {"rules.target": 2000, "dice": [1, 5, 2, 3, 3, 6], "turn": 400, "me": 1500, "opponent": 1700}
    both, first, second = (api.run("advise", **position, seat=seat) for seat in (None, 1, 2))
    assert (both["bank"], both["other_seat"]["bank"], both["other_seat"]["win_share"]) == (False, True, 1)
    assert (both["moves"], both["other_seat"]["moves"]) == (first["moves"], second["moves"])
    assert "other_seat" not in first | second
    assert "In seat 2, you have 1500 points and 400 from this turn so far, and your opponent has 1700." in printed(
        "advise", both
    )
    assert "other_seat" not in api.run("advise", **position | {"turn": 0, "me": 0, "opponent": 0})
    assert api.run("advise", **position | {"opponent": 2100})["position"]["seat"] == 2  # only that has a last turn


def test_evolve_says_what_a_richer_genome_wins_against_the_same_pool():
    result = api.run("evolve", *TINY, "rules.target=2000", **HERE)
    pool = {"pool.members": ["greedy", "random"], "rules.target": 2000}
    master = api.run("grade", persona="master", habits=0, **pool)["pool_win_share"]
    assert result["richer"]["win_share"] == pytest.approx(master)
    assert result["richer"]["gain"] == pytest.approx(master - result["exact_win_share"])
    assert [part for part in printed("evolve", result) if f"genome=master wins {master:.2%}" in part]
    for gain in (-0.01, 0):
        no_better = result | {"richer": result["richer"] | dict.fromkeys(("gain", "gain_low", "gain_high"), gain)}
        assert not [part for part in printed("evolve", no_better) if "genome=master" in part]


@pytest.mark.parametrize(("threshold", "lead", "verb"), [(668, -823, None), (926, 74, "gains")])
def test_a_champion_is_not_described_as_a_stronger_persona(threshold, lead, verb):
    genes = {"threshold": threshold, "lead_modifier": lead, "risk_dice": 2}
    fixed = [f"genome.genes.{name}.{side}={value}" for name, value in genes.items() for side in ("low", "high")]
    result = api.run("evolve", *fixed, "generations=1", "fresh_games=20", "rules.target=1000", **HERE)
    text = result["simplified"]["description"]
    simple = {"kind": "custom", "threshold": int(re.search(r"banks at (\d+)", text)[1]), "risk_dice": 2}
    shift = re.search(r"threshold (falls|rises) by (\d+)", text)
    simple["lead_modifier"] = int(shift[2]) * (1 if shift[1] == "falls" else -1) if shift else 0
    Path("simple.yaml").write_text(json.dumps(simple))
    compared = api.run("compare", "players=[simple.yaml,greedy]", "rules.target=1000", track=False)
    (share,) = (each["win_share"] for each in compared["players"] if each["name"] == "simple")
    assert result["simplified"]["loss"] == pytest.approx(result["exact_win_share"] - share, abs=1e-5)
    assert abs(result["simplified"]["loss"]) < 0.001
    assert not verb or [part for part in printed("evolve", result) if part.startswith(f"Simplified, which {verb}")]


def test_evolve_simplifies_its_champion_as_the_report_does():
    result = api.run("evolve", *TINY, "rules.target=2000", **HERE)
    simple = result["simplified"]["description"]
    assert simple != result["description"] and result["simplified"]["loss"] < 0.001
    assert [part for part in printed("evolve", result) if part.startswith("Simplified") and part.endswith(simple)]
    api.run("report", runs=result["output_dir"])
    assert f"simplified: {simple}" in Path(result["output_dir"], "report", "report.html").read_text()


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["pool.members=[greedy]"], "classic vs greedy, "),
        (["pool.add=[master]"], "classic vs conservative, greedy and 7 others, "),
        ([], "classic vs default pool, "),
        (["objective=[win_share,turns]"], "classic trading off win_share and turns vs default pool, "),
    ],
)
def test_a_runs_name_says_whom_it_played_and_what_for(words, name):
    api.run("evolve", *TINY[:-1], "rules.target=500", *words, **HERE)
    assert api.run("runs")["runs"][0]["name"].startswith(name)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("match rules.target=100000 method=exact", "method=simulate"),
        ("evolve rules.players=3 fitness=exact", "fitness=simulate"),
        ("match rules.target=100000 method=exact p1=optimal", None),
        ("advise rules.players=3 dice=[1,2,3] method=exact", "method=simulate"),
        ("grade rules.target=100000", None),
        ("evolve rules.players=3 grade=true", None),
        ("card game=alpha", None),
        ("card genome=expert", None),
    ],
)
def test_an_error_advises_only_what_works(line, advice):
    with pytest.raises(api.UserError) as refusal:
        api.run(*line.split())
    tips = ("method=simulate", "fitness=simulate", "Add it with")
    assert [each for each in tips if each in str(refusal.value)] == ([advice] if advice else [])
