"""The bot that makes the move with the best expected weighted sum of the features.

The expectation is exact if no outcome of `redeal` and the move together is rarer than one in 256. Otherwise it is the
mean of 16 outcomes, which are the same for every move.
"""

from collections.abc import Sequence

from engine.generic.errors import MethodError
from engine.generic.referee import Referee

_RAREST, _SAMPLES = 1 / 256, 16
_EQUAL = 1e-9  # sums of the same terms in another order differ by less


def _worth(referee: Referee, seat: int, index: int, features: Sequence[str], weights: Sequence[float]) -> float:
    referee.imagine(seat, referee.luck)
    referee.make(index)
    total = 0.0
    for place, name in enumerate(features):
        value = getattr(referee.game, name)(seat)
        if not isinstance(value, (int, float)) or not abs(value) < 1e300:
            raise MethodError(name, "must give a finite number")
        total += weights[place] * value
    return total


def weigh(referee: Referee, features: Sequence[str], weights: Sequence[float], worths: list[float]) -> int:
    """Any of the best moves. `worths` gets the expected sum after each."""
    seat, luck, odometer = referee.mover(), referee.luck, referee.luck.odometer
    referee.mark()
    count, luck.is_listing = referee.count, True
    for index in range(count):
        odometer.start(_RAREST)
        worths[index] = _worth(referee, seat, index, features, weights) * odometer.chance
        while odometer.advance():
            worths[index] += _worth(referee, seat, index, features, weights) * odometer.chance
        if odometer.has_given_up:
            break
    if odometer.has_given_up:
        key, luck.is_listing = referee.whim.bits(), False
        for index in range(count):
            worths[index] = 0.0
            for sample in range(_SAMPLES):
                luck.seek(key, sample << 32)
                worths[index] += _worth(referee, seat, index, features, weights) / _SAMPLES
    referee.release()
    best = max(worths[index] for index in range(count))
    ties = [index for index in range(count) if worths[index] >= best - _EQUAL * max(abs(best), 1)]
    return ties[referee.whim.below(len(ties))]
