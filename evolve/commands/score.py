"""`farkle score`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.die import written_faces
from engine.farkle.patterns import Dice
from engine.farkle.scoring import Keep, all_throws, dice_left, legal_keeps, read_throw, wins_at_once
from evolve.files import schema
from evolve.launch.command import Command
from evolve.output.terminal import dice_text, heading, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    dice: tuple[Any, ...] | None


class Job(NamedTuple):
    settings: Settings
    throw: Dice | None


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, None if settings.dice is None else read_throw(settings.rules.melds, settings.dice))


def run(job: Job, session: Session) -> Fields:
    rules, dice, fields = job.settings.rules, job.throw, setup_fields(job.settings.setup)
    melds = rules.melds

    # A row has a house rule's field only under that rule, so other rules' rows stay as programs know them.
    def scored(throw: tuple[int, ...]) -> Fields:
        points = max((keep.points for keep in legal_keeps(melds, throw)), default=0)
        row = {"dice": written_faces(throw), "points": points}
        return row | {"wins": wins_at_once(melds, throw)} if rules.instant_win else row

    def offered(keep: Keep, thrown: int) -> Fields:
        left = dice_left(thrown, len(keep.dice), rules.dice)
        row = {"keep": written_faces(keep.dice), "points": keep.points, "dice_left": left}
        return row | {"must_throw": not rules.may_bank(left)} if rules.hot_dice == "must_throw" else row

    if dice is None:
        return {"table": list(map(scored, all_throws(rules.dice)))} | fields
    keeps = [offered(keep, len(dice)) for keep in legal_keeps(melds, dice)]
    return scored(dice) | {"wins": wins_at_once(melds, dice), "keeps": keeps} | fields


def show(result: Fields) -> Iterator[Any]:
    yield setup_line(result)
    if "table" in result:
        rows = ([dice_text(each["dice"]), "wins" if each.get("wins") else each["points"]] for each in result["table"])
        yield table(["dice", "points"], rows)
        return
    if result["wins"]:
        yield heading(f"{dice_text(result['dice'])}: wins the game at once")
        return
    yield heading(f"{dice_text(result['dice'])}: " + (f"{result['points']} points" if result["keeps"] else "a farkle"))
    if result["keeps"]:
        rows = ([dice_text(each["keep"]), each["points"], each["dice_left"]] for each in result["keeps"])
        yield table(["keep", "points", "dice left"], rows)
    if any(each.get("must_throw") for each in result["keeps"]):
        yield "A keep that uses the last die cannot be banked: all the dice must be thrown again."


COMMAND = Command(Settings, Fields, check, run, show)
