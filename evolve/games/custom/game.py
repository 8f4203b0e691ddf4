"""A designer's own game, which is a plain Python class.

Its settings are the arguments that make it, each with a default. `bots` names its players, and
`play(first, second, random)` plays one game and returns its `result`, its `rounds` and any other numbers. If it has
`genes`, a player may also be a dict of their values.
"""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from engine.errors import UserError
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.user_code import UserCode, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import located
from evolve.games.bots import GAME_VERSION, Bot, BotGame
from evolve.games.custom import conformance, referee
from evolve.games.game import Story, Values
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.runtime.guest import GUEST, Result
from evolve.settings.option_files import with_lines
from evolve.settings.recorded import Store


def read(config: Mapping[str, Any], settings: Store) -> "OwnGame":
    head, values = schema.take(with_lines(config)[0], ("version", "class", "needs_class"))
    schema.check_version(head.get("version"), GAME_VERSION, "game settings file")
    if "class" not in config:  # from the config alone: a file's own `class` never gets there
        needed = head["needs_class"]
        raise UserError(f"These settings were made for the class {needed}. Add game.class=<its file>.py:{needed}")
    return OwnGame(UserCode.named(schema.read_value(str, config["class"], "game.class")), values, settings)


class OwnGame(BotGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any], store: Store | None = None) -> None:
        self.code, self.name, self.store = code, code.name, store
        self.hints, self.own, self.bots, self.genes = self._call(referee.parts)
        self.usual_player, self.needs = self.bots[0], {"needs_class": self.name}
        given, unknown = schema.take(written, self.own)
        for key in unknown:
            raise UserError(f"{located(key)}game.{key} is not a setting of {self.name}. {suggestion(key, self.own)}")
        self.own |= {name: self.value(name, value, f"game.{name}") for name, value in given.items()}
        self.check(())
        self.numbers, self._cost = self._call(referee.try_games, self.own)
        for name in self.genes.keys() & {*self.own, *self.numbers}:
            raise UserError(f"{self.name}: {name} is both a gene and a setting or metric; rename one of them")

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return GUEST.call(self.code, conformance.MOST_SECONDS, function, *arguments)

    def _in_full(self, match: Match) -> Match:
        """As the referee takes it: with every setting, and with each bot's name or genes alone."""
        return match._replace(changes={**self.own, **match.changes}, players=tuple(x.persona for x in match.players))

    def changed(self, changes: Values) -> Self:
        (game := copy.copy(self)).own = {**self.own, **changes}
        return game

    def usual(self, group: str, search: str) -> str | Mapping[str, Any]:
        return self._call(referee.usual, group) or ("fair" if group == "ideal" else "none")

    def columns(self, seated: Sequence[Bot] = ()) -> Fields:
        return {"class": self.name, **self.own}

    def stored(self, cast: Mapping[str, Bot] | None = None) -> Fields:
        return {"game": {"class": str(self.code), **self.own}}

    def settings_text(self, comment: str) -> str:
        return yaml_text({"version": GAME_VERSION, "needs_class": self.name, **self.own}, comment)

    def batch_words(self, path: Path, players: Sequence[Bot], overrides: Sequence[str]) -> list[str]:
        words = f"game={short_path(path)}", f"game.class={short_reference(self.code)}"
        return ["duel", *words, *self._seat_words(players)]

    def _own_bot(self, written: Any, key: str) -> Bot:
        return self.named[schema.read_choice(written, self.bots, key, f"not a bot of {self.name}")]

    def check(self, players: Iterable[Bot]) -> None:
        self._call(referee.check, self.own)

    def cost(self, match: Match) -> float:
        # Never so low as to count as quick, so that no default number of games depends on the clock.
        return max(self._cost, 100)

    def play(self, match: Match) -> Columns:
        return self._call(referee.play, self._in_full(match), self.numbers)

    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        said, columns = self._call(referee.tell, self._in_full(match), number, self.numbers)
        return Story({"events": [{"round": None, "sentence": each} for each in said]}, columns)
