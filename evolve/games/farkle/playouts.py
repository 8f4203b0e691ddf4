"""Win shares at a table of any size, from playing the game out many times with a strong persona in every seat.

All moves are played out on the same deals. So later turns have the same dice whichever move was made, and most of the
luck cancels from a difference between moves. The games come in rounds that double in size, after each of which the
moves that are clearly worse than the leader drop out. Work is counted in turns, so only the seed decides the result.
"""

import copy
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats
from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas.solved import MaxScore
from engine.farkle.position import Start
from engine.farkle.rules import Setup
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.pairing import play_together
from engine.random import stream
from engine.statistics import Estimate, Z, mean_share, wilson
from engine.threads import in_threads
from evolve.files.persona_file import Player, player_from
from evolve.files.yaml_data import read_yaml
from evolve.settings.dice import holding
from evolve.settings.players import check_playable
from evolve.settings.shipped import CONF

GAMES = 100_000  # for a move, at most, unless the turns run out first
TURNS = 6_000_000  # for all moves together: about half a second
_FIRST_ROUND, _LEAST_GAMES = 250, 8000  # the best move plays the latter even if it is alone, for the sake of its share
_CLEARLY = 4  # standard errors; so many that looking after every round hardly adds to the mistakes
_TRIAL_TURNS = 400_000
_AT_ONCE = 4000  # deals for a thread


class Outcome(NamedTuple):
    move: Move
    share: Estimate
    cost: (
        Estimate  # the share given up against the best move; if its `low` is not above 0, the two are too close to tell
    )
    games: int


def shares_in(winners: NDArray[np.uint8], seat: int) -> Floats:
    """Equal leaders split a win, and an unfinished game counts for nobody."""
    return np.asarray((winners >> seat & 1) / np.maximum(np.bitwise_count(winners), 1), float)


def built_in(name: str) -> Player:
    return player_from(read_yaml(CONF / "common" / "personas.yaml")["personas"][name], name)


def strong_players(setup: Setup, sets: Sequence[DiceSet]) -> list[Player]:
    """`master` and `max-score`, as far as it can play. It comes first if it clearly wins a short match of the two."""
    players, seats = [built_in("master"), built_in(MaxScore.kind)], setup.rules.players
    with suppress(UserError):
        check_playable([holding(players[1], dice) for dice in sets], setup.rules, exact=False)
        master, other = (holding(each, sets[0]).persona for each in players)

        def trial(deals: int) -> tuple[Floats, int]:
            games = play_together(setup, True, [([master, *[other] * (seats - 1)], stream(0, "trial"), range(deals))])
            by_rotation = games.winners.reshape(deals, seats).T
            won = [shares_in(winners, -rotation % seats) for rotation, winners in enumerate(by_rotation)]
            return np.mean(won, axis=0), int(games.turns.sum())

        won, _ = trial(max(4 * _TRIAL_TURNS // trial(4)[1], 4))
        return players[::-1] if mean_share(won, np.ones(len(won))).high < 1 / seats else players
    return players[:1]


def legal_moves(game: GameState) -> list[Move]:
    """The most points first, and banking before throwing on."""
    if game.offer:
        return [Move((), False, take_over=takes) for takes in (True, False)]
    view = game.view
    return [
        Move(each.dice, banks, "", each.places, each)
        for each in game.choices
        for banks, is_legal in ((True, view.may_bank(each)), (False, not view.lands(each)))
        if is_legal
    ]


def after(game: GameState, move: Move | None) -> Start | int:
    """Where the game stands after the move, or its winners if that ends it. A miss has no further try."""
    game = copy.copy(game)
    game.farkles, game.misses = list(game.farkles), game.tables.tries
    game.play(move)
    return game.start if game.winners is None else game.winners


def _difference(one: Floats, other: Floats) -> tuple[float, float]:
    """The mean on the deals that both played, and its standard error.

    One imagined deal that turns a game keeps moves that seldom differ from claiming certainty.
    """
    gaps = one[: len(other)] - other[: len(one)]
    return float(gaps.mean()), math.sqrt(gaps.var() * len(gaps) + 1) / len(gaps)


def _outcome(move: Move, own: Floats, best: Floats) -> Outcome:
    """A move that dropped out has the best move's share less its cost, which says more than its own few games."""
    cost, error = (0.0, 0.0) if own is best else _difference(best, own)
    share = min(max(float(best.mean()) - cost, 0), 1)
    variance = float(own.var()) / len(best) + error**2 * (1 - len(own) / len(best))
    trials = min(max(share * (1 - share) / variance, len(own)), len(best)) if variance else len(best)
    return Outcome(move, wilson(share, trials), Estimate(cost, cost - Z * error, cost + Z * error), len(own))


class Playouts:
    """`sets` has each seat's dice. Without a `player`, the stronger of the built-in personas plays the games out."""

    def __init__(self, setup: Setup, sets: Sequence[DiceSet] = (), player: Player | None = None, seed: int = 0) -> None:
        self.setup, self.sets, self.seed = setup, list(sets or [()] * setup.rules.players), seed
        self.player = player or strong_players(setup, self.sets)[0]
        self._personas = [holding(self.player, dice).persona for dice in self.sets]

    def game(self, start: Start, faces: Sequence[int] = ()) -> GameState:
        game = GameState(self.setup, 0, 0, self.sets)
        game.resume(start._replace(turns=start.turns % len(self.sets)), tuple(faces))
        return game

    def winners(self, ends: Sequence[Start | int], deals: range) -> tuple[NDArray[np.uint8], int]:
        """By what `after` gave and by deal, and the number of turns that were played."""
        key, is_open = stream(self.seed, "playouts"), np.array([isinstance(each, Start) for each in ends])
        starts = [each for each in ends if isinstance(each, Start)]
        winners = np.array([[0 if isinstance(each, Start) else each] for each in ends], np.uint8).repeat(len(deals), 1)

        def play(first: int) -> int:
            part = deals[first : first + _AT_ONCE]
            games = play_together(self.setup, False, [(self._personas, key, part)], starts)
            winners[is_open, first : first + len(part)] = games.winners.reshape(len(starts), -1)
            return int(games.turns.sum()) - len(part) * sum(each.turns for each in starts)

        turns = sum(in_threads(play, range(0, len(deals), _AT_ONCE))) if starts else 0
        if not winners.any():
            raise UserError(
                f"No game that {self.player.name} played out from here ended within turn_limit={self.setup.turn_limit} "
                "turns. Raise turn_limit, or lower the target or the minimums."
            )
        return winners, turns

    def _race(self, ends: Sequence[Start | int], seat: int, games: int | None) -> tuple[list[Floats], int]:
        """The seat's share in each game of each end, and which of them is best."""
        won, alive, most, played, turns = [np.zeros(0)] * len(ends), list(range(len(ends))), games or GAMES, 0, 0
        goal = min(_FIRST_ROUND, most)
        while goal > played:
            winners, work = self.winners([ends[at] for at in alive], range(played, goal))
            for at, row in zip(alive, winners, strict=True):
                won[at] = np.append(won[at], shares_in(row, seat))
            # Among equals a sure win comes first, and a sure loss last.
            best = max(alive, key=lambda at: (won[at].mean(), (won[at][0] - 0.5) * isinstance(ends[at], int)))
            gaps = {at: _difference(won[best], won[at]) for at in alive}
            each_game = work / (goal - played) / len(alive)
            alive, played, turns = [at for at, x in gaps.items() if x[0] <= _CLEARLY * x[1]], goal, turns + work
            goal = min(2 * played, most if alive[1:] else min(most, _LEAST_GAMES))
            if not games and work and (affordable := int((TURNS - turns) / (each_game * len(alive)))) < goal - played:
                goal = played + affordable * (affordable > played / 10)
        return won, best

    def moves(self, start: Start, faces: Sequence[int] = (), games: int | None = None) -> list[Outcome]:
        """Every legal move after this throw, or on an offer, best first. `games` are the most for each."""
        game = self.game(start, faces)
        if not (moves := legal_moves(game)):
            return []
        ends = [after(game, move) for move in moves]
        won, best = self._race(ends, game.seat, games)
        found = [_outcome(move, own, won[best]) for move, own in zip(moves, won, strict=True)]
        for at, end in enumerate(ends):
            if isinstance(end, int):
                found[at] = found[at]._replace(share=Estimate.known(won[at][0]))
        return sorted(found, key=lambda each: (each is not found[best], each.cost.value))

    def shares(self, start: Start | int, games: int | None = None) -> list[Estimate]:
        """Each seat's win share."""
        winners = self.winners([start], range(games or _LEAST_GAMES))[0][0]
        won = [shares_in(winners, seat) for seat in range(len(self.sets))]
        return [Estimate.known(x[0]) if isinstance(start, int) else wilson(float(x.mean()), len(x)) for x in won]
