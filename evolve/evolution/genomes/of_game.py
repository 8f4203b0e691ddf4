"""The genome of a game that has genes of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from engine.errors import UserError
from evolve.evolution.genomes.base import Genome
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.persona_file import Player
from evolve.games.ranges import read_values, stored_values
from evolve.search.space import Candidate, Gene, Space

# The genomes that only a game from its rules has, and what its class needs for each.
OF_RULES = {"weighted": "a method feature_<name>(player)", "evolved": "`genes` and a method evolved(genes, random)"}


@dataclass(frozen=True)
class GameGenome(Genome):
    genes: dict[str, Any]  # the user's changes to the game's ranges
    game: Any = field(default=None, compare=False)  # a Game, which no config holds

    @cached_property
    def space(self) -> Space:
        if not (genes := self.game.genes_in(self.name)):
            raise UserError(f"{self.game.title} has no genes. {self.game.genes_advice}.")
        given, unknown = schema.take(self.genes, genes)
        for name in unknown:
            raise UserError(f"{self.game.title} has no gene {name}. {suggestion(name, genes)}")
        ranges = dict(genes) | {
            name: read_values(values, partial(self.game.gene_value, name), f"genome.genes.{name}")
            for name, values in given.items()
        }
        return Space(tuple(Gene(name, values, values) for name, values in ranges.items()))

    def _build(self, candidate: Candidate) -> Any:
        return self.game.with_genes(self.space.named(candidate))

    def genes_of(self, player: Player[Any]) -> Mapping[str, Any] | None:
        genes: Mapping[str, Any] | None = self.game.genes_of(player)
        return genes if genes and genes.keys() == {gene.name for gene in self.space.genes} else None

    def stored(self) -> dict[str, Any]:
        return {**schema.as_data(self), "genes": {gene.name: stored_values(gene.values) for gene in self.space.genes}}
