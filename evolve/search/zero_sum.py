"""The equilibrium of a zero-sum game that is given as a table."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]
TIE = 1e-9  # exact shares this close are equal


def equilibrium(margin: Matrix) -> Matrix:
    """Return the weights of the mix whose worst result is the best. If there are several such mixes, it is one."""
    count = len(margin)
    if (unbeaten := (margin >= -TIE).all(axis=1)).any():
        return np.asarray(unbeaten / unbeaten.sum())

    from scipy.optimize import linprog

    # The unknowns are the weights and the worst result. The scale keeps small margins above the solver's tolerance.
    solved = linprog(
        c=[0] * count + [-1],
        A_ub=np.column_stack([-margin.T / abs(margin).max(), np.ones(count)]),
        b_ub=np.zeros(count),
        A_eq=[[1] * count + [0]],
        b_eq=[1],
        bounds=[(0, None)] * count + [(None, None)],
    )
    weights = np.where(solved.x[:count] > TIE, solved.x[:count], 0.0)
    return np.asarray(weights / weights.sum())


def seat_equilibrium(shares: ArrayLike) -> tuple[list[float], list[float]]:
    """Return the weights of the rows and of the columns, from the first seat's win share in each meeting."""
    table = np.array(shares) + 1
    rows, columns = table.shape
    # The symmetric game of Gale, Kuhn and Tucker, whose equilibrium holds both seats' mixes if all payoffs are above 0.
    upper = np.zeros((rows + columns + 1,) * 2)
    upper[:rows, rows:-1], upper[:rows, -1], upper[rows:-1, -1] = table, -1, 1
    one, two = np.split(equilibrium(upper - upper.T)[:-1], [rows])
    return (one / one.sum()).tolist(), (two / two.sum()).tolist()
