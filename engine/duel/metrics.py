"""What is measured of one game."""

from typing import NamedTuple

from engine.duel.jitable import jitable
from engine.duel.table import BLACK, NONE, WHITE, Result, Table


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


@jitable
def record_round(table: Table) -> None:
    """Note who is ahead on life as a round ends, and whether the board is empty. A tie changes no lead."""
    white, black = table.sides[WHITE], table.sides[BLACK]
    table.empty_rounds += white.in_row + black.in_row == 0
    white_margin = max(white.life, 0) - max(black.life, 0)
    if white_margin:
        ahead = WHITE if white_margin > 0 else BLACK
        table.lead_changes += table.ahead != NONE and table.ahead != ahead
        table.ahead = ahead
        table.sides[1 - ahead].has_trailed = True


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
