"""The positions of a game, and where each move can lead."""

from typing import NamedTuple

import numpy as np

MOST_POSITIONS, MOST_LINKS, RAREST_OUTCOME = 4_000_000, 24_000_000, 1e-6


class Index(NamedTuple):
    """The numbers of positions, by their fingerprints."""

    slots: "memoryview[int]"  # 0 where empty, which is the number of no position
    prints: "memoryview[int]"

    @classmethod
    def sized(cls, positions: int) -> "Index":
        return cls(np.zeros(2 << positions.bit_length(), np.int32).data, np.empty(2 * positions, np.int64).data)

    def slot(self, fingerprint: tuple[int, int]) -> int:
        mask = len(self.slots) - 1
        slot = fingerprint[0] & mask
        while (found := 2 * self.slots[slot]) and (self.prints[found], self.prints[found + 1]) != fingerprint:
            slot = slot + 1 & mask
        return slot


class Graph(NamedTuple):
    """Position 0 comes before the start, which is its one move. Memory is taken only as the arrays are filled."""

    movers: "memoryview[int]"  # the seat to move, or minus the winners
    first_moves: "memoryview[int]"
    move_counts: "memoryview[int]"
    first_links: "memoryview[int]"  # of each move, and one more
    targets: "memoryview[int]"
    chances: "memoryview[float]"

    @classmethod
    def sized(cls, positions: int, links: int) -> "Graph":
        sizes = positions, positions, positions, links + 1, links
        return cls(*(np.empty(size, np.int32).data for size in sizes), np.empty(links).data)  # type: ignore[arg-type,call-arg]

    def decisions(self, positions: int) -> int:
        """How many of its positions have a move to make."""
        return int(np.count_nonzero(self.move_counts[1:positions]))

    def links_of_move(self, move: int) -> range:
        return range(self.first_links[move], self.first_links[move + 1])

    def links_of(self, position: int) -> range:
        first = self.first_moves[position]
        return range(self.first_links[first], self.first_links[first + self.move_counts[position]])
