"""Evolving players for each seat under fixed rules, by the double oracle method.

Each seat starts with the bot that the rules were balanced for. In each round, each seat evolves a challenger against
the other seat's mix. Every challenger may then take either seat, so one that is merely stronger favours neither. The
new mixes are the equilibrium of their table, so neither does a cycle of strategies. A search can miss a strategy, and
so all this is done in several trials that share nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import add
from typing import Any

from engine.random import stream
from evolve.balance.result import SEATS
from evolve.balance.settings import Job
from evolve.files.persona_file import Player
from evolve.matches.scheduler import Match, Progress, play
from evolve.matches.tally import Tally
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.algorithms import Cma, SearchSpec
from evolve.search.double_oracle import DoubleOracle
from evolve.search.loop import Search, SearchSettings, Stop, own_journal
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, Gene, Space

Mix = Mapping[Player[Any], float]  # players, and the share of games that each plays
_ALGORITHM = Cma("cma", sigma=0.25, start_sigma=0.2, separable=True, restart=0.015)
_RACE = SearchSettings(racing=1, finalists=4, stop=Stop(None, None, 0))
_PAIR_GAMES = 12  # for each pair, times those of a candidate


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
    identity = rules, opponents, starts, space, how.population, how.generations, games
    spec = SearchSpec(space, how.population, [space.encode(space.named(each)) for each in starts])
    return Search(
        problem, _ALGORITHM, spec, _RACE, own_journal(session.run.folder / "challenge", identity),
        seed=problem.rules.key, generations=how.generations, games=games,
    )  # fmt: skip


class Challengers:
    """The players that the trials evolve under `rules`, and the games between them."""

    def __init__(self, job: Job, rules: Match, session: Session) -> None:
        self._job, self._rules, self._session, self._workers = job, rules, session, session.workers(job.settings)
        self._bots: dict[Candidate, Player[Any]] = {}
        self.pairs: dict[tuple[Player[Any], ...], Tally] = {}
        self.searched = 0  # games
        self.are_outplayed = False  # whether a trial found none for some seat that matches the usual bot there

    def _share(self, first: Player[Any], second: Player[Any]) -> float:
        return self.pairs[first, second].read("first_share").value

    def _shares(self, firsts: list[Player[Any]], seconds: list[Player[Any]]) -> list[list[float]]:
        """Return the first seat's win share for each pair, and play those that have not met."""
        key = stream(self._job.settings.fixed_seed, "challenge", "table")
        shared = self._rules._replace(key=key, games=range(_PAIR_GAMES * self._job.challenger_games))
        new = [shared._replace(players=pair) for pair in product(firsts, seconds) if pair not in self.pairs]
        self.pairs |= zip((each.players for each in new), play(self._job.playable, new, self._workers), strict=True)
        return [[self._share(one, two) for two in seconds] for one in firsts]

    def mixes(self, challengers: Iterable[Player[Any]]) -> Sequence[Mix]:
        """Return the equilibrium when each seat has its usual bot and all of these."""
        oracle = DoubleOracle(self._rules.players, self._shares)
        oracle.tell(list(challengers))
        return oracle.mixes

    def _evolve(self, trial: int, number: int, seat: int, opponents: Mix, starts: list[Candidate]) -> Candidate:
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

    def trial(self, trial: int) -> Sequence[Mix]:
        """Run one double oracle from the start, and return its last mixes."""
        how, (first, second) = self._job.settings.challengers, self._rules.players
        oracle = DoubleOracle(self._rules.players, self._shares)
        found: dict[Player[Any], Candidate] = {}
        for number in range(how.rounds):
            # Each seat goes on from the challenger that it plays most, and afresh if it plays none.
            played = [sorted(filter(mix.get, found), key=mix.__getitem__)[-1:] for mix in oracle.mixes]
            for seat, opponents in enumerate(oracle.ask()):
                genes = self._evolve(trial, number, seat, opponents, [found[bot] for bot in played[seat]])
                found[self._bots[genes]] = genes
            oracle.tell(list(found))
        usual = self._share(first, second)
        gains = (
            max(self._share(bot, second) for bot in found) - usual,
            usual - min(self._share(first, bot) for bot in found),
        )
        self.are_outplayed |= min(gains) < -how.tolerance
        return oracle.mixes
