"""The review of the game that was just played: `farkle review` on its log, in a sheet above the page."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from nicegui import ui

from engine.farkle.die import DiceSet
from engine.farkle.rules import Rules, Setup
from evolve.analysis.review import text
from evolve.analysis.review.results import PlayerReview, Review
from evolve.analysis.review.summary import course
from evolve.commands import review
from evolve.games.farkle.log_rows import Noted, log_rows
from evolve.lab.charts import Chart, Legend, course_chart
from evolve.lab.lines import Line, path_word
from evolve.lab.reproduce import dice_words
from evolve.lab.running import Ran, jobs_of, run_job
from evolve.lab.tab_state import Lab
from evolve.lab.widgets import CommandLine, Notice, box, button, download_csv, heading, icon_button, sheet, table
from evolve.lab.work import Work
from evolve.output.csv_file import write_csv
from evolve.plots.data import Course
from evolve.runs.session import Session, Watcher
from evolve.settings.overrides import override
from evolve.settings.rules import rules_words, setup_fields

_FILE = "game.csv"
_NO_LUCK = "Luck and the course of the game are shown when every throw of every player is known, with no correction."


class Reviewed(NamedTuple):
    """One game. Its players' `names` and `sets` are in the same order."""

    throws: Sequence[Noted]
    rules: Rules
    names: Sequence[str]
    sets: Sequence[DiceSet]


def review_line(game: Reviewed, own: str | None, seed: int) -> Line:
    """The log names the dice. The settings define those that the catalogue and the `own` dice file lack."""
    by_name = dict(zip(game.names, game.sets, strict=True))
    order = dict.fromkeys([*(each.about["player"] for each in game.throws), *game.names])
    sets = [by_name[name] for name in order] if any(game.sets) else []
    words = *rules_words(setup_fields(Setup(game.rules))), *dice_words(game.rules, *sets)
    dice_file = path_word(Path(own)) if own and sets else None
    return Line.of("review", {"log": _FILE, "seed": seed, "dice_file": dice_file}, *words)


def _review(job: review.Job, session: Session) -> tuple[Review, list[Course]]:
    found = review.priced_games(job, session)
    return review.review_of(job, found, session), list(map(course, found.whole))


def _run(lab: Lab, game: Reviewed, line: Line, watcher: Watcher) -> Ran[tuple[Review, list[Course]]]:
    with tempfile.TemporaryDirectory(dir=lab.scratch) as folder:
        log = write_csv(Path(folder) / _FILE, log_rows(game.throws, game.rules), "comma")
        (job,) = jobs_of(lab.settings.root, line._replace(words=(override("log", log), *line.words[1:])), watcher)
    return run_job(_review, job, watcher)


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]], **layout: Any) -> ui.table:
    return table(list(map(str.capitalize, columns)), rows, **layout).props("wrap-cells")


def _draw_player(player: PlayerReview) -> None:
    heading(player.name)
    if player.worst:
        _table(*text.worst_moves(player), left=3, stacked=True).classes("worst")
    else:
        ui.label("No move was found to give anything away.")
    for habit in player.habits:
        ui.label(f"A habit: {text.habit_text(habit)}.")
    with ui.expansion("The persona that fits these moves").props("dense"):
        for each in text.fit(player):
            if isinstance(each, str):
                ui.label(each)
            else:
                _table(*each)


def _draw(result: Review, courses: Sequence[Course], names: Sequence[str]) -> None:
    ui.label(" ".join(text.about_costs(result))).classes("hint")
    _table(*text.costs(result), stacked=True).classes("review-costs")
    for each in courses:
        heading("Win chances")
        Legend().show(names)
        Chart("Each player's win chance through the game").draw(course_chart(each, names))
    if result.outcomes:
        heading(text.LUCK_AND_PLAY)
        ui.label(text.ABOUT_LUCK).classes("hint")
        rows = [[each.player, *text.account_cells(each.account)] for each in result.outcomes]
        _table(["player", *text.ACCOUNT], rows).classes("review-luck")
    else:
        ui.label(_NO_LUCK).classes("hint")
    for player in (each for each in result.players if each.decisions):
        _draw_player(player)


async def open_review(lab: Lab, game: Reviewed, seed: int) -> None:
    line = review_line(game, lab.settings.dice_file, seed)
    with sheet("Review of this game", "review-sheet") as dialog:
        icon_button("Close the review", "close", dialog.close).classes("close")
        work, notes, body = Work(), Notice(), box("stack")
        CommandLine(line)
        with box("toolbar"):
            rows = log_rows(game.throws, game.rules)
            button(f"Save {_FILE}", "download", partial(download_csv, _FILE, rows, lab.settings.csv))
            box("gap")
            button("Done", "check", dialog.close, main=True)
    dialog.on_value_change(work.cancel)
    if found := await work.run(partial(_run, lab, game, line), task="Reviewing"):
        notes.show(*found.notes)
        with body:
            _draw(*found.result, game.names)
