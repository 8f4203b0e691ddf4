"""Play many games into columns: compiled if all is built in, and otherwise by the same rules in plain Python."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, hot
from engine.duel.bots import BOTS, TACTICIAN, Policy
from engine.duel.bots.stronk import stronk
from engine.duel.bots.tactician import Tactician
from engine.duel.card_counts import Masks, kinds_played
from engine.duel.choices import Choice
from engine.duel.game import Player, Seats, empty_hands, new_table, play, policy_of, swaps, variant_of
from engine.duel.jitable import copy_of, pack
from engine.duel.machine import Outcome
from engine.duel.settings import DuelSettings
from engine.duel.table import Hand, Table
from engine.duel.variants import VARIANTS, Variant
from engine.errors import SettingError
from engine.limits import field_types

_NO_WEIGHTS = pack(Tactician(**dict.fromkeys(field_types(Tactician), 0)))


class Batch(NamedTuple):
    """One row a game: its number, whether the player `white` sat second, and the fields of `Outcome`."""

    game: Ints
    swapped: Ints
    rounds: Ints
    result: Ints
    exhausted: Ints
    stalemate: Ints
    lead_changes: Ints
    comeback: Ints
    empty_rounds: Ints
    first_life: Ints
    second_life: Ints


def play_batch(
    settings: DuelSettings,
    white: Player,
    black: Player,
    key: int,
    first: int,
    count: int,
    seats: Seats = "fixed",
    variant: type[Variant] | None = None,
) -> Batch:
    """Play games `first` to `first + count - 1` of the stream `key`. A game depends on its number alone."""
    return play_noting_cards(settings, white, black, key, first, count, seats, variant)[0]


def play_noting_cards(
    settings: DuelSettings,
    white: Player,
    black: Player,
    key: int,
    first: int,
    count: int,
    seats: Seats,
    variant: type[Variant] | None,
) -> tuple[Batch, Masks]:
    """As `play_batch`. Also return, by game and seat, a bit for each kind of card that was played."""
    if first < 0 or count < 0:
        raise SettingError("games", f"cannot play {count} games from game {first}; use numbers from 0 up")
    swap, rules = swaps(seats), variant_of(settings, variant)
    start = new_table(settings, rules)

    def policies(game: int) -> tuple[Policy, Policy]:
        return policy_of("white", white, settings, game), policy_of("black", black, settings, game)

    columns, played = np.empty((len(Outcome._fields), count), dtype=np.int64), np.empty((count, 2), dtype=np.uint16)
    if variant is None and isinstance(white, str | Tactician) and isinstance(black, str | Tactician):
        hand, bots = pack(empty_hands(start)[0]), tuple(map(_packed, policies(first)))
        _play_compiled(_number(rules), pack(start), hand, bots, key, first, swap, columns, played)
    else:
        for row, game in enumerate(range(first, first + count)):
            one, other = (fast_stronk if policy is stronk and not variant else policy for policy in policies(game))
            table = start.copy()
            columns[:, row] = play(rules, table, empty_hands(start), (one, other), key, game, swap)
            played[row] = [kinds_played(start, table, seat) for seat in range(2)]
    games = np.arange(first, first + count, dtype=np.int64)
    return Batch(games, games % 2 * swap, *columns), played


def _number(variant: Variant) -> int:
    return list(VARIANTS.values()).index(variant)


def _packed(policy: Policy) -> tuple[int, NDArray[Any]]:
    if isinstance(policy, Tactician):
        return TACTICIAN, pack(policy)
    return list(BOTS.values()).index(policy), _NO_WEIGHTS


@hot
def _play_compiled(
    variant: Any,
    start: NDArray[Any],
    hand: NDArray[Any],
    bots: Any,
    key: int,
    first: int,
    swap: bool,
    out: Ints,
    played: Masks,
) -> None:
    hands = copy_of(hand[0]), copy_of(hand[0])
    (white, white_weights), (black, black_weights) = bots
    policies: Any = (white, white_weights[0]), (black, black_weights[0])
    for row in range(out.shape[1]):
        table = copy_of(start[0])
        for column, value in enumerate(play(variant, table, hands, policies, key, first + row, swap)):
            out[column, row] = value
        for seat in range(2):
            played[row, seat] = kinds_played(start[0], table, seat)


def fast_stronk(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
    """Run `stronk` compiled, within a game that runs in Python because of a designer's bot."""
    return _stronk_compiled(_number(variant), pack(table), pack(hand), luck)


@hot
def _stronk_compiled(variant: Any, table: NDArray[Any], hand: NDArray[Any], luck: int) -> Choice:
    return stronk(variant, table[0], hand[0], luck)
