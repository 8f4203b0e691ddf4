"""A designer's own game, which is a plain Python class. Its settings are the arguments that make it.

One that has `start`, `moves`, `make` and `outcome` is a game from its rules. The other form, which is here, brings its
own simulator: `bots` names its players, and `play(first, second, random)` plays one game and returns its `result`, its
`rounds` and any other numbers. If it has `genes`, a player may also be a dict of their values.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.user_code import UserCode
from evolve.games.bots import GAME_VERSION, Bot
from evolve.games.custom import parts, referee
from evolve.games.custom.base import ClassGame
from evolve.games.custom.conformance import has_rules
from evolve.games.game import Story
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns
from evolve.runs.session import Watcher
from evolve.settings.option_files import with_lines
from evolve.settings.recorded import Store


def read(config: Mapping[str, Any], settings: Any) -> ClassGame:
    head, values = schema.take(with_lines(config)[0], ("version", "class", "needs_class"))
    schema.check_version(head.get("version"), GAME_VERSION, "game settings file")
    if "class" not in config:  # from the config alone: a file's own `class` never gets there
        needed = head["needs_class"]
        raise UserError(f"These settings were made for the class {needed}. Add game.class=<its file>.py:{needed}")
    code = UserCode.named(schema.read_value(str, config["class"], "game.class"))
    if not has_rules(code.load()):
        return OwnGame(code, values, settings)
    from evolve.games.custom.rules import RulesGame

    return RulesGame(code, values, settings, settings.compile)


class OwnGame(ClassGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any], store: Store | None = None) -> None:
        super().__init__(code, written, store)
        self.bots, self.genes = self._call(referee.bots), self.class_genes
        self.usual_player = self.bots[0]
        self.check(())
        self.numbers, self._cost = self._call(referee.try_games, self.arguments())
        self._check_gene_names()

    def _in_full(self, match: Match) -> Match:
        """As the referee takes it: with every setting, and with each bot's name or genes alone."""
        return match._replace(changes=self.arguments(match.changes), players=tuple(x.persona for x in match.players))

    def batch_words(self, path: Path, players: Sequence[Bot], overrides: Sequence[str]) -> list[str]:
        return ["duel", *self._file_words(path), *self._seat_words(players)]

    def _own_bot(self, written: Any, key: str) -> Bot:
        return self.named[schema.read_choice(written, self.bots, key, f"not a bot of {self.name}")]

    def check(self, players: Iterable[Bot]) -> None:
        self._call(parts.check, self.arguments())

    def cost(self, match: Match) -> float:
        # Never so low as to count as quick, so that no default number of games depends on the clock.
        return max(self._cost, 100)

    def play(self, match: Match) -> Columns:
        return self._call(referee.play, self._in_full(match), self.numbers)

    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        said, columns = self._call(referee.tell, self._in_full(match), number, self.numbers)
        return Story({"events": [{"round": None, "sentence": each} for each in said]}, columns)
