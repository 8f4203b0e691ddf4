from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from engine.errors import UserError
from evolve import api
from evolve.commands import load
from tests.balance.support import write
from tests.support import farkle, read_csv


def duel(*words):
    return api.run("duel", "seed=3", "workers=0", *words)


def test_the_summary_is_that_of_the_rows_and_an_outlier_can_be_replayed():
    words = ["game=beta", "black=idiot", "seats=swap", "games=301"]
    result = duel(*words, "per_game=true")
    rows = read_csv(Path(result["output_dir"], "games.csv"))
    rounds = [int(row["rounds"]) for row in rows]
    assert [int(row["game"]) for row in rows] == list(range(1, 303))
    assert {key: result["rounds"][key] for key in ("min", "max", "mean", "median")} == pytest.approx(
        {"min": min(rounds), "max": max(rounds), "mean": np.mean(rounds), "median": np.median(rounds)}
    )
    assert {row["rounds"]: row["games"] for row in result["histogram"]} == Counter(rounds)
    assert result["white_win"] == pytest.approx(np.mean([row["winner"] == "white" for row in rows]))
    assert result["exhausted"] == pytest.approx(np.mean([int(row["exhausted"]) for row in rows]))
    assert sum(result[key] for key in ("white_win", "black_win", "draw", "infinite")) == pytest.approx(1)
    assert rows[0]["variant"] == "beta" and rows[0]["seed"] == "3"

    for row in (max(rows[seat::2], key=lambda row: int(row["rounds"])) for seat in range(2)):
        told = duel(*words, f"replay={row['game']}")
        assert {
            key: "" if value is None else str(value) for key, value in told["outcome"].items()
        }.items() <= row.items()
        assert told["white_win"] == (row["winner"] == "white")
        assert told["events"][-1]["sentence"] in "\n".join(map(str, load("duel").lines(told)))


def test_names_stay_text():
    write("můj balíček.yaml", "cards: [{name: '=[red]1', attack: 2, health: 2, cost: 1}]")
    assert "puts =[red]1 in slot" in farkle("duel", "deck=můj balíček.yaml", "games=1").stdout
    assert read_csv(next(Path("outputs").rglob("summary.csv")))[0]["deck"].startswith("'=[red]1")


def test_a_failing_bot_is_reported_with_its_line():
    write("bot.py", "from engine.duel.bots.custom import CardBot\nclass Bot(CardBot):\n def choose(s, v):\n  1 / 0")
    with pytest.raises(UserError, match=r"bot\.py, line 4: ZeroDivisionError"):
        duel("white=bot.py:Bot", "games=2")


@pytest.mark.parametrize("variant", ["alpha", "beta", "gamma"])
def test_the_shipped_balanced_settings_are_balanced(variant):
    normies = duel(f"game={variant}-balanced", "games=200000")
    assert abs(normies["white_share"] - 0.5) <= 0.01 and 9 <= normies["rounds"]["median"] <= 11
    assert normies["infinite"] + normies["stalemate"] < 0.001 and normies["exhausted"] < 0.01
    stronks = duel(f"game={variant}-balanced", "white=stronk", "black=stronk", "games=4000")
    assert abs(stronks["white_share"] - 0.5) <= 0.03
