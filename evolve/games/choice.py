"""Which game the settings ask for. The other games take a while to import, so Farkle does without them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.games.bots import NarratedGame
from evolve.settings.common import Farkle, Store
from evolve.settings.rules import preset


def _game_option(path: Path) -> dict[str, Any]:
    from evolve.games.card_files import game_option

    return game_option(path)


def _deck_option(path: Path) -> dict[str, Any]:
    from evolve.games.card_files import deck_option

    return deck_option(path)


FILE_GROUPS = {"game": _game_option, "deck": _deck_option}


def is_farkle(game: Mapping[str, Any]) -> bool:
    return game.get("farkle") is True


def other_game(game: Mapping[str, Any] | None, deck: Any, farkle: Farkle, store: Store) -> NarratedGame | None:
    """The card duel or a designer's game, or None for Farkle. The settings of a game that is not played are refused."""
    if game and not is_farkle(game):
        from evolve.games.card_files import read_game

        if farkle.rules != preset("default"):
            raise UserError("rules= is for game=farkle. Change another game's settings with game.<setting>=.")
        return read_game(game, deck, store)
    for key in (game or {}).keys() - {"farkle"}:
        raise UserError(f"game.{key} is not a setting. Choose a game with game=, or change Farkle with rules.{key}=.")
    if deck is not None:
        raise UserError("deck= is for the card duel, and Farkle has no cards. Leave it out, or add game=alpha.")
    return None
