"""A study's quantities as tables of text."""

from typing import Any

import pandas as pd

from evolve.report.parts import Table
from evolve.report.study import GENE, IMPORTANCE, METRIC, Study
from evolve.report.words import key_words, number_text, seeds_text, share_text
from evolve.stats.differences import share_points


def texts(study: Study[Any], quantity: str) -> pd.DataFrame:
    """Return a quantity's summary by setting, each row also as `text`. A gene shows its seeds' own values."""
    rows = study.of(quantity).set_index("setting")
    if quantity == GENE:
        genes = study.each_seed(GENE)
        # The shift is a quotient, which gets the digits that a champion's description gives it.
        values = genes["value"].mask(genes["of"] == "shift_per_1000", genes["value"].map("{:.4g}".format).astype(float))
        own = values.groupby([genes["setting"], genes["of"]]).agg(seeds_text)
        return rows.assign(text=[own[key] for key in zip(rows.index, rows["of"], strict=True)])
    if quantity == IMPORTANCE:
        return rows.assign(text=rows["value"].map(share_points))
    show = number_text if quantity == METRIC else share_text
    return rows.assign(text=list(map(show, rows["value"], rows["low"], rows["high"])))


def by_setting(study: Study[Any], name: str, caption: str, cells: pd.DataFrame, stub: int = 0) -> Table:
    """Start each row, whose index is a run's id, with its swept values. The first `stub` cells also name the row."""
    swept = study.settings.loc[cells.index].rename(columns=key_words)
    whole = pd.concat([swept.reset_index(drop=True), cells.astype(object).fillna("–").reset_index(drop=True)], axis=1)
    return Table(name, caption, whole, len(study.keys) + stub)


def share_table(study: Study[Any], quantity: str, name: str, noun: str, about: str) -> Table:
    return wide(study, quantity, name, noun, f"{about}{study.by}.{study.intervals(quantity, 'In brackets are')}")


def wide(study: Study[Any], quantity: str, name: str, noun: str, caption: str) -> Table:
    """Make a table with a row for each series and a column for each setting, or the reverse if that is narrower."""
    rows = texts(study, quantity)
    cells = rows.pivot(columns="of", values="text").loc[rows.index.unique(), rows["of"].unique()].fillna("–")
    cells = cells.rename(columns=key_words) if quantity in (GENE, METRIC, IMPORTANCE) else cells
    if len(cells) > len(cells.columns) or len(study.keys) > 1:
        return by_setting(study, name, caption, cells)
    cells.index = [study.place(each) or ("value" if quantity in (GENE, METRIC) else quantity) for each in cells.index]
    return Table(name, caption, cells.T.rename_axis(noun).reset_index(allow_duplicates=True))
