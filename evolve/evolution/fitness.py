"""Fitness: the win share against each member of a pool, over both seats, worked out on the workers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.compiled import Ints
from engine.errors import UserError
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import exact_share, new_seats, seats_of
from engine.farkle.position import UNFINISHED
from engine.farkle.rules import Setup
from engine.farkle.simulate.pairing import HALF_WINS, Pairing
from engine.random import stream
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.matches.playing import CLASS_COST, TASK_WORK
from evolve.matches.tasks import blocks, packed
from evolve.runtime.workers import Workers
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate
from evolve.settings.pool import Member

# A tally has a row for each opponent, with the half wins that were won and that were possible.
_WON, _POSSIBLE = range(2)
_EXACT_SCALE = 10**12
_USUAL_TURN = 450  # points; only for sizing tasks
_MOST_DEALS = 100_000
_LEAST_TO_SPLIT = 1_000_000  # below this work, a second task costs a worker more than it evens out
Shared = tuple[Setup, tuple[Persona, ...]]


class _Meeting(NamedTuple):
    """What each candidate plays against one opponent."""

    opponent: int | Persona  # a place in the shared pool, or a member of the league
    key: int
    deals: range
    work: float  # in each deal


class _Trial(NamedTuple):
    candidate: int
    row: int
    persona: Persona
    opponent: int | Persona
    key: int
    deals: range


def _opponent(pool: Sequence[Persona], opponent: int | Persona) -> Persona:
    return pool[opponent] if isinstance(opponent, int) else opponent


def _simulate(shared: Shared, trials: list[_Trial]) -> Ints:
    (setup, pool), counts = shared, []
    for trial in trials:
        played = Pairing(setup, (trial.persona, _opponent(pool, trial.opponent)), True, trial.key).play(trial.deals)
        counts.append([np.bincount(games.result, minlength=4) for games in played])
    won, possible = (np.array(counts) * HALF_WINS).sum(axis=(1, 2)), 2 * np.sum(counts, axis=(1, 2))
    return np.column_stack([[trial[:2] for trial in trials], won, possible])


def _work_out(shared: Shared, task: tuple[Persona, list[int | Persona]]) -> Ints:
    (setup, pool), (persona, opponents) = shared, task
    seats = new_seats(persona, setup)
    shares = [exact_share(seats, seats_of(_opponent(pool, each), setup)) for each in opponents]
    return np.array([[round(share * _EXACT_SCALE), _EXACT_SCALE] for share in shares])


class PoolProblem(Problem):
    def __init__(self, job: Job, pool: Sequence[Member], workers: Workers) -> None:
        self.job, self.settings, self.pool, self.workers = job, job.settings, pool, workers
        self.space, self.noisy = job.spec.space, job.settings.fitness == "simulate"
        self.league: list[Member] = []
        self._shared: Shared = job.settings.setup, tuple(each.player.persona for each in pool)
        self._known: dict[Candidate, Ints] = {}

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        return self.noisy

    def begin(self, leaders: Sequence[Candidate]) -> None:
        settings = self.settings
        joined = range(settings.league_every, len(leaders) + 1, settings.league_every)[-settings.league_size :]
        league = [
            Member(Player(f"leader of generation {generation}", settings.genome.persona(leaders[generation - 1])))
            for generation in (joined if settings.league else ())
        ]
        if league != self.league or len(self._known) > 20_000:
            self.league, self._known = league, {}

    @property
    def _opponents(self) -> list[int | Persona]:
        return [*range(len(self.pool)), *(each.player.persona for each in self.league)]

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> Sequence[Ints]:
        return self._play(candidates, block) if self.noisy else self._work_out(candidates)

    def _work_out(self, candidates: Sequence[Candidate]) -> list[Ints]:
        new = [each for each in candidates if each not in self._known]
        tasks = ((self.settings.genome.persona(each), self._opponents) for each in new)
        self._known.update(zip(new, self.workers.map(_work_out, self._shared, tasks), strict=True))
        return [self._known[each] for each in candidates]

    def _meetings(self, block: Block) -> Iterator[_Meeting]:
        turns = min(2 + 2 * self.settings.rules.target / _USUAL_TURN, self.settings.turn_limit)
        for row, ((player, _), opponent) in enumerate(zip([*self.pool, *self.league], self._opponents, strict=True)):
            ends = (self.job.games_against(player, games) // 2 for games in (block.games.start, block.games.stop))
            key = stream(self.settings.fixed_seed, block.purpose, block.generation, row)
            work = 2 * turns * (CLASS_COST if isinstance(player.persona, Scripted) else 1)
            yield _Meeting(opponent, key, range(*ends), work)

    def _play(self, candidates: Sequence[Candidate], block: Block) -> list[Ints]:
        meetings = list(self._meetings(block))
        each_worker = len(candidates) * sum(len(each.deals) * each.work for each in meetings) / self.workers.count
        most = min(TASK_WORK, each_worker / (2 if each_worker > _LEAST_TO_SPLIT else 1))
        parts = [
            (row, opponent, key, part, len(part) * work)
            for row, (opponent, key, deals, work) in enumerate(meetings)
            for part in blocks(deals, min(most / work, _MOST_DEALS))
        ]
        trials = (
            (_Trial(index, row, persona, opponent, key, part), work)
            for index, persona in enumerate(map(self.settings.genome.persona, candidates))
            for row, opponent, key, part, work in parts
        )
        tallies = np.zeros((len(candidates), len(meetings), 2), np.int64)
        for rows in self.workers.map(_simulate, self._shared, packed(trials, 0.999 * most)):
            np.add.at(tallies, (rows[:, 0], rows[:, 1]), rows[:, 2:])
        return list(tallies)

    def check_finishing(self) -> None:
        """Stop before hours go into games that decide nothing."""
        settings = self.settings
        middle = settings.genome.persona(self.space.decode([0.5] * len(self.space.genes)))
        counts = np.zeros(4, np.int64)
        for player, _ in self.pool[:8] if self.noisy else ():
            pairing = Pairing(settings.setup, (middle, player.persona), True, stream(0, "probe"))
            counts += np.bincount(pairing.play(range(20 if pairing.compiled else 1))[0].result, minlength=4)
        if 2 * counts[UNFINISHED] > counts.sum():
            raise UserError(
                f"Most games against this pool are unfinished after turn_limit={settings.turn_limit} turns, so "
                "there is nothing to evolve for. Raise turn_limit, or lower the target or the minimums."
            )

    def score(self, candidate: Candidate, tally: Ints) -> float:
        shares = tally[:, _WON] / tally[:, _POSSIBLE]
        weights = [each.weight for each in [*self.pool, *self.league]]
        return float(shares.min() if self.settings.objective == "worst" else np.average(shares, weights=weights))

    def games(self, tally: Ints) -> int:
        return int(tally[:, _POSSIBLE].sum()) // 2 if self.noisy else 0
