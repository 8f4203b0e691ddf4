"""Any one game of a batch, told move by move as plain data that a terminal or a page can step through."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.duel.events import Happening, News, WatchedTable
from engine.duel.game import is_swapped, play
from engine.duel.metrics import Outcome
from engine.duel.sentences import sentence
from engine.duel.settings import DuelSettings
from engine.duel.setup import Player, Seats, empty_hands, lay_table, mind_of, swaps, variant_of
from engine.duel.table import NONE, Hand, Side, Table
from engine.duel.variants import Variant
from engine.errors import SettingError


@dataclass(frozen=True)
class CardShown:
    name: str
    attack: int
    health: int
    cost: int


@dataclass(frozen=True)
class SideShown:
    life: int
    matches: int
    in_deck: int
    destroyed: int
    hand: tuple[CardShown, ...]
    row: tuple[CardShown | None, ...]


@dataclass(frozen=True)
class Snapshot:
    """The table as a spectator sees it, both hands included. An unlimited bank is None."""

    sides: tuple[SideShown, ...]
    bank: int | None


@dataclass(frozen=True)
class Event:
    """One happening and the table just after it. Slots count from 0, though sentences count from 1."""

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


class Told(NamedTuple):
    """`players` names the bots by seat. Sentences call the first seat White, whoever sits there."""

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
) -> Told:
    """Game number `game` of the batch that `play_batch` plays with the same arguments."""
    if game < 0:
        raise SettingError("replay", f"there is no game {game}; games count from 0")
    swap, rules = swaps(seats), variant_of(settings, variant)
    minds = mind_of("white", white, settings, game), mind_of("black", black, settings, game)
    table = WatchedTable(**vars(lay_table(settings, rules)))
    hands = empty_hands(table)
    events: list[Event] = []
    table.listener = lambda news: events.append(_event(settings, table, hands, news))
    outcome = play(rules, table, hands, minds, key, game, swap)
    one, other = (player if isinstance(player, str) else player.__name__ for player in (white, black))
    swapped = is_swapped(game, swap)
    return Told((other, one) if swapped else (one, other), swapped, events, outcome)


def _event(settings: DuelSettings, table: Table, hands: tuple[Hand, Hand], news: News) -> Event:
    names = [card.name for card in settings.deck.cards]
    sides = tuple(_show(names, table, side, hand) for side, hand in zip(table.sides, hands, strict=True))
    return Event(
        round=table.round,
        phase="deal" if news.what == Happening.DEAL else table.phase.name.lower(),
        what=news.what.name.lower(),
        seat=_if_any(news.seat),
        card=None if news.kind == NONE else names[news.kind],
        slot=_if_any(news.slot),
        target=_if_any(news.target),
        amount=news.amount,
        sentence=sentence(names, table, news),
        table=Snapshot(sides, None if settings.bank is None else table.bank),
    )


def _show(names: list[str], table: Table, side: Side, hand: Hand) -> SideShown:
    held = tuple(
        CardShown(name, card.attack, card.health, card.cost)
        for name, card, count in zip(names, table.cards, hand.cards, strict=True)
        for _ in range(count)
    )
    row = tuple(
        None if slot.kind == NONE else CardShown(names[slot.kind], slot.attack, max(slot.health, 0), slot.cost)
        for slot in side.row
    )
    return SideShown(max(side.life, 0), side.matches, side.in_deck, side.destroyed, held, row)


def _if_any(number: int) -> int | None:
    return None if number == NONE else number
