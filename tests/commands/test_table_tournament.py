"""`tournament` at tables of three to eight."""

from pathlib import Path

import numpy as np
import pytest

from evolve import api
from evolve.commands import load
from evolve.launch import prepare
from evolve.matches.seated import Seated
from evolve.settings.compose import Launch
from evolve.stats.tables import mean_shares, meetings
from tests.evolution.support import HERE
from tests.support import read_csv

TABLE = {"rules.players": 3, "rules.target": 2000, **HERE}


def test_the_standings_follow_from_tables_that_match_repeats():
    result = api.run("tournament", "pool.members=[random,greedy,max-score,risky]", games=3000, **TABLE)
    rows = read_csv(Path(result["output_dir"]) / "tables.csv")
    assert (len(rows), result["table_count"], result["games"], result["even_share"]) == (8, 8, 3000, 1 / 3)
    for each in result["standings"]:
        own = [float(row[f"{key}_share"]) for row in rows for key in ("p1", "p2", "p3") if row[key] == each["name"]]
        assert each["win_share"] == pytest.approx(np.mean(own), abs=1e-5)
    words = {key: rows[5][key] for key in ("p1", "p2", "p3", "games")} | TABLE | {"seed": rows[5]["table_seed"]}
    assert api.run("match", seats="swap", **words)["p3_share"] == pytest.approx(float(rows[5]["p3_share"]), abs=1e-5)

    assert [each["rank"] for each in result["standings"]] == [1, 2, 3, 4]
    assert (result["beats_all"], result["names"][-1], result["equilibrium"]["max-score"]) == ("max-score", "random", 1)
    assert result["matrix"][0][3] == pytest.approx(1 - result["matrix"][3][0])
    alone = api.run("match", p1="risky", p2="max-score", seats="swap", games=20_000, **TABLE)["p1_share"]
    (risky,) = (each for each in result["standings"] if each["name"] == "risky")
    assert risky["vs_equilibrium"] == pytest.approx(alone, abs=0.02)
    assert "nobody gains by changing alone" in Path(api.run("report")["path"]).read_text()


def test_fewer_entrants_than_seats_take_several_and_twins_share_a_rank():
    pool = "pool.members=[greedy,random,{player:greedy,label:twin}]"
    standings = api.run("tournament", pool, games=4000, **TABLE | {"rules.players": 5})["standings"]
    assert [each["rank"] for each in standings] == [1, 1, 3]
    assert np.mean([each["win_share"] for each in standings]) == pytest.approx(1 / 5)


def test_pool_all_has_optimal_only_for_two():
    def names(size):
        job = prepare(load("tournament"), Launch("tournament", ["pool=all", f"rules.players={size}"])).jobs[0].job
        return [each.player.name for each in job.members]

    assert [*names(4), "optimal"] == names(2)


def test_games_that_never_end_are_cut_short():
    result = api.run("tournament", "rules.min_bank=900000", "turn_limit=50", **TABLE)
    assert (result["unfinished"], {each["rank"] for each in result["standings"]}) == (1, {1})
    assert result["games"] < 100
    assert "None of the first games ended" in result["notes"][0]


def test_intervals_and_errors_are_as_wide_as_the_luck():
    """Two deals at each of many tables, with an entrant in two seats of each."""
    luck, tables = (
        np.random.default_rng(1),
        np.array([[0, 0, 1], [1, 1, 2], [2, 2, 0], [0, 1, 1], [1, 2, 2], [2, 0, 0]] * 20),
    )
    means, parts, errors, covered = [], [], [], 0
    for _ in range(400):
        won = luck.multinomial(3, [1 / 3] * 3, (len(tables), 2)) / 3
        gaps = (won[:, 0] - won[:, 1]) / 2
        played = Seated(np.full(len(tables), 2.0), won.mean(axis=1), gaps[:, :, None] * gaps[:, None], np.zeros(1))
        (first, second, _), covariances = mean_shares(tables, played, [1, 2, 1])
        met, covered = meetings(tables, played, 3), covered + (first.low < 1 / 3 < first.high)
        means.append(first.value - second.value)
        parts.append(met.parts[0, 1])
        errors.append([np.sqrt(covariances[0, 0] + covariances[1, 1] - 2 * covariances[0, 1]), met.errors[0, 1]])
    assert 0.92 < covered / 400 < 0.98
    assert np.mean(errors, axis=0) == pytest.approx([np.std(means), np.std(parts)], rel=0.1)
