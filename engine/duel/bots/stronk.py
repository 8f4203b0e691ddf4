"""`stronk` looks ahead.

For each choice it imagines a few futures: it guesses the other hand and both decks from the cards not yet
played, makes the choice, lets `normie` play both sides for some rounds, and weighs life, rows and resources.
Every choice meets the same guesses, so that luck does not pick the winner. It knows the variant only by
playing it, so it needs no change for a new one.
"""

from engine.duel.bots.normie import normie
from engine.duel.choices import Action, Choice, count_choices, nth_choice
from engine.duel.jitable import copy_of, jitable
from engine.duel.machine import advance, deal
from engine.duel.table import NONE, WHITE, Hand, Phase, Result, Side, Table
from engine.duel.variants import Variant
from engine.random import draw

ROLLOUTS = 4
ROUNDS_AHEAD = 3

# What things are worth. Whole numbers, so that Python and compiled code agree exactly.
VICTORY = 10_000
SOONER = 500
# The strength of a side, and the lead in strength that is worth half a victory.
LIFE = 4
ATTACK = 4
HEALTH = 2
RESOURCE = 2
HALF_A_VICTORY = 60


@jitable
def stronk(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    # normie's choice stands unless another is better: waiting on a tie could stall the game for ever.
    best = default = normie(variant, table, hand, luck)
    choices = count_choices(table, hand)
    if choices == 1:
        return best
    highest = _rollout_value(variant, table, hand, default, luck)
    for n in range(choices):
        choice = nth_choice(table, hand, n)
        if choice != default and _is_worth_trying(table, choice):
            value = _rollout_value(variant, table, hand, choice, luck)
            if value > highest:
                best, highest = choice, value
    return best


@jitable
def _is_worth_trying(table: Table, choice: Choice) -> bool:
    """Prune the choices: a free resource beats none, and of slots that are alike the first will do."""
    if choice.action != Action.PLAY:
        return choice.action != Action.PASS or table.phase != Phase.TAKE
    me, foe = table.sides[table.seat], table.sides[1 - table.seat]
    for slot in range(choice.slot * table.slots_alike):
        both_open = foe.row[slot].kind == NONE and foe.row[choice.slot].kind == NONE
        if me.row[slot].kind == NONE and (table.aimed or both_open):
            return False
    return True


@jitable
def _rollout_value(variant: Variant, table: Table, hand: Hand, choice: Choice, luck: int) -> int:
    seat, horizon, total = table.seat, table.round + ROUNDS_AHEAD, 0
    for guess in range(ROLLOUTS):
        shuffle = draw(luck, guess)
        future, mine, theirs = copy_of(table), copy_of(hand), copy_of(hand)
        deal(future, 1 - seat, theirs, shuffle)
        held, next_choice = mine, choice
        while True:
            advance(variant, future, held, next_choice, shuffle)
            if future.phase == Phase.OVER or future.round > horizon:
                break
            held = mine if future.seat == seat else theirs
            next_choice = normie(variant, future, held, luck)
        total += _evaluate(future, seat, horizon - future.round)
    return total


@jitable
def _evaluate(future: Table, seat: int, rounds_to_spare: int) -> int:
    if future.result == Result.DRAW:
        return 0
    if future.result == Result.FIRST_WINS or future.result == Result.SECOND_WINS:
        victory = VICTORY + SOONER * rounds_to_spare
        return victory if (future.result == Result.FIRST_WINS) == (seat == WHITE) else -victory
    # No lead may be worth a victory, or it would rather grow its lead than win.
    lead = _strength(future, future.sides[seat]) - _strength(future, future.sides[1 - seat])
    return VICTORY * lead // (abs(lead) + HALF_A_VICTORY)


@jitable
def _strength(table: Table, side: Side) -> int:
    strength = LIFE * side.life + RESOURCE * (side.matches + side.in_hand)
    for slot in range(table.slots):
        strength += ATTACK * side.row[slot].attack + HEALTH * side.row[slot].health
    return strength
