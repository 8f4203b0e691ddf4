"""A designer's own bot, in plain Python."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from random import Random

from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.settings import DuelSettings
from engine.duel.table import NONE, SEAT_NAMES, Hand, Side, Table
from engine.duel.variants import Variant
from engine.errors import UserError


@dataclass(frozen=True)
class View:
    """All that a bot may know. The table and hand are copies, which it may change or play on."""

    settings: DuelSettings
    variant: Variant
    table: Table
    hand: Hand
    choices: tuple[Choice, ...]
    luck: int

    @property
    def me(self) -> Side:
        return self.table.sides[self.table.seat]

    @property
    def foe(self) -> Side:
        return self.table.sides[1 - self.table.seat]

    @cached_property
    def random(self) -> Random:
        """A generator seeded for this decision. Any other randomness makes a game unrepeatable."""
        return Random(self.luck)


class CardBot(ABC):
    """A player. One is made for each game, without arguments, so it may remember things within a game."""

    @abstractmethod
    def choose(self, view: View) -> Choice:
        """Return one of `view.choices`. It is called only when there are two or more."""


@dataclass(frozen=True)
class CheckedBot:
    """Wraps a designer's bot, so that it can neither touch the real table nor break the rules."""

    bot: CardBot
    settings: DuelSettings
    game: int

    def __call__(self, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
        choices = legal_choices(table, hand)
        if len(choices) == 1:
            return choices[0]
        choice = self.bot.choose(View(self.settings, variant, table.copy(), hand.copy(), choices, luck))
        if isinstance(choice, Choice) and choice in choices:
            return choices[choices.index(choice)]
        raise UserError(
            f"{type(self.bot).__name__} made an illegal choice in game {self.game + 1}, "
            f"{self._position(table, hand)}: {_choice_text(choice)}. "
            f"Return one of view.choices: {', '.join(map(_choice_text, choices))}"
        )

    def _position(self, table: Table, hand: Hand) -> str:
        names = [card.name for card in self.settings.deck.cards]
        held = [name for name, count in zip(names, hand.cards, strict=True) for _ in range(count)]
        me, foe = table.sides[table.seat], table.sides[1 - table.seat]
        mine, theirs = (
            ", ".join("-" if slot.kind == NONE else names[slot.kind] for slot in side.row) for side in (me, foe)
        )
        return (
            f"round {table.round}, {SEAT_NAMES[table.seat]} to {table.phase.name.lower()} "
            f"(matches {me.matches}, hand [{', '.join(held)}], row [{mine}], other row [{theirs}])"
        )


def _choice_text(choice: object) -> str:
    if not isinstance(choice, Choice) or not isinstance(choice.action, Action):
        return repr(choice)
    parts = [f"{name}={value}" for name, value in choice._asdict().items() if name != "action" and value != NONE]
    return f"{choice.action.name}({', '.join(parts)})"
