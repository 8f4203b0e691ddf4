"""A run folder mirrored in MLflow. Syncing sends only what the store lacks, so it can always be repeated."""

import json
import os
import re
import time
from datetime import datetime
from pathlib import Path
from typing import Any

from evolve.files.schema import flatten
from evolve.runs import store
from evolve.runs.journal import CHECKPOINT_FILE, HISTORY_FILE, Journal
from evolve.runs.record import RUN_FILE, SWEEP_FILE, Record
from evolve.settings.common import Store

_STATUS = {
    "waiting": "SCHEDULED",
    "running": "RUNNING",
    "finished": "FINISHED",
    "failed": "FAILED",
    "interrupted": "KILLED",
}
TABLE_SUFFIX = ".table.json"
# These say where and how a job ran, and may differ when it is resumed.
_NO_PARAMS = re.compile(r"(format|outputs|csv|track|resume|trust_code|mlflow\..*|ray\..*|personas\..*)")


def _milliseconds(moment: str) -> int:
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


def _key(name: str) -> str:
    """MLflow refuses most punctuation, and names that a file system would read differently."""
    parts = (re.sub(r"[^\w .-]", "_", part).strip(".") or "_" for part in name[:240].split("/"))
    return "/".join(parts)


def _keyed(values: dict[str, Any]) -> dict[str, Any]:
    keyed: dict[str, Any] = {}
    for name, value in values.items():
        key = _key(name)
        while key in keyed:
            key += "_"
        keyed[key] = value
    return keyed


class Mirror:
    def __init__(self, record: Record, settings: Store) -> None:
        self.record, self.uri = record, store.store_uri(settings)
        self.client = store.connect(self.uri)
        self._files: dict[Path, tuple[int, int]] = {}
        self._generations, self._tags = 0, dict[str, str]()
        run = self._existing() or self._create(settings)
        self.run_id, self._status, self._params = run.info.run_id, run.info.status, set(run.data.params)
        histories = (self.client.get_metric_history(self.run_id, key) for key in run.data.metrics)
        self._logged = {(metric.key, metric.step) for history in histories for metric in history}
        record.mlflow = {
            "uri": store.without_password(self.uri),
            "experiment_id": run.info.experiment_id,
            "run_id": self.run_id,
        }

    def _existing(self) -> Any:
        from mlflow.exceptions import MlflowException

        try:
            run = self.client.get_run(self.record.mlflow["run_id"]) if self.record.mlflow else None
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None
        return run if run and run.info.lifecycle_stage == "active" else None

    def _create(self, settings: Store) -> Any:
        record = self.record
        experiment = store.experiment_id(self.client, self.uri, store.experiment_name(settings, record.command))
        run = self.client.create_run(experiment, _milliseconds(record.created), run_name=record.name[:240])
        if record.status == "waiting":
            record.id = run.info.run_id
        return run

    def _wanted_tags(self) -> dict[str, str]:
        record, sweep = self.record, self.record.sweep
        tables = sorted(path.name for path in record.folder.glob(f"*{TABLE_SUFFIX}"))
        tags = {
            "command": record.command,
            "kind": "sweep" if record.jobs else "run",
            "id": record.id,
            "folder": str(record.folder),
            "sweep": record.sweep_id,
            "overrides": " ".join(record.overrides)[:4000],  # parameters cannot change, but a resumed run's end can
            "code_version": f"{record.code.get('version')}+{record.code.get('sources')}",
            "dice_version": str(record.dice_version),
            "error": record.error and record.error[:1000],
            "mlflow.source.name": f"farkle {record.command}",
            "mlflow.source.git.commit": record.code.get("commit"),
            "mlflow.parentRunId": sweep and sweep.mlflow.get("run_id"),
            "mlflow.loggedArtifacts": tables and json.dumps([{"path": name, "type": "table"} for name in tables]),
        }
        return {key: value for key, value in tags.items() if isinstance(value, str)}

    def _log_values(self) -> None:
        from mlflow.entities import Metric, Param, RunTag

        journal, stamp = Journal(self.record.folder), int(time.time() * 1000)
        steps = [(entry["generation"], entry["metrics"]) for entry in journal.entries(self._generations)]
        metrics = [
            Metric(key, float(value), stamp, int(step))
            for step, values in [*steps, (journal.generations, self.record.metrics)]
            for key, value in _keyed(values).items()
            if value is not None and (key, step) not in self._logged
        ]
        config = {key: value for key, value in flatten(self.record.config).items() if not _NO_PARAMS.fullmatch(key)}
        params = [
            Param(key, (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:5000])
            for key, value in _keyed(config).items()
            if key not in self._params
        ]
        tags = self._wanted_tags()
        new_tags = [RunTag(key, value) for key, value in tags.items() if self._tags.get(key) != value]
        if metrics or params or new_tags:
            self.client.log_batch(self.run_id, metrics, params, new_tags, synchronous=True)
        self._params |= {param.key for param in params}
        self._logged |= {(metric.key, metric.step) for metric in metrics}
        self._generations, self._tags = journal.generations, tags

    def _log_files(self) -> None:
        jobs = set(self.record.jobs)
        for place, folders, names in os.walk(self.record.folder):
            relative = Path(place).relative_to(self.record.folder)
            folders[:] = [name for name in folders if name[0] != "." and (relative / name).as_posix() not in jobs]
            for path in (
                Path(place, name) for name in names if name[0] != "." and name not in (HISTORY_FILE, CHECKPOINT_FILE)
            ):
                state = path.stat()
                if self._files.get(path) != (state.st_mtime_ns, state.st_size):
                    self.client.log_artifact(self.run_id, str(path), relative.as_posix() if relative.name else None)
                    self._files[path] = state.st_mtime_ns, state.st_size

    def sync(self) -> None:
        self._log_values()
        self._log_files()
        status = _STATUS[self.record.status]
        if status != self._status and self.record.ended:
            self.client.set_terminated(self.run_id, status, _milliseconds(self.record.ended))
        elif status != self._status:
            self.client.update_run(self.run_id, status)
        self._status = status


def stored_records(settings: Store, known: set[str], folder: Path) -> list[Record]:
    """The runs and sweeps that only the store has, with their records fetched into `folder`."""
    client, records = store.connect(store.store_uri(settings)), []
    experiments = [each.experiment_id for each in client.search_experiments()]
    for run in client.search_runs(experiments, "tags.code_version != ''", max_results=5000) if experiments else []:
        if run.data.tags.get("id") not in known and run.data.tags.get("kind") in ("run", "sweep"):
            place = folder / run.info.run_id
            place.mkdir(parents=True, exist_ok=True)
            name = SWEEP_FILE if run.data.tags["kind"] == "sweep" else RUN_FILE
            if any(each.path == name for each in client.list_artifacts(run.info.run_id)):
                client.download_artifacts(run.info.run_id, name, str(place))
                records.append(Record.read(place))
    return records


def fetch(settings: Store, record: Record, artifact: str) -> None:
    """Copy one of a run's files from the store into its folder, if the store has it."""
    from mlflow.exceptions import MlflowException

    client = store.connect(store.store_uri(settings))
    try:
        client.download_artifacts(record.mlflow["run_id"], artifact, str(record.folder))
    except (MlflowException, OSError):
        return
