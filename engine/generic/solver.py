"""Optimal play and exact odds, from the graph of positions.

The graph is cut into parts whose positions can all reach each other (Pearce's form of Tarjan's algorithm), and each
part is settled once those that it leads to are. Optimal play is found by value iteration from below and from above, so
that their agreement proves the result. The odds between bots come from letting chance flow forward from the start.
"""

from typing import NamedTuple

import numpy as np

from engine.errors import BeyondExactError
from engine.generic.graph import Graph
from engine.generic.hints import flat

_SETTLED, _EQUAL, _AGREED = 1e-13, 1e-12, 1e-9
_MOST_WORK = 3_000_000_000  # links that are looked at
_STALLS = "best play can go on for ever while luck still matters. End the game after some number of rounds"
_SLOW = "its games are too long for their odds to settle"
_DONE = 1 << 30


class Work(NamedTuple):
    """Each has a place for each position."""

    order: "memoryview[int]"  # each after those that it leads to, as far as that can be
    parts: "memoryview[int]"
    best: "memoryview[int]"
    path: "memoryview[int]"
    low: "memoryview[float]"
    high: "memoryview[float]"
    is_best: "memoryview[int]"  # and this one for each move

    @classmethod
    def sized(cls, positions: int, moves: int) -> "Work":
        numbers = (np.zeros(size * positions, np.int32).data for size in (1, 1, 1, 3))
        return cls(*numbers, np.zeros(positions).data, np.zeros(positions).data, np.zeros(moves, np.int32).data)  # type: ignore[arg-type,call-arg]


class Solver:
    def __init__(self, unused: object, graph: Graph, work: Work) -> None:
        self._graph, self._work, self._spent = graph, work, 0

    @flat
    def _sort(self) -> None:
        """Fill `order`, and give the positions of each part the same number in `parts`."""
        graph, (order, ranks, _, path, _, _, _) = self._graph, self._work
        # Finished positions whose part is not complete wait at the end of `order`.
        count, done, waiting, depth = 1, 0, len(order), 0
        ranks[0], path[0], path[1], path[2] = 1, 0, 0, 1
        while depth >= 0:
            position, link, own = path[depth], path[depth + 1], path[depth + 2]
            stop = graph.links_of(position).stop
            while link < stop and ranks[graph.targets[link]]:
                ranks[position] = min(ranks[position], ranks[graph.targets[link]])
                link += 1
            if link < stop:
                path[depth + 1], target, count, depth = link, graph.targets[link], count + 1, depth + 3
                ranks[target] = count
                path[depth], path[depth + 1], path[depth + 2] = target, graph.links_of(target).start, count
                continue
            depth, waiting = depth - 3, waiting - 1
            order[waiting] = position
            if ranks[position] == own:
                size = 1
                while waiting + size < len(order) and ranks[order[waiting + size]] >= own:
                    size += 1
                for place in range((size + 1) // 2):
                    one, two = waiting + place, waiting + size - 1 - place
                    order[one], order[two] = order[two], order[one]
                for place in range(size):
                    order[done + place] = member = order[waiting + place]
                    ranks[member] = _DONE + done
                done, waiting = done + size, waiting + size

    def _spend(self, position: int) -> None:
        self._spent += len(self._graph.links_of(position))
        if self._spent > _MOST_WORK:
            raise BeyondExactError(_SLOW)

    def _improve(self, position: int) -> float:
        """One step for one position, which gives how far its values moved. They are the first seat's share."""
        graph, work, mover = self._graph, self._work, self._graph.movers[position]
        if mover < 0:
            work.low[position] = work.high[position] = (0.0, 1.0, 0.0, 0.5)[-mover]
            return 0.0
        self._spend(position)
        sign, low, high, best, kept = -1.0 if mover else 1.0, -2.0, -2.0, 0, 0.0
        for move in range(graph.move_counts[position]):
            own_low = own_high = 0.0
            for link in graph.links_of_move(graph.first_moves[position] + move):
                own_low += graph.chances[link] * work.low[graph.targets[link]]
                own_high += graph.chances[link] * work.high[graph.targets[link]]
            # Each goes by the values that start at their worst, so that a move that only circles never looks best.
            sure, hoped = (-own_high, -own_low) if mover else (own_low, own_high)
            kept = sure if move == work.best[position] else kept
            best, low, high = move if sure > low else best, max(low, sure), max(high, hoped)
        if low > kept + _EQUAL:
            work.best[position] = best
        low, high = (sign * high, sign * low) if mover else (low, high)
        change = abs(low - work.low[position]) + abs(high - work.high[position])
        work.low[position], work.high[position] = low, high
        return change

    @flat
    def _settle(self, part: range, low: float, high: float) -> bool:
        """Iterate from these values, and say whether both came to the same."""
        work, change = self._work, 1.0
        for place in part:
            work.low[work.order[place]], work.high[work.order[place]], work.best[work.order[place]] = low, high, 0
        while change > _SETTLED:
            change = max(self._improve(work.order[place]) for place in part)
        return all(work.high[work.order[place]] - work.low[work.order[place]] < _AGREED for place in part)

    def _is_inside(self, link: int, position: int) -> bool:
        return self._work.parts[self._graph.targets[link]] == self._work.parts[position]

    def _mark_best(self, position: int) -> None:
        """The move that iteration found, and those that are as good and cannot lead back."""
        graph, work = self._graph, self._work
        for index in range(graph.move_counts[position]):
            links = graph.links_of_move(move := graph.first_moves[position] + index)
            share = sum(graph.chances[link] * work.low[graph.targets[link]] for link in links)
            is_equal = abs(share - work.low[position]) < _EQUAL and not any(
                self._is_inside(link, position) for link in links
            )
            work.is_best[move] = is_equal or index == work.best[position]

    def _part_before(self, stop: int) -> range:
        return range(self._work.parts[self._work.order[stop - 1]] - _DONE, stop)

    def solve(self) -> None:
        """Fill `low` with the first seat's share under optimal play, and mark the best moves."""
        graph, work, start = self._graph, self._work, 0
        self._sort()
        for stop in range(1, len(work.order) + 1):
            if stop < len(work.order) and work.parts[work.order[stop]] == _DONE + start:
                continue
            part, start = range(start, stop), stop
            if not self._settle(part, 0.0, 1.0):
                # Never ending is then a draw that someone wants. Only without luck does iteration find its worth.
                for position in (work.order[place] for place in part):
                    for move in range(
                        graph.first_moves[position], graph.first_moves[position] + graph.move_counts[position]
                    ):
                        links = graph.links_of_move(move)
                        if len(links) > 1 and any(self._is_inside(link, position) for link in links):
                            raise BeyondExactError(_STALLS)
                self._settle(part, 0.5, 0.5)
            for position in (work.order[place] for place in part):
                work.low[position] = work.high[position] = (work.low[position] + work.high[position]) / 2
                self._mark_best(position)

    def flow(self, ends: "memoryview[float]") -> float:
        """Fill `ends` with the chance of each set of winners, if no position has a choice. Gives the mean length."""
        graph, order, mass = self._graph, self._work.order, self._work.low
        self._sort()
        mass[0], stop, moves = 1.0, len(order), -1.0
        while stop:
            part = self._part_before(stop)
            stop, left = part.start, sum(mass[order[place]] for place in part)
            if (mover := graph.movers[order[stop]]) < 0:
                ends[-mover] += left
            elif all(self._is_inside(link, order[place]) for place in part for link in graph.links_of(order[place])):
                ends[0] += left
            else:
                least = left * _SETTLED
                while left > least:
                    for position in (order[place] for place in reversed(part)):
                        here, mass[position] = mass[position], 0.0
                        moves += here
                        self._spend(position)
                        for link in graph.links_of(position):
                            mass[graph.targets[link]] += here * graph.chances[link]
                    left = sum(mass[order[place]] for place in part)
        return moves
