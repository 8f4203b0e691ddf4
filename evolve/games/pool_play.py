"""Any number of Farkle players against one pool: exactly where the rules allow, or else all on the same dice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.limits import MATCH_STEPS, check_covered
from engine.farkle.rules import Rules
from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.files.persona_file import Player
from evolve.games.farkle import FarkleGame, exact_match, farkle_match, has_class, pool_match
from evolve.matches.paired import Joint, play_paired
from evolve.matches.scheduler import Match, Progress, play
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

Method = Literal["auto", "simulate", "exact"]
_CLASS_GAMES = 1000


def is_exact(method: Method, games: int | None, rules: Rules, players: Iterable[Player]) -> bool:
    """Decide the method. `auto` is exact unless that cannot be, or a number of games was asked for."""
    if method != "auto":
        return method == "exact"
    try:
        check_covered(rules, MATCH_STEPS)
    except UserError:
        return False
    return games is None and not has_class(players)


@dataclass
class PoolPlay:
    game: FarkleGame
    pool: Sequence[Member]
    exact: bool
    seed: int
    games: int | None  # against each opponent
    workers: Workers
    usual_games: int = 100_000
    unfinished: set[str] = field(default_factory=set)  # the opponents against whom a game did not end

    @property
    def weights(self) -> list[float]:
        return [each.weight for each in self.pool]

    def match_seed(self, place: int) -> int:
        """Return the seed with which `match seats=swap` repeats the games against this opponent."""
        return stream(self.seed, "opponent", place) % 10**12

    def matches(self, player: Player, slow: bool = False) -> list[Match]:
        """Return a player's match against each opponent. `slow` says that a Python class must play the same games."""
        if self.exact:
            return [exact_match(player, other) for other, _ in self.pool]
        sizes = (_CLASS_GAMES if slow or has_class([other]) else self.usual_games for other, _ in self.pool)
        return [
            farkle_match(player, other, True, self.match_seed(place), self.games or size)
            for place, ((other, _), size) in enumerate(zip(self.pool, sizes, strict=True))
        ]

    def against_each(self, players: Sequence[Player], progress: Progress) -> list[list[Estimate]]:
        """Return each player's win share against each opponent."""
        matches = [match for player in players for match in self.matches(player)]
        tallies = play(
            self.game, matches if self.exact else list(map(self.game.probed, matches)), self.workers, progress
        )
        for match, tally in zip(matches, tallies, strict=True):
            if tally.read("infinite").value:
                self.unfinished.add(match.players[1].name)
        shares, size = [tally.read("p1_share") for tally in tallies], len(self.pool)
        return [shares[start : start + size] for start in range(0, len(shares), size)]

    def shares(self, players: Sequence[Player], progress: Progress = lambda done: None) -> list[Estimate]:
        """Return each player's weighted mean win share."""
        return [weighted_mean(row, self.weights) for row in self.against_each(players, progress)]

    def paired(self, players: Sequence[Player], progress: Progress = lambda done: None) -> list[Joint]:
        """Simulate, and return the players' joint results against each opponent."""
        probed = [list(map(self.game.probed, self.matches(player, has_class(players)))) for player in players]
        matches = [max(column, key=lambda match: len(match.games)) for column in zip(*probed, strict=True)]
        joints = play_paired(self.game, players, matches, self.workers, progress)
        self.unfinished |= {
            each.player.name for each, own in zip(self.pool, joints, strict=True) if np.any(own.unfinished)
        }
        return joints

    def notes(self) -> list[str]:
        names, limit = ", ".join(sorted(self.unfinished)), self.game.setup.turn_limit
        text = f"Some games against {names} did not end (turn_limit={limit}). Unfinished games count for nobody."
        return [text] if self.unfinished else []


class QuickPoolPlay(PoolPlay):
    """Exact shares from a `CandidateGame`, which come several times sooner and hold about six digits."""

    def matches(self, player: Player, slow: bool = False) -> list[Match]:
        return [pool_match(player, tuple(each.player for each in self.pool))]

    def against_each(self, players: Sequence[Player], progress: Progress) -> list[list[Estimate]]:
        tallies = play(self.game, [match for each in players for match in self.matches(each)], self.workers, progress)
        return [list(map(Estimate.known, tally.exact.values())) for tally in tallies]
