"""Each card's play rate and power, read from a match's tally.

A card's power is a side's win share with a copy among its first two cards, less that without, averaged over the two
seats. The shuffle alone decides which it is, so the difference is an effect of the card.

Both decks are alike and shuffled apart. The deals in which both sides or neither have the card then cancel out of
that average, which leaves the win share of a side that alone has it, less one half. A deal is one trial.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.duel.card_counts import QUARTERS, SHAPE
from engine.duel.settings import DuelSettings
from engine.statistics import Estimate, Z, mean_share, weighted_mean
from evolve.games.duel.summary import MeasuredCard
from evolve.matches.tally import Tally
from evolve.stats.bonferroni import joint_errors

RECORDS = "card records"  # the column, under a name that no metric can have
_SHARES = np.linspace(0, 1, QUARTERS)


class CardReading(NamedTuple):
    play_rate: Estimate
    power: Estimate | None  # unknown unless each seat has been the only one to start with the card


def card_readings(tally: Tally) -> dict[int, CardReading]:
    """Return the readings by the card's place in the deck's list."""
    counts = np.zeros(SHAPE, dtype=np.int64)
    for record, count in tally.numbers.get(RECORDS, Counter[float]()).items():
        counts.flat[int(record)] = count
    return {kind: _reading(each) for kind, each in enumerate(counts) if each.any()}


def _reading(counts: Any) -> CardReading:
    play_rate = mean_share(_SHARES, counts.sum(axis=(0, 1, 2)))
    only_first, only_second = counts[1, 0].sum(axis=1), counts[0, 1].sum(axis=1)
    if not (only_first.any() and only_second.any()):
        return CardReading(play_rate, None)
    share = weighted_mean([mean_share(_SHARES, only_first), mean_share(1 - _SHARES, only_second)], [1, 1])
    return CardReading(play_rate, Estimate(share.value - 0.5, share.low - 0.5, share.high - 0.5))


def measured_cards(settings: DuelSettings, tally: Tally) -> list[MeasuredCard]:
    """Return the cards, with the most powerful first and those of unknown power last."""
    cards, copies, readings = [], settings.deck.copies(settings.deck_size), card_readings(tally)
    for kind, card in enumerate(settings.deck.cards if readings else ()):
        play_rate, power = readings.get(kind, CardReading(Estimate.known(0), None))
        stats = {"attack": card.attack, "health": card.health, "cost": card.cost, "copies": copies[kind]}
        cards.append(MeasuredCard(name=card.name, play_rate=play_rate, power=power, **stats))
    return sorted(cards, key=lambda card: -card.power.value if card.power else 1)


def _together(estimates: Sequence[Estimate]) -> list[Estimate]:
    """Widen 95% intervals by Bonferroni's rule, so that all of them hold at once."""
    wider = joint_errors(len(estimates)) / Z
    return [
        Estimate(value, value - wider * (value - low), value + wider * (high - value))
        for value, low, high, _ in estimates
    ]


def power_spread(tally: Tally) -> Estimate:
    """Return the highest power less the lowest, of the cards whose power is known."""
    powers = [each.power for each in card_readings(tally).values() if each.power]
    if len(powers) < 2:
        return Estimate(0.0, 0.0, 1.0)
    values, lows, highs, _ = zip(*_together(powers), strict=True)
    return Estimate(max(values) - min(values), max(max(lows) - min(highs), 0.0), min(max(highs) - min(lows), 1.0))


def lowest_play_rate(tally: Tally) -> Estimate:
    rates = [each.play_rate for each in card_readings(tally).values()]
    values, lows, highs, _ = zip(*_together(rates), strict=True)
    return Estimate(min(values), max(min(lows), 0.0), min(*highs, 1.0))


READERS: dict[str, Callable[[Tally], Estimate]] = {"power_spread": power_spread, "lowest_play_rate": lowest_play_rate}
