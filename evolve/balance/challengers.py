"""Evolving players for each seat under fixed rules, by the double oracle method.

Each seat starts with the bot that the rules were balanced for. In each round, each seat evolves a challenger against
the other seat's mix. Every challenger may then take either seat, so one that is merely stronger favours neither. The
new mixes are the equilibrium of their table, so neither does a cycle of strategies. A search can miss a strategy, and
so all this is done in several trials that share nothing.

At a larger table the seats take turns to evolve, and the mixes come from fictitious play.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from engine.random import stream
from evolve.balance.result import SEATS
from evolve.balance.settings import Job
from evolve.files.persona_file import Player
from evolve.matches.mixed import drawn, play_groups
from evolve.matches.scheduler import Match, Progress, play
from evolve.matches.shares import seat_share
from evolve.matches.tally import Tally
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.algorithms import Cma, SearchSpec
from evolve.search.double_oracle import DoubleOracle, zero_sum
from evolve.search.loop import Search, SearchSettings, Stop, own_journal
from evolve.search.many_players import fictitious_play
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, Gene, Space

Mix = Mapping[Player[Any], float]  # players, and the share of games that each plays
Table = tuple[Player[Any], ...]
_ALGORITHM = Cma("cma", sigma=0.25, start_sigma=0.2, separable=True, restart=0.015)
_RACE = SearchSettings(racing=1, finalists=4, stop=Stop(None, None, 0))
_PAIR_GAMES = 12  # for each pair, times those of a candidate
_STEPS = 24  # of fictitious play, over which each member of a seat plays as many games as a pair
_TABLE_GAMES = 200  # at each table that is drawn from more than two mixes


def _mixed_matches(rules: Match, mixes: Sequence[Mix]) -> list[Match]:
    """Share out a match's games among tables, as often as the seats' mixes would meet at each."""
    most = len(mixes[0]) * len(mixes[1]) if len(mixes) == 2 else len(rules.games) // _TABLE_GAMES + 1
    return [match._replace(players=players) for players, match in drawn(rules, mixes, most)]


def _seated(others: Sequence[Any], seat: int, own: Any) -> tuple[Any, ...]:
    return (*others[:seat], own, *others[seat + 1 :])


def play_mixes(
    job: Job, rules: Match, meetings: Sequence[Sequence[Mix]], workers: Workers, progress: Progress = lambda done: None
) -> list[Tally]:
    """Return a tally for each meeting, which has a mix for each seat, on the games of `rules`."""
    return play_groups(job.playable, [_mixed_matches(rules, mixes) for mixes in meetings], workers, progress)


class _SeatProblem(Problem):
    """The win share of a bot in one seat, against the mixes of the others."""

    def __init__(self, job: Job, rules: Match, seat: int, mixes: Sequence[Mix], workers: Workers) -> None:
        self.job, self.rules, self.seat, self.mixes, self.workers = job, rules, seat, _seated(mixes, seat, {}), workers
        self.space = Space(tuple(Gene(name, values, values) for name, values in job.challenger_genes.items()))

    def player(self, candidate: Candidate, name: str = "a challenger") -> Player[Any]:
        return Player(name, self.job.game.with_genes(self.space.named(candidate)))

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> list[Tally]:
        rules = self.rules._replace(key=stream(self.rules.key, block.purpose, block.generation), games=block.games)
        meetings = [_seated(self.mixes, self.seat, {self.player(each): 1.0}) for each in candidates]
        return play_mixes(self.job, rules, meetings, self.workers)

    def score(self, candidate: Candidate, counts: Tally) -> float:
        return seat_share(counts, self.seat).value

    def games(self, counts: Tally) -> int:
        return counts.games


def _search(problem: _SeatProblem, starts: list[Candidate], games: int, session: Session) -> Search:
    """Set up a search with a checkpoint of its own, which only the same search under the same rules takes up."""
    how, space = problem.job.settings.challengers, problem.space
    opponents = [[(problem.job.game.stored_player(bot), mix[bot]) for bot in mix] for mix in problem.mixes]
    rules = problem.rules.changes, problem.rules.key
    identity = rules, opponents, starts, space, how.population, how.generations, games
    spec = SearchSpec(space, how.population, [space.encode(space.named(each)) for each in starts])
    return Search(
        problem, _ALGORITHM, spec, _RACE, own_journal(session.run.folder / "challenge", identity),
        seed=problem.rules.key, generations=how.generations, games=games,
    )  # fmt: skip


class Challengers:
    """The players that the trials evolve under `rules`, which name every seat, and the games between them.

    `bots` are all challengers so far, so that each has one name at every size of table.
    """

    def __init__(self, job: Job, rules: Match, bots: dict[Candidate, Player[Any]], session: Session) -> None:
        self._job, self._rules, self._session, self._workers = job, rules, session, session.workers(job.settings)
        self._bots, self._solver = bots, zero_sum(self._shares) if rules.table_size == 2 else self._played_out
        self.met: dict[Table, Tally] = {}
        self.searched = 0  # games
        self.are_outplayed = False  # whether a trial found none for some seat that matches the usual bot there

    def _meet(self, tables: Iterable[Table]) -> list[Tally]:
        """Return the games at each table, and play those that have not met."""
        tables, key = list(tables), stream(self._job.settings.fixed_seed, "challenge", "table")
        shared = self._rules._replace(key=key, games=range(_PAIR_GAMES * self._job.challenger_games))
        new = [shared._replace(players=each) for each in tables if each not in self.met]
        self.met |= zip((each.players for each in new), play(self._job.playable, new, self._workers), strict=True)
        return [self.met[each] for each in tables]

    def _shares(self, firsts: list[Player[Any]], seconds: list[Player[Any]]) -> list[list[float]]:
        """Return the first seat's win share for each pair."""
        tallies = iter(self._meet(product(firsts, seconds)))
        return [[seat_share(next(tallies), 0).value for _ in seconds] for _ in firsts]

    def _played_out(self, mixes: Sequence[Mix]) -> list[list[float]]:
        games = range(-(-_PAIR_GAMES * self._job.challenger_games // _STEPS))

        def shares(step: int, tries: list[tuple[int, Table]]) -> list[float]:
            key = stream(self._job.settings.fixed_seed, "challenge", "step", self.searched, step)
            matches = [self._rules._replace(players=table, key=key, games=games) for _, table in tries]
            tallies = play(self._job.playable, matches, self._workers)
            self.searched += len(tries) * len(games)
            return [seat_share(tally, seat).value for (seat, _), tally in zip(tries, tallies, strict=True)]

        return fictitious_play(mixes, shares, _STEPS)

    def mixes(self, challengers: Iterable[Player[Any]]) -> Sequence[Mix]:
        """Return the equilibrium when each seat has its usual bot and all of these."""
        oracle = DoubleOracle(self._rules.players, self._solver)
        oracle.tell(list(challengers))
        return oracle.mixes

    def _evolve(
        self, place: tuple[int, int, int], mixes: Sequence[Mix], starts: list[Candidate], progress: Progress
    ) -> Candidate:
        """`place` is the trial, the round and the seat."""
        job = self._job
        own = self._rules._replace(key=stream(job.settings.fixed_seed, "challenge", *place))
        problem = _SeatProblem(job, own, place[-1], mixes, self._workers)
        search = _search(problem, starts, job.challenger_games, self._session)
        for entry in search.entries():
            progress(entry["generation"] / job.settings.challengers.generations)
        found = search.final()[0].candidate
        self._bots.setdefault(found, problem.player(found, f"challenger-{len(self._bots) + 1}"))
        self.searched += search.played
        return found

    def _reporter(self, trial: int, number: int, seat: int, searches: int) -> Progress:
        """`searches` of this trial are over."""
        how, seats = self._job.settings.challengers, self._rules.table_size
        task = "Evolving challengers" + (f" for {seats} players" if len(self._job.games) > 1 else "")
        detail, each = f"trial {trial + 1}, round {number + 1}, {SEATS[seat]} seat", how.evolving_seats(seats)
        return lambda done: self._session.progress(
            task, (trial + (searches + done) / (each * how.rounds)) / how.trials, detail
        )

    def trial(self, trial: int) -> Sequence[Mix]:
        """Run one double oracle from the start, and return its last mixes."""
        how, usual, seats = self._job.settings.challengers, self._rules.players, self._rules.table_size
        oracle, count = DoubleOracle(usual, self._solver), how.evolving_seats(seats)
        found: dict[Player[Any], Candidate] = {}
        for number in range(how.rounds):
            # Each seat goes on from the challenger that it plays most, and afresh if it plays none.
            played = [sorted(filter(mix.get, found), key=mix.__getitem__)[-1:] for mix in oracle.mixes]
            for searches in range(count * number, count * (number + 1)):
                seat = (count * trial + searches) % seats  # so that no seat always has the last word
                starts, progress = [found[bot] for bot in played[seat]], self._reporter(trial, number, seat, searches)
                genes = self._evolve((trial, number, seat), oracle.mixes, starts, progress)
                found[self._bots[genes]] = genes
            oracle.tell(list(found))
        for seat in range(seats):
            tallies = self._meet(_seated(usual, seat, bot) for bot in (usual[seat], *found))
            own, *others = (seat_share(each, seat).value for each in tallies)
            self.are_outplayed |= max(others) - own < -how.tolerance
        return oracle.mixes
