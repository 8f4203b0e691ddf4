"""`farkle rules`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.scoring import farkle_counts
from evolve.files import schema
from evolve.files.text import user_path
from evolve.files.write import refuse_to_replace, write_text
from evolve.output.rules_text import meld_rows, rule_sentences
from evolve.output.terminal import heading, percent, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import rules_text, setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    out: str | None
    overwrite: bool


class Job(NamedTuple):
    settings: Settings


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.out:
        refuse_to_replace(user_path(settings.out), settings.overwrite)
    return Job(settings)


def run(job: Job, session: Session) -> Result:
    settings, rules, path = job.settings, job.settings.rules, None
    if settings.out:
        refuse_to_replace(user_path(settings.out), settings.overwrite)  # again, for an earlier job of a sweep
        path = str(write_text(user_path(settings.out), rules_text(rules)).absolute())
    counts = farkle_counts(rules.melds).items()
    return {
        "text": rule_sentences(rules),
        "melds": [{"meld": name, "points": points} for name, points in meld_rows(rules)],
        "farkles": [
            {"dice": dice, "throws": count, "of": 6**dice, "chance": count / 6**dice} for dice, count in counts
        ],
        "path": path,
        **setup_fields(settings.setup),
    }


def show(result: Result) -> Iterator[Any]:
    yield heading(setup_line(result))
    yield from result["text"]
    yield table(["meld", "points"], (each.values() for each in result["melds"]), left=2)
    rows = ([each["dice"], percent(each["chance"]), f"{each['throws']} of {each['of']}"] for each in result["farkles"])
    yield table(["dice", "chance of a farkle", "throws"], rows)
    path = result["path"]
    yield f"Saved as {path}" if path else "`farkle rules --cfg job` names the setting for each value."
