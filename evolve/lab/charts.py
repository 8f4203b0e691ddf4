"""The lab's charts, as options for ECharts.

Users' names go only where ECharts treats them as text: series names, categories and the names of data. None goes
into a formatter, which is a template or code.
"""

import math
from collections.abc import Sequence
from typing import Any

from nicegui import ui

from engine.statistics import Estimate
from evolve.evolution.results import TradeOffResult
from evolve.lab.matches import Mark
from evolve.output.terminal import rounded
from evolve.plots.data import Course, Panel, objective_axis, pairings, profile, scaled
from evolve.stats.profiles import GeneEffect, Profiles

Options = dict[str, Any]
PLAYER_COLOURS = ("#2563eb", "#dc2626", "#15803d", "#b45309", "#7e22ce", "#0e7490", "#be185d", "#52525b")
_INK, _FAINT, _GREEN = "#55605b", "#e7e5df", "#17694f"
_HALO = {"textBorderColor": "white", "textBorderWidth": 3}  # keeps a label readable where a line crosses it
_AS_PERCENT = "value => typeof value == 'number' ? value.toFixed(2) + '%' : ''"
# A batch's first games swing so widely that they would flatten the rest.
_MOST_SKIPPED = 100
_FRONT_MARGIN = 0.2  # of a front's extent. Players further off would squeeze it, and are shown only on request
_FAR = "+ built-in, far off"


class Chart(ui.echart):
    def __init__(self, description: str) -> None:
        super().__init__({}, renderer="svg")
        self.classes("chart").props("role=img").props["aria-label"] = description

    def draw(self, options: Options) -> None:
        """Update the chart. The browser merges options with the last, so a part that should go must be empty."""
        options = {"animation": False, "textStyle": {"fontFamily": "Roboto, sans-serif"}} | options
        if options != self.options:
            self.options.update(options)


class Legend(ui.element):
    """The players' names in their colours. It wraps, where a chart's own legend would page them or cover the lines."""

    def __init__(self) -> None:
        super().__init__()
        self.classes("legend")

    def show(self, names: Sequence[str]) -> None:
        if [each.props["title"] for each in self] != list(names):
            with self.clear():
                for number, name in enumerate(names, 1):
                    ui.label(name).classes(f"p{number}").props["title"] = name


def _axis(name: str = "", **more: Any) -> Options:
    lines = {"axisLine": {"show": False}, "axisTick": {"show": False}, "splitLine": {"lineStyle": {"color": _FAINT}}}
    title = {"name": name, "nameLocation": "middle", "nameGap": 26, "nameTextStyle": {"color": _INK}}
    return {"type": "value", "axisLabel": {"color": _INK, "hideOverlap": True}} | lines | title | more


def _level(value: float, label: str, colour: str, position: str = "insideStartTop") -> Options:
    return {
        "silent": True,
        "symbol": "none",
        "precision": 6,
        "lineStyle": {"color": colour, "type": "dashed"},
        "label": {"formatter": label, "position": position, "distance": [4, 8], "color": colour} | _HALO,
        "data": [{"yAxis": value}],
    }


def score_chart(names: Sequence[str], history: Sequence[Sequence[int]], target: int) -> Options:
    """Chart both scores. `history` holds them at the start and after each turn."""
    series: list[Options] = [
        {
            "type": "line",
            "name": name,
            "color": PLAYER_COLOURS[player],
            "step": "end",
            "showSymbol": False,
            "data": [[turn, scores[player]] for turn, scores in enumerate(history)],
        }
        for player, name in enumerate(names)
    ]
    series[0]["markLine"] = _level(target, "target", _INK)
    top = 1.1 * max(target, *map(max, history))
    heights = {"color": _INK, "showMaxLabel": False}
    return {
        "grid": {"left": 50, "right": 12, "top": 10, "bottom": 40},
        "tooltip": {"trigger": "axis", "confine": True, "axisPointer": {"label": {"precision": 0}}},
        "xAxis": _axis("turn", minInterval=1, max=max(10, 5 * math.ceil((len(history) - 1) / 5))),
        "yAxis": _axis(max=round(top), axisLabel=heights),
        "series": series,
    }


def course_chart(course: Course, names: Sequence[str]) -> Options:
    """Chart each player's win chance before every throw. The order of `names` gives their colours."""
    line = {"type": "line", "showSymbol": False}
    return {
        "grid": {"left": 44, "right": 12, "top": 10, "bottom": 40},
        "tooltip": {"trigger": "axis", "confine": True, ":valueFormatter": _AS_PERCENT},
        "xAxis": _axis("throw", minInterval=1, max=len(course.movers)),
        "yAxis": _axis(min=0, max=100, axisLabel={"color": _INK, "formatter": "{value}%"}),
        "series": [
            line
            | {"name": name, "color": PLAYER_COLOURS[names.index(name)], "data": list(map(list, enumerate(shares)))}
            for name, shares in zip(course.names, (100 * course.shares).tolist(), strict=True)
        ],
    }


def win_rate_chart(names: Sequence[str], marks: Sequence[Mark], games: int, exact: Sequence[float] | None) -> Options:
    """Chart each player's running win rate in its 95% band, and the exact chance that it should come to."""
    first = min(10 ** max(math.ceil(math.log10(marks[-1].games)) - 3, 0), _MOST_SKIPPED)
    marks, series = [each for each in marks if each.games >= first], list[Options]()
    for player, name in enumerate(names):
        colour, rates = PLAYER_COLOURS[player], [(each.games, each.wins[player]) for each in marks]
        line: Options = {"type": "line", "name": name, "color": colour}
        # The band is one closed line, out along its upper edge and back along the lower.
        edge = [[count, 100 * rate.high] for count, rate in rates]
        edge += [[count, 100 * rate.low] for count, rate in reversed(rates)]
        unseen = {"symbol": "none", "silent": True, "tooltip": {"show": False}, "lineStyle": {"width": 0}}
        series.append(line | unseen | {"data": edge, "areaStyle": {"opacity": 0.14, "origin": "start"}})
        line |= {"showSymbol": len(rates) == 1, "data": [[count, 100 * rate.value] for count, rate in rates]}
        line["markLine"] = {"data": []}
        if exact:
            side = "insideEndTop" if (exact[player], player) > (exact[1 - player], 1 - player) else "insideEndBottom"
            line["markLine"] = _level(100 * exact[player], f"exact {exact[player]:.2%}", colour, side)
        series.append(line)
    return {
        "grid": {"left": 46, "right": 44, "top": 14, "bottom": 42},
        "tooltip": {
            "trigger": "axis",
            "confine": True,
            ":valueFormatter": _AS_PERCENT,
            "axisPointer": {"label": {"precision": 0}},
        },
        "xAxis": _axis("games played", type="log", min=first, max=max(games, marks[-1].games, 2)),
        "yAxis": _axis(scale=True, axisLabel={"color": _INK, "formatter": "{value}%"}),
        "series": series,
    }


def heat_map(names: Sequence[str], matrix: Sequence[Sequence[float | None]]) -> Options:
    """Chart each row's win share against each column."""
    shares, reach = pairings(matrix)
    cells = [
        {
            "name": f"{names[row]} against {names[column]}",
            "value": [column, row, share],
            "label": {"color": "white" if abs(share - 50) > 0.65 * reach else "#1d2623"},
        }
        for row, against in enumerate(shares.tolist())
        for column, share in enumerate(against)
        if not math.isnan(share)
    ]
    labels = {"color": _INK, "interval": 0, "width": 104, "overflow": "truncate"}
    axis = _axis(type="category", data=list(names), splitLine={"show": False})
    return {
        "grid": {"left": 112, "right": 4, "top": 4, "bottom": 90},
        "tooltip": {"confine": True, ":valueFormatter": _AS_PERCENT},
        "xAxis": axis | {"axisLabel": labels | {"rotate": 45}},
        "yAxis": axis | {"axisLabel": labels, "inverse": True},
        "visualMap": {
            "show": False,
            "min": 50 - reach,
            "max": 50 + reach,
            # Neither blue nor red, which stand for the two players elsewhere.
            "inRange": {"color": ["#a6611a", "#e3c58b", "#f6f4ee", "#86cbbd", "#0b6b5a"]},
        },
        "series": [
            {
                "type": "heatmap",
                "name": "win share",
                "data": cells,
                "itemStyle": {"borderColor": "white", "borderWidth": 2, "borderRadius": 4},
                "label": {"show": len(names) <= 20, "fontSize": 11, ":formatter": "cell => cell.value[2].toFixed(1)"},
            }
        ],
    }


def interval_chart(
    description: str, rows: Sequence[tuple[str, Estimate]], axis: str, level: float | None = None
) -> Chart:
    """Chart each named share in percent, with its interval, and a line at `level`."""
    labels, (values, lows, highs) = [name for name, _ in rows], scaled(share for _, share in rows).tolist()
    ends = [([low, at], [high, at], None) for at, (low, high) in enumerate(zip(lows, highs, strict=True))]
    line = _level(0, "", _INK) | {"data": [] if level is None else [{"xAxis": level}]}
    names = {"color": _INK, "interval": 0, "width": 136, "overflow": "truncate", "lineHeight": 12}
    left = min(16 + 7 * max(map(len, labels)), 148)
    chart = Chart(description).style(f"height: {52 + 28 * len(rows)}px")
    chart.draw(
        {
            "grid": {"left": left, "right": 16, "top": 8, "bottom": 44},
            "tooltip": {"confine": True, ":valueFormatter": "value => value.toFixed(2)"},
            "xAxis": _axis(axis, scale=level is None),
            "yAxis": _axis(type="category", data=labels, inverse=True, axisLabel=names),
            "series": [
                {
                    "type": "line",
                    "color": _GREEN,
                    "silent": True,
                    "symbol": "none",
                    "data": [point for each in ends for point in each],
                    "markLine": line,
                },
                {"type": "scatter", "name": axis, "color": _GREEN, "data": values},
            ],
        }
    )
    return chart


def profile_chart(found: Profiles, gene: GeneEffect) -> Options:
    """Chart the win share as one gene varies, with its flat range and the player's own value."""
    (values, shares), flat = profile(found, gene), [[{"xAxis": gene.flat_low}, {"xAxis": gene.flat_high}]]
    line = {
        "type": "line",
        "name": "win share",
        "color": _GREEN,
        "showSymbol": False,
        "data": list(map(list, zip(values, shares[0].tolist(), strict=True))),
        "markLine": _level(0, "", _INK) | {"data": [{"xAxis": gene.value}]},
        "markArea": {"silent": True, "itemStyle": {"color": _GREEN, "opacity": 0.14}, "data": flat},
    }
    return {
        "grid": {"left": 50, "right": 20, "top": 10, "bottom": 48},
        "tooltip": {"trigger": "axis", "confine": True, ":valueFormatter": _AS_PERCENT},
        "xAxis": _axis(gene.name, min=values[0], max=values[-1], splitNumber=4, offset=5),
        "yAxis": _axis(scale=True, splitNumber=4, axisLabel={"color": _INK, "formatter": "{value}%"}),
        "series": [line],
    }


def objective_title(name: str) -> str:
    return {"worst": "worst win share"}.get(name, name.replace("_", " "))


def _is_near(place: float, front: Sequence[float]) -> bool:
    low, high = min(front), max(front)
    return low == high or low - _FRONT_MARGIN * (high - low) <= place <= high + _FRONT_MARGIN * (high - low)


def front_chart(result: TradeOffResult, across: str, up: str, names: Sequence[str], picked: int) -> Options:
    """Chart a trade-off's front, which is the first series, beside the built-in players."""
    rows, names = (
        [each.as_json() for each in (*result.front, *result.built_in)],
        [*names, *(x.name for x in result.built_in)],
    )
    (x_label, x), (y_label, y) = (objective_axis(key, result.objectives[key], rows) for key in (across, up))
    dots: list[Options] = [
        {"name": name, "value": [rounded(each, 3) for each in at]} for name, *at in zip(names, x, y, strict=True)
    ]
    size = len(result.front)
    front, near, far = dots[:size], list[Options](), list[Options]()
    for at in range(size, len(dots)):
        (near if _is_near(x[at], x[:size]) and _is_near(y[at], y[:size]) else far).append(dots[at])
    front[picked] |= {"symbolSize": 18, "itemStyle": {"color": "#d99100"}}
    label = {"show": True, "formatter": "{b}", "position": "top", "color": _INK, "fontSize": 10}
    series: Options = {"type": "scatter", "dimensions": [objective_title(across), objective_title(up)]}
    series |= {"encode": {"x": 0, "y": 1, "tooltip": [0, 1]}}
    known = series | {"color": "#9aa39e", "symbol": "diamond", "cursor": "default"}
    known |= {"label": label, "labelLayout": {"hideOverlap": True}}
    others = [known | {"name": name, "data": own} for name, own in (("built-in", near), (_FAR, far)) if own]
    return {
        "grid": {"left": 52, "right": 32, "top": 40, "bottom": 44},
        "legend": {"top": 0, "itemWidth": 14, "selected": {_FAR: False}},
        "tooltip": {"confine": True},
        "xAxis": _axis(x_label, scale=True),
        "yAxis": _axis(y_label, scale=True, nameGap=36),
        "series": [
            series | {"name": "the front", "color": _GREEN, "symbolSize": 12, "z": 3, "data": front},
            *others,
        ],
    }


def panel_chart(description: str, panel: Panel, axis: str) -> Chart:
    """Chart lines of shares in percent, with their bars. Any `ticks` name the places 0, 1, 2 and so on."""
    series, names = list[Options](), [each.name for each in panel.lines if each.name]
    for line, colour in zip(panel.lines, PLAYER_COLOURS if names else [_GREEN], strict=False):
        look: Options = {"type": "line", "name": line.name or axis, "color": colour}
        ends = [end for x, low, high in zip(line.x, *line.bars, strict=True) for end in ([x, low], [x, high], None)]
        series.append(look | {"data": list(map(list, zip(line.x, line.y, strict=True))), "symbolSize": 6})
        series.append(look | {"data": ends, "silent": True, "symbol": "none", "lineStyle": {"width": 1}})
    series[0]["markLine"] = _level(0, "", _INK) | {"data": [{"yAxis": 100 * each} for each in panel.even]}
    across = [_axis(panel.x_label)]
    if panel.ticks:  # the lines lie beside each other's places, which an axis of names cannot draw
        labels = {"color": _INK, "interval": 0, "width": 70, "overflow": "truncate", "rotate": 30}
        across = [
            {"show": False, "min": -0.5, "max": len(panel.ticks) - 0.5},
            _axis(panel.x_label, type="category", data=[*panel.ticks], position="bottom", axisLabel=labels, nameGap=52),
        ]
    shares = [*(each for line in panel.lines for end in line.bars for each in end), *(100 * x for x in panel.even)]
    low, high = 5 * math.floor(min(shares) / 5 - 0.1), 5 * math.ceil(max(shares) / 5 + 0.1)
    Legend().show(names)
    chart = Chart(description).style("height: 260px")
    chart.draw(
        {
            "grid": {"left": 50, "right": 16, "top": 10, "bottom": 68 if panel.ticks else 44},
            "tooltip": {"confine": True, ":valueFormatter": _AS_PERCENT},
            "xAxis": across,
            "yAxis": _axis(axis, min=max(low, 0), max=min(high, 100), nameGap=34),
            "series": series,
        }
    )
    return chart
