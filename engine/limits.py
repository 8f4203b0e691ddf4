"""Allowed ranges, declared on a dataclass's fields as `Annotated[int, Range(0, 10)]`."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from engine.errors import SettingError


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    def check(self, key: str, value: float) -> None:
        if not self.low <= value <= self.high:
            raise SettingError(key, f"{value} is out of range; use {self.low} to {self.high}")


@cache
def field_types(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: hint for name, hint in hints.items() if name in kind.__dataclass_fields__}  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Checked:
    """A frozen dataclass that refuses values outside its fields' ranges and literal choices."""

    def __post_init__(self) -> None:
        kind: type = type(self)
        for key, hint in field_types(kind).items():
            _check(key, hint, getattr(self, key))


def _check(key: str, hint: Any, value: Any) -> None:
    if value is None:
        return
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        parts[1].check(key, value)
    elif origin is Literal and value not in parts:
        raise SettingError(key, f"{value!r} is not allowed; use {', '.join(map(str, parts))}")
    elif origin is tuple:
        for item in value:
            _check(key, parts[0], item)
    elif type(None) in parts:
        _check(key, parts[0], value)
