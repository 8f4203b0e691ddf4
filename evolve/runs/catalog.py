"""Finding past runs, in their folders and in the MLflow store."""

import contextlib
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from engine.errors import UserError
from evolve.files.text import exists, user_path
from evolve.runs import mirror
from evolve.runs.browsing import NOTE, STRENGTH, results
from evolve.runs.places import FETCHED, is_stray, top_records, with_store_of, write_link
from evolve.runs.record import RUN_FILE, SWEEP_FILE, Record, derived_id, is_locked, take_lock
from evolve.runtime import store, uris
from evolve.settings.recorded import MlflowSettings, Store


def _launched(record: Record) -> datetime:
    return datetime.fromisoformat(record.created).astimezone()


def _set_apart(copy: Record, top: Record) -> None:
    """Give the copy of a run an id of its own, so that it is never taken for the original or logged over it."""
    copy.id, copy.mlflow = derived_id(copy.id, top.folder.name), {}
    copy.result = copy.result and copy.result | {"run_id": copy.id}


class Catalog:
    """Every run and sweep in the output folder, newest first. A sweep is followed by its jobs."""

    def __init__(self, settings: Store) -> None:
        self.settings, self._families, self._fetched = settings, list[list[Record]](), False
        self._ids, self._strays = set[str](), list[Record]()
        for top in top_records(settings.root):
            self._add(top)
        self._families.sort(key=lambda family: _launched(family[0]), reverse=True)
        self.records = [record for family in self._families for record in family]
        self.problems = [str(each.error) for each in self.records if each.status == "damaged"]

    def _add(self, top: Record) -> list[Record]:
        self._families.append([top, *top.runs()] if top.jobs else [top])
        for record in self._families[-1]:
            if record.id in self._ids:
                _set_apart(record, top)
            record.sweep_id = record.sweep_id if record is top else top.id
            self._ids.add(record.id)
        return self._families[-1]

    def _in_folder(self, folder: Path) -> Record:
        """The run in a folder. If that was moved or copied within the study, it joins the others."""
        known = (each for family in self._families for each in family if each.folder.resolve() == folder)
        if listed := next(known, None):
            return listed
        record = Record.read(folder)
        if not is_stray(top := record.sweep or record, self.settings):
            return record
        self._strays.append(top)
        return next((each for each in self._add(top) if each.folder == folder), record)

    def list_strays(self) -> None:
        """List from now on the folders that were found only because the user named them."""
        while self._strays:
            top = self._strays.pop()
            write_link(top.folder, self.settings.root / top.command)

    @cached_property
    def uri(self) -> str:
        """The store, in a form that can be opened."""
        return store.readable(self.settings.store_uri())

    @cached_property
    def stored(self) -> list[Any]:
        """The store's runs."""
        self.settings.store_uri()  # which refuses one that is no store
        try:
            return store.our_runs(self.uri)
        except Exception as error:
            self.problems.append(f"The MLflow store cannot be read ({store.cause(error)}).")
            return []

    def _fetch(self, run: Any, name: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(Exception):  # whoever needs the file says that it is missing
            client = store.connect(self.uri)
            store.artifacts(client, client.get_run(run.info.run_id)).download_artifacts(name, str(folder))

    def _fetched_record(self, run: Any, folder: Path) -> Record | None:
        """The record of a run that only the store has. That of one that has ended is fetched once."""
        tags, created = run.data.tags, datetime.fromtimestamp(run.info.start_time / 1000).astimezone().isoformat()
        record = Record.read_or_damaged(folder, tags.get("command", ""), created)
        if not record.ended or record.ended != tags.get("ended") or mirror.is_behind(run, record):
            self._fetch(run, SWEEP_FILE if tags["kind"] == "sweep" else RUN_FILE, folder)
            record = Record.read_or_damaged(folder, tags.get("command", ""), created)
        record.sweep_id = tags.get("sweep")
        return record if any(folder.iterdir()) else None

    def with_store(self) -> "Catalog":
        """Add what only the MLflow store has: runs of other machines, and those whose folders are gone."""
        if self._fetched:
            return self
        self._fetched, known = True, {name for each in self.records for name in (each.id, each.mlflow.get("run_id"))}
        root = self.settings.root if store.is_writable(self.settings.root / FETCHED) else store.scratch()
        for run in self.stored:
            tags = run.data.tags
            is_new = not known & {tags.get("id"), run.info.run_id} - {None} and tags.get("kind") in ("run", "sweep")
            if is_new and (record := self._fetched_record(run, root / FETCHED / run.info.run_id)):
                self.records.append(record)
                if record.status == "damaged":
                    self.problems.append(str(record.error))
        return self

    def _lags(self, record: Record, run: Any) -> bool:
        """Whether to sync a run. In a database, that also mends one that has moved, or lacks a part."""
        logged = run.data.tags.get("folder", "")
        is_stale = logged != str(record.folder) and Path(logged).resolve() != record.folder.resolve()
        is_stale |= NOTE not in run.data.tags
        is_stale |= STRENGTH in results(record).keys() - run.data.metrics.keys()
        return mirror.is_behind(run, record) or (is_stale and bool(uris.database_file(self.uri)))

    def _store_for(self, record: Record) -> Store | None:
        """The store that a run was logged to, or that it was launched for if a kill came before that."""
        if record.mlflow:
            return with_store_of(record, self.settings)
        for job in self.jobs_of(record):
            if job.settings and mirror.is_tracked(job.command, job.settings.get("track"), bool(job.sweep_id)):
                own = job.settings.get("mlflow", {})
                named = MlflowSettings(uri=self.settings.mlflow.uri or own.get("uri"), experiment=own.get("experiment"))
                return replace(self.settings, mlflow=named)
        return None

    def settle(self) -> None:
        """Mark the runs whose process was killed as interrupted, and bring MLflow in line with the folders."""
        stored = {name: run for run in self.stored for name in (run.info.run_id, run.data.tags.get("id"))}
        failed: set[str] = set()
        running = {top.id for top, *_ in self._families if is_locked(top.folder)}
        for record in self.records:
            if self.is_fetched(record) or record.status == "damaged" or is_locked(record.folder):
                continue
            if record.sweep_id in running and record.status == "waiting":  # its turn may come at any moment
                continue
            run, was_killed = stored.get(record.mlflow.get("run_id", record.id)), record.is_abandoned()
            if was_killed:
                record.has_ended_as("interrupted")
            if record.status == "running" or not (was_killed or (run and self._lags(record, run))):
                continue
            settings = self.settings if run else self._store_for(record)
            target = mirror.Target.of(settings or self.settings, record.command)
            try:
                if not store.is_writable(record.folder):
                    if run and self.uri != self.settings.store_uri():
                        store.connect(self.uri).update_run(run.info.run_id, mirror.STATUS[record.status])
                    continue
                with contextlib.ExitStack() as held:
                    held.callback(take_lock(record.folder).release)
                    if was_killed:
                        record.save()
                    if settings and target.uri not in failed:
                        self._log(record, target)
            except Exception as error:
                failed.add(target.uri)
                self.problems.append(
                    f"MLflow could not be told that {record.id} is {record.status} ({store.cause(error)})."
                )

    def _log(self, record: Record, target: mirror.Target) -> None:
        vars(self).pop("stored", None)  # to be read again
        mirror.link(record, target, adopt=True)
        for job in self.jobs_of(record) if record.jobs else ():
            job.sweep_id = record.id  # which may just have become MLflow's
        mirror.sync(record, target, fully=True)

    def is_fetched(self, record: Record) -> bool:
        return record.folder.parent.name == FETCHED

    def jobs_of(self, sweep: Record) -> list[Record]:
        """A sweep's jobs in their order, or the run itself."""
        if not self.is_fetched(sweep) or not sweep.jobs:
            family = next((each for each in self._families if each[0] is sweep), None)
            return family[1:] or family if family else sweep.runs()
        return sorted((each for each in self.records if each.sweep_id == sweep.id), key=_launched)

    def family(self, record: Record) -> list[Record]:
        """A run, or a sweep and then its jobs."""
        return [record, *self.jobs_of(record)] if record.jobs else [record]

    def file(self, record: Record, name: str) -> Path:
        """One of a run's files, fetched from the store if need be. It may not exist."""
        for run in self.stored if self.is_fetched(record) else ():
            if run.info.run_id == record.folder.name:
                self._fetch(run, name, record.folder)
        return record.folder / name

    def find(
        self, key: str, text: str, kind: Literal["run", "sweep", "any"] = "any", command: str | None = None
    ) -> Record:
        """Find a run by `latest`, an id or its start, or a folder. `key` is the setting that the user gave it in."""
        if text and text != "latest" and exists(path := user_path(text)):
            folder = (path if path.is_dir() else path.parent).resolve()
            found = [self._in_folder(folder)]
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
            raise UserError(f"{key}: {len(found)} ids start with {text!r}; give more of it, or name the folder")
        if found[0].status == "damaged":
            raise UserError(f"{key}: {found[0].error} `farkle runs` lists the others.")
        is_kind = "sweep" if found[0].jobs else "run"
        if command not in (None, found[0].command) or kind not in ("any", is_kind):
            hint = f" Use {is_kind}= for it." if command in (None, found[0].command) else ""
            raise UserError(f"{key}: {text} is a {is_kind} of {found[0].command}, and no {what}.{hint}")
        return found[0]

    def _matching(self, text: str, kind: str, command: str | None) -> list[Record]:
        if text != "latest":
            ids = ((each, (each.id, each.mlflow.get("run_id", ""))) for each in self.records)
            return [each for each, names in ids if text and any(name.startswith(text.lower()) for name in names)]

        def fits(record: Record) -> bool:
            if record.status == "damaged" and not record.sweep_id:  # a sweep may hold the latest run
                return kind != "sweep" or not (record.folder / RUN_FILE).exists()
            is_due = not (record.sweep_id and record.status == "waiting" and not record.result)
            return is_due and {"run": not record.jobs, "sweep": bool(record.jobs), "any": not record.sweep_id}[kind]

        fetched = sorted(filter(self.is_fetched, self.records), key=_launched, reverse=True)
        newest_first = [each for family in self._families for each in reversed(family)] + fetched
        return [each for each in newest_first if command in (None, each.command) and fits(each)][:1]
