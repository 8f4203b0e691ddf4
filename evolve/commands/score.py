"""`farkle score`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from engine.farkle.die import written_faces
from engine.farkle.patterns import Dice
from engine.farkle.rules import Rules
from engine.farkle.scoring import Keep, all_throws, dice_left, legal_keeps, read_throw, wins_at_once
from evolve.files import schema
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import dice_text, heading, table
from evolve.runs.results import Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config, Ruled
from evolve.settings.no_effect import Effects


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    dice: tuple[Any, ...] | None


class Job(NamedTuple):
    settings: Settings
    throw: Dice | None


@dataclass(frozen=True, kw_only=True)
class Offer(Result):
    keep: list[int | str]
    points: int
    dice_left: int
    must_throw: bool


@dataclass(frozen=True, kw_only=True)
class Throw(Result):
    dice: list[int | str]
    points: int
    wins: bool | None = optional()  # in the table, only under rules that have such throws
    keeps: list[Offer] | None = optional()


@dataclass(frozen=True, kw_only=True)
class Scored(Result):
    throw: Throw | None = inline(None)
    table: list[Throw] | None = optional()  # of every throw, if none was given
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, None if settings.dice is None else read_throw(settings.rules.melds, settings.dice))


def _throw(rules: Rules, dice: Dice) -> Throw:
    points = max((keep.points for keep in legal_keeps(rules.melds, dice)), default=0)
    wins = wins_at_once(rules.melds, dice) if rules.instant_win else None
    return Throw(dice=written_faces(dice), points=points, wins=wins)


def _offer(rules: Rules, keep: Keep, thrown: int) -> Offer:
    left = dice_left(thrown, len(keep.dice), rules.dice)
    return Offer(keep=written_faces(keep.dice), points=keep.points, dice_left=left, must_throw=not rules.may_bank(left))


def run(job: Job, session: Session) -> Scored:
    rules, dice, stated = job.settings.rules, job.throw, StatedGame.of_farkle(job.settings.setup)
    if dice is None:
        return Scored(table=[_throw(rules, each) for each in all_throws(rules.dice)], game=stated)
    keeps = [_offer(rules, keep, len(dice)) for keep in legal_keeps(rules.melds, dice)]
    return Scored(throw=replace(_throw(rules, dice), wins=wins_at_once(rules.melds, dice), keeps=keeps), game=stated)


def show(result: Scored) -> Iterator[Any]:
    yield result.game.line
    if not (throw := result.throw):
        rows = ([dice_text(each.dice), "wins" if each.wins else each.points] for each in result.table or ())
        yield table(["dice", "points"], rows)
    elif throw.wins or not throw.keeps:
        yield heading(f"{dice_text(throw.dice)}: {'wins the game at once' if throw.wins else 'a farkle'}")
    else:
        yield heading(f"{dice_text(throw.dice)}: {throw.points} points")
        yield table(["keep", "points", "dice left"], ([dice_text(x.keep), x.points, x.dice_left] for x in throw.keeps))
        if any(each.must_throw for each in throw.keeps):
            yield "A keep that uses the last die cannot be banked: all the dice must be thrown again."


COMMAND = Command(Settings, Scored, check, run, show, effects=Effects(lambda job: [(True, "endgame", "on score")]))
