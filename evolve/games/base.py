"""What batches and searches need to know about a game."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from engine.errors import SettingError, UserError
from evolve.files import schema
from evolve.files.user_code import UserCode, names_code
from evolve.files.write import short_path
from evolve.files.yaml_data import located
from evolve.games.tally import Columns

# Settings by their flat names, such as `slots` or `deck.Rat.attack`.
Values = Mapping[str, Any]
SLOW = 20.0  # microseconds a game, past which fewer games are the default


class Match(NamedTuple):
    """Games between two players, under the game's own settings with `changes`. If seats swap, games come in pairs."""

    changes: Values
    players: tuple[str, str]
    swap: bool = False
    key: int = 0
    games: range = range(0)


class Story(NamedTuple):
    """One game. Each event has at least a `round` (or None) and a `sentence`."""

    events: list[dict[str, Any]]
    columns: Columns


class Game(ABC):
    """A game with the designer's own settings. It is sent to the workers, with every player that it has met."""

    name: str
    own: dict[str, Any]
    hints: dict[str, Any]  # each setting's type and range
    numbers: dict[str, bool]  # what is measured besides the result, and whether it is a yes or no
    usual_player: str

    def value(self, name: str, written: Any, key: str) -> Any:
        """One value of a setting as the user wrote it under `key`, checked by itself."""
        hint = self.hints[name]
        value = schema.read_value(hint, written, key)
        bare = get_args(hint)[0] if type(None) in get_args(hint) else hint
        try:
            if value is not None and get_origin(bare) is Annotated:
                get_args(bare)[1].check(key, value)
        except SettingError as error:
            raise UserError(f"{located(written)}{error}") from None
        return value

    @abstractmethod
    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        """Meet a player, and return the name to use in a match. `beside` is the folder of the file that names it."""

    def label(self, value: Any) -> Any:
        """A player or a setting's value as results show it."""
        return value

    @abstractmethod
    def check(self, match: Match) -> None:
        """Raise a UserError if this combination is impossible."""

    @abstractmethod
    def cost(self, match: Match) -> float:
        """Roughly the microseconds that one game takes."""

    @abstractmethod
    def play(self, match: Match) -> Columns:
        """A game depends only on the match's key and its own number."""

    def set_up(self, match: Match) -> float:
        """Roughly the microseconds before its first game."""
        return 300

    def exact_names(self, match: Match) -> tuple[str, ...]:
        """The keys of `exact`, known without working anything out."""
        return ()

    def exact(self, match: Match) -> dict[str, float]:
        """The shares and means that can be worked out without playing."""
        return {}

    @abstractmethod
    def usual(self, group: str, search: str) -> str | Mapping[str, Any]:
        """The `space` or `ideal` that `auto` stands for: a shipped one's name, or its content."""

    @abstractmethod
    def stored(self) -> dict[str, Any]:
        """The config that makes this game again and names no data file."""

    @abstractmethod
    def columns(self, changes: Values) -> dict[str, Any]:
        """How a CSV row states the rules."""

    @abstractmethod
    def file_text(self, changes: Values, comment: str) -> str:
        """A settings file, which is data and so names no code."""

    @abstractmethod
    def command(self, path: Path, match: Match) -> list[str]:
        """The words after `farkle` that play this match from such a file."""


class Duelled(Game):
    """A game that `duel` plays. Farkle has commands of its own."""

    @abstractmethod
    def tell(self, match: Match, number: int) -> Story:
        """Game `number`, counted from 0."""


def short_reference(code: UserCode) -> str:
    return f"{short_path(Path(code.origin))}:{code.name}" if code.source is not None else str(code)


def refuse_code(written: Any, instead: str) -> None:
    """For what was read from a data file. `instead` is the setting that may name a class."""
    if isinstance(written, Mapping | list):
        for item in written.values() if isinstance(written, Mapping) else written:
            refuse_code(item, instead)
    elif isinstance(written, str) and names_code(written):
        raise UserError(
            f"{located(written)}{written} names a class, but a file is data and runs no code. "
            f"Name it on the command line, with {instead}"
        )


@contextmanager
def blaming(codes: Iterable[UserCode]) -> Iterator[None]:
    """Turn a failure in a designer's code into a message that names the line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if not (known := list(codes)):
            raise
        files = {code.origin for code in known}
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in files]
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else ", ".join(map(str, known))
        raise UserError(f"{where}: {type(error).__name__}: {error}") from None
