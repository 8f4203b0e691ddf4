"""A designer's game, a step at a time: watched between bots, or played against them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from nicegui import background_tasks, ui

from engine.errors import UserError
from evolve.files.user_code import CodeError
from evolve.games.custom.base import ClassGame
from evolve.games.custom.rules import RulesGame
from evolve.games.custom.stepping import Course, Deal, Opinion, Step, dealt, given_up, go_on, hides, opinion
from evolve.games.summary import ALL_PLAYERS
from evolve.lab.game_board import GameBoard
from evolve.lab.game_tab import GameTab
from evolve.lab.guard import Guard
from evolve.lab.lines import Line
from evolve.lab.memory import Kept
from evolve.lab.running import run_line
from evolve.lab.stepper import Stepper
from evolve.lab.tab_state import Lab
from evolve.lab.widgets import CommandLine, Notice, box, button, game_number, select
from evolve.lab.work import Work
from evolve.output.words import listed
from evolve.runs.session import Watcher
from evolve.settings.overrides import override

_SEATED, _NOBODY = " seated", " nobody"  # no bot's name starts so
_HIDDEN = "A ? stands for what you cannot see. Once the game is over, every step shows everything."
_MISTAKE = "The class has made a mistake. Its message may name what is hidden, so press Give up to read it."
_CHANGED = "This game keeps the rules and the bots that it began with. New game takes up the present ones."


class _Asked(NamedTuple):
    """All that makes a game, but for the person's moves."""

    line: Line
    code: object
    person: int | None


class _Shown(NamedTuple):
    asked: _Asked
    game: ClassGame
    bots: Sequence[str]
    names: Sequence[str]
    deal: Deal | None = None  # a class with its own simulator has none
    course: Course = Course()
    has_moved: bool = False

    @property
    def hides(self) -> bool:
        return bool(isinstance(self.game, RulesGame) and self.deal and hides(self.game, self.deal, self.course))

    @property
    def problem(self) -> str | None:
        return self.course.problem and (_MISTAKE if self.hides else self.course.problem)


def _begun(lab: Lab, shown: _Shown, seed: int, number: int, watcher: Watcher) -> _Shown:
    if isinstance(game := shown.game, RulesGame):
        players = [game.player(*each) for each in zip(shown.bots, ALL_PLAYERS, strict=False)]
        return _gone_on(shown._replace(deal=dealt(game, players, seed, number - 1, shown.asked.person)), watcher)
    told = run_line(lab.settings.root, shown.asked.line, watcher)[0].result
    steps = [Step(), *(Step(each["sentence"]) for each in told.events)]
    return shown._replace(course=Course((), steps, sum(1 << ALL_PLAYERS.index(each) for each in told.winners)))


def _gone_on(shown: _Shown, watcher: Watcher) -> _Shown:
    assert isinstance(shown.game, RulesGame) and shown.deal
    return shown._replace(course=go_on(shown.game, shown.deal, shown.course, watcher))


def _given_up(shown: _Shown, _: Watcher) -> _Shown:
    assert isinstance(shown.game, RulesGame) and shown.deal
    return shown._replace(course=given_up(shown.game, shown.deal, shown.course))


def _opinion(shown: _Shown, at: int, bot: str, watcher: Watcher) -> Opinion:
    assert isinstance(shown.game, RulesGame) and shown.deal
    try:
        return opinion(shown.game, shown.deal, shown.course, at, shown.game.player(bot, "bot"))
    except CodeError as error:
        raise UserError(_MISTAKE) if shown.hides else error from None


def _status(shown: _Shown, at: int) -> str:
    course, person = shown.course, shown.asked.person
    if course.is_given_up and at == len(course.steps) - 1:
        return "You gave up"
    if (seat := course.steps[at].seat) is not None:
        return "Your move" if seat == person else f"{shown.names[seat]} to move"
    if at < len(course.steps) - 1:
        return ""
    winners = [name for seat, name in enumerate(shown.names) if (course.winners or 0) >> seat & 1]
    if len(winners) == 1:
        return "You win" if person is not None and course.winners == 1 << person else f"{winners[0]} wins"
    return f"A draw between {listed(winners)}" if winners else "The game did not end"


class GameView:
    """If the person `plays`, they have one of the seats."""

    def __init__(self, lab: Lab, tab: GameTab, plays: bool) -> None:
        self._lab, self._tab, self._plays, key = lab, tab, plays, "play" if plays else "watch"
        self._shown: Kept[_Shown | None] = tab.kept(f"{key}.game", None)
        self._at, self._person = tab.kept(f"{key}.step", 0), tab.kept(f"{key}.seat", 0)
        self._judge = tab.kept(f"{key}.judge", _SEATED)
        self._asked = self._shown.value and self._shown.value.asked
        with box("toolbar top-aligned"):
            if plays:
                button("New game", "replay", self._new_game, main=True).props("data-once")
            self._seats = select("You are", {}, None, partial(self._chosen, self._person)).classes("short")
            self._judges = select("Bot's view", {}, None, partial(self._chosen, self._judge)).classes("long")
            self._number = game_number("Game", 1)
        self._seats.set_visibility(plays)
        self._guard = Guard(tab, self._number)
        self._stepper = Stepper(self._draw, end="Latest" if plays else "Whole game")
        self._problem, self._changed = Notice("problem"), Notice()
        self._board = GameBoard(self._stepper.go_to)
        with box("game-work"):  # below the moves, which must not shift under a finger
            self._work = Work("Choose another bot.")
        with box("toolbar"):
            self._take_back = button("Play on from here", "undo", self._cut)
            self._give_up = button("Give up", "flag", self._show_all)
        self._hint, self._command = ui.label().classes("hint"), CommandLine()
        tab.keep(f"{key}.number", self._number.field)
        self._number.changed.subscribe(self._follow)
        self._adopt(self._shown.value, self._at.value)
        tab.changed.follow(self._follow)

    def _chosen(self, kept: Kept[Any], event: Any) -> None:
        if (value := event.value) not in (None, kept.value):
            kept.set(value)
            self._follow()
            self._stepper.go_to(self._stepper.at)

    def _new_game(self) -> None:
        self._asked = None
        self._number.set((self._number.value or 0) + 1)

    def _follow(self) -> None:
        tab, number, shown = self._tab, self._number.value, self._shown.value
        if not tab.loaded or number is None:
            return
        game, bots = tab.loaded.game, tab.players
        person = min(self._person.value, len(bots) - 1) if self._plays else None
        self._seats.set_options({seat: f"Player {seat + 1}" for seat in range(len(bots))}, value=person)
        judges = {_SEATED: "the bot that plays", _NOBODY: "none"} | tab.bots
        self._judges.set_options(judges, value=self._judge.value if self._judge.value in judges else _SEATED)
        self._judges.set_visibility(isinstance(game, RulesGame))
        seated = (override(ALL_PLAYERS[seat], bot) for seat, bot in enumerate(bots) if seat != person)
        asked = _Asked(Line("play", (*tab.words, *seated, f"replay={number}")), game.code, person)
        keeps = self._asked and shown and shown.has_moved and not shown.course.is_over and not shown.course.problem
        self._changed.show(_CHANGED if keeps and asked != self._asked else "")
        if asked != self._asked and not keeps:
            names = ["You" if at == person else f"{tab.bots[bot]} (p{at + 1})" for at, bot in enumerate(bots)]
            self._asked = asked
            self._adopt(None)  # the game before would be taken for that of the new choices
            begun = partial(_begun, self._lab, _Shown(asked, game, bots, names), tab.seed, number)
            background_tasks.create(self._run(begun))

    async def _run(self, work: Callable[[Watcher], _Shown], at: int | None = None) -> None:
        shown = await self._work.run(work, task="Dealing")
        if shown and shown.asked == self._asked and not self._board.box.is_deleted:
            usual = len(shown.course.steps) if self._plays or shown.course.problem else 0
            self._adopt(shown, usual if at is None else at)

    def _adopt(self, shown: _Shown | None, at: int = 0) -> None:
        self._shown.set(shown)
        self._problem.show(shown and shown.problem)
        self._command.show(shown.asked.line if shown and not self._plays else None)
        is_hidden = shown and isinstance(shown.game, RulesGame) and shown.game.prepared.is_hidden
        self._hint.text = _HIDDEN if is_hidden and self._plays else ""
        self._board.box.set_visibility(bool(shown))
        self._take_back.set_visibility(False)
        self._give_up.set_visibility(bool(shown and shown.hides))
        self._stepper.start(len(shown.course.steps) if shown else 0, at)

    def _draw(self, at: int) -> None:
        shown = self._shown.value
        assert shown
        self._at.set(at)
        step, person = shown.course.steps[at], shown.asked.person
        is_own, is_latest = person is not None and step.seat == person, at == len(shown.course.steps) - 1
        make = partial(self._make, shown) if is_own and is_latest and not shown.course.is_over else None
        self._board.draw(shown.course, at, shown.names, _status(shown, at), make)
        self._take_back.set_visibility(is_own and not is_latest)
        self._board.thinking.cancel()
        self._board.thinking.problem.show()
        if step.moves and step.seat is not None and (bot := self._judges.value or _SEATED) != _NOBODY:
            bot = shown.bots[(step.seat + is_own) % len(shown.bots)] if bot == _SEATED else bot
            background_tasks.create(self._ask(shown, at, bot))

    async def _ask(self, shown: _Shown, at: int, bot: str) -> None:
        found = await self._board.thinking.run(partial(_opinion, shown, at, bot), task="Weighing the moves")
        if found and shown is self._shown.value and at == self._stepper.at and not self._board.box.is_deleted:
            self._board.show_opinion(found, self._tab.bots.get(bot, bot))

    async def _make(self, shown: _Shown, index: int) -> None:
        if shown is self._shown.value and not self._work.is_busy:
            course = Course((*shown.course.made, index), shown.course.steps)
            await self._run(partial(_gone_on, shown._replace(course=course, has_moved=True)))

    async def _show_all(self) -> None:
        if shown := self._shown.value:
            await self._run(partial(_given_up, shown), self._stepper.at)  # where the bot's view may have failed

    async def _cut(self) -> None:
        if shown := self._shown.value:
            (made, steps, *_), at = shown.course, self._stepper.at
            course = Course(made[:at], () if shown.course.is_over else steps[: at + 1])  # an ended game hides nothing
            await self._run(partial(_gone_on, shown._replace(course=course)))
