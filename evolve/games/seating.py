"""Who sits at the table of `match` or `play`."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from engine.errors import UserError
from evolve.files.persona_file import Player
from evolve.games.game import Game
from evolve.games.registry import GameSettings, game_options, plays_farkle
from evolve.games.summary import ALL_PLAYERS
from evolve.settings.dice import SEAT_DICE


@dataclass(frozen=True, kw_only=True)
class Seating(GameSettings):
    p1: Any
    p2: Any
    p3: Any = None
    p4: Any = None
    p5: Any = None
    p6: Any = None
    p7: Any = None
    p8: Any = None
    p3_dice: Any = None
    p4_dice: Any = None
    p5_dice: Any = None
    p6_dice: Any = None
    p7_dice: Any = None
    p8_dice: Any = None
    seats: Literal["fixed", "swap"]

    def players(self, game: Game) -> list[Player[Any]]:
        """Read a player for each seat. Seats that are not named repeat p2, and those without dice take `p2_dice`."""
        size, is_farkle = game.seats, plays_farkle({"game": self.game})
        if extra := sorted(key for key in (*ALL_PLAYERS[size:], *SEAT_DICE[size:]) if getattr(self, key) is not None):
            cure = f" Add {'rules' if is_farkle else 'game'}.players={extra[-1][1]}."
            cure = cure if is_farkle or "players" in game.own else ""
            raise UserError(f"{extra[-1]}: the rules seat {size} players.{cure}")
        players = [
            game.player(game.usual_player if each is None else each, key)
            for key, each in (("p1", self.p1), ("p2", self.p2))
        ]
        for key in ALL_PLAYERS[2:size]:
            player = players[1] if getattr(self, key) is None else game.player(getattr(self, key), key)
            players.append(self.with_dice(player, f"{key}_dice") if is_farkle else player)
        return players


implied_options = partial(game_options, groups=["seated"])
