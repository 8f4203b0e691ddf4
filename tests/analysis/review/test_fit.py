"""The fit of a persona, on simulated players with known genes."""

import random

import numpy as np
import pytest

from benchmarks.review import fit_of, made_up
from engine.farkle.personas import compile_persona
from engine.farkle.personas.classic import Custom
from engine.farkle.position import PlayerState, position_of
from engine.farkle.style import bank_level, plan
from engine.farkle.tables import compile_rules
from evolve.analysis.review.fit import Grid, Stop, fit_with_folds, fitted
from tests.support import setup

SETUP = setup()


def banks(persona, turn, left, lead):
    tables, style = compile_rules(SETUP.rules), compile_persona(persona, SETUP)
    position = position_of(tables, 0, PlayerState(100 + lead // 50, True, 0), PlayerState(100, True, 0))
    return turn // 50 >= bank_level(style, plan(tables, style, position), left)


def situations(count, chance):
    return [(50 * chance.randint(1, 24), chance.randint(1, 6), 50 * chance.randint(-99, 99)) for _ in range(count)]


def test_the_grid_counts_the_misses_of_the_engines_own_persona():
    chance = random.Random(1)
    stops = [Stop(*each, chance.random() < 0.5) for each in situations(60, chance)]
    misses = (grid := Grid.covering(stops, SETUP.rules, 50)).misses(stops)
    for place in (tuple(chance.randrange(size) for size in misses.shape) for _ in range(40)):
        persona = Custom(*(int(axis[at]) for axis, at in zip(grid[2::-1], place[::-1], strict=True)))
        assert misses[place] == sum(banks(persona, *each[:3]) != each.banked for each in stops)


def test_a_player_without_lapses_gets_their_own_round_genes():
    stops = [Stop(*each, banks(Custom(600, 0, 2), *each)) for each in situations(400, random.Random(2))]
    fit = fitted(grid := Grid.covering(stops, SETUP.rules, 50), grid.misses(stops), len(stops))
    assert (fit.persona, fit.lapses, fit.open_genes) == (Custom(600, 0, 2), 0, [])


def test_a_threshold_that_never_came_up_is_left_open():
    stops = [Stop(*each, each[1] <= 3) for each in situations(100, random.Random(3))]
    fit = fitted(grid := Grid.covering(stops, SETUP.rules, 50), grid.misses(stops), len(stops))
    assert (fit.persona.risk_dice, fit.open_genes) == (3, ["threshold", "lead_modifier"])


def test_a_fold_has_no_part_in_its_own_persona():
    chance = random.Random(4)
    folds = [[Stop(*x, x[0] >= threshold) for x in situations(300, chance)] for threshold in (300, 900)]
    _, personas = fit_with_folds(Grid.covering(folds[0], SETUP.rules, 50), folds)
    assert [each.threshold for each in personas] == [900, 300]


@pytest.mark.parametrize(("trials", "least"), [(12, 0.85), pytest.param(400, 0.93, marks=pytest.mark.full)])
def test_the_intervals_hold_the_true_genes(trials, least):
    chance = random.Random(1)
    fits = [(persona := made_up(chance), fit_of(persona, seed)) for seed in range(trials)]
    held = [x.low <= getattr(true, gene) <= x.high for true, found in fits for gene, x in found.fit.genes.items()]
    assert np.mean(held) >= least
    assert np.median([found.fit.genes["threshold"].high - found.fit.genes["threshold"].low for _, found in fits]) < 250
    assert 0.92 < np.mean([found.agreement.value for _, found in fits]) < 0.96
