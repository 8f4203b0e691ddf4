"""`run.json` and `sweep.json`: what a folder holds and how far it has come."""

import contextlib
import hashlib
import json
import sys
import threading
import uuid
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from engine.errors import UserError
from evolve.files.schema import check_version
from evolve.files.write import write_json
from evolve.runs.upgrade import RUN_VERSION, upgrade

if TYPE_CHECKING:
    from filelock import FileLock

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

RUN_FILE, SWEEP_FILE, LOCK_FILE = "run.json", "sweep.json", ".lock"
# `damaged` is never stored: it stands in for a record that cannot be read.
Status = Literal["waiting", "running", "finished", "failed", "interrupted", "damaged"]
_saving = threading.Lock()


def now() -> str:
    return datetime.now().astimezone().isoformat()


def derived_id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def read_versioned(path: Path, known: int, what: str) -> dict[str, Any]:
    """Read one of our own JSON files, whose `version` is at most `known`."""
    try:
        data: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
        version = data["version"]
    except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
        raise UserError(f"{path}: this {what} cannot be read ({type(error).__name__}: {error}).") from None
    check_version(version, known, f"{what} ({path})")
    return data


def _moved(data: Any, old: str, new: Path) -> Any:
    """A result with the paths of its old folder turned into those of the new one."""
    if isinstance(data, dict):
        return {key: _moved(value, old, new) for key, value in data.items()}
    if isinstance(data, list):
        return [_moved(value, old, new) for value in data]
    if isinstance(data, str) and data.startswith(old):
        return str(new.joinpath(*data.removeprefix(old).replace("\\", "/").split("/")))
    return data.replace(old, str(new)) if isinstance(data, str) else data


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
    metrics: dict[str, float] = field(default_factory=dict)  # those of `result`
    result: dict[str, Any] | None = None  # of the last time that it finished; a longer search keeps it meanwhile
    error: str | None = None

    @classmethod
    def read(cls, folder: Path) -> "Record":
        path = folder / (SWEEP_FILE if (folder / SWEEP_FILE).exists() else RUN_FILE)
        if not path.exists():
            what = f"it holds no {RUN_FILE} or {SWEEP_FILE}" if folder.exists() else "it is gone"
            raise UserError(f"{folder} is not the folder of a run or sweep: {what}.")
        data = read_versioned(path, RUN_VERSION, "run record")
        try:
            version = int(data.pop("version") or 1)
            record = cls(folder.absolute(), **data)
            record._check(set(data))
            upgrade(vars(record), version)
        except (TypeError, ValueError, KeyError, AttributeError) as error:
            raise UserError(f"{path}: this run record is damaged ({error}).") from None
        if old := (record.result or {}).get("output_dir"):
            record.result = _moved(record.result, old, record.folder)
        return record

    def _check(self, keys: set[str]) -> None:
        datetime.fromisoformat(self.created)
        for each in fields(self)[1:]:
            kind, value = get_origin(each.type) or each.type, getattr(self, each.name)
            is_wrong = (
                value not in get_args(Status)
                if kind is Literal
                else kind in (dict, list, str) and type(value) is not kind
            )
            if is_wrong or (each.name in ("id", "status", "settings") and each.name not in keys):
                raise ValueError(f"its {each.name} is missing or of the wrong kind")
        if any(".." in Path(name).parts or Path(name).anchor for name in self.jobs):
            raise ValueError("a job lies outside its folder")

    @classmethod
    def read_or_damaged(cls, folder: Path, command: str, created: str) -> "Record":
        """Read a record, or make one that says why it cannot be read, so that the run is never overlooked."""
        try:
            return cls.read(folder)
        except UserError as error:
            problem = f"{error} Restore it from a backup or from the run's artifacts in MLflow, or run it anew."
        if (folder / "champion.yaml").exists():
            problem += " Its champion.yaml and CSVs can be used as they are."
        return cls(folder.absolute(), command, folder.name, derived_id(folder), "damaged", created, error=problem)

    def save(self) -> None:
        with _saving:  # by the job's thread and by the one that syncs it
            data = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "folder"}
            write_json(self.folder / (SWEEP_FILE if self.jobs else RUN_FILE), {"version": RUN_VERSION, **data})

    def runs(self) -> list["Record"]:
        """A sweep's jobs, the damaged and the missing ones too; or the run itself."""
        jobs = [Record.read_or_damaged(self.folder / name, self.command, self.created) for name in self.jobs]
        for job in jobs:
            job.sweep_id = self.id  # which may have become MLflow's since the job was saved
        return jobs or [self]

    @property
    def sweep(self) -> "Record | None":
        above = (folder for folder in self.folder.parents if (folder / SWEEP_FILE).exists())
        with contextlib.suppress(UserError):
            return next(map(Record.read, above), None) if self.sweep_id else None
        return None

    @property
    def strength(self) -> float | None:
        """The one figure by which runs are ranked: the win share against the pool, exact where that is known.

        Self-play has no pool but its own mix, so it has the share that this mix wins against the best answer to it.
        """
        result = self.result or {}
        is_self_play = result.get("search") == "self-play"
        key = "exploitability" if is_self_play else "win_share"
        value: float | None = result.get(key) if result.get(f"exact_{key}") is None else result[f"exact_{key}"]
        return 0.5 - value if value is not None and is_self_play else value

    def is_abandoned(self) -> bool:
        """Whether it says that it is running, but its process is gone."""
        if self.status != "running" or is_locked(self.folder):
            return False
        return Record.read_or_damaged(self.folder, "", self.created).status == "running"  # or it has just ended

    def has_ended_as(self, status: Status, error: str | None = None) -> None:
        self.status, self.error, self.ended = status, error, now()


def take_lock(folder: Path, seconds: float = 1) -> "FileLock":
    """Lock a run's folder. The system releases the lock however the process ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK_FILE, timeout=seconds, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"{folder} is still running in another process") from None
    return lock


def is_locked(folder: Path) -> bool:
    """Whether a process is working in a folder. This writes nothing, so it also serves a read-only study."""
    with contextlib.suppress(OSError), (folder / LOCK_FILE).open("rb") as file:
        try:
            if sys.platform == "win32":
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return True
    return False
