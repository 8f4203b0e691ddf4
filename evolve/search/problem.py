"""What a search needs to know about its subject."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from evolve.search.space import Candidate, Space

Counts = Any  # measurements that add up with +, such as an array of integers


class Block(NamedTuple):
    """Which games to play. All candidates meet the same dice in the same block."""

    purpose: str
    generation: int
    games: range


class Problem(ABC):
    space: Space

    def is_noisy(self, candidates: Sequence[Candidate]) -> bool:
        """If none of them is, one measurement is the truth and nothing is raced."""
        return True

    def allows(self, candidate: Candidate) -> bool:
        """Candidates that are not allowed are skipped, counted and ranked last."""
        return True

    def begin(self, leaders: Sequence[Candidate]) -> None:  # noqa: B027
        """Called before each generation and the final, with the leader of every generation so far."""

    @abstractmethod
    def evaluate(self, candidates: Sequence[Candidate], block: Block) -> Sequence[Counts]:
        """Measure each candidate. The counts of different blocks must add up."""

    @abstractmethod
    def score(self, candidate: Candidate, counts: Counts) -> float:
        """Higher is better."""

    @abstractmethod
    def games(self, counts: Counts) -> int:
        """How many games the counts hold."""

    def facts(self, candidate: Candidate) -> dict[str, Any]:
        """What the history keeps of a candidate that was just scored, besides its fitness."""
        return {}
