"""The settings that the views of a designer's game share: those of its class, the bots and the seed."""

from functools import partial
from pathlib import Path, PurePath
from typing import Any

from nicegui import background_tasks, ui

from engine.errors import UserError
from evolve.files import schema
from evolve.files.text import decode
from evolve.files.yaml_data import parse
from evolve.games.custom.tuples import is_tuple
from evolve.lab import widgets
from evolve.lab.game_tab import GameTab, Loaded, changed_settings, load
from evolve.lab.pickers import file_button
from evolve.lab.run_picker import CHECK_SECONDS, saved_at
from evolve.lab.settings import Designed
from evolve.lab.tab_state import Lab
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.common import draw_seed
from evolve.settings.recorded import MOST_SEED


def _typed(value: Any) -> str | bool:
    return value if isinstance(value, bool) else str(list(value) if isinstance(value, tuple) else value)


class GameSidebar:
    def __init__(self, lab: Lab, designed: Designed, tab: GameTab, fold: widgets.Action) -> None:
        self._lab, self._designed, self._tab, self._game = lab, designed, tab, designed.game
        self._typed = tab.kept("game.typed", {key: _typed(x) for key, x in changed_settings(self._game).items()})
        with widgets.island(), widgets.button("Settings", "tune", fold).classes("fold").props("aria-label=Settings"):
            self._in_play = ui.label().classes("in-play")
        with widgets.box("group"):
            with widgets.box("group-head"):
                widgets.heading(self._game.name)
                widgets.quiet_button("Defaults", "restart_alt", self._reset)
            self._fields = widgets.island("game-settings")
        with widgets.box("group") as self.players:
            with widgets.box("group-head"):
                widgets.heading("Bots")
                widgets.quiet_button("Find champions", "refresh", self._load)
            self._seats, self._upload_problem = widgets.island("seats"), widgets.Mishap()
        with widgets.box("group"), widgets.box("field-row"):
            self._seed = widgets.WholeNumber("Seed", tab.seed, 0, MOST_SEED)
            widgets.icon_button("Draw a new seed", "casino", lambda: self._seed.set(draw_seed()))
        self._offer: object = None  # what the bots' pickers show
        self._work, self._notes = Work(), widgets.Notice()
        tab.keep("game.seed", self._seed.field)
        self._seed.changed.subscribe(self._load)
        self._draw_fields()
        self._load()
        ui.timer(CHECK_SECONDS, lambda: self._load() if self._saved != self._files_saved() else None)

    def _files_saved(self) -> list[int | None]:
        return [saved_at(Path(each)) for each in self._game.code.files]

    def _value(self, name: str, typed: str | bool) -> Any:
        written: Any = typed
        if isinstance(typed, str) and is_tuple(self._game.hints[name]):
            written = typed.strip("[]() ").replace(",", " ").split()
        elif isinstance(typed, str) and self._game.hints[name] is int:
            written = schema.ungrouped(typed) or None
        return self._game.value(name, written, name)

    def _refusal(self, name: str, typed: str | bool) -> str | None:
        try:
            self._value(name, typed)
        except UserError as error:
            return str(error)
        return None

    def _draw_fields(self) -> None:
        def use(name: str, event: Any) -> None:
            self._typed.set(self._typed.value | {name: event.value})
            self._load()

        with self._fields.clear():
            for name, default in self._game.defaults.items():
                typed, changed = self._typed.value.get(name, _typed(default)), partial(use, name)
                if isinstance(default, bool):
                    ui.switch(name, value=bool(typed), on_change=changed).props("dense")
                    continue
                field = ui.input(name, value=str(typed), on_change=changed, validation=partial(self._refusal, name))
                field.props(f"{widgets.FIELD} debounce=400 no-error-icon")
                field.classes("" if isinstance(default, int | float) else "whole-row")

    def _reset(self) -> None:
        self._typed.set({})
        self._draw_fields()
        self._load()

    def _load(self) -> None:
        self._work.cancel()
        self._saved, typed = self._files_saved(), self._typed.value
        refusals = [*(self._refusal(*each) for each in typed.items()), self._seed.refusal]
        self._tab.show(None, "\n".join(filter(None, refusals)) or None)
        if not self._tab.refusal and (seed := self._seed.value) is not None:
            self._tab.seed = seed
            background_tasks.create(self._adopt({name: self._value(name, each) for name, each in typed.items()}))

    def _loaded(self, values: dict[str, Any], watcher: Watcher) -> Loaded | UserError:
        try:
            return load(self._lab, self._designed, values)
        except UserError as error:
            return error

    async def _adopt(self, values: dict[str, Any]) -> None:
        found = await self._work.run(partial(self._loaded, values), task=f"Loading {self._game.name}")
        if found is None or self._fields.is_deleted:
            return
        if isinstance(found, UserError):
            self._tab.show(None, str(found))
            return
        before, self._game = self._game, found.game
        if (before.hints, before.defaults) != (found.game.hints, found.game.defaults):
            self._draw_fields()
        self._notes.show(*found.game.notes)
        self._in_play.text = ", ".join(f"{name} {_typed(value)}" for name, value in found.game.arguments().items())
        self._tab.show(found)
        self._draw_seats()

    def _seat(self, seat: int, bot: str) -> None:
        self._tab.seats.set(self._tab.seats.value | {seat: bot})
        self._offer = self._tab.bots, self._tab.players
        self._tab.changed.emit()

    def _seat_upload(self, seat: int, bot: dict[str, str]) -> None:
        self._tab.brought.set(self._tab.brought.value | bot)
        self._seat(seat, *bot)
        self._offer = None
        self._draw_seats()

    def _draw_seats(self) -> None:
        # Leaving a field loads the game, and would otherwise close the list that was opened with that click.
        if (offer := (self._tab.bots, self._tab.players)) == self._offer:
            return
        self._offer = offer
        with self._seats.clear():
            for seat, bot in enumerate(self._tab.players):
                with widgets.box(f"picker p{seat + 1}"), widgets.box("field-row"):
                    role, seated = f"Player {seat + 1}", partial(self._seat, seat)
                    widgets.select(role, self._tab.bots, bot, lambda event, seated=seated: seated(event.value))
                    if self._game.genomes or self._game.class_genes:
                        read, use = self._uploaded, partial(self._seat_upload, seat)
                        file_button(f"Upload a champion as {role}", read, use, self._upload_problem.show)

    def _uploaded(self, name: str, content: bytes) -> dict[str, str]:
        """Read a champion's file as data alone."""
        name = schema.label(name)
        player = self._game.bot_from(parse(decode(content, name), name), PurePath(name).stem, name, "upload")
        return {self._game.reference(player): f"{player.name} (uploaded)"}
