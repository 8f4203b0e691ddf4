"""The bots. Each is one pure function of the variant, the table, its own hand and 64 bits of luck."""

from collections.abc import Callable

from engine.duel.bots.idiot import idiot
from engine.duel.bots.normie import normie
from engine.duel.bots.stronk import stronk
from engine.duel.choices import Choice
from engine.duel.jitable import compiled_as, switch
from engine.duel.table import Hand, Table
from engine.duel.variants import Variant

Policy = Callable[[Variant, Table, Hand, int], Choice]

BOTS: dict[str, Policy] = {"idiot": idiot, "normie": normie, "stronk": stronk}

# In compiled code a policy is its position in BOTS.
_policies = switch(list(BOTS.values()))


@compiled_as(lambda policy, variant, table, hand, luck: _policies(policy, (variant, table, hand, luck)))
def decide(policy: Policy, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    return policy(variant, table, hand, luck)
