"""Optimal play, and the best answer to a persona, under piggybacking.

The positions are solved as in `solve`, from the greatest sum of scores down. Once a position is solved, its mover's
choice whether to take over is worked out for every bank that can lead there, which gives what that bank is worth to
the player who makes it. A penalty leads back, so then the sweep is repeated, each time from the mix of the latest
results that is nearest to standing still (Anderson acceleration).
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, hot
from engine.errors import UserError
from engine.farkle.exact.best_turn import best_throws, best_turns
from engine.farkle.exact.fixed_point import farkle_guess, fixed_point
from engine.farkle.exact.limits import NEVER_ENDS, SOLVE_STEPS, usual_states
from engine.farkle.exact.lone_turn import throw_worths
from engine.farkle.exact.ragged import Progress, part_of
from engine.farkle.exact.seat import Grid, Seat, board_grid, last_turn_grid, position_in
from engine.farkle.exact.solution import (
    Best,
    Contest,
    Offers,
    Seating,
    Solution,
    new_waiting,
    shared_stakes,
    solution_from,
)
from engine.farkle.exact.walk import FARKLES, SHARE, TAKEN, Walk, new_walk, takes, walk_down, walk_up
from engine.farkle.hands import check_shared_dice
from engine.farkle.policy import (
    FIRST_POSITION,
    LAST_WITH_DRAW,
    LAST_WITHOUT_DRAW,
    Stakes,
    entry_count,
    offer_entry,
    offered,
    position_row,
)
from engine.farkle.position import may_take_over, minimum, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, state_count
from engine.farkle.style import plan
from engine.farkle.tables import Tables, compile_rules
from engine.farkle.throws import bare_hands

_TOO_RARE = 1e-12  # for a persona's turn to be followed further
_SOLVED, _MIXED, _USUAL_SWEEPS, _MOST_SWEEPS = 2e-8, 8, 10, 300
_GAPS_AT_ONCE = 64


class _Positions(NamedTuple):
    """Some positions of one seat. Each has its cell of the grid, its row of the stakes and the level it starts at."""

    seat: int
    grid: Grid
    mine: Ints
    other: Ints
    rows: Ints
    starts: Ints


@hot
def _add_persona(
    walk: Walk, weight: float, states: States, stakes: Stakes, at: _Positions, worth: Floats, found: Floats
) -> None:
    """Add to `found`, by position, bank on offer, dice - 1 and lane of `walk_down`, what the persona's turn brings.

    Bank 0 stands for a fresh turn, and the others count from the least that is `offered`.
    """
    tables = walk.tables
    for index in range(len(at.rows)):
        position = position_in(at.grid, walk.seat, at.mine[index], at.other[index])
        (first, end), made, levels = (
            offered(tables, states, stakes.horizon, position),
            plan(tables, walk.style, position),
            0,
        )
        for banked in range(first, end):
            wanted = takes(walk, position, banked)
            for dice, hand in enumerate(walk.hands):
                walk.arriving[banked, hand, TAKEN] = wanted >> dice & 1
            levels = banked + 1 if wanted else levels
        walk_down(walk, made, walk_up(walk, made, levels), stakes, at.rows[index], at.starts[index], worth)
        for banked in range(first - 1, max(end, first)):
            wanted = takes(walk, position, banked) if banked >= first else 0
            for dice, hand in enumerate(walk.hands):
                own = worth[banked, hand] if wanted >> dice & 1 else worth[0, tables.whole]
                for lane in range(2):
                    found[index, banked - first + 1, dice, lane] += weight * own[lane]


@hot
def _leave(
    tables: Tables, states: States, horizon: int, at: _Positions, fresh: Floats, chosen: Floats, offers: Offers
) -> None:
    """Enter the opponent's banks. `chosen` is the mover's share after each, from the least that is `offered`."""
    shares, wanted = offers.shares[len(offers.shares) - 1 - at.seat], offers.takes[at.seat]
    for index in range(len(at.rows)):
        position = position_in(at.grid, at.seat, at.mine[index], at.other[index])
        first, end = offered(tables, states, horizon, position)
        for banked in range(first, end):
            entry, bits = offer_entry(tables, states, horizon, position, banked), 0
            for dice in range(tables.dice):
                share = chosen[index, banked - first, dice] if may_take_over(tables, position, banked) else fresh[index]
                shares[entry, dice], bits = 1 - share, bits | (share > fresh[index]) << (dice + 1)
            wanted[entry] = bits


class _Turns:
    """One seat's turns in some positions."""

    def __init__(self, game: "_Game", at: _Positions, banks: int) -> None:
        self.game, self.at, self.banks = game, at, banks
        self.player, self.stakes = game.players[at.seat], game.stakes[at.seat]
        self.banked = game.waiting.reshape(-1)  # which `stakes.banked` starts with
        self.found = np.zeros((len(at.rows), 1 + banks, 6, 2) if isinstance(self.player, Seat) else 0)
        for walk, weight, worth in game.walks[at.seat]:
            _add_persona(walk, weight, game.states, self.stakes, at, worth, self.found)

    def fresh(self, lanes: Ints | slice = slice(None), farkled: Floats | None = None) -> Floats:
        """The shares of fresh turns. If it is given what a farkle is worth, that is entered first."""
        rows = self.at.rows[lanes]
        if farkled is not None:
            self.banked[self.stakes.farkle[rows]] = farkled
        if isinstance(self.player, Best):
            return best_turns(self.game.rules, self.player.dice, self.stakes, rows)
        own = self.found[lanes, 0, 0]
        return np.asarray(own[:, SHARE] + own[:, FARKLES] * self.stakes.banked[self.stakes.farkle[rows]])

    def leave(self, fresh: Floats) -> None:
        """Work out what each bank that leads here is worth."""
        if isinstance(self.player, Best):
            taken = best_throws(self.game.rules, self.player.dice, self.stakes, self.at.rows, self.banks)
            chosen = np.maximum(taken, fresh[:, None, None])
        else:
            farkled = self.stakes.banked[self.stakes.farkle[self.at.rows], None, None]
            chosen = self.found[:, 1:, :, SHARE] + self.found[:, 1:, :, FARKLES] * farkled
        self.game.leave(self.at, fresh, chosen)


class _Game:
    """A game between these players, of whom at least one plays best."""

    def __init__(self, rules: Rules, players: Seating) -> None:
        self.rules, self.players, self.tables = rules, players, compile_rules(rules)
        self.states = states = usual_states(rules, SOLVE_STEPS)
        self.count, self.span, waiting = (
            state_count(states),
            self.tables.target - states.lowest,
            new_waiting(rules, states, players),
        )
        self.horizon, waiting[:, :, : self.count] = waiting.shape[2] - self.count - 1, 0.5
        entries = len(players), entry_count(self.tables, states, self.horizon)
        self.offers = Offers(np.ones((*entries, 6), np.float32), np.zeros(entries, np.uint8))
        self.walks = [[self._walk(*part) for part in each.parts] if isinstance(each, Seat) else [] for each in players]
        self.stakes, self.waiting = shared_stakes(rules, states, players, waiting, self.offers)
        for seat in range(len(players)):
            if not wins_at_target(self.tables, 1 - seat):
                self._last_turns(seat)
        # Only now is it known from which level the banks past the target are worth the same.
        self.stakes, self.waiting = shared_stakes(rules, states, players, waiting, self.offers)

    def _walk(self, seat: Seat, weight: float) -> tuple[Walk, float, Floats]:
        walk = new_walk(seat, self.states, self.horizon, records=True)
        walk.cuts[:] = _TOO_RARE
        return walk, weight, np.zeros_like(walk.arriving)

    def leave(self, at: _Positions, fresh: Floats, chosen: Floats) -> None:
        _leave(
            self.tables,
            self.states,
            self.horizon,
            at,
            np.ascontiguousarray(fresh),
            np.ascontiguousarray(chosen),
            self.offers,
        )

    def _last_turns(self, seat: int) -> None:
        player, top, gaps = self.players[seat], self.horizon, np.arange(1, self.horizon + self.span)
        grid = last_turn_grid(self.states.streaks, len(gaps) + 1)
        if isinstance(player, Best):
            hands = bare_hands(compile_rules(self.rules, player.dice).throws)
            climbs = np.array(
                [
                    throw_worths(self.rules, player.dice, self.stakes[seat], row, top)[hands].T
                    for row in range(FIRST_POSITION)
                ]
            )
        for kind, (_, opened, _) in enumerate(grid.mine):
            least = 0 if self.tables.lands else minimum(self.tables, opened)
            for own in np.split(gaps, range(_GAPS_AT_ONCE, len(gaps), _GAPS_AT_ONCE)):
                rows, starts = (
                    np.where(own >= least, LAST_WITH_DRAW, LAST_WITHOUT_DRAW),
                    top - np.maximum(own + 1, least),
                )
                at = _Positions(seat, grid, np.full_like(own, kind), own, rows, starts)
                if isinstance(player, Best):
                    banks = np.maximum(own - self.span + 1, 1)[:, None] + np.arange(2 * self.span)
                    fresh, taken = (
                        climbs[rows, starts.clip(0), -1],
                        climbs[rows[:, None], (starts[:, None] + banks).clip(0, top)],
                    )
                    self.leave(at, fresh, np.maximum(taken, fresh[:, None, None]))
                else:
                    turns = _Turns(self, at, 2 * self.span)
                    turns.leave(turns.fresh())

    def _turns(self, seat: int, mine: Ints, other: Ints) -> _Turns:
        rows = np.asarray(position_row(self.count, seat, mine, other))  # type: ignore[arg-type]
        at = _Positions(seat, board_grid(self.rules, self.states), mine, other, rows, np.zeros_like(rows))
        return _Turns(
            self, at, max(int(list_states(self.rules, self.states).players[other, 0].max()) - self.states.lowest, 1)
        )

    def _waves(self) -> Iterator[tuple[Ints, Ints]]:
        """The pairs of states, in groups that lead only to earlier groups, to themselves or through a penalty."""
        standings, last = self.states.standings, self.states.streaks - 1
        for total in range(2 * standings - 2, -1, -1):
            one = np.arange(max(0, total - standings + 1), min(total, standings - 1) + 1)
            for blocks in range(2 * last + 1):
                block = np.arange(max(blocks - last, 0), min(blocks, last) + 1)[:, None]
                yield (one + block * standings).ravel(), (total - one + (blocks - block) * standings).ravel()

    def _solve_wave(self, one: Ints, two: Ints) -> None:
        second = len(self.players) - 1
        if not second:
            one, two = one[one <= two], two[one <= two]
        first, other = self._turns(0, one, two), self._turns(second, two, one)
        if self.tables.penalty:
            self.waiting[second, one, two], self.waiting[0, two, one] = 1 - first.fresh(), 1 - other.fresh()
        else:
            fixed_point(
                lambda lanes, farkled: 1 - other.fresh(lanes, 1 - first.fresh(lanes, farkled)),
                farkle_guess(self.waiting[0], one, two),
            )
        first.leave(1 - self.waiting[second, one, two])
        other.leave(1 - self.waiting[0, two, one])

    def sweep(self, progress: Progress) -> None:
        done = 0
        for one, two in self._waves():
            self._solve_wave(one, two)
            done += len(one)
            progress(done / self.count**2)

    def solve(self, progress: Progress) -> None:
        if not self.tables.penalty:
            return self.sweep(progress)
        shares, latest = self.waiting[:, :, : self.count], deque[tuple[Floats, Floats]](maxlen=_MIXED)
        for sweeps in range(_MOST_SWEEPS):
            before = shares.flatten()
            self.sweep(part_of(progress, sweeps, max(_USUAL_SWEEPS, sweeps + 2)))
            latest.append((shares.flatten(), shares.flatten() - before))
            results, changes = np.array(latest).swapaxes(0, 1)
            if abs(changes[-1]).max() < _SOLVED:
                return None
            weights = np.linalg.lstsq((changes[-1] - changes[:-1]).T, changes[-1], rcond=1e-6)[0]
            shares[:] = (results[-1] - weights @ (results[-1] - results[:-1])).reshape(shares.shape).clip(0, 1)
        raise UserError(NEVER_ENDS)


def solve_takeover(rules: Rules, contest: Contest, progress: Progress) -> Solution:
    """Solve both seats."""
    seatings, waitings, offers = contest.seatings(rules), [], []
    check_shared_dice(
        rules,
        (
            part.dice
            for each in seatings[0]
            for part in ([each] if isinstance(each, Best) else [seat for seat, _ in each.parts])
        ),
    )
    for at, players in enumerate(seatings):
        game = _Game(rules, players)
        game.solve(part_of(progress, at, len(seatings)))
        waitings.append(game.waiting)
        offers.append(game.offers)
    return solution_from(contest, game.states, waitings, offers)
