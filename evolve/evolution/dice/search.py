"""The search for the best set: generations on the pace, estimates of a shortlist, and exact shares of the leaders."""

import itertools
import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import farkle_chance, is_unbounded, mean_turn
from engine.farkle.personas.answer import Answer, answer_shares
from engine.farkle.rules import Rules
from engine.threads import cores
from evolve.evolution.champion import measure
from evolve.evolution.dice.estimate import clock, estimated_share, pace
from evolve.evolution.dice.genome import DiceGenome
from evolve.evolution.dice.words import SHOWN, mean_turn_sentence, search_sentence
from evolve.evolution.search import JobSearch, Outcome
from evolve.evolution.settings import Job
from evolve.files.dice_lists import set_words
from evolve.files.persona_file import Player
from evolve.games.game import stated_columns
from evolve.output.terminal import estimate_fields
from evolve.runs.journal import Journal
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.loop import Entry
from evolve.search.problem import Block, Measured, Problem
from evolve.search.space import Candidate

LEADERS_FOLDER = "leaders"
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


class DiceSearch(JobSearch):
    """The exact shares have a journal of their own, so that a resumed run works none of them out again."""

    problem: SetProblem
    has_landscape = False

    def __init__(self, job: Job, session: Session) -> None:
        super().__init__(SetProblem(job, session), job, session)
        self._space, self._weights = self.problem.genome.space, [each.weight for each in job.pool]
        (folder := session.run.folder / LEADERS_FOLDER).mkdir(exist_ok=True)
        self._leaders = Journal(folder)
        self._shares = {self._set(each["population"][0][0]): each["shares"] for each in self._leaders.entries()}
        self._means: dict[Candidate, float] = {}
        self._estimates: dict[Candidate, float] = {}

    def _set(self, stored: Iterable[str]) -> Candidate:
        """In whatever order a journal lists its dice."""
        return self._space.candidate(self._space.kinds(stored))

    def _absorb(self, entry: Entry) -> Entry:
        self.problem.paces |= {self._set(ids): fitness for ids, fitness, _ in entry["population"]}
        return super()._absorb(entry)

    def fitness_label(self) -> str:
        return "pace (% of the target a turn)"

    def marks(self, result: Fields) -> dict[str, float]:
        return {}

    def share_done(self, generation: int) -> float | None:
        return None if self.algorithm.name == "swap" else super().share_done(generation)

    def status(self, entry: Entry) -> str:
        return f"{len(self.problem.paces):,} sets, best so far {set_words(next(iter(self.top)))}"

    def _share(self, candidate: Candidate) -> float:
        return float(np.average(self._shares[candidate], weights=self._weights))

    def _each(
        self, task: str, work: Callable[[Rules, DiceSet], Found], sets: Iterable[Candidate], known: Container[Candidate]
    ) -> Iterator[tuple[Candidate, Found]]:
        """Work on the sets that are not `known`, as many at a time as there are workers."""
        new = [each for each in dict.fromkeys(sets) if each not in known]
        at_once = max(self.problem.workers.count, cores())
        for start in range(0, len(new), at_once):
            self.session.progress(task, start / len(new), f"{start} of {len(new)}")
            yield from zip(batch := new[start : start + at_once], self.problem.each(work, batch), strict=True)

    def _shortlist(self) -> list[Candidate]:
        """The sets with the best pace and those that the search started from, by their estimated share."""
        genome, paces = self.problem.genome, self.problem.paces
        sets = sorted(paces, key=paces.__getitem__, reverse=True)[: max(genome.shortlist, genome.leaders)]
        work = partial(estimated_share, prizes=clock(genome.answer(()), self.problem.rules).tolist())
        starts = map(self._space.decode, self.spec.starts)
        self._estimates.update(self._each("Estimating the shortlist", work, [*sets, *starts], {}))
        return sorted(self._estimates, key=self._estimates.__getitem__, reverse=True)

    def _measure(self, sets: Iterable[Candidate]) -> None:
        work = partial(_shares, self.problem.genome.answer(()))
        for candidate, shares in self._each("Working out the leaders exactly", work, sets, self._shares):
            self._shares[candidate] = shares
            entry = {"generation": self._leaders.generations + 1, "metrics": {}, "shares": shares}
            self._leaders.append(entry | {"population": [[list(candidate), self._share(candidate), 0]]}, {})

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

    def _row(self, candidate: Candidate) -> Fields:
        mean, dice = self._means[candidate], self._space.merged(candidate)
        return {
            "dice": list(candidate),
            "win_share": self._share(candidate),
            "mean_turn": mean if math.isfinite(mean) else None,
            "farkle_chance": farkle_chance(self.problem.rules, dice),
            "estimate": self._estimates.get(candidate),
        }

    def outcome(self) -> Outcome:
        run, shortlist = self.session.run, self._shortlist()
        finalists, by_mean = self._finalists(shortlist), self._best_mean_turn(shortlist)
        self._measure(further := [by_mean, *map(self._space.decode, self.spec.starts)])
        # Where sets win equally often, as those that always do, the higher mean turn leads.
        merit = {each: (round(self._share(each) / _TIE), self._means[each]) for each in (*finalists, *further)}
        best = sorted(merit, key=merit.__getitem__, reverse=True)
        ranks = [1 + sum(other[0] > merit[each][0] for other in merit.values()) for each in best]
        rows = [{"rank": rank, **self._row(each)} for rank, each in zip(ranks, best, strict=True)]
        flat: list[Mapping[str, Any]] = [row | {"dice": set_words(row["dice"])} for row in rows]
        run.write_table("sets", flat)
        run.write_csv("sets.csv", map(partial(dict, **stated_columns(self.job.game, self.seed)), flat))
        fields: Fields = {
            "dice": rows[0]["dice"],
            "mean_turn": rows[0]["mean_turn"],
            "farkle_chance": rows[0]["farkle_chance"],
            "sets": rows[:SHOWN],
            "best_mean_turn_set": rows[best.index(max(best, key=self._means.__getitem__))],
            "sets_possible": self._space.grid_size,
            "sets_screened": len(self.problem.paces),
            "sets_shortlisted": len(shortlist),
            "sets_measured": len(rows),
        }
        fields["sentences"] = [search_sentence(fields), mean_turn_sentence(fields)]
        self._winner = best[0]
        return Outcome(
            [Measured(each, self._share(each), self._share(each), 0) for each in best], self.job.pool, fields
        )

    def measure(self, job: Job, champion: Player[Any]) -> Fields:
        """Exact shares have no luck in them, so only the held-out opponents are played."""
        shares, share = self._shares[self._winner], self._share(self._winner)
        held_out = measure(job._replace(pool=()), champion, self.session) if job.holdout else {"opponents": []}
        rows = [
            {"name": player.name, "role": "pool", "weight": weight, **estimate_fields("win_share", [own] * 3)}
            | {"exact_win_share": own, "games": None, "unfinished": None, "match_seed": None}
            for (player, weight), own in zip(job.pool, shares, strict=True)
        ]
        about = job.game.player_columns([each.player for each in (*job.pool, *job.holdout)])
        opponents = [row | own for row, own in zip([*rows, *held_out["opponents"]], about, strict=True)]
        own = estimate_fields("win_share", [share] * 3) | {"exact_win_share": share}
        return own | held_out | {"worst_win_share": min(shares), "opponents": opponents}

    def from_result(self, result: Fields) -> Mapping[str, float | None]:
        return {name: result[name] for name in ("mean_turn", "farkle_chance", "sets_screened", "sets_measured")}
