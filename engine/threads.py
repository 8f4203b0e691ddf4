"""Compiled kernels release the interpreter lock, so plain threads spread them over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_NAME = "kernels"


@cache
def cores() -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def free_cores() -> int:
    """The cores that `in_threads` would use. Inside one of its own threads the others are taken already."""
    return 1 if threading.current_thread().name.startswith(_NAME) else cores()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), _NAME)


def in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map a function over the items on all cores. Calls may be nested."""
    if len(items) < 2 or free_cores() == 1:
        return list(map(function, items))
    # A pool does not survive a fork, so each process has its own.
    return list(_pool(os.getpid()).map(function, items))
