"""Which arena a job's settings ask for, and how a finished run states its game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.user_code import names_code, short_reference
from evolve.files.write import shell_word, short_path
from evolve.games.bots import GAME_FILE
from evolve.games.choice import is_farkle, other_game
from evolve.games.farkle.game import FarkleArena
from evolve.games.game import Arena, Fields
from evolve.output.terminal import rules_line
from evolve.runs.record import Record
from evolve.settings.common import Farkle, Recorded
from evolve.settings.dice import stored_ids
from evolve.settings.overrides import override
from evolve.settings.pool import Member, PoolSettings, read_pool
from evolve.settings.rules import rules_words, setup_line


@dataclass(frozen=True, kw_only=True)
class ArenaSettings(Recorded, Farkle):
    """A job of any game. Without `game`, it is Farkle."""

    game: dict[str, Any] | None = field(default=None, metadata={"added": True})
    deck: Any = field(default=None, metadata={"added": True})


def plays_farkle(settings: Mapping[str, Any]) -> bool:
    """Whether a config, or a run's stored settings, are of Farkle."""
    game = settings.get("game")
    return game in (None, "farkle") or (isinstance(game, Mapping) and is_farkle(game))


def game_options(config: Mapping[str, Any], groups: Sequence[str] = ("pool",)) -> dict[str, str]:
    """The options of config groups that the game implies."""
    return {} if plays_farkle(config) else dict.fromkeys(groups, "game")


def arena_of(settings: ArenaSettings) -> Arena:
    if game := other_game(settings.game, settings.deck, settings, settings):
        from evolve.games.bot_arena import BotArena

        return BotArena(game)
    return FarkleArena(settings, settings.root)


def pool_of(pool: PoolSettings, arena: Arena, least: int = 1) -> tuple[Member, ...]:
    """The pool's members. `pool=game` stands for the game's own bots."""
    usual = arena.usual_pool() if pool.name == "game" and not (pool.members or pool.file) else ()
    return read_pool(pool, arena, least, [arena.stored_player(each) for each in usual])


def _code(record: Record) -> dict[str, str]:
    """The designer's classes that a run's game needs, by their settings."""
    game = record.settings.get("game") or {}
    return {f"game.{key}": game[key] for key in ("class", "variant") if names_code(str(game.get(key)))}


def stored_arena(record: Record, outputs: Path) -> Arena:
    """The arena of a past run, as far as data can make it."""
    players = (each["player"] for each in record.settings["pool"]["members"])
    if _code(record) or any("class" in each or names_code(each.get("bot", "")) for each in players):
        raise UserError("a report runs no Python class. `farkle compare` and `farkle explain` do")
    own, _ = schema.take(record.settings, schema.field_names(ArenaSettings))
    return arena_of(schema.read(ArenaSettings, own | {"outputs": str(outputs)}))


def game_line(result: Fields) -> str:
    """The line that heads a printed result."""
    even = f", an even share is {result['even_share']:.2%}" if "even_share" in result else ""
    return setup_line(result) + even if "rules" in result else rules_line(result["settings"])


def game_words(record: Record) -> list[str]:
    """The settings that choose a finished run's game on a command line."""
    if plays_farkle(record.settings):
        return list(map(shell_word, rules_words(record.settings)))
    named = {"game": short_path(record.folder / GAME_FILE)}
    named |= {key: short_reference(reference) for key, reference in _code(record).items()}
    return [shell_word(f"{key}={value}") for key, value in named.items()]


def opponent_words(record: Record) -> list[str]:
    """The settings that give the other side the dice that it had in a finished run."""
    if not record.settings.get("p2_dice"):
        return []
    typed = {key: record.config.get(key) for key in ("p2_dice", "dice_file")}
    typed["p2_dice"] = typed["p2_dice"] or stored_ids(record.settings["p2_dice"])
    return [shell_word(override(key, value)) for key, value in typed.items() if value]


def batch_words(record: Record, player: str) -> list[str]:
    """The words after `farkle` that play a batch with this player in a finished run's game."""
    if plays_farkle(record.settings):
        both = [shell_word(f"p1={player}"), "p2=greedy", *opponent_words(record)]
        return ["match", *both, "seats=swap", "games=1000000", *game_words(record)]
    return ["duel", shell_word(f"white={player}"), "seats=swap", *game_words(record)]
