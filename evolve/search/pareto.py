"""Fronts of several objectives, of each of which more is better."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import UserError


def undominated(values: ArrayLike) -> list[int]:
    """Return the rows that no other row beats or equals in every objective, best first. Of equal rows one stays."""
    rows, kept = np.asarray(values, float), list[int]()
    for place in np.lexsort(-rows.T[::-1]).tolist():
        if not (rows[kept] >= rows[place]).all(axis=1).any():
            kept.append(place)
    return kept


def hypervolume(values: ArrayLike, reference: Sequence[float]) -> float:
    """Return the volume above the reference point that these rows dominate, slice by slice of the last objective."""
    rows = np.asarray(values, float).reshape(-1, len(reference)) - reference
    rows = rows[(rows > 0).all(axis=1)]
    rows = rows[np.argsort(-rows[:, -1], kind="stable")]
    if len(reference) == 2:
        slices = np.maximum.accumulate(rows[:, 0])
    else:
        slices = np.array([hypervolume(rows[: end + 1, :-1], [0] * (len(reference) - 1)) for end in range(len(rows))])
    with np.errstate(over="ignore"):
        volume = float(slices @ -np.diff(rows[:, -1], append=0))
    if np.isinf(volume):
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
