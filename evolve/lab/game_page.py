"""The page of a lab that was started with a designer's game."""

from nicegui import Event, ui

from evolve.games.custom.rules import RulesGame
from evolve.lab.frame import Frame
from evolve.lab.game_sidebar import GameSidebar
from evolve.lab.game_tab import GameTab
from evolve.lab.settings import Designed
from evolve.lab.tab_state import Lab
from evolve.lab.views.game import GameView
from evolve.lab.views.playtest import PlaytestView
from evolve.lab.widgets import clear_mishap


class GamePage(Frame):
    def __init__(self, lab: Lab, designed: Designed, navigated: Event[str]) -> None:
        # A class with its own simulator asks nobody for a move.
        names = [*(["play"] if isinstance(designed.game, RulesGame) else []), "watch", "playtest"]
        super().__init__(designed.game.name, {name: name.capitalize() for name in names}, navigated)
        ui.page_title(designed.game.name)
        self._lab, self._tab = lab, GameTab(lab, designed, self.memory)
        self.above.set_visibility(False)
        with self.side:
            self._sidebar = GameSidebar(lab, designed, self._tab, self.fold)
        self._tab.changed.subscribe(clear_mishap)

    def build(self, name: str) -> None:
        if name == "playtest":
            PlaytestView(self._lab, self._tab)
        else:
            GameView(self._lab, self._tab, plays=name == "play")

    def arrange(self, name: str) -> None:
        self._tab.changed.view_shown.emit()
        self._sidebar.players.set_visibility(name != "playtest")
