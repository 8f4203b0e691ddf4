"""Compiled kernels release the interpreter lock, so plain threads spread them over the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores())


def in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    # A pool does not survive a fork, so each process has its own.
    return list(map(function, items) if len(items) < 2 else _pool(os.getpid()).map(function, items))
