"""The frame of a page: its tabs, and the view that is shown."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from nicegui import Event, ui

from evolve.lab.changes import VIEW
from evolve.lab.memory import Memory
from evolve.lab.widgets import Notice, box, clear_mishap, island

# How long a tab may be out of touch before its work is cancelled. Its page is then built anew from its memory.
RECONNECT_SECONDS = 20
_FORGOTTEN = "The lab was restarted, so this tab's settings, uploads and games could not be kept."
# The browser's own storage outlives the lab, and so tells a tab that was forgotten from a new one.
_WAS_HERE = "const wasHere = 'farkleLab' in sessionStorage; sessionStorage.farkleLab = 1; return wasHere"


class Frame(ABC):
    """`titles` has those of its views by their names, the usual one first. A subclass fills `frame`."""

    def __init__(self, title: str, titles: Mapping[str, str], navigated: Event[str]) -> None:
        self.memory, self._names, self._shown = Memory(), list(titles), ""
        self._built: dict[str, ui.element] = {}
        with box("top", "header"):
            with box("brand"):
                box("die face-5")
                ui.label(title)
            with ui.tabs() as self._tabs:
                for name, own in titles.items():
                    ui.tab(name, own)
            self._tabs.on_value_change(lambda event: self.go_to(str(event.value)))
            self._tabs.props("no-caps dense align=left indicator-color=amber-5")
        self._lost = Notice().classes("lost")
        with box("frame") as self.frame:
            self.above, self.side, self._main = box("odds-place"), box("side panel", "aside"), box("main")
        navigated.subscribe(self.open)

    @abstractmethod
    def build(self, name: str) -> None:
        """Draw a view."""

    @abstractmethod
    def arrange(self, name: str) -> None:
        """Fit the shared parts to the view that is now shown."""

    def fold(self) -> None:
        self.side.classes(toggle="unfolded")

    async def report_losses(self) -> None:
        if await ui.run_javascript(_WAS_HERE, timeout=RECONNECT_SECONDS) and self.memory.is_new:
            self._lost.show(_FORGOTTEN)

    def go_to(self, name: str) -> None:
        """Show another view, from which Back returns to this one."""
        if name != self._shown:
            ui.navigate.history.push(f"/?view={name}")
            self._lost.show()
            clear_mishap()
            self.open(name)

    def open(self, view: str | None) -> None:
        """Show a view. It is built when first opened, and keeps its state while another is shown."""
        self._shown = self._tabs.value = name = view if view and view in self._names else self._names[0]
        if name not in self._built:
            with self._main, island(f"{VIEW} {name}-view") as self._built[name]:
                self.build(name)
        for each, built in self._built.items():
            built.set_visibility(each == name)
        self.arrange(name)
        ui.run_javascript("scrollTo(0, 0)")
