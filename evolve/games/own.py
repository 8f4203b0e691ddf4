"""A designer's own game, which is a plain Python class.

Its settings are the arguments that make it, each with a default. `bots` names its players, and
`play(first, second, random)` plays one game and returns its `result`, its `rounds` and any other numbers. If it has
`genes`, a player may also be a dict of their values.
"""

import inspect
import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from engine.errors import UserError
from evolve.files import schema
from evolve.files.bot_file import split_reference
from evolve.files.names import suggestion
from evolve.files.user_code import CodeError, UserCode, blaming, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import located
from evolve.games.base import GAME_VERSION, NarratedGame, Story, Values
from evolve.games.conformance import bots_of, check_outcome, genes_of, settings_of, tells, trial_bots, try_games
from evolve.matches.scheduler import Match
from evolve.matches.tally import RESULTS, Columns


@lru_cache(maxsize=256)
def _genes(player: str) -> dict[str, Any] | None:
    return split_reference(player)[1]


class OwnGame(NarratedGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any]) -> None:
        self.code, self.name, kind = code, code.name, code.load()
        self.hints, self.own = settings_of(kind, code.name)
        self.bots = bots_of(kind)
        self.usual_player, self._tells = self.bots[0], tells(kind)
        self.genes, self.needs = genes_of(kind), {"needs_class": self.name}
        given, unknown = schema.take(written, self.own)
        for key in unknown:
            raise UserError(f"{located(key)}game.{key} is not a setting of {self.name}. {suggestion(key, self.own)}")
        self.own |= {name: self.value(name, value, f"game.{name}") for name, value in given.items()}
        self.check(Match({}, (self.usual_player, self.usual_player)))
        with blaming([code]):
            self.numbers = try_games(self.name, [*self.bots, *trial_bots(self.genes)], self._trial)
            for name in self.genes.keys() & {*self.own, *self.numbers}:
                raise UserError(f"{self.name}: {name} is both a gene and a setting or metric; rename one of them")
            started = time.perf_counter()
            self._outcome(Match({}, (self.usual_player, self.usual_player)), 0)
            # Never below SLOW, so that no default number of games depends on the clock.
            self._cost = max(1e6 * (time.perf_counter() - started), 100)

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        evolved = None if written in self.bots else self.evolved_player(written, key, beside)
        return evolved or schema.read_choice(written, self.bots, key, f"not a bot of {self.name}")

    def check(self, match: Match) -> None:
        with blaming([self.code]):
            try:
                self.code.load()(**{**self.own, **match.changes})
            except ValueError as error:
                raise UserError(f"{self.name} refuses these settings: {error}") from None

    def cost(self, match: Match) -> float:
        return self._cost

    def _outcome(self, match: Match, number: int, say: Callable[[str], None] = lambda sentence: None) -> Any:
        deal, swapped = divmod(number, 1 + match.swap)
        # A new object for each game, so that nothing can leak from one game into the next.
        game = self.code.load()(**{**self.own, **match.changes})
        random = Random(match.key % 2**64 << 64 | deal)
        players = (dict(genes) if (genes := _genes(each)) else each for each in match.players[:: -1 if swapped else 1])
        return game.play(*players, random, **({"say": say} if self._tells else {}))

    def _trial(self, players: tuple[str, str], number: int) -> Any:
        try:
            with blaming([self.code]):
                return self._outcome(Match({}, players), number)
        except CodeError as error:
            if genes := next(filter(None, map(_genes, players)), None):
                raise CodeError(f"{error}. With `genes`, play is also handed dicts such as {genes} as bots.") from None
            raise

    def _columns(self, outcomes: list[Any]) -> Columns:
        for outcome in outcomes:
            check_outcome(self.name, outcome, self.numbers)
        columns = {"result": np.array([RESULTS.index(each["result"]) for each in outcomes])}
        for name, is_flag in self.numbers.items():
            # Fractions are rounded, or their histogram would grow with the number of games.
            values = [each[name] if each[name] % 1 == 0 else float(f"{each[name]:.4g}") for each in outcomes]
            columns[name] = np.array(values, bool if is_flag else int if name == "rounds" else float)
        return columns

    def play(self, match: Match) -> Columns:
        with blaming([self.code]):
            return self._columns([self._outcome(match, number) for number in match.games])

    def tell(self, match: Match, number: int) -> Story:
        said: list[str] = []
        with blaming([self.code]):
            columns = self._columns([self._outcome(match, number, said.append)])
        return Story([{"round": None, "sentence": schema.label(str(each))} for each in said], columns)

    def usual(self, group: str, search: str) -> str | Mapping[str, Any]:
        own = inspect.getattr_static(self.code.load(), group, None)
        return schema.mapping(own, f"{self.name}.{group}") if own else "fair" if group == "ideal" else "none"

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
