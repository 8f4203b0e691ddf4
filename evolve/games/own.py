"""A designer's own game: a plain Python class, which is refused with what to change if it is no game.

Its settings are the arguments that make it, each with a default. `bots` names its players, and
`play(first, second, random)` plays one game and returns its `result`, its `rounds` and any other numbers.
"""

import inspect
import math
import numbers
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from engine.errors import UserError
from evolve.files import schema
from evolve.files.names import suggestion
from evolve.files.user_code import UserCode, blaming, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import located
from evolve.games.base import GAME_VERSION, NarratedGame, Story, Values
from evolve.matches.scheduler import Match
from evolve.matches.tally import BY_PLAYER, BY_SEAT, RESULTS, Columns

MOST_METRICS, MOST_BOTS, MOST_SECONDS = 32, 100, 10.0
_TYPES = {"int": int, "float": float, "bool": bool, "str": str}
_TRIAL_GAMES = 6
# These mean something else in a config, a space, an ideal or a CSV row.
_TAKEN = {"version", "file", "extends", "players", "white", "black", "game", "games", "seed", "seats", "rank", "score"}
_TAKEN_METRICS = {*_TAKEN, *BY_SEAT, *BY_PLAYER, "skill", "also_fair", "class", "starter", "winner"}
_EXAMPLE = '{"result": "first_wins", "rounds": 12}'


def settings_of(kind: Any, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each setting's type and default."""
    if not isinstance(kind, type):
        raise UserError(f"game: {name} is not a class")
    if hasattr(kind, "strike") and not hasattr(kind, "play"):
        raise UserError(f"game: {name} is a variant of the card duel; name it with game.variant=")
    hints, defaults = {}, {}
    for key, parameter in inspect.signature(kind).parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise UserError(f"{name}: the argument {key} cannot be a setting; give each setting its own name")
        if type(parameter.default) not in _TYPES.values():
            raise UserError(f"{name}: the setting {key} needs a default that is an int, a float, a bool or a str")
        if key in _TAKEN or key in ("space", "ideal"):
            raise UserError(f"{name}: a setting cannot be called {key}; rename it")
        declared = getattr(parameter.annotation, "__name__", str(parameter.annotation))
        hints[key], defaults[key] = _TYPES.get(declared, type(parameter.default)), parameter.default
    return hints, defaults


def bots_of(kind: type) -> list[str]:
    bots = getattr(kind, "bots", None)
    if not isinstance(bots, Mapping | list | tuple) or not all(isinstance(each, str) for each in bots):
        raise UserError(f'{kind.__name__} needs the names of its bots as a list or dict, such as bots = ["careful"]')
    if not 1 <= len(bots) <= MOST_BOTS:
        raise UserError(f"{kind.__name__} has {len(bots)} bots; give it 1 to {MOST_BOTS}")
    return list(bots)


def tells(kind: type) -> bool:
    """Whether its `play` takes `say`."""
    try:
        signature = inspect.signature(kind.play)  # type: ignore[attr-defined]
        takes_say = "say" in signature.parameters
        signature.bind(*range(4), **({"say": print} if takes_say else {}))
    except (AttributeError, TypeError):
        raise UserError(
            f"{kind.__name__} needs a method play(self, first, second, random), and then `say` if it tells games"
        ) from None
    return takes_say


def check_outcome(name: str, outcome: Any, known: Mapping[str, bool] | None) -> None:
    """`known` are the metrics of earlier games, and whether each was a yes or no."""
    if not isinstance(outcome, Mapping) or "result" not in outcome or "rounds" not in outcome:
        raise UserError(f"{name}.play returned {repr(outcome)[:80]}; return a dict such as {_EXAMPLE}")
    if not isinstance(outcome["result"], str) or outcome["result"] not in RESULTS:
        raise UserError(f"{name}.play gave the result {outcome['result']!r}; use {', '.join(RESULTS)}")
    if not isinstance(outcome["rounds"], numbers.Integral) or not 0 <= int(outcome["rounds"]) <= 10**9:
        raise UserError(f"{name}.play gave {outcome['rounds']!r} rounds; use a whole number from 0 to {10**9:,}")
    if known is not None and (odd := (outcome.keys() - {"result"}) ^ known.keys()):
        raise UserError(f"{name}.play returns {min(map(str, odd))} in some games only; return the same keys in all")
    for key, value in outcome.items():
        if key != "result" and not (isinstance(value, numbers.Real | np.bool_) and math.isfinite(value)):
            raise UserError(f"{name}.play gave {key} the value {repr(value)[:60]}; a metric is a number or a bool")
        if known and known.get(key) and value not in (0, 1):
            raise UserError(f"{name}.play gives {key} as a bool in some games and as {value} in others; keep to one")


@contextmanager
def _deadline(name: str) -> Iterator[None]:
    end, before = time.monotonic() + MOST_SECONDS, sys.gettrace()

    def watch(*_: Any) -> Any:
        if time.monotonic() > end:
            raise UserError(
                f"{name}.play did not end within {MOST_SECONDS:g} s. "
                'Stop at a round limit, and return the result "infinite".'
            )
        return watch

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)


def try_games(name: str, bots: list[str], play: Callable[[tuple[str, str], int], Any]) -> dict[str, bool]:
    """Let every bot play from both seats. Returns the metrics, and whether each is a yes or no."""
    known: dict[str, bool] | None = None
    for number in range(max(_TRIAL_GAMES, len(bots))):
        players = bots[number % len(bots)], bots[(number + 1) % len(bots)]
        with _deadline(name):
            outcome = play(players, number)
        check_outcome(name, outcome, known)
        if outcome != (again := play(players, number)):
            raise UserError(
                f"{name}.play gave {outcome} and then {again} on the same dice. "
                "Draw only from its `random` argument, and keep nothing between games."
            )
        known = known or {key: isinstance(value, bool | np.bool_) for key, value in outcome.items() if key != "result"}
    assert known is not None
    for key in known:
        if not isinstance(key, str) or not key.isidentifier() or key in _TAKEN_METRICS:
            raise UserError(f"{name}.play: a metric cannot be called {key!r}; use another plain name, such as busts")
    if len(known) > MOST_METRICS:
        raise UserError(f"{name}.play returns {len(known)} metrics, and the limit is {MOST_METRICS}")
    return known


class OwnGame(NarratedGame):
    def __init__(self, code: UserCode, written: Mapping[str, Any]) -> None:
        self.code, self.name, kind = code, code.name, code.load()
        self.hints, self.own = settings_of(kind, code.name)
        self.bots = bots_of(kind)
        self.usual_player, self._tells = self.bots[0], tells(kind)
        given, unknown = schema.take(written, self.own)
        for key in unknown:
            raise UserError(f"{located(key)}game.{key} is not a setting of {self.name}. {suggestion(key, self.own)}")
        self.own |= {name: self.value(name, value, f"game.{name}") for name, value in given.items()}
        self.check(Match({}, (self.usual_player, self.usual_player)))
        with blaming([code]):
            self.numbers = try_games(
                self.name, self.bots, lambda players, number: self._outcome(Match({}, players), number)
            )
            started = time.perf_counter()
            self._outcome(Match({}, (self.usual_player, self.usual_player)), 0)
            # Never below SLOW, so that no default number of games depends on the clock.
            self._cost = max(1e6 * (time.perf_counter() - started), 100)

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        return schema.read_choice(written, self.bots, key, f"not a bot of {self.name}")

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
        return game.play(*match.players[:: -1 if swapped else 1], random, **({"say": say} if self._tells else {}))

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
        words = (f"{key}={name}" for key, name in players if name != self.usual_player)
        return ["duel", f"game={short_path(path)}", f"game.class={short_reference(self.code)}", *words]
