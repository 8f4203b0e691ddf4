"""Rules as they are typed into the editor or uploaded to it. Both go through the reader of rules files."""

import re
from collections.abc import Mapping
from pathlib import PurePath, PureWindowsPath
from typing import Any, NamedTuple, get_args, get_origin

from engine.errors import SettingError, UserError
from engine.farkle.patterns import FACES
from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.text import decode
from evolve.files.yaml_data import parse
from evolve.lab.messages import for_page
from evolve.lab.rules_form import Field, form
from evolve.settings.rules import check_stated, in_force, rules_in_file
from evolve.settings.shipped import options


class FieldError(UserError):
    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


class Draft(NamedTuple):
    """What stands in the editor's fields, whether or not it makes valid rules."""

    settings: Mapping[str, str]
    melds: tuple[tuple[str, str], ...]  # each pattern and its points

    def rules(self) -> Rules:
        """Read them as a rules file is read. A FieldError says which field is wrong."""
        melds = [(pattern.strip(), points.strip()) for pattern, points in self.melds if (pattern + points).strip()]
        data = {key: _typed(form()[key], text.strip()) for key, text in self.settings.items()}
        data["melds"] = {pattern: _worth(points) for pattern, points in melds}
        values = {form()[key].name: _read(form()[key], value) for key, value in data.items()}
        try:
            rules = Rules(**values)
            check_stated(data | {"melds": [pattern for pattern, _ in melds]}, rules.dice)
        except SettingError as error:
            raise FieldError(for_page(error), error.key.partition(".")[0]) from None
        return rules

    def following(self, before: Rules, after: Rules) -> "Draft":
        """Take up the settings that were changed elsewhere, and leave all else as it was typed."""
        changed = draft_of(after).settings.items() - draft_of(before).settings.items()
        return self._replace(settings={**self.settings, **dict(changed)})


def _read(field: Field, value: Any) -> Any:
    try:
        return schema.read_value(field.hint, value, field.label)
    except UserError as error:
        # A file's place for an entry, such as melds.aaabb[5], means nothing in a form.
        entry = rf"^({re.escape(field.label)})(?:\.([^:\[]*))?(?:\[\d+\])?"
        message = re.sub(entry, lambda found: " ".join(filter(None, found.groups())), str(error))
        raise FieldError(message, field.key) from None


def _typed(field: Field, text: str) -> Any:
    if get_origin(field.hint) is tuple:
        return _patterns(text)
    if not text or (type(None) in get_args(field.hint) and schema.says_none(text)):
        return None
    return text if field.hint is str else schema.ungrouped(text)


def _patterns(text: str) -> list[str]:
    """Split a list of patterns at its commas, or at spaces that do not merely space out one pattern."""
    parts = re.split(r"[,;]|(?<=\w\w)\s+(?=\w\w)", text.strip(" []"))
    return [] if schema.says_none(text.strip()) else [part.strip() for part in parts if part.strip()]


def _worth(text: str) -> str | list[str] | None:
    """Return one number, or a list. A bare comma or space may also group digits, so it separates only six values."""
    splits = [re.split(each, text.strip("[] ")) for each in (r"\s*[/;]\s*|,\s+", r"\s+", ",")]
    is_bare = len(splits[0]) == 1
    values = next((each for each in splits if is_bare and len(each) == len(FACES)), splits[0])
    return list(map(schema.ungrouped, values)) if len(values) > 1 else schema.ungrouped(values[0]) or None


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def draft_of(rules: Rules) -> Draft:
    settings = schema.as_data(in_force(rules))
    melds = tuple((pattern, _text(worth)) for pattern, worth in settings.pop("melds").items())
    return Draft({key: _text(value) for key, value in settings.items()}, melds)


def uploaded_rules(name: str, content: bytes, loaded: Mapping[str, Rules]) -> Rules:
    """Read an uploaded rules file. It has no folder, so the only files that it can extend are those `loaded` before."""

    def extended(parent: str, where: str) -> Rules:
        if rules := loaded.get(schema.label(PureWindowsPath(parent).name)):  # which splits at either slash
            return rules
        advice = f"{suggestion(parent, options('rules'))} If it is a file of yours, load that one first."
        raise UserError(f"{where}{parent!r} is no preset and no file. {advice}")

    return rules_in_file(parse(decode(content, name), name), PurePath(name), extended)
