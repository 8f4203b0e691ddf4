"""An adviser for a game at a real table: tap in a throw, see the best move, and tap the move that was made."""

from collections.abc import Hashable
from functools import partial
from itertools import chain

from nicegui import background_tasks, events, ui

from engine.errors import SettingError, UserError
from engine.farkle.die import JOKER, ORDINARY, face_text
from engine.farkle.patterns import FACES
from engine.farkle.personas.base import dice_words
from engine.farkle.rules import MAX_TARGET
from evolve.commands.advise import Advised
from evolve.games.farkle.advice import Advice, Move
from evolve.games.farkle.log_rows import log_rows
from evolve.games.farkle.question import Question
from evolve.lab.advised import Advisee
from evolve.lab.dice_faces import Tags, draw_dice, large_die, tags_for
from evolve.lab.felt import farkle_text
from evolve.lab.guard import Guard
from evolve.lab.ranking import ABOUT_LOGS, Rankings, about_costs, advise_line, move_text, places_of
from evolve.lab.real_actions import Action, ask_for, end_turn, give_face, play, set_blanks_aside, win_at_once
from evolve.lab.real_game import ME, YOU
from evolve.lab.real_history import History
from evolve.lab.review_sheet import Reviewed, open_review
from evolve.lab.score_sheet import TRIPLE, TURN, ScoreSheet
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

# The fields, by the settings of `advise` that its messages name.
_LABELS = {
    "scores": "Scores",
    "farkles": "Farkles",
    "opened": "Banked before",
    "turn": TURN,
    "triple": TRIPLE,
    "banked": "Points banked",
    "offer": "Dice left",
}


def _for_the_page(error: UserError) -> UserError:
    if isinstance(error, SettingError):
        return SettingError(_LABELS.get(error.key, error.key), error.problem)
    return error


class AdviserView:
    """It only draws the history, and adds actions to it.

    The controls that end a throw or a turn are made anew for each. So a tap that was on its way meets none.
    """

    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._tab = lab, tab
        self._question: Question | None = None
        self._awaited: Hashable = None  # whose result the panel for other players' turns asks for
        self._scores = ScoreSheet(self._act)
        Guard(self._scores)
        with box("adviser"):
            with box("entry"):
                self._add_undo()
                self._others_turn, self._refused = island("others-turn"), Notice("problem")
                self._add_felt()
            with box("entry ranked"):
                self._problem, self._rankings = Notice("problem"), Rankings(lab.settings.root)
                self._retry = button("Best move", "lightbulb", self._ask)
                self._moves = island("moves").on("keydown", self._typed, ["key"])
            with panel("The table", "table-setup"):
                self._advised = Advisee(tab)
                with box("toolbar"):
                    button("New game", "restart_alt", self._new_game)
                    self._review = button("Review", "fact_check", self._open_review).props("data-once")
                    self._save = button("Save log", "download", self._download).props(f'title="{ABOUT_LOGS}"')
        self._command = CommandLine()
        # It stays at the table of its last action, so that looking at other settings loses nothing.
        self._kept = tab.kept("adviser.history", History.new(self._advised.table))
        self._history = self._kept.value
        tab.changed.follow(self._follow_settings)

    def _add_undo(self) -> None:
        with island("undo-row"):
            self._undo = button("Undo", "undo", partial(self._step, True)).props("dense data-once")
            self._status = ui.label().classes("last-action").props("role=status")
            self._redo = button("Redo", "redo", partial(self._step, False)).props("dense data-once")

    def _add_felt(self) -> None:
        with panel(classes="felt") as self._felt:
            self._prompt = ui.label().classes("prompt").props("aria-live=polite")
            # The keyboard's focus waits here while the moves are ranked.
            self._hand, self._aside = box("hand p1").props("tabindex=-1 data-focus=3 data-waits"), box("aside")
            with box("keypad") as self._keypad:
                self._keys = [box(f"die face-{face}", "button").props("type=button data-focus=1") for face in FACES]
                self._erase = icon_button("Take back the last face", "backspace", self._erase_face).props("color=white")
            self._only = button("", "done", partial(self._act, set_blanks_aside))
            self._result = button("Review this game", "fact_check", self._open_review).props("data-once")
        for face, key in zip(FACES, self._keys, strict=True):
            key.on("click", partial(self._give_face, face))
        self._felt.on("keydown", self._typed, ["key"])

    def _keep(self, history: History, refill: bool = True, status: str = "") -> None:
        self._kept.set(history)
        self._history = history.at(self._advised.table)
        self._draw(refill, status)

    def _act(self, action: Action, field: Hashable = None) -> None:
        try:
            history = self._history.then(action, field)
        except UserError as error:
            self._refused.show(_for_the_page(error))
            return
        if history is not self._history:
            self._keep(history, refill=field is None)

    def _step(self, back: bool) -> None:
        kept = self._kept.value
        if text := kept.last if back else kept.next:
            self._keep(kept.undone() if back else kept.redone(), status=f"{'Took' if back else 'Brought'} back: {text}")

    def _new_game(self) -> None:
        self._keep(self._kept.value.new_game(self._advised.table))

    def _give_face(self, number: int) -> None:
        self._act(partial(give_face, number=number))

    def _erase_face(self) -> None:
        if shown := self._history.game.shown:
            self._act(partial(ask_for, place=shown[-1][0]))

    def _typed(self, event: events.GenericEventArguments) -> None:
        key = str(event.args["key"]).lower().replace("j", "1")
        if key in map(str, FACES):
            self._give_face(int(key))
        elif key == "backspace":
            self._erase_face()

    def _download(self) -> None:
        rows = log_rows(list(chain(*self._history.logs())), self._history.game.rules)
        download_csv("throws.csv", rows, self._lab.settings.csv)

    async def _open_review(self) -> None:
        table = self._history.game.table
        if throws := self._history.logs()[-1]:
            await open_review(self._lab, Reviewed(throws, table.rules, table.names, table.sets), self._tab.seed)

    def _follow_settings(self) -> None:
        before, table = self._history.game.table, self._advised.table
        if (table.rules, table.sets) != (before.rules, before.sets):
            self._rankings.forget()
        self._keep(self._kept.value, refill=False)

    def _draw(self, refill: bool, status: str) -> None:
        kept, game, self._question = self._kept.value, self._history.game, None
        self._refused.show()
        self._problem.show()
        try:
            question = game.question()
            self._question = question and question._replace(answer=self._advised.answer() if game.mover == ME else None)
        except UserError as error:
            self._problem.show(_for_the_page(error))
        self._scores.show(game, refill)
        self._status.text = status or (kept.last and f"Last: {kept.last}")
        self._undo.set_enabled(bool(kept.last))
        self._redo.set_enabled(bool(kept.next))
        logged = [any(map(self._history.is_logged, steps)) for steps in self._history.games]
        self._save.set_enabled(any(logged))
        self._review.set_enabled(logged[-1])
        self._result.set_visibility(game.is_over and logged[-1])
        self._draw_others_turn()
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

    def _turn_name(self) -> str:
        game = self._history.game
        return f"{game.table.whose(game.mover)} {'last turn' if game.at_target else 'turn'}"

    def _draw_others_turn(self) -> None:
        game = self._history.game
        awaited = None if game.is_over or game.is_advised else (game.table, self._turn_name(), game.offer)
        self._others_turn.set_visibility(bool(awaited))
        if awaited != self._awaited:
            self._awaited = awaited
            with self._others_turn.clear():
                if awaited:
                    self._ask_for_the_result()

    def _ask_for_the_result(self) -> None:
        def add() -> None:
            if points := banked.value:
                self._act(partial(end_turn, banked=points, left=left.value or 0))
            elif points == 0:
                self._refused.show("Type the points that were banked, or press Farkle.")

        game = self._history.game
        with panel(self._turn_name()) as made:
            made.props("tabindex=-1 data-focus=3")
            if game.offer:
                ui.label(f"If they took over the {game.offer[0]:,}, count that in.").classes("hint")
            with box("toolbar"):
                banked = WholeNumber(_LABELS["banked"], 0, 0, MAX_TARGET)
                banked.field.on("keydown.enter", add).on("focus", js_handler="e => e.target.select()")
                left = select(_LABELS["offer"], list(range(1, game.rules.bank_dice + 1))).classes("short")
                left.set_visibility(game.rules.piggyback and game.mover + 1 == game.rules.players)
                button("Add", "savings", add, main=True).props("data-once")
                button("Farkle", "block", partial(self._act, partial(end_turn, banked=0))).props("data-once")
            if game.rules.instant_win:
                button("Won at once", "star", partial(self._act, win_at_once))

    def _draw_answer(self) -> None:
        found = self._rankings.get(self._question)
        self._draw_felt(found.advice if found else None)
        self._command.show(advise_line(self._question) if self._question else "")
        with self._moves.clear():
            if self._question and found:
                self._draw_moves(self._question, found)

    def _prompt_text(self, advice: Advice | None) -> str:
        game = self._history.game
        if game.is_over:
            return game.ending
        if self._question and advice and advice.moves:
            return f"Best: {move_text(self._question, advice.best)}"
        if advice and advice.wins:
            return "This throw wins the game!"
        if advice:
            return "A miss. You may throw the die again." if game.may_retry else farkle_text(game.rules)
        whose = f"{self._turn_name()}. " if game.at_target or game.name != YOU or game.table.advises_all else ""
        if game.next_die is None:
            return whose + ("You may take over." if game.offer else "Your throw")
        return whose + (
            "Tap the face of the marked die." if game.table.sets[game.mover] else "Tap the faces that you threw."
        )

    def _draw_felt(self, advice: Advice | None) -> None:
        game = self._history.game
        shown, asked, is_loaded = dict(game.shown), game.next_die, bool(game.table.sets[game.mover])
        best = places_of(self._question, advice.best) if self._question and advice else ()
        self._felt.set_visibility(game.is_advised or game.is_over)
        self._prompt.text = self._prompt_text(advice)
        with self._hand.clear():
            for at, place in enumerate(game.hand):
                die = large_die(shown.get(place), game.dice[place], is_loaded)
                die.classes("kept" if at in best else "asked" if place == asked else "")
                die.on("click", partial(self._act, partial(ask_for, place=place)))
        with self._aside.clear():
            if game.aside and game.is_throwing:
                ui.label("Set aside:")
                for place, face in game.aside:
                    large_die(face, game.dice[place], is_loaded, "div")
        kind = ORDINARY if asked is None else game.dice[asked]
        self._keypad.set_visibility(game.is_throwing)
        self._keys[0].classes(replace=f"die face-{kind.faces[0]}")
        for key, face, weight in zip(self._keys, kind.faces, kind.weights, strict=True):
            key.props["aria-label"] = "Joker" if face == JOKER else f"Face {face_text(face)}"
            key.props["disabled"] = asked is None or not weight
        self._erase.set_enabled(bool(shown))
        self._only.text = "I threw only " + ("this die" if len(shown) == 1 else f"these {len(shown)} dice")
        self._only.set_visibility(bool(shown) and asked is not None)

    def _draw_moves(self, question: Question, found: Advised) -> None:
        advice = found.advice
        if not advice.moves:
            title, label = (
                f"The win share is {advice.best.share_text}.",
                "End the game" if advice.wins else "End the turn",
            )
            if advice.farkle and self._history.game.may_retry:
                title, label = "That is no farkle yet.", "Throw it again"
            with panel(title, "no-move"):
                button(label, "arrow_forward", partial(self._act, play), main=True).props("data-focus=2")
            return
        tags = tags_for([question.dice])
        self._moves.classes(**{"add" if found.played_by else "remove": "played-out"})
        with box("move-head"):
            for text in ("Tap the move that you make", "Win share", "Cost"):
                ui.label(text)
        for move in advice.moves:
            self._draw_move(question, move, tags)
        ui.label(about_costs(found)).classes("hint")

    def _draw_move(self, question: Question, move: Move, tags: Tags) -> None:
        places, total = places_of(question, move), move.points if question.offer else question.turn + move.points
        with box("move", "button").props("type=button data-focus=2") as row:
            with box("move-what"):
                kinds = tuple(question.thrown[at] for at in places)
                draw_dice([question.faces[at] for at in places], kinds, range(len(places)), tags)
                then = f"Bank {total:,}" if move.bank else f"Risk {total:,} on {dice_words(move.dice_left)}"
                ui.label("Start afresh" if move.take_over is False else then).classes("then")
                if move.too_close:
                    ui.label("too close to tell").classes("hint")
            for text, kind in ((move.share_text, "share"), (move.cost_text, "cost")):
                ui.label(text.replace(" ", "\n", 1)).classes(kind)  # an interval stands below its figure
        # On a phone, a move far down the list would leave the next turn out of sight.
        row.on("click", js_handler=f"() => {self._undo.html_id}.scrollIntoView({{block: 'nearest'}})")
        row.on("click", partial(self._act, partial(play, places=places, bank=move.bank, take_over=move.take_over)))
