"""A local search over sets, such as those of dice.

It starts from a matched set for each kind and from random ones. Each later generation tries swaps of the best sets so
far. It has converged when no swap at all improves the best set, and when the next best have tried every kind that a
good set holds.
"""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, cast, runtime_checkable

from engine.errors import UserError
from engine.limits import Range
from evolve.search.algorithms.base import MOST_GRID, Algorithm, SearchSpec, State
from evolve.search.space import Candidate, Point

Kinds = tuple[int, ...]  # a set, as the sorted numbers of the kinds that it holds


@runtime_checkable
class Sets(Protocol):
    """What it needs of a space."""

    @property
    def copies(self) -> Sequence[Any]:
        """An item for each kind."""

    def kinds(self, candidate: Candidate) -> Kinds: ...
    def point(self, kinds: Kinds) -> Point: ...
    def swaps(self, kinds: Kinds, into: Iterable[int]) -> Iterator[Kinds]: ...
    def matched_sets(self) -> list[Kinds]: ...


def _untried(space: Sets, state: State, varied: int, others: list[int]) -> Iterator[Kinds]:
    """Yield new sets, the most promising first. The best set tries `others` too, in that order."""
    elites, tried = list(map(tuple, state["elites"])), set(map(tuple, state["tried"]))
    good = list(dict.fromkeys(itertools.chain(*elites)))
    swaps = [space.swaps(elites[0], good + others), *(space.swaps(each, good) for each in elites[1:varied])]
    for kinds in itertools.chain(*swaps):
        if kinds not in tried:
            tried.add(kinds)
            yield kinds


@dataclass(frozen=True)
class Swaps(Algorithm):
    in_words = "a local search that swaps dice"
    open_ended = True
    all_up_to: Annotated[int, Range(0, MOST_GRID)]
    elites: Annotated[int, Range(1, 1000)]
    varied: Annotated[int, Range(1, 1000)]

    def check(self, spec: SearchSpec, key: str = "algorithm") -> None:
        if not isinstance(spec.space, Sets):
            raise UserError(f"{key}=swap exchanges dice, so it needs genome=dice of farkle evolve")

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        space = cast(Sets, spec.space)
        if not state:
            matched = list(map(space.point, space.matched_sets()))
            return [*spec.starts, *matched, *spec.random_points(max(spec.population - len(matched), 1))]
        shuffled = random.sample(range(len(space.copies)), len(space.copies))
        new = itertools.islice(_untried(space, state, self.varied, shuffled), spec.population)
        return [space.point(each) for each in (*state["elites"], *new)]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        space = cast(Sets, spec.space)
        by_rank = {rank: space.kinds(spec.space.decode(point)) for rank, point in zip(ranks, points, strict=True)}
        tried = dict.fromkeys([*map(tuple, state.get("tried", ())), *by_rank.values()])
        return {"elites": [by_rank[rank] for rank in sorted(by_rank)[: self.elites]], "tried": list(tried)}

    def has_converged(self, spec: SearchSpec, state: State) -> bool:
        space = cast(Sets, spec.space)
        return bool(state) and not any(_untried(space, state, self.varied, list(range(len(space.copies)))))
