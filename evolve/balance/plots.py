"""Pictures of how each setting moves each metric."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from engine.compiled import Floats
from evolve.balance.goals import Metric, setting_text
from evolve.balance.problem import Effect, by_setting
from evolve.balance.settings import Job
from evolve.output.terminal import metric_text
from evolve.plots.figures import COLOURS, figure

_COLUMNS, _MOST_PAGES, _MOST_ROWS = 6, 3, 8
_LONGEST = 26


def _short(text: str) -> str:
    name = text.removeprefix("deck.")
    return name if len(name) <= _LONGEST else name[: _LONGEST - 1] + "…"


def _readings(effects: Sequence[Effect], metric: Metric) -> Floats:
    """Return a metric's values, lows and highs over the effects. Shares are in percent."""
    readings = [each.read(metric)[:3] for each in effects]
    return np.asarray(np.transpose(readings) * (100.0 if metric.is_share else 1.0))


def _label(metric: Metric) -> str:
    return _short(metric.name) + " (%)" * metric.is_share


def _overview(path: Path, names: Sequence[str], metrics: Sequence[Metric], spans: Floats) -> Path:
    with figure(path, (2.6 + 0.5 * len(metrics), 2.3 + 0.24 * len(names))) as made:
        axes, relative = made.subplots(), spans / np.maximum(spans.max(axis=0), 1e-12)
        axes.imshow(relative, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(metrics)), map(_label, metrics), rotation=40, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), map(_short, names))
        for place, span in np.ndenumerate(spans):
            colour, text = "white" if relative[place] > 0.6 else "black", metric_text(span, 0 if span >= 10 else 1)
            axes.text(place[1], place[0], text, ha="center", va="center", color=colour, fontsize=7, in_layout=False)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        made.suptitle("How far each setting moves each metric over its range,\nwith the others at the winner's", size=9)
    return path


def _panel(axes: Any, job: Job, effects: Sequence[Effect], metrics: Sequence[Metric]) -> None:
    values = [job.cast.label(each.value) for each in effects]
    numeric = all(type(value) in (int, float) for value in values)
    x = values if numeric else list(range(len(values)))
    for metric, colour in zip(metrics, COLOURS, strict=False):
        value, low, high = _readings(effects, metric)
        band = " (green band)" * (metric.is_goal and metric.bounds == metrics[0].bounds)
        axes.plot(x, value, ".-" if numeric else "o", color=colour, linewidth=1, label=metric.name + band)
        axes.vlines(x, low, high, color=colour, linewidth=0.8)
    axes.axvline(x[[each.is_winner for each in effects].index(True)], color=COLOURS[-1], linestyle=":", linewidth=1)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=isinstance(x[0], int), min_n_ticks=1))
    else:
        axes.set_xticks(
            x, [_short(setting_text(effects[0].setting, each)) for each in values], rotation=20 * (len(x) > 2)
        )
        axes.set_xlim(-0.5, len(x) - 0.5)


def _curves(path: Path, job: Job, settings: dict[str, list[Effect]], rows: Sequence[Sequence[Metric]]) -> Path:
    with figure(path, (max(1.6 + 1.65 * len(settings), 5.5), 1 + 1.45 * len(rows))) as made:
        grid = made.subplots(len(rows), len(settings), sharex="col", sharey="row", squeeze=False)
        for panels, metrics in zip(grid, rows, strict=True):
            for axes, effects in zip(panels, settings.values(), strict=True):
                _panel(axes, job, effects, metrics)
            if metrics[0].is_goal:
                bottom, top = panels[0].get_ylim()
                low, high = (bound * (100 if metrics[0].is_share else 1) for bound in metrics[0].bounds)
                low = max(low, 0) if metrics[0].is_share else low
                ends = [bottom, top, *(bound for bound in (low, high) if np.isfinite(bound))]
                for axes in panels:
                    axes.axhspan(max(low, min(ends)), min(high, max(ends)), color=COLOURS[2], alpha=0.2, linewidth=0)
            panels[0].set_ylabel(_label(metrics[0]) if len(metrics) == 1 else "rounds", fontsize=8)
            panels[0].yaxis.set_major_locator(MaxNLocator(4))
            if len(metrics) > 1:
                panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=7)
        for axes, name in zip(grid[-1], settings, strict=True):
            axes.set_xlabel(_short(name))
        made.suptitle("One setting changed at a time\ndotted: the winner; green: the goal; bars: 95% intervals", size=9)
    return path


def draw_effects(folder: Path, job: Job, effects: Sequence[Effect]) -> list[Path]:
    """Draw an overview of everything, then curves of the goals for the settings that move them most."""
    settings, metrics = by_setting(effects), job.ideal.metrics
    spans = np.array([[np.ptp(_readings(each, metric)[0]) for metric in metrics] for each in settings.values()])
    goals = [place for place, metric in enumerate(metrics) if metric.is_goal]
    order = np.argsort(-(spans / np.maximum(spans.max(axis=0), 1e-12))[:, goals].sum(axis=1), kind="stable")
    names = [list(settings)[place] for place in order]
    paths = [_overview(folder / "effects.png", names, metrics, spans[order])]

    rounds = [metric for metric in metrics if metric.number == "rounds"]
    moving = [[metrics[at]] for at in goals if spans[:, at].any() and metrics[at].number != "rounds"]
    rows = [*moving[:1], rounds, *moving[1:]][:_MOST_ROWS]
    count = min(len(names), _COLUMNS * _MOST_PAGES)
    for number, page in enumerate(np.array_split(range(count), math.ceil(count / _COLUMNS)), 1):
        shown = {names[place]: settings[names[place]] for place in page}
        paths.append(_curves(folder / f"curves-{number}.png", job, shown, rows))
    return paths
