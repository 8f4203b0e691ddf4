"""What follows from a study's players: their transfer matrix and their gene profiles."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from evolve.analysis.transfer import about_matrix, transfer_cells, transfer_matrix, transfer_sentence
from evolve.plots.answers import matrix_figure, profile_figures
from evolve.plots.figures import numbered
from evolve.report.parts import Picture, Section, Table, pictures
from evolve.report.study import Study
from evolve.report.tables import by_setting
from evolve.report.words import for_place, key_words
from evolve.runs.session import Session
from evolve.search.space import spread
from evolve.stats.differences import share_points
from evolve.stats.profiles import Profiles

MOST_FIGURES, _MOST_LINES = 4, 8
TRANSFER, PROFILES = "Transfer to other targets", "Gene profiles"


class Work(NamedTuple):
    folder: Path  # of the report
    outputs: Path
    session: Session
    seconds: float | None  # that may be spent on games


class FollowUp(NamedTuple):
    sections: Sequence[Section] = ()
    transfer: Mapping[str, pd.DataFrame] = {}  # by the words for a group of settings, as in `Study.groups`
    profiles: Mapping[str, Profiles] = {}  # by setting
    exact: bool = True  # whether all that the report itself worked out is
    answer: Sequence[str] = ()  # paragraphs that go before the outline's answer
    remarks: Sequence[str] = ()  # and those below it
    first: Sequence[Section] = ()  # that go before all others
    frames: Mapping[str, pd.DataFrame] = {}  # further CSVs


def transfer_sections(study: Study[Any], found: Mapping[str, pd.DataFrame], folder: Path) -> list[Section]:
    tables, figures = list[Table](), list[Picture]()
    for place, rows in found.items():
        if (cells := transfer_cells(rows)).empty:
            continue
        matrix, path = transfer_matrix(rows), numbered(folder / "transfer.png", len(tables))
        name = f"The transfer matrix{for_place(place)}."
        tables.append(Table(path.stem, f"{name} {about_matrix(rows)}", cells))
        if len(figures) < MOST_FIGURES:
            labels = "target score played", "win share lost (points)"
            caption = f"{name} The darker a cell, the more is lost; the shades span at least one point."
            if (rows["loss_high"] > rows["loss"]).any():
                caption += " The values are estimates; the table has their sampling error."
            figures.append(Picture(matrix_figure(path, list(matrix.index), list(matrix), matrix, *labels, 2), caption))
    text = transfer_sentence(found) if found else ""
    if 0 < len(found) < (groups := len(study.groups())):
        text = f"{text} This covers {len(found)} of the {groups} combinations of the other settings.".strip()
    return [Section(TRANSFER, text, tables, figures)] if text else []


def profiles_section(
    study: Study[Any], found: Mapping[str, Profiles], folder: Path, whose: str, tolerance: float
) -> Section:
    groups = {place: [each for each in own if each in found] for place, own in study.groups().items()}
    styles = {name: index for index, name in enumerate(dict.fromkeys(study.place(each, stop=1) for each in found))}
    figures, text = list[Picture](), ""
    for number, place in enumerate([place for place in groups if groups[place]][:MOST_FIGURES]):
        path = folder / (f"profiles_{number + 1}.png" if number else "profiles.png")
        lines = {study.place(each, stop=1): found[each] for each in spread(groups[place], _MOST_LINES)}
        caption = f"The win share of {whose} as one gene alone varies{for_place(place)}. A marker is at its own value"
        caption += ", and the grey band is the flat range." if len(lines) == 1 else "."
        figures += pictures(profile_figures(path, lines, study.even_share(groups[place][0]), styles), caption)
    rows = [
        (setting, key_words(gene.name), gene.value, share_points(gene.importance), gene.flat_text)
        for setting, each in found.items()
        for gene in each.by_importance
    ]
    caption = f"The genes of {whose}. Importance is the points of win share lost on average over a gene's range. In "
    caption += f"the flat range the share is within {100 * tolerance:g} points of its best."
    if any(each.error for each in found.values()):
        caption += " Both come from simulated shares, and are estimates."
    if len(study.order) == 1:
        text = " ".join(found[study.order[0]].gene_sentences(tolerance))
    elif len(found) < len(study.order):
        text = f"These are {len(found)} of the {len(study.order)} settings."
    cells = pd.DataFrame(rows, columns=["run", "gene", "value", "importance", "flat range"]).set_index("run")
    return Section(PROFILES, text, [by_setting(study, "profiles", caption, cells, 1)], figures)
