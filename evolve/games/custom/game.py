"""A designer's own game, which is a plain Python class.

Its settings are the arguments that make it, each with a default. `bots` names its players, and
`play(first, second, random)` plays one game and returns its `result`, its `rounds` and any other numbers. If it has
`genes`, a player may also be a dict of their values.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.user_code import UserCode, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import located
from evolve.games.bots import GAME_VERSION, NarratedGame, Story, Values
from evolve.games.custom import conformance, referee
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns
from evolve.runtime.guest import GUEST, Result


class OwnGame(NarratedGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any]) -> None:
        self.code, self.name = code, code.name
        self.hints, self.own, self.bots, self.genes = self._call(referee.parts)
        self.usual_player, self.needs = self.bots[0], {"needs_class": self.name}
        given, unknown = schema.take(written, self.own)
        for key in unknown:
            raise UserError(f"{located(key)}game.{key} is not a setting of {self.name}. {suggestion(key, self.own)}")
        self.own |= {name: self.value(name, value, f"game.{name}") for name, value in given.items()}
        self.check(Match({}, (self.usual_player, self.usual_player)))
        self.numbers, self._cost = self._call(referee.try_games, self.own)
        for name in self.genes.keys() & {*self.own, *self.numbers}:
            raise UserError(f"{self.name}: {name} is both a gene and a setting or metric; rename one of them")

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return GUEST.call(self.code, conformance.MOST_SECONDS, function, *arguments)

    def _in_full(self, match: Match) -> Match:
        return match._replace(changes={**self.own, **match.changes})

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        evolved = None if written in self.bots else self.evolved_player(written, key, beside)
        return evolved or schema.read_choice(written, self.bots, key, f"not a bot of {self.name}")

    def check(self, match: Match) -> None:
        self._call(referee.check, self._in_full(match).changes)

    def cost(self, match: Match) -> float:
        # Never below SLOW, so that no default number of games depends on the clock.
        return max(self._cost, 100)

    def play(self, match: Match) -> Columns:
        return self._call(referee.play, self._in_full(match), self.numbers)

    def tell(self, match: Match, number: int) -> Story:
        said, columns = self._call(referee.tell, self._in_full(match), number, self.numbers)
        return Story([{"round": None, "sentence": each} for each in said], columns)

    def usual(self, group: str, search: str) -> str | Mapping[str, Any]:
        return self._call(referee.usual, group) or ("fair" if group == "ideal" else "none")

    def stored(self) -> dict[str, Any]:
        return {"game": {"class": str(self.code), **self.own}}

    def columns(self, changes: Values) -> dict[str, Any]:
        return {"class": self.name, **self.own, **changes}

    def file_text(self, changes: Values, comment: str) -> str:
        return yaml_text({"version": GAME_VERSION, "needs_class": self.name, **self.own, **changes}, comment)

    def command(self, path: Path, match: Match, overrides: Sequence[str]) -> list[str]:
        players = zip(("white", "black"), match.players, strict=True)
        words = (f"{key}={self.typed(name)}" for key, name in players if name != self.usual_player)
        return ["duel", f"game={short_path(path)}", f"game.class={short_reference(self.code)}", *words]
