"""The kinds of chart that figures are made of: lines with intervals, panels of them, rows of intervals, heat maps."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter

from engine.statistics import Estimate
from evolve.plots.data import COLOURS, Line, Look, Panel, are_numbers, scaled, short
from evolve.plots.figures import COLUMN, figure, numbered

MOST_PANELS = 8  # that fit on a page at the width of a column
SLANTED: Any = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
_SHADES = LinearSegmentedColormap.from_list("shades", ["#f7fbff", "#6baed6", "#08306b"])  # darker in grey too
_EVEN: Any = {"color": "0.35", "linewidth": 0.8, "linestyle": (0, (4, 2)), "zorder": 1}
_BELOW: Any = "outside lower center"  # which matplotlib's type hints lack
_MOST_TICKS = 6


def whole_ticks(axis: Axis, most: Any = "auto") -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))


def draw_line(axes: Axes, line: Line) -> None:
    (drawn,) = axes.plot(line.x, line.y, label=line.name, **line.look)
    if line.band is not None:
        axes.fill_between(line.x, *line.band, color=drawn.get_color(), alpha=0.2, linewidth=0)
    if line.bars is not None:
        axes.vlines(line.x, *line.bars, color=drawn.get_color(), linewidth=0.8)


def _swept_ticks(axes: Axes, values: Sequence[Any], is_narrow: bool) -> None:
    is_numeric = are_numbers(values)
    if is_numeric and len(values) > _MOST_TICKS:
        return
    if is_numeric and 0 < 8 * values[0] <= values[-1]:
        axes.set_xscale("log")
        axes.xaxis.set(minor_locator=NullLocator(), major_formatter=ScalarFormatter())
    places, labels = values if is_numeric else range(len(values)), [short(value, 14) for value in values]
    at = np.array(axes.xaxis.get_transform().transform(np.array(places, float)))
    nearest = np.diff(at).min() / np.ptp(at) if len(at) > 1 else 1  # as a share of the axis
    is_crowded = max(map(len, labels)) + 0.5 > nearest * (10 if is_narrow else 31)
    axes.set_xticks(places, labels, rotation=90 if is_crowded else 0)
    if not is_numeric:
        axes.set_xlim(-0.5, len(values) - 0.5)


def _draw_panel(axes: Axes, panel: Panel, is_narrow: bool) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(3 if is_narrow else 5, steps=[1, 2, 5, 10], integer=True))
    for line in panel.lines:
        draw_line(axes, line)
    for share in panel.even:
        axes.axhline(100 * share, **_EVEN)
    if panel.flat:
        axes.axvspan(*panel.flat, color="0.85", zorder=0)
    if panel.ticks:
        _swept_ticks(axes, panel.ticks, is_narrow)
    if all(value % 1 == 0 for line in panel.lines if line.look["marker"] for value in line.y):
        whole_ticks(axes.yaxis, 4)
    (low, high), letters = axes.get_ylim(), 17 if is_narrow else 36
    axes.set_ylim(min(low, high - panel.least_height), high)
    axes.set_xlabel(short(panel.x_label, 24 if is_narrow else 40))
    axes.set_title(textwrap.fill(short(panel.title, 4 * letters), letters))
    axes.grid()


def _page(path: Path, panels: Sequence[Panel], label: str, legend: Mapping[str, Look]) -> Path:
    names, count = [textwrap.fill(short(name, 84), 42) for name in legend], len(panels)
    columns, across = 1 if count <= 3 else 2, 1 if max(map(len, names), default=0) > 17 else 2
    rows, lines = math.ceil(count / columns), sum(name.count("\n") + 1 for name in names)
    height = (2.5 if count == 1 else 1.65 * rows) + 0.18 * math.ceil(lines / across)
    with figure(path, (COLUMN, height), for_print=True) as made:
        for number, panel in enumerate(panels, 1):
            _draw_panel(made.add_subplot(rows, columns, number), panel, columns > 1)
        for axes in made.axes[::columns]:
            axes.set_ylabel(textwrap.fill(label, 34 if count == 1 else 18))
        if legend:
            # The space keeps matplotlib from hiding a label that starts with an underscore.
            handles, labels = [Line2D([], [], **look) for look in legend.values()], [f" {name}" for name in names]
            made.legend(handles, labels, loc=_BELOW, ncols=across, columnspacing=0.8, handletextpad=0.2)
    return path


def panel_figures(path: Path, panels: Sequence[Panel], label: str, legend: Mapping[str, Look]) -> list[Path]:
    """Draw panels for print, over as many files as they need. Each file's legend has the names of its own lines."""
    paths = list[Path]()
    for start in range(0, len(panels), MOST_PANELS):
        shown = panels[start : start + MOST_PANELS]
        names = {line.name for panel in shown for line in panel.lines}
        paths.append(_page(numbered(path, len(paths)), shown, label, {x: legend[x] for x in legend if x in names}))
    return paths


def interval_figure(
    path: Path, rows: Sequence[tuple[str, Estimate, bool]], label: str, title: str, levels: Sequence[float]
) -> Path:
    """Draw a row for each named share, whose dot is filled or hollow, and an upright line at each level."""
    names, shares, filled = zip(*rows, strict=True)
    height = 0.85 + (0.34 if any("\n" in name for name in names) else 0.2) * len(rows)
    with figure(path, (COLUMN, height), for_print=True) as made:
        axes, (values, lows, highs) = made.subplots(), scaled(shares)
        axes.hlines(range(len(rows)), lows, highs, COLOURS[0], linewidth=1.1)
        faces = [COLOURS[0] if each else "white" for each in filled]
        axes.scatter(values, range(len(rows)), 20, faces, edgecolors=COLOURS[0], zorder=3)
        for level in levels:
            axes.axvline(100 * level, **_EVEN)
        axes.set_yticks(range(len(rows)), names)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=textwrap.fill(label, 24), title=title)
        axes.grid()
    return path


def shade_cells(axes: Axes, values: Any, text: Callable[[Any], str] | int | None = None, **scale: Any) -> Any:
    """Draw a table of numbers, the greater the darker. `text` is the digits to write in, or a cell's text by place."""
    image = axes.imshow(values, cmap=_SHADES, aspect="auto", interpolation="nearest", **scale)
    for place, value in np.ndenumerate(values):
        if text is not None and not np.isnan(value):
            written = text(place) if callable(text) else f"{value:z.{text}f}"
            colour = "white" if cast(float, image.norm(value)) > 0.62 else "black"
            axes.text(place[1], place[0], written, ha="center", va="center", color=colour, size=8, in_layout=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return image


def shades(low: float, high: float, from_top: bool = False) -> dict[str, Any]:
    """The scale for win shares in percent. It spans a point at least, so that a trifle does not look like a gulf."""
    return {"vmin": min(low, high - 1), "vmax": high} if from_top else {"vmin": low, "vmax": max(high, low + 1)}


def label_cells(axis: Axis, values: Sequence[Any], most: int | None = None, **look: Any) -> None:
    """Name the rows or columns of a heat map, or at `most` this many of them."""
    every = math.ceil(len(values) / most) if most else 1
    axis.set_ticks(range(0, len(values), every), [str(value) for value in values[::every]], **look)


def mark_cell(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, "*", color="white", markeredgecolor="black", markersize=11)
