"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.rules import MAX_TARGET, Points
from engine.limits import Range
from evolve.files import schema
from evolve.games.advice import Question, Standing, advice_on, checked_question
from evolve.games.solutions import Solutions
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import setup_fields, setup_line

Score = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    dice: tuple[int, ...] | None
    turn: Points
    me: Score | None
    opponent: Score | None
    me_farkles: Annotated[int, Range(0, MAX_TARGET)]
    opponent_farkles: Annotated[int, Range(0, MAX_TARGET)]
    me_opened: bool | None
    opponent_opened: bool | None
    seat: Annotated[int, Range(1, 2)]


class Job(NamedTuple):
    settings: Settings
    question: Question


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.dice is None:
        raise UserError("dice: give the throw, as in dice=[1,5,2,3,3,6]")
    me = Standing(settings.me, settings.me_farkles, settings.me_opened)
    opponent = Standing(settings.opponent, settings.opponent_farkles, settings.opponent_opened)
    return Job(
        settings, checked_question(settings.rules, settings.dice, settings.turn, me, opponent, settings.seat - 1)
    )


def run(job: Job, session: Session) -> Result:
    return advice_on(job.question, Solutions(job.settings.root, session.watcher)) | setup_fields(job.settings.setup)


def show(result: Result) -> Iterator[Any]:
    move = f"keep {dice_text(result['keep'])} and {'bank' if result['bank'] else 'throw on'}"
    best = "a farkle" if result["farkle"] else "it wins the game at once" if result["wins"] else move
    yield heading(f"{dice_text(result['dice'])}: {best} (win share {percent(result['win_share'])})")
    yield setup_line(result)
    rows = [
        [
            dice_text(move["keep"]),
            "bank" if move["bank"] else f"throw {move['dice_left']}",
            move["points"],
            percent(move["win_share"], 3),
            f"{100 * move['cost']:.3f}",
        ]
        for move in result["moves"]
    ]
    if rows:
        yield table(["keep", "then", "points", "win share", "costs (points of share)"], rows, left=2)
