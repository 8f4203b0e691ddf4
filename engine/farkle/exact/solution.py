"""A solved game: its win shares, and the stakes and moves that follow from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints
from engine.errors import UserError
from engine.farkle.exact.best_turn import best_moves, bounds_within, climb, horizon, stakes_under
from engine.farkle.exact.board import last_turn_kind
from engine.farkle.exact.limits import SIMULATE
from engine.farkle.exact.ragged import Progress
from engine.farkle.exact.seat import Seat
from engine.farkle.policy import NO_POLICY, Policy, Stakes
from engine.farkle.position import minimum, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.states import States, list_states, opening_states, state_count, states_down_to
from engine.farkle.tables import compile_rules

# Under a penalty, a turn may give up at most about this much by banking at levels that it hardly ever reaches.
TURN_LOSS = 1e-9
_RAREST_BANK = 1e-6


class Solution(NamedTuple):
    """Win shares of the player who plays best. If one seat stands for both, the second is still at index -1."""

    to_move: Floats  # by seat, own state and the opponent's
    waiting: Floats  # with the opponent to move: by seat, the opponent's state and own, which may pass the target
    lowest: int = 0  # of the scores in its states


def states_of(rules: Rules, solution: Solution) -> States:
    return states_down_to(compile_rules(rules), solution.lowest)


def _best_last_turns(rules: Rules, states: States, gaps: int) -> Floats:
    """The best win share on a last turn, by `last_turn_kind` and by the gap."""
    tables, top = compile_rules(rules), horizon(rules)
    with_draw, without = climb(rules, top, 0.5), climb(rules, top)
    gap, least = np.arange(gaps), np.array([[minimum(tables, False)], [minimum(tables, True)]] * states.streaks)
    if without[min(least.max(), top)] < _RAREST_BANK:
        raise UserError(
            f"Even the best turn reaches rules.min_bank or rules.opening less than once in "
            f"{1 / _RAREST_BANK:,.0f} tries, which is too rare to solve. Lower it. {SIMULATE}"
        )
    return np.asarray(np.where(gap >= least, with_draw[np.minimum(gap + 1, top)], without[np.minimum(least, top)]))


def new_waiting(rules: Rules, states: States, players: Sequence[Seat | None]) -> Floats:
    """The table `waiting` against these players by seat, where None plays best. It is filled in past the target."""
    tables, listed, count = compile_rules(rules), list_states(rules, states).players, state_count(states)
    leading = tables.target + np.arange(horizon(rules) + 1)
    gaps, size = leading - listed[:, :1], len(leading) + tables.target - states.lowest
    best, waiting = _best_last_turns(rules, states, size), np.ones((len(players), count, count + len(leading)))
    for seat, trailing in enumerate(reversed(players)):
        if not wins_at_target(tables, seat):
            last = trailing.last_turns(size) if trailing else None
            shares = last.win + last.draw / 2 if last else best
            waiting[seat, :, count:] -= shares[last_turn_kind(listed)[:, None], gaps]
    return waiting


def stakes_of(rules: Rules, states: States, waiting: Floats) -> Stakes:
    """Every row of a policy, in the order that `locate` expects. `banked` starts with a copy of `waiting`."""
    tables, listed, top = compile_rules(rules), list_states(rules, states), horizon(rules)
    climbs, (seats, count, width) = np.zeros((2, top + 1)), waiting.shape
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
    return stakes_under(rules, banked, start, farkle, rows([1, 1], least[:, None]), top)


def policy_with(rules: Rules, solution: Solution, first: Ints, advantage: NDArray[np.float32]) -> Policy:
    """The solution's policy, from moves that were worked out before."""
    states = states_of(rules, solution)
    return Policy(stakes_of(rules, states, solution.waiting), first, advantage, True, states, len(solution.waiting))


def policy_of(rules: Rules, solution: Solution, progress: Progress | None = None) -> Policy:
    policy = policy_with(rules, solution, NO_POLICY.first, NO_POLICY.advantage)
    bounds = bounds_within(rules, TURN_LOSS if rules.farkle_penalty else 0.0)
    first, advantage = best_moves(rules, policy.stakes, bounds, progress)
    return policy._replace(first=first, advantage=advantage)


def shares_by_head_start(rules: Rules, solution: Solution) -> tuple[Floats, Floats]:
    """The best player's win shares at the start of a game, from the first seat and from the second."""
    starts = opening_states(compile_rules(rules), states_of(rules, solution))
    return solution.to_move[0, starts[0], starts], solution.waiting[-1, starts[0], starts]


def opening_shares(rules: Rules, solution: Solution) -> tuple[float, float]:
    """The same for the rules' own head start."""
    first, second = (float(shares[compile_rules(rules).head_start]) for shares in shares_by_head_start(rules, solution))
    return first, second


def fairest_head_start(rules: Rules, solution: Solution) -> tuple[int, float]:
    """The head start that brings the first player nearest to one half, and that player's share with it."""
    shares, _ = shares_by_head_start(rules, solution)
    best = int(np.argmin(abs(shares - 0.5)))
    return best * compile_rules(rules).unit, float(shares[best])
