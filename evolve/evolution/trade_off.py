"""Evolution for two or three objectives at once. It knows no game.

The search keeps the candidates that nothing beat in their generation. With noise, many of those were only lucky, so
the front is chosen on new games that all of them share. Its members then play fresh games, and one that another now
beats is dropped.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.budget import FRONT_FIELD, FRONT_GAMES
from evolve.evolution.champion import evolved_text
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.results import BuiltIn, FrontMember, Placed, TradeOffResult
from evolve.evolution.search import conclude, follow, search_loop, write_rows
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.files.write import write_text
from evolve.output.terminal import rounded
from evolve.runs.session import Session
from evolve.search.loop import Entry, Search
from evolve.search.pareto import hypervolume, thinned, undominated
from evolve.search.problem import Block, Measured, race
from evolve.search.space import Candidate

FRONT_FOLDER = "front"


def _signed(job: Job, value: Callable[[str], float]) -> list[float]:
    return [sign * value(name) for name, sign in job.objectives]


class _Archive:
    """The candidates that were on their generation's front."""

    def __init__(self, job: Job, loop: Search) -> None:
        self._job, self._loop, self._most = job, loop, FRONT_FIELD * job.spec.population
        self.reference: list[float] = []  # of the hypervolume: the first generation's worst values
        self._recent: list[Candidate] = []
        self._best: dict[Candidate, list[float]] = {}  # the front of all that was ever measured, luck included

    def _add(self, entry: Entry) -> list[list[float]]:
        """Return the front that the algorithm has now."""
        values = [_signed(self._job, facts.__getitem__) for facts in entry["facts"]]
        self.reference = self.reference or np.min(values, axis=0).tolist()
        front = {tuple(entry["population"][at][0]): values[at] for at in undominated(values)}
        seen = list((self._best | front).items())
        self._recent = list(dict.fromkeys([*front, *self._recent]))[: self._most]
        self._best = dict(seen[at] for at in undominated([own for _, own in seen]))
        # An algorithm without a population of its own has found all that it ever measured.
        return list((front if self._job.algorithm.needs_fronts else self._best).values())

    def entries(self) -> Iterator[Entry]:
        for entry in self._loop.stored():
            self._add(entry)
            yield entry
        while not self._loop.ending:
            entry, state = self._loop.step()
            front = self._add(entry)
            entry["metrics"] |= {"hypervolume": hypervolume(front, self.reference), "front_size": len(front)}
            yield self._loop.store(entry, state)

    def choose(self) -> list[Measured]:
        """Return the front of the recent and the best candidates, on new games that all of them share."""
        loop, spec, best = self._loop, self._job.spec, list(self._best)
        field = [*self._recent, *(best[:: -(-len(best) // self._most)]), *map(spec.space.decode, spec.starts)]
        loop.problem.begin(loop.leaders)
        ranked = race(loop.problem, field, Block("final", 0, range(FRONT_GAMES * loop.games)), 1)
        loop.played += sum(each.games for each in ranked)
        front = [ranked[at] for at in undominated([each.objectives for each in ranked])]
        return [front[at] for at in thinned([each.objectives for each in front], spec.population)]


def _status(entry: Entry) -> str:
    return f"generation {entry['generation']}, {entry['metrics']['front_size']} on the front"


def _places(
    problem: PoolProblem, players: Sequence[Player[Any]], games: int, task: str, session: Session
) -> list[Placed]:
    """Return each player's objectives, exact or from games that had no part in the search."""
    job, places = problem.job, []
    seeds = [stream(job.settings.fixed_seed, "front", at) for at in range(len(job.pool))] if problem.noisy else None
    for own in job.against(job.pool, session, seeds, games).tallies(players, session.reporter(task)):
        values = problem.values(np.array(list(map(problem.counts, own))))
        share = weighted_mean([each.read("p1_share") for each in own], [each.weight for each in job.pool])
        places.append(Placed(values={name: values[name] for name, _ in job.objectives}, win_share=share))
    return places


def _write_front(job: Job, members: Iterable[tuple[Candidate, Placed]], session: Session) -> list[FrontMember]:
    folder = session.run.folder / FRONT_FOLDER
    earlier, front, rows = set(folder.glob("front-*.yaml")), [], []
    for rank, (candidate, place) in enumerate(members, 1):
        facts, genes = {name: rounded(place.value(name), 6) for name in place.values}, job.spec.space.named(candidate)
        text = evolved_text(job, job.player(candidate), front_rank=rank, **facts)
        earlier.discard(path := write_text(folder / f"front-{rank:02}.yaml", text))
        front.append(FrontMember(**vars(place), file=path, genes=genes))
        rows.append({"rank": rank, "file": f"{FRONT_FOLDER}/{path.name}", **place.as_json(), **genes})
    for path in earlier:  # of an earlier end of this run
        path.unlink()
    session.run.write_table("front", list(rows))
    write_rows(job, "front.csv", rows, session)
    return front


def trade_off(job: Job, session: Session) -> TradeOffResult:
    (problem := PoolProblem(job, session)).prepare()
    loop = search_loop(job, problem, session, racing=1)  # halving needs one order, which a front does not have
    archive, games = _Archive(job, loop), job.settings.fresh_games or 0
    follow(job, loop, archive.entries(), _status, session)

    session.progress("Choosing the front", None)
    chosen = archive.choose()
    players = [job.player(each.candidate) for each in chosen]
    places = _places(problem, players, games, "Measuring the front again", session)
    kept = undominated([_signed(job, each.value) for each in places])
    front = _write_front(job, ((chosen[at].candidate, places[at]) for at in kept), session)

    usual = [job.game.player(job.game.stored_player(each), "persona") for each in job.game.usual_pool()]
    places = _places(problem, usual, max(games // 4, 1), "Measuring the built-in players", session)
    built_in = [BuiltIn(**vars(place), name=player.name) for player, place in zip(usual, places, strict=True)]
    write_rows(job, "built_in.csv", [{"name": each.name} | each.as_json() for each in built_in], session)
    return TradeOffResult(
        **vars(conclude(job, loop, [chosen[at] for at in kept], session)),
        front=front,
        objectives={name: "more" if sign > 0 else "less" for name, sign in job.objectives},
        built_in=built_in,
        dropped=len(chosen) - len(kept),
        hypervolume_reference={
            name: sign * value for (name, sign), value in zip(job.objectives, archive.reference, strict=True)
        },
        front_hypervolume=hypervolume([_signed(job, each.value) for each in front], archive.reference),
    )
