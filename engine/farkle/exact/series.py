"""The sum over any number of penalties.

One sweep over the board settles everything but the penalties, which lead back. So what penalties bring is a series,
in which each term is a sweep of the one before. It mostly dies out as quickly as games run out of penalties. Where it
does not, its tail is estimated by least squares from its latest terms (reduced rank extrapolation).
"""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import UserError
from engine.farkle.exact.limits import NEVER_ENDS

Term = NDArray[Any]
_TERMS, _FITTED, _ROUNDS = 32, 8, 40


def series(first: Term, sweep: Callable[[Term], Term], is_small: Callable[[Term], bool]) -> Term:
    """The sum of `first`, `sweep(first)` and so on, until a term is small. `sweep` is linear."""
    total, term = np.zeros_like(first), first
    for _ in range(_ROUNDS):
        latest: deque[Term] = deque(maxlen=_FITTED + 1)
        for _ in range(_TERMS):
            total += term
            if is_small(term):
                return total
            latest.append(term)
            term = sweep(term)
        # Adding a term to the total takes its difference to the next one off what is still missing.
        terms = np.array([*latest, term], np.float64).reshape(len(latest) + 1, -1)
        weights = np.linalg.lstsq((terms[:-1] - terms[1:]).T, terms[-1], rcond=100 * np.finfo(first.dtype).eps)[0]
        total += (weights @ terms[:-1]).reshape(total.shape)
        term = first + sweep(total) - total
    raise UserError(NEVER_ENDS)
