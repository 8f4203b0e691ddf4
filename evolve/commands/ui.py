"""`farkle ui`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.runs import store
from evolve.runs.catalog import Catalog
from evolve.runs.run import cause
from evolve.runs.server import UiServer
from evolve.runs.session import Result, Session
from evolve.runtime.ports import Port, free_port
from evolve.settings.common import Config, Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    port: Port | None


@dataclass
class Job:
    settings: Settings
    uri: str
    port: int
    server: UiServer | None = None


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, store.store_uri(settings), free_port(settings.port, 5000))


def run(job: Job, session: Session) -> Result:
    session.progress("Starting the MLflow UI", None)
    catalog, shown = Catalog(job.settings), store.without_password(job.uri)
    catalog.settle()
    # It opens on the experiment that was used last, and prefers a search to the batches played after it.
    logged = [each for each in catalog.records if each.mlflow.get("uri") == shown]
    logged.sort(key=lambda each: each.command not in ("evolve", "balance"))
    try:
        client, named = store.connect(job.uri), job.settings.mlflow.experiment
        recent = logged[0].mlflow["experiment_id"] if logged and not named else None
        experiment = recent or store.experiment_id(client, job.uri, store.experiment_name(job.settings, "evolve"))
    except Exception as error:
        raise UserError(f"The MLflow store {shown} cannot be opened ({cause(error)})") from None
    if job.uri.startswith(("http://", "https://")):
        return {"url": store.runs_page(shown, experiment), "port": None, "store": shown}
    job.server = UiServer(job.uri, job.port)
    job.server.wait_until_ready()
    return {"url": store.runs_page(job.server.address, experiment), "port": job.port, "store": shown}


def show(result: Result) -> Iterator[Any]:
    yield f"Open {result['url']}"
    yield f"It shows {result['store']}. Ctrl-C stops it." if result["port"] else "That server has its own UI."


def serve(job: Job) -> None:
    if job.server:
        job.server.serve()
