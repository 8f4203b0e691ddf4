"""The sections of a study of `evolve` that need only its runs."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from evolve.evolution.results import DiceResult, EvolveResult
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.report.charts import chart, convergence, share_chart
from evolve.report.evolved.algorithms import search_keys
from evolve.report.evolved.searches import search_sections
from evolve.report.outline import from_the_runs
from evolve.report.parts import Section
from evolve.report.study import AGAINST, EXACT, GENE, SHARE, WORST, Study
from evolve.report.tables import by_setting, share_table, texts, wide
from evolve.report.words import counted, key_words, seeds_text
from evolve.stats.differences import share_points

OWN_MIX = "its own mix"


def _champions(study: Study[EvolveResult], folder: Path) -> Section:
    pool = {each.name for result in study.results.values() for each in result.opponents if each.role == "pool"}
    against = texts(study, AGAINST).sort_values("value", kind="stable")
    toughest = against[against["of"].isin([*pool, OWN_MIX])].groupby("setting").first()
    columns = {
        "on fresh games": texts(study, SHARE)["text"],
        "exact": study.each_seed(EXACT).groupby("setting")["value"].agg(lambda own: seeds_text(own, percent)),
        "lowest on fresh games": toughest["of"] + ": " + toughest["value"].map(percent),
    }
    about, text = "The champion's win share against its pool", "The fresh games had no part in choosing the champion."
    caption = f"{about}{study.by}.{study.intervals(SHARE, 'In brackets are')}"
    if study.seeds > 1:
        caption += " The exact shares are each seed's own." if len(study.of(EXACT)) else ""
        text += " The best seed is the one with the highest share, exact where that is known, or after self-play the "
        text += "lowest exploitability."
    cells = pd.DataFrame(columns).loc[study.order].dropna(axis=1, how="all")
    tables = [by_setting(study, "win_share", caption, cells)]
    figures = share_chart(folder / "win_share.png", study, SHARE, about)
    if len(study.of(WORST)):
        about = "The champion's lowest win share against any opponent, which it evolved for"
        tables.append(share_table(study, WORST, "worst_win_share", "player", about))
        figures += share_chart(folder / "worst_win_share.png", study, WORST, about)
    return Section("The champions", text, tables, figures)


def _bounds(study: Study[EvolveResult]) -> Section:
    checked = {run: each for run, each in study.results.items() if each.bounds is not None}
    unchecked, text = [each for each in study.results.values() if each.bounds is None and each.search != "dice"], ""
    if unchecked:
        text += f"In {counted(len(unchecked), 'run')}, no value past a gene's bound was tried. "
    if near := dict.fromkeys(key_words(gene) for each in unchecked for gene in each.at_bounds):
        text += f"Near an end of their range lie: {listed(near)}. "
    if widened := sum(bool(each.widened) for each in checked.values()):
        text += f"In {widened} of {len(checked)} runs the search went past its first bounds. "
    rows = [
        {
            "run": run,
            "seed": each.seed,
            "gene": key_words(hit.gene),
            "bound": f"{'at least' if hit.side == 'low' else 'at most'} {hit.bound}",
            "gain in points": f"{share_points(hit.gain)} at {hit.value}",
            "setting that lifts it": hit.setting,
        }
        for run, each in checked.items()
        for hit in each.bounds or ()
    ]
    if not rows:
        past = "the bounds that the searches ended with" if widened else "a gene's bound"
        return Section("Bounds", f"{text}No value that was tried past {past} did better." if checked else text)
    cells = pd.DataFrame(rows).set_index("run")
    text += f"In {cells.index.nunique()} of {len(checked)} runs a gene did better past its bound, so stronger "
    text += "champions exist. The setting in the table moves that bound."
    table = by_setting(study, "bounds", "The bounds that held a search back.", cells, 2)
    return Section("Bounds that were hit", text, [table])


def _genes(study: Study[EvolveResult], folder: Path) -> Section:
    text, caption, cells, dots = "", f"The champions' genes{study.by}.", "", ""
    if study.of(GENE)["of"].eq("shift_per_1000").any() and study.is_over_targets:
        text += "Compare targets by the shift, the fall in the threshold for each 1,000 points of lead. "
    if study.seeds > 1:
        cells = " Each seed's own value is given, or for many seeds the median and the range; one number means that "
        cells += "all agree."
        dots = f" Each marker is one seed{', and a line joins their medians' if study.numeric else ''}."
    elif study.keys:
        text += "With one seed, a difference may be chance: sweep seed=1,2,3,4,5 too."
    axis = "the target" if study.is_over_targets else "".join(map(key_words, study.keys[:1]))
    return Section(
        f"How the best genes move with {axis}" if axis else "The best genes",
        text,
        [wide(study, GENE, "genes", "gene", caption + cells)],
        chart(folder / "genes.png", study, GENE, "value", caption + dots),
    )


def _convergence(study: Study[EvolveResult], folder: Path) -> Section:
    caption = "The win share of each generation's leader, in the games that chose it, for every seed."
    if study.of_kind(DiceResult):
        pace = "the pace of the best set so far: the share of the target that its turn is worth."
        caption = (
            f"Fitness is {pace}" if study.are_all(DiceResult) else f"{caption} Where dice were chosen, it is {pace}"
        )
    return Section("Convergence", pictures=convergence(folder / "convergence.png", study, caption))


def opening(study: Study[EvolveResult], folder: Path) -> Iterator[Section]:
    yield from search_sections(study)
    if not study.are_all(DiceResult):
        yield _champions(study, folder)


def details(study: Study[EvolveResult], folder: Path) -> Iterator[Section]:
    if not study.are_all(DiceResult):
        yield _bounds(study)
    if len(study.of(GENE)):  # choices are in the champions' descriptions
        yield _genes(study, folder)
    caption = "The champion's win share against each opponent"
    table = share_table(study, AGAINST, "opponents", "opponent", caption)
    yield Section("Each opponent", "", [table], share_chart(folder / "opponents.png", study, AGAINST, caption))
    if not search_keys(study):  # such a study has the figure of its progress
        yield _convergence(study, folder)
    yield from from_the_runs(study, folder, study.best_runs(), but="convergence.png")
