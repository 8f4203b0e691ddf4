"""The buttons and the slider that go back and forth through a game."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from evolve.lab.widgets import PlayButton, Use, box, button, island, keeping_its_value

_STEP_SECONDS = 0.7


class Stepper:
    """`draw` gets the place of each step to show. `jump` is the title of a further button, and where that leads."""

    def __init__(self, draw: Use, jump: tuple[str, Callable[[], int]] | None = None, end: str = "Whole game") -> None:
        self._draw, self.at, self._count = draw, 0, 0
        with box("toolbar stepper"):
            self._play_on = PlayButton(self._step_on, lambda: _STEP_SECONDS)
            self._back = button("Back", "chevron_left", lambda: self.go_to(self.at - 1))
            self._forward = [
                self._play_on.button,
                button("Step", "chevron_right", lambda: self.go_to(self.at + 1)),
                *([button(jump[0], "skip_next", partial(lambda where: self.go_to(where()), jump[1]))] if jump else []),
                button(end, "fast_forward", lambda: self.go_to(self._count)),
            ]
            with island("slider"):
                self._place = ui.label()
                self._slider = ui.slider(min=0, max=1, value=0, on_change=self._scrub)
                keeping_its_value(self._slider).props("dense aria-label=Step")
        self.start(0)

    def start(self, count: int, at: int = 0) -> None:
        """Take up a game of so many steps, or none."""
        self._count, self._slider.props["max"] = count, max(count - 1, 1)
        self.go_to(at)

    def go_to(self, place: int) -> None:
        self._play_on.pause()
        self._show(place)

    def _scrub(self) -> None:
        if (place := int(self._slider.value or 0)) != self.at:
            self.go_to(place)

    def _show(self, place: int) -> None:
        self.at = at = max(min(place, self._count - 1), 0)
        self._slider.value = at
        self._place.text = f"Step {at + 1:,} of {self._count:,}" if self._count else ""
        self._back.set_enabled(at > 0)
        for each in self._forward:
            each.set_enabled(at < self._count - 1)
        if self._count:
            self._draw(at)

    async def _step_on(self) -> bool:
        self._show(self.at + 1)
        return self.at < self._count - 1
