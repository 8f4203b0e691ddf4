"""Command-line values made safe for Hydra's grammar.

Hydra rejects accents, parentheses and more in bare values, and takes some text for numbers. People should not
need its quoting rules for a file's name, so such values are quoted here.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString

from engine.errors import UserError
from evolve.files.text import exists

_FUNCTION = re.compile(r"(choice|range|glob|sort|shuffle|int|float|str|bool|extend_list)\(.*\)")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_INTERPOLATION = r"\$\{[^{}]*\}"
_TOKEN = re.compile(rf"\s*(?:{_QUOTED})\s*(?=[,\]}}]|$)|[\[\]{{}},]|(?:{_INTERPOLATION}|[^\[\]{{}},])+")
# Values that are text even if they look like a number, as a run id such as 12e345 does.
_TEXT_KEYS = {"run", "runs", "sweep", "out", "outputs", "resume", "name", "pool.name", "rules.name"}


def literal(text: str) -> str:
    """`text` as a config value in which nothing is interpolated."""
    return re.sub(r"(\\*)\$\{", lambda match: match[1] * 2 + r"\${", text)


def quote(text: str) -> str:
    return QuotedString(literal(text), Quote.single).with_quotes()


def _atom(text: str, as_text: bool) -> str:
    bare = text.strip()
    if not bare or re.fullmatch(f"{_QUOTED}|{_INTERPOLATION}|null", bare):
        return bare
    # The schema reads numbers from text, and knows that 1.000 is ambiguous.
    is_plain = re.fullmatch(r"[-+\w./]+", bare, re.ASCII) and not re.fullmatch(r"[-+]?\d+\.\d{3}|inf|nan", bare, re.I)
    return bare if is_plain and not as_text else quote(bare)


def _value(text: str, as_text: bool) -> str:
    if re.search(r"[^\w.,-]|,.*\.", text) and exists(Path(text)):
        return quote(text)
    if _FUNCTION.fullmatch(text):
        return text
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


def safe_override(override: str) -> str:
    key, equals, value = override.partition("=")
    if not equals and not key.startswith("~"):
        raise UserError(f"{override!r} is not a setting. Write key=value, and put quotes around a value with spaces.")
    return key + equals + _value(value, key.lstrip("+") in _TEXT_KEYS)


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
