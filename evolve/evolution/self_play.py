"""Evolution without given opponents, by policy-space response oracles (Lanctot and others, 2017). It knows no game.

A population starts with one member. Each round evolves an answer to the equilibrium mix of the population's payoff
matrix, and the answer joins. A round starts from the members of the mix, which refines them. If its answer gains no
more than the tolerance, the next round attacks the same mix from scratch, and if that gains no more either, the search
stops. Payoffs are exact where the game allows, and otherwise come from games that had no part in the search.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.champion import evolved_text
from evolve.evolution.search import Outcome, PoolSearch
from evolve.evolution.settings import Job
from evolve.files.write import write_text, yaml_text
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Exact, is_exact, stated_columns
from evolve.games.pool_play import match_seeds
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.algorithms import State
from evolve.search.loop import Ending, Entry
from evolve.search.problem import Measured
from evolve.search.space import Candidate
from evolve.settings.pool import Member
from evolve.stats.differences import points
from evolve.stats.equilibrium import equilibrium

MIX_FILE = "mix.yaml"
_LEAST_WEIGHT = 0.001


def _name(member: int) -> str:
    return f"member-{member:02}"


def _file(member: int) -> str:
    return f"members/{_name(member)}.yaml"


def _used(mix: Any) -> list[int]:
    return [place for place, weight in enumerate(mix) if weight]


def _draw(path: Path, rounds: list[dict[str, Any]], tolerance: float, caption: str) -> None:
    from evolve.plots.searches import rounds_figure

    rounds_figure(path, rounds, tolerance, caption)


class SelfPlay(PoolSearch):
    """The last generation of a round has a `round`: the `mix` that it attacked, by member, and what it found."""

    def __init__(self, job: Job, session: Session) -> None:
        super().__init__(job, session)
        self.every, self.tolerance = job.settings.self_play.every or 1, job.settings.self_play.tolerance
        self.generations = -(-self.generations // self.every) * self.every
        self.rounds: list[dict[str, Any]] = []
        self.members: list[Candidate] = []
        self.margins = np.zeros((0, 0))
        self._admit(job.spec.space.decode(job.spec.starts[0]) if job.spec.starts else self.problem.middle, [])
        self.mix = np.ones(1)
        self.problem.pool = self._pool(self.mix)
        self.problem.begin([])

    def _pool(self, mix: Any) -> tuple[Member, ...]:
        return tuple(Member(self.job.player(self.members[at], _name(at)), float(mix[at])) for at in _used(mix))

    def _admit(self, candidate: Candidate, margins: list[float]) -> None:
        text = evolved_text(self.job, self.job.player(candidate), member=len(self.members))
        write_text(self.session.run.folder / _file(len(self.members)), text)
        self.members.append(candidate)
        self.margins = np.pad(self.margins, (0, 1))
        self.margins[-1, :-1], self.margins[:-1, -1] = margins, np.negative(margins)

    @property
    def _idle_rounds(self) -> int:
        """How many of the latest rounds in a row gained no more than the tolerance, or than chance may give."""
        gains = [each["gain"] > max(self.tolerance, each["noise"]) for each in reversed(self.rounds)]
        return gains.index(True) if any(gains) else len(gains)

    @property
    def ending(self) -> Ending | None:
        if self.journal.generations % self.every:
            return None
        return "tolerance" if self._idle_rounds >= 2 else super().ending

    def _payoffs(self, answer: Candidate, exact: bool) -> tuple[list[float], float, int]:
        """Return how far the answer is above an even result against each member, the noise, and the games played.

        The noise is half the width of the 95% interval of its share against the mix.
        """
        job, pool = self.job, self._pool(np.ones(len(self.members)))
        seeds = None if exact else match_seeds(stream(self.seed, "payoffs", len(self.rounds)), pool)
        against = job.against(pool, self.session, seeds, job.settings.fresh_games)
        (tallies,) = against.tallies([job.player(answer)], self.session.reporter("Playing the population"))
        margins = [(each.read("p1_share").value - each.read("p2_share").value) / 2 for each in tallies]
        share = weighted_mean([each.read("p1_share") for each in tallies], self.mix.tolist())
        return margins, (share.high - share.low) / 2, sum(each.games for each in tallies)

    def _conclude(self, entry: Entry, state: State) -> State:
        if entry["generation"] % self.every:
            return state
        ranked = self.race_finalists(state, entry["generation"])
        answer, noise, games = ranked[0].candidate, 0.0, 0
        if answer in self.members:
            margins = self.margins[self.members.index(answer)].tolist()
        else:
            try:
                margins, noise, games = self._payoffs(answer, is_exact(self.job.game, "auto", None, ()))
            except UserError:  # both bank too seldom for exact odds
                margins, noise, games = self._payoffs(answer, exact=False)
        gain = float(self.mix @ margins)
        entry["round"] = {
            "mix": self.mix.tolist(),
            "answer": list(answer),
            "margins": margins,
            "gain": gain,
            "noise": noise,
            "games": games + sum(each.games for each in ranked),
        }
        entry["metrics"] |= {"self_play/gain": gain, "self_play/mix_size": int(np.count_nonzero(self.mix))}
        entry["metrics"] |= {f"mix/{_name(at)}": weight for at, weight in enumerate(self.mix.tolist())}
        return {}

    def _next_round(self, ended: dict[str, Any]) -> None:
        answer = tuple(ended["answer"])
        if answer not in self.members:
            self._admit(answer, ended["margins"])
        self.rounds.append(ended | {"member": self.members.index(answer)})
        self.played += ended["games"]
        mix = (
            np.pad(self.mix, (0, len(self.members) - len(self.mix))) if self._idle_rounds else equilibrium(self.margins)
        )
        mix[mix < _LEAST_WEIGHT] = 0
        self.mix, space = mix / mix.sum(), self.spec.space
        self.problem.pool = self._pool(self.mix)
        heaviest = [at for at in np.argsort(-mix, kind="stable")[: max(self.spec.population // 4, 1)] if mix[at]]
        is_refined = self._idle_rounds and self.spec.starts
        starts = [] if is_refined else [space.encode(space.named(self.members[at])) for at in heaviest]
        self.spec, self.leaders, self.top = self.spec._replace(starts=starts), [], {}

    def _rows(self) -> list[dict[str, Any]]:
        return [
            {"round": number, "generation": number * self.every, "answer": _name(each["member"])}
            | estimate_fields("gain", [each["gain"] + side * each["noise"] for side in (0, -1, 1)])
            | {"mix": ", ".join(f"{_name(at)} {weight:.4f}" for at, weight in enumerate(each["mix"]) if weight)}
            for number, each in enumerate(self.rounds, 1)
        ]

    def entries(self) -> Iterator[Entry]:
        run, columns = self.session.run, stated_columns(self.job.game, self.seed)
        for entry in super().entries():
            if "round" in entry:
                self._next_round(entry["round"])
                if entry["generation"] + self.every > run.journal.generations:  # never fewer rows than before
                    run.write_csv("rounds.csv", (row | columns | row for row in self._rows()))
            yield entry

    def status(self, entry: Entry) -> str:
        gain = f"; the last answer gained {100 * self.rounds[-1]['gain']:z.2f} points" if self.rounds else ""
        return f"round {(entry['generation'] - 1) // self.every + 1}, generation {entry['generation']}{gain}"

    def outcome(self) -> Outcome:
        """The result is the last mix that was attacked, and the champion is the best answer to it that was found."""
        run, mix = self.session.run, np.array(self.rounds[-1]["mix"])
        gains = self.margins[:, : len(mix)] @ mix
        # Members of the mix gain nothing against it, so among them the heaviest comes first.
        order = np.lexsort((-np.pad(mix, (0, len(gains) - len(mix))), -gains.round(9)))
        members = [{"player": _file(at), "weight": float(mix[at])} for at in _used(mix)]
        comment = "The equilibrium mix that self-play found. pool=<this file> plays against it."
        pool_file = write_text(run.folder / MIX_FILE, yaml_text({"version": 1, "members": members}, comment))
        if (noise := max(each["noise"] for each in self.rounds)) > self.tolerance:
            self.session.note(
                f"A round's gain is known to ±{points(noise)} points, which is more than the tolerance, so smaller "
                "gains were not counted. Raise fresh_games to go further."
            )
        rows = self._rows()
        run.write_table("rounds", list(rows))
        names = [f"vs {_name(at)}" for at in range(len(self.members))]
        payoffs = (
            {"name": _name(at), **dict(zip(names, row.tolist(), strict=True))}
            | stated_columns(self.job.game, self.seed)
            for at, row in enumerate(0.5 + self.margins)
        )
        run.write_csv("payoffs.csv", payoffs)
        fields = {
            "mix": [{"file": str(run.folder / _file(at)), "weight": float(mix[at])} for at in _used(mix)],
            "mix_file": str(pool_file),
            "rounds": rows,
        }
        finalists = [Measured(self.members[at], 0.5 + gains[at], 0.5 + gains[at], 0) for at in order]
        figure = partial(_draw, run.folder / "self_play.png", self.rounds, self.tolerance, self.job.title)
        return Outcome(finalists, self._pool(mix), fields, [figure])

    def from_result(self, result: Fields) -> Mapping[str, float | None]:
        sampled, known = [result[f"win_share{end}"] for end in ("", "_low", "_high")], result["exact_win_share"]
        found = [max(share - 0.5, 0) for share in (sampled if known is None else [known] * 3)]
        return {**estimate_fields("exploitability", found), "exact_exploitability": self._exact_exploitability()}

    def _exact_exploitability(self) -> float | None:
        """What the best answer to each member of the last mix wins above one half, as a mean by their weights."""
        settings, pool = self.job.settings, self._pool(np.array(self.rounds[-1]["mix"]))
        if not isinstance(self.job.game, Exact):
            return None
        players, dice = [each.player for each in pool], settings.dice_of("p1_dice")
        try:
            check_solvable(settings.rules, dice)
            solutions = Solutions(settings.root, self.session.watcher)
            answers = solutions.best_answers(players, settings.setup, [dice] * len(pool))
        except UserError as error:
            self.session.note(f"The mix has no exact exploitability. {error}")
            return None
        return float(np.average(np.mean(answers, axis=1), weights=[each.weight for each in pool])) - 0.5
