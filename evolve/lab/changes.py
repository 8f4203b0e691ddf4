"""Telling the parts of a page that the settings have changed."""

from collections.abc import Callable
from typing import Any

from nicegui import Event, ui

VIEW = "view"  # the class of a view's box


class Changes(Event[[]]):
    """An event that passes hidden views by, since redrawing them all would keep a slider waiting."""

    def __init__(self) -> None:
        super().__init__()
        self.view_shown: Event[[]] = Event()  # on which a view catches up

    def subscribe(self, callback: Callable[[], Any], **options: Any) -> None:
        view = next(
            (each for each in ui.context.slot.parent.ancestors(include_self=True) if VIEW in each.classes), None
        )
        is_behind = False

        def catch_up() -> Any:
            nonlocal is_behind
            is_behind = view is not None and not view.visible
            return None if is_behind else callback()

        super().subscribe(catch_up, **options)
        self.view_shown.subscribe(lambda: catch_up() if is_behind else None)

    def follow(self, callback: Callable[[], Any]) -> None:
        """Call it now, and after every change."""
        callback()
        self.subscribe(callback)
