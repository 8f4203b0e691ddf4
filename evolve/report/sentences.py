"""Pieces of an answer: where in a study something holds, and how far a share ranges."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.report.study import EXACT, Study
from evolve.report.words import key_words

MOST_NAMED, MOST_PARTS = 6, 3


def span(shares: Iterable[float]) -> str:
    low, high = (percent(end, 1) for own in [list(shares)] for end in (min(own), max(own)))
    return low if low == high else f"{low} to {high}"


def where(study: Study[Any], settings: Iterable[str]) -> str:
    if not study.keys:
        return ""
    opening, key, own = "at" if study.numeric else "for", key_words(study.keys[0]), list(settings)
    if len(own) == len(study.order):
        return f" {opening} every {key}" if len(study.keys) == 1 else f" in all {len(own)} settings"
    if len(study.keys) == 1 and len(own) <= MOST_NAMED:
        return f" {opening} {key} {listed(study.settings.loc[own, study.keys[0]])}"
    return f" in {len(own)} of {len(study.order)} settings"


def few(parts: list[str], rest: str) -> str:
    more = [f"{len(parts) - MOST_PARTS} more {rest}"] if len(parts) > MOST_PARTS else []
    return "; ".join([*parts[:MOST_PARTS], *more]) + "."


def leaders(study: Study[Any], names: Iterable[str], shares: pd.Series, verb: str = "") -> str:
    """Say who leads where, and with what share. `shares` are by setting, and `names` in the same order."""
    groups = sorted(shares.groupby(pd.Series(names, shares.index), sort=False), key=lambda each: -len(each[1]))
    parts = [f"{name}{verb}{where(study, own.index)}, with a win share of {span(own)}" for name, own in groups]
    return few(parts, "lead elsewhere")


def ends(study: Study[Any], shares: pd.DataFrame) -> str:
    """Say from where to where the rows of the summary go."""

    def text(row: pd.Series, place: str) -> str:
        is_sampled = row["low"] < row["high"] and row["quantity"] != EXACT
        interval = f"95% interval {100 * row['low']:.1f}–{100 * row['high']:.1f}" if is_sampled else ""
        facts = "; ".join(filter(None, [place, interval]))
        return percent(row["value"], 1) + (f" ({facts})" if facts else "")

    low, high = (shares.sort_values("value", kind="stable").iloc[end] for end in (0, -1))
    mean = "on average " if shares["seeds"].max() > 1 else ""
    if percent(low["value"], 1) == percent(high["value"], 1):
        return mean + text(high, "")
    return f"{mean}from {text(low, study.place(low['setting']))} to {text(high, study.place(high['setting']))}"
