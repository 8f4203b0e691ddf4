"""The checked jobs of one launch, and the folders that they get."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.write import write_text, yaml_text
from evolve.games.game import Game
from evolve.launch.command import Command
from evolve.runs.mirror import is_tracked
from evolve.runs.places import new_folder
from evolve.runs.record import Record
from evolve.runs.version import code_version
from evolve.runtime.uris import without_password
from evolve.settings.advice import checked_with_advice
from evolve.settings.common import Config
from evolve.settings.compose import Composed, Launch, composer
from evolve.settings.hydra_settings import launcher_of
from evolve.settings.no_effect import no_effect_notes
from evolve.settings.overrides import swept_label
from evolve.settings.recorded import Output, Recorded

if TYPE_CHECKING:
    from filelock import FileLock


def uri_in(config: Config) -> str:
    return str(config.get("mlflow", {}).get("uri") or "")


def with_uri(config: Config, uri: str) -> Config:
    return config | {"mlflow": config["mlflow"] | {"uri": uri}} if uri else config


def without_passwords(config: Config) -> Config:
    return with_uri(config, without_password(uri_in(config)))


@dataclass
class Planned:
    """One job, checked. A resumed job has a record, and was not composed; if that is damaged, it has no `job`."""

    job: Any
    swept: dict[str, Any]
    composed: Composed | None = None
    record: Record | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Plan:
    command: Command
    launch: Launch
    asked: Composed  # the first job, or the settings that came with resume=
    jobs: list[Planned] = field(default_factory=list)
    sweep: Record | None = None
    extended: list[Record] = field(default_factory=list)  # resumed jobs whose end was moved
    lock: "FileLock | None" = None  # of the run or sweep that is resumed
    notes: list[str] = field(default_factory=list)

    @property
    def output(self) -> Output:
        settings: Any = next(each.job.settings for each in self.jobs if each.job)
        return cast(Output, settings)

    @property
    def record(self) -> Record | None:
        return self.sweep or self.jobs[0].record

    def tracks(self, planned: Planned) -> bool:
        track = planned.job and getattr(planned.job.settings, "track", False)
        in_sweep = self.launch.multirun or bool(planned.record and planned.record.sweep_id)
        return is_tracked(self.launch.command, track, in_sweep)

    def _record(self, folder: Path, name: str) -> Record:
        launch = self.launch
        record = Record(folder, launch.command, name, code=code_version(), dice_version=STREAM_VERSION)
        record.overrides = [without_password(each) for each in launch.overrides]
        record.options = ["--config-dir", str(launch.config_dir)] if launch.config_dir else []
        record.options += ["--config-name", launch.config_name] if launch.config_name else []
        return record

    def _job_record(self, job: Any, composed: Composed) -> Record:
        swept = composed.swept
        record = self._record(composed.folder, f"{swept_label(swept)}: {job.title}" if swept else job.title)
        record.settings = without_passwords(schema.as_data(job.settings))
        # A default that the job works out, such as the number of games, is shown as its value.
        worked_out = {key: record.settings.get(key) for key, value in composed.config.items() if value is None}
        record.config = without_passwords(schema.as_data(composed.config) | worked_out)
        record.swept, record.sweep_id = swept, self.sweep.id if self.sweep else None
        return record

    def create_folders(self) -> None:
        """Give every job its folder at once, so that a sweep can be resumed from whatever point."""
        jobs = [(each, each.composed) for each in self.jobs if each.composed]
        top, is_recorded = self.asked.top, isinstance(self.output, Recorded)
        if not jobs or not (is_recorded or self.asked.is_chosen or launcher_of(self.asked.unresolved)):
            return
        listed_in = self.output.root / self.launch.command if self.asked.is_chosen and is_recorded else None
        if self.launch.multirun and is_recorded:
            axes = {key: dict.fromkeys(str(each.swept[key]) for each in self.jobs) for key in self.asked.swept}
            values = {key: ",".join(axis) if len(axis) <= 6 else f"({len(axis)} values)" for key, axis in axes.items()}
            self.sweep = self._record(top, f"{self.launch.command} sweep {swept_label(values)}".strip())
            self.sweep.jobs = [composed.folder.relative_to(top).as_posix() for _, composed in jobs]
            self.sweep.swept = {key: list(axis) for key, axis in axes.items()}
        with new_folder(top, listed_in) as draft:
            for planned, composed in jobs:
                _save_hydra_files(composed.unresolved, folder := draft / composed.folder.relative_to(top))
                if is_recorded:
                    planned.record = self._job_record(planned.job, composed)
                    replace(planned.record, folder=folder).save()
            if self.sweep:
                replace(self.sweep, folder=draft).save()


def _save_hydra_files(unresolved: Config, folder: Path) -> None:
    """Write what Hydra keeps in a job's folder."""
    config = unresolved.copy()
    hydra = config.pop("hydra")
    folder.mkdir(parents=True, exist_ok=True)
    files = {"config": config, "hydra": {"hydra": hydra}, "overrides": hydra["overrides"]["task"]}
    for name, data in files.items() if hydra["output_subdir"] is not None else ():
        write_text(folder / hydra["output_subdir"] / f"{name}.yaml", without_password(yaml_text(data)))


def _check_folders(jobs: list[Composed]) -> None:
    """Refuse a sweep whose jobs would not each have a folder of their own inside the sweep's."""
    top, taken = jobs[0].top, {Path(os.path.normpath(each.folder)) for each in jobs}
    if any(each.top != top for each in jobs):
        raise UserError("hydra.sweep.dir differs between the jobs. Put the swept values into hydra.sweep.subdir.")
    for folder in taken:
        if top not in folder.parents or folder.is_relative_to(top / "report") or taken.intersection(folder.parents):
            raise UserError(f"hydra.sweep.subdir: {folder} is no folder of its own for a job inside {top}")
    if len(taken) < len(jobs):
        raise UserError("hydra.sweep.subdir is the same for two jobs. Add ${hydra.job.num} to it.")


def _checked(command: Command, composed: Composed) -> Planned:
    try:
        job = checked_with_advice(command.check, composed.config)
    except UserError as error:
        job_named = [f"(in the job {swept_label(composed.swept)})"] if composed.swept else []
        raise UserError(" ".join([str(error), *job_named, *composed.notes])) from None
    notes = [*composed.notes, *no_effect_notes(command.effects, job, composed.config, composed.given)]
    notes += job.game.notes if isinstance(getattr(job, "game", None), Game) else ()
    return Planned(job, composed.swept, composed, notes=notes)


def set_up(command: Command, launch: Launch) -> Launch:
    """Tell the launch what the command accepts besides its own config."""
    launch.file_groups, launch.implied_options = command.file_groups, command.implied_options
    own = schema.field_names(command.settings)
    launch.ignored = [key for key in ("seed", "workers", *command.ignored) if key not in own]
    return launch


def new_plan(command: Command, launch: Launch) -> Plan:
    """Compose and check every job. The plan has none if it resumes a run."""
    plan = None
    with composer(set_up(command, launch)) as hydra:
        for composed in hydra.jobs():
            plan = plan or Plan(command, launch, composed)
            if "resume" in composed.swept:
                raise UserError("resume: name one run or sweep; a sweep's folder resumes all of its jobs")
            if any(without_password(str(value)) != str(value) for value in composed.swept.values()):
                raise UserError("A swept value names a job's folder, so it cannot hold a password. Give one store.")
            if composed.config.get("resume") is not None:
                return plan
            plan.jobs.append(planned := _checked(command, composed))
            if plan.tracks(planned):
                planned.job.settings.store_uri()
    assert plan
    hydra_settings = plan.asked.unresolved["hydra"]
    if launch.multirun:
        _check_folders([each.composed for each in plan.jobs if each.composed])
    else:
        idle = {"sweeper.params": hydra_settings["sweeper"]["params"], "launcher": launcher_of(plan.asked.unresolved)}
        idle |= {f"sweep.{key}": value != "???" for key, value in hydra_settings["sweep"].items()}
        plan.jobs[0].notes += [f"hydra.{key} has no effect without -m." for key, value in idle.items() if value]
    if launch.multirun and hydra_settings["run"]["dir"] != "???":
        plan.notes.append("hydra.run.dir has no effect with -m. A sweep's folder is hydra.sweep.dir.")
    return plan
