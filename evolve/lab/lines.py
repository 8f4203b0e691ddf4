"""Command lines, as views show them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from evolve.files.write import shell_word, short_path
from evolve.settings.overrides import override


def path_word(path: Path) -> str:
    return Path(short_path(path.absolute())).as_posix()


class Line(NamedTuple):
    command: str
    words: tuple[str, ...]
    sweep: bool = False

    @classmethod
    def of(cls, command: str, settings: Mapping[str, Any], *words: str, sweep: bool = False) -> Self:
        """Leave out the settings that are None."""
        given = {key: value for key, value in settings.items() if value is not None}
        # A name or a path stays as a person would type it, since the command line quotes those by itself.
        own = (f"{key}={value}" if isinstance(value, str) else override(key, value) for key, value in given.items())
        return cls(command, (*own, *words), sweep)

    def __str__(self) -> str:
        start = f"farkle {self.command} -m" if self.sweep else f"farkle {self.command}"
        return " ".join([start, *map(shell_word, self.words)])
