"""Grid search: every point of the grid is measured once, in batches and on the same dice."""

from dataclasses import dataclass
from typing import Annotated

from engine.errors import UserError
from engine.limits import Range
from evolve.search.algorithms.base import MOST_GRID, Algorithm, SearchSpec, State
from evolve.search.space import Point


@dataclass(frozen=True)
class Grid(Algorithm):
    in_words = "a grid search"
    exhaustive = ranks_fronts = True
    batch: Annotated[int, Range(1, 100_000)]

    def check(self, spec: SearchSpec, key: str = "algorithm") -> None:
        if (size := spec.space.grid_size) > MOST_GRID:
            raise UserError(
                f"The grid has {size:,} points, and the limit is {MOST_GRID:,}. "
                "Use coarser steps or fewer free settings, or evolve instead."
            )

    def generations(self, spec: SearchSpec, asked: int) -> int:
        return -(-spec.space.grid_size // self.batch)

    def most_points(self, spec: SearchSpec, generation: int) -> int:
        return min(self.batch, spec.space.grid_size - (generation - 1) * self.batch)

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        numbers = range(spec.space.grid_size)[(generation - 1) * self.batch : generation * self.batch]
        return [spec.space.grid_point(number) for number in numbers]
