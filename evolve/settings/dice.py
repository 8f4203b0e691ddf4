"""The settings that give each side its dice, and how results state them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from engine.errors import UserError
from engine.farkle.die import ORDINARY, DiceSet
from engine.farkle.rules import MOST_PLAYERS, Rules
from engine.limits import Checked
from evolve.files.catalogue import Catalogue, read_dice_file
from evolve.files.dice_lists import dice_ids, read_set, written_out
from evolve.files.names import set_words
from evolve.files.persona_file import Player
from evolve.files.schema import says_none
from evolve.files.text import user_path

SEAT_DICE = tuple(f"p{seat + 1}_dice" for seat in range(MOST_PLAYERS))  # settings, and fields of results


def catalogue_with(dice_file: str | None) -> Catalogue:
    return Catalogue(read_dice_file(user_path(dice_file)).dice if dice_file and not says_none(dice_file) else ())


@dataclass(frozen=True, kw_only=True)
class WithDice(Checked):
    """`p1_dice` is the set of whoever a command is about, and `p2_dice` that of everyone else."""

    rules: Rules
    p1_dice: Any = None
    p2_dice: Any = None
    dice_file: str | None = None

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue_with(self.dice_file)

    @cached_property
    def given_dice(self) -> dict[str, DiceSet]:
        """The sets that were given, checked."""
        catalogue, written = self.catalogue, {side: getattr(self, side, None) for side in SEAT_DICE}
        size = (self.rules.dice,)
        return {side: read_set(data, catalogue, side, size) for side, data in written.items() if data is not None}

    def dice_of(self, side: str, own: DiceSet = ()) -> DiceSet:
        """The dice of a player on this side, who has brought its `own`."""
        return self.given_dice.get(side, own)

    def with_dice(self, player: Player, side: str) -> Player:
        return holding(player, self.dice_of(side, player.persona.dice))

    def stored_dice(self) -> dict[str, Any]:
        """These settings written out, so that a stored job does not depend on files that may change."""
        given = {side: written_out(dice) or dice_ids((), self.rules.dice) for side, dice in self.given_dice.items()}
        return {"dice_file": None, **given}

    def stated_dice(self) -> dict[str, list[str]]:
        """The sets that were given, as fields of a result."""
        return {side: dice_ids(dice, self.rules.dice) for side, dice in self.given_dice.items()}

    def shared_dice(self, what: str) -> dict[str, Any]:
        """These settings for `what`, in which nobody has a side: either of them gives everyone that set."""
        if len(set(self.given_dice.values())) > 1:
            raise UserError(f"p1_dice and p2_dice differ, but in {what} nobody has a side. Give one of them.")
        written = self.p2_dice if self.p1_dice is None else self.p1_dice
        return {"p1_dice": written, "p2_dice": written}


def holding(player: Player, dice: DiceSet) -> Player:
    return player if dice == player.persona.dice else replace(player, persona=replace(player.persona, dice=dice))


def dice_fields(rules: Rules, *sets: DiceSet) -> dict[str, Any]:
    """The JSON fields `p1_dice`, `p2_dice` and so on. There are none if all dice are ordinary."""
    return {key: dice_ids(dice, rules.dice) for key, dice in zip(SEAT_DICE, sets, strict=False) if any(sets)}


def dice_columns(fields: Mapping[str, Any]) -> dict[str, str]:
    """The same as CSV columns."""
    return {key: set_words(fields[key]) for key in SEAT_DICE if fields.get(key)}


def own_dice(rules: Rules, players: Sequence[Player]) -> list[dict[str, str]]:
    """The column `dice` of each player's row. There is none if all dice are ordinary."""
    sets = [each.persona.dice for each in players]
    return [{"dice": set_words(dice_ids(dice, rules.dice))} if any(sets) else {} for dice in sets]


def dice_lines(fields: Mapping[str, Any], rows: Iterable[Mapping[str, Any]]) -> list[str]:
    """A line for each row's player with loaded dice that the result's `setup_line` does not state."""
    stated = dice_columns(fields).values()
    own = {row["name"]: row["dice"] for row in rows if "dice" in row and row["dice"] not in stated}
    return [f"{name} throws {dice}." for name, dice in own.items() if not re.fullmatch(rf"\d {ORDINARY.id}", dice)]


def stored_ids(stored: Iterable[Any]) -> list[str]:
    """The ids of a set that `stored_dice` wrote out."""
    return [each if isinstance(each, str) else each["id"] for each in stored]
