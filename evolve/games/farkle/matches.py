"""Farkle for the scheduler: the one place where players become simulated games or exact odds."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from engine.compiled import Ints
from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.odds import Odds, odds
from engine.farkle.exact.pool import GAMES
from engine.farkle.exact.seat import Seat
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import new_seats, quick_shares, seats_of
from engine.farkle.personas.solved import Optimal, Solved, facing
from engine.farkle.rules import MOST_PLAYERS, Rules, Setup
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.pairing import Pairing, play_together
from engine.farkle.tables import compile_rules
from engine.random import stream
from evolve.files.persona_file import Player
from evolve.games.farkle.rule_values import changed_rules
from evolve.games.farkle.solutions import Solutions
from evolve.games.summary import ALL_PLAYERS
from evolve.matches.mixed import filled
from evolve.matches.scheduler import Match, Playable, exact_match
from evolve.matches.table_tally import TableTally, share_names
from evolve.matches.tally import Columns, Tally, exact_shares
from evolve.runs.session import Watcher
from evolve.settings.players import ClassPersona

# What can be measured of a game. Each player also has `turns`, `score` and `farkles`, as in `p1_score`.
_COLUMNS: dict[str, Callable[[Games], Ints]] = {
    "turns": lambda games: games.turns.sum(axis=0),
    "rounds": lambda games: games.turns.max(axis=0),
    "farkles": lambda games: games.farkles.sum(axis=0),
    "margin": lambda games: np.diff(np.sort(games.scores, axis=0)[-2:], axis=0)[0],  # over the runner-up
}
_PLAYER_COLUMNS = {
    f"p{player + 1}_{name}": (field, player)
    for player in range(MOST_PLAYERS)
    for name, field in (("turns", "turns"), ("score", "scores"), ("farkles", "farkles"))
}
# Small matches are played together, up to this many of them and of their games.
_MOST_MATCHES, _MOST_GAMES = 256, 32_768
_TURN_COST, _CLASS_TURN_COST, _PLAIN_TURN_COST = 0.01, 0.1, 5.0  # microseconds
_USUAL_TURN = 450  # points
_PROBE_DEALS, _PLAIN_PROBE_DEALS = 100, 3
DICE_STREAM = "match"
_candidate_seats = lru_cache(maxsize=1)(new_seats)


def has_class(players: Iterable[Player]) -> bool:
    # A search asks this three times for each match, and `isinstance` is slow for an abstract class.
    return True in [Scripted in type(each.persona).__mro__ for each in players]


def has_plain_class(players: Sequence[Player], rules: Rules) -> bool:
    """Whether any of them runs as plain Python."""
    classes = (each.persona for each in players if isinstance(each.persona, ClassPersona))
    return has_class(players) and not all(each.compiled(rules) for each in classes)


def turn_cost(players: Sequence[Player], rules: Rules) -> float:
    if not has_class(players):
        return _TURN_COST
    return _PLAIN_TURN_COST if has_plain_class(players, rules) else _CLASS_TURN_COST


def match_key(seed: int) -> int:
    """The dice of a match. They depend on the seed alone, so `match`, `play` and the lab meet the same games."""
    return stream(seed, DICE_STREAM)


def _groups(matches: Iterable[Match]) -> Iterator[list[Match]]:
    group, games = list[Match](), 0
    for match in matches:
        if group and (len(group) == _MOST_MATCHES or games + len(match.games) > _MOST_GAMES):
            yield group
            group, games = [], 0
        group.append(match)
        games += len(match.games)
    yield group


def _meetings(personas: Sequence[Persona]) -> list[tuple[Persona, DiceSet]]:
    """Each solved persona with each set of dice that another one has."""
    found = [
        (one, other.dice)
        for place, one in enumerate(personas)
        if isinstance(one, Solved)
        for other in [*personas[:place], *personas[place + 1 :]] or [one]
    ]
    return list(dict.fromkeys(found))


class FarkleMatches(Playable):
    """Its matches are between `Player`s. Solved personas among `players` are solved now, and by no worker again."""

    # What is summed for p2 is summed for every further player too.
    summed: tuple[str, ...] = ("turns", "p1_score", "p2_score", "p1_farkles", "p2_farkles", "p1_turns", "p2_turns")
    histograms: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()  # at a larger table, only these are counted, if any are named
    precision: type = np.float64  # of a `pool_match`

    def __init__(
        self, setup: Setup, outputs: Path, players: Iterable[Player] = (), watcher: Watcher | None = None
    ) -> None:
        self.setup, self._outputs = setup, outputs.absolute()
        self.table_size, of_p2 = setup.rules.players, [name[2:] for name in self.summed if name.startswith("p2_")]
        of_all = [f"{player}{name}" for name in of_p2 for player in ALL_PLAYERS[: self.table_size]]
        self.summed = (*(name for name in self.summed if name not in of_all), *of_all)
        meetings = _meetings([each.persona for each in players])
        solutions = Solutions(outputs, watcher)
        self._ready = {facing(one, dice): solutions.knowing(one, setup.rules, dice) for one, dice in meetings}
        self._turns: dict[tuple[Player, ...], float] = {}  # in a game, where it was probed

    def setup_of(self, changes: Mapping[str, Any]) -> Setup:
        return replace(self.setup, rules=changed_rules(self.setup.rules, changes)) if changes else self.setup

    def _solved(self, player: Player, other: Player, changes: Mapping[str, Any]) -> Persona:
        if Solved not in type(player.persona).__mro__:
            return player.persona
        persona, dice = player.persona, other.persona.dice
        ready = None if changes else self._ready.get(facing(persona, dice))
        return ready or Solutions(self._outputs).knowing(persona, self.setup_of(changes).rules, dice)

    def _personas(self, match: Match) -> tuple[Persona, ...]:
        """One for each seat."""
        if match.table_size != self.table_size:
            raise ValueError(f"a match for {match.table_size} players cannot be played at a table of {self.table_size}")
        players = match.players
        return filled(
            [self._solved(each, players[not place], match.changes) for place, each in enumerate(players)],
            self.table_size,
        )

    def pairing(self, match: Match) -> Pairing:
        return Pairing(self.setup_of(match.changes), self._personas(match), match.swap, match.key)

    def _columns(self, games: Games, games_per_deal: int) -> Columns:
        """Two players have a `result`, as in every game. A larger table has `winners`, with a bit for each seat."""
        columns: dict[str, Any] = (
            {"result": (games.winners - 1) & 3} if self.table_size == 2 else {"winners": games.winners}
        )
        for name in (*self.summed, *self.histograms):
            if name in _PLAYER_COLUMNS:
                field, player = _PLAYER_COLUMNS[name]
                columns[name] = getattr(games, field)[player]
            else:
                columns[name] = _COLUMNS[name](games)
        return {name: column.reshape(-1, games_per_deal) for name, column in columns.items()}

    def play(self, match: Match) -> Columns:
        return self._columns(self.pairing(match).play(match.deals), match.games_per_deal)

    def _tally_each(self, columns: Columns, deals: list[int], swap: bool) -> list[Tally]:
        if self.table_size == 2:
            return Tally.of_each(columns, deals, swap, self.summed)
        shares = self.shares or share_names(self.table_size)
        return TableTally.of_tables(columns, deals, self.table_size, shares, self.summed)

    def tally(self, match: Match, columns: Columns) -> Tally:
        if self.histograms and self.table_size > 2:
            return TableTally.of_table(columns, self.table_size, self.summed)
        if self.histograms:
            return super().tally(match, columns)
        return self._tally_each(columns, [len(match.deals)], match.swap)[0]

    def _play_together(self, matches: list[Match]) -> list[Tally]:
        swap, batches = matches[0].swap, [(self._personas(match), match.key, match.deals) for match in matches]
        columns = self._columns(play_together(self.setup, swap, batches), matches[0].games_per_deal)
        return self._tally_each(columns, [len(deals) for _, _, deals in batches], swap)

    def _is_joined(self, match: Match) -> bool:
        return not (match.exact or match.changes or self.histograms or has_class(match.players))

    def tallies(self, matches: Sequence[Match]) -> list[Tally]:
        """Play neighbouring matches in one call of the kernel, since each call holds up all other threads."""
        tallies: list[Tally] = []
        for (is_joined, _), alike in groupby(matches, lambda match: (self._is_joined(match), match.swap)):
            for group in _groups(alike):
                tallies += self._play_together(group) if is_joined else super().tallies(group)
        return tallies

    def probed(self, match: Match) -> Match:
        """Play its first deals, to learn how long a game takes. If none of those games ends, the rest are dropped."""
        is_plain = has_plain_class(match.players, self.setup.rules)
        first = match.on(match.deals[: _PLAIN_PROBE_DEALS if is_plain else _PROBE_DEALS])
        tally = self.tally(first, self.play(first))
        self._turns[match.players] = tally.totals["turns"] / tally.games
        return first if tally.read("infinite").value == 1 else match

    def cost(self, match: Match) -> float:
        players = match.players
        rounds = 1 + match.changes.get("target", self.setup.rules.target) / _USUAL_TURN
        usual = min(self.table_size * rounds, self.setup.turn_limit)
        turns = self._turns.get(players, usual) if self._turns else usual
        return turns * turn_cost(players, self.setup.rules)

    def set_up(self, match: Match) -> float:
        if not match.exact:
            return 50
        sweeps = math.ceil(len(pool) / GAMES) / 2 if isinstance(pool := match.players[1], tuple) else 1
        return sweeps * (0.002 * compile_rules(self.setup.rules).target ** 3 + 500)

    def is_compiled(self, match: Match) -> bool:
        return not (match.exact or match.changes or has_plain_class(match.players, self.setup.rules))

    def seats(self, persona: Persona, setup: Setup, player: int) -> tuple[Seat, Seat]:
        return seats_of(persona, setup)

    def _odds(self, pairing: Pairing, starter: int) -> Odds:
        """The game that this player starts. A head start moves only its first position, so all share their seats."""
        setup, tables = pairing.setup, compile_rules(pairing.setup.rules)
        level = replace(setup, rules=replace(setup.rules, head_start=0))
        shared = level if compile_rules(level.rules).unit == tables.unit else setup
        one, two = (self.seats(pairing.players[each], shared, each)[each ^ starter] for each in (starter, 1 - starter))
        one = copy.copy(one)  # which shares what it works out
        one.tables = tables
        return odds(one, two)

    def _pool_shares(self, candidate: Player, pool: tuple[Player, ...]) -> dict[str, float]:
        """The win shares of a `pool_match`."""
        shares = np.full(len(pool), np.nan)
        if not isinstance(candidate.persona, Solved):  # whose play may depend on each opponent's dice
            opponents = tuple(self._solved(each, candidate, {}) for each in pool)
            shares = quick_shares(self.seats(candidate.persona, self.setup, 0), opponents, self.setup, self.precision)
        for place in np.flatnonzero(np.isnan(shares)):
            shares[place] = self.work_out(exact_match(candidate, pool[place]))["p1_share"]
        return {str(place): float(share) for place, share in enumerate(shares)}

    def work_out(self, match: Match) -> dict[str, float]:
        if isinstance(match.players[1], tuple):
            return self._pool_shares(*match.players)
        pairing = self.pairing(match)
        try:
            games = [self._odds(pairing, starter) for starter in range(1 + match.swap)]
        except UserError as error:
            one, two = match.players
            raise UserError(f"{one.name} against {two.name}: {error}") from None
        means = {
            "turns": [game.turns.sum() for game in games],
            "p1_turns": [game.turns[starter] for starter, game in enumerate(games)],
            "rounds": [game.turns[0] for game in games],
            "farkles": [game.farkles.sum() for game in games],
            "p1_farkles": [game.farkles[starter] for starter, game in enumerate(games)],
            "p2_farkles": [game.farkles[1 - starter] for starter, game in enumerate(games)],
        }
        shares = exact_shares(np.array([[*game.wins, game.draw, 0] for game in games]))
        return shares | {name: float(sum(each) / len(each)) for name, each in means.items()}


class CandidateMatches(FarkleMatches):
    """Farkle for first players who come and go: it measures only results, and keeps the latest one's seats."""

    summed, shares, precision = (), ("p1_share", "infinite"), np.float32

    def seats(self, persona: Persona, setup: Setup, player: int) -> tuple[Seat, Seat]:
        return (seats_of if player else _candidate_seats)(persona, setup)


class RulesMatches(FarkleMatches):
    """Farkle under rules that change from match to match, with the distributions that `balance` reads."""

    summed, histograms = (), ("rounds", "farkles", "margin")

    def set_up(self, match: Match) -> float:
        # One solution covers every head start.
        solves = any(isinstance(each.persona, Optimal) for each in match.players)
        return 10_000_000 if solves and match.changes.keys() - {"head_start"} else 30_000

    def work_out(self, match: Match) -> dict[str, float]:
        try:
            return super().work_out(match)
        except UserError:
            return {}  # games that hardly ever end, which the simulation reports as infinite
