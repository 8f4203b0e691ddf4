"""How a persona's turns can end, as data for the exact methods."""

from typing import NamedTuple

from engine.compiled import Floats, Ints


class Turns(NamedTuple):
    """One distribution for each plan."""

    farkle: Floats
    wins: Floats  # on the spot, by endgame sense
    lost: Floats  # cut off
    scores: Floats  # 1 - farkle, summed up so that a tiny chance keeps its digits
    least: Ints  # the level of the first entry in `banks`
    start: Ints  # where the plan's entries start in `banks`; plans share one only if they differ just in `win_at`
    end: Ints
    banks: Floats


class Board(NamedTuple):
    turn_at: Ints  # by my score and the opponent's, both below the target
    turns: Turns


class LastTurns(NamedTuple):
    """Chances by whether the player has opened, and by the gap to the opponent."""

    win: Floats
    draw: Floats
    farkle: Floats
    lost: Floats
