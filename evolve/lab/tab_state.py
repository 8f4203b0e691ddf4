"""What all browser tabs share, and what one of them has chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from nicegui import Event, ui

from engine.errors import UserError
from engine.farkle.die import ORDINARY, DiceSet
from engine.farkle.rules import Rules, Setup
from evolve.files.dice_lists import as_set
from evolve.files.persona_file import Player
from evolve.games.summary import MatchResult
from evolve.lab.archive import Archive, RunPages
from evolve.lab.changes import Changes
from evolve.lab.duels import DuelChoice
from evolve.lab.memory import Memory
from evolve.lab.messages import for_page
from evolve.lab.rule_sets import RuleSets, first_rule_sets
from evolve.lab.running import needs_solving
from evolve.lab.settings import CUSTOM, Entry, Lineup, Settings, add_entry
from evolve.settings.dice import SEAT_DICE, holding

# Whom dice are chosen for: a seat, or the name of a persona in the tournament.
Holder = int | str
EVERYONE = ""  # in the tournament


class Lab(NamedTuple):
    """All that tabs share."""

    settings: Settings
    lineup: Lineup
    archive: Archive
    run_pages: RunPages
    scratch: Path  # for large downloads; removed when the lab stops


def given(player: Player, dice: DiceSet | None) -> Player:
    """The player with the dice that were chosen for it. If none were, it keeps its own."""
    return player if dice is None else holding(player, dice)


def told_apart(names: Sequence[str]) -> list[str]:
    """The names at a table, of which no two are the same."""
    return [f"{name} (p{number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


@dataclass(frozen=True)
class Matchup:
    """All that the odds depend on. With a seed, it fixes every game."""

    setup: Setup
    entries: tuple[Entry, ...]  # one for each of the rules' players
    swap: bool
    dice: tuple[DiceSet | None, ...]  # chosen for each of them

    @property
    def players(self) -> list[Player]:
        return [given(entry.player, dice) for entry, dice in zip(self.entries, self.dice, strict=True)]

    @property
    def names(self) -> list[str]:
        return told_apart([each.name for each in self.entries])

    @property
    def needs_solving(self) -> bool:
        return needs_solving(self.players)

    @property
    def game(self) -> tuple[Rules, list[DiceSet]]:
        """All that a solution depends on."""
        return self.setup.rules, [each.persona.dice for each in self.players]


@dataclass(eq=False)
class _Choices:
    """The settings of a tab. Each is replaced whole, by `_remember`."""

    entries: dict[str, Entry]
    seats: Sequence[str]  # of the largest table so far
    sets: dict[Holder, DiceSet | None]
    rule_sets: RuleSets
    setup: Setup  # with the rules of `rule_sets`
    swap: bool
    seed: int


class TabState(_Choices):
    def __init__(self, settings: Settings, lineup: Lineup, memory: Memory) -> None:
        given, size = settings.given_dice, settings.rules.players
        dice: dict[Holder, DiceSet | None] = {
            seat: given.get(key, given.get("p2_dice") if seat else None) for seat, key in enumerate(SEAT_DICE[:size])
        }
        seats = [str(name or lineup.seats[1]) for name in lineup.seats[:size]]
        rule_sets, swap = first_rule_sets(settings.rules), settings.seats == "swap"
        first = _Choices(lineup.entries, seats, dice, rule_sets, settings.setup, swap, settings.fixed_seed)
        self.catalogue = settings.catalogue
        self.kept, self.keep = memory.kept, memory.keep
        self._choices = memory.kept("settings", first)
        super().__init__(**vars(self._choices.value))
        self.refusal: str | None = None  # why what is typed as the seed is refused; `seed` is then the last good one
        self.odds: dict[Matchup, MatchResult] = memory.kept("odds", {}).value  # the exact ones so far
        self.duel = memory.kept("duel.choice", DuelChoice(settings.duel))
        self._handed_over: Event[[str]] = Event()
        self.view_chosen: Event[[str]] = Event()
        self.changed = Changes()
        self.enlisted: Event[[]] = Event()
        self.odds_found: Event[[Matchup]] = Event()

    @property
    def players(self) -> list[str]:
        """The name of the entry in each seat of the rules."""
        return list(self.seats[: self.setup.rules.players])

    @property
    def matchup(self) -> Matchup:
        entries = tuple(self.entries[name] for name in self.players)
        return Matchup(self.setup, entries, self.swap, tuple(map(self.chosen_dice, range(len(entries)))))

    def chosen_dice(self, holder: Holder) -> DiceSet | None:
        """The set that was chosen, cut or filled to the number of dice in the rules.

        Without one of their own, a tournament's personas have that of everyone.
        """
        sets, count = self.sets, self.setup.rules.dice
        if (chosen := sets.get(holder)) is None and isinstance(holder, str):
            chosen = sets.get(EVERYONE)
        return chosen and as_set((*chosen, *[ORDINARY] * count)[:count])

    def own_dice(self, holder: Holder) -> DiceSet:
        """The dice that a holder's persona brings."""
        name = holder if isinstance(holder, str) else dict(enumerate(self.players)).get(holder)
        return self.entries[name].player.persona.dice if name else ()

    def dice(self, holder: Holder, own: DiceSet = ()) -> DiceSet:
        """The dice of a player who has brought its `own`."""
        return own if (chosen := self.chosen_dice(holder)) is None else chosen

    @property
    def custom(self) -> Player:
        return self.entries[CUSTOM].player

    def _remember(self, **choices: Any) -> None:
        self._choices.set(replace(self._choices.value, **choices))
        vars(self).update(choices)

    def _choose(self, **choices: Any) -> None:
        self._remember(**choices)
        self.changed.emit()

    def seat(self, player: int, name: str) -> None:
        self._choose(seats=[name if at == player else each for at, each in enumerate(self.seats)])

    def set_dice(self, holder: Holder, dice: DiceSet | None) -> None:
        self._choose(sets=self.sets | {holder: dice})

    def set_gene(self, gene: str, value: Any) -> None:
        player = replace(self.custom, persona=replace(self.custom.persona, **{gene: value}))
        self._choose(entries=self.entries | {CUSTOM: replace(self.entries[CUSTOM], player=player)})

    def change(self, *, swap: bool | None = None, **setup: Any) -> None:
        """Change whether seats swap, or fields of the setup."""
        self._choose(swap=self.swap if swap is None else swap, setup=replace(self.setup, **setup))

    def _play_by(self, rule_sets: RuleSets) -> None:
        """A seat that is new starts with the persona and the dice of player 2, and is its own from then on."""
        new = range(len(self.seats), rule_sets.rules.players)
        self._choose(
            rule_sets=rule_sets,
            setup=replace(self.setup, rules=rule_sets.rules),
            seats=[*self.seats, *(self.seats[1] for _ in new)],
            sets=self.sets | dict.fromkeys(new, self.sets.get(1)),
        )

    def set_rules(self, rules: Rules) -> None:
        """Play by rules from elsewhere, with their target and their number of players."""
        self._play_by(self.rule_sets.taking(rules))

    def edit_rules(self, rules: Rules) -> None:
        self._play_by(self.rule_sets.edited(rules))

    def _changed(self, rule_sets: RuleSets, **changes: Any) -> RuleSets:
        """If the rules refuse that, the viewer is told, and they stay as they are."""
        try:
            return rule_sets.edited(replace(rule_sets.rules, **changes))
        except UserError as error:
            ui.notify(for_page(error), type="warning", group="rules", badgeClass="hidden")
            return rule_sets

    def change_rules(self, **changes: Any) -> None:
        if any(getattr(self.setup.rules, key) != value for key, value in changes.items()):
            self._play_by(self._changed(self.rule_sets, **changes))

    def choose_rules(self, title: str) -> None:
        """Play by other rules on offer. The players stay, unless those are for a larger table of their own."""
        chosen = self.rule_sets.choosing(title)
        self._play_by(chosen if chosen.rules.players > 2 else self._changed(chosen, players=len(self.players)))

    def on_hand_over(self, view: str, begin: Callable[[], Any]) -> None:
        """Have a view begin anew when another has chosen what it is to show."""
        self._handed_over.subscribe(lambda to: begin() if to == view else None)

    def set_seed(self, seed: int | None, refusal: str | None = None) -> None:
        self.refusal = refusal
        self._choose(seed=self.seed if seed is None else seed)

    def _hand_over(self, view: str) -> None:
        self.view_chosen.emit(view)
        self._handed_over.emit(view)

    def choose_duel(self, choice: DuelChoice) -> None:
        """Open the Duel view at the deal of this duel."""
        self.duel.set(choice)
        self._hand_over("duel")

    def play_with(self, view: str, entry: Entry, setup: Setup, other_dice: DiceSet | None) -> None:
        """Open a view with an entry and its own dice, under these rules: as Play's opponent, or else as player 1."""
        (name,), seat = self.add_entries(entry), int(view == "play")
        dice = [other_dice if seat == 0 or at == 0 else None for at in range(len(self.seats))]
        self._choose(sets=self.sets | dict(enumerate(dice)) | {seat: None})
        self.seat(seat, name)
        self.set_rules(setup.rules)
        self.change(endgame=setup.endgame)
        self._hand_over(view)

    def add_entries(self, *entries: Entry) -> list[str]:
        """Offer these personas, and return their names. A resumed run's champion replaces the one from before."""
        before, offered = self.entries, dict(self.entries)
        names = [add_entry(offered, each) for each in entries]
        self._remember(entries=offered)
        if [each.label for each in offered.values()] != [each.label for each in before.values()]:
            self.enlisted.emit()
        if any(offered[name] != entry for name, entry in before.items()):
            self.changed.emit()
        return names
