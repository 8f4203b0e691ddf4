"""Settings that are tuples of numbers.

A candidate holds only what JSON gives back unchanged and can be hashed, so a game keeps such a setting as text, as in
`[0, 2, 4]`. A search may also set one of its items, which goes by a name such as `bonus.2`, counted from 1.
"""

import json
import re
from collections.abc import Mapping
from typing import Any, get_origin

from engine.errors import UserError
from evolve.files import schema

MOST_ITEMS = 100
_TEXT = re.compile(r"\[[-+\de., ]*\]")


class Numbers(tuple[float, ...]):
    """It prints as a command line takes it."""

    def __repr__(self) -> str:
        return json.dumps(self)


def is_tuple(hint: Any) -> bool:
    return get_origin(hint) is tuple


def is_tuple_text(value: Any) -> bool:
    return isinstance(value, str) and bool(_TEXT.fullmatch(value))


def numbers_in(text: str) -> Numbers:
    return Numbers(json.loads(text))


def tuple_text(hint: Any, written: Any, key: str) -> str:
    """Read a list, or its text."""
    if is_tuple_text(written):
        written = [item for item in written[1:-1].split(",") if item.strip()]
    if len(items := schema.read_value(hint, written, key)) > MOST_ITEMS:
        raise UserError(f"{key} has {len(items)} numbers, and the limit is {MOST_ITEMS}")
    return json.dumps(items)


def with_changes(own: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The settings after these changes. A tuple and those of its items that are listed by themselves agree again."""
    values = {**own, **changes}
    for key in (each for each in values if "." in each):
        name, _, place = key.partition(".")
        if len(items := json.loads(values[name])) < int(place):
            raise UserError(f"{name} is {values[name]} here, so there is no {key}")
        values[key] = items[int(place) - 1] = changes.get(key, items[int(place) - 1])
        values[name] = json.dumps(items)
    return values
