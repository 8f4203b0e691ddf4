"""The dice that a player owns: a YAML list or mapping, a spreadsheet, or plain lines as people jot them down."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.farkle.die import Die
from evolve.files import schema
from evolve.files.catalogue import Catalogue, read_dice
from evolve.files.dice_lists import check_distinct, counted, written_out
from evolve.files.dice_sheet import COUNT_WORDS, NAME_WORDS, no_count, sheet_data
from evolve.files.text import exists, read_text, user_path
from evolve.files.yaml_data import Text, parse

INVENTORY_VERSION = 1
Inventory = Mapping[Die, int]
_BULLET = r"(?:[*•–]|\d+[.)])\s+"  # that YAML does not know
_ONLY_YAML = re.compile(r"[\[{]|^---|^(?i:version)\s*:")
_YAML_LINE = re.compile(rf"- (?!\*)[^:]*|(?!{_BULLET}|- \*)[^:]+:(\s[^:]*)?")
_NAME, _GAP, _COUNT = r"(?P<name>[^,;\t]+?)", r" *[,;\t][,;\t ]*", r"(?P<count>-?\d+)(?:[.,]0+)?"
_HEADING = re.compile(rf"(?i)(({NAME_WORDS}|{COUNT_WORDS}|my|inventory|bag)\W*)+|sep=.|```\w*")


def _lines(text: str, path: Path) -> Iterator[Text]:
    for number, line in enumerate(text.splitlines(), 1):
        if bare := re.sub(r"(^|\s+)#.*", "", line).lstrip().rstrip(" "):
            yield Text(bare).at(f"{path}, line {number}")


def _jotted(lines: list[Text]) -> Iterator[Text]:
    """The items of a list without their bullets, and a spreadsheet's rows as `name: count`."""
    items = [re.sub(rf'^(?:-\s+|{_BULLET})|"', "", line) for line in lines]
    forms = rf"{_NAME}{_GAP}{_COUNT}", rf"{_COUNT}{_GAP}{_NAME}"
    bare = [item.strip(",;\t ") for item in items]
    rows = [re.fullmatch(forms[0], each) or re.fullmatch(forms[1], each) for each in bare]
    for line, item, words, row in zip(lines, items, bare, rows, strict=True):
        has_gap = words != item and any(rows) and re.fullmatch(r"[^\d,;]+", words)
        if has_gap or words.endswith(":"):
            raise no_count(Text(words.rstrip(":")).at(line.where))
        yield Text(f"{row['name']}: {row['count']}" if row else words).at(line.where)


def _file_data(path: Path, catalogue: Catalogue) -> Any:
    """A plain list is not left to YAML, which would run its lines together."""
    lines = list(_lines(text := read_text(path), path))
    if (sheet := sheet_data(text, str(path), catalogue)) is not None:
        return sheet
    has_keys = not lines or any(":" in line for line in lines)
    if any(map(_ONLY_YAML.search, lines)) or (has_keys and all(map(_YAML_LINE.fullmatch, lines))):
        return parse(text, str(path))
    return list(_jotted([line for line in lines if not _HEADING.fullmatch(line.strip('"'))]))


def _owned(data: Any, catalogue: Catalogue) -> Iterator[tuple[Die, int]]:
    if isinstance(data, Mapping):
        headings = [key for key in data if re.search("(?i)dice|inventory|bag", str(key)) and _HEADING.fullmatch(key)]
        head, data = schema.take(data, ("version", "catalogue", *headings))
        schema.check_version(head.pop("version", None), INVENTORY_VERSION, "inventory")
        catalogue = catalogue.plus(read_dice(head.pop("catalogue", None) or {}, "catalogue"))
        data = [*head.values(), data]
    return counted(data, catalogue, "inventory")


def read_inventory(written: Any, catalogue: Catalogue) -> Inventory:
    """Read the setting `inventory`: a file, or the dice themselves. A die that is named again is counted again."""
    source = "inventory"
    if isinstance(written, str) and exists(path := user_path(written)):
        written, source = _file_data(path, catalogue), str(path)
    elif isinstance(written, str) and re.search(r"[/\\]|\.\w{2,4}$", written):
        raise UserError(f"inventory: there is no file {user_path(written)}. Check the path.")
    owned = Counter[Die]()
    for die, count in _owned(written, catalogue):
        owned[die] += count
    if not owned:
        raise UserError(f"{source}: there are no dice in it. Write a line such as `lucky: 2` for each kind.")
    check_distinct(owned, "inventory")
    return +owned


def inventory_data(owned: Inventory) -> list[dict[str, Any]]:
    """What `read_inventory` reads without any file."""
    return [data | {"count": count} for data, count in zip(written_out(owned), owned.values(), strict=True)]
