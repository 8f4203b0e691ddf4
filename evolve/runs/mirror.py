"""A run folder mirrored in MLflow. Syncing sends only what the store lacks, so it can always be repeated."""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files.schema import flatten
from evolve.runs import browsing
from evolve.runs.journal import CHECKPOINT_FILE, HISTORY_FILE, Journal
from evolve.runs.record import Record, derived_id
from evolve.runs.timing import TIMING_FILE, Timing
from evolve.runtime import store, uris
from evolve.settings.recorded import Store

STATUS = {
    "waiting": "SCHEDULED",
    "running": "RUNNING",
    "finished": "FINISHED",
    "failed": "FAILED",
    "interrupted": "KILLED",
}
TABLE_SUFFIX = ".table.json"
_TRACKED = ("evolve", "balance", "compare", "explain", "playtest", "review")  # by default, as any sweep is
# These say where and how a job ran, and may differ when it is resumed.
_NO_PARAMS = re.compile(r"(format|outputs|csv|track|resume|trust_code|mlflow\..*|ray\..*|personas\..*)")
# Three curves from the same games, in a section that MLflow sorts before all others.
_CURVES = {"Fitness/best": "fitness_max", "Fitness/mean": "fitness_mean", "Fitness/worst": "fitness_worst"}
_DIGEST = "mlflow.note.digest"  # of the description that we wrote, to tell it from one that the user has edited
_COLOUR = "mlflow.runColor"
_COLOUR_NUMBER = "mlflow.runColor.number"  # of a run, and in its experiment that of the next run


class Target(NamedTuple):
    """Where a run is logged."""

    uri: str
    experiment: str

    @classmethod
    def of(cls, settings: Store, command: str) -> "Target":
        named = settings.mlflow.experiment or os.environ.get("MLFLOW_EXPERIMENT_NAME")
        return cls(settings.store_uri(), named or f"farkle-{command}")


def is_tracked(command: str, track: bool | None, in_sweep: bool) -> bool:
    return (in_sweep or command in _TRACKED) if track is None else track


def _key(name: str) -> str:
    """A name that MLflow accepts. It refuses most punctuation, and names that a file system would read differently."""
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


def is_behind(run: Any, record: Record) -> bool:
    """Whether a run in the store lacks the record's last state. A sync sets its status and `ended` last."""
    ended = run.data.tags.get("ended")
    return bool(run.info.status != STATUS[record.status] or (ended and record.ended and ended != record.ended))


def _listing_tags(client: Any, run: Any, record: Record) -> dict[str, str]:
    """What sets a run apart in the table and the charts: its genes, and the next colour of its experiment."""
    now, experiment, genes = run.data.tags, run.info.experiment_id, browsing.genes_text(record)
    tags = {browsing.GENES: genes} if genes else {}
    if _COLOUR_NUMBER not in now:
        number = int(client.get_experiment(experiment).tags.get(_COLOUR_NUMBER, 0))
        client.set_experiment_tag(experiment, _COLOUR_NUMBER, str(number + 1))
        tags[_COLOUR_NUMBER] = str(number)
        # A run without a number may have the colour of its place in its sweep. Any other is the user's choice.
        if _COLOUR not in now or now[_COLOUR] in map(browsing.colour, range(1000)):
            tags[_COLOUR] = browsing.colour(number)
    return {key: value for key, value in tags.items() if now.get(key) != value}


def complete_listing(client: Any, run: Any, record: Record) -> None:
    """Give a run that an earlier version logged the tags that it lacks, both in the store and in `run`."""
    for key, value in _listing_tags(client, run, record).items():
        client.set_tag(run.info.run_id, key, value, synchronous=True)
        run.data.tags[key] = value


class _Mirror:
    def __init__(self, record: Record, target: Target) -> None:
        self.client = store.connect(target.uri)
        self.run = self._existing(record) or self._create(record, target)
        self.run_id, self._files = self.run.info.run_id, store.artifacts(self.client, self.run)
        self._sent: dict[Path, tuple[int, int]] = {}
        curves = (self.client.get_metric_history(self.run_id, key) for key in self.run.data.metrics)
        self._logged = {
            (metric.key, metric.step): metric.value
            for curve in curves
            for metric in sorted(curve, key=lambda each: each.timestamp)
        }
        self._generations = 0

    def _existing(self, record: Record) -> Any:
        from mlflow.exceptions import MlflowException

        try:
            run = self.client.get_run(record.mlflow["run_id"]) if record.mlflow else None
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            run = None
        if run and run.info.lifecycle_stage == "active":
            return run
        # A kill may have come between creating the run and noting its id.
        return next(store.search_runs(self.client, f"tags.id = '{_key(record.id)}'"), None)

    def _create(self, record: Record, target: Target) -> Any:
        from mlflow.tracking.context.default_context import DefaultRunContext

        experiment = store.experiment_id(self.client, target.uri, target.experiment)
        tags = self._tags(record)
        with contextlib.suppress(KeyError, OSError):  # a container's user may have no name
            tags = DefaultRunContext().tags() | tags  # mlflow.user, as `mlflow.start_run` sets it
        return self.client.create_run(experiment, Timing(record).start, tags, browsing.run_name(record))

    def _tags(self, record: Record) -> dict[str, str]:
        sweep = record.sweep
        tables = sorted(path.name for path in record.folder.glob(f"*{TABLE_SUFFIX}"))
        at_bounds = (record.result or {}).get("at_bounds")
        tags = {
            "command": record.command,
            "kind": "sweep" if record.jobs else "run",
            "id": record.id,
            "folder": str(record.folder),
            "sweep": sweep.id if sweep else record.sweep_id,
            "overrides": " ".join(record.overrides)[:4000],  # parameters cannot change, but a resumed run's end can
            "code_version": f"{record.code.get('version')}+{record.code.get('sources')}",
            "dice_version": str(record.dice_version),
            "at_bounds": at_bounds if at_bounds is None else ",".join(at_bounds) or "none",
            "error": record.error and record.error[:1000],
            "mlflow.source.name": f"farkle {record.command}",
            "mlflow.source.git.commit": record.code.get("commit"),
            "mlflow.parentRunId": sweep and sweep.mlflow.get("run_id"),
            "mlflow.loggedArtifacts": tables and json.dumps([{"path": name, "type": "table"} for name in tables]),
        }
        return {key: value for key, value in tags.items() if isinstance(value, str)}

    def _editable_tags(self, record: Record) -> dict[str, str]:
        """The genes, and the description and the colour unless the user has set their own."""
        now, note = self.run.data.tags, browsing.description(record)
        tags = _listing_tags(self.client, self.run, record)
        if browsing.NOTE not in now or now.get(_DIGEST) == derived_id(now[browsing.NOTE]):
            tags |= {browsing.NOTE: note, _DIGEST: derived_id(note)}
        return tags

    def _metrics(self, record: Record) -> list[tuple[str, float, int, int]]:
        """The key, value, time and step of each metric that the store lacks."""
        journal, timing, new = Journal(record.folder), Timing(record), []
        for entry in journal.entries(self._generations):
            step, values = int(entry["generation"]), _keyed(entry["metrics"])
            values |= {name: values[key] for name, key in _CURVES.items() if "fitness_max" in values}
            stamp = timing.of_generation(step, journal.generations)
            new += [(key, value, stamp, step) for key, value in values.items() if (key, step) not in self._logged]
        # At step 0 a result is shown as a bar, not as a curve of one dot. The latest is that at the highest step.
        steps = dict(sorted(self._logged))
        final = browsing.job_answers(record) if record.jobs else browsing.results(record)
        for key, value in _keyed(final).items():
            if self._logged.get((key, steps.get(key, 0))) != value:
                new.append((key, value, time.time_ns() // 10**6, steps.get(key, 0)))
        self._generations = journal.generations
        return [each for each in new if each[1] is not None]

    def _log_values(self, record: Record) -> None:
        from mlflow.entities import Metric, Param, RunTag

        config = {key: value for key, value in flatten(record.config).items() if not _NO_PARAMS.fullmatch(key)}
        swept = (
            {f"swept/{key}": ",".join(values) for key, values in record.swept.items()} if record.jobs else record.swept
        )
        params = [
            Param(
                key,
                uris.without_password(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[
                    :5000
                ],
            )
            for key, value in _keyed(config | {key: value for key, value in swept.items() if key not in config}).items()
            if key not in self.run.data.params
        ]
        metrics = [Metric(key, float(value), stamp, step) for key, value, stamp, step in self._metrics(record)]
        wanted = self._tags(record) | self._editable_tags(record)
        tags = [RunTag(key, value) for key, value in wanted.items() if self.run.data.tags.get(key) != value]
        if metrics or params or tags:
            self.client.log_batch(self.run_id, metrics, params, tags, synchronous=True)
        if "error" in self.run.data.tags and not record.error:
            self.client.delete_tag(self.run_id, "error")
        self._logged |= {(metric.key, metric.step): metric.value for metric in metrics}

    def _log_files(self, record: Record) -> None:
        jobs, own = set(record.jobs), (HISTORY_FILE, CHECKPOINT_FILE, TIMING_FILE)
        for place, folders, names in os.walk(record.folder):
            relative = Path(place).relative_to(record.folder)
            folders[:] = [name for name in folders if name[0] != "." and (relative / name).as_posix() not in jobs]
            for path in (Path(place, name) for name in names if name[0] != "." and name not in own):
                state = path.stat()
                if self._sent.get(path) != (state.st_mtime_ns, state.st_size):
                    self._files.log_artifact(str(path), relative.as_posix() if relative.name else None)
                    self._sent[path] = state.st_mtime_ns, state.st_size

    def _log_view(self, sweep: Record) -> None:
        jobs = store.search_runs(self.client, f"tags.sweep = '{_key(sweep.id)}'")
        state = browsing.view_state(jobs, sweep.swept, _key(sweep.id))
        self.client.set_experiment_tag(self.run.info.experiment_id, browsing.VIEW + _key(sweep.id), state)

    def sync(self, record: Record, fully: bool) -> None:
        self.run = self.client.get_run(self.run_id)
        if record.ended and "ended" in self.run.data.tags and not fully and not is_behind(self.run, record):
            return
        self._log_values(record)
        self._log_files(record)
        if record.jobs:
            self._log_view(record)
        if record.ended:
            # MLflow shows the end less the start as the duration, so its end leaves out every pause.
            self.client.set_terminated(
                self.run_id, STATUS[record.status], self.run.info.start_time + Timing(record).worked
            )
            self.client.set_tag(self.run_id, "ended", record.ended, synchronous=True)
        elif self.run.info.status != STATUS[record.status]:
            self.client.update_run(self.run_id, STATUS[record.status])


_mirrors: dict[tuple[Path, Target], _Mirror] = {}  # of the runs in progress, each with what it has sent


def _open(record: Record, target: Target) -> dict[str, str]:
    _mirrors[record.folder, target] = _Mirror(record, target)
    info = _mirrors[record.folder, target].run.info
    return {"uri": uris.without_password(target.uri), "experiment_id": info.experiment_id, "run_id": info.run_id}


def _sync(record: Record, target: Target, fully: bool) -> None:
    mirror = _mirrors.pop((record.folder, target), None) or _Mirror(record, target)
    mirror.sync(record, fully)
    if record.status == "running":
        _mirrors[record.folder, target] = mirror


def _here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


def link(record: Record, target: Target, adopt: bool, call: Callable[..., Any] = _here) -> None:
    """Find or create the record's run in MLflow. With `adopt`, one that has no result yet takes that run's id."""
    found = call(_open, record, target)
    own_id = found["run_id"] if adopt and record.result is None and not record.mlflow else record.id
    if (record.mlflow, record.id) != (found, own_id):
        record.mlflow, record.id = found, own_id
        record.save()


def sync(record: Record, target: Target, call: Callable[..., Any] = _here, fully: bool = False) -> None:
    """Send a linked run whatever it lacks. With `fully`, look for new files even if its end has been logged."""
    call(_sync, record, target, fully)


def log(record: Record, settings: Store) -> None:
    """Log all of a run that has ended, now and in this process."""
    target = Target.of(settings, record.command)
    try:
        link(record, target, adopt=False)
        sync(record, target, fully=True)
    except Exception as error:
        uri, why = uris.without_password(target.uri), store.cause(error)
        raise UserError(f"The MLflow store {uri} fails ({why}). Mend it, or name another with mlflow.uri=.") from None


def register(record: Record, settings: Store, file: str, name: str) -> str:
    """Make one of a logged run's files the next version of a registered model, and return that version's URI."""
    from mlflow.exceptions import MlflowException

    client, run_id = store.connect(settings.store_uri()), record.mlflow["run_id"]
    try:
        try:
            client.create_registered_model(name, description="Farkle personas, as YAML files of farkle-lab.")
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        version = client.create_model_version(
            name, f"runs:/{run_id}/{file}", run_id, description=browsing.description(record)
        )
    except MlflowException as error:
        raise UserError(f"register: MLflow refuses {name} ({store.cause(error)})") from None
    return f"models:/{name}/{version.version}"
