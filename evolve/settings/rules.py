"""Presets, house rule files, and how results state their rules."""

from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.farkle.rules import Rules, Setup
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.names import find, suggestion
from evolve.files.text import exists, user_path
from evolve.files.write import yaml_text
from evolve.files.yaml_data import located, read_sections, read_yaml
from evolve.settings.shipped import CONF, options

RULES_VERSION = 1
_MOST_EXTENDS = 10
_OWN_COLUMNS = ("target", "ending", "min_bank", "opening", "head_start", "farkle_penalty")


@cache
def preset(name: str) -> Rules:
    head, values = schema.take(read_yaml(CONF / "rules" / f"{name}.yaml"), ["defaults"])
    return schema.read(Rules, values, defaults=schema.as_data(preset(head["defaults"][0])) if head else None)


def read_rules(path: Path, depth: int = 0) -> Rules:
    """A file that `extends` a preset (`default` if it names none) or another file."""
    data = read_sections(path, "a rules", "target: 5000")
    head, values = schema.take(data, ("version", "extends"))
    schema.check_version(head.get("version"), RULES_VERSION, "rules file")
    parent = schema.read_value(str, head.get("extends", "default"), "extends", located(data))
    where = located(head.get("extends"))
    if known := find(parent, options("rules")):
        base = preset(known)
    elif not exists(file := user_path(parent, path.parent)):
        raise UserError(f"{where}extends: {parent!r} is no preset and no file. {suggestion(parent, options('rules'))}")
    elif depth >= _MOST_EXTENDS:
        raise UserError(f"{where}extends: the files form a loop, or a chain of more than {_MOST_EXTENDS}")
    else:
        base = read_rules(file, depth + 1)
    return schema.read(Rules, values, defaults=schema.as_data(base) | {"name": schema.label(path.stem)})


def all_settings(rules: Rules) -> dict[str, Any]:
    """Every setting by its key, also the house rules that stored data leave out at their defaults."""
    return {key: schema.as_data(getattr(rules, field.name)) for key, field in schema.stored_fields(Rules).items()}


def rules_option(path: Path) -> dict[str, Any]:
    """What `rules=<path>` puts into the config."""
    return all_settings(read_rules(path))


def rules_text(rules: Rules, comment: str = "") -> str:
    """A file that `rules=` loads. It holds every value, so it outlives any change to a preset."""
    return yaml_text({"version": RULES_VERSION, **schema.as_data(rules)}, comment)


def rules_label(rules: Rules) -> str:
    """The name, with every meld value that differs from the preset of that name (or from `default`)."""
    base = preset(rules.name if rules.name in options("rules") else "default")
    changes = [f"{key} {getattr(rules, key)}" for key in rules.differences(base) if key not in _OWN_COLUMNS]
    return rules.name + (f" ({', '.join(changes)})" if changes else "")


def setup_columns(setup: Setup) -> dict[str, Any]:
    """The columns that end every CSV row."""
    own = {key: getattr(setup.rules, key) for key in _OWN_COLUMNS}
    return {"rules": rules_label(setup.rules), **own, "endgame": setup.endgame}


def run_columns(setup: Setup, seed: int | None) -> dict[str, Any]:
    """The same, with what repeats a simulation."""
    return setup_columns(setup) | {"seed": seed, "dice_version": None if seed is None else STREAM_VERSION}


def setup_fields(setup: Setup) -> dict[str, Any]:
    """The fields of every JSON result."""
    return {"rules": schema.as_data(setup.rules), "endgame": setup.endgame}


def rules_words(fields: dict[str, Any]) -> list[str]:
    """The settings that choose these `setup_fields` on a command line."""
    rules = schema.read(Rules, fields["rules"])
    name = rules.name if rules.name in options("rules") else "default"
    changes = [f"rules.{key}={getattr(rules, key)}" for key in rules.differences(preset(name))]
    return [f"rules={name}"] * (name != "default") + changes + ["endgame=false"] * (not fields["endgame"])


def setup_line(fields: dict[str, Any]) -> str:
    """The line that heads a printed result, from its `setup_fields`."""
    rules = schema.read(Rules, fields["rules"])
    extras = [f"{key} {getattr(rules, key)}" for key in _OWN_COLUMNS[2:] if getattr(rules, key)]
    parts = [f"rules {rules_label(rules)}", f"target {rules.target}", rules.ending, *extras]
    return ", ".join([*parts, f"endgame sense {'on' if fields['endgame'] else 'off'}"])
