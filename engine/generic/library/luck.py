"""The `random` that a designer's methods get."""

from typing import Any

from engine.generic.odometer import Odometer
from engine.random import draw

__all__ = ["Luck", "draw", "scaled"]


def scaled(bits: int, count: int) -> int:
    """A whole number below the count."""
    return (bits & 0xFFFFFFFFFFFFFFFF) * count >> 64


class Luck:
    """A stream of draws or, while it is listing, the answers of its odometer."""

    def __init__(self) -> None:
        self.seek(0, 0)
        self.is_listing = self.has_shuffled = self.has_drawn_fraction = False
        self.odometer = Odometer()

    def __deepcopy__(self, memo: Any) -> "Luck":
        return self  # a game may keep it, and it is no part of the position

    def seek(self, key: int, draws: int) -> None:
        # The next draw is made ahead, so that the processor need not wait for it after guessing a branch wrong.
        self.key, self.draws, self._ahead = key, draws, draw(key, draws)

    def _next(self) -> int:
        bits, self.draws = self._ahead, self.draws + 1
        self._ahead = draw(self.key, self.draws)
        return bits

    def below(self, count: int) -> int:
        if self.is_listing and (answer := self.odometer.answer(count)) >= 0:
            return answer
        return scaled(self._next(), count)

    def bits(self) -> int:
        self.odometer.has_given_up = True
        return self._next()

    def random(self) -> float:
        self.has_drawn_fraction = True
        return (self.bits() >> 11 & 0x1FFFFFFFFFFFFF) * 2.0**-53

    def choice(self, items: Any) -> Any:
        if not len(items):
            raise IndexError("there is nothing to choose from")
        return items[self.below(len(items))]

    def randint(self, a: int, b: int) -> Any:
        return self.choice(range(a, b + 1))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def shuffle(self, items: list[Any]) -> None:
        self.has_shuffled = True
        for place in range(len(items) - 1, 0, -1):
            other = self.below(place + 1)
            items[place], items[other] = items[other], items[place]

    def sample(self, items: Any, k: int) -> list[Any]:
        self.has_shuffled, left = True, list(items)
        if not 0 <= k <= len(left):
            raise ValueError("the sample is larger than what it is drawn from, or negative")
        return [left.pop(self.below(len(left))) for _ in range(k)]
