"""Personas play one game, at the pace that the viewer likes."""

from functools import partial
from typing import Any, NamedTuple

from engine.farkle.die import face_text
from engine.farkle.simulate.game import Throw
from evolve.games.summary import ALL_PLAYERS
from evolve.lab.board import Board
from evolve.lab.guard import Guard
from evolve.lab.live_game import GamePlan, LiveGame, Until
from evolve.lab.reproduce import matchup_line
from evolve.lab.tab_state import Lab, Matchup, TabState
from evolve.lab.widgets import (
    CommandLine,
    Notice,
    PlayButton,
    Slider,
    box,
    button,
    download_csv,
    game_number,
)
from evolve.lab.work import Work
from evolve.settings.dice import dice_columns, dice_fields
from evolve.settings.rules import run_columns


class _Watched(NamedTuple):
    """A game of a batch, as far as it has been played."""

    matchup: Matchup
    seed: int
    number: int
    throws: tuple[Throw, ...] = ()

    @property
    def plan(self) -> GamePlan:
        matchup, players = self.matchup, tuple(self.matchup.players)
        deal, starter = divmod(self.number - 1, len(players) if matchup.swap else 1)
        sets = tuple(each.persona.dice for each in players)
        return GamePlan(matchup.setup, players, tuple(matchup.names), sets, self.seed, deal, starter)


class WatchView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._settings, self._tab = lab.settings, tab
        self._kept = tab.kept("watch.game", _Watched(tab.matchup, tab.seed, 1))
        with box("toolbar"):
            set_up = button("Set up", "restart_alt", self._set_up)
            self._play_on = PlayButton(partial(self._advance, "throw"), lambda: 1 / (speed.value or 1))
            self._moves = [
                self._play_on.button,
                button("One turn", "skip_next", partial(self._play, "turn")),
                button("Whole game", "fast_forward", partial(self._play, "game")),
            ]
            speed = tab.keep("watch.speed", Slider("Throws a second", 1, 20, 1, 3))
            number = game_number("Game", self._kept.value.number, self._go_to)
            self._export = button("Export CSV", "download", self._download)
        self._guard = Guard(tab, number)
        self._guard.holds(set_up, *self._moves, self._export)
        self._work, self._stale = Work(), Notice()
        self._board, self._command = Board(), CommandLine()
        self._show(self._kept.value)
        tab.changed.follow(self._follow_settings)
        tab.on_hand_over("watch", self._set_up)

    def _show(self, watched: _Watched) -> None:
        self._play_on.pause()
        self._work.cancel()
        self._stale.show()
        self._kept.set(watched)
        self._live = LiveGame(watched.plan, watched.throws)
        self._work.problem.show(self._live.refusal)
        replay = watched.number if watched.number > 1 else None
        self._command.show(matchup_line("play", watched.matchup, seed=watched.seed, replay=replay))
        self._draw()

    def _go_to(self, number: int) -> None:
        self._show(_Watched(self._tab.matchup, self._tab.seed, number))

    def _set_up(self) -> None:
        self._go_to(self._kept.value.number)

    def _follow_settings(self) -> None:
        """Take up changed settings, unless the game has begun."""
        if self._kept.value[:2] == (self._tab.matchup, self._tab.seed):
            self._stale.show()
        elif self._live.throws:
            self._stale.show("This game keeps the settings that it began with. Press Set up to use the new ones.")
        else:
            self._set_up()

    def _draw(self) -> None:
        self._kept.set(self._kept.value._replace(throws=tuple(self._live.throws)))
        self._board.show(self._live)
        self._export.set_enabled(bool(self._live.throws))
        for each in self._moves:
            each.set_enabled(not (self._live.is_over or self._live.refusal))

    async def _advance(self, until: Until) -> bool:
        if self._guard.refuses:
            return False
        went_on = await self._work.run(partial(self._live.advance, until, self._settings.root))
        if self._export.is_deleted:
            return False
        self._draw()
        return bool(went_on) and not self._live.is_over

    async def _play(self, until: Until) -> None:
        self._play_on.pause()
        await self._advance(until)

    def _download(self) -> None:
        live, (matchup, seed, number, throws) = self._live, self._kept.value
        ends: dict[str, Any] = {key: player.name for key, player in zip(ALL_PLAYERS, matchup.players, strict=False)}
        sets = dice_columns(dice_fields(matchup.setup.rules, *live.plan.sets))
        ends |= {"game": number} | run_columns(matchup.setup, seed) | sets

        def row(throw: Throw) -> dict[str, Any]:
            ids, places = [die.id for die in throw.thrown], sorted(throw.places, key=throw.dice.__getitem__)
            kinds = {"thrown": ", ".join(ids), "set_aside": ", ".join(ids[place] for place in places)}
            return {
                "turn_number": throw.turn_number,
                "player": ALL_PLAYERS[live.player_in(throw.seat)],
                "dice": " ".join(map(face_text, throw.dice)),
                "kept": " ".join(map(face_text, throw.kept)),
                **{key: getattr(throw, key) for key in ("points", "turn", "action", "why")},
                **{f"{ALL_PLAYERS[at]}_score": score for at, score in enumerate(live.by_player(throw.scores))},
                **ends,
                **(kinds if sets else {}),
            }

        download_csv("throws.csv", map(row, throws), self._settings.csv)
