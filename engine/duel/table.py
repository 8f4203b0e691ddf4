"""The state of a duel.

The `Table` holds only what both players may know. Each `Hand` is apart from it, and a deck has no stored
order (see `machine`), so a bot that is given the table and its own hand cannot cheat.
Cards of one kind are alike: a kind is its position in the deck's list, and piles are counts by kind.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Self

MAX_KINDS = 16
MAX_SLOTS = 10
WHITE, BLACK = 0, 1
SEAT_NAMES = "White", "Black"
# No card, slot or seat.
NONE = -1
# More matches than the longest game can take, so an unlimited bank needs no rule of its own.
UNLIMITED = 1_000_000


class Phase(IntEnum):
    TAKE = 0
    MOVE = 1
    STRIKE = 2
    OVER = 3


class Result(IntEnum):
    """How a game ended, by seat: the first seat is White's."""

    FIRST_WINS = 0
    SECOND_WINS = 1
    DRAW = 2
    INFINITE = 3


@dataclass(frozen=True)
class Stats:
    """What is printed on one kind of card."""

    attack: int
    health: int
    cost: int


@dataclass
class Slot:
    """A place in a row, and the card in it with the health that it has left."""

    kind: int = NONE
    attack: int = 0
    health: int = 0
    cost: int = 0


@dataclass
class Side:
    life: int
    matches: int
    in_deck: int
    # Deck and hand together: the opponent knows these, but not which is where.
    unplayed: Annotated[list[int], MAX_KINDS]
    row: Annotated[list[Slot], MAX_SLOTS]
    in_hand: int = 0
    in_row: int = 0
    destroyed: int = 0
    has_trailed: bool = False

    @property
    def occupied(self) -> int:
        """A bit for each slot that has a card."""
        return sum(1 << place for place, slot in enumerate(self.row) if slot.kind != NONE)

    def copy(self) -> Self:
        row = [Slot(slot.kind, slot.attack, slot.health, slot.cost) for slot in self.row]
        return type(self)(**{**vars(self), "unplayed": self.unplayed.copy(), "row": row})


@dataclass
class Table:
    cards: Annotated[list[Stats], MAX_KINDS]
    sides: Annotated[list[Side], 2]
    kinds: int
    slots: int
    round_limit: int
    lead_alternates: bool
    # Whether a striker picks an attacker and a victim.
    aimed: bool
    slots_alike: bool
    bank: int
    round: int = 1
    # The state within the round, its phase, who acts in it, and who leads this round.
    step: int = 0
    phase: Phase = Phase.TAKE
    seat: int = WHITE
    leader: int = WHITE
    # What a game that never ends keeps.
    result: Result = Result.INFINITE
    stalemate: bool = False
    # The last seat to end a round with more life.
    ahead: int = NONE
    lead_changes: int = 0
    empty_rounds: int = 0

    def copy(self) -> "Table":
        # Always a plain table: what is imagined on a copy of a told game must not be told.
        fields = {name: getattr(self, name) for name in Table.__annotations__}
        return Table(**{**fields, "cards": self.cards.copy(), "sides": [side.copy() for side in self.sides]})


@dataclass
class Hand:
    cards: Annotated[list[int], MAX_KINDS]

    @property
    def held(self) -> int:
        """A bit for each kind of which it has a card."""
        return sum(1 << kind for kind, count in enumerate(self.cards) if count)

    def copy(self) -> "Hand":
        return Hand(self.cards.copy())
