"""An adviser for a game at a real table: tap in a throw, see the best move, and tap the move that was made."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import background_tasks, events, ui

from engine.errors import SettingError, UserError
from engine.farkle.die import JOKER, ORDINARY, face_text
from engine.farkle.exact.solve import check_solvable
from engine.farkle.patterns import FACES
from engine.farkle.personas.base import dice_words
from engine.farkle.rules import MAX_TARGET
from engine.farkle.scoring import triples
from evolve.games.farkle.advice import Advice, Move, Question
from evolve.games.farkle.log_rows import log_rows
from evolve.lab.advised import Advisee
from evolve.lab.dice_faces import draw_dice, large_die, tags_for
from evolve.lab.felt import farkle_text
from evolve.lab.guard import Guard
from evolve.lab.memory import Kept
from evolve.lab.opponents import SEATS
from evolve.lab.ranking import ABOUT_COSTS, ABOUT_LOGS, NO_BEST_MOVE, Rankings, advise_line, move_text, places_of
from evolve.lab.real_game import ME, OPPONENT, RealGame
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import (
    CommandLine,
    Notice,
    WholeNumber,
    box,
    button,
    download_csv,
    icon_button,
    island,
    panel,
    select,
)
from evolve.output.terminal import percent

_MOST_UNDONE = 100
# The fields, by the settings of `advise` that its messages name.
_LABELS = {
    "me": "Your score",
    "opponent": "Opponent",
    "turn": "This turn",
    "me_farkles": "Your farkles in a row",
    "opponent_farkles": "Opponent's farkles",
    "me_opened": "You have banked before",
    "opponent_opened": "Opponent has banked before",
    "banked": "Points banked",
    "offer": "Dice left",
    "triple": "Triple aside",
}
_SIDES = ("me", "opponent")


def _for_the_page(error: UserError) -> UserError:
    if isinstance(error, SettingError):
        return SettingError(_LABELS.get(error.key, error.key), error.problem)
    return error


class AdviserView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab, self._drawing, self._csv = tab, False, lab.settings.csv
        self._question: Question | None = None
        with box("entry") as dice:
            self._advised = Advisee(tab)
            with box("toolbar"):
                self._save = button("Save log", "download", self._download).props(f'title="{ABOUT_LOGS}"')
        # The game, after those that Undo goes back to.
        self._games: Kept[tuple[RealGame, ...]] = tab.kept("adviser.games", (self._new_game(0),))
        self._add_scores()
        Guard(*self._numbers.values())
        with box("adviser") as layout:
            with box("entry"):
                self._add_opponents_turn()
                self._add_felt()
            with box("entry ranked"):
                self._problem, self._rankings = Notice("problem", NO_BEST_MOVE), Rankings(lab.settings.root)
                self._two = button("Seat two players", "group", lambda: tab.change_rules(players=2))
                self._retry = button("Best move", "lightbulb", self._ask)
                self._moves = island("moves").on("keydown", self._typed, ["key"])
        dice.move(layout)  # it was needed first, but is set once and so stands last
        self._command = CommandLine()
        tab.changed.follow(self._follow_settings)

    @property
    def _game(self) -> RealGame:
        return self._games.value[-1]

    def _new_game(self, seat: int) -> RealGame:
        return RealGame(self._tab.setup.rules, self._advised.sets, seat, awaits_opponent=bool(seat))

    def _next_game(self, seat: int) -> RealGame:
        return replace(self._new_game(seat), log=self._game.log)

    def _download(self) -> None:
        download_csv("throws.csv", log_rows(self._game.log, self._game.rules), self._csv)

    def _add_scores(self) -> None:
        def number(key: str, low: int, use: Callable[[int], Any]) -> None:
            self._numbers[key] = WholeNumber(_LABELS[key], 0, low, MAX_TARGET, use)

        self._numbers: dict[str, WholeNumber] = {}
        with box("toolbar standings"):
            for side, key in enumerate(_SIDES):
                number(key, -MAX_TARGET, partial(self._set_standing, side, "score"))
            number("turn", 0, lambda turn: self._edit(replace(self._game, turn=turn)))
            self._triple = select(_LABELS["triple"], {"": "none"}, "", self._set_triple)
            self._seat = select("You play", dict(enumerate(SEATS[:2])), 0, self._take_seat)
            self._undo = button("Undo", "undo", self._go_back)
            button("New game", "restart_alt", lambda: self._step(self._next_game(self._game.seat)))
        with box("toolbar streaks") as self._streaks:
            for side, key in enumerate(_SIDES):
                number(f"{key}_farkles", 0, partial(self._set_standing, side, "farkles"))
            self._opened = [ui.switch(_LABELS[f"{key}_opened"]).props("dense") for key in _SIDES]
        for side, switch in enumerate(self._opened):
            switch.on_value_change(lambda to, side=side: self._set_standing(side, "opened", to.value))

    def _add_opponents_turn(self) -> None:
        with panel("Your opponent's turn", "opponents-turn") as self._opponents_turn, box("toolbar"):
            self._banked = WholeNumber(_LABELS["banked"], 0, 0, MAX_TARGET)
            self._banked.field.on("keydown.enter", self._add_banked).on("focus", js_handler="e => e.target.select()")
            self._left = select(_LABELS["offer"], list(FACES))
            button("Add", "savings", self._add_banked, main=True)
            button("Farkle", "block", partial(self._end_turn, OPPONENT, 0))

    def _add_felt(self) -> None:
        with panel(classes="felt") as felt:
            self._prompt = ui.label().classes("prompt").props("aria-live=polite")
            # The keyboard's focus waits here while the moves are ranked.
            self._hand, self._aside = box("hand p1").props("tabindex=-1 data-focus=3 data-waits"), box("aside")
            with box("keypad"):
                self._keys = [box(f"die face-{face}", "button").props("type=button data-focus=1") for face in FACES]
                self._erase = icon_button("Take back the last face", "backspace", self._erase_face).props("color=white")
            self._only = button("", "done", lambda: self._edit(self._game.without_blanks()))
        for face, key in zip(FACES, self._keys, strict=True):
            key.on("click", lambda face=face: self._edit(self._game.with_face(face)))
        felt.on("keydown", self._typed, ["key"])

    def _typed(self, event: events.GenericEventArguments) -> None:
        key = str(event.args["key"]).lower().replace("j", "1")
        if key in map(str, FACES):
            self._edit(self._game.with_face(int(key)))
        elif key == "backspace":
            self._erase_face()

    def _erase_face(self) -> None:
        if shown := self._game.shown:
            self._edit(self._game.asking_for(shown[-1][0]))

    def _edit(self, game: RealGame) -> None:
        if not self._drawing:
            self._games.set((*self._games.value[:-1], game))
            self._draw()

    def _step(self, game: RealGame) -> None:
        """Move on in a way that Undo takes back."""
        self._games.set((*self._games.value[-_MOST_UNDONE:], game))
        self._draw(refill=True)

    def _go_back(self) -> None:
        self._games.set(self._games.value[:-1] or self._games.value)
        self._draw(refill=True)

    def _set_standing(self, side: int, field: str, value: Any) -> None:
        game = self._game
        # Whether a player has banked before follows anew from a score that is typed.
        standing = game.standings[side]._replace(opened=None) if field == "score" else game.standings[side]
        self._edit(game.with_standing(side, standing._replace(**{field: value})))

    def _set_triple(self) -> None:
        self._edit(replace(self._game, triple=tuple(map(int, self._triple.value or ""))))

    def _take_seat(self) -> None:
        game, seat = self._game, self._seat.value
        self._edit(self._next_game(seat) if game == self._new_game(game.seat) else replace(game, seat=seat))

    def _add_banked(self) -> None:
        if self._banked.value and self._game.rules.piggyback and not self._left.value:
            self._problem.show("Choose how many dice your opponent left, or all of them after hot dice.")
        elif points := self._banked.value:
            self._end_turn(OPPONENT, points, self._left.value or 0)
        elif points == 0:
            self._problem.show("Type the points that your opponent banked, or press Farkle.")

    def _end_turn(self, side: int, banked: int, left: int = 0) -> None:
        try:
            if self._question if side == ME else self._game.awaits_opponent:  # a second tap finds the turn ended
                game = self._game.noting(self._question) if self._question and side == ME else self._game
                self._step(game.after_turn(side, banked, left))
                self._banked.set(0)
                self._left.value = None
        except UserError as error:
            self._problem.show(_for_the_page(error))

    def _make(self, question: Question, move: Move) -> None:
        if question != self._question:
            return
        if question.offer:
            self._step(self._game.after_offer(bool(move.take_over)))
        else:
            places = places_of(question, move)
            self._step(self._game.noting(question, places, move.bank).after_keeping(places, move.points, move.bank))

    def _throw_again(self, question: Question) -> None:
        if question == self._question:
            self._step(self._game.after_miss())

    def _follow_settings(self) -> None:
        wanted = self._new_game(0)
        if (wanted.rules, wanted.sets) != (self._game.rules, self._game.sets):
            self._rankings.forget()
            self._games.set(tuple(each.under(wanted.rules, wanted.sets) for each in self._games.value))
        self._draw()

    def _draw(self, refill: bool = False) -> None:
        game, self._question, problem = self._game, None, None
        try:
            check_solvable(game.rules, *game.sets)
            self._question = game.question(self._advised.answer())
        except UserError as error:
            problem = _for_the_page(error)
        self._problem.show(problem)
        self._two.set_visibility(game.rules.players > 2)
        self._draw_scores(refill)
        self._draw_answer()
        self._retry.set_visibility(False)
        background_tasks.create(self._ask())

    async def _ask(self) -> None:
        """Rank the throw. If that is cancelled or fails, offer to try again."""
        self._retry.set_visibility(False)
        self._rankings.work.problem.show()
        await self._rankings.answer(lambda: [self._question], self._draw_answer)
        if self._question and not (self._rankings.get(self._question) or self._rankings.work.is_busy):
            self._retry.set_visibility(True)

    def _draw_scores(self, refill: bool) -> None:
        """Bring the fields up to the game. What is half typed stays, unless they are to be `refill`ed."""
        game, self._drawing = self._game, True
        values = {"turn": game.turn}
        for side, (key, standing) in enumerate(zip(_SIDES, game.standings, strict=True)):
            values |= {key: game.score(side), f"{key}_farkles": standing.farkles}
            self._opened[side].value = bool(standing.opened)
            self._opened[side].set_visibility(bool(game.rules.opening) and game.score(side) <= 0)
            self._numbers[f"{key}_farkles"].set_needed(bool(game.rules.farkle_penalty))
            # A phone's number pad has no minus.
            self._numbers[key].field.props["inputmode"] = "text" if game.rules.farkle_penalty else "numeric"
        for key, number in self._numbers.items():
            if number.value != values[key] and (refill or not number.refusal):
                number.set(values[key])
        words = {"".join(map(str, each)): "-".join(map(str, each)) or "none" for each in triples(len(game.aside))}
        self._triple.set_options(words, value="".join(map(str, game.triple)))
        self._triple.set_visibility(game.rules.add_to_triple)
        self._left.set_options(list(range(1, game.rules.bank_dice + 1)))
        self._left.set_visibility(game.rules.piggyback)
        self._seat.value, self._drawing = game.seat, False
        self._streaks.set_visibility(bool(game.rules.farkle_penalty))
        self._opponents_turn.set_visibility(game.awaits_opponent)
        self._save.set_enabled(bool(game.log))
        self._undo.set_enabled(len(self._games.value) > 1)

    def _draw_answer(self) -> None:
        advice = self._rankings.get(self._question)
        self._draw_felt(advice)
        self._command.show(advise_line(self._question) if self._question else "")
        with self._moves.clear():
            if self._question and advice:
                self._draw_moves(self._question, advice)

    def _prompt_text(self, advice: Advice | None) -> str:
        game = self._game
        if game.ending:
            return game.ending
        if self._question and advice and advice.moves:
            return f"Best: {move_text(self._question, advice.best)}"
        if advice and advice.wins:
            return "This throw wins the game!"
        if advice:
            return "A miss. You may throw the die again." if game.may_retry else farkle_text(game.rules)
        if game.next_die is None:
            return "You may take over." if game.offer else "Your throw"
        return "Tap the face of the marked die." if game.sets[ME] else "Tap the faces that you threw."

    def _draw_felt(self, advice: Advice | None) -> None:
        game, shown, is_loaded = self._game, dict(self._game.shown), bool(self._game.sets[ME])
        best = places_of(self._question, advice.best) if self._question and advice else ()
        asked = None if game.ending else game.next_die

        def draw(place: int, face: int | None) -> ui.element:
            return large_die(face, game.dice[place], is_loaded).on(
                "click", lambda: self._edit(self._game.asking_for(place))
            )

        self._prompt.text = self._prompt_text(advice)
        with self._hand.clear():
            for at, place in enumerate(() if game.ending or game.offer else game.hand):
                draw(place, shown.get(place)).classes("kept" if at in best else "asked" if place == asked else "")
        with self._aside.clear():
            if game.aside:
                ui.label("Set aside:")
            for place, face in game.aside:
                draw(place, face).props('title="Take it back into the hand"')
        die = ORDINARY if asked is None else game.dice[asked]
        self._keys[0].classes(replace=f"die face-{die.faces[0]}")
        for key, face, weight in zip(self._keys, die.faces, die.weights, strict=True):
            key.props["aria-label"] = "Joker" if face == JOKER else f"Face {face_text(face)}"
            key.props["disabled"] = asked is None or not weight
        self._erase.set_enabled(bool(shown))
        self._only.text = "I threw only " + ("this die" if len(shown) == 1 else f"these {len(shown)} dice")
        self._only.set_visibility(bool(shown) and asked is not None)

    def _draw_moves(self, question: Question, advice: Advice) -> None:
        if advice.farkle and self._game.may_retry:
            with panel("That is no farkle yet.", "no-move"):
                button("Throw it again", "casino", partial(self._throw_again, question), main=True).props(
                    "data-focus=2"
                )
            return
        if not advice.moves:
            with panel(f"Your win share is {percent(advice.best.win_share)}.", "no-move"):
                if not advice.wins:
                    button("End the turn", "block", partial(self._end_turn, ME, 0), main=True).props("data-focus=2")
            return
        tags = tags_for([question.dice])
        with box("move-head"):
            for text in ("Tap the move that you make", "Win share", "Cost"):
                ui.label(text)
        for move in advice.moves:
            with box("move", "button").props("type=button data-focus=2") as row:
                places, total = (
                    places_of(question, move),
                    move.points if question.offer else question.turn + move.points,
                )
                with box("move-what"):
                    kinds = tuple(question.thrown[at] for at in places)
                    draw_dice([question.faces[at] for at in places], kinds, range(len(places)), tags)
                    then = f"Bank {total:,}" if move.bank else f"Risk {total:,} on {dice_words(move.dice_left)}"
                    ui.label("Start afresh" if move.take_over is False else then).classes("then")
                ui.label(percent(move.win_share)).classes("share")
                ui.label(f"{100 * move.cost:.2f}").classes("cost")
            row.on("click", partial(self._make, question, move))
        ui.label(ABOUT_COSTS).classes("hint")
