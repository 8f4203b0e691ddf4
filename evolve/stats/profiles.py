"""What each gene does to a win share. It knows no game: it is handed a function that measures candidates.

A gene's profile is the win share as that gene alone varies. It is measured at evenly spaced values, and then more
finely around its best and at the ends of its flat range. A stretch between two measured values is taken to be as
flat as they are.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.statistics import Estimate
from evolve.output.terminal import estimate_fields
from evolve.output.words import listed
from evolve.search.space import Candidate, Gene, Space, changed, spread
from evolve.stats.differences import points
from evolve.stats.equilibrium import TIE

Row = dict[str, Any]
# Measures candidates, all on the same dice. The text says what for.
Measure = Callable[[Sequence[Candidate], str], Sequence[Estimate]]
_ROUND_UNITS = [factor * 10**power for power in range(5, -1, -1) for factor in (10, 5)] + [1]
_MOST_NAMED = 3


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


class Explanation:
    """The genes of one candidate. No candidate is measured twice."""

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

    def profiles(self, count: int, halvings: int) -> tuple[list[Row], list[Row]]:
        """Return a row for each gene, and one for each measured value of each."""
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

        rows, measured = [], []
        for place, (gene, line, flat) in enumerate(zip(genes, lines, flats, strict=True)):
            top = line[flat.best]
            importance = max(top - float(np.mean([line[value] for value in even[place]])), 0.0)
            row = {"name": gene.name, "value": own[place], "importance": importance}
            row |= {"flat_low": flat.low, "flat_high": flat.high, "best": flat.best, "gain": top - line[own[place]]}
            rows.append(row | {"range_low": gene.values[0], "range_high": gene.values[-1]})
            measured += [
                {"gene": gene.name, "value": value}
                | estimate_fields("win_share", self.known[changed(own, place, value)])
                for value in sorted(line)
            ]
        return rows, measured

    def pair_map(self, rows: Sequence[Row], count: int) -> Row | None:
        """Return the win share over the two most important genes, with a row for each value of `y`."""
        if len(rows) < 2:
            return None
        x, y = sorted(range(len(rows)), key=lambda place: -rows[place]["importance"])[:2]
        across, down = (spread(self.space.genes[place].values, count) for place in (x, y))
        grid = [changed(changed(self.own, x, one), y, other) for other in down for one in across]
        shares = np.reshape(self._shares(grid, "Mapping two genes"), (len(down), len(across))).tolist()
        return {"x": rows[x]["name"], "y": rows[y]["name"], "x_values": across, "y_values": down, "win_share": shares}

    def roundest(self, rows: Sequence[Row]) -> Candidate:
        """Round one gene after another, the most important first, while all together lose less than the tolerance."""
        current, least = self.own, self.known[self.own].value - self.tolerance
        for place in sorted(range(len(rows)), key=lambda place: -rows[place]["importance"]):
            for values in _rounder(self.own[place], self.space.genes[place]):
                allowed = (each for each in values if self._any_whole_number or each in self.space.genes[place].values)
                options = [changed(current, place, value) for value in allowed]
                shares = self._shares(options, "Rounding the genes")
                if shares and max(shares) > least:
                    current = options[shares.index(max(shares))]
                    break
        return current


def flat_text(row: Row) -> str:
    return str(row["flat_low"]) if row["flat_low"] == row["flat_high"] else f"{row['flat_low']} to {row['flat_high']}"


def _error(explained: Row) -> float:
    """Two shares differ only if their intervals do not meet, since the best of many is also the luckiest."""
    return float(explained["win_share_high"] - explained["win_share_low"])


def leading_genes(explained: Row) -> list[Row]:
    """Return the most important genes in their order, as far as each surely matters more than all after it."""
    ranked = sorted(explained["genes"], key=lambda row: -row["importance"])
    after = [*(row["importance"] for row in ranked[1:]), 0]
    gaps = ((row, row["importance"] - other) for row, other in zip(ranked, after, strict=True))
    return [row for row, _ in itertools.takewhile(lambda each: each[1] > _error(explained) + TIE, gaps)]


def _gain_sentence(row: Row, limit: str, tolerance: float, error: float) -> str:
    change, gain = f"{row['name']} from {row['value']} to {row['best']}", points(row["gain"])
    if row["gain"] + error <= tolerance:
        return f"No change of one gene that was tried gains more than {limit}."
    if not error:
        return f"The best single change that was tried is {change}, which gains {gain} points."
    if row["gain"] > error:
        return f"The best single change as measured is {change}, which gains {gain} ± {points(error)} points."
    room = points(min(row["gain"] + error, 1))
    return f"No change of one gene gains beyond sampling error; the games leave room for up to {room} points."


def gene_sentences(explained: Row, tolerance: float) -> list[str]:
    """Say which genes matter, which do not, and whether one of them could do better, from a result of `explain`."""
    rows, error = explained["genes"], _error(explained)
    limit, is_rough = f"{100 * tolerance:g} {'points' if tolerance > 0.01 else 'point'}", error > 2 * tolerance
    idle = [row for row in rows if (row["flat_low"], row["flat_high"]) == (row["range_low"], row["range_high"])]
    said: list[str] = []
    for row in itertools.takewhile(lambda row: row not in idle, leading_genes(explained)[:_MOST_NAMED]):
        opening = f"Next comes {row['name']}, with" if said else f"{row['name']} matters most: a value at random costs"
        cost = points(row["importance"]) + (f" ± {points(error)}" if error else "")
        where = "at" if row["flat_low"] == row["flat_high"] else "from"
        flat = "" if is_rough else f"; it is within {limit} of its best {where} {flat_text(row)}"
        said.append(f"{opening} {cost} points{flat}.")
    if not said and len(idle) < len(rows):
        said.append("The games do not settle which gene matters most." if error else "No one gene matters most.")
    if idle and not is_rough:
        names = listed(row["name"] for row in idle)
        said.append(f"No value of {names} that was tried made more than {limit} of difference.")
    elif idle:
        said.append(f"These games showed no effect of {listed(row['name'] for row in idle)}.")
    return [*said, _gain_sentence(max(rows, key=lambda row: row["gain"]), limit, tolerance, error)]
