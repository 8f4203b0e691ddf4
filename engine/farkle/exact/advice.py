"""Every legal move in a position, ranked by its win share under optimal play from then on."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.exact.best_turn import turn_worth
from engine.farkle.exact.solution import Solution, policy_with
from engine.farkle.policy import NO_POLICY, Stakes, bank_worth, farkle_worth, locate, resting_worth
from engine.farkle.position import PlayerState, Position, minimum, position_of, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.scoring import Dice, dice_left, legal_keeps, wins_at_once
from engine.farkle.tables import compile_rules


class Advice(NamedTuple):
    keep: Dice
    points: int
    bank: bool
    dice_left: int
    win_share: float


def checked_player(rules: Rules, keys: Sequence[str], score: int, farkles: int, opened: bool | None) -> PlayerState:
    """A player's state from a score in points, if it can arise. `keys` name the three settings.

    Unless `opened` says otherwise, a player has opened whose score penalties alone cannot explain.
    """
    tables, (score_key, farkles_key, opened_key) = compile_rules(rules), keys
    steps = checked_steps(rules, score_key, score)
    if steps < tables.floor:
        raise SettingError(score_key, f"{score} cannot occur; no score falls below {tables.floor * tables.unit}")
    if farkles and not tables.penalty:
        raise SettingError(farkles_key, "farkles in a row count only under a rules.farkle_penalty")
    if farkles >= tables.penalty_after:
        most = tables.penalty_after - 1
        raise SettingError(farkles_key, f"{farkles} cannot occur; the penalty restarts the count, so it is 0 to {most}")
    must = steps > 0 or (tables.floor < steps < 0 and steps % tables.penalty != 0)
    if opened is not None and opened != must and (must or not tables.penalty):
        raise SettingError(opened_key, f"a player with {score} points has {'' if must else 'not '}banked before")
    return PlayerState(steps, must or bool(opened), farkles)


def checked_steps(rules: Rules, key: str, points: int) -> int:
    if points % (unit := compile_rules(rules).unit):
        raise SettingError(key, f"{points} cannot occur; scores move in steps of {unit}")
    return points // unit


def checked_position(rules: Rules, seat: int, me: PlayerState, opponent: PlayerState) -> Position:
    """The position, if it can arise. Seats are 0 and 1."""
    tables = compile_rules(rules)
    if me.score >= tables.target:
        raise SettingError("me", f"{me.score * tables.unit} has reached the target, so you have no further turn")
    if opponent.score >= tables.target and wins_at_target(tables, 1 - seat):
        won = f"{opponent.score * tables.unit} has already won"
        raise SettingError("opponent", f"{won}: seat {seat + 1} has no last turn under {rules.ending}")
    return position_of(tables, seat, me, opponent)


def _stakes_in(rules: Rules, solution: Solution, position: Position) -> tuple[Stakes, int]:
    """The solution's stakes, and the position's row."""
    tables, policy = compile_rules(rules), policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
    return policy.stakes, locate(tables, policy, position, minimum(tables, position.me.opened))[0]


def after_farkle(rules: Rules, solution: Solution, position: Position) -> float:
    """The win share of a player who has just farkled."""
    return farkle_worth(*_stakes_in(rules, solution, position))


def advise(rules: Rules, solution: Solution, position: Position, turn: int, dice: Sequence[int]) -> list[Advice]:
    """Best first; among equals more points, then banking. `turn` is in points, before this throw.

    A farkle and a throw that wins at once leave no move.
    """
    tables, (stakes, row) = compile_rules(rules), _stakes_in(rules, solution, position)
    throws, least = tables.throws, minimum(tables, position.me.opened)
    gap = position.opponent - position.me.score
    start = stakes.horizon - max(gap + 1, least) if position.last_turn else 0
    worth, farkled = turn_worth(rules, stakes, row), farkle_worth(stakes, row)

    def reached(level: int, left: int) -> float:
        if not left:
            return farkled
        if level >= len(worth):
            return resting_worth(stakes, bank_worth(stakes, row, level), farkled, left)
        return float(worth[max(level, 0), left - 1])

    def thrown(level: int, throw: int) -> float:
        options = range(throw, throws.end[throw])
        return 1.0 if throws.wins[throw] else max(reached(level + throws.points[i], throws.left[i]) for i in options)

    def throwing(level: int, count: int) -> float:
        classes = range(throws.first_class[count], throws.first_class[count + 1])
        return sum(float(throws.chance[throw]) * thrown(level, throw) for throw in classes if throws.chance[throw])

    moves = []
    for keep in () if wins_at_once(rules.melds, dice) else legal_keeps(rules.melds, dice):
        total, left = (turn + keep.points) // tables.unit, dice_left(len(dice), len(keep.dice), rules.dice)
        if total >= least and rules.may_bank(left):
            moves.append(Advice(keep.dice, keep.points, True, left, bank_worth(stakes, row, max(start + total, 0))))
        moves.append(Advice(keep.dice, keep.points, False, left, min(throwing(start + total, left), 1.0)))
    return sorted(moves, key=lambda move: -round(move.win_share, 14))
