"""Successive halving: after each round the better half goes on, and doubles the games that it has played."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from evolve.search.problem import Block, Counts, Problem
from evolve.search.space import Candidate


class Measured(NamedTuple):
    candidate: Candidate
    fitness: float  # over all the games that it played
    first_round: float  # over the games that everyone played, and so free of the luck that let it go on
    games: int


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
            ranked.append(Measured(candidate, fitness, first[candidate], problem.games(counts)))
        ranked.sort(key=lambda each: -each.fitness)
    return ranked + out
