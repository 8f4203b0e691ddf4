"""The figure of each card's power and play rate, as SVG.

Every `duel` draws it. Loading matplotlib and drawing there would take as long as the rest of that command.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from evolve.plots.data import COLOURS

_BLUE, _LIGHT_BLUE, _GREY = COLOURS[0], COLOURS[5], "#dddddd"
# In pixels.
_TOP, _ROW, _BOTTOM, _GAP, _LETTER = 56, 28, 52, 32, 7.5
_POWER_WIDTH, _RATE_WIDTH = 380, 200
_LONGEST_NAME, _MOST_STEPS = 40, 8
Card = Mapping[str, Any]


def _add(parent: Element, tag: str, **attributes: float | str) -> Element:
    texts = {key: value if isinstance(value, str) else f"{value:.1f}" for key, value in attributes.items()}
    return SubElement(parent, tag, {key.replace("_", "-"): text for key, text in texts.items()})


def _text(parent: Element, x: float, y: float, text: str, anchor: str = "middle") -> None:
    _add(parent, "text", x=x, y=y, text_anchor=anchor).text = text


def _middle(row: int) -> float:
    return _TOP + _ROW * (row + 0.5)


class _Panel:
    """An axis in percent, with a grid behind the rows."""

    def __init__(self, svg: Element, left: float, width: float, rows: int, ticks: range, label: str) -> None:
        self.svg, self.left, self.width, self.ticks = svg, left, width, ticks
        bottom = _TOP + _ROW * rows
        for tick in ticks:
            x = self.x(tick / 100)
            _add(svg, "line", x1=x, x2=x, y1=_TOP, y2=bottom, stroke=_GREY if tick else "black")
            _text(svg, x, bottom + 16, str(tick).replace("-", "−"))
        _text(svg, left + width / 2, bottom + 38, label)

    def x(self, share: float) -> float:
        return self.left + self.width * (100 * share - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def interval(self, row: int, card: Card, name: str, colour: str) -> None:
        low, high, y = self.x(card[f"{name}_low"]), self.x(card[f"{name}_high"]), _middle(row)
        _add(self.svg, "path", d=f"M{low:.1f},{y - 4}v8m0,-4H{high:.1f}m0,-4v8", stroke=colour, fill="none")


def _power_ticks(cards: Sequence[Card]) -> range:
    """Return round numbers of points that span 0 and every interval."""
    ends = [100 * card[end] for card in cards if card["power"] is not None for end in ("power_low", "power_high")]
    low, high = min([-1, *ends]), max([1, *ends])
    step = next(step for step in (1, 2, 5, 10, 20) if high - low <= _MOST_STEPS * step)
    return range(step * math.floor(low / step), step * math.ceil(high / step) + 1, step)


def card_chart(cards: Sequence[Card], caption: str) -> str:
    """Return the text of an SVG file with a row for each card, in the order given."""
    labels = [f"{c['name'][:_LONGEST_NAME]} {c['attack']}/{c['health']}, cost {c['cost']}" for c in cards]
    left = _LETTER * max(map(len, labels)) + _GAP
    width, height = math.ceil(left + _POWER_WIDTH + _RATE_WIDTH + 2 * _GAP), _TOP + _ROW * len(cards) + _BOTTOM
    look = {"viewBox": f"0 0 {width} {height}", "font-family": "DejaVu Sans, Arial, sans-serif", "font-size": "12"}
    svg = Element("svg", look, xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height))
    _add(svg, "rect", width=width, height=height, fill="white")
    _text(svg, width / 2, 20, "Card power and play rate, with 95% intervals")
    _text(svg, width / 2, 38, caption)
    power = _Panel(svg, left, _POWER_WIDTH, len(cards), _power_ticks(cards), "power (points of win share)")
    rate = _Panel(svg, left + _POWER_WIDTH + _GAP, _RATE_WIDTH, len(cards), range(0, 101, 25), "play rate (%)")
    for row, (card, label) in enumerate(zip(cards, labels, strict=True)):
        y = _middle(row)
        _text(svg, left - 12, y + 4, label, "end")
        _add(svg, "rect", x=rate.left, y=y - 8, width=_RATE_WIDTH * card["play_rate"], height=16, fill=_LIGHT_BLUE)
        rate.interval(row, card, "play_rate", "black")
        if card["power"] is None:
            _text(svg, power.x(0) + 6, y + 4, "unknown", "start")
        else:
            power.interval(row, card, "power", _BLUE)
            _add(svg, "circle", cx=power.x(card["power"]), cy=y, r=3.5, fill=_BLUE)
    return tostring(svg, encoding="unicode") + "\n"
