"""The commands as functions, for notebooks and scripts."""

from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.commands import COMMANDS
from evolve.files.names import suggestion
from evolve.launch import execute, prepare
from evolve.runs.session import Result, Session, Watcher
from evolve.settings.compose import Launch
from evolve.settings.overrides import override

__all__ = ["UserError", "Watcher", "run", "sweep"]


def _launch(
    command: str, overrides: list[str], multirun: bool, watcher: Watcher | None, config_dir: Path | None
) -> Result:
    if command not in COMMANDS:
        raise UserError(f"{command!r} is not a command. {suggestion(command, COMMANDS)}")
    plan = prepare(Launch(command, overrides, multirun, config_dir))
    with Session(watcher) as session:
        return execute(plan, session).result


def run(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Result:
    """What `farkle <command> format=json` prints: `run("match", "rules.target=2000", p1="greedy")`."""
    return _launch(command, [*overrides, *(override(*each) for each in settings.items())], False, watcher, config_dir)


def sweep(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Result:
    """The same with `-m`: `sweep("match", "p1=greedy,risky")`. A job that failed has the field `error`."""
    return _launch(command, [*overrides, *(override(*each) for each in settings.items())], True, watcher, config_dir)
