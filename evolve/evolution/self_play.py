"""Evolution without given opponents: the double oracle with one side. It knows no game.

A round starts from the members of the mix, which refines them. If its answer gains no more than the tolerance, the next
round attacks the same mix from scratch, and if that gains no more either, the search stops.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.random import stream
from engine.statistics import Estimate
from evolve.evolution.champion import evolved_text
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.payoffs import PairPayoffs, TablePayoffs, member_name, mix_pool
from evolve.evolution.results import MixMember, SelfPlayResult, SelfPlayRound
from evolve.evolution.search import conclude, follow, search_loop, write_rows
from evolve.evolution.settings import Job
from evolve.files.write import write_text, yaml_text
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Exact, Solvable
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.algorithms import State
from evolve.search.double_oracle import DoubleOracle
from evolve.search.loop import Entry
from evolve.search.problem import Measured
from evolve.search.space import Candidate
from evolve.stats.differences import share_points

MIX_FILE = "mix.yaml"
_LEAST_WEIGHT = 0.001


def _file(member: int) -> str:
    return f"members/{member_name(member)}.yaml"


class _Rounds:
    """The last generation of a round has a `round`: the `mix` that it attacked, by member, and what it found."""

    def __init__(self, job: Job, session: Session) -> None:
        settings, self.job, self.session, self.problem = job.settings, job, session, PoolProblem(job, session)
        assert settings.generations and settings.self_play.every
        self.every, self.tolerance = settings.self_play.every, settings.self_play.tolerance
        self.loop = search_loop(job, self.problem, session, lambda: len(self.mix))
        self.loop.generations += -settings.generations % self.every
        self.ended: list[Fields] = []
        self.payoffs = PairPayoffs(job, session) if job.game.seats == 2 else TablePayoffs(job, session)
        founder = job.spec.space.decode(job.spec.starts[0]) if job.spec.starts else self.problem.middle
        self.oracle = DoubleOracle([founder], self.payoffs.solve)
        self.payoffs.add(founder, [])
        self._write_member(founder, 0)
        self.problem.pool = mix_pool(job, self.mix)
        self.problem.begin([])
        self.problem.prepare()

    @property
    def mix(self) -> dict[Candidate, float]:
        return self.oracle.mixes[0]

    @property
    def _idle(self) -> int:
        """How many of the latest rounds in a row gained no more than the tolerance, or than chance may give."""
        gains = [each["gain"] > max(self.tolerance, each["noise"]) for each in reversed(self.ended)]
        return gains.index(True) if any(gains) else len(gains)

    def _write_member(self, candidate: Candidate, number: int) -> None:
        text = evolved_text(self.job, self.job.player(candidate), member=number)
        write_text(self.session.run.folder / _file(number), text)

    def _add_answer(self, entry: Entry, state: State) -> None:
        ranked, weights = self.loop.race_finalists(state, entry["generation"]), [*self.mix.values()]
        answer = ranked[0].candidate
        found = self.payoffs.measure(answer, self.mix, stream(self.loop.seed, "payoffs", len(self.ended)))
        found["games"] += sum(each.games for each in ranked)
        entry["round"] = {"mix": weights, "answer": list(answer), **found}
        entry["metrics"] |= {"self_play/gain": found["gain"], "self_play/mix_size": int(np.count_nonzero(weights))}
        entry["metrics"] |= {f"mix/{member_name(at)}": weight for at, weight in enumerate(weights)}

    def _next_round(self, ended: Fields) -> None:
        answer, spec = tuple(ended["answer"]), self.loop.spec
        if answer not in self.mix:
            self._write_member(answer, len(self.mix))
            self.payoffs.add(answer, ended["margins"])
        self.ended.append(ended)
        self.loop.played += ended["games"]
        self.oracle.tell([answer], solve=not self._idle)
        self.oracle.prune(_LEAST_WEIGHT)
        self.problem.pool = mix_pool(self.job, mix := self.mix)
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
                answer=member_name(list(self.mix).index(tuple(each["answer"]))),
                gain=Estimate(each["gain"], each["gain"] - each["noise"], each["gain"] + each["noise"]),
                mix=", ".join(f"{member_name(at)} {weight:.4f}" for at, weight in enumerate(each["mix"]) if weight),
            )
            for number, each in enumerate(self.ended, 1)
        ]

    def status(self, entry: Entry) -> str:
        gain = f"; the last answer gained {100 * self.ended[-1]['gain']:z.2f} points" if self.ended else ""
        return f"round {(entry['generation'] - 1) // self.every + 1}, generation {entry['generation']}{gain}"


def _best_answers(job: Job, session: Session) -> Sequence[Sequence[float]]:
    settings, players = job.settings, [each.player for each in job.pool]
    if isinstance(job.game, Solvable):
        return list(map(job.game.best_answer, players))
    check_solvable(settings.rules, dice := settings.dice_of("p1_dice"))
    return Solutions(settings.root, session.watcher).best_answers(players, settings.setup, [dice] * len(players))


def _exact_exploitability(job: Job, session: Session) -> float | None:
    """What the best answer to each member of the job's pool wins above one half, as a mean by their weights."""
    if not isinstance(job.game, Exact) or job.game.seats > 2:
        return None
    try:
        answers = _best_answers(job, session)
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
    columns, gains = rounds.payoffs.columns(weights), rounds.payoffs.gains(weights)
    payoffs = [
        {"name": member_name(at)} | {f"vs {name}": shares[at] for name, shares in columns.items()}
        for at in range(len(gains))
    ]
    write_rows(job, "payoffs.csv", payoffs, session)
    rounds.loop.played += rounds.payoffs.played

    even = 1 / job.game.seats
    # Members of the mix gain nothing against it, so among them the heaviest comes first.
    order = np.lexsort((-np.pad(weights, (0, len(gains) - len(weights))), -gains.round(9)))
    finalists = [Measured(members[at], even + gains[at], even + gains[at], 0) for at in order]
    job = job._replace(pool=mix_pool(job, dict(zip(members, weights, strict=False))))
    result = conclude(job, rounds.loop, finalists, session)
    share = result.win_share if result.exact_win_share is None else Estimate.known(result.exact_win_share)
    return SelfPlayResult(
        **vars(result),
        mix=[MixMember(file=run.folder / file, weight=weight) for file, weight in used.items()],
        mix_file=mix_file,
        rounds=rounds.rows(),
        exploitability=Estimate(max(share.value - even, 0), max(share.low - even, 0), max(share.high - even, 0)),
        exact_exploitability=_exact_exploitability(job, session),
    )
