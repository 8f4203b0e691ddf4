"""`farkle log`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.launch.command import Command
from evolve.runs.catalog import Catalog
from evolve.runs.mirror import log
from evolve.runs.places import with_store_of
from evolve.runs.record import Record, is_locked
from evolve.runs.results import Result
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.recorded import Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    run: str


class Job(NamedTuple):
    settings: Settings
    records: list[Record]
    catalog: Catalog


@dataclass(frozen=True, kw_only=True)
class LoggedRun(Result):
    name: str
    uri: str
    experiment_id: str
    run_id: str  # MLflow's


@dataclass(frozen=True, kw_only=True)
class LogResult(Result):
    runs: list[LoggedRun]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings.store_uri()
    catalog = Catalog(settings)
    record = catalog.find("run", settings.run)
    if catalog.is_fetched(record):
        raise UserError(f"run: {record.id} is in the MLflow store already, and has no folder here")
    return Job(settings, catalog.family(record), catalog)


def run(job: Job, session: Session) -> LogResult:
    logged = []
    job.catalog.list_strays()
    for record in job.records:
        if record.status == "damaged":
            session.note(f"Left out: {record.error}")
            continue
        if is_locked(record.folder):
            raise UserError(f"{record.folder} is still running; log it when it has ended")
        if record.is_abandoned():
            record.has_ended_as("interrupted")
            record.save()
        session.progress("Logging", None, record.name)
        log(record, with_store_of(record if record.mlflow else job.records[0], job.settings))
        logged.append(LoggedRun(name=record.name, **record.mlflow))
    if job.records[0].jobs:  # again, now that its page can link to its jobs
        log(job.records[0], with_store_of(job.records[0], job.settings))
    return LogResult(runs=logged)


def show(result: LogResult) -> Iterator[Any]:
    yield from (f"Logged {each.name} as {each.run_id} in {each.uri}" for each in result.runs)


COMMAND = Command(Settings, LogResult, check, run, show)
