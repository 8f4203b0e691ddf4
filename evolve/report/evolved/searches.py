"""The sections that only a trade-off, self-play or a choice of dice has."""

from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath

import pandas as pd

from evolve.evolution.objectives import objective_text
from evolve.evolution.results import DiceResult, EvolveResult, SelfPlayResult, TradeOffResult
from evolve.evolution.words import SET_COLUMNS, exploitability_text, set_cells
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.report.parts import Section
from evolve.report.study import Study
from evolve.report.tables import by_setting
from evolve.report.words import key_words
from evolve.search.space import spread
from evolve.stats.differences import estimate_points
from evolve.stats.equilibrium import NO_GUARANTEE

_MOST_MEMBERS, _SETS_OF_EACH = 7, 3
_ENDINGS = {
    "tolerance": "two rounds without a gain",
    "generations": "its budget",
    "seconds": "the clock",
    "games": "its games",
}


def _front(study: Study[EvolveResult], results: Mapping[str, TradeOffResult]) -> Section:
    rows = [
        {"run": run, "member": PureWindowsPath(each.file).stem}
        | {key_words(name): objective_text(name, each.value(name)) for name in result.objectives}
        for run, result in results.items()
        for each in (result.front[place] for place in spread(range(len(result.front)), _MOST_MEMBERS))
    ]
    ways = (each.objectives.items() for each in results.values())
    aims = ", or for ".join(dict.fromkeys(listed(f"{way} {key_words(name)}" for name, way in own) for own in ways))
    text = f"The search aimed for {aims}. As measured, no member of a front beats another in all of them. "
    text += "The champion comes from the one that measured best by the first. Each run's front.csv lists all members."
    caption = f"Evenly spaced members of the front{' of the best seed' if study.seeds > 1 else ''}."
    return Section("The trade-off", text, [by_setting(study, "front", caption, pd.DataFrame(rows).set_index("run"), 1)])


def _self_play(study: Study[EvolveResult], results: Mapping[str, SelfPlayResult]) -> Section:
    rows = {
        run: {
            "seed": result.seed,
            "exploitability": exploitability_text(result),
            "found by the search": estimate_points(result.exploitability),
            "rounds": len(result.rounds),
            "ended by": _ENDINGS[result.stopped_by],
            "mix": ", ".join(f"{PureWindowsPath(each.file).stem} {percent(each.weight, 0)}" for each in result.mix),
        }
        for run, result in results.items()
    }
    text = "The pool of a self-play run is its own last mix, and the champion is the best answer found to that. "
    text += (
        "Exploitability is what the best possible answer wins above an even share. A search sees only its own genome, "
    )
    text += "so a small gain does not show that a mix is hard to beat. The exact figure for a mix of several members "
    text += "is that of a player who is told which one it faces, and so is an upper bound."
    text += f" {NO_GUARANTEE}" if min(map(study.even_share, results)) < 0.5 else ""
    cells = pd.DataFrame.from_dict(rows, "index")
    return Section("Self-play", text, [by_setting(study, "self_play", "Exploitability is in points.", cells, 1)])


def _sets(study: Study[EvolveResult], results: Mapping[str, DiceResult]) -> Section:
    first, *others = results.values()
    most, text = (_SETS_OF_EACH, "Each run's sets.csv lists more.") if others else (None, " ".join(first.sentences))
    rows = [[run, *set_cells(each)] for run, result in results.items() for each in result.sets[:most]]
    caption = f"The best sets found{' by the best seed' if study.seeds > 1 else ''}, each played as the answer to the "
    caption += "pool. Win shares are exact. A farkle chance is that of a throw of the whole set."
    cells = pd.DataFrame(rows, columns=["run", *SET_COLUMNS]).set_index("run")
    return Section("The best sets", text, [by_setting(study, "sets", caption, cells, 2)])


def search_sections(study: Study[EvolveResult]) -> Iterator[Section]:
    if chosen := study.of_kind(DiceResult, study.best_runs()):
        yield _sets(study, chosen)
    if fronts := study.of_kind(TradeOffResult, study.best_runs()):
        yield _front(study, fronts)
    if mixes := study.of_kind(SelfPlayResult):
        yield _self_play(study, mixes)
