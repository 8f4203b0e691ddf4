"""From the config's `game` and `deck` to a game."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.errors import UserError
from engine.random import stream
from evolve.files import schema
from evolve.files.user_code import UserCode
from evolve.games.base import NarratedGame
from evolve.games.card_files import GAME_VERSION, read_deck, read_settings
from evolve.games.cards import CardDuel
from evolve.games.own import OwnGame
from evolve.settings.shipped import with_lines


def duel_key(seed: int) -> int:
    """The stream that `duel` and the lab draw their games from."""
    return stream(seed, "duel")


def is_farkle(game: Mapping[str, Any]) -> bool:
    return game.get("farkle") is True


def read_game(game: Mapping[str, Any], deck: Any) -> NarratedGame:
    """The card duel, or a designer's own game."""
    head, values = schema.take(with_lines(game)[0], ("version", "class", "needs_class", "needs_variant"))
    schema.check_version(head.get("version"), GAME_VERSION, "game settings file")
    if "class" in head:
        if deck is not None:
            raise UserError("deck= is for the card duel, and this game is a class of your own. Leave it out.")
        # From the config alone: a file's own `class` never gets there.
        return OwnGame(UserCode.named(schema.read_value(str, game.get("class"), "game.class")), values)
    for key in ("class", "variant"):
        if (needed := head.get(f"needs_{key}")) and values.get(key) is None:
            raise UserError(f"These settings were made for the class {needed}. Add game.{key}=<its file>.py:{needed}")
    settings = read_settings(values, "game")
    return CardDuel(settings if deck is None else replace(settings, deck=read_deck(deck)))
