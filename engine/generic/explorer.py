"""Listing every position that can come up. Luck is listed by making each move again with each answer from `random`."""

from typing import NamedTuple

import numpy as np

from engine.errors import BeyondExactError
from engine.generic.bots import ANY, Bots
from engine.generic.graph import RAREST_OUTCOME, Graph, Index
from engine.generic.positions import Shelf
from engine.generic.referee import MOST_ON_OFFER, NEEDS_REDEAL

TOO_LARGE = "too large"
_FRACTION = "it calls random.random, whose outcomes cannot be listed. Use randint or choice"
_TOO_RARE = f"a move or the start has outcomes that are rarer than one in {1 / RAREST_OUTCOME:,.0f}"
_BOT_SAMPLES = "a bot's move depends on more luck than can be listed"
_SHUFFLES = f"`redeal` {NEEDS_REDEAL}"
_START, _WAITING_WORDS = -1, 1 << 24


class Room(NamedTuple):
    """For exploring."""

    graph: Graph
    numbers: Index
    last_links: "memoryview[int]"  # to each position
    waiting: "memoryview[int]"  # the number of each position that is still to be explored, and its place on the shelf
    space: "memoryview[int]"
    outcomes: int  # that may be tried

    @classmethod
    def sized(cls, positions: int, links: int, outcomes: int) -> "Room":
        arrays = np.empty(positions, np.int32), np.empty(2 * positions, int), np.empty(_WAITING_WORDS, int)
        return cls(Graph.sized(positions, links), Index.sized(positions), *(each.data for each in arrays), outcomes)  # type: ignore[arg-type,call-arg]


class Explorer:
    def __init__(self, bots: Bots, room: Room) -> None:
        self._bots, self._referee, self._room, self.shelf = bots, bots.referee, room, Shelf(room.space)
        self._odds = [0.0] * MOST_ON_OFFER
        self._positions, self._moves, self._links, self._waiting, self._outcomes = 1, 0, 0, 0, 0

    def _number(self) -> int:
        """Of the present position."""
        room, found = self._room, self._referee.shelf.fingerprint(self._referee.game)
        if not (number := room.numbers.slots[slot := room.numbers.slot(found)]):
            number = room.numbers.slots[slot] = self._positions
            if number == len(room.last_links) or not self.shelf.has_room():
                raise BeyondExactError(TOO_LARGE)
            room.numbers.prints[2 * number], room.numbers.prints[2 * number + 1] = found
            self.shelf.compact()
            room.waiting[self._waiting], room.waiting[self._waiting + 1] = number, self.shelf.push(self._referee.game)
            room.last_links[number], self._positions, self._waiting = -1, number + 1, self._waiting + 2
        return number

    def _link(self, target: int, chance: float) -> None:
        graph, last = self._room.graph, self._room.last_links[target]
        self._outcomes += 1
        if self._links == len(graph.targets) or self._outcomes > self._room.outcomes:
            raise BeyondExactError(TOO_LARGE)
        if last >= graph.first_links[self._moves]:
            graph.chances[last] += chance
        else:
            graph.targets[self._links], graph.chances[self._links] = target, chance
            self._room.last_links[target] = self._links
            self._links += 1

    def _follow(self, index: int, chance: float) -> None:
        """Add all outcomes of a move to the move of the graph that is being written."""
        referee, luck = self._referee, self._referee.luck
        luck.is_listing, luck.has_drawn_fraction, is_left = True, False, True
        luck.odometer.start(RAREST_OUTCOME)
        while is_left:
            if index == _START:
                referee.reset()
                referee.game.start(luck)
            else:
                referee.recall()
                referee.make(index)
            if luck.odometer.has_given_up:
                if luck.has_drawn_fraction:
                    raise BeyondExactError(_FRACTION)
                raise BeyondExactError(_TOO_RARE)
            self._link(self._number(), chance * luck.odometer.chance)
            is_left = luck.odometer.advance()
        luck.is_listing = False

    def _end_move(self) -> None:
        self._moves += 1
        self._room.graph.first_links[self._moves] = self._links

    def _list_choices(self, count: int) -> None:
        whim, is_left = self._referee.whim, True
        for index in range(count):
            self._odds[index] = 0.0
        whim.odometer.start(RAREST_OUTCOME)
        while is_left:
            index = self._bots.choose(self._referee.mover())
            self._odds[index] += whim.odometer.chance
            self._outcomes += 1
            is_left = whim.odometer.advance()
        if whim.odometer.has_given_up:
            raise BeyondExactError(_BOT_SAMPLES)

    def _expand(self, position: int) -> None:
        """A bot's moves become one move of the graph, with their chances."""
        referee, graph = self._referee, self._room.graph
        graph.first_moves[position], graph.move_counts[position] = self._moves, 0
        if not (count := referee.offer()):
            graph.movers[position] = -referee.winners()
            return
        graph.movers[position] = seat = referee.mover()
        if not (is_free := self._bots.kinds[seat] == ANY):
            self._list_choices(count)
        elif referee.luck.has_shuffled and not hasattr(referee.game, "redeal"):
            raise BeyondExactError(_SHUFFLES)
        referee.mark()
        for index in range(count):
            if is_free or self._odds[index]:
                self._follow(index, 1.0 if is_free else self._odds[index])
            if is_free or index == count - 1:
                self._end_move()
        referee.release()
        graph.move_counts[position] = self._moves - graph.first_moves[position]

    def explore(self) -> int:
        """Fill the graph, and count its positions."""
        referee, room = self._referee, self._room
        room.graph.movers[0] = room.graph.first_moves[0] = room.graph.first_links[0] = 0
        room.graph.move_counts[0], referee.whim.is_listing = 1, True
        self._follow(_START, 1.0)
        self._end_move()
        while self._waiting:
            self._waiting -= 2
            at = room.waiting[self._waiting + 1]
            referee.game, referee.length = self.shelf.restore(referee.game, at), 0
            self.shelf.drop(at)
            self._expand(room.waiting[self._waiting])
        return self._positions
