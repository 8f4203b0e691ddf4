"""The bots. Each is one pure function of the variant, the table, its own hand and 64 bits of luck."""

from collections.abc import Callable
from typing import Any

from engine.duel.bots.idiot import idiot
from engine.duel.bots.normie import normie
from engine.duel.bots.stronk import stronk
from engine.duel.bots.tactician import best_choice
from engine.duel.choices import Choice
from engine.duel.jitable import compiled_as, switch
from engine.duel.table import Hand, Table
from engine.duel.variants import Variant

Policy = Callable[[Variant, Table, Hand, int], Choice]

BOTS: dict[str, Policy] = {"idiot": idiot, "normie": normie, "stronk": stronk}

# In compiled code a policy is a number and a tactician's weights. The number is a position in BOTS, or this.
TACTICIAN = len(BOTS)
_policies = switch(list(BOTS.values()))


def _decide_compiled(policy: Any, variant: Any, table: Any, hand: Any, luck: Any) -> Any:
    number, weights = policy
    if number == TACTICIAN:
        return best_choice(weights, table, hand)
    return _policies(number, (variant, table, hand, luck))


@compiled_as(_decide_compiled)
def decide(policy: Policy, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    return policy(variant, table, hand, luck)
