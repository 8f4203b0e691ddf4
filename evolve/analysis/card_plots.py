"""The figure of each card's power and play rate."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evolve.output.figures import COLOURS, figure, short


def card_power(path: Path, cards: Sequence[Mapping[str, Any]], caption: str) -> Path:
    """Draw a row for each card, in the order given."""
    rows = range(len(cards))

    def percent(name: str) -> tuple[Any, Any]:
        """Return the values, and how far their intervals reach down and up. An unknown one is NaN."""
        columns = [[each[name + end] for each in cards] for end in ("", "_low", "_high")]
        value, low, high = 100 * np.array(columns, float)
        return value, np.maximum([value - low, high - value], 0)

    with figure(path, (7, 1.4 + 0.3 * len(cards))) as made:
        left, right = made.subplots(1, 2, sharey=True, width_ratios=[2, 1])
        power, reach = percent("power")
        left.axvline(0, color="0.35", linewidth=0.8, linestyle=(0, (4, 2)))
        left.errorbar(power, rows, xerr=reach, fmt="o", markersize=4, capsize=2.5, linewidth=1.1)
        for row in np.flatnonzero(np.isnan(power)):
            left.annotate("unknown", (0, row), (4, 0), textcoords="offset points", va="center", color="0.35")
        left.set_yticks(rows, [f"{short(c['name'])} {c['attack']}/{c['health']}, cost {c['cost']}" for c in cards])
        left.set(ylim=(len(cards) - 0.5, -0.5), xlabel="power (points of win share)")
        left.grid(axis="y")
        rate, reach = percent("play_rate")
        right.barh(rows, rate, 0.6, xerr=reach, color=COLOURS[5], error_kw={"linewidth": 1.1, "capsize": 2.5})
        right.set(xlim=(0, 100), xlabel="play rate (%)")
        made.suptitle(f"Card power and play rate, with 95% intervals\n{caption}", fontsize=9, wrap=True)
    return path
