"""YAML as plain data: mappings, lists and text that knows its line.

Nothing is imported, expanded or guessed. YAML's own types are not applied, since they would read `0450` as
octal and `no` as false; the schema decides what each piece of text means.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any

import yaml

from engine.errors import UserError
from evolve.files.names import fold
from evolve.files.text import UNREADABLE, read_text

MOST_DEPTH, MOST_ALIASES, MOST_VALUES = 20, 200, 50_000
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Text(str):
    where, quoted = "", False

    def at(self, where: str, quoted: bool = False) -> "Text":
        self.where, self.quoted = where, quoted
        return self


class Section(dict[str, Any]):
    where = ""


def located(*things: object) -> str:
    """The start of a message, such as "a.yaml, line 3: ", from the first of `things` that came from a file."""
    return next((f"{thing.where}: " for thing in things if isinstance(thing, Text | Section)), "")


def is_thousands(text: str, is_spaced: bool) -> bool:
    """Whether text such as 1,000 is one number, in a list whose other commas may have a space after them."""
    return bool(re.fullmatch(r"[1-9]\d{0,2},0\d\d", text) or (is_spaced and re.fullmatch(r"[1-9]\d?,\d{3}", text)))


class _Builder:
    def __init__(self, events: Iterator[Any], source: str, tabbed: list[int]) -> None:
        self.events, self.source = events, source
        self.tabbed = tabbed  # the lines that are indented with a tab, from 0
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.aliases = self.deepest = 0

    def where(self, event: Any) -> str:
        return f"{self.source}, line {event.start_mark.line + 1}"

    def count(self, event: Any, values: int, depth: int) -> None:
        self.values, self.deepest = self.values + values, max(self.deepest, depth)
        sizes = (
            (self.values, MOST_VALUES, "values"),
            (depth, MOST_DEPTH, "levels of nesting"),
            (self.aliases, MOST_ALIASES, "aliases"),
        )
        for size, limit, what in sizes:
            if size > limit:
                raise UserError(f"{self.where(event)}: the file has more than the limit of {limit:,} {what}")

    def node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise UserError(
                    f"{self.where(event)}: *{event.anchor} refers to nothing above it; quote it if it is text"
                )
            data, values, height = self.anchors[event.anchor]
            self.aliases += 1
            self.count(event, values, depth + height)
            return data
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:(str|int|float|bool|map|seq)", event.tag):
            raise UserError(f"{self.where(event)}: the tag {event.tag} is not allowed; this file holds data only")
        before = self.values
        self.count(event, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            data = self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            data = self.sequence(depth)
        else:
            data = self.mapping(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = data, self.values - before, self.deepest - depth
        return data

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def scalar(self, event: Any) -> Text | None:
        if UNREADABLE in event.value:
            raise UserError(f"{self.where(event)}: these letters are in an old code page; save the file as UTF-8")
        if event.style:
            return Text(event.value).at(self.where(event), quoted=True)
        if " - " in event.value:  # an item that is indented too far goes on the one before
            self.check_tabs(event.start_mark.line + 1, event.end_mark.line)
        if event.value.casefold() in ("", "~", "null"):
            return None
        return Text(re.sub("^[“„«‘‚](.*)[”“»’‘]$", r"\1", event.value)).at(self.where(event))

    def check_tabs(self, first: int, last: int) -> None:
        for line in (each for each in reversed(self.tabbed) if first <= each <= last):
            raise UserError(f"{self.source}, line {line + 1}: this line is indented with a tab. Indent with spaces.")

    def sequence(self, depth: int) -> list[Any]:
        """In [1,000, 400] YAML takes the comma of a thousand for a separator, so that is put together again."""
        events = [(event, self.node(event, depth + 1)) for event in self.until(yaml.SequenceEndEvent)]
        gaps = [after.start_mark.index - before.end_mark.index for (before, _), (after, _) in pairwise(events)]
        items, is_spaced = [item for _, item in events[:1]], max(gaps, default=0) > 1
        for gap, (_, item) in zip(gaps, events[1:], strict=True):
            if gap == 1 and isinstance(item, Text) and is_thousands(joined := f"{items[-1]},{item}", is_spaced):
                items[-1] = Text(joined).at(item.where)
            else:
                items.append(item)
        return items

    def mapping(self, start: Any, depth: int) -> Section:
        section, merged = Section(), Section()
        section.where = self.where(start)
        seen: dict[str, Text] = {}
        previous: tuple[Text, int] | None = None
        for event in self.until(yaml.MappingEndEvent):
            key, value = self.node(event, depth + 1), self.node(last := next(self.events), depth + 1)
            if not isinstance(key, Text):
                raise UserError(f"{self.where(event)}: a key must be plain text")
            if previous and value is None and key.isdigit() and event.start_mark.index == previous[1] + 1:
                # In {weight: 1,5} YAML takes the decimal comma for a separator.
                section[previous[0]] = Text(f"{section[previous[0]]},{key}").at(key.where)
                previous = previous[0], event.end_mark.index
            elif key == "<<":
                for other in reversed(value if isinstance(value, list) else [value]):
                    if not isinstance(other, dict):
                        raise UserError(f"{key.where}: << can only merge a mapping")
                    merged.update(other)
            elif fold(key) in seen:
                first = seen[fold(key)].where.rpartition(", ")[2]
                raise UserError(f"{key.where}: {key} is given twice (first on {first}); keep one")
            else:
                seen[fold(key)], section[key] = key, value
                previous = (key, last.end_mark.index) if isinstance(value, Text) else None
        section.update({key: value for key, value in merged.items() if fold(key) not in seen})
        return section


def parse(text: str, source: str, empty: Any = None) -> Any:
    """The data of one YAML document. An empty one is refused, unless `empty` stands in for it."""
    text = re.sub(r"(?m)^```\w* *$", "", text)  # pasted from a page, with its fence
    tabbed = [number for number, line in enumerate(text.splitlines()) if re.match(r" *\t\s*[^\s#]", line)]
    # Tabs and no-break spaces look like spaces, and people leave out the space after a colon.
    text = re.sub("[\t\u00a0\u202f]", lambda gap: "    " if gap[0] == "\t" else " ", text)
    text = re.sub(r"(?m)^( *(?:- +)?[A-Za-z][\w-]+):(?=[-+]?\d|[A-Za-z][\w-]* *$)", r"\1: ", text)
    text = re.sub(r"(?m)^( +(?:[1-6]{1,6}|[A-Za-z]+)):(?=[\d\[])", r"\1: ", text)  # also after a pattern of dice
    builder = _Builder(yaml.parse(text, Loader=_LOADER), source, tabbed)
    try:
        starts = (event for event in builder.events if isinstance(event, yaml.DocumentStartEvent))
        found = [data for _ in starts if (data := builder.node(next(builder.events), 0)) is not None]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line + 1 if mark else 1, text.rstrip().count("\n") + 1)
        builder.check_tabs(line - 2, line - 1)
        raise UserError(
            f"{source}, line {line}: this is not valid YAML ({error.problem}). Write one `key: value` a line, "
            "indent evenly, and quote text that holds a colon or starts with a symbol."
        ) from None
    except UserError:
        raise
    except (yaml.YAMLError, ValueError):
        raise UserError(f"{source}: this is not a text file; it holds control characters") from None
    if not found and empty is not None:
        found = [empty]
    if len(found) != 1:
        raise UserError(f"{source}: the file {'holds several documents; keep one' if found else 'is empty'}")
    return found[0]


def read_yaml(path: Path) -> Any:
    if path.suffix == ".py":
        raise UserError(f"{path} is Python, not YAML. Where a class is meant, name it too, as in {path}:MyClass.")
    return parse(read_text(path), str(path))


def read_sections(path: Path, what: str, example: str) -> dict[str, Any]:
    return sections(read_yaml(path), path, what, example)


def sections(data: Any, path: PurePath, what: str, example: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise UserError(f"{path}: this is not {what} file, which has lines such as `{example}`")
    return data
