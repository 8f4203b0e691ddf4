"""Watching games move by move: who is likely to win as a game goes on, and what each choice is worth.

A game supplies the record and the estimates, and what is read from them is the same for all games. An estimate from
playouts is noisy, and the gap between the best and the worst of several noisy moves is never 0. So one estimate picks
the two, and a second one measures their gap. Noise widens that as often as it reverses it, so a reversal counts as -1.
"""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.compiled import Floats
from engine.statistics import Estimate, mean_share, wilson
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally, histogram

FAVOURITE = 1.5  # times as likely to win as any other seat
LONG_SHOT = 0.5  # times an even share
DECIDED = 0.9  # the share from which a game is as good as won
STAKE = 0.05  # of win share, between the best and the worst move of a decision that matters
MOMENTS = range(0, 100, 10)  # percent of a game's turns
MOST_TURNS, MOST_DECISIONS = 100, 24  # that are looked at in one game
# What is measured of each game, and whether it is a share.
DRAMA = {"lead_changes": False, "comebacks": True, "decided_at": True, "choices": False, "decisions": False}
MATTER, USES, WORK = "decisions_that_matter", "uses", "work"
_EQUAL = 1e-7
_FAVOURITES = [f"favourite_{moment}" for moment in MOMENTS]


class Step(NamedTuple):
    seat: int
    moves: Sequence[Hashable]  # the kind of each legal move; several may be of one kind
    chosen: int
    position: Any  # whatever the spectator needs to find it again


class Use(NamedTuple):
    """Of one kind of move in one game, over the open decisions that offered it beside other kinds."""

    move: Hashable
    offered: int
    made: int  # or one that is exactly as good
    needed: int  # it was made, and clearly better than every other kind
    bettered: int  # it was not made, and another kind was clearly better
    kinds: int  # on offer, summed


def won_shares(winners: int, seats: int) -> Floats:
    """What each seat gets of a game. All share one that did not end."""
    bits = (winners or -1) >> np.arange(seats) & 1
    return np.asarray(bits / bits.sum())


def drama(shares: Floats, winners: int) -> dict[str, Any]:
    """From each seat's estimated share at the start of each turn."""
    turns, seats = shares.shape
    won, ranked = won_shares(winners, seats), np.sort(shares)
    favourites = shares.argmax(axis=1)[ranked[:, -1] >= FAVOURITE * ranked[:, -2]].tolist()
    is_won, own = winners.bit_count() == 1, shares[:, won.argmax()]
    found = {
        "lead_changes": np.count_nonzero(np.diff(favourites + [won.argmax()] * is_won)),
        "comebacks": bool(is_won and own.min() <= LONG_SHOT / seats),
        "decided_at": (1 + max(np.flatnonzero(own < DECIDED), default=-1)) / turns if is_won else 1.0,
    }
    moments = shares[turns * np.array(MOMENTS) // 100]
    ahead = moments >= moments.max(axis=1, keepdims=True) - _EQUAL
    return found | dict(zip(_FAVOURITES, (ahead @ won / ahead.sum(axis=1)).tolist(), strict=True))


# A decision has few moves, for which plain lists are far quicker than arrays.
def _matters(first: Sequence[float], second: Sequence[float]) -> int:
    gap = second[first.index(max(first))] - second[first.index(min(first))]
    return int(gap >= STAKE) - int(gap <= -STAKE)


def _leads(moves: Sequence[Hashable], worths: Sequence[float]) -> dict[Hashable, tuple[float, float]]:
    """By kind: the worth of its best move, and by how much that beats every other kind."""
    best: dict[Hashable, float] = {}
    for kind, worth in zip(moves, worths, strict=True):
        best[kind] = max(worth, best.get(kind, worth))
    *_, second, top = sorted(best.values())
    return {kind: (own, own - (second if own == top else top)) for kind, own in best.items()}


def _uses(step: Step, first: Sequence[float], second: Sequence[float], seats: int, is_exact: bool) -> Iterator[Use]:
    """From two estimates. In a game that is as good as won or lost, bots make any move."""
    most, least = max(first), min(first)
    if len(set(step.moves)) < 2 or not (most > 2 * (1 - DECIDED) / seats and least < DECIDED and most - least > _EQUAL):
        return
    clearly, leads = _EQUAL if is_exact else STAKE, _leads(step.moves, first)
    others = leads if is_exact else _leads(step.moves, second)
    for kind, (own, lead) in leads.items():
        is_made = kind == step.moves[step.chosen] or (is_exact and abs(own - first[step.chosen]) <= _EQUAL)
        both = lead, others[kind][1]
        needed, bettered = is_made and min(both) > clearly, not is_made and max(both) < -clearly
        yield Use(kind, 1, int(is_made), int(needed), int(bettered), len(leads))


def reading(tally: Tally, name: str) -> Estimate:
    """One figure of watched games."""
    if name.startswith("favourite_") or name == "decided_at":
        return mean_share(*zip(*sorted(tally.numbers[name].items()), strict=True))
    value, low, high = np.clip(tally.read(name)[:3], 0, 1 if name == MATTER else np.inf).tolist()
    return wilson(value, tally.games) if name == MATTER and low == high else Estimate(value, low, high)


class Spectator(Playable):
    """Plays matches whose seats are fixed, and measures `DRAMA`; if it `weighs_moves`, also `MATTER` and `USES`."""

    basis: str  # where its estimates come from, in words
    is_exact = False
    weighs_moves = True

    @abstractmethod
    def record(self, match: Match, number: int) -> tuple[list[Step], int]:
        """One game's moves, and its winners with a bit for each seat."""

    def records(self, match: Match) -> Iterator[tuple[list[Step], int]]:
        """Those of all its games. A game may make them more quickly together."""
        return (self.record(match, number) for number in match.games)

    @abstractmethod
    def shares(self, match: Match, number: int, steps: Sequence[Step]) -> Sequence[Sequence[float]]:
        """Each seat's win share before each of these moves, which start a turn."""

    @abstractmethod
    def worths(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> Sequence[Sequence[float]]:
        """The mover's win share after each legal move of these decisions. Each `luck` is an independent estimate."""

    @abstractmethod
    def step_cost(self, match: Match) -> float:
        """Roughly the microseconds that it takes to record one move."""

    @abstractmethod
    def estimate_cost(self, steps: Sequence[Step], of_moves: bool) -> float:
        """Roughly the microseconds of one estimate in this game: of a turn's shares, or of a decision's worths."""

    def words(self, moves: Sequence[Hashable]) -> list[str]:
        """These kinds of move, as a designer knows them."""
        return list(map(str, moves))

    def cost(self, match: Match) -> float:
        return 20_000

    def _weighed(self, match: Match, number: int, decisions: list[Step]) -> dict[str, Any]:
        first = self.worths(match, number, decisions, 0)
        second = first if self.is_exact else self.worths(match, number, decisions, 1)
        matter, uses = 0, defaultdict[Hashable, list[Any]](list)
        for step, *both in zip(decisions, first, second, strict=True):
            one, two = map(list, both)
            matter += _matters(one, two)
            for use in _uses(step, one, two, self.table_size, self.is_exact):
                uses[use.move].append(use[1:])
        summed = [Use(move, *map(sum, zip(*own, strict=True))) for move, own in uses.items()]
        return {MATTER: matter / max(len(decisions), 1), USES: summed}

    def _watch(self, match: Match, number: int, steps: list[Step], winners: int) -> dict[str, Any]:
        turns = [step for at, step in enumerate(steps) if not at or step.seat != steps[at - 1].seat]
        count = min(len(turns), MOST_TURNS)
        turns = [turns[len(turns) * at // count] for at in range(count)]
        shares = self.shares(match, number, turns) if turns else [won_shares(winners, self.table_size)]
        decisions = [step for step in steps if len(step.moves) > 1]
        found = drama(np.array(shares, float), winners) | {
            "choices": sum(len(step.moves) for step in decisions) / len(decisions) if decisions else 1.0,
            "decisions": len(decisions),
            WORK: len(steps) * self.step_cost(match) + count * self.estimate_cost(steps, False),
        }
        if self.weighs_moves:
            sample = sorted(np.random.default_rng(number).permutation(len(decisions))[:MOST_DECISIONS])
            found[WORK] += len(sample) * (2 - self.is_exact) * self.estimate_cost(steps, True)
            found |= self._weighed(match, number, [decisions[at] for at in sample])
        return found

    def play(self, match: Match) -> Columns:
        games = [self._watch(match, number, *own) for number, own in zip(match.games, self.records(match), strict=True)]
        columns = {name: np.array([each[name] for each in games]) for name in games[0] if name != USES}
        return columns | {USES: np.fromiter((use for each in games for use in each.get(USES, ())), object)}

    def tally(self, match: Match, columns: Columns) -> Tally:
        numbers = {name: Counter(each.tolist()) if name == USES else histogram(each) for name, each in columns.items()}
        return Tally(Counter({0: len(match.games)}), False, numbers, frozenset(["comebacks"]))
