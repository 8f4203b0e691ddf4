"""One card duel, a step at a time, and what its cards are worth."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path, PurePath

from nicegui import background_tasks, ui

from engine.duel.bots import BOTS
from engine.duel.variants import VARIANTS
from evolve.files import schema
from evolve.files.text import decode
from evolve.files.yaml_data import parse, read_yaml
from evolve.games.card_files import duel_settings
from evolve.games.duel.bots import shipped_bots
from evolve.games.duel.game import CardDuel
from evolve.lab.archive import Source
from evolve.lab.duel_table import SEATS, draw_table
from evolve.lab.duels import Bot, DuelChoice, Event, bot_of, evolved_bots, tell
from evolve.lab.guard import Guard
from evolve.lab.lines import Line
from evolve.lab.memory import Kept
from evolve.lab.pickers import file_button
from evolve.lab.run_picker import CHECK_SECONDS, saved_at
from evolve.lab.stepper import Stepper
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.views.card_power import CardPower
from evolve.lab.widgets import (
    CommandLine,
    Mishap,
    Notice,
    WholeNumber,
    box,
    game_number,
    island,
    panel,
    quiet_button,
    select,
)
from evolve.lab.work import Work
from evolve.settings.recorded import MOST_SEED
from evolve.settings.shipped import CONF, options

_OWN_DECK = "its own"
_MOST_SENTENCES = 60  # sentences beside the table
_FILE_CHANGED = "A file of this duel has changed, so it was dealt anew."


def _uploaded_bot(name: str, content: bytes) -> Bot:
    """Read a champion's file as data alone."""
    name, cards = schema.label(name), CardDuel(duel_settings("alpha"))
    return bot_of(cards.bot_from(parse(decode(content, name), name), PurePath(name).stem, name, "upload"))


def _shipped_games() -> list[str]:
    own = [name for name in options("game") if "farkle" not in read_yaml(CONF / "game" / f"{name}.yaml")]
    return list(dict.fromkeys([*VARIANTS, *own]))


def _saved(choice: DuelChoice) -> tuple[int | None, ...]:
    """When each file that a duel names was saved. A resumed run replaces its files."""
    return tuple(saved_at(Path(each)) for each in (choice.game, choice.white.word, choice.black.word))


class DuelView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._tab = lab, tab
        self._events: Sequence[Event] = []
        self._dealt: tuple[Line, object] | None = None  # the duel that is shown or being played, with its files
        self._step_kept: Kept[tuple[object, int]] = tab.kept("duel.step", (None, 0))
        self._games = tab.kept("duel.games", list(dict.fromkeys([*_shipped_games(), lab.settings.duel])))
        self._offered = tab.kept("duel.bots", {name: name for name in (*BOTS, *shipped_bots())})
        self._is_showing = False  # whether the pickers are being set, and not by the user
        self._draw_choices()
        self._guard = Guard(self._seed, self._number)
        self._stepper = Stepper(self._draw, ("One round", self._end_of_round))
        self._work, self._changed = Work(), Notice()
        with box("stack duel-result") as self._board:
            with box("duel-board"):
                self._table = island("panel felt duel-table")
                with panel("So far", "story"), box("log").props("role=log tabindex=0"):
                    self._log = box()
            self._rules, self._command = ui.label().classes("hint"), CommandLine()
        self._evolved = box("results evolved")
        self._cards = CardPower(lab, tab, "duel")
        for name, number in (("seed", self._seed), ("number", self._number)):
            tab.keep(f"duel.{name}", number.field)
            number.changed.subscribe(self._deal)
        tab.on_hand_over("duel", self._adopt)
        self._show_choice()
        self._deal()
        ui.timer(0, partial(self._find_bots, "folders"), once=True)
        ui.timer(CHECK_SECONDS, self._check_files)

    def _draw_choices(self) -> None:
        with box("stack choices"):
            with box("toolbar top-aligned"):
                self._game = select("Game", []).classes("long")
                self._deck = select("Deck", [_OWN_DECK, *options("deck")]).classes("short")
                self._seed = WholeNumber("Seed", self._tab.seed, 0, MOST_SEED)
                self._number = game_number("Number", 1)
            with box("toolbar"):
                self._bots = [self._bot_picker(seat) for seat in SEATS]
                quiet_button("Find evolved bots", "refresh", partial(self._find_bots, "afresh"))
            self._finding, self._unread = Work(), Mishap()
        for each in (self._game, self._deck, *self._bots):
            each.on_value_change(self._chosen)

    def _bot_picker(self, seat: str) -> ui.select:
        def seat_upload(bot: Bot) -> None:
            self._offer([bot._replace(label=f"{bot.label} (uploaded)")])
            picker.value = bot.word

        with box("field-row long"):
            picker = select(seat, {})
            purpose = f"Upload a champion as {seat}"
            file_button(purpose, _uploaded_bot, seat_upload, lambda text: self._unread.show(text))
        return picker

    def _offer(self, bots: Iterable[Bot]) -> None:
        """Add bots to the pickers. One that is there already keeps its name, and a namesake gets a number."""
        offered = dict(self._offered.value)
        for word, label in bots:
            names = chain([label], (f"{label} {number}" for number in count(2)))
            offered.setdefault(word, next(name for name in names if name not in offered.values()))
        self._offered.set(offered)
        for each in self._bots:
            each.set_options(offered)

    async def _find_bots(self, source: Source) -> None:
        archive, task = self._lab.archive, "Looking for evolved bots"
        if (bots := await self._finding.run(lambda watcher: evolved_bots(archive, source), task=task)) is not None:
            self._offer(bots)
            if source == "afresh":
                ui.notify(f"Evolved bots found: {len(bots)}. They are listed under White and Black.")

    def _show_choice(self) -> None:
        choice, self._is_showing = self._tab.duel.value, True
        self._games.set(list(dict.fromkeys([*self._games.value, choice.game])))
        self._game.set_options(self._games.value, value=choice.game)
        self._deck.value = choice.deck or _OWN_DECK
        self._offer([choice.white, choice.black])
        for picker, bot in zip(self._bots, (choice.white, choice.black), strict=True):
            picker.value = bot.word
        self._is_showing = False

    def _chosen(self) -> None:
        if not self._is_showing:
            white, black = (Bot(each.value, self._offered.value[each.value]) for each in self._bots)
            deck = None if self._deck.value == _OWN_DECK else self._deck.value
            self._tab.duel.set(DuelChoice(self._game.value, white, black, deck))
            self._deal()

    def _adopt(self) -> None:
        """Begin the duel that another view has chosen, even if it is the one that is shown."""
        self._step_kept.set((None, 0))
        self._show_choice()
        self._deal()

    def _check_files(self) -> None:
        if self._dealt and self._dealt[1] != _saved(self._tab.duel.value):
            self._deal()
            self._changed.show(_FILE_CHANGED)

    def _deal(self) -> None:
        choice, seed, number = self._tab.duel.value, self._seed.value, self._number.value
        self._changed.show()
        self._unread.show()
        self._dealt = None if self._guard.refuses else (choice.line(seed=seed, replay=number), _saved(choice))
        self._cards.ask(choice if self._dealt else None, _saved(choice), seed)
        # The duel before would be taken for that of the new choices.
        self._stepper.start(0)
        self._board.classes("waiting")
        self._evolved.clear()
        if self._dealt:
            background_tasks.create(self._tell(self._dealt))

    async def _tell(self, dealt: tuple[Line, object]) -> None:
        told = await self._work.run(partial(tell, self._lab.settings.root, dealt[0]))
        if dealt is not self._dealt or self._board.is_deleted:
            return
        self._board.classes(remove="waiting").set_visibility(bool(told))
        if not told:
            return
        self._events, self._rules.text = told.events, told.rules
        self._command.show(dealt[0])
        with self._evolved:
            for seat, description in told.evolved.items():
                with panel(f"How {SEATS[seat]} plays under these rules"):
                    ui.label(description).classes("about")
                    Notice().show(*told.notes[seat])
        kept, step = self._step_kept.value
        self._stepper.start(len(self._events), step if kept == dealt else 0)

    def _end_of_round(self) -> int:
        at = self._stepper.at
        later = [each["round"] for each in self._events[at + 1 :]]
        return at + later.count(later[0]) if later else at

    def _draw(self, at: int) -> None:
        events = self._events
        self._step_kept.set((self._dealt, at))
        with self._table.clear():
            white, black = (self._offered.value[each.value] for each in self._bots)
            draw_table(events[at], (white, black))
        with self._log.clear():
            number = 0
            for event in events[max(at + 1 - _MOST_SENTENCES, 0) : at + 1]:
                if event["round"] != number:
                    ui.label(f"Round {(number := event['round'])}").classes("turn")
                ui.label(event["sentence"]).classes("happening")
