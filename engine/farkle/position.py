"""What happens between turns: minimums, banking, the farkle penalty and the end of the game."""

from typing import NamedTuple

from engine.compiled import inner
from engine.farkle.tables import EQUAL_TURNS, IMMEDIATE, Tables

# A game's result.
FIRST_WINS, SECOND_WINS, DRAW, UNFINISHED = range(4)
RESULT_NAMES = ("first", "second", "draw", "unfinished")


class PlayerState(NamedTuple):
    """What one player carries from turn to turn."""

    score: int
    opened: bool  # has banked before
    streak: int  # farkles in a row that count toward the penalty


class Position(NamedTuple):
    """The start of a turn, as the player to move sees it."""

    seat: int
    me: PlayerState
    opponent: int
    last_turn: bool


@inner
def starting(tables: Tables, seat: int) -> PlayerState:
    score = tables.head_start * seat
    return PlayerState(score, score > 0, 0)


@inner
def position_of(tables: Tables, seat: int, me: PlayerState, opponent: int) -> Position:
    return Position(seat, me, opponent, opponent >= tables.target)


@inner
def minimum(tables: Tables, opened: bool) -> int:
    """The least turn that may be banked."""
    return tables.min_bank if opened else max(tables.min_bank, tables.opening)


@inner
def wins_at_target(tables: Tables, seat: int) -> bool:
    """Whether reaching the target from this seat leaves the opponent no last turn."""
    return (tables.ending == IMMEDIATE) | ((tables.ending == EQUAL_TURNS) & (seat == 1))


@inner
def settle(tables: Tables, me: PlayerState, banked: int) -> PlayerState:
    """The player's state after a turn that banked this much; 0 is a farkle."""
    streak = me.streak + 1 if (banked == 0) & (tables.penalty > 0) else 0
    score = me.score + banked - (tables.penalty if streak == 3 else 0)
    return PlayerState(score, me.opened | (banked > 0), 0 if streak == 3 else streak)


@inner
def is_over(tables: Tables, position: Position, score: int) -> bool:
    """Whether the game ends with the turn that took the mover from `position` to `score`."""
    return position.last_turn | ((score >= tables.target) & wins_at_target(tables, position.seat))


@inner
def result(first: int, second: int) -> int:
    """The result of a game that is over, from both scores."""
    return FIRST_WINS + (second > first) * SECOND_WINS + (second == first) * DRAW
