"""Playtesting Farkle. Positions are judged exactly where `optimal` plays, and else by playing them out."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.compiled import Floats
from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.advice import TurnWorths, advise, turn_worths
from engine.farkle.exact.solution import Solution, policy_with
from engine.farkle.personas.solved import Optimal
from engine.farkle.policy import NO_POLICY
from engine.farkle.position import Start
from engine.farkle.simulate.game import GameState, Move, rotated
from engine.farkle.simulate.pairing import play_together
from engine.farkle.simulate.told import Seated
from engine.random import stream
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.matches import FarkleMatches, turn_cost
from evolve.games.farkle.playouts import after, legal_moves, strong_players
from evolve.games.farkle.solutions import Solutions
from evolve.games.testbed import Testbed
from evolve.games.watching import Spectator, Step, won_shares
from evolve.matches.scheduler import Match
from evolve.runs.session import Watcher
from evolve.settings.dice import holding

_PLAYOUTS = 1000
_MORE_TURNS = 400  # than the watched game took, after which a playout is given up
_TURN_COST = 0.02  # microseconds


def _kind(game: GameState, move: Move) -> str:
    if not move.choice:
        return "take over" if move.take_over else "start afresh"
    is_most = move.choice.points == max(each.points for each in game.keeps)
    return "bank" if move.bank else f"keep {'the most' if is_most else 'fewer'} points and throw"


def _likeness(one: Move, other: Move) -> tuple[bool, ...]:
    sets = [each.choice and (each.choice.points, each.choice.left) for each in (one, other)]
    return sets[0] == sets[1], one.take_over == other.take_over, one.bank == other.bank


class FarkleSpectator(Spectator):
    """A step's position is the game as it stood, and its legal moves."""

    def __init__(self, matches: FarkleMatches) -> None:
        self._matches, self.table_size = matches, matches.table_size

    def step_cost(self, match: Match) -> float:
        return 130

    def record(self, match: Match, number: int) -> tuple[list[Step], int]:
        pairing, steps = self._matches.pairing(match), list[Step]()
        game, starter = pairing.game(number + 1)
        seats = [Seated(each, game.setup, explains=False) for each in rotated(pairing.players, starter)]
        while game.winners is None:
            move = seats[game.seat].move(game)
            moves = legal_moves(game) if move else []
            chosen = max(range(len(moves)), key=lambda at: _likeness(moves[at], move)) if move else 0
            steps.append(Step(game.seat, [_kind(game, each) for each in moves], chosen, (copy.copy(game), moves)))
            game.play(move)
        return steps, game.winners


class PlayoutSpectator(FarkleSpectator):
    def __init__(self, matches: FarkleMatches, dice: DiceSet) -> None:
        super().__init__(matches)
        self._judge = holding(strong_players(matches.setup, [dice] * self.table_size)[0], dice)
        self.basis = f"{_PLAYOUTS:,} playouts of each position by {self._judge.name}"

    def _values(self, match: Match, key: int, ends: Sequence[Start | int]) -> list[Floats]:
        """Each seat's share in these positions, or of these winners."""
        worths = np.array([won_shares(winners, self.table_size) for winners in range(2**self.table_size)])
        found: list[Floats] = []
        if starts := [each for each in ends if isinstance(each, Start)]:
            setup = self._matches.setup_of(match.changes)
            setup = replace(setup, turn_limit=min(setup.turn_limit, starts[-1].turns + _MORE_TURNS))
            batch = [self._judge.persona] * self.table_size, key, range(_PLAYOUTS)
            games = play_together(setup, False, [batch], starts).winners.reshape(len(starts), -1)
            found = [np.bincount(each, minlength=len(worths)) @ worths / _PLAYOUTS for each in games[::-1]]
        return [found.pop() if isinstance(each, Start) else worths[each] for each in ends]

    def shares(self, match: Match, number: int, steps: Sequence[Step]) -> list[Any]:
        return self._values(match, stream(match.key, "shares", number), [each.position[0].start for each in steps])

    def worths(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> list[list[float]]:
        ends = [after(game, move) for game, moves in (each.position for each in steps) for move in moves]
        values = iter(self._values(match, stream(match.key, "worths", number, luck), ends))
        return [[next(values)[step.seat] for _ in step.moves] for step in steps]

    def estimate_cost(self, steps: Sequence[Step], of_moves: bool) -> float:
        one: float = 30 + _TURN_COST * _PLAYOUTS * (2 + steps[-1].position[0].turns / 2)
        return 4 * (one + 60) if of_moves else one


class ExactSpectator(FarkleSpectator):
    is_exact, basis = True, "exact win shares"

    def __init__(self, matches: FarkleMatches, solution: Solution) -> None:
        super().__init__(matches)
        self._rules, self._solution = matches.setup.rules, solution
        self._policy = policy_with(self._rules, solution, NO_POLICY.first, NO_POLICY.advantage)

    def _turn(self, game: GameState) -> TurnWorths:
        return turn_worths(self._rules, self._solution, game.position, self._policy)

    def _before_throwing(self, game: GameState) -> list[float]:
        """The share of taking over, if that is on offer, and of starting afresh."""
        throwing = self._turn(game).throwing
        return [*([throwing(game.start.turn, game.hand)] if game.offer else []), throwing(0, game.hands.whole)]

    def shares(self, match: Match, number: int, steps: Sequence[Step]) -> list[Any]:
        own = (max(self._before_throwing(each.position[0])) for each in steps)
        return [rotated([share, 1 - share], step.seat) for step, share in zip(steps, own, strict=True)]

    def _worths(self, game: GameState, moves: Sequence[Move]) -> list[float]:
        if game.offer:
            return self._before_throwing(game)
        throw = game.position, game.turn, game.dice, game.thrown, game.hands.triples[game.hand]
        advice = advise(self._rules, self._solution, *throw, self._turn(game))
        worths = {(frozenset(each.places), each.bank): each.win_share for each in advice}
        return [worths[frozenset(each.places or ()), each.bank] for each in moves]

    def worths(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> list[list[float]]:
        return [self._worths(*each.position) for each in steps]

    def estimate_cost(self, steps: Sequence[Step], of_moves: bool) -> float:
        return 350 if of_moves else 200


class FarkleTestbed(Testbed[FarkleGame]):
    def _can_play(self, name: str) -> bool:
        try:
            self.game.check([self.game.player(name, "ladder")])
        except UserError:
            return False
        return True

    def ladder(self) -> list[str]:
        """Under a penalty, solving would take longer than all the rest."""
        best = "optimal" if self._can_play("optimal") and not self.game.setup.rules.farkle_penalty else "master"
        return [name for name in ("random", "cautious", "greedy", "max-score", best) if self._can_play(name)]

    def cost(self, match: Match, rounds: float) -> float:
        return 0.3 + rounds * self.game.seats * max(turn_cost(match.players, self.game.setup.rules), _TURN_COST)

    def spectator(self, strongest: Player[Any] | None = None, watcher: Watcher | None = None) -> Spectator:
        players = [strongest] if strongest else []
        dice = (strongest or self.game.player("random", "ladder")).persona.dice
        matches, rules = self.game.playable(players, watcher), self.game.setup.rules
        # Under a penalty, a game can sink below the scores that a solution covers.
        if strongest and isinstance(strongest.persona, Optimal) and not rules.farkle_penalty:
            return ExactSpectator(matches, Solutions(self.game.outputs, watcher).optimal(rules, 0, dice, dice))
        return PlayoutSpectator(matches, dice)


TESTBED = FarkleTestbed
