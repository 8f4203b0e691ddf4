"""Continuing a stored run or sweep with its own settings."""

from dataclasses import replace
from typing import Any

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.schema import flatten
from evolve.files.user_code import is_shipped, names_code
from evolve.launch.plan import Plan, Planned
from evolve.runs.catalog import Catalog, with_store_of
from evolve.runs.journal import Journal
from evolve.runs.record import Record
from evolve.runs.version import code_version
from evolve.settings.common import Config, Store

# Where and how a run goes on may change, and so may when it ends. Nothing else can.
_PLACE = ("format", "outputs", "trust_code")
_OPTIONAL = ("workers", "ray", "track", "mlflow", "csv")
_END = ("generations", "stop", "budget", "grade")
# A limit that is given replaces all the stored ones, or the one that ended the search would end it again.
_LIMITS = {"generations", "stop.seconds", "stop.plateau", "budget.seconds", "budget.rounds"}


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
    given = given | _LIMITS if given & _LIMITS else given
    for key, value in flatten(config).items():
        top, _, inner = key.partition(".")
        if not any(key == each or key.startswith(f"{each}.") for each in given) or key in record.swept:
            continue
        if top in (*_OPTIONAL, *_END):
            settings[top] = settings[top] | {inner: value} if inner else value
        elif top not in (*_PLACE, "resume") and str(value) != str(then.get(key)) and value is not None:
            raise UserError(
                f"{key}={value} cannot change on resuming; the run has {then.get(key)}. Leave it out, or start anew."
            )
    logged = record if record.mlflow else top_record
    uri = with_store_of(logged, store).mlflow.uri
    return settings | {"mlflow": settings["mlflow"] | {"uri": uri}} if logged.mlflow else settings


def resumed_plan(new: Plan) -> Plan:
    config, swept, launch = new.asked.config, new.asked.swept, new.launch
    store = schema.read(Store, schema.take(config, schema.field_names(Store))[0])
    catalog = Catalog(store)
    top = catalog.find("resume", schema.read_value(str, config["resume"], "resume"), command=launch.command)
    if catalog.is_fetched(top):
        raise UserError(
            f"resume: {top.id} is in the MLflow store only, and its checkpoint is in its folder. Name that."
        )
    if top.dice_version != STREAM_VERSION:
        raise UserError(
            f"resume: {top.folder} used dice version {top.dice_version}, and this farkle-lab has {STREAM_VERSION}"
        )
    given = set(new.asked.given) - swept.keys()
    plan = replace(new, launch=replace(launch, multirun=bool(top.jobs)), sweep=top if top.jobs else None)
    if top.code.get("sources") != code_version()["sources"]:
        plan.notes.append("This run was started by other code, so it may not end as an unbroken run would have.")
    for record in top.runs():
        code = _named_code(_without_deck(record.settings))
        if code and not schema.read_value(bool, config["trust_code"], "trust_code"):
            raise UserError(f"resume: this run loads the Python class {code[0]}. If you trust it, add trust_code=true.")
        job = new.command.check(_settings(record, top, config, given, store))
        done = Journal(record.folder).generations
        if "generations" in given and (job.settings.generations or done) < done:
            raise UserError(f"generations: {record.name} has {done} already. Export an earlier one with generation=.")
        ends = {key: value for key, value in schema.as_data(job.settings).items() if key in _END}
        if any(record.settings[key] != value for key, value in ends.items()):
            record.settings, record.config, record.result = record.settings | ends, record.config | ends, None
            typed = [each for each in launch.overrides if each.partition("=")[0].split(".")[0] in _END]
            replaced = {each.partition("=")[0] for each in typed} | (_LIMITS if given & _LIMITS else set())
            record.overrides = [each for each in record.overrides if each.partition("=")[0] not in replaced] + typed
        plan.jobs.append(Planned(job, record.swept, record=record))
    if not plan.jobs:
        raise UserError(f"resume: the folders of the jobs of {top.folder} are gone")
    return plan
