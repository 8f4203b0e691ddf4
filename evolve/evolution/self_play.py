"""Evolution without given opponents: the double oracle with one side. It knows no game.

A round starts from the members of the mix, which refines them. If its answer gains no more than the tolerance, the next
round attacks the same mix from scratch, and if that gains no more either, the search stops. Payoffs are exact where the
game allows, and otherwise come from games that had no part in the search.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.evolution.champion import evolved_text
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.results import MixMember, SelfPlayResult, SelfPlayRound
from evolve.evolution.search import conclude, follow, search_loop, write_rows
from evolve.evolution.settings import Job
from evolve.files.write import write_text, yaml_text
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Exact, is_exact
from evolve.games.pool_play import match_seeds
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.algorithms import State
from evolve.search.double_oracle import DoubleOracle
from evolve.search.loop import Entry
from evolve.search.problem import Measured
from evolve.search.space import Candidate
from evolve.settings.pool import Member
from evolve.stats.differences import share_points

MIX_FILE = "mix.yaml"
_LEAST_WEIGHT = 0.001


def _name(member: int) -> str:
    return f"member-{member:02}"


def _file(member: int) -> str:
    return f"members/{_name(member)}.yaml"


def _pool(job: Job, mix: Mapping[Candidate, float]) -> tuple[Member, ...]:
    return tuple(Member(job.player(each, _name(at)), weight) for at, (each, weight) in enumerate(mix.items()) if weight)


class _Rounds:
    """The last generation of a round has a `round`: the `mix` that it attacked, by member, and what it found."""

    def __init__(self, job: Job, session: Session) -> None:
        settings, self.job, self.session, self.problem = job.settings, job, session, PoolProblem(job, session)
        assert settings.generations and settings.self_play.every
        self.every, self.tolerance = settings.self_play.every, settings.self_play.tolerance
        self.loop = search_loop(job, self.problem, session)
        self.loop.generations += -settings.generations % self.every
        self.ended: list[Fields] = []
        self.margins = np.zeros((1, 1))  # of each member over an even result against each other
        founder = job.spec.space.decode(job.spec.starts[0]) if job.spec.starts else self.problem.middle
        self.oracle = DoubleOracle([founder], lambda rows, columns: self.margins)
        self._write_member(founder, 0)
        self.problem.pool = _pool(job, self.mix)
        self.problem.begin([])
        self.problem.prepare()

    @property
    def mix(self) -> dict[Candidate, float]:
        return self.oracle.ask()[0]

    @property
    def _idle(self) -> int:
        """How many of the latest rounds in a row gained no more than the tolerance, or than chance may give."""
        gains = [each["gain"] > max(self.tolerance, each["noise"]) for each in reversed(self.ended)]
        return gains.index(True) if any(gains) else len(gains)

    def _write_member(self, candidate: Candidate, number: int) -> None:
        text = evolved_text(self.job, self.job.player(candidate), member=number)
        write_text(self.session.run.folder / _file(number), text)

    def _payoffs(self, answer: Candidate, exact: bool) -> tuple[list[float], float, int]:
        """Return how far the answer is above an even result against each member, the noise, and the games played.

        The noise is half the width of the 95% interval of its share against the mix.
        """
        job, pool = self.job, _pool(self.job, dict.fromkeys(self.mix, 1.0))
        seeds = None if exact else match_seeds(stream(self.loop.seed, "payoffs", len(self.ended)), pool)
        against = job.against(pool, self.session, seeds, job.settings.fresh_games)
        (tallies,) = against.tallies([job.player(answer)], self.session.reporter("Playing the population"))
        margins = [(each.read("p1_share").value - each.read("p2_share").value) / 2 for each in tallies]
        share = weighted_mean([each.read("p1_share") for each in tallies], [*self.mix.values()])
        return margins, (share.high - share.low) / 2, sum(each.games for each in tallies)

    def _add_answer(self, entry: Entry, state: State) -> None:
        ranked, weights = self.loop.race_finalists(state, entry["generation"]), [*self.mix.values()]
        answer, noise, games = ranked[0].candidate, 0.0, 0
        if answer in self.mix:
            margins = self.margins[list(self.mix).index(answer)].tolist()
        else:
            try:
                margins, noise, games = self._payoffs(answer, is_exact(self.job.game, "auto", None, ()))
            except UserError:  # both bank too seldom for exact odds
                margins, noise, games = self._payoffs(answer, exact=False)
        gain = float(np.dot(weights, margins))
        entry["round"] = {
            "mix": weights,
            "answer": list(answer),
            "margins": margins,
            "gain": gain,
            "noise": noise,
            "games": games + sum(each.games for each in ranked),
        }
        entry["metrics"] |= {"self_play/gain": gain, "self_play/mix_size": int(np.count_nonzero(weights))}
        entry["metrics"] |= {f"mix/{_name(at)}": weight for at, weight in enumerate(weights)}

    def _next_round(self, ended: Fields) -> None:
        answer, spec = tuple(ended["answer"]), self.loop.spec
        if answer not in self.mix:
            self._write_member(answer, len(self.mix))
            self.margins = np.pad(self.margins, (0, 1))
            self.margins[-1, :-1], self.margins[:-1, -1] = ended["margins"], np.negative(ended["margins"])
        self.ended.append(ended)
        self.loop.played += ended["games"]
        self.oracle.tell([answer], solve=not self._idle)
        self.oracle.prune(_LEAST_WEIGHT)
        self.problem.pool = _pool(self.job, mix := self.mix)
        heaviest = sorted(filter(mix.get, mix), key=lambda each: -mix[each])[: max(spec.population // 4, 1)]
        is_refined = self._idle and spec.starts
        self.loop.restart([] if is_refined else [spec.space.encode(spec.space.named(each)) for each in heaviest])
        self.loop.stopped_by = "tolerance" if self._idle >= 2 else None

    def _generations(self) -> Iterator[Entry]:
        """Once a round has begun, it is finished."""
        yield from self.loop.stored()
        while self.loop.journal.generations % self.every or not self.loop.ending:
            entry, state = self.loop.step()
            if is_last := entry["generation"] % self.every == 0:
                self._add_answer(entry, state)
            yield self.loop.store(entry, {} if is_last else state)

    def entries(self) -> Iterator[Entry]:
        for entry in self._generations():
            if "round" in entry:
                self._next_round(entry["round"])
                if entry["generation"] + self.every > self.loop.journal.generations:  # never fewer rows than before
                    write_rows(self.job, "rounds.csv", [each.as_json() for each in self.rows()], self.session)
            yield entry

    def rows(self) -> list[SelfPlayRound]:
        return [
            SelfPlayRound(
                round=number,
                generation=number * self.every,
                answer=_name(list(self.mix).index(tuple(each["answer"]))),
                gain=Estimate(each["gain"], each["gain"] - each["noise"], each["gain"] + each["noise"]),
                mix=", ".join(f"{_name(at)} {weight:.4f}" for at, weight in enumerate(each["mix"]) if weight),
            )
            for number, each in enumerate(self.ended, 1)
        ]

    def status(self, entry: Entry) -> str:
        gain = f"; the last answer gained {100 * self.ended[-1]['gain']:z.2f} points" if self.ended else ""
        return f"round {(entry['generation'] - 1) // self.every + 1}, generation {entry['generation']}{gain}"


def _exact_exploitability(job: Job, session: Session) -> float | None:
    """What the best answer to each member of the job's pool wins above one half, as a mean by their weights."""
    if not isinstance(job.game, Exact):
        return None
    settings, players = job.settings, [each.player for each in job.pool]
    try:
        check_solvable(settings.rules, dice := settings.dice_of("p1_dice"))
        answers = Solutions(settings.root, session.watcher).best_answers(players, settings.setup, [dice] * len(players))
    except UserError as error:
        session.note(f"The mix has no exact exploitability. {error}")
        return None
    return float(np.average(np.mean(answers, axis=1), weights=[each.weight for each in job.pool])) - 0.5


def self_play(job: Job, session: Session) -> SelfPlayResult:
    run, rounds = session.run, _Rounds(job, session)
    follow(job, rounds.loop, rounds.entries(), rounds.status, session)
    if (noise := max(each["noise"] for each in rounds.ended)) > rounds.tolerance:
        session.note(
            f"A round's gain is known to ±{share_points(noise)} points, which is more than the tolerance, so smaller "
            "gains were not counted. Raise fresh_games to go further."
        )
    members, weights = list(rounds.mix), rounds.ended[-1]["mix"]  # the last answer may have joined since
    used = {_file(at): weight for at, weight in enumerate(weights) if weight}
    data = {"version": 1, "members": [{"player": file, "weight": weight} for file, weight in used.items()]}
    comment = "The equilibrium mix that self-play found. pool=<this file> plays against it."
    mix_file = write_text(run.folder / MIX_FILE, yaml_text(data, comment))
    run.write_table("rounds", [each.as_json() for each in rounds.rows()])
    payoffs = [
        {"name": _name(at)} | {f"vs {_name(other)}": share for other, share in enumerate(row)}
        for at, row in enumerate((0.5 + rounds.margins).tolist())
    ]
    write_rows(job, "payoffs.csv", payoffs, session)

    gains = rounds.margins[:, : len(weights)] @ weights
    # Members of the mix gain nothing against it, so among them the heaviest comes first.
    order = np.lexsort((-np.pad(weights, (0, len(gains) - len(weights))), -gains.round(9)))
    finalists = [Measured(members[at], 0.5 + gains[at], 0.5 + gains[at], 0) for at in order]
    job = job._replace(pool=_pool(job, dict(zip(members, weights, strict=False))))
    result = conclude(job, rounds.loop, finalists, session)
    share = result.win_share if result.exact_win_share is None else Estimate.known(result.exact_win_share)
    return SelfPlayResult(
        **vars(result),
        mix=[MixMember(file=run.folder / file, weight=weight) for file, weight in used.items()],
        mix_file=mix_file,
        rounds=rounds.rows(),
        exploitability=Estimate(max(share.value - 0.5, 0), max(share.low - 0.5, 0), max(share.high - 0.5, 0)),
        exact_exploitability=_exact_exploitability(job, session),
    )
