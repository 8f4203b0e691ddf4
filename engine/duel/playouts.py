"""What a position is worth to White, from `normie` playing it out on both sides with the decks shuffled anew."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from engine.compiled import hot
from engine.duel.bots.normie import play_on
from engine.duel.choices import Choice
from engine.duel.jitable import copy_of, pack
from engine.duel.machine import advance
from engine.duel.table import WHITE, Hand, Result, Table
from engine.duel.variants import VARIANTS, Variant
from engine.random import draw


def shares_after(
    variant: Variant, table: Table, hands: Sequence[Hand], choices: Sequence[Choice], key: int, games: int
) -> list[float]:
    """White's win share after each choice, in a built-in variant. All choices meet the same shuffles."""
    position = list(VARIANTS.values()).index(variant), pack(table), pack(hands[0]), pack(hands[1])
    return [_half_wins(*position, choice, key, games) / (2 * games) for choice in choices]


@hot
def _half_wins(
    variant: Any, table: NDArray[Any], white: NDArray[Any], black: NDArray[Any], first: Choice, key: int, games: int
) -> int:
    total = 0
    for game in range(games):
        future, one, other = copy_of(table[0]), copy_of(white[0]), copy_of(black[0])
        shuffle = draw(key, game)
        advance(variant, future, one if future.seat == WHITE else other, first, shuffle)
        play_on(variant, future, (one, other), shuffle, future.round_limit)
        total += 1 + (future.result == Result.FIRST_WINS) - (future.result == Result.SECOND_WINS)
    return total
