"""Pieces that printed results are made of: shares, tables, settings, told games and histograms.

rich is imported once something is laid out, so that a result in JSON does not wait for it.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from engine.statistics import Estimate

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_MOST_BARS, _LONGEST_BAR = 30, 40


def estimate_fields(name: str, estimate: Sequence[float]) -> dict[str, float]:
    """A share and its 95% interval, as JSON fields and CSV columns."""
    value, low, high = estimate[:3]
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def percent(share: float | None, digits: int = 2) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


def metric_text(value: float, decimals: int = 2) -> str:
    """These decimals, or three significant digits where those would hide a small number or spell out a huge one."""
    return f"{value:z.{decimals}f}" if not value or 0.1 <= abs(value) < 1e12 else f"{value:.3g}"


def rounded(value: float, decimals: int) -> float:
    """Round to these decimals, or to three significant digits if that keeps more."""
    return round(value, decimals) if abs(value) >= 10.0 ** (2 - decimals) else float(f"{value:.3g}")


def with_interval(share: float, low: float, high: float) -> str:
    return f"{percent(share)} ({100 * low:.2f}–{100 * high:.2f})"


def share_text(share: Estimate) -> str:
    """An exact share has no interval, and more digits."""
    value, low, high, _ = share
    return percent(value, 4) if low == high else with_interval(value, low, high)


def heading(text: str) -> "Text":
    from rich.text import Text

    return Text(text, "bold")


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> "Table":
    """The first `left` columns hold words, and the others numbers."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(columns):
        made.add_column(Text(name), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        made.add_row(*(Text(str(cell)) for cell in row))
    return made


def dice_text(dice: Iterable[int | str]) -> str:
    return " ".join(map(str, dice))


def value_text(value: Any) -> str:
    """A setting's value in words. None is an unlimited bank."""
    return "unlimited" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def rules_line(rules: dict[str, Any]) -> str:
    """One line that states the rules in a game's `columns`."""
    line = ", ".join(f"{key} {value_text(value)}" for key, value in rules.items())
    # Results have always stored a card's share of its deck with a ×, which people take for a count.
    return re.sub(r"(?<=\d) ×(\d+)(?=,|$)", r" share \1", line) if "deck" in rules else line


def _side_text(name: str, side: dict[str, Any]) -> str:
    row = " | ".join(f"{card['name']} {card['attack']}/{card['health']}" if card else "·" for card in side["row"])
    return f"    {name}: life {side['life']}, matches {side['matches']}, hand {len(side['hand'])}  [{row}]"


def _event_text(event: dict[str, Any]) -> str:
    """A position of one line stands beside the move that led to it, and a longer one below."""
    position = event.get("position", "").splitlines()
    if len(position) == 1:
        return f"  {event['sentence']:<32} {position[0]}"
    return "\n".join([f"  {event['sentence']}", *(f"    {line}" for line in position)])


def story_text(events: list[dict[str, Any]]) -> str:
    lines = []
    for number, group in itertools.groupby(events, lambda event: event["round"]):
        happened = list(group)
        lines += [f"\nRound {number}"] if number else []
        lines += map(_event_text, happened)
        if "table" in happened[-1]:
            lines += map(_side_text, ("White", "Black"), happened[-1]["table"]["sides"])
    return "\n".join(lines)


def histogram_text(histogram: list[dict[str, int]]) -> str:
    low, high = histogram[0]["rounds"], histogram[-1]["rounds"]
    width, bars = (high - low) // _MOST_BARS + 1, Counter[int]()
    for row in histogram:
        bars[row["rounds"] - (row["rounds"] - low) % width] += row["games"]
    lines = ["  rounds"]
    for start in range(low, high + 1, width):
        label = f"{start}–{start + width - 1}" if width > 1 else str(start)
        lines.append(f"{label:>8} {'█' * round(_LONGEST_BAR * bars[start] / max(bars.values()))} {bars[start]:,}")
    return "\n".join(lines)
