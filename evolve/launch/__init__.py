"""From a command line to results: every job is checked first, then they run one after another."""

from contextlib import nullcontext
from typing import NamedTuple

from engine.errors import UserError
from evolve.commands import Command, load
from evolve.files import schema
from evolve.files.write import write_text, yaml_text
from evolve.launch.plan import Plan, Planned, new_plan
from evolve.launch.resume import resumed_plan
from evolve.runs.record import Record
from evolve.runs.run import Run, cause
from evolve.runs.session import Result, Session
from evolve.settings.compose import Launch


class _JobsFailedError(UserError):
    pass


class Launched(NamedTuple):
    result: Result
    failed: list[str]  # a line for each job of a sweep that failed


def prepare(launch: Launch) -> Plan:
    """Check every job. Nothing is written and nothing is started."""
    command = load(launch.command)
    plan = new_plan(launch, command)
    return resumed_plan(plan) if plan.resume else plan


def _run_job(command: Command, planned: Planned, plan: Plan, session: Session) -> Result:
    session.notes, record = [], planned.record
    if record is None:
        return command.run(planned.job, session) | {"notes": session.notes}
    if record.status == "finished" and record.result is not None:
        return record.result
    session.run = Run(record, planned.job.settings, plan.tracks(planned), session.note)
    record.metrics, record.result = {}, None
    with session.run.running():
        write_text(record.folder / "config.yaml", yaml_text(schema.as_data(record.config)))
        result = command.run(planned.job, session)
        record.result = result | {"run_id": record.id, "output_dir": str(record.folder), "notes": session.notes}
    return record.result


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


def _run_sweep(command: Command, plan: Plan, session: Session) -> Launched:
    results, failed, sweep = list[Result](), [], plan.sweep
    whole: Result = {"jobs": results}
    run = sweep and Run(sweep, plan.jobs[0].job.settings, any(map(plan.tracks, plan.jobs)), session.watcher.note)
    try:
        with run.running() if run else nullcontext():
            for record in (each.record for each in plan.jobs):
                if sweep and record and record.sweep_id != sweep.id:  # the sweep has just got MLflow's id
                    record.sweep_id = sweep.id
                    record.save()
            for number, planned in enumerate(plan.jobs, 1):
                session.watcher.job(number, len(plan.jobs), planned.label)
                try:
                    results.append(_run_job(command, planned, plan, session) | {"swept": planned.swept})
                except Exception as error:
                    results.append({"swept": planned.swept, "error": cause(error)})
                    failed.append(f"job {number} ({planned.label}): {cause(error)}")
                    session.watcher.note(f"Failed: {failed[-1]}")
            session.close()
            whole |= _report(sweep, plan, session) if sweep else {}
            if failed:
                raise _JobsFailedError(f"{len(failed)} of {len(plan.jobs)} jobs failed")
    except _JobsFailedError:
        pass
    return Launched(whole, failed)


def execute(plan: Plan, session: Session) -> Launched:
    command = load(plan.launch.command)
    session.note(*plan.notes)
    plan.create_folders()
    if plan.launch.multirun:
        return _run_sweep(command, plan, session)
    return Launched(_run_job(command, plan.jobs[0], plan, session), [])
