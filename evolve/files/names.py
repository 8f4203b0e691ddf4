"""Matching names as people type them, and counting them."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are compared: letter case and width, spaces, `-` and `_` do not count."""
    return re.sub(r"[\s_\-\u2010-\u2015]", "", unicodedata.normalize("NFKC", name).casefold())


def find(name: str, known: Iterable[str]) -> str | None:
    names = list(known)
    return name if name in names else next((each for each in names if fold(each) == fold(name)), None)


def set_words(names: Iterable[str]) -> str:
    """Count names as in `4 weighted, 2 lucky`."""
    return ", ".join(f"{count} {name}" if count > 1 else name for name, count in Counter(names).items())


def suggestion(name: str, known: Iterable[str], listed: bool = True) -> str:
    """A sentence on what may have been meant."""
    names = list(known)
    close = [each for each in names if fold(each.rpartition(".")[2]) == fold(name)]
    if len(alike := [each for each in names if each.endswith(f"_{name.casefold()}")]) > 1:
        close.append(" or ".join(alike))  # the nearest in spelling would be a guess
    close += difflib.get_close_matches(name.casefold(), names, n=1)
    guess = f"Did you mean {close[0]}? " if close else ""
    return (guess + (f"Choose from: {', '.join(names)}." if listed or not close else "")).strip()
