from pathlib import Path

import pytest

from evolve import api
from tests.support import ROOT

SMALL = [
    "search=grid",
    "challenge=false",
    "effects=0",
    "top=1",
    "finalists=1",
    "racing=1",
    "workers=0",
    "track=false",
    "seed=1",
]
TARGETS = "game=farkle", "space=none", "space.target=[1000,2000,4000]", "ideal.first_share=null"


def test_skill_is_a_goal_and_has_its_exact_value():
    odds = api.run("match", "rules.target=2000", p1="max-score", p2="random", seats="swap", method="exact", track=False)
    skill = 2 * odds["p1_share"] - 1
    result = api.run("balance", *TARGETS, f"ideal.playtest.skill={skill:.2f}", *SMALL, fresh_games=200)
    assert result["winner"]["settings"]["target"] == 2000 and result["winner"]["metrics"]["playtest_skill"]["met"]
    assert result["winner"]["metrics"]["playtest_skill"]["value"] == pytest.approx(skill)


def test_drama_is_a_goal_and_the_stored_ideal_can_be_used_again():
    goals = "ideal.playtest.decisions.at_most=12", "ideal.playtest.decisions_that_matter.at_least=20%"
    result = api.run("balance", *TARGETS, *goals, *SMALL, games=200, fresh_games=600)
    assert result["winner"]["settings"]["target"] == 1000
    assert all(
        result["winner"]["metrics"][f"playtest_{name}"]["met"] for name in ("decisions", "decisions_that_matter")
    )
    ideal = f"ideal={Path(result['output_dir'], 'ideal.yaml')}"
    again = api.run("balance", *TARGETS, ideal, *SMALL, games=200, fresh_games=600)
    assert again["winner"]["metrics"] == result["winner"]["metrics"]


@pytest.mark.parametrize(
    ("name", "message"), [("skill", "needs a bot named random"), ("comebacks", "cannot be weighed")]
)
def test_a_class_with_play_is_told_what_cannot_be_measured(name, message):
    with pytest.raises(api.UserError, match=message):
        api.run("balance", f"game={ROOT}/examples/pig.py:Pig", f"ideal.playtest.{name}=0.5", *SMALL)
