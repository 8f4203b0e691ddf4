"""`budget.games`: a search goes on only while its next step and its final are sure to fit. It knows no game."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from engine.errors import UserError
from engine.limits import Checked, Range
from evolve.evolution.genomes.base import USUAL_GAMES
from evolve.games.pool_play import PoolPlay
from evolve.runtime.workers import Workers
from evolve.search.loop import FINAL_GAMES, MOST_GENERATIONS, final_rounds
from evolve.search.problem import entrants

if TYPE_CHECKING:
    from evolve.evolution.settings import Job

FRONT_FIELD = 4  # a front is chosen from this many populations of recent candidates, and as many of the best ever
FRONT_GAMES = 16  # times a generation's games


@dataclass(frozen=True)
class Budget(Checked):
    games: Annotated[int, Range(1, 10**15)] | None = None


class Costs:
    """The most games that each part of a search can take, if a first round has `games` against each opponent."""

    def __init__(self, job: "Job", games: int) -> None:
        self.job, self.settings, self.games, game = job, job.settings, games + games % 2, job.game
        self._against = PoolPlay(game, game.playable(), job.pool, Workers(), slow_share=job.settings.class_games)

    def _each(self, games: int, evolved: int) -> int:
        """Of one candidate, against the pool and this many evolved opponents."""
        pool = self.job.pool
        matches = self._against.block([each.player for each in pool[:1]], range(len(pool)), range(games))
        return sum(len(each.games) for each in matches) + evolved * (games + -games % self.job.game.seats)

    def _race(self, field: Sequence[int], games: int, evolved: int) -> int:
        ends = [0, *(self._each(games << done, evolved) for done in range(len(field)))]
        return sum(count * (ends[done + 1] - ends[done]) for done, count in enumerate(field))

    def _league(self, done: int) -> int:
        return min(done // self.settings.league_every, self.settings.league_size) if self.settings.league else 0

    def generation(self, done: int, members: int = 0) -> int:
        job = self.job
        racing = 1 if job.algorithm.exhaustive or job.search == "trade-off" else self.settings.racing
        field = entrants(job.algorithm.most_points(job.spec, done + 1), racing)
        return self._race(field, self.games, members + self._league(done))

    def final(self, done: int, members: int = 0) -> int:
        spec, count = self.job.spec, self.settings.finalists
        if self.job.search == "trade-off":
            return self._race([2 * FRONT_FIELD * spec.population + len(spec.starts)], FRONT_GAMES * self.games, 0)
        seeded = 1 + max(len(spec.starts), members)  # the algorithm's favourite, and those it started from
        field = entrants(count + seeded, final_rounds(count))
        return self._race(field, FINAL_GAMES * self.games, members + self._league(done))

    def to_go_on(self, done: int, members: int = 1) -> int:
        """One more generation and the final. In self-play among so many members, that is one more round."""
        if not (every := self.settings.self_play.every) or self.job.search != "self-play":
            return self.generation(done) + self.final(done + 1)
        payoffs = self._each(self.settings.fresh_games or 0, members)
        return every * self.generation(done, members) + self.final(done, members) + payoffs

    def in_all(self, generations: int) -> int:
        """Roughly, for a search of this length."""
        if self.job.search == "self-play":
            every = self.settings.self_play.every or 1
            return sum(self.to_go_on(0, 1 + done // 2) for done in range(-(-generations // every)))
        if self.job.algorithm.exhaustive:
            return self._race([self.job.spec.space.grid_size], self.games, 0) + self.final(0)
        return generations * self.generation(generations) + self.final(generations)


def games_within(job: "Job", given: int | None, usual_generations: int) -> int:
    """Return the games of a first round: those given, or else as many as leave room for a search of usual length."""
    settings, budget = job.settings, job.settings.budget.games
    assert budget and settings.generations
    length = usual_generations if settings.generations == MOST_GENERATIONS else settings.generations
    sizes = range(2, max(job.genome.games or USUAL_GAMES, 2) + 1, 2)
    games = given or sizes[max(bisect.bisect(sizes, budget, key=lambda x: Costs(job, x).in_all(length)) - 1, 0)]
    if budget < (least := Costs(job, games).to_go_on(0)):
        first = "one round of self-play" if job.search == "self-play" else "one generation and the final"
        raise UserError(f"budget.games: {budget:,} is too few, since {first} can take {least:,}. Give at least that.")
    return games
