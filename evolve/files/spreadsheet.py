"""The rows below a header, from a CSV of any dialect or from the sheets of a workbook."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.errors import UserError
from evolve.files.text import decode, read_bytes

MOST_BYTES, MOST_ROWS = 50_000_000, 500_000
_MOST_TITLE_ROWS = 100
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods files begin, and .xls files
# How programs keep a cell from being read as a number or a formula.
_GUARDED = re.compile(r"'(?=\s*[=+\-@])(.*)|=\"(.*)\"", re.DOTALL)
_TOTAL = re.compile(r"(?i)(grand )?totals?\W*|sum\W*")  # heads a last row that sums up
Cells = list[str]
# Finds the places of the wanted columns, if these cells are the header.
Header = Callable[[Cells], dict[str, int] | None]


class Sheet(NamedTuple):
    name: str  # in a workbook
    header: Cells
    columns: dict[str, int]
    rows: list[tuple[int, Cells]]  # with the number that a spreadsheet shows; empty rows are left out
    has_commas: bool  # between its cells


def _text(cell: object) -> str:
    cell = f"{cell:.15g}" if isinstance(cell, float) else getattr(cell, "value", cell)  # an error has a value
    text = str(cell).strip("\0 \t\n\u00a0\u200b\u202f\u3000")
    return guarded[1] or guarded[2] if text[:1] in "'=" and (guarded := _GUARDED.fullmatch(text)) else text


def _sheet(name: str, rows: Iterable[Iterable[object]], header: Header, has_commas: bool = False) -> Sheet | None:
    numbered = enumerate(([_text(cell) for cell in row] for row in rows), 1)
    for _, cells in islice(numbered, _MOST_TITLE_ROWS):
        if columns := header(cells):
            body = (each for each in numbered if any(each[1]) and each[1] != cells)
            found = list(islice(body, MOST_ROWS + 1))
            last = next(filter(None, found[-1][1])) if found else ""
            has_total = bool(_TOTAL.fullmatch(last)) and not any(last in row for _, row in found[:-1])  # or is a name
            return Sheet(name, cells, columns, found[: len(found) - has_total], has_commas)
    return None


def _in_workbook(data: bytes, path: Path, header: Header) -> Iterator[Sheet | None]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            yield _sheet(name, sheet.to_python(skip_empty_area=False, preserve_errors=True), header)
    except CalamineError as error:
        raise UserError(f"{path}: this workbook cannot be read ({error}). Save it as .xlsx or as CSV.") from None


def _in_text(text: str, path: Path, header: Header) -> Sheet | None:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            if found := _sheet("", reader, header, delimiter == ","):
                _check_quotes(found, path, delimiter)
                return found
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: this cannot be read as CSV ({error})") from None
    return None


def _check_quotes(sheet: Sheet, path: Path, delimiter: str) -> None:
    """A quote that is never closed swallows the rows below it."""
    for number, cells in sheet.rows:
        below = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
        if any(line.count(delimiter) >= max(sheet.columns.values()) and re.search(r"\d", line) for line in below):
            raise UserError(f'{path}, row {number}: a cell starts with a quote (") that is not closed in its row')


def read_sheets(path: Path, header: Header, code_page: str) -> list[Sheet]:
    """Read each visible sheet that has the header. `code_page` is for a CSV that is not Unicode."""
    if (data := read_bytes(path, MOST_BYTES)).startswith(_WORKBOOKS):
        sheets = list(filter(None, _in_workbook(data, path, header)))
    else:
        sheets = list(filter(None, [_in_text(decode(data, str(path), MOST_BYTES, code_page), path, header)]))
    if sum(len(each.rows) for each in sheets) > MOST_ROWS:
        raise UserError(f"{path}: there are more than the limit of {MOST_ROWS:,} rows. Split the file.")
    return sheets
