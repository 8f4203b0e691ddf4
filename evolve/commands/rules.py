"""`farkle rules`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.scoring import farkle_counts, win_counts
from evolve.files import schema
from evolve.files.text import user_path
from evolve.files.write import refuse_to_replace, write_text
from evolve.launch.command import Command
from evolve.output.rules_text import meld_rows, rule_sentences
from evolve.output.terminal import heading, percent, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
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


def _chances(counts: dict[int, int]) -> list[dict[str, float]]:
    return [{"dice": dice, "throws": count, "of": 6**dice, "chance": count / 6**dice} for dice, count in counts.items()]


def run(job: Job, session: Session) -> Fields:
    settings, rules, path = job.settings, job.settings.rules, None
    if settings.out:
        refuse_to_replace(user_path(settings.out), settings.overwrite)  # again, for an earlier job of a sweep
        path = str(write_text(user_path(settings.out), rules_text(rules)).absolute())
    return {
        "text": rule_sentences(rules),
        "melds": [{"meld": name, "points": points} for name, points in meld_rows(rules)],
        "farkles": _chances(farkle_counts(rules.melds)),
        "instant_wins": _chances(win_counts(rules.melds)),
        "path": path,
        **setup_fields(settings.setup),
    }


def show(result: Fields) -> Iterator[Any]:
    yield heading(setup_line(result))
    yield from result["text"]
    yield table(["meld", "points"], (each.values() for each in result["melds"]), left=2)
    rows = ([each["dice"], percent(each["chance"]), f"{each['throws']} of {each['of']}"] for each in result["farkles"])
    yield table(["dice", "chance of a farkle", "throws"], rows)
    if wins := [each for each in result["instant_wins"] if each["throws"]]:
        rows = ([each["dice"], f"{100 * each['chance']:.3g}%", f"{each['throws']} of {each['of']}"] for each in wins)
        yield table(["dice", "chance to win at once", "throws"], rows)
    path = result["path"]
    yield f"Saved as {path}" if path else "`farkle rules --cfg job` names the setting for each value."


COMMAND = Command(Settings, Fields, check, run, show)
