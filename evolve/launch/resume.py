"""Continuing a stored run or sweep with its own settings."""

import json
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.schema import flatten
from evolve.files.text import exists
from evolve.files.user_code import is_shipped, names_code
from evolve.launch.plan import Plan, Planned
from evolve.runs.catalog import Catalog
from evolve.runs.journal import Journal
from evolve.runs.places import with_store_of
from evolve.runs.record import Record, is_locked, take_lock
from evolve.runs.repeating import own_command
from evolve.runs.version import code_version
from evolve.settings.common import Config
from evolve.settings.no_effect import no_effect_notes
from evolve.settings.overrides import key_of
from evolve.settings.recorded import Store

# Where and how a run goes on may change, and so may when it ends. Nothing else can.
_PLACE = ("format", "outputs", "trust_code")
_OPTIONAL = ("workers", "ray", "track", "mlflow", "csv")
_END = ("generations", "stop", "budget", "grade", "challenge", "challengers")
# A limit that is given replaces all the stored ones, or the one that ended the search would end it again.
_LIMITS = {"generations", "stop.seconds", "stop.plateau", "budget.seconds", "budget.rounds", "budget.games"}


def _named_code(data: Any) -> list[str]:
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list):
        return [name for item in data for name in _named_code(item)]
    return [data] if isinstance(data, str) and names_code(data) and not is_shipped(data) else []


def _without_deck(settings: Config) -> Config:
    """A deck names no code, but a card may be called Elf:Archer."""
    game = settings.get("game")
    return settings | {"game": game | {"deck": None}} if isinstance(game, dict) else settings


def _settings(record: Record, top_record: Record, config: Config, given: set[str], store: Store) -> Config:
    """The stored settings, with the changes that resuming allows."""
    then, settings = flatten(record.config), record.settings | {key: config[key] for key in _PLACE}
    # A job's name holds what was swept, so that stays even if it is an end.
    given = given | (_LIMITS - record.swept.keys()) if given & _LIMITS else given
    for key, value in flatten(config).items():
        top, _, inner = key.partition(".")
        if not any(key == each or key.startswith(f"{each}.") for each in given):
            continue
        if top in (*_OPTIONAL, *_END) and key not in record.swept:
            settings[top] = settings.get(top, {}) | {inner: value} if inner else value
        elif top not in (*_PLACE, "resume") and str(value) != str(then.get(key)) and value is not None:
            raise UserError(
                f"{key}={value} cannot change on resuming; the run has {then.get(key)}. Leave it out, or start anew."
            )
    logged = record if record.mlflow else top_record
    uri = with_store_of(logged, store).mlflow.uri
    return settings | {"mlflow": settings["mlflow"] | {"uri": uri}} if logged.mlflow else settings


def _moved_code(record: Record, study: Path) -> Config:
    """The stored settings, with each class that was named relative to the study taken from where that lies now."""
    text = json.dumps(record.settings)
    for typed in _named_code(record.config):
        file, _, name = typed.rpartition(":")
        for stored in _named_code(record.settings):
            is_same = PureWindowsPath(stored).match(typed.removeprefix("./")) and not PureWindowsPath(file).anchor
            # A space's players are in its history by their old names.
            if is_same and exists(study / file) and stored not in _named_code(record.settings.get("space")):
                text = text.replace(json.dumps(stored), json.dumps(f"{(study / file).resolve()}:{name}"))
    return dict(json.loads(text))


def _resumed_job(record: Record, top: Record, plan: Plan, store: Store) -> Planned:
    """Check a job for resuming. Its record is changed, but not yet saved."""
    config, given = plan.asked.config, set(plan.asked.given) - plan.asked.swept.keys()
    code = _named_code(_without_deck(record.settings))
    if code and not schema.read_value(bool, config["trust_code"], "trust_code"):
        raise UserError(f"resume: this run loads the Python class {code[0]}. If you trust it, add trust_code=true.")
    record.settings = _moved_code(record, store.root.absolute().parent)
    job = plan.command.check(_settings(record, top, config, given, store))
    ends = {key: value for key, value in schema.as_data(job.settings).items() if key in _END}
    is_moved, result = any(record.settings.get(key, value) != value for key, value in ends.items()), record.result or {}
    if is_moved or record.status != "finished":
        try:
            journal = Journal(record.folder)
            journal.check(result.get("generations") or result.get("search_rounds") or 0)
        except UserError as error:
            kept = "Its result is intact, and can be exported and reported. " if result else ""
            raise UserError(f"resume: {error} {kept}Restore the file, or run it anew: {own_command(record)}") from None
        if "generations" in given and (job.settings.generations or journal.generations) < journal.generations:
            raise UserError(
                f"generations: {record.name} has {journal.generations} already. Export an earlier one with generation=."
            )
    if is_moved:
        had_budget = any(each.get("budget", {}).get("games") for each in (record.settings, ends))
        if had_budget and "games" not in {*map(key_of, record.overrides), *record.swept}:
            record.overrides.append(f"games={record.settings['games']}")  # a new run's would adapt to its ends
        record.settings, record.config = record.settings | ends, record.config | ends
        record.status, record.ended = "waiting", None
        typed = [each for each in plan.launch.overrides if key_of(each).split(".")[0] in _END]
        replaced = set(map(key_of, typed)) | (_LIMITS if given & _LIMITS else set())
        record.overrides = [each for each in record.overrides if key_of(each) not in replaced] + typed
        plan.extended.append(record)
    return Planned(
        job, record.swept, record=record, notes=no_effect_notes(plan.command.effects, job, config, sorted(given))
    )


def resumed_plan(new: Plan) -> Plan:
    """Lock the run or sweep that `resume` names, and check all of it. None of its files is changed."""
    config, command = new.asked.config, new.launch.command
    store = schema.read_part(Store, config)
    catalog = Catalog(store)
    top = catalog.find("resume", schema.read_value(str, config["resume"], "resume"), command=command)
    if catalog.is_fetched(top):
        raise UserError(
            f"resume: {top.id} is in the MLflow store only, and its checkpoint is in its folder. Name that."
        )
    if top.dice_version != STREAM_VERSION:
        raise UserError(
            f"resume: {top.folder} used dice version {top.dice_version}, and this farkle-lab has {STREAM_VERSION}"
        )
    with ExitStack() as refused:
        refused.callback((lock := take_lock(top.folder)).release)
        catalog = Catalog(store)  # again, since it may have gone on until the lock was ours
        top = catalog.find("resume", str(top.folder), command=command)
        records = catalog.jobs_of(top)
        for other in filter(None, [top.sweep, *records]):
            if other is not top and is_locked(other.folder):
                raise UserError(f"{other.folder} is still running in another process")
        plan = replace(
            new, launch=replace(new.launch, multirun=bool(top.jobs)), sweep=top if top.jobs else None, lock=lock
        )
        if top.code.get("sources") != code_version()["sources"]:
            plan.notes.append("This run was started by other code, so it may not end as an unbroken run would have.")
        for record in records:
            is_damaged = record.status == "damaged"
            plan.jobs.append(Planned(None, {}, record=record) if is_damaged else _resumed_job(record, top, plan, store))
        if not any(each.job for each in plan.jobs):
            raise UserError(f"resume: no job of {top.folder} can be read. {records[0].error}")
        if all(each.status == "finished" for each in (top, *records)):
            plan.notes.append(f"{top.name} had finished already, so this is its stored result.")
        catalog.list_strays()
        refused.pop_all()
    return plan
