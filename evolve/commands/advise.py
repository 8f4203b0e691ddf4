"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.advice import advise, after_farkle, checked_position
from engine.farkle.exact.solve import check_solvable
from engine.farkle.position import Position
from engine.farkle.rules import Points
from engine.farkle.scoring import legal_keeps
from engine.limits import Range
from evolve.files import schema
from evolve.games.solutions import Solutions
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    dice: tuple[int, ...] | None
    turn: Points
    me: Points | None
    opponent: Points | None
    seat: Annotated[int, Range(1, 2)]


class Job(NamedTuple):
    settings: Settings
    dice: tuple[int, ...]
    position: Position


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    rules, seat = settings.rules, settings.seat - 1
    check_solvable(rules)
    if settings.dice is None:
        raise UserError("dice: give the throw, as in dice=[1,5,2,3,3,6]")
    legal_keeps(rules.melds, settings.dice)
    me = rules.head_start * seat if settings.me is None else settings.me
    opponent = rules.head_start * (1 - seat) if settings.opponent is None else settings.opponent
    return Job(settings, settings.dice, checked_position(rules, seat, me, opponent, settings.turn))


def run(job: Job, session: Session) -> Result:
    settings, dice, position = job
    solution = Solutions(settings.root, session.watcher).optimal(settings.rules)
    moves = [schema.as_data(move._asdict()) for move in advise(settings.rules, solution, position, settings.turn, dice)]
    best = moves[0] if moves else {"keep": [], "bank": False, "win_share": after_farkle(solution, position)}
    moves = [move | {"cost": max(best["win_share"] - move["win_share"], 0.0)} for move in moves]
    advice = {key: best[key] for key in ("keep", "bank", "win_share")}
    return advice | {"farkle": not moves, "moves": moves, "dice": list(dice)} | setup_fields(settings.setup)


def show(result: Result) -> Iterator[Any]:
    move = f"keep {dice_text(result['keep'])} and {'bank' if result['bank'] else 'throw on'}"
    best = "a farkle" if result["farkle"] else move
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
