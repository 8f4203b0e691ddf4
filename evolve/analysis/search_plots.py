"""Pictures of a search: how it converged, and the landscape of a grid."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from matplotlib.ticker import MaxNLocator

from evolve.output.figures import COLOURS, figure
from evolve.search.loop import Entry
from evolve.search.space import Space

_MOST_GENE_PANELS, _MOST_PANELS = 4, 12


def convergence(
    path: Path,
    space: Space,
    entries: Iterable[Entry],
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
    dots = "." if len(rows) <= 60 else ""
    with figure(path, (7, 5.2 if genes else 3.8)) as made:
        cells = made.add_gridspec(2 if genes else 1, max(len(genes), 1), height_ratios=[2, 1] if genes else None)
        axes, mean, std = made.add_subplot(cells[0, :]), scale * series["fitness_mean"], scale * series["fitness_std"]
        axes.plot(x, scale * series["fitness_best"], marker=dots, label=f"the {step}'s leader")
        axes.plot(x, mean, marker=dots, linestyle=":", label="population mean ± standard deviation")
        axes.fill_between(x, mean - std, mean + std, color=COLOURS[1], alpha=0.15, linewidth=0)
        for (name, value), colour in zip(marks.items(), COLOURS[2:], strict=False):
            axes.axhline(scale * value, color=colour, linestyle="--", linewidth=1, label=name)
        axes.set(ylabel=label, xlabel=step)
        axes.set_title(caption, wrap=True)
        axes.legend(loc="best")
        for column, name in enumerate(genes):
            panel = made.add_subplot(cells[1, column], title=f"leader's {name}", xlabel=step)
            panel.plot(x, series[f"best/{name}"], marker=dots)
            panel.yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        for each in made.axes:
            each.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
            each.grid()
    return path


def landscape(path: Path, space: Space, entries: Iterable[Entry], label: str, caption: str, scale: float = 1) -> Path:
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
    sizes = [len(gene.grid) for gene in shown[:2]] + [1] * (len(shown) < 2)
    maps = np.fmax.reduce(values.transpose(order).reshape(*sizes, panels, -1), axis=3)
    best = np.unravel_index(np.nanargmax(maps), maps.shape)
    columns = min(panels, 3)
    rows = math.ceil(panels / columns)
    with figure(path, (3 * columns + 2, 2.7 * rows + 1)) as made:
        for panel in range(panels):
            axes = made.add_subplot(rows, columns, panel + 1)
            # The poorer half gets one colour, so that the colours are spent near the top.
            ends = {"vmin": np.nanmedian(maps), "vmax": np.nanmax(maps)}
            image = axes.imshow(maps[:, :, panel].T, origin="lower", aspect="auto", **ends)
            for axis, gene in zip((axes.xaxis, axes.yaxis), shown, strict=False):
                ticks = range(0, len(gene.grid), math.ceil(len(gene.grid) / 5))
                axis.set_ticks(ticks, [str(gene.grid[tick]) for tick in ticks])
                axis.set_label_text(gene.name)
            axes.set_title(f"{shown[2].name} = {shown[2].grid[panel]}" if panels > 1 else "")
            if panel == best[2]:
                axes.plot(best[0], best[1], "*", color=COLOURS[1], markersize=11)
        made.colorbar(image, ax=made.axes, label=label, extend="min", shrink=0.8)
        made.suptitle(f"Fitness landscape; the star marks the best point\n{caption}", fontsize=9, wrap=True)
    return path
