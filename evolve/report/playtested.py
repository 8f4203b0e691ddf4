"""The report on `playtest`: all of one run, or how the main figures go over a sweep."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from engine.statistics import Estimate
from evolve.analysis.playtest import result as playtest
from evolve.analysis.playtest.findings import not_looked_for
from evolve.analysis.playtest.result import MOST_MOVES, Playtest, Sheet, amount_text
from evolve.games.watching import FAVOURITE, MOST_DECISIONS, MOST_TURNS
from evolve.output.words import listed
from evolve.plots.data import Line, Panel, line_style, scaled, short
from evolve.plots.kinds import interval_figure, panel_figures
from evolve.report.charts import chart, share_chart
from evolve.report.follow_up import FollowUp, Work
from evolve.report.outline import Outline
from evolve.report.parts import Picture, Section, Table, pictures
from evolve.report.study import METRIC, SHARE, Observation, Study
from evolve.report.tables import by_setting, share_table, wide
from evolve.report.words import any_of, counted

_BARS = " Bars are 95% intervals."


def _only(study: Study[Playtest]) -> Playtest | None:
    return next(iter(study.results.values())) if len(study.results) == 1 else None


def _table(name: str, sheet: Sheet) -> Table:
    return Table(name, sheet.caption, pd.DataFrame(sheet.rows, columns=sheet.columns), sheet.stub)


def _line(name: str, places: list[float], shares: list[Estimate], index: int = 0) -> Line:
    values, *ends = scaled(shares)
    return Line(name, places, values, line_style(index), bars=ends)


def _fairness(result: Playtest, folder: Path) -> Section:
    levels, seats = result.levels, len(result.seat_shares)
    lines = [
        _line(f"seat {seat + 1}", [at + 0.3 * ((seat + 0.5) / seats - 0.5) for at in range(len(levels))], [*own], seat)
        for seat, own in enumerate(zip(*(each.shares for each in levels), strict=True))
    ]
    panel = Panel(lines, "the bot in every seat", ticks=[each.name for each in levels], even=[result.even])
    drawn = panel_figures(folder / "fairness.png", [panel], "win share (%)", {each.name: each.look for each in lines})
    caption = f"Each seat's win share, from the weakest bot to the strongest. The dashed level is even.{_BARS}"
    return Section("Fairness", "", [_table("fairness", playtest.fairness_sheet(result))], pictures(drawn, caption))


def _skill(result: Playtest, folder: Path) -> Section:
    rows = [(f"{short(x.stronger)}\nagainst {short(x.weaker, 16)}", x.win_share, True) for x in result.rungs]
    drawn = interval_figure(folder / "skill.png", rows, "win share (%)", "", [result.even])
    text = "An upset is a game that a lower bot wins alone."
    if len(result.seat_shares) > 2:
        text += " The higher bot has one seat and the lower one all others, and it must lead a given one of those."
    picture = Picture(drawn, f"What each bot wins against a lower one. The dashed line is even.{_BARS}")
    return Section("Skill and luck", text, [_table("skill", playtest.skill_sheet(result))], [picture])


def _pace(result: Playtest, folder: Path) -> Section:
    table = _table("pace", playtest.pace_sheet(result))
    if not result.watched:
        return Section("Pace", "", [table])
    moments = result.watched.moments
    line = _line("", [100 * each.played for each in moments], [each.favourite_share for each in moments])
    panel = Panel([line], "turns played (%)", even=[result.even, 1])
    drawn = panel_figures(folder / "drama.png", [panel], "the favourite's win share (%)", {})
    caption = "What the seat that is most likely to win by then goes on to win. The sooner this nears 100%, the sooner "
    return Section("Pace and drama", "", [table], pictures(drawn, f"{caption}the winner is known.{_BARS}"))


def _choices(result: Playtest, folder: Path) -> Iterator[Section]:
    if result.watched and (moves := result.watched.moves[:MOST_MOVES]):
        rows = [(textwrap.fill(short(each.move, 44), 24), each.made, True) for each in moves]
        drawn = interval_figure(folder / "moves.png", rows, "made when on offer (%)", "", [0, 1])
        sheet = playtest.moves_sheet(result)
        yield Section("Choices", "", [_table("moves", sheet)], [Picture(drawn, sheet.caption + _BARS)])


def _sections(study: Study[Playtest], folder: Path) -> Iterator[Section]:
    if result := _only(study):
        yield _fairness(result, folder)
        yield from [_skill(result, folder)] if result.rungs else []
        yield _pace(result, folder)
        yield from _choices(result, folder)
        return
    if len(study.of(SHARE)):
        about = "What each bot wins against a lower one"
        rungs = share_table(study, SHARE, "skill", "bots", about)
        yield Section("Skill and luck", "", [rungs], share_chart(folder / "skill.png", study, SHARE, about))
    caption = f"The main figures{study.by}. Skill runs from 0 to 1, and shares are fractions."
    table = wide(study, METRIC, "figures", "figure", caption + study.intervals(METRIC, "After ± come the"))
    drawn = chart(folder / "figures.png", study, METRIC, "value", caption + study.intervals(METRIC, "Bars are"))
    yield Section("The main figures", "", [table], drawn)
    rows = [(run, own.seed, each) for run, own in study.results.items() for each in own.findings]
    cells = pd.DataFrame(rows, columns=["run", "seed", "finding"]).set_index("run")
    yield Section("Findings", "", [by_setting(study, "findings", "The findings of each run.", cells, 1)])


def _figures(study: Study[Playtest], run: str) -> Iterator[Observation]:
    result = study.results[run]
    implied = "seat2_share" if len(result.seat_shares) == 2 else None
    yield from ((METRIC, name, each) for name, each in result.figures.items() if name != implied)
    yield from ((SHARE, f"{each.stronger} against {each.weaker}", each.win_share) for each in result.rungs)


def _question(study: Study[Playtest]) -> str:
    names = {"Farkle" if each.game.is_farkle else each.name for each in study.results.values()}
    return study.question(f"How does {names.pop() if len(names) == 1 else 'each game'} play")


def _answer(study: Study[Playtest], found: FollowUp) -> Iterator[str]:
    if result := _only(study):
        missed = not_looked_for(result)
        none = f"The playtest finds {'none of the flaws that it looked for' if missed else 'no flaw'}."
        yield from result.findings[: len(result.flaws)] or [none]
        yield from [f"The playtest did not look for {listed(missed, last='or')}."] if missed else []
        return
    skills = study.of(METRIC).query("of == 'skill'").sort_values("value", kind="stable")
    ends = [
        amount_text(Estimate(row["value"], max(row["low"], 0), min(row["high"], 1)), 2)
        + study.for_place(row["setting"])[1:]
        for _, row in skills.iloc[[0, -1] if len(skills) else []].iterrows()
    ]
    if ends:
        span = f"is {ends[0]}" if len(skills) == 1 else f"goes from {' to '.join(ends)}"
        yield f"On a scale from 0 to 1, skill {span}."
    flawed, runs = sum(bool(each.flaws) for each in study.results.values()), counted(len(study.results), "run")
    gaps = Counter(listed(own, last="or") for each in study.results.values() if (own := not_looked_for(each)))
    none = f"None of the {runs} finds {'any of the flaws that it looked for' if gaps else 'a flaw'}."
    yield f"The playtest finds flaws in {flawed} of the {runs}." if flawed else none
    yield from (f"In {count} of the {runs}, the playtest did not look for {flaws}." for flaws, count in gaps.items())


def _remarks(study: Study[Playtest], work: Work) -> FollowUp:
    return FollowUp(remarks=result.findings[len(result.flaws) :] if (result := _only(study)) else [])


def _warnings(study: Study[Playtest]) -> Iterator[str]:
    if len(ends := {f"{x.levels[-1].name} against {x.levels[0].name}" for x in study.results.values()}) > 1:
        yield f"Not all runs measure skill between the same bots: they have {listed(sorted(ends))}."


def _methods(study: Study[Playtest], found: FollowUp) -> Iterator[str]:
    results = study.results.values()
    games = [x.games for own in results for x in own.levels] + [x.games for own in results for x in own.rungs]
    yield f"The ladder of bots is {'; or '.join(dict.fromkeys(listed(x.name for x in own.levels) for own in results))}."
    yield f"Its matches have {min(games):,} to {max(games):,} games, and shares without an interval are exact."
    yield "All seats share a game that did not end."
    yield "Skill is the strongest bot's win share against the weakest, scaled so that an even share is 0."
    if watched := [each.watched for each in results if each.watched]:
        yield (
            f"Drama and choices are from {any_of(each.watched_games for each in watched)} games of the strongest bot, "
            f"judged by {any_of(each.estimates for each in watched)}, at up to {MOST_TURNS} turns and {MOST_DECISIONS} "
            f"decisions of each. A seat has the lead once it is {FAVOURITE:g} times as likely to win as any other."
        )


PLAYTEST = Outline[Playtest](
    read=Playtest.from_json,
    game=lambda result: result.game,
    observe=_figures,
    question=_question,
    answer=_answer,
    follow_up=_remarks,
    warnings=_warnings,
    details=_sections,
    methods=_methods,
    seats="",
)
