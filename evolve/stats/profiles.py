"""What each gene does to a win share. It knows no game: it is handed a function that measures candidates.

A gene's profile is the win share as that gene alone varies. It is measured at evenly spaced values, and then more
finely around its best and at the ends of its flat range. A stretch between two measured values is taken to be as
flat as they are.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.statistics import Estimate
from evolve.output.words import listed
from evolve.runs.results import Fields, Result, optional
from evolve.search.space import Candidate, Gene, Space, changed, spread
from evolve.search.zero_sum import TIE
from evolve.stats.differences import share_points

# Measures candidates, all on the same dice. The text says what for.
Measure = Callable[[Sequence[Candidate], str], Sequence[Estimate]]
_ROUND_UNITS = [factor * 10**power for power in range(5, -1, -1) for factor in (10, 5)] + [1]
_MOST_NAMED = 3
HALVINGS = 7  # which narrow the usual gaps of a gene down to one step


@dataclass(frozen=True, kw_only=True)
class GeneEffect(Result):
    name: str
    value: float
    importance: float  # what a value at random loses against the best
    flat_low: float
    flat_high: float
    best: float
    gain: float  # of the best value over its own
    range_low: float
    range_high: float
    rounded: float | None = optional()

    @property
    def flat_text(self) -> str:
        return str(self.flat_low) if self.flat_low == self.flat_high else f"{self.flat_low} to {self.flat_high}"


@dataclass(frozen=True, kw_only=True)
class ProfilePoint(Result):
    gene: str
    value: float
    win_share: Estimate


@dataclass(frozen=True, kw_only=True)
class PairMap(Result):
    """The win share over two genes, with a row for each value of `y`."""

    x: str
    y: str
    x_values: list[float]
    y_values: list[float]
    win_share: list[list[float]]

    def cells(self) -> Iterator[Fields]:
        for y, row in zip(self.y_values, self.win_share, strict=True):
            for x, share in zip(self.x_values, row, strict=True):
                yield {self.x: x, self.y: y, "win_share": share}


@dataclass(frozen=True, kw_only=True)
class Profiles(Result):
    win_share: Estimate  # with the candidate's own values
    genes: list[GeneEffect]
    profiles: list[ProfilePoint]

    @property
    def error(self) -> float:
        """Two shares differ only if their intervals do not meet, since the best of many is also the luckiest."""
        return self.win_share.high - self.win_share.low

    @property
    def by_importance(self) -> list[GeneEffect]:
        return sorted(self.genes, key=lambda gene: -gene.importance)

    @property
    def leading_genes(self) -> list[GeneEffect]:
        """The most important genes in their order, as far as each surely matters more than all after it."""
        ranked = self.by_importance
        gaps = (one - other for one, other in itertools.pairwise([*(gene.importance for gene in ranked), 0]))
        return ranked[: len(list(itertools.takewhile(lambda gap: gap > self.error + TIE, gaps)))]

    def _gain_sentence(self, limit: str, tolerance: float) -> str:
        gene, error = max(self.genes, key=lambda gene: gene.gain), self.error
        change, gain = f"{gene.name} from {gene.value} to {gene.best}", share_points(gene.gain)
        if gene.gain + error <= tolerance:
            return f"No change of one gene that was tried gains more than {limit}."
        if not error:
            return f"The best single change that was tried is {change}, which gains {gain} points."
        if gene.gain > error:
            return f"The best single change as measured is {change}, which gains {gain} ± {share_points(error)} points."
        room = share_points(min(gene.gain + error, 1))
        return f"No change of one gene gains beyond sampling error; the games leave room for up to {room} points."

    def gene_sentences(self, tolerance: float) -> list[str]:
        """Say which genes matter, which do not, and whether one of them could do better."""
        error, said = self.error, list[str]()
        limit, is_rough = f"{100 * tolerance:g} {'points' if tolerance > 0.01 else 'point'}", error > 2 * tolerance
        idle = [x.name for x in self.genes if (x.flat_low, x.flat_high) == (x.range_low, x.range_high)]
        for gene in itertools.takewhile(lambda gene: gene.name not in idle, self.leading_genes[:_MOST_NAMED]):
            opening = f"Next comes {gene.name}, with" if said else f"{gene.name} matters most: a value at random costs"
            cost = share_points(gene.importance) + (f" ± {share_points(error)}" if error else "")
            where = "at" if gene.flat_low == gene.flat_high else "from"
            flat = "" if is_rough else f"; it is within {limit} of its best {where} {gene.flat_text}"
            said.append(f"{opening} {cost} points{flat}.")
        if not said and len(idle) < len(self.genes):
            said.append("The games do not settle which gene matters most." if error else "No one gene matters most.")
        if idle and not is_rough:
            said.append(f"No value of {listed(idle)} that was tried made more than {limit} of difference.")
        elif idle:
            said.append(f"These games showed no effect of {listed(idle)}.")
        return [*said, self._gain_sentence(limit, tolerance)]


class Flat(NamedTuple):
    low: int
    high: int
    best: int


def flat_range(shares: dict[int, float], own: int, tolerance: float) -> Flat:
    """Return the unbroken stretch within `tolerance` of the best: around `own` if that is in one, else the best's."""
    top = max(shares.values())
    best = min((value for value in shares if shares[value] >= top - TIE), key=lambda value: abs(value - own))
    inside = own if shares[own] >= top - tolerance else best
    stretches = (list(each) for _, each in itertools.groupby(sorted(shares), lambda x: shares[x] >= top - tolerance))
    stretch = next(each for each in stretches if inside in each)
    return Flat(stretch[0], stretch[-1], best)


def _nearest(values: Sequence[Any], wanted: float) -> Any:
    if isinstance(values, range):
        return values.start + round((wanted - values.start) / values.step) * values.step
    return min(values, key=lambda value: abs(value - wanted))


def _halfway(gene: Gene, measured: Iterable[int], flat: Flat) -> list[int]:
    """Return the gene's values that halve the gaps outside the flat range's ends, and beside its best."""
    gaps = [(a, b) for a, b in itertools.pairwise(sorted(measured)) if b in (flat.low, flat.best) or a in flat[1:]]
    middles = ((a, _nearest(gene.values, (a + b) / 2), b) for a, b in gaps)
    return [middle for a, middle, b in middles if a < middle < b]


def _rounder(own: int, gene: Gene) -> Iterator[list[int]]:
    """Yield the neighbours of a value in ever finer units. Only 0 may be further off than half of the value."""
    for unit in itertools.takewhile(lambda unit: own % unit, _ROUND_UNITS if isinstance(own, int) else ()):
        nearest = sorted((own // unit * unit, -(-own // unit) * unit), key=lambda value: abs(value - own))
        near = (value for value in nearest if not value or 2 * abs(value - own) <= abs(own))
        yield [value for value in near if gene.values[0] <= value <= gene.values[-1]]


def _most_important_first(genes: Sequence[GeneEffect]) -> list[int]:
    return sorted(range(len(genes)), key=lambda place: -genes[place].importance)


class Profiler:
    """Varies the genes of one candidate. No candidate is measured twice."""

    def __init__(
        self, space: Space, own: Candidate, measure: Measure, tolerance: float, any_whole_number: bool = True
    ) -> None:
        self._any_whole_number = any_whole_number  # or else a gene takes only its listed values
        self.space, self.own, self.tolerance, self._measure = space, own, tolerance, measure
        self.known: dict[Candidate, Estimate] = {}

    def _shares(self, candidates: Sequence[Candidate], task: str) -> list[float]:
        if new := [each for each in dict.fromkeys(candidates) if each not in self.known]:
            self.known.update(zip(new, self._measure(new, task), strict=True))
        return [self.known[each].value for each in candidates]

    def profiles(self, count: int, halvings: int = HALVINGS) -> Profiles:
        """Measure `count` values of each gene, and then halve the gaps that matter this many times."""
        genes, own = self.space.genes, self.own
        even = [spread(gene.values, count) for gene in genes]
        wanted = [[*values, value] for values, value in zip(even, own, strict=True)]
        lines: list[dict[int, float]] = [{} for _ in genes]
        for done in range(halvings + 1):
            asked = [(place, value) for place, values in enumerate(wanted) for value in values]
            task = "Finding the flat ranges" if done else "Varying each gene"
            shares = self._shares([changed(own, *each) for each in asked], task)
            for (place, value), share in zip(asked, shares, strict=True):
                lines[place][value] = share
            flats = [flat_range(line, value, self.tolerance) for line, value in zip(lines, own, strict=True)]
            wanted = list(map(_halfway, genes, lines, flats))

        effects, measured = [], []
        for place, (gene, line, flat) in enumerate(zip(genes, lines, flats, strict=True)):
            top = line[flat.best]
            effects.append(
                GeneEffect(
                    name=gene.name,
                    value=own[place],
                    importance=max(top - float(np.mean([line[value] for value in even[place]])), 0.0),
                    flat_low=flat.low,
                    flat_high=flat.high,
                    best=flat.best,
                    gain=top - line[own[place]],
                    range_low=gene.values[0],
                    range_high=gene.values[-1],
                )
            )
            measured += [
                ProfilePoint(gene=gene.name, value=value, win_share=self.known[changed(own, place, value)])
                for value in sorted(line)
            ]
        return Profiles(win_share=self.known[own], genes=effects, profiles=measured)

    def pair_map(self, genes: Sequence[GeneEffect], count: int) -> PairMap | None:
        """Return the win share over the two most important genes."""
        if len(genes) < 2:
            return None
        x, y = _most_important_first(genes)[:2]
        across, down = (spread(self.space.genes[place].values, count) for place in (x, y))
        grid = [changed(changed(self.own, x, one), y, other) for other in down for one in across]
        shares = np.reshape(self._shares(grid, "Mapping two genes"), (len(down), len(across))).tolist()
        return PairMap(x=genes[x].name, y=genes[y].name, x_values=across, y_values=down, win_share=shares)

    def _rounded(self, current: Candidate, places: Iterable[int], least: float) -> Candidate:
        for place in places:
            for values in _rounder(current[place], self.space.genes[place]):
                allowed = (each for each in values if self._any_whole_number or each in self.space.genes[place].values)
                options = [changed(current, place, value) for value in allowed]
                shares = self._shares(options, "Rounding the genes")
                if shares and max(shares) > least:
                    current = options[shares.index(max(shares))]
                    break
        return current

    def roundest(self, genes: Sequence[GeneEffect]) -> Candidate:
        """Round one gene after another, the most important first, while all together lose less than the tolerance."""
        return self._rounded(self.own, _most_important_first(genes), self.known[self.own].value - self.tolerance)

    def simplest(self, least: float) -> Candidate:
        """Set to 0 the genes that it can do without, and then round the others, while it measures above `least`."""
        current, genes = self.own, self.space.genes
        places = [place for place, gene in enumerate(genes) if gene.values[0] <= 0 <= gene.values[-1]]
        _, *without = self._shares([current, *(changed(current, place, 0) for place in places)], "Dropping genes")
        for share, place in sorted(zip(without, places, strict=True), reverse=True):
            if share > least and self._shares([changed(current, place, 0)], "Dropping genes")[0] > least:
                current = changed(current, place, 0)
        return self._rounded(current, range(len(genes)), least)
