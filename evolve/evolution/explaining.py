"""A player as genes with ranges, so that it can be explained."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.errors import UserError
from engine.statistics import Estimate
from evolve.evolution.genomes import Genome, is_dice_genome, read_genome
from evolve.evolution.genomes.coded import CodedGenome
from evolve.evolution.genomes.of_game import OF_RULES
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.persona_file import Player
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.game import FarkleGame
from evolve.games.game import Game
from evolve.games.pool_play import PoolPlay
from evolve.matches.scheduler import Progress
from evolve.search.space import Candidate, Gene, Space
from evolve.settings.shipped import CONF, options
from evolve.stats.profiles import Profiler

# How the report and the lab measure a champion's profiles, so that both give the same ranges.
TOLERANCE, POINTS, GAMES, SEED = 0.001, 21, 20_000, 0
TRIES = 4  # values of each gene, about, until it is as simple as it can be
_STEPS = 100  # of a range of fractions that the user gives


class Subject(NamedTuple):
    genome: Genome
    values: Mapping[str, Any]  # the player's own
    space: Space  # the genes that are varied

    @property
    def own(self) -> Candidate:
        return tuple(self.values[gene.name] for gene in self.space.genes)

    def _whole(self, changes: Mapping[str, Any]) -> Candidate:
        return tuple(changes.get(gene.name, self.values[gene.name]) for gene in self.genome.space.genes)

    def player(self, candidate: Candidate) -> Player[Any]:
        return Player("a variant", self.genome.persona(self._whole(self.space.named(candidate))))

    def allows(self, name: str, value: Any) -> bool:
        return self.genome.allows(self._whole({name: value}))

    def profiler(self, against: PoolPlay, tolerance: float, reporter: Callable[[str], Progress]) -> Profiler:
        def measure(candidates: Sequence[Candidate], task: str) -> list[Estimate]:
            return against.shares(list(map(self.player, candidates)), reporter(task))

        return Profiler(self.space, self.own, measure, tolerance, any_whole_number=self.genome.can_widen)

    def simplest(
        self, pools: Sequence[PoolPlay], goals: Sequence[float], may_gain: bool = False
    ) -> tuple[Player[Any], float]:
        """Drop and round genes while it stays within the tolerance of its goal in each pool. Tell its greatest loss.

        One that gains more than the tolerance plays in another way, so it is no description of the player.
        """

        def margins(candidates: Sequence[Candidate], task: str) -> list[Estimate]:
            shares = np.array([pool.shares(list(map(self.player, candidates))) for pool in pools])[:, :, 0]
            gains = (shares.T - goals).min(axis=1)
            return list(map(Estimate.known, gains if may_gain else np.where(gains > TOLERANCE, -gains, gains)))

        profiler = Profiler(self.space, self.own, margins, TOLERANCE)
        found = profiler.simplest(-TOLERANCE)
        return self.player(found), -profiler.known[found].value


def _genomes(game: Game) -> Iterator[Genome]:
    """Yield the shipped genomes of the game."""
    for name in options("genome"):
        _, data = schema.take(read_yaml(CONF / "genome" / f"{name}.yaml"), ["defaults"])
        is_lacking = name in OF_RULES and name not in game.genomes
        if ("code" in data) == isinstance(game, FarkleGame) and not is_dice_genome(data) and not is_lacking:
            # What Hydra would fill in stays open. A player's own values replace all of them.
            fixed = {key: None if "${" in value else int(value) for key, value in data.get("fixed", {}).items()}
            yield read_genome({**data, "fixed": fixed} if fixed else data, game)


def _holding(subject: Subject, gene: Gene) -> Sequence[Any]:
    """Return a gene's usual values, with the player's own among them. A range grows by whole lengths of itself."""
    values, own = gene.values, subject.values[gene.name]
    if not (isinstance(values, range) and subject.genome.can_widen):
        return values if own in values else sorted({*values, own})
    low, high, length = values[0], values[-1], values[-1] - values[0]
    low, high = low + min((own - low) // length, 0) * length, high - min((high - own) // length, 0) * length
    low, high = (end if subject.allows(gene.name, end) else own for end in (low, high))
    return range(low, high + 1, values.step)


def _between(subject: Subject, name: str, usual: Sequence[Any], written: Sequence[Any]) -> Sequence[Any]:
    own, key = subject.values[name], f"ranges.{name}"
    ends = [schema.read_value(type(own), end, key) for end in written]
    if len(ends) != 2 or not ends[0] <= own <= ends[1] or ends[0] == ends[1]:
        raise UserError(f"{key}: give [low,high], with the persona's own {own} between them")
    if wrong := [end for end in ends if not subject.allows(name, end)]:
        raise UserError(f"{key}: no persona can have {name} {wrong[0]}")
    low, high, step = *ends, usual.step if isinstance(usual, range) else 1
    if isinstance(own, int):
        return range(low, high + 1, 1 if (high - low) % step else step)
    return [float(f"{low + (high - low) * place / _STEPS:.12g}") for place in range(_STEPS + 1)]


def subject_of(player: Player[Any], ranges: Mapping[str, Sequence[Any]], game: Game) -> Subject:
    """Express a player in the first shipped genome that can. `ranges` replace the usual ones."""
    for genome in _genomes(game):
        if (values := genome.genes_of(player)) is not None:
            break
    else:
        kind = f"of kind {player.persona.kind}, which" if hasattr(player.persona, "kind") else "a bot that"
        raise UserError(f"persona: {player.name} is {kind} has no genes. Name an evolved persona that has.")
    if isinstance(genome, CodedGenome):
        fixed = {key: values[key] for key in genome.fixed if key in values}
        genome = replace(genome, fixed=fixed, dice=player.persona.dice)
    subject = Subject(genome, values, genome.space)
    numbers = (gene for gene in genome.space.genes if gene.is_numeric and len(gene.values) > 1)
    genes = {gene.name: _holding(subject, gene) for gene in numbers}
    if not genes:
        raise UserError(f"persona: no gene of {player.name} is a number. `farkle compare` measures a few choices.")
    for name, ends in ranges.items():
        if name not in genes:
            raise UserError(f"ranges: {player.name} has no gene {name}. {suggestion(name, genes)}")
        genes[name] = _between(subject, name, genes[name], ends)
    return subject._replace(space=Space(tuple(Gene(name, own, own) for name, own in genes.items())))
