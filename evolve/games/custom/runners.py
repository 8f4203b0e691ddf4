"""Where the engine's `Runner` of a game from its rules lives.

The guest process prepares it. A compiled one runs none of the designer's Python, so it comes back and plays in this
process, in threads. A plain one stays in the guest, and calls go there.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from engine.generic.errors import RulesError
from engine.generic.runner import Runner, prepare
from evolve.files.user_code import CodeError, UserCode
from evolve.games.custom import conformance, parts
from evolve.runtime.guest import GUEST, Result, Timer

_MOST_KEPT = 1024  # a search of rules has a runner for each combination
_OWN_WORK = 6  # times the seconds of a move, for calls in which the engine solves a game between two moves


class Source(NamedTuple):
    """All that makes a runner."""

    code: UserCode
    settings: tuple[tuple[str, Any], ...]
    compile: bool


class Prepared(NamedTuple):
    """What is known of a runner, wherever it lives."""

    runner: Runner | None  # if it is compiled
    note: str | None
    seats: int
    own_bots: Sequence[str]
    features: Sequence[str]
    metrics: dict[str, bool]
    is_hidden: bool
    usual_moves: float  # in a random game

    @property
    def compiled(self) -> bool:
        return self.runner is not None


_timers: list[Timer] = []  # in the guest: that of the call in hand, since a runner outlives the call that made it


def _pulse() -> None:
    _timers[0].restart()


@lru_cache(_MOST_KEPT)
def _runner(source: Source) -> Runner:
    code, settings = source.code, dict(source.settings)
    parts.check(code, _timers[0], settings)
    _timers[0].stop()  # while it is compiled; the first move starts it again
    kind = parts.loaded(code)
    return prepare(kind, settings, code.texts, conformance.genes_of(kind), code.cache, source.compile, _pulse)


@contextmanager
def _as_code_error() -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise CodeError(str(error)) from None


def _in_guest(code: UserCode, timer: Timer, source: Source, function: Callable[..., Result], *arguments: Any) -> Result:
    _timers[:] = [timer]
    with _as_code_error():
        return function(_runner(source), *arguments)


def _call_guest(source: Source, is_long: bool, function: Callable[..., Result], *arguments: Any) -> Result:
    seconds = conformance.MOST_SECONDS * (_OWN_WORK if is_long else 1)
    result: Result = GUEST.call(source.code, seconds, _in_guest, source, function, *arguments)
    return result


def _facts(runner: Runner) -> Prepared:
    facts = runner.note, runner.seats, runner.own_bots, runner.features, runner.metrics, runner.is_hidden
    return Prepared(runner if runner.compiled else None, *facts, runner.usual_moves)


@lru_cache(_MOST_KEPT)
def prepared(source: Source) -> Prepared:
    source.code.load()  # whose classes a compiled runner names
    return _call_guest(source, False, _facts)


def run(source: Source, function: Callable[..., Result], *arguments: Any, is_long: bool = False) -> Result:
    """Call `function(runner, *arguments)`. All of these must pickle, and so must its result."""
    if (runner := prepared(source).runner) is None:
        return _call_guest(source, is_long, function, *arguments)
    with _as_code_error():
        return function(runner, *arguments)
