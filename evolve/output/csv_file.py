"""CSV that Excel opens correctly: UTF-8 with a byte order mark, and text that cannot become a formula."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TextIO

from evolve.files.write import replacing

if TYPE_CHECKING:
    import pandas as pd

# `semicolon` also writes decimal commas, as Excel expects in most of Europe.
Dialect = Literal["comma", "semicolon"]
Row = Mapping[str, Any]


def _cell(value: Any, dialect: Dialect) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip()[:1] in ("=", "+", "-", "@") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}".replace(".", "," if dialect == "semicolon" else ".")
    return value


def row_writer(file: TextIO, dialect: Dialect) -> Callable[[Iterable[Row]], None]:
    """Return a function that appends rows to `file`. The first row's keys are the header."""
    writer = csv.writer(file, delimiter=";" if dialect == "semicolon" else ",")
    header: list[str] = []

    def write(rows: Iterable[Row]) -> None:
        for row in rows:
            if not header:
                header.extend(row)
                writer.writerow(_cell(name, dialect) for name in header)
            writer.writerow(
                [value if type(value := row.get(name)) is int else _cell(value, dialect) for name in header]
            )

    return write


@contextmanager
def open_csv(path: Path, dialect: Dialect) -> Iterator[Callable[[Iterable[Row]], None]]:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        yield row_writer(file, dialect)


def write_csv(path: Path, rows: "Iterable[Row] | pd.DataFrame", dialect: Dialect) -> Path:
    """Write dicts or a DataFrame, without its index. Only a caller who has a DataFrame pays for importing pandas."""
    if hasattr(rows, "to_dict"):
        frame: pd.DataFrame = rows
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    with open_csv(path, dialect) as write:
        write(rows)
    return path
