"""A persona's numbers as genes. A list for 1 to 6 dice left, such as `bank_at`, has `bank_at_1` to `bank_at_6`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.farkle.personas.base import Persona, Taker
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import TURNS, Master
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules, steps
from evolve.files import schema


def as_lists(genes: Mapping[str, Any], by_dice: Iterable[str]) -> dict[str, Any]:
    """The fields of a persona. A list that has no genes is left out."""
    rest = dict(genes)
    given = [name for name in by_dice if any(f"{name}_{dice}" in rest for dice in range(1, 7))]
    return {name: tuple(rest.pop(f"{name}_{dice}") for dice in range(1, 7)) for name in given} | rest


def as_genes(persona: Persona, by_dice: Iterable[str]) -> dict[str, Any]:
    data: dict[str, Any] = schema.as_data(persona)
    return data | {f"{name}_{dice}": value for name in by_dice for dice, value in enumerate(data[name] or (), 1)}


def genes_under(genes: Mapping[str, Any], rules: Rules) -> dict[str, Any]:
    """Those of a genome's config that count under these rules: one that `needs` a rule is left out without it."""
    found = {}
    for name, bounds in genes.items():
        head, rest = schema.take(bounds, ["needs"]) if isinstance(bounds, Mapping) else ({}, bounds)
        key = f"genome.genes.{name}.needs"
        if not head or getattr(
            rules, schema.read_choice(head["needs"], ("piggyback", "add_to_triple"), key, "no rule")
        ):
            found[name] = rest
    return found


def thresholds_text(persona: Persona, rules: Rules) -> str | None:
    """The turns at which an expert or a master banks, before the scores make it bolder or more careful."""
    if isinstance(persona, Expert):
        unit = compile_rules(rules).unit
        turns = [str(steps(points, unit) * unit) for points in persona.bank_at]
    elif isinstance(persona, Master):
        turns = [str(TURNS[banks.argmax()]) if banks.any() else "never" for banks in persona.gains.T <= 0]
    else:
        return None
    most = rules.bank_dice
    return f"{persona.kind}: base thresholds {'/'.join(turns[:most])} for 1 to {most} dice left"


def with_thresholds(persona: Persona, rules: Rules) -> Persona:
    """The same player, with the thresholds at which it takes over written out, so that they can be genes."""
    if not (rules.piggyback and isinstance(persona, Taker)) or persona.take_at:
        return persona
    return replace(persona, take_at=(*persona.take_over_at(rules), 0)[:6])
