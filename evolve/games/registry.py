"""Which game a job's settings ask for. A game is imported only then, since that takes a while."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.user_code import CodeError, names_code
from evolve.games.game import Game, Solvable
from evolve.runs.record import Record
from evolve.settings.common import Farkle
from evolve.settings.pool import Member, PoolSettings, read_pool, shipped_members
from evolve.settings.recorded import Store
from evolve.settings.rules import preset
from evolve.settings.sources import FileReader

# The module of each game, by the first of these keys that its config has. Each has `read(config, settings)`.
GAMES = {
    "class": "evolve.games.custom.game",
    "needs_class": "evolve.games.custom.game",
    "farkle": "evolve.games.farkle.game",
    "variant": "evolve.games.duel.game",
}


@dataclass(frozen=True, kw_only=True)
class GameSettings(Store, Farkle):
    """A job of any game. Without `game`, it is Farkle."""

    game: dict[str, Any] | None = None
    deck: Any = None
    compile: bool = True


def _file_option(reader: str, path: Path) -> Mapping[str, Any]:
    read: Mapping[str, Any] = getattr(importlib.import_module("evolve.games.card_files"), reader)(path)
    return read


FILE_GROUPS: dict[str, FileReader] = {group: partial(_file_option, f"{group}_option") for group in ("game", "deck")}


def plays_farkle(settings: Mapping[str, Any]) -> bool:
    """Whether a config, a run's stored settings or a result are of Farkle."""
    game = settings.get("game")
    return game in (None, "farkle") or (isinstance(game, Mapping) and game.get("farkle") is True)


def game_options(config: Mapping[str, Any], groups: Sequence[str] = ("pool",)) -> dict[str, str]:
    """The options of config groups that the game implies."""
    return {} if plays_farkle(config) else dict.fromkeys(groups, "game")


def game_of(settings: Any) -> Game:
    """From settings that have `game` and `deck`. Those of a game that is not played are refused."""
    config = settings.game or {"farkle": True}
    kind = next((key for key in GAMES if key in config), "variant")
    if kind != "farkle" and isinstance(settings, Farkle) and settings.rules != preset("default"):
        raise UserError("rules= is for game=farkle. Change another game's settings with game.<setting>=.")
    if kind != "variant" and settings.deck is not None:
        raise UserError("deck= is for the card duel, and this game has no such cards. Leave it out.")
    game: Game = importlib.import_module(GAMES[kind]).read(config, settings)
    return game


def _can_play(game: Game, name: str) -> bool:
    try:
        game.check([game.named[name]])
    except CodeError:
        raise
    except UserError:
        return False
    return True


def _everyone(game: Game, listed: Sequence[str]) -> list[str]:
    """The members of `pool=all`. At a larger table, or in a game with other names, they are those who can play it."""
    is_listed = all(name in game.named for name in listed)
    names = listed if is_listed else list(game.named)
    return [name for name in names if (is_listed and game.seats == 2) or _can_play(game, name)]


def pool_of(pool: PoolSettings, game: Game, least: int = 1, exact: bool = False) -> tuple[Member, ...]:
    """The pool's members. `pool=game` stands for the game's own bots, or for those that `exact` methods cover."""
    if pool.name == "all" and list(pool.members) == shipped_members("all"):
        pool = replace(pool, members=tuple(_everyone(game, pool.members)))
    own = partial(game.pool_for, exact, least > 1) if isinstance(game, Solvable) else game.usual_pool
    usual = own() if pool.name == "game" and not (pool.members or pool.file) else ()
    return read_pool(pool, game, least, [game.stored_player(each) for each in usual])


def needed_code(record: Record) -> dict[str, str]:
    """The designer's classes that a run's game needs, by their settings."""
    game = record.settings.get("game") or {}
    return {f"game.{key}": game[key] for key in ("class", "variant") if names_code(str(game.get(key)))}


def stored_game(record: Record, outputs: Path) -> Game:
    """The game of a past run, as far as data can make it."""
    players = (each["player"] for each in record.settings["pool"]["members"])
    if needed_code(record) or any("class" in each or names_code(each.get("bot", "")) for each in players):
        raise UserError("a report runs no Python class. `farkle compare` and `farkle explain` do")
    return recorded_game(record, outputs)


def recorded_game(record: Record, outputs: Path) -> Game:
    """The game of a past run. This loads the classes that `needed_code` names."""
    own, _ = schema.take(record.settings, schema.field_names(GameSettings))
    return game_of(schema.read(GameSettings, own | {"outputs": str(outputs)}))
