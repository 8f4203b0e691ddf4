"""The three genes of `custom` that best explain when a player banks.

The model is a persona that does the opposite of what its genes say in some unknown share of its decisions, its lapses.
The likelihood of genes then depends only on how many decisions they get wrong, which is counted for a whole grid of
genes at once. With a flat prior on that grid, this gives each gene a posterior. The likelihood has steps and no slope,
so neither an optimiser nor a normal approximation would do.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from engine.compiled import Floats, Ints
from engine.farkle.personas.classic import Custom
from engine.farkle.rules import Rules
from engine.statistics import Estimate

GENES = ("risk_dice", "lead_modifier", "threshold")  # the axes of the grid
_THRESHOLDS, _LEAD_MODIFIERS = 500, 150  # steps of the grid, for the latter to either side
_LAPSES = (1, 4)  # a weak prior on their share, as the parameters of a beta distribution
_TAIL = 0.025


class Stop(NamedTuple):
    """A choice between banking and throwing on that neither the rules nor endgame sense made."""

    turn: int  # in points, with the dice that were kept
    dice_left: int
    lead: int  # in points
    banked: bool


class Fit(NamedTuple):
    persona: Custom
    genes: dict[str, Estimate]
    lapses: float
    open_genes: list[str]  # their intervals reach an end of the grid that is no end of the gene's own


class Grid(NamedTuple):
    """Values for each gene. Thresholds run from 0 in equal steps."""

    risk_dice: Ints
    lead_modifier: Ints
    threshold: Ints
    target: int
    unit: int

    @classmethod
    def covering(cls, stops: Sequence[Stop], rules: Rules, unit: int) -> Self:
        """It reaches twice as far as all but a tenth of the player's turns, and at least 50 steps of the score."""
        reach = 2 * np.quantile([each.turn for each in stops] or [0], 0.9)
        steps = (first * 10**power for power in range(8) for first in (1, 2, 5))
        step = next(each for each in steps if each * _THRESHOLDS >= max(reach, 50 * unit))
        leads = 2 * step * np.arange(-_LEAD_MODIFIERS, _LEAD_MODIFIERS + 1)
        return cls(np.arange(rules.dice + 1), leads, step * np.arange(_THRESHOLDS + 1), rules.target, unit)

    def misses(self, stops: Sequence[Stop]) -> Ints:
        """For all genes of the grid, in how many of these choices they do otherwise than the player did."""
        turn, left, lead, banked = np.array(stops, np.int64).reshape(-1, 4).T
        shape = len(self.risk_dice), len(self.lead_modifier), len(self.threshold) + 1
        # By lead modifier and choice: how many of the thresholds bank. Doing so adds a miss or takes one away.
        banking = (turn * self.target + np.outer(self.lead_modifier, lead)) // (self.target * self.threshold[1]) + 1
        cells = np.ravel_multi_index((left, np.arange(shape[1])[:, None], banking), shape, "clip")
        added = np.bincount(cells.ravel(), np.tile(1 - 2 * banked, shape[1]), math.prod(shape)).astype(np.int32)
        # By dice left: what a threshold saves, against banking always, by throwing on below it.
        saved = added.reshape(shape)[..., :-1].cumsum(axis=2, dtype=np.int32)
        more_dice = saved[::-1].cumsum(axis=0, dtype=np.int32)[::-1] - saved
        misses: Ints = int((1 - banked).sum()) - more_dice
        return misses


def _likelihoods(choices: int, fewest: int, most: int) -> Floats:
    """By the number of misses above the fewest, relative to that. More than half are no better than half."""
    counts = np.minimum(np.arange(fewest, most + 1), choices / 2)
    logs = np.array([math.lgamma(_LAPSES[0] + each) + math.lgamma(_LAPSES[1] + choices - each) for each in counts])
    relative: Floats = np.exp(np.minimum.accumulate(logs) - logs[0])
    return relative


def fitted(grid: Grid, misses: Ints, choices: int) -> Fit:
    """Of the genes with the fewest misses, the plainest. The lead modifier is 0 unless its interval excludes that."""
    fewest, axes = int(misses.min()), grid[:3]
    posterior = _likelihoods(choices, fewest, int(misses.max()))[misses - fewest]
    places, ends, middles = np.nonzero(misses == fewest), [], []
    for axis, own in enumerate(places):
        mass = posterior.sum(axis=tuple({0, 1, 2} - {axis})).cumsum()
        low, middle, high = np.searchsorted(mass, mass[-1] * np.array([_TAIL, 0.5, 1 - _TAIL]))
        # Round genes lie at the very edge of all those that play alike, so the best fits are never cut off.
        low, high, steps = min(low, own.min()), max(high, own.max()), axes[axis]
        half = (steps[1] - steps[0]) // 2  # a value of the grid stands for those nearest to it
        ends.append((max(steps[low] - half, steps[0]), min(steps[high] + half, steps[-1])))
        middles.append(steps[middle])
    if ends[1][0] <= 0 <= ends[1][1]:
        level = misses[:, _LEAD_MODIFIERS, None]
        risk, _, threshold = np.nonzero(level == level.min())
        places = risk, np.full_like(risk, _LEAD_MODIFIERS), threshold
    values = np.array([axis[own] for axis, own in zip(axes, places, strict=True)])
    away = (abs(values.T - middles) / [high - low + 1 for low, high in ends]).sum(axis=1)
    best = np.lexsort((away, values[1] % grid.unit > 0, values[2] % grid.unit > 0))[0]
    genes = {
        name: Estimate(int(value), int(min(low, value)), int(max(high, value)))
        for name, value, (low, high) in reversed([*zip(GENES, values[:, best], ends, strict=True)])
    }
    lapses = int(misses[tuple(own[best] for own in places)]) / max(choices, 1)
    is_open = {
        "threshold": genes["threshold"].high == grid.threshold[-1],
        "lead_modifier": max(map(abs, genes["lead_modifier"][:3])) == grid.lead_modifier[-1],
    }
    persona = Custom(*(int(each.value) for each in genes.values()))
    return Fit(persona, genes, lapses, [name for name in is_open if is_open[name]])


def fit_with_folds(grid: Grid, folds: Sequence[Sequence[Stop]]) -> tuple[Fit, list[Custom]]:
    """The fit to all choices, and for each fold the persona that fits all the others."""
    misses, count = [grid.misses(each) for each in folds], sum(map(len, folds))
    whole = sum(misses[1:], misses[0])
    others = [fitted(grid, whole - own, count - len(fold)).persona for own, fold in zip(misses, folds, strict=True)]
    return fitted(grid, whole, count), others
