"""A persona's strategy card, fit to be printed."""

from typing import Any

from nicegui import ui

from evolve.lab.pickers import PersonaPicker
from evolve.lab.reproduce import card_line
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import Command, box, button, heading, island, quiet_button, table
from evolve.lab.work import Work
from evolve.output.strategy_card import Card, sides, strategy_card
from evolve.runs.session import Watcher
from evolve.settings.players import check_playable


class CardView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab = tab
        with box("toolbar top-aligned"):
            self._picker = PersonaPicker(tab, "Persona", tab.players[0], lambda name: tab.changed.emit())
            button("Print", "print", lambda: ui.run_javascript("window.print()"), main=True)
        self._work = Work()
        self._again = quiet_button("Write the card", "refresh", self._update)
        self._sheet = island("panel sheet", "article")
        self._command = Command()
        self._drawn: object = None
        tab.changed.subscribe(self._update)
        ui.timer(0, self._update, once=True)

    async def _update(self) -> None:
        setup, entry = wanted = self._tab.setup, self._tab.entries[self._picker.name]
        if wanted == self._drawn:
            return
        self._drawn = wanted
        self._again.set_visibility(False)

        def write(watcher: Watcher) -> Card:
            check_playable([entry.player], setup.rules, exact=False)
            return strategy_card(entry.player, setup)

        card = await self._work.run(write)
        if wanted != self._drawn or self._sheet.is_deleted:
            return
        self._drawn = wanted if card else None
        self._again.set_visibility(not card and not self._work.problem.text)
        self._sheet.set_visibility(bool(card))
        self._command.show(card_line(setup, entry) if card else "")
        if card:
            with self._sheet.clear():
                _draw(card)


def _draw(card: Card) -> None:
    heading(f"How to play like {card['name']}", "title")
    ui.label(card["description"]).classes("lead")
    with box("steps", "ol"):
        for step in card["instructions"]:
            with box(tag="li"):
                ui.label(step)
    front, back = sides(card)
    _draw_charts(front, "front")
    ui.label(card["rules_in_words"]).classes("hint")
    if back:
        _draw_charts(back, "back")


def _draw_charts(charts: list[dict[str, Any]], side: str) -> None:
    with box(f"sheet-tables {side}"):
        for chart in charts:
            with box():
                heading(chart["title"])
                table(chart["columns"], chart["rows"])
