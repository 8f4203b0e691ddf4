"""Every number of the `expert` and `master` personas is a gene."""

from typing import Any, ClassVar

from engine.farkle.personas.base import Persona
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import Master
from evolve.files import schema


class _EveryNumber:
    """A list for 1 to 6 dice left, such as `bank_at`, has the genes `bank_at_1` to `bank_at_6`."""

    kind: ClassVar[type[Persona]]
    by_dice: ClassVar[tuple[str, ...]]

    def persona(self, genes: dict[str, Any]) -> Persona:
        rest = dict(genes)
        lists = {name: tuple(rest.pop(f"{name}_{dice}") for dice in range(1, 7)) for name in self.by_dice}
        return self.kind(**lists, **rest)

    def genes(self, persona: Persona) -> dict[str, Any] | None:
        if not isinstance(persona, self.kind):
            return None
        data: dict[str, Any] = schema.as_data(persona)
        return data | {f"{name}_{dice}": value for name in self.by_dice for dice, value in enumerate(data[name], 1)}


class ExpertGenome(_EveryNumber):
    kind, by_dice = Expert, ("bank_at", "dice_worth")


class MasterGenome(_EveryNumber):
    kind, by_dice = Master, ("bank_at", "slope", "dice_worth", "early", "margin")
