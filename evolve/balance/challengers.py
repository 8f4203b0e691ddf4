"""Evolving players for each seat under fixed rules, by the double oracle method.

Each seat starts with the bot that the rules were balanced for. In each round, each seat evolves a challenger against
the other seat's mix. Then all that a seat has play all that the other has, and the new mixes are the equilibrium of
that table. So a weak challenger changes nothing, and strategies that beat each other in a cycle favour neither seat.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import add
from typing import NamedTuple

import numpy as np

from engine.random import stream
from evolve.analysis.equilibrium import equilibrium
from evolve.balance.settings import Job
from evolve.files.bot_file import bot_reference
from evolve.matches.scheduler import Match, Progress, play
from evolve.matches.tally import Tally
from evolve.runs.journal import Journal
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.algorithms import Cma, SearchSpec
from evolve.search.loop import Search, SearchSettings, Stop
from evolve.search.problem import Block, Problem
from evolve.search.space import Candidate, Gene, Space

SEATS = ("first", "second")
Mix = Mapping[str, float]  # players, and the share of games that each plays
_ALGORITHM = Cma("cma", sigma=0.15, start_sigma=0.15, separable=True, restart=0.015)
_RACE = SearchSettings(racing=3, finalists=8, stop=Stop(None, None, 0))
_TABLE_GAMES = 20  # for each pair, times those of a search's first heat


class Challengers(NamedTuple):
    mixes: tuple[Mix, Mix]  # by seat: the bot that the rules were balanced for, then each round's challenger
    table: dict[tuple[str, str], Tally]
    games: int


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
    tallies = iter(play(job.game, [match for group in groups for match in group], workers, progress))
    return [reduce(add, [next(tallies) for _ in group]) for group in groups]


class _SeatProblem(Problem):
    """The win share of a bot in one seat, against a mix in the other."""

    def __init__(self, job: Job, rules: Match, seat: int, opponents: Mix, workers: Workers) -> None:
        self.job, self.rules, self.seat, self.opponents, self.workers = job, rules, seat, opponents, workers
        self.space = Space(tuple(Gene(name, values, values) for name, values in job.game.genes.items()))

    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> list[Tally]:
        rules = self.rules._replace(key=stream(self.rules.key, block.purpose, block.generation), games=block.games)
        bots = ({bot_reference("challenger", self.space.named(each)): 1.0} for each in candidates)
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
    identity = repr((problem.rules, problem.opponents, starts, space, how.population, games))
    folder = session.run.folder / "challenge" / f"{zlib.crc32(identity.encode()):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    spec = SearchSpec(space, how.population, [space.encode(space.named(each)) for each in starts])
    return Search(
        problem, _ALGORITHM, spec, _RACE, Journal(folder),
        seed=problem.rules.key, generations=how.generations, games=games,
    )  # fmt: skip


def seat_equilibrium(shares: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    """Return the weights of the rows and of the columns, from the first seat's win share in each meeting."""
    table = np.array(shares)
    # An entrant with a player for each seat makes the game symmetric, and its equilibrium holds both seats' mixes.
    in_first_seat = np.tile(np.repeat(table, table.shape[1], axis=0), len(table))
    weights = equilibrium(in_first_seat - in_first_seat.T).reshape(table.shape)
    return weights.sum(axis=1).tolist(), weights.sum(axis=0).tolist()


def evolve_challengers(job: Job, rules: Match, session: Session) -> Challengers:
    how, seed, workers = job.settings.challengers, job.settings.fixed_seed, session.workers(job.settings)
    games, played = how.games or job.settings.games, 0
    assert games
    workers.expect(job.game.cost(rules) * 4 * how.rounds * how.generations * how.population * games / 1e6)
    mixes: list[Mix] = [{player: 1.0} for player in rules.players]
    answers: list[list[Candidate]] = [[], []]
    table: dict[tuple[str, str], Tally] = {}
    for number in range(1, how.rounds + 1):
        players = [list(mix) for mix in mixes]
        for seat, name in enumerate(SEATS):
            own = rules._replace(key=stream(seed, "challenge", number, seat))
            problem = _SeatProblem(job, own, seat, mixes[1 - seat], workers)
            search = _search(problem, answers[seat][-1:], games, session)
            for entry in search.entries():
                done = (2 * (number - 1) + seat + entry["generation"] / how.generations) / (2 * how.rounds)
                session.progress("Evolving challengers", done, f"round {number}, {name} seat")
            found = search.final()[0].candidate
            bot = bot_reference(f"{name}-seat-{number}", problem.space.named(found))
            if found not in answers[seat] and bot not in players[seat]:
                players[seat].append(bot)
            answers[seat].append(found)
            played += search.played
        shared = rules._replace(key=stream(seed, "challenge", "table"), games=range(_TABLE_GAMES * games))
        new = [pair for pair in product(players[0], players[1]) if pair not in table]
        table |= zip(new, play(job.game, [shared._replace(players=pair) for pair in new], workers), strict=True)
        shares = [[table[one, two].read("first_share").value for two in players[1]] for one in players[0]]
        mixes = [dict(zip(*each, strict=True)) for each in zip(players, seat_equilibrium(shares), strict=True)]
    return Challengers((mixes[0], mixes[1]), table, played + sum(tally.games for tally in table.values()))
