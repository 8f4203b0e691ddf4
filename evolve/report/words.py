"""How the report writes names and numbers."""

import json
import math
import statistics
from collections.abc import Callable, Container, Iterable

from evolve.output.terminal import percent, with_interval

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_KEYS = {
    **{f"p{seat}": f"{word} player" for seat, word in enumerate(ORDINALS, 1)},
    **{f"p{seat}_dice": f"{word} player's set of dice" for seat, word in enumerate(ORDINALS, 1)},
    "rules": "rule set",
    "rules.target": "target score",
    "rules.min_bank": "minimum to bank",
    "rules.opening": "opening minimum",
    "rules.dice": "number of dice",
    "rules.players": "table size",
    "endgame": "endgame sense",
    "p2": "opponent",
    "p1_dice": "set of dice",
    "p2_dice": "opponent's set of dice",
    "pool.members": "pool",
    "shift_per_1000": "shift per 1,000 of lead",
}
_SPACES, _MOST_SEEDS = str.maketrans("._/", "   "), 6


def key_words(key: str) -> str:
    """Turn the name of a setting, gene or metric into words."""
    bare = key.removeprefix("stored ")
    return _KEYS.get(bare) or bare.removeprefix("rules.").removeprefix("genome.genes.").translate(_SPACES)


def keys_under(keys: Iterable[str], groups: Container[str]) -> list[str]:
    """Return the settings whose first part is one of these."""
    return [key for key in keys if key.removeprefix("stored ").partition(".")[0] in groups]


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return " + ".join(f"{key} {_plain(each)}" for key, each in value.items())
    return " + ".join(map(_plain, value)) or "none" if isinstance(value, list) else str(value)


def value_words(value: object) -> object:
    """Write a swept list or mapping, which a frame holds as JSON, as in `greedy + risky`."""
    try:
        return _plain(json.loads(value)) if isinstance(value, str) and value.startswith(("[", "{")) else value
    except ValueError:
        return value


def for_place(place: str) -> str:
    return f", for {place}" if place else ""


def placed(place: str, clause: str) -> str:
    """Make a sentence of a clause, opened by the place that it holds for."""
    return f"For {place}, {clause}" if place else clause[0].upper() + clause[1:]


def any_of(values: Iterable[object]) -> str:
    return " or ".join(dict.fromkeys(f"{each:,}" if isinstance(each, int) else str(each) for each in values))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share_text(value: float, low: float, high: float) -> str:
    return percent(value) if low == high else with_interval(value, low, high)


def number_text(value: float, low: float, high: float) -> str:
    """Write a number with no more digits than its interval leaves meaning."""
    if not (half := (high - low) / 2):
        return f"{value:.5g}"
    if not 1e-6 <= half < 1e12:
        digits = max(math.floor(math.log10(abs(value) or half)) - math.floor(math.log10(half)), 0) + 2
        return f"{value:.{digits}g} ± {half:.2g}"
    digits = max(1 - math.floor(math.log10(half)), 0)
    return f"{value:.{digits}f} ± {half:.{digits}f}"


def seeds_text(values: Iterable[float], show: Callable[[float], str] = "{:.7g}".format) -> str:
    """Write each seed's own value, or the middle one and the ends if there are many."""
    own = list(values)
    if len(set(own)) == 1:
        return show(own[0])
    if len(own) <= _MOST_SEEDS:
        return ", ".join(map(show, own))
    return f"{show(statistics.median_low(own))} ({show(min(own))} to {show(max(own))})"
