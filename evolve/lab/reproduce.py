"""The command line that gives what a view shows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from engine.farkle.die import DiceSet, whole_set
from engine.farkle.rules import Rules, Setup
from evolve.files import schema
from evolve.files.catalogue import shipped
from evolve.files.dice_lists import written_out
from evolve.files.write import file_name
from evolve.games.summary import ALL_PLAYERS
from evolve.lab.lines import Line
from evolve.lab.settings import CUSTOM, Entry
from evolve.lab.tab_state import Matchup, given
from evolve.settings.dice import SEAT_DICE
from evolve.settings.overrides import override
from evolve.settings.players import stored
from evolve.settings.rules import rules_words, setup_fields


def reference(entry: Entry) -> Any:
    """Name a persona on a command line. One from a file is written out, since the file may change or be unknown."""
    written = {key: value for key, value in stored(entry.player).items() if key != "origin"}
    if set(entry.player.persona.dice) <= set(shipped().dice):
        written.pop("catalogue", None)
    return entry.reference or written | {"name": file_name(entry.name)}


def _written(dice: DiceSet) -> Any:
    """A set in its shortest form. It keeps its order, on which the throws of a seed depend."""
    if not set(dice) <= set(shipped().dice):
        return written_out(dice)
    counts = Counter(ids := [die.id for die in dice])
    return dict(counts) if list(counts.elements()) == ids else ids


def dice_words(rules: Rules, *sets: DiceSet | None) -> list[str]:
    """The settings `p1_dice`, `p2_dice` and so on. None is left out, and so is a later set that repeats the second."""
    return [
        override(SEAT_DICE[seat], _written(whole_set(dice, rules.dice)))
        for seat, dice in enumerate(sets)
        if dice is not None and (seat < 2 or dice != sets[1])
    ]


def limit_words(turn_limit: int) -> list[str]:
    return [] if turn_limit == Setup.turn_limit else [f"turn_limit={turn_limit}"]


def _farkle_line(
    command: str, settings: dict[str, Any], setup: Setup, entries: Sequence[Entry], dice: Sequence[DiceSet | None]
) -> Line:
    words = [*dice_words(setup.rules, *dice), *rules_words(setup_fields(setup)), *limit_words(setup.turn_limit)]
    custom: Any = next((schema.as_data(each.player.persona) for each in entries if each.reference == CUSTOM), {})
    genes = [f"custom.{gene}={value}" for gene, value in custom.items() if value is not None and gene != "dice"]
    return Line.of(command, settings, *words, *genes)


def matchup_line(command: str, matchup: Matchup, **settings: Any) -> Line:
    # Seats that are not named repeat p2.
    named = [each if seat < 2 or each != matchup.entries[1] else None for seat, each in enumerate(matchup.entries)]
    players = {key: reference(each) for key, each in zip(ALL_PLAYERS, named, strict=False) if each}
    players["seats"] = "swap" if matchup.swap else None
    dice = list(matchup.dice)
    if dice[1] is not None:  # which would go to later seats too
        dice[2:] = (each.persona.dice for each in matchup.players[2:])
    return _farkle_line(command, players | settings, matchup.setup, matchup.entries, dice)


def card_line(setup: Setup, entry: Entry, dice: Sequence[DiceSet | None] = ()) -> Line:
    return _farkle_line("card", {"persona": reference(entry)}, setup, [entry], dice)


def tournament_line(setup: Setup, entries: Sequence[Entry], dice: Sequence[DiceSet | None], **settings: Any) -> Line:
    """One set for everyone is a setting. Otherwise each member that was given dice is written out with them."""
    shared = dice[0] if len(set(dice)) == 1 else None
    if shared is None:
        entries = [
            entry if chosen is None else Entry(given(entry.player, chosen))
            for entry, chosen in zip(entries, dice, strict=True)
        ]
    members = [reference(each) for each in entries]
    return _farkle_line("tournament", {"pool.members": members} | settings, setup, entries, [None, shared])
