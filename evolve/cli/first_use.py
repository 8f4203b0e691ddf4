"""What the command line does while kernels are compiled: it says so, and sets another core to the ones to come."""

import contextlib
from collections.abc import Iterator
from functools import cache

from engine import compiling
from engine.threads import cores
from evolve.cli.screen import TerminalWatcher
from evolve.runtime.sidecar import Sidecar

_SIMULATION = "engine.farkle.simulate"
_SUBJECTS = {_SIMULATION: "the simulation", "engine.farkle.exact": "the exact methods", "engine.duel": "the card duel"}


def _rehearse() -> None:
    from evolve.games.farkle.rehearsal import rehearse

    rehearse()


@cache
def _compile_ahead() -> None:
    """In a process that ends with this one. What it has compiled by then is in the cache."""
    if cores() > 1:
        Sidecar().prepare(_rehearse)


@contextlib.contextmanager
def watching_the_compiler(watcher: TerminalWatcher) -> Iterator[None]:
    functions = 0

    def listen(module: str | None) -> None:
        nonlocal functions
        if module is None:
            watcher.end_aside()
            return
        functions += 1
        subject = next((text for start, text in _SUBJECTS.items() if module.startswith(start)), "the rules")
        watcher.aside(f"Compiling {subject}, on first use only", f"function {functions}")
        if module.startswith(_SIMULATION):
            _compile_ahead()

    compiling.LISTENERS.append(listen)
    try:
        yield
    finally:
        compiling.LISTENERS.remove(listen)
