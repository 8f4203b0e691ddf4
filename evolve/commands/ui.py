"""`farkle ui`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.launch.command import Command
from evolve.runs.browsing import VIEW, runs_page, view_state
from evolve.runs.catalog import Catalog
from evolve.runs.mirror import Target, complete_listing
from evolve.runs.results import Result
from evolve.runs.server import UiServer
from evolve.runs.session import Session
from evolve.runtime import store, uris
from evolve.runtime.ports import Port, free_port
from evolve.runtime.store import cause
from evolve.settings.common import Config
from evolve.settings.recorded import Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    port: Port | None


@dataclass
class Job:
    settings: Settings
    uri: str
    port: int
    server: UiServer | None = None


@dataclass(frozen=True, kw_only=True)
class UiResult(Result):
    url: str
    port: int | None  # None where the store is a server with a UI of its own
    store: str
    empty: bool


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, settings.store_uri(), free_port(settings.port, 5000))


def opening_view(catalog: Catalog) -> tuple[str, str | None]:
    """The experiment that was used last, a search before the batches played after it, and a view of its jobs."""
    client, named = store.connect(catalog.uri), catalog.settings.mlflow.experiment
    runs = [run for run in catalog.stored if run.data.tags.get("kind") == "run"]
    if named or not runs:
        experiment = store.experiment_id(client, catalog.uri, Target.of(catalog.settings, "evolve").experiment)
    else:
        last = max(runs, key=lambda run: (run.data.tags.get("command") in ("evolve", "balance"), run.info.start_time))
        experiment = last.info.experiment_id
    if not (own := {run.info.run_id for run in catalog.stored if run.info.experiment_id == experiment}):
        return experiment, None
    jobs = [run for run in runs if run.info.run_id in own]
    records = {each.mlflow.get("run_id"): each for each in catalog.with_store().records}
    for run in (each for each in reversed(jobs) if each.info.run_id in records):
        complete_listing(client, run, records[run.info.run_id])
    swept = [key for run_id, record in records.items() if run_id in own for key in record.swept]
    client.set_experiment_tag(experiment, f"{VIEW}jobs", view_state(jobs, swept))
    return experiment, "jobs"


def run(job: Job, session: Session) -> UiResult:
    session.progress("Starting the MLflow UI", None)
    catalog, shown = Catalog(job.settings), uris.without_password(job.uri)
    try:
        catalog.settle()
        experiment, view = opening_view(catalog)
    except Exception as error:
        raise UserError(f"The MLflow store {shown} cannot be opened ({cause(error)})") from None
    session.note(*catalog.problems)
    address = shown
    if not uris.is_server(job.uri):
        job.server = UiServer(catalog.uri, job.port)
        job.server.wait_until_ready()
        address = job.server.address
    url = runs_page(address, experiment, view=view)
    return UiResult(url=url, port=job.port if job.server else None, store=shown, empty=not view)


def show(result: UiResult) -> Iterator[Any]:
    yield f"Open {result.url}"
    yield f"It shows {result.store}. Ctrl-C stops it." if result.port else "That server has its own UI."
    if result.empty:
        yield "No run is logged there yet. A search or sweep is by itself, and `farkle log` logs any other."


def serve(job: Job) -> None:
    if job.server:
        job.server.serve()


COMMAND = Command(Settings, UiResult, check, run, show, serve=serve)
