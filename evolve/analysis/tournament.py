"""Everyone against everyone, over all seats: the result of `tournament`."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.analysis.pool_result import PoolResult
from evolve.runs.results import Fields, Result, optional
from evolve.stats.equilibrium import MOST_CYCLES, NO_GUARANTEE

SHARED_TABLES = "Against one other, a share is the row's part of what the two win where both sit, so 50 is level."
_NO_GAIN = 0.00005  # rounds to none in a sentence


class Played(NamedTuple):
    """What the games gave. All that is listed by entrant is in `order`, which has their numbers, best first."""

    order: list[int]
    means: list[Estimate]
    ranks: list[int]
    matrix: list[list[float | None]]
    errors: list[list[float]]  # the standard errors of the matrix
    mix: list[float]  # the equilibrium
    against_mix: list[float]
    unfinished: float
    pairs: list[Fields]
    tables: list[Fields] | None = None


@dataclass(frozen=True, kw_only=True)
class Standing(Result):
    rank: int
    name: str
    win_share: Estimate
    weight: float
    dice: str | None = optional()
    equilibrium: float | None = optional()  # its weight in that mix
    vs_equilibrium: float | None = optional()


@dataclass(frozen=True, kw_only=True)
class Tournament(PoolResult):
    """The first release stored no `names`, `equilibrium` or `cycles`."""

    standings: list[Standing]  # best first
    matrix: list[list[float | None]]  # each row's win share against each column, in the order of the standings
    table_count: int | None = optional()  # at tables of more than two, where a cell is the row's part of the two's wins
    names: list[str] | None = optional()
    equilibrium: dict[str, float] | None = optional()
    cycles: list[list[str]] | None = optional()
    beats_all: str | None = None
    unfinished: float
    heat_map: Path | None = optional()
    pairs: list[Fields] | None = optional()  # each match's summary, which `save` moves into pairs.csv
    tables: list[Fields] | None = optional()  # likewise for tables.csv

    def _mix_sentence(self, mix: dict[str, float]) -> str:
        used = sorted((name for name in mix if mix[name]), key=lambda name: -mix[name])
        parts = ", ".join(f"{mix[name]:.1%} {name}" for name in used)
        if self.table_count:
            best = max(self.standings, key=lambda each: each.vs_equilibrium or 0)
            most, even = best.vs_equilibrium or 0, self.game.even_share or 0
            if most - even > _NO_GAIN:
                return f"No equilibrium was found. The nearest is {parts}, at whose tables {best.name} won {most:.2%}."
            table = f"a table of {used[0]}" if len(used) == 1 else f"tables drawn from {parts}"
            return f"As measured, no entrant wins more than the even share at {table}, so that is an equilibrium."
        if len(used) == 1 and (self.exact or self.beats_all):
            return f"Nobody beats {used[0]}, so it alone is the equilibrium."
        if self.exact:
            return f"The equilibrium, a mix that nobody beats, is {parts}."
        return f"The measured shares give the equilibrium {parts}, but other games may give another."

    def _cycles_sentence(self) -> str:
        if not (found := self.cycles):
            return f"There is no cycle of three{'' if self.exact else ' beyond sampling error'}."
        count = f"{MOST_CYCLES} or more" if len(found) == MOST_CYCLES else len(found)
        opening = "There is one cycle" if len(found) == 1 else f"There are {count} cycles, of which the clearest is"
        return f"{opening}: {' beats '.join([*found[0], found[0][0]])}."

    @property
    def equilibrium_sentences(self) -> list[str]:
        """What the equilibrium is, and what the cycles are."""
        if not self.equilibrium:
            return []
        limits = [NO_GUARANTEE] if self.table_count else []
        return [self._mix_sentence(self.equilibrium), *limits, self._cycles_sentence()]
