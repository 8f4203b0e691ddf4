"""Evolving players for each seat under fixed rules, by the double oracle method.

Each seat starts with the bot that the rules were balanced for. In each round, each seat evolves a challenger against
the other seat's mix. Every challenger may then take either seat, so one that is merely stronger favours neither. The
new mixes are the equilibrium of their table, so neither does a cycle of strategies. A search can miss a strategy, and
so all this is done in several trials that share nothing.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import add
from typing import Any

import numpy as np

from engine.random import stream
from evolve.balance.result import SEATS as SEATS
from evolve.balance.settings import Job
from evolve.files.persona_file import Player
from evolve.matches.scheduler import Match, Progress, play
from evolve.matches.tally import Tally
from evolve.runs.journal import Journal
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.algorithms import Cma, SearchSpec
from evolve.search.loop import Search, SearchSettings, Stop
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, Gene, Space
from evolve.stats.equilibrium import equilibrium

Mix = Mapping[Player[Any], float]  # players, and the share of games that each plays
_ALGORITHM = Cma("cma", sigma=0.25, start_sigma=0.2, separable=True, restart=0.015)
_RACE = SearchSettings(racing=1, finalists=4, stop=Stop(None, None, 0))
_TABLE_GAMES = 12  # for each pair, times those of a candidate


def _mixed_matches(rules: Match, mixes: Sequence[Mix]) -> list[Match]:
    """Share out a match's games among the pairs of players, as often as the two mixes would meet in each."""
    pairs, games = list(product(*mixes)), rules.games
    ends = [round(share * len(games)) for share in accumulate(mixes[0][one] * mixes[1][two] for one, two in pairs)]
    parts = (games[start:stop] for start, stop in zip([0, *ends], ends, strict=False))
    return [rules._replace(players=(a, b), games=part) for (a, b), part in zip(pairs, parts, strict=True) if part]


def play_mixes(
    job: Job, rules: Match, meetings: Sequence[Sequence[Mix]], workers: Workers, progress: Progress = lambda done: None
) -> list[Tally]:
    """Return a tally for each pair of mixes, on the games of `rules`."""
    groups = [_mixed_matches(rules, mixes) for mixes in meetings]
    tallies = iter(play(job.playable, [match for group in groups for match in group], workers, progress))
    return [reduce(add, [next(tallies) for _ in group]) for group in groups]


class _SeatProblem(Problem):
    """The win share of a bot in one seat, against a mix in the other."""

    def __init__(self, job: Job, rules: Match, seat: int, opponents: Mix, workers: Workers) -> None:
        self.job, self.rules, self.seat, self.opponents, self.workers = job, rules, seat, opponents, workers
        self.space = Space(tuple(Gene(name, values, values) for name, values in job.game.genes.items()))

    def player(self, candidate: Candidate, name: str = "a challenger") -> Player[Any]:
        return Player(name, self.job.game.with_genes(self.space.named(candidate)))

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> list[Tally]:
        rules = self.rules._replace(key=stream(self.rules.key, block.purpose, block.generation), games=block.games)
        bots = ({self.player(each): 1.0} for each in candidates)
        meetings = [(self.opponents, bot) if self.seat else (bot, self.opponents) for bot in bots]
        return play_mixes(self.job, rules, meetings, self.workers)

    def score(self, candidate: Candidate, counts: Tally) -> float:
        share = counts.read("first_share").value
        return 1 - share if self.seat else share

    def games(self, counts: Tally) -> int:
        return counts.games


def _search(problem: _SeatProblem, starts: list[Candidate], games: int, session: Session) -> Search:
    """Set up a search with a checkpoint of its own, which only the same search under the same rules takes up."""
    how, space = problem.job.settings.challengers, problem.space
    opponents = [(problem.job.game.stored_player(player), weight) for player, weight in problem.opponents.items()]
    rules = problem.rules.changes, problem.rules.key
    identity = repr((rules, opponents, starts, space, how.population, how.generations, games))
    folder = session.run.folder / "challenge" / f"{zlib.crc32(identity.encode()):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    spec = SearchSpec(space, how.population, [space.encode(space.named(each)) for each in starts])
    return Search(
        problem, _ALGORITHM, spec, _RACE, Journal(folder),
        seed=problem.rules.key, generations=how.generations, games=games,
    )  # fmt: skip


def seat_equilibrium(shares: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    """Return the weights of the rows and of the columns, from the first seat's win share in each meeting."""
    table = np.array(shares) + 1
    rows, columns = table.shape
    # The symmetric game of Gale, Kuhn and Tucker, whose equilibrium holds both seats' mixes if all payoffs are above 0.
    upper = np.zeros((rows + columns + 1,) * 2)
    upper[:rows, rows:-1], upper[:rows, -1], upper[rows:-1, -1] = table, -1, 1
    one, two = np.split(equilibrium(upper - upper.T)[:-1], [rows])
    return (one / one.sum()).tolist(), (two / two.sum()).tolist()


class Challengers:
    """The players that the trials evolve under `rules`, and the games between them."""

    def __init__(self, job: Job, rules: Match, session: Session) -> None:
        self._job, self._rules, self._session, self._workers = job, rules, session, session.workers(job.settings)
        self._bots: dict[Candidate, Player[Any]] = {}
        self.table: dict[tuple[Player[Any], ...], Tally] = {}
        self.searched = 0  # games
        self.are_outplayed = False  # whether a trial found none for some seat that matches the usual bot there

    def _share(self, first: Player[Any], second: Player[Any]) -> float:
        return self.table[first, second].read("first_share").value

    def mixes(self, challengers: Iterable[Player[Any]]) -> list[Mix]:
        """Return the equilibrium when each seat has its usual bot and all of these."""
        bots, key = list(challengers), stream(self._job.settings.fixed_seed, "challenge", "table")
        first, second = (list(dict.fromkeys([usual, *bots])) for usual in self._rules.players)
        shared = self._rules._replace(key=key, games=range(_TABLE_GAMES * self._job.challenger_games))
        new = [shared._replace(players=pair) for pair in product(first, second) if pair not in self.table]
        self.table |= zip((each.players for each in new), play(self._job.playable, new, self._workers), strict=True)
        weights = seat_equilibrium([[self._share(one, two) for two in second] for one in first])
        return [dict(zip(*each, strict=True)) for each in zip((first, second), weights, strict=True)]

    def _answer(self, trial: int, number: int, seat: int, opponents: Mix, starts: list[Candidate]) -> Candidate:
        job, how = self._job, self._job.settings.challengers
        own = self._rules._replace(key=stream(job.settings.fixed_seed, "challenge", trial, number, seat))
        problem = _SeatProblem(job, own, seat, opponents, self._workers)
        search = _search(problem, starts, job.challenger_games, self._session)
        for entry in search.entries():
            done = 2 * (trial * how.rounds + number) + seat + entry["generation"] / how.generations
            detail = f"trial {trial + 1}, round {number + 1}, {SEATS[seat]} seat"
            self._session.progress("Evolving challengers", done / (2 * how.trials * how.rounds), detail)
        found = search.final()[0].candidate
        self._bots.setdefault(found, problem.player(found, f"challenger-{len(self._bots) + 1}"))
        self.searched += search.played
        return found

    def trial(self, trial: int) -> list[Mix]:
        """Run one double oracle from the start, and return its last mixes."""
        how, (first, second) = self._job.settings.challengers, self._rules.players
        mixes: list[Mix] = [{first: 1.0}, {second: 1.0}]
        found: dict[Player[Any], Candidate] = {}
        for number in range(how.rounds):
            # Each seat goes on from the challenger that it plays most, and afresh if it plays none.
            played = [sorted(filter(mix.get, found), key=mix.__getitem__)[-1:] for mix in mixes]
            for seat, leaders in enumerate(played):
                answer = self._answer(trial, number, seat, mixes[1 - seat], [found[bot] for bot in leaders])
                found[self._bots[answer]] = answer
            mixes = self.mixes(found)
        usual = self._share(first, second)
        gains = (
            max(self._share(bot, second) for bot in found) - usual,
            usual - min(self._share(first, bot) for bot in found),
        )
        self.are_outplayed |= min(gains) < -how.tolerance
        return mixes
