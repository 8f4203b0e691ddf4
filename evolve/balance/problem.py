"""Measuring rule sets by self-play, on the workers.

A search measures its candidates. The effects are its winner with one setting changed at a time, all on the same games.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np

from engine.random import stream
from engine.statistics import Estimate
from evolve.balance.goals import Evaluation, Metric, Side
from evolve.balance.settings import Job
from evolve.matches.scheduler import Match, Progress, play
from evolve.matches.tally import Tally
from evolve.output.terminal import rounded
from evolve.runtime.workers import Workers
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, changed

_SLOWER = 10  # a side match that costs this many times the main one is slow
_WATCHED = 0.2  # of the games of a slow side match
_MOST_KNOWN = 100_000
_Pairing = tuple[Candidate, Side | None]
_EFFECT_GAMES = 4  # times those of a search's first round


def search_seconds(job: Job) -> float:
    """Roughly how long the whole search takes on one core."""
    settings, free = job.settings, job.space.free
    assert settings.games and settings.fresh_games
    tried = free.grid_size if job.algorithm.exhaustive else job.rounds * min(settings.population, free.grid_size)
    games = (tried * settings.racing + 32 * settings.finalists) * settings.games + settings.top * settings.fresh_games
    match = job.match(free.decode(job.space.start))
    work = job.playable.work(match._replace(games=range(games))) + min(tried, free.grid_size) * job.playable.set_up(
        match
    )
    return work * (1 + sum(1 if side.seats and not side.players else 10 for side in job.ideal.sides)) / 1e6


class RulesProblem(Problem):
    def __init__(self, job: Job, workers: Workers) -> None:
        self.job, self.playable, self.workers, self.space = job, job.playable, workers, job.space.free
        self._exact: dict[_Pairing, Mapping[str, float]] = {}
        self._scored: dict[Candidate, Evaluation] = {}
        workers.expect(search_seconds(job), is_compiled=job.playable.is_compiled(job.match(job.possible)))

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        return not all(
            goal.statistic == "mean" and goal.number in self.job.exact_names(self.job.match(each, goal.side))
            for each in candidates
            for goal in self.job.ideal.goals
        )

    def allows(self, candidate: Candidate) -> bool:
        return self.job.obstacle(candidate) is None

    def begin(self, leaders: Sequence[Candidate]) -> None:
        self._scored = {}
        self._exact = self._exact if len(self._exact) < _MOST_KNOWN else {}

    def _is_slow(self, candidate: Candidate, side: Side | None) -> bool:
        main, other = (self.playable.cost(self.job.match(candidate, each)) for each in (None, side))
        return bool(side and (side.is_watched or (side.players and other > _SLOWER * main)))

    def _match(self, pairing: _Pairing, block: Block) -> Match:
        settings, side, match = self.job.settings, pairing[1], self.job.match(*pairing)
        share = settings.slow_games if self._is_slow(*pairing) else 1
        share *= _WATCHED if side and side.is_watched else 1
        # Whole pairs or deals, and at least one more each time that a race doubles the games.
        ends, unit = (block.games.start, block.games.stop), max(match.games_per_deal, 2)
        start, stop = (unit * max(round(end * share / unit), (end // 2).bit_length()) for end in ends)
        place = self.job.ideal.sides.index(side) + 1 if side else 0
        key = stream(settings.fixed_seed, block.purpose, block.generation, place)
        return match._replace(key=key, games=range(start, max(stop, start + unit)))

    def _tallies(self, pairings: Sequence[_Pairing], block: Block, progress: Progress) -> dict[_Pairing, Tally]:
        matches = {pairing: self._match(pairing, block) for pairing in pairings}
        watched = {key: matches.pop(key) for key in list(matches) if key[1] and key[1].is_watched}
        seen = play(self.job.spectator, list(watched.values()), self.workers, progress) if self.job.spectator else []
        new = [key for key, match in matches.items() if key not in self._exact and self.job.exact_names(match)]
        exact = play(self.playable, [matches[key]._replace(exact=True) for key in new], self.workers, progress)
        self._exact |= {key: tally.exact for key, tally in zip(new, exact, strict=True)}
        tallies = zip(matches, play(self.playable, list(matches.values()), self.workers, progress), strict=True)
        found = {key: replace(tally, exact=self._exact.get(key, {})) for key, tally in tallies}
        return found | dict(zip(watched, seen, strict=True))

    def _is_promising(self, main: Tally) -> bool:
        """With few games, bad luck alone could put a fair game beyond the screen."""
        readings = ((goal, goal.read(main)) for goal in self.job.ideal.goals if not goal.side)
        screen = self.job.settings.screen
        return all(goal.miss(each.value) <= screen or goal.may_be_met(each) for goal, each in readings)

    def evaluate(
        self, candidates: Sequence[Candidate], block: Block, progress: Progress = lambda done: None
    ) -> list[Evaluation]:
        """In the search's own rounds, slow side matches are kept for candidates whose main match shows promise."""
        searching, sides = block.purpose in ("fitness", "final"), self.job.ideal.sides
        sides = sides if self.job.scorer.reads_sides or not searching else []
        half = 0.5 if sides else 1
        tallies = self._tallies([(each, None) for each in candidates], block, lambda done: progress(done * half))
        more = [
            (each, side)
            for each in candidates
            for side in sides
            if block.purpose != "fitness" or not self._is_slow(each, side) or self._is_promising(tallies[each, None])
        ]
        tallies |= self._tallies(more, block, lambda done: progress((1 + done) / 2))
        return [
            Evaluation(tallies[each, None], {side: tallies[each, side] for side in sides if (each, side) in tallies})
            for each in candidates
        ]

    def score(self, candidate: Candidate, counts: Evaluation) -> float:
        self._scored[candidate] = counts
        return self.job.scorer.score(self.job.ideal, counts, self.job.space.change(candidate))

    def games(self, counts: Evaluation) -> int:
        return counts.games

    def facts(self, candidate: Candidate) -> dict[str, Any]:
        readings = {metric.name: self._scored[candidate].read(metric) for metric in self.job.ideal.metrics}
        return {self.job.column(name): reading and rounded(reading.value, 6) for name, reading in readings.items()}


class Effect(NamedTuple):
    setting: str
    value: Any
    is_winner: bool
    evaluation: Evaluation

    def read(self, metric: Metric) -> Estimate:
        reading = self.evaluation.read(metric)
        assert reading, "effects are measured on every side match"
        return reading


def by_setting(effects: Sequence[Effect]) -> dict[str, list[Effect]]:
    return {name: list(group) for name, group in groupby(effects, lambda each: each.setting)}


def measure_effects(problem: RulesProblem, winner: Candidate, progress: Progress) -> list[Effect]:
    settings, tried = problem.job.settings, []
    assert settings.games
    for index, gene in enumerate(problem.space.genes if settings.effects else ()):
        spread = np.linspace(0, len(gene.values) - 1, settings.effects).round().astype(int).tolist()
        for place in sorted({*spread, gene.values.index(winner[index])}):
            if problem.allows(candidate := changed(winner, index, gene.values[place])):
                tried.append((gene.name, gene.values[place], candidate))
    distinct = list(dict.fromkeys(candidate for _, _, candidate in tried))
    block = Block("effects", 0, range(_EFFECT_GAMES * settings.games))
    evaluations = dict(zip(distinct, problem.evaluate(distinct, block, progress), strict=True))
    return [Effect(name, value, candidate == winner, evaluations[candidate]) for name, value, candidate in tried]


def effect_rows(job: Job, effects: Sequence[Effect]) -> Iterator[dict[str, Any]]:
    for each, metric in product(effects, job.ideal.metrics):
        row = {"setting": each.setting, "setting_value": job.cast.label(each.value), "winner": each.is_winner}
        yield row | {"metric": metric.name, **each.read(metric)._asdict()}


def hints(job: Job, winner: Candidate, effects: Sequence[Effect], off: Sequence[str]) -> list[str]:
    """Name the settings that may move each missed goal most, and the ranges at whose ends the winner lies."""
    lines = []
    for metric in (each for each in job.ideal.goals if each.name in off):
        readings = {name: [each.read(metric) for each in group] for name, group in by_setting(effects).items()}
        # Only what the intervals leave of a span counts, so that noise is never taken for an effect.
        spans = {name: max(r.low for r in each) - min(r.high for r in each) for name, each in readings.items()}
        if (surest := max(spans.values(), default=0)) > 0:
            widest = {name: max(r.high for r in each) - min(r.low for r in each) for name, each in readings.items()}
            lines.append(f"{' or '.join(name for name in spans if widest[name] >= surest)} moves {metric.name} most.")
        elif spans:
            lines.append(f"No free setting clearly moves {metric.name} by itself.")
    edges = [
        gene.name
        for gene, value in zip(job.space.free.genes, winner, strict=True)
        if isinstance(value, int | float)
        and len(gene.values) > 2
        and value
        and value in (gene.values[0], gene.values[-1])
    ]
    lines += [f"At the end of their ranges: {', '.join(edges)}."] if edges else []
    more = "" if job.algorithm.exhaustive else "search longer, "
    return [*lines, f"To get nearer, {more}widen the space or loosen the ideal."]
