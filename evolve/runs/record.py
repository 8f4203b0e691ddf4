"""`run.json` and `sweep.json`: what a folder holds and how far it has come."""

import json
import uuid
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from engine.errors import UserError
from evolve.files.schema import check_version
from evolve.files.write import write_json

RUN_VERSION = 1
RUN_FILE, SWEEP_FILE, LOCK_FILE = "run.json", "sweep.json", ".lock"
Status = Literal["waiting", "running", "finished", "failed", "interrupted"]


def now() -> str:
    return datetime.now().astimezone().isoformat()


def read_versioned(path: Path, known: int, what: str) -> dict[str, Any]:
    """One of our own JSON files."""
    try:
        data: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
        version = data.pop("version")
    except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
        raise UserError(f"{path}: this {what} cannot be read ({type(error).__name__}: {error})") from None
    check_version(version, known, f"{what} ({path})")
    return data


@dataclass
class Record:
    """A run, or a sweep if it has `jobs`."""

    folder: Path
    command: str
    name: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # MLflow's, if it was tracked from the start
    status: Status = "waiting"
    created: str = field(default_factory=now)
    ended: str | None = None
    code: dict[str, str] = field(default_factory=dict)
    dice_version: int = 0
    overrides: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # --config-dir and --config-name, with their values
    swept: dict[str, Any] = field(default_factory=dict)
    sweep_id: str | None = None
    jobs: list[str] = field(default_factory=list)  # their folders, relative to the sweep's
    config: dict[str, Any] = field(default_factory=dict)  # as Hydra resolved it
    settings: dict[str, Any] = field(default_factory=dict)  # the same, with every file that it names written out
    mlflow: dict[str, str] = field(default_factory=dict)  # uri, experiment_id and run_id, once logged
    metrics: dict[str, float] = field(default_factory=dict)  # the final ones
    result: dict[str, Any] | None = None
    error: str | None = None

    @classmethod
    def read(cls, folder: Path) -> "Record":
        path = folder / (SWEEP_FILE if (folder / SWEEP_FILE).exists() else RUN_FILE)
        if not path.exists():
            raise UserError(f"{folder} is not the folder of a run or sweep: it holds no {RUN_FILE} or {SWEEP_FILE}")
        data = read_versioned(path, RUN_VERSION, "run record")
        try:
            return cls(folder.absolute(), **data)
        except TypeError as error:
            raise UserError(f"{path}: this run record is damaged ({error})") from None

    def save(self) -> None:
        data = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "folder"}
        write_json(self.folder / (SWEEP_FILE if self.jobs else RUN_FILE), {"version": RUN_VERSION, **data})

    def runs(self) -> list["Record"]:
        """A sweep's jobs that are still there, or the run itself."""
        folders = (self.folder / name for name in self.jobs if ".." not in Path(name).parts and not Path(name).anchor)
        return [Record.read(each) for each in folders if (each / RUN_FILE).exists()] if self.jobs else [self]

    @property
    def sweep(self) -> "Record | None":
        above = (folder for folder in self.folder.parents if (folder / SWEEP_FILE).exists())
        return next(map(Record.read, above), None) if self.sweep_id else None

    def lock(self) -> FileLock:
        """Held while it runs. The system releases it however the process ends."""
        return FileLock(self.folder / LOCK_FILE, timeout=1, thread_local=False)

    def is_abandoned(self) -> bool:
        """Whether it says that it is running, but its process is gone."""
        if self.status != "running":
            return False
        try:
            with self.lock().acquire(timeout=0):
                return Record.read(self.folder).status == "running"
        except (Timeout, OSError):
            return False
