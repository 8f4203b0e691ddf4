"""Exact odds for two personas. A persona's seats are kept, so further opponents cost one sweep each."""

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache
from typing import Any

import numpy as np

from engine.compiled import Floats
from engine.farkle.exact.odds import Odds, odds
from engine.farkle.exact.pool import Opponents
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solution import policy_of
from engine.farkle.exact.solve import solve
from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona
from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.scripted import Scripted
from engine.farkle.rules import Rules, Setup
from engine.threads import in_threads

Seats = tuple[Seat, Seat]


def new_seats(persona: Persona, setup: Setup) -> Seats:
    if isinstance(persona, Scripted):
        first = persona.seat(setup)
    else:
        first = Seat(setup.rules, compile_persona(persona, setup), 0, persona.dice)
    return first, first.opposite()


@lru_cache(maxsize=1)  # those of `optimal` are large, so a sweep drops them when it moves on
def _seats_under(rules: Rules) -> Callable[[Persona, bool], Seats]:
    return lru_cache(maxsize=64)(lambda persona, endgame: new_seats(persona, Setup(rules, endgame)))


def seats_of(persona: Persona, setup: Setup) -> Seats:
    return _seats_under(setup.rules)(persona, setup.endgame and persona.takes_endgame_sense)


def load_kernels() -> None:
    """Work through a tiny game, so that what is timed next is not the loading of compiled code."""
    nothing: dict[str, Any] = {field.name: 0 for field in fields(Rules) if not field.kw_only}
    singles: dict[str, Any] = {
        "single_one": 1,
        "single_five": 1,
        "of_a_kind": "none",
        "target": 2,
        "ending": "equal_turns",
    }
    tiny = Rules(**nothing | singles)
    seats = new_seats(Fixed(1, 1), Setup(tiny))
    odds(*seats)
    policy_of(tiny, solve(tiny, seats))


def both_games(mine: Seats, theirs: Seats) -> tuple[Odds, Odds]:
    """The game that I start, and the one that they start."""
    return odds(mine[0], theirs[1]), odds(theirs[0], mine[1])


def exact_share(mine: Seats, theirs: Seats) -> float:
    """My win share over both seats."""
    return sum(game.share(seat) for seat, game in enumerate(both_games(mine, theirs))) / 2


@lru_cache(maxsize=1)
def _laid_out(pool: tuple[Persona, ...], setup: Setup, precision: type) -> list[Opponents]:
    seats = [seats_of(each, setup) for each in pool]
    return [Opponents([each[seat] for each in seats], precision) for seat in range(2)]


def quick_shares(mine: Seats, pool: tuple[Persona, ...], setup: Setup, precision: type = np.float32) -> Floats:
    """My win share over both seats against each of the pool. NaN leaves it to `exact_share`."""
    if setup.rules.farkle_penalty or setup.rules.piggyback:
        return np.full(len(pool), np.nan)
    first, second = _laid_out(pool, setup, precision)
    _ = [seat.board for seat in mine]  # worked out first, since that can use more than two cores
    starting, following = in_threads(lambda seat: (second, first)[seat].shares(mine[seat]), range(2))
    return (starting + following) / 2
