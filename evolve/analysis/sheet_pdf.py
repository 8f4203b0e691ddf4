"""A sheet laid out for paper. Each side takes the largest type at which it fits one page."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import matplotlib as mpl
from reportlab.lib import pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    KeepInFrame,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from evolve.analysis.sheet import Paper, Sheet, SheetChart

_PAGES = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
_MARGIN = 11 * mm
_PLAIN, _BOLD = "DejaVuSans", "DejaVuSans-Bold"  # they come with matplotlib, and cover most alphabets
_SIZES = (11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7, 6.5)  # of the type
_EASY_SIZE = 8.5  # rather than go below it, a card without a back gets one
_STRIPE = "#eeede6"
# These are in units of the type's size.
_LEADING, _PADDING, _GAP = 1.22, 0.3, 1.4
_LEAST_CHART, _MOST_CELL = 12, 14


@cache
def _fonts() -> list[TTFont]:
    fonts = [TTFont(name, Path(mpl.get_data_path(), "fonts", "ttf", f"{name}.ttf")) for name in (_PLAIN, _BOLD)]
    for font in fonts:
        registerFont(font)
    return fonts


def missing_letters(sheet: Sheet) -> str:
    """Those that the fonts lack."""
    return "".join(sorted({each for each in str(sheet) if ord(each) not in _fonts()[0].face.charToGlyph}))


class _Page(NamedTuple):
    """The room within the margins, and the size of the type."""

    width: float
    height: float
    size: float

    def text(self, words: str, font: str = _PLAIN, scale: float = 1, number: int = 0, **style: Any) -> Paragraph:
        size = scale * self.size
        if number:
            style |= {"bulletFontName": _BOLD, "bulletFontSize": size, "leftIndent": 2.4 * size}
        made = ParagraphStyle("", fontName=font, fontSize=size, leading=_LEADING * size, **style)
        return Paragraph(escape(words), made, f"{number}." if number else None)

    def taken(self, parts: Sequence[Flowable]) -> float:
        return sum(each.wrap(self.width, self.height)[1] for each in parts)

    def widths(self, chart: SheetChart) -> list[float]:
        """What each column needs, in units of the type's size. Long cells wrap."""
        rows = [[stringWidth(cell, _BOLD, 1) for cell in chart.columns]]
        rows += [[stringWidth(cell, _PLAIN, 1) for cell in row] for row in chart.rows]
        return [min(max(column), _MOST_CELL) + 2 * _PADDING for column in zip(*rows, strict=True)]

    def least_width(self, chart: SheetChart) -> float:
        return self.size * max(sum(self.widths(chart)), _LEAST_CHART)

    def chart(self, chart: SheetChart, width: float) -> Table:
        def cell(words: str, column: int) -> Any:
            is_long = stringWidth(words, _PLAIN, 1) > _MOST_CELL
            return self.text(words, alignment=2 if column else 0) if is_long else words

        widths, size = self.widths(chart), self.size
        title = [self.text(chart.title, _BOLD), *[""] * (len(widths) - 1)]
        rows = [[cell(words, column) for column, words in enumerate(row)] for row in chart.rows]
        whole = (0, 0), (-1, -1)
        style: Any = [
            ("FONT", *whole, _PLAIN, size, _LEADING * size),
            *((f"{side}PADDING", *whole, _PADDING * size) for side in ("LEFT", "RIGHT")),
            *((f"{side}PADDING", *whole, 0.04 * size) for side in ("TOP", "BOTTOM")),
            ("VALIGN", *whole, "TOP"),
            ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
            ("SPAN", (0, 0), (-1, 0)),
            ("TOPPADDING", (0, 0), (-1, 0), 0.8 * size),
            ("BOTTOMPADDING", (0, 0), (-1, 0), 0.25 * size),
            ("FONT", (0, 1), (-1, 1), _BOLD, size, _LEADING * size),
            ("LINEBELOW", (0, 1), (-1, 1), 0.5, "black"),
            ("ROWBACKGROUNDS", (0, 2), (-1, -1), [None, _STRIPE]),
        ]
        return Table([title, chart.columns, *rows], [each * width / sum(widths) for each in widths], style=style)

    def row_width(self, stacks: Sequence[Sequence[SheetChart]]) -> float:
        return sum(max(map(self.least_width, stack)) for stack in stacks) + _GAP * self.size * (len(stacks) - 1)

    def row(self, stacks: Sequence[Sequence[SheetChart]]) -> Flowable:
        """Stacks of charts side by side, widened towards the margins. A row that is too large for a page shrinks."""
        gap, needs = _GAP * self.size, [max(map(self.least_width, stack)) for stack in stacks]
        stretch = min(max((self.width - gap * (len(stacks) - 1)) / sum(needs), 1), 1.8)
        widths = [each * stretch for each in needs]
        cells = [[self.chart(each, width) for each in stack] for stack, width in zip(stacks, widths, strict=True)]
        style: Any = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
        style.append(("VALIGN", (0, 0), (-1, -1), "TOP"))
        return Table([cells], [*(each + gap for each in widths[:-1]), widths[-1]], style=style, hAlign="LEFT")

    def rows(self, charts: Sequence[SheetChart]) -> list[Flowable]:
        """Each chart in turn goes where it adds the least height: below a chart, beside one, or into a new row."""
        rows: list[list[list[SheetChart]]] = []
        for chart in charts:
            ways = [(self.taken([self.row([[chart]])]), len(rows), [[chart]])]
            for at, stacks in enumerate(rows):
                before = self.taken([self.row(stacks)])
                below = ([[*each, chart] if each is stack else each for each in stacks] for stack in stacks)
                fitting = (each for each in ([*stacks, [chart]], *below) if self.row_width(each) <= self.width)
                ways += [(max(self.taken([self.row(each)]) - before, 0), at, each) for each in fitting]
            _, at, stacks = min(ways, key=lambda way: (round(way[0]), way[1]))
            rows[at : at + 1] = [stacks]
        return [self.row(stacks) for stacks in rows]

    def side(self, sheet: Sheet | None, charts: Sequence[SheetChart]) -> list[Flowable]:
        """These charts, amid the sheet's words if it is given."""
        if not sheet:
            return self.rows(charts)
        texts = [self.text(sheet.title, _BOLD, 1.7), self.text(sheet.description), self.text(sheet.strength)]
        texts += [self.text(step, number=number) for number, step in enumerate(sheet.instructions, 1)]
        spaced = [part for each in texts for part in (each, Spacer(0, 0.3 * self.size))]
        return [*spaced, *self.rows(charts), Spacer(0, self.size), self.text(sheet.rules_in_words, scale=0.9)]


def _fitted(page: _Page, sheet: Sheet | None, charts: Sequence[SheetChart]) -> tuple[float, list[Flowable]]:
    """A side and the size of its type. If even the least is too large, the side runs on to further pages."""
    for size in _SIZES:
        page = page._replace(size=size)
        if size == _SIZES[-1] or all(page.least_width(each) <= page.width for each in charts):
            parts = page.side(sheet, charts)
            if page.taken(parts) <= page.height:
                break
    return size, [KeepInFrame(page.width, page.height, [x], mode="shrink") if _exceeds(x, page) else x for x in parts]


def _exceeds(part: Flowable, page: _Page) -> bool:
    width, height = part.wrap(page.width, page.height)
    return isinstance(part, Table) and (width > page.width + 1 or height > page.height)


def sheet_pdf(sheet: Sheet, paper: Paper) -> bytes:
    _fonts()
    width, height = (each - 2 * _MARGIN for each in _PAGES[paper])
    page, (front, back) = _Page(width, height, 0), sheet.sides()
    size, parts = _fitted(page, sheet, front)
    if size < _EASY_SIZE and not back:
        front, back = front[:2], front[2:]
        _, parts = _fitted(page, sheet, front)
    if back:
        parts += [PageBreak(), *_fitted(page, None, back)[1]]
    file, template = BytesIO(), PageTemplate(frames=[Frame(_MARGIN, _MARGIN, width, height, 0, 0, 0, 0)])
    about: Any = {"title": sheet.title, "author": "", "creator": "farkle-lab", "initialFontName": _PLAIN}
    BaseDocTemplate(file, pagesize=_PAGES[paper], pageTemplates=[template], invariant=True, **about).build(parts)
    return file.getvalue()
