"""`farkle score`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from engine.errors import SettingError
from engine.farkle.die import written_faces
from engine.farkle.patterns import Dice
from engine.farkle.rules import MAX_TARGET, Points, Rules
from engine.farkle.scoring import Keep, all_throws, dice_left, legal_keeps, read_throw, read_triple, wins_at_once
from engine.limits import Range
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
    triple: tuple[Any, ...] = ()
    me: Annotated[int, Range(-MAX_TARGET, MAX_TARGET)] = 0
    turn: Points = 0


class Job(NamedTuple):
    settings: Settings
    throw: Dice | None
    triple: Dice
    room: int | None  # the points that exact landing leaves for a set


@dataclass(frozen=True, kw_only=True)
class Offer(Result):
    keep: list[int | str]
    points: int
    dice_left: int
    must_throw: bool
    lands: bool | None = optional()  # under exact landing


@dataclass(frozen=True, kw_only=True)
class Throw(Result):
    dice: list[int | str]
    points: int
    wins: bool | None = optional()  # in the table, only under rules that have such throws
    keeps: list[Offer] | None = optional()
    too_many: list[Offer] | None = optional()  # under exact landing: the sets that would pass the target
    tries: int | None = optional()  # of a single die, if it has several


@dataclass(frozen=True, kw_only=True)
class Scored(Result):
    throw: Throw | None = inline(None)
    table: list[Throw] | None = optional()  # of every throw, if none was given
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    rules, room = settings.rules, settings.rules.target - settings.me - settings.turn
    throw = None if settings.dice is None else read_throw(rules.melds, settings.dice)
    if rules.landing == "exact" and room <= 0:
        raise SettingError("me", f"{settings.me} and turn={settings.turn} reach the target, so no throw follows")
    triple = read_triple(rules.melds, settings.triple, len(throw) if throw else 1)
    return Job(settings, throw, triple, room if rules.landing == "exact" else None)


def _throw(job: Job, dice: Dice) -> Throw:
    rules = job.settings.rules
    points = max((keep.points for keep in legal_keeps(rules.melds, dice, job.triple, job.room)), default=0)
    wins = wins_at_once(rules.melds, dice) if rules.instant_win else None
    return Throw(dice=written_faces(dice), points=points, wins=wins)


def _offer(rules: Rules, keep: Keep, thrown: int, room: int | None) -> Offer:
    left, lands = dice_left(thrown, len(keep.dice), rules.dice), None if room is None else keep.points == room
    must_throw = not (rules.may_bank(left) or lands)
    return Offer(keep=written_faces(keep.dice), points=keep.points, dice_left=left, must_throw=must_throw, lands=lands)


def run(job: Job, session: Session) -> Scored:
    rules, dice, stated = job.settings.rules, job.throw, StatedGame.of_farkle(job.settings.setup)
    if dice is None:
        return Scored(table=[_throw(job, each) for each in all_throws(rules.dice - len(job.triple))], game=stated)
    legal, melded = (legal_keeps(rules.melds, dice, job.triple, room) for room in (job.room, None))
    offers = {keep: _offer(rules, keep, len(dice), job.room) for keep in melded}
    throw = replace(
        _throw(job, dice),
        wins=wins_at_once(rules.melds, dice),
        keeps=[offers[keep] for keep in legal],
        too_many=[offer for keep, offer in offers.items() if keep not in legal] or None,
        tries=rules.last_die_tries if len(dice) == 1 and rules.last_die_tries > 1 else None,
    )
    return Scored(throw=throw, game=stated)


def show(result: Scored) -> Iterator[Any]:
    yield result.game.line
    if not (throw := result.throw):
        rows = ([dice_text(each.dice), "wins" if each.wins else each.points] for each in result.table or ())
        yield table(["dice", "points"], rows)
    elif throw.wins or not throw.keeps:
        miss = f"a miss, which is a farkle on the last of {throw.tries} tries" if throw.tries else "a farkle"
        yield heading(f"{dice_text(throw.dice)}: {'wins the game at once' if throw.wins else miss}")
    else:
        yield heading(f"{dice_text(throw.dice)}: {throw.points} points")
        yield table(["keep", "points", "dice left"], ([dice_text(x.keep), x.points, x.dice_left] for x in throw.keeps))
        if any(each.must_throw for each in throw.keeps):
            yield "A keep that uses the last die cannot be banked: all the dice must be thrown again."
        for landing in (each for each in throw.keeps if each.lands):
            yield f"Keeping {dice_text(landing.keep)} lands on the target, and is banked at once."
    if throw and throw.too_many and not throw.wins:
        yield f"These would pass the target: {', '.join(f'{dice_text(x.keep)} ({x.points})' for x in throw.too_many)}."


def _idle(job: Job) -> list[tuple[bool, str, str]]:
    return [(True, "endgame", "on score"), (job.room is None, "me turn", "without rules.landing=exact")]


COMMAND = Command(Settings, Scored, check, run, show, effects=Effects(_idle))
