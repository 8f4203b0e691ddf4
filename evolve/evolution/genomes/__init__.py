"""Genomes: how genes become a player. Farkle's are classes that a config names, and other games bring their own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.errors import UserError
from engine.farkle.die import DiceSet
from evolve.evolution.genomes.base import Genome
from evolve.evolution.genomes.coded import CodedGenome
from evolve.evolution.genomes.of_game import OF_RULES, GameGenome
from evolve.files import schema
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.genes import genes_under
from evolve.games.game import Game

__all__ = ["Genome", "is_dice_genome", "read_genome"]


def is_dice_genome(config: Mapping[str, Any]) -> bool:
    return config.get("name") == "dice" and "code" not in config


def read_genome(config: Mapping[str, Any], game: Game, dice: DiceSet = ()) -> Genome:
    """`dice` are those that the personas of a Farkle genome throw."""
    if "code" in config and not isinstance(game, FarkleGame):
        raise UserError(f"genome={config.get('name')} makes Farkle personas. Leave it out for {game.title}.")
    if "code" not in config and (name := config.get("name")) in OF_RULES and name not in game.genomes:
        raise UserError(f"genome={name} is for a game from its rules whose class has {OF_RULES[name]}. Leave it out.")
    if isinstance(game, FarkleGame):
        if config.get("name") == "game" and "code" not in config:
            raise UserError("genome=game is for a game with genes of its own. For Farkle, use genome=classic.")
        if isinstance(config.get("genes"), Mapping):
            config = {**config, "genes": genes_under(config["genes"], game.setup.rules)}
        genome: Genome = replace(schema.read(CodedGenome, config, "genome"), dice=dice, rules=game.setup.rules)
    else:
        genome = replace(schema.read(GameGenome, config, "genome"), game=game)
        genome = replace(genome, name=next(iter(game.genomes), "game")) if genome.name == "game" else genome
    if not genome.space.genes:
        raise UserError("genome.genes is empty; give each gene as name: {low: 0, high: 100}")
    for corner in (0.0, 1.0):
        genome.persona(genome.space.decode([corner] * len(genome.space.genes)))
    return genome
