"""Any number of players against one pool: exactly, or else all on the same dice.

There is a result for each opponent. At a larger table that is of the tables at which it sits, anywhere, while the other
seats are drawn from the pool by weight. So the weighted mean is the share at a table that is all drawn from the pool.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal

import numpy as np

from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.files.persona_file import Player
from evolve.games.game import Game
from evolve.matches.mixed import drawn, play_groups
from evolve.matches.paired import Joint, play_paired
from evolve.matches.scheduler import Match, Playable, Progress, exact_match, pool_match
from evolve.matches.tally import Tally
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

Players = Sequence[Player[Any]]
_RACE_DEALS = 125  # at each table of a race. Longer matches are quicker, and its next round draws other tables


def match_seeds(seed: int, pool: Sequence[Member], purpose: str = "opponent") -> list[int]:
    """For each opponent, a seed that is short enough to type. `match seats=swap` repeats its unmixed games."""
    return [stream(seed, purpose, place) % 10**12 for place in range(len(pool))]


@dataclass
class PoolPlay:
    game: Game
    playable: Playable
    pool: Sequence[Member]
    workers: Workers
    seeds: Sequence[int] | None = None  # of the match against each opponent; None: all are exact
    games: int | None = None  # against each opponent; None: the game's usual number, up to `most_games`
    most_games: int = 100_000
    slow_share: float = 1  # of the games, against an opponent that is slow
    only_results: bool = False  # exact shares then come sooner; they hold six digits if `playable` measures only those
    mixed: bool = False  # otherwise each opponent fills its tables with copies
    apart: Collection[Player[Any]] = ()  # opponents who do that anyway, and sit at no other's table
    unfinished: set[str] = field(default_factory=set)  # the opponents against whom a game did not end

    @property
    def exact(self) -> bool:
        return self.seeds is None

    @property
    def weights(self) -> list[float]:
        return [each.weight for each in self.pool]

    def games_against(self, other: Player[Any], games: int) -> int:
        if self.slow_share == 1 or not self.game.is_slow(other):
            return games
        return max(2 * round(games * self.slow_share / 2), min(games, 1) * 2)

    def _company(self, place: int) -> dict[int, float]:
        """The chance of each opponent to take a further seat beside this one. Slow ones join only their like."""
        other, is_slow = self.pool[place].player, self.game.is_slow
        if not self.mixed or self.game.seats == 2 or other in self.apart:
            return {place: 1.0}
        weights = {
            at: weight
            for at, (player, weight) in enumerate(self.pool)
            if player not in self.apart and (is_slow(other) or not is_slow(player))
        }
        return {at: weight / sum(weights.values()) for at, weight in weights.items()}

    @property
    def match_seeds(self) -> list[int | None]:
        """For each opponent, the seed with which `match` repeats its games, if one does."""
        seeds: Sequence[int | None] = self.seeds or [None] * len(self.pool)
        return [seed if len(self._company(place)) == 1 else None for place, seed in enumerate(seeds)]

    @property
    def seating(self) -> Literal["mixed"] | None:
        return "mixed" if any(len(self._company(place)) > 1 for place in range(len(self.pool))) else None

    def _tables(self, place: int, match: Match, is_race: bool) -> list[Match]:
        """The match against this opponent, shared out among its tables."""
        company, others = self._company(place), self.game.seats - 1
        if len(company) == 1 or not match.games:
            return [match]
        mixes, tables = [dict.fromkeys(range(others), 1 / others), *[company] * (others - 1)], []
        for (seat, *rest), part in drawn(match, mixes, max(len(match.deals) // _RACE_DEALS, 2) if is_race else None):
            seated = (self.pool[each].player for each in (*rest[:seat], place, *rest[seat:]))
            tables.append(part._replace(players=(match.players[0], *seated)))
        return tables

    def _groups(self, matches: Sequence[Match], is_race: bool = False) -> list[list[Match]]:
        """The tables of each match. The matches go through the pool once for each player, and all meet the same."""
        if not self.mixed or self.game.seats == 2:
            return [[match] for match in matches]
        known: dict[tuple[int, range], list[Match]] = {}
        groups = []
        for place, match in zip(cycle(range(len(self.pool))), matches):
            tables = known[place, match.games] = known.get((place, match.games)) or self._tables(place, match, is_race)
            groups.append([each._replace(players=(match.players[0], *each.players[1:])) for each in tables])
        return groups

    def matches(self, player: Player[Any], among: Players = ()) -> list[Match]:
        """Return a player's matches. Those `among` must play the same games."""
        others = [each.player for each in self.pool]
        if self.seeds is None:
            return (
                [pool_match(player, tuple(others))] if self.only_results else [exact_match(player, x) for x in others]
            )
        sizes = (self.games or min(self.game.usual_games([other, *among]), self.most_games) for other in others)
        return [
            self.game.match((player, other), seed, self.games_against(other, size))
            for other, seed, size in zip(others, self.seeds, sizes, strict=True)
        ]

    def _probed(self, player: Player[Any], among: Players = ()) -> list[Match]:
        return [match if self.exact else self.playable.probed(match) for match in self.matches(player, among)]

    def _played(
        self, matches: Sequence[Match], progress: Progress = lambda done: None, is_race: bool = False
    ) -> list[list[Tally]]:
        tallies = play_groups(self.playable, self._groups(matches, is_race), self.workers, progress)
        if self.exact and self.only_results:
            return [[Tally.known(p1_share=share) for share in each.exact.values()] for each in tallies]
        return [tallies[start : start + len(self.pool)] for start in range(0, len(tallies), len(self.pool))]

    def tallies(self, players: Players, progress: Progress = lambda done: None) -> list[list[Tally]]:
        """Return each player's games against each opponent."""
        rows = self._played([match for player in players for match in self._probed(player)], progress)
        for row in () if self.exact else rows:
            ended = zip(self.pool, row, strict=True)
            self.unfinished |= {other.name for (other, _), tally in ended if tally.read("infinite").value}
        return rows

    def block(self, players: Players, keys: Sequence[int], games: range) -> list[Match]:
        """Return the matches of a round of a race: these games of each opponent's own stream of dice."""
        seats, rounds = self.game.seats, []
        for (other, _), key in zip(self.pool, keys, strict=True):
            ends = (self.games_against(other, end) for end in (games.start, games.stop))
            rounds.append((other, key, range(*(end + -end % seats for end in ends))))
        return [
            Match({}, (player, other), True, key, own, table_size=seats)
            for player in players
            for other, key, own in rounds
        ]

    def raced(self, players: Players, keys: Sequence[int], games: range) -> list[list[Tally]]:
        return self._played(self.block(players, keys, games), is_race=True)

    def against_each(self, players: Players, progress: Progress = lambda done: None) -> list[list[Estimate]]:
        """Return each player's win share against each opponent."""
        return [[tally.read("p1_share") for tally in row] for row in self.tallies(players, progress)]

    def shares(self, players: Players, progress: Progress = lambda done: None) -> list[Estimate]:
        """Return each player's weighted mean win share."""
        return [weighted_mean(row, self.weights) for row in self.against_each(players, progress)]

    def paired(
        self, players: Players, progress: Progress = lambda done: None
    ) -> tuple[list[list[Estimate]], list[Joint]]:
        """Return the same as `against_each`, and from a simulation the players' joint results against each opponent."""
        if self.exact:
            return self.against_each(players, progress), []
        probed = [self._probed(player, players) for player in players]
        matches = [max(column, key=lambda match: len(match.games)) for column in zip(*probed, strict=True)]
        joints = play_paired(self.playable, players, self._groups(matches), self.workers, progress)
        self.unfinished |= {x.player.name for x, own in zip(self.pool, joints, strict=True) if np.any(own.unfinished)}
        return list(map(list, zip(*(each.shares for each in joints), strict=True))), joints

    def notes(self) -> list[str]:
        names = ", ".join(sorted(self.unfinished))
        return [f"Some games against {names} did not end{self.game.unfinished_rule}"] if self.unfinished else []
