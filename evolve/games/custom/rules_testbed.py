"""Playtesting a game from its rules. Its spectator is `optimal` where that plays, and else a tree search."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, repeat
from math import isnan
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from engine.errors import BeyondExactError
from engine.generic.runner import Bot, Runner, Trace, View
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.custom.rules import RulesGame
from evolve.games.testbed import Testbed
from evolve.games.watching import MOST_DECISIONS, MOST_TURNS, Spectator, Step
from evolve.matches.scheduler import Match
from evolve.runs.session import Watcher

# The strongest search is the first of these whose game costs at most so much. Each rung below has a tenth as many.
_SIMULATIONS, _MOST_COST = (1000, 300, 100, 30, 10), 30_000
_HOPELESS_COST = 2_000_000  # microseconds a game, past which no search plays at all
_JUDGES = {True: 400, False: 100}  # simulations, by whether the game is compiled
_SAMPLED_GAMES, _SAMPLED_MOVES = 2000, {True: 2_000_000, False: 30_000}
_DESCRIBED_GAMES, _DESCRIBED_MOVES = 20, 200
_MOST_OWN_BOTS = 12
_STEP_COSTS, _VIEW_COSTS = {True: 2, False: 12}, {True: 12, False: 25}  # microseconds, by whether the judge is exact


def _steps(trace: Trace) -> list[Step]:
    """A step's position is its game's trace, and its own place in that."""
    return list(map(Step, trace.seats, trace.offers, trace.made, zip(repeat(trace), count())))


def _views(runner: Runner, judge: Bot, key: int, number: int, steps: Sequence[Step], luck: int) -> list[View]:
    if judge.kind == "optimal":
        return runner.views([trace.positions[place] for trace, place in (each.position for each in steps)])
    play, views = runner.begin([*[Bot("random")] * runner.seats, judge], key, number, False), []
    for trace, place in (each.position for each in steps):
        for index in trace.made[len(play.made) : place]:
            play.make(index)
        views.append(play.view(judge, luck))
    return views


def _words(runner: Runner, moves: Sequence[Hashable]) -> list[str]:
    """`describe` may read the position, so a move gets words only if it has the same ones wherever they are asked."""
    words: dict[Hashable, set[str]] = {move: set() for move in moves}
    for number in range(_DESCRIBED_GAMES if "describe" in runner.design.places else 0):
        play = runner.begin([Bot("random")] * runner.seats, 0, number, False)
        while play.moves and len(play.made) < _DESCRIBED_MOVES:
            for move in words.keys() & play.moves:
                words[move].add(str(play.game.describe(move)))
            play.make(play.choose())
    return [schema.label(own.pop() if len(own) == 1 else str(move)) for move, own in words.items()]


class _Lengths(NamedTuple):
    """Of random games."""

    moves: float
    turns: float
    searched: float  # how many times dearer a search is than the engine says, for the rare games that are very long


def _lengths(runner: Runner) -> _Lengths:
    bots, moves, turns = [Bot("random")] * runner.seats, list[int](), list[int]()
    while len(moves) < _SAMPLED_GAMES and sum(moves) < _SAMPLED_MOVES[runner.compiled]:
        games = runner.play(bots, 0, range(len(moves), 2 * len(moves) + 4), False)
        moves, turns = moves + games.moves.tolist(), turns + games.turns.tolist()
    searched = np.mean(np.add(moves, 10.0) ** 2) / (runner.usual_moves + 10) ** 2
    return _Lengths(max(fmean(moves), 1), max(fmean(turns), 1), float(searched))


def _cost(game: RulesGame, lengths: _Lengths, match: Match) -> float:
    """Of a game as long as random ones."""
    return game.cost(match) * (lengths.searched if any(x.kind == "mcts" for x in game.bots_of(match.players)) else 1)


def _filled(worths: list[float]) -> list[float]:
    tried = [each for each in worths if not isnan(each)]
    return [fmean(tried) if isnan(each) else each for each in worths]


class RulesSpectator(Spectator):
    def __init__(self, game: RulesGame, lengths: _Lengths, is_exact: bool) -> None:
        self._game, self._lengths, self.table_size, self.is_exact = game, lengths, game.seats, is_exact
        judge = game.player("optimal" if is_exact else f"mcts-{_JUDGES[game.prepared.compiled]}", "ladder")
        self._judge = game.bots_of([judge, judge])[0]
        self.basis = "exact win shares" if is_exact else f"the searches of {judge.name}"
        self._view_cost = _VIEW_COSTS[is_exact] + _cost(game, lengths, Match({}, (judge, judge))) / lengths.moves

    def step_cost(self, match: Match) -> float:
        return _STEP_COSTS[self.is_exact] + _cost(self._game, self._lengths, match) / self._lengths.moves

    def cost(self, match: Match) -> float:
        moves, turns, _ = self._lengths
        views = min(turns, MOST_TURNS) + 2 * self.weighs_moves * min(moves, MOST_DECISIONS)
        return moves * self.step_cost(match) + views * self._view_cost

    def is_compiled(self, match: Match) -> bool:
        """Without searches it is mostly Python, and threads would only fight over that."""
        return self._game.is_compiled(match) and not self.is_exact

    def records(self, match: Match) -> Iterator[tuple[list[Step], int]]:
        game = self._game.changed(match.changes)
        traces = game.run(Runner.traces, self._game.bots_of(match.players), match.key, match.games)
        return ((_steps(each), each.winners) for each in traces)

    def record(self, match: Match, number: int) -> tuple[list[Step], int]:
        return next(self.records(match._replace(games=range(number, number + 1))))

    def _views(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> list[Any]:
        game = self._game.changed(match.changes) if match.changes else self._game
        return game.run(_views, self._judge, match.key, number, steps, luck)

    def shares(self, match: Match, number: int, steps: Sequence[Step]) -> list[Any]:
        return [each.shares for each in self._views(match, number, steps, 0)]

    def worths(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> list[Any]:
        """A move that the search never tried is worth the mean of those that it did."""
        return [_filled(each.worths) for each in self._views(match, number, steps, luck + 1)]

    def estimate_cost(self, steps: Sequence[Step], of_moves: bool) -> float:
        return self._view_cost

    def words(self, moves: Sequence[Hashable]) -> list[str]:
        return self._game.run(_words, moves, plain=True)


class RulesTestbed(Testbed[RulesGame]):
    @cached_property
    def _lengths(self) -> _Lengths:
        return self.game.run(_lengths)

    def _search_cost(self, simulations: int) -> float:
        bot = self.game.player(f"mcts-{simulations}", "ladder")
        self.game.check([bot])
        return _cost(self.game, self._lengths, Match({}, (bot, bot)))

    def ladder(self) -> list[str]:
        most = next((each for each in _SIMULATIONS if self._search_cost(each) <= _MOST_COST), _SIMULATIONS[-1])
        searches = [each for each in (most // 100, most // 10, most) if each >= _SIMULATIONS[-1]]
        names = ["random", *self.game.prepared.own_bots[:_MOST_OWN_BOTS]]
        names += [f"mcts-{each}" for each in searches if self._search_cost(each) <= _HOPELESS_COST]
        with suppress(BeyondExactError):
            self.game.check([self.game.named["optimal"]])
            names.append("optimal")
        return names

    def cost(self, match: Match, rounds: float) -> float:
        return _cost(self.game, self._lengths, match) * rounds * self.game.seats / self._lengths.turns

    def spectator(self, strongest: Player[Any] | None = None, watcher: Watcher | None = None) -> Spectator:
        return RulesSpectator(self.game, self._lengths, bool(strongest and strongest.persona == "optimal"))


TESTBED = RulesTestbed
