"""One game from the deal to the end. Batches and told games all run this loop."""

from engine.duel.bots import Policy, decide
from engine.duel.events import EventKind, announce
from engine.duel.jitable import jitable
from engine.duel.machine import ROUND, Outcome, advance, deal, outcome_of
from engine.duel.table import NONE, Hand, Phase, Table
from engine.duel.variants import Variant
from engine.random import draw


@jitable
def is_swapped(game: int, swap: bool) -> bool:
    """Tell whether the players change seats for this game of a batch."""
    return swap and game % 2 == 1


@jitable
def play(
    variant: Variant,
    table: Table,
    hands: tuple[Hand, Hand],
    policies: tuple[Policy, Policy],
    key: int,
    game: int,
    swap: bool,
) -> Outcome:
    """Play game number `game` of the stream `key`. `hands` go by seat, and `policies` by player."""
    deal_key = draw(key, game // 2 if swap else game)
    # The cards have a stream of their own, so that a bot's use of luck moves no card.
    shuffle, luck = draw(deal_key, 1), draw(deal_key, 2)
    swapped = int(is_swapped(game, swap))
    for seat in range(2):
        deal(table, seat, hands[seat], shuffle)
    announce(table, EventKind.DEAL, NONE, NONE, NONE, NONE, 0)
    while table.phase != Phase.OVER:
        hand, policy = hands[table.seat], policies[table.seat ^ swapped]
        choice = decide(policy, variant, table, hand, draw(luck, table.round * len(ROUND) + table.step))
        advance(variant, table, hand, choice, shuffle)
    announce(table, EventKind.END, NONE, NONE, NONE, NONE, 0)
    return outcome_of(table)
