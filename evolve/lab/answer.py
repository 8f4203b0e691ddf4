"""A result that is worked out on request, and is only ever shown with the command that gives it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, TypeVar

from nicegui import background_tasks

from evolve.lab.lines import Line
from evolve.lab.memory import Kept
from evolve.lab.widgets import Command, Notice, box, button
from evolve.lab.work import Work
from evolve.runs.session import Session, Watcher

Found = TypeVar("Found")
_MOST_KEPT = 20


class Answer(Generic[Found]):
    """A button, and under it the result for the line last asked for.

    The view puts its own fields into `controls`. One that `follows` needs its button pressed only once.
    """

    def __init__(
        self,
        title: str,
        work_out: Callable[[Line, Session], Found],
        draw: Callable[[Found], None],
        known: Kept[dict[Hashable, tuple[Found, list[str]]]],
        is_current: Callable[[], bool] = lambda: True,
        follows: bool = False,
    ) -> None:
        self._work_out, self._draw, self._known = work_out, draw, known
        self._is_current, self._follows = is_current, follows
        self._asked: tuple[Line, Hashable] | None = None
        with box("toolbar top-aligned"):
            self.controls = box("controls")
            self._button = button(title, "play_arrow", self._run, main=True)
        self._work, self._notes = Work(), Notice()
        self._result, self._command = box("stack answer"), Command()
        self._button.disable()

    def ask(self, line: Line | None, files: Hashable = None, refusal: str = "") -> None:
        """Take up other settings. `files` stands for the content of the files that the line names."""
        asked = (line, files) if line else None
        if asked and asked == self._asked:
            return
        self._asked = asked
        self._work.cancel()
        self._work.problem.show(refusal)
        self._button.set_enabled(bool(line))
        if not self._show() and line and self._follows and self._known.value:
            background_tasks.create(self._run())

    def _show(self) -> bool:
        known = self._known.value.get(self._asked)
        self._notes.show(*known[1] if known else ())
        self._command.show(str(self._asked[0]) if known and self._asked else "")
        with self._result.clear():
            if known:
                self._draw(known[0])
        return bool(known)

    def _job(self, line: Line, watcher: Watcher) -> tuple[Found, list[str]]:
        with Session(_Silent(watcher)) as session:
            session.progress("Reading the settings", None)
            return self._work_out(line, session), session.notes

    async def _run(self) -> None:
        if not (self._is_current() and (asked := self._asked)):
            return
        found = await self._work.run(partial(self._job, asked[0]))
        if found and self._is_current() and asked == self._asked:
            self._known.set(dict([*self._known.value.items(), (asked, found)][-_MOST_KEPT:]))
            self._show()


class _Silent(Watcher):
    """Passes on the progress alone. The notes belong to a result, and come and go with it."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        self._watcher.progress(task, done, detail)
