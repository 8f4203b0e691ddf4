"""What a search needs to know about its subject, and how it measures candidates there.

They race by successive halving: after each round the better half goes on, and doubles the games that it has played.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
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

    def objectives(self, candidate: Candidate) -> tuple[float, ...]:
        """What a trade-off weighs of a candidate that was just scored. Higher is better in each."""
        return ()

    @abstractmethod
    def games(self, counts: Counts) -> int:
        """How many games the counts hold."""

    def facts(self, candidate: Candidate) -> dict[str, Any]:
        """What the history keeps of a candidate that was just scored, besides its fitness."""
        return {}


class Measured(NamedTuple):
    candidate: Candidate
    fitness: float  # over all the games that it played
    first_round: float  # over the games that everyone played, and so free of the luck that let it go on
    games: int
    objectives: tuple[float, ...] = ()


def entrants(count: int, rounds: int) -> list[int]:
    """How many of so many candidates play each round of a race for first place."""
    halves = (-(-count // 2**done) for done in range(1, rounds))
    return [count, *(each for each in halves if each > 1)]


def race(
    problem: Problem,
    candidates: Iterable[Candidate],
    block: Block,
    rounds: int,
    keep: int = 1,
    progress: Callable[[float], None] = lambda done: None,
) -> list[Measured]:
    """Best first: who lasted longer ranks higher. `block` is the first round, and `keep` of them last."""
    running, out = list(dict.fromkeys(candidates)), list[Measured]()
    totals: dict[Candidate, Counts] = {}
    first: dict[Candidate, float] = {}
    ranked: list[Measured] = []
    for done in range(rounds if running and problem.is_noisy(running) else bool(running)):
        if done:
            stay = max(keep, -(-len(ranked) // 2))
            if stay < 2:
                break
            running, out = [each.candidate for each in ranked[:stay]], ranked[stay:] + out
            block = block._replace(games=range(block.games.stop, 2 * block.games.stop))
        progress(done / rounds)
        ranked = []
        for candidate, more in zip(running, problem.evaluate(running, block), strict=True):
            counts = totals[candidate] = totals[candidate] + more if done else more
            fitness = problem.score(candidate, counts)
            first.setdefault(candidate, fitness)
            games = problem.games(counts)
            ranked.append(Measured(candidate, fitness, first[candidate], games, problem.objectives(candidate)))
        ranked.sort(key=lambda each: -each.fitness)
    return ranked + out
