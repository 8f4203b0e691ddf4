"""`match` and `play` at a table of more than two."""

from pathlib import Path

import pytest

from evolve import api
from evolve.cli.main import dispatch
from tests.support import farkle_json, read_csv

FOUR = ("rules.players=4", "rules.target=300", "p1=random", "p2=greedy", "p4=cautious", "seed=5")
PLAYERS = ("p1", "p2", "p3", "p4")


def test_any_game_at_a_table_can_be_replayed_and_the_rows_add_up_to_the_summary():
    batch = *FOUR, "seats=swap", "games=401", "endgame=false"
    result = api.run("match", *batch, per_game=True)
    rows = read_csv(Path(result["output_dir"], "games.csv"))
    assert (
        [result[key] for key in PLAYERS]
        == [rows[0][key] for key in PLAYERS]
        == ["random", "greedy", "greedy", "cautious"]
    )
    assert [(int(row["game"]), row["starter"]) for row in rows] == [(n + 1, PLAYERS[n % 4]) for n in range(404)]
    draws = [row for row in rows if row["result"] == "draw"]
    for row in (*rows[:4], rows[-1], draws[0], draws[-1]):
        told = api.run("play", *batch, replay=row["game"])
        assert told["scores"] == [int(row[f"{key}_score"]) for key in PLAYERS] == told["throws"][-1]["scores"]
        assert told["farkles"] == [int(row[f"{key}_farkles"]) for key in PLAYERS]
        assert (told["turns"], told["result"], told["starter"]) == (int(row["turns"]), row["result"], row["starter"])
        leaders = [key for key, score in zip(PLAYERS, told["scores"], strict=True) if score == max(told["scores"])]
        assert told["winners"] == row["winners"].split() == leaders
        assert told["throws"][0]["player"] == row["starter"]
    (summary,) = read_csv(Path(result["output_dir"], "summary.csv"))
    for key in PLAYERS:
        share = sum((key in row["winners"]) / len(row["winners"].split()) for row in rows) / 404
        assert [result[f"{key}_share"], float(summary[f"{key}_share"])] == pytest.approx([share] * 2)
    assert (result["draw"], result["even_share"]) == pytest.approx((len(draws) / 404, 0.25))
    with pytest.raises(api.UserError, match="past the batch"):
        api.run("play", *batch, replay=405)


def test_the_screen_gives_each_share_and_the_even_share(capsys):
    assert dispatch(["match", *FOUR, "seats=swap", "games=400", "track=false"]) == 0
    shown, result = capsys.readouterr().out, api.run("match", *FOUR, seats="swap", games=400, track=False)
    assert "random against 2 × greedy and cautious" in shown
    assert "An even share is 25.00%" in shown
    assert all(f"{result[f'{key}_share']:.2%}" in shown for key in (*PLAYERS, "seat1", "seat4"))


def test_a_class_plays_at_a_table_as_the_persona_that_it_imitates():
    Path("bot.py").write_text(
        "class Timid:\n"
        "    def choose(self, view):\n"
        "        assert view.opponent == max(view.scores[: view.seat - 1] + view.scores[view.seat :])\n"
        "        return view.keeps[0], True\n"
    )
    Path("timid.yaml").write_text("kind: fixed\nthreshold: 0\nrisk_dice: 6\n")
    batch = *FOUR, "rules.ending=final_round", "rules.hot_dice=must_throw", "seats=swap", "games=80", "track=false"
    scripted, compiled = (api.run("match", *batch, p3=each, workers=0) for each in ("bot.py:Timid", "timid.yaml"))
    for key in ("turns", "farkles", "p3_share", "p3_share_low", "p3_mean_turn", "seat2_share"):
        assert scripted[key] == compiled[key]


@pytest.mark.parametrize("command", ["match", "play"])
def test_a_player_without_a_seat_is_refused(command):
    with pytest.raises(api.UserError, match=r"p5: the rules seat 3 players\. Add rules\.players=5"):
        api.run(command, "rules.players=3", p5="greedy")


@pytest.mark.parametrize("setting", ["method=exact", "p3=optimal"])
def test_what_is_for_two_refuses_a_table_by_name(setting):
    with pytest.raises(api.UserError, match="players"):
        api.run("match", "rules.players=3", "rules.target=500", setting)


@pytest.mark.slow
def test_a_table_gives_the_same_files_on_ray():
    words = "-m", "workers=0,2", *FOUR, "seats=swap", "games=60000", "per_game=false,true", "track=false"
    folders = [Path(job["output_dir"]) for job in farkle_json("match", *words)["jobs"]]
    for name, count in (("summary.csv", 4), ("games.csv", 2)):
        files = [(folder / name).read_bytes() for folder in folders if (folder / name).exists()]
        assert (len(files), len(set(files))) == (count, 1)
