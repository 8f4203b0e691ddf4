"""A Farkle persona as genes with ranges, so that it can be explained."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.statistics import Estimate
from evolve.analysis.profiles import Explanation
from evolve.evolution.genomes import Bounds, Genome
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.persona_file import Player
from evolve.files.yaml_data import read_yaml
from evolve.games.pool_play import PoolPlay
from evolve.matches.scheduler import Progress
from evolve.search.space import Candidate, changed
from evolve.settings.shipped import CONF

_GENOMES = ("classic", "expert")


class Subject(NamedTuple):
    genome: Genome
    own: Candidate

    def player(self, candidate: Candidate) -> Player:
        return Player("a variant", self.genome.persona(candidate))

    def allows(self, name: str, value: int) -> bool:
        try:
            self.genome.persona(changed(self.own, list(self.genome.genes).index(name), value))
        except UserError:
            return False
        return True

    def explanation(self, against: PoolPlay, tolerance: float, reporter: Callable[[str], Progress]) -> Explanation:
        def measure(candidates: Sequence[Candidate], task: str) -> list[Estimate]:
            return against.shares(list(map(self.player, candidates)), reporter(task))

        return Explanation(self.genome.space, self.own, measure, tolerance)


def _holding(subject: Subject, name: str, value: int) -> Bounds:
    """Return a gene's usual range, made longer by whole lengths of itself until the value lies in it."""
    bounds = subject.genome.genes[name]
    low, high, length = bounds.low, bounds.high, bounds.high - bounds.low
    low, high = low + min((value - low) // length, 0) * length, high - min((high - value) // length, 0) * length
    low, high = (end if subject.allows(name, end) else value for end in (low, high))
    return Bounds(low, high, bounds.step)


def subject_of(player: Player, ranges: Mapping[str, Sequence[int]]) -> Subject:
    """Express a persona in the first shipped genome that can. `ranges` replace the usual ones."""
    for name in _GENOMES:
        _, data = schema.take(read_yaml(CONF / "genome" / f"{name}.yaml"), ["defaults", "fixed"])
        genome = schema.read(Genome, data)
        values: dict[str, Any] | None = genome.source.load()().genes(player.persona)
        if values is not None:
            break
    else:
        raise UserError(
            f"persona: {player.name} is of kind {player.persona.kind}, which has no genes. Name a champion's file, or "
            "another persona of kind custom, fixed or expert."
        )
    genome = replace(genome, fixed={key: values[key] for key in ("lead_divisor",) if key in values})
    subject = Subject(genome, tuple(values[name] for name in genome.genes))
    genes = {name: _holding(subject, name, values[name]) for name in genome.genes}
    for name, ends in ranges.items():
        if name not in genes:
            raise UserError(f"ranges: {player.name} has no gene {name}. {suggestion(name, genes)}")
        if len(ends) != 2 or not ends[0] <= values[name] <= ends[1] or ends[0] == ends[1]:
            raise UserError(f"ranges.{name}: give [low,high], with the persona's own {values[name]} between them")
        if wrong := [end for end in ends if not subject.allows(name, end)]:
            raise UserError(f"ranges.{name}: no persona can have {name} {wrong[0]}")
        genes[name] = Bounds(ends[0], ends[1], 1 if (ends[1] - ends[0]) % genes[name].step else genes[name].step)
    return subject._replace(genome=replace(genome, genes=genes))
