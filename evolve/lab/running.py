"""Running the commands, which is how the lab gets its results. They stay in this process, and leave no run folder.

A view that runs the very line that it shows cannot disagree with the command. Hydra is too slow to follow a slider,
so a view that does builds the command's job itself, from `settings_of`.
"""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from engine.farkle.personas.solved import Solved
from engine.farkle.rules import Setup
from evolve import commands
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.lab.lines import Line
from evolve.lab.work import ChildProcess
from evolve.launch.plan import set_up
from evolve.runs.session import Session, Watcher
from evolve.settings.common import Config
from evolve.settings.compose import Launch, composer
from evolve.settings.overrides import override

Job = TypeVar("Job")
Found = TypeVar("Found")


class Ran(NamedTuple, Generic[Found]):
    """A job's result. Its notes come and go with it, so the watcher does not hear them."""

    result: Found
    notes: list[str]


class _Noting(Watcher):
    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self.notes = watcher, list[str]()

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        self._watcher.progress(task, done, detail)

    def note(self, text: str) -> None:
        self.notes.append(text)


def run_job(run: Callable[[Job, Session], Found], job: Job, watcher: Watcher) -> Ran[Found]:
    with Session(noting := _Noting(watcher)) as session:
        return Ran(run(job, session), noting.notes)


def _configs(outputs: Path, line: Line) -> list[Config]:
    launch = Launch(line.command, [*line.words, override("outputs", outputs), "workers=0"], line.sweep)
    with composer(set_up(commands.load(line.command), launch)) as hydra:
        return [each.config for each in hydra.jobs()]


def jobs_of(outputs: Path, line: Line, watcher: Watcher) -> list[Any]:
    watcher.progress("Reading the settings", None)
    return list(map(commands.load(line.command).check, _configs(outputs, line)))


def run_line(outputs: Path, line: Line, watcher: Watcher) -> list[Ran[Any]]:
    return [run_job(commands.load(line.command).run, job, watcher) for job in jobs_of(outputs, line, watcher)]


def stoppable(work: Callable[[Watcher], Found], solves: bool, watcher: Watcher) -> Found:
    """Work that `solves` the game stays long in one compiled call, so it gets a process that can be ended."""
    if not solves:
        return work(watcher)
    with closing(ChildProcess()) as child:
        return child.call(work, watcher, "Solving the game")


def needs_solving(players: Iterable[Player[Any]]) -> bool:
    return any(isinstance(each.persona, Solved) for each in players)


@cache
def default_settings(command: str, outputs: Path) -> Any:
    return schema.read(commands.load(command).settings, _configs(outputs, Line(command, ()))[0])


def settings_of(command: str, outputs: Path, setup: Setup, **changes: Any) -> Any:
    """The settings of a command for Farkle, without the checks and the time that a line takes."""
    rules = {"rules": setup.rules, "endgame": setup.endgame, "turn_limit": setup.turn_limit}
    return replace(default_settings(command, outputs), **rules, **changes)
