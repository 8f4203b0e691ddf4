"""What happens between turns: minimums, banking, taking over, the farkle penalty and the end of the game."""

from typing import NamedTuple

from engine.compiled import inner
from engine.farkle.rules import start_score
from engine.farkle.tables import EQUAL_TURNS, IMMEDIATE, Tables

# A game's result is the seat of its only winner, or one of these.
DRAW, UNFINISHED = -1, -2
ANY_ROOM = 2**52


class PlayerState(NamedTuple):
    """What one player carries from turn to turn."""

    score: int
    opened: bool  # has banked before
    streak: int  # farkles in a row that count toward the penalty


class Position(NamedTuple):
    """The start of a turn, as the player to move sees it."""

    seat: int
    me: PlayerState
    opponent: int  # the best of the other scores
    last_turn: bool
    followed: bool = False  # it is a last turn, and others have theirs still to come
    # Of the next seat. Only optimal play, which is for two, reads them.
    opponent_opened: bool = False
    opponent_streak: int = 0


class Start(NamedTuple):
    """A game just before a throw, or before the choice whether to take over."""

    turns: int  # that are over. The mover's seat and its dice follow from it
    standings: tuple[PlayerState, ...]  # by seat
    turn: int  # gathered so far, or on offer
    hand: int  # to throw, or on offer
    is_offer: bool = False  # if so, the turn starts afresh unless the mover may take over, and wants to


def opening_start(tables: Tables) -> Start:
    return Start(0, tuple(starting(tables, seat) for seat in range(tables.players)), 0, 0, True)


@inner
def starting(tables: Tables, seat: int) -> PlayerState:
    score = start_score(tables.head_start, tables.players, seat)
    return PlayerState(score, score > 0, 0)


@inner
def wins_at_target(tables: Tables, seat: int) -> bool:
    """Whether reaching the target from this seat leaves nobody a last turn."""
    return (tables.ending == IMMEDIATE) | ((tables.ending == EQUAL_TURNS) & (seat == tables.players - 1))


@inner
def others_win_at_target(tables: Tables, seat: int) -> bool:
    """Whether some other seat would win on the spot by reaching the target."""
    return wins_at_target(tables, tables.players - 1 - (seat == tables.players - 1))


@inner
def position_among(tables: Tables, seat: int, me: PlayerState, opponent: int, following: PlayerState) -> Position:
    """The position at any table. `opponent` is the best of the other scores, and `following` is the next seat."""
    last_turn = opponent >= tables.target
    # A final round ends where it began, and until then the next seat has not reached the target.
    is_final = wins_at_target(tables, seat) | (following.score >= tables.target)
    return Position(seat, me, opponent, last_turn, last_turn & (not is_final), following.opened, following.streak)


@inner
def position_of(tables: Tables, seat: int, me: PlayerState, opponent: PlayerState) -> Position:
    """The position in a game of two."""
    return position_among(tables, seat, me, opponent.score, opponent)


@inner
def minimum(tables: Tables, opened: bool) -> int:
    """The least turn that may be banked."""
    return tables.min_bank if opened else max(tables.min_bank, tables.opening)


@inner
def may_bank(tables: Tables, left: int) -> bool:
    """Whether the rule on hot dice allows a bank with this hand left."""
    return left <= tables.bank_hand


@inner
def room(tables: Tables, position: Position) -> int:
    """The greatest turn that may be gathered. Under exact landing, a turn of just this much is banked at once."""
    # Whoever brought on a last turn stands on the target, and the exact methods give only the gap to them.
    mark = position.opponent if position.last_turn else tables.target
    return mark - position.me.score if tables.lands else ANY_ROOM


@inner
def may_take_over(tables: Tables, position: Position, banked: int) -> bool:
    """Whether the mover may go on with the turn before, which banked this much; 0 is a farkle."""
    has_opened = position.me.opened | (tables.opening == 0)
    return tables.piggyback & has_opened & (banked > 0) & (banked < room(tables, position))


@inner
def settle(tables: Tables, me: PlayerState, banked: int) -> PlayerState:
    """The player's state after a turn that banked this much; 0 is a farkle."""
    streak = me.streak + 1 if (banked == 0) & (tables.penalty > 0) else 0
    is_due = streak == tables.penalty_after
    score = max(me.score - tables.penalty, tables.floor) if is_due else me.score + banked
    return PlayerState(score, me.opened | (banked > 0), 0 if is_due else streak)


@inner
def is_over(tables: Tables, position: Position, score: int) -> bool:
    """Whether the game ends with the turn that took the mover from `position` to `score`."""
    reaches = (score >= tables.target) & wins_at_target(tables, position.seat)
    return (position.last_turn & (not position.followed)) | reaches


@inner
def join_leaders(leaders: int, best: int, seat: int, score: int) -> tuple[int, int]:
    """Add a seat to the search for the winners, who have a bit each in `leaders` and the score `best`."""
    return leaders * (score <= best) | (score >= best) << seat, max(best, score)


def result_of(winners: int) -> int:
    """The result of a game whose winners have a bit each, by seat. An unfinished game has none."""
    return UNFINISHED if not winners else DRAW if winners.bit_count() > 1 else winners.bit_length() - 1
