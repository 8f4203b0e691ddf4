"""Compiling the exact methods before they are needed, by using them on a tiny game."""

from dataclasses import replace

import numpy as np

from engine.farkle.exact.habits import habits
from engine.farkle.exact.solution import policy_of
from engine.farkle.exact.solve import solve
from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import both_games, new_seats, quick_shares
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Setup
from evolve.settings.rules import preset


def rehearse() -> None:
    """In the order in which a study needs them: for `evolve`, for `grade` and for `explain`."""
    setup, persona = Setup(replace(preset("default"), target=500)), Fixed(300, 2)
    seats = new_seats(persona, setup)
    quick_shares(seats, (persona,), setup)
    both_games(seats, seats)
    solve(setup.rules, seats)
    policy = policy_of(setup.rules, solve(setup.rules))
    habits(list(zip(seats, both_games(seats, new_seats(Optimal().knowing(policy), setup)), strict=True)), policy)
    quick_shares(seats, (persona,), setup, np.float64)
