"""Exact answers for a runner: exploring its game, and then solving the graph."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.errors import BeyondExactError
from engine.generic.bots import Best, Bot
from engine.generic.cache import program
from engine.generic.compiler.program import FailedError, Instance
from engine.generic.explorer import TOO_LARGE, Room
from engine.generic.graph import Graph
from engine.generic.positions import attributes_of
from engine.generic.referee import MOST_MOVES
from engine.generic.solver import Solver, Work

if TYPE_CHECKING:
    from engine.generic.runner import Runner

_KEPT_SOLUTIONS = 2
_solving = threading.RLock()
_solved: dict[object, "Solved | str"] = {}  # or why it cannot be


class Solution(NamedTuple):
    positions: int
    first_share: float


class Odds(NamedTuple):
    winners: dict[int, float]
    moves: float
    positions: int


class Solved(NamedTuple):
    graph: Graph
    shares: "memoryview[float]"  # the first seat's, in each position
    best: Best


@contextmanager
def _within_limits(runner: "Runner") -> Iterator[None]:
    try:
        yield
    except FailedError as error:
        if error.failure.cls is not BeyondExactError:
            raise
        if (why := error.failure.arguments[0]) == TOO_LARGE:
            positions, links, _ = runner.machine.limits
            why = f"it has more than {positions:,} positions, or its moves have more than {links:,} outcomes in all"
            why += "" if runner.compiled else ". A compiled game may be larger"
        raise BeyondExactError(f"{runner.design.name} is beyond the exact methods: {why}.") from None


def _explored(runner: "Runner", bots: Sequence[Bot]) -> tuple[Room, Work, Any]:
    """The graph, and a solver for it."""
    if any(bot.kind == "mcts" for bot in bots):
        raise BeyondExactError("The bot mcts has no exact odds, since it draws too much luck of its own.")
    driver = runner.driver(bots, room := Room.sized(*runner.machine.limits))
    try:
        with _within_limits(runner):
            work = Work.sized(driver.explore())
    except FailedError as error:
        position = driver.game() if runner.compiled else attributes_of(driver.game())
        has_moved = driver.progress()[1] and runner.machine.keeps_moves
        situation = f"It came to {position}" + (f" by the move {driver.past_move(0)!r}." if has_moved else ".")
        bot = bots[position["player"]].method if position.get("player") in range(runner.seats) else ""
        raise runner.design.mistake(error.failure, bot, situation) from None
    made = program(Solver, {"__init__": ([], room.graph, work), "solve": (), "flow": (work.low,)}, {}, runner.folder)
    return room, work, Instance(made, made.image([]), room.graph, work)


def optimised(runner: "Runner", bots: Sequence[Bot]) -> Solved:
    """The best play for the seats whose bot is `any`."""
    room, work, solver = _explored(runner, bots)
    with _within_limits(runner):
        solver.solve()
    return Solved(room.graph, work.low, Best(room.numbers, work.best))


def solved(runner: "Runner") -> Solved:
    with _solving:
        if (key := (runner.identity, runner.compiled)) not in _solved:
            for old in list(_solved)[: max(len(_solved) + 1 - _KEPT_SOLUTIONS, 0)]:
                del _solved[old]
            try:
                _solved[key] = optimised(runner, [Bot("any")] * runner.seats)
            except BeyondExactError as error:
                _solved[key] = str(error)
        if isinstance(found := _solved[key], str):
            raise BeyondExactError(found)
        return found


def odds(runner: "Runner", bots: Sequence[Bot]) -> Odds:
    (room, work, solver), ends = _explored(runner, bots), np.zeros(1 << runner.seats)
    with _within_limits(runner):
        moves = solver.flow(ends.data)
    winners = {each: chance for each, chance in enumerate(ends.tolist()) if chance}
    return Odds(winners, moves + MOST_MOVES * winners.get(0, 0), room.graph.decisions(len(work.low)))
