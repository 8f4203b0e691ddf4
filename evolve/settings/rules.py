"""Presets, house rule files, and how results state their rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from engine.errors import SettingError, UserError
from engine.farkle.patterns import standard_form
from engine.farkle.rules import Rules, Setup
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.names import find, suggestion
from evolve.files.text import exists, user_path
from evolve.files.write import yaml_text
from evolve.files.yaml_data import located, parse, read_yaml, sections
from evolve.settings.dice import dice_columns
from evolve.settings.overrides import override
from evolve.settings.shipped import CONF, options, shipped_text

RULES_VERSION = 3
_MOST_EXTENDS = 10
_HOUSE_RULES = schema.as_data(schema.field_defaults(Rules))  # no other setting has a default outside the presets
_OWN_COLUMNS = ("target", "ending", "min_bank", "opening", "head_start", "farkle_penalty")


@cache
def preset(name: str) -> Rules:
    head, values = schema.take(parse(shipped_text(CONF / "rules" / f"{name}.yaml"), name), ["defaults"])
    return schema.read(Rules, values, defaults=schema.as_data(preset(head["defaults"][0])) if head else None)


def rules_in_file(content: Any, path: PurePath, extended: Callable[[str, str], Rules]) -> Rules:
    """The rules in a parsed file. If it `extends` no preset, `extended` gets that name and the start of a message."""
    data = sections(content, path, "a rules", "target: 5000")
    head, values = schema.take(data, ("version", "extends"))
    schema.check_version(head.get("version"), RULES_VERSION, "rules file")
    parent = schema.read_value(str, head.get("extends", "default"), "extends", located(data))
    known = find(parent, options("rules"))
    base = preset(known) if known else extended(parent, f"{located(head.get('extends'))}extends: ")
    rules = schema.read(Rules, values, defaults=schema.as_data(base) | {"name": schema.label(path.stem)})
    check_stated(values, rules.dice)
    return rules


def read_rules(path: Path, depth: int = 0) -> Rules:
    """A file that `extends` a preset (`default` if it names none) or another file."""

    def extended(parent: str, where: str) -> Rules:
        if not exists(file := user_path(parent, path.parent)):
            raise UserError(f"{where}{parent!r} is no preset and no file. {suggestion(parent, options('rules'))}")
        if depth >= _MOST_EXTENDS:
            raise UserError(f"{where}the files form a loop, or a chain of more than {_MOST_EXTENDS}")
        return read_rules(file, depth + 1)

    return rules_in_file(read_yaml(path), path, extended)


def _stated(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Mapping | list) else [] if value is None or schema.says_none(value) else [value]


def check_stated(stated: Mapping[str, Any], dice: int, prefix: str = "") -> None:
    """Refuse patterns that are idle although the user has just written them. Inherited ones may be."""
    for key, value in schema.take(stated, ("melds", "instant_win"))[0].items():
        seen: dict[str, Any] = {}
        for written in _stated(value):
            place, pattern = f"{located(written)}{prefix}{key}", standard_form(written)
            if len(pattern) > dice:
                problem = f"needs {len(pattern)} dice, but {prefix}dice is {dice}; leave one of them out"
                raise SettingError(place, f"{written} {problem}")
            if key == "melds" and pattern in seen:
                raise SettingError(place, f"{written} is the same pattern as {seen[pattern]}; keep one")
            seen[pattern] = written


def check_typed(config: Mapping[str, Any], typed: Mapping[str, Any]) -> None:
    """Check the patterns on a command line as those of a file are checked. `typed` has its values by dotted key."""
    flat = schema.flatten(typed)
    melds = [key.removeprefix("rules.melds.") for key in flat if key.startswith("rules.melds.")]
    if "rules" in config and (melds or "rules.instant_win" in flat):
        for key in (each for each in melds if "." in each):
            whole = f"rules.melds.{key.partition('.')[0]}"
            raise UserError(f"rules.melds.{key}: give all six values, as in {whole}=[1000,200,300,400,500,600]")
        dice = schema.read(Rules, config["rules"], "rules").dice
        wins = config["rules"]["instant_win"] if "rules.instant_win" in flat else None
        check_stated({"melds": melds, "instant_win": wins}, dice, "rules.")


def stated_rules(rules: Rules) -> dict[str, Any]:
    """The JSON field `rules`, which leaves out each house rule at its default."""
    return {key: value for key, value in schema.as_data(rules).items() if (key, value) not in _HOUSE_RULES.items()}


def rules_option(path: Path) -> dict[str, Any]:
    """What `rules=<path>` puts into the config."""
    return dict(schema.as_data(read_rules(path)))


def in_force(rules: Rules) -> Rules:
    """The same game, without the inherited patterns that need more dice than it has."""
    patterns = {pattern: worth for pattern, worth in rules.patterns.items() if len(pattern) <= rules.dice}
    wins = tuple(pattern for pattern in rules.instant_win if len(pattern) <= rules.dice)
    return replace(rules, patterns=patterns, instant_win=wins) if rules.patterns or rules.instant_win else rules


def rules_text(rules: Rules, comment: str = "") -> str:
    """A file that `rules=` loads. It holds every value, so it outlives any change to the presets."""
    return yaml_text({"version": RULES_VERSION, **schema.as_data(in_force(rules))}, comment)


def _flat(rules: Rules) -> dict[str, Any]:
    """What decides the game, with a key such as `melds.aaabb` for each pattern."""
    return {key: value for key, value in schema.flatten(schema.as_data(rules)).items() if key not in ("name", "melds")}


def _changes(rules: Rules, base: Rules) -> dict[str, Any]:
    before = _flat(base)
    return {key: value for key, value in _flat(in_force(rules)).items() if value != before.get(key)}


def _value_text(value: Any) -> str:
    if isinstance(value, list) and value:
        return "/".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "none" if value is None or value == [] else str(value)


def changes_since(stored: Mapping[str, Any], rules: Rules) -> list[str]:
    """Each setting in which stored rules differ from these, as in `target 1000 (now 10000)`.

    People may have edited the stored ones, so rules that cannot be read give their problem instead.
    """
    defaults = schema.as_data(rules) | _HOUSE_RULES
    try:
        then, now = _flat(schema.read(Rules, schema.take(stored, defaults)[0], defaults=defaults)), _flat(rules)
    except UserError as error:
        return [schema.label(str(error))]
    changed = (key for key in then | now if then.get(key) != now.get(key))
    return [f"{key} {_value_text(then.get(key))} (now {_value_text(now.get(key))})" for key in changed]


def same_table(one: Rules, other: Rules) -> bool:
    """Whether they differ only in what is agreed anew for each game."""
    return set(one.differences(other)) <= {"target", "players"}


def is_changed_preset(rules: Rules) -> bool:
    return rules.name in options("rules") and not same_table(rules, preset(rules.name))


def rules_title(rules: Rules) -> str:
    """What a sentence calls them. A preset's name alone would promise its melds."""
    return f"{'a changed form of ' if is_changed_preset(rules) else ''}the {rules.name} rules"


def _preset_name(rules: Rules) -> str:
    return rules.name if rules.name in options("rules") else "default"


def rules_label(rules: Rules) -> str:
    """The name, with each meld and house rule that differs from the preset of that name (or from `default`)."""
    changes = _changes(rules, preset(_preset_name(rules))).items()
    parts = [f"{key} {_value_text(value)}" for key, value in changes if key not in _OWN_COLUMNS]
    return rules.name + (f" ({', '.join(parts)})" if parts else "")


def setup_columns(setup: Setup) -> dict[str, Any]:
    """The columns that end every CSV row."""
    own = {key: getattr(setup.rules, key) for key in _OWN_COLUMNS}
    return {"rules": rules_label(setup.rules), **own, "endgame": setup.endgame}


def run_columns(setup: Setup, seed: int | None) -> dict[str, Any]:
    """The same, with what repeats a simulation."""
    return setup_columns(setup) | {"seed": seed, "dice_version": None if seed is None else STREAM_VERSION}


def setup_fields(setup: Setup) -> dict[str, Any]:
    """The fields of every JSON result."""
    return {"rules": stated_rules(setup.rules), "endgame": setup.endgame}


def rules_words(fields: dict[str, Any]) -> list[str]:
    """The settings that choose these `setup_fields` on a command line."""
    rules = schema.read(Rules, fields["rules"])
    name = _preset_name(rules)
    changes = [override(f"rules.{key}", value) for key, value in _changes(rules, preset(name)).items()]
    words = changes if name == "default" else [f"rules={name}", *changes]
    return words if fields["endgame"] else [*words, "endgame=false"]


def setup_text(fields: dict[str, Any], with_target: bool = True, spelled: Callable[[str], str] = str) -> str:
    """A result's `setup_fields` and dice in words. Our own keys are `spelled`, and a user's names never."""
    rules = schema.read(Rules, fields["rules"])
    target = [f"target {rules.target}"] if with_target else []
    extras = [f"{spelled(key)} {getattr(rules, key)}" for key in _OWN_COLUMNS[2:] if getattr(rules, key)]
    endgame = f"endgame sense {'on' if fields['endgame'] else 'off'}"
    dice = (f"{spelled(key)} [{words}]" for key, words in dice_columns(fields).items())
    return ", ".join([rules_label(rules), *target, spelled(rules.ending), *extras, endgame, *dice])


def setup_line(fields: dict[str, Any]) -> str:
    """The line that heads a printed result."""
    return f"rules {setup_text(fields)}"
