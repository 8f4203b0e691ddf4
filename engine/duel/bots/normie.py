"""`normie` does what looks best right now, and never thinks about the answer."""

from engine.compiled import inner
from engine.duel.choices import Action, Choice, bare_choice
from engine.duel.jitable import next_bit
from engine.duel.machine import both_sides, play_move, play_strike, play_take
from engine.duel.table import NONE, Hand, Phase, Side, Table
from engine.duel.variants import Variant


@inner
def normie(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    if table.phase == Phase.TAKE:
        return _take(table, hand)
    return _move(table, hand) if table.phase == Phase.MOVE else _aim(table)


@inner
def play_on(variant: Variant, table: Table, hands: tuple[Hand, Hand], shuffle: int, last_round: int) -> None:
    """Let it play both sides until the game or that round is over. With a call for each phase, this is quicker."""
    while table.phase != Phase.OVER and table.round <= last_round:
        hand = hands[1] if table.seat else hands[0]
        if table.phase == Phase.TAKE:
            play_take(table, hand, _take(table, hand), shuffle)
        if table.phase == Phase.MOVE:
            play_move(table, hand, _move(table, hand))
        while table.phase == Phase.STRIKE:
            play_strike(variant, table, _aim(table))


@inner
def _take(table: Table, hand: Hand) -> Choice:
    """Take a match while a card in hand is too dear, and otherwise a card."""
    me, kinds, dearest = both_sides(table)[0], hand.held, 0
    while kinds:
        kind, kinds = next_bit(kinds)
        dearest = max(dearest, table.cards[kind].cost)
    if table.bank and me.in_hand and dearest > me.matches:
        return bare_choice(Action.MATCH)
    if me.in_deck:
        return bare_choice(Action.DRAW)
    return bare_choice(Action.MATCH if table.bank and me.in_hand else Action.PASS)


@inner
def _move(table: Table, hand: Hand) -> Choice:
    """Play the biggest card that it can pay for, opposite the hardest hitter that nothing blocks yet."""
    (me, foe), kinds = both_sides(table), hand.held
    best, biggest = NONE, 0
    while kinds:
        kind, kinds = next_bit(kinds)
        card = table.cards[kind]
        size = (card.attack + card.health) * (card.cost <= me.matches)
        best, biggest = kind if size > biggest else best, max(size, biggest)
    if best == NONE or me.in_row == table.slots:
        return bare_choice(Action.PASS)
    slots = foe.occupied & ~me.occupied
    place = _hardest(foe, slots | 1 << next_bit(~me.occupied)[0])
    return Choice(Action.PLAY, best, place, NONE)


@inner
def _aim(table: Table) -> Choice:
    """Send its hardest hitter at the victim with the least health."""
    me, foe = both_sides(table)
    if not (table.aimed and me.in_row):
        return bare_choice(Action.PASS)
    return Choice(Action.ATTACK, NONE, _hardest(me, me.occupied), _weakest(foe) if foe.in_row else NONE)


@inner
def _hardest(side: Side, slots: int) -> int:
    """Return the first of these slots that has the greatest attack."""
    best, slots = next_bit(slots)
    most = side.row[best].attack
    while slots:
        slot, slots = next_bit(slots)
        best, most = slot if side.row[slot].attack > most else best, max(side.row[slot].attack, most)
    return best


@inner
def _weakest(side: Side) -> int:
    best, slots = next_bit(side.occupied)
    least = side.row[best].health
    while slots:
        slot, slots = next_bit(slots)
        best, least = slot if side.row[slot].health < least else best, min(side.row[slot].health, least)
    return best
