"""The report on `playtest`: all of one run, or how the main figures go over a sweep."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from engine.statistics import Estimate
from evolve.analysis.playtest.findings import not_looked_for
from evolve.analysis.playtest.result import Playtest, amount_text
from evolve.analysis.playtest.topics import Topic, answer, topics
from evolve.games.watching import FAVOURITE, MOST_DECISIONS, MOST_TURNS
from evolve.output.words import listed
from evolve.plots.data import Panel
from evolve.plots.kinds import interval_figure, panel_figures
from evolve.report.charts import chart, share_chart
from evolve.report.follow_up import FollowUp, Work
from evolve.report.outline import Outline
from evolve.report.parts import Picture, Section, Table, pictures
from evolve.report.study import METRIC, SHARE, Observation, Study
from evolve.report.tables import by_setting, share_table, wide
from evolve.report.words import any_of, counted


def _only(study: Study[Playtest]) -> Playtest | None:
    return next(iter(study.results.values())) if len(study.results) == 1 else None


def _section(topic: Topic, folder: Path) -> Section:
    sheet, drawn = topic.sheet, list[Picture]()
    if figure := topic.figure:
        path, data = folder / f"{figure.name}.png", figure.data
        if isinstance(data, Panel):
            legend = {each.name: each.look for each in data.lines if each.name}
            drawn = pictures(panel_figures(path, [data], figure.label, legend), figure.caption)
        else:
            rows = [(name if "\n" in name else textwrap.fill(name, 24), share, True) for name, share in data]
            drawn = [Picture(interval_figure(path, rows, figure.label, "", figure.levels), figure.caption)]
    table = Table(topic.name, sheet.caption, pd.DataFrame(sheet.rows, columns=sheet.columns), sheet.stub)
    return Section(topic.title, topic.text, [table], drawn)


def _sections(study: Study[Playtest], folder: Path) -> Iterator[Section]:
    if result := _only(study):
        yield from (_section(each, folder) for each in topics(result))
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
        yield from answer(result)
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
