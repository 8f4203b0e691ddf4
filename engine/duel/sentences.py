"""The words of a told game."""

from engine.duel.events import Happening, News
from engine.duel.table import BLACK, NONE, SEAT_NAMES, WHITE, Result, Table

_SENTENCES = {
    Happening.DEAL: "The decks are shuffled. White draws {white.in_hand} and Black draws {black.in_hand}.",
    Happening.DRAW: "{me} draws {card}.",
    Happening.MATCH: "{me} takes a match and has {side.matches}.",
    Happening.WAIT: "{me} takes nothing.",
    Happening.PLAY: "{me} pays {amount} and puts {card} in slot {slot}.",
    Happening.PASS: "{me} passes.",
    Happening.HIT: "{me}'s {card} in slot {slot} hits {foe}'s {victim} in slot {target} for {amount}.",
    Happening.HIT_PLAYER: "{me}'s {card} in slot {slot} hits {foe} for {amount} life.",
    Happening.DESTROY: "{me}'s {card} in slot {slot} is destroyed, which costs {me} {amount} life.",
    Happening.NOTE: "{note}",
}
_RESULTS = {
    Result.FIRST_WINS: "White wins in round {round}",
    Result.SECOND_WINS: "Black wins in round {round}",
    Result.DRAW: "It is a draw in round {round}",
    Result.INFINITE: "The game is cut off as infinite after round {round}",
}


def sentence(names: list[str], table: Table, news: News) -> str:
    """What just happened on `table`, whose kinds of card are called `names`."""
    if news.what == Happening.END:
        return _ending(table)
    victim = NONE if news.target == NONE else table.sides[1 - news.seat].row[news.target].kind
    return _SENTENCES[news.what].format(
        white=table.sides[WHITE],
        black=table.sides[BLACK],
        side=table.sides[news.seat],
        me=SEAT_NAMES[news.seat],
        foe=SEAT_NAMES[news.seat == WHITE],
        card=names[news.kind],
        victim=names[victim],
        slot=news.slot + 1,
        target=news.target + 1,
        amount=news.amount,
        note=news.note,
    )


def _ending(table: Table) -> str:
    reason = "Stalemate: no card can ever be placed. " if table.stalemate else ""
    white, black = (max(side.life, 0) for side in table.sides)
    result = _RESULTS[table.result].format(round=table.round)
    return f"{reason}{result}. Life: White {white}, Black {black}."
