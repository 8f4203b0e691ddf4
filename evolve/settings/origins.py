"""What champions' files bring to a job: the game that they evolved for, and their opponents' dice.

Nothing is brought that the user has given, or on which the files disagree. A file that cannot be read brings nothing,
and is refused when the job is checked.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas.answer import Answer
from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.bot_file import origin_settings
from evolve.files.catalogue import Catalogue
from evolve.files.dice_lists import Holder, read_set, written_out
from evolve.files.names import find
from evolve.files.persona_file import Player, player_from
from evolve.files.text import exists, user_path
from evolve.files.user_code import names_code
from evolve.files.yaml_data import parse, read_yaml
from evolve.runtime.store import stored_text
from evolve.settings.common import Config
from evolve.settings.dice import catalogue_with
from evolve.settings.players import SUBJECTS
from evolve.settings.pool import PoolSettings, read_members, read_pool
from evolve.settings.recorded import Store
from evolve.settings.shipped import options

_PLAYERS = (*SUBJECTS, *(f"p{seat}" for seat in range(2, 9)), "against", "holdout", "white", "black")


class _File(NamedTuple):
    key: str  # the setting that named it
    name: str
    data: Mapping[str, Any]

    @property
    def origin(self) -> Mapping[str, Any]:
        origin = schema.take(self.data, ["origin"])[0].get("origin")
        return origin if isinstance(origin, Mapping) else {}


@dataclass
class _Files:
    """A source of players that only notes what the players' files hold, whichever game they are of."""

    config: Config
    named: Mapping[str, Any]
    found: list[_File] = field(default_factory=list)

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player[None]:
        name, data = "unnamed", reference
        if isinstance(reference, Holder):
            data = {"dice": reference.dice}
            self.player(reference.player, key, beside)
        elif not isinstance(reference, Mapping) and not find(name := str(reference), self.named):
            if name.startswith(("runs:/", "models:/")):
                store = schema.read_part(Store, self.config)
                data = parse(stored_text(store.store_uri(), name)[0], name)
            elif not names_code(name) and exists(path := user_path(name, beside)):
                name, data = path.stem, read_yaml(path)
        self.found.append(_File(key, schema.label(name), data if isinstance(data, Mapping) else {}))
        return Player(str(len(self.found)), None)


def _files(config: Config) -> list[_File]:
    files = _Files(config, config.get("personas", {}))
    for key in _PLAYERS:
        read_members([(each, None) for each in schema.read_value(tuple[Any, ...], config.get(key), key)], key, files)
    if "pool" in config and not (pool := schema.read(PoolSettings, config["pool"], "pool")).self_play:
        read_pool(pool, files, least=0)
    return files.found


def _agreed(values: Iterable[Any]) -> Any:
    first, *others = [*values] or [None]
    return first if all(each == first for each in others) else None


def _rules(champions: list[_File], is_given: Callable[[str], bool]) -> Config:
    every = [schema.read(Rules, each.origin["rules"]) for each in champions]
    if is_given("rules") or any(each.differences(every[0]) for each in every):
        return {}
    endgame = _agreed(schema.read_value(bool, each.origin.get("endgame", True), "endgame") for each in champions)
    return {"rules": schema.as_data(every[0])} | (
        {} if endgame is None or is_given("endgame") else {"endgame": endgame}
    )


def _opponents_dice(champion: _File, catalogue: Catalogue) -> DiceSet | None:
    persona = player_from(champion.data, champion.name, catalogue=catalogue).persona
    if isinstance(persona, Answer):
        dice: DiceSet | None = _agreed(each.persona.dice for each in persona.opponents)
        return dice
    listed = champion.origin.get("p2_dice")
    return read_set(listed, catalogue.plus(persona.dice), "origin.p2_dice") if listed else ()


def _dice(config: Config, files: list[_File], is_given: Callable[[str], bool]) -> Config:
    """The other side's set, unless it has dice or a champion of its own. A pool's members and self-play bring none."""
    sides = {
        "p1_dice": [each for each in files if each.key in SUBJECTS],
        "p2_dice": [each for each in files if each.key not in SUBJECTS],
    }
    brought = {}
    for (key, side), others in zip(sides.items(), reversed(sides.values()), strict=True):
        has_own = any("rules" in each.origin or schema.take(each.data, ["dice"])[0] for each in side)
        is_open = key in config and not is_given(key) and not has_own
        champions = [each for each in others if "rules" in each.origin and each.key not in ("pool.members", "holdout")]
        if is_open and champions and not config.get("pool", {}).get("self_play"):
            catalogue = catalogue_with(config.get("dice_file"))
            dice = _agreed(_opponents_dice(each, catalogue) for each in champions)
            if dice and len(dice) == schema.read(Rules, config["rules"]).dice:
                brought[key] = written_out(dice)
    return brought


def _game(game: Mapping[str, Any], champions: list[_File], is_given: Callable[[str], bool]) -> Config:
    """A designer's class is always named by the user, so a file can bring only its settings."""
    if not (settings := _agreed(origin_settings(each.origin) for each in champions)):
        return {}
    if "class" in game:
        is_its_own = _agreed(each.data.get("needs_class") for each in champions) == game["class"].rpartition(":")[2]
        return {"game": {**settings, **game}} if is_its_own and game.keys() == {"class"} else {}
    is_shipped = all(x.origin.get("game") in options("game") and "needs_class" not in x.data for x in champions)
    return {"game": settings} if is_shipped and not (is_given("game") or is_given("deck")) else {}


def brought_settings(config: Config, is_given: Callable[[str], bool]) -> tuple[Config, list[str]]:
    """The settings that change, and a note that says where they come from."""
    brought: Config = {}
    try:
        files, game = _files(config), config.get("game") or {"farkle": True}
        needed = "rules" if "farkle" in game else "settings"
        if not (champions := [each for each in files if isinstance(each.origin.get(needed), Mapping)]):
            return {}, []
        brought |= _rules(champions, is_given) if "farkle" in game else _game(game, champions, is_given)
        brought |= _dice(config | brought, files, is_given)
    except UserError:
        pass
    changed = {key: value for key, value in brought.items() if value != config.get(key)}
    names = ", ".join(dict.fromkeys(each.name for each in champions)) if changed else ""
    return changed, [f"Taken from {names}, since none were given: {', '.join(changed)}."] if changed else []
