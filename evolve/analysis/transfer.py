"""The transfer matrix: how much each champion loses away from the target that it was evolved for."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from evolve.analysis.differences import points

COLUMNS = ["name", "evolved_for", "target", "win_share"]


def compared_shares(results: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Return a frame of COLUMNS from results of `compare`."""
    rows = [player | {"target": each["rules"]["target"]} for each in results for player in each["players"]]
    return pd.DataFrame(rows)[COLUMNS].astype({"evolved_for": float})


def transfer(shares: pd.DataFrame) -> pd.DataFrame:
    """Add each row's `loss` to a frame of COLUMNS. Repeated rows, such as those of several seeds, are averaged.

    Shares at different targets cannot be compared, since long games reward skill more. So the loss is taken at the
    same target: against the mean of the champions evolved for it, or against the best player if there are none.
    """
    rows = shares.groupby(COLUMNS[:3], sort=False, dropna=False, as_index=False)["win_share"].mean()
    at_home = rows[rows["evolved_for"] == rows["target"]].groupby("target")["win_share"].mean()
    reference = at_home.combine_first(rows.groupby("target")["win_share"].max())
    rows["evolved_for"] = rows["evolved_for"].astype("Int64")
    return rows.assign(loss=rows["target"].map(reference) - rows["win_share"])


def transfer_matrix(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the mean loss by target, for the champions of each target and then for each player that did not evolve."""
    rows = rows.sort_values("evolved_for", kind="stable")
    who = ("evolved for " + rows["evolved_for"].astype(str)).where(rows["evolved_for"].notna(), rows["name"])
    return rows.pivot_table("loss", who.rename("player"), "target", sort=False).sort_index(axis=1)


def transfer_sentence(rows: pd.DataFrame) -> str:
    away = rows.dropna(subset="evolved_for").groupby(["evolved_for", "target"])["loss"].mean()
    away = away[[home != target for home, target in away.index]]
    if away.empty:
        return ""
    if away.max() < 0.00005:
        return "No champion loses by playing at another target than its own."
    home, target = away.idxmax()
    usual = f"{points(away.mean())} points" if away.mean() >= 0.00005 else "nothing"
    return (
        f"Away from its own target a champion loses {usual} on average; the greatest loss is "
        f"{points(away.max())} points, when one evolved for {home} plays to {target}."
    )
