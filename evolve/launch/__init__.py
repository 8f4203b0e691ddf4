"""From a command line to results: every job is checked first, and then they run, here or on a launcher."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from engine.errors import UserError
from evolve.files import schema
from evolve.files.write import write_text, yaml_text
from evolve.launch.command import Command
from evolve.launch.plan import Plan, Planned, new_plan, uri_in, with_uri, without_passwords
from evolve.launch.resume import resumed_plan
from evolve.runs.record import Record, take_lock
from evolve.runs.results import Fields
from evolve.runs.run import Run
from evolve.runs.session import Session
from evolve.runs.timing import mark
from evolve.runtime.store import cause
from evolve.settings.common import Config
from evolve.settings.compose import Launch
from evolve.settings.hydra_settings import launch_jobs, launcher_of
from evolve.settings.overrides import swept_label
from evolve.settings.recorded import Store

if TYPE_CHECKING:
    from filelock import FileLock

_REPORT_SECONDS = 600  # to wait for another resumed job of the same sweep, which is writing the report


class _JobsFailedError(UserError):
    pass


class _JobsLeft(BaseException):
    """Ends a sweep as interrupted."""


class Launched(NamedTuple):
    result: Fields
    failed: list[str]  # a line for each job of a sweep that failed


def prepare(command: Command, launch: Launch) -> Plan:
    """Check every job. Nothing is written and nothing is started."""
    plan = new_plan(command, launch)
    plan = plan if plan.jobs else resumed_plan(plan)
    if plan.launch.multirun and launcher_of(plan.asked.unresolved):
        if command.serve:
            raise UserError(f"hydra/launcher cannot run {launch.command}, which is a server")
        if plan.asked.config.get("workers") and not plan.asked.config["ray"]["address"]:
            raise UserError("workers: a launcher's jobs each stay in one process. Leave it out, or give ray.address.")
    return plan


def _label(planned: Planned) -> str:
    return swept_label(planned.swept) or (planned.record.name if planned.record else "")


def _start_job(
    command: Command, planned: Planned, track: bool, session: Session, lock: "FileLock | None" = None
) -> Callable[[], Fields]:
    """Run a job. The function that is returned gives its result, once the session has waited for the background."""
    record, session.notes = planned.record, []
    if record is None:
        session.note(*planned.notes)
        result = command.perform(planned.job, session) | {"notes": session.notes}
        return lambda: result
    if record.status == "damaged":
        raise UserError(record.error)
    run = session.run = Run(record, planned.job.settings, track, session.background)
    if record.status == "finished" and record.result is not None:
        run.catch_up()
        return lambda: record.result or {}
    session.notes = run.notes
    session.note(*planned.notes)
    with run.running(lock):
        run.expect_figures(*command.figures)
        write_text(record.folder / "config.yaml", yaml_text(record.config))
        run.result = command.perform(planned.job, session)
    return lambda: run.closed.result() or record.result or {}


def _attempt(step: Callable[[], Fields]) -> Fields:
    try:
        return step()
    except Exception as error:
        return {"error": cause(error)}


def _jobs_here(plan: Plan, session: Session) -> list[Callable[[], Fields]]:
    results: list[Callable[[], Fields]] = []
    for number, planned in enumerate(plan.jobs):
        session.watcher.job(number + 1, len(plan.jobs), _label(planned))
        session.jobs_left = len(plan.jobs) - number
        try:
            results.append(_start_job(plan.command, planned, plan.tracks(planned), session))
        except Exception as error:
            session.watcher.note(f"Failed: job {number + 1} ({_label(planned)}): {cause(error)}")
            results.append(partial(dict, error=cause(error)))
        if plan.sweep:
            mark(plan.sweep.folder, "job")
    return results


class _Parcel(NamedTuple):
    """A job as a launcher sends it to another process."""

    settings: Config  # without a password, since the launcher may write it to a file
    store: int  # the place of its whole URI among the secrets
    folder: Path
    track: bool
    notes: list[str]


def _job_elsewhere(command: Command, here: Path, parcels: list[_Parcel], number: int, secrets: list[str]) -> Fields:
    settings, store, folder, track, notes = parcels[number]
    settings = with_uri(settings, secrets[store]) if secrets else settings

    def job() -> Fields:
        with contextlib.chdir(here), Session() as session:
            # Read now, since a job that the launcher starts again goes on from its checkpoint.
            record = Record.read(folder) if "track" in settings else None
            checked = command.check(settings | {"workers": 0} if record else settings)
            result = _start_job(command, Planned(checked, {}, None, record, notes), track, session)
            session.wait()
            return result()

    return _attempt(job)


def _jobs_on_launcher(plan: Plan, session: Session) -> list[Callable[[], Fields]]:
    jobs = [(each, schema.as_data(each.job.settings)) for each in plan.jobs if each.job]
    uris = list(dict.fromkeys(uri_in(settings) for _, settings in jobs))
    parcels = [
        _Parcel(without_passwords(settings), uris.index(uri_in(settings)), place.folder, plan.tracks(each), each.notes)
        for each, settings in jobs
        if (place := each.record or each.composed)
    ]
    session.wait()  # for the sweep's own run in MLflow, which its jobs name as their parent
    session.progress(f"Waiting for {len(parcels)} jobs on the launcher", None)
    task, top = (
        partial(_job_elsewhere, plan.command, Path.cwd(), parcels),
        plan.sweep.folder if plan.sweep else plan.asked.top,
    )
    results = launch_jobs(plan.asked.unresolved, top, [each.folder for each in parcels], task, uris)
    session.note(*(note for result in results for note in result.get("notes", ())))
    for (planned, _), result in zip(jobs, results, strict=True):
        if planned.record and "error" in result:
            record = Record.read_or_damaged(planned.record.folder, plan.launch.command, planned.record.created)
            if record.status in ("waiting", "running", "interrupted"):  # it died, and so could not say that itself
                record.has_ended_as("failed", result["error"])
                record.save()
                Run(record, planned.job.settings, plan.tracks(planned), session.background).catch_up()
    return [
        partial(dict, results.pop(0) if each.job else {"error": each.record and each.record.error})
        for each in plan.jobs
    ]


def _report(sweep: Record, plan: Plan, session: Session) -> Fields:
    from evolve.report import write_report

    session.wait()
    found: Fields = {"sweep_id": sweep.id, "output_dir": str(sweep.folder)}
    if finished := [each for each in sweep.runs() if each.status == "finished"]:
        session.progress("Writing the report", None)
        try:
            found["report"] = str(write_report(sweep.runs(), sweep.name, sweep.folder / "report", plan.output, session))
        except Exception as error:
            session.note(f"The report of {len(finished)} finished jobs could not be written ({cause(error)}).")
    return found


def _run_sweep(plan: Plan, session: Session) -> Launched:
    launched, sweep, track = Launched({"jobs": []}, []), plan.sweep, any(map(plan.tracks, plan.jobs))
    run = sweep and Run(sweep, cast(Store, plan.output), track, session.background)
    with contextlib.suppress(_JobsFailedError), run.running(plan.lock) if run else contextlib.nullcontext():
        results = (_jobs_on_launcher if launcher_of(plan.asked.unresolved) else _jobs_here)(plan, session)
        session.stop_workers()
        session.notes = []
        launched.result.update(_report(sweep, plan, session) if sweep else {})
        for number, (planned, result) in enumerate(zip(plan.jobs, map(_attempt, results), strict=True), 1):
            launched.result["jobs"].append(result | {"swept": planned.swept})
            if "error" in result:
                launched.failed.append(f"job {number} ({_label(planned)}): {result['error']}")
        finished = (each for each in launched.result["jobs"] if "error" not in each)
        launched.result.update(plan.command.sum_up(list(map(plan.command.result.from_json, finished))))
        if launched.failed:
            raise _JobsFailedError(f"{len(launched.failed)} of {len(plan.jobs)} jobs failed")
    session.wait()
    if run:
        run.closed.result()
    return launched


def _update_sweep(sweep: Record, plan: Plan, session: Session) -> None:
    """Bring a sweep's report, status and page in MLflow in line with a job of it that was resumed by itself."""
    lock = take_lock(sweep.folder, _REPORT_SECONDS)
    session.notes = []  # the job's own are part of its result
    run = Run(sweep, cast(Store, plan.output), plan.tracks(plan.jobs[0]), session.background)
    with contextlib.suppress(_JobsFailedError, _JobsLeft), run.running(lock):
        _report(sweep, plan, session)
        statuses = [each.status for each in sweep.runs()]
        if failed := statuses.count("failed") + statuses.count("damaged"):
            raise _JobsFailedError(f"{failed} of {len(statuses)} jobs failed")
        if set(statuses) != {"finished"}:
            raise _JobsLeft
    session.wait()
    run.closed.result()


def execute(plan: Plan, session: Session) -> Launched:
    """Run a plan's jobs, and wait until all of their files are written."""
    try:
        session.note(*plan.notes)
        plan.create_folders()
        for record in plan.extended:
            record.save()  # so that it cannot pass for finished if the sweep is stopped before its turn
        if plan.launch.multirun:
            return _run_sweep(plan, session)
        result = _start_job(plan.command, plan.jobs[0], plan.tracks(plan.jobs[0]), session, plan.lock)
        session.wait()
        if sweep := plan.record and plan.record.sweep:
            _update_sweep(sweep, plan, session)
        return Launched(result(), [])
    finally:
        if plan.lock:
            session.background.submit(plan.lock.release)
