"""`balance` at tables of three to eight."""

from pathlib import Path

import pytest

from engine.errors import UserError
from evolve import api
from tests.balance.support import job_of, quick
from tests.support import read_csv

FARKLE = ["game=farkle", "rules=basic", "rules.target=2000", "players=greedy", "search=grid"]


def _goals(*words):
    return {goal.name: (goal.ideal, goal.at_least, goal.tolerance) for goal in job_of(*FARKLE, *words).ideal.goals}


def test_one_head_start_evens_the_seats_of_several_tables():
    words = ["table_sizes=[4,2,3]", "space.head_start=[0,100,400]", "ideal.seat_shares.tolerance=6%"]
    result = quick(*FARKLE, *words, "games=2000", "fresh_games=20000", "effects=3")
    assert (result["winner"]["settings"], result["balanced"]) == ({"head_start": 100}, True)
    assert result["table_sizes"] == [2, 3, 4]
    (unchanged,) = (each for each in result["top"] if each["settings"]["head_start"] == 0)
    assert "seat1_share_of_4" in unchanged["off"]
    for size, name, key in ((2, "first_share_of_2", "p1_share"), (4, "seat4_share_of_4", "p4_share")):
        match = api.run(*result["words"], f"rules.players={size}", games=50_000, seed=2, workers=0, track=False)
        assert result["winner"]["metrics"][name]["value"] == pytest.approx(match[key], abs=0.01)
    assert read_csv(Path(result["output_dir"]) / "top.csv")[0]["table_sizes"] == "2 3 4"


def test_every_goal_holds_at_each_table_and_even_means_one_part_each():
    assert _goals("rules.players=3") == {f"seat{seat}_share": (1 / 3, None, 0.01) for seat in (1, 2, 3)}
    sides = ["ideal.also_fair=[risky]", "ideal.skill.strong=greedy", "ideal.skill.weak=random"]
    goals = _goals("table_sizes=[4,5]", "ideal.rounds.median=6", *sides)
    assert goals["seat5_share_risky_of_5"] == (0.2, None, 0.03)
    assert goals["rounds_median_of_4"] == goals["rounds_median_of_5"]
    assert goals["skill_greedy_over_random"][1] == pytest.approx(1.5 / 4.5, abs=1e-4)
    assert len(goals) == 9 + 9 + 2 + 1


def test_games_that_never_end_favour_no_seat_and_are_degenerate_at_the_table_that_has_them():
    winner = quick(*FARKLE, "table_sizes=[3,8]", "turn_limit=22", "space=none", "space.head_start=0")["winner"]
    assert winner["metrics"]["infinite_of_8"]["value"] > 0.3
    assert sum(winner["metrics"][f"seat{seat}_share_of_8"]["value"] for seat in range(1, 9)) == pytest.approx(1)
    assert winner["degenerate"].startswith("with 8 players, ")


def test_a_challenge_finds_the_first_seats_edge_and_gives_a_player_for_each_seat():
    small = ["challengers.trials=2", "challengers.generations=6", "challengers.population=24", "challengers.games=300"]
    result = quick(
        *FARKLE, "rules.players=3", "space=none", "space.head_start=-300", "challenge=true", *small, "fresh_games=4000"
    )
    challenge = result["challenge"]
    assert (challenge["held"], challenge["broken_by"]["seat"]) == (False, "first")
    assert list(challenge["by_seat"]) == ["first", "second", "third"]
    assert f"The first seat takes {100 * challenge['metrics']['seat1_share']['value']:.0f}"[:-1] in result["verdict"]
    match = api.run(*challenge["words"], games=10_000, seed=2, workers=0, track=False)
    assert match["p3"].startswith("challenger-")
    assert match["p1_share"] == pytest.approx(challenge["broken_by"]["share"], abs=0.05)
    assert result["headline"] in Path(api.run("report")["path"]).read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table_sizes=[3] ideal.first_share=0.33", "write seat_shares: even"),
        ("table_sizes=[3] ideal.seat_shares=0.33", "seat_shares is even, or a tolerance"),
        ("table_sizes=[3] objective=similarity", "results of two players"),
        ("table_sizes=[2,9]", "table_sizes.*2 to 8"),
        ("table_sizes=[2,3] players=optimal", "for two players"),
        ("players=4", r"use table_sizes=\[4\]"),
        ("game=alpha table_sizes=[3]", "is for 2 players, not 3"),
    ],
)
def test_what_has_no_meaning_at_a_table_is_refused(words, message):
    with pytest.raises(UserError, match=message):
        job_of(*([] if "game=" in words else ["game=farkle"]), *words.split())
