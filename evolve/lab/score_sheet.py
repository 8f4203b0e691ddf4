"""The adviser's fields for all that may be corrected: the scores, this turn, and whose turn it is."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from nicegui import Event, ui

from engine.farkle.rules import MAX_TARGET
from engine.farkle.scoring import triples
from evolve.lab import real_actions
from evolve.lab.real_actions import Action
from evolve.lab.real_game import YOU, RealGame, Table
from evolve.lab.widgets import WholeNumber, box, island, select

TURN, TRIPLE = "This turn", "Triple aside"


class ScoreSheet:
    """`correct` gets an action, and the field that it was typed in. It is an `Input` for a `Guard`."""

    def __init__(self, correct: Callable[[Action, Hashable], None]) -> None:
        self._correct, self._box, self._drawing = correct, island("score-sheet"), False
        self._names: tuple[str, ...] = ()
        self._numbers: list[WholeNumber] = []
        self.changed: Event[[]] = Event()

    @property
    def refusal(self) -> str | None:
        return "\n".join(each.refusal for each in self._numbers if each.refusal) or None

    def _typed(self, action: Callable[..., Any], *about: Any, value: Any) -> None:
        if not self._drawing:
            self._correct(lambda game: action(game, *about, value), (action, *about))

    def _number(self, label: str, low: int, action: Callable[..., Any], *about: Any) -> WholeNumber:
        number = WholeNumber(label, 0, low, MAX_TARGET, lambda value: self._typed(action, *about, value=value))
        number.changed.subscribe(lambda: self.changed.emit())
        self._numbers.append(number)
        return number

    def _switch(self, player: int, name: str) -> ui.switch:
        switch = ui.switch(f"{name} {'have' if name == YOU else 'has'} banked before").props("dense")
        return switch.on_value_change(lambda to: self._typed(real_actions.correct_opened, player, value=to.value))

    def _lay_out(self, table: Table) -> None:
        self._names, self._numbers, players = table.names, [], list(enumerate(table.names))
        with self._box.clear():
            with box("toolbar standings"):
                self._scores = [
                    self._number("Your score" if name == YOU else name, -MAX_TARGET, real_actions.correct_score, player)
                    for player, name in players
                ]
                self._turn = self._number(TURN, 0, real_actions.correct_turn)
                self._mover = select("To throw", dict(players), 0)
                self._triple = select(TRIPLE, {"": "none"}, "")
            with box("toolbar streaks") as self._streaks:
                self._farkles = [
                    self._number(f"{table.whose(player)} farkles", 0, real_actions.correct_farkles, player)
                    for player, _ in players
                ]
                self._opened = [self._switch(*each) for each in players]
        self._mover.on_value_change(lambda to: self._typed(real_actions.give_turn, value=to.value))
        triple = partial(self._typed, real_actions.correct_triple)
        self._triple.on_value_change(lambda to: triple(value=tuple(map(int, to.value or ""))))
        self.changed.emit()

    def show(self, game: RealGame, refill: bool) -> None:
        """Bring the fields up to the game. What is half typed stays, unless they are to be `refill`ed."""
        rules, self._drawing = game.rules, True
        if game.table.names != self._names:
            self._lay_out(game.table)
        values = {self._turn: game.turn}
        for player, (score, standing) in enumerate(zip(game.scores, game.standings, strict=False)):
            number, farkles = self._scores[player], self._farkles[player]
            values |= {number: score, farkles: standing.farkles}
            number.field.props["inputmode"] = "text" if rules.farkle_penalty else "numeric"  # which has no minus
            number.field.classes(**{"add" if player == game.mover and not game.is_over else "remove": "to-throw"})
            farkles.set_needed(bool(rules.farkle_penalty))
            self._opened[player].value = bool(standing.opened)
            self._opened[player].set_visibility(bool(rules.opening) and score <= 0)
        for number, value in values.items():
            if number.value != value and (refill or not number.refusal):
                number.set(value)
        self._turn.field.set_enabled(game.is_throwing or bool(self._turn.refusal))
        words = {"".join(map(str, each)): "-".join(map(str, each)) or "none" for each in triples(len(game.aside))}
        self._triple.set_options(words, value="".join(map(str, game.triple)))
        self._triple.set_visibility(rules.add_to_triple)
        self._streaks.set_visibility(bool(rules.farkle_penalty))
        self._mover.value, self._drawing = game.mover, False
