"""A tactician scores each choice by named weights, which are the genes that `evolve` searches.

It plays the card and slot with the highest score, and passes if none scores above 0. It takes a match or a card by
how far each would raise that score. It imagines no futures, which keeps it near `normie` in speed, and of the
variant it knows only whether strikes are aimed: the weights learn the rest.
"""

from dataclasses import dataclass
from typing import Annotated

from engine.compiled import inner
from engine.duel.choices import Action, Choice, bare_choice
from engine.duel.jitable import jitable, next_bit
from engine.duel.table import NONE, Hand, Phase, Side, Slot, Stats, Table
from engine.duel.variants import Variant
from engine.limits import Checked, Range

# Whole numbers, so that Python and compiled code agree exactly.
Weight = Annotated[int, Range(-1000, 1000)]
# The score of a blow that ends the game, and one below that of any choice.
LETHAL, WORST = 1000, -(10**15)
# The weight of a better play in this very turn, against which those of taking are measured.
AT_ONCE = 40
# What a yes counts for beside points of attack, health and cost.
YES = 8
FIGHT_ROUNDS = 3


@dataclass(frozen=True)
class Tactician(Checked):
    """A bot, given by its weights. Each says how much the thing named adds to a choice's score."""

    attack: Weight  # of the card played
    health: Weight
    thrift: Weight  # each match that it costs, counted against it
    tempo: Weight  # playing at all
    face: Weight  # attack that reaches the other player
    blocking: Weight  # attack that no longer reaches its own life
    trading: Weight  # the attack and cost of a card that it destroys
    caution: Weight  # the cost of a card of its own that is destroyed, counted against it
    wounding: Weight  # health that a blow takes from the other card
    outlasting: Weight  # health that its card has left after a fight, less what the other has
    initiative: Weight  # striking first
    decoy: Weight  # where strikes are aimed, a frail card that draws the blow from a better one
    saving: Weight  # a match, for a better card in hand that is still too dear
    reserve: Weight  # a match, for each one that the whole hand costs beyond those that it has
    digging: Weight  # a card, for the better play that it may bring
    drawing: Weight  # a card, whatever it brings

    def __call__(self, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
        return best_choice(self, table, hand)


@jitable
def best_choice(weights: Tactician, table: Table, hand: Hand) -> Choice:
    if table.phase == Phase.TAKE:
        return _take(weights, table, hand)
    if table.phase == Phase.MOVE:
        return _move(weights, table, hand)
    return _aim(weights, table) if table.aimed else bare_choice(Action.PASS)


@inner
def _take(weights: Tactician, table: Table, hand: Hand) -> Choice:
    me = table.sides[table.seat]
    if not (me.in_deck and me.in_hand and table.bank):
        return bare_choice(Action.DRAW if me.in_deck else Action.MATCH if table.bank else Action.PASS)
    # The best play in hand: with the matches that it has, with one more, and with any number.
    now = with_one_more = with_enough = hand_cost = 0
    kinds = hand.held
    while kinds:
        kind, kinds = next_bit(kinds)
        card = table.cards[kind]
        score, _ = _best_place(weights, table, card)
        now = max(now, score * (card.cost <= me.matches))
        with_one_more = max(with_one_more, score * (card.cost <= me.matches + 1))
        with_enough = max(with_enough, score)
        hand_cost += hand.cards[kind] * card.cost
    gains = 0
    for kind in range(table.kinds):
        if not hand.cards[kind] and me.unplayed[kind] and table.cards[kind].cost <= me.matches:
            score, _ = _best_place(weights, table, table.cards[kind])
            gains += me.unplayed[kind] * max(score - now, 0)
    match = AT_ONCE * (with_one_more - now) + weights.saving * (with_enough - with_one_more)
    match += 10 * weights.reserve * (hand_cost - me.matches)
    draw = weights.digging * gains // me.in_deck + 100 * weights.drawing
    return bare_choice(Action.MATCH if match > draw else Action.DRAW)


@inner
def _move(weights: Tactician, table: Table, hand: Hand) -> Choice:
    if table.sides[table.seat].in_row == table.slots:
        return bare_choice(Action.PASS)
    best, highest, kinds = bare_choice(Action.PASS), WORST, hand.held
    while kinds:
        kind, kinds = next_bit(kinds)
        if table.cards[kind].cost <= table.sides[table.seat].matches:
            score, slot = _best_place(weights, table, table.cards[kind])
            if score > highest:
                best, highest = Choice(Action.PLAY, kind, slot, NONE), score
    # With no attack on the board it must play, or two patient bots would wait for each other for ever.
    if highest <= 0 and (_hardest_hit(table, table.sides[0]) or _hardest_hit(table, table.sides[1])):
        return bare_choice(Action.PASS)
    return best


@inner
def card_score(weights: Tactician, card: Stats) -> int:
    """Score playing a card, whatever is on the board."""
    stats = weights.attack * card.attack + weights.health * card.health - weights.thrift * card.cost
    return stats + YES * weights.tempo


@inner
def _best_place(weights: Tactician, table: Table, card: Stats) -> tuple[int, int]:
    """Return the score of playing a card, and the slot for it. A full row gives WORST and NONE."""
    worth = card_score(weights, card)
    highest, best, free = WORST, NONE, ~table.sides[table.seat].occupied & (1 << table.slots) - 1
    unopposed = free & ~table.sides[1 - table.seat].occupied
    free ^= unopposed & unopposed - 1  # those all score alike, so the first will do
    while free:
        slot, free = next_bit(free)
        if table.aimed:
            return worth + _row_score(weights, table, card), slot
        score = worth + _slot_score(weights, table, card, table.sides[1 - table.seat].row[slot])
        if score > highest:
            highest, best = score, slot
    return highest, best


@inner
def _slot_score(weights: Tactician, table: Table, card: Stats, opposite: Slot) -> int:
    """Score a card's place where each card hits the slot opposite, by how the fight there would end."""
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    if opposite.kind == NONE:
        return weights.face * card.attack + LETHAL * (card.attack >= foe.life)
    mine, theirs = card.health, opposite.health
    for _ in range(FIGHT_ROUNDS):
        goes_on = min(mine, theirs) > 0
        mine, theirs = mine - opposite.attack * goes_on, theirs - card.attack * goes_on
    score = weights.blocking * opposite.attack + LETHAL * (opposite.attack >= me.life)
    score += weights.trading * (opposite.attack + opposite.cost) * (theirs <= 0)
    score -= weights.caution * card.cost * (mine <= 0)
    score += weights.wounding * min(card.attack, opposite.health) + weights.outlasting * (max(mine, 0) - max(theirs, 0))
    if table.seat == table.leader:
        return score + YES * weights.initiative * (card.attack >= opposite.health)
    return score - YES * weights.initiative * (opposite.attack >= card.health)


@inner
def _row_score(weights: Tactician, table: Table, card: Stats) -> int:
    """Score what a card adds to its row where strikes are aimed, and so every slot is like the next."""
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    my_hit, their_hit = _hardest_hit(table, me), _hardest_hit(table, foe)
    prey, frailest = 0, their_hit + 1
    for slot in range(table.slots):
        mine, theirs = me.row[slot], foe.row[slot]
        if my_hit < theirs.health <= card.attack:
            prey = max(prey, theirs.attack + theirs.cost)
        if mine.kind != NONE:
            frailest = min(frailest, mine.health)
    score = weights.face * max(card.attack - my_hit, 0) * (foe.in_row == 0)
    score += weights.blocking * their_hit * (me.in_row == 0)
    score += weights.trading * prey - 2 * weights.caution * card.cost * (their_hit >= card.health)
    score += YES * weights.decoy * (card.health < frailest <= their_hit)
    return score + YES * weights.initiative * (table.seat == table.leader)


@inner
def _aim(weights: Tactician, table: Table) -> Choice:
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    best, highest, slots = bare_choice(Action.PASS), WORST, me.occupied
    while slots:
        slot, slots = next_bit(slots)
        attacker, targets = me.row[slot], foe.occupied
        if not foe.in_row and attacker.attack > highest:
            best, highest = Choice(Action.ATTACK, NONE, slot, NONE), attacker.attack
        while targets:
            target, targets = next_bit(targets)
            score = _blow_score(weights, table, attacker, foe.row[target])
            if score > highest:
                best, highest = Choice(Action.ATTACK, NONE, slot, target), score
    return best


@inner
def _blow_score(weights: Tactician, table: Table, attacker: Slot, victim: Slot) -> int:
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    if attacker.attack >= victim.health:
        score = weights.wounding * victim.health + weights.trading * (victim.attack + victim.cost)
        return score + LETHAL * (victim.cost >= foe.life)
    score = weights.wounding * attacker.attack - weights.outlasting * min(victim.attack, attacker.health)
    if victim.attack >= attacker.health:
        score -= weights.caution * attacker.cost + LETHAL * (attacker.cost >= me.life)
    return score


@inner
def _hardest_hit(table: Table, side: Side) -> int:
    hardest = 0
    for slot in range(table.slots):
        hardest = max(hardest, side.row[slot].attack)
    return hardest
