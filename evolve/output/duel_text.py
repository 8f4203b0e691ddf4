"""Settings, told games and histograms as text."""

import itertools
from collections import Counter
from typing import Any

_MOST_BARS, _LONGEST_BAR = 30, 40


def value_text(value: Any) -> str:
    """Only a bank can be None."""
    return "unlimited" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def rules_line(rules: dict[str, Any]) -> str:
    """From a game's `columns`."""
    return ", ".join(f"{key} {value_text(value)}" for key, value in rules.items())


def _side_text(name: str, side: dict[str, Any]) -> str:
    row = " | ".join(f"{card['name']} {card['attack']}/{card['health']}" if card else "·" for card in side["row"])
    return f"    {name}: life {side['life']}, matches {side['matches']}, hand {len(side['hand'])}  [{row}]"


def story_text(events: list[dict[str, Any]]) -> str:
    lines = []
    for number, group in itertools.groupby(events, lambda event: event["round"]):
        happened = list(group)
        lines += [f"\nRound {number}"] if number else []
        lines += [f"  {event['sentence']}" for event in happened]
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
