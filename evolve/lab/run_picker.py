"""Choosing a past run, and noticing when what is shown of it is no longer what its folder holds."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from nicegui import background_tasks, ui

from engine.errors import UserError
from evolve.files.write import short_path
from evolve.lab.archive import Source
from evolve.lab.memory import Kept
from evolve.lab.widgets import Notice, box, quiet_button, select
from evolve.lab.work import Work
from evolve.runs.catalog import Catalog
from evolve.runs.record import RUN_FILE, Record
from evolve.runs.session import Watcher

CHECK_SECONDS = 2.0
_LOOK = "Look for new runs"


def saved_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


class Opened(Protocol):
    @property
    def records(self) -> Sequence[Record]:
        """The runs that are shown, with or without a result."""


Run = TypeVar("Run", bound=Opened)


def _title(record: Record) -> str:
    return f"{record.name} · {datetime.fromisoformat(record.created):%Y-%m-%d %H:%M} · {record.id[:8]}"


def _state(record: Record) -> object:
    return record.status, record.ended, record.is_abandoned()


class RunPicker(Generic[Run]):
    def __init__(
        self,
        name: str,
        chosen: Kept[str],
        find: Callable[[Source], tuple[Catalog, list[Record]]],
        read: Callable[[Catalog, Record, Watcher], Run],
        draw: Callable[[Run], None],
        draw_none: Callable[[], None],
    ) -> None:
        self._chosen, self._find, self._read, self._draw, self._draw_none = chosen, find, read, draw, draw_none
        self._runs: dict[str, tuple[Catalog, Record]] = {}
        self._shown: Sequence[tuple[Record, object]] = ()  # each with its state when it was read
        self._checked: dict[Path, object] = {}
        with box("field-row run-picker"):
            self._select = select(name, {}, action=self._picked)
            quiet_button(_LOOK, "refresh", lambda: self._list("afresh"))
        self._work, self._unread, self._changed = Work(), Notice(), Notice("problem")
        self._result = box("stack")
        ui.timer(0, self._list, once=True)
        ui.timer(CHECK_SECONDS, self._check)

    def _check(self) -> None:
        """A run that had not finished is read again when it moves on. A finished result is never swapped unasked."""
        for record, state in () if self._changed.text else self._shown:
            seen = saved_at(record.folder / RUN_FILE), record.is_abandoned()
            if record.status == "damaged" or self._checked.get(record.folder) == seen:
                continue
            self._checked[record.folder] = seen
            try:
                has_moved_on = _state(Record.read(record.folder)) != state
            except UserError as error:
                gone = f"The run's folder {short_path(record.folder)} has gone."
                self._outdate(f"{error if record.folder.exists() else gone} Press {_LOOK} to see what is left.")
                break
            if has_moved_on and record.status == "finished":
                self._outdate(f"The run was resumed after it was opened here. Press {_LOOK} to see its new result.")
                break
            if has_moved_on:
                self._shown = ()
                background_tasks.create(self._list(is_following=True))
                break

    def _outdate(self, why: str) -> None:
        self._changed.show(why)
        self._result.classes("outdated")  # whose commands would give something else

    def is_current(self) -> bool:
        """Whether the files are still those of the result that is shown. If not, the page says why."""
        self._check()
        if self._changed.text:
            with self._select:
                ui.notify(self._changed.text, type="negative", multi_line=True)
        return not self._changed.text

    def _clear(self) -> None:
        self._shown, self._checked = (), {}
        self._changed.show()
        self._result.clear().classes(remove="outdated")

    async def _list(self, source: Source = "store", is_following: bool = False) -> None:
        if not (found := await self._work.run(lambda watcher: self._find(source), task="Looking for runs")):
            return
        catalog, records = found
        if source == "afresh" and self._runs and (new := sum(each.id not in self._runs for each in records)):
            with self._select:
                ui.notify(f"New runs found: {new}. They are in the list.")
        self._runs = {each.id: (catalog, each) for each in records}
        is_gone = self._chosen.value and self._chosen.value not in self._runs
        gone = f"The run {self._chosen.value[:8]} is no longer there." if is_gone else ""
        self._unread.show(gone, *catalog.problems)
        if self._chosen.value not in self._runs:
            self._chosen.set(next(iter(self._runs), ""))
        self._select.set_options({each.id: _title(each) for each in records}, value=self._chosen.value or None)
        await self._open(is_following)

    async def _picked(self) -> None:
        if self._select.value not in (None, self._chosen.value):
            self._chosen.set(self._select.value)
            await self._open()

    async def _open(self, is_following: bool = False) -> None:
        """A run that is followed stays in sight while it is read, so that the page does not jump."""
        if not is_following:
            self._clear()
        if not self._runs:
            with self._result.clear():
                self._draw_none()
        elif run := await self._work.run(partial(self._read, *self._runs[self._chosen.value]), task="Reading"):
            self._shown = [(each, _state(each)) for each in run.records]
            with self._result.clear():
                self._draw(run)
            self._check()
