"""Every legal move in a position, ranked by its win share under optimal play from then on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.choices import choices
from engine.farkle.die import DiceSet
from engine.farkle.exact.lone_turn import climbing, reach, throw_worths
from engine.farkle.exact.solution import Solution, policy_with
from engine.farkle.hands import hands_under
from engine.farkle.patterns import Dice
from engine.farkle.policy import NO_POLICY, Policy, Stakes, bank_worth, course_worth, farkle_worth, locate
from engine.farkle.position import PlayerState, Position, may_bank, minimum, position_of, room, wins_at_target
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
    if tables.lands and opponent.score > tables.target:
        raise SettingError(
            "opponent",
            f"{opponent.score * tables.unit} cannot occur; no score passes the target under rules.landing=exact",
        )
    if opponent.score >= tables.target and wins_at_target(tables, 1 - seat):
        won = f"{opponent.score * tables.unit} has already won"
        raise SettingError("opponent", f"{won}: seat {seat + 1} has no last turn under {rules.ending}")
    return position_of(tables, seat, me, opponent)


def _stakes_in(
    rules: Rules, solution: Solution, position: Position, policy: Policy | None = None
) -> tuple[Stakes, int, int]:
    """The position's stakes, its row of them, and the level at which its turn starts."""
    tables, dice = compile_rules(rules), solution.dice
    least, gap = minimum(tables, position.me.opened), position.opponent - position.me.score
    if position.last_turn:  # whose gap may be greater than any that the opponent's dice would leave
        least = 0 if tables.lands else least
        needed = max(gap + 1, least)
        top = reach(rules, dice, needed) + 1
        return climbing(rules, dice, top, 0.5 * (gap >= least)), 0, top - needed
    policy = policy or policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
    return policy.stakes, *locate(tables, policy, position, least)


class TurnWorths(NamedTuple):
    """What all throws of one turn share."""

    stakes: Stakes
    row: int
    start: int
    throwing: Callable[[int, int], float]  # the win share, by the turn in steps and the hand


def turn_worths(rules: Rules, solution: Solution, position: Position, policy: Policy | None = None) -> TurnWorths:
    """Whoever asks about many positions saves most of the time by giving the solution's `policy_with`."""
    stakes, row, start = _stakes_in(rules, solution, position, policy)
    worth, top = throw_worths(rules, solution.dice, stakes, row, stakes.horizon), stakes.horizon
    return TurnWorths(stakes, row, start, lambda turn, hand: min(worth.item(hand, min(max(start + turn, 0), top)), 1.0))


def after_throwing(rules: Rules, solution: Solution, position: Position, turn: int, hand: int) -> float:
    """The win share of throwing this hand with `turn` points, whether they are the player's own or taken over."""
    return turn_worths(rules, solution, position).throwing(turn // compile_rules(rules).unit, hand)


def after_farkle(rules: Rules, solution: Solution, position: Position) -> float:
    """The win share of a player who has just farkled."""
    return farkle_worth(*_stakes_in(rules, solution, position)[:2])


def advise(
    rules: Rules,
    solution: Solution,
    position: Position,
    turn: int,
    faces: Sequence[int],
    thrown: DiceSet = (),
    triple: Dice = (),
    worths: TurnWorths | None = None,
) -> list[Advice]:
    """Best first; among equals more points, then banking. `turn` is in points, before this throw.

    `thrown` has the die that shows each face, and may be left out if the dice are all alike.
    A farkle and a throw that wins at once leave no move.
    """
    tables = compile_rules(rules, solution.dice)
    stakes, row, start, throwing = worths or turn_worths(rules, solution, position)
    throws, least, hands = tables.throws, minimum(tables, position.me.opened), hands_under(rules, solution.dice)
    spare = room(tables, position) * tables.unit - turn
    thrown = thrown or hands.kinds[:1] * len(faces)
    order = sorted(range(len(faces)), key=lambda place: hands.kinds.index(thrown[place]))  # as in a hand
    legal = choices(rules.melds, hands, hands.number(thrown, triple), tuple(faces[place] for place in order), spare)
    moves = []
    for keep, points, places, left in () if wins_at_once(rules.melds, faces) else legal:
        total = (turn + points) // tables.unit
        places = tuple(sorted((order[place] for place in places), key=lambda place: (faces[place], place)))
        move = Advice(keep, points, False, int(throws.size[left]), throwing(total, left), places)
        if points == spare or (total >= least and may_bank(tables, left)):
            at = stakes, row, max(start + total, 0)
            share = course_worth(*at, left, move.dice_left) if len(stakes.course.rows) else bank_worth(*at)
            moves.append(move._replace(bank=True, win_share=float(share)))
        if points != spare:
            moves.append(move)
    return sorted(moves, key=lambda move: -round(move.win_share, 14))
