"""What a browser tab has chosen for a designer's game. Its class is the one that the lab was started with."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.evolution.champion import CHAMPION_FILE
from evolve.files.user_code import short_reference
from evolve.games.custom.base import ClassGame
from evolve.games.custom.rules import RulesGame
from evolve.games.registry import game_of
from evolve.lab.changes import Changes
from evolve.lab.memory import Memory
from evolve.lab.settings import Designed
from evolve.lab.tab_state import Lab
from evolve.settings.overrides import override, quote

_SEARCHES = ("mcts-10", "mcts-100", "mcts", "mcts-10000")


class Loaded(NamedTuple):
    """The class as its file is now, under the tab's settings. A bot goes by its `reference`."""

    game: ClassGame
    usual: str
    bots: dict[str, str]  # their labels

    @property
    def words(self) -> list[str]:
        """The game on a command line."""
        words = [f"game={short_reference(self.game.code)}"]
        for name, value in changed_settings(self.game).items():  # text such as `true` stays text
            words.append(f"game.{name}={quote(value)}" if isinstance(value, str) else override(f"game.{name}", value))
        return words


def changed_settings(game: ClassGame) -> dict[str, Any]:
    return {name: value for name, value in game.arguments().items() if value != game.defaults[name]}


def _champions(lab: Lab, game: ClassGame) -> dict[str, str]:
    found = {}
    for record in lab.archive.finished("evolve", "folders")[1]:
        if (record.result or {}).get("game") == game.name:
            with suppress(UserError):  # it has other genes than the class has now
                player = game.player(str(record.folder / CHAMPION_FILE), "champion")
                found[game.reference(player)] = f"{player.name} ({record.id[:8]})"
    return found


def load(lab: Lab, designed: Designed, values: Mapping[str, Any]) -> Loaded:
    """Read the class again, and try it with these settings."""
    game = game_of(replace(lab.settings, game={**values, "class": str(designed.game.code)}))
    assert isinstance(game, ClassGame)
    names = [game.usual_player, *game.bots]
    if isinstance(game, RulesGame):
        can_be_solved = game.seats == 2 and not game.prepared.is_hidden
        names = [*(x for x in names if x != "mcts" and (can_be_solved or x != "optimal")), *_SEARCHES]
    return Loaded(game, game.usual_player, {name: name for name in sorted(names)} | _champions(lab, game))


class GameTab:
    def __init__(self, lab: Lab, designed: Designed, memory: Memory) -> None:
        self.kept, self.keep, self.changed = memory.kept, memory.keep, Changes()
        named = {designed.game.reference(each): each.name for each in designed.players}
        named = {bot: name for bot, name in named.items() if bot not in designed.game.named}
        self.brought = memory.kept("game.brought", named)  # the bots of the command line and of uploads
        self.seats = memory.kept("game.seats", dict(enumerate(map(designed.game.reference, designed.players))))
        self.seed, self._is_compiled = lab.settings.fixed_seed, lab.settings.compile
        self.loaded: Loaded | None = None  # None while it is being loaded, or is refused
        self.refusal: str | None = None

    def show(self, loaded: Loaded | None, refusal: str | None = None) -> None:
        self.loaded, self.refusal = loaded, refusal
        self.changed.emit()

    @property
    def bots(self) -> dict[str, str]:
        return self.loaded.bots | self.brought.value if self.loaded else {}

    @property
    def players(self) -> list[str]:
        """The bot in each seat."""
        if not self.loaded:
            return []
        chosen = map(self.seats.value.get, range(self.loaded.game.seats))
        return [each if each and each in self.bots else self.loaded.usual for each in chosen]

    @property
    def words(self) -> list[str]:
        """The game and the seed on a command line."""
        assert self.loaded
        return [*self.loaded.words, *([] if self._is_compiled else ["compile=false"]), f"seed={self.seed}"]
