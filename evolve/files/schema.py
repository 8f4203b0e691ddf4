"""Data to checked dataclasses and back, guided by their type hints.

One reader serves files and the command line, so both accept the same spellings and give the same errors. Numbers are
read as people write them: `10 000`, `0,3`, `1e6`. A form that could mean two things is refused.
"""

import dataclasses
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from engine.errors import SettingError, UserError
from engine.limits import field_types
from evolve.files.names import find, fold, suggestion
from evolve.files.yaml_data import Section, located

Kind = TypeVar("Kind")
MOST_LETTERS = 4096
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_GROUP = "[ _'’\u00a0\u2009\u202f]"
DOTTED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


def stored_fields(kind: Any) -> dict[str, dataclasses.Field[Any]]:
    """A dataclass's fields by the key that users write, which is the name unless the metadata give a `key`."""
    return {field.metadata.get("key", field.name): field for field in dataclasses.fields(kind) if field.compare}


def field_names(kind: Any) -> list[str]:
    return list(stored_fields(kind))


def field_defaults(kind: Any) -> dict[str, Any]:
    """The default of each field that has one, by its key."""
    defaults = {
        key: field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        for key, field in stored_fields(kind).items()
    }
    return {key: value for key, value in defaults.items() if value is not dataclasses.MISSING}


def _dotted(prefix: str, key: str) -> str:
    return f"{prefix}.{key}" if prefix else key


def mapping(data: Any, key: str = "", where: str = "") -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        found = "a list" if isinstance(data, list) else repr(data)[:60]
        raise UserError(
            f"{located(data) or where}{key + ': ' if key else ''}expected `key: value` lines, found {found}"
        )
    return data


def take(data: Mapping[str, Any], names: Iterable[str]) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """The entries with these names, however they are spelled, and the rest."""
    wanted, taken, rest = ({fold(name): name for name in names}, {}, Section() if isinstance(data, Section) else {})
    for key, value in data.items():
        if fold(str(key)) in wanted:
            taken[wanted[fold(str(key))]] = value
        else:
            rest[key] = value
    if isinstance(rest, Section) and isinstance(data, Section):
        rest.where = data.where
    return taken, rest


def check_version(value: Any, known: int, what: str) -> None:
    """A file without a version is taken as the first."""
    if value is not None and not 1 <= (version := read_value(int, value, "version")) <= known:
        raise UserError(
            f"{located(value)}this {what} has format version {version}, but this farkle-lab reads up to "
            f"version {known}. Upgrade farkle-lab."
        )


def says_none(value: Any) -> bool:
    """Whether this is how a person says that there are none."""
    return value is False or (isinstance(value, str) and fold(value) in ("none", "no", "false", "off"))


def _may_be_none(hint: Any, default: Any) -> bool:
    return default is False or default in ((), {}) or (default is None and str not in get_args(hint))


def read(kind: type[Kind], data: Any, prefix: str = "", defaults: Mapping[str, Any] | None = None) -> Kind:
    """The dataclass `kind`, filled from a mapping. `prefix` is that mapping's place, for messages.

    A field that is empty by default may be written as `none`, unless it takes text. One that is a mapping by default
    extends its `defaults`.
    """
    data, names = mapping(data, prefix), stored_fields(kind)
    given, unknown = take(data, names)
    for key in unknown:
        raise UserError(f"{located(key)}{_dotted(prefix, key)} is not a setting. {suggestion(str(key), names)}")
    keys, hints, usual = {fold(key): key for key in data}, field_types(cast(type, kind)), field_defaults(kind)
    given = {**(defaults or {}), **given}
    for name, field in names.items():
        if name not in given and name not in usual:
            raise UserError(f"{located(data)}{_dotted(prefix, name)} is missing; add it")
        if name in usual and says_none(given.get(name)) and _may_be_none(hints[field.name], usual[name]):
            given[name] = usual[name]
        elif isinstance(usual.get(name), dict):
            key = _dotted(prefix, name)
            own = {} if given.get(name) is None else mapping(given[name], key, located(keys.get(fold(name))))
            inherited = (defaults or {}).get(name, {})
            given[name] = {entry: value for entry, value in inherited.items() if entry not in own} | dict(own)
    values = {
        names[name].name: read_value(
            hints[names[name].name], value, _dotted(prefix, name), located(keys.get(fold(name)), data)
        )
        for name, value in given.items()
    }
    try:
        return kind(**values)
    except SettingError as error:
        outer, _, inner = error.key.partition(".")
        entries = given.get(outer) if isinstance(given.get(outer), Mapping) else ()
        where = located(*(key for key in entries or () if str(key) == inner), keys.get(fold(outer)), data)
        raise UserError(f"{where}{_dotted(prefix, error.key)}: {error.problem}") from None


def read_part(kind: type[Kind], data: Mapping[str, Any]) -> Kind:
    """The dataclass `kind`, from a mapping that holds other settings too."""
    return read(kind, take(data, field_names(kind))[0])


def read_named(kinds: Mapping[str, type[Kind]], data: Mapping[str, Any], key: str) -> Kind:
    """The one of `kinds` that the mapping's `name` picks."""
    if str(data.get("name")) not in kinds:
        raise UserError(f"{key}.name: {data.get('name')!r} is no {key}; use {', '.join(kinds)}")
    return read(kinds[data["name"]], data, key)


def read_choice(
    written: Any, known: Collection[str], key: str, what: str, own: Callable[[str], bool] | None = None, tip: str = ""
) -> str:
    """The known name that was meant, or the text if `own` accepts it. Otherwise it is refused as `what`."""
    text: str = read_value(str, written, key)
    if (name := find(text, known)) is None and not (own and own(text)):
        raise UserError(f"{located(written)}{key}: {text!r} is {what}. {suggestion(text, known)} {tip}".strip())
    return name or text


def read_value(hint: Any, value: Any, key: str, where: str = "") -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    where = located(value) or where
    if hint is Any:
        return value
    if type(None) in parts:
        return None if value is None else read_value(parts[0], value, key, where)
    if origin is Annotated:
        return read_value(parts[0], value, key, where)
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else [] if value is None else [value]
        return tuple(read_value(parts[0], item, f"{key}[{index}]", where) for index, item in enumerate(items))
    if value is None:
        raise UserError(f"{where}{key} has no value; give it one")
    if origin in (Union, UnionType):
        return _read_either(parts[0], parts[1], value, key, where)
    if origin in (dict, Mapping):
        entries = mapping(value, key).items()
        return {name: read_value(parts[1], item, _dotted(key, name), located(name) or where) for name, item in entries}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return value if isinstance(value, hint) else read(hint, value, key)
    try:
        return _scalar(hint, value)
    except ValueError as error:
        raise UserError(f"{where}{key}: {error}") from None


def _read_either(number_hint: Any, other: Any, value: Any, key: str, where: str) -> Any:
    """A number, or else the list or the word that `other` describes."""
    if get_origin(other) is tuple:
        return read_value(other if isinstance(value, list | tuple) else number_hint, value, key, where)
    try:
        return find(str(value), get_args(other)) or read_value(number_hint, value, key, where)
    except UserError as error:
        raise UserError(f"{error}. It takes a whole number or {' or '.join(get_args(other))}.") from None


def _scalar(hint: Any, value: Any) -> Any:
    if isinstance(value, list | Mapping):
        raise ValueError("expected one value, found several; a sweep has no brackets, and text with them needs quotes")
    if hint in (int, float):
        return number(value, integer=hint is int)
    text = str(value)
    if hint is bool:
        if fold(text) not in _TRUTHS:
            raise ValueError(f"{text[:60]!r} is neither true nor false")
        return _TRUTHS[fold(text)]
    if get_origin(hint) is Literal:
        if (choice := find(text, get_args(hint))) is None:
            raise ValueError(f"{text[:60]!r} is not allowed. {suggestion(text, get_args(hint))}")
        return choice
    if len(text) > MOST_LETTERS or re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise ValueError(f"use one line of at most {MOST_LETTERS} printable characters")
    return text


def label(text: str) -> str:
    """A name made safe to show: one line, with accents composed as Windows and Linux write them."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", unicodedata.normalize("NFC", text))


def as_data(value: Any) -> Any:
    """Plain data, in built-in types, that `read` turns back into `value`."""
    if dataclasses.is_dataclass(value):
        return {key: as_data(getattr(value, field.name)) for key, field in stored_fields(value).items()}
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    return str(value) if isinstance(value, str) else float(value) if isinstance(value, float) else value


def flatten(data: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings by their dotted names."""
    flat: dict[str, Any] = {}
    for key, value in data.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) and value else {f"{prefix}{key}": value}
    return flat


class Dotted(float):
    """A number that was written like 10.000, which is ambiguous where a whole number is wanted."""


def ungrouped(text: str) -> str:
    """Take 1,500 or 1.500 for 1500. That is safe only in a field which visibly holds one whole number."""
    return re.sub("[.,]", "", text) if re.fullmatch(r"\s*[-+−–]?[1-9]\d{0,2}[.,]\d{3}\s*", text) else text


def _number(text: str, integer: bool) -> float | int:
    bare = re.sub("^[−–]", "-", text.strip())
    if re.fullmatch(rf"[-+]?\d{{1,3}}({_GROUP}\d{{3}})+([.,]\d+)?", bare):
        bare = re.sub(_GROUP, "", bare)
    elif match := re.fullmatch(r"([-+]?[1-9]\d{0,2})([.,])(\d{3})", bare):
        if integer or match[2] == ",":
            small = f"{float(f'{match[1]}.{match[3]}'):g}"
            large = match[1] + match[3]
            advice = f"write {large}" if integer and "." in small else "write one of these"
            raise ValueError(f"{text} is ambiguous: it could be {large} or {small}; {advice}")
    elif match := re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", bare):
        bare = bare.replace(match[1], "")
    if re.fullmatch(r"[-+]?\d{1,40}", bare):
        return int(bare)
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", bare[:60]) and len(bare) <= 60:
        return float(bare.replace(",", "."))
    raise ValueError(f"{text[:60]!r} is not a number")


def number(value: object, integer: bool = False) -> float | int:
    """Raises ValueError with a message for the user."""
    if isinstance(value, str | Dotted):
        value = _number(value if isinstance(value, str) else f"{value:.3f}", integer)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < math.inf:
        raise ValueError(f"{value!r} is not a number")
    if not integer:
        return float(value)
    if value != int(value):
        raise ValueError(f"{value} is not a whole number")
    return int(value)
