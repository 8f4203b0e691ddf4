"""Farkle's rules as flat settings, each with a single value, for `balance` to change."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.farkle.patterns import FACES
from engine.farkle.rules import Rules
from engine.limits import field_types


def rule_values(rules: Rules) -> dict[str, Any]:
    """The settings that a space may free, each with a single value: a list of six is `melds.aaa.1` and so on."""
    own = {name: getattr(rules, name) for name in field_types(Rules) if name not in ("name", "players", "patterns")}
    own["instant_win"] = "+".join(rules.instant_win) or None
    for pattern, worth in rules.patterns.items():
        if isinstance(worth, tuple):
            own |= {f"melds.{pattern}.{face}": points for face, points in zip(FACES, worth, strict=True)}
        else:
            own[f"melds.{pattern}"] = worth
    return own


def changed_rules(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """The rules with some of those values changed. A pattern whose value is None is left out."""
    plain: dict[str, Any] = {}
    patterns: dict[str, Any] = dict(rules.patterns)
    for name, value in changes.items():
        match name.split("."):
            case ["melds", pattern]:
                patterns[pattern] = value
            case ["melds", pattern, face]:
                patterns[pattern] = (*patterns[pattern][: int(face) - 1], value, *patterns[pattern][int(face) :])
            case ["instant_win"]:
                plain[name] = tuple(value.split("+")) if value else ()
            case _:
                plain[name] = value
    return replace(rules, **plain, patterns={key: worth for key, worth in patterns.items() if worth is not None})
