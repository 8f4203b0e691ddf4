"""The playing styles."""

from functools import lru_cache

from engine.farkle.personas.base import Persona
from engine.farkle.personas.classic import ComboHunter, Custom, Fixed, PointMaximizer, Random, RiskAverse
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import Master
from engine.farkle.personas.solved import MaxScore, Optimal
from engine.farkle.rules import Setup
from engine.farkle.style import Style
from engine.farkle.tables import compile_rules

# The kinds that a persona file may hold.
KINDS: dict[str, type[Persona]] = {
    kind.kind: kind
    for kind in (Custom, Expert, Master, Fixed, Random, RiskAverse, ComboHunter, PointMaximizer, Optimal, MaxScore)
}


def compile_persona(persona: Persona, setup: Setup) -> Style:
    # An optimal persona's tables are too large to keep alive in a cache.
    return _compile(persona, setup) if isinstance(persona, Optimal) else _cached(persona, setup)


def _compile(persona: Persona, setup: Setup) -> Style:
    style = persona.style(setup.rules, compile_rules(setup.rules).unit)
    return style._replace(endgame=style.endgame or (setup.endgame and persona.takes_endgame_sense))


_cached = lru_cache(maxsize=256)(_compile)
