"""What batches and searches need to know about a game."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from engine.errors import SettingError, UserError
from evolve.files import schema
from evolve.files.yaml_data import located
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns

# Settings by their flat names, such as `slots` or `deck.Rat.attack`.
Values = Mapping[str, Any]
GAME_VERSION = 1  # of a game settings file
SLOW = 20.0  # microseconds a game, past which fewer games are the default


class Story(NamedTuple):
    """One game. Each event has at least a `round` (or None) and a `sentence`."""

    events: list[dict[str, Any]]
    columns: Columns


class Game(Playable):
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

    def is_quick(self, match: Match) -> bool:
        """Whether it can afford the usual number of games."""
        return self.cost(match) < SLOW

    def exact_names(self, match: Match) -> tuple[str, ...]:
        """The keys of `work_out`, known without working anything out."""
        return ()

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
    def command(self, path: Path, match: Match, overrides: Sequence[str]) -> list[str]:
        """The words after `farkle` that play this match from such a file, after a run with these overrides."""


class NarratedGame(Game):
    """A game that `duel` plays. Farkle has commands of its own."""

    @abstractmethod
    def tell(self, match: Match, number: int) -> Story:
        """Game `number`, counted from 0."""
