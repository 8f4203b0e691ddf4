"""Figures for print of comparisons, transfer matrices and gene profiles. Each takes plain data."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from evolve.plots.figures import (
    COLOURS,
    COLUMN,
    MOST_PANELS,
    figure,
    line_style,
    mark_even,
    numbered,
    panels,
    shade_cells,
    short,
)

Row = Mapping[str, Any]
MOST_ROWS = 36


def _interval_rows(axes: Any, labels: Sequence[str], estimates: Any, filled: Sequence[bool]) -> None:
    for place, ((value, low, high), is_filled) in enumerate(zip(100 * np.array(estimates), filled, strict=True)):
        axes.plot([low, high], [place, place], color=COLOURS[0], linewidth=1.1)
        axes.plot(value, place, "o", color=COLOURS[0], markersize=4.5, markerfacecolor=None if is_filled else "white")
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid()


def shares_figure(path: Path, players: Sequence[Row], even: Sequence[float], label: str = "win share (%)") -> Path:
    """Draw each player's `win_share` with its interval, the best first."""
    shown = sorted(players, key=lambda each: -each["win_share"])[:MOST_ROWS]
    with figure(path, (COLUMN, 0.8 + 0.2 * len(shown)), for_print=True) as made:
        axes = made.subplots()
        estimates = [[each[f"win_share{end}"] for end in ("", "_low", "_high")] for each in shown]
        _interval_rows(axes, [short(each["name"], 26) for each in shown], estimates, [True] * len(shown))
        mark_even(axes, even, upright=True)
        axes.set_xlabel(textwrap.fill(label, 24))
        axes.set_title(f"the best {len(shown)} of {len(players)}" * (len(shown) < len(players)))
    return path


def differences_figure(path: Path, rows: Sequence[Row]) -> Path:
    """Draw the closest pairs' differences with their intervals. A hollow dot is one that may be zero."""
    shown = sorted(rows, key=lambda row: abs(row["difference"]))[: MOST_ROWS // 2]
    with figure(path, (COLUMN, 0.95 + 0.34 * len(shown)), for_print=True) as made:
        axes, labels = made.subplots(), [f"{short(row['a'])}\n− {short(row['b'])}" for row in shown]
        estimates = [[row["difference"], row["low"], row["high"]] for row in shown]
        _interval_rows(axes, labels, estimates, [row["distinct"] for row in shown])
        axes.axvline(0, color="0.35", linewidth=0.8, zorder=1)
        axes.set_xlabel("difference in win\nshare (points)")
        axes.set_title(f"the closest {len(shown)} of {len(rows)}" * (len(shown) < len(rows)))
    return path


def matrix_figure(
    path: Path, rows: Sequence[str], columns: Sequence[Any], shares: Any, across: str, label: str, digits: int
) -> Path:
    """Draw a table of shares as shades, with the numbers in it if they fit."""
    values, every = 100 * np.array(shares, float)[:MOST_ROWS], math.ceil(len(columns) / 12)
    with figure(path, (COLUMN, 1.5 + 0.24 * len(values)), for_print=True) as made:
        axes, fits = made.subplots(), len(columns) * (digits + 2.2) <= 22
        image = shade_cells(axes, values, digits if fits else None)
        is_long = sum(len(str(each)) + 1 for each in columns[::every]) > 22
        axes.set_xticks(range(len(columns))[::every], map(str, columns[::every]), rotation=45 * is_long)
        axes.set_yticks(range(len(values)), [short(each, 20) for each in rows[:MOST_ROWS]])
        axes.set_xlabel(across)
        axes.set_title(f"the first {len(values)} of {len(rows)}" * (len(values) < len(rows)))
        made.colorbar(image, label=label, location="top", aspect=25).locator = MaxNLocator(4)
    return path


def _profile(axes: Any, explained: Row, gene: Row, style: dict[str, Any], alone: bool) -> None:
    line = [each for each in explained["profiles"] if each["gene"] == gene["name"]]
    values, origin = [each["value"] for each in line], 0 if alone else explained["win_share"]
    shares, lows, highs = ([100 * (each[f"win_share{end}"] - origin) for each in line] for end in ("", "_low", "_high"))
    axes.plot(values, shares, **style, markevery=[values.index(gene["value"])])
    if alone:
        axes.fill_between(values, lows, highs, color=style["color"], alpha=0.2, linewidth=0)
        axes.axvspan(gene["flat_low"], gene["flat_high"], color="0.85", zorder=0)
        if min(shares) < 100 * (even := explained.get("even_share", 0.5)) < max(shares):
            mark_even(axes, [even])


def profile_figures(path: Path, explained: Mapping[str, Row], styles: Mapping[str, int] | None = None) -> list[Path]:
    """Draw a panel for each gene, the most important first, with a line for each result of `explain`.

    A single line shows its win share and its flat range. Several show the change from each one's own share.
    """
    genes = sorted((gene for each in explained.values() for gene in each["genes"]), key=lambda row: -row["importance"])
    names, alone, paths = list(dict.fromkeys(gene["name"] for gene in genes)), len(explained) == 1, list[Path]()
    looks = {name: line_style(styles[name] if styles else place) for place, name in enumerate(explained)}
    for start in range(0, len(names), MOST_PANELS):
        paths.append(numbered(path, len(paths)))
        shown = names[start : start + MOST_PANELS]
        lines = [(key, gene) for key, each in explained.items() for gene in each["genes"] if gene["name"] in shown]
        label, legend = ("win share (%)", {}) if alone else ("change in win share (points)", dict(lines))
        with panels(paths[-1], len(shown), label, {key: looks[key] for key in legend}) as all_axes:
            for key, gene in lines:
                _profile(all_axes[shown.index(gene["name"])], explained[key], gene, looks[key], alone)
            for axes, name in zip(all_axes, shown, strict=True):
                low, high = axes.get_ylim()
                axes.set(xlabel=short(name.replace("_", " ")), ylim=(min(low, high - 1), high))  # flat must look flat
    return paths


def map_figure(path: Path, explained: Row) -> Path:
    """Draw the win share over two genes, and a star at the persona's own values."""
    pair, own = explained["map"], {gene["name"]: gene["value"] for gene in explained["genes"]}
    shares = 100 * np.array(pair["win_share"])
    with figure(path, (COLUMN, 3.3), for_print=True) as made:
        axes = made.subplots()
        # The poorest quarter gets one shade, so that the shades are spent near the top.
        image = shade_cells(axes, shares, None, vmin=np.quantile(shares, 0.25))
        place = []
        for axis, key in ((axes.xaxis, "x"), (axes.yaxis, "y")):
            values = pair[f"{key}_values"]
            ticks = range(0, len(values), math.ceil(len(values) / (4 if key == "x" and values[-1] > 9999 else 6)))
            axis.set_ticks(ticks, [str(values[tick]) for tick in ticks])
            axis.set_label_text(short(pair[key].replace("_", " ")))
            place.append(np.interp(own[pair[key]], values, range(len(values))))
        axes.plot(*place, "*", color="white", markeredgecolor="black", markersize=11)
        axes.invert_yaxis()
        made.colorbar(image, label="win share (%)", location="top", extend="min", aspect=25).locator = MaxNLocator(5)
    return path


def heat_map(
    path: Path, names: Sequence[str], shares: Sequence[Sequence[float | None]], mix: Sequence[float], caption: str
) -> Path:
    """Draw each row's win share against each column, and beside it the row's weight in the equilibrium."""
    values, count = 100 * np.array(shares, dtype=float), len(names)
    side, reach = min(3 + 0.45 * count, 16), max(float(np.nanmax(abs(values - 50), initial=0)), 1)
    with figure(path, (side + 2.2, side)) as made:
        axes, bars = made.subplots(1, 2, sharey=True, width_ratios=[side - 1, 1])
        bars.barh(range(count), 100 * np.array(mix))
        bars.set(xlim=(0, 100), xlabel="weight in the\nequilibrium (%)")
        image = shade_cells(axes, values, 1 if count <= 24 else None, vmin=50 - reach, vmax=50 + reach)
        if count <= 80:
            labels = [short(name, 28) for name in names]
            axes.set_xticks(range(count), labels, rotation=40, ha="right", rotation_mode="anchor")
            axes.set_yticks(range(count), labels)
        made.colorbar(image, ax=bars, shrink=0.7, aspect=30, label="win share (%)")
        made.suptitle(f"Win share of the row against the column\n{caption}", fontsize=9, wrap=True)
    return path
