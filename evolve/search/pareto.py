"""Fronts of several objectives, of each of which more is better. moocore is imported late, because it is slow to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import UserError


def undominated(values: ArrayLike) -> list[int]:
    """Return the rows that no other row beats or equals in every objective, best first. Of equal rows one stays."""
    import moocore

    costs, places = np.unique(-np.asarray(values, float), axis=0, return_index=True)
    return list(map(int, places[moocore.is_nondominated(costs)]))


def hypervolume(values: ArrayLike, reference: Sequence[float]) -> float:
    """Return the volume above the reference point that these rows dominate."""
    import moocore

    volume = float(moocore.hypervolume(values, reference, maximise=True))
    if not np.isfinite(volume):
        raise UserError("objective: the product of these objectives is too large for a float. Scale the metrics down.")
    return volume


def thinned(front: ArrayLike, count: int) -> list[int]:
    """Return `count` rows of a front: the best of each objective, and then those that add the most hypervolume."""
    rows = np.asarray(front, float)
    if len(rows) <= count:
        return list(range(len(rows)))
    kept, reference = list(dict.fromkeys(rows.argmax(axis=0).tolist()))[:count], rows.min(axis=0).tolist()
    while len(kept) < count:
        others = (place for place in range(len(rows)) if place not in kept)
        kept.append(max(others, key=lambda place: hypervolume(rows[[*kept, place]], reference)))
    return sorted(kept)
