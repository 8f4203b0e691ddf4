"""Who sits at the table in Play, and with which dice. The opponents are the tab's players from the second on."""

from collections.abc import Callable

from engine.farkle.rules import MOST_PLAYERS
from evolve.lab.dice_picker import DicePicker
from evolve.lab.pickers import SeatPicker
from evolve.lab.tab_state import TabState
from evolve.lab.widgets import box, button, panel, select

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Opponents:
    """`moved` is called when the viewer takes another seat. All other choices are the tab's."""

    def __init__(self, tab: TabState, moved: Callable[[], None]) -> None:
        self._tab, self._seats_made = tab, 2
        with box("toolbar top-aligned") as self.toolbar:
            SeatPicker(tab, "Opponent", 1)
            self._seat = tab.keep("play.seat", select("You play", dict(enumerate(SEATS)), 0).classes("short"))
            self._more = button("Players and dice", "groups", self._fold).classes("last")
        with panel(classes="opponents") as self._panel:
            with box("toolbar"):
                counts = list(range(2, MOST_PLAYERS + 1))
                self._count = select("Players", counts, len(tab.players), lambda to: tab.change_rules(players=to.value))
                self._count.classes("short")
                DicePicker(tab, 0, "You", own=tuple)
                DicePicker(tab, 1, "Opponent")
            self._others = box("others")
        self._fold()
        tab.changed.follow(self._follow)
        self._seat.on_value_change(moved)

    @property
    def seat(self) -> int:
        """The viewer's place in the order of play, from 0."""
        return min(int(self._seat.value), len(self._tab.players) - 1)

    def _fold(self) -> None:
        self._panel.set_visibility(not self._panel.visible)
        self._more.props["aria-expanded"] = str(self._panel.visible).lower()

    def _follow(self) -> None:
        tab, names = self._tab, self._tab.players
        for seat in range(self._seats_made, len(names)):
            with self._others, SeatPicker(tab, role := f"Opponent {seat}", seat).box:
                DicePicker(tab, seat, role)
            self._seats_made += 1
        self._count.value = len(names)
        if len(self._seat.options) != len(names):
            self._seat.set_options(dict(enumerate(SEATS[: len(names)])), value=self.seat)
