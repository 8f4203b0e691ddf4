"""What a farkle is worth without a penalty, where the opponent's farkle leads back to the same position."""

from collections.abc import Callable

import numpy as np

from engine.compiled import Floats, Ints

_TOLERANCE = 1e-11


def farkle_guess(waiting: Floats, mine: Ints, other: Ints) -> Floats:
    """Its worth, if the solved neighbours in one seat's table `waiting` lie in a plane with it."""
    further = np.minimum(other + 1, len(waiting) - 1)
    rise = np.where(further > other, waiting[further, mine] - waiting[further, mine + 1], 0)
    return np.asarray(waiting[other, mine + 1] + rise)


def fixed_point(
    step: Callable[[Ints, Floats], Floats], guess: Floats, slopes: Floats | None = None
) -> tuple[Floats, Floats]:
    """Call `step(lanes, x)`, which rises with x, until its last call for each lane has returned x.

    Given estimates of the slopes of `step(x) - x`, it may leave the last secant step untried, since the error of that
    is about its length times the length of the one before. Returns that step and the latest slope, by lane.
    """
    lanes, x = np.arange(len(guess)), guess.clip(0, 1)
    low, high, moved, found = np.zeros_like(x), np.ones_like(x), np.ones_like(x), np.zeros((2, len(x)))
    slope = np.full_like(x, -0.9) if slopes is None else slopes
    miss, tries = step(lanes, x) - x, 0
    while True:
        found[:, lanes] = (x - miss / slope).clip(low, high) - x, slope
        bend = 1.0 if slopes is None else np.minimum(abs(moved / slope), 1.0)
        open_ = (abs(miss) * bend > -_TOLERANCE * slope) & (abs(miss) > 1e-15) & (high - low > _TOLERANCE)
        if not open_.any():
            return found[0], found[1]
        lanes, x, miss, slope, low, high = (part[open_] for part in (lanes, x, miss, slope, low, high))
        low, high = np.where(miss > 0, x, low), np.where(miss > 0, high, x)
        ahead, tries = (x - miss / slope).clip(0, 1), tries + 1
        trusted = (low <= ahead) & (ahead <= high) & (tries < 8 or tries % 2 == 1)
        ahead = np.where(trusted, ahead, (low + high) / 2)
        new_miss = step(lanes, ahead) - ahead
        moved = np.where(ahead == x, 1.0, ahead - x)
        x, miss, slope = ahead, new_miss, ((new_miss - miss) / moved).clip(-1, -1e-9)
