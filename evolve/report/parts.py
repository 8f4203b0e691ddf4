"""What a page is made of: sections of text, tables and figures. Tables are also written as LaTeX."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evolve.report.latex import latex_file, latex_text

_MOST_COLUMNS, _MOST_LATEX_ROWS, _LEAST_WIDTH = 6, 18, 5
_LONG_WORD, _PHONE_LETTERS, _COLUMN_LETTERS = 16, 38, 56
_WITH_INTERVAL = r"(-?[\d.]+%? (?:\(-?[\d.]+(?:–| to )-?[\d.]+\)|± [\d.e+-]*\d))"


class Table(NamedTuple):
    name: str  # of its LaTeX file
    caption: str
    cells: pd.DataFrame
    stub: int = 1  # the first columns, which name the row

    def pieces(self, letters: float = math.inf) -> Iterator[pd.DataFrame]:
        """Yield tables of a few columns, or about this many letters. Each has the stub, and no column is cut off."""
        widths, rest = _widths(self.cells), range(self.stub, self.cells.shape[1])
        fit = (letters - sum(widths[: self.stub])) / (sum(widths[self.stub :]) / len(rest))
        most = min(max(_MOST_COLUMNS - self.stub, 3), max(fit, 1))
        size = math.ceil(len(rest) / math.ceil(len(rest) / int(most)))
        for start in range(0, len(rest), size):
            yield self.cells.iloc[:, [*range(self.stub), *rest[start : start + size]]]

    def latex(self) -> str:
        """Return floats that fit the line's width, whatever that is."""
        lines: list[str] = []
        size, pieces = _MOST_LATEX_ROWS, self.pieces(_COLUMN_LETTERS)
        blocks = [piece.iloc[start : start + size] for piece in pieces for start in range(0, len(piece), size)]
        for number, block in enumerate(blocks):
            caption = f"\\caption{{{latex_text(_continued(self.caption, number))}}}"
            label = "" if number else f"\\label{{tab:{self.name}}}"
            lines += [r"\begin{table}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
            lines += [caption + label, *_tabular(block), r"\end{table}"]
        return latex_file(lines, "booktabs", "tabularx", "graphicx")


def _continued(caption: str, number: int) -> str:
    return f"{caption} (Continued.)" if number else caption


def _longest_word(cell: object) -> int:
    return max(map(len, str(cell).split()), default=0)


def stretches(cell: object) -> list[str]:
    """Split a text so that every second part is a value with its interval, which a page keeps on one line."""
    return re.split(_WITH_INTERVAL, str(cell))


def has_long_word(cell: object) -> bool:
    """Tell whether the page may have to break a word of this cell."""
    return _longest_word(cell) > _LONG_WORD


def is_wide(piece: pd.DataFrame) -> bool:
    """Tell whether a table would not fit a phone's screen, even with a line for each word."""
    columns = zip(piece.columns, *piece.to_numpy(), strict=True)
    unbroken = ([max([_longest_word(x), *map(len, stretches(x)[1::2])]) for x in column] for column in columns)
    return sum(max(column) + 1 for column in unbroken) > _PHONE_LETTERS


def _widths(cells: pd.DataFrame) -> list[int]:
    """Return the letters that each column needs, if its cells may wrap to about three lines."""
    widths = []
    for head, *column in zip(cells.columns, *cells.to_numpy(), strict=True):
        longest = min(max(len(str(cell)) for cell in column), 72)
        widths.append(max(*map(_longest_word, [head, *column]), longest // 3, _LEAST_WIDTH))
    return widths


def _tabular(block: pd.DataFrame) -> list[str]:
    """Lay out columns that wrap, each as wide as its words need. Only what is still too wide for the line shrinks."""
    rows = [list(map(str, row)) for row in [block.columns, *block.to_numpy()]]
    widths = _widths(block)
    shares = (len(widths) * width / sum(widths) for width in widths)
    columns = "".join(f">{{\\hsize={share:.3f}\\hsize\\raggedright\\arraybackslash}}X" for share in shares)
    least = f"{0.56 * sum(widths) + 0.75 * len(widths):.1f}em"
    head, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in rows)
    return [
        r"\smallskip\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabularx}}{{\ifdim\linewidth<{least} {least}\else\linewidth\fi}}{{{columns}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabularx}}",
    ]


class Picture(NamedTuple):
    path: Path
    caption: str
    wide: bool = False  # drawn by a run, for a whole page's width


def pictures(paths: Sequence[Path], caption: str) -> list[Picture]:
    """Caption the files of one figure."""
    return [Picture(path, _continued(caption, number)) for number, path in enumerate(paths)]


class Section(NamedTuple):
    title: str
    text: str = ""
    tables: Sequence[Table] = ()
    pictures: Sequence[Picture] = ()
