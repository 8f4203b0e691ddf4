import json
from pathlib import Path

import pytest

from evolve import api
from evolve.cli.main import dispatch
from evolve.commands import COMMANDS, load
from evolve.launch import prepare
from evolve.runs.session import Session
from evolve.settings.compose import Launch
from tests.support import farkle, read_csv

SHORT = "rules.target=1500"


def test_any_game_of_a_batch_can_be_replayed():
    batch = {"p1": "random", "p2": "combo-hunter", "seats": "swap", "seed": 5, "games": 301}
    result = api.run("match", SHORT, per_game=True, **batch)
    rows = read_csv(Path(result["output_dir"], "games.csv"))
    assert [int(row["game"]) for row in rows] == list(range(1, 303))
    for row in (rows[0], rows[1], rows[200], rows[301]):
        told = api.run("play", SHORT, replay=row["game"], per_game=True, workers=0, **batch)
        assert told["scores"] == [int(row["p1_score"]), int(row["p2_score"])] == told["throws"][-1]["scores"]
        assert (told["turns"], told["result"], told["starter"]) == (int(row["turns"]), row["result"], row["starter"])
    assert result["p1_win"] == pytest.approx(sum(row["result"] == "p1" for row in rows) / 302)
    assert result["p2_win_first"] == pytest.approx(sum(row["result"] == row["starter"] == "p2" for row in rows) / 151)
    assert result["farkles"] == sum(int(row["p1_farkles"]) + int(row["p2_farkles"]) for row in rows)
    assert result["p2_mean_score"] == pytest.approx(sum(int(row["p2_score"]) for row in rows) / 302)
    (summary,) = read_csv(Path(result["output_dir"], "summary.csv"))
    assert (summary["rules"], summary["target"], summary["endgame"], summary["seed"]) == (
        "default",
        "1500",
        "true",
        "5",
    )


def test_a_drawn_seed_is_shown_and_repeats_the_result():
    first = api.run("match", games=1000)
    assert api.run("match", games=1000, seed=first["seed"])["turns"] == first["turns"]


def test_a_pairing_that_never_finishes_is_stopped_and_is_no_draw():
    Path("never.yaml").write_text("kind: random\nbank_chance: 0\n")
    result = api.run("match", p1="never.yaml", p2="never.yaml", endgame=False, games=10**9)
    assert (result["unfinished"], result["draw"], result["p1_share"], result["p2_share"]) == (1, 0, 0, 0)
    assert "the batch was stopped" in result["notes"][0]
    with pytest.raises(api.UserError, match="never against never: This pairing never finishes"):
        api.run("match", SHORT, p1="never.yaml", p2="never.yaml", endgame=False, method="exact")
    with pytest.raises(api.UserError, match="unfinished"):
        api.run("evolve", "rules.min_bank=900000", workers=0, track=False)


def test_a_tournament_agrees_with_its_matches():
    pool = "pool.members=[greedy,{player:risky,weight:3,label:wild},random]"
    exact, sampled = (
        api.run("tournament", SHORT, pool, method=method, seed=1, games=40_000) for method in ("exact", "simulate")
    )
    assert [each["name"] for each in exact["standings"]] == ["greedy", "wild", "random"]
    assert exact["standings"][0]["win_share"] == pytest.approx(
        0.75 * exact["matrix"][0][1] + 0.25 * exact["matrix"][0][2]
    )
    for sure, measured in zip(exact["standings"], sampled["standings"], strict=True):
        assert (
            abs(sure["win_share"] - measured["win_share"])
            < measured["win_share_high"] - measured["win_share_low"]
            < 0.02
        )
    folder = Path(sampled["output_dir"])
    pair = read_csv(folder / "pairs.csv")[1]
    again = api.run("match", SHORT, p1=pair["p1"], p2=pair["p2"], seats="swap", games=40_000, seed=pair["pair_seed"])
    assert again["turns"] == int(pair["turns"])
    assert float(read_csv(folder / "matrix.csv")[0]["vs random"]) == pytest.approx(again["p1_share"])
    assert (folder / "matrix.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("match games=100 seats=swap", "when it starts"),
        ("tournament games=100 pool.members=[greedy,risky]", "Standings"),
        ("play p2=optimal", "the best win share"),
        ("solve", "fairest head start"),
        ("grade pool.members=[greedy]", "points of win share"),
        ("advise dice=[1,5,2,3,3,6]", "throw 5"),
        ("rules", "66.67%"),
        ("score dice=[1,5]", "150 points"),
    ],
)
def test_each_table_states_the_rules(words, shown, capsys):
    assert dispatch([*words.split(), "rules.target=600"]) == 0
    printed = capsys.readouterr().out
    assert shown in printed
    assert "target 600, equal_turns, endgame sense on" in printed


def test_a_card_states_the_rules_in_sentences(capsys):
    assert dispatch(["card", "persona=custom", "rules.target=600"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "bank at" in printed
    assert "The target is 600. If whoever plays first reaches it, the other has one last turn" in printed


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example_and_the_settings(command):
    shown = farkle(command, "--help").stdout
    assert f"  farkle {command}" in shown
    assert "format: table" in shown


def test_a_sweep_prints_one_json_object_and_names_its_failed_jobs():
    Path("never.yaml").write_text("kind: random\nbank_chance: 0\n")
    words = [
        "match",
        "-m",
        SHORT,
        "p1=greedy,never.yaml,risky",
        "p2=never.yaml",
        "endgame=false",
        "method=exact",
        "track=false",
        "format=json",
    ]
    done = farkle(*words, code=1)
    assert ["error" in job for job in json.loads(done.stdout)["jobs"]] == [False, True, False]
    assert "job 2 (p1=never.yaml)" in done.stderr


def test_exact_odds_say_when_a_game_outlasts_the_turn_limit():
    rare, usual = (
        api.run("match", "rules.target=1000", f"rules.min_bank={least}", rules="basic", method="exact")
        for least in (10_000, 300)
    )
    assert "turns on average" in rare["notes"][0]
    assert usual["notes"] == []


@pytest.mark.parametrize(
    "line",
    [
        "match rules.players=3 games=30",
        "duel white=idiot games=30",
        "duel replay=2",
        "play",
        "play game=beta",
        "tournament pool.members=[greedy,risky] games=30",
        "compare players=[greedy,risky] pool.members=[cautious] games=30",
        "explain pool.members=[greedy] points=3 map_points=2 games=30",
    ],
)
def test_a_result_needs_no_run_folder_and_reads_back_from_its_json(line):
    name, *words = line.split()
    command = load(name)
    (planned,) = prepare(command, Launch(name, [*words, "seed=1"], False, None)).jobs
    with Session() as session:
        data = json.loads(json.dumps(command.run(planned.job, session).as_json()))
    assert not Path("outputs").exists()
    assert command.result.from_json(data).as_json() == data
