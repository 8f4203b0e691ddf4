"""Whether a bound held a search back, and a search past it. Genes are ranges of whole numbers here.

A winner close to a bound proves nothing, since the gene may be flat there, and a higher top may lie well beyond
a valley. So the winner is measured with one gene at a time set to a few values past the bound. The bound counts as
hit if one of those beats the winner, and every value tried inside the bounds, by more than `TOLERANCE`.
"""

import bisect
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, Gene, Space, Steps, changed, spread, steps

TOLERANCE = 0.001
_REACH = 2  # how far past a bound it looks, in lengths of the gene's range
_PROBES, _FAR_PROBES = (1 / 8, 1 / 4, 1 / 2, 1), (1 / 2,)  # as shares of that, for a near bound and for another
_INSIDE = 9  # values of the gene inside its bounds that a probe must also beat
_NEAREST, _NEAR = 4, 0.15  # it tries this many bounds at least, and all that are near: within this share of a range
_BATCHES, _T = 16, 2.602  # Student's one-sided 99% point for the mean of that many batches


class Bound(NamedTuple):
    place: int  # of its gene
    side: Literal["low", "high"]
    beyond: range  # the allowed values past it, the nearest first


class Hit(NamedTuple):
    bound: Bound
    value: int  # past the bound
    gain: float  # of that value over the winner


def _range(gene: Gene) -> range:
    values = gene.values.even if isinstance(gene.values, Steps) else gene.values
    assert isinstance(values, range)
    return values


def _beyond(problem: Problem, winner: Candidate, place: int, outwards: range) -> range:
    """Return the values that continue `outwards`, up to the gene's natural end."""
    start = outwards[-1] + outwards.step
    values = range(start, start + _REACH * (len(outwards) - 1) * outwards.step, outwards.step)
    return values[: bisect.bisect(values, False, key=lambda value: not problem.allows(changed(winner, place, value)))]


def _probes(problem: Problem, winner: Candidate) -> dict[Bound, list[Candidate]]:
    """Return what to try past each bound that is worth a look. A gene with one value was fixed, and has none."""
    gaps = {}
    for place, values in enumerate(map(_range, problem.space.genes)):
        sides: dict[Any, range] = {"low": values[::-1], "high": values}
        for side, outwards in sides.items():
            if beyond := _beyond(problem, winner, place, outwards):
                gaps[Bound(place, side, beyond)] = abs(outwards[-1] - winner[place]) / (values[-1] - values[0])
    nearest = sorted(gaps, key=gaps.__getitem__)[:_NEAREST]
    shares = dict.fromkeys(nearest, _FAR_PROBES) | {bound: _PROBES for bound, gap in gaps.items() if gap <= _NEAR}
    return {
        bound: [changed(winner, bound.place, bound.beyond[round(share * (len(bound.beyond) - 1))]) for share in own]
        for bound, own in shares.items()
    }


def _scores(problem: Problem, candidates: Sequence[Candidate], block: Block) -> dict[Candidate, float]:
    allowed = list(filter(problem.allows, dict.fromkeys(candidates)))
    counts = problem.evaluate(allowed, block)
    return {each: problem.score(each, own) for each, own in zip(allowed, counts, strict=True)}


def sure_gain(problem: Problem, one: Candidate, other: Candidate, games: int) -> float:
    """Return how much better `one` is, on dice that chose neither, or 0 if that may be chance."""
    blocks = [Block("gain", batch, range(games)) for batch in range(_BATCHES if problem.is_noisy([one, other]) else 1)]
    gains = np.array([each[one] - each[other] for each in (_scores(problem, [one, other], block) for block in blocks)])
    error = gains.std(ddof=1) / np.sqrt(len(gains)) if len(gains) > 1 else 0
    return float(gains.mean()) if gains.mean() > _T * error else 0.0


def bounds_hit(problem: Problem, winner: Candidate, games: int) -> list[Hit]:
    """Return the bounds past which the winner does better, the greatest gain first."""
    probes, block, hits = _probes(problem, winner), Block("bounds", 0, range(games)), []
    scores = _scores(problem, [winner, *(each for own in probes.values() for each in own)], block)
    for bound, own in probes.items():
        best = max([winner, *own], key=lambda each: scores.get(each, -np.inf))
        if scores[best] <= scores[winner] + TOLERANCE:
            continue
        values = spread(problem.space.genes[bound.place].values, _INSIDE)
        inside = _scores(problem, [winner, *(changed(winner, bound.place, value) for value in values)], block)
        rival = max(inside, key=inside.__getitem__)
        if (gain := sure_gain(problem, best, rival, games)) > TOLERANCE:
            gain = gain if rival == winner else max(sure_gain(problem, best, winner, games), gain)
            hits.append(Hit(bound, best[bound.place], gain))
    return sorted(hits, key=lambda hit: -hit.gain)


def widened(space: Space, hits: Sequence[Hit]) -> Space:
    """Return the space with each of these bounds moved out to the last value beyond it."""
    genes = list(space.genes)
    for place, _, beyond in (hit.bound for hit in hits):
        values = genes[place].values
        wider = steps(min(values[0], beyond[-1]), max(values[-1], beyond[-1]), abs(beyond.step))
        genes[place] = Gene(genes[place].name, wider, wider)
    return Space(tuple(genes))
