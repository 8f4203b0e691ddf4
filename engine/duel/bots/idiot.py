"""`idiot` makes any legal choice, each as likely as the next."""

from engine.duel.choices import Choice, count_choices, nth_choice
from engine.duel.jitable import jitable
from engine.duel.table import Hand, Table
from engine.duel.variants import Variant
from engine.random import below


@jitable
def idiot(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    return nth_choice(table, hand, below(luck, count_choices(table, hand)))
