import json
from pathlib import Path

import pytest

from evolve import api
from evolve.evolution.genomes.coded import Bounds
from evolve.search.space import Space
from tests.evolution.support import HERE
from tests.support import read_csv

GRID = ["algorithm=grid", "rules.target=1000", "pool.members=[greedy]", "games=20", "fresh_games=20", "widen=false"]
GRID += [f"genome.genes.{each}" for each in ("lead_modifier.low=0", "lead_modifier.high=0", "risk_dice.high=1")]
GRID += ["genome.genes.threshold.step=10", "genome.genes.threshold.grid=400"]


def tried(result):
    return sorted(int(row["threshold"]) for row in read_csv(Path(result["output_dir"], "population.csv")))


@pytest.mark.parametrize("high", [1000, 1001, 1099, 10**9 - 1])
def test_a_gene_reaches_its_high(high):
    space = Space((gene := Bounds(0, high, 100).gene("x"),))
    assert (space.decode([0]), space.decode([1])) == ((0,), (high,))
    assert all(space.decode(space.encode({"x": value})) == (value,) for value in gene.values[-3:])


def test_a_grid_tries_its_high_and_a_search_goes_on_past_it():
    assert tried(api.run("evolve", *GRID, "genome.genes.threshold.high=905", **HERE)) == [0, 400, 800, 905]
    result = api.run("evolve", *GRID, "genome.genes.threshold.high=105", "widen=true", **HERE)
    assert result["genes"]["threshold"] > 105


def test_an_earlier_search_keeps_the_ends_that_it_had():
    ends = ["genome.genes.threshold.high=900", "+genome.genes.threshold.grid_high=800"]
    then = api.run("evolve", *GRID, *ends, **HERE)
    folder = Path(then["output_dir"])
    record = json.loads((folder / "run.json").read_text()) | {"version": 3, "status": "interrupted", "result": None}
    record["settings"]["genome"]["genes"]["threshold"] = {"low": 0, "high": 905, "step": 10, "grid": 400}
    (folder / "run.json").write_text(json.dumps(record))
    for name in ("checkpoint.json", "history.jsonl"):
        (folder / name).unlink()
    now = api.run("evolve", resume=str(folder))
    assert tried(now) == [0, 400, 800]
    assert (now["genes"], now["bounds"]) == (then["genes"], then["bounds"])
