"""Line search: it scans one gene in each generation, and moves to its best value.

Scans of a whole range cross valleys in which a population would stay, and finer ones climb the top. The best
so far is always measured too, so without noise no step loses.
"""

from dataclasses import dataclass

from evolve.search.algorithms.base import Algorithm, SearchSpec, State
from evolve.search.space import Point, changed, spread


@dataclass(frozen=True)
class LineSearch(Algorithm):
    # For each pass over the genes: the share of a range that it scans to either side, and the number of values.
    _PASSES = ((1, 33), (1 / 16, 9), (1, 33), (1 / 16, 9), (1 / 64, 9))

    def generations(self, spec: SearchSpec, asked: int) -> int:
        return len(self._PASSES) * len(spec.space.genes)

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        space, (done, place) = spec.space, divmod(generation - 1, len(spec.space.genes))
        best, values = space.decode(state.get("best", spec.starts[0])), space.genes[place].values
        (share, count), own = self._PASSES[done], values.index(best[place])
        reach = max(round(share * len(values)), 1)
        scanned = {best[place], *spread(values[max(own - reach, 0) : own + reach + 1], count)}
        # Among equals the first wins, so a flat gene stays where it is.
        nearest_first = sorted(scanned, key=lambda value: (abs(value - best[place]), value))
        return [space.encode(space.named(changed(best, place, value))) for value in nearest_first]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        return {"best": points[ranks.index(min(ranks))]}

    def favourites(self, state: State) -> list[Point]:
        return [state["best"]]
