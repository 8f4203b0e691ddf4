"""What both forms of a designer's class share: its settings, which are the arguments that make it, and their files."""

import copy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, get_args

from engine.errors import UserError
from evolve.files import schema
from evolve.files.names import find, suggestion
from evolve.files.user_code import UserCode, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import located
from evolve.games.bots import GAME_VERSION, Bot, BotGame
from evolve.games.custom import conformance, parts
from evolve.games.custom.tuples import is_tuple, is_tuple_text, numbers_in, tuple_text, with_changes
from evolve.games.game import Values
from evolve.runs.results import Fields
from evolve.runtime.guest import GUEST, Result
from evolve.settings.recorded import Store


class ClassGame(BotGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any], store: Store | None) -> None:
        self.code, self.name, self.store, self.needs = code, code.name, store, {"needs_class": code.name}
        self.hints, self.defaults, self.class_genes = self._call(parts.parts)
        defaults = self.defaults
        given, unknown = schema.take(written, defaults)
        for key in unknown:
            hint = suggestion(key, defaults)
            if isinstance(value := getattr(code.load(), key, None), int | float | str | tuple):
                hint = f"To make it one, write `{key}: {type(value).__name__} = {value!r}` in a class with @dataclass."
            raise UserError(f"{located(key)}game.{key} is not a setting of {self.name}. {hint}")
        given = {name: each for name, each in defaults.items() if is_tuple(self.hints[name])} | given
        self.own = defaults | {name: self.value(name, value, f"game.{name}") for name, value in given.items()}

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return GUEST.call(self.code, conformance.MOST_SECONDS, function, *arguments)

    def _check_gene_names(self) -> None:
        for name in self.class_genes.keys() & {*self.own, *self.numbers}:
            raise UserError(f"{self.name}: {name} is both a gene and a setting or metric; rename one of them")

    def items_of(self, name: str) -> list[str] | None:
        if not is_tuple(self.hints.get(name)):
            return None
        return [f"{name}.{place}" for place in range(1, len(numbers_in(self.own[name])) + 1)]

    def open_setting(self, written: str) -> str | None:
        whole, dot, place = written.removeprefix("game.").partition(".")
        if not dot or not (name := find(whole, self.own)) or (items := self.items_of(name)) is None:
            return None
        if (key := f"{name}.{place}") not in items:
            raise UserError(
                f"space.{written}: {name} is {self.own[name]}, whose items are counted from 1. "
                f"For more of them, give a longer game.{name}."
            )
        self.own[key], self.hints[key] = numbers_in(self.own[name])[int(place) - 1], get_args(self.hints[name])[0]
        return key

    def value(self, name: str, written: Any, key: str) -> Any:
        hint = self.hints[name]
        return tuple_text(hint, written, key) if is_tuple(hint) else super().value(name, written, key)

    def label(self, value: Any) -> Any:
        return numbers_in(value) if is_tuple_text(value) and any(map(is_tuple, self.hints.values())) else value

    def changed(self, changes: Values) -> Self:
        (game := copy.copy(self)).own = with_changes(self.own, changes)
        return game

    def arguments(self, changes: Values | None = None) -> dict[str, Any]:
        """Those that make the class."""
        return {
            name: tuple(numbers_in(value)) if is_tuple(self.hints[name]) else value
            for name, value in (with_changes(self.own, changes) if changes else self.own).items()
            if "." not in name
        }

    def usual(self, group: str, search: str) -> str | Mapping[str, Any]:
        return self._call(parts.usual, group) or ("fair" if group == "ideal" else "none")

    def columns(self, seated: Sequence[Bot] = ()) -> Fields:
        return {"class": self.name} | {name: value for name, value in self.own.items() if "." not in name}

    def fields(self, seated: Sequence[Bot] = ()) -> Fields:
        return {"game": self.name, "settings": {"class": self.name, **schema.as_data(self.arguments())}}

    def origin(self) -> Fields:
        return {"game": self.name, "settings": self.columns()}

    def stored(self, cast: Mapping[str, Bot] | None = None) -> Fields:
        return {"game": {"class": str(self.code), **schema.as_data(self.arguments())}}

    def settings_text(self, comment: str) -> str:
        return yaml_text({"version": GAME_VERSION, **self.needs, **schema.as_data(self.arguments())}, comment)

    def _file_words(self, path: Path) -> list[str]:
        return [f"game={short_path(path)}", f"game.class={short_reference(self.code)}"]
