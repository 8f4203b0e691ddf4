"""Genomes: how whole-number genes become a persona.

A genome is a class with `persona(genes)`. It may also have `genes(persona)`, which lets a search start from
persona files, and returns None for a persona that it cannot express. Its config file names the class.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any

from engine.errors import SettingError, UserError
from engine.farkle.personas import KINDS
from engine.farkle.personas.base import Persona
from engine.limits import Checked, Range
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.user_code import UserCode
from evolve.search.loop import Generations, Population
from evolve.search.space import Candidate, Gene, Point, Space
from evolve.settings.common import Games

_Whole = Annotated[int, Range(-(10**9), 10**9)]
_Step = Annotated[int, Range(1, 10**9)]


@dataclass(frozen=True)
class Bounds(Checked):
    low: _Whole
    high: _Whole
    step: _Step = 1
    grid: _Step | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low > self.high:
            raise SettingError("low", f"{self.low} is above high, {self.high}")
        if (self.grid or self.step) % self.step:
            raise SettingError("grid", f"{self.grid} must be a multiple of step, {self.step}")

    def gene(self, name: str) -> Gene:
        return Gene(name, *(range(self.low, self.high + 1, step or self.step) for step in (self.step, self.grid)))


@dataclass(frozen=True)
class Genome(Checked):
    name: str
    code: str
    generations: Generations
    population: Population
    games: Games
    genes: dict[str, Bounds]
    fixed: dict[str, Any] = field(default_factory=dict)  # passed on beside the genes

    @cached_property
    def space(self) -> Space:
        return Space(tuple(bounds.gene(name) for name, bounds in self.genes.items()))

    @cached_property
    def source(self) -> UserCode:
        return UserCode.named(self.code)

    @cached_property
    def persona(self) -> Callable[[Candidate], Persona]:
        return lru_cache(maxsize=1024)(self._build)

    def _build(self, candidate: Candidate) -> Persona:
        genes = self.space.named(candidate)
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
        return schema.read(KINDS[made.kind], schema.as_data(made), "genome")

    def check(self) -> None:
        if not self.genes:
            raise UserError("genome.genes is empty; give each gene as name: {low: 0, high: 100}")
        for corner in (0.0, 1.0):
            self.persona(self.space.decode([corner] * len(self.genes)))

    def point(self, player: Player) -> Point:
        """Where a search that starts from this player begins."""
        genes: Mapping[str, int] | None = getattr(self.source.load()(), "genes", lambda _: None)(player.persona)
        if genes is None:
            raise UserError(
                f"start: {player.name} is of kind {player.persona.kind}, which genome={self.name} cannot express"
            )
        for name, bounds in self.genes.items():
            if not bounds.low <= genes[name] <= bounds.high:
                raise UserError(
                    f"start: {player.name} has {name} {genes[name]}, outside {bounds.low} to {bounds.high}. "
                    f"Widen genome.genes.{name}.low or .high."
                )
        return self.space.encode(genes)
