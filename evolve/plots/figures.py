"""One look for every figure, saved as PNG and SVG. Those meant for print fit a column, read in grey, and get a PDF."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from evolve.files.write import replacing

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
_STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # or each drawing measures all tick labels again to place the title
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.size": 9,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "svg.hashsalt": "farkle-lab",
    "text.parse_math": False,  # a name with dollar signs stays text
}
_PRINT_STYLE: Any = {
    "axes.formatter.useoffset": False,
    "axes.titlesize": 8.5,
    "figure.labelsize": 8.5,
    "font.size": 8.5,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}
_METADATA: dict[str, Any] = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
COLUMN = 3.4  # inches: a column of a two-column page, and about a phone's screen
MOST_PANELS = 8  # that fit on a page at that width
SHADES = LinearSegmentedColormap.from_list("shades", ["#f7fbff", "#6baed6", "#08306b"])  # darker in grey too
_MARKERS, _DASHES = "osD^vPX<>ph*", ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_BELOW: Any = "outside lower center"  # which matplotlib's type hints lack


@contextmanager
def figure(path: Path, size: tuple[float, float] = (7, 4), for_print: bool = False) -> Iterator[Figure]:
    """Yield a figure that is saved at `path` (a PNG), with an SVG beside it, and a PDF if it is for print."""
    with mpl.rc_context(_STYLE | _PRINT_STYLE if for_print else _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        made = Figure(size, layout="constrained")
        yield made
        # matplotlib's own wrapping measures a name with dollar signs as a formula, and fails on it.
        for text in made.findobj(lambda each: isinstance(each, Text) and each.get_wrap()):
            lines = (textwrap.fill(line, int(12 * size[0])) for line in cast(Text, text).get_text().splitlines())
            text.set(text="\n".join(lines), wrap=False)
        dpi = 300 if for_print else 200 if max(size) < 12 else 100
        # While it has a layout engine, a figure is laid out and drawn twice for each file.
        made.set_dpi(dpi)
        cast(LayoutEngine, made.get_layout_engine()).execute(made)
        made.set_layout_engine(None)
        for kind in ("png", "svg", "pdf")[: 2 + for_print]:
            with replacing(path.with_suffix(f".{kind}")) as temporary:
                made.savefig(temporary, format=kind, dpi=dpi, metadata=_METADATA[kind])


def line_style(index: int) -> dict[str, Any]:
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


def mark_even(axes: Axes, shares: Sequence[float], upright: bool = False) -> None:
    """Draw a line at each even win share, which is one half for two players."""
    draw = axes.axvline if upright else axes.axhline
    for share in shares:
        draw(100 * share, color="0.35", linewidth=0.8, linestyle=(0, (4, 2)), zorder=1)


def numbered(path: Path, index: int) -> Path:
    """Name the files of a figure that goes on over several: `genes.png`, `genes-2.png` and so on."""
    return path.with_stem(f"{path.stem}-{index + 1}") if index else path


@contextmanager
def panels(
    path: Path, count: int, label: str, legend: Mapping[str, Mapping[str, Any]] | None = None
) -> Iterator[list[Axes]]:
    """Yield up to MOST_PANELS axes of a figure for print. `label` is for all y axes, and `legend` holds line styles."""
    from matplotlib.lines import Line2D

    names = [textwrap.fill(short(name, 84), 42) for name in legend or ()]
    columns, across = 1 if count <= 3 else 2, 1 if max(map(len, names), default=0) > 17 else 2
    rows, lines = math.ceil(count / columns), sum(name.count("\n") + 1 for name in names)
    height = (2.5 if count == 1 else 1.65 * rows) + 0.18 * math.ceil(lines / across)
    with figure(path, (COLUMN, height), for_print=True) as made:
        all_axes = [made.add_subplot(rows, columns, number + 1) for number in range(count)]
        for axes in all_axes:
            axes.grid()
            axes.xaxis.set_major_locator(MaxNLocator(5 if columns == 1 else 3, steps=[1, 2, 5, 10], integer=True))
        for axes in all_axes[::columns]:
            axes.set_ylabel(textwrap.fill(label, 34 if count == 1 else 18))
        yield all_axes
        if legend:
            # The space keeps matplotlib from hiding a label that starts with an underscore.
            handles, labels = [Line2D([], [], **style) for style in legend.values()], [f" {name}" for name in names]
            made.legend(handles, labels, loc=_BELOW, ncols=across, columnspacing=0.8, handletextpad=0.2)


def shade_cells(axes: Axes, values: Any, digits: int | None, size: float = 8, **scale: float) -> Any:
    """Draw a table of numbers, the greater the darker. They are also written in, if `digits` is given."""
    image = axes.imshow(values, cmap=SHADES, aspect="auto", interpolation="nearest", **scale)  # type: ignore[arg-type]
    for (row, column), value in np.ndenumerate(values):
        if digits is not None and not np.isnan(value):
            text, colour = f"{value:z.{digits}f}", "white" if cast(float, image.norm(value)) > 0.62 else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return image
