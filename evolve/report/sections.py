"""The sections that follow the answer, for each command."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from evolve.analysis.frames import listed_frame
from evolve.analysis.transfer import about_matrix, transfer_cells, transfer_matrix, transfer_sentence
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.plots.answers import differences_figure, map_figure, matrix_figure, profile_figures
from evolve.plots.figures import numbered
from evolve.report.answer import coverage, winners
from evolve.report.charts import chart, convergence
from evolve.report.follow_up import TOLERANCE, FollowUp
from evolve.report.parts import Picture, Section, Table, pictures
from evolve.report.searches import search_sections
from evolve.report.study import AGAINST, EXACT, GENE, HELD_OUT, IMPORTANCE, METRIC, SHARE, WORST, Study
from evolve.report.tables import by_setting, texts, wide
from evolve.report.words import counted, key_words, seeds_text
from evolve.search.space import spread
from evolve.stats.differences import points
from evolve.stats.profiles import GeneEffect, Profiles

_MOST_PICTURES, _MOST_OWN_FIGURES, _MOST_ALL_PAIRS, _MOST_CYCLES, _MOST_LINES = 12, 4, 10, 5, 8


def _for(place: str) -> str:
    return f", for {place}" if place else ""


def _by(study: Study) -> str:
    return f", by {listed(map(key_words, study.keys))}" if study.keys else ""


def _intervals(study: Study, quantity: str, where: str) -> str:
    rows = study.of(quantity)
    if (rows["low"] == rows["high"]).all():
        return ""
    return f" {where} 95% intervals{' for the mean over the seeds' * (study.seeds > 1)}."


def _chart(study: Study, path: Path, quantity: str, caption: str) -> list[Picture]:
    label = "worst win share (%)" if quantity == WORST else "win share (%)"
    return chart(path, study, quantity, label, f"{caption}{_by(study)}.{_intervals(study, quantity, 'Bars are')}")


def _shares(study: Study, quantity: str, name: str, noun: str, caption: str) -> Table:
    return wide(study, quantity, name, noun, f"{caption}{_by(study)}.{_intervals(study, quantity, 'In brackets are')}")


def _winners(study: Study, folder: Path) -> Section:
    against = {"tournament": "against all the others", "compare": "against the same pool"}.get(study.command)
    text = f"Each player's share is its weighted mean {against}, over all seats."
    if not against:
        seats = study.runs["seats"].map({"fixed": "the first player starts every game", "swap": "all seats count"})
        together = "head to head" if study.even_shares == [0.5] else "at one table"
        others = study.runs.filter(regex=r"^p[2-8]$").stack().dropna().unique()
        against = together if study.first_players is None else f"against {listed(others)}"
        text = f"The games are played {against}, and {' or '.join(seats.unique())}."
    found = winners(study)
    cells = found[["best", "best_share", "second", "second_share", "real"]]
    cells.columns = ["highest", "its win share", "next", "its win share", "ahead of all others"]
    best = by_setting(study, "winners", f"The two highest win shares{_by(study)}.", cells)
    every = _shares(study, SHARE, "win_share", "player", f"Every player's win share {against}")
    return Section(
        "Win shares", text, [best, every], _chart(study, folder / "win_share.png", SHARE, f"Win share {against}")
    )


def _differences(study: Study, folder: Path) -> Section:
    rows = []
    for record in study.records:
        result = record.result or {}
        rank = {each["name"]: -each["win_share"] for each in result["players"]}
        order, pairs = sorted(rank, key=rank.__getitem__), {(row["a"], row["b"]): row for row in result["differences"]}
        for a, b in itertools.combinations(order, 2) if len(pairs) <= _MOST_ALL_PAIRS else itertools.pairwise(order):
            row, sign = (pairs[a, b], 1) if (a, b) in pairs else (pairs[b, a], -1)
            low, high = sorted(sign * row[end] for end in ("low", "high"))
            lead = points(abs(row["difference"])) + f" ({points(low)} to {points(high)})" * (low != high)
            needed = f"; about {row['games_needed']:,} games may tell" if row["games_needed"] else ""
            real = "yes" if row["distinct"] else "no, they tie" if low == high else f"too close to call{needed}"
            rows.append((record.id, result["seed"], a, b, lead, real))
    cells = pd.DataFrame(rows, columns=["run", "seed", "ahead", "behind", "lead in points", "real"]).set_index("run")
    cells = cells.drop(columns=["seed"] * (study.seeds == 1))
    first = study.result(study.order[0])
    caption = "The lead of each player over " + (
        "the next." if len(first["differences"]) > _MOST_ALL_PAIRS else "those behind it."
    )
    paired = " Intervals are paired, and at 95% for all pairs of a run together." * (first["method"] != "exact")
    table = by_setting(study, "differences", caption + paired, cells, cells.shape[1] - 2)
    if len(study.records) > 1:
        return Section("Which differences are real", "", [table])
    text = " ".join(first["sentences"])
    figure = differences_figure(folder / "differences.png", first["differences"])
    picture = Picture(figure, f"Differences in win share. A hollow dot may be zero.{paired}")
    return Section("Which differences are real", text, [table], [picture])


def _equilibrium(study: Study, folder: Path) -> Section:
    rows, figures = {}, list[Picture]()
    for record in (each for each in study.records if "cycles" in (each.result or {})):
        mix, cycles = (study.result(record.id)[key] for key in ("equilibrium", "cycles"))
        named = [" beats ".join([*cycle, cycle[0]]) for cycle in cycles[:_MOST_CYCLES]]
        rows[record.id] = {
            **({"seed": record.settings["seed"]} if study.seeds > 1 else {}),
            "equilibrium": ", ".join(f"{name} {percent(weight, 1)}" for name, weight in mix.items() if weight),
            "cycles": "; ".join(named + [f"and {len(cycles) - len(named)} more"] * (len(named) < len(cycles)))
            or "none",
        }
    for setting in spread(study.order, 2):
        result = study.result(setting)
        names = [f"{place} {each['name']}" for place, each in enumerate(result["standings"], 1)]
        path, places = numbered(folder / "matrix.png", len(figures)), range(1, len(names) + 1)
        matrix_figure(path, names, places, result["matrix"], "against player", "win share (%)", 0)
        figures.append(Picture(path, f"The win share of each row against each column{_for(study.place(setting))}."))
    text = "A mean share depends on who else entered. The equilibrium does not reward beating the weak: it is the mix "
    text += "of players that no entrant beats. A cycle counts only wins that are exact or beyond sampling error."
    if study.runs["method"].eq("simulate").any():
        text += " An equilibrium of simulated shares is an estimate, and other games may give another."
    cells = pd.DataFrame.from_dict(rows, "index")
    tables = (
        [by_setting(study, "equilibrium", f"The equilibrium mix and the cycles{_by(study)}.", cells)] if rows else []
    )
    return Section("Beyond the mean", text, tables, figures)


def _champions(study: Study, folder: Path) -> Section:
    best, against = study.best_runs(), texts(study, AGAINST).sort_values("value", kind="stable")
    toughest = against[~against["of"].str.endswith(HELD_OUT)].groupby("setting").first()
    columns = {
        "on fresh games": texts(study, SHARE)["text"],
        "exact": study.each_seed(EXACT).groupby("setting")["value"].agg(lambda own: seeds_text(own, percent)),
        "lowest on fresh games": toughest["of"] + ": " + toughest["value"].map(percent),
    }
    caption = f"The champion's win share against its pool{_by(study)}.{_intervals(study, SHARE, 'In brackets are')}"
    caption += " The exact shares are each seed's own." * (study.seeds > 1 and len(study.of(EXACT)) > 0)
    styles = best.map(study.runs["description"]).to_frame("how the champion plays")
    tables = [
        by_setting(study, "win_share", caption, pd.DataFrame(columns).loc[study.order].dropna(axis=1, how="all")),
        by_setting(study, "champions", f"The champion{' of the best seed' * (study.seeds > 1)}{_by(study)}.", styles),
    ]
    figures = _chart(study, folder / "win_share.png", SHARE, "The champion's win share against its pool")
    if len(study.of(WORST)):
        caption = "The champion's lowest win share against any opponent, which it evolved for"
        tables.append(_shares(study, WORST, "worst_win_share", "player", caption))
        figures += _chart(study, folder / "worst_win_share.png", WORST, caption)
    text = "The fresh games had no part in choosing the champion."
    if study.seeds > 1:
        text += " The best seed is the one with the highest share, exact where that is known, or after self-play the "
        text += "lowest exploitability."
    return Section("The champions", text, tables, figures)


def _transfer(study: Study, found: FollowUp, folder: Path) -> Section:
    tables, figures = list[Table](), list[Picture]()
    for place, rows in found.transfer.items():
        if (cells := transfer_cells(rows)).empty:
            continue
        matrix, path = transfer_matrix(rows), numbered(folder / "transfer.png", len(tables))
        tables.append(Table(path.stem, f"The transfer matrix{_for(place)}. {about_matrix(rows)}", cells))
        if len(figures) < _MOST_OWN_FIGURES:
            matrix_figure(
                path, list(matrix.index), list(matrix), matrix, "target score played", "win share lost (points)", 2
            )
            caption = f"The transfer matrix{_for(place)}. The darker a cell, the more is lost."
            if (rows["loss_high"] > rows["loss"]).any():
                caption += " The values are estimates; the table has their sampling error."
            figures.append(Picture(path, caption))
    text = found.left_out.get("transfer") or transfer_sentence(found.transfer)
    return Section("Transfer to other targets", f"{text} {coverage(study, found)}".strip(), tables, figures)


def _profiles(study: Study, found: FollowUp, folder: Path) -> Section:
    explained = {setting: each for own in found.profiles.values() for setting, each in own.items()}
    if not explained:
        return Section("Gene profiles", found.left_out["profiles"])
    tolerance, figures = study.result(study.order[0]).get("tolerance", TOLERANCE), list[Picture]()
    whose = (
        "the persona"
        if study.command == "explain"
        else "the best seed's champion"
        if study.seeds > 1
        else "the champion"
    )
    along = {each: study.place(each).removesuffix(f", {study.place(each, 1)}") for each in explained}
    styles = {name: index for index, name in enumerate(dict.fromkeys(along.values()))}
    for number, (place, own) in enumerate(list(found.profiles.items())[:_MOST_OWN_FIGURES]):
        path = folder / (f"profiles_{number + 1}.png" if number else "profiles.png")
        lines = {along[setting]: own[setting] for setting in spread(list(own), _MOST_LINES)}
        caption = f"The win share of {whose} as one gene alone varies{_for(place)}. A marker is at its own value"
        caption += ", and the grey band is the flat range." if len(lines) == 1 else "."
        figures += pictures(profile_figures(path, lines, styles), caption)
    for number, setting in enumerate([each for each in explained if explained[each].get("map")][:_MOST_OWN_FIGURES]):
        caption = f"The two most important genes together{_for(study.place(setting))}. The star marks the persona."
        figures.append(Picture(map_figure(numbered(folder / "map.png", number), explained[setting]), caption))
    rows = [
        (
            setting,
            key_words(gene["name"]),
            gene["value"],
            points(gene["importance"]),
            GeneEffect.from_json(gene).flat_text,
        )
        for setting, each in explained.items()
        for gene in sorted(each["genes"], key=lambda gene: -gene["importance"])
    ]
    cells = pd.DataFrame(rows, columns=["run", "gene", "value", "importance", "flat range"]).set_index("run")
    caption = f"The genes of {whose}. Importance is the points of win share lost on average over a gene's range. In "
    caption += f"the flat range the share is within {100 * tolerance:g} points of its best."
    if any(each["win_share_low"] < each["win_share_high"] for each in explained.values()):
        caption += " Both come from simulated shares, and are estimates."
    first, text = next(iter(explained.values())), ""
    if len(study.order) == 1:
        # The last of a run's own sentences is about its rounded genes.
        text = " ".join([*Profiles.from_json(first).gene_sentences(tolerance), *first.get("sentences", [])[-1:]])
    elif len(explained) < len(study.order):
        text = f"These are {len(explained)} of the {len(study.order)} settings."
    return Section("Gene profiles", text, [by_setting(study, "profiles", caption, cells, 1)], figures)


def _bounds(study: Study) -> Section:
    checked = [each for each in study.records if "bounds" in (each.result or {})]
    hits, widened = listed_frame(checked, "bounds"), sum(bool(study.result(each.id)["widened"]) for each in checked)
    unchecked = [each for each in study.records if each not in checked and each.id not in study.dice_runs]
    near = dict.fromkeys(key_words(gene) for each in unchecked for gene in study.result(each.id).get("at_bounds", ()))
    text = f"In {counted(len(unchecked), 'run')}, no value past a gene's bound was tried. " * bool(unchecked)
    text += f"Near an end of their range lie: {listed(near)}. " if near else ""
    text += f"In {widened} of {len(checked)} runs the search went past its first bounds. " * bool(widened)
    if hits.empty:
        return Section("Bounds", text + "No value that was tried past a gene's bound did better." * bool(checked))
    text += f"In {hits.index.nunique()} of {len(checked)} runs a gene did better past its bound, so stronger champions "
    text += "exist. The setting in the table moves that bound."
    columns = {
        "seed": study.runs["seed"][hits.index],
        "gene": hits["gene"].map(key_words),
        "bound": hits["side"].map({"low": "at least ", "high": "at most "}) + hits["bound"].astype(str),
        "gain in points": hits["gain"].map(points) + " at " + hits["value"].astype(str),
        "setting that lifts it": hits["setting"],
    }
    cells = pd.DataFrame({name: column.to_numpy() for name, column in columns.items()}, hits.index)
    return Section(
        "Bounds that were hit", text, [by_setting(study, "bounds", "The bounds that held a search back.", cells, 2)]
    )


def _genes(study: Study, folder: Path) -> Section:
    text = ""
    if "genes.shift_per_1000" in study.runs and "rules.target" in study.keys:
        text += "Compare targets by the shift, the fall in the threshold for each 1,000 points of lead. "
    if study.seeds == 1 and study.keys:
        text += "With one seed, a difference may be chance: sweep seed=1,2,3,4,5 too."
    axis = "the target" if study.keys[:1] == ["rules.target"] else "".join(map(key_words, study.keys[:1]))
    caption, several = f"The champions' genes{_by(study)}.", study.seeds > 1
    cells = (
        " Each seed's own value is given, or for many seeds the median and the range; one number means that all agree."
    )
    dots = " Each marker is one seed, and a line joins their medians." if study.numeric else " Each marker is one seed."
    return Section(
        f"How the best genes move with {axis}" if axis else "The best genes",
        text,
        [wide(study, GENE, "genes", "gene", caption + cells * several)],
        chart(folder / "genes.png", study, GENE, "value", caption + dots * several),
    )


def _from_the_runs(study: Study, folder: Path) -> Iterator[Section]:
    """Copy the figures that the runs drew, and that the report does not draw again."""
    runs, again = (study.best_runs(), ["convergence.png"]) if study.command == "evolve" else (study.order, [])
    drawn = [(run, path) for run in runs for path in sorted(study.record(run).folder.glob("*.png"))]
    drawn = [(run, path) for run, path in drawn if path.name not in again]
    figures = []
    for number, (setting, path) in enumerate(drawn[:_MOST_PICTURES], 1):
        copy = folder / f"run-{number}_{path.name}"
        for source in path.parent.glob(f"{path.stem}.[ps][nv]g"):
            shutil.copyfile(source, copy.with_suffix(source.suffix))
        figures.append(Picture(copy, f"The run's figure “{key_words(path.stem)}”{_for(study.place(setting))}.", True))
    if figures:
        more = f"These are the first {_MOST_PICTURES} of {len(drawn)}; the rest are in the runs' folders."
        yield Section("From the runs", more * (len(drawn) > _MOST_PICTURES), pictures=figures)


def followed_up(study: Study, found: FollowUp, folder: Path) -> Iterator[Section]:
    if (found.transfer or "transfer" in found.left_out) and (section := _transfer(study, found, folder)).text:
        yield section
    if found.profiles or "profiles" in found.left_out:
        yield _profiles(study, found, folder)


def own_sections(study: Study, folder: Path) -> tuple[list[Section], list[Section]]:
    """The sections that need only the runs: those before the follow-up, and those after it."""
    return list(_opening(study, folder)), list(_details(study, folder))


def _opening(study: Study, folder: Path) -> Iterator[Section]:
    if study.command == "evolve":
        yield from search_sections(study)
        if not study.is_of_dice:
            yield _champions(study, folder)
    elif study.command in ("match", "tournament", "compare"):
        yield _winners(study, folder)


def _details(study: Study, folder: Path) -> Iterator[Section]:
    if study.command == "evolve":
        if not study.is_of_dice:
            yield _bounds(study)
        if len(study.of(GENE)):  # choices are in the champions' descriptions
            yield _genes(study, folder)
        caption = "The champion's win share against each opponent"
        table = _shares(study, AGAINST, "opponents", "opponent", caption)
        yield Section("Each opponent", "", [table], _chart(study, folder / "opponents.png", AGAINST, caption))
        caption = "The win share of each generation's leader, in the games that chose it, for every seed."
        if study.dice_runs:
            pace = "the pace of the best set so far: the share of the target that its turn is worth."
            caption = f"Fitness is {pace}" if study.is_of_dice else f"{caption} Where dice were chosen, it is {pace}"
        yield Section("Convergence", pictures=convergence(folder / "convergence.png", study, caption))
        yield from _from_the_runs(study, folder)
    elif study.command == "compare":
        yield _differences(study, folder)
    elif study.command == "tournament":
        yield _equilibrium(study, folder)
    elif study.command == "explain" and study.keys:
        table = wide(study, IMPORTANCE, "importance", "gene", f"Each gene's importance in points{_by(study)}.")
        yield Section("Importance", "", [table])
    elif study.command not in ("match", "explain"):
        caption = f"What the runs measured{_by(study)}."
        table = wide(study, METRIC, "metrics", "measure", caption + _intervals(study, METRIC, "After ± come the"))
        yield Section("Results", "", [table], chart(folder / "metrics.png", study, METRIC, "value", caption))
        yield from _from_the_runs(study, folder)
