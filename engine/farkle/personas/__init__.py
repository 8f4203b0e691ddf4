"""The playing styles."""

from functools import lru_cache

from engine.farkle.personas.answer import Answer
from engine.farkle.personas.base import Persona
from engine.farkle.personas.classic import ComboHunter, Custom, Fixed, PointMaximizer, Random, RiskAverse
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import Master
from engine.farkle.personas.solved import MaxScore, Optimal, Solved, style_of
from engine.farkle.rules import Setup
from engine.farkle.style import Style

# The kinds that a persona file may hold.
KINDS: dict[str, type[Persona]] = {
    kind.kind: kind
    for kind in (Custom, Expert, Master, Fixed, Random, RiskAverse, ComboHunter, PointMaximizer, Optimal, MaxScore)
} | {Answer.kind: Answer}


def compile_persona(persona: Persona, setup: Setup) -> Style:
    return style_of(persona, setup) if isinstance(persona, Solved) else _cached(persona, setup)


_cached = lru_cache(maxsize=256)(style_of)
