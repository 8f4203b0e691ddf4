import html
import re
from pathlib import Path

import pytest

from evolve import api
from evolve.commands import load
from tests.support import ROOT, read_csv

PIG = {"game": f"{ROOT}/examples/pig.py:Pig", "game.target": 50, "budget.seconds": 1}
HERE = {"seed": 1, "workers": 0, "track": False}
UNSEEN = "a lack of skill, a runaway leader, a useless move or a dominant move"


def _page(path):
    return html.unescape(re.sub(r"<[^>]+>", "", Path(path).read_text(encoding="utf-8")))


def test_a_class_with_play_gets_its_bots_ranked_and_a_report():
    result = api.run("playtest", "ladder=[steady,timid]", **PIG, **HERE)
    assert [each["name"] for each in result["levels"]] == ["timid", "steady"] and not result["has_random"]
    (rung,) = result["rungs"]
    assert result["skill"] == pytest.approx(2 * rung["win_share"] - 1) and result["skill_low"] > 0.3
    assert result["seat_shares"] == [result["levels"][-1][f"seat{seat}_share"] for seat in (1, 2)]
    assert "moves" not in result and "cannot be weighed" in result["notes"][0]
    assert all(each in _page(result["report"]) for each in result["findings"])
    assert "finds none of the flaws that it looked for." in _page(result["report"])
    assert f"The playtest did not look for {UNSEEN}." in _page(result["report"])
    assert read_csv(Path(result["output_dir"], "rungs.csv"))[0]["stronger"] == "steady"
    assert f"- {result['findings'][0]}" in list(load("playtest").lines(result))


def test_a_sweep_loads_into_pandas_and_more_budget_narrows_the_intervals():
    sweep = api.sweep("playtest", "budget.seconds=0.25,1", "ladder=[timid,steady]", game=PIG["game"], **HERE)
    loaded = api.load(sweep["sweep_id"])
    wide, narrow = loaded.runs.eval("upset_high - upset_low")
    assert narrow == pytest.approx(wide / 2, rel=0.2)
    assert list(loaded.levels.groupby("budget.seconds").size()) == [2, 2] and len(loaded.rungs) == 2
    assert "skill goes from" in _page(sweep["report"])
    assert "None of the 2 runs finds any of the flaws that it looked for." in _page(sweep["report"])
    assert f"In 2 of the 2 runs, the playtest did not look for {UNSEEN}." in _page(sweep["report"])


def test_one_bot_has_no_skill_to_measure():
    result = api.run("playtest", "ladder=[wild]", **PIG | {"budget.seconds": 0.1}, **HERE)
    assert result["skill"] is None and "Skill cannot be measured, since wild is the only bot." in result["findings"]


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("ladder=[gredy]", "Did you mean greedy"),
        ("ladder=[greedy,greedy]", "two members are called greedy"),
        ("ladder=[{player:greedy,label:random}]", "name of its lowest bot"),
        ("ladder=[{player:greedy,weight:2}]", "a weight has no meaning"),
        ("budget.seconds=0", "budget.seconds"),
    ],
)
def test_bad_settings_are_refused(word, message):
    with pytest.raises(api.UserError, match=message):
        api.run("playtest", word, **HERE)
