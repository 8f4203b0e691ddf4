"""One look for every figure, saved as PNG and SVG."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from evolve.files.write import replacing

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
_STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "svg.hashsalt": "farkle-lab",
    "text.parse_math": False,  # a name with dollar signs stays text
}


@contextmanager
def figure(path: Path, size: tuple[float, float] = (7, 4)) -> Iterator[Figure]:
    """A figure that is saved at `path` (a PNG), with an SVG beside it."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        made = Figure(size, layout="constrained")
        yield made
        # matplotlib's own wrapping measures a name with dollar signs as a formula, and fails on it.
        for text in made.findobj(lambda each: isinstance(each, Text) and each.get_wrap()):
            lines = (textwrap.fill(line, int(12 * size[0])) for line in cast(Text, text).get_text().splitlines())
            text.set(text="\n".join(lines), wrap=False)
        for kind, metadata in (("png", None), ("svg", {"Date": None})):
            with replacing(path.with_suffix(f".{kind}")) as temporary:
                made.savefig(temporary, format=kind, dpi=200 if max(size) < 12 else 100, metadata=metadata)
            made.set_layout_engine("none")  # the layout is known now, and finding it is the slow part


def heat_map(path: Path, names: Sequence[str], shares: Sequence[Sequence[float | None]], caption: str) -> Path:
    """Each row's win share against each column."""
    values, count = 100 * np.array(shares, dtype=float), len(names)
    side, reach = min(3 + 0.45 * count, 16), max(float(np.nanmax(abs(values - 50), initial=0)), 1)
    with figure(path, (side + 1.2, side)) as made:
        axes = made.subplots()
        image = axes.imshow(values, cmap="RdBu", vmin=50 - reach, vmax=50 + reach)
        if count <= 80:
            labels = [name if len(name) <= 28 else name[:27] + "…" for name in names]
            axes.set_xticks(range(count), labels, rotation=40, ha="right", rotation_mode="anchor")
            axes.set_yticks(range(count), labels)
        for (row, column), value in np.ndenumerate(values if count <= 24 else values[:0]):
            if not np.isnan(value):
                colour = "white" if abs(value - 50) > 0.6 * reach else "black"
                axes.text(column, row, f"{value:.1f}", ha="center", va="center", color=colour, fontsize=8)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        made.colorbar(image, shrink=0.7, label="win share (%)")
        made.suptitle(f"Win share of the row against the column\n{caption}", fontsize=9, wrap=True)
    return path
