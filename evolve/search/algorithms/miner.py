"""The miner, which searches one part of the genes at a time.

It breeds the settings with the deck fixed, then the deck with the settings fixed, and so on without end.
It never compares with a stored score: its leader is measured again in every round, on the same games as the
challengers, so a lucky score cannot stall it. Now and then it starts afresh, and the final takes the best of all.
"""

import random
from dataclasses import dataclass

from engine.errors import UserError
from evolve.search.algorithms.base import Generations, SearchSpec, State
from evolve.search.algorithms.ga import Genetic
from evolve.search.space import Point, Space

_MOST_MOVES = 3


@dataclass(frozen=True)
class Miner(Genetic):
    stay: Generations
    restart: Generations | None

    def check(self, spec: SearchSpec, key: str = "algorithm") -> None:
        super().check(spec, key)
        if not spec.starts:
            raise UserError(f"{key}={self.name} improves on a given candidate, so it needs start=")

    def _age(self, generation: int) -> int:
        """Count the rounds since the last restart."""
        return (generation - 1) % self.restart if self.restart else generation - 1

    def is_last_before_restart(self, generation: int) -> bool:
        return self._age(generation + 1) == 0

    def part(self, space: Space, generation: int) -> tuple[str, list[int]]:
        """Return the part that this round searches, settings or deck, and the indices of its genes."""
        parts: dict[str, list[int]] = {"settings": [], "deck": []}
        for place, gene in enumerate(space.genes):
            parts["deck" if gene.name.startswith("deck.") else "settings"].append(place)
        free = [part for part in parts.items() if part[1]]
        return free[self._age(generation) // self.stay % len(free)]

    def _neighbour(self, space: Space, point: Point) -> Point:
        moved = point.copy()
        for place in random.sample(range(len(point)), random.randint(1, min(_MOST_MOVES, len(point)))):
            # At least to the next value, or a setting with few values would hardly ever move.
            step = max(abs(random.gauss(0, self.sigma)), 1 / len(space.genes[place].values))
            ways = [way for way in (moved[place] - step, moved[place] + step) if 0 <= way < 1]
            moved[place] = random.choice(ways or [random.random()])
        return moved

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        age, (_, places) = self._age(generation), self.part(spec.space, generation)
        leader = state["leader"] if age else spec.starts[0]
        own = [leader[place] for place in places]
        part = SearchSpec(Space(tuple(spec.space.genes[place] for place in places)), spec.population, [own])
        if not age:
            points = super().ask(part, {}, generation)
        elif age % self.stay == 0:
            points = [own, *(self._neighbour(part.space, own) for _ in range(spec.population - 1))]
        else:
            parents = [[point[place] for place in places] for point in state["points"]]
            points = super().ask(part, {"points": parents, "ranks": state["ranks"]}, generation)
        changes = (dict(zip(places, point, strict=True)) for point in points)
        return [[change.get(place, value) for place, value in enumerate(leader)] for change in changes]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        return {"points": points, "ranks": ranks, "leader": points[ranks.index(min(ranks))]}
