"""The commands as functions, for notebooks and scripts."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import UserError
from evolve import commands
from evolve.launch import execute, prepare
from evolve.runs.catalog import Catalog
from evolve.runs.results import Fields
from evolve.runs.session import Session, Watcher
from evolve.settings.compose import Launch
from evolve.settings.overrides import override
from evolve.settings.recorded import MlflowSettings, Store

if TYPE_CHECKING:
    from evolve.analysis.frames import Results

__all__ = ["UserError", "Watcher", "load", "run", "sweep"]


def _launch(launch: Launch, settings: dict[str, Any], watcher: Watcher | None) -> Fields:
    launch.overrides = [*launch.overrides, *(override(*each) for each in settings.items())]
    plan = prepare(commands.load(launch.command), launch)
    with Session(watcher) as session:
        return execute(plan, session).result


def run(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Fields:
    """What `farkle <command> format=json` prints: `run("match", "rules.target=2000", p1="greedy")`."""
    return _launch(Launch(command, overrides, False, config_dir), settings, watcher)


def sweep(
    command: str, *overrides: str, watcher: Watcher | None = None, config_dir: Path | None = None, **settings: Any
) -> Fields:
    """The same with `-m`: `sweep("match", "p1=greedy,risky")`. A job that failed has the field `error`."""
    return _launch(Launch(command, overrides, True, config_dir), settings, watcher)


def load(
    runs: str | Path | Iterable[str | Path] = "latest", outputs: str | Path = "outputs", mlflow_uri: str | None = None
) -> "Results":
    """Read past runs or sweeps, by id or folder, as DataFrames. Those without a folder come from the MLflow store."""
    from evolve.analysis import frames

    store = Store(format="json", outputs=str(outputs), csv="comma", mlflow=MlflowSettings(mlflow_uri, None))
    return frames.load(Catalog(store), [str(runs)] if isinstance(runs, str | Path) else list(map(str, runs)))
