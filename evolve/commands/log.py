"""`farkle log`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.runs.catalog import Catalog, with_store_of
from evolve.runs.mirror import Mirror
from evolve.runs.record import Record
from evolve.runs.run import cause
from evolve.runs.session import Result, Session
from evolve.runs.store import store_uri, without_password
from evolve.settings.common import Config, Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    run: str


class Job(NamedTuple):
    settings: Settings
    record: Record


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    store_uri(settings)
    catalog = Catalog(settings)
    record = catalog.find("run", settings.run)
    if catalog.is_fetched(record):
        raise UserError(f"run: {record.id} is in the MLflow store already, and has no folder here")
    return Job(settings, record)


def run(job: Job, session: Session) -> Result:
    logged = []
    for record in [job.record, *job.record.runs()] if job.record.jobs else [job.record]:
        if record.is_abandoned():
            record.status = "interrupted"
        elif record.status == "running":
            raise UserError(f"{record.folder} is still running; log it when it has ended")
        store = with_store_of(record, job.settings)
        session.progress("Logging", None, record.name)
        try:
            mirror = Mirror(record, store)
            record.save()
            mirror.sync()
        except Exception as error:
            uri = without_password(store_uri(store))
            raise UserError(
                f"The MLflow store {uri} fails ({cause(error)}). Mend it, or name another with mlflow.uri=."
            ) from None
        logged.append({"name": record.name, **record.mlflow})
    return {"runs": logged}


def show(result: Result) -> Iterator[Any]:
    yield from (f"Logged {each['name']} as {each['run_id']} in {each['uri']}" for each in result["runs"])
