"""A quantity against the swept settings."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from evolve.output.figures import COLOURS, figure
from evolve.report.study import GENE, METRIC, Point, Study

_MOST_PANELS, _MOST_LINES = 24, 16
_MARKERS = "osD^v"
_BESIDE: Any = "outside right upper"  # which matplotlib's type hints lack


def _short(text: object) -> str:
    return str(text) if len(str(text)) <= 36 else "…" + str(text)[-35:]


def _grouped(points: Sequence[Point], key: Callable[[Point], str]) -> dict[str, list[Point]]:
    groups = defaultdict(list)
    for each in points:
        groups[key(each)].append(each)
    return groups


def _bars(points: Sequence[Point], scale: int) -> tuple[list[float], list[list[float]]]:
    """The values, and how far their intervals reach down and up."""
    estimates = [each.estimate for each in points]
    reach = [
        [scale * max(each.value - each.low, 0) for each in estimates],
        [scale * max(each.high - each.value, 0) for each in estimates],
    ]
    return [scale * each.value for each in estimates], reach


def _lines(axes: Axes, study: Study, lines: dict[str, list[Point]], order: Sequence[str], scale: int) -> None:
    values = list(dict.fromkeys(each.setting[0] for each in study.points))
    place = {value: value if study.numeric else index for index, value in enumerate(values)}
    for name in (name for name in order if name in lines):
        index, (heights, reach) = order.index(name), _bars(lines[name], scale)
        aside = 0 if study.numeric else 0.5 * (index + 0.5) / len(order) - 0.25
        axes.errorbar(
            [place[each.setting[0]] + aside for each in lines[name]],
            heights,
            reach,
            color=COLOURS[index % len(COLOURS)],
            marker=_MARKERS[index % len(_MARKERS)],
            linestyle=("-" if index < len(COLOURS) else "--") if study.numeric else "",
            markersize=4,
            linewidth=1.2,
            capsize=2,
            zorder=100 - index,
            label=f"line {index}",
        )
    if study.numeric and 0 < 8 * values[0] <= values[-1] and len(values) <= 8:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if len(values) <= 8 or not study.numeric:
        axes.set_xticks(
            list(place.values()), map(_short, values), rotation=0 if study.numeric or len(values) < 4 else 30
        )
    axes.set_xlabel("target score" if study.keys[0] == "rules.target" else study.keys[0])


def _dots(path: Path, points: Sequence[Point], label: str) -> Path:
    """Without a swept setting, one row for each series."""
    ranked = sorted(points, key=lambda each: each.estimate.value)[-60:]
    values, reach = _bars(ranked, 100)
    with figure(path, (7, 1 + 0.28 * len(ranked))) as made:
        axes = made.subplots()
        axes.errorbar(values, range(len(ranked)), xerr=reach, fmt="o", capsize=2, markersize=4)
        axes.set_yticks(range(len(ranked)), [_short(each.series) for each in ranked])
        axes.set_title(f"The best {len(ranked)} of {len(points)}" * (len(ranked) < len(points)))
        axes.set(xlabel=label, ylim=(-0.6, len(ranked) - 0.4))
        axes.grid()
    return path


def chart(path: Path, study: Study, quantity: str, label: str) -> Path | None:
    """Genes and metrics get a panel each. Shares are lines, in a panel for each value of the other settings."""
    points, own_panels = study.of(quantity), quantity in (GENE, METRIC)
    if not study.keys or not points:
        return _dots(path, points, label) if len(points) > 1 and not own_panels else None

    def others(point: Point) -> str:
        return ", ".join(f"{key}={_short(value)}" for key, value in zip(study.keys[1:], point.setting[1:], strict=True))

    def series(point: Point) -> str:
        return point.series

    panel_of, line_of = (series, others) if own_panels or len(_grouped(points, series)) == 1 else (others, series)
    panels, lines = list(_grouped(points, panel_of).items())[:_MOST_PANELS], _grouped(points, line_of)
    order = sorted(lines, key=lambda name: 0 if own_panels else -max(each.estimate.value for each in lines[name]))[
        :_MOST_LINES
    ]
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 4 else 3
    rows = math.ceil(len(panels) / columns)
    with figure(path, (7.5, 4.2) if len(panels) == 1 else (9, 2.5 * rows + 0.4)) as made:
        handles: dict[int, Any] = {}
        for index, (title, within) in enumerate(panels):
            axes = made.add_subplot(rows, columns, index + 1, title=title if len(panels) > 1 or own_panels else "")
            _lines(axes, study, _grouped(within, line_of), order, 1 if own_panels else 100)
            axes.set_ylabel("" if own_panels else label)
            axes.grid()
            # By number, because matplotlib hides a label that starts with an underscore.
            handles |= {
                int(name.split()[1]): handle for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)
            }
        if len(order) < len(lines) or len(panels) < len(_grouped(points, panel_of)):
            made.suptitle(f"Only {len(order)} of {len(lines)} lines and {len(panels)} panels fit; summary.csv has all")
        if len(order) > 1:
            shown = sorted(handles)
            made.legend([handles[at] for at in shown], [f" {_short(order[at])}" for at in shown], loc=_BESIDE)
    return path
