"""Going through all that luck can do, by doing the same thing again with each possible answer."""

from engine.generic.hints import apart

_MOST_ANSWERS = 64


class Odometer:
    def __init__(self) -> None:
        self._answers, self._counts = [0] * _MOST_ANSWERS, [0] * _MOST_ANSWERS
        self.start(1.0)

    def start(self, least: float) -> None:
        """It gives up at an outcome that is less likely than this."""
        self._least, self._known, self._given = least, 0, 0
        self.chance, self.has_given_up = 1.0, False

    @apart
    def answer(self, count: int) -> int:
        """One of so many, or -1 if it has given up."""
        if count == 1:
            return 0
        self.chance /= count
        if self.has_given_up or self.chance < self._least:
            self.has_given_up = True
            return -1
        if self._given == self._known:
            self._answers[self._known], self._counts[self._known] = 0, count
            self._known += 1
        self._given += 1
        return self._answers[self._given - 1]

    def advance(self) -> bool:
        """Turn to the next outcome, if there is one."""
        while self._known and self._answers[self._known - 1] + 1 == self._counts[self._known - 1]:
            self._known -= 1
        if self.has_given_up or not self._known:
            return False
        self._answers[self._known - 1] += 1
        self._given, self.chance = 0, 1.0
        return True
