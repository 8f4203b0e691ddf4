"""One player's genes against a pool: the result of `explain`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.statistics import Estimate
from evolve.analysis.pool_result import PoolResult
from evolve.runs.results import Fields, Result, optional
from evolve.settings.dice import dice_lines
from evolve.stats.differences import share_points
from evolve.stats.profiles import GeneEffect, PairMap, Profiles

_MOST_NAMED = 6


@dataclass(frozen=True, kw_only=True)
class Rounded(Result):
    """The roundest genes that lose less than the tolerance."""

    genes: Fields
    win_share: Estimate
    loss: Estimate
    file: Path | None = optional()


@dataclass(frozen=True, kw_only=True)
class Explanation(Profiles, PoolResult):
    persona: str
    description: str
    dice: str | None = optional()
    map: PairMap | None
    rounded: Rounded
    tolerance: float
    sentences: list[str]

    def own_dice_lines(self, name: str) -> list[str]:
        """A line that calls the player by this name, if it has loaded dice that the game's line does not state."""
        return dice_lines(self.game.as_json(), [{"name": name, "dice": self.dice}] if self.dice else [])

    @property
    def rounding_sentence(self) -> str:
        genes, loss = self.rounded.genes, self.rounded.loss
        if all(gene.value == genes[gene.name] for gene in self.genes):
            return "No rounder genes were found that lose less than the tolerance."
        values = ", ".join(f"{name} {value}" for name, value in genes.items())
        effect = f"{'lose' if loss.value >= 0 else 'gain'} {100 * abs(loss.value):.3f} points"
        error = f" (± {share_points(half)}, on fresh dice)" if (half := (loss.high - loss.low) / 2) else ""
        named = values if len(genes) <= _MOST_NAMED else "in the table"
        return f"The roundest genes found are {named}; they {effect}{error}."


def gene_cells(gene: GeneEffect) -> list[Any]:
    whole = f"{gene.range_low} to {gene.range_high}"
    return [gene.name, gene.value, whole, share_points(gene.importance), gene.flat_text, gene.best, gene.rounded]
