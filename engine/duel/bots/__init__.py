"""The bots. Each is one pure function of the variant, the table, its own hand and 64 bits of luck."""

from collections.abc import Callable

from engine.duel.bots.idiot import idiot
from engine.duel.bots.normie import normie
from engine.duel.bots.stronk import stronk
from engine.duel.choices import Choice
from engine.duel.portable import compiled_as, switch
from engine.duel.table import Hand, Table
from engine.duel.variants import Variant

Mind = Callable[[Variant, Table, Hand, int], Choice]

BOTS: dict[str, Mind] = {"idiot": idiot, "normie": normie, "stronk": stronk}

# In compiled code a mind is its position in BOTS.
_minds = switch(list(BOTS.values()))


@compiled_as(lambda mind, variant, table, hand, luck: _minds(mind, (variant, table, hand, luck)))
def decide(mind: Mind, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    return mind(variant, table, hand, luck)
