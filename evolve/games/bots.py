"""What batches and searches need to know about a game."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, Union, get_args, get_origin

from engine.errors import SettingError, UserError
from engine.statistics import Estimate
from evolve.files import schema
from evolve.files.bot_file import bot_parts, bot_reference, bot_text, split_reference
from evolve.files.names import find, fold, suggestion
from evolve.files.text import exists, user_path
from evolve.files.write import short_path
from evolve.files.yaml_data import located, parse, read_yaml
from evolve.games.ranges import is_number
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally
from evolve.runtime.store import stored_text
from evolve.settings.common import Store
from evolve.settings.overrides import quote

# Settings by their flat names, such as `slots` or `deck.Rat.attack`.
Values = Mapping[str, Any]
GAME_FILE = "game.yaml"  # in a run's folder
GAME_VERSION = 1  # of a game settings file
SLOW = 20.0  # microseconds a game, past which fewer games are the default


class Story(NamedTuple):
    """One game. Each event has at least a `round` (or None) and a `sentence`."""

    events: list[dict[str, Any]]
    columns: Columns


def checked_value(hint: Any, written: Any, key: str) -> Any:
    """Read a value of this type, and refuse one outside its range."""
    value = schema.read_value(hint, written, key)
    bare = get_args(hint)[0] if get_origin(hint) is Union else hint  # a number comes before None or a word
    try:
        if isinstance(value, int | float) and get_origin(bare) is Annotated:
            get_args(bare)[1].check(key, value)
    except SettingError as error:
        raise UserError(f"{located(written)}{error}") from None
    return value


class Game(Playable):
    """A game with the designer's own settings. It is sent to the workers, with every player that it has met."""

    name: str
    own: dict[str, Any]
    hints: dict[str, Any]  # each setting's type and range
    numbers: dict[str, bool]  # what is measured besides the result, and whether it is a yes or no
    usual_player: str
    # Shares that only a whole match gives, such as the spread of the cards' power, and how each is read.
    readers: Mapping[str, Callable[[Tally], Estimate]] = {}
    # The values that a search tries for each. A player may then also be the `bot_reference` of some.
    genes: Mapping[str, Sequence[Any]] = {}

    def counting_cards(self) -> Self:
        """Return the game that also counts what `readers` and `cards` need, which takes a little longer."""
        return self

    def open_setting(self, written: str) -> str | None:
        """Add a setting to `own` and `hints`, if this names one of a family too large to list. Return its name."""
        return None

    def value(self, name: str, written: Any, key: str) -> Any:
        """One value of a setting as the user wrote it under `key`, checked by itself."""
        return checked_value(self.hints[name], written, key)

    @abstractmethod
    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        """Meet a player, and return the name to use in a match. `beside` is the folder of the file that names it."""

    def label(self, value: Any) -> Any:
        """A player or a setting's value as results show it."""
        return split_reference(value)[0] if isinstance(value, str) else value

    def describe(self, player: str, changes: Values | None = None) -> str:
        """Say in words how a player plays, under the game's own settings with `changes`."""
        name, genes = split_reference(player)
        values = ", ".join(f"{gene} {value}" for gene, value in (genes or {}).items())
        return f"It plays with {values}." if genes else f"It is the bot {self.label(name)}."

    def bot_text(self, player: str, origin: Mapping[str, Any], changes: Values | None = None) -> str:
        """An evolved bot's file, which describes how it plays under these changes. A game with genes defines it."""
        raise NotImplementedError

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
    """A game that `duel` plays. Farkle has commands of its own.

    A player is one of `bots`, or an evolved bot as its `bot_reference`.
    """

    bots: Sequence[str]
    needs: Mapping[str, str]  # how a bot file names this game: by `game` or by `needs_class`
    store: Store | None = None  # for bots that are named as runs:/… or models:/…

    def gene_value(self, name: str, written: Any, key: str) -> Any:
        """One value of a gene, checked by itself. A number may lie outside the range that is searched."""
        values = self.genes[name]
        if all(map(is_number, values)):
            return schema.read_value(int if all(isinstance(each, int) for each in values) else float, written, key)
        named = {str(each): each for each in values}
        return named[schema.read_choice(written, named, key, f"not a value of {name}")]

    def evolved_bot(self, name: str, genes: Any, key: str) -> str:
        """Check a bot's genes, and return it as a player."""
        if not self.genes:
            raise UserError(f"{key}: {name} is an evolved bot, but {self.name} has no genes")
        given, unknown = schema.take(schema.mapping(genes, f"{key}: genes"), self.genes)
        for gene in unknown:
            raise UserError(f"{located(gene)}{key}: {self.name} has no gene {gene}. {suggestion(gene, self.genes)}")
        for gene in self.genes.keys() - given.keys():
            raise UserError(f"{located(genes)}{key}: {name} lacks the gene {gene} of {self.name}; add it")
        return bot_reference(name, {gene: self.gene_value(gene, given[gene], f"genes.{gene}") for gene in self.genes})

    def bot_from(self, data: Any, name: str, source: str, key: str) -> str:
        """The player in a bot file's content. `name` serves if it has none."""
        parts = bot_parts(data, f"{key}: {source}")
        ((how, own),) = self.needs.items()
        if fold(str(parts.get(how))) != fold(own):
            made_for = parts.get("needs_class") or parts.get("game") or "no game that it names"
            raise UserError(f"{key}: {source} is a bot for {made_for}, not for {own}. Choose its game with game=.")
        name = schema.read_value(str | None, parts.get("name"), "name") or name
        player = self.evolved_bot(schema.label(name), parts.get("genes"), key)
        self.origins[player] = schema.as_data(schema.read_value(dict[str, Any] | None, parts.get("origin"), "origin"))
        return player

    def evolved_player(self, written: Any, key: str, beside: Path | None = None) -> str | None:
        """The evolved bot that this text spells out or whose file it names, if it does either."""
        text = schema.read_value(str, written, key)
        name, genes = split_reference(text)
        if genes is not None:
            return self.evolved_bot(name, genes, key)
        if text.startswith(("runs:/", "models:/")) and self.store:
            content, name = stored_text(self.store.store_uri(), text)
            return self.bot_from(parse(content, text), name, text, key)
        path, is_yaml = user_path(text, beside), text.casefold().endswith((".yaml", ".yml"))
        if not is_yaml and (find(text, self.bots) or not exists(path) or path.is_dir()):
            return None
        if not exists(path):
            raise UserError(f"{located(written)}{key}: there is no file {path}. Check the path.")
        player = self.bot_from(read_yaml(path), path.stem, str(path), key)
        self._bot_files[player] = path
        return player

    @cached_property
    def origins(self) -> dict[str, Any]:
        """What the file of each evolved bot that it has met says of where that came from."""
        return {}

    @cached_property
    def _bot_files(self) -> dict[str, Path]:
        return {}

    def typed(self, player: str) -> str:
        """A player as a command line names it: an evolved bot by its file, or else spelled out in quotes."""
        if player in self._bot_files:
            return short_path(self._bot_files[player])
        return quote(player) if split_reference(player)[1] else player

    def bot_text(self, player: str, origin: Mapping[str, Any], changes: Values | None = None) -> str:
        return bot_text(self.needs, split_reference(player)[1] or {}, origin, self.describe(player, changes))

    def cards(self, tally: Tally) -> list[dict[str, Any]]:
        """Each card's play rate and power, from a tally of `counting_cards`."""
        return []

    @abstractmethod
    def tell(self, match: Match, number: int) -> Story:
        """Game `number`, counted from 0."""
