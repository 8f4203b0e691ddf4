"""A solved game: its win shares, and the stakes and moves that follow from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen
from engine.errors import BeyondExactError
from engine.farkle.die import DiceSet
from engine.farkle.exact.best_turn import policy_in, with_moves
from engine.farkle.exact.board import last_turn_kind
from engine.farkle.exact.limits import most_levels, named_dice, seats_alike
from engine.farkle.exact.lone_turn import climb, reach, stakes_under, too_long
from engine.farkle.exact.ragged import Progress
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.worth import LANES
from engine.farkle.policy import (
    FIRST_POSITION,
    NO_OFFER,
    NO_POLICY,
    Course,
    Policy,
    Singles,
    Stakes,
    last_entry,
    near_entry,
)
from engine.farkle.position import minimum, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, opening_states, state_count, states_down_to
from engine.farkle.tables import IMMEDIATE, compile_rules

_RAREST_BANK = 1e-6
_LONGEST_TURN = 256  # times the best throw


class Best(NamedTuple):
    """A player who plays best."""

    dice: DiceSet = ()


Seating = Sequence[Seat | Best]  # by seat; a single player stands for both


class Contest(NamedTuple):
    """What to solve: the best play with these dice, against a persona in its two seats or against best play."""

    dice: DiceSet = ()
    against: tuple[Seat, Seat] | Best = Best()

    @property
    def best_dice(self) -> tuple[DiceSet, ...]:
        """The dice of those who play best."""
        return (self.dice, self.against.dice) if isinstance(self.against, Best) else (self.dice,)

    def seatings(self, rules: Rules) -> list[Seating]:
        """The games that give the best player's shares in both seats."""
        me, seats = Best(self.dice), 2 - seats_alike(compile_rules(rules))
        if self.against == me:
            return [[me] * seats]
        first, second = (self.against, self.against) if isinstance(self.against, Best) else self.against
        games: list[Seating] = [(me, second), (first, me)]
        return games[:seats]


class Offers(NamedTuple):
    """What piggybacking adds to a solution. Both are by seat, and empty without it."""

    shares: Singles = frozen(np.zeros((0, 0, 6)), np.float32)  # as in `Course`
    takes: NDArray[np.uint8] = NO_POLICY.takes  # as in `Policy`


NO_OFFERS = Offers()


class Solution(NamedTuple):
    """Win shares of the player who plays best. If one seat stands for both, the second is still at index -1."""

    to_move: Floats  # by seat, own state and the opponent's
    waiting: Floats  # with the opponent to move: by seat, the opponent's state and own, which may pass the target
    lowest: int = 0  # of the scores in its states
    dice: DiceSet = ()
    offers: Offers = NO_OFFERS


def solution_from(
    contest: Contest, states: States, waitings: Sequence[Floats], offers: Sequence[Offers] = (NO_OFFERS,)
) -> Solution:
    """From the table `waiting`, and the offers, of each of the contest's seatings."""
    seats = range(len(waitings[0]) if contest.against == Best(contest.dice) else len(waitings))
    own = [waitings[seat % len(waitings)] for seat in seats]
    to_move = 1 - np.array([each[::-1][seat, :, : state_count(states)] for seat, each in enumerate(own)])
    waiting = np.array([each[seat] for seat, each in enumerate(own)])
    if len(offers) > 1:  # they are large, so the second seat's are moved into the tables of the first
        for joined, second in zip(*offers, strict=True):
            joined[1] = second[1]
    own_offers = Offers._make(each[: len(seats)] for each in offers[0])
    return Solution(to_move.clip(0, 1), waiting, states.lowest, contest.dice, own_offers)


def states_of(rules: Rules, solution: Solution) -> States:
    return states_down_to(compile_rules(rules), solution.lowest)


def horizon(rules: Rules, states: States, one: DiceSet, two: DiceSet) -> int:
    """The level from which more points make no difference to either side, or are too rare to matter.

    That is a bank which reaches the target from any score, and leaves a lead that no last turn makes up.
    """
    tables = compile_rules(rules)
    enough = max(tables.target - states.lowest, minimum(tables, False))
    if tables.lands:
        return max(tables.target - states.lowest + 1, 2 * LANES)
    if tables.ending != IMMEDIATE:
        longest = int(tables.throws.points.max()) + 1
        most = 8 * longest
        while (shorter := min(reach(rules, one, most), reach(rules, two, most))) == most:
            if (most := 2 * most) > _LONGEST_TURN * longest:
                raise too_long(one, two)
        enough += shorter
    if tables.piggyback:  # which lets a turn start at any level below the target
        return max(enough, 2 * LANES)
    level = max(reach(rules, one, enough), reach(rules, two, enough), 2 * LANES)
    # The limits on the target allow for the turns of ordinary dice.
    if any((one, two)) and level - reach(rules, (), level) > most_levels(rules, states, one, two):
        raise too_long(one, two)
    return level


def _best_last_turns(rules: Rules, dice: DiceSet, states: States, top: int, gaps: int) -> Floats:
    """The best win share on a last turn, by `last_turn_kind` and by the gap."""
    tables, top = compile_rules(rules), max(reach(rules, dice, gaps), min(top, gaps))
    with_draw, without = climb(rules, dice, top, 0.5), climb(rules, dice, top)
    gap, least = np.arange(gaps), np.array([[minimum(tables, False)], [minimum(tables, True)]] * states.streaks)
    return np.asarray(
        np.where(tables.lands | (gap >= least), with_draw[np.minimum(gap + 1, top)], without[np.minimum(least, top)])
    )


def _check_banks(rules: Rules, dice: DiceSet, top: int) -> None:
    least = min(max(minimum(compile_rules(rules), False), 1), top)
    if climb(rules.afresh, dice, least)[least] < _RAREST_BANK:
        subject = f"With {named_dice(dice)}, even the best turn" if dice else "Even the best turn"
        deed, cure = ("reaches rules.min_bank or rules.opening", "Lower it") if least > 1 else ("scores", "Use others")
        raise BeyondExactError(
            f"{subject} {deed} less than once in {1 / _RAREST_BANK:,.0f} tries, which is too rare to solve. {cure}."
        )


def new_waiting(rules: Rules, states: States, players: Seating) -> Floats:
    """The table `waiting` of each of these players. It is filled in past the target."""
    tables, listed, count = compile_rules(rules), list_states(rules, states).players, state_count(states)
    top = horizon(rules, states, players[0].dice, players[-1].dice)
    leading = tables.target + np.arange(top + 1)
    gaps, size = leading - listed[:, :1], len(leading) + tables.target - states.lowest
    waiting = np.ones((len(players), count, count + len(leading)))
    for seat, trailing in enumerate(reversed(players)):
        if isinstance(trailing, Best):
            _check_banks(rules, trailing.dice, top)
        if wins_at_target(tables, seat):
            continue
        if isinstance(trailing, Best):
            shares = _best_last_turns(rules, trailing.dice, states, top, size)
        else:
            shares = (last := trailing.last_turns(size)).win + last.draw / 2
        waiting[seat, :, count:] -= shares[last_turn_kind(listed)[:, None], gaps]
    return waiting


def _course_of(rules: Rules, states: States, stakes: Stakes, seats: int, shares: Singles) -> Course:
    tables, listed, top = compile_rules(rules), list_states(rules, states), stakes.horizon
    scores, seat, count = listed.players[:, :1], np.arange(seats)[:, None, None], state_count(states)
    need = steady = tables.target - scores
    near = last = np.full_like(need, NO_OFFER)
    if tables.piggyback:
        near = seat * shares.shape[1] + near_entry(tables, states, np.arange(count), scores)
        last = last_entry(tables, states, top, last_turn_kind(listed.players), scores - scores.T)
        first = last_entry(tables, states, top, 0, states.lowest - tables.target)
        by_lead = shares[:, first:].reshape(seats, -1, 6 * (top + 1))
        differs = (by_lead[:, :, 6:] != by_lead[:, :, :-6])[:, :, ::-1]
        changes = (top - differs.argmax(axis=2) // 6) * differs.any(axis=2)
        if not tables.lands:
            least = stakes.least[FIRST_POSITION:].reshape(seats, count, count)
            steady = np.maximum(np.maximum(changes[:, (last - first) // (top + 1)], need), least)
        last = last + seat * shares.shape[1]
    positions = np.stack(np.broadcast_arrays(need, near, last, steady, np.empty((seats, count, count)))[:4], axis=-1)
    last_turns = [[top - tables.lands, NO_OFFER, NO_OFFER, top - tables.lands]] * FIRST_POSITION
    rows = np.concatenate([last_turns, positions.reshape(-1, 4)])
    return Course(frozen(rows), tables.lands, frozen(shares.reshape(-1, 6), np.float32))


def stakes_of(rules: Rules, dice: DiceSet, states: States, waiting: Floats, offers: Offers = NO_OFFERS) -> Stakes:
    """Every row of a policy, in the order that `locate` expects. `banked` starts with a copy of `waiting`."""
    tables, listed, (seats, count, width) = compile_rules(rules), list_states(rules, states), waiting.shape
    top = width - count - 1
    climbs = np.zeros((2, top + 1))
    climbs[:, -1], climbs[0, -2] = 1.0, 0.5
    lines = width * np.arange(seats * count).reshape(seats, 1, count)  # by seat and the opponent's state
    least = np.maximum(np.where(listed.players[:, 1], minimum(tables, True), minimum(tables, False)), 1)

    def rows(last_turns: list[int], positions: Ints) -> Ints:
        return np.concatenate([last_turns, np.broadcast_to(positions, (seats, count, count)).ravel()])

    start, farkle = (
        rows([waiting.size, waiting.size + top + 1], lines + after[:, None])
        for after in (listed.banking, listed.farkling)
    )
    banked = np.concatenate([waiting.ravel(), climbs.ravel()])
    stakes = stakes_under(rules, dice, banked, start, farkle, rows([1, 1], least[:, None]), top)
    return (
        stakes._replace(course=_course_of(rules, states, stakes, seats, offers.shares)) if rules.spans_turns else stakes
    )


def shared_stakes(
    rules: Rules, states: States, players: Seating, waiting: Floats, offers: Offers = NO_OFFERS
) -> tuple[list[Stakes], Floats]:
    """Each player's stakes, and `waiting` in their memory: each result is at once the stake of other positions."""
    stakes = stakes_of(rules, (), states, waiting, offers)
    shared = stakes.banked[: waiting.size].reshape(waiting.shape)
    shared.setflags(write=True)
    own = [stakes_under(rules, each.dice, *stakes[:5]) if isinstance(each, Best) else stakes for each in players]
    return [each._replace(course=stakes.course) for each in own], shared


def policy_with(rules: Rules, solution: Solution, first: Ints, advantage: NDArray[np.float32]) -> Policy:
    """The solution's policy, from moves that were worked out before."""
    states, hands = states_of(rules, solution), compile_rules(rules, solution.dice).whole
    stakes = stakes_of(rules, solution.dice, states, solution.waiting, solution.offers)
    return Policy(
        stakes, first, advantage, hands, True, states, len(solution.waiting), frozen(solution.offers.takes, np.uint8)
    )


def policy_of(rules: Rules, solution: Solution, progress: Progress | None = None) -> Policy:
    return with_moves(
        rules, solution.dice, policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage), progress
    )


def lean_policy(rules: Rules, solution: Solution) -> Policy:
    """A policy with the moves of last turns only. The exact methods work out the others, but no game can play by it."""
    policy = policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
    return policy_in(rules, solution.dice, policy, np.arange(FIRST_POSITION))._replace(stakes=policy.stakes)


def opening_positions(rules: Rules, states: States) -> tuple[Ints, Ints]:
    """By head start in steps, so that the negative ones come last: the first player's state, and the second's."""
    starts = opening_states(compile_rules(rules), states)
    return np.r_[np.full_like(starts, starts[0]), starts[:0:-1]], np.r_[starts, np.full_like(starts[1:], starts[0])]


def shares_by_head_start(rules: Rules, solution: Solution) -> tuple[Floats, Floats]:
    """The best player's win shares in the `opening_positions`, from the first seat and from the second."""
    one, two = opening_positions(rules, states_of(rules, solution))
    return solution.to_move[0, one, two], solution.waiting[-1, one, two]


def opening_shares(rules: Rules, solution: Solution) -> tuple[float, float]:
    """The same for the rules' own head start."""
    first, second = (float(shares[compile_rules(rules).head_start]) for shares in shares_by_head_start(rules, solution))
    return first, second


def fairest_head_starts(rules: Rules, solution: Solution) -> list[tuple[int, float]]:
    """The head start that brings the first player nearest to one half, and that player's share with it.

    The first is the fairest that the second player can get, and the other may be negative.
    """
    shares, tables = shares_by_head_start(rules, solution)[0], compile_rules(rules)
    ranges = range(tables.target), sorted(range(1 - tables.target, tables.target), key=abs)
    fairest = (min(starts, key=lambda start: abs(shares[start] - 0.5)) for starts in ranges)
    return [(start * tables.unit, float(shares[start])) for start in fairest]
