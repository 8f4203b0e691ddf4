"""Players of a game as the members of a `SymmetricGame`, whose tables are played as they are asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from evolve.files.persona_file import Player
from evolve.games.game import Game
from evolve.matches.mixed import drawn
from evolve.matches.scheduler import Match, Playable, Progress
from evolve.matches.seated import play_seated
from evolve.runtime.workers import Workers
from evolve.search.many_players import Company

_LEAST_PART = 16  # of the games, for the companies that can sit in most orders, which are also the most numerous


@dataclass
class Companies:
    """All meet the same dice. One player among copies of another gets `games`, and other companies get a part."""

    game: Game
    playable: Playable
    players: Sequence[Player[Any]]
    seed: int
    games: int | None  # None: the game's usual number
    workers: Workers
    progress: Progress
    played: int = 0

    def _orders(self, company: Company) -> list[tuple[Company, Match]]:
        first, *rest = sorted(company, key=company.count)
        orders, players = sorted(set(permutations(rest))), [self.players[each] for each in company]
        games = self.games or self.game.affordable(self.game.usual_games(players), [players], 2 * len(self.players))
        games = -(-games // min(len(orders), _LEAST_PART))
        match, chances = self.game.match(players, self.seed, games), dict.fromkeys(orders, 1 / len(orders))
        parts = [((first, *order), part) for (order,), part in drawn(match, [chances], _LEAST_PART * 2)]
        return [(table, part._replace(players=tuple(self.players[each] for each in table))) for table, part in parts]

    def __call__(self, companies: list[Company]) -> list[dict[int, float]]:
        """All seats share a game that nobody won, so copies of one player need no games."""
        seats = self.game.seats
        tables = [(each, *order) for each in companies if each[0] != each[-1] for order in self._orders(each)]
        won, games = Counter[tuple[Company, int]](), Counter[tuple[Company, int]]()
        if tables:
            played = play_seated(self.playable, [match for _, _, match in tables], self.workers, self.progress)
            self.played += int(played.deals.sum()) * seats
            edges = (played.shares - np.mean(played.shares, axis=1, keepdims=True)).tolist()
            for (company, table, match), row in zip(tables, edges, strict=True):
                for member, edge in zip(table, row, strict=True):
                    won[company, member] += edge * len(match.games)
                    games[company, member] += len(match.games)
        return [{x: 1 / seats + won[company, x] / (games[company, x] or 1) for x in company} for company in companies]
