"""Figures of a review: the win chance through each game, and what people's moves cost beside those of personas."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from engine.statistics import Estimate
from evolve.plots.data import Course, Floats, line_style, short
from evolve.plots.figures import COLUMN, figure, numbered
from evolve.plots.kinds import interval_figure

_MOST_GAMES, _MOST_ROWS = 120, 40  # in one figure
_MARKED = 0.03  # the least cost of a move that gets a dot
_LOOK = ("color", "linestyle", "linewidth")
_GAP = np.array([0.08, 0.32])  # between the games, each of which is one wide and one high


def _page(path: Path, games: Sequence[Course]) -> Path:
    """All games share one pair of axes, since a pair for each would take seconds."""
    columns = math.ceil(math.sqrt(len(games) / 2))
    rows, is_small = math.ceil(len(games) / columns), columns <= 2
    names = list(dict.fromkeys(name for game in games for name in game.names))
    looks = {name: {key: line_style(at)[key] for key in _LOOK} for at, name in enumerate(names)}
    lines, dots = dict[str, list[Floats]](), dict[str, list[Floats]]()
    corners = [(1 + _GAP) * (at % columns, -(at // columns)) for at in range(len(games))]
    width, across = (COLUMN, 2) if is_small else (1.7 * columns, columns)
    height = 0.5 + rows * (1.5 if columns == 1 else 1.05) + 0.18 * math.ceil((len(names) + 1) / across)
    with figure(path, (width, height), for_print=is_small) as made:
        axes = made.subplots()
        for game, corner in zip(games, corners, strict=True):
            x = np.linspace(0, 1, game.shares.shape[1])
            for seat, name in enumerate(game.names):
                lines.setdefault(name, []).append(line := corner + np.c_[x, game.shares[seat]])
                dots.setdefault(name, []).append(line[1:][(np.array(game.movers) == seat) & (game.costs >= _MARKED)])
            axes.text(corner[0], corner[1] + 1.05, short(game.title, 40 if columns == 1 else 22), size=8)
        levels = [corner + np.array([(0, y), (1, y)]) for corner in corners for y in (0, 0.5, 1)]
        axes.add_collection(LineCollection(levels, colors="0.85", linewidths=0.6, zorder=1))
        for name, look in looks.items():
            axes.add_collection(LineCollection(lines[name], **look))
            axes.plot(*np.concatenate(dots[name]).T, "o", color=look["color"], markersize=3)
        ticks = [(corner[1] + y / 100, str(y)) for corner in corners[::columns] for y in (0, 50, 100)]
        axes.set_yticks(*zip(*ticks, strict=True), size=7)
        axes.set(xticks=[], xlim=(-0.02, columns * (1 + _GAP[0]) - 0.05), ylim=(corners[-1][1] - 0.05, 1.2))
        axes.set(xlabel="each game, from its first throw to its last", ylabel="win chance (%)")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        handles = [Line2D([], [], **look) for look in looks.values()]
        handles.append(Line2D([], [], color="0.3", marker="o", markersize=3, linestyle=""))
        # The space keeps matplotlib from hiding a label that starts with an underscore.
        labels = [*(f" {short(name, 20)}" for name in names), f" a move that cost ≥ {100 * _MARKED:g} points"]
        made.legend(handles, labels, loc="outside lower center", ncols=across, columnspacing=0.8, handletextpad=0.2)
    return path


def course_figures(path: Path, games: Sequence[Course]) -> list[Path]:
    """Draw every game, over as many files as they need."""
    starts = range(0, len(games), _MOST_GAMES)
    return [_page(numbered(path, at), games[start : start + _MOST_GAMES]) for at, start in enumerate(starts)]


def costs_figure(path: Path, people: Mapping[str, Estimate], styles: Mapping[str, Estimate]) -> Path:
    """Draw the mean cost of a decision, the least first. The dots of personas are hollow."""
    rows = [(short(name, 24), cost, group is people) for group in (people, styles) for name, cost in group.items()]
    shown = sorted(rows[:_MOST_ROWS], key=lambda row: row[1].value)
    return interval_figure(path, shown, "win share given away by a decision (points)", "● players   ○ personas", [0])
