"""The genome whose genes are dice. The way to play a set is not evolved: it is the answer to the pool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.solve import check_solvable
from engine.farkle.personas.answer import Answer, Opponent
from engine.limits import Range
from evolve.evolution.dice.sets import SetSpace
from evolve.evolution.genomes.base import Genome
from evolve.files import schema
from evolve.files.dice_lists import as_set, dice_ids
from evolve.files.inventory import Inventory, read_inventory
from evolve.files.names import set_words
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.game import Game, check_players, check_two_seats
from evolve.search.space import Candidate, Point
from evolve.settings.common import Farkle, Games
from evolve.settings.pool import Member


@dataclass(frozen=True)
class DiceGenome(Genome):
    games: Games = 1  # it plays none
    shortlist: Annotated[int, Range(1, 10_000)] = 64
    leaders: Annotated[int, Range(1, 10_000)] = 10
    # No genome's config holds these.
    owned: Inventory = field(default_factory=dict, compare=False)
    size: int = field(default=6, compare=False)
    opponents: tuple[Opponent, ...] = field(default=(), compare=False)
    endgame: bool = field(default=True, compare=False)

    @cached_property
    def space(self) -> SetSpace:
        return SetSpace.of(self.owned, self.size)

    def answer(self, dice: DiceSet) -> Answer:
        return Answer(opponents=self.opponents, endgame=self.endgame, dice=as_set(dice))

    def _build(self, candidate: Candidate) -> Answer:
        return self.answer(self.space.dice(candidate))

    def genes_of(self, player: Player[Any]) -> Mapping[str, Any]:
        return self.space.named(dice_ids(player.persona.dice, self.size))

    def point(self, player: Player[Any]) -> Point:
        if (dice := player.persona.dice) and not self.space.holds(dice):
            raise UserError(f"start: the inventory lacks dice of {player.name} ({set_words(dice_ids(dice, 0))})")
        return self.space.encode(self.genes_of(player))

    def origin(self, player: Player[Any]) -> dict[str, Any]:
        return {"p1_dice": dice_ids(player.persona.dice, self.size)}

    def stored(self) -> dict[str, Any]:
        return dict(schema.as_data(self))


def dice_genome(
    config: Mapping[str, Any], inventory: Any, settings: Farkle, game: Game, pool: Sequence[Member]
) -> DiceGenome:
    """Without an `inventory`, every die is at hand as often as a set can hold it."""
    if not isinstance(game, FarkleGame):
        raise UserError(f"genome=dice chooses dice for Farkle. Leave it out for {game.title}.")
    check_two_seats(game, "genome=dice")
    catalogue, size = settings.catalogue, settings.rules.dice
    owned = dict.fromkeys(catalogue.dice, size) if inventory is None else read_inventory(inventory, catalogue)
    opponents = tuple(Opponent(player.persona, weight) for player, weight in pool)
    read = schema.read(DiceGenome, config, "genome")
    genome = replace(read, owned=owned, size=size, opponents=opponents, endgame=settings.endgame)
    try:
        check_players(game, (each.player for each in pool), "genome=dice")
        Answer(opponents=opponents)
        check_solvable(settings.rules, genome.space.most_varied())
    except UserError as error:
        raise UserError(f"genome=dice needs the exact answer to the pool. {error}") from None
    return genome
