"""Checking a champion against its genes' bounds, and searching past those that may move."""

from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.objectives import SHARES
from evolve.evolution.results import BoundHit
from evolve.evolution.settings import Job
from evolve.games.game import is_exact
from evolve.runs.session import Session
from evolve.search.algorithms import SearchSpec
from evolve.search.algorithms.line import LineSearch
from evolve.search.bounds import Hit, bounds_hit, sure_gain, widened
from evolve.search.loop import MOST_RACING, Search, Stop, own_journal
from evolve.search.space import Candidate, Space, changed

_MOST_WIDENINGS = 4  # each makes a range up to three times as long
_LEAST_GAMES = 1000
_NEAR = 0.05  # of a range
_EARLY_ROUNDS = 2  # of a scan's race at mixed tables


class Bounded(NamedTuple):
    winner: Candidate
    at_bounds: list[str]  # the genes
    hits: list[BoundHit] | None  # None: the bounds cannot be checked
    widened: list[str]  # the settings that move the bounds as far as the search did
    steps: list[dict[str, Any]]  # a row for each scan of the wider search
    games: int  # that the wider search played


class _Judge(PoolProblem):
    """The pool without any league, for candidates that may lie outside the genome's bounds."""

    def __init__(self, job: Job, exact: bool, session: Session) -> None:
        settings = replace(job.settings, fitness="exact" if exact else "simulate", league=False)
        super().__init__(job._replace(settings=settings, objectives=job.objectives[:1]), session)
        self.first_games = max(settings.games or 0, _LEAST_GAMES)

    def allows(self, candidate: Candidate) -> bool:
        return self.job.genome.allows(candidate)


def _ends(space: Space) -> dict[str, int]:
    """Return every bound under the name of its setting."""
    sides = {"low": 0, "high": -1}
    return {f"genome.genes.{gene.name}.{side}": gene.values[end] for gene in space.genes for side, end in sides.items()}


def _row(space: Space, hit: Hit) -> BoundHit:
    gene, side = space.genes[hit.bound.place].name, hit.bound.side
    key = f"genome.genes.{gene}.{side}"
    setting = f"{key}={hit.bound.beyond[-1]}"
    return BoundHit(gene=gene, side=side, bound=_ends(space)[key], value=hit.value, gain=hit.gain, setting=setting)


def _line_search(judge: _Judge, start: Candidate, session: Session) -> Search:
    """Games at mixed tables are slow, and most values of a scan are far off. So there a race starts on fewer games."""
    early = _EARLY_ROUNDS if judge.against.seating else 0
    space, racing = judge.space, min(judge.settings.racing + early, MOST_RACING)
    settings, games = replace(judge.settings, stop=Stop(None, None, 0), racing=racing), 2 * judge.first_games
    journal = own_journal(session.run.folder / "widening", (start, space, judge.noisy))
    spec = SearchSpec(space, 0, [space.encode(space.named(start))])
    return Search(
        judge, LineSearch("line"), spec, settings, journal,
        seed=settings.fixed_seed, generations=0, games=games >> early, final_games=games,
    )  # fmt: skip


def _check(job: Job, judge: _Judge, winner: Candidate, session: Session) -> Bounded:
    steps, played = list[dict[str, Any]](), 0
    hits = bounds_hit(judge, winner, 2 * judge.first_games)
    for number in range(1, _MOST_WIDENINGS + 1):
        hits_by_name = {f"{judge.space.genes[hit.bound.place].name}.{hit.bound.side}": hit for hit in hits}
        loose = [hit for name, hit in hits_by_name.items() if name not in job.settings.firm_bounds]
        if not (loose and job.settings.widen) or job.settings.budget.games:
            break
        judge.space = widened(judge.space, loose)
        search = _line_search(judge, changed(winner, loose[0].bound.place, loose[0].value), session)
        for entry in search.entries():
            genes, fitness, games = entry["population"][0]
            step = {"round": number, "scan": entry["generation"], "fitness": fitness, "games": games}
            steps.append(step | judge.space.named(genes))
            session.progress("Searching past the bounds", search.share_done(entry["generation"]), f"best {fitness:.2%}")
        found = search.final()[0].candidate
        winner = found if sure_gain(judge, found, winner, 4 * judge.first_games) else winner
        hits, played = bounds_hit(judge, winner, 2 * judge.first_games), played + search.played
    rows, before = [_row(judge.space, hit) for hit in hits], _ends(job.spec.space)
    moved = [f"{key}={end}" for key, end in _ends(judge.space).items() if end != before[key]]
    return Bounded(winner, list(dict.fromkeys(row.gene for row in rows)), rows, moved, steps, played)


def _near_ends(space: Space, winner: Candidate) -> list[str]:
    """Return the genes that lie near an end of their range, which is all that can be said without going past it."""
    return [
        gene.name
        for gene, value in zip(space.genes, winner, strict=True)
        if gene.is_numeric
        and min(value - gene.values[0], gene.values[-1] - value) < _NEAR * (gene.values[-1] - gene.values[0])
    ]


def check_bounds(job: Job, winner: Candidate, session: Session) -> Bounded:
    """Find the bounds that held the search back, exactly where the rules allow, and pass them if the job says so."""
    if job.genome.name == "weighted":  # only the ratios of weights count, so their ranges hold nothing back
        return Bounded(winner, [], None, [], [], 0)
    if not job.genome.can_widen or job.objectives[0].name not in SHARES:
        return Bounded(winner, _near_ends(job.spec.space, winner), None, [], [], 0)
    session.progress("Checking the bounds", None)
    if is_exact(job.game, "auto", None, (each.player for each in job.pool)):
        try:
            return _check(job, _Judge(job, True, session), winner, session)
        except UserError:
            pass  # a probe and an opponent both bank too seldom for exact odds
    return _check(job, _Judge(job, False, session), winner, session)
