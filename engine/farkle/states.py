"""A number for each state that a player can be in between turns, for the tables of the exact methods.

Without a penalty, the number is the score. With one, a state is a standing and a count of farkles in a row. The
standings are the scores of a player who has not opened, where that matters, and then those of one who has. The count 0
comes last, so a bank leads to a run of numbers that rise with its level and go on past the target.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, frozen, inner
from engine.farkle.position import PlayerState, settle
from engine.farkle.rules import Rules
from engine.farkle.tables import Tables, compile_rules


class States(NamedTuple):
    """How the states are numbered."""

    lowest: int  # a score below this counts as this
    unopened: int  # how many of the standings are those of a player who has not opened
    standings: int
    streaks: int


class StateList(NamedTuple):
    """Arrays by state."""

    players: Ints  # the fields of a `PlayerState`
    banking: Ints  # the state from which the level of a bank counts
    farkling: Ints  # the state that a farkle leads to
    is_cut: NDArray[np.bool_]  # whether the rules would let that farkle take the score below the lowest


def states_down_to(tables: Tables, score: int) -> States:
    """The states with this score or more, as far as the rules let a score fall."""
    if not tables.penalty:
        return States(0, 0, tables.target, 1)
    lowest = max(score, tables.floor)
    opening_matters = tables.opening > (0 if tables.piggyback else tables.min_bank)
    unopened = 1 - lowest // tables.penalty if opening_matters else 0
    return States(lowest, unopened, unopened + tables.target - lowest, tables.penalty_after)


@inner
def state_count(states: States) -> int:
    return states.streaks * states.standings


@inner
def state_of(tables: Tables, states: States, player: PlayerState) -> int:
    score = max(player.score, states.lowest)
    standing = states.unopened + score - states.lowest
    if states.unopened and not player.opened:
        standing = states.unopened - 1 + score // tables.penalty
    return (states.streaks - 1 - player.streak) * states.standings + standing


def opening_states(tables: Tables, states: States) -> Ints:
    """By score: the state of a player who starts a game with it."""
    return np.array([state_of(tables, states, PlayerState(score, score > 0, 0)) for score in range(tables.target)])


@lru_cache(maxsize=16)
def list_states(rules: Rules, states: States) -> StateList:
    tables = compile_rules(rules)
    standings = [(max(-count * tables.penalty, states.lowest), False) for count in reversed(range(states.unopened))]
    standings += [(score, score > 0 or states.unopened > 0) for score in range(states.lowest, tables.target)]
    players = [PlayerState(*standing, streak) for streak in reversed(range(states.streaks)) for standing in standings]
    farkled = [settle(tables, each, 0) for each in players]
    return StateList(
        players=frozen(players),
        banking=frozen([state_of(tables, states, PlayerState(each.score, True, 0)) for each in players]),
        farkling=frozen([state_of(tables, states, each) for each in farkled]),
        is_cut=frozen([each.score < states.lowest for each in farkled], np.bool_),
    )
