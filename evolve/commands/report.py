"""`farkle report`"""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.files.text import exists, user_path
from evolve.files.write import refuse_to_replace, short_path, time_stamp
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    runs: tuple[str, ...]
    out: str | None
    overwrite: bool


class Job(NamedTuple):
    settings: Settings
    named: list[Record]
    records: list[Record]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    catalog = Catalog(settings)
    named = [catalog.find("runs", each) for each in settings.runs or ["latest"]]
    if len(commands := {each.command for each in named}) > 1:
        raise UserError(f"runs: one report covers one command, but these are of {' and '.join(sorted(commands))}")
    records = list({job.id: job for each in named for job in catalog.jobs_of(each)}.values())
    if not any(each.status == "finished" for each in records):
        raise UserError(f"runs: no run of {named[0].name} has finished. Continue it with resume=, or name another.")
    if settings.out and exists(out := user_path(settings.out)) and not out.is_dir():
        raise UserError(f"out: {out} is a file; name a folder")
    return Job(settings, named, records)


def run(job: Job, session: Session) -> Result:
    from evolve.report import write_report

    settings, named, records = job
    session.progress("Writing the report", None)
    with tempfile.TemporaryDirectory() as draft:
        page = write_report(records, "; ".join(each.name for each in named), Path(draft), settings.csv)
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
    return {"path": str(folder / page.name), "files": [str(folder / name) for name in names]}


def show(result: Result) -> Iterator[Any]:
    yield f"Report: {short_path(Path(result['path']))}"
    yield f"Beside it: {', '.join(Path(each).name for each in result['files'] if each != result['path'])}"
