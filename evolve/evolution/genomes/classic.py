"""The three genes of the thesis model."""

from typing import Any

from engine.farkle.personas.base import Persona
from engine.farkle.personas.classic import Custom, Fixed
from evolve.files import schema


class Classic:
    def persona(self, genes: dict[str, Any]) -> Persona:
        return Custom(
            **genes | {"lead_divisor": schema.read_value(int | None, genes.get("lead_divisor"), "lead_divisor")}
        )

    def genes(self, persona: Persona) -> dict[str, Any] | None:
        return {"lead_modifier": 0, **schema.as_data(persona)} if type(persona) in (Custom, Fixed) else None
