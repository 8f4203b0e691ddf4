"""What each move of a game cost, and how the dice and the moves shifted everyone's win share.

The costs are those of `advise`: exact for two players where the rules allow, and otherwise from playing moves out.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from engine.compiled import Floats
from engine.errors import BeyondExactError
from engine.farkle.exact.advice import TurnWorths, advise, turn_worths
from engine.farkle.exact.limits import covered_from
from engine.farkle.exact.solution import Solution, policy_with
from engine.farkle.exact.solve import check_solvable
from engine.farkle.policy import NO_POLICY, Policy
from engine.farkle.simulate.game import GameState, Move, rotated
from engine.farkle.simulate.told import Seated
from evolve.analysis.review.replay import Moment, Played
from evolve.files.dice_lists import as_set
from evolve.games.farkle.playouts import TURNS, Playouts, legal_moves
from evolve.games.farkle.solutions import Solutions
from evolve.settings.dice import holding

_TIE = 1e-12  # of win share
# Without `games`, a log gets about the work of this many questions to `advise`, but each move the least games.
_QUESTIONS, _LEAST_GAMES, _COURSE_GAMES = 10, 2000, 1000
_RIVALS = 3  # how many moves of a throw usually stay in the race


def move_key(game: GameState, move: Move) -> Hashable:
    """Equal for moves that come to the same."""
    kinds = sorted([game.thrown[at].id for at in move.places or ()]) if len(game.hands.kinds) > 1 else ()
    return tuple(move.keep), tuple(kinds), move.bank, move.take_over


class Decision(NamedTuple):
    """A moment with several legal moves."""

    game: str | None
    moment: Moment
    move: Move
    best: Move
    cost: float
    costs: dict[Hashable, float]  # of every move by its key, unless this one was taken for the best unseen


class Priced(NamedTuple):
    played: Played
    decisions: list[Decision | None]  # by moment
    shares: Floats  # by seat: before each moment, and after the last; empty for a throw without its game

    @property
    def movers(self) -> list[int]:
        return [each.throw.seat for each in self.played.moments]

    @property
    def costs(self) -> Floats:
        return np.array([each.cost if each else 0.0 for each in self.decisions])

    def shifts(self) -> tuple[Floats, Floats]:
        """By seat and moment, what the dice and what the move did to the win share.

        What a move gives away goes to the others in proportion to their shares.
        """
        moves = np.arange(len(self.shares))[:, None] == self.movers
        claims = (self.shares[:, 1:] + _TIE) * ~moves
        play = (claims / claims.sum(axis=0) - moves) * self.costs
        return np.diff(self.shares) - play, play


class Judge(Protocol):
    def ranked(self, moment: Moment) -> list[tuple[Move, float]]:
        """The moves with their costs, the best first."""

    def shares(self, game: GameState, is_end: bool) -> Sequence[float]:
        """Each seat's win share before the throw. At either end of a log it should be precise."""


class _Exact:
    def __init__(self, solutions: Solutions) -> None:
        self._solutions, self._solved = solutions, dict[Hashable, tuple[Solution, Policy]]()
        self._latest: tuple[object, Solution, TurnWorths] | None = None

    def _turn(self, game: GameState) -> tuple[Solution, TurnWorths]:
        rules, position = game.setup.rules, game.position
        if not self._latest or self._latest[0] != (position, game.sets):
            sets = [as_set(each) for each in rotated(game.sets, game.seat)]
            score = 0 if position.last_turn else min(position.me.score, position.opponent)
            if (key := (*sets, score < 0 and covered_from(rules, score))) not in self._solved:
                solution = self._solutions.optimal(rules, score, *sets)
                self._solved[key] = solution, policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
            solution, policy = self._solved[key]
            self._latest = (position, game.sets), solution, turn_worths(rules, solution, position, policy)
        return self._latest[1:]

    def _moves(self, game: GameState) -> list[tuple[Move, float]]:
        (solution, worths), start = self._turn(game), game.start
        if game.offer:
            shares = worths.throwing(0, game.hands.whole), worths.throwing(start.turn, start.hand)
            answers = [(Move((), False, take_over=takes), shares[takes]) for takes in (True, False)]
            return sorted(answers, key=lambda each: -each[1])
        throw = game.turn, game.dice, game.thrown, game.hands.triples[game.hand]
        ranked = advise(game.setup.rules, solution, game.position, *throw, worths)
        return [(Move(each.keep, each.bank, "", each.places), each.win_share) for each in ranked]

    def ranked(self, moment: Moment) -> list[tuple[Move, float]]:
        moves = self._moves(moment.game)
        return [(move, max(moves[0][1] - share, 0.0)) for move, share in moves]

    def shares(self, game: GameState, is_end: bool) -> Sequence[float]:
        own = self._moves(game)[0][1] if game.offer else self._turn(game)[1].throwing(game.start.turn, game.hand)
        return rotated([own, 1 - own], game.seat)


class _PlayedOut:
    """The best of several noisy shares looks better than it is, and over a long log that would add up to more than the
    true costs. So there, a move that the strong persona makes too counts as the best, and the work goes to the others.
    """

    def __init__(self, seed: int, games: int | None, logged: Sequence[Played]) -> None:
        self._seed, self.games, self._tables = seed, games, dict[Hashable, tuple[Playouts, list[Seated]]]()
        moments = [each for played in logged for each in played.moments if each.move]
        self.trusts = not games and len(moments) > _QUESTIONS
        if self.trusts:
            # A game that is played out has about half of its turns to go.
            turns = max(max(each.end.turns for each in logged) / 2, 10)
            doubted = sum(not self._is_strong(each) for each in moments)
            affordable = int(round(_QUESTIONS * TURNS / (max(doubted, 1) * _RIVALS * turns), -3))
            self.games = max(affordable, _LEAST_GAMES) if doubted > _QUESTIONS else None

    @property
    def trusted(self) -> list[str]:
        return sorted({playouts.player.name for playouts, _ in self._tables.values() if self.trusts})

    def _table(self, game: GameState) -> tuple[Playouts, list[Seated]]:
        if (key := tuple(game.sets)) not in self._tables:
            playouts = Playouts(game.setup, [as_set(each) for each in game.sets], seed=self._seed)
            seats = [Seated(holding(playouts.player, each).persona, game.setup, False) for each in playouts.sets]
            self._tables[key] = playouts, seats
        return self._tables[key]

    def _is_strong(self, moment: Moment) -> bool:
        game = moment.game
        strong = self._table(game)[1][game.seat].move(game)
        return bool(strong and moment.move and move_key(game, strong) == move_key(game, moment.move))

    def ranked(self, moment: Moment) -> list[tuple[Move, float]]:
        game = moment.game
        if moment.move and (len(legal_moves(game)) == 1 or (self.trusts and self._is_strong(moment))):
            return [(moment.move, 0.0)]
        return [(x.move, max(x.cost.value, 0.0)) for x in self._table(game)[0].moves(game.start, game.dice, self.games)]

    def shares(self, game: GameState, is_end: bool) -> Sequence[float]:
        playouts = self._table(game)[0]
        start = playouts.game(game.start).start
        return [each.value for each in playouts.shares(start, None if is_end else _COURSE_GAMES)]


class Pricing(NamedTuple):
    games: list[Priced]
    is_exact: bool
    played_out: int | None  # the most games for a move, unless it is as in `advise`
    trusted: list[str]  # the personas whose moves were taken for the best

    @property
    def whole(self) -> list[Priced]:
        """Without the throws that were noted apart from their game."""
        return [each for each in self.games if each.played.name is not None]


def _is_exact(game: GameState) -> bool:
    try:
        check_solvable(game.setup.rules, *map(as_set, game.sets[:2]))
    except BeyondExactError:
        return False
    return True


def _decision(name: str | None, moment: Moment, judge: Judge) -> Decision | None:
    if not moment.move or (len(ranked := judge.ranked(moment)) == 1 and len(legal_moves(moment.game)) == 1):
        return None
    costs = {move_key(moment.game, move): cost * (cost > _TIE) for move, cost in ranked}
    cost = costs[move_key(moment.game, moment.move)]
    best = ranked[0][0] if cost else moment.move
    return Decision(name, moment, moment.move, best, cost, costs if ranked[1:] else {})


def _priced(played: Played, judge: Judge, step: Callable[[], None]) -> Priced:
    decisions, shares, end = [], list[Sequence[float]](), played.end
    for moment in played.moments:
        step()
        decisions.append(_decision(played.name, moment, judge))
        if played.name is not None:
            shares.append(judge.shares(moment.game, not shares))
    if shares and end.winners is None:
        shares.append(judge.shares(end, True))
    elif shares and end.winners is not None:
        shares.append([(end.winners >> seat & 1) / end.winners.bit_count() for seat in range(len(played.players))])
    return Priced(played, decisions, np.array(shares).T)


def priced(logged: Sequence[Played], solutions: Solutions, seed: int, games: int | None) -> Pricing:
    """`games` are the most that a move is played out."""
    tables = {tuple(each.end.sets): each.end for each in logged}
    exact = {sets for sets, game in tables.items() if _is_exact(game)}
    others = [each for each in logged if tuple(each.end.sets) not in exact]
    solved, played_out = _Exact(solutions), _PlayedOut(seed, games, others)
    total, done = sum(len(each.moments) for each in logged), count()

    def step() -> None:
        solutions.watcher.progress("Pricing the moves", next(done) / total)

    found = [_priced(each, solved if tuple(each.end.sets) in exact else played_out, step) for each in logged]
    return Pricing(found, not others, played_out.games if others else None, played_out.trusted)
