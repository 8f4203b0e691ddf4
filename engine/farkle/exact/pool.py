"""One persona's win shares against several opponents at once, in single or double precision.

The sweep runs backward through the pairs of scores. A position's share is the sum, over what the mover may bank, of
that chance times the share of the position that it leads to; farkles make it a 2×2 linear system, as in `odds`. The
games against eight opponents lie side by side in every array, so each such sum is one run of vector instructions for
all of them. The opponents' tables are laid out once, and serve every persona that meets them.

Reading the shares is what takes the time, so the board is swept in tiles of 4×4 positions. The banks that leave a
tile are summed first, for four positions with one reading. The few that stay in it follow, a position at a time.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.compiled import Floats, Ints, hot, inner
from engine.farkle.exact.board import CUT_OFF, Turns, longest
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.vectors import Vector, aligned, fold, load, repeat, store, zeros
from engine.farkle.position import starting, wins_at_target

Reals = NDArray[Any]  # all of one precision
GAMES = 8
_TILE = 4  # also the levels that a sum takes at a time; arrays end in enough zeros for that
_WIDE = GAMES * _TILE
_NEGLIGIBLE = {4: 1e-11, 8: 0.0}  # by the bytes of a number: a bank with a smaller chance is left out
_RAREST_SCORE = 1e-3
_MOST_BYTES = 50_000_000
_FARKLE, _SCORES, _WINS = range(3)


class Side(NamedTuple):
    """The turns of one seat, in all games."""

    turn_at: Ints  # by its score and the other side's
    ends: Ints  # by turn: one more than the greatest level that it banks
    chances: Reals  # by turn, by _FARKLE, _SCORES or _WINS, and by game
    row: Ints  # by turn: its row of `banks`, which may go on past the turn's end where that is past the target
    banks: Reals  # by row and level, and by game unless it is one persona in all games


@hot
def _lay_out(turns: Turns, own: Ints, side: Side, game: int, filled: Ints, negligible: float) -> None:
    """Enter one persona's turns in this game, and their chances in the following games too."""
    for turn in range(len(own)):
        at, row = own[turn], side.row[turn]
        least, entries = turns.least[at], turns.banks[turns.start[at] : turns.end[at]]
        for entry in range(filled[row], len(entries)):
            side.banks[row, least + entry, game] = entries[entry] * (entries[entry] >= negligible)
        filled[row] = max(filled[row], len(entries))
        side.ends[turn] = max(side.ends[turn], (least + len(entries)) * (len(entries) > 0))
        for which, chance in enumerate((turns.farkle[at], turns.scores[at], turns.wins[at])):
            side.chances[turn, which, game:] = chance


def _zeros(precision: DTypeLike, *shape: int) -> Reals:
    array = aligned(int(np.prod(shape)), precision).reshape(shape)
    array.fill(0)
    return array


def _side(seats: Sequence[Seat], turn_at: Ints, owns: Sequence[Ints], precision: DTypeLike) -> Side | None:
    """Lay out the seats, unless that takes too much memory. `owns` has each seat's own turn for each of the side's."""
    # One persona's turns share their rows as they share their entries.
    keys = seats[0].board.turns.start[owns[0]] if len(seats) == 1 else np.arange(len(owns[0]))
    places, row = np.unique(keys, return_inverse=True)
    if not _fits(len(places), width := _width(seats), len(seats)):
        return None
    chances, banks = np.empty((len(row), 3, GAMES), precision), _zeros(precision, len(places), width, len(seats))
    side = Side(turn_at, np.zeros(len(row), np.int64), chances, row, banks)
    for game, (seat, own) in enumerate(zip(seats, owns, strict=True)):
        _lay_out(seat.board.turns, own, side, game, np.zeros(len(places), np.int64), _NEGLIGIBLE[banks.itemsize])
    return side if len(seats) > 1 else side._replace(banks=banks.reshape(-1, width))


def _width(seats: Sequence[Seat]) -> int:
    return (max(longest(seat.board.turns) for seat in seats) // _TILE + 3) * _TILE


@inner
def _bank(banks: Reals, row: int, level: int) -> Vector:
    """By game: the chance that a turn banks this level."""
    at = row * banks.shape[1] + level
    return repeat(load(banks, at, 1), GAMES) if banks.ndim == 2 else load(banks, at * GAMES, GAMES)


@inner
def _banks(banks: Reals, row: int, level: int) -> Vector:
    """The same for `_TILE` levels from this one up."""
    at = row * banks.shape[1] + level
    return repeat(load(banks, at, _TILE), GAMES) if banks.ndim == 2 else load(banks, at * GAMES, _WIDE)


@inner
def _chance(side: Side, turn: int, which: int) -> Vector:
    return load(side.chances, (3 * turn + which) * GAMES, GAMES)


@hot
def _finish(side: Side, won: float, by_gap: Reals, sums: Reals, summed: Ints, shares: Reals) -> None:
    """Start `shares`, by the other score and the side's own, with what the turns that reach the target bring.

    `by_gap` is by whether the other side has opened and by the gap that the bank leaves. From one position to the next
    with the same lead and the same turn, just one more level reaches the target, so `sums` carries on by lead.
    """
    target = len(side.turn_at)
    for other in range(target):
        for mine in range(target):
            turn, lead, needed = side.turn_at[mine, other], mine - other, target - mine
            high, at = side.ends[turn], min(other, 1) * by_gap.shape[1] + lead
            if needed >= high:
                reached = zeros(sums, GAMES)
            elif other > 1 and mine > 0 and summed[target + lead] == turn:
                further = _bank(side.banks, side.row[turn], needed) * load(by_gap, (at + needed) * GAMES, GAMES)
                reached = load(sums, (target + lead) * GAMES, GAMES) + further
            else:
                wide = zeros(sums, _WIDE)
                for level in range(needed, high, _TILE):
                    wide += _banks(side.banks, side.row[turn], level) * load(by_gap, (at + level) * GAMES, _WIDE)
                reached = fold(wide, GAMES)
            store(sums, (target + lead) * GAMES, reached)
            summed[target + lead] = turn
            store(shares, (other * shares.shape[1] + mine) * GAMES, reached + _chance(side, turn, _WINS) * won)


@inner
def _add(shares: Reals, at: int, more: Vector) -> None:
    store(shares, at * GAMES, load(shares, at * GAMES, GAMES) + more)


@inner
def _far(banks: Reals, rows: tuple[int, ...], shares: Reals, at: int, start: int, end: int) -> tuple[Vector, ...]:
    """For four scores, the sum over every fourth level. With all levels at once, the sums overflow the registers."""
    sum_a = sum_b = sum_c = sum_d = zeros(shares, GAMES)
    for level in range(_TILE + start, end + start, _TILE):
        reached = load(shares, (at + level) * GAMES, GAMES)
        sum_a += _bank(banks, rows[0], level) * reached
        sum_b += _bank(banks, rows[1], level - 1) * reached
        sum_c += _bank(banks, rows[2], level - 2) * reached
        sum_d += _bank(banks, rows[3], level - 3) * reached
    return sum_a, sum_b, sum_c, sum_d


@inner
def _add_far(side: Side, first: int, other: int, shares: Reals) -> None:
    """Add to the shares of the side's four scores from `first` up what their banks beyond the tile bring."""
    banks, turns, last, at = side.banks, side.turn_at[:, other], len(side.turn_at) - 1, other * shares.shape[1] + first
    a, b, c, d = turns[first], turns[min(first + 1, last)], turns[min(first + 2, last)], turns[min(first + 3, last)]
    end = min(max(side.ends[a], side.ends[b] + 1, side.ends[c] + 2, side.ends[d] + 3), last + 1 - first)
    rows = side.row[a], side.row[b], side.row[c], side.row[d]
    p, q = _far(banks, rows, shares, at, 0, end), _far(banks, rows, shares, at, 2, end)
    r, s = _far(banks, rows, shares, at, 1, end), _far(banks, rows, shares, at, 3, end)
    for score in range(_TILE):
        _add(shares, at + score, (p[score] + q[score]) + (r[score] + s[score]))


@inner
def _with_near(side: Side, turn: int, score: int, other: int, shares: Reals) -> Vector:
    """What the side's turn brings unless it farkles: what was added so far, and its banks within the tile."""
    at = other * shares.shape[1] + score
    share = load(shares, at * GAMES, GAMES)
    for level in range(1, _TILE - score % _TILE):
        share += _bank(side.banks, side.row[turn], level) * load(shares, (at + level) * GAMES, GAMES)
    return share


@inner
def _settle(me: Side, them: Side, mine: int, theirs: int, to_move: Reals, waiting: Reals) -> None:
    my_turn, their_turn, width = me.turn_at[mine, theirs], them.turn_at[theirs, mine], to_move.shape[1]
    after_mine = _with_near(me, my_turn, mine, theirs, waiting)
    after_theirs = _with_near(them, their_turn, theirs, mine, to_move)
    farkle = _chance(me, my_turn, _FARKLE)
    leaves = _chance(me, my_turn, _SCORES) + farkle * _chance(them, their_turn, _SCORES)
    share = (after_mine + farkle * after_theirs) / leaves
    store(to_move, (mine * width + theirs) * GAMES, share)
    store(waiting, (theirs * width + mine) * GAMES, after_theirs + _chance(them, their_turn, _FARKLE) * share)


@hot
def _sweep(me: Side, them: Side, to_move: Reals, waiting: Reals) -> None:
    """`to_move` is by my score and theirs, and `waiting` by theirs and mine. Both end as my win shares."""
    target = len(me.turn_at)
    corners = range((target - 1) // _TILE * _TILE, -1, -_TILE)
    for their_first in corners:
        their_scores = range(min(their_first + _TILE, target) - 1, their_first - 1, -1)
        for my_first in corners:
            my_scores = range(min(my_first + _TILE, target) - 1, my_first - 1, -1)
            for theirs in their_scores:
                _add_far(me, my_first, theirs, waiting)
            for mine in my_scores:
                _add_far(them, their_first, mine, to_move)
            for mine in my_scores:
                for theirs in their_scores:
                    _settle(me, them, mine, theirs, to_move, waiting)


def _fits(rows: int, width: int, games: int) -> bool:
    return 4 * rows * width * games <= _MOST_BYTES


def _is_steady(seat: Seat) -> bool:
    """Whether it scores so often that neither rounding nor what is cut off can pile up."""
    turns = seat.board.turns
    return bool(((turns.scores > _RAREST_SCORE) & (turns.lost <= 2 * CUT_OFF * turns.scores)).all())


def _last_shares(seat: Seat, gaps: int, precision: DTypeLike) -> Reals:
    """Its win share once the other side has reached the target, by whether it has opened and by the gap."""
    if wins_at_target(seat.tables, 1 - seat.seat):
        return np.zeros((2, gaps), precision)
    last = seat.last_turns(gaps)
    shares = last.win + last.draw / 2
    return np.asarray(shares * (shares >= _NEGLIGIBLE[np.dtype(precision).itemsize]), precision)


class _Group:
    """Up to eight opponents, all in the same seat."""

    def __init__(self, seats: Sequence[Seat], precision: DTypeLike) -> None:
        self._seats, self._precision = [*seats, *[seats[-1]] * (GAMES - len(seats))], precision
        self._by_gap: dict[int, Reals] = {}
        # A turn of the side is a combination of its personas' turns.
        turn_at = np.zeros_like(seats[0].board.turn_at)
        for seat in seats:
            codes = turn_at * len(seat.board.turns.least) + seat.board.turn_at
            _, cells, turn_at = np.unique(codes, return_index=True, return_inverse=True)
        self._side = _side(self._seats, turn_at, [seat.board.turn_at.take(cells) for seat in self._seats], precision)

    def _left_to_me(self, gaps: int) -> Reals:
        size = 1 << (gaps - 1).bit_length()
        if size not in self._by_gap:
            self._by_gap[size] = 1 - np.stack(
                [_last_shares(seat, size, self._precision) for seat in self._seats], axis=2
            )
        return self._by_gap[size]

    def shares(self, seat: Seat, me: Side, to_move: Reals, waiting: Reals) -> Reals:
        if (them := self._side) is None:
            return np.full(GAMES, np.nan)
        target = seat.tables.target
        by_lead = np.empty((2 * target, GAMES), self._precision), np.empty(2 * target, np.int64)
        my_last = _last_shares(seat, target + them.banks.shape[1], self._precision)[:, :, None].repeat(GAMES, axis=2)
        _finish(me, 1.0, self._left_to_me(target + me.banks.shape[1]), *by_lead, waiting)
        _finish(them, 0.0, my_last, *by_lead, to_move)
        _sweep(me, them, to_move, waiting)
        first, second = (starting(seat.tables, each).score for each in range(2))
        start: Reals = (waiting if seat.seat else to_move)[first, second]
        return start.clip(0, 1)


class Opponents:
    """Any number of personas, all in the same seat."""

    def __init__(self, seats: Sequence[Seat], precision: DTypeLike) -> None:
        self._count, self._precision, target = len(seats), precision, seats[0].tables.target
        # Room for the sweep's shares. It is kept, since new memory takes half as long as a sweep.
        self._space = _zeros(precision, 2, target, (target // _TILE + 1) * _TILE + 2, GAMES)
        self._in_use = threading.Lock()
        # One that is too large by itself must not keep its whole group out.
        small = (_fits(len(seat.board.turns.least), _width([seat]), GAMES) for seat in seats)
        covered = [at for at, fits in enumerate(small) if fits and _is_steady(seats[at])]
        self._places = [covered[first : first + GAMES] for first in range(0, len(covered), GAMES)]
        self._groups = [_Group([seats[at] for at in places], precision) for places in self._places]

    def shares(self, seat: Seat) -> Floats:
        """The win shares of a persona in the other seat, with NaN for each game that this method does not cover."""
        shares = np.full(self._count, np.nan)
        turn_at, turns = seat.board
        owns = [np.arange(len(turns.least))]
        if self._groups and _is_steady(seat) and (me := _side([seat], turn_at, owns, self._precision)):
            for places, group in zip(self._places, self._groups, strict=True):
                with self._in_use:
                    shares[places] = group.shares(seat, me, *self._space)[: len(places)]
        return shares
