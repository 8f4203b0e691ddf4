"""The command that repeats a run."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from evolve.files.write import shell_word
from evolve.runs.record import Record
from evolve.runtime.uris import without_password
from evolve.settings.common import Output, Store
from evolve.settings.overrides import key_of, override
from evolve.settings.rules import all_settings, preset

# These say where and how a run went, and have no part in its result.
_PLACE = r"format|outputs|csv|track|workers|mlflow|ray|hydra"


def _origins(data: Any) -> Iterator[dict[str, Any]]:
    """What each champion among the stored players says of the game that it evolved for."""
    if isinstance(data, dict) and isinstance(data.get("origin"), dict):
        yield data["origin"]
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _origins(part)


def _former_defaults(record: Record) -> list[str]:
    """What a run had without being told, and the same line would no longer get."""
    config, origins = record.config, list(_origins(record.settings))
    switch = {"evolve": "widen", "balance": "challenge"}.get(record.command)
    words = [f"{switch}=false"] if switch and config.get(switch, False) is False else []
    # A champion's file now brings its rules and its opponents' dice.
    if rules := record.settings.get("rules"):
        usual, endgame = all_settings(preset("default")), record.settings.get("endgame")
        games = ((usual | each["rules"], each.get("endgame", True)) for each in origins if "rules" in each)
        if usual | rules == usual and any(each != (usual, endgame) for each in games):
            words.append("rules=default")
    if any(each.get("p2_dice") for each in origins):
        words += [f"{key}=null" for key in ("p1_dice", "p2_dice") if key in config and config[key] is None]
    typed = {key_of(each).partition(".")[0] for each in (*record.overrides, *record.swept)}
    return [word for word in words if key_of(word) not in typed]


def _line(record: Record, words: Iterable[str]) -> str:
    words = [*record.options, *words, *_former_defaults(record)]
    return " ".join(["farkle", record.command, *map(shell_word, words)])


def store_words(settings: Output) -> list[str]:
    """What another command must be told to find the same runs."""
    uri = settings.mlflow.uri if isinstance(settings, Store) else None
    given = {"outputs": settings.outputs != "outputs" and settings.outputs, "mlflow.uri": uri and without_password(uri)}
    return [shell_word(f"{key}={value}") for key, value in given.items() if value]


def own_words(record: Record) -> list[str]:
    """What was typed, with this job's value for each swept setting."""
    typed = [each for each in record.overrides if key_of(each) not in record.swept]
    as_typed = {key_of(each): each.partition("=")[0] for each in record.overrides}  # with any + in front
    return [*typed, *(override(as_typed.get(key, key), value) for key, value in record.swept.items())]


def job_command(record: Record, clock: str, count: str, done: int | None) -> str:
    """For this job alone. The setting `count` ends it after `done` steps, and the time limit `clock` is left out."""
    left_out = rf"({_PLACE}|seed|{re.escape(clock)}|{re.escape(count)})([./].*)?"
    words = [each for each in own_words(record) if not re.fullmatch(left_out, key_of(each))]
    words += [f"{clock}=null"] * bool(record.options)  # the user's own config may set it
    words += [f"{count}={done}"] * (done is not None)
    return _line(record, [*words, f"seed={record.settings.get('seed')}"])


def _unless_timed(record: Record) -> str | None:
    """The command of a search that names its own, that time stopped, or whose result is from before it was resumed."""
    result = record.result or {}
    if (result.get("stopped_by") == "seconds" or record.status != "finished") and "generations" in result:
        return job_command(record, "stop.seconds", "generations", result["generations"])
    if not (line := result.get("found_by")):
        return None
    return " ".join([line, *(word for word in _former_defaults(record) if word not in line.split())])


def own_command(record: Record) -> str:
    """The command that repeats this run alone, even if it was a job of a sweep."""
    words = [each for each in own_words(record) if not re.fullmatch(rf"({_PLACE}|seed)([./].*)?", key_of(each))]
    return _unless_timed(record) or _line(record, [*words, f"seed={record.settings.get('seed')}"])


def repeating_command(record: Record) -> str:
    """The command that repeats the run's whole sweep, if one can."""
    if timed := _unless_timed(record):
        return timed
    seed = [] if "seed" in {*map(key_of, record.overrides), *record.swept} else [f"seed={record.settings.get('seed')}"]
    return _line(record, [*["-m"] * bool(record.sweep_id), *record.overrides, *seed])


def repeating_commands(records: Iterable[Record]) -> list[str]:
    """The commands that repeat these runs: one for a sweep, or one for each job if they no longer share their end."""
    launches: dict[str, list[Record]] = {}
    for record in records:
        if record.status != "damaged":
            launches.setdefault(record.sweep_id or record.id, []).append(record)
    commands: list[str] = []
    for jobs in launches.values():
        whole = set(map(repeating_command, jobs))
        commands += whole if len(whole) == 1 else map(own_command, jobs)
    return list(dict.fromkeys(commands))
