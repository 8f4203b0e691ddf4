"""What a table of pairwise results says beyond its means: its margins, sure wins and cycles. It knows no game.

The margins are a symmetric zero-sum game. Its equilibrium is a mix of players that no entrant beats, and it does not
change when weak players or copies enter, as a ranking by mean share does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evolve.search.zero_sum import TIE, Matrix
from evolve.stats.bonferroni import joint_errors

MOST_CYCLES = 1000
NO_GUARANTEE = (
    "With more than two players an equilibrium only says that nobody gains by changing alone. It guarantees no share "
    "when two or more others play otherwise, and there may be other equilibria."
)


def margins(shares: Sequence[Sequence[float | None]]) -> Matrix:
    """Return how far each row is above an even result against each column."""
    values = np.nan_to_num(np.array(shares, dtype=float))
    return np.asarray((values - values.T) / 2)


def settled_errors(count: int) -> float:
    """Return the standard errors that settle a pair of this many players, at 95% for all pairs (Bonferroni)."""
    return joint_errors(count * (count - 1) / 2)


def sure_wins(margin: Matrix, errors: Any) -> NDArray[np.bool_]:
    """Tell whether each row beats each column exactly or beyond sampling error."""
    return np.asarray(margin > settled_errors(len(margin)) * np.asarray(errors) + TIE)


def cycles(margin: Matrix, errors: Any) -> list[tuple[int, int, int]]:
    """Return the triples in which each surely beats the next and the last the first, the clearest first."""
    beats = sure_wins(margin, errors)
    found = []
    for first in range(len(margin)):
        later = np.arange(len(margin)) > first
        seconds, thirds = np.nonzero(beats & np.outer(beats[first] & later, beats[:, first] & later))
        found.append(np.column_stack([np.full(len(seconds), first), seconds, thirds]))
    triples = np.concatenate(found)
    weakest = margin[triples, np.roll(triples, -1, axis=1)].min(axis=1)
    return [(a, b, c) for a, b, c in triples[np.argsort(-weakest, kind="stable")[:MOST_CYCLES]].tolist()]
