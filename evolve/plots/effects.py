"""Figures of how each setting of a game moves each metric."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evolve.output.terminal import metric_text
from evolve.plots.data import COLOURS, Floats, Line, are_numbers, short
from evolve.plots.figures import figure
from evolve.plots.kinds import SLANTED, draw_line, label_cells, shade_cells

_COLUMNS, _MOST_PAGES, _MOST_ROWS, _LONGEST = 6, 3, 8, 26


class Quantity(NamedTuple):
    name: str
    unit: str  # ends its label
    goal: tuple[float, float] | None  # the lowest and the highest value that meet it
    is_rounds: bool  # these share a row of panels

    @property
    def label(self) -> str:
        return short(self.name, _LONGEST) + self.unit


class Varied(NamedTuple):
    """One setting at several values."""

    name: str
    values: Sequence[Any]  # numbers, or else words
    winner: int  # its place among them
    readings: Mapping[str, Floats]  # by quantity, as `scaled` gives them


def _overview(path: Path, settings: Sequence[Varied], quantities: Sequence[Quantity], spans: Floats) -> Path:
    with figure(path, (2.6 + 0.5 * len(quantities), 2.3 + 0.24 * len(settings))) as made:
        # The darkest shade takes a fiftieth of a metric's size at least: a point of an even share.
        sizes = np.array([max(abs(setting.readings[x.name][0]).max() for setting in settings) for x in quantities])
        axes, relative = made.subplots(), spans / np.maximum(spans.max(axis=0), sizes / 50 + 1e-12)
        shade_cells(axes, relative, lambda at: metric_text(spans[at], 0 if spans[at] >= 10 else 1), vmin=0, vmax=1)
        label_cells(axes.xaxis, [each.label for each in quantities], **SLANTED)
        label_cells(axes.yaxis, [short(each.name, _LONGEST) for each in settings])
        made.suptitle("How far each setting moves each metric over its range,\nwith the others at the winner's", size=9)
    return path


def _panel(axes: Axes, setting: Varied, quantities: Sequence[Quantity]) -> None:
    is_numeric, goal = are_numbers(setting.values), quantities[0].goal
    x = setting.values if is_numeric else range(len(setting.values))
    look = {"marker": ".", "linewidth": 1} if is_numeric else {"marker": "o", "linestyle": ""}
    for each in quantities:
        values, *ends = setting.readings[each.name]
        name = f"{each.name} (green band)" if goal and each.goal == goal else each.name
        draw_line(axes, Line(name, x, values, look, bars=ends))
    axes.axvline(x[setting.winner], color=COLOURS[-1], linestyle=":", linewidth=1)
    if is_numeric:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=isinstance(x[0], int), min_n_ticks=1))
    else:
        label_cells(axes.xaxis, [short(each, _LONGEST) for each in setting.values], rotation=20 if len(x) > 2 else 0)
        axes.set_xlim(-0.5, len(x) - 0.5)


def _curves(path: Path, settings: Sequence[Varied], rows: Sequence[Sequence[Quantity]]) -> Path:
    with figure(path, (max(1.6 + 1.65 * len(settings), 5.5), 1 + 1.45 * len(rows))) as made:
        grid = made.subplots(len(rows), len(settings), sharex="col", sharey="row", squeeze=False)
        for panels, quantities in zip(grid, rows, strict=True):
            for axes, setting in zip(panels, settings, strict=True):
                _panel(axes, setting, quantities)
            if goal := quantities[0].goal:
                ends = [*panels[0].get_ylim(), *filter(math.isfinite, goal)]
                for axes in panels:
                    axes.axhspan(*np.clip(goal, min(ends), max(ends)), color=COLOURS[2], alpha=0.2, linewidth=0)
            panels[0].set_ylabel(quantities[0].label if len(quantities) == 1 else "rounds", fontsize=8)
            panels[0].yaxis.set_major_locator(MaxNLocator(4))
            if len(quantities) > 1:
                panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=7)
        for axes, setting in zip(grid[-1], settings, strict=True):
            axes.set_xlabel(short(setting.name, _LONGEST))
        made.suptitle("One setting changed at a time\ndotted: the winner; green: the goal; bars: 95% intervals", size=9)
    return path


def effect_figures(folder: Path, settings: Sequence[Varied], quantities: Sequence[Quantity]) -> list[Path]:
    """Draw an overview of everything, then curves of the goals for the settings that move them most."""
    spans = np.array([[np.ptp(setting.readings[each.name][0]) for each in quantities] for setting in settings])
    goals = [place for place, each in enumerate(quantities) if each.goal]
    order = np.argsort(-(spans / np.maximum(spans.max(axis=0), 1e-12))[:, goals].sum(axis=1), kind="stable")
    paths = [_overview(folder / "effects.png", [settings[at] for at in order], quantities, spans[order])]

    rounds = [each for each in quantities if each.is_rounds]
    moving = [[quantities[at]] for at in goals if spans[:, at].any() and not quantities[at].is_rounds]
    rows, shown = [*moving[:1], rounds, *moving[1:]][:_MOST_ROWS], order[: _COLUMNS * _MOST_PAGES]
    for number, page in enumerate(np.array_split(shown, math.ceil(len(shown) / _COLUMNS)), 1):
        paths.append(_curves(folder / f"curves-{number}.png", [settings[at] for at in page], rows))
    return paths
