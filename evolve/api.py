"""The commands as functions, for notebooks and scripts."""

from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve import commands
from evolve.launch import execute, prepare
from evolve.runs.session import Result, Session, Watcher
from evolve.settings.compose import Launch
from evolve.settings.overrides import override

__all__ = ["UserError", "Watcher", "run", "sweep"]


def _launch(launch: Launch, settings: dict[str, Any], watcher: Watcher | None) -> Result:
    launch.overrides = [*launch.overrides, *(override(*each) for each in settings.items())]
    plan = prepare(commands.load(launch.command), launch)
    with Session(watcher) as session:
        return execute(plan, session).result


def run(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Result:
    """What `farkle <command> format=json` prints: `run("match", "rules.target=2000", p1="greedy")`."""
    return _launch(Launch(command, overrides, False, config_dir), settings, watcher)


def sweep(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Result:
    """The same with `-m`: `sweep("match", "p1=greedy,risky")`. A job that failed has the field `error`."""
    return _launch(Launch(command, overrides, True, config_dir), settings, watcher)
