"""Figures of comparisons, tournaments, transfer matrices and gene profiles."""

import math
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from engine.statistics import Estimate
from evolve.plots.data import Line, Panel, line_style, pairings, profile, short
from evolve.plots.figures import COLUMN, figure
from evolve.plots.kinds import SLANTED, interval_figure, label_cells, mark_cell, panel_figures, shade_cells, shades
from evolve.stats.differences import Difference
from evolve.stats.profiles import GeneEffect, PairMap, Profiles

_MOST_ROWS = 36


def _some(which: str, shown: Sized, rows: Sized) -> str:
    return f"the {which} {len(shown)} of {len(rows)}" if len(shown) < len(rows) else ""


def shares_figure(
    path: Path, shares: Mapping[str, Estimate], even: Sequence[float], label: str = "win share (%)"
) -> Path:
    """Draw each player's share with its interval, the best first."""
    shown = sorted(shares, key=lambda name: -shares[name].value)[:_MOST_ROWS]
    rows = [(short(name, 26), shares[name], True) for name in shown]
    return interval_figure(path, rows, label, _some("best", shown, shares), even)


def differences_figure(path: Path, pairs: Sequence[Difference]) -> Path:
    """Draw the closest pairs' differences with their intervals. A hollow dot is one that may be zero."""
    shown = sorted(pairs, key=lambda pair: abs(pair.difference))[: _MOST_ROWS // 2]
    rows = [(f"{short(x.a)}\n− {short(x.b)}", Estimate(x.difference, x.low, x.high), x.distinct) for x in shown]
    return interval_figure(path, rows, "difference in win share (points)", _some("closest", shown, pairs), [0])


def matrix_figure(
    path: Path, rows: Sequence[str], columns: Sequence[Any], shares: Any, across: str, label: str, digits: int
) -> Path:
    """Draw a table of shares as shades for print, with the numbers in it if they fit."""
    values, shown = 100 * np.array(shares, float)[:_MOST_ROWS], rows[:_MOST_ROWS]
    with figure(path, (COLUMN, 1.5 + 0.24 * len(values)), for_print=True) as made:
        axes, fits = made.subplots(), len(columns) * (digits + 2.2) <= 22
        image = shade_cells(axes, values, digits if fits else None, **shades(np.nanmin(values), np.nanmax(values)))
        is_long = sum(len(str(each)) + 1 for each in columns[:: math.ceil(len(columns) / 12)]) > 22
        label_cells(axes.xaxis, columns, 12, rotation=45 if is_long else 0)
        label_cells(axes.yaxis, [short(each, 20) for each in shown])
        axes.set(xlabel=across, title=_some("first", shown, rows))
        made.colorbar(image, label=label, location="top", aspect=25).locator = MaxNLocator(4)
    return path


def heat_map(
    path: Path, names: Sequence[str], matrix: Sequence[Sequence[float | None]], mix: Sequence[float], caption: str
) -> Path:
    """Draw each row's win share against each column, and beside it the row's weight in the equilibrium."""
    (shares, reach), count, side = pairings(matrix), len(names), min(3 + 0.45 * len(names), 16)
    with figure(path, (side + 2.2, side)) as made:
        axes, bars = made.subplots(1, 2, sharey=True, width_ratios=[side - 1, 1])
        bars.barh(range(count), 100 * np.array(mix))
        bars.set(xlim=(0, 100), xlabel="weight in the\nequilibrium (%)")
        image = shade_cells(axes, shares, 1 if count <= 24 else None, vmin=50 - reach, vmax=50 + reach)
        if count <= 80:
            label_cells(axes.xaxis, labels := [short(name, 28) for name in names], **SLANTED)
            label_cells(axes.yaxis, labels)
        made.colorbar(image, ax=bars, shrink=0.7, aspect=30, label="win share (%)")
        made.suptitle(f"Win share of the row against the column\n{caption}", fontsize=9, wrap=True)
    return path


def profile_figures(
    path: Path, explained: Mapping[str, Profiles], even: float, styles: Mapping[str, int] | None = None
) -> list[Path]:
    """Draw a panel for each gene, the most important first, with a line for each of `explained`.

    A single line shows its win share and its flat range. Several show the change from each one's own share.
    """
    looks = {name: line_style(styles[name] if styles else place) for place, name in enumerate(explained)}
    genes = [(name, each, gene) for name, each in explained.items() for gene in each.genes]
    panels, is_alone = dict[str, Panel](), len(explained) == 1
    for name, each, gene in sorted(genes, key=lambda found: -found[2].importance):
        values, (shares, *band) = profile(each, gene)
        line = Line(name, values, shares, looks[name] | {"markevery": [values.index(gene.value)]})
        panel = panels.get(gene.name) or Panel([], gene.name.replace("_", " "), least_height=1)  # flat must look flat
        if is_alone:
            line, levels = line._replace(band=band), [even] if min(shares) < 100 * even < max(shares) else []
            panel = panel._replace(even=levels, flat=(gene.flat_low, gene.flat_high))
        else:
            line = line._replace(y=shares - 100 * each.win_share.value)
        panels[gene.name] = panel._replace(lines=[*panel.lines, line])
    label, legend = ("win share (%)", {}) if is_alone else ("change in win share (points)", looks)
    return panel_figures(path, list(panels.values()), label, legend)


def map_figure(path: Path, pair: PairMap, genes: Sequence[GeneEffect]) -> Path:
    """Draw the win share over two genes, and a star at the persona's own values."""
    shares, own, place = 100 * np.array(pair.win_share), {gene.name: gene.value for gene in genes}, []
    with figure(path, (COLUMN, 3.3), for_print=True) as made:
        axes = made.subplots()
        # The poorest quarter gets one shade, so that the shades are spent near the top.
        image = shade_cells(axes, shares, origin="lower", **shades(np.quantile(shares, 0.25), shares.max(), True))
        for axis, gene, values in (
            (axes.xaxis, pair.x, pair.x_values),
            (axes.yaxis, pair.y, pair.y_values),
        ):
            label_cells(axis, values, 4 if axis is axes.xaxis and values[-1] > 9999 else 6)
            axis.set_label_text(short(gene.replace("_", " ")))
            place.append(np.interp(own[gene], values, range(len(values))))
        mark_cell(axes, *place)
        made.colorbar(image, label="win share (%)", location="top", extend="min", aspect=25).locator = MaxNLocator(5)
    return path
