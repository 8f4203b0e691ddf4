"""The checked jobs of one launch, and the folders that they get."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.commands import Command
from evolve.files import schema
from evolve.files.write import file_name
from evolve.runs.catalog import new_folder
from evolve.runs.record import Record
from evolve.runs.store import store_uri, without_password
from evolve.runs.version import code_version
from evolve.settings.common import Config, Output, Recorded, draw_seed
from evolve.settings.compose import Composed, Launch, each_job

SEARCHES = ("evolve", "balance")


def swept_label(swept: dict[str, Any]) -> str:
    return " ".join(f"{key}={value}" for key, value in swept.items())


def swept_slug(swept: dict[str, Any]) -> str:
    """A file name for these values, such as `target-2000_seed-1`."""
    ends = [key.rpartition(".")[2] for key in swept]
    parts = []
    for (key, value), end in zip(swept.items(), ends, strict=True):
        text = Path(value).stem if isinstance(value, str) and value.lower().endswith((".yaml", ".yml")) else str(value)
        parts.append(f"{end if ends.count(end) == 1 else key}-{'minus' + text[1:] if text[:1] == '-' else text}")
    return file_name("_".join(parts), 80)


def _without_passwords(config: Config) -> Config:
    uri = config["mlflow"]["uri"]
    return config | {"mlflow": config["mlflow"] | {"uri": uri and without_password(uri)}}


@dataclass
class Planned:
    job: Any
    config: Config
    swept: dict[str, Any]
    record: Record | None = None

    @property
    def label(self) -> str:
        return swept_label(self.swept)


@dataclass
class Plan:
    launch: Launch
    jobs: list[Planned] = field(default_factory=list)
    resume: Composed | None = None  # the settings that came with resume=
    sweep: Record | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def output(self) -> Output:
        settings: Output = self.jobs[0].job.settings
        return settings

    @property
    def record(self) -> Record | None:
        return self.sweep or self.jobs[0].record

    def tracks(self, planned: Planned) -> bool:
        track, in_sweep = planned.job.settings.track, bool(planned.record and planned.record.sweep_id)
        return (self.launch.multirun or in_sweep or self.launch.command in SEARCHES) if track is None else bool(track)

    def _record(self, folder: Path, name: str) -> Record:
        launch = self.launch
        record = Record(folder, launch.command, name, code=code_version(), dice_version=STREAM_VERSION)
        record.overrides = [without_password(each) for each in launch.overrides]
        record.options = ["--config-dir", str(launch.config_dir)] if launch.config_dir else []
        record.options += ["--config-name", launch.config_name] if launch.config_name else []
        return record

    def create_folders(self) -> None:
        """Every job gets its folder at once, so that a sweep can be resumed from whatever point."""
        for record in (each.record for each in self.jobs):
            if record and record.status == "finished" and record.result is None:
                # Its end was moved. If the sweep is stopped before its turn, it must not pass for finished.
                record.status = "waiting"
                record.save()
        if self.record or not all(isinstance(each.job.settings, Recorded) for each in self.jobs):
            return
        top = new_folder(self.output.root, self.launch.command, self.launch.folder)
        names = [f"{n:0{len(str(len(self.jobs)))}}_{swept_slug(each.swept)}" for n, each in enumerate(self.jobs, 1)]
        if self.launch.multirun:
            axes = {key: dict.fromkeys(str(each.swept[key]) for each in self.jobs) for key in self.jobs[0].swept}
            values = {key: ",".join(axis) if len(axis) <= 6 else f"({len(axis)} values)" for key, axis in axes.items()}
            self.sweep = self._record(top, f"{self.launch.command} sweep {swept_label(values)}".strip())
            self.sweep.jobs, self.sweep.swept = names, {key: list(axis) for key, axis in axes.items()}
        for planned, name in zip(self.jobs, names, strict=True):
            title = f"{planned.label}: {planned.job.title}" if planned.swept else planned.job.title
            record = planned.record = self._record(top / name if self.sweep else top, title)
            record.settings = _without_passwords(schema.as_data(planned.job.settings))
            # A default that the job works out, such as the number of games, is shown as its value.
            worked_out = {key: record.settings.get(key) for key, value in planned.config.items() if value is None}
            record.config, record.swept = _without_passwords(planned.config | worked_out), planned.swept
            record.sweep_id = self.sweep.id if self.sweep else None
            record.save()
        if self.sweep:
            self.sweep.save()


def new_plan(launch: Launch, command: Command) -> Plan:
    plan, seed = Plan(launch), draw_seed()
    launch.file_groups = getattr(command, "FILE_GROUPS", {})
    launch.ignored = ("seed", "workers", *getattr(command, "IGNORED", ()))

    def add(composed: Composed) -> None:
        config, swept = composed
        if config.get("resume") is not None:
            plan.resume = plan.resume or composed
            return
        # One seed for a whole sweep, so that one number repeats it.
        config = config | {"seed": seed} if config.get("seed", 0) is None else config
        try:
            job = command.check(config)
        except UserError as error:
            raise UserError(f"{error} (in the job {swept_label(swept)})" if swept else str(error)) from None
        plan.jobs.append(Planned(job, config, swept))
        if isinstance(job.settings, Recorded) and plan.tracks(plan.jobs[-1]):
            store_uri(job.settings)

    each_job(launch, add)
    if plan.resume and "resume" in plan.resume.swept:
        raise UserError("resume: name one run or sweep; a sweep's folder resumes all of its jobs")
    return plan
