from pathlib import Path

import numpy as np
import pytest

from evolve import api
from evolve.commands import load
from evolve.evolution import self_play
from evolve.games.farkle.solutions import Solutions
from tests.evolution.support import HERE
from tests.support import read_csv

SMALL = {"pool": "self", "rules.target": 1000, "population": 8, "self_play.every": 2, "fresh_games": 400, **HERE}


def test_it_needs_no_optimal_play_and_reports_what_exact_matches_confirm(monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("optimal", "policy", "best_answers"):
            patch.delattr(Solutions, name)
        patch.setattr(self_play, "_exact_exploitability", lambda job, session: None)  # which comes after the search
        result = api.run("evolve", genome="expert", generations=6, widen=False, **SMALL | {"population": 24})
    folder, rounds = Path(result["output_dir"]), result["rounds"]
    assert ([each["generation"] for each in rounds], result["stopped_by"]) == ([2, 4, 6], "generations")
    assert sum(each["weight"] for each in result["mix"]) == pytest.approx(1)

    exact = {"rules.target": 1000, "method": "exact", **HERE}
    players = [result["champion"], *map(str, sorted(folder.glob("members/*")))]
    champion, *members = api.run("compare", pool=result["mix_file"], players=players, **exact)["players"]
    assert champion["win_share"] == pytest.approx(0.5 + result["exploitability"])
    assert champion["win_share"] == pytest.approx(max(each["win_share"] for each in members), abs=1e-9)
    first = api.run("match", p1=players[2], p2=players[1], seats="swap", **exact)["p1_share"]
    assert first == pytest.approx(0.5 + rounds[0]["gain"])
    assert first > 0.5

    (exported,) = api.run("export", out="best.yaml")["mixes"]
    again = api.run("compare", pool=exported, players=["best.yaml", "greedy"], **exact)["players"][0]
    assert again["win_share"] == champion["win_share"]

    payoffs = np.array(
        [[float(row[f"vs {each['name']}"]) for each in members] for row in read_csv(folder / "payoffs.csv")]
    )
    assert payoffs + payoffs.T == pytest.approx(1)
    assert [row["mix"] for row in read_csv(folder / "rounds.csv")] == [each["mix"] for each in rounds]


def test_it_stops_at_the_tolerance_and_its_exploitability_is_a_lower_bound():
    result = api.run("evolve", **SMALL | {"self_play.tolerance": 0.01})
    gains = [each["gain"] for each in result["rounds"]]
    assert (result["stopped_by"], gains[0] > 0.01, max(gains[-2:]) <= 0.01) == ("tolerance", True, True)
    assert result["rounds"][-1]["mix"] == result["rounds"][-2]["mix"]
    (only,) = result["mix"]
    best = api.run("solve", "rules.target=1000", against=only["file"])["best_response"]
    assert result["exploitability"] < result["exact_exploitability"] == pytest.approx(best - 0.5)
    printed = [str(part) for part in load("evolve").lines(result)]
    assert printed[0].startswith(f"The exact exploitability is {100 * (best - 0.5):.2f} points")
    assert not [part for part in printed if "converged" in part]
    assert "The exact exploitability is" in Path(api.run("report")["path"]).read_text()


def test_a_longer_resumed_search_equals_the_unbroken_one():
    words = SMALL | {"fitness": "simulate", "games": 50, "self_play.tolerance": 0}
    whole = api.run("evolve", generations=6, **words)
    assert api.run("evolve", generations=1, **words)["generations"] == 2  # a round is never cut short
    resumed = api.run("evolve", resume="latest", generations=6)
    for name in ("champion.yaml", "mix.yaml", "rounds.csv", "payoffs.csv", "population.csv"):
        assert Path(resumed["output_dir"], name).read_text() == Path(whole["output_dir"], name).read_text()
    assert resumed["games"] == whole["games"]


def test_a_report_does_not_rank_self_play_among_runs_with_a_pool():
    small = {key: value for key, value in SMALL.items() if key != "pool"}
    sweep = api.sweep("evolve", "pool=self,default", generations=2, games=20, **small)
    page = Path(api.run("report", runs=sweep["sweep_id"])["path"]).read_text()
    assert f"champion wins {sweep['jobs'][1]['exact_win_share']:.1%} against the pool" in page
    assert "The exact exploitability is" in page
    assert "This is left out" not in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolve league=true", "pool=self does not go with league=true"),
        ("evolve algorithm=grid", "pool=self does not go with algorithm=grid"),
        ("evolve objective=worst", "pool=self does not go with objective=worst"),
        ("evolve objective=[win_share,turns]", "pool=self does not go with a list of objectives"),
        ("evolve pool.add=[greedy]", "start= gives its first one"),
        ("evolve rules.players=3 pool.seating=copies", "does not go with pool.seating=copies"),
        ("tournament", "pool=self is for evolve"),
        ("grade", "pool=self is for evolve"),
    ],
)
def test_what_does_not_go_with_it_is_refused(line, message):
    with pytest.raises(api.UserError, match=message):
        api.run(*line.split(), pool="self")
