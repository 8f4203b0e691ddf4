"""A game as evolution, tournaments, comparisons and reports see it: its players, its genes and its matches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from engine.errors import UserError
from evolve.files.persona_file import Entrant
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Tally
from evolve.runs.session import Watcher

Method = Literal["auto", "simulate", "exact"]
Fields = dict[str, Any]


class Arena(ABC):
    """Its matches are between `Entrant`s, and a tally's `p1_share` is the first one's win share."""

    title: str  # the game and its settings in a few words
    takes_genomes = False  # whether its personas come from genome classes, and not from genes of its own
    unfinished_rule: str  # ends the sentence that says that some games did not end
    finishing_advice: str  # ends the sentence that says that most games are unfinished
    metrics: Mapping[str, bool]  # what a search can trade wins for, and whether more of it is better
    has_exact_methods = False
    exact_metrics: Sequence[str] = ()
    seats = 2

    # Players.

    @property
    @abstractmethod
    def named(self) -> Mapping[str, Entrant]:
        """The players that go by a name."""

    @abstractmethod
    def player(self, reference: Any, key: str, beside: Path | None = None) -> Entrant:
        """Read a name, file, class, MLflow address or written-out player. `beside` is its own file's folder."""

    @abstractmethod
    def stored_player(self, player: Entrant) -> Fields:
        """The player written out, so that a stored job does not depend on files that may change."""

    @abstractmethod
    def usual_pool(self) -> Sequence[Entrant]:
        """The game's built-in opponents."""

    @abstractmethod
    def describe(self, player: Entrant) -> str:
        """Say in words how it plays."""

    @abstractmethod
    def file_text(self, player: Entrant) -> str:
        """The data file of an evolved player, with its origin."""

    @abstractmethod
    def origin_notes(self, players: Iterable[Entrant]) -> list[str]:
        """A note for each player that evolved under other settings."""

    def player_columns(self, players: Sequence[Entrant]) -> list[Fields]:
        """What a table's row says of each player, besides its name."""
        return [{} for _ in players]

    def gene_ranges(self, changes: Mapping[str, Any]) -> Mapping[str, Sequence[Any]]:
        """The values of the game's own genes, with the user's changes."""
        return {}

    def with_genes(self, genes: Mapping[str, Any]) -> Any:
        """The persona that has these values of the game's own genes."""
        raise UserError(f"{self.title} has no genes of its own")

    def genes_of(self, player: Entrant) -> Mapping[str, Any] | None:
        """The player's values of the game's own genes, if it has any."""
        return None

    def derived_genes(self, player: Entrant) -> Fields:
        """Figures that follow from a champion's genes, and are easier to compare."""
        return {}

    # What can be asked.

    @abstractmethod
    def check_players(self, players: Iterable[Entrant], exact_for: str | None = None) -> None:
        """Refuse at once what would fail later. `exact_for` is the setting that asks for exact methods, if one does."""

    def check_two_seats(self, what: str) -> None:
        if self.seats > 2:
            raise UserError(f"{what} is for two players, and rules.players is {self.seats}")

    def is_exact(self, method: Method, games: int | None, players: Iterable[Entrant]) -> bool:
        """Decide the method. `auto` is exact unless that cannot be, or a number of games was asked for."""
        if method != "auto":
            return method == "exact"
        try:
            self.check_players(players, "method=exact")
        except UserError:
            return False
        return games is None

    def check_gradable(self, players: Iterable[Entrant]) -> None:
        self.check_players(players, "grade=true")

    # Play.

    @abstractmethod
    def game(self, players: Iterable[Entrant], watcher: Watcher, results_only: bool = False) -> Playable:
        """The game for the scheduler. With `results_only` it is quicker, and its exact match is a `pool_match`."""

    @abstractmethod
    def match(self, one: Entrant, two: Entrant, seed: int, games: int | None = None) -> Match:
        """At least this many games from every seat, which the game's batch command repeats with this seed."""

    def probed(self, game: Playable, match: Match) -> Match:
        """The match, cut short if its first games show that none will end."""
        return match

    @abstractmethod
    def is_slow(self, player: Entrant) -> bool:
        """Whether it is a Python class among compiled players."""

    @abstractmethod
    def usual_games(self, players: Iterable[Entrant]) -> int:
        """The size of a match between these players, unless the user says otherwise."""

    @abstractmethod
    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        """One of the first player's `metrics`, as the means in a game of its numerator and its denominator."""

    def unfinished(self, tally: Tally) -> float:
        """The share of the games that did not end."""
        return tally.read("infinite").value

    @abstractmethod
    def summary(self, tally: Tally) -> Fields:
        """A match as a row of numbers, with `games`, `unfinished` and both players' shares among them."""

    @abstractmethod
    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        """What the user should know if some of a match's games did not end."""

    # How results state the game.

    @abstractmethod
    def fields(self) -> Fields:
        """The fields of every JSON result, and of a champion's origin."""

    @abstractmethod
    def columns(self, seed: int | None) -> Fields:
        """The columns that end every CSV row."""

    @abstractmethod
    def stored(self) -> Fields:
        """The settings that make this arena again, and name no data file."""

    def files(self) -> dict[str, str]:
        """What a run keeps in its folder so that other commands can play the same game, by file name."""
        return {}
