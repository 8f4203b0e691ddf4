"""Every legal move in a position, ranked by its win share under optimal play from then on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.errors import SettingError
from engine.farkle.choices import choices
from engine.farkle.die import DiceSet
from engine.farkle.exact.lone_turn import climbing, lone_turn, reach
from engine.farkle.exact.solution import Solution, policy_with
from engine.farkle.hands import hands_of
from engine.farkle.patterns import Dice
from engine.farkle.policy import NO_POLICY, Stakes, bank_worth, farkle_worth, locate
from engine.farkle.position import PlayerState, Position, may_bank, minimum, position_of, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.scoring import wins_at_once
from engine.farkle.tables import compile_rules


class Advice(NamedTuple):
    keep: Dice
    points: int
    bank: bool
    dice_left: int
    win_share: float
    places: tuple[int, ...] = ()  # of the dice to set aside, in the throw and from 0, in the order of `keep`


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


def _stakes_in(rules: Rules, solution: Solution, position: Position) -> tuple[Stakes, int, int]:
    """The position's stakes, its row of them, and the level at which its turn starts."""
    tables, dice = compile_rules(rules), solution.dice
    least, gap = minimum(tables, position.me.opened), position.opponent - position.me.score
    if position.last_turn:  # whose gap may be greater than any that the opponent's dice would leave
        needed = max(gap + 1, least)
        top = reach(rules, dice, needed) + 1
        return climbing(rules, dice, top, 0.5 * (gap >= least)), 0, top - needed
    policy = policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
    return policy.stakes, *locate(tables, policy, position, least)


def after_farkle(rules: Rules, solution: Solution, position: Position) -> float:
    """The win share of a player who has just farkled."""
    return farkle_worth(*_stakes_in(rules, solution, position)[:2])


def advise(
    rules: Rules, solution: Solution, position: Position, turn: int, faces: Sequence[int], thrown: DiceSet = ()
) -> list[Advice]:
    """Best first; among equals more points, then banking. `turn` is in points, before this throw.

    `thrown` has the die that shows each face, and may be left out if the dice are all alike.
    A farkle and a throw that wins at once leave no move.
    """
    tables, (stakes, row, start) = compile_rules(rules, solution.dice), _stakes_in(rules, solution, position)
    throws, least, hands = tables.throws, minimum(tables, position.me.opened), hands_of(rules.dice, solution.dice)
    worth = lone_turn(rules, solution.dice, stakes, row, stakes.horizon)

    def throwing(level: int, hand: int) -> float:
        options = np.arange(throws.first_class[hand], throws.first_class[hand + 1])
        reached = worth[throws.left[options], (level + throws.points[options]).clip(0, worth.shape[1] - 1)]
        classes = np.unique(throws.number[options], return_index=True)[1]
        best = np.where(throws.wins[options[classes]], 1.0, np.maximum.reduceat(reached, classes))
        return min(float(sum((throws.chance[options[classes]] * best).tolist())), 1.0)

    thrown = thrown or hands.kinds[:1] * len(faces)
    order = sorted(range(len(faces)), key=lambda place: hands.kinds.index(thrown[place]))  # as in a hand
    legal = choices(rules.melds, hands, hands.number(thrown), tuple(faces[place] for place in order))
    moves = []
    for keep, points, places, left in () if wins_at_once(rules.melds, faces) else legal:
        total = (turn + points) // tables.unit
        places = tuple(sorted((order[place] for place in places), key=lambda place: (faces[place], place)))
        move = Advice(keep, points, False, int(throws.size[left]), throwing(start + total, left), places)
        if total >= least and may_bank(tables, left):
            moves.append(move._replace(bank=True, win_share=bank_worth(stakes, row, max(start + total, 0))))
        moves.append(move)
    return sorted(moves, key=lambda move: -round(move.win_share, 14))
