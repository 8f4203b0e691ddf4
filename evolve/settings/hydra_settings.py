"""Hydra's own settings: which of them work here, and running a sweep on a launcher plugin."""

import json
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Override
from hydra.core.plugins import Plugins
from hydra.core.utils import JobReturn, JobStatus
from hydra.plugins.launcher import Launcher
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf

from engine.errors import UserError
from evolve.settings.common import Config
from evolve.settings.overrides import literal, override

_CHOICES = {
    "hydra/launcher": ("basic", "joblib", "submitit_local", "submitit_slurm"),
    "hydra/sweeper": ("basic",),
    "hydra/job_logging": ("default", "none", "disabled"),
    "hydra/hydra_logging": ("default", "none", "disabled"),
}
_UNSUPPORTED = ("job.chdir", "job.env_set", "job.env_copy", "callbacks", "verbose", "sweeper.max_batch_size")
_SUPPORTED = "docs/reference/hydra.md lists what is."
_SECRETS = "FARKLE_JOB_SECRETS"
Task = Callable[[int, list[str]], Any]


def check_hydra_settings(hydra: DictConfig, overrides: Sequence[Override], multirun: bool) -> None:
    """Refuse by name whatever would not do here what it does in a plain Hydra application."""
    for each in overrides:
        if each.is_hydra_override() and each.is_sweep_override():
            raise UserError(f"{each.input_line}: Hydra cannot sweep over its own settings. Give one value.")
        if re.match(r"hydra\.\w+_logging", each.key_or_group):
            raise UserError(f"{each.key_or_group} is not supported: farkle-lab writes no log. {_SUPPORTED}")
    for group, known in _CHOICES.items():
        if (choice := hydra.runtime.choices.get(group)) not in known and not _is_own_launcher(hydra, group):
            raise UserError(f"{group}={choice} is not supported. Choose from: {', '.join(known)}.")
    for key in _UNSUPPORTED:
        if OmegaConf.select(hydra, key):
            raise UserError(f"hydra.{key} is not supported. {_SUPPORTED}")
    if multirun and hydra.mode == RunMode.RUN:
        raise UserError("hydra.mode=RUN contradicts -m. Leave one of them out.")


def _is_own_launcher(hydra: DictConfig, group: str) -> bool:
    """Whether a user's own option of hydra/launcher builds on one that works."""
    return group == "hydra/launcher" and bool(re.search("hydra_(joblib|submitit)_launcher", hydra.launcher._target_))


def check_same_sweep(job: DictConfig, sweep: DictConfig) -> None:
    """Refuse a swept option that has settings for the whole sweep. Hydra would drop them in silence."""
    for key in ("sweeper", "launcher"):
        if OmegaConf.to_container(job[key]) != OmegaConf.to_container(sweep[key]):
            raise UserError(
                f"hydra.{'sweeper.params' if key == 'sweeper' else key} is set by an option that is itself swept, "
                "so it cannot apply. Launch each such option by itself."
            )


def launcher_of(unresolved: Config) -> Config | None:
    """The settings of the launcher plugin that a job's config chooses, if it chooses one."""
    launcher: Config = unresolved["hydra"]["launcher"]
    return None if launcher["_target_"].endswith("BasicLauncher") else launcher


def _died(why: str) -> JobReturn:
    return JobReturn(status=JobStatus.COMPLETED, _return_value={"error": f"its process died ({why})"})


def _on_joblib(launcher: Launcher, places: list[list[str]], first: int) -> list[JobReturn]:
    """When one process dies, joblib ends all and does not say which. So each half goes on from its checkpoints."""
    import multiprocessing

    try:
        return list(launcher.launch(places, first))
    except (BrokenExecutor, multiprocessing.TimeoutError) as error:
        if not (half := len(places) // 2):
            return [_died("a crash or a kill" if isinstance(error, BrokenExecutor) else "hydra.launcher.timeout")]
    return _on_joblib(launcher, places[:half], first) + _on_joblib(launcher, places[half:], first + half)


def _on_submitit(launcher: Launcher, places: list[list[str]], secrets: list[str]) -> list[JobReturn]:
    """The plugin would raise at the first job that died, and leave the others running unwatched."""
    from unittest.mock import patch

    from submitit import Job

    def results(job: Job[Any], wait: Callable[[Job[Any]], list[Any]] = Job.results) -> list[Any]:
        return [_died(f"its log is {job.paths.stderr}")] if job.exception() else wait(job)

    with patch.object(Job, "results", results), patch.dict(os.environ, {_SECRETS: json.dumps(secrets)}):
        return list(launcher.launch(places, 0))


def _run_task(task: Task, secrets: list[str], _: DictConfig) -> Any:
    return task(HydraConfig.get().job.num, secrets or json.loads(os.environ.get(_SECRETS, "[]")))


def launch_jobs(unresolved: Config, top: Path, folders: Sequence[Path], task: Task, secrets: list[str]) -> list[Any]:
    """Call `task` with each folder's number, wherever the launcher runs its jobs. One that dies gives an `error`.

    It also gets the `secrets`. joblib sends a task through a pipe, but submitit writes it to a file, so there they go
    by the environment.
    """
    # The jobs are composed and checked already, so the launcher gets a config that only says where they go.
    loader = ConfigLoaderImpl(create_config_search_path(None))
    quiet = ["hydra/job_logging=none", "hydra/hydra_logging=none", "hydra.output_subdir=null"]
    config = loader.load_configuration(None, quiet, RunMode.MULTIRUN)
    whole = OmegaConf.create(unresolved)
    whole.hydra.sweep.dir = config.hydra.sweep.dir = literal(str(top))
    config.hydra.launcher = OmegaConf.to_container(whole.hydra.launcher, resolve=True)
    is_piped = "joblib" in config.hydra.launcher._target_
    launcher = Plugins.instance().instantiate_launcher(
        HydraContext(loader, Callbacks()), partial(_run_task, task, secrets if is_piped else []), config
    )
    places = [[override("hydra.sweep.dir", folder), "hydra.sweep.subdir=."] for folder in folders]
    try:
        jobs = _on_joblib(launcher, places, 0) if is_piped else _on_submitit(launcher, places, secrets)
        return [job.return_value for job in jobs]
    except RuntimeError as error:  # as when Slurm is missing, or refuses the jobs
        raise UserError(f"hydra/launcher could not run the jobs: {error}") from None
