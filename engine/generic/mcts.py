"""Monte Carlo tree search, for any number of seats, with luck and with hidden cards.

A simulation goes down the tree by UCB1, adds one move, plays on at random, and credits each move on its way with the
share of the win that its player got. It starts from a fresh `redeal`, and a move's bonus grows with how often it was
on offer (Cowling, Powley and Whitehouse's information set search). The tree is a hash table of moves, each keyed by
the moves before it. Where nothing is hidden, what luck did is part of that key, and a move whose
result is certain is no longer sampled (Winands, Björnsson and Saito's solver).
"""

import math
from typing import NamedTuple

import numpy as np

from engine.generic.errors import MethodError
from engine.generic.hints import flat
from engine.generic.library.luck import draw
from engine.generic.positions import move_key
from engine.generic.referee import MOST_MOVES, MOST_ON_OFFER, MOST_SEATS, Referee

MOST_SIMULATIONS = 1_000_000
_EXPLORATION = 0.7  # for shares from 0 to 1
_ROOT = 0x7EE


class Tree(NamedTuple):
    # For each slot of the table.
    keys: "memoryview[int]"
    visits: "memoryview[int]"
    offers: "memoryview[int]"
    proven: "memoryview[int]"  # the winners after it, once they are certain
    totals: "memoryview[float]"
    # By a count, so that no root or logarithm is taken in the search.
    bonuses: "memoryview[float]"
    spreads: "memoryview[float]"
    path: "memoryview[int]"  # a slot and its mover for each move of a simulation
    untried: "memoryview[int]"

    @classmethod
    def sized(cls, simulations: int) -> "Tree":
        slots, counts = 4 * simulations + 4, np.arange(simulations + 1).clip(1)
        table = *np.empty((4, slots), int), np.empty(slots)
        rest = np.empty(2 * MOST_MOVES, int), np.empty(MOST_ON_OFFER, int)
        return cls(*(each.data for each in (*table, _EXPLORATION * np.sqrt(np.log(counts)), counts**-0.5, *rest)))  # type: ignore[arg-type]


class Search:
    def __init__(self, referee: Referee, tree: Tree) -> None:
        self._referee, self._tree, self._mask = referee, tree, 0
        self.shares = [0.0] * MOST_SEATS  # each seat's, in the later half of the simulations

    def _slot(self, key: int) -> int:
        keys, slot = self._tree.keys, key & self._mask
        while keys[slot] != key and keys[slot]:
            slot = slot + 1 & self._mask
        return slot

    def _pick(self, node: int, seat: int) -> tuple[int, int, bool]:
        """A move on offer, its slot, and whether it is proven best. Untried moves come before the best bound."""
        referee, tree = self._referee, self._tree
        untried, unproven, best, chosen, chosen_slot = 0, 0, -1.0, 0, 0
        for index in range(referee.count):
            slot = self._slot(move_key(referee.legal[index], node))
            if not tree.keys[slot]:
                tree.untried[untried] = index
                untried += 1
                continue
            if tree.proven[slot] == 1 << seat:
                return index, slot, True
            if tree.proven[slot]:
                bound = referee.share(tree.proven[slot], seat)
            else:
                tree.offers[slot] = offers = min(tree.offers[slot] + 1, len(tree.bonuses) - 1)  # moves may repeat
                spread, unproven = tree.spreads[tree.visits[slot]], unproven + 1
                bound = (tree.totals[slot] * spread + tree.bonuses[offers]) * spread
            if bound > best:
                best, chosen, chosen_slot = bound, index, slot
        if untried:
            chosen = tree.untried[referee.luck.below(untried)]
            chosen_slot = self._slot(key := move_key(referee.legal[chosen], node))
            tree.keys[chosen_slot], tree.offers[chosen_slot] = key, referee.count - untried + 1
            tree.visits[chosen_slot], tree.totals[chosen_slot], tree.proven[chosen_slot] = 0, 0.0, 0
        return chosen, chosen_slot, not untried + unproven

    @flat
    def _simulate(self) -> int:
        referee, tree, node, depth = self._referee, self._tree, _ROOT, 0
        sure, is_new = -1, False  # the slot of the last move, if neither luck nor a hidden card had a part in it
        while True:
            if not referee.is_going():
                winners, is_proven = referee.winners(), True
                break
            if is_new:
                winners, is_proven = referee.roll_out(), False
                break
            index, slot, is_proven = self._pick(node, seat := referee.mover())
            tree.path[depth], tree.path[depth + 1], draws = slot, seat, referee.luck.draws
            depth += 2
            if winners := tree.proven[slot]:
                break
            referee.make(index)
            node, is_new, is_lucky = tree.keys[slot], not tree.visits[slot], referee.luck.draws != draws
            sure = -1 if is_lucky or referee.is_hidden else slot
            if is_lucky and not (is_new or referee.is_hidden):
                node = draw(node, referee.shelf.fingerprint(referee.game)[0])
        if is_proven and sure >= 0:
            tree.proven[sure] = winners
        for step in range(0, depth, 2):
            tree.visits[tree.path[step]] += 1
            tree.totals[tree.path[step]] += referee.share(winners, tree.path[step + 1])
        return winners

    def choose(self, simulations: int, worths: list[float]) -> int:
        """A certain win, or else the most tried move that is no certain loss. `worths` gets the share after each."""
        referee, tree, seat = self._referee, self._tree, self._referee.mover()
        self._mask = (1 << (2 * simulations).bit_length()) - 1
        for slot in range(self._mask + 1):
            tree.keys[slot] = 0
        for each in range(referee.seats):
            self.shares[each] = 0.0
        referee.mark()
        referee.luck.seek(referee.whim.bits(), 0)
        later = (simulations + 1) // 2
        for left in range(simulations, 0, -1):
            referee.imagine(seat, referee.luck)
            winners = self._simulate()
            for each in range(referee.seats if left <= later else 0):
                self.shares[each] += referee.share(winners, each) / later
        referee.release()
        chosen, best, tried = 0, (-1, 0, 0.0), 0
        for index in range(referee.count):
            if not tree.keys[slot := self._slot(move_key(referee.legal[index], _ROOT))]:
                worths[index] = math.nan
                continue
            visits, proven = tree.visits[slot], tree.proven[slot]
            worths[index], tried = referee.share(proven, seat) if proven else tree.totals[slot] / visits, tried + visits
            rank = 2 if proven == 1 << seat else 0 if proven and not worths[index] else 1
            if (rank, visits, worths[index]) > best:
                chosen, best = index, (rank, visits, worths[index])
        if tried < simulations:
            raise MethodError("redeal", "has changed the player's own moves. Deal anew only what they cannot see")
        return chosen
