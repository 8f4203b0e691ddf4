"""A persona's strategy card, fit to be printed."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nicegui import ui

from engine.farkle.rules import Setup
from evolve.analysis.sheet import Paper, Sheet, SheetChart
from evolve.analysis.sheet_pdf import sheet_pdf
from evolve.commands import card
from evolve.files.persona_file import Player
from evolve.files.write import file_name
from evolve.lab.dice_picker import DicePicker
from evolve.lab.lines import Line
from evolve.lab.pickers import PersonaPicker
from evolve.lab.reproduce import card_line
from evolve.lab.running import run_job, settings_of
from evolve.lab.tab_state import Lab, TabState, given
from evolve.lab.widgets import CommandLine, box, button, heading, island, quiet_button, table
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.players import check_playable

_PAPERS: dict[str, Paper] = {"A4": "a4", "Letter": "letter"}


def strongest_sheet(outputs: Path, setup: Setup, players: list[Player], watcher: Watcher) -> Sheet:
    """The card of one player, or the strongest of several."""
    if named := players[0].name if len(players) == 1 else None:
        check_playable(players, setup.rules, exact=False)
    return run_job(card.run, card.Job(settings_of("card", outputs, setup, persona=named), players), watcher).result


class CardView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab, self._name = tab, tab.kept("card.persona", tab.players[0])
        self._outputs = lab.settings.root
        with box("toolbar top-aligned"):
            self._picker = PersonaPicker(tab, "Persona", self._name.value, self._choose, seat=0)
            with self._picker.box:
                DicePicker(tab, 0, "Player 1", lambda: tab.entries[self._name.value].player.persona.dice)
            button("Strongest", "emoji_events", self._choose_strongest)
            self._prints = [
                button(f"Print on {name}", "print", partial(self._download, paper)) for name, paper in _PAPERS.items()
            ]
        self._work = Work()
        self._again = quiet_button("Write the card", "refresh", self._update)
        self._sheet = island("panel sheet", "article")
        self._command = CommandLine()
        self._drawn: object = None
        self._show(None)
        tab.changed.subscribe(self._update)
        ui.timer(0, self._update, once=True)

    def _choose(self, name: str) -> None:
        self._name.set(name)
        self._tab.changed.emit()

    async def _choose_strongest(self) -> None:
        tab = self._tab
        setup, players = tab.setup, [given(each.player, tab.chosen_dice(0)) for each in tab.entries.values()]
        sheet = await self._work.run(partial(strongest_sheet, self._outputs, setup, players))
        if sheet and not self._sheet.is_deleted:
            self._picker.show(sheet.name)
            self._choose(sheet.name)

    def _show(self, sheet: Sheet | None, line: Line | str = "") -> None:
        self._shown = sheet
        self._sheet.set_visibility(bool(sheet))
        self._command.show(line)
        for each in self._prints:
            each.set_enabled(bool(sheet))
        if sheet:
            with self._sheet.clear():
                _draw(sheet)

    def _download(self, paper: Paper) -> None:
        if sheet := self._shown:
            ui.download.content(sheet_pdf(sheet, paper), f"{file_name(sheet.name)}.pdf", "application/pdf")

    async def _update(self) -> None:
        tab = self._tab
        setup, entry, dice = wanted = tab.setup, tab.entries[self._name.value], tab.chosen_dice(0)
        if wanted == self._drawn:
            return
        self._drawn = wanted
        self._again.set_visibility(False)
        # Once the work proves slow, the card from before goes: it would be taken for the new one.
        hide = partial(self._show, None)
        sheet = await self._work.run(partial(strongest_sheet, self._outputs, setup, [given(entry.player, dice)]), hide)
        if wanted != self._drawn or self._sheet.is_deleted:
            return
        self._drawn = wanted if sheet else None
        self._again.set_visibility(not sheet and not self._work.problem.text)
        self._show(sheet, card_line(setup, entry, [dice]) if sheet else "")


def _draw(sheet: Sheet) -> None:
    heading(sheet.title, "title")
    ui.label(sheet.description).classes("lead")
    ui.label(sheet.strength).classes("strength")
    with box("steps", "ol"):
        for step in sheet.instructions:
            with box(tag="li"):
                ui.label(step)
    front, back = sheet.sides()
    _draw_charts(front, "front")
    ui.label(sheet.rules_in_words).classes("hint")
    if back:
        _draw_charts(back, "back")


def _draw_charts(charts: Sequence[SheetChart], side: str) -> None:
    with box(f"sheet-tables {side}"):
        for chart in charts:
            with box():
                heading(chart.title)
                table(chart.columns, chart.rows)
