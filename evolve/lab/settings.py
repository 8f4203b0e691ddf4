"""What the lab is started with, and the personas on offer. The defaults and explanations are in `conf/lab.yaml`."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from evolve.files import schema
from evolve.files.persona_file import Player, player_from, player_in_file
from evolve.files.text import decode
from evolve.files.write import file_name
from evolve.files.yaml_data import parse, read_yaml
from evolve.games.custom.base import ClassGame
from evolve.games.farkle.game import FarkleGame
from evolve.games.seating import Seating
from evolve.games.summary import ALL_PLAYERS
from evolve.runtime.ports import Port
from evolve.settings.common import Games
from evolve.settings.players import Roster
from evolve.settings.recorded import Seeded
from evolve.settings.shipped import CONF

CUSTOM = "custom"
_LONGEST_NAME = 60


@dataclass(frozen=True, kw_only=True)
class Settings(Seeded, Seating):
    port: Port | None
    host: str
    games: Games
    duel: str


@dataclass(frozen=True)
class Entry:
    player: Player
    # What names it on a command line: a built-in's name or a class. Any other is written out, since files change.
    reference: str | None = None
    source: str = field(default="", compare=False)  # shown beside its name
    run_id: str | None = None  # of the tracked run that evolved it
    champion_of: str | None = None  # the id of a run, tracked or not, whose next champion takes its place

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def label(self) -> str:
        return f"{self.name} ({self.source})" if self.source else self.name


class Lineup(NamedTuple):
    """The entries by name, and the name of whoever is given for each seat."""

    entries: dict[str, Entry]
    seats: tuple[str | None, ...]


class Designed(NamedTuple):
    """A designer's game, and the bot in each of its seats."""

    game: ClassGame
    players: list[Player[Any]]


def add_entry(entries: dict[str, Entry], entry: Entry) -> str:
    """Add an entry, and return the name that it goes by. A namesake that plays differently gets a number."""
    if entry.champion_of:
        for name, earlier in entries.items():
            if earlier.champion_of == entry.champion_of:
                entries[name] = replace(entry, player=replace(entry.player, name=name))
                return name
    # Names are compared as a command line will have them, where they must differ too.
    taken = {file_name(name).casefold(): each for name, each in entries.items()}
    name, number = entry.name[:_LONGEST_NAME], 1
    while namesake := taken.get(file_name(name).casefold()):
        if namesake.name == name != CUSTOM and namesake.player.persona == entry.player.persona:
            return name
        number += 1
        name = f"{entry.name[: _LONGEST_NAME - 10]} {number}"
    entries[name] = replace(entry, player=replace(entry.player, name=name))
    return name


@cache
def shipped_personas() -> dict[str, Persona]:
    personas: dict[str, Any] = read_yaml(CONF / "common" / "personas.yaml")["personas"]
    return {name: player_from(data, name).persona for name, data in personas.items()}


def first_lineup(settings: Settings) -> Lineup:
    roster, shipped = Roster(settings), shipped_personas()
    entries = {CUSTOM: Entry(roster.named[CUSTOM], CUSTOM, "the sliders")}
    for name, player in roster.named.items():
        entries.setdefault(name, Entry(player, name if shipped.get(name) == player.persona else None))
    seats: dict[str, str | None] = dict.fromkeys(ALL_PLAYERS)
    (game := FarkleGame(settings, settings.root)).check(settings.players(game))
    for key in ALL_PLAYERS:
        if (given := getattr(settings, key)) is not None:
            player = roster.read(given, key)  # without the seat's dice, which a tab keeps apart
            entry = Entry(player, given if isinstance(given, str) and isinstance(player.persona, Scripted) else None)
            seats[key] = player.name if roster.named.get(player.name) == player else add_entry(entries, entry)
    return Lineup(entries, tuple(seats.values()))


def uploaded(name: str, content: bytes) -> Entry:
    """Read an uploaded persona file as data alone: it can name no class and no other file."""
    name = schema.label(name)
    return Entry(player_in_file(parse(decode(content, name), name), PurePath(name)), source="uploaded")
