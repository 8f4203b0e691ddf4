"""The variants. They differ only in what happens in a strike state."""

from abc import ABC, abstractmethod
from typing import ClassVar

from engine.compiled import inner
from engine.duel.blows import clear_destroyed, hit, volley
from engine.duel.choices import Action, Choice
from engine.duel.jitable import compiled_as, switch
from engine.duel.table import NONE, Table


class Variant(ABC):
    """A way to strike. It keeps nothing between strikes, since `stronk` calls it on imagined tables too."""

    # If true, a striker that has a card must pick an attacker and a victim, which arrive as `choice`.
    aimed: ClassVar[bool] = False
    # If true, a slot counts only through the card opposite (not at all, if aimed), and `stronk` tries fewer.
    slots_alike: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def strike(table: Table, choice: Choice) -> None:
        """Deal the blows of `table.seat`'s strike state. The engine then clears the destroyed cards."""


class Alpha(Variant):
    """One attacker hits one victim, and a victim that survives hits back."""

    aimed = slots_alike = True

    @staticmethod
    @inner
    def strike(table: Table, choice: Choice) -> None:
        if choice.action == Action.ATTACK:
            foe = 1 - table.seat
            hit(table, table.seat, choice.slot, choice.target)
            if choice.target != NONE and table.sides[foe].row[choice.target].health > 0:
                hit(table, foe, choice.target, choice.slot)


class Beta(Variant):
    """Once a round, all cards hit the slot opposite at the same moment."""

    slots_alike = True

    @staticmethod
    @inner
    def strike(table: Table, choice: Choice) -> None:
        if table.seat == table.leader:
            volley(table, table.seat)
            volley(table, 1 - table.seat)


class Gamma(Variant):
    """All of the leader's cards hit the slot opposite, then the other side's survivors do."""

    slots_alike = True

    @staticmethod
    @inner
    def strike(table: Table, choice: Choice) -> None:
        volley(table, table.seat)


VARIANTS: dict[str, Variant] = {"alpha": Alpha(), "beta": Beta(), "gamma": Gamma()}

# In compiled code a variant is its position in VARIANTS.
_strikes = switch([variant.strike for variant in VARIANTS.values()])


@compiled_as(lambda variant, table, choice: _strikes(variant, (table, choice)))
def _apply_strike(variant: Variant, table: Table, choice: Choice) -> None:
    variant.strike(table, choice)


@inner
def strike(variant: Variant, table: Table, choice: Choice) -> None:
    _apply_strike(variant, table, choice)
    clear_destroyed(table)
