"""A result that is worked out on request, and is only ever shown with the command that gives it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from nicegui import background_tasks

from evolve.lab.game_tab import GameTab
from evolve.lab.lines import Line
from evolve.lab.running import Ran, run_line, stoppable
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import CommandLine, Notice, box, button
from evolve.lab.work import Work

_MOST_KEPT = 20


class OnRequest:
    """A button, and under it the result for the line last asked for. `draw` gets one result for each of its jobs.

    The view puts its own fields into `controls`. One that `follows` needs its button pressed only once.
    """

    def __init__(
        self,
        lab: Lab,
        tab: TabState | GameTab,
        key: str,
        title: str,
        draw: Callable[..., None],
        is_current: Callable[[], bool] = lambda: True,
        follows: bool = False,
    ) -> None:
        self._outputs, self._draw, self._known = (
            lab.settings.root,
            draw,
            tab.kept(key, dict[Hashable, list[Ran[Any]]]()),
        )
        self._is_current, self._follows = is_current, follows
        self._asked: tuple[Line, Hashable, bool] | None = None
        with box("toolbar top-aligned"):
            self.controls = box("controls")
            self._button = button(title, "play_arrow", self._run, main=True)
        self._work, self._notes = Work(), Notice()
        self._result, self._command = box("stack answer"), CommandLine()
        self._button.disable()

    def ask(self, line: Line | None, files: Hashable = None, refusal: str = "", solves: bool = False) -> None:
        """Take up other settings. `files` stands for the content of the files that the line names."""
        asked = (line, files, solves) if line else None
        if asked and asked == self._asked:
            return
        self._asked = asked
        self._work.cancel()
        self._work.problem.show(refusal)
        self._button.set_enabled(bool(line))
        if not self._show() and line and self._follows and self._known.value:
            background_tasks.create(self._run())

    def _show(self) -> bool:
        known = self._known.value.get(self._asked, [])
        self._notes.show(*dict.fromkeys(note for each in known for note in each.notes))
        self._command.show(self._asked[0] if known and self._asked else None)
        with self._result.clear():
            if known:
                self._draw(*(each.result for each in known))
        return bool(known)

    async def _run(self) -> None:
        if not (self._is_current() and (asked := self._asked)):
            return
        line, _, solves = asked
        found = await self._work.run(partial(stoppable, partial(run_line, self._outputs, line), solves))
        if found and self._is_current() and asked == self._asked:
            self._known.set(dict([*self._known.value.items(), (asked, found)][-_MOST_KEPT:]))
            self._show()
