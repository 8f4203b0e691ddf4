"""What all browser tabs share, and what one of them has chosen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from nicegui import Event

from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Rules, Setup
from evolve.files.persona_file import Player
from evolve.games.farkle_summary import Summary
from evolve.lab.archive import Archive, RunPages
from evolve.lab.settings import CUSTOM, Entry, Lineup, Settings, add_entry
from evolve.settings.rules import preset
from evolve.settings.shipped import options


class Lab(NamedTuple):
    """All that tabs share."""

    settings: Settings
    lineup: Lineup
    archive: Archive
    run_pages: RunPages
    scratch: Path  # for large downloads; removed when the lab stops


@dataclass(frozen=True)
class Matchup:
    """All that the odds depend on. With a seed, it fixes every game."""

    setup: Setup
    entries: tuple[Entry, Entry]
    swap: bool

    @property
    def players(self) -> list[Player]:
        return [each.player for each in self.entries]

    @property
    def names(self) -> list[str]:
        """The players' names, which are never the same for both."""
        one, two = (each.name for each in self.entries)
        return [one, two] if one != two else [f"{one} (p1)", f"{two} (p2)"]

    @property
    def needs_solving(self) -> bool:
        return any(isinstance(each.persona, Optimal) for each in self.players)


class TabState:
    def __init__(self, settings: Settings, lineup: Lineup) -> None:
        self.entries, self.players = dict(lineup.entries), list(lineup.players)
        self.setup, self.swap, self.seed = settings.setup, False, settings.fixed_seed
        self.rule_sets: dict[str, Rules] = {name: preset(name) for name in options("rules")}
        own, shipped = settings.rules, self.rule_sets.get(settings.rules.name)
        is_preset = shipped is not None and own.differences(shipped) in ([], ["target"])
        self.rule_set = own.name if is_preset or shipped is None else f"{own.name} (changed)"
        self.rule_sets.setdefault(self.rule_set, own)
        self.odds: dict[Matchup, Summary] = {}  # those worked out so far
        self.duel = settings.duel
        self.duel_chosen: Event[[]] = Event()
        self.changed: Event[[]] = Event()
        self.enlisted: Event[[]] = Event()
        self.odds_found: Event[[]] = Event()

    @property
    def matchup(self) -> Matchup:
        return Matchup(self.setup, (self.entries[self.players[0]], self.entries[self.players[1]]), self.swap)

    @property
    def custom(self) -> Player:
        return self.entries[CUSTOM].player

    def seat(self, player: int, name: str) -> None:
        self.players[player] = name
        self.changed.emit()

    def set_gene(self, gene: str, value: Any) -> None:
        player = replace(self.custom, persona=replace(self.custom.persona, **{gene: value}))
        self.entries[CUSTOM] = replace(self.entries[CUSTOM], player=player)
        self.changed.emit()

    def change(self, *, swap: bool | None = None, seed: int | None = None, **setup: Any) -> None:
        """Change the seats, the seed or fields of the setup."""
        self.swap = self.swap if swap is None else swap
        self.seed = self.seed if seed is None else seed
        self.setup = replace(self.setup, **setup)
        self.changed.emit()

    def choose_duel(self, game: str) -> None:
        self.duel = game
        self.duel_chosen.emit()

    def add_entries(self, *entries: Entry) -> list[str]:
        names = [add_entry(self.entries, each) for each in entries]
        self.enlisted.emit()
        return names
