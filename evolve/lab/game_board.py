"""One step of a designer's game: the position, the moves on offer with a bot's view of each, and the moves so far."""

import math
from collections.abc import Sequence
from functools import partial

from nicegui import ui

from evolve.games.custom.stepping import Course, Opinion
from evolve.lab.widgets import Use, box, heading, island, panel
from evolve.lab.work import Work

_MOST_SENTENCES = 60
_TIE = 1e-7


class GameBoard:
    """`go_to` gets the place of a step that is picked from the moves so far."""

    def __init__(self, go_to: Use) -> None:
        self._go_to, self._figures = go_to, list[ui.label]()
        with box("game-board") as self.box:
            with box("stack"):
                with panel("", "felt"):
                    self._status = heading("", "mover").props("aria-live=polite")
                    self._position = ui.label().classes("position")
                    with box("attributes", "details") as self._more:
                        with box("", "summary"):
                            ui.label("Attributes")
                        self._attributes = ui.label().classes("position")
                with panel() as self._offer:
                    self._moves = island("game-moves")
                    self._about, self.thinking = ui.label().classes("hint opinion"), Work("Choose another bot.")
            with panel("So far", "story"), box("log").props("role=log tabindex=0"):
                self._log = box()

    def draw(self, course: Course, at: int, names: Sequence[str], status: str, make: Use | None) -> None:
        """With `make`, the moves are buttons."""
        step, made = course.steps[at], course.made[at] if at < len(course.made) else None
        self._status.text, self._attributes.text, self._about.text = status, step.attributes, ""
        self._position.text = step.position or step.attributes or step.said
        self._more.set_visibility(bool(step.position))
        self._offer.set_visibility(bool(step.moves))
        self._figures = []
        with self._moves.clear():
            for index, words in enumerate(step.moves):
                with box("game-move made" if index == made else "game-move", "button" if make else "div") as move:
                    ui.label(words).classes("move-words")
                    self._figures.append(ui.label().classes("move-worth"))
                if make:
                    move.props("data-once data-focus=1").on("click", partial(make, index))
        with self._log.clear():
            for place in range(max(at - _MOST_SENTENCES, 0), at):
                seat, after = course.steps[place].seat, course.steps[place + 1]
                with box("happening" if seat is None else f"happening p{seat + 1}") as line:
                    ui.label(after.said if seat is None else f"{names[seat]}: {after.said}").classes("said")
                    if after.position and "\n" not in after.position:
                        ui.label(after.position).classes("hint")
                line.on("click", partial(self._go_to, place))

    def show_opinion(self, found: Opinion, name: str) -> None:
        """`name` is that of the bot that was asked."""
        best = max(each for each in found.worths if not math.isnan(each))
        for index, (figure, worth) in enumerate(zip(self._figures, found.worths, strict=True)):
            text = "not tried" if math.isnan(worth) else f"{worth:.1%}" if found.are_shares else f"{worth:z.4g}"
            figure.text = f"{text}, {name}'s choice" if index == found.choice else text
            figure.classes("best" if worth >= best - _TIE else "")
        if not found.are_shares:
            self._about.text = f"Under each move is the weighted sum of the features that {name} expects after it."
        elif found.weigher.persona == "optimal":
            self._about.text = "Under each move is its player's exact win share, with optimal play from then on."
        else:
            own = " It makes the move that it has tried most, unless it has proved a win." if found.is_own else ""
            self._about.text = f"Under each move is its player's win share, as {found.weigher.name} estimates it.{own}"
