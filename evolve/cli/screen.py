"""Progress and results in the terminal. No text is ever read as markup."""

import sys
import threading
import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from evolve.files.write import shell_path, short_path
from evolve.launch.command import Command
from evolve.output.terminal import heading
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.settings.overrides import swept_label

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

_SECONDS_BETWEEN_LINES = 3.0


def _console(stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def print_all(parts: Iterable[Any]) -> None:
    console = _console()
    for part in parts:
        # Lines are not broken, so that a path or a command can be copied.
        console.print(part, soft_wrap=isinstance(part, str))


def _print_steps(steps: Iterable[list[str]]) -> None:
    print_all(["Next:", *(" ".join(["  farkle", *words]) for words in steps)])


def print_run(command: Command, result: Fields, store: Sequence[str]) -> None:
    print_all(command.lines(result))
    if steps := list(command.next_steps(command.result.from_json(result), store)):
        _print_steps(steps)


def print_sweep(name: str, command: Command, result: Fields, store: Sequence[str]) -> None:
    for number, job in enumerate(result["jobs"], 1):
        print_all([heading(f"\nJob {number}: {swept_label(job['swept'])}")])
        print_all([f"Failed: {job['error']}"] if "error" in job else command.lines(job))
    print_all(command.show_sum(result))
    if "sweep_id" in result:
        print_all([f"\nSweep {result['sweep_id'][:8]}: {short_path(Path(result['output_dir']))}"])
        print_all([f"Report: {shell_path(Path(result['report']))}"] if "report" in result else [])
        export = ["export", f"sweep={result['sweep_id'][:8]}", "out=champs", *store]
        _print_steps([["ui", *store], *([export] if name == "evolve" else [])])


class TerminalWatcher(Watcher):
    """A bar on a terminal; in a log, a line every few seconds."""

    def __init__(self, first_task: str | None = None) -> None:
        self._first_task, self._is_terminal = first_task, sys.stderr.isatty() and self._console.is_terminal
        self._task: tuple[str, TaskID] | None = None
        self._aside: TaskID | None = None
        self._next_line = time.monotonic() + 1
        self._drawing = threading.RLock()
        # Checking a long sweep reports nothing by itself.
        self._first_sign = threading.Timer(1.0, self._show_working)

    @cached_property
    def _console(self) -> "Console":
        return _console(stderr=True)

    @cached_property
    def _bar(self) -> "Progress":
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(24),
            TimeElapsedColumn(),
            TextColumn("{task.fields[detail]}", markup=False),
        )
        return Progress(*columns, console=self._console, transient=True, refresh_per_second=4, redirect_stdout=False)

    def _show_working(self) -> None:
        with self._drawing:
            if not self._task and (self._is_terminal or self._first_task):
                self.progress(self._first_task or "Working", None)

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        if not self._is_terminal:
            if time.monotonic() >= self._next_line:
                self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
                self._console.print(" ".join(filter(None, [task, "" if done is None else f"{done:.0%}", detail])))
            return
        with self._drawing:
            if not self._task or self._task[0] != task:
                if self._task:
                    self._bar.remove_task(self._task[1])
                self._task = task, self._bar.add_task(task, total=None if done is None else 1, detail=detail)
                self._bar.start()
            self._bar.update(self._task[1], completed=done, total=None if done is None else 1, detail=detail)

    def aside(self, task: str, detail: str) -> None:
        """Show what the job is waiting for, under its own bar."""
        if not self._is_terminal:
            self.progress(task, None, f"({detail})")
            return
        with self._drawing:
            if self._aside is None:
                self._aside = self._bar.add_task(task, total=None, detail=detail)
                self._bar.start()
            self._bar.update(self._aside, detail=detail)

    def end_aside(self) -> None:
        with self._drawing:
            if self._aside is not None:
                self._bar.remove_task(self._aside)
            self._aside = None

    def note(self, text: str) -> None:
        self._console.print(f"Note: {text}", style="yellow", soft_wrap=True)

    def job(self, number: int, total: int, name: str) -> None:
        self._console.print(f"Job {number} of {total}: {name}", soft_wrap=True)

    def __enter__(self) -> Self:
        self._first_sign.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._first_sign.cancel()
        self._first_sign.join()
        if "_bar" in vars(self):
            self._bar.stop()
