"""`normie` does what looks best right now, and never thinks about the answer."""

from engine.duel.choices import Action, Choice, bare_choice, can_play
from engine.duel.jitable import jitable
from engine.duel.table import NONE, Hand, Phase, Table
from engine.duel.variants import Variant


@jitable
def normie(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    if table.phase == Phase.TAKE:
        return _take(table, hand)
    if table.phase == Phase.MOVE:
        return _move(table, hand)
    return _aim(table) if table.aimed and table.sides[table.seat].in_row else bare_choice(Action.PASS)


@jitable
def _take(table: Table, hand: Hand) -> Choice:
    """Take a match while a card in hand is too dear, and otherwise a card."""
    me = table.sides[table.seat]
    if table.bank:
        for kind in range(table.kinds):
            if hand.cards[kind] and table.cards[kind].cost > me.matches:
                return bare_choice(Action.MATCH)
    if me.in_deck:
        return bare_choice(Action.DRAW)
    return bare_choice(Action.MATCH if table.bank and me.in_hand else Action.PASS)


@jitable
def _move(table: Table, hand: Hand) -> Choice:
    """Play the biggest card that it can pay for, opposite the hardest hitter that nothing blocks yet."""
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    best, biggest = NONE, 0
    for kind in range(table.kinds):
        size = table.cards[kind].attack + table.cards[kind].health
        if can_play(table, hand, kind) and size > biggest:
            best, biggest = kind, size
    if best == NONE or me.in_row == table.slots:
        return bare_choice(Action.PASS)
    place, threat = NONE, -1
    for slot in range(table.slots):
        if me.row[slot].kind == NONE and foe.row[slot].attack > threat:
            place, threat = slot, foe.row[slot].attack
    return Choice(Action.PLAY, best, place, NONE)


@jitable
def _aim(table: Table) -> Choice:
    """Send its hardest hitter at the victim with the least health."""
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    attacker = victim = NONE
    for slot in range(table.slots):
        mine, theirs = me.row[slot], foe.row[slot]
        if mine.kind != NONE and (attacker == NONE or mine.attack > me.row[attacker].attack):
            attacker = slot
        if theirs.kind != NONE and (victim == NONE or theirs.health < foe.row[victim].health):
            victim = slot
    return Choice(Action.ATTACK, NONE, attacker, victim)
