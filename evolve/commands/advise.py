"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.advice import advise, after_farkle, checked_player, checked_position, checked_steps
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.position import Position
from engine.farkle.rules import MAX_TARGET, Points
from engine.farkle.scoring import legal_keeps, wins_at_once
from engine.limits import Range
from evolve.files import schema
from evolve.games.solutions import Solutions
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import setup_fields, setup_line

Score = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]
_ME, _OPPONENT = ("me", "me_farkles", "me_opened"), ("opponent", "opponent_farkles", "opponent_opened")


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
    dice: tuple[int, ...]
    position: Position


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    rules, seat = settings.rules, settings.seat - 1
    check_solvable(rules)
    if settings.dice is None:
        raise UserError("dice: give the throw, as in dice=[1,5,2,3,3,6]")
    legal_keeps(rules.melds, settings.dice)
    checked_steps(rules, "turn", settings.turn)
    players = []
    for keys, own_seat in ((_ME, seat), (_OPPONENT, 1 - seat)):
        score, farkles, opened = (getattr(settings, key) for key in keys)
        players.append(
            checked_player(rules, keys, rules.head_start * own_seat if score is None else score, farkles, opened)
        )
    position = checked_position(rules, seat, *players)
    check_states(rules, usual_states(rules, SOLVE_STEPS, covered_from(rules, _lower_score(position))), SOLVE_STEPS)
    return Job(settings, settings.dice, position)


def _lower_score(position: Position) -> int:
    """The lower of both scores. On a last turn only the gap counts, so any solution will do."""
    return 0 if position.last_turn else min(position.me.score, position.opponent)


def run(job: Job, session: Session) -> Result:
    settings, dice, position = job
    rules, wins = settings.rules, wins_at_once(settings.rules.melds, dice)
    solution = Solutions(settings.root, session.watcher).optimal(rules, _lower_score(position))
    moves = [schema.as_data(move._asdict()) for move in advise(rules, solution, position, settings.turn, dice)]
    best = (
        moves[0]
        if moves
        else {"keep": [], "bank": False, "win_share": 1.0 if wins else after_farkle(rules, solution, position)}
    )
    moves = [move | {"cost": max(best["win_share"] - move["win_share"], 0.0)} for move in moves]
    advice = {key: best[key] for key in ("keep", "bank", "win_share")}
    return (
        advice
        | {"farkle": not (moves or wins), "wins": wins, "moves": moves, "dice": list(dice)}
        | setup_fields(settings.setup)
    )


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
