"""Fitness: the win share against each member of a pool, over both seats."""

import math
from collections.abc import Sequence

import numpy as np

from engine.compiled import Ints
from engine.errors import UserError
from engine.random import stream
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.games.farkle import CandidateGame, has_class, pool_match
from evolve.matches.scheduler import Match, play
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate
from evolve.settings.pool import Member

# A candidate's counts have a row for each opponent, with the half wins that were won and that were possible.
_WON, _POSSIBLE = range(2)
_EXACT_SCALE = 10**12


class PoolProblem(Problem):
    def __init__(self, job: Job, session: Session) -> None:
        settings = self.settings = job.settings
        self.job, self.space, self.noisy = job, job.spec.space, settings.fitness == "simulate"
        self.game = CandidateGame(settings.setup, settings.root, (each.player for each in job.pool), session.watcher)
        self.opponents = list(job.pool)
        self._known: dict[Candidate, Ints] = {}
        self.workers = session.workers(settings)

    def expect_search(self) -> None:
        """Tell the workers roughly how long the whole search takes on one core."""
        job, settings, middle = self.job, self.settings, self._player(self.space.decode([0.5] * len(self.space.genes)))
        assert settings.games and settings.generations
        games = settings.games * (1 if job.algorithm.exhaustive else (settings.racing + 1) / 2)
        pool = tuple(each.player for each in job.pool)
        simulated = [Match({}, (middle, other), True, 0, range(job.games_against(other, int(games)))) for other in pool]
        matches = simulated if self.noisy else [pool_match(middle, pool)]
        candidates = self.space.grid_size if job.algorithm.exhaustive else settings.generations * job.spec.population
        seconds = min(candidates * sum(map(self.game.work, matches)) / 1e6, settings.stop.seconds or math.inf)
        self.workers.expect(seconds, __name__, all(map(self.game.is_compiled, matches)))

    def _player(self, candidate: Candidate, name: str = "a candidate") -> Player:
        return Player(name, self.settings.genome.persona(candidate))

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        return self.noisy

    def begin(self, leaders: Sequence[Candidate]) -> None:
        settings = self.settings
        joined = range(settings.league_every, len(leaders) + 1, settings.league_every)[-settings.league_size :]
        league = (Member(self._player(leaders[number - 1], f"the leader of generation {number}")) for number in joined)
        opponents = [*self.job.pool, *(league if settings.league else ())]
        if opponents != self.opponents or len(self._known) > 20_000:
            self.opponents, self._known = opponents, {}

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> Sequence[Ints]:
        return self._simulate(candidates, block) if self.noisy else self._work_out(candidates)

    def _work_out(self, candidates: Sequence[Candidate]) -> list[Ints]:
        new = [each for each in candidates if each not in self._known]
        pool = tuple(each.player for each in self.opponents)
        tallies = play(self.game, [pool_match(self._player(each), pool) for each in new], self.workers)
        for each, tally in zip(new, tallies, strict=True):
            shares = tally.exact.values()
            self._known[each] = np.array([[round(share * _EXACT_SCALE), _EXACT_SCALE] for share in shares])
        return [self._known[each] for each in candidates]

    def _simulate(self, candidates: Sequence[Candidate], block: Block) -> list[Ints]:
        rounds = []
        for row, (other, _) in enumerate(self.opponents):
            ends = (self.job.games_against(other, games) // 2 * 2 for games in (block.games.start, block.games.stop))
            rounds.append((other, stream(self.settings.fixed_seed, block.purpose, block.generation, row), range(*ends)))
        matches = [
            Match({}, (player, other), True, key, games)
            for player in map(self._player, candidates)
            for other, key, games in rounds
        ]
        counts = [[tally.half_wins(), 2 * tally.games] for tally in play(self.game, matches, self.workers)]
        return list(np.reshape(counts, (len(candidates), len(rounds), 2)))

    def check_finishing(self) -> None:
        """Stop before hours go into games that decide nothing."""
        middle = self._player(self.space.decode([0.5] * len(self.space.genes)))
        matches = [
            Match({}, (middle, other), False, stream(0, "probe"), range(1 if has_class([other]) else 20))
            for other, _ in (self.job.pool[:8] if self.noisy else ())
        ]
        tallies = play(self.game, matches, Workers())
        if sum(tally.games * (2 * tally.read("infinite").value - 1) for tally in tallies) > 0:
            raise UserError(
                f"Most games against this pool are unfinished after turn_limit={self.settings.turn_limit} turns, so "
                "there is nothing to evolve for. Raise turn_limit, or lower the target or the minimums."
            )

    def score(self, candidate: Candidate, counts: Ints) -> float:
        shares, weights = counts[:, _WON] / counts[:, _POSSIBLE], [each.weight for each in self.opponents]
        return float(shares.min() if self.settings.objective == "worst" else np.average(shares, weights=weights))

    def games(self, counts: Ints) -> int:
        return int(counts[:, _POSSIBLE].sum()) // 2 if self.noisy else 0
