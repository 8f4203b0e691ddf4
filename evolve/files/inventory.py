"""The dice that a player owns: a YAML list or mapping, or plain lines as people jot them down."""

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
from evolve.files.text import exists, read_text, user_path
from evolve.files.yaml_data import Text, parse

INVENTORY_VERSION = 1
Inventory = Mapping[Die, int]
_ONLY_YAML = re.compile(r"[\[{]|^---|:$|^(?i:version)\s*:")
_NAME, _GAP, _COUNT = r"(?P<name>[^,;\t]+?)", r" *[,;\t][,;\t ]*", r"(?P<count>-?\d+)(?:[.,]0+)?"
_HEADER = re.compile(r"(?i)((die|dice|id|name|count|number|quantity|qty|amount|owned)\W*)+|sep=.|```\w*")


def _lines(text: str, path: Path) -> Iterator[Text]:
    for number, line in enumerate(text.splitlines(), 1):
        if bare := re.sub(r"(^|\s)#.*", "", line).strip():
            yield Text(bare).at(f"{path}, line {number}")


def _jotted(line: Text) -> Text:
    """An item of a list without its bullet, or a spreadsheet's row as `name: count`."""
    bare = re.sub(r'^(?:[-*•–]|\d+[.)])\s+|"', "", line).strip(",;\t ")
    row = re.fullmatch(rf"{_NAME}{_GAP}{_COUNT}", bare) or re.fullmatch(rf"{_COUNT}{_GAP}{_NAME}", bare)
    return Text(f"{row['name']}: {row['count']}" if row else bare).at(line.where)


def _file_data(path: Path) -> Any:
    """A plain list is not left to YAML, which would run its lines together."""
    lines = list(_lines(text := read_text(path), path))
    if any(map(_ONLY_YAML.search, lines)) or all(re.search(r":\s", line) for line in lines):
        return parse(text, str(path))
    return [_jotted(line) for line in lines if not _HEADER.fullmatch(line.strip('"'))]


def _owned(data: Any, catalogue: Catalogue) -> Iterator[tuple[Die, int]]:
    if isinstance(data, Mapping):
        head, data = schema.take(data, ("version", "catalogue", "inventory", "dice"))
        schema.check_version(head.pop("version", None), INVENTORY_VERSION, "inventory")
        catalogue = catalogue.plus(read_dice(head.pop("catalogue", None) or {}, "catalogue"))
        data = [*head.values(), data]
    return counted(data, catalogue, "inventory")


def read_inventory(written: Any, catalogue: Catalogue) -> Inventory:
    """Read the setting `inventory`: a file, or the dice themselves. A die that is named again is counted again."""
    source = "inventory"
    if isinstance(written, str) and exists(path := user_path(written)):
        written, source = _file_data(path), str(path)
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
