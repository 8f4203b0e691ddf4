"""Farkle for the scheduler: the one place where two players become simulated games or exact odds."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.compiled import Ints
from engine.errors import UserError
from engine.farkle.exact.odds import Odds, odds
from engine.farkle.exact.pool import GAMES
from engine.farkle.exact.seat import Seat
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import new_seats, quick_shares, seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Setup
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.tables import compile_rules
from engine.random import stream
from evolve.files.persona_file import Player
from evolve.games.solutions import Solutions
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally, exact_shares
from evolve.runs.session import Watcher

# What can be measured of the games that p1 starts (0) or p2 starts (1).
_COLUMNS: dict[str, Callable[[Games, int], Ints]] = {
    "turns": lambda games, starter: games.turns,
    "p1_turns": lambda games, starter: (games.turns + 1 - starter) >> 1,
    "p1_score": lambda games, starter: games.scores[starter],
    "p2_score": lambda games, starter: games.scores[1 - starter],
    "p1_farkles": lambda games, starter: games.farkles[starter],
    "p2_farkles": lambda games, starter: games.farkles[1 - starter],
    "rounds": lambda games, starter: (games.turns + 1) >> 1,
    "farkles": lambda games, starter: games.farkles.sum(axis=0),
    "margin": lambda games, starter: abs(games.scores[0] - games.scores[1]),
}
_TURN_COST, _CLASS_TURN_COST = 0.01, 80.0  # microseconds
_USUAL_TURN = 450  # points
_GAMES, _CLASS_GAMES = 100_000, 1000
_PROBE_DEALS, _CLASS_PROBE_DEALS = 100, 3
_candidate_seats = lru_cache(maxsize=1)(new_seats)


def has_class(players: Iterable[Player]) -> bool:
    return any(isinstance(each.persona, Scripted) for each in players)


def default_games(players: Iterable[Player]) -> int:
    return _CLASS_GAMES if has_class(players) else _GAMES


def match_key(seed: int) -> int:
    """The dice of a match. They depend on the seed alone, so `match`, `play` and the lab meet the same games."""
    return stream(seed, "match")


def farkle_match(one: Player, two: Player, swap: bool, seed: int, games: int | None = None) -> Match:
    """Describe a simulated match of at least this many games."""
    games = games or default_games([one, two])
    return Match({}, (one, two), swap, match_key(seed), range(games + games % 2 * swap))


def exact_match(one: Player, two: Player, swap: bool = True) -> Match:
    return Match({}, (one, two), swap, exact=True)


class FarkleGame(Playable):
    """Its matches are between `Player`s. If `optimal` is among `players`, it is solved now, and by no worker again."""

    summed: tuple[str, ...] = ("turns", "p1_turns", "p1_score", "p2_score", "p1_farkles", "p2_farkles")
    histograms: tuple[str, ...] = ()

    def __init__(
        self, setup: Setup, outputs: Path, players: Iterable[Player] = (), watcher: Watcher | None = None
    ) -> None:
        self.setup, self._outputs = setup, outputs.absolute()
        needs_solving = any(isinstance(each.persona, Optimal) for each in players)
        self._optimal = Optimal(Solutions(outputs, watcher).policy(setup.rules)) if needs_solving else None
        self._turns: dict[tuple[Player, Player], float] = {}  # in a game, where it was probed

    def players(self, match: Match) -> tuple[Player, Player]:
        return match.players

    def setup_of(self, changes: Mapping[str, Any]) -> Setup:
        return replace(self.setup, rules=replace(self.setup.rules, **changes)) if changes else self.setup

    def _solved(self, player: Player, changes: Mapping[str, Any]) -> Persona:
        if not isinstance(player.persona, Optimal):
            return player.persona
        return (not changes and self._optimal) or Optimal(Solutions(self._outputs).policy(self.setup_of(changes).rules))

    def pairing(self, match: Match) -> Pairing:
        one, two = (self._solved(each, match.changes) for each in self.players(match))
        return Pairing(self.setup_of(match.changes), (one, two), match.swap, match.key)

    def play(self, match: Match) -> Columns:
        played = self.pairing(match).play(match.deals)
        columns: dict[str, list[Any]] = {"result": [games.result for games in played]}
        for name in (*self.summed, *self.histograms):
            columns[name] = [_COLUMNS[name](games, starter) for starter, games in enumerate(played)]
        return {name: np.array(parts).T if match.swap else parts[0][:, None] for name, parts in columns.items()}

    def probed(self, match: Match) -> Match:
        """Play its first deals, to learn how long a game takes. If none of those games ends, the rest are dropped."""
        first = match.on(match.deals[: _CLASS_PROBE_DEALS if has_class(match.players) else _PROBE_DEALS])
        tally = Tally.of(self.play(first), match.swap, self.summed)
        self._turns[match.players] = tally.totals["turns"] / tally.games
        return first if tally.read("infinite").value == 1 else match

    def cost(self, match: Match) -> float:
        players = self.players(match)
        usual = min(2 + 2 * match.changes.get("target", self.setup.rules.target) / _USUAL_TURN, self.setup.turn_limit)
        turns = self._turns.get(players, usual) if self._turns else usual
        return turns * (_CLASS_TURN_COST if has_class(players) else _TURN_COST)

    def set_up(self, match: Match) -> float:
        return 0.002 * compile_rules(self.setup.rules).target ** 3 + 500 if match.exact else 50

    def is_compiled(self, match: Match) -> bool:
        return not (match.exact or match.changes or has_class(self.players(match)))

    def seats(self, persona: Persona, setup: Setup, player: int) -> tuple[Seat, Seat]:
        return seats_of(persona, setup)

    def _odds(self, pairing: Pairing, starter: int) -> Odds:
        """The game that this player starts. A head start moves only its first position, so all share their seats."""
        setup, tables = pairing.setup, compile_rules(pairing.setup.rules)
        level = replace(setup, rules=replace(setup.rules, head_start=0))
        shared = level if compile_rules(level.rules).unit == tables.unit else setup
        one, two = (self.seats(pairing.players[each], shared, each)[each ^ starter] for each in (starter, 1 - starter))
        assert one.board is not None  # worked out before the copy, which then shares it
        one = copy.copy(one)
        one.tables = tables
        return odds(one, two)

    def work_out(self, match: Match) -> dict[str, float]:
        pairing = self.pairing(match)
        try:
            games = [self._odds(pairing, starter) for starter in range(1 + match.swap)]
        except UserError as error:
            one, two = self.players(match)
            raise UserError(f"{one.name} against {two.name}: {error}") from None
        means = {
            "turns": [game.turns.sum() for game in games],
            "rounds": [game.turns[0] for game in games],
            "farkles": [game.farkles.sum() for game in games],
            "p1_farkles": [game.farkles[starter] for starter, game in enumerate(games)],
            "p2_farkles": [game.farkles[1 - starter] for starter, game in enumerate(games)],
        }
        shares = exact_shares(np.array([[*game.wins, game.draw, 0] for game in games]))
        return shares | {name: float(sum(each) / len(each)) for name, each in means.items()}


def pool_match(candidate: Player, pool: tuple[Player, ...]) -> Match:
    """Describe a candidate's exact games against a whole pool, for `CandidateGame`."""
    return Match({}, (candidate, pool), swap=True, exact=True)


class CandidateGame(FarkleGame):
    """Farkle for first players who come and go: it measures only results, and keeps the latest one's seats."""

    summed = ()

    def seats(self, persona: Persona, setup: Setup, player: int) -> tuple[Seat, Seat]:
        return (seats_of if player else _candidate_seats)(persona, setup)

    def set_up(self, match: Match) -> float:
        return super().set_up(match) * (math.ceil(len(match.players[1]) / GAMES) / 2 if match.exact else 1)

    def work_out(self, match: Match) -> dict[str, float]:
        """The win shares of a `pool_match`, by place in the pool. They are precise enough to rank, not to report."""
        candidate, pool = match.players
        seats = self.seats(self._solved(candidate, {}), self.setup, 0)
        shares = quick_shares(seats, tuple(self._solved(each, {}) for each in pool), self.setup)
        for place in np.flatnonzero(np.isnan(shares)):
            shares[place] = super().work_out(exact_match(candidate, pool[place]))["p1_share"]
        return {str(place): float(share) for place, share in enumerate(shares)}
