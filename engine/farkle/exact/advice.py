"""Every legal move in a position, ranked by its win share under optimal play from then on."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.exact.best_turn import turn_worth
from engine.farkle.exact.solve import Solution, stakes_of
from engine.farkle.policy import NO_POLICY, bank_worth, locate
from engine.farkle.position import PlayerState, Position, minimum, position_of, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.scoring import Dice, dice_left, legal_keeps
from engine.farkle.tables import compile_rules


class Advice(NamedTuple):
    keep: Dice
    points: int
    bank: bool
    dice_left: int
    win_share: float


def checked_position(rules: Rules, seat: int, me: int, opponent: int, turn: int) -> Position:
    """The position for scores in points, if it can arise. Seats are 0 and 1."""
    tables = compile_rules(rules)
    for key, points in {"me": me, "opponent": opponent, "turn": turn}.items():
        if points % tables.unit:
            raise SettingError(key, f"{points} cannot occur; scores move in steps of {tables.unit}")
    if me >= rules.target:
        raise SettingError("me", f"{me} has reached the target, so you have no further turn")
    if opponent >= rules.target and wins_at_target(tables, 1 - seat):
        raise SettingError(
            "opponent", f"{opponent} has already won: seat {seat + 1} has no last turn under {rules.ending}"
        )
    return position_of(
        tables, seat, PlayerState(me // tables.unit, me > 0, 0), PlayerState(opponent // tables.unit, opponent > 0, 0)
    )


def after_farkle(solution: Solution, position: Position) -> float:
    """The win share of a player who has just farkled."""
    return 0.0 if position.last_turn else float(solution.waiting[position.seat, position.opponent, position.me.score])


def advise(rules: Rules, solution: Solution, position: Position, turn: int, dice: Sequence[int]) -> list[Advice]:
    """Best first; among equals more points, then banking. `turn` is in points, before this throw."""
    tables, stakes = compile_rules(rules), stakes_of(rules, solution.waiting)
    throws, least = tables.throws, minimum(tables, position.me.opened)
    row, _ = locate(tables, NO_POLICY._replace(stakes=stakes, by_score=True), position, least)
    gap = position.opponent - position.me.score
    start = stakes.horizon - max(gap + 1, least) if position.last_turn else 0
    worth = turn_worth(rules, stakes, row)

    def reached(level: int, left: int) -> float:
        if not left:
            return float(stakes.banked[stakes.start[row]])
        return float(worth[max(level, 0), left - 1]) if level < len(worth) else bank_worth(stakes, row, level)

    def throwing(level: int, count: int) -> float:
        return sum(
            float(throws.chance[throw])
            * max(reached(level + throws.points[i], throws.left[i]) for i in range(throw, throws.end[throw]))
            for throw in range(throws.first_class[count], throws.first_class[count + 1])
            if throws.chance[throw]
        )

    moves = []
    for keep in legal_keeps(rules.melds, dice):
        total, left = (turn + keep.points) // tables.unit, dice_left(len(dice), len(keep.dice))
        if total >= least:
            moves.append(Advice(keep.dice, keep.points, True, left, bank_worth(stakes, row, max(start + total, 0))))
        moves.append(Advice(keep.dice, keep.points, False, left, min(throwing(start + total, left), 1.0)))
    return sorted(moves, key=lambda move: -round(move.win_share, 14))
