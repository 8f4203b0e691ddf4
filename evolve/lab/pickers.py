"""Choosing a persona, or uploading one."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from nicegui import events, ui

from engine.errors import UserError
from evolve.files.text import MOST_BYTES
from evolve.lab.settings import CUSTOM, uploaded
from evolve.lab.tab_state import TabState, given
from evolve.lab.widgets import Mishap, Notice, box, clear_mishap, icon_button, island, select
from evolve.settings.players import origin_notes

Found = TypeVar("Found")
_ShowProblem = Callable[[str | UserError], None]


def choices(tab: TabState) -> dict[str, str]:
    return {name: entry.label for name, entry in tab.entries.items()}


def upload_button(tab: TabState, purpose: str, use: Callable[[str], Any], show_problem: _ShowProblem) -> None:
    """Add a button that uploads a persona. `use` gets its name, and `show_problem` any fault in the file."""
    file_button(purpose, lambda name, content: tab.add_entries(uploaded(name, content))[0], use, show_problem)


def file_button(
    purpose: str, read: Callable[[str, bytes], Found], use: Callable[[Found], Any], show_problem: _ShowProblem
) -> ui.button:
    """Add a button that uploads a file. `read` gets its name and content, and returns what `use` gets."""

    async def receive(event: events.UploadEventArguments) -> None:
        upload.reset()
        try:
            found = read(event.file.name, await event.file.read())
        except UserError as error:
            show_problem(error)
        else:
            clear_mishap()
            show_problem("")
            use(found)

    too_large = f"This file is larger than the limit of {MOST_BYTES:,} bytes. Such a file is a few lines of text."
    upload = ui.upload(
        auto_upload=True, max_file_size=MOST_BYTES, on_upload=receive, on_rejected=lambda: show_problem(too_large)
    ).style("display: none")
    # A browser opens its file dialog only from within the click itself.
    pick = f"() => getElement({upload.id}).$refs.qRef.pickFiles()"
    return icon_button(purpose, "upload_file").on("click", js_handler=pick)


def rules_picker(tab: TabState, name: str) -> None:
    """Add a list of the rules on offer, which shows those in play."""

    def chosen() -> None:
        if picker.value != tab.rule_sets.title:
            tab.choose_rules(picker.value)

    def follow() -> None:
        if (picker.options, picker.value) != (list(tab.rule_sets.listed), tab.rule_sets.title):
            picker.set_options(list(tab.rule_sets.listed), value=tab.rule_sets.title)

    picker = select(name, list(tab.rule_sets.listed), tab.rule_sets.title, chosen)
    tab.changed.subscribe(follow)


def run_link(run_id: str = "") -> ui.link:
    return ui.link("Open its run in MLflow", f"/mlflow/{run_id}", new_tab=True).classes("run-link")


class PersonaPicker:
    def __init__(
        self, tab: TabState, role: str, name: str, use: Callable[[str], Any], seat: int, describe: bool = False
    ) -> None:
        """The dice that were chosen for the `seat` count in what it says about the persona."""
        self._tab, self._use, self.name, self._seat = tab, use, name, seat
        with island("picker") as self.box:
            row, self._problem = box("field-row"), Mishap()
            with row:
                self._select = select(role, choices(tab), name, self._chosen)
                upload_button(tab, f"Upload a persona file as {role}", self._select.set_value, self._problem.show)
            self._about = ui.label().classes("hint") if describe else None
            self._origin, self._link = Notice(), run_link()
        tab.enlisted.subscribe(lambda: self._select.set_options(choices(tab)))
        tab.changed.follow(self._describe)

    def show(self, name: str) -> None:
        """Show a persona that was chosen elsewhere."""
        if name != self.name:
            self.name = self._select.value = name
            self._describe()

    def _chosen(self) -> None:
        if self._select.value != self.name:
            self.show(self._select.value)
            self._use(self.name)

    def _describe(self) -> None:
        entry, setup = self._tab.entries[self.name], self._tab.setup
        if self._about:
            # The sliders describe their own persona. Text that changed above them would move them under the hand.
            self._about.text = entry.player.persona.describe(setup.rules) if self.name != CUSTOM else ""
        self._origin.show(*origin_notes([given(entry.player, self._tab.chosen_dice(self._seat))], setup))
        self._link.set_visibility(bool(entry.run_id))
        if entry.run_id:
            self._link.props["href"] = f"/mlflow/{entry.run_id}"


class SeatPicker(PersonaPicker):
    """Shows whoever has a seat. It is hidden while the table is too small to have that seat."""

    def __init__(self, tab: TabState, role: str, seat: int, describe: bool = False) -> None:
        super().__init__(tab, role, tab.players[seat], partial(tab.seat, seat), seat, describe)
        self.box.classes(f"p{seat + 1}")
        tab.changed.subscribe(self._follow)

    def _follow(self) -> None:
        self.box.set_visibility(self._seat < len(self._tab.players))
        if self.box.visible:
            self.show(self._tab.players[self._seat])
