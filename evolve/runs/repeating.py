"""The command that repeats a run."""

import re
from collections.abc import Iterable

from evolve.files.write import shell_word
from evolve.runs.record import Record
from evolve.runtime.uris import without_password
from evolve.settings.overrides import key_of, override
from evolve.settings.recorded import Output, Store

# These say where and how a run went, and have no part in its result.
_PLACE = r"format|outputs|csv|track|workers|mlflow|ray|hydra"


def _line(record: Record, words: Iterable[str]) -> str:
    return " ".join(["farkle", record.command, *map(shell_word, [*record.options, *words])])


def _with_own_seed(record: Record, left_out: str, *more: str) -> str:
    """The command for this job alone, without the settings that `left_out` matches."""
    words = [each for each in own_words(record) if not re.fullmatch(rf"({left_out}|seed)([./].*)?", key_of(each))]
    return _line(record, [*words, *more, f"seed={record.settings.get('seed')}"])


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
    ends = [f"{clock}=null"] if record.options else []  # the user's own config may set it
    if record.settings.get("budget", {}).get("games") and "games" not in map(key_of, own_words(record)):
        ends.append(f"games={record.settings['games']}")  # which would else adapt to the number of generations
    if done is not None:
        ends.append(f"{count}={done}")
    return _with_own_seed(record, f"{_PLACE}|{re.escape(clock)}|{re.escape(count)}", *ends)


def _unless_timed(record: Record) -> str | None:
    """The command of a search that names its own, that time stopped, or whose result is from before it was resumed."""
    if not (result := record.result):
        return None
    if record.command == "evolve" and (result["stopped_by"] == "seconds" or record.status != "finished"):
        return job_command(record, "stop.seconds", "generations", result["generations"])
    return result.get("found_by") if record.command == "balance" else None


def own_command(record: Record) -> str:
    """The command that repeats this run alone, even if it was a job of a sweep."""
    return _unless_timed(record) or _with_own_seed(record, _PLACE)


def repeating_command(record: Record) -> str:
    """The command that repeats the run's whole sweep, if one can."""
    words = ["-m", *record.overrides] if record.sweep_id else record.overrides
    seed = [] if "seed" in {*map(key_of, record.overrides), *record.swept} else [f"seed={record.settings.get('seed')}"]
    return _unless_timed(record) or _line(record, [*words, *seed])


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
