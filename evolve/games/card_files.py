"""Deck files and game settings files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.duel.settings import Card, Deck, DuelSettings
from engine.duel.variants import VARIANTS
from engine.errors import SettingError, UserError
from evolve.files import schema
from evolve.files.user_code import names_code, refuse_code
from evolve.files.yaml_data import located, read_sections, read_yaml
from evolve.games.bots import GAME_VERSION
from evolve.games.registry import GAMES
from evolve.settings.option_files import option_path
from evolve.settings.shipped import CONF

DECK_VERSION = 1


def read_deck(written: Any, key: str = "deck", beside: Path | None = None) -> Deck:
    """From a shipped deck's name, a deck file's path, or `cards` written out."""
    if not isinstance(written, Mapping):
        written, key = read_sections(option_path("deck", written, key, beside), "a deck", "cards:"), ""
    head, rest = schema.take(written, ("version", "cards"))
    schema.check_version(head.get("version"), DECK_VERSION, "deck file")
    prefix = f"{key}." if key else ""
    for name in rest:
        raise UserError(f"{located(name)}{prefix}{name} is not part of a deck, which has only `cards` and `version`")
    if not isinstance(head.get("cards"), list):
        example = "- {name: Rat, attack: 1, health: 1, cost: 1}"
        raise UserError(f"{located(written)}{prefix}cards must be a list of cards, each like `{example}`")
    cards = (schema.read(Card, card, f"{prefix}cards[{at}]", {"share": 1}) for at, card in enumerate(head["cards"]))
    try:
        return Deck(tuple(replace(card, name=schema.label(card.name)) for card in cards))
    except SettingError as error:
        raise UserError(f"{located(written)}{prefix}{error}") from None


def read_settings(data: Mapping[str, Any], key: str = "", beside: Path | None = None) -> DuelSettings:
    """What is left out is as in the variant's default settings, and as in Alpha's for a designer's variant."""
    head, values = schema.take(data, ("version", "variant", "deck"))
    schema.check_version(head.get("version"), GAME_VERSION, "game settings file")
    prefix = f"{key}." if key else ""
    if head.get("variant") is None:
        raise UserError(
            f"{located(data)}{prefix}variant is missing; a duel's settings start with, say, `variant: alpha`. "
            "A Farkle rules file is given as rules=."
        )
    tip = "Your own is named as game.variant=file.py:ClassName."
    variant = schema.read_choice(head["variant"], VARIANTS, f"{prefix}variant", "not a variant", names_code, tip)
    shipped = read_yaml(CONF / "game" / f"{variant if variant in VARIANTS else 'alpha'}.yaml")
    usual, numbers = schema.take(shipped, ("version", "deck"))
    deck = read_deck(head.get("deck", usual["deck"]), f"{prefix}deck", beside)
    return schema.read(DuelSettings, values, key, schema.as_data(numbers) | {"variant": variant, "deck": deck})


def game_option(path: Path) -> dict[str, Any]:
    """What `game=<path>` or `game=file.py:Name` puts into the config."""
    if names_code(str(path)):
        return {"class": str(path)}
    data = read_sections(path, "a game settings", "variant: alpha")
    head, values = schema.take(data, ("class", "needs_class", "needs_variant"))
    refuse_code(head.get("class"), "game.class=, and write `needs_class: Name` here")
    refuse_code(schema.take(data, ["variant"])[0], "game.variant=")
    if head.keys() & {"class", "needs_class"}:
        needed = schema.read_value(str, head.get("needs_class", head.get("class")), "needs_class", located(data))
        return {**schema.as_data(values), "needs_class": needed, "file": str(path)}
    if schema.take(data, GAMES.keys() - {"variant", "farkle"})[0]:  # any other game checks its own settings
        return {**schema.as_data(data), "file": str(path)}
    if "needs_variant" in head:
        settings = read_settings({**values, "variant": "alpha"}, beside=path.parent)
        needed = schema.read_value(str, head["needs_variant"], "needs_variant", located(data))
        return {**schema.as_data(settings), "variant": None, "needs_variant": needed}
    return dict(schema.as_data(read_settings(values, beside=path.parent)))


def deck_option(path: Path) -> dict[str, Any]:
    """What `deck=<path>` puts into the config."""
    return dict(schema.as_data(read_deck(read_sections(path, "a deck", "cards:"), "")))


def duel_settings(game: str | Path) -> DuelSettings:
    """The checked settings of a card duel, from a name that `game=` takes or a settings file's path."""
    data = game_option(option_path("game", str(game), "game"))
    if data.get("variant") is None:
        raise UserError(f"game: {game} needs a Python class, which only the command line can name")
    return read_settings(data)
