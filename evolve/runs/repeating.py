"""The command that repeats a run."""

import re
from collections.abc import Iterable

from evolve.files.write import shell_word
from evolve.runs.record import Record
from evolve.settings.overrides import override

# These say where and how a run went, and have no part in its result.
_PLACE = r"format|outputs|csv|track|workers|mlflow|ray|hydra"


def _key(word: str) -> str:
    return word.partition("=")[0].lstrip("+~")


def _line(record: Record, words: Iterable[str]) -> str:
    return " ".join(["farkle", record.command, *map(shell_word, [*record.options, *words])])


def job_command(record: Record, limits: str, instead: Iterable[str]) -> str:
    """For this job alone, without the settings that match the pattern `limits`, and with `instead`."""
    typed = [each for each in record.overrides if _key(each) not in record.swept]
    words = [*typed, *(override(*each) for each in record.swept.items())]
    kept = [each for each in words if not re.fullmatch(rf"({_PLACE}|seed|{limits})(\..*)?", _key(each))]
    return _line(record, [*kept, *instead, f"seed={record.settings.get('seed')}"])


def repeating_command(record: Record) -> str:
    """The whole sweep's, unless time stopped the job: time does not repeat."""
    result = record.result or {}
    if result.get("found_by"):
        return str(result["found_by"])
    if result.get("stopped_by") == "seconds" and "generations" in result:
        return job_command(record, r"stop\.seconds|generations", [f"generations={result['generations']}"])
    seed = [] if "seed" in {*map(_key, record.overrides), *record.swept} else [f"seed={record.settings.get('seed')}"]
    return _line(record, [*["-m"] * bool(record.sweep_id), *record.overrides, *seed])
