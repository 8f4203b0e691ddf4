"""The words of a told game."""

from engine.duel.events import Announcement, EventKind
from engine.duel.table import BLACK, NONE, SEAT_NAMES, WHITE, Result, Table

_SENTENCES = {
    EventKind.DEAL: "The decks are shuffled. White draws {white.in_hand} and Black draws {black.in_hand}.",
    EventKind.DRAW: "{me} draws {card}.",
    EventKind.MATCH: "{me} takes a match and has {side.matches}.",
    EventKind.WAIT: "{me} takes nothing.",
    EventKind.PLAY: "{me} pays {amount} and puts {card} in slot {slot}.",
    EventKind.PASS: "{me} passes.",
    EventKind.HIT: "{me}'s {card} in slot {slot} hits {foe}'s {victim} in slot {target} for {amount}.",
    EventKind.HIT_PLAYER: "{me}'s {card} in slot {slot} hits {foe} for {amount} life.",
    EventKind.DESTROY: "{me}'s {card} in slot {slot} is destroyed, which costs {me} {amount} life.",
    EventKind.NOTE: "{note}",
}
_RESULTS = {
    Result.FIRST_WINS: "White wins in round {round}",
    Result.SECOND_WINS: "Black wins in round {round}",
    Result.DRAW: "It is a draw in round {round}",
    Result.INFINITE: "The game is cut off as infinite after round {round}",
}


def sentence(names: list[str], table: Table, announcement: Announcement) -> str:
    """Describe what just happened on `table`, whose kinds of card are called `names`."""
    if announcement.what == EventKind.END:
        return _ending(table)
    victim = NONE if announcement.target == NONE else table.sides[1 - announcement.seat].row[announcement.target].kind
    return _SENTENCES[announcement.what].format(
        white=table.sides[WHITE],
        black=table.sides[BLACK],
        side=table.sides[announcement.seat],
        me=SEAT_NAMES[announcement.seat],
        foe=SEAT_NAMES[announcement.seat == WHITE],
        card=names[announcement.kind],
        victim=names[victim],
        slot=announcement.slot + 1,
        target=announcement.target + 1,
        amount=announcement.amount,
        note=announcement.note,
    )


def _ending(table: Table) -> str:
    reason = "Stalemate: no card can ever be placed. " if table.stalemate else ""
    white, black = (max(side.life, 0) for side in table.sides)
    result = _RESULTS[table.result].format(round=table.round)
    return f"{reason}{result}. Life: White {white}, Black {black}."
