"""What a designer can change: the cards, the deck and the numbers of the rules."""

from dataclasses import dataclass
from typing import Annotated, Literal

from engine.duel.table import MAX_KINDS, MAX_SLOTS
from engine.duel.variants import VARIANTS
from engine.errors import SettingError
from engine.limits import Checked, Range


@dataclass(frozen=True)
class Card(Checked):
    """One kind of card. `share` is its proportion of the deck, relative to the other cards' shares."""

    name: str
    attack: Annotated[int, Range(0, 100)]
    health: Annotated[int, Range(1, 100)]
    cost: Annotated[int, Range(0, 100)]
    share: Annotated[int, Range(0, 1000)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.name.strip():
            raise SettingError("name", "a card needs a name")


@dataclass(frozen=True)
class Deck(Checked):
    """The kinds of card and their proportions, which scale to any deck size."""

    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.cards) <= MAX_KINDS:
            raise SettingError("cards", f"there are {len(self.cards)} kinds of card; use 1 to {MAX_KINDS}")
        names = [card.name for card in self.cards]
        for name in names:
            if names.count(name) > 1:
                raise SettingError("cards", f"two cards are named {name!r}; give each its own name")
        if not any(card.share for card in self.cards):
            raise SettingError("cards", "every share is 0; give at least one card a share of 1 or more")

    def copies(self, size: int) -> list[int]:
        """Count each card in a deck of `size`: the largest remainders round up, and earlier cards on a tie."""
        total = sum(card.share for card in self.cards)
        copies = [card.share * size // total for card in self.cards]
        queue = sorted(range(len(copies)), key=lambda kind: -(self.cards[kind].share * size % total))
        for kind in queue[: size - sum(copies)]:
            copies[kind] += 1
        return copies


@dataclass(frozen=True)
class DuelSettings(Checked):
    """The rules of one duel. `variant` is a built-in's name, or `file.py:ClassName` for a designer's own."""

    variant: str
    slots: Annotated[int, Range(1, MAX_SLOTS)]
    deck_size: Annotated[int, Range(1, 200)]
    hand: Annotated[int, Range(0, 200)]
    matches: Annotated[int, Range(0, 1000)]
    bank: Annotated[int, Range(0, 1000)] | None
    life: Annotated[int, Range(1, 1000)]
    round_limit: Annotated[int, Range(1, 10_000)]
    lead: Literal["white", "alternate"]
    black_extra_cards: Annotated[int, Range(-200, 200)]
    black_extra_matches: Annotated[int, Range(-1000, 1000)]
    black_extra_life: Annotated[int, Range(-1000, 1000)]
    deck: Deck

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.variant not in VARIANTS and ":" not in self.variant:
            allowed = f"{', '.join(VARIANTS)} or file.py:ClassName"
            raise SettingError("variant", f"{self.variant!r} is not a variant; use {allowed}")
        if self.hand > self.deck_size:
            raise SettingError("hand", f"{self.hand} is more than the deck holds; use 0 to {self.deck_size}")
        self._check_handicap()
        self._check_affordable()

    def _check_handicap(self) -> None:
        low, high = -self.hand, self.deck_size - self.hand
        if not low <= self.black_extra_cards <= high:
            problem = f"Black cannot draw {self.hand + self.black_extra_cards} of {self.deck_size} cards"
            raise SettingError("black_extra_cards", f"{problem}; use {low} to {high}")
        if self.matches + self.black_extra_matches < 0:
            raise SettingError("black_extra_matches", f"Black would start in debt; use {-self.matches} or more")
        if self.life + self.black_extra_life < 1:
            raise SettingError("black_extra_life", f"Black would have no life; use {1 - self.life} or more")

    def _check_affordable(self) -> None:
        if self.bank is None:
            return
        copies = self.deck.copies(self.deck_size)
        cheapest = min(card.cost for card, count in zip(self.deck.cards, copies, strict=True) if count)
        needed = cheapest - self.matches - max(self.black_extra_matches, 0)
        if self.bank < needed:
            raise SettingError("bank", f"with {self.bank} no card could ever be paid for; use {needed} or more")
