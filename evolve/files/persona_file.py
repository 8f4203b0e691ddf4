"""Persona files: small YAML that a person can read, edit and cite."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, Generic

from typing_extensions import TypeVar

from engine.errors import UserError
from engine.farkle.personas import KINDS
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.base import Persona
from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.bot_file import BOT_KIND
from evolve.files.catalogue import Catalogue
from evolve.files.dice_lists import SET_KEYS, set_data, set_from
from evolve.files.names import find, suggestion
from evolve.files.write import yaml_text
from evolve.files.yaml_data import located, read_yaml

PERSONA_VERSION = 3
_SHIPPED_DICE = Catalogue()


Strategy = TypeVar("Strategy", default=Persona)


@dataclass(frozen=True)
class Player(Generic[Strategy]):
    """A persona of any game with the name that it goes by, and where it came from if it was evolved."""

    name: str
    persona: Strategy
    origin: dict[str, Any] = field(default_factory=dict, compare=False)
    source: str = field(default="", compare=False)  # how a command line names it, in any folder

    def as_data(self: "Player") -> dict[str, Any]:
        return {"name": self.name} | persona_data(self.persona) | ({"origin": self.origin} if self.origin else {})


def persona_data(persona: Persona) -> dict[str, Any]:
    """The persona written out."""
    data = {"kind": persona.kind, **schema.as_data(persona)}
    data = {key: value for key, value in data.items() if key != "dice" and (value or key != "other_dice")}
    data |= set_data(persona.dice)
    if isinstance(persona, Answer):
        data["opponents"] = [persona_data(each.persona) | {"weight": each.weight} for each in persona.opponents]
    return {key: value for key, value in data.items() if value is not None}


def _with_opponents(genes: Mapping[str, Any], key: str, catalogue: Catalogue) -> dict[str, Any]:
    """An answer's genes, with its opponents read as the personas that they are."""
    (head, rest), key = schema.take(genes, ["opponents"]), f"{key}.opponents" if key else "opponents"
    opponents = []
    for place, data in enumerate(schema.read_value(tuple[Any, ...], head.get("opponents"), key)):
        weight, written = schema.take(schema.mapping(data, own := f"{key}[{place}]"), ["weight"])
        opponents.append(weight | {"persona": player_from(written, "unnamed", own, catalogue).persona})
    return {**rest, "opponents": opponents}


def player_from(data: Any, name: str, key: str = "", catalogue: Catalogue = _SHIPPED_DICE) -> Player:
    """From a persona file's content. `name` serves if it has none."""
    head, genes = schema.take(schema.mapping(data, key), ("version", "name", "kind", "origin", *SET_KEYS))
    schema.check_version(head.get("version"), PERSONA_VERSION, "persona file")
    if head.get("kind") is None:
        raise UserError(
            f"{located(data)}{key + '.' if key else ''}kind is missing; a persona starts with, say, `kind: custom`"
        )
    kind = schema.read_value(str, head["kind"], "kind", located(data))
    if find(kind, [BOT_KIND]):
        raise UserError(
            f"{located(head['kind'])}this is a bot of another game than Farkle, which is being played here."
        )
    if (known := find(kind, KINDS)) is None:
        raise UserError(f"{located(head['kind'])}{kind!r} is not a kind of persona. {suggestion(kind, KINDS)}")
    name = schema.read_value(str | None, head.get("name"), "name", located(data)) or name
    origin = schema.read_value(dict[str, Any] | None, head.get("origin"), "origin", located(data))
    if known == Answer.kind:
        genes = _with_opponents(genes, key, catalogue)
    persona, dice = schema.read(KINDS[known], genes, key), set_from(head, catalogue, key)
    return Player(schema.label(name), replace(persona, dice=dice) if dice else persona, schema.as_data(origin or {}))


def player_in_file(data: Any, path: PurePath, catalogue: Catalogue = _SHIPPED_DICE) -> Player:
    if not isinstance(data, dict):
        raise UserError(f"{path}: this is not a persona file, which has lines such as `kind: custom`")
    return player_from(data, path.stem or "unnamed", catalogue=catalogue)


def read_player(path: Path, catalogue: Catalogue = _SHIPPED_DICE) -> Player:
    return player_in_file(read_yaml(path), path, catalogue)


def persona_text(player: Player, rules: Rules, is_named: bool = False) -> str:
    """The file for a player. Unless it holds a name, it goes by its file's name."""
    data = {"version": PERSONA_VERSION, **player.as_data()}
    if not is_named:
        del data["name"]
    lines = [part for line in player.persona.describe(rules).splitlines() for part in textwrap.wrap(line, 100)]
    return yaml_text(data, "\n".join(lines))
