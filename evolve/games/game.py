"""What every command needs of a game: its settings, its players and its matches."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, Union, get_args, get_origin

from engine.errors import BeyondExactError, SettingError, UserError
from engine.random import STREAM_VERSION, stream
from engine.statistics import Estimate
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.user_code import CodeError, names_code, short_reference
from evolve.files.write import short_path
from evolve.files.yaml_data import located
from evolve.games.ranges import is_number
from evolve.games.stated import StatedGame
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally
from evolve.runs.results import Fields
from evolve.runs.session import Watcher

Values = Mapping[str, Any]  # settings by their flat names, such as `slots` or `deck.Rat.attack`; or genes
Method = Literal["auto", "simulate", "exact"]
# What a tally holds: who won; that and what `summary` reads; the distribution of each of `numbers`; or `readers` too.
Measure = Literal["results", "summary", "numbers", "readers"]


class Story(NamedTuple):
    """One game, told."""

    fields: Fields  # of the result of `play`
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


def gene_value(values: Sequence[Any], name: str, written: Any, key: str) -> Any:
    """Read a value of the gene that has these. A number may lie outside the range that is searched."""
    if all(map(is_number, values)):
        return schema.read_value(int if all(isinstance(each, int) for each in values) else float, written, key)
    named = {str(each): each for each in values}
    return named[schema.read_choice(written, named, key, f"not a value of {name}")]


class Game(ABC):
    """A game under one choice of its settings. Its matches are between `Player`s, whose personas only it can read."""

    name: str
    seats = 2
    dice_stream: str  # from which a seed's matches are dealt
    unfinished_rule: str  # ends the sentence that says that some games did not end
    finishing_advice: str  # ends the sentence that says that most games are unfinished
    notes: Sequence[str] = ()  # what the user should know about it, whatever the command

    @property
    def title(self) -> str:
        """The game and its settings in a few words."""
        return self.name

    # Its settings.

    own: dict[str, Any]  # their values
    hints: dict[str, Any]  # their types and ranges

    def open_setting(self, written: str) -> str | None:
        """Add a setting to `own` and `hints`, if this names one of a family too large to list. Return its name."""
        return None

    def items_of(self, name: str) -> list[str] | None:
        """For a setting that is a tuple, the names under which `open_setting` adds its items."""
        return None

    def value(self, name: str, written: Any, key: str) -> Any:
        """One value of a setting as the user wrote it under `key`, checked by itself."""
        return checked_value(self.hints[name], written, key)

    def label(self, value: Any) -> Any:
        """A setting's value as results show it."""
        return value

    @abstractmethod
    def changed(self, changes: Values) -> Self:
        """The same game with other values of these settings."""

    def with_seats(self, seats: int) -> Self:
        """The same game at a table of this size."""
        if seats != self.seats:
            raise UserError(f"{self.name} is for {self.seats} players, not {seats}")
        return self

    @abstractmethod
    def usual(self, group: Literal["space", "ideal"], search: str) -> str | Mapping[str, Any]:
        """What `auto` stands for in `balance`: a shipped option's name, or its content."""

    @abstractmethod
    def fields(self, seated: Sequence[Player[Any]] = ()) -> Fields:
        """How a JSON result states the game. `seated` are the players of its only match."""

    def origin(self) -> Fields:
        """How the file of a player that evolved for it states the game."""
        return self.fields()

    def stated(self, seated: Sequence[Player[Any]] = ()) -> StatedGame:
        return StatedGame.from_json(self.fields(seated))

    @abstractmethod
    def columns(self, seated: Sequence[Player[Any]] = ()) -> Fields:
        """How a CSV row states it."""

    @abstractmethod
    def stored(self, cast: Mapping[str, Player[Any]] | None = None) -> Fields:
        """The config that makes it again and names no data file. Each of `cast` then goes by its `reference`."""

    @abstractmethod
    def settings_text(self, comment: str) -> str:
        """A file of its settings, which is data and so names no code."""

    @abstractmethod
    def batch_words(self, path: Path, players: Sequence[Player[Any]], overrides: Sequence[str]) -> list[str]:
        """The words after `farkle` that play a batch from such a file, after a run with these overrides."""

    # Its players.

    usual_player: str  # the one that `balance` plays with
    genes: Mapping[str, Sequence[Any]] = {}  # of its evolved players, with the values that a search tries
    genomes: Mapping[
        str, Sequence[str]
    ] = {}  # if it has kinds of those: the names of each one's genes, the usual first
    genes_advice = 'Give its class some, such as genes = {"hold": "5..60"}'

    def genes_in(self, genome: str) -> Mapping[str, Sequence[Any]]:
        """Those of one of its `genomes`, or else its usual `genes`."""
        return self.genes

    @property
    @abstractmethod
    def named(self) -> Mapping[str, Player[Any]]:
        """The players that go by a name."""

    @abstractmethod
    def usual_pool(self) -> Sequence[Player[Any]]:
        """Its built-in opponents."""

    @abstractmethod
    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player[Any]:
        """Read a name, file, class, MLflow address or written-out player. `beside` is its own file's folder."""

    def reference(self, player: Player[Any]) -> str:
        """The text that stands for a player in a stored job."""
        return player.source

    @abstractmethod
    def stored_player(self, player: Player[Any]) -> Fields:
        """The player written out, so that a stored job does not depend on files that may change."""

    @abstractmethod
    def player_text(self, player: Player[Any]) -> str:
        """The data file of an evolved player, with its origin."""

    @abstractmethod
    def describe(self, player: Player[Any]) -> str:
        """Say in words how it plays."""

    def outline(self, player: Player[Any]) -> str:
        """The part of its description that takes no games to find."""
        return self.describe(player)

    def gist(self, player: Player[Any]) -> str | None:
        """A line for a table's cell, for a kind of player that has too many genes to list."""
        return None

    @abstractmethod
    def origin_notes(self, players: Iterable[Player[Any]]) -> list[str]:
        """A note for each player that evolved under other settings."""

    def player_columns(self, players: Sequence[Player[Any]]) -> list[Fields]:
        """What a table's row says of each player, besides its name."""
        return [{} for _ in players]

    def gene_value(self, name: str, written: Any, key: str) -> Any:
        """One value of a gene, checked by itself."""
        return gene_value(self.genes[name], name, written, key)

    @abstractmethod
    def with_genes(self, genes: Values) -> Any:
        """The persona that has these values of `genes`."""

    @abstractmethod
    def genes_of(self, player: Player[Any]) -> Values | None:
        """The player's values of `genes`, if it has them."""

    # Its matches.

    numbers: Mapping[str, bool]  # what is measured of a game besides the result, and whether it is a yes or no
    metrics: Mapping[str, bool]  # what a search can trade wins for, and whether more of it is better
    readers: Mapping[str, Callable[[Tally], Estimate]] = {}  # shares that only a whole match gives

    @abstractmethod
    def check(self, players: Iterable[Player[Any]]) -> None:
        """Refuse at once what would fail in play."""

    @abstractmethod
    def playable(
        self, players: Iterable[Player[Any]] = (), watcher: Watcher | None = None, measure: Measure = "summary"
    ) -> Playable:
        """What the scheduler sends to the workers, ready for these players. The less it measures, the quicker."""

    @abstractmethod
    def is_quick(self, players: Sequence[Player[Any]]) -> bool:
        """Whether a match between them can afford the usual number of games."""

    @abstractmethod
    def is_slow(self, player: Player[Any]) -> bool:
        """Whether it is far slower than the game's usual players, as a Python class is among compiled ones."""

    @abstractmethod
    def usual_games(self, players: Iterable[Player[Any]]) -> int:
        """The size of a match between them, unless the user says otherwise."""

    def affordable(
        self, games: int, tables: Iterable[Sequence[Player[Any]]], times: float = 1, seconds: float = 8
    ) -> int:
        """A default number of games, cut so that `times` matches at each table take about so long on one core.

        Only a game whose bots may cost anything cuts it.
        """
        return games

    def match(self, players: Sequence[Player[Any]], seed: int, games: int | None = None, swap: bool = True) -> Match:
        """At least this many games, on dice that depend on the seed alone. Further seats repeat the second player."""
        match = Match({}, tuple(players), swap, stream(seed, self.dice_stream), table_size=self.seats)
        return match.on(range(math.ceil((games or self.usual_games(players)) / match.games_per_deal)))

    @abstractmethod
    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        """Game `number` of a match, counted from 0."""

    @abstractmethod
    def summary(self, tally: Tally) -> Fields:
        """A match as a row of numbers, which starts with its `share_fields`."""

    @abstractmethod
    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        """One of the first player's `metrics`, as the means in a game of its numerator and its denominator."""

    @abstractmethod
    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        """What the user should know if some of a match's games did not end."""


class Exact(ABC):
    """A game whose matches can also be worked out without noise."""

    exact_metrics: Sequence[str]  # those of its `metrics` and `numbers` whose means are known then

    @abstractmethod
    def is_exact_cheap(self, players: Sequence[Player[Any]]) -> bool:
        """Whether that costs so little that it is done unasked."""

    @abstractmethod
    def check_exact(self, players: Iterable[Player[Any]]) -> None:
        """Raise a BeyondExactError for what cannot be worked out."""


class Solvable(Game, Exact):
    """A game other than Farkle with an `optimal` player for two. Farkle's solutions also depend on each side's dice."""

    @abstractmethod
    def pool_for(self, exact: bool, is_tournament: bool) -> Sequence[Player[Any]]:
        """Its `usual_pool`, as the exact methods or a tournament need it."""

    @abstractmethod
    def solution(self) -> tuple[int, float]:
        """The number of positions, and the first player's win share under optimal play."""

    @abstractmethod
    def best_answer(self, player: Player[Any]) -> tuple[float, float]:
        """The win share of the best play against this player, from the first seat and from the second."""

    @abstractmethod
    def habits(self, player: Player[Any], most: int) -> list[tuple[str, float]]:
        """Its costliest habits against optimal play, in words, with the win share that each costs."""


def _lacks_exact(game: Game, what: str) -> BeyondExactError:
    return BeyondExactError(
        f"{what} needs exact methods, which only Farkle and games from their rules have, and not {game.title}."
    )


def solvable(game: Game, what: str) -> Solvable:
    """Refuse a game that cannot be solved. `what` asks for that."""
    if not isinstance(game, Solvable):
        raise _lacks_exact(game, what)
    game.check([game.named["optimal"]])
    return game


def check_players(game: Game, players: Iterable[Player[Any]], exact_for: str | None = None) -> None:
    """`exact_for` is the setting that asks for exact methods, if one does."""
    if not exact_for:
        game.check(players)
    elif isinstance(game, Exact):
        game.check_exact(players)
    else:
        raise _lacks_exact(game, exact_for)


def is_exact(game: Game, method: Method, games: int | None, players: Iterable[Player[Any]]) -> bool:
    """Decide the method. `auto` is exact where that is possible and cheap, unless a number of games was asked for."""
    if method != "auto" or not isinstance(game, Exact):
        return method == "exact"
    if games is not None or game.seats > 2 or not game.is_exact_cheap(everyone := list(players)):
        return False
    try:
        game.check_exact(everyone)
    except CodeError:
        raise
    except UserError:
        return False
    return True


def check_two_seats(game: Game, what: str) -> None:
    if game.seats > 2:
        raise UserError(f"{what} is for two players, and this table has {game.seats}")


def stated_columns(game: Game, seed: int | None, seated: Sequence[Player[Any]] = ()) -> Fields:
    """The columns that end every CSV row: the game, and what repeats a simulation of it."""
    return game.columns(seated) | {"seed": seed, "dice_version": None if seed is None else STREAM_VERSION}


def typed(player: Player[Any]) -> str:
    """A player as a command line in this folder names it."""
    if names_code(player.source):
        return short_reference(player.source)
    return short_path(Path(player.source)) if Path(player.source).is_absolute() else player.source
