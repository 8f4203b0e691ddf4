"""An inventory that is a spreadsheet with a header, which says where the dice and their counts are."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from engine.errors import UserError
from evolve.files.catalogue import Catalogue
from evolve.files.yaml_data import Text

NAME_WORDS = r"die|dice|id|name|item|type|kind|of"
COUNT_WORDS = r"count|number|quantity|qty|amount|owned|how many"
_NAMES = re.compile(rf"(?i)(({NAME_WORDS})[ _]*)+")
_COUNTS = re.compile(rf"(?i)(({NAME_WORDS})[ _]*)*(({COUNT_WORDS})[ _.?]*)+(({NAME_WORDS})[ _]*)*")
_NO_DIE = re.compile(r"(?i)(total|sum)\W*|\W*")  # in rows that sum up or rule off
Row = list[Text]


def _rows(text: str, source: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            where = f"{source}, line {reader.line_num}"
            if cells and not re.match("#.", cells[0]):
                yield [Text(re.sub(r"\s#.*", "", cell).strip()).at(where) for cell in cells]
    except csv.Error as error:
        raise UserError(f"{source}, line {reader.line_num}: this cannot be read as a list of dice ({error})") from None


def no_count(name: Text) -> UserError:
    """In a sheet of all dice an empty cell means none, and in a list of one's own it means one."""
    return UserError(f"{name.where}: inventory: {name} has no count. Write how many you own, or 0.")


def _entries(header: Row, body: list[Row], catalogue: Catalogue) -> Iterator[Any]:
    rows = [row + [Text().at(row[0].where)] * (len(header) - len(row)) for row in body if row != header]
    numbers = [at for at in range(len(header)) if any(row[at].isdigit() for row in rows)]
    names = [at for at, cell in enumerate(header) if _NAMES.fullmatch(cell)]
    name = max(names, key=lambda at: sum(bool(catalogue.find(row[at])) for row in rows))  # an id may be a number
    counts = [at for at, cell in enumerate(header) if _COUNTS.fullmatch(cell)]
    if counts[1:] or (not counts and {*numbers} - {*names}):
        raise UserError(f"{header[0].where}: inventory: which column has the counts? Head that one alone with `count`.")
    for row in rows:
        if any(row[len(header) :]):
            raise UserError(f"{row[0].where}: inventory: this row has more cells than the header. Give one die a row.")
        if _NO_DIE.fullmatch(row[name]) and (row[name] or not any(re.search("[1-9]", row[at]) for at in counts)):
            continue
        if counts and not row[counts[0]]:
            raise no_count(row[name])
        yield {row[name]: row[counts[0]]} if counts else row[name]


def sheet_data(text: str, source: str, catalogue: Catalogue) -> list[Any] | None:
    """What `counted` reads, or None if no header comes before the first die. Further columns are passed over."""
    for delimiter in ";\t|,":
        for header in (rows := _rows(text, source, delimiter)):
            if any(catalogue.find(part) for cell in header for part in re.split(r"[,;:\t|\d]", cell)):
                break
            if sum(map(bool, header)) > 1 and ":" not in header[0] and any(map(_NAMES.fullmatch, header)):
                return list(_entries(header, list(rows), catalogue))
    return None
