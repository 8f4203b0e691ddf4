"""Making run folders, and finding them again."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from engine.errors import UserError
from evolve.files.text import exists, user_path
from evolve.files.write import time_stamp, write_json
from evolve.runs import store
from evolve.runs.mirror import Mirror, fetch, stored_records
from evolve.runs.record import RUN_FILE, SWEEP_FILE, Record, now
from evolve.runs.run import cause
from evolve.settings.common import Store

# Stands in for a run whose folder the user chose with hydra.run.dir or hydra.sweep.dir.
_LINK_FILE = "link.json"
_FETCHED = "fetched"


def claim_folder(folder: Path, listed_in: Path | None = None) -> Path:
    """Make an empty folder. If the user chose it, it is listed among the other runs of its command."""
    if exists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is not empty. Choose another folder, or continue a run in it with resume=.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if listed_in:
            write_json(listed_in / time_stamp() / _LINK_FILE, {"version": 1, "folder": str(folder.absolute())})
    except NotADirectoryError as error:
        raise UserError(f"outputs: {error.filename} cannot be made, because a file is in its way") from None
    return folder.absolute()


def _folders(root: Path) -> Iterator[Path]:
    for folder in root.glob("*/*/"):
        if (folder / _LINK_FILE).exists():
            with contextlib.suppress(OSError, ValueError, KeyError):
                yield Path(json.loads((folder / _LINK_FILE).read_text(encoding="utf-8"))["folder"])
        elif folder.parent.name != _FETCHED:
            yield folder


class Catalog:
    """Every run and sweep in the output folder, newest first. A sweep is followed by its jobs."""

    def __init__(self, settings: Store) -> None:
        self.settings, self.problems = settings, list[str]()
        self.records: list[Record] = []
        self._fetched = False
        tops = []
        for folder in _folders(settings.root):
            if (folder / RUN_FILE).exists() or (folder / SWEEP_FILE).exists():
                try:
                    record = Record.read(folder)
                    tops.append([record, *record.runs()] if record.jobs else [record])
                except UserError as error:
                    self.problems.append(str(error))
        for family in sorted(tops, key=lambda each: datetime.fromisoformat(each[0].created), reverse=True):
            self.records += family

    def with_store(self) -> "Catalog":
        """Add what only the MLflow store has: runs of other machines, and those whose folders are gone."""
        database = store.database_file(store.store_uri(self.settings))
        if not self._fetched and (database is None or database.exists()):
            self._fetched = True
            try:
                self.records += stored_records(
                    self.settings, {each.id for each in self.records}, self.settings.root / _FETCHED
                )
            except Exception as error:
                self.problems.append(f"The MLflow store cannot be read ({cause(error)}).")
        return self

    def settle(self) -> None:
        """Mark the runs whose process was killed as interrupted, in MLflow too."""
        for record in self.records:
            if not self.is_fetched(record) and record.is_abandoned():
                record.status, record.ended = "interrupted", now()
                record.save()
                try:
                    if record.mlflow:
                        Mirror(record, with_store_of(record, self.settings)).sync()
                except Exception as error:
                    self.problems.append(f"MLflow still shows {record.id} as running ({cause(error)}).")

    def is_fetched(self, record: Record) -> bool:
        return record.folder.parent.name == _FETCHED

    def jobs_of(self, sweep: Record) -> list[Record]:
        """A sweep's jobs in their order, or the run itself."""
        if not self.is_fetched(sweep) or not sweep.jobs:
            return sweep.runs()
        return sorted((each for each in self.records if each.sweep_id == sweep.id), key=lambda each: each.created)

    def file(self, record: Record, name: str) -> Path:
        """One of a run's files, fetched from the store if need be. It may not exist."""
        if self.is_fetched(record):
            fetch(self.settings, record, name)
        return record.folder / name

    def find(
        self, key: str, text: str, kind: Literal["run", "sweep", "any"] = "any", command: str | None = None
    ) -> Record:
        """By `latest`, an id or its start, or a folder. `key` is the setting that the user gave it in."""
        if text and text != "latest" and exists(path := user_path(text)):
            found = [Record.read(path if path.is_dir() else path.parent)]
        else:
            found = self._matching(text, kind, command) or self.with_store()._matching(text, kind, command)
        what = " ".join(filter(None, [command, "run or sweep" if kind == "any" else kind]))
        if not found:
            wanted = "" if text == "latest" else f" with the id or folder {text!r}"
            raise UserError(
                f"{key}: there is no {what}{wanted} in {self.settings.root}. `farkle runs` lists what there is. "
                + " ".join(self.problems[:1])
            )
        if len(found) > 1:
            raise UserError(f"{key}: {len(found)} ids start with {text!r}; give more of it")
        is_kind = "sweep" if found[0].jobs else "run"
        if command not in (None, found[0].command) or kind not in ("any", is_kind):
            hint = f" Use {is_kind}= for it." if command in (None, found[0].command) else ""
            raise UserError(f"{key}: {text} is a {is_kind} of {found[0].command}, but this needs a {what}.{hint}")
        return found[0]

    def _matching(self, text: str, kind: str, command: str | None) -> list[Record]:
        if text != "latest":
            ids = ((each, (each.id, each.mlflow.get("run_id", ""))) for each in self.records)
            return [each for each, names in ids if text and any(name.startswith(text.lower()) for name in names)]
        wanted = [
            each
            for each in self.records
            if command in (None, each.command)
            and not (each.sweep_id and each.status == "waiting")
            and {"run": not each.jobs, "sweep": bool(each.jobs), "any": not each.sweep_id}[kind]
        ]
        return sorted(wanted, key=lambda each: datetime.fromisoformat(each.created))[-1:]


def with_store_of(record: Record, settings: Store) -> Store:
    """The settings with the store that the run was logged to, unless the user names one or it has moved."""
    uri = record.mlflow.get("uri")
    database = store.database_file(uri) if uri else None
    if not uri or store.configured_uri(settings) or (database and not database.exists()):
        return settings
    if (
        database
        and database.parts[-2:] == (settings.root.name, "mlflow.db")
        and record.folder.is_relative_to(settings.root.absolute())
    ):
        return settings  # the default store of a folder that may have been copied
    return replace(settings, mlflow=replace(settings.mlflow, uri=uri))
