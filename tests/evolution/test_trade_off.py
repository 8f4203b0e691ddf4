import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolve import api
from evolve.search.pareto import hypervolume, thinned, undominated
from tests.evolution.support import HERE
from tests.support import read_csv

POOL = {"rules.target": 1000, "pool.members": ["greedy", {"player": "random", "weight": 3}], **HERE}
SMALL = {"objective": ["win_share", "farkle_rate"], "population": 8, "generations": 3, "fresh_games": 2000, **POOL}
SIMULATED = SMALL | {"games": 100}
points = st.integers(2, 3).flatmap(lambda size: st.lists(st.tuples(*[st.integers(-1, 5)] * size), min_size=1))


def _beats(one, other):
    return one != other and all(a >= b for a, b in zip(one, other, strict=True))


@given(points)
def test_fronts_and_hypervolumes_agree_with_brute_force(rows):
    front, size = [rows[place] for place in undominated(rows)], len(rows[0])
    assert front == sorted({row for row in rows if not any(_beats(each, row) for each in rows)}, reverse=True)
    cells = itertools.product(range(1, 6), repeat=size)
    assert hypervolume(rows, [0] * size) == sum(any(cell == row or _beats(row, cell) for row in rows) for cell in cells)
    kept = thinned(front, 3)
    assert len(kept) == min(len(front), 3)
    assert (np.max([front[place] for place in kept], axis=0) == np.max(front, axis=0)).all()


def test_the_front_is_files_a_table_and_figures():
    result = api.run("evolve", **SIMULATED)
    folder, front = Path(result["output_dir"]), result["front"]
    assert (result["algorithm"], result["notes"], len(front) > 2) == ("nsga2", [], True)
    for better, worse in itertools.pairwise(front):
        assert better["win_share"] > worse["win_share"]
        assert better["farkle_rate"] > worse["farkle_rate"]
    assert front[0]["genes"].items() <= result["genes"].items()
    assert [float(row["farkle_rate"]) for row in read_csv(folder / "front.csv")] == pytest.approx(
        [each["farkle_rate"] for each in front], abs=1e-6
    )
    assert all(float(row["hypervolume"]) > 0 for row in read_csv(folder / "generations.csv"))
    assert all(name in (folder / "front.svg").read_text() for name in ("greedy", "combo-hunter"))

    exported = api.run("export", out="front")
    assert [Path(each["path"]).name for each in exported["files"]] == [Path(each["file"]).name for each in front]
    exact = api.run("compare", players=["front"], method="exact", **POOL)["players"]
    assert [each["win_share"] for each in exact] == pytest.approx([each["win_share"] for each in front], abs=0.03)
    assert "members of the front" in api.run("export", out="one.yaml")["notes"][0]
    assert "The trade-off" in Path(api.run("report")["path"]).read_text()


def test_each_objective_is_what_matches_measure():
    simulated = api.run(
        "evolve", **SIMULATED | {"objective": ["mean_turn", "farkle_rate", "turns"], "fresh_games": 20_000}
    )
    exact = api.run("evolve", fitness="exact", **SMALL | {"objective": ["farkle_rate", "worst", "turns"]})
    for member in (simulated["front"][0], exact["front"][-1]):
        words = {"rules.target": 1000, "p1": member["file"], "seats": "swap", "games": 20_000, "per_game": True, **HERE}
        matches = [api.run("match", p2=name, **words) for name in ("greedy", "random")]
        games = [read_csv(Path(each["output_dir"], "games.csv")) for each in matches]

        def mean(value, games=games):
            return np.average([np.mean([value(row) for row in rows]) for rows in games], weights=[1, 3])

        own_turns = mean(lambda row: (int(row["turns"]) + (row["starter"] == "p1")) // 2)
        expected = {
            "turns": mean(lambda row: int(row["turns"])),
            "farkle_rate": mean(lambda row: int(row["p1_farkles"])) / own_turns,
            "mean_turn": mean(lambda row: int(row["p1_score"])) / own_turns,
            "worst": min(each["p1_share"] for each in matches),
        }
        names = expected.keys() & member.keys()
        assert {name: member[name] for name in names} == pytest.approx({name: expected[name] for name in names}, 0.03)
    assert simulated["front"][0]["mean_turn"] == max(each["mean_turn"] for each in simulated["front"])
    assert exact["front"][0]["farkle_rate"] == min(each["farkle_rate"] for each in exact["front"])


def test_an_exact_grid_gives_the_true_front():
    coarse = {f"genome.genes.{key}.grid": step for key, step in (("threshold", 250), ("lead_modifier", 2000))}
    result = api.run("evolve", algorithm="grid", fitness="exact", **SMALL | coarse | {"population": 60})
    rows = read_csv(Path(result["output_dir"], "population.csv"))
    values = [(float(row["win_share"]), -float(row["farkle_rate"])) for row in rows]
    best = sorted({row for row in values if not any(_beats(each, row) for each in values)}, reverse=True)
    assert np.array([(each["win_share"], -each["farkle_rate"]) for each in result["front"]]) == pytest.approx(
        np.array(best), abs=1e-6
    )


def test_a_longer_resumed_search_equals_the_unbroken_one():
    whole = api.run("evolve", **SIMULATED)
    api.run("evolve", **SIMULATED | {"generations": 1})
    resumed = api.run("evolve", resume="latest", generations=3)
    files = [
        {path.name: path.read_text() for path in Path(each["output_dir"]).glob("front/*")} for each in (whole, resumed)
    ]
    assert files[0] == files[1]
    assert resumed["front_hypervolume"] == whole["front_hypervolume"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("objective=farkle_rate", "farkle_rate alone ignores winning"),
        ("objective=[win_share,mean]", "different objectives"),
        ("objective=[win_share,worst,turns,mean_turn]", "one to 3"),
        ("objective=[win_share,farkles]", "Did you mean farkle_rate"),
        ("objective=[-win_share,turns]", "a player that loses"),
        ("objective=[win_share,mean_turn] fitness=exact", "mean_turn has no exact value"),
        ("objective=[win_share,turns] algorithm=cma", "does not go with algorithm=cma"),
        ("objective=[win_share,turns] algorithm.crossover_eta=-1", "algorithm.crossover_eta: -1"),
        ("algorithm=nsga2", "does not go with algorithm=nsga2"),
    ],
)
def test_bad_objectives_are_refused(line, message):
    with pytest.raises(api.UserError, match=message):
        api.run("evolve", *line.split())
