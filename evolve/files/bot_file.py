"""Evolved bots of the card duel or of a designer's game: their genes, their files, and their text form."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.write import yaml_text
from evolve.files.yaml_data import located

BOT_VERSION, BOT_KIND = 1, "bot"
_PARTS = ("version", "kind", "name", "game", "needs_class", "genes", "origin")
_OPENING = ' {"'
# Earlier files of the duel have no `origin.deck`, but only the line of `origin.settings`, which lists the cards so.
_EARLIER_CARD = r"(?P<name>.+?) (?P<attack>\d+)/(?P<health>\d+) cost (?P<cost>\d+) ×(?P<share>\d+)(?:, |$)"


class Genes(dict[str, Any]):
    """An evolved bot. It is never changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def spelled_out(name: str, genes: Mapping[str, Any]) -> str:
    """Return a name with the genes written out, so that a command line or a stored job needs no file."""
    return f"{name.replace(_OPENING, ' ')} {json.dumps(genes, ensure_ascii=False)}"


def split_spelled(player: str) -> tuple[str, dict[str, Any] | None]:
    """Return the name and the genes of a bot that is `spelled_out`. Any other text has no genes."""
    name, opening, rest = player.partition(_OPENING)
    try:
        return (name, json.loads(opening + rest)) if opening else (player, None)
    except ValueError:
        return player, None


def bot_parts(data: Any, source: str) -> dict[str, Any]:
    """Return the entries of a bot file, whose genes only its game can check."""
    parts, unknown = schema.take(data, _PARTS) if isinstance(data, Mapping) else ({}, {})
    if schema.read_value(str, parts.get("kind") or "", "kind").casefold() != BOT_KIND:
        raise UserError(f"{source} is not an evolved bot, whose file has the line `kind: {BOT_KIND}`")
    schema.check_version(parts.get("version"), BOT_VERSION, "bot file")
    for key in unknown:
        raise UserError(f"{located(key)}{key} is not part of a bot file, which has {', '.join(_PARTS)}")
    return parts


def origin_settings(origin: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings of the game that a bot evolved for, as a settings file holds them."""
    settings: dict[str, Any] = schema.as_data(origin["settings"])
    if "deck" in origin:
        return settings | {"deck": schema.as_data(origin["deck"])}
    found = (each.groupdict() for each in re.finditer(_EARLIER_CARD, str(settings.get("deck"))))
    cards = [{key: text if key == "name" else int(text) for key, text in each.items()} for each in found]
    return settings | {"deck": {"cards": cards}} if cards else settings


def bot_text(needs: Mapping[str, str], genes: Mapping[str, Any], origin: Mapping[str, Any], comment: str) -> str:
    """Return a bot's file. `needs` names its game, and it holds no name, so that it goes by its file's."""
    data = {"version": BOT_VERSION, "kind": BOT_KIND, **needs, "genes": dict(genes)}
    lines = [part for line in comment.splitlines() for part in textwrap.wrap(line, 100)]
    return yaml_text(data | ({"origin": dict(origin)} if origin else {}), "\n".join(lines))
