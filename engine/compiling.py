"""Telling a front end about compiling, which happens within the first call of a kernel."""

import contextlib
from collections.abc import Callable, Iterator

# Each hears the module of the kernel in hand as each of its functions is begun, and None when the kernel is ready.
LISTENERS: list[Callable[[str | None], None]] = []
_begun: list[str] = []  # numba compiles in one thread at a time


def _tell() -> None:
    for listener in LISTENERS:
        listener(_begun[0] if _begun else None)


@contextlib.contextmanager
def announced(module: str) -> Iterator[None]:
    _begun.append(module)
    try:
        _tell()
        yield
    finally:
        _begun.pop()
        if not _begun:
            _tell()
