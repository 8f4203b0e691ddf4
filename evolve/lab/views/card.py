"""A persona's strategy card, fit to be printed."""

from typing import Any

from nicegui import ui

from evolve.analysis.strategy_card import Card, sides, strategy_card, strongest_card
from evolve.games.farkle.solutions import Solutions
from evolve.lab.dice_picker import DicePicker
from evolve.lab.pickers import PersonaPicker
from evolve.lab.reproduce import card_line
from evolve.lab.tab_state import Lab, TabState, given
from evolve.lab.widgets import Command, box, button, heading, island, quiet_button, table
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.players import check_playable

_MOST_ROWS = 45  # of several tables, one below the other on a page


class CardView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab, self._name = tab, tab.kept("card.persona", tab.players[0])
        self._outputs = lab.settings.root
        with box("toolbar top-aligned"):
            self._picker = PersonaPicker(tab, "Persona", self._name.value, self._choose, seat=0)
            with self._picker.box:
                DicePicker(tab, 0, "Player 1", lambda: tab.entries[self._name.value].player.persona.dice)
            button("Strongest", "emoji_events", self._choose_strongest)
            button("Print", "print", lambda: ui.run_javascript("window.print()"), main=True)
        self._work = Work()
        self._again = quiet_button("Write the card", "refresh", self._update)
        self._sheet = island("panel sheet", "article")
        self._command = Command()
        self._drawn: object = None
        tab.changed.subscribe(self._update)
        ui.timer(0, self._update, once=True)

    def _choose(self, name: str) -> None:
        self._name.set(name)
        self._tab.changed.emit()

    async def _choose_strongest(self) -> None:
        tab = self._tab
        setup, players = tab.setup, [given(each.player, tab.chosen_dice(0)) for each in tab.entries.values()]
        card = await self._work.run(lambda watcher: strongest_card(players, setup, Solutions(self._outputs, watcher)))
        if card and not self._sheet.is_deleted:
            self._picker.show(card["name"])
            self._choose(card["name"])

    async def _update(self) -> None:
        tab = self._tab
        setup, entry, dice = wanted = tab.setup, tab.entries[self._name.value], tab.chosen_dice(0)
        if wanted == self._drawn:
            return
        self._drawn = wanted
        self._again.set_visibility(False)

        def write(watcher: Watcher) -> Card:
            check_playable([player := given(entry.player, dice)], setup.rules, exact=False)
            return strategy_card(player, setup, Solutions(self._outputs, watcher))

        def hide() -> None:
            """Once the work proves slow, the card from before goes: it would be taken for the new one."""
            self._sheet.set_visibility(False)
            self._command.show("")

        card = await self._work.run(write, hide)
        if wanted != self._drawn or self._sheet.is_deleted:
            return
        self._drawn = wanted if card else None
        self._again.set_visibility(not card and not self._work.problem.text)
        self._sheet.set_visibility(bool(card))
        self._command.show(card_line(setup, entry, [dice]) if card else "")
        if card:
            with self._sheet.clear():
                _draw(card)


def _draw(card: Card) -> None:
    heading(f"How to play like {card['name']}", "title")
    ui.label(card["description"]).classes("lead")
    ui.label(card["strength"]).classes("strength")
    with box("steps", "ol"):
        for step in card["instructions"]:
            with box(tag="li"):
                ui.label(step)
    front, back = sides(card)
    _draw_charts(front, "front")
    ui.label(card["rules_in_words"]).classes("hint")
    if back:
        is_long = back[1:] and sum(len(chart["rows"]) for chart in back) > _MOST_ROWS
        _draw_charts(back, "back side-by-side" if is_long else "back")


def _draw_charts(charts: list[dict[str, Any]], side: str) -> None:
    with box(f"sheet-tables {side}"):
        for chart in charts:
            with box():
                heading(chart["title"])
                table(chart["columns"], chart["rows"])
