"""`stronk` looks ahead.

For each choice it imagines a few futures: it guesses the other hand and both decks from the cards not yet
played, makes the choice, lets `normie` play both sides for some rounds, and weighs life, rows and resources.
Every choice meets the same guesses, so that luck does not pick the winner. It knows the variant only by
playing it, so it needs no change for a new one.
"""

from typing import get_args

from engine.compiled import inner
from engine.duel.bots.normie import normie, play_on
from engine.duel.choices import Action, Choice, count_choices, nth_choice
from engine.duel.jitable import copy_of, jitable, next_bit
from engine.duel.machine import advance, deal, play_take
from engine.duel.table import BLACK, NONE, WHITE, Hand, Phase, Result, Side, Table
from engine.duel.variants import Variant
from engine.random import draw

Guesses = tuple[Hand, Hand, Hand, Hand]  # at the other hand, one for each future
ROLLOUTS = len(get_args(Guesses))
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
_MOST = VICTORY + SOONER * ROUNDS_AHEAD  # that one future is worth
_UNKNOWN = -ROLLOUTS * _MOST - 1


@jitable
def stronk(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    # normie's choice stands unless another is better: waiting on a tie could stall the game for ever.
    best = default = normie(variant, table, hand, luck)
    choices, highest = count_choices(table, hand), _UNKNOWN
    if choices == 1:
        return best
    guesses = copy_of(hand), copy_of(hand), copy_of(hand), copy_of(hand)
    for n in range(choices):
        choice = nth_choice(table, hand, n)
        if choice != default and _is_worth_trying(table, choice):
            if highest == _UNKNOWN:
                _guess(table, guesses, luck)
                highest = _rollout_value(variant, table, hand, guesses, default, luck, _UNKNOWN)
            value = _rollout_value(variant, table, hand, guesses, choice, luck, highest)
            if value > highest:
                best, highest = choice, value
    return best


@jitable
def _guess(table: Table, guesses: Guesses, luck: int) -> None:
    imagined = copy_of(table)
    for number, guess in enumerate(guesses):
        deal(imagined, 1 - table.seat, guess, draw(luck, number))


@inner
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
def _rollout_value(
    variant: Variant, table: Table, hand: Hand, guesses: Guesses, choice: Choice, luck: int, rival: int
) -> int:
    """Sum up the futures of a choice, but stop once the sum cannot pass `rival`."""
    seat, horizon, total = table.seat, table.round + ROUNDS_AHEAD, 0
    start, held = copy_of(table), copy_of(hand)
    _play_certain(variant, start, held, choice, luck)
    # Once both decks are empty, all futures are the same.
    each = 1 if table.sides[WHITE].in_deck or table.sides[BLACK].in_deck else ROLLOUTS
    for guess in range(0, ROLLOUTS, each):
        if total + (ROLLOUTS - guess) * _MOST <= rival:
            return rival
        future, mine, theirs, shuffle = copy_of(start), copy_of(held), copy_of(guesses[guess]), draw(luck, guess)
        if choice.action == Action.DRAW:
            play_take(future, mine, choice, shuffle)
        play_on(variant, future, (theirs, mine) if seat else (mine, theirs), shuffle, horizon)
        total += each * _evaluate(future, seat, horizon - future.round)
    return total


@jitable
def _play_certain(variant: Variant, table: Table, hand: Hand, choice: Choice, luck: int) -> None:
    """Play what all futures have in common, which ends where a card is drawn or the other hand is used."""
    seat = table.seat
    while choice.action != Action.DRAW:
        advance(variant, table, hand, choice, luck)
        if table.phase == Phase.OVER or (table.phase != Phase.STRIKE and table.seat != seat):
            return
        choice = normie(variant, table, hand, luck)


@inner
def _evaluate(future: Table, seat: int, rounds_to_spare: int) -> int:
    if future.result == Result.DRAW:
        return 0
    if future.result == Result.FIRST_WINS or future.result == Result.SECOND_WINS:
        victory = VICTORY + SOONER * rounds_to_spare
        return victory if (future.result == Result.FIRST_WINS) == (seat == WHITE) else -victory
    # No lead may be worth a victory, or it would rather grow its lead than win.
    lead = _strength(future, future.sides[seat]) - _strength(future, future.sides[1 - seat])
    return VICTORY * lead // (abs(lead) + HALF_A_VICTORY)


@inner
def _strength(table: Table, side: Side) -> int:
    strength = LIFE * side.life + RESOURCE * (side.matches + side.in_hand)
    slots = side.occupied
    while slots:
        slot, slots = next_bit(slots)
        strength += ATTACK * side.row[slot].attack + HEALTH * side.row[slot].health
    return strength
