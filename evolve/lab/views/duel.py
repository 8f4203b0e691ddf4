"""One card duel, a step at a time, with the table as a spectator sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from nicegui import background_tasks, ui

from engine.duel.bots import BOTS
from engine.duel.variants import VARIANTS
from evolve.files import schema
from evolve.files.text import decode
from evolve.files.yaml_data import parse, read_yaml
from evolve.games.card_bots import shipped_bots
from evolve.games.card_files import duel_key, duel_settings, game_option, read_game
from evolve.games.cards import CardDuel
from evolve.lab.pickers import file_button
from evolve.lab.reproduce import command_line
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import Command, PlayButton, WholeNumber, box, button, icon_button, island, panel, select
from evolve.lab.work import Work
from evolve.matches.scheduler import Match
from evolve.output.terminal import rules_line
from evolve.runs.session import Watcher
from evolve.settings.common import MOST_GAMES, MOST_SEED
from evolve.settings.option_files import option_path
from evolve.settings.shipped import CONF, options

SEATS = ("White", "Black")
Event = Mapping[str, Any]
_ICONS = {"attack": "bolt", "health": "favorite", "cost": "local_fire_department"}
_STEP_SECONDS = 0.7
_OWN_DECK = "its own"
_MOST_SENTENCES = 60  # sentences beside the table


def _figure(meaning: str, value: object) -> None:
    with box(f"figure {meaning}").props(f"title={meaning}"):
        ui.icon(_ICONS[meaning])
        ui.label(str(value))


def _card(card: Mapping[str, Any], mark: str = "") -> None:
    with box(f"card {mark}"):
        ui.label(card["name"]).classes("card-name")
        with box("card-figures"):
            for meaning in _ICONS:
                _figure(meaning, card[meaning])


def _mark(event: Event, seat: int, slot: int) -> str:
    if event["seat"] == seat and event["slot"] == slot:
        return "struck" if event["what"] == "destroy" else "acting"
    return "struck" if event["seat"] == 1 - seat and event["target"] == slot and event["what"] == "hit" else ""


def _side(event: Event, seat: int, bot: str) -> None:
    side = event["table"]["sides"][seat]
    with box(f"duel-side {SEATS[seat].lower()}"):
        with box("side-head"):
            ui.label(f"{SEATS[seat]} · {bot}").classes("side-name")
            for name, key in (("life", "life"), ("matches", "matches"), ("in deck", "in_deck"), ("lost", "destroyed")):
                with box("side-count"):
                    ui.label(str(side[key])).classes(f"count {key}")
                    ui.label(name)
        with box("held"):
            for card in side["hand"]:
                _card(card)
            if not side["hand"]:
                ui.label("no cards in hand").classes("no-cards")
        with box("slots"):
            for slot, card in enumerate(side["row"]):
                mark = _mark(event, seat, slot)
                if card:
                    _card(card, mark)
                else:
                    ui.label(str(slot + 1)).classes(f"card vacant {mark}")


def draw_table(event: Event, bots: tuple[str, str]) -> None:
    """Draw the table just after an event, and mark the cards that took part. White sits at the bottom."""
    _side(event, 1, bots[1])
    with box("middle"):
        bank = event["table"]["bank"]
        ui.label(f"Round {event['round']}" if event["round"] else "The deal").classes("aside")
        ui.label(event["sentence"]).classes("sentence").props("role=status")
        ui.label(f"Bank: {'unlimited' if bank is None else bank}").classes("aside")
    _side(event, 0, bots[0])
    with box("key"):
        for meaning in _ICONS:
            _figure(meaning, meaning)


def _tell(settings: dict[str, Any], watcher: Watcher) -> tuple[Sequence[Event], str]:
    """Play the duel that the shown command tells. Return its events and the line that states its rules."""
    watcher.progress("Playing the duel", None)
    game = read_game(game_option(option_path("game", settings["game"], "game")), settings["deck"])
    white, black = (game.player(settings[seat], seat) for seat in ("white", "black"))
    story = game.tell(Match({}, (white, black), key=duel_key(settings["seed"])), settings["replay"] - 1)
    return story.events, rules_line(game.columns({}))


def _uploaded_bot(game: CardDuel, name: str, content: bytes) -> str:
    """Read a champion's file as data alone."""
    name = schema.label(name)
    return game.bot_from(parse(decode(content, name), name), PurePath(name).stem, name, "upload")


def _shipped_games() -> list[str]:
    own = [name for name in options("game") if "farkle" not in read_yaml(CONF / "game" / f"{name}.yaml")]
    return list(dict.fromkeys([*VARIANTS, *own]))


class DuelView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab, self._at = tab, 0
        self._events: Sequence[Event] = []
        self._players = "", ""
        with box("toolbar"):
            self._game = select("Game", list(dict.fromkeys([*_shipped_games(), tab.duel])), tab.duel).classes("long")
            self._deck = select("Deck", [_OWN_DECK, *options("deck")], _OWN_DECK)
            self._cards = CardDuel(duel_settings("alpha"))  # reads and names bots, whatever the rules
            self._bots = [self._bot_picker(seat) for seat in SEATS]
            for each in (self._game, self._deck, *self._bots):
                each.classes("short").on_value_change(self._deal_soon)
            self._seed = WholeNumber("Seed", tab.seed, 0, MOST_SEED, lambda seed: self._deal_soon())
            with box("field-row game-number"):
                self._number = WholeNumber("Number", 1, 1, MOST_GAMES, lambda number: self._deal_soon())
                icon_button("Next game", "navigate_next", lambda: self._number.set((self._number.value or 0) + 1))
        with box("toolbar"):
            self._play_on = PlayButton(self._step_on, lambda: _STEP_SECONDS)
            self._back = button("Back", "chevron_left", partial(self._step, lambda: self._at - 1))
            self._forward = [
                self._play_on.button,
                button("Step", "chevron_right", partial(self._step, lambda: self._at + 1)),
                button("One round", "skip_next", partial(self._step, self._end_of_round)),
                button("Whole game", "fast_forward", partial(self._step, lambda: len(self._events))),
            ]
            with island("slider"):
                self._place = ui.label()
                self._slider = ui.slider(min=0, max=1, value=0, on_change=self._scrub).props("dense aria-label=Step")
        self._work = Work()
        with box("duel-board") as self._board:
            self._table = island("panel felt duel-table")
            with panel("So far", "story"), box("log").props("role=log tabindex=0"):
                self._log = box()
        self._rules, self._command = ui.label().classes("hint"), Command()
        self._board.set_visibility(False)
        tab.duel_chosen.subscribe(self._adopt)
        self._deal_soon()

    def _bot_picker(self, seat: str) -> ui.select:
        with box("field-row"):
            picker = select(seat, {name: name for name in (*BOTS, *shipped_bots())}, "normie")
            read, use = partial(_uploaded_bot, self._cards), partial(self._seat_upload, picker)
            file_button(f"Upload a champion as {seat}", read, use, lambda text: self._work.problem.show(text))
        return picker

    def _seat_upload(self, picker: ui.select, player: str) -> None:
        for each in self._bots:
            each.set_options({**dict(each.options), player: f"{self._cards.label(player)} (uploaded)"})
        picker.value = player

    def _adopt(self) -> None:
        """Switch to the game that another view has chosen."""
        self._deck.value = _OWN_DECK
        self._game.set_options(list(dict.fromkeys([*self._game.options, self._tab.duel])), value=self._tab.duel)

    def _deal_soon(self) -> None:
        background_tasks.create(self._deal())

    async def _deal(self) -> None:
        seed, number = self._seed.value, self._number.value
        if seed is None or number is None:
            return
        self._play_on.pause()
        deck = None if self._deck.value == _OWN_DECK else self._deck.value
        settings = {"game": self._game.value, "deck": deck, "white": self._bots[0].value, "black": self._bots[1].value}
        settings |= {"seed": seed, "replay": number}
        if replay := await self._work.run(partial(_tell, settings)):
            self._events, self._rules.text = replay
            self._players = self._cards.label(settings["white"]), self._cards.label(settings["black"])
            self._slider.props["max"] = len(self._events) - 1
            typed = {seat: self._cards.typed(settings[seat]) for seat in ("white", "black")}
            self._command.show(command_line("duel", settings | typed))
            self._board.set_visibility(True)
            self._go_to(0)
        elif not self._work.is_busy and not self._board.is_deleted:
            # The duel before would be taken for that of the new settings.
            self._events, self._rules.text = [], ""
            self._board.set_visibility(False)
            self._command.show("")

    def _end_of_round(self) -> int:
        later = [each["round"] for each in self._events[self._at + 1 :]]
        return self._at + later.count(later[0]) if later else self._at

    def _step(self, where: Callable[[], int]) -> None:
        self._play_on.pause()
        self._go_to(where())

    def _scrub(self) -> None:
        if (place := int(self._slider.value or 0)) != self._at:
            self._step(lambda: place)

    def _go_to(self, place: int) -> None:
        if not (events := self._events):
            return
        self._at = at = min(max(place, 0), len(events) - 1)
        self._slider.value = at
        self._place.text = f"Step {at + 1:,} of {len(events):,}"
        self._back.set_enabled(at > 0)
        for each in self._forward:
            each.set_enabled(at < len(events) - 1)
        with self._table.clear():
            draw_table(events[at], self._players)
        with self._log.clear():
            number = 0
            for event in events[max(at + 1 - _MOST_SENTENCES, 0) : at + 1]:
                if event["round"] != number:
                    ui.label(f"Round {(number := event['round'])}").classes("turn")
                ui.label(event["sentence"]).classes("happening")

    async def _step_on(self) -> bool:
        self._go_to(self._at + 1)
        return self._at < len(self._events) - 1
