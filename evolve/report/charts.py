"""A study's quantities against its swept settings, at the width of a column."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from engine.statistics import Estimate
from evolve.analysis.frames import read_history
from evolve.analysis.history import GENERATIONS_FILE
from evolve.output.words import listed
from evolve.plots.answers import shares_figure
from evolve.plots.data import Line, Look, Panel, are_numbers, line_style
from evolve.plots.kinds import MOST_PANELS, panel_figures
from evolve.report.parts import Picture, pictures
from evolve.report.study import GENE, METRIC, WORST, Study
from evolve.report.words import key_words

_MOST_PANELS, _MOST_LINES = 4 * MOST_PANELS, 12
_SAME = 0.01  # lines closer than this share of the axis would hide each other


def _lines(rows: pd.DataFrame, looks: Mapping[str, Look], ticks: list[object]) -> Iterator[Line]:
    """Yield means with their intervals or, if the rows have a `seed` of their own, every seed's value."""
    for index, (name, look) in enumerate(looks.items()):
        if (own := rows[rows["line"] == name]).empty:
            continue
        x, y = own["along"], own["value"]
        if not are_numbers(ticks):
            x = x.map(ticks.index) + 0.6 * (index + 0.5) / len(looks) - 0.3
        if "seeds" in own:
            yield Line(name, x, y, look, bars=(own["low"], own["high"]))
        else:
            medians = y.groupby(x).median()
            yield Line(name, x, y, look | {"linestyle": ""})
            yield Line(name, medians.index, medians, look | {"marker": ""})


def _player_lines(rows: pd.DataFrame) -> dict[str, str]:
    """Return the label of each player who gets a line, the best first. Those that would coincide share one."""
    shares = rows.pivot(index="setting", columns="line", values="value")
    close, labels = _SAME * (max(shares.max(axis=None), 50) - min(shares.min(axis=None), 50)), dict[str, str]()
    for name in shares.mean().sort_values(ascending=False, kind="stable").index:
        twin = next((each for each in labels if ((shares[each] - shares[name]).abs() <= close).all()), None)
        labels[twin or name] = f"{labels[twin]} ≈ {name}" if twin else name
    return labels


def chart(path: Path, study: Study[Any], quantity: str, label: str, caption: str) -> list[Picture]:
    """Draw a panel for each gene or metric. Players are lines, in a panel for each value of the other settings."""
    rows, is_share = (
        (study.each_seed if quantity == GENE else study.of)(quantity).copy(),
        quantity not in (GENE, METRIC),
    )
    if not study.keys:
        if len(rows) < 2 or not is_share:
            return []
        players = {name: Estimate(*share) for name, *share in rows[["of", "value", "low", "high"]].to_numpy()}
        return [Picture(shares_figure(path, players, study.even_shares, label), caption)]
    rows[["value", "low", "high"]] *= 100 if is_share else 1
    along, others = study.settings[study.keys[0]], [study.place(each, 1) for each in rows["setting"]]
    rows["along"], ticks = rows["setting"].map(along).infer_objects(), along[study.order].unique().tolist()
    if is_share and rows["of"].nunique() > 1:
        rows["panel"], rows["line"] = others, rows["of"]
        labels = _player_lines(rows)
    else:
        # The order is the study's own, so that a setting keeps its look in every figure.
        rows["panel"], rows["line"] = "" if is_share else rows["of"].map(key_words), others
        labels = {name: name for name in study.groups()}
    rows["line"], plain = rows["line"].map(labels), {} if study.numeric else {"linestyle": ""}
    looks = {name: line_style(index) | plain for index, name in enumerate(list(labels.values())[:_MOST_LINES])}
    parts, even = list(rows.groupby("panel", sort=False)), study.even_shares if is_share else []
    panels = [
        Panel(list(_lines(own, looks, ticks)), key_words(study.keys[0]), title, ticks, even)
        for title, own in parts[:_MOST_PANELS]
    ]
    if is_share:
        caption += f" A dashed level marks an even share: {listed(f'{100 * each:.3g}%' for each in even)}."
    if any(name != text for name, text in labels.items()):
        caption += " Players joined by ≈ lie too close for lines of their own."
    if len(looks) < len(labels) or len(panels) < len(parts):
        counts = {"lines": (len(looks), len(labels)), "panels": (len(panels), len(parts))}
        drawn = listed(f"{some} of {every} {what}" for what, (some, every) in counts.items() if some < every)
        caption += f" Only {drawn} fit; summary.csv has all."
    return pictures(panel_figures(path, panels, label, {name: looks[name] for name in looks if name}), caption)


def share_chart(path: Path, study: Study[Any], quantity: str, about: str) -> list[Picture]:
    label = "worst win share (%)" if quantity == WORST else "win share (%)"
    return chart(path, study, quantity, label, f"{about}{study.by}.{study.intervals(quantity, 'Bars are')}")


def convergence(path: Path, study: Study[Any], caption: str) -> list[Picture]:
    """Draw the leader's fitness by generation: a panel for each setting, and a line for each seed."""
    seeds, groups, panels = sorted(study.runs["seed"].unique()), list(study.groups()), list[Panel]()
    looks = {f"seed {seed}": line_style(index) | {"markersize": 3.5} for index, seed in enumerate(seeds)}
    if len(groups) > 1:  # colours then stand for settings
        looks = {name: look | {"color": "0.2"} for name, look in looks.items()}
    for setting in study.order[:_MOST_PANELS]:
        colour = {"color": line_style(groups.index(study.place(setting, 1)))["color"]} if len(groups) > 1 else {}
        lines = []
        for run_id, seed in study.runs_of([setting])["seed"].items():
            if len(history := read_history(study.record(run_id).folder / GENERATIONS_FILE)):
                look = looks[f"seed {seed}"] | colour | {"markevery": max(len(history) // 5, 1)}
                lines.append(Line(f"seed {seed}", history["generation"], 100 * history["fitness_best"], look))
        panels.append(Panel(lines, "generation", study.place(setting)))
    if len(panels) < len(study.order):
        caption += f" Only {len(panels)} of {len(study.order)} settings fit."
    legend = looks if 1 < len(seeds) <= _MOST_LINES else {}
    return pictures(panel_figures(path, panels, "the leader's fitness (%)", legend), caption)
