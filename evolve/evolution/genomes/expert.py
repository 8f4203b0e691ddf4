"""Every number of the `expert` and `master` personas is a gene."""

from typing import Any, ClassVar

from engine.farkle.personas.base import Persona
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import Master
from evolve.games.farkle.genes import as_genes, as_lists


class _EveryNumber:
    kind: ClassVar[type[Persona]]
    by_dice: ClassVar[tuple[str, ...]]

    def persona(self, genes: dict[str, Any]) -> Persona:
        return self.kind(**as_lists(genes, self.by_dice))

    def genes(self, persona: Persona) -> dict[str, Any] | None:
        return as_genes(persona, self.by_dice) if isinstance(persona, self.kind) else None


class ExpertGenome(_EveryNumber):
    kind, by_dice = Expert, ("bank_at", "dice_worth", "take_at")


class MasterGenome(_EveryNumber):
    kind, by_dice = Master, ("bank_at", "slope", "dice_worth", "early", "margin", "take_at")
