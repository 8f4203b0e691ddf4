"""What can be searched. Algorithms move points in the unit cube, and a space turns them into candidates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Candidate = tuple[Any, ...]  # a value for each gene, as JSON holds it
Point = list[float]


@dataclass(frozen=True)
class Steps(Sequence[int]):
    """Whole numbers a step apart, and then a `high` that is less than a step further."""

    even: range
    high: int

    def __len__(self) -> int:
        return len(self.even) + 1

    def __getitem__(self, at: Any) -> Any:
        places = range(len(self))[at]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self.even[places] if places < len(self.even) else self.high


def steps(low: int, high: int, step: int) -> Sequence[int]:
    """The end always belongs to them, after a shorter last step if need be."""
    even = range(low, high + 1, step)
    return even if even[-1] == high else Steps(even, high)


class Gene(NamedTuple):
    name: str
    values: Sequence[Any]  # neighbours should be alike
    grid: Sequence[Any]  # those that a grid search tries

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.values, range | Steps) or all(type(each) in (int, float) for each in self.values)


def changed(candidate: Candidate, place: int, value: Any) -> Candidate:
    """Return the candidate with one gene set to another value."""
    return (*candidate[:place], value, *candidate[place + 1 :])


def spread(values: Sequence[Any], count: int) -> list[Any]:
    """Return up to `count` evenly spaced values, from the first to the last."""
    return list(dict.fromkeys(values[round(step * (len(values) - 1) / (count - 1))] for step in range(count)))


def _place(gene: Gene, value: Any) -> int:
    if isinstance(gene.values, Steps):
        even, high = gene.values.even, gene.values.high
        return len(even) if 2 * value > even[-1] + high else _place(gene._replace(values=even), value)
    if isinstance(gene.values, range):
        return min(max(round((value - gene.values.start) / gene.values.step), 0), len(gene.values) - 1)
    if value in gene.values or isinstance(value, str):
        return gene.values.index(value)
    return min(range(len(gene.values)), key=lambda place: abs(gene.values[place] - value))


@dataclass(frozen=True)
class Space:
    genes: tuple[Gene, ...]

    def decode(self, point: Sequence[float]) -> Candidate:
        """A point outside the cube is mirrored back, so that no bound becomes a plateau."""
        shares = (1 - abs(x % 2 - 1) for x in point)
        sizes = (len(gene.values) for gene in self.genes)
        places = (min(int(share * size), size - 1) for share, size in zip(shares, sizes, strict=True))
        return tuple(gene.values[place] for gene, place in zip(self.genes, places, strict=True))

    def encode(self, values: Mapping[str, Any]) -> Point:
        return [(_place(gene, values[gene.name]) + 0.5) / len(gene.values) for gene in self.genes]

    def named(self, candidate: Sequence[Any]) -> dict[str, Any]:
        return {gene.name: value for gene, value in zip(self.genes, candidate, strict=True)}

    @property
    def grid_size(self) -> int:
        return math.prod(len(gene.grid) for gene in self.genes)

    def grid_point(self, number: int) -> Point:
        values = {}
        for gene in reversed(self.genes):
            number, place = divmod(number, len(gene.grid))
            values[gene.name] = gene.grid[place]
        return self.encode(values)
