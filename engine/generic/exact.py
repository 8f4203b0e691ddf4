"""Exact answers for a runner: exploring its game, and then solving the graph."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.errors import BeyondExactError
from engine.generic import solutions
from engine.generic.bots import Best, Bot
from engine.generic.cache import program
from engine.generic.compiler.program import FailedError, Instance
from engine.generic.explorer import TOO_LARGE, Room
from engine.generic.graph import Graph, Index
from engine.generic.machines import position_of
from engine.generic.referee import MOST_MOVES
from engine.generic.solver import Solver, Work

if TYPE_CHECKING:
    from engine.generic.runner import Runner

_KEPT, _SMALL = 1_500_000, 100_000  # positions whose solutions are kept, and what even the smallest counts as
_solving = threading.RLock()
_solved: dict[object, "Solved | str"] = {}  # or why it cannot be


class Solution(NamedTuple):
    positions: int
    first_share: float


class Odds(NamedTuple):
    winners: dict[int, float]
    moves: float
    positions: int


class View(NamedTuple):
    worths: list[float]  # of each move, to its player
    shares: list[float]  # of each seat


class Solved(NamedTuple):
    graph: Graph
    shares: "memoryview[float]"  # the first seat's, in each position
    best: Best

    def view(self, position: int) -> View:
        graph, shares, _ = self
        moves = range(first := graph.first_moves[position], first + graph.move_counts[position])
        firsts = [sum(graph.chances[n] * shares[graph.targets[n]] for n in graph.links_of_move(each)) for each in moves]
        worths = [1 - each for each in firsts] if graph.movers[position] else firsts
        return View(worths, [shares[position], 1 - shares[position]])

    def arrays(self) -> list["memoryview[Any]"]:
        """All of it, without the room that was left over."""
        graph, positions, (numbers, _, is_best) = self.graph, len(self.shares), self.best
        moves = int(np.sum(graph.move_counts[:positions]))
        sizes = *[positions] * 3, moves + 1, *[graph.first_links[moves]] * 2
        whole: Sequence[memoryview[Any]] = graph
        own = [each[:size] for each, size in zip(whole, sizes, strict=True)]
        return [*own, self.shares, numbers.slots, numbers.prints[: 2 * positions], is_best[:moves]]

    @classmethod
    def of(cls, arrays: Sequence["memoryview[Any]"]) -> "Solved":
        *own, shares, slots, prints, is_best = arrays
        return cls(graph := Graph(*own), shares, Best(Index(slots, prints), graph.first_moves, is_best))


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


def _explored(runner: "Runner", bots: Sequence[Bot], limits: tuple[int, int, int] | None = None) -> tuple[Room, Work]:
    if any(bot.kind == "mcts" for bot in bots):
        raise BeyondExactError("The bot mcts has no exact odds, since it draws too much luck of its own.")
    driver = runner.driver(bots, room := Room.sized(*limits or runner.machine.limits))
    try:
        with _within_limits(runner):
            work = Work.sized(driver.explore(), len(room.graph.targets))
    except FailedError as error:
        position = position_of(driver)
        has_moved = driver.progress()[1] and runner.machine.keeps_moves
        situation = f"It came to {position}" + (f" by the move {driver.past_move(0)!r}." if has_moved else ".")
        bot = bots[position["player"]].method if position.get("player") in range(runner.seats) else ""
        raise runner.design.mistake(error.failure, bot, situation) from None
    return room, work


def _solver(runner: "Runner", graph: Graph, work: Work) -> Any:
    made = program(Solver, {"__init__": ([], graph, work), "solve": (), "flow": (work.low,)}, {}, runner.folder)
    return Instance(made, made.image([]), graph, work)


def count(runner: "Runner", most: int) -> int | None:
    if most > _SMALL and isinstance(known := _known(runner), Solved):
        return found if (found := known.graph.decisions(len(known.shares))) <= most else None
    try:
        room, work = _explored(runner, [Bot("any")] * runner.seats, (2 * most + 1, 30 * most, 30 * most))
    except BeyondExactError:
        return None
    return found if (found := room.graph.decisions(len(work.low))) <= most else None


def optimised(runner: "Runner", bots: Sequence[Bot]) -> Solved:
    """The best play for the seats whose bot is `any`."""
    runner.check([Bot("optimal")])
    room, work = _explored(runner, bots)
    solver = _solver(runner, room.graph, work)
    with _within_limits(runner):
        solver.solve()
    return Solved(room.graph, work.low, Best(room.numbers, room.graph.first_moves, work.is_best))


def _key(runner: "Runner") -> object:
    return runner.identity, runner.machine.digest


def _path(runner: "Runner") -> Path | None:
    """Of its stored solution. Only compiled code tells positions apart in the same way in every process."""
    return solutions.path_of(runner.folder, _key(runner)) if runner.folder and runner.compiled else None


def _keep(runner: "Runner", found: Solved | str) -> Solved | str:
    while sum(len(each.shares) + _SMALL for each in _solved.values() if isinstance(each, Solved)) > _KEPT:
        del _solved[next(iter(_solved))]
    return _solved.setdefault(_key(runner), found)


def _known(runner: "Runner") -> Solved | str | None:
    with _solving:
        if found := _solved.get(_key(runner)):
            return found
        return (
            _keep(runner, Solved.of(arrays)) if (path := _path(runner)) and (arrays := solutions.read(path)) else None
        )


def solved(runner: "Runner") -> Solved:
    with _solving:
        if not (found := _known(runner)):
            try:
                found = optimised(runner, [Bot("any")] * runner.seats)
                if len(found.shares) > _SMALL and (path := _path(runner)):
                    solutions.write(path, found.arrays())
            except BeyondExactError as error:
                found = str(error)
            _keep(runner, found)
        if isinstance(found, str):
            raise BeyondExactError(found)
        return found


def odds(runner: "Runner", bots: Sequence[Bot]) -> Odds:
    (room, work), ends = _explored(runner, bots), np.zeros(1 << runner.seats)
    with _within_limits(runner):
        moves = _solver(runner, room.graph, work).flow(ends.data)
    winners = {each: chance for each, chance in enumerate(ends.tolist()) if chance}
    return Odds(winners, moves + MOST_MOVES * winners.get(0, 0), room.graph.decisions(len(work.low)))
