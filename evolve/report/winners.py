"""Who has the highest win share in each setting, for the commands that measure several players."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from evolve.output.words import listed
from evolve.report.charts import share_chart
from evolve.report.parts import Section
from evolve.report.sentences import MOST_NAMED, leaders, where
from evolve.report.study import SHARE, Found, Study
from evolve.report.tables import by_setting, share_table
from evolve.report.words import share_text
from evolve.search.zero_sum import TIE

REAL, TIED, OPEN, ALONE = "yes", "no, they tie", "too close to call", "no other took part"
# Those who are not surely behind the best of one run. It is told whether each other's interval meets the best's.
Rivals = Callable[[Found, str, Mapping[str, bool]], list[str]]


def question(study: Study[Any]) -> str:
    if study.is_over_targets:
        return study.question("Which persona wins at which target score", skip=1)
    return study.question("Which persona wins")


def winners(study: Study[Found], rivals: Rivals[Found] | None = None) -> pd.DataFrame:
    """Return, by setting, the `best` and `second` player, the best's `rivals`, and whether its lead is `real`."""
    rows = {}
    for setting, shares in study.of(SHARE).groupby("setting", sort=False):
        best, *others = players = shares.sort_values("value", ascending=False, kind="stable").to_dict("records")
        meets = {each["of"]: best["low"] <= each["high"] + TIE for each in others}
        level, is_exact = [name for name in meets if meets[name]], all(each["low"] == each["high"] for each in players)
        if rivals and best["seeds"] == 1:  # a run's own test tells more
            level = rivals(study.results[setting], best["of"], meets)
        real = ALONE if not others else REAL if not level else TIED if is_exact else OPEN
        row = {"value": best["value"], "exact": is_exact, "real": real, "rivals": level}
        for key, each in zip(("best", "second"), players, strict=False):
            row |= {key: each["of"], f"{key}_share": share_text(each["value"], each["low"], each["high"])}
        rows[setting] = {"second": None, "second_share": None} | row
    return pd.DataFrame.from_dict(rows, "index")


def winner_sentences(study: Study[Any], found: pd.DataFrame) -> list[str]:
    names = [
        f"{name}, tied with {listed(level, MOST_NAMED)}," if real == TIED else name
        for name, level, real in found[["best", "rivals", "real"]].to_numpy()
    ]
    said = [leaders(study, names, found["value"], " wins" if found["real"].isin([REAL, TIED]).all() else " leads")]
    if len(unsure := found[found["real"] == OPEN]):
        level = {frozenset([best, *others]) for best, others in unsure[["best", "rivals"]].to_numpy()}
        who = f" between {listed(sorted(level.pop()), MOST_NAMED)}" if len(level) == 1 else ""
        said.append(f"First place is too close to call{who}{where(study, unsure.index)}.")
    elif found["exact"].all():
        said.append("These shares are exact, so no part of a lead is chance.")
    elif len(sure := found.index[found["real"] == REAL]):
        said.append(f"The lead over every other player is beyond sampling error{where(study, sure)}.")
    return said


def winners_section(study: Study[Any], found: pd.DataFrame, folder: Path, against: str, text: str = "") -> Section:
    cells = found[["best", "best_share", "second", "second_share", "real"]]
    cells.columns = ["highest", "its win share", "next", "its win share", "ahead of all others"]
    tables = [
        by_setting(study, "winners", f"The two highest win shares{study.by}.", cells),
        share_table(study, SHARE, "win_share", "player", f"Every player's win share {against}"),
    ]
    text = text or f"Each player's share is its weighted mean {against}, over all seats."
    return Section(
        "Win shares", text, tables, share_chart(folder / "win_share.png", study, SHARE, f"Win share {against}")
    )
