"""The effects of a game's settings, as data for their figures."""

from collections.abc import Sequence
from pathlib import Path

from evolve.balance.goals import Metric
from evolve.balance.problem import Effect, by_setting
from evolve.balance.result import setting_text
from evolve.balance.settings import Job
from evolve.plots.data import are_numbers, scaled
from evolve.plots.effects import Quantity, Varied, effect_figures


def _quantity(metric: Metric) -> Quantity:
    low, high = metric.bounds
    unit, goal = (" (%)", (max(100 * low, 0), 100 * high)) if metric.is_share else ("", (low, high))
    return Quantity(metric.name, unit, goal if metric.is_goal else None, metric.number == "rounds")


def draw_effects(folder: Path, job: Job, effects: Sequence[Effect]) -> list[Path]:
    settings, metrics = [], job.ideal.metrics
    for name, own in by_setting(effects).items():
        values = [job.cast.label(each.value) for each in own]
        values = values if are_numbers(values) else [setting_text(name, each) for each in values]
        readings = {x.name: scaled((each.read(x) for each in own), 100 if x.is_share else 1) for x in metrics}
        settings.append(Varied(name.removeprefix("deck."), values, [x.is_winner for x in own].index(True), readings))
    return effect_figures(folder, settings, list(map(_quantity, metrics)))
