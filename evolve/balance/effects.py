"""How each setting moves each metric: the winner with one setting changed at a time, all on the same games."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np

from engine.statistics import Estimate
from evolve.balance.goals import Evaluation, Metric
from evolve.balance.problem import RulesProblem
from evolve.balance.settings import Job
from evolve.matches.scheduler import Progress
from evolve.search.problem import Block
from evolve.search.space import Candidate

_GAMES = 4  # times those of a search's first round


class Effect(NamedTuple):
    setting: str
    value: Any
    is_winner: bool
    evaluation: Evaluation

    def read(self, metric: Metric) -> Estimate:
        reading = self.evaluation.read(metric)
        assert reading, "effects are measured on every side match"
        return reading


def by_setting(effects: Sequence[Effect]) -> dict[str, list[Effect]]:
    return {name: list(group) for name, group in groupby(effects, lambda each: each.setting)}


def measure_effects(problem: RulesProblem, winner: Candidate, progress: Progress) -> list[Effect]:
    settings, tried = problem.job.settings, []
    assert settings.games
    for index, gene in enumerate(problem.space.genes if settings.effects else ()):
        spread = np.linspace(0, len(gene.values) - 1, settings.effects).round().astype(int).tolist()
        for place in sorted({*spread, gene.values.index(winner[index])}):
            if problem.allows(candidate := (*winner[:index], gene.values[place], *winner[index + 1 :])):
                tried.append((gene.name, gene.values[place], candidate))
    distinct = list(dict.fromkeys(candidate for _, _, candidate in tried))
    block = Block("effects", 0, range(_GAMES * settings.games))
    evaluations = dict(zip(distinct, problem.measure(distinct, block, progress), strict=True))
    return [Effect(name, value, candidate == winner, evaluations[candidate]) for name, value, candidate in tried]


def effect_rows(job: Job, effects: Sequence[Effect]) -> Iterator[dict[str, Any]]:
    for each, metric in product(effects, job.ideal.metrics):
        row = {"setting": each.setting, "setting_value": job.game.label(each.value), "winner": each.is_winner}
        yield row | {"metric": metric.name, **each.read(metric)._asdict()}


def hints(job: Job, winner: Candidate, effects: Sequence[Effect], off: Sequence[str]) -> list[str]:
    """Name the setting that moves each missed goal most, and the ranges at whose ends the winner lies."""
    lines = []
    for metric in (each for each in job.ideal.goals if each.name in off):
        readings = {name: [each.read(metric) for each in group] for name, group in by_setting(effects).items()}
        # Only what the intervals leave of a span counts, so that noise is never taken for an effect.
        spans = {name: max(r.low for r in each) - min(r.high for r in each) for name, each in readings.items()}
        if spans and max(spans.values()) > 0:
            lines.append(f"{max(spans, key=spans.__getitem__)} moves {metric.name} most.")
        elif spans:
            lines.append(f"No free setting clearly moves {metric.name} by itself.")
    edges = [
        gene.name
        for gene, value in zip(job.space.free.genes, winner, strict=True)
        if isinstance(value, int | float)
        and len(gene.values) > 2
        and value
        and value in (gene.values[0], gene.values[-1])
    ]
    lines += [f"At the end of their ranges: {', '.join(edges)}."] if edges else []
    more = "" if job.algorithm.exhaustive else "search longer, "
    return [*lines, f"To get nearer, {more}widen the space or loosen the ideal."]
