"""Any one game of a batch, told move by move as plain data and sentences that a terminal or a page steps through."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.duel.events import Announcement, EventKind, WatchedTable
from engine.duel.game import Player, Seats, empty_hands, new_table, play, policy_of, swaps, variant_of
from engine.duel.machine import Outcome
from engine.duel.settings import DuelSettings
from engine.duel.table import BLACK, NONE, SEAT_NAMES, WHITE, Hand, Result, Side, Table
from engine.duel.variants import Variant
from engine.errors import SettingError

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


@dataclass(frozen=True)
class CardSnapshot:
    name: str
    attack: int
    health: int
    cost: int


@dataclass(frozen=True)
class SideSnapshot:
    life: int
    matches: int
    in_deck: int
    destroyed: int
    hand: tuple[CardSnapshot, ...]
    row: tuple[CardSnapshot | None, ...]


@dataclass(frozen=True)
class Snapshot:
    """The table as a spectator sees it, both hands included. An unlimited bank is None."""

    sides: tuple[SideSnapshot, ...]
    bank: int | None


@dataclass(frozen=True)
class Event:
    """Something that happened, and the table just after it. Slots count from 0, though sentences count from 1."""

    round: int
    phase: str
    what: str
    seat: int | None
    card: str | None
    slot: int | None
    target: int | None
    amount: int
    sentence: str
    table: Snapshot


class Transcript(NamedTuple):
    """One game's events. `players` names the bots by seat; sentences call the first seat White, whoever sits there."""

    players: tuple[str, str]
    swapped: bool
    events: list[Event]
    outcome: Outcome


def tell(
    settings: DuelSettings,
    white: Player,
    black: Player,
    key: int,
    game: int,
    seats: Seats = "fixed",
    variant: type[Variant] | None = None,
) -> Transcript:
    """Replay game number `game` of the batch that `play_batch` plays with the same arguments."""
    if game < 0:
        raise SettingError("replay", f"there is no game {game}; games count from 0")
    swap, rules = swaps(seats), variant_of(settings, variant)
    policies = policy_of("white", white, settings, game), policy_of("black", black, settings, game)
    table = WatchedTable(**vars(new_table(settings, rules)))
    hands = empty_hands(table)
    events: list[Event] = []
    table.listener = lambda announcement: events.append(_event(settings, table, hands, announcement))
    outcome = play(rules, table, hands, policies, key, game, swap)
    one, other = (_name(player) for player in (white, black))
    swapped = swap and game % 2 == 1
    return Transcript((other, one) if swapped else (one, other), swapped, events, outcome)


def _name(player: Player) -> str:
    return player if isinstance(player, str) else player.__name__ if isinstance(player, type) else "tactician"


def _event(settings: DuelSettings, table: Table, hands: tuple[Hand, Hand], announcement: Announcement) -> Event:
    names = [card.name for card in settings.deck.cards]
    sides = tuple(_show(names, table, side, hand) for side, hand in zip(table.sides, hands, strict=True))
    return Event(
        round=table.round,
        phase="deal" if announcement.what == EventKind.DEAL else table.phase.name.lower(),
        what=announcement.what.name.lower(),
        seat=_or_none(announcement.seat),
        card=None if announcement.kind == NONE else names[announcement.kind],
        slot=_or_none(announcement.slot),
        target=_or_none(announcement.target),
        amount=announcement.amount,
        sentence=sentence(names, table, announcement),
        table=Snapshot(sides, None if settings.bank is None else table.bank),
    )


def _show(names: list[str], table: Table, side: Side, hand: Hand) -> SideSnapshot:
    held = tuple(
        CardSnapshot(name, card.attack, card.health, card.cost)
        for name, card, count in zip(names, table.cards, hand.cards, strict=True)
        for _ in range(count)
    )
    row = tuple(
        None if slot.kind == NONE else CardSnapshot(names[slot.kind], slot.attack, max(slot.health, 0), slot.cost)
        for slot in side.row
    )
    return SideSnapshot(max(side.life, 0), side.matches, side.in_deck, side.destroyed, held, row)


def _or_none(number: int) -> int | None:
    return None if number == NONE else number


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
