"""Small parts that the views are made of. Text goes into labels and table cells, which never read it as markup."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from nicegui import Event, app, ui

from engine.errors import BeyondExactError, UserError
from engine.limits import Range
from evolve.files import schema
from evolve.lab.lines import Line
from evolve.lab.messages import for_page
from evolve.output.csv_file import Dialect, Row, row_writer
from evolve.settings.common import MOST_GAMES

Action = Callable[[], Any]
Use = Callable[[int], Any]  # takes a number whenever it changes
Control = TypeVar("Control", ui.slider, ui.select)
FIELD = "outlined dense options-dense hide-bottom-space"
_MISHAP = "mishap"


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def island(classes: str = "", tag: str = "div") -> ui.element:
    """Make a box that redraws on its own. A change inside a plain box has the browser redraw the whole page."""
    return ui.element("q-card-section").classes(classes).props(f"tag={tag}")


def heading(text: str, classes: str = "") -> ui.label:
    return ui.label(text).classes(f"heading {classes}").props("role=heading aria-level=2")


@contextmanager
def panel(title: str = "", classes: str = "") -> Iterator[ui.element]:
    with island(f"panel {classes}", "section") as made:
        if title:
            heading(title)
        yield made


@contextmanager
def sheet(title: str, classes: str) -> Iterator[ui.dialog]:
    """Open a panel above the page. It stays even if the part that opened it is redrawn."""
    with ui.context.client.content, ui.dialog(value=True) as dialog, box(f"panel {classes}"):
        heading(title)
        yield dialog
    dialog.on("hide", dialog.delete)


def button(text: str, icon: str, action: Action, main: bool = False) -> ui.button:
    return ui.button(text, icon=icon, on_click=action).props(f"no-caps no-wrap {'unelevated' if main else 'outline'}")


def quiet_button(text: str, icon: str, action: Action) -> ui.button:
    return ui.button(text, icon=icon, on_click=action).props("no-caps no-wrap flat dense").classes("quiet")


def icon_button(purpose: str, icon: str, action: Action | None = None) -> ui.button:
    made = ui.button(icon=icon, on_click=action).props("flat dense round").classes("quiet")
    made.props["aria-label"] = made.props["title"] = purpose
    return made


def select(name: str, choices: Any, value: Any = None, action: Callable[..., Any] | None = None) -> ui.select:
    return ui.select(choices, label=name, value=value, on_change=action).props(FIELD)


def keeping_its_value(control: Control) -> Control:
    """Let the browser take a new value at once. Else a quick next step builds on the last one that we echoed."""
    control.LOOPBACK = False
    keep = f"value => mounted_app.elements[{control.id}].props['model-value'] = value"
    return control.on("update:model-value", js_handler=keep)


def select_several(name: str, choices: Any, values: Sequence[str]) -> ui.select:
    return keeping_its_value(ui.select(choices, label=name, value=values, multiple=True).props(FIELD))


class Notice(ui.label):
    """A message that takes up room only while there is one. It is worded `for_page`.

    `without_exact` is what this part of the page offers where the exact methods give up.
    """

    def __init__(self, kind: str = "note", without_exact: str = "") -> None:
        super().__init__()
        self._without_exact = without_exact
        self.classes(f"notice {kind}").props("role=alert" if kind == "problem" else "role=status")
        self.show()

    def show(self, *lines: str | BaseException | None) -> None:
        def worded(line: str | BaseException) -> str:
            return f"{for_page(line)} {self._without_exact}" if isinstance(line, BeyondExactError) else for_page(line)

        self.text = "\n".join(worded(line).rstrip() for line in lines if line)
        self.set_visibility(bool(self.text))


class Mishap(Notice):
    """Why a single step failed, such as an upload. A page shows only the latest, and that until `clear_mishap`."""

    def __init__(self) -> None:
        super().__init__("problem")

    def show(self, *lines: str | BaseException | None) -> None:
        if any(lines):
            clear_mishap()
            app.storage.client[_MISHAP] = self
        super().show(*lines)


def clear_mishap() -> None:
    if (shown := app.storage.client.pop(_MISHAP, None)) and not shown.is_deleted:
        shown.show()


def monitor(name: str, classes: str = "") -> ui.label:
    """Show a named figure, and return the label that holds its value."""
    with island(f"monitor {classes}"):
        ui.label(name).classes("monitor-name")
        figure = ui.label("–").classes("monitor-figure")
    figure.props["data-monitor"] = name
    return figure


class Slider(ui.slider):
    """A labelled slider that stops only at its own steps from `low`, whatever value it is given to `show`."""

    def __init__(self, name: str, low: int, high: int, step: int, value: int, use: Use = lambda value: None) -> None:
        with island("slider"):
            ui.label(name)
            self._figure = ui.label().classes("slider-figure")
            super().__init__(min=low, max=high, step=step, on_change=self._moved)
        keeping_its_value(self).props("dense").props["aria-label"] = name
        self._low, self._high, self._step, self._use = low, high, step, use
        self._shown: int | None = None
        self._stop = low
        self.show(value)

    def show(self, value: int) -> None:
        """Show a value from elsewhere. The thumb goes to the nearest stop, within a wider range if need be."""
        if value != self._shown:
            self._stop = self._low + round((value - self._low) / self._step) * self._step
            if self._stop <= 0 < value:  # what must be positive stays so
                self._stop = self._low
            self.props.update(min=min(self._low, self._stop), max=max(self._high, self._stop))
            self.value = self._stop
            self._label(value)

    def _label(self, value: int) -> None:
        self._shown = value
        self._figure.text = f"{value:,}"

    def _moved(self) -> None:
        if (stop := int(self.value or 0)) != self._stop:
            self._stop = stop
            self._label(stop)
            self._use(stop)


class CommandLine:
    """The command that reproduces a view, ready to be copied."""

    def __init__(self, line: Line | str | None = None, lead: str = "") -> None:
        with island("command other" if lead else "command") as self._row:
            ui.label(lead or "Reproduce").classes("command-lead")
            self._line = ui.label().classes("command-line")
            icon_button("Copy the command", "content_copy", self._copy)
        self.show(line)

    def show(self, line: Line | str | None) -> None:
        self._line.text = str(line or "")
        self._row.set_visibility(bool(line))

    def _copy(self) -> None:
        ui.clipboard.write(self._line.text)
        ui.notify("Copied", timeout=1000)


class PlayButton:
    """A button that repeats `step` until it is pressed again. `step` says whether there is more to come."""

    def __init__(self, step: Callable[[], Awaitable[bool]], seconds: Callable[[], float]) -> None:
        self._step, self._seconds = step, seconds
        self._run: object | None = None  # stands for the loop that may go on, so a quick second start leaves one
        self.button = button("Play on", "play_arrow", self._pressed, main=True).classes("steady")

    def pause(self) -> None:
        self._run = None
        self.button.text, self.button.icon = "Play on", "play_arrow"

    async def _pressed(self) -> None:
        if self._run:
            self.pause()
            return
        mine = self._run = object()
        self.button.text, self.button.icon = "Pause", "pause"
        while self._run is mine and not self.button.is_deleted and await self._step():
            await asyncio.sleep(self._seconds())
        if self._run is mine and not self.button.is_deleted:
            self.pause()


class WholeNumber:
    """A field that reads numbers as the command line does. It is text, since a browser would round a long seed."""

    def __init__(self, name: str, value: int, low: int, high: int, use: Use = lambda value: None) -> None:
        self._name, self._range, self._use = name, Range(low, high), use
        self.changed: Event[[]] = Event()  # also when what is typed is refused
        self.field = ui.input(name, value=str(value), on_change=self._typed, validation=self._refusal)
        self.field.classes("number").props(f"{FIELD} inputmode=numeric no-error-icon")

    def _read(self, text: str | None) -> int:
        number: int = schema.read_value(int, schema.ungrouped(text or "") or None, self._name)
        self._range.check(self._name, number)
        return number

    def _refusal(self, text: str | None) -> str | None:
        try:
            self._read(text)
        except UserError as error:
            return str(error)
        return None

    @property
    def refusal(self) -> str | None:
        """Why what is typed is refused. A field that is not needed holds nothing up."""
        return self._refusal(self.field.value) if self.field.visible else None

    @property
    def value(self) -> int | None:
        """The number, or None while what is typed is refused; the field then says why."""
        return None if self._refusal(self.field.value) else self._read(self.field.value)

    def set(self, value: int) -> None:
        self.field.value = str(value)

    def set_needed(self, needed: bool) -> None:
        self.field.set_visibility(needed)
        self.changed.emit()

    def _typed(self) -> None:
        if (value := self.value) is not None:
            self._use(value)
        self.changed.emit()


def game_number(name: str, value: int, use: Use = lambda value: None) -> WholeNumber:
    """A game's number in its batch, with a button that goes on to the next."""
    with box("field-row game-number"):
        number = WholeNumber(name, value, 1, MOST_GAMES, use)
        icon_button("Next game", "navigate_next", lambda: number.set((number.value or 0) + 1))
    return number


def _css_text(text: str) -> str:
    return '"{}"'.format("".join(f"\\{ord(letter):06x}" for letter in text))


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1, stacked: bool = False) -> ui.table:
    """Make a table. The first `left` columns hold words, and the others numbers.

    One that is too wide scrolls sideways, and says so. On a phone, a `stacked` one shows each row as a block instead.
    """
    heads = [
        {"name": str(index), "field": str(index), "label": name, "align": "left" if index < left else "right"}
        | ({"style": f"--column: {_css_text(name)}"} if stacked else {})
        for index, name in enumerate(columns)
    ]
    cells = [
        {"id": number} | {str(index): str(cell) for index, cell in enumerate(row)} for number, row in enumerate(rows)
    ]
    return ui.table(columns=heads, rows=cells).props("flat dense hide-bottom").classes("stacked" if stacked else "")


class RowPicker:
    """A table of which one row is picked: by a click, by Enter or Space on its first cell, or by the arrow keys."""

    _CELL = """
        <q-td :props="props">
            <button
                :aria-pressed="props.row.picked"
                @keydown.down.prevent="$parent.$emit('step', $event.target.closest('tr').nextElementSibling)"
                @keydown.up.prevent="$parent.$emit('step', $event.target.closest('tr').previousElementSibling)"
            >{{ props.value }}</button>
        </q-td>"""
    _STEP = "row => { row?.querySelector('button').focus(); row?.click() }"

    def __init__(
        self, columns: Sequence[str], rows: Iterable[Sequence[Any]], left: int, use: Use, stacked: bool = False
    ) -> None:
        self._table, self._use = table(columns, rows, left, stacked).classes("row-picker"), use
        self._table.add_slot("body-cell-0", self._CELL)
        self._table.on("step", js_handler=self._STEP)
        self._table.on("rowClick", lambda event: self.pick(int(event.args)), js_handler="(event, row) => emit(row.id)")

    def pick(self, place: int) -> None:
        self._table.rows = [row | {"picked": row["id"] == place} for row in self._table.rows]
        self._table.selected = [self._table.rows[place]]
        self._use(place)


def download_csv(name: str, rows: Iterable[Row], dialect: Dialect) -> None:
    text = io.StringIO(newline="")
    row_writer(text, dialect)(rows)
    ui.download.content(text.getvalue().encode("utf-8-sig"), name, "text/csv")
