"""Evolution for two or three objectives at once. It knows no game.

The search keeps the candidates that nothing beat in their generation. With noise, many of those were only lucky, so
the front is chosen on new games that all of them share. Its members then play fresh games, and one that another now
beats is dropped.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.champion import evolved_text
from evolve.evolution.search import Outcome, PoolSearch
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.files.write import write_text
from evolve.games.game import stated_columns
from evolve.output.terminal import estimate_fields, rounded
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.algorithms import State
from evolve.search.loop import Entry
from evolve.search.pareto import hypervolume, thinned, undominated
from evolve.search.problem import Block, Measured, race
from evolve.search.space import Candidate

FRONT_FOLDER = "front"
_FIELD = 4  # the front is chosen from this many populations of recent candidates, and as many of the best ever
_FINAL_GAMES = 16  # times a generation's games
Row = dict[str, Any]


def _draw(folder: Path, objectives: Sequence[Any], front: list[Row], known: list[Row], caption: str) -> None:
    from evolve.plots.searches import front_figure, hypervolume_figure
    from evolve.runs.journal import Journal

    front_figure(folder / "front.png", objectives, front, known, caption)
    hypervolume_figure(folder / "hypervolume.png", Journal(folder).entries(), caption)


class TradeOff(PoolSearch):
    def __init__(self, job: Job, session: Session) -> None:
        super().__init__(job, session)
        self.rounds_of_racing = 1  # halving needs one order, which a front does not have
        self._reference: list[float] = []  # of the hypervolume: the first generation's worst values
        self._recent: list[Candidate] = []
        self._best: dict[Candidate, list[float]] = {}  # the front of all that was ever measured, luck included
        self._latest: list[list[float]] = []

    def _signed(self, row: Mapping[str, float]) -> list[float]:
        return [sign * row[name] for name, sign in self.job.objectives]

    def _absorb(self, entry: Entry) -> Entry:
        candidates, values = [tuple(each[0]) for each in entry["population"]], list(map(self._signed, entry["facts"]))
        self._reference = self._reference or np.min(values, axis=0).tolist()
        front = {candidates[at]: values[at] for at in undominated(values)}
        most, seen = _FIELD * self.spec.population, list((self._best | front).items())
        self._recent = list(dict.fromkeys([*front, *self._recent]))[:most]
        self._best, self._latest = dict(seen[at] for at in undominated([own for _, own in seen])), [*front.values()]
        return super()._absorb(entry)

    def _conclude(self, entry: Entry, state: State) -> State:
        # An algorithm without a population of its own has found all that it ever measured.
        front = self._latest if self.algorithm.needs_fronts else [*self._best.values()]
        entry["metrics"] |= {"hypervolume": hypervolume(front, self._reference), "front_size": len(front)}
        return state

    def status(self, entry: Entry) -> str:
        return f"generation {entry['generation']}, {entry['metrics']['front_size']} on the front"

    def _chosen(self) -> list[Measured]:
        best, most = list(self._best), _FIELD * self.spec.population
        field = [*self._recent, *(best[:: -(-len(best) // most)]), *map(self.spec.space.decode, self.spec.starts)]
        self.problem.begin(self.leaders)
        self.session.progress("Choosing the front", None)
        ranked = race(self.problem, field, Block("final", 0, range(_FINAL_GAMES * self.games)), 1)
        self.played += sum(each.games for each in ranked)
        front = [ranked[at] for at in undominated([each.objectives for each in ranked])]
        return [front[at] for at in thinned([each.objectives for each in front], self.spec.population)]

    def _measured(self, players: Sequence[Player[Any]], games: int, task: str) -> Iterator[Row]:
        """Yield each player's objectives, exact or from games that had no part in the search."""
        job, problem = self.job, self.problem
        seeds = [stream(self.seed, "front", place) for place in range(len(job.pool))] if problem.noisy else None
        for own in job.against(job.pool, self.session, seeds, games).tallies(players, self.session.reporter(task)):
            values = problem.values(np.array(list(map(problem.counts, own))))
            share = weighted_mean([each.read("p1_share") for each in own], [each.weight for each in job.pool])
            yield {name: values[name] for name, _ in job.objectives} | estimate_fields("win_share", share)

    def _write(self, chosen: Sequence[Measured], rows: Sequence[Row]) -> list[Row]:
        job, folder = self.job, self.session.run.folder / FRONT_FOLDER
        earlier, front = set(folder.glob("front-*.yaml")), []
        for rank, (each, row) in enumerate(zip(chosen, rows, strict=True), 1):
            facts = {name: rounded(row[name], 6) for name, _ in job.objectives}
            text = evolved_text(job, job.player(each.candidate), front_rank=rank, **facts)
            earlier.discard(path := write_text(folder / f"front-{rank:02}.yaml", text))
            front.append({"file": str(path), **row, "genes": self.spec.space.named(each.candidate)})
        for path in earlier:  # of an earlier end of this run
            path.unlink()
        return front

    def outcome(self) -> Outcome:
        job, run, games, chosen = self.job, self.session.run, self.job.settings.fresh_games or 0, self._chosen()
        rows = list(self._measured([job.player(each.candidate) for each in chosen], games, "Measuring the front again"))
        kept = undominated(list(map(self._signed, rows)))
        front = self._write([chosen[at] for at in kept], [rows[at] for at in kept])
        usual = [job.game.player(job.game.stored_player(each), "persona") for each in job.game.usual_pool()]
        measured = self._measured(usual, max(games // 4, 1), "Measuring the built-in players")
        known = [{"name": player.name} | row for player, row in zip(usual, measured, strict=True)]

        flat = [
            {"rank": rank, "file": f"{FRONT_FOLDER}/{Path(each['file']).name}", **rows[at], **each["genes"]}
            for rank, (at, each) in enumerate(zip(kept, front, strict=True), 1)
        ]
        run.write_table("front", list(flat))
        for name, table in (("front.csv", flat), ("built_in.csv", known)):
            run.write_csv(name, (row | stated_columns(job.game, self.seed) | row for row in table))
        fields = {
            "front": front,
            "objectives": {name: "more" if sign > 0 else "less" for name, sign in job.objectives},
            "built_in": known,
            "dropped": len(chosen) - len(kept),
            "hypervolume_reference": {
                name: sign * value for (name, sign), value in zip(job.objectives, self._reference, strict=True)
            },
        }
        figure = partial(_draw, run.folder, job.objectives, front, known, job.title)
        return Outcome([chosen[at] for at in kept], job.pool, fields, [figure])

    def from_result(self, result: Fields) -> Mapping[str, float | None]:
        return {"front_hypervolume": hypervolume(list(map(self._signed, result["front"])), self._reference)}
