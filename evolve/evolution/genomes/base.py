"""What a search needs of a genome."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

from engine.errors import UserError
from engine.limits import Checked
from evolve.files.persona_file import Player
from evolve.files.user_code import CodeError
from evolve.search.loop import Generations, Population
from evolve.search.space import Candidate, Point, Space
from evolve.settings.common import Games

USUAL_GAMES = 1000  # of a genome without a number of its own, if the game can afford them


@dataclass(frozen=True)
class Genome(Checked, ABC):
    name: str
    generations: Generations
    population: Population
    games: Games | None  # None: as many as the game affords
    can_widen: ClassVar[bool] = False  # whether values past its bounds are safe to try

    @property
    @abstractmethod
    def space(self) -> Space: ...

    @abstractmethod
    def _build(self, candidate: Candidate) -> Any: ...

    @abstractmethod
    def genes_of(self, player: Player[Any]) -> Mapping[str, Any] | None:
        """The genes that make this player, if any do."""

    @abstractmethod
    def stored(self) -> dict[str, Any]:
        """The config that makes this genome again."""

    def origin(self, player: Player[Any]) -> dict[str, Any]:
        """What an evolved player's file says of its origin, besides the job's settings."""
        return {}

    @cached_property
    def persona(self) -> Callable[[Candidate], Any]:
        return lru_cache(maxsize=1024)(self._build)

    def allows(self, candidate: Candidate) -> bool:
        try:
            self.persona(candidate)
        except CodeError:
            raise
        except UserError:
            return False
        return True

    def holding(self, players: Sequence[Player[Any]], firm_bounds: Sequence[str]) -> Self:
        """The genome with its other bounds moved out to these players, whose own search may have passed them."""
        return self

    def point(self, player: Player[Any]) -> Point:
        """Where a search that starts from this player begins."""
        if (genes := self.genes_of(player)) is None:
            kind = f"of kind {player.persona.kind}" if hasattr(player.persona, "kind") else "a bot without genes"
            raise UserError(f"start: {player.name} is {kind}, which genome={self.name} cannot express")
        for gene in self.space.genes:
            name, values = gene.name, gene.values
            if not (values[0] <= genes[name] <= values[-1] if gene.is_numeric else genes[name] in values):
                raise UserError(
                    f"start: {player.name} has {name} {genes[name]}, outside {values[0]} to {values[-1]}. "
                    f"Widen genome.genes.{name}."
                )
        return self.space.encode(genes)
