"""Any number of players against one pool: exactly where the game allows, or else all on the same dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.files.persona_file import Entrant
from evolve.games.farkle.matches import exact_match, pool_match
from evolve.games.game import Arena
from evolve.matches.paired import Joint, play_paired
from evolve.matches.scheduler import Match, Playable, Progress, play
from evolve.matches.tally import Tally
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member


@dataclass
class PoolPlay:
    arena: Arena
    game: Playable
    pool: Sequence[Member]
    exact: bool
    seed: int
    games: int | None  # against each opponent
    workers: Workers
    most_games: int = 100_000  # if `games` is None
    unfinished: set[str] = field(default_factory=set)  # the opponents against whom a game did not end

    @property
    def weights(self) -> list[float]:
        return [each.weight for each in self.pool]

    def match_seed(self, place: int) -> int:
        """Return the seed with which `match` or `duel`, with `seats=swap`, repeats the games against this opponent."""
        return stream(self.seed, "opponent", place) % 10**12

    def matches(self, player: Entrant, among: Sequence[Entrant] = ()) -> list[Match]:
        """Return a player's match against each opponent. Those `among` must play the same games."""
        if self.exact:
            return [exact_match(player, other) for other, _ in self.pool]
        sizes = (min(self.arena.usual_games([other, *among]), self.most_games) for other, _ in self.pool)
        return [
            self.arena.match(player, other, self.match_seed(place), self.games or size)
            for place, ((other, _), size) in enumerate(zip(self.pool, sizes, strict=True))
        ]

    def tallies(self, players: Sequence[Entrant], progress: Progress) -> list[list[Tally]]:
        """Return each player's games against each opponent."""
        matches = [match for player in players for match in self.matches(player)]
        probed = matches if self.exact else [self.arena.probed(self.game, match) for match in matches]
        tallies, size = play(self.game, probed, self.workers, progress), len(self.pool)
        for match, tally in zip(matches, tallies, strict=True):
            if self.arena.unfinished(tally):
                self.unfinished.add(match.players[1].name)
        return [tallies[start : start + size] for start in range(0, len(tallies), size)]

    def against_each(self, players: Sequence[Entrant], progress: Progress) -> list[list[Estimate]]:
        """Return each player's win share against each opponent."""
        return [[tally.read("p1_share") for tally in row] for row in self.tallies(players, progress)]

    def shares(self, players: Sequence[Entrant], progress: Progress = lambda done: None) -> list[Estimate]:
        """Return each player's weighted mean win share."""
        return [weighted_mean(row, self.weights) for row in self.against_each(players, progress)]

    def paired(self, players: Sequence[Entrant], progress: Progress = lambda done: None) -> list[Joint]:
        """Simulate, and return the players' joint results against each opponent."""
        probed = [[self.arena.probed(self.game, each) for each in self.matches(player, players)] for player in players]
        matches = [max(column, key=lambda match: len(match.games)) for column in zip(*probed, strict=True)]
        joints = play_paired(self.game, players, matches, self.workers, progress)
        self.unfinished |= {
            each.player.name for each, own in zip(self.pool, joints, strict=True) if np.any(own.unfinished)
        }
        return joints

    def notes(self) -> list[str]:
        names = ", ".join(sorted(self.unfinished))
        text = f"Some games against {names} did not end{self.arena.unfinished_rule}"
        return [text] if self.unfinished else []


class QuickPoolPlay(PoolPlay):
    """Exact shares from a game of results only, which come several times sooner and hold about six digits."""

    def matches(self, player: Entrant, among: Sequence[Entrant] = ()) -> list[Match]:
        return [pool_match(player, tuple(each.player for each in self.pool))]

    def against_each(self, players: Sequence[Entrant], progress: Progress) -> list[list[Estimate]]:
        tallies = play(self.game, [match for each in players for match in self.matches(each)], self.workers, progress)
        return [list(map(Estimate.known, tally.exact.values())) for tally in tallies]
