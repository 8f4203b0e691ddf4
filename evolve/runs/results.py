"""Results as frozen types, each of which is its JSON.

A field is a key. An `Estimate` is three keys, as in `win_share`, `win_share_low` and `win_share_high`, and a `Path` is
text. Results nest, also in lists and mappings. Reading passes over keys that no field has.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple, Self, Union, cast, get_args, get_origin, get_type_hints

from engine.statistics import Estimate

Fields = dict[str, Any]  # JSON, or a row of a CSV
_ENDS = ("", "_low", "_high")


def optional() -> Any:
    """A field that the JSON leaves out while it is None."""
    return dataclasses.field(default=None, metadata={"optional": True})


def inline(default: Any = dataclasses.MISSING) -> Any:
    """A result whose keys stand among those of its owner, or a mapping that holds all the keys that no field has.

    A result that may be None is there if its first key is.
    """
    return dataclasses.field(default=default, metadata={"inline": True})


def unstored() -> Any:
    """What `run` hands to `save` for its files. It is no part of the JSON."""
    return dataclasses.field(default=None, repr=False, compare=False, metadata={"unstored": True})


class _Field(NamedTuple):
    name: str
    kind: Any  # without None
    may_be_none: bool
    is_optional: bool
    is_inline: bool


def _bare(hint: Any) -> Any:
    others = [each for each in get_args(hint) if each is not type(None)]
    return others[0] if get_origin(hint) in (Union, UnionType) and len(others) == 1 else hint


def _is_result(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Result)


@cache
def _fields(kind: type) -> list[_Field]:
    hints = get_type_hints(kind)
    return [
        _Field(x.name, bare, bare is not hints[x.name], "optional" in x.metadata, "inline" in x.metadata)
        for x in dataclasses.fields(kind)
        if "unstored" not in x.metadata
        for bare in [_bare(hints[x.name])]
    ]


@cache
def _keys(kind: type) -> list[str]:
    keys = []
    for each in _fields(kind):
        if not each.is_inline:
            keys += [each.name + end for end in (_ENDS if each.kind is Estimate else _ENDS[:1])]
        elif _is_result(each.kind):
            keys += _keys(each.kind)
    return keys


def _written(value: Any) -> Any:
    if isinstance(value, Result):
        return value.as_json()
    if isinstance(value, Mapping):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_written, value))
    return str(value) if isinstance(value, Path) else value


def _read(hint: Any, data: Any) -> Any:
    kind, parts = get_origin(bare := _bare(hint)) or bare, get_args(bare)
    if data is None or not isinstance(kind, type):
        return data
    if _is_result(kind):
        return bare.from_json(data)
    if issubclass(kind, Mapping) and parts:
        return {key: _read(parts[1], item) for key, item in data.items()}
    if isinstance(data, list) and len(parts) == 1:
        return [_read(parts[0], item) for item in data]
    return Path(data) if kind is Path else data


@dataclass(frozen=True, kw_only=True)
class Result:
    """A command's result, or a part of one."""

    def as_json(self) -> Fields:
        data: Fields = {}
        for each in _fields(cast(type, type(self))):
            value = getattr(self, each.name)
            if value is None and (each.is_optional or each.is_inline):
                continue
            if each.kind is Estimate:
                data |= zip((each.name + end for end in _ENDS), value or [None] * 3, strict=False)
            else:
                data |= _written(value) if each.is_inline else {each.name: _written(value)}
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """A key that is missing gives its field's default."""
        values: Fields = {}
        for name, kind, may_be_none, _, is_inline in _fields(own := cast(type, cls)):
            if is_inline and _is_result(kind):
                values[name] = None if may_be_none and _keys(kind)[0] not in data else kind.from_json(data)
            elif is_inline:
                values[name] = _read(kind, {key: item for key, item in data.items() if key not in _keys(own)})
            elif name in data and kind is Estimate and data[name] is not None:
                value, low, high = (data.get(name + end, data[name]) for end in _ENDS)
                values[name] = Estimate.known(value) if low is None or low == high else Estimate(value, low, high)
            elif name in data:
                values[name] = _read(kind, data[name])
        return cls(**values)


@dataclass(frozen=True, kw_only=True)
class RunResult(Result):
    """Of a job that leaves a run folder. The launch fills these in once the job is over."""

    run_id: str = ""
    output_dir: Path = Path()
    notes: list[str] = dataclasses.field(default_factory=list)
    swept: Fields | None = optional()  # of a job in a sweep
