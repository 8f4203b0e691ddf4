"""One look for every figure, saved as PNG and SVG. Those meant for print fit a column, read in grey, and get a PDF."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.text import Text

from evolve.files.write import replacing
from evolve.plots.data import COLOURS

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


def numbered(path: Path, index: int) -> Path:
    """Name the files of a figure that goes on over several: `genes.png`, `genes-2.png` and so on."""
    return path.with_stem(f"{path.stem}-{index + 1}") if index else path
