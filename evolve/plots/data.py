"""What a figure shows, in the units of its axes. Both matplotlib and the lab draw from it, so it imports neither."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate
from evolve.stats.profiles import GeneEffect, Profiles

Floats = NDArray[np.float64]  # as the engine's, which would bring numba into the process that draws
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
_MARKERS, _DASHES = "osD^vPX<>ph*", ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_PERCENTS = {"win_share": "win share (%)", "worst": "worst win share (%)", "farkle_rate": "farkled turns (%)"}
Look = dict[str, Any]


def line_style(index: int) -> Look:
    """Return the look of a series. Markers and dashes differ too, and hollow markers let others show through."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "markerfacecolor": "none",
        "markersize": 4.5,
        "linewidth": 1.1,
    }


def short(text: object, most: int = 24) -> str:
    """Cut the middle out of a long label, since names tend to differ at their ends."""
    text = str(text)
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"


def scaled(estimates: Iterable[Estimate], scale: float = 100) -> Floats:
    """Return three rows: the values, the lows and the highs. By default they are in percent."""
    return np.asarray(scale * np.array([each[:3] for each in estimates], float).T)


class Line(NamedTuple):
    name: str
    x: Any
    y: Any
    look: Look
    band: Any = None  # the lows and the highs of its intervals, as an area
    bars: Any = None  # or as bars


class Panel(NamedTuple):
    lines: Sequence[Line]
    x_label: str
    title: str = ""
    ticks: Sequence[Any] = ()  # the values of a swept setting; those that are no numbers stand at 0, 1, 2 and so on
    even: Sequence[float] = ()  # the win shares that get a level line
    flat: tuple[float, float] | None = None  # a stretch of x to shade
    least_height: float = 0


class Course(NamedTuple):
    """The win chances of one game."""

    title: str
    names: Sequence[str]  # by seat
    shares: Floats  # by seat, before each throw and after the last
    movers: Sequence[int]  # by throw: its seat
    costs: Floats  # by throw


def are_numbers(values: Iterable[Any]) -> bool:
    return all(isinstance(value, Real) and not isinstance(value, bool) for value in values)


def pairings(matrix: Sequence[Sequence[float | None]]) -> tuple[Floats, float]:
    """Return each row's win share against each column in percent, and how far from 50 the shades must reach."""
    shares = 100 * np.array(matrix, float)
    return shares, max(float(np.nanmax(abs(shares - 50), initial=0)), 1)


def profile(found: Profiles, gene: GeneEffect) -> tuple[list[float], Floats]:
    """Return the values of a gene that were measured, and their win shares as `scaled` gives them."""
    measured = [each for each in found.profiles if each.gene == gene.name]
    return [each.value for each in measured], scaled(each.win_share for each in measured)


def objective_axis(name: str, way: str, rows: Iterable[Mapping[str, Any]]) -> tuple[str, list[float]]:
    """Return the label of an axis of a trade-off, and the rows' places on it. `way` is "more" or "less"."""
    label = f"{_PERCENTS.get(name, name.replace('_', ' '))}; {way} is better"
    return label, [row[name] * (100 if name in _PERCENTS else 1) for row in rows]
