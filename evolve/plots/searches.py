"""Figures of a search: how it converged, the landscape of a grid, the front of a trade-off, and rounds of self-play."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from evolve.plots.data import COLOURS, Line, line_style, objective_axis, short
from evolve.plots.figures import figure
from evolve.plots.kinds import draw_line, label_cells, mark_cell, shade_cells, shades, whole_ticks
from evolve.search.space import Space

_MOST_GENE_PANELS, _MOST_PANELS = 4, 12
Row = Mapping[str, Any]


def _over_steps(axes: Axes, *lines: Line) -> None:
    for line in lines:
        draw_line(axes, line._replace(look=line.look | {"marker": "." if len(line.x) <= 60 else ""}))
    whole_ticks(axes.xaxis)
    axes.grid()


def convergence(
    path: Path,
    space: Space,
    entries: Iterable[Row],
    label: str,
    caption: str,
    marks: Mapping[str, float],
    step: str = "generation",
    scale: float = 1,
) -> Path:
    """Draw fitness times `scale` by generation, and below it the best genes if few. `marks` are level lines."""
    rows = [entry["metrics"] | {"generation": entry["generation"]} for entry in entries if entry["population"]]
    series = {name: np.array([row.get(name, np.nan) for row in rows], float) for name in rows[0]}
    genes = [gene.name for gene in space.genes if f"best/{gene.name}" in series and len(gene.values) > 1]
    genes, x = genes if len(genes) <= _MOST_GENE_PANELS else [], series["generation"]
    with figure(path, (7, 5.2 if genes else 3.8)) as made:
        cells = made.add_gridspec(2 if genes else 1, max(len(genes), 1), height_ratios=[2, 1] if genes else None)
        axes, mean, std = made.add_subplot(cells[0, :]), scale * series["fitness_mean"], scale * series["fitness_std"]
        _over_steps(
            axes,
            Line(f"the {step}'s leader", x, scale * series["fitness_best"], {}),
            Line("population mean ± standard deviation", x, mean, {"linestyle": ":"}, (mean - std, mean + std)),
        )
        for (name, value), colour in zip(marks.items(), COLOURS[2:], strict=False):
            axes.axhline(scale * value, color=colour, linestyle="--", linewidth=1, label=name)
        axes.set(ylabel=label, xlabel=step)
        axes.set_title(caption, wrap=True)
        axes.legend(loc="best")
        for column, name in enumerate(genes):
            panel = made.add_subplot(cells[1, column], title=f"leader's {name}", xlabel=step)
            _over_steps(panel, Line("", x, series[f"best/{name}"], {}))
            whole_ticks(panel.yaxis, 4)
    return path


def landscape(path: Path, space: Space, entries: Iterable[Row], label: str, caption: str, scale: float = 1) -> Path:
    """A heat map over the two finest genes, in a panel for each value of a third; the best over any others."""
    genes = space.genes
    places = [{value: place for place, value in enumerate(gene.grid)} for gene in genes]
    values = np.full([len(gene.grid) for gene in genes], np.nan)
    for entry in entries:
        for candidate, fitness, _ in entry["population"]:
            values[tuple(place[value] for place, value in zip(places, candidate, strict=True))] = scale * fitness
    order = sorted(range(len(genes)), key=lambda index: -len(genes[index].grid))
    shown = [genes[index] for index in order]
    panels = len(shown[2].grid) if len(shown) > 2 and len(shown[2].grid) <= _MOST_PANELS else 1
    sizes = [len(gene.grid) for gene in shown[:2]] + ([1] if len(shown) < 2 else [])
    maps = np.fmax.reduce(values.transpose(order).reshape(*sizes, panels, -1), axis=3)
    best = np.unravel_index(np.nanargmax(maps), maps.shape)
    columns = min(panels, 3)
    rows = math.ceil(panels / columns)
    with figure(path, (3 * columns + 2, 2.7 * rows + 1)) as made:
        for panel in range(panels):
            axes = made.add_subplot(rows, columns, panel + 1, facecolor="0.8")  # where nothing was measured
            # The poorer half gets one shade, so that the shades are spent near the top.
            image = shade_cells(
                axes, maps[:, :, panel].T, origin="lower", **shades(np.nanmedian(maps), maps[best], True)
            )
            for axis, gene in zip((axes.xaxis, axes.yaxis), shown, strict=False):
                label_cells(axis, gene.grid, 5)
                axis.set_label_text(gene.name)
            axes.set_title(f"{shown[2].name} = {shown[2].grid[panel]}" if panels > 1 else "")
            if panel == best[2]:
                mark_cell(axes, float(best[0]), float(best[1]))
        made.colorbar(image, ax=made.axes, label=label, extend="min", shrink=0.8)
        made.suptitle(f"Fitness landscape; the star marks the best point\n{caption}", fontsize=9, wrap=True)
    return path


def front_figure(
    path: Path, objectives: Sequence[tuple[str, int]], front: Sequence[Row], known: Sequence[Row], caption: str
) -> Path:
    """Draw a panel for each pair of objectives. The champion is the front's first row, and `known` have names."""
    rows = [*front, *known]
    pairs = list(
        itertools.combinations([objective_axis(x, "more" if s > 0 else "less", rows) for x, s in objectives], 2)
    )
    with figure(path, (3.4 + 3.6 * len(pairs), 4.4)) as made:
        for number, ((y_label, y), (x_label, x)) in enumerate(pairs, 1):
            axes = made.add_subplot(1, len(pairs), number, xlabel=x_label, ylabel=y_label)
            axes.plot(x[: len(front)], y[: len(front)], "o", markersize=3.5, label="the front")
            axes.plot(x[0], y[0], "*", color=COLOURS[0], markersize=13, label="the champion")
            for index, row in enumerate(known[:11], 1):
                look: Any = line_style(index) | {"linestyle": "none", "markersize": 6, "color": COLOURS[1 + index % 7]}
                axes.plot(x[len(front) + index - 1], y[len(front) + index - 1], label=f" {short(row['name'])}", **look)
            if 0 < 4 * min(x) < max(x):  # or an outlier squeezes the front
                axes.set_xscale("log")
                axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
                axes.xaxis.set_major_formatter("{x:g}")
            axes.grid()
        made.axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
        made.suptitle(caption, fontsize=10, wrap=True)
    return path


def hypervolume_figure(path: Path, entries: Iterable[Row], caption: str) -> Path:
    volumes = [entry["metrics"]["hypervolume"] for entry in entries]
    with figure(path, (7, 3.2)) as made:
        axes = made.add_subplot(xlabel="generation", ylabel="hypervolume of the front")
        _over_steps(axes, Line("", range(1, len(volumes) + 1), volumes, {}))
        axes.set_title(caption, wrap=True)
    return path


def rounds_figure(path: Path, rounds: Sequence[Row], tolerance: float, caption: str) -> Path:
    """Draw what each round's answer gained, and the mix that it attacked."""
    size = max(len(each["mix"]) for each in rounds)
    weights = 100 * np.array([np.pad(each["mix"], (0, size - len(each["mix"]))) for each in rounds]).T
    with figure(path, (7, 5.5)) as made:
        gains, mixes = made.subplots(2, sharex=True)
        gains.plot([100 * each["gain"] for each in rounds], marker="o", label="the round's answer")
        gains.axhline(100 * tolerance, color=COLOURS[1], linestyle="--", linewidth=1, label="tolerance")
        gains.set_yscale("symlog", linthresh=max(100 * tolerance, 0.01))
        gains.margins(y=0.1)
        gains.yaxis.set_major_formatter("{x:g}")
        gains.set_ylabel("gain against the mix (points)")
        gains.set_title(caption, wrap=True)
        gains.legend()
        gains.grid()
        digits = 0 if len(rounds) <= 20 else None
        shade_cells(mixes, np.where(weights > 0, weights, np.nan), digits, vmin=0, vmax=100)
        mixes.set(xlabel="round", ylabel="member, with its weight in the mix (%)")
        for axis in (mixes.xaxis, mixes.yaxis):
            whole_ticks(axis, 12)
        mixes.xaxis.set_major_formatter(lambda place, _: f"{place + 1:g}")
    return path
