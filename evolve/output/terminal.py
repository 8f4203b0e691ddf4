"""Pieces that every command's printed result is made of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text


def estimate_fields(name: str, estimate: Sequence[float]) -> dict[str, float]:
    """A share and its 95% interval, as JSON fields and CSV columns."""
    value, low, high = estimate[:3]
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def percent(share: float | None, digits: int = 2) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


def with_interval(fields: Mapping[str, Any], name: str) -> str:
    """What `estimate_fields` stored under `name`. An exact share has no interval, and more digits."""
    value, low, high = (fields[name + end] for end in ("", "_low", "_high"))
    return percent(value, 4) if low == high else f"{percent(value)} ({100 * low:.2f}–{100 * high:.2f})"


def heading(text: str) -> Text:
    return Text(text, "bold")


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> Table:
    """The first `left` columns hold words, and the others numbers."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(columns):
        made.add_column(Text(name), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        made.add_row(*(Text(str(cell)) for cell in row))
    return made


def dice_text(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))
