"""A quantity against the swept settings."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from evolve.output.figures import COLOURS, figure
from evolve.report.study import GENE, METRIC, Study

_MOST_PANELS, _MOST_LINES, _MOST_DOTS = 24, 16, 60
_MARKERS = "osD^v"
_BESIDE: Any = "outside right upper"  # which matplotlib's type hints lack


def _short(text: object) -> str:
    return str(text) if len(str(text)) <= 36 else "…" + str(text)[-35:]


def _reach(points: pd.DataFrame) -> list[pd.Series]:
    """Return how far the intervals reach down and up."""
    return [(points["value"] - points["low"]).clip(0), (points["high"] - points["value"]).clip(0)]


def _lines(axes: Axes, study: Study, points: pd.DataFrame, order: list[str]) -> dict[str, Any]:
    """Draw one panel, and return each line's handle for the legend."""
    along, handles = study.settings[study.keys[0]], {}
    values = list(along[study.summary["setting"]].unique())
    place = {value: value if study.numeric else index for index, value in enumerate(values)}
    for index, name in enumerate(order):
        if len(line := points[points["line"] == name]):
            aside = 0 if study.numeric else 0.5 * (index + 0.5) / len(order) - 0.25
            handles[name] = axes.errorbar(
                line["setting"].map(along).map(place) + aside,
                line["value"],
                _reach(line),
                color=COLOURS[index % len(COLOURS)],
                marker=_MARKERS[index % len(_MARKERS)],
                linestyle=("-" if index < len(COLOURS) else "--") if study.numeric else "",
                markersize=4,
                linewidth=1.2,
                capsize=2,
                zorder=100 - index,
            )
    if study.numeric and 0 < 8 * values[0] <= values[-1] and len(values) <= 8:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if len(values) <= 8 or not study.numeric:
        rotation = 0 if study.numeric or len(values) < 4 else 30
        axes.set_xticks(list(place.values()), map(_short, values), rotation=rotation)
    axes.set_xlabel("target score" if study.keys[0] == "rules.target" else study.keys[0])
    axes.grid()
    return handles


def _dots(path: Path, points: pd.DataFrame, label: str) -> Path:
    """Draw a row for each series, which suits a study without a swept setting."""
    ranked = points.sort_values("value", kind="stable").tail(_MOST_DOTS)
    with figure(path, (7, 1 + 0.28 * len(ranked))) as made:
        axes = made.subplots()
        axes.errorbar(ranked["value"], range(len(ranked)), xerr=_reach(ranked), fmt="o", capsize=2, markersize=4)
        axes.set_yticks(range(len(ranked)), map(_short, ranked["of"]))
        axes.set_title(f"The best {len(ranked)} of {len(points)}" * (len(ranked) < len(points)))
        axes.set(xlabel=label, ylim=(-0.6, len(ranked) - 0.4))
        axes.grid()
    return path


def chart(path: Path, study: Study, quantity: str, label: str = "") -> Path | None:
    """Draw a panel for each gene or metric. Shares are lines, in a panel for each value of the other settings."""
    points, is_share = study.of(quantity).copy(), quantity not in (GENE, METRIC)
    points[["value", "low", "high"]] *= 100 if is_share else 1
    if not study.keys:
        return _dots(path, points, label) if len(points) > 1 and is_share else None
    settings = study.settings.loc[points["setting"]].to_dict("records")
    others = [", ".join(f"{key}={_short(each[key])}" for key in study.keys[1:]) for each in settings]
    compares = is_share and points["of"].nunique() > 1
    points["panel"], points["line"] = (others, points["of"]) if compares else (points["of"], others)
    panels, tops = points.groupby("panel", sort=False), points.groupby("line", sort=False)["value"].max()
    order = list((tops.sort_values(ascending=False, kind="stable") if is_share else tops).index[:_MOST_LINES])
    count = min(len(panels), _MOST_PANELS)
    columns = 1 if count == 1 else 2 if count <= 4 else 3
    rows, handles = math.ceil(count / columns), dict[str, Any]()
    with figure(path, (7.5, 4.2) if count == 1 else (9, 2.5 * rows + 0.4)) as made:
        for number, (title, within) in enumerate(list(panels)[:count], 1):
            axes = made.add_subplot(rows, columns, number, title=title * (count > 1 or not is_share), ylabel=label)
            handles |= _lines(axes, study, within, order)
        if len(order) < len(tops) or count < len(panels):
            made.suptitle(f"Only {len(order)} of {len(tops)} lines and {count} panels fit; summary.csv has all")
        if len(order) > 1:
            shown = sorted(handles, key=order.index)
            # The space keeps matplotlib from hiding a label that starts with an underscore.
            made.legend([handles[name] for name in shown], [f" {_short(name)}" for name in shown], loc=_BESIDE)
    return path
