"""What `compare`, `explain` and `tournament` all do before they play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from evolve.analysis.pool_result import PoolResult
from evolve.files.persona_file import Player
from evolve.games.game import Game, Method, check_players, check_two_seats, is_exact, stated_columns
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import GameSettings, pool_of
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Games
from evolve.settings.pool import Member, PoolSettings, stored_pool
from evolve.settings.recorded import Recorded

Players = Sequence[Player[Any]]


def _everyone(players: Players, pool: Sequence[Member]) -> list[Player[Any]]:
    return [*players, *(each.player for each in pool)]


@dataclass(frozen=True, kw_only=True)
class PoolJobSettings(GameSettings, Recorded):
    pool: PoolSettings
    method: Method
    games: Games | None

    def pool_in(self, game: Game, least: int = 1) -> Sequence[Member]:
        return pool_of(self.pool, game, least, self.method == "exact")

    def checked(self, game: Game, players: Players, pool: Sequence[Member], /, **stored: Any) -> Self:
        """Refuse what cannot be played. Return the settings to store, which name no file once `stored` is set."""
        check_players(game, _everyone(players, pool), "method=exact" if self.method == "exact" else None)
        if self.method == "exact":
            check_two_seats(game, "method=exact with a pool")
        return replace(self, pool=stored_pool(self.pool, pool, game.stored_player), **stored, **game.stored())

    def pool_play(self, game: Game, players: Players, pool: Sequence[Member], session: Session) -> PoolPlay:
        everyone = _everyone(players, pool)
        seeds = None if is_exact(game, self.method, self.games, everyone) else match_seeds(self.fixed_seed, pool)
        playable = game.playable(everyone, session.watcher)
        most = game.affordable(PoolPlay.most_games, [(one, other.player) for one in players for other in pool])
        workers = session.workers(self)
        return PoolPlay(game, playable, pool, workers, seeds, self.games, most_games=most, mixed=self.pool.is_mixed)


def last_columns(game: Game, result: PoolResult, dice: str | None = None) -> Fields:
    """The columns that end every row of its CSVs."""
    return {"method": result.method} | ({"dice": dice} if dice else {}) | stated_columns(game, result.seed)
