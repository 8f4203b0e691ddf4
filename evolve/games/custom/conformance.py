"""The check that a designer's class is a game. A refusal says what to change."""

import inspect
import numbers
import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import UserError
from evolve.files import schema
from evolve.games.ranges import is_number, range_parts, read_values
from evolve.matches.tally import BY_PLAYER, BY_SEAT, RESULTS

MOST_METRICS, MOST_BOTS, MOST_GENES, MOST_SECONDS = 32, 100, 64, 10.0
_TYPES = {"int": int, "float": float, "bool": bool, "str": str}
_LARGEST = 1e250  # of a metric, so that its sums over any number of games are floats too
# These mean something else in a config, a space, an ideal or a CSV row.
_TAKEN = {"version", "file", "extends", "players", "white", "black", "game", "games", "seed", "seats", "rank", "score"}
_TAKEN_METRICS = {*_TAKEN, *BY_SEAT, *BY_PLAYER, "skill", "also_fair", "class", "starter", "winner"}
_TAKEN_GENES = {"generation", "rank", "fitness", "games", "file", "seed", "game", "class", "dice_version"}
_EXAMPLE = '{"result": "first_wins", "rounds": 12}'


def has_rules(kind: Any) -> bool:
    """Whether it is a game from its rules, or meant as one. Either form may name a helper as the other names a part."""
    own = [hasattr(kind, name) for name in ("play", "bots")]
    return not all(own) and sum(hasattr(kind, name) for name in ("start", "moves", "make", "outcome")) >= 2 * any(own)


def _hint(parameter: inspect.Parameter) -> Any:
    default, declared = parameter.default, parameter.annotation
    if type(default) is tuple and all(map(is_number, default)):
        return tuple[float, ...] if "float" in str(declared) or float in map(type, default) else tuple[int, ...]
    if type(default) not in _TYPES.values():
        return None
    return _TYPES.get(getattr(declared, "__name__", str(declared)), type(default))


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
        hints[key], defaults[key] = _hint(parameter), parameter.default
        if not hints[key]:
            raise UserError(
                f"{name}: the setting {key} needs a default that is a number, a bool, a str or a tuple of numbers"
            )
        if (key in _TAKEN or key in ("space", "ideal")) and not (key == "players" and has_rules(kind)):
            raise UserError(f"{name}: a setting cannot be called {key}; rename it")
    return hints, defaults


def bots_of(kind: type) -> list[str]:
    bots = getattr(kind, "bots", None)
    if not isinstance(bots, Mapping | list | tuple) or not all(isinstance(each, str) for each in bots):
        raise UserError(f'{kind.__name__} needs the names of its bots as a list or dict, such as bots = ["careful"]')
    if not 1 <= len(bots) <= MOST_BOTS:
        raise UserError(f"{kind.__name__} has {len(bots)} bots; give it 1 to {MOST_BOTS}")
    return list(bots)


def _gene_value(kind: type | None, written: Any, key: str) -> Any:
    if kind is None and not (isinstance(written, str | bool) or is_number(written)):
        raise UserError(f"{key}: {written!r} is no value of a gene; use numbers, bools or text")
    return schema.read_value(kind or type(written), written, key)


def _number_type(written: Any, key: str) -> type | None:
    """A range is of whole numbers unless a part is written as a fraction. The values of a list keep their types."""
    parts = range_parts(written, key)
    return None if parts is None else float if any(re.search(r"[.,]", str(each)) for each in parts.values()) else int


def genes_of(kind: type) -> dict[str, Sequence[Any]]:
    """The values of each gene. A class need not have any."""
    written, genes = getattr(kind, "genes", None), {}
    if not isinstance(written, Mapping):  # a class of the first release may use the name for something else
        return {}
    if len(written) > MOST_GENES:
        raise UserError(f"{kind.__name__} has {len(written)} genes, and the limit is {MOST_GENES}")
    for name, values in written.items():
        if not isinstance(name, str) or not name.isidentifier() or name in _TAKEN_GENES or len(name) > 40:
            raise UserError(f"{kind.__name__}: a gene cannot be called {name!r}; use another plain name, such as hold")
        key = f"{kind.__name__}.genes.{name}"
        genes[name] = read_values(values, partial(_gene_value, _number_type(values, key)), key)
    return genes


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


def _metric(source: str, key: Any, value: Any) -> float:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if not isinstance(value, int | float | Decimal | numbers.Real):
        raise UserError(f"{source} gave {key} the value {repr(value)[:60]}; a metric is a number or a bool")
    number: Any = value if isinstance(value, int) else float(value)
    if not abs(number) <= _LARGEST:
        raise UserError(f"{source} gave {key} the value {Decimal(number):.3g}; keep a metric within ±{_LARGEST:g}")
    # Fractions are rounded, or their histogram would grow with the number of games.
    return number if number % 1 == 0 else float(f"{number:.4g}")


def checked_outcome(name: str, outcome: Any, known: Mapping[str, bool] | None) -> dict[str, Any]:
    """Return a copy in plain numbers, since a game may fill the same dict again. `known` are earlier games' metrics."""
    if not isinstance(outcome, Mapping) or "result" not in outcome or "rounds" not in outcome:
        raise UserError(f"{name}.play returned {repr(outcome)[:80]}; return a dict such as {_EXAMPLE}")
    if not isinstance(outcome["result"], str) or outcome["result"] not in RESULTS:
        raise UserError(f"{name}.play gave the result {outcome['result']!r}; use {', '.join(RESULTS)}")
    if not isinstance(outcome["rounds"], numbers.Integral) or not 0 <= int(outcome["rounds"]) <= 10**9:
        raise UserError(f"{name}.play gave {outcome['rounds']!r} rounds; use a whole number from 0 to {10**9:,}")
    if known is not None and (odd := (outcome.keys() - {"result"}) ^ known.keys()):
        raise UserError(f"{name}.play returns {min(map(str, odd))} in some games only; return the same keys in all")
    copy = {key: value if key == "result" else _metric(f"{name}.play", key, value) for key, value in outcome.items()}
    for key, is_flag in (known or {}).items():
        if is_flag and copy[key] not in (0, 1):
            raise UserError(
                f"{name}.play gives {key} as a bool in some games and as {copy[key]} in others; keep to one"
            )
    return copy


def metrics_of(name: str, outcome: Mapping[str, Any]) -> dict[str, bool]:
    """The metrics of a checked outcome, and whether each is a yes or no."""
    known = {key: isinstance(value, bool) for key, value in outcome.items() if key != "result"}
    check_metrics(f"{name}.play", known)
    return known


def check_metrics(source: str, names: Collection[Any], also_taken: Collection[str] = ()) -> None:
    for key in names:
        if not isinstance(key, str) or not key.isidentifier() or key in _TAKEN_METRICS or key in also_taken:
            raise UserError(f"{source}: a metric cannot be called {key!r}; use another plain name, such as busts")
    if len(names) > MOST_METRICS:
        raise UserError(f"{source} returns {len(names)} metrics, and the limit is {MOST_METRICS}")


def checked_column(source: str, key: str, column: NDArray[Any]) -> NDArray[Any]:
    """A metric's value in each of many games."""
    if column.dtype == bool or (abs(column).max(initial=0) < 2**53 and (column == column.round()).all()):
        return column if column.dtype == bool else column.astype(np.int64)
    values, places = np.unique(column, return_inverse=True)
    return np.array([_metric(source, key, each) for each in values.tolist()], float)[places]
