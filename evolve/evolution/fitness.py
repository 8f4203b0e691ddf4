"""Fitness: the win share against each member of a pool, from every seat. A trade-off also counts other objectives."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.compiled import Floats
from engine.errors import UserError
from engine.random import stream
from evolve.evolution.objectives import SHARES
from evolve.evolution.settings import Job
from evolve.matches.scheduler import play
from evolve.matches.tally import Tally, parts_of_a_win
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate
from evolve.settings.pool import Member

# A candidate's counts have a row for each opponent: the parts of wins that were won and that were possible, and
# then each metric's numerator and denominator, scaled by the possible ones.
_WON, _POSSIBLE, _METRICS = range(3)
_EXACT_SCALE = 10**12


class PoolProblem(Problem):
    def __init__(self, job: Job, session: Session) -> None:
        settings = self.settings = job.settings
        self.job, self.space, self.noisy = job, job.spec.space, settings.fitness == "simulate"
        self.metrics = [each.name for each in job.objectives if each.name not in SHARES]
        self.pool, seeds = job.pool, () if self.noisy else None  # a race has dice of its own for each round
        self.against = job.against(job.pool, session, seeds, only_results=not self.metrics)
        self._known: dict[Candidate, Floats] = {}
        self._values: dict[Candidate, dict[str, float]] = {}

    @property
    def middle(self) -> Candidate:
        return self.space.decode([0.5] * len(self.space.genes))

    def prepare(self) -> None:
        """Do what comes before the first generation."""
        self._expect_search()
        self._check_finishing()

    def _expect_search(self) -> None:
        """Tell the workers roughly how long the whole search takes on one core."""
        job, settings = self.job, self.settings
        assert settings.games and settings.generations
        games = settings.games * (1 if job.algorithm.exhaustive else (settings.racing + 1) / 2)
        against, middle = self.against, job.player(self.middle)
        matches = (
            against.block([middle], range(len(self.pool)), range(int(games))) if self.noisy else against.matches(middle)
        )
        candidates = self.space.grid_size if job.algorithm.exhaustive else settings.generations * job.spec.population
        if settings.budget.games and self.noisy:
            candidates = min(candidates, settings.budget.games // max(sum(len(each.games) for each in matches), 1))
        seconds = min(candidates * sum(map(against.playable.work, matches)) / 1e6, settings.stop.seconds or math.inf)
        against.workers.expect(seconds, __name__, all(map(against.playable.is_compiled, matches)))

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        return self.noisy

    def begin(self, leaders: Sequence[Candidate]) -> None:
        settings, player = self.settings, self.job.player
        joined = range(settings.league_every, len(leaders) + 1, settings.league_every)[-settings.league_size :]
        league = (Member(player(leaders[number - 1], f"the leader of generation {number}")) for number in joined)
        opponents, self._values = [*self.pool, *(league if settings.league else ())], {}
        if opponents != list(self.against.pool) or len(self._known) > 20_000:
            self.against.pool, self._known = opponents, {}

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> Sequence[Floats]:
        new = candidates if self.noisy else [each for each in candidates if each not in self._known]
        players, rows = list(map(self.job.player, new)), range(len(self.against.pool))
        keys = [stream(self.settings.fixed_seed, block.purpose, block.generation, row) for row in rows]
        played = self.against.raced(players, keys, block.games) if self.noisy else self.against.tallies(players)
        counts = list(np.array([list(map(self.counts, row)) for row in played]))
        if self.noisy:
            return counts
        self._known.update(zip(new, counts, strict=True))
        return [self._known[each] for each in candidates]

    def counts(self, tally: Tally) -> list[float]:
        """The row of counts for one opponent."""
        if tally.exact:
            won, possible = round(tally.exact["p1_share"] * _EXACT_SCALE), _EXACT_SCALE
        else:
            won, possible = tally.parts_won(), tally.parts_at_stake()
        ratios = (self.job.game.ratio(tally, name) if possible else (0, 0) for name in self.metrics)
        return [won, possible, *(possible * part for ratio in ratios for part in ratio)]

    def _check_finishing(self) -> None:
        """Stop before hours go into games that decide nothing."""
        game, middle = self.job.game, self.job.player(self.middle)
        matches = [
            game.match((middle, other), 0, 2 if game.is_slow(other) else 20)
            for other, _ in (self.pool[:8] if self.noisy else ())
        ]
        tallies = play(self.against.playable, matches, Workers())
        if sum(tally.games * (2 * tally.read("infinite").value - 1) for tally in tallies) > 0:
            raise UserError(f"Most games against this pool are unfinished{game.finishing_advice}")

    def values(self, counts: Floats) -> dict[str, float]:
        """Both win shares, and each metric as the ratio of its weighted means."""
        means, weights = counts / counts[:, _POSSIBLE, None], self.against.weights
        shares = counts[:, _WON] / counts[:, _POSSIBLE]
        values = {"win_share": float(np.average(shares, weights=weights)), "worst": float(shares.min())}
        parts = (weights @ means[:, _METRICS:]).reshape(-1, 2).tolist()
        return values | {name: top / (bottom or 1) for name, (top, bottom) in zip(self.metrics, parts, strict=True)}

    def score(self, candidate: Candidate, counts: Floats) -> float:
        values = self._values[candidate] = self.values(counts)
        return values["worst" if self.job.objectives[0].name == "worst" else "win_share"]

    def objectives(self, candidate: Candidate) -> tuple[float, ...]:
        return tuple(sign * self._values[candidate][name] for name, sign in self.job.objectives)

    def facts(self, candidate: Candidate) -> dict[str, Any]:
        objectives = self.job.objectives
        return {name: self._values[candidate][name] for name, _ in objectives} if len(objectives) > 1 else {}

    def games(self, counts: Floats) -> int:
        return int(counts[:, _POSSIBLE].sum()) // parts_of_a_win(self.job.game.seats) if self.noisy else 0
