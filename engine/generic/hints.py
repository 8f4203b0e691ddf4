"""Hints for the compiler, which mean nothing in plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
FLAT: set[object] = set()
APART: set[object] = set()


def flat(function: Function) -> Function:
    """An inner loop, in which all that it calls is written out, the designer's methods too."""
    FLAT.add(function)
    return function


def apart(function: Function) -> Function:
    """It is never written out in its callers, because it is long or seldom called."""
    APART.add(function)
    return function
