"""`farkle score`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.scoring import all_throws, dice_left, legal_keeps
from evolve.files import schema
from evolve.output.terminal import dice_text, heading, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    dice: tuple[int, ...] | None


class Job(NamedTuple):
    settings: Settings


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.dice is not None:
        legal_keeps(settings.rules.melds, settings.dice)
    return Job(settings)


def run(job: Job, session: Session) -> Result:
    melds, dice, fields = job.settings.rules.melds, job.settings.dice, setup_fields(job.settings.setup)

    def scored(throw: tuple[int, ...]) -> Result:
        return {"dice": list(throw), "points": max((keep.points for keep in legal_keeps(melds, throw)), default=0)}

    if dice is None:
        return {"table": list(map(scored, all_throws()))} | fields
    keeps = [
        {"keep": list(keep.dice), "points": keep.points, "dice_left": dice_left(len(dice), len(keep.dice))}
        for keep in legal_keeps(melds, dice)
    ]
    return scored(dice) | {"keeps": keeps} | fields


def show(result: Result) -> Iterator[Any]:
    yield setup_line(result)
    if "table" in result:
        yield table(["dice", "points"], ([dice_text(each["dice"]), each["points"]] for each in result["table"]))
        return
    yield heading(f"{dice_text(result['dice'])}: " + (f"{result['points']} points" if result["keeps"] else "a farkle"))
    if result["keeps"]:
        rows = ([dice_text(each["keep"]), each["points"], each["dice_left"]] for each in result["keeps"])
        yield table(["keep", "points", "dice left"], rows)
