"""What the guest process reads from a designer's class of either form."""

import inspect
import random
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.errors import UserError
from evolve.files import schema
from evolve.files.user_code import UserCode
from evolve.games.custom.conformance import genes_of, settings_of
from evolve.runtime.guest import Timer

# Each has `seed`, and its state is read so.
GLOBAL_LUCK: dict[Any, Callable[[], Any]] = {
    random: random.getstate,
    np.random: lambda: [np.asarray(part).tobytes() for part in np.random.get_state()],
}


class Parts(NamedTuple):
    hints: dict[str, Any]
    defaults: dict[str, Any]
    genes: dict[str, Sequence[Any]]


@cache
def loaded(code: UserCode) -> Any:
    """The class. Luck that its file draws on import is the same in every process."""
    for generator in GLOBAL_LUCK:
        generator.seed(0)
    return code.load()


def parts(code: UserCode, timer: Timer) -> Parts:
    return Parts(*settings_of(loaded(code), code.name), genes_of(loaded(code)))


def usual(code: UserCode, timer: Timer, group: str) -> Mapping[str, Any] | None:
    own = inspect.getattr_static(loaded(code), group, None)
    return dict(schema.mapping(own, f"{code.name}.{group}")) if own else None


def check(code: UserCode, timer: Timer, settings: Mapping[str, Any]) -> None:
    kind = loaded(code)
    timer.restart()
    try:
        kind(**settings)
    except ValueError as error:
        raise UserError(f"{code.name} refuses these settings: {error}") from None
