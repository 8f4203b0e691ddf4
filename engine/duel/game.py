"""One game, from checked settings, names and classes to its end. Batches and told games all run this loop."""

import inspect
from typing import Literal, TypeVar, get_args

from engine.duel.bots import BOTS, Policy, decide
from engine.duel.bots.custom import CardBot, CheckedBot
from engine.duel.bots.tactician import Tactician
from engine.duel.events import EventKind, announce
from engine.duel.jitable import jitable
from engine.duel.machine import STATES, Outcome, advance, deal, outcome_of
from engine.duel.settings import DuelSettings
from engine.duel.table import NONE, UNLIMITED, Hand, Phase, Side, Slot, Stats, Table
from engine.duel.variants import VARIANTS, Variant
from engine.errors import SettingError
from engine.random import draw

Player = str | Tactician | type[CardBot]
Seats = Literal["fixed", "swap"]
Made = TypeVar("Made")


def new_table(settings: DuelSettings, variant: Variant) -> Table:
    """Build the table before the deal, with the hands' sizes already set."""
    copies = settings.deck.copies(settings.deck_size)

    def side(extra_life: int, extra_matches: int, extra_cards: int) -> Side:
        return Side(
            life=settings.life + extra_life,
            matches=settings.matches + extra_matches,
            in_hand=settings.hand + extra_cards,
            in_deck=settings.deck_size - settings.hand - extra_cards,
            unplayed=copies.copy(),
            row=[Slot() for _ in range(settings.slots)],
        )

    black = side(settings.black_extra_life, settings.black_extra_matches, settings.black_extra_cards)
    return Table(
        cards=[Stats(card.attack, card.health, card.cost) for card in settings.deck.cards],
        sides=[side(0, 0, 0), black],
        kinds=len(copies),
        slots=settings.slots,
        round_limit=settings.round_limit,
        lead_alternates=settings.lead == "alternate",
        aimed=variant.aimed,
        slots_alike=variant.slots_alike,
        bank=UNLIMITED if settings.bank is None else settings.bank,
    )


def empty_hands(table: Table) -> tuple[Hand, Hand]:
    return Hand([0] * table.kinds), Hand([0] * table.kinds)


def variant_of(settings: DuelSettings, custom: type[Variant] | None) -> Variant:
    """Return the designer's variant if there is one, and otherwise the built-in that the settings name."""
    if custom is not None:
        return _make("variant", custom, Variant)
    if settings.variant not in VARIANTS:
        raise SettingError("variant", f"{settings.variant} is not built in; pass its class as variant=")
    return VARIANTS[settings.variant]


def policy_of(key: str, player: Player, settings: DuelSettings, game: int) -> Policy:
    if isinstance(player, Tactician):
        return player
    if not isinstance(player, str):
        return CheckedBot(_make(key, player, CardBot), settings, game)
    if player not in BOTS:
        raise SettingError(key, f"{player!r} is not a bot; use {', '.join(BOTS)} or a CardBot class")
    return BOTS[player]


def swaps(seats: Seats) -> bool:
    if seats not in get_args(Seats):
        raise SettingError("seats", f"{seats!r} is not allowed; use {', '.join(get_args(Seats))}")
    return seats == "swap"


def _make(key: str, kind: type[Made], base: type) -> Made:
    name = getattr(kind, "__name__", repr(kind))
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise SettingError(key, f"{name} is not a subclass of {base.__module__}.{base.__name__}")
    if inspect.isabstract(kind):
        raise SettingError(key, f"{name} must define {', '.join(sorted(vars(kind)['__abstractmethods__']))}")
    try:
        inspect.signature(kind).bind()
    except TypeError as error:
        raise SettingError(key, f"{name}() must work without arguments ({error})") from None
    return kind()


@jitable
def streams_of(key: int, deal_number: int) -> tuple[int, int]:
    """Return the keys of a deal's shuffle and of its bots' luck. They are apart, so that luck moves no card."""
    deal_key = draw(key, deal_number)
    return draw(deal_key, 1), draw(deal_key, 2)


@jitable
def play(
    variant: Variant,
    table: Table,
    hands: tuple[Hand, Hand],
    policies: tuple[Policy, Policy],
    key: int,
    game: int,
    swap: bool,
) -> Outcome:
    """Play game number `game` of the stream `key`. `hands` go by seat, and `policies` by player."""
    shuffle, luck = streams_of(key, game // 2 if swap else game)
    swapped = game % 2 * swap
    for seat in range(2):
        deal(table, seat, hands[seat], shuffle)
    announce(table, EventKind.DEAL, NONE, NONE, NONE, NONE, 0)
    while table.phase != Phase.OVER:
        hand, policy = hands[table.seat], policies[table.seat ^ swapped]
        choice = decide(policy, variant, table, hand, draw(luck, table.round * STATES + table.step))
        advance(variant, table, hand, choice, shuffle)
    announce(table, EventKind.END, NONE, NONE, NONE, NONE, 0)
    return outcome_of(table)
