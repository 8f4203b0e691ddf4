"""Command lines, and the work that they name.

A view that composes its job from the very line that it shows cannot disagree with the command.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from evolve.files.write import shell_word, short_path
from evolve.games.registry import FILE_GROUPS, game_options
from evolve.settings.common import Config
from evolve.settings.compose import Launch, composer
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
        return " ".join(["farkle", self.command, *["-m"] * self.sweep, *map(shell_word, self.words)])

    def configs(self, outputs: Path) -> list[Config]:
        """Compose each job of `duel`, `compare` or `explain`, to be run in this process."""
        words = [*self.words, override("outputs", outputs), "workers=0"]
        launch = Launch(self.command, words, self.sweep, file_groups=FILE_GROUPS)
        launch.implied_options = launch.implied_options if self.command == "duel" else game_options
        with composer(launch) as hydra:
            return [each.config for each in hydra.jobs()]
