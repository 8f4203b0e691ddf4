"""A study's quantities against its swept settings, at the width of a column."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter

from evolve.analysis.frames import read_history
from evolve.analysis.history import GENERATIONS_FILE
from evolve.output.words import listed
from evolve.plots.answers import shares_figure
from evolve.plots.figures import MOST_PANELS, line_style, mark_even, numbered, panels, short
from evolve.report.parts import Picture, pictures
from evolve.report.study import GENE, METRIC, Study
from evolve.report.words import key_words

_MOST_PANELS, _MOST_LINES, _MOST_TICKS = 4 * MOST_PANELS, 12, 6
_SAME = 0.01  # lines closer than this share of the axis would hide each other


def _title(axes: Axes, text: str, count: int) -> None:
    width = 36 if count <= 3 else 17
    axes.set_title(textwrap.fill(short(text, 4 * width), width))


def _x_axis(axes: Axes, study: Study, narrow: bool) -> dict[Any, float]:
    """Label the axis of the first swept setting, and return the place of each of its values."""
    values = list(study.settings.loc[study.order, study.keys[0]].unique())
    place = {value: value if study.numeric else index for index, value in enumerate(values)}
    if study.numeric and 0 < 8 * values[0] <= values[-1] and len(values) <= _MOST_TICKS:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(ScalarFormatter())
    if len(values) <= _MOST_TICKS or not study.numeric:
        labels = [short(value, 14) for value in values]
        at = np.array(axes.xaxis.get_transform().transform(np.array(list(place.values()), float)))
        nearest = np.diff(at).min() / np.ptp(at) if len(at) > 1 else 1  # as a share of the axis
        is_crowded = max(map(len, labels)) + 0.5 > nearest * (10 if narrow else 31)
        axes.set_xticks(list(place.values()), labels, rotation=90 * is_crowded)
    if not study.numeric:
        axes.set_xlim(-0.5, len(values) - 0.5)
    axes.set_xlabel(short(key_words(study.keys[0]), 18 if narrow else 40))
    return place


def _lines(axes: Axes, study: Study, points: pd.DataFrame, looks: Mapping[str, Any], narrow: bool) -> None:
    """Draw means with their intervals or, if the rows have a `seed` of their own, every seed's value."""
    along, place = study.settings[study.keys[0]], _x_axis(axes, study, narrow)
    for index, (name, look) in enumerate(looks.items()):
        if (line := points[points["line"] == name]).empty:
            continue
        x = line["setting"].map(along).map(place) + (0 if study.numeric else 0.6 * (index + 0.5) / len(looks) - 0.3)
        if "seeds" in line:
            reach = [(line["value"] - line["low"]).clip(0), (line["high"] - line["value"]).clip(0)]
            axes.errorbar(x, line["value"], reach, **look, elinewidth=0.8)
        else:
            axes.plot(x, line["value"], **look | {"linestyle": ""})
            axes.plot(line["value"].groupby(x).median(), **look | {"marker": ""})
    if (points["value"] % 1 == 0).all():
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))


def _player_lines(points: pd.DataFrame) -> dict[str, str]:
    """Return the label of each player who gets a line, the best first. Those that would coincide share one."""
    table = points.pivot(index="setting", columns="line", values="value")
    close, labels = _SAME * (max(table.max(axis=None), 50) - min(table.min(axis=None), 50)), dict[str, str]()
    for name in table.mean().sort_values(ascending=False, kind="stable").index:
        twin = next((each for each in labels if ((table[each] - table[name]).abs() <= close).all()), None)
        labels[twin or name] = f"{labels[twin]} ≈ {name}" if twin else name
    return labels


def chart(path: Path, study: Study, quantity: str, label: str, caption: str) -> list[Picture]:
    """Draw a panel for each gene or metric. Players are lines, in a panel for each value of the other settings."""
    points, is_share = (
        (study.each_seed if quantity == GENE else study.of)(quantity).copy(),
        quantity not in (GENE, METRIC),
    )
    if not study.keys:
        columns = {"of": "name", "value": "win_share", "low": "win_share_low", "high": "win_share_high"}
        players = points.rename(columns=columns).to_dict("records")
        return (
            [Picture(shares_figure(path, players, study.even_shares, label), caption)]
            if len(points) > 1 and is_share
            else []
        )
    points[["value", "low", "high"]] *= 100 if is_share else 1
    others = [study.place(each, 1) for each in points["setting"]]
    if is_share and points["of"].nunique() > 1:
        points["panel"], points["line"] = others, points["of"]
        labels = _player_lines(points)
    else:
        # The order is the study's own, so that a setting keeps its look in every figure.
        points["panel"], points["line"] = "" if is_share else points["of"].map(key_words), others
        labels = {name: name for name in study.groups()}
    plain = {} if study.numeric else {"linestyle": ""}
    looks = {name: line_style(index) | plain for index, name in enumerate(list(labels)[:_MOST_LINES])}
    parts, paths = list(points.groupby("panel", sort=False)), list[Path]()
    for start in range(0, min(len(parts), _MOST_PANELS), MOST_PANELS):
        paths.append(numbered(path, len(paths)))
        shown = parts[start : start + MOST_PANELS]
        legend = {
            labels[name]: look
            for name, look in looks.items()
            if name and any(name in set(each["line"]) for _, each in shown)
        }
        with panels(paths[-1], len(shown), label, legend) as all_axes:
            for axes, (title, within) in zip(all_axes, shown, strict=True):
                _lines(axes, study, within, looks, len(shown) > 3)
                _title(axes, title, len(shown))
                if is_share:
                    mark_even(axes, study.even_shares)
    evens = [100 * each for each in study.even_shares]
    caption += f" A dashed level marks an even share: {listed(f'{each:.3g}%' for each in evens)}." * is_share
    if any(name != text for name, text in labels.items()):
        caption += " Players joined by ≈ lie too close for lines of their own."
    if len(looks) < len(labels) or len(parts) > _MOST_PANELS:
        drawn = f"{len(looks)} of {len(labels)} lines and {min(len(parts), _MOST_PANELS)} of {len(parts)} panels"
        caption += f" Only {drawn} fit; summary.csv has all."
    return pictures(paths, caption)


def convergence(path: Path, study: Study) -> list[Picture]:
    """Draw the leader's fitness by generation: a panel for each setting, and a line for each seed."""
    settings: Sequence[str] = study.order[:_MOST_PANELS]
    seeds, groups, paths = sorted(study.runs["seed"].unique()), list(study.groups()), list[Path]()
    grey: dict[str, Any] = {"color": "0.2"} if len(groups) > 1 else {}  # colours then stand for settings
    looks: dict[int, Any] = {seed: line_style(index) | {"markersize": 3.5} | grey for index, seed in enumerate(seeds)}
    legend = {f"seed {seed}": look for seed, look in looks.items() if 1 < len(seeds) <= _MOST_LINES}
    for start in range(0, len(settings), MOST_PANELS):
        paths.append(numbered(path, len(paths)))
        shown = settings[start : start + MOST_PANELS]
        with panels(paths[-1], len(shown), "the leader's fitness (%)", legend) as all_axes:
            for axes, setting in zip(all_axes, shown, strict=True):
                colour = line_style(groups.index(study.place(setting, 1)))["color"]
                for run_id, seed in study.runs.loc[study.runs["setting"] == setting, "seed"].items():
                    if len(history := read_history(study.record(run_id).folder / GENERATIONS_FILE)):
                        look = looks[seed] | dict.fromkeys(grey, colour) | {"markevery": max(len(history) // 5, 1)}
                        axes.plot(history["generation"], 100 * history["fitness_best"], **look)
                axes.set_xlabel("generation")
                _title(axes, study.place(setting), len(shown))
    caption = "The win share of each generation's leader, in the games that chose it, for every seed."
    if study.dice_runs:
        pace = "the pace of the best set so far: the share of the target that its turn is worth."
        caption = f"Fitness is {pace}" if study.is_of_dice else f"{caption} Where dice were chosen, it is {pace}"
    return pictures(
        paths,
        caption + f" Only {len(settings)} of {len(study.order)} settings fit." * (len(settings) < len(study.order)),
    )
