"""Overrides: from what people type to Hydra's grammar, and from values back to words and names.

Hydra rejects accents, parentheses and more in bare values, and takes some text for numbers. People should not
need its quoting rules for a file's name, so only such values are quoted here. Hydra is imported where it is used,
since the sidecar needs only the words.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import UserError
from evolve.files.text import exists
from evolve.files.write import file_name
from evolve.files.yaml_data import is_thousands

if TYPE_CHECKING:
    from hydra.core.config_loader import ConfigLoader
    from hydra.core.override_parser.types import Override

_FUNCTION = re.compile(r"(choice|range|interval|glob|sort|shuffle|tag|int|float|str|bool)\(.*")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_INTERPOLATION = r"\$\{[^{}]*\}"
_TOKEN = re.compile(rf"\s*(?:{_QUOTED})\s*(?=[,\]}}]|$)|[\[\]{{}},]|(?:{_INTERPOLATION}|[^\[\]{{}},])+")
_LOOKS_TYPED = re.compile(r"(?i)(^|[\[,])\s*([-+.]*\d[\d_.e+-]*|true|false)\s*($|[\],])")
# Values that are text even if they look like a number, as a run id such as 12e345 does.
_TEXT_KEYS = {"run", "runs", "sweep", "out", "outputs", "resume", "register", "name", "pool.name", "rules.name"}
_SPACES = "A space ends a setting, so put none around = or a comma, and put quotes around a value with spaces."


def literal(text: str) -> str:
    """`text` as a config value in which nothing is interpolated."""
    return re.sub(r"(\\*)\$\{", lambda match: match[1] * 2 + r"\${", text)


def _in_quotes(text: str) -> str:
    from hydra.core.override_parser.types import Quote, QuotedString

    return QuotedString(text, Quote.single).with_quotes()


def quote(text: str) -> str:
    return _in_quotes(literal(text))


def _atom(text: str, as_text: bool) -> str:
    bare = text.strip()
    is_plain = re.fullmatch(r"[-+\w./]+", bare, re.ASCII) and not as_text
    if is_plain or re.fullmatch(f"{_QUOTED}|{_INTERPOLATION}|null|", bare):
        return bare
    return _in_quotes(bare)


def _quoted(text: str, as_text: bool) -> str:
    """A value, list, mapping or sweep, with quotes around each part that needs them."""
    if not text.lstrip().startswith(("[", "{", "'", '"')):
        return ",".join(_atom(part, as_text) for part in text.split(","))
    parts, open_brackets, expects_key = [], list[str](), False
    for token in _TOKEN.findall(text):
        if token in "[]{},":
            open_brackets = [*open_brackets, token] if token in "[{" else open_brackets[: -1 if token != "," else None]
            expects_key = token in "{," and open_brackets[-1:] == ["{"]
            parts.append(token)
        elif expects_key and ":" in token:
            key, _, value = token.partition(":")
            parts.append(f"{key.strip()}:{_atom(value, as_text)}")
        else:
            parts.append(_atom(token, as_text))
    return "".join(parts)


def parse_override(word: str, loader: "ConfigLoader") -> "Override":
    """Parse a word as it is, and only if that fails with its parts quoted."""
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    key, equals, value = word.partition("=")
    if not equals and not key.startswith("~"):
        raise UserError(f"{word!r} is not of the form key=value. {_SPACES}")
    if re.fullmatch(r"[-\[\]\d\s,]+", value):
        for pair in re.findall(r"(?<!\d)(?=(\d+,\d+))", value):
            if is_thousands(pair, ", " in value):
                raise UserError(
                    f"{word}: {pair} is ambiguous, since a comma parts values. Write {pair.replace(',', '')}."
                )
    as_text = key_of(word) in _TEXT_KEYS and _LOOKS_TYPED.search(value)
    if re.search(r"[^\w./ -]", value, re.ASCII) and re.search(r"[^\w,-]", value) and exists(Path(value)):
        spellings = [quote(value)]
    elif _FUNCTION.match(value):
        spellings = [value]
    else:
        spellings = [_quoted(value, True)] if as_text else [value, _quoted(value, False)]
    problem = ""
    for spelling in spellings:
        try:
            return OverridesParser.create(loader).parse_overrides([key + equals + spelling])[0]
        except HydraException as error:
            problem = problem or str(error).partition("See https")[0].strip().splitlines()[-1]
    if word.endswith(","):
        raise UserError(f"{word!r} ends in a comma. {_SPACES}")
    raise UserError(f"{word} cannot be read ({problem}). Write key=value or key=[a,b], and check the brackets.")


def value_of(override: "Override") -> Any:
    """An override's value, with its text as the user meant it."""
    value = override.value()
    return re.sub(r"(\\*)\1\\\$\{", r"\1${", value) if isinstance(value, str) else value


def key_of(word: str) -> str:
    """The setting that an override names."""
    return word.partition("=")[0].lstrip("+~")


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_written, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(value) if re.fullmatch(r"[-+\w./]+", str(value)) and value != "null" else quote(str(value))


def override(key: str, value: object) -> str:
    """A Python value as a setting on the command line."""
    return f"{key}={_written(value)}"


def swept_label(swept: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={value}" for key, value in swept.items())


def swept_slug(swept: Mapping[str, Any]) -> str:
    """A file name for these values, such as `target-2000_seed-1`."""
    ends = [key.rpartition(".")[2] for key in swept]
    parts = []
    for (key, value), end in zip(swept.items(), ends, strict=True):
        text = Path(value).stem if isinstance(value, str) and value.lower().endswith((".yaml", ".yml")) else str(value)
        parts.append(f"{end if ends.count(end) == 1 else key}-{'minus' + text[1:] if text[:1] == '-' else text}")
    return file_name("_".join(parts), 80)


def job_folder(swept: Mapping[str, Any], number: int, count: int) -> str:
    """The usual name of a job's folder in a sweep of `count` jobs."""
    return f"{number:0{len(str(count))}}_{swept_slug(swept)}"
