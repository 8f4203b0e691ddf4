"""`farkle report`"""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from evolve.files import schema
from evolve.files.text import exists, user_path
from evolve.files.write import refuse_to_replace, short_path, time_stamp
from evolve.launch.command import Command
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.results import Result
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.recorded import Store

_SEARCHES, _BATCHES = ("evolve", "balance"), ("match", "duel")


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    runs: tuple[str, ...]
    out: str | None
    overwrite: bool
    extra_seconds: Annotated[float, Range(0, 10**9)]


class Job(NamedTuple):
    settings: Settings
    named: list[Record]
    records: list[Record]
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class Reported(Result):
    run_id: str
    command: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    path: Path  # of the page
    files: list[Path]
    runs: list[Reported]


def _latest_study(catalog: Catalog) -> tuple[Record, list[str]]:
    """Return the newest sweep or search, and a note if a newer run was passed over. A single batch comes last."""

    def rank(record: Record) -> tuple[bool, bool, datetime]:
        is_study = bool(record.jobs) or record.command in _SEARCHES
        return is_study, is_study or record.command not in _BATCHES, datetime.fromisoformat(record.created)

    latest = catalog.find("runs", "latest")
    study = max((each for each in catalog.records if not each.sweep_id), key=rank, default=latest)
    note = f"This reports the latest study. For the newer {latest.command} ({latest.name}), add runs=latest."
    return catalog.find("runs", study.id), [note] if study.id != latest.id else []


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    catalog = Catalog(settings)
    named, notes = [catalog.find("runs", each) for each in settings.runs], list[str]()
    if not named:
        study, notes = _latest_study(catalog)
        named = [study]
    if len(commands := {each.command for each in named}) > 1:
        raise UserError(f"runs: one report covers one command, but these are of {' and '.join(sorted(commands))}")
    records = list({job.id: job for each in named for job in catalog.jobs_of(each)}.values())
    if not any(each.status == "finished" for each in records):
        raise UserError(f"runs: no run of {named[0].name} has finished. Continue it with resume=, or name another.")
    if unfinished := sum(each.status != "finished" for each in records):
        notes.append(f"The report leaves out what has not finished: {unfinished} of {len(records)} runs.")
    if settings.out and exists(out := user_path(settings.out)) and not out.is_dir():
        raise UserError(f"out: {out} is a file; name a folder")

    from evolve.report import outline_of

    for record in records:
        for name in outline_of(record).files:
            catalog.file(record, name)  # fetches it, if only the store has the run
    return Job(settings, named, records, notes)


def run(job: Job, session: Session) -> Report:
    from evolve.report import write_report

    settings, named, records, notes = job
    session.note(*notes)
    session.progress("Writing the report", None)
    with tempfile.TemporaryDirectory() as draft:
        source = "; ".join(each.name for each in named)
        page = write_report(records, source, Path(draft), settings, session, settings.extra_seconds)
        names = sorted(each.name for each in Path(draft).iterdir())
        if settings.out:
            folder = user_path(settings.out).absolute()
            for name in names:
                refuse_to_replace(folder / name, settings.overwrite)
        else:
            folder = (
                named[0].folder / "report" if len(named) == 1 else (settings.root / "report" / time_stamp()).absolute()
            )
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            shutil.copyfile(Path(draft, name), folder / name)
    runs = [Reported(run_id=each.id, command=each.command, name=each.name) for each in named]
    return Report(path=folder / page.name, files=[folder / name for name in names], runs=runs)


def show(result: Report) -> Iterator[str]:
    for each in result.runs:
        yield f"Reporting on {each.run_id[:8]} ({each.command}): {each.name}"
    yield f"Report: {short_path(result.path)}"
    for what, suffix in (("Figures (PDF, PNG, SVG)", ".pdf"), ("LaTeX", ".tex"), ("CSV", ".csv")):
        if stems := [path.stem for path in result.files if path.suffix == suffix]:
            yield f"{what}: {', '.join(stems)}"


COMMAND = Command(Settings, Report, check, run, show)
