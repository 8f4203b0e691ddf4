"""What one playtest says, topic by topic. The report and the lab only draw it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.analysis.playtest import result as playtest
from evolve.analysis.playtest.findings import not_looked_for
from evolve.analysis.playtest.result import MOST_MOVES, Playtest, Sheet
from evolve.output.words import listed
from evolve.plots.data import Line, Panel, line_style, scaled, short

_BARS = " Bars are 95% intervals."


class Figure(NamedTuple):
    name: str  # of its file
    data: Panel | Sequence[tuple[str, Estimate]]  # lines, or rows of shares
    label: str  # of the shares' axis
    caption: str
    levels: Sequence[float] = ()  # that cross the rows


class Topic(NamedTuple):
    name: str  # of its table's file
    title: str
    sheet: Sheet
    figure: Figure | None = None
    text: str = ""


def answer(result: Playtest) -> Iterator[str]:
    """The flaws, or that none was found."""
    missed = not_looked_for(result)
    none = f"The playtest finds {'none of the flaws that it looked for' if missed else 'no flaw'}."
    yield from result.findings[: len(result.flaws)] or [none]
    yield from [f"The playtest did not look for {listed(missed, last='or')}."] if missed else []


def _line(name: str, places: list[float], shares: list[Estimate], index: int = 0) -> Line:
    values, *ends = scaled(shares)
    return Line(name, places, values, line_style(index), bars=ends)


def _fairness(result: Playtest) -> Topic:
    levels, seats = result.levels, len(result.seat_shares)
    lines = [
        _line(f"seat {seat + 1}", [at + 0.3 * ((seat + 0.5) / seats - 0.5) for at in range(len(levels))], [*own], seat)
        for seat, own in enumerate(zip(*(each.shares for each in levels), strict=True))
    ]
    panel = Panel(lines, "the bot in every seat", ticks=[each.name for each in levels], even=[result.even])
    caption = f"Each seat's win share, from the weakest bot to the strongest. The dashed level is even.{_BARS}"
    figure = Figure("fairness", panel, "win share (%)", caption)
    return Topic("fairness", "Fairness", playtest.fairness_sheet(result), figure)


def _skill(result: Playtest) -> Topic:
    rows = [(f"{short(x.stronger)}\nagainst {short(x.weaker, 16)}", x.win_share) for x in result.rungs]
    text = "An upset is a game that a lower bot wins alone."
    if len(result.seat_shares) > 2:
        text += " The higher bot has one seat and the lower one all others, and it must lead a given one of those."
    caption = f"What each bot wins against a lower one. The dashed line is even.{_BARS}"
    figure = Figure("skill", rows, "win share (%)", caption, [result.even])
    return Topic("skill", "Skill and luck", playtest.skill_sheet(result), figure, text)


def _pace(result: Playtest) -> Topic:
    if not result.watched:
        return Topic("pace", "Pace", playtest.pace_sheet(result))
    moments = result.watched.moments
    line = _line("", [100 * each.played for each in moments], [each.favourite_share for each in moments])
    panel = Panel([line], "turns played (%)", even=[result.even, 1])
    caption = "What the seat that is most likely to win by then goes on to win. The sooner this nears 100%, the sooner "
    figure = Figure("drama", panel, "the favourite's win share (%)", f"{caption}the winner is known.{_BARS}")
    return Topic("pace", "Pace and drama", playtest.pace_sheet(result), figure)


def topics(result: Playtest) -> Iterator[Topic]:
    yield _fairness(result)
    yield from [_skill(result)] if result.rungs else []
    yield _pace(result)
    if result.watched and (moves := result.watched.moves[:MOST_MOVES]):
        rows, sheet = [(short(each.move, 44), each.made) for each in moves], playtest.moves_sheet(result)
        figure = Figure("moves", rows, "made when on offer (%)", sheet.caption + _BARS, [0, 1])
        yield Topic("moves", "Choices", sheet, figure)
