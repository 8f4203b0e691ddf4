"""What the page says. The first section answers the question; the others support it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evolve.output.terminal import estimate_fields, percent, with_interval
from evolve.report.charts import chart
from evolve.report.study import AGAINST, EXACT, GENE, HELD_OUT, METRIC, SHARE, WORST, Study

_MOST_PICTURES, _MOST_GENE_COLUMNS = 12, 4


class Section(NamedTuple):
    title: str
    text: str = ""
    table: pd.DataFrame | None = None
    figure: Path | None = None
    pictures: Sequence[tuple[str, Path]] = ()  # that the runs drew themselves


def _share(value: float, low: float, high: float) -> str:
    return percent(value) if low == high else with_interval(estimate_fields("x", (value, low, high)), "x")


def _number(value: float, low: float, high: float) -> str:
    """Write a number with no more digits than its interval leaves meaning."""
    if not (half := (high - low) / 2):
        return f"{value:.5g}"
    digits = max(1 - math.floor(math.log10(half)), 0)
    return f"{value:.{digits}f} ± {half:.{digits}f}"


def _points(study: Study, quantity: str) -> pd.DataFrame:
    """Return a quantity's means by setting, each also as `text`."""
    points, show = study.of(quantity).set_index("setting"), _number if quantity in (GENE, METRIC) else _share
    return points.assign(text=list(map(show, points["value"], points["low"], points["high"])))


def _by_setting(study: Study, *columns: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """Make a table with a row for each setting, which starts with its swept values."""
    return pd.concat([study.settings, *columns], axis=1).loc[study.summary["setting"].unique()].fillna("")


def _wide(study: Study, quantity: str) -> pd.DataFrame:
    """Make a table with a row for each series and a column for each setting, or the reverse if that is narrower."""
    points = _points(study, quantity)
    cells = points.pivot(columns="of", values="text").loc[points.index.unique(), points["of"].unique()].fillna("")
    if len(cells) > len(cells.columns):
        return _by_setting(study, cells).loc[cells.index]
    cells.index = [", ".join(map(str, row)) or quantity for row in study.settings.loc[cells.index].to_numpy()]
    corner = ", ".join(study.keys) + " →" * bool(study.keys)  # it names the columns, not the rows
    return cells.T.rename_axis(corner).reset_index()


def _question(study: Study) -> str:
    where = " at which target score" if study.keys[:1] == ["rules.target"] else " where" if study.keys else ""
    return f"Which persona wins{where}"


def _winners(study: Study, folder: Path) -> Section:
    ranked = _points(study, SHARE).sort_values("value", ascending=False, kind="stable").groupby("setting")
    best, second = ranked.nth(0), ranked.nth(1)
    is_clear = best["low"][second.index] > second["high"] + 1e-9
    verdict = is_clear.map({True: "yes", False: "too close to call"})
    table = _by_setting(study, best[["of", "text"]], second[["of", "text"]], verdict)
    table.columns = [*study.keys, "best", "win share", "runner-up", "win share", "intervals apart"]
    text = "Each persona's mean against all the others, over both seats."
    if study.command == "match":
        seats = study.runs["seats"].map({"fixed": "p1 starts every game", "swap": "both seats count"})
        against = "Head to head" if study.first_players is None else f"Against {', '.join(study.runs['p2'].unique())}"
        text = f"{against}; {' or '.join(seats.unique())}."
    return Section(_question(study), text, table, chart(folder / "win_share.png", study, SHARE, "win share (%)"))


def _champions(study: Study, folder: Path) -> Section:
    runs, against = study.runs, _points(study, AGAINST).sort_values("value", kind="stable")
    strength = runs["exact_win_share"].astype(float).fillna(runs["win_share"])
    best = runs.loc[strength.groupby(runs["setting"]).idxmax()].set_index("setting")
    toughest = against[~against["of"].str.endswith(HELD_OUT)].groupby("setting").first()
    columns = {
        "how the champion plays": best["description"],
        "win share": _points(study, SHARE)["text"],
        "exact": _points(study, EXACT)["text"].astype(object).reindex(best.index, fill_value="–"),
        "its share against the toughest opponent": toughest["of"] + ": " + toughest["value"].map(percent),
    }
    text = "The evolved champion's win share against its pool, over both seats, on games that had no part in choosing"
    text += " it. A share under 50% in the last column means that this opponent beats it."
    text += " Shares are means over the seeds; the words describe the best seed's champion." * (study.seeds > 1)
    figure = chart(folder / "win_share.png", study, SHARE, "the champion's win share (%)")
    return Section(_question(study), text, _by_setting(study, pd.DataFrame(columns)), figure)


def _movements(study: Study, genes: pd.DataFrame) -> str:
    """Say how each gene moves from one end of the only swept setting to the other."""
    moves, along = [], study.settings[study.keys[0]]
    for name, line in genes.groupby("of", sort=False):
        first, last = line.iloc[0], line.iloc[-1]
        unsure = study.seeds > 1 and first["low"] <= last["high"] and last["low"] <= first["high"]
        move = f"goes from {first['text'].split()[0]} to {last['text'].split()[0]}"
        move += " (within the noise of seeds)" if unsure else ""
        moves.append(f"{name} {move}" if line["value"].nunique() > 1 else f"{name} stays at {first['value']:.5g}")
    return f"From {study.keys[0]} {along.min()} to {along.max()}: {'; '.join(moves)}. "


def _genes(study: Study, folder: Path) -> Section:
    genes, text = _points(study, GENE), ""
    if len(study.keys) == 1 and study.numeric and genes["of"].nunique() <= _MOST_GENE_COLUMNS:
        text += _movements(study, genes)
    if "genes.shift_per_1000" in study.runs:
        text += "Compare targets by shift_per_1000, the fall in the threshold for each 1,000 points of lead. "
    if study.seeds == 1 and study.keys:
        text += "With one seed, a difference may be chance: sweep seed=1,2,3,4,5 too."
    axis = "the target" if study.keys[:1] == ["rules.target"] else "".join(study.keys[:1])
    title = f"How the best genes move with {axis}" if axis else "The best genes"
    return Section(title, text, _wide(study, GENE), chart(folder / "genes.png", study, GENE))


def sections(study: Study, folder: Path) -> Iterator[Section]:
    if study.command == "evolve":
        yield _champions(study, folder)
        if len(study.of(WORST)):
            figure = chart(folder / "worst_win_share.png", study, WORST, "the champion's worst win share (%)")
            yield Section("The worst case, which it evolved for", "", _wide(study, WORST), figure)
        yield _genes(study, folder)
        figure = chart(folder / "opponents.png", study, AGAINST, "the champion's win share (%)")
        yield Section("The champion against each opponent", "", _wide(study, AGAINST), figure)
    elif study.command in ("match", "tournament"):
        yield _winners(study, folder)
        yield Section("All win shares", "", _wide(study, SHARE))
    else:
        yield Section("Results", "", _wide(study, METRIC), chart(folder / "metrics.png", study, METRIC))
    firsts = [each for each in study.records if study.runs["setting"][each.id] == each.id]
    if pictures := [(each.name, path) for each in firsts for path in sorted(each.folder.glob("*.png"))]:
        more = f"The first {_MOST_PICTURES} of {len(pictures)}; the rest are in the runs' folders."
        yield Section("From the runs", more * (len(pictures) > _MOST_PICTURES), pictures=pictures[:_MOST_PICTURES])
