"""The genome of a game that has genes of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evolve.evolution.genomes.base import Genome
from evolve.files import schema
from evolve.files.persona_file import Entrant
from evolve.games.ranges import stored_values
from evolve.search.space import Candidate, Gene, Space


@dataclass(frozen=True)
class GameGenome(Genome):
    genes: dict[str, Any]  # the user's changes to the game's ranges
    arena: Any = field(default=None, compare=False)  # an Arena, which no config holds

    @cached_property
    def space(self) -> Space:
        return Space(tuple(Gene(name, values, values) for name, values in self.arena.gene_ranges(self.genes).items()))

    def _build(self, candidate: Candidate) -> Any:
        return self.arena.with_genes(self.space.named(candidate))

    def genes_of(self, player: Entrant) -> Mapping[str, Any] | None:
        genes: Mapping[str, Any] | None = self.arena.genes_of(player)
        return genes

    def stored(self) -> dict[str, Any]:
        return {**schema.as_data(self), "genes": {gene.name: stored_values(gene.values) for gene in self.space.genes}}
