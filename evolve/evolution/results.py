"""What `evolve` found. Each kind of search has a type, and `search` says which."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from engine.statistics import Estimate
from evolve.analysis.grade import SHARES, Grade
from evolve.games.ranges import is_number
from evolve.games.stated import StatedGame
from evolve.runs.results import Fields, Result, RunResult, inline, optional

SearchKind = Literal["pool", "self-play", "trade-off", "dice"]


@dataclass(frozen=True, kw_only=True)
class Matchup(Result):
    """The champion against one opponent."""

    name: str
    role: Literal["pool", "holdout"]
    weight: float
    win_share: Estimate
    exact_win_share: float | None
    games: int | None = None
    unfinished: float | None = None
    match_seed: int | None = None
    dice: str | None = optional()


@dataclass(frozen=True, kw_only=True)
class HeldOut(Result):
    holdout_win_share: Estimate
    holdout_exact_win_share: float | None


@dataclass(frozen=True, kw_only=True)
class Richer(Result):
    """What the richest genome's built-in persona wins against the same pool. That genome reaches at least this."""

    genome: str
    win_share: Estimate
    gain: Estimate


@dataclass(frozen=True, kw_only=True)
class Simplified(Result):
    """The champion with idle genes dropped and the others rounded, and the exact win share that this costs."""

    description: str
    loss: float  # below 0 for a gain

    @property
    def sentence(self) -> str:
        verb = "gains" if round(100 * self.loss, 2) < 0 else "costs"
        return f"Simplified, which {verb} {100 * abs(self.loss):.2f} points of win share: {self.description}"


@dataclass(frozen=True, kw_only=True)
class BoundHit(Result):
    """The champion gains at `value`, past the bound that `setting` moves."""

    gene: str
    side: Literal["low", "high"]
    bound: int
    value: int
    gain: float
    setting: str


@dataclass(frozen=True, kw_only=True)
class EvolveResult(RunResult):
    """Of a search against a given pool, and what the other kinds share with it."""

    search: SearchKind
    champion: Path
    description: str
    gist: str | None = optional()  # of a kind of champion that has too many genes to list
    genes: Fields
    win_share: Estimate
    exact_win_share: float | None
    held_out: HeldOut | None = inline(None)
    worst_win_share: float
    opponents: list[Matchup]
    seating: Literal["mixed"] | None = optional()  # if its pool shared tables
    richer: Richer | None = None
    simplified: Simplified | None = optional()
    at_bounds: list[str] = field(default_factory=list)
    bounds: list[BoundHit] | None = optional()  # None where they cannot be checked
    widened: list[str] = field(default_factory=list)
    genome: str
    algorithm: str
    generations: int
    stopped_by: str
    games: int
    seed: int
    stated: StatedGame = inline()
    grade: Grade | None = None
    _OWN_METRICS: ClassVar[tuple[str, ...]] = ()

    @property
    def metrics(self) -> dict[str, float | None]:
        """What MLflow shows of it."""
        metrics = {
            key: value for key, value in self.as_json().items() if "win_share" in key or key in self._OWN_METRICS
        }
        metrics |= {f"champion/{name}": value for name, value in self.genes.items() if is_number(value)}
        metrics["at_bounds"] = len(self.at_bounds)
        metrics |= {f"at_bounds/{each.gene}.{each.side}": each.gain for each in self.bounds or ()}
        metrics |= {f"against/{each.name}": each.win_share.value for each in self.opponents}
        metrics |= {f"exact_against/{each.name}": each.exact_win_share for each in self.opponents}
        return metrics | {f"grade/{name}": getattr(self.grade, name) for name in SHARES if self.grade}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "EvolveResult":
        return super(EvolveResult, _KINDS[data["search"]]).from_json(data)


@dataclass(frozen=True, kw_only=True)
class MixMember(Result):
    file: Path
    weight: float


@dataclass(frozen=True, kw_only=True)
class SelfPlayRound(Result):
    round: int
    generation: int
    answer: str
    gain: Estimate
    mix: str


@dataclass(frozen=True, kw_only=True)
class SelfPlayResult(EvolveResult):
    """Its pool is the last mix that was attacked, and its champion is the best answer to that mix that was found."""

    mix: list[MixMember]
    mix_file: Path
    rounds: list[SelfPlayRound]
    exploitability: Estimate
    exact_exploitability: float | None
    _OWN_METRICS = ("exploitability", "exploitability_low", "exploitability_high", "exact_exploitability")


@dataclass(frozen=True, kw_only=True)
class Placed(Result):
    """Where a player stands in a trade-off."""

    values: dict[str, float] = inline()
    win_share: Estimate

    def value(self, objective: str) -> float:
        return self.win_share.value if objective == "win_share" else self.values[objective]


@dataclass(frozen=True, kw_only=True)
class FrontMember(Placed):
    file: Path
    genes: Fields


@dataclass(frozen=True, kw_only=True)
class BuiltIn(Placed):
    name: str


@dataclass(frozen=True, kw_only=True)
class TradeOffResult(EvolveResult):
    front: list[FrontMember]  # the champion first
    objectives: dict[str, Literal["more", "less"]]  # which is better
    built_in: list[BuiltIn]
    dropped: int
    hypervolume_reference: dict[str, float]
    front_hypervolume: float
    _OWN_METRICS = ("front_hypervolume",)


@dataclass(frozen=True, kw_only=True)
class RankedSet(Result):
    rank: int
    dice: list[str]
    win_share: float
    mean_turn: float | None  # None: it has no bound
    farkle_chance: float
    estimate: float | None


@dataclass(frozen=True, kw_only=True)
class DiceResult(EvolveResult):
    dice: list[str]
    mean_turn: float | None
    farkle_chance: float
    sets: list[RankedSet]
    best_mean_turn_set: RankedSet
    sets_possible: int
    sets_screened: int
    sets_shortlisted: int
    sets_measured: int
    sentences: list[str] = field(default_factory=list)
    _OWN_METRICS = ("mean_turn", "farkle_chance", "sets_screened", "sets_measured")


_KINDS: dict[SearchKind, type[EvolveResult]] = {
    "pool": EvolveResult,
    "self-play": SelfPlayResult,
    "trade-off": TradeOffResult,
    "dice": DiceResult,
}
