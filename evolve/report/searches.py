"""The sections that only a trade-off, self-play or a choice of dice has."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from evolve.analysis.exploitability import exploitability_text
from evolve.evolution.dice.words import COLUMNS, set_cells
from evolve.evolution.objectives import objective_text
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.report.parts import Section
from evolve.report.study import Study
from evolve.report.tables import by_setting
from evolve.report.words import key_words
from evolve.search.space import spread
from evolve.stats.differences import points_text

_MOST_MEMBERS, _SETS_OF_EACH = 7, 3
_ENDINGS = {"tolerance": "two rounds without a gain", "generations": "its budget", "seconds": "the clock"}


def _some(front: list[Any]) -> list[Any]:
    return [front[place] for place in spread(range(len(front)), _MOST_MEMBERS)]


def _front(study: Study, runs: list[str]) -> Section:
    rows = [
        {"run": run, "member": PureWindowsPath(each["file"]).stem}
        | {key_words(name): objective_text(name, each[name]) for name in study.result(run)["objectives"]}
        for run in runs
        for each in _some(study.result(run)["front"])
    ]
    ways = (study.result(run)["objectives"].items() for run in runs)
    aims = ", or for ".join(dict.fromkeys(listed(f"{way} {key_words(name)}" for name, way in own) for own in ways))
    text = f"The search aimed for {aims}. As measured, no member of a front beats another in all of them. "
    text += "The champion comes from the one that measured best by the first. Each run's front.csv lists all members."
    caption = f"Evenly spaced members of the front{' of the best seed' * (study.seeds > 1)}."
    return Section("The trade-off", text, [by_setting(study, "front", caption, pd.DataFrame(rows).set_index("run"), 1)])


def _self_play(study: Study, runs: list[str]) -> Section:
    rows = {}
    for run, result in zip(runs, map(study.result, runs), strict=True):
        rows[run] = {
            "seed": result["seed"],
            "exploitability": exploitability_text(result),
            "found by the search": points_text(result, "exploitability"),
            "rounds": len(result["rounds"]),
            "ended by": _ENDINGS[result["stopped_by"]],
            "mix": ", ".join(f"{PureWindowsPath(x['file']).stem} {percent(x['weight'], 0)}" for x in result["mix"]),
        }
    text = "The pool of a self-play run is its own last mix, and the champion is the best answer found to that. "
    text += "Exploitability is what the best possible answer wins above one half. A search sees only its own genome, "
    text += "so a small gain does not show that a mix is hard to beat. The exact figure for a mix of several members "
    text += "is that of a player who is told which one it faces, and so is an upper bound."
    cells = pd.DataFrame.from_dict(rows, "index")
    return Section("Self-play", text, [by_setting(study, "self_play", "Exploitability is in points.", cells, 1)])


def _sets(study: Study, runs: list[str]) -> Section:
    most = None if len(runs) == 1 else _SETS_OF_EACH
    rows = [[run, *set_cells(each)] for run in runs for each in study.result(run)["sets"][:most]]
    text = " ".join(study.result(runs[0])["sentences"]) if len(runs) == 1 else "Each run's sets.csv lists more."
    caption = f"The best sets found{' by the best seed' if study.seeds > 1 else ''}, each played as the answer to the "
    caption += "pool. Win shares are exact. A farkle chance is that of a throw of the whole set."
    cells = pd.DataFrame(rows, columns=["run", *COLUMNS]).set_index("run")
    return Section("The best sets", text, [by_setting(study, "sets", caption, cells, 2)])


def search_sections(study: Study) -> Iterator[Section]:
    if chosen := [run for run in study.best_runs() if run in study.dice_runs]:
        yield _sets(study, chosen)
    if fronts := [run for run in study.best_runs() if "front" in study.result(run)]:
        yield _front(study, fronts)
    if mixes := [each.id for each in study.records if "mix" in study.result(each.id)]:
        yield _self_play(study, mixes)
