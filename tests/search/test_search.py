"""The search on a problem whose answer is known."""

import json
from dataclasses import replace

import numpy as np
import pytest

from engine.random import stream
from evolve.files import schema
from evolve.files.yaml_data import read_yaml
from evolve.runs.journal import Journal
from evolve.search.algorithms import ALGORITHMS, SearchSpec
from evolve.search.loop import Search, SearchSettings, Stop
from evolve.search.problem import Block, Problem, race
from evolve.search.space import Gene, Space
from evolve.settings.shipped import CONF


class Hill(Problem):
    space = Space((Gene("x", range(101), range(0, 101, 10)), Gene("y", range(-50, 51), range(-50, 51, 10))))

    def __init__(self):
        self.blocks = []

    def allows(self, candidate):
        return candidate[0] != 0

    def evaluate(self, candidates, block):
        self.blocks.append((len(candidates), block))
        luck = np.random.default_rng(stream(1, *map(str, block)) % 2**32).integers(-20, 20, len(candidates))
        games = len(block.games)
        return [
            np.array([noise - games * ((x - 70) ** 2 + (y + 20) ** 2), games])
            for (x, y), noise in zip(candidates, luck, strict=True)
        ]

    def score(self, candidate, tally):
        return float(tally[0] / tally[1])

    def games(self, tally):
        return int(tally[1])


def search(folder, name, generations=25, starts=(), **stop):
    folder.mkdir(exist_ok=True)
    algorithm = schema.read(
        ALGORITHMS[name], read_yaml(CONF / "algorithm" / f"{name}.yaml") | ({"batch": 10} if name == "grid" else {})
    )
    settings = SearchSettings(racing=3, finalists=8, stop=Stop(stop.get("seconds"), stop.get("plateau"), 0.5))
    return Search(
        Hill(),
        algorithm,
        SearchSpec(Hill.space, 20, starts),
        settings,
        Journal(folder),
        seed=3,
        generations=generations,
        games=10,
    )


@pytest.mark.parametrize(("name", "miss"), [("ga", 1), ("cma", 1), ("grid", 0), ("random", 5)])
def test_it_finds_the_top(tmp_path, name, miss):
    made = search(tmp_path, name)
    list(made.entries())
    x, y = made.final()[0].candidate
    assert max(abs(x - 70), abs(y + 20)) <= miss


@pytest.mark.parametrize("name", ["ga", "cma", "nsga2", "grid", "random"])
def test_a_resumed_search_is_the_unbroken_one(tmp_path, name):
    whole = search(tmp_path / "whole", name)
    entries = json.dumps(list(whole.entries()))
    for stop_after in (1, 2, 7):
        next(entry for entry in search(tmp_path / "parts", name).entries() if entry["generation"] == stop_after)
        with (tmp_path / "parts" / "history.jsonl").open("a") as file:
            file.write('{"generation": 99, "cut off in mid-wri')
    resumed = search(tmp_path / "parts", name)
    assert json.dumps(list(resumed.entries())) == entries
    assert resumed.final() == whole.final()


def test_a_grid_measures_each_point_once_on_the_same_dice_and_counts_the_impossible(tmp_path):
    made = search(tmp_path, "grid")
    measured = [tuple(genes) for entry in made.entries() for genes, _, _ in entry["population"]]
    assert (len(measured), len(set(measured)), made.skipped) == (110, 110, 11)
    assert len({block for _, block in made.problem.blocks}) == 1


def test_racing_spends_games_on_the_better_half():
    hill = Hill()
    ranked = race(hill, [(x, -20) for x in range(10, 90, 10)], Block("test", 1, range(10)), rounds=3)
    assert [(count, block.games) for count, block in hill.blocks] == [
        (8, range(10)),
        (4, range(10, 20)),
        (2, range(20, 40)),
    ]
    assert (ranked[0].candidate, [each.games for each in ranked]) == ((70, -20), [40, 40, 20, 20, 10, 10, 10, 10])


def test_it_stops_on_a_plateau_or_when_time_is_up(tmp_path):
    flat, timed = search(tmp_path / "a", "cma", 500, plateau=4), search(tmp_path / "b", "cma", 500, seconds=0)
    assert 5 < len(list(flat.entries())) < 100
    assert (len(list(timed.entries())), timed.ending, flat.ending) == (1, "seconds", "plateau")


def test_cma_opens_up_again_after_it_has_converged_and_keeps_its_best(tmp_path):
    made = search(tmp_path, "cma", 100)
    means = [entry["metrics"]["fitness_mean"] for entry in made.entries()]
    assert max(means[:40]) > -20
    assert min(means[40:]) < -200
    assert made.final()[0].candidate == (70, -20)


@pytest.mark.parametrize("name", ["ga", "cma", "random"])
def test_a_start_is_never_lost(tmp_path, name):
    made = search(tmp_path, name, 1, [Hill.space.encode({"x": 70, "y": -20})])
    list(made.entries())
    assert made.final()[0].candidate == (70, -20)


@pytest.mark.parametrize("sigma", [0.01, 0.016])
def test_cma_moves_although_its_first_step_is_below_or_near_the_one_that_restarts_it(tmp_path, sigma):
    made = search(tmp_path, "cma", 40, [Hill.space.encode({"x": 50, "y": 0})])
    made.algorithm = replace(made.algorithm, sigma=sigma, start_sigma=sigma)
    list(made.entries())
    assert made.final()[0].candidate == (70, -20)


@pytest.mark.parametrize("name", ["ga", "cma", "nsga2", "grid", "random"])
def test_an_algorithm_asks_for_no_more_points_than_it_says(tmp_path, name):
    made = search(tmp_path, name, 4)
    for entry in made.entries():
        asked = len(entry["population"]) + entry["metrics"]["skipped"]
        assert asked <= made.algorithm.most_points(made.spec, entry["generation"])
