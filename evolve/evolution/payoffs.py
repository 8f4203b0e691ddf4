"""What the members of self-play win against each other: in pairs, or at a larger table. It knows no game.

Payoffs are exact where the game allows, and otherwise come from games that had no part in the search.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.games.companies import Companies
from evolve.games.game import is_exact
from evolve.games.pool_play import match_seeds
from evolve.games.summary import ALL_PLAYERS
from evolve.matches.tally import Tally
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.double_oracle import zero_sum
from evolve.search.many_players import SymmetricGame
from evolve.search.space import Candidate
from evolve.search.zero_sum import Matrix
from evolve.settings.pool import Member

Mix = Mapping[Candidate, float]
_TASK = "Playing the population"


def member_name(member: int) -> str:
    return f"member-{member:02}"


def mix_pool(job: Job, mix: Mix) -> tuple[Member, ...]:
    return tuple(Member(job.player(x, member_name(at)), weight) for at, (x, weight) in enumerate(mix.items()) if weight)


def _margin(tally: Tally) -> float:
    """How far the first player is above an even result. A game that nobody won favours nobody."""
    own, *others = (tally.read(f"{key}_share").value for key in ALL_PLAYERS[: tally.table_size])
    return sum(own - other for other in others) / tally.table_size


def _answered(job: Job, answer: Candidate, met: Mix, mix: Mix, seed: int | None, session: Session) -> Fields:
    """Play the members that `met` gives a weight, exactly if there is no seed.

    The noise is half the width of the 95% interval of the answer's share against the mix.
    """
    pool, weights = mix_pool(job, met), [mix[each] for each in met if met[each]]
    against = job.against(pool, session, None if seed is None else match_seeds(seed, pool), job.settings.fresh_games)
    (tallies,) = against.tallies([job.player(answer)], session.reporter(_TASK))
    margins, share = list(map(_margin, tallies)), weighted_mean([each.read("p1_share") for each in tallies], weights)
    gain, noise = float(np.dot(weights, margins)), (share.high - share.low) / 2
    return {"margins": margins, "gain": gain, "noise": noise, "games": sum(each.games for each in tallies)}


class PairPayoffs:
    """Each answer meets every member, which fills the whole table of results."""

    played = 0  # games besides those of the answers

    def __init__(self, job: Job, session: Session) -> None:
        self._job, self._session = job, session
        self._margins = np.zeros((0, 0))  # of each member over an even result against each other

    def measure(self, answer: Candidate, mix: Mix, seed: int) -> Fields:
        """The answer's `margins` against members, its `gain` against the mix, that gain's `noise`, and the `games`."""
        job, everyone = self._job, dict.fromkeys(mix, 1.0)
        if answer in mix:
            margins = self._margins[list(mix).index(answer)].tolist()
            return {"margins": margins, "gain": float(np.dot([*mix.values()], margins)), "noise": 0.0, "games": 0}
        try:
            own = None if is_exact(job.game, "auto", None, ()) else seed
            return _answered(job, answer, everyone, mix, own, self._session)
        except UserError:  # both bank too seldom for exact odds
            return _answered(job, answer, everyone, mix, seed, self._session)

    def add(self, member: Candidate, margins: Sequence[float]) -> None:
        self._margins = np.pad(self._margins, (0, 1))
        self._margins[-1, :-1], self._margins[:-1, -1] = margins, np.negative(margins)

    def solve(self, mixes: list[dict[Candidate, float]]) -> Sequence[Sequence[float]]:
        return zero_sum(lambda rows, columns: self._margins)(mixes)

    def gains(self, weights: Sequence[float]) -> Matrix:
        """Each member's margin against a mix of the first ones."""
        return np.asarray(self._margins[:, : len(weights)] @ weights)

    def columns(self, weights: Sequence[float]) -> dict[str, Any]:
        """Each member's share against each opponent that payoffs.csv has."""
        return {member_name(at): column for at, column in enumerate((0.5 + self._margins).T.tolist())}


class TablePayoffs:
    """An answer meets tables that are drawn from the mix. Other tables are played when the equilibrium needs them."""

    def __init__(self, job: Job, session: Session) -> None:
        settings, game, self._job, self._session = job.settings, job.game, job, session
        self._players: list[Player[Any]] = []
        playable, seed = game.playable(measure="results"), stream(settings.fixed_seed, "companies")
        how = settings.fresh_games, session.workers(settings), session.reporter(_TASK)
        self._companies = Companies(game, playable, self._players, seed, *how)
        self._game = SymmetricGame(0, game.seats, self._companies)

    @property
    def played(self) -> int:
        return self._companies.played

    def measure(self, answer: Candidate, mix: Mix, seed: int) -> Fields:
        return _answered(self._job, answer, mix, mix, seed, self._session)

    def add(self, member: Candidate, margins: Sequence[float]) -> None:
        self._players.append(self._job.player(member, member_name(self._game.count)))
        self._game.count += 1

    def solve(self, mixes: list[dict[Candidate, float]]) -> Sequence[Sequence[float]]:
        weights = [*mixes[0].values()]
        mix = self._game.equilibrium([at for at, weight in enumerate(weights) if weight or at == len(weights) - 1])
        return [[mix.get(at, 0.0) for at in range(len(weights))]]

    def gains(self, weights: Sequence[float]) -> Matrix:
        return self._game.against({at: weight for at, weight in enumerate(weights) if weight}) - 1 / self._game.seats

    def columns(self, weights: Sequence[float]) -> dict[str, Any]:
        return {"the mix": (1 / self._game.seats + self.gains(weights)).tolist()}
