"""Holding a view back while something that was typed is refused."""

from typing import Protocol

from nicegui import Event, ui

from evolve.lab.widgets import Notice


class Input(Protocol):
    """Something typed that may be refused: a `WholeNumber`, or a `TabState` for its seed."""

    @property
    def changed(self) -> Event[[]]: ...

    @property
    def refusal(self) -> str | None: ...


class Guard:
    """While one of its inputs is refused, it says why, and hides all that follows it in its box.

    An old result would otherwise be taken for that of the new choices. It comes back once the input is corrected.
    """

    def __init__(self, *inputs: Input) -> None:
        self._inputs, self._controls = inputs, list[ui.element]()
        self._notice = Notice("problem").classes("guard")
        for each in inputs:
            each.changed.subscribe(self._follow)
        self._follow()

    @property
    def refuses(self) -> bool:
        """Whatever starts work from a key, a timer or a changed setting asks this first."""
        return any(each.refusal for each in self._inputs)

    def holds(self, *controls: ui.element) -> None:
        """Put these out of use too, whether or not the view has them enabled."""
        self._controls += controls
        self._follow()

    def _follow(self) -> None:
        reasons = [each.refusal for each in self._inputs if each.refusal]
        self._notice.show(*reasons, "Nothing is played or shown until that is corrected." if reasons else "")
        for each in self._controls:
            if bool(each.props.get("inert")) != bool(reasons):
                each.props["inert"] = bool(reasons)
