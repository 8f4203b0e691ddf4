"""Many games between the players, with the win rates as they settle."""

import uuid
from collections.abc import Iterator
from functools import partial

from nicegui import ui

from evolve.commands.match import summary_row
from evolve.files.dice_lists import dice_ids
from evolve.files.names import set_words
from evolve.games.farkle.summary import unfinished_note
from evolve.games.summary import ALL_PLAYERS, MatchResult
from evolve.lab.charts import Chart, Legend, win_rate_chart
from evolve.lab.guard import Guard
from evolve.lab.matches import Batch, rate_names
from evolve.lab.memory import Kept
from evolve.lab.reproduce import matchup_line
from evolve.lab.rules_sheet import Caption
from evolve.lab.tab_state import Lab, Matchup, TabState
from evolve.lab.widgets import CommandLine, Notice, WholeNumber, box, button, download_csv, monitor, panel
from evolve.lab.work import Work
from evolve.output.terminal import percent, share_text
from evolve.settings.common import MOST_GAMES

_MOST_ROWS = 10_000_000  # about 1 GB


class _Rate:
    """One player's figure, with its interval."""

    def __init__(self, number: int) -> None:
        self._number, self._figure = number, monitor(f"Player {number} wins", f"p{number}")
        assert self._figure.parent_slot
        with self._figure.parent_slot.parent as self._box:
            self._name = next(each for each in self._box if isinstance(each, ui.label))
            self._interval = ui.label().classes("hint")

    def show(self, table_size: int, result: MatchResult | None) -> None:
        self._box.set_visibility(self._number <= table_size)
        self._name.text = f"Player {self._number} {'wins' if table_size == 2 else 'win share'}"
        self._figure.text, self._interval.text = "–", ""
        if result and self._number <= table_size:
            value, low, high, _ = result.share(rate_names(table_size)[self._number - 1])
            self._figure.text, self._interval.text = percent(value), f"{100 * low:.2f} to {percent(high)}"


def _about(matchup: Matchup, result: MatchResult, has_exact: bool) -> Iterator[str]:
    if result.over_all_seats:
        yield f"Over all seats, {matchup.names[0]} has a win share of {share_text(result.over_all_seats)}."
    for name, player in zip(matchup.names, matchup.players, strict=True):
        if dice := player.persona.dice:
            yield f"The dice of {name} are {set_words(dice_ids(dice, 0))}."
    yield f"The bands are 95% intervals{', and the dashed lines are the exact chances' if has_exact else ''}."
    if (size := len(matchup.entries)) > 2:
        yield f"Equal leaders split a win, and an even share is {percent(1 / size)}."


class BatchView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._tab = lab, tab
        self._batch: Kept[Batch | None] = tab.kept("batch.result", None)
        self._result: MatchResult | None = None  # of the games that are shown
        self._games_file = lab.scratch / f"{uuid.uuid4().hex}.csv"  # each export takes the place of the last
        ui.context.client.on_delete(lambda: self._games_file.unlink(missing_ok=True))
        with box("toolbar"):
            self._games = WholeNumber("Games", lab.settings.games, 1, MOST_GAMES)
            self._games.field.on("keydown.enter", self._run)
            tab.keep("batch.games", self._games.field)
            run = button("Run games", "play_arrow", self._run, main=True)
            box("gap")
            self._exports = [
                button("Export CSV", "download", self._download_summary),
                button("Export every game", "download", self._download_games),
            ]
        self._guard = Guard(tab, self._games)
        self._guard.holds(run, *self._exports)
        self._work, self._every_game, self._notes = Work(), CommandLine(lead="Write every game"), Notice()
        with box("monitors"):
            self._rates = [_Rate(number) for number in range(1, len(ALL_PLAYERS) + 1)]
            names = ("Draws", "Games", "Total turns", "Total farkles", "Farkles a game")
            self._figures = [monitor(name) for name in names]
        with panel("Cumulative win rate", "rate-panel"):
            self._caption = Caption()
            self._empty = ui.label("Run some games to see the win rates settle.").classes("empty")
            self._legend, self._chart = Legend(), Chart("The players' win rates over the batch")
        self._command = CommandLine()
        self._draw()
        tab.changed.subscribe(self._follow_settings)
        tab.on_hand_over("batch", self._run)
        tab.odds_found.subscribe(self._add_exact)

    async def _run(self) -> None:
        if self._guard.refuses or (games := self._games.value) is None:
            return
        self._batch.set(batch := Batch(self._lab.settings.root, self._tab.matchup, self._tab.seed, games))
        self._every_game.show(None)
        self._draw()
        await self._work.run(batch.play, self._draw)
        if batch is self._batch.value and not self._chart.is_deleted:
            self._draw()

    def _follow_settings(self) -> None:
        self._work.problem.show()  # it was about the settings before
        if self._result:
            self._note()
        else:
            self._draw()

    def _add_exact(self, matchup: Matchup) -> None:
        if (batch := self._batch.value) and batch.matchup == matchup:
            self._draw()

    def _draw(self) -> None:
        batch = self._batch.value
        shown = batch.so_far if batch else None
        result = self._result = shown.result if shown else None
        self._empty.set_visibility(not shown)
        self._chart.set_visibility(bool(shown))
        self._legend.show(batch.matchup.names if batch and shown else ())
        for each in self._exports:
            each.set_enabled(bool(shown) and not self._work.is_busy)
        self._note()
        size = (batch.matchup.setup if batch and shown else self._tab.setup).rules.players
        for rate in self._rates:
            rate.show(size, result)
        if not batch or not shown or not result:
            for label in self._figures:
                label.text = "–"
            self._caption.show(None)
            self._command.show("")
            return
        summary = result.summary
        counts = [f"{summary[key]:,}" for key in ("games", "turns", "farkles")]
        texts = [percent(summary["draw"]), *counts, f"{summary['farkles_per_game']:.2f}"]
        for figure, text in zip(self._figures, texts, strict=True):
            figure.text = text
        odds = self._tab.odds.get(batch.matchup)  # which the panel above works out
        exact = [odds.summary[key] for key in rate_names(size)] if odds else None
        self._caption.show(batch.matchup.setup, *_about(batch.matchup, result, bool(exact)))
        self._chart.draw(win_rate_chart(batch.matchup.names, shown.marks, batch.games, exact))
        # A batch that was cancelled is the start of the whole one, and so a shorter batch of the same seed.
        self._command.show(matchup_line("match", batch.matchup, games=summary["games"], seed=batch.seed))

    def _note(self) -> None:
        batch, notes = self._batch.value, []
        if batch and self._result:
            notes += unfinished_note(batch.matchup.names, self._result.summary, batch.matchup.setup)
            if (played := self._result.summary["games"]) < batch.games and not (self._work.is_busy or notes):
                notes.append(f"This batch was stopped after {played:,} of its {batch.games:,} games.")
            if (batch.matchup, batch.seed) != (self._tab.matchup, self._tab.seed):
                notes.append("The settings have changed since this batch. Press Run games to use the new ones.")
        self._notes.show(*notes)

    def _download_summary(self) -> None:
        if self._batch.value and self._result:
            download_csv("summary.csv", [summary_row(self._batch.value.job, self._result)], self._lab.settings.csv)

    async def _download_games(self) -> None:
        if not ((batch := self._batch.value) and self._result):
            return
        if (games := self._result.summary["games"]) > _MOST_ROWS:
            self._work.problem.show(f"A download holds at most {_MOST_ROWS:,} games. This command writes them all.")
            self._every_game.show(matchup_line("match", batch.matchup, games=games, seed=batch.seed, per_game=True))
        elif await self._work.run(partial(batch.write_games, games, self._games_file, self._lab.settings.csv)):
            ui.download.file(self._games_file, "games.csv", "text/csv")
        if not self._chart.is_deleted:
            self._draw()
