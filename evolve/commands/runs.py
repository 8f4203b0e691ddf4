"""`farkle runs`"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from engine.limits import Range
from evolve.files import schema
from evolve.launch.command import Command
from evolve.output.terminal import table
from evolve.runs.browsing import headline
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record, Status
from evolve.runs.results import Fields, Result
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.recorded import Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    command: (
        Literal["evolve", "match", "tournament", "compare", "explain", "duel", "balance", "playtest", "review"] | None
    )
    limit: Annotated[int, Range(1, 10**9)] | None


class Job(NamedTuple):
    settings: Settings


@dataclass(frozen=True, kw_only=True)
class ListedRun(Result):
    run_id: str
    kind: Literal["run", "sweep"]
    command: str
    name: str
    status: Status
    created: str
    sweep_id: str | None
    swept: Fields
    seed: int | None
    win_share: float | None
    headline: str
    output_dir: Path


@dataclass(frozen=True, kw_only=True)
class RunsResult(Result):
    runs: list[ListedRun]  # newest first, and each sweep followed by its jobs


def check(config: Config) -> Job:
    return Job(schema.read(Settings, config))


def _listed(record: Record) -> ListedRun:
    return ListedRun(
        run_id=record.id,
        kind="sweep" if record.jobs else "run",
        **{key: getattr(record, key) for key in ("command", "name", "status", "created", "sweep_id", "swept")},
        seed=record.settings.get("seed"),
        win_share=(record.result or {}).get("win_share"),
        headline=headline(record),
        output_dir=record.folder,
    )


def run(job: Job, session: Session) -> RunsResult:
    catalog = Catalog(job.settings).with_store()
    catalog.settle()
    session.note(*catalog.problems)
    sweeps = {each.id for each in catalog.records if each.jobs}
    tops = [
        each for each in catalog.records if each.sweep_id not in sweeps and job.settings.command in (None, each.command)
    ]
    tops = tops[: job.settings.limit]
    return RunsResult(runs=[_listed(each) for top in tops for each in catalog.family(top)])


def show(result: RunsResult) -> Iterator[Any]:
    rows = [
        [
            each.run_id[:8],
            each.created[:16].replace("T", " "),
            "  job" if each.sweep_id else each.command,
            each.status,
            each.name,
            each.headline,
        ]
        for each in result.runs
    ]
    columns = ["id", "started", "command", "status", "name", "result"]
    yield (table(columns, rows, left=6) if rows else "There are no runs here yet. Start one with `farkle evolve`.")


COMMAND = Command(Settings, RunsResult, check, run, show)
