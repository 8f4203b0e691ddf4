"""From a command line to results: every job is checked first, and then they run, here or on a launcher."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.files.write import write_text, yaml_text
from evolve.launch.plan import Command, Plan, Planned, new_plan
from evolve.launch.resume import resumed_plan
from evolve.runs.record import Record
from evolve.runs.run import Run, cause
from evolve.runs.session import Result, Session
from evolve.settings.common import Config
from evolve.settings.compose import Launch
from evolve.settings.hydra_settings import launch_jobs, launcher_of
from evolve.settings.overrides import swept_label


class _JobsFailedError(UserError):
    pass


class Launched(NamedTuple):
    result: Result
    failed: list[str]  # a line for each job of a sweep that failed


def prepare(command: Command, launch: Launch) -> Plan:
    """Check every job. Nothing is written and nothing is started."""
    plan = new_plan(command, launch)
    plan = plan if plan.jobs else resumed_plan(plan)
    if plan.launch.multirun and launcher_of(plan.asked.unresolved):
        if hasattr(command, "serve"):
            raise UserError(f"hydra/launcher cannot run {launch.command}, which is a server")
        if plan.asked.config.get("workers") and not plan.asked.config["ray"]["address"]:
            raise UserError("workers: a launcher's jobs each stay in one process. Leave it out, or give ray.address.")
    return plan


def _run_job(command: Command, planned: Planned, track: bool, session: Session) -> Result:
    session.notes, record = [], planned.record
    if record and record.status == "finished" and record.result is not None:
        return record.result
    session.note(*planned.notes)
    if record is None:
        return command.run(planned.job, session) | {"notes": session.notes}
    session.run = Run(record, planned.job.settings, track, session.note)
    record.metrics, record.result = {}, None
    with session.run.running():
        write_text(record.folder / "config.yaml", yaml_text(record.config))
        result = command.run(planned.job, session)
        record.result = result | {"run_id": record.id, "output_dir": str(record.folder), "notes": session.notes}
    return record.result


def _jobs_here(plan: Plan, session: Session) -> Iterator[Result]:
    for number, planned in enumerate(plan.jobs, 1):
        session.watcher.job(number, len(plan.jobs), swept_label(planned.swept))
        try:
            yield _run_job(plan.command, planned, plan.tracks(planned), session)
        except Exception as error:
            yield {"error": cause(error)}


class _Parcel(NamedTuple):
    """A job as a launcher sends it to another process."""

    settings: Config
    folder: Path
    track: bool
    notes: list[str]


def _job_elsewhere(command: Command, here: Path, parcels: list[_Parcel], number: int) -> Result:
    settings, folder, track, notes = parcels[number]
    try:
        with contextlib.chdir(here), Session() as session:
            # Read now, since a job that the launcher starts again goes on from its checkpoint.
            record = Record.read(folder) if "track" in settings else None
            job = command.check(settings | {"workers": 0} if record else settings)
            return _run_job(command, Planned(job, {}, None, record, notes), track, session)
    except Exception as error:
        return {"error": cause(error)}


def _jobs_on_launcher(plan: Plan, session: Session) -> Iterator[Result]:
    parcels = []
    for each in plan.jobs:
        place = each.record or each.composed
        assert place
        parcels.append(_Parcel(schema.as_data(each.job.settings), place.folder, plan.tracks(each), each.notes))
    session.progress(f"Waiting for {len(parcels)} jobs on the launcher", None)
    top, task = (
        plan.sweep.folder if plan.sweep else plan.asked.top,
        partial(_job_elsewhere, plan.command, Path.cwd(), parcels),
    )
    for result in launch_jobs(plan.asked.unresolved, top, [each.folder for each in parcels], task):
        session.note(*result.get("notes", ()))
        yield result


def _report(sweep: Record, plan: Plan, session: Session) -> Result:
    from evolve.report import write_report

    found: Result = {"sweep_id": sweep.id, "output_dir": str(sweep.folder)}
    if finished := [each for each in sweep.runs() if each.status == "finished"]:
        session.progress("Writing the report", None)
        try:
            found["report"] = str(write_report(sweep.runs(), sweep.name, sweep.folder / "report", plan.output.csv))
        except Exception as error:
            session.note(f"The report of {len(finished)} finished jobs could not be written ({cause(error)}).")
    return found


def _run_sweep(plan: Plan, session: Session) -> Launched:
    launched, sweep = Launched({"jobs": []}, []), plan.sweep
    run = sweep and Run(sweep, plan.jobs[0].job.settings, any(map(plan.tracks, plan.jobs)), session.watcher.note)
    with contextlib.suppress(_JobsFailedError), run.running() if run else contextlib.nullcontext():
        for record in (each.record for each in plan.jobs):
            if sweep and record and record.sweep_id != sweep.id:  # the sweep has just got MLflow's id
                record.sweep_id = sweep.id
                record.save()
        results = (_jobs_on_launcher if launcher_of(plan.asked.unresolved) else _jobs_here)(plan, session)
        for number, (planned, result) in enumerate(zip(plan.jobs, results, strict=True), 1):
            launched.result["jobs"].append(result | {"swept": planned.swept})
            if "error" in result:
                launched.failed.append(f"job {number} ({swept_label(planned.swept)}): {result['error']}")
                session.watcher.note(f"Failed: {launched.failed[-1]}")
        session.close()
        launched.result.update(_report(sweep, plan, session) if sweep else {})
        if launched.failed:
            raise _JobsFailedError(f"{len(launched.failed)} of {len(plan.jobs)} jobs failed")
    return launched


def execute(plan: Plan, session: Session) -> Launched:
    session.note(*plan.notes)
    plan.create_folders()
    for record in (each.record for each in plan.jobs):
        if record and record.status == "finished" and record.result is None:
            # Its end was moved. If the sweep is stopped before its turn, it must not pass for finished.
            record.status = "waiting"
            record.save()
    if plan.launch.multirun:
        return _run_sweep(plan, session)
    return Launched(_run_job(plan.command, plan.jobs[0], plan.tracks(plan.jobs[0]), session), [])
