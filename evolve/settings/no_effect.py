"""Notes on settings that were given, but cannot change this job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.yaml_data import Text
from evolve.settings.common import Config
from evolve.settings.players import Roster
from evolve.settings.rules import preset

# Whether a condition holds, the patterns of the settings that then have no effect, and the condition in words.
Condition = tuple[Any, str, str]


class Effects(NamedTuple):
    """Where a command differs from the others in which of its settings have an effect."""

    idle: Callable[[Any], Iterable[Condition]] = lambda job: ()
    always: Sequence[str] = ()  # patterns of Farkle's settings that it uses, whatever their values or players


def _players(job: Any) -> Iterator[Player]:
    if isinstance(job, Player):
        yield job
    elif isinstance(job, list | tuple):
        for part in job:
            yield from _players(part)


def _from_files(config: Config, prefix: str = "") -> Iterator[str]:
    """The settings that a user's config file set. A genome's file describes it for every algorithm."""
    for key, value in config.items():
        if isinstance(value, dict) and key != "genome":
            yield from _from_files(value, f"{prefix}{key}.")
        elif isinstance(key, Text):
            yield prefix + key


def _conditions(job: Any, config: Config, given: list[str], is_farkle: bool) -> Iterator[Condition]:
    now, players = schema.flatten(schema.as_data(job.settings)), [each.persona for each in _players(job)]
    is_grid = "grid" in (now.get("algorithm.name"), now.get("search.name"))
    yield now.get("method") == "exact", "games", "with method=exact"
    yield now.get("fitness") == "exact", "games racing", "with fitness=exact"
    yield is_grid, "generations population racing stop.plateau", "in a grid search"
    yield not is_grid, "genome.genes.*.grid", "without algorithm=grid"
    yield not now.get("league"), "league_every league_size", "without league=true"
    yield not now.get("stop.plateau"), "stop.min_gain", "without stop.plateau"
    yield not now.get("start"), "algorithm.start_sigma", "without start"
    six = "rules.flat_six rules.full_straight rules.three_pairs rules.four_plus_pair rules.two_triples"
    yield now.get("rules.dice") == 5, six, "with five dice"
    yield "rules" in config and not now.get("rules.piggyback"), "genome.genes.take_at_*", "without rules.piggyback"
    yield now.get("replay"), "per_game cards", "when one game is told"
    yield not now.get("challenge"), "challengers.*", "without challenge=true"
    yield not is_farkle, "endgame turn_limit custom.* personas.* p?_dice dice_file", "without game=farkle"
    if {"compile", "exact"}.intersection(given) and not (
        getattr(job, "game", None) and "compiled" in job.game.fields()
    ):
        yield True, "compile", "without a game from its rules or a persona that is a Python class"
        yield not is_farkle, "exact", "without game=farkle or a game from its rules"
    if is_farkle and any(key.startswith(("custom.", "personas.")) for key in given):
        named = Roster(replace(job.settings, personas=config["personas"], custom=config["custom"])).named
        for name, player in named.items():
            keys = "custom.*" if name == "custom" else f"personas.{name} personas.{name}.*"
            plays = any(replace(each, dice=player.persona.dice) == player.persona for each in players)
            yield not plays, keys, f"since {name} does not play"


def _idle_rules(rules: Rules) -> Iterator[str]:
    for key in ("flat_four", "flat_five", "flat_six"):
        if rules.of_a_kind != "flat" and getattr(rules, key) != getattr(preset("default"), key):
            yield f"rules.{key} has no effect without rules.of_a_kind=flat."
    if 0 < rules.opening <= rules.min_bank and not rules.piggyback:
        yield "rules.opening has no effect unless it is above rules.min_bank."
    if rules.penalty_after != Rules.penalty_after and not rules.farkle_penalty:
        yield "rules.penalty_after has no effect without rules.farkle_penalty."
    if rules.score_floor is not None and rules.farkle_penalty in (0, "all"):
        yield "rules.score_floor has no effect unless rules.farkle_penalty is a number of points."


def _matches(key: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(key, each) for each in patterns)


def no_effect_notes(effects: Effects, job: Any, config: Config, typed: Iterable[str]) -> list[str]:
    """A note for each setting without effect. `typed` are those that the command line named."""
    given = list(dict.fromkeys([*typed, *_from_files(config)]))
    notes = list(_idle_rules(job.settings.rules)) if "rules" in config and "rules.*" not in effects.always else []
    is_farkle = "game" not in config or config["game"].get("farkle")
    given = [key for key in given if not (is_farkle and _matches(key, effects.always))]
    for holds, patterns, words in (*_conditions(job, config, given, is_farkle), *effects.idle(job)):
        notes += [f"{key} has no effect {words}." for key in given if holds and _matches(key, patterns.split())]
    return notes
