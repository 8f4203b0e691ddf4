"""Two personas play one game, at the pace that the viewer likes."""

from functools import partial
from typing import Any

from engine.farkle.simulate.pairing import Pairing
from evolve.games.farkle import match_key
from evolve.games.farkle_summary import PLAYERS
from evolve.lab.board import Board
from evolve.lab.live_game import LiveGame, Until
from evolve.lab.reproduce import matchup_line
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import Command, Notice, PlayButton, WholeNumber, box, button, download_csv, icon_button, slider
from evolve.lab.work import Work
from evolve.output.terminal import dice_text
from evolve.settings.common import MOST_GAMES
from evolve.settings.rules import run_columns


class WatchView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._settings, self._tab = lab.settings, tab
        self._number = 1
        with box("toolbar"):
            button("Set up", "restart_alt", self._set_up)
            self._play_on = PlayButton(partial(self._advance, "throw"), lambda: 1 / (speed.value or 1))
            self._moves = [
                self._play_on.button,
                button("One turn", "skip_next", partial(self._play, "turn")),
                button("Whole game", "fast_forward", partial(self._play, "game")),
            ]
            speed = slider("Throws a second", 1, 20, 1, 3)
            with box("field-row game-number"):
                number = WholeNumber("Game", self._number, 1, MOST_GAMES, self._go_to)
                icon_button("Next game", "navigate_next", lambda: number.set(self._number + 1))
            self._export = button("Export CSV", "download", self._download)
        self._work, self._stale = Work(), Notice()
        self._board, self._command = Board(), Command()
        self._set_up()
        tab.changed.subscribe(self._follow_settings)
        tab.handed_over.subscribe(lambda view: self._set_up() if view == "watch" else None)

    def _set_up(self) -> None:
        self._play_on.pause()
        self._work.cancel()
        self._work.problem.show()
        self._stale.show()
        matchup, seed = self._started_with = self._tab.matchup, self._tab.seed
        one, two = matchup.players
        pairing = Pairing(matchup.setup, (one.persona, two.persona), matchup.swap, match_key(seed))
        game, swapped = pairing.game(self._number)
        self._live = LiveGame(game, swapped, matchup.players, matchup.names)
        self._command.show(matchup_line("play", matchup, seed=seed, replay=self._number if self._number > 1 else None))
        self._draw()

    def _follow_settings(self) -> None:
        """Take up changed settings, unless the game has begun."""
        if self._started_with == (self._tab.matchup, self._tab.seed):
            self._stale.show()
        elif self._live.throws:
            self._stale.show("This game keeps the settings that it began with. Press Set up to use the new ones.")
        else:
            self._set_up()

    def _go_to(self, number: int) -> None:
        self._number = number
        self._set_up()

    def _draw(self) -> None:
        self._board.show(self._live)
        self._export.set_enabled(bool(self._live.throws))
        for each in self._moves:
            each.set_enabled(not self._live.is_over)

    async def _advance(self, until: Until) -> bool:
        went_on = await self._work.run(partial(self._live.advance, until, self._settings.root))
        if self._export.is_deleted:
            return False
        self._draw()
        return bool(went_on) and not self._live.is_over

    async def _play(self, until: Until) -> None:
        self._play_on.pause()
        await self._advance(until)

    def _download(self) -> None:
        live, (matchup, seed) = self._live, self._started_with
        ends: dict[str, Any] = {key: player.name for key, player in zip(PLAYERS, matchup.players, strict=True)}
        ends |= {"game": self._number} | run_columns(matchup.setup, seed)
        rows = (
            {
                "turn_number": throw.turn_number,
                "player": PLAYERS[live.player_of(throw)],
                "dice": dice_text(throw.dice),
                "kept": dice_text(throw.kept),
                **{key: getattr(throw, key) for key in ("points", "turn", "action", "why")},
                **dict(zip(("p1_score", "p2_score"), live.by_player(throw.scores), strict=True)),
                **ends,
            }
            for throw in list(live.throws)
        )
        download_csv("throws.csv", rows, self._settings.csv)
