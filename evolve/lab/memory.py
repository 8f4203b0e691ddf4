"""What a browser tab remembers when its page is loaded again: after a reload, or after it was offline."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from nicegui import app
from nicegui.elements.mixins.value_element import ValueElement

Value = TypeVar("Value")
Control = TypeVar("Control", bound=ValueElement[Any])
_KEY = "memory"


@dataclass
class Kept(Generic[Value]):
    """One remembered value. Replace it whole and never change it in place, since a duplicated tab shares it."""

    value: Value

    def set(self, value: Value) -> None:
        self.value = value


class Memory:
    """The remembered values of the connected tab. They stay in the lab's process, so any object will do.

    Each page has its own copy, because the page before it lives on for some seconds and may still be playing.
    """

    def __init__(self) -> None:
        earlier: Memory | None = app.storage.tab.get(_KEY)
        self.is_new = earlier is None
        self._kept: dict[str, Kept[Any]] = {}
        if earlier:
            self._kept = {key: Kept(each.value) for key, each in earlier._kept.items()}
        app.storage.tab[_KEY] = self

    def kept(self, key: str, default: Value) -> Kept[Value]:
        """Return the value under a key such as `play.game`, which starts as `default`."""
        return self._kept.setdefault(key, Kept(default))

    def keep(self, key: str, control: Control) -> Control:
        """Give a control the value that it last had, which calls the handlers that it has so far."""
        kept = self.kept(key, control.value)
        control.value = kept.value
        control.on_value_change(lambda event: kept.set(event.value))
        return control
