"""Evolving, comparing and explaining at a table of more than two."""

from itertools import product
from pathlib import Path

import pytest

from evolve import api
from tests.evolution.support import HERE
from tests.support import TINY

TABLE = {"rules.players": 3, "rules.target": 1000, **HERE}


@pytest.mark.parametrize("words", [["pool.seating=copies"], ["pool.members=[greedy]", "holdout=[risky,random]"]])
def test_a_champion_meets_a_table_of_copies_as_a_match_does(words):
    result = api.run("evolve", *TINY[:-1] if words[1:] else TINY, *words, **TABLE)
    assert (result["even_share"], result["exact_win_share"]) == (1 / 3, None)
    for each in result["opponents"]:
        words = {"p1": result["champion"], "p2": each["name"], "seats": "swap", "games": each["games"]}
        assert api.run("match", **words, **TABLE | {"seed": each["match_seed"]})["p1_share"] == each["win_share"]
    assert "33.3%" in Path(api.run("report", extra_seconds=0)["path"]).read_text()


def test_mixed_tables_draw_each_seat_from_the_pool_by_weight():
    weights, table = {"random": 0.75, "max-score": 0.25}, TABLE | {"games": 60_000, "rules.target": 3000}
    shares = {
        (one, two): api.run("match", p1="greedy", p2=one, p3=two, seats="swap", **table)["p1_share"]
        for one, two in product(weights, repeat=2)
    }
    pool = "pool.members=[{player:random,weight:3},max-score]"
    result = api.run("compare", pool, players=["greedy", "risky"], **table)
    for each in result["opponents"][:2]:
        own = sum(weights[x] * (shares[each["name"], x] + shares[x, each["name"]]) / 2 for x in weights)
        assert (each["win_share"], each["match_seed"]) == (pytest.approx(own, abs=0.005), None)
    whole = sum(weights[one] * weights[two] * share for (one, two), share in shares.items())
    copies = api.run("compare", pool, "pool.seating=copies", players=["greedy", "risky"], **table)
    assert result["players"][0]["win_share"] == pytest.approx(whole, abs=0.004)
    assert abs(copies["players"][0]["win_share"] - whole) > 0.012
    assert (result["seating"], "seating" in copies) == ("mixed", False)


def test_self_play_beats_its_founder_at_a_table_and_resumes_to_the_same_end():
    words = ["pool=self", "start=[custom]", "custom.threshold=50", "holdout=[greedy]", "self_play.every=3"]
    words += ["population=12", "games=300", "fresh_games=6000", "finalists=4", "widen=false"]
    whole = api.run("evolve", *words, generations=9, **TABLE | {"rules.target": 4000})
    assert whole["rounds"][0]["gain_low"] > 0.05 > whole["exploitability"]
    assert whole["exploitability"] == pytest.approx(max(whole["win_share"] - 1 / 3, 0))
    assert Path(whole["mix"][0]["file"]).stem != "member-00"
    assert (whole["exact_exploitability"], whole["holdout_win_share_low"] > 1 / 3) == (None, True)
    assert "guarantees no share" in Path(api.run("report", extra_seconds=0)["path"]).read_text()
    api.run("evolve", *words, generations=3, **TABLE | {"rules.target": 4000})
    resumed = api.run("evolve", resume="latest", generations=9)
    assert all(resumed[key] == whole[key] for key in ("rounds", "genes", "win_share", "games"))


def test_a_player_among_its_copies_has_the_even_share():
    pool = {"pool.members": ["custom"], "games": 100, **TABLE}
    compared = api.run("compare", players=["custom", "random"], **pool)
    explained = api.run("explain", points=3, map_points=2, **pool)
    assert compared["players"][0]["win_share"] == explained["win_share"] == pytest.approx(1 / 3)
    assert (compared["games"], compared["even_share"], explained["even_share"]) == (102, 1 / 3, 1 / 3)


def test_a_trade_off_counts_the_candidates_own_turns():
    result = api.run("evolve", *TINY, objective=["farkle_rate", "mean_turn"], **TABLE | {"rules.head_start": 400})
    assert all(0 < each["farkle_rate"] < 0.6 and 200 < each["mean_turn"] < 700 for each in result["front"])


@pytest.mark.parametrize(
    "line", ["tournament method=exact", "evolve fitness=exact", "evolve grade=true", "evolve pool=optimal"]
)
def test_what_is_for_two_players_is_refused(line):
    with pytest.raises(api.UserError, match=r"rules\.players"):
        api.run(*line.split(), **TABLE)


def test_a_report_on_matches_names_the_best_of_all_players():
    players = {"p1": "random", "p2": "risky", "p3": "max-score", "seats": "swap", "games": 600}
    page = Path(api.sweep("match", "rules.players=3,4", **players, **HERE)["report"]).read_text()
    assert "max-score wins at every table size" in page
    sweep = api.sweep("match", "p1=random,greedy", "rules.players=3", p2="risky", p3="max-score", games=6, **HERE)
    assert "played against risky and max-score" in Path(sweep["report"]).read_text()


def test_a_report_over_table_sizes_gives_the_even_shares_and_calls_no_champion_the_strongest():
    sweep = api.sweep("evolve", "rules.players=2,8", *TINY, "pool.members=[random]", **HERE)
    two, eight = (job["win_share"] for job in sweep["jobs"])
    assert 8 * eight > 2 * two > 2 * eight
    page = Path(sweep["report"]).read_text()
    assert "where an even share is 12.5% to 50.0%. Shares do not compare from one table size to another." in page
