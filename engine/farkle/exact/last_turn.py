"""The last turns of a solved policy, for all gaps at once.

Each is the tail of one long climb to the horizon, so one pass down its levels tells how they all end. Good dice leave
thousands of gaps, and following each by itself would take the square of that.
"""

import numpy as np

from engine.compiled import Floats, Ints, as_int64, kernel
from engine.farkle.exact.board import Turns
from engine.farkle.policy import FIRST_POSITION, Policy, bank_worth, best_option
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws

_WIN, _DRAW, _FARKLE = range(3)


@kernel
def _endings(throws: Throws, policy: Policy, row: int) -> tuple[Floats, int]:
    """By level and ending, the chances of throwing the whole set there. They hold from the returned level up.

    Below that the policy may give up and bank, which a turn's minimum can forbid.
    """
    stakes, whole = policy.stakes, len(throws.size) - 1
    top, lowest = stakes.horizon, 1
    chances = np.zeros((top + 1, whole + 1, 3))
    chances[top, whole, _WIN], chances[top, whole, _FARKLE] = stakes.escape, 1 - stakes.escape
    classes = np.flatnonzero(throws.chance)
    for level in range(top - 1, 0, -1):
        for throw in classes:
            option, banks = best_option(throws, policy, row, level, as_int64(throw))
            reached, left = min(level + throws.points[option], top), as_int64(throws.left[option])
            chance, hand = throws.chance[throw], throws.thrown[throw]
            if throws.wins[throw] or not left:
                chances[level, hand, _WIN if throws.wins[throw] else _FARKLE] += chance
            elif not banks:
                for ending in range(3):
                    chances[level, hand, ending] += chance * chances[reached, left, ending]
            elif bank_worth(stakes, row, reached):
                chances[level, hand, _WIN if reached == top else _DRAW] += chance
            else:
                lowest = max(lowest, reached)
        if level <= lowest:
            break
    return chances[:, whole].copy(), lowest


def climbs(tables: Tables, policy: Policy, plans: Ints) -> tuple[Ints, Turns]:
    """Which of these rows of `TurnPlan` fields are such last turns, and how those end. A win has no level."""
    found, endings = [np.zeros(0, np.int64)], [np.zeros((0, 3))]
    for row in range(0 if tables.lands else FIRST_POSITION):  # exact landing leaves few gaps
        if (own := plans[:, 0] == row).any():
            chances, lowest = _endings(tables.throws, policy, row)
            found.append(np.flatnonzero(own & (plans[:, 1] >= lowest)))
            endings.append(chances[plans[found[-1], 1]])
    places, (win, draw, farkle) = np.concatenate(found), np.concatenate(endings).T
    gaps, start = policy.stakes.horizon - 1 - plans[places, 1], np.arange(len(places))
    return places, Turns(farkle, win, np.zeros_like(win), win + draw, gaps, start, start + 1, draw)
