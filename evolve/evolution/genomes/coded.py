"""Farkle's genomes: how whole-number genes become a persona.

A genome is a class with `persona(genes)`. It may also have `genes(persona)`, which lets a search start from
persona files, and returns None for a persona that it cannot express. Its config file names the class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Self

from engine.errors import SettingError, UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas import KINDS
from engine.farkle.personas.base import Persona
from engine.farkle.rules import Rules
from engine.limits import Checked, Range
from evolve.evolution.genomes.base import Genome
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.user_code import UserCode, blaming
from evolve.games.farkle.genes import with_thresholds
from evolve.search.space import Candidate, Gene, Space, steps

_Whole = Annotated[int, Range(-(10**9), 10**9)]
_Step = Annotated[int, Range(1, 10**9)]


@dataclass(frozen=True)
class Bounds(Checked):
    low: _Whole
    high: _Whole
    step: _Step = 1
    grid: _Step | None = None
    grid_high: _Whole | None = None  # where a grid search ends, if not at `high`

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low > self.high:
            raise SettingError("low", f"{self.low} is above high, {self.high}")
        if (self.grid or self.step) % self.step:
            raise SettingError("grid", f"{self.grid} must be a multiple of step, {self.step}")
        if self.grid_high is not None and self.grid_high not in range(self.low, self.high + 1, self.step):
            raise SettingError("grid_high", f"{self.grid_high} must be a whole number of steps from low, up to high")

    def gene(self, name: str) -> Gene:
        grid = steps(self.low, self.high if self.grid_high is None else self.grid_high, self.grid or self.step)
        return Gene(name, steps(self.low, self.high, self.step), grid)


@dataclass(frozen=True)
class CodedGenome(Genome):
    can_widen = True
    code: str
    genes: dict[str, Bounds]
    fixed: dict[str, Any] = field(default_factory=dict)  # passed on beside the genes
    dice: DiceSet = field(default=(), compare=False)  # that its personas throw, which no genome's config holds
    rules: Rules | None = field(default=None, compare=False)  # that they play by

    @cached_property
    def space(self) -> Space:
        return Space(tuple(bounds.gene(name) for name, bounds in self.genes.items()))

    @cached_property
    def source(self) -> UserCode:
        return UserCode.named(self.code)

    def _build(self, candidate: Candidate) -> Persona:
        genes = self.space.named(candidate)
        with blaming([self.source]):
            try:
                made = self.source.load()().persona(self.fixed | genes)
            except UserError as error:
                raise UserError(f"genome.genes: {error}") from None
            except Exception as error:
                raise UserError(
                    f"genome: {self.source.name}.persona({genes}) failed: {type(error).__name__}: {error}"
                ) from None
        if type(made) not in KINDS.values():
            raise UserError(
                f"genome: {self.source.name}.persona must return a persona of one of the kinds {', '.join(KINDS)}"
            )
        # Through a file's reader, so that it is exactly what its file will hold.
        persona = schema.read(KINDS[made.kind], schema.as_data(made), "genome")
        return replace(persona, dice=self.dice) if self.dice else persona

    def genes_of(self, player: Player[Any]) -> Mapping[str, Any] | None:
        persona = with_thresholds(player.persona, self.rules) if self.rules else player.persona
        with blaming([self.source]):
            genes: Mapping[str, Any] | None = getattr(self.source.load()(), "genes", lambda _: None)(persona)
        return genes

    def holding(self, players: Sequence[Player[Any]], firm_bounds: Sequence[str]) -> Self:
        known, genes = list(filter(None, map(self.genes_of, players))), {}
        for name, bounds in self.genes.items():
            values, (low, high, step) = [each[name] for each in known], (bounds.low, bounds.high, bounds.step)
            if f"{name}.low" not in firm_bounds:
                low += step * ((min([low, *values]) - low) // step)
            if f"{name}.high" not in firm_bounds:
                high -= step * ((high - max([high, *values])) // step)
            genes[name] = replace(bounds, low=low, high=high)
        return replace(self, genes=genes)

    def stored(self) -> dict[str, Any]:
        data = schema.as_data(self)
        for bounds in (each for each in data["genes"].values() if each["grid_high"] is None):
            del bounds["grid_high"]
        return {**data, "code": self.code if self.source.source is None else str(self.source)}
