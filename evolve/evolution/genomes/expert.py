"""Every number of the `expert` persona is a gene."""

from typing import Any

from engine.farkle.personas.base import Persona
from engine.farkle.personas.expert import Expert
from evolve.files import schema

_BY_DICE = ("bank_at", "dice_worth")


class ExpertGenome:
    def persona(self, genes: dict[str, Any]) -> Persona:
        rest = dict(genes)
        lists: dict[str, Any] = {name: tuple(rest.pop(f"{name}_{dice}") for dice in range(1, 7)) for name in _BY_DICE}
        return Expert(**lists, **rest)

    def genes(self, persona: Persona) -> dict[str, Any] | None:
        if not isinstance(persona, Expert):
            return None
        data: dict[str, Any] = schema.as_data(persona)
        return data | {f"{name}_{dice}": value for name in _BY_DICE for dice, value in enumerate(data[name], 1)}
