"""The search for the best set: generations on the pace, estimates of a shortlist, and exact shares of the leaders."""

import itertools
import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import farkle_chance, is_unbounded, mean_turn
from engine.farkle.personas.answer import Answer, answer_shares
from engine.farkle.rules import Rules
from engine.statistics import Estimate
from engine.threads import cores
from evolve.evolution.champion import play_matchups
from evolve.evolution.dice.estimate import clock, estimated_share, pace
from evolve.evolution.dice.genome import DiceGenome
from evolve.evolution.results import DiceResult, Matchup, RankedSet
from evolve.evolution.search import conclude, follow, search_loop
from evolve.evolution.settings import Job
from evolve.evolution.words import mean_turn_sentence, search_sentence
from evolve.files.names import set_words
from evolve.files.persona_file import Player
from evolve.games.game import stated_columns
from evolve.runs.journal import Journal
from evolve.runs.session import Session
from evolve.search.loop import Entry
from evolve.search.problem import Block, Measured, Problem
from evolve.search.space import Candidate

LEADERS_FOLDER = "leaders"
SHOWN = 10  # sets
_MORE = 2  # sets at a time, past the leaders
_MOST_MEASURED = 3  # times the leaders
_TIE = 1e-9  # of two win shares
Found = TypeVar("Found")


def _shares(answer: Answer, rules: Rules, dice: DiceSet) -> list[float]:
    return answer_shares(replace(answer, dice=dice), rules)


def _mean_turn(rules: Rules, dice: DiceSet) -> float:
    return math.inf if is_unbounded(rules, dice) else mean_turn(rules, dice)


class SetProblem(Problem):
    """A set's fitness is its pace, which has no noise and is worked out once."""

    def __init__(self, job: Job, session: Session) -> None:
        self.genome, self.rules = cast(DiceGenome, job.genome), job.settings.rules
        self.space, self.workers = self.genome.space, session.workers(job.settings)
        self.paces: dict[Candidate, float] = {}

    def each(self, work: Callable[[Rules, DiceSet], Found], sets: Sequence[Candidate]) -> Iterator[Found]:
        self.workers.expect(1.0, __name__, is_compiled=True)  # threads keep the cores busy, so it never calls for Ray
        return self.workers.map(work, self.rules, map(self.genome.space.merged, sets))

    def stored(self, ids: Iterable[str]) -> Candidate:
        """A set from a journal, in whatever order that lists its dice."""
        return self.genome.space.candidate(self.genome.space.kinds(ids))

    def remember(self, entry: Entry) -> Entry:
        self.paces |= {self.stored(ids): fitness for ids, fitness, _ in entry["population"]}
        return entry

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        return False

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> list[float]:
        new = [each for each in candidates if each not in self.paces]
        self.paces.update(zip(new, self.each(pace, new), strict=True))
        return [self.paces[each] for each in candidates]

    def score(self, candidate: Candidate, counts: float) -> float:
        return counts

    def games(self, counts: float) -> int:
        return 0


class _Leaders:
    """Their exact shares have a journal of their own, so that a resumed run works none of them out again."""

    def __init__(self, job: Job, problem: SetProblem, session: Session) -> None:
        self.problem, self.session, self._space = problem, session, problem.genome.space
        self._starts, self._weights = [*map(self._space.decode, job.spec.starts)], [each.weight for each in job.pool]
        (folder := session.run.folder / LEADERS_FOLDER).mkdir(exist_ok=True)
        self._journal = Journal(folder)
        self.shares = {problem.stored(each["population"][0][0]): each["shares"] for each in self._journal.entries()}
        self._means: dict[Candidate, float] = {}
        self._estimates: dict[Candidate, float] = {}

    def _share(self, candidate: Candidate) -> float:
        return float(np.average(self.shares[candidate], weights=self._weights))

    def _each(
        self, task: str, work: Callable[[Rules, DiceSet], Found], sets: Iterable[Candidate], known: Container[Candidate]
    ) -> Iterator[tuple[Candidate, Found]]:
        """Work on the sets that are not `known`, as many at a time as there are workers."""
        new = [each for each in dict.fromkeys(sets) if each not in known]
        at_once = max(self.problem.workers.count, cores())
        for start in range(0, len(new), at_once):
            self.session.progress(task, start / len(new), f"{start} of {len(new)}")
            yield from zip(batch := new[start : start + at_once], self.problem.each(work, batch), strict=True)

    def shortlist(self) -> list[Candidate]:
        """The sets with the best pace and those that the search started from, by their estimated share."""
        genome, paces = self.problem.genome, self.problem.paces
        sets = sorted(paces, key=paces.__getitem__, reverse=True)[: max(genome.shortlist, genome.leaders)]
        work = partial(estimated_share, prizes=clock(genome.answer(()), self.problem.rules).tolist())
        self._estimates.update(self._each("Estimating the shortlist", work, [*sets, *self._starts], {}))
        return sorted(self._estimates, key=self._estimates.__getitem__, reverse=True)

    def _measure(self, sets: Iterable[Candidate]) -> None:
        work = partial(_shares, self.problem.genome.answer(()))
        for candidate, shares in self._each("Working out the leaders exactly", work, sets, self.shares):
            self.shares[candidate] = shares
            entry = {"generation": self._journal.generations + 1, "metrics": {}, "shares": shares}
            self._journal.append(entry | {"population": [[list(candidate), self._share(candidate), 0]]}, {})

    def _finalists(self, ranked: Sequence[Candidate]) -> Sequence[Candidate]:
        """Measure the leaders, and further sets while the largest error of an estimate so far could give one a place.

        Swaps look for the best set alone, so the other places are fought for only if every set was screened.
        """
        estimates, count = self._estimates, self.problem.genome.leaders
        places = min(count, SHOWN) if len(self.problem.paces) == self._space.grid_size else 1
        most = min(_MOST_MEASURED * count, len(ranked))
        while True:
            self._measure(measured := ranked[:count])
            error = max(self._share(each) - estimates[each] for each in measured)
            if count >= most or estimates[ranked[count]] + error <= sorted(map(self._share, measured))[-places] + _TIE:
                return measured
            count += _MORE

    def _highest_mean(self, sets: Sequence[Candidate]) -> Candidate:
        self._means.update(self._each("Looking for the best mean turn", _mean_turn, sets, self._means))
        return max(sets, key=self._means.__getitem__)

    def _best_mean_turn(self, shortlist: Sequence[Candidate]) -> Candidate:
        """Climb to it from the shortlist's best, by swapping in any kind of die that the shortlist holds."""
        space, best, before = self._space, self._highest_mean(shortlist), None
        kinds = sorted(set(itertools.chain(*map(space.kinds, shortlist))))
        while best != before:
            swapped = map(space.candidate, space.swaps(space.kinds(best), kinds))
            best, before = self._highest_mean([best, *swapped]), best
        return best

    def _row(self, candidate: Candidate, rank: int) -> RankedSet:
        mean = self._means[candidate]
        return RankedSet(
            rank=rank,
            dice=list(candidate),
            win_share=self._share(candidate),
            mean_turn=mean if math.isfinite(mean) else None,
            farkle_chance=farkle_chance(self.problem.rules, self._space.merged(candidate)),
            estimate=self._estimates.get(candidate),
        )

    def ranked(self, shortlist: Sequence[Candidate]) -> list[RankedSet]:
        """The finalists, the set with the best mean turn and the starts, by their exact shares."""
        finalists, by_mean = self._finalists(shortlist), self._best_mean_turn(shortlist)
        self._measure(further := [by_mean, *self._starts])
        # Where sets win equally often, as those that always do, the higher mean turn leads.
        merit = {each: (round(self._share(each) / _TIE), self._means[each]) for each in (*finalists, *further)}
        best = sorted(merit, key=merit.__getitem__, reverse=True)
        return [self._row(each, 1 + sum(other[0] > merit[each][0] for other in merit.values())) for each in best]


def _matchups(shares: Sequence[float], job: Job, champion: Player[Any], session: Session) -> list[Matchup]:
    """Exact shares have no luck in them, so only the held-out opponents are played."""
    exact = [
        Matchup(name=player.name, role="pool", weight=weight, win_share=Estimate.known(share), exact_win_share=share)
        for (player, weight), share in zip(job.pool, shares, strict=True)
    ]
    return exact + (play_matchups(job._replace(pool=()), champion, session) if job.holdout else [])


def choose_dice(job: Job, session: Session) -> DiceResult:
    problem = SetProblem(job, session)
    loop, leaders = search_loop(job, problem, session), _Leaders(job, problem, session)

    def status(entry: Entry) -> str:
        return f"{len(problem.paces):,} sets, best so far {set_words(next(iter(loop.top)))}"

    follow(job, loop, map(problem.remember, loop.entries()), status, session)
    sets = leaders.ranked(shortlist := leaders.shortlist())
    rows = [each.as_json() | {"dice": set_words(each.dice)} for each in sets]
    session.run.write_table("sets", list(rows))
    session.run.write_csv("sets.csv", (row | stated_columns(job.game, loop.seed) for row in rows))
    finalists = [Measured(tuple(each.dice), each.win_share, each.win_share, 0) for each in sets]
    measure = partial(_matchups, leaders.shares[finalists[0].candidate])
    result = DiceResult(
        **vars(conclude(job, loop, finalists, session, measure)),
        dice=sets[0].dice,
        mean_turn=sets[0].mean_turn,
        farkle_chance=sets[0].farkle_chance,
        sets=sets[:SHOWN],
        best_mean_turn_set=max(sets, key=lambda each: math.inf if each.mean_turn is None else each.mean_turn),
        sets_possible=problem.space.grid_size,
        sets_screened=len(problem.paces),
        sets_shortlisted=len(shortlist),
        sets_measured=len(sets),
    )
    return replace(result, sentences=[search_sentence(result), mean_turn_sentence(result)])
