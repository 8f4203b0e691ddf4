"""The rules that all variants share, as a state machine: `advance` plays one state and enters the next.

A deck is shuffled lazily: its next card is a random one of those left, fixed by the shuffle's key, the seat
and how many are left. That is a fair shuffle whose order no choice can change, and it needs no set-up.

What runs in every state is `inner`, and so inlined. Inlining all the rules would double the time to compile.
"""

from typing import NamedTuple

from engine.compiled import inner
from engine.duel.choices import Action, Choice
from engine.duel.events import EventKind, announce
from engine.duel.jitable import jitable, next_bit, recount, turn_over
from engine.duel.table import BLACK, NONE, WHITE, Hand, Phase, Result, Side, Table
from engine.duel.variants import Variant, strike
from engine.random import below, draw

# In a round, the leader takes and moves, the follower takes and moves, and then both strike in that order.
STATES = 6


@inner
def both_sides(table: Table) -> tuple[Side, Side]:
    """Return the side that acts, and the other. The masks spare compiled code its test for a negative index."""
    return table.sides[table.seat & 1], table.sides[~table.seat & 1]


@inner
def advance(variant: Variant, table: Table, hand: Hand, choice: Choice, shuffle: int) -> None:
    """Carry out a legal choice of `table.seat`, who holds `hand`."""
    if table.phase == Phase.TAKE:
        play_take(table, hand, choice, shuffle)
    elif table.phase == Phase.MOVE:
        play_move(table, hand, choice)
    else:
        play_strike(variant, table, choice)


@inner
def play_take(table: Table, hand: Hand, choice: Choice, shuffle: int) -> None:
    if choice.action == Action.DRAW:
        kind = draw_card(table, table.seat & 1, hand, shuffle)
        announce(table, EventKind.DRAW, table.seat, kind, NONE, NONE, 0)
    elif choice.action == Action.MATCH:
        both_sides(table)[0].matches += 1
        table.bank -= 1
        announce(table, EventKind.MATCH, table.seat, NONE, NONE, NONE, 1)
    else:
        announce(table, EventKind.WAIT, table.seat, NONE, NONE, NONE, 0)
    table.step, table.phase = table.step + 1, Phase.MOVE


@inner
def play_move(table: Table, hand: Hand, choice: Choice) -> None:
    if choice.action == Action.PASS:
        announce(table, EventKind.PASS, table.seat, NONE, NONE, NONE, 0)
    else:
        _put_down(table, hand, choice)
    table.phase = Phase.TAKE if table.seat == table.leader else Phase.STRIKE
    table.step, table.seat = table.step + 1, 1 - table.seat


@inner
def play_strike(variant: Variant, table: Table, choice: Choice) -> None:
    strike(variant, table, choice)
    _check_life(table)
    table.step += 1
    if table.step == STATES or table.phase == Phase.OVER:
        _end_round(table)
    else:
        table.seat = 1 - table.seat


@inner
def _put_down(table: Table, hand: Hand, choice: Choice) -> None:
    side, card = both_sides(table)[0], table.cards[choice.kind]
    side.matches -= card.cost
    table.bank += card.cost
    hand.cards[choice.kind] -= 1
    recount(hand, choice.kind)
    side.unplayed[choice.kind] -= 1
    side.in_hand -= 1
    side.in_row += 1
    slot = side.row[choice.slot]
    slot.kind, slot.attack, slot.health, slot.cost = choice.kind, card.attack, card.health, card.cost
    turn_over(side, choice.slot)
    announce(table, EventKind.PLAY, table.seat, choice.kind, choice.slot, NONE, card.cost)


@inner
def _check_life(table: Table) -> None:
    white, black = table.sides[WHITE].life, table.sides[BLACK].life
    if white <= 0 or black <= 0:
        _finish(table, max(white, 0) - max(black, 0))


@inner
def _end_round(table: Table) -> None:
    record_round(table)
    if table.phase == Phase.OVER:
        return
    white, black = table.sides[WHITE], table.sides[BLACK]
    if _is_stuck(table, white) and _is_stuck(table, black):
        table.stalemate = True
        _finish(table, white.life - black.life)
    elif table.round == table.round_limit:
        table.phase, table.result = Phase.OVER, Result.INFINITE
    else:
        table.round += 1
        if table.lead_alternates:
            table.leader = 1 - table.leader
        table.step, table.phase, table.seat = 0, Phase.TAKE, table.leader


@inner
def _is_stuck(table: Table, side: Side) -> bool:
    """Tell whether a side has an empty row, and no card that even the whole bank would pay for."""
    if side.in_row:
        return False
    for kind in range(table.kinds):
        if side.unplayed[kind] and table.cards[kind].cost <= side.matches + table.bank:
            return False
    return True


@jitable
def _finish(table: Table, white_margin: int) -> None:
    table.phase = Phase.OVER
    if white_margin == 0:
        table.result = Result.DRAW
    else:
        table.result = Result.FIRST_WINS if white_margin > 0 else Result.SECOND_WINS


@inner
def top_card(shuffle: int, seat: int, in_deck: int) -> int:
    """Return which of the cards left in a deck comes next, counting them in the order of their kinds."""
    return below(draw(shuffle, 2 * in_deck + seat), in_deck)


@inner
def draw_card(table: Table, seat: int, hand: Hand, shuffle: int) -> int:
    """Move the top card of a deck to its owner's hand, and return its kind."""
    side = table.sides[seat]
    depth = top_card(shuffle, seat, side.in_deck)
    kind = 0
    for each in range(table.kinds - 1):  # to the end, since the processor could not guess where to stop
        depth -= side.unplayed[each] - hand.cards[each]
        kind += depth >= 0
    hand.cards[kind] += 1
    recount(hand, kind)
    side.in_deck -= 1
    side.in_hand += 1
    return kind


@jitable
def deal(table: Table, seat: int, hand: Hand, shuffle: int) -> None:
    """Fill `hand` afresh with as many of the seat's unplayed cards as the table says that it holds."""
    side = table.sides[seat]
    held = side.in_hand
    side.in_deck += held
    side.in_hand = 0
    while hand.held:
        kind = next_bit(hand.held)[0]
        hand.cards[kind] = 0
        recount(hand, kind)
    for _ in range(held):
        draw_card(table, seat, hand, shuffle)


class Outcome(NamedTuple):
    """One game's measurements as integers, with 0 or 1 for no or yes. `result` is a `Result`."""

    rounds: int
    result: int
    exhausted: int
    stalemate: int
    lead_changes: int
    comeback: int
    empty_rounds: int
    first_life: int
    second_life: int


@inner
def record_round(table: Table) -> None:
    """Note who is ahead on life as a round ends, and whether the board is empty. A tie changes no lead."""
    white, black = table.sides[WHITE], table.sides[BLACK]
    table.empty_rounds += white.in_row + black.in_row == 0
    white_margin = max(white.life, 0) - max(black.life, 0)
    ahead = WHITE if white_margin > 0 else BLACK if white_margin else table.ahead
    table.lead_changes += (table.ahead != NONE) & (table.ahead != ahead)
    table.ahead = ahead
    white.has_trailed |= white_margin < 0
    black.has_trailed |= white_margin > 0


@jitable
def outcome_of(table: Table) -> Outcome:
    white, black = table.sides[WHITE], table.sides[BLACK]
    exhausted = white.in_deck + white.in_hand == 0 or black.in_deck + black.in_hand == 0
    winner = white if table.result == Result.FIRST_WINS else black
    decided = table.result == Result.FIRST_WINS or table.result == Result.SECOND_WINS
    return Outcome(
        table.round,
        int(table.result),
        int(exhausted),
        int(table.stalemate),
        table.lead_changes,
        int(winner.has_trailed) if decided else 0,
        table.empty_rounds,
        max(white.life, 0),
        max(black.life, 0),
    )
