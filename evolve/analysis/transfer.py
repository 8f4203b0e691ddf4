"""The transfer matrix: how much each champion loses away from the target that it was evolved for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from evolve.analysis.comparison import Comparison
from evolve.output.words import listed

_ROW, _LOSS = ["name", "evolved_for", "target"], ["loss", "loss_low", "loss_high"]
_NOTHING = 0.00005  # prints as 0.00 points


def _rows(result: Comparison) -> Iterator[dict[str, Any]]:
    """A loss is a mean of differences whose intervals hold together, so the mean of their margins bounds its error."""
    assert result.game.rules, "only Farkle has a target"
    target, margins = result.game.rules["target"], {}
    for pair in result.differences:
        margins[pair.a, pair.b] = margins[pair.b, pair.a] = max(pair.high - pair.difference, pair.difference - pair.low)
    at_home = [each.name for each in result.players if each.evolved_for == target]
    for each in result.players:
        own = pd.Series([margins.get((each.name, other), 0) for other in at_home], dtype=float)
        yield each.as_json() | {"target": target, "margin": own.mean()}


def transfer(results: Iterable[Comparison]) -> pd.DataFrame:
    """Return each player's `loss` at each target, from results of `compare`. Those of several seeds are averaged.

    Shares at different targets cannot be compared, since long games reward skill more. So the loss is taken at the
    same target, against the mean of the champions evolved for it. Without any, its `reference` is the best player.
    """
    shares = pd.DataFrame([row for each in results for row in _rows(each)]).astype({"evolved_for": float})
    rows = shares.groupby(_ROW, sort=False, dropna=False, as_index=False)[["win_share", "margin"]].mean()
    at_home = rows[rows["evolved_for"] == rows["target"]].groupby("target")["win_share"].mean()
    loss = rows["target"].map(at_home.combine_first(rows.groupby("target")["win_share"].max())) - rows["win_share"]
    margin, reference = rows.pop("margin"), rows["target"].isin(at_home.index)
    return rows.astype({"evolved_for": "Int64"}).assign(
        loss=loss,
        loss_low=loss - margin,
        loss_high=loss + margin,
        reference=reference.map({True: "champions", False: "best player"}),
    )


def _measured(rows: pd.DataFrame) -> pd.DataFrame:
    """A gap to the best player says nothing about transfer, so a target counts only if it has champions."""
    return rows[rows["reference"] == "champions"]


def transfer_matrix(rows: pd.DataFrame, column: str = "loss") -> pd.DataFrame:
    """Return the mean loss by target, for the champions of each target and then for each player that did not evolve."""
    rows = _measured(rows).sort_values("evolved_for", kind="stable")
    who = ("evolved for " + rows["evolved_for"].astype(str)).where(rows["evolved_for"].notna(), rows["name"])
    # The champions of a target are their own reference, whatever the dice did.
    values = rows[column].mask(rows["evolved_for"].eq(rows["target"]).fillna(False), 0.0).astype(float)
    cells = rows.assign(player=who, value=values)
    return cells.pivot_table("value", "player", "target", sort=False).sort_index(axis=1)


def _loss_text(loss: float, high: float) -> str:
    return f"{100 * loss:z.2f}" if high == loss else f"{100 * loss:z.2f} ± {100 * (high - loss):.2f}"


def transfer_cells(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the matrix as a table of text."""
    losses, highs = transfer_matrix(rows), transfer_matrix(rows, "loss_high")
    cells = {f"at {target}": list(map(_loss_text, losses[target], highs[target])) for target in losses}
    return pd.DataFrame(cells, losses.index).reset_index()


def about_matrix(rows: pd.DataFrame) -> str:
    said = "Points of win share behind the champions evolved for each target. Champions of one target are averaged."
    return f"{said} After ± comes the sampling error, at 95%." if (rows["loss_high"] > rows["loss"]).any() else said


def _losses(cells: pd.DataFrame) -> str:
    """Sum up the cells in which champions play away from home."""
    if cells["loss_high"].max() < _NOTHING:
        return "On average, the champions of one target lose nothing at another to those evolved for it."
    if cells["loss_low"].max() <= 0:
        room = f"the games leave room for up to {100 * min(cells['loss_high'].max(), 1):.2f} points"
        return f"No loss away from a champion's own target is beyond sampling error; {room}."
    (place, home, target), mean = cells["loss"].idxmax(), cells.mean()
    worst = cells.loc[(place, home, target)]
    case = f"when those evolved for {home} play to {target}{f' ({place})' if place else ''}"
    said = (
        f"Away from their own target, champions lose {_loss_text(mean['loss'], mean['loss_high'])} points on average "
        f"to those evolved for it; the greatest loss is {_loss_text(worst['loss'], worst['loss_high'])} points, {case}."
    )
    if cells["loss"].get((place, target, home), 0) < -_NOTHING:
        return f"{said} They trail the same champions at {home} too, so the target may not be the cause."
    return said


def transfer_sentence(matrices: Mapping[str, pd.DataFrame]) -> str:
    """Say what the matrices show. Each is under the words for its other settings."""
    rows = pd.concat(matrices, names=["place"]).reset_index("place").dropna(subset="evolved_for")
    away = rows[rows["evolved_for"] != rows["target"]]
    cells = _measured(away).groupby(["place", "evolved_for", "target"])[_LOSS].mean().astype(float)
    said = [_losses(cells)] if len(cells) else []
    if unknown := sorted(set(away.loc[away["reference"] != "champions", "target"])):
        said.append(
            f"What a champion loses at {listed(unknown)} is not known, since none that evolved there took part."
        )
    return " ".join(said)
