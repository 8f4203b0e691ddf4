"""Pictures of a trade-off: its front, and how the front grew."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from evolve.output.figures import COLOURS, figure, line_style, short
from evolve.search.loop import Entry

Row = Mapping[str, Any]
_PERCENT = {"win_share": "win share (%)", "worst": "worst win share (%)", "farkle_rate": "farkled turns (%)"}


def _values(rows: Sequence[Row], name: str) -> list[float]:
    return [row[name] * (100 if name in _PERCENT else 1) for row in rows]


def _label(name: str, sign: int) -> str:
    return f"{_PERCENT.get(name, name.replace('_', ' '))}; {'more' if sign > 0 else 'less'} is better"


def front_figure(
    path: Path, objectives: Sequence[tuple[str, int]], front: Sequence[Row], known: Sequence[Row], caption: str
) -> Path:
    """Draw a panel for each pair of objectives. The champion is the front's first row, and `known` have names."""
    pairs = list(itertools.combinations(objectives, 2))
    with figure(path, (3.4 + 3.6 * len(pairs), 4.4)) as made:
        for axes, (y, x) in zip(made.subplots(1, len(pairs), squeeze=False)[0], pairs, strict=True):
            across, up = _values(front, x[0]), _values(front, y[0])
            axes.plot(across, up, "o", markersize=3.5, label="the front")
            axes.plot(across[0], up[0], "*", color=COLOURS[0], markersize=13, label="the champion")
            for index, row in enumerate(known[:11], 1):
                look = line_style(index) | {"linestyle": "none", "markersize": 6, "color": COLOURS[1 + index % 7]}
                axes.plot(_values([row], x[0]), _values([row], y[0]), label=f" {short(row['name'])}", **look)
            axes.set(xlabel=_label(*x), ylabel=_label(*y))
            if 0 < 4 * min(shown := _values([*front, *known], x[0])) < max(shown):  # or an outlier squeezes the front
                axes.set_xscale("log")
                axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
                axes.xaxis.set_major_formatter("{x:g}")
            axes.grid()
        made.axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
        made.suptitle(caption, fontsize=10, wrap=True)
    return path


def hypervolume_figure(path: Path, entries: Iterable[Entry], caption: str) -> Path:
    volumes = [entry["metrics"]["hypervolume"] for entry in entries]
    with figure(path, (7, 3.2)) as made:
        axes = made.add_subplot(xlabel="generation", ylabel="hypervolume of the front")
        axes.plot(range(1, len(volumes) + 1), volumes, marker="." if len(volumes) <= 60 else "")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        axes.set_title(caption, wrap=True)
        axes.grid()
    return path
