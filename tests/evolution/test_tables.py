"""Evolving, comparing and explaining at a table of more than two."""

from pathlib import Path

import pytest

from evolve import api
from tests.evolution.support import HERE
from tests.support import TINY

TABLE = {"rules.players": 3, "rules.target": 1000, **HERE}


def test_a_champion_meets_a_table_of_each_member_as_a_match_does():
    result = api.run("evolve", *TINY, **TABLE)
    assert (result["even_share"], result["exact_win_share"]) == (1 / 3, None)
    for each in result["opponents"]:
        words = {"p1": result["champion"], "p2": each["name"], "seats": "swap", "games": each["games"]}
        assert api.run("match", **words, **TABLE | {"seed": each["match_seed"]})["p1_share"] == each["win_share"]
    assert "33.3%" in Path(api.run("report", extra_seconds=0)["path"]).read_text()


def test_a_player_among_its_copies_has_the_even_share():
    pool = {"pool.members": ["custom"], "games": 100, **TABLE}
    compared = api.run("compare", players=["custom", "random"], **pool)
    explained = api.run("explain", points=3, map_points=2, **pool)
    assert compared["players"][0]["win_share"] == explained["win_share"] == pytest.approx(1 / 3)
    assert (compared["games"], compared["even_share"], explained["even_share"]) == (102, 1 / 3, 1 / 3)


def test_a_trade_off_counts_the_candidates_own_turns():
    result = api.run("evolve", *TINY, objective=["farkle_rate", "mean_turn"], **TABLE | {"rules.head_start": 400})
    assert all(0 < each["farkle_rate"] < 0.6 and 200 < each["mean_turn"] < 700 for each in result["front"])


@pytest.mark.parametrize("line", ["tournament", "evolve fitness=exact", "evolve grade=true", "evolve pool=optimal"])
def test_what_is_for_two_players_is_refused(line):
    with pytest.raises(api.UserError, match=r"rules\.players"):
        api.run(*line.split(), **TABLE)


def test_a_report_on_matches_names_the_best_of_all_players():
    players = {"p1": "random", "p2": "risky", "p3": "max-score", "seats": "swap", "games": 600}
    page = Path(api.sweep("match", "rules.players=3,4", **players, **HERE)["report"]).read_text()
    assert "max-score (p3) wins at every table size" in page
    sweep = api.sweep("match", "p1=random,greedy", "rules.players=3", p2="risky", p3="max-score", games=6, **HERE)
    assert "played against risky and max-score" in Path(sweep["report"]).read_text()


def test_a_report_over_table_sizes_gives_the_even_shares_and_calls_no_champion_the_strongest():
    sweep = api.sweep("evolve", "rules.players=2,8", *TINY, "pool.members=[random]", **HERE)
    two, eight = (job["win_share"] for job in sweep["jobs"])
    assert 8 * eight > 2 * two > 2 * eight
    page = Path(sweep["report"]).read_text()
    assert "where an even share is 12.5% to 50.0%. The one with the highest measured share (table size 2)" in page
