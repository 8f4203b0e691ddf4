"""A persona as the kernels take it."""

from functools import lru_cache

from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona
from engine.farkle.personas.solved import Solved
from engine.farkle.rules import Setup
from engine.farkle.simulate.rolls import rolls_of
from engine.farkle.simulate.roster import Packed, pack
from engine.farkle.tables import compile_rules


def _pack(persona: Persona, setup: Setup) -> Packed:
    rules, dice = setup.rules, persona.dice
    return pack(compile_rules(rules, dice), rolls_of(rules, dice), compile_persona(persona, setup))


# Enough for a usual population and its pool. Each expert's memory takes some megabytes.
_cached = lru_cache(maxsize=48)(_pack)


def packed(persona: Persona, setup: Setup) -> Packed:
    # A solved persona's tables are too large to keep alive in a cache.
    return (_pack if Solved in type(persona).__mro__ else _cached)(persona, setup)
