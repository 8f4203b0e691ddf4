"""Which algorithm, or which of its settings, finds the strongest champion for its games."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd

from engine.errors import UserError
from evolve.analysis.frames import read_history
from evolve.analysis.history import GENERATIONS_FILE, POPULATION_FILE
from evolve.evolution.champion import strategy_file
from evolve.evolution.explaining import GAMES
from evolve.evolution.results import EvolveResult
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.plots.data import Line, Panel, line_style
from evolve.plots.kinds import panel_figures
from evolve.report.evolved.champions import Champions
from evolve.report.follow_up import FollowUp
from evolve.report.parts import Picture, Section, Table, pictures
from evolve.report.sentences import MOST_NAMED, MOST_PARTS
from evolve.report.study import Study
from evolve.report.words import counted, key_words, keys_under, placed
from evolve.stats.differences import share_points
from evolve.stats.seeds import LEVEL, Contrast, contrasts, seeds_needed

Methods = Mapping[str, list[str]]  # the runs of each method, one for each seed
_SEARCH = ("algorithm", "population", "games", "racing", "finalists")
_NAMES = {"ga": "the genetic algorithm", "cma": "CMA-ES", "random": "random search", "grid": "grid search"}
_MARKS = 8  # numbers of games at which a search is graded, before its end
_UNEQUAL = 1.1  # times another's games. A search ends up to one generation short of its budget
_SIZES = ((0.71, "large"), (0.64, "medium"), (0.56, "small"), (0, "negligible"))  # Vargha and Delaney's


def search_keys(study: Study[EvolveResult]) -> list[str]:
    """The swept settings that say how the champion is searched for, if all runs are against a given pool."""
    is_plain = all(each.search == "pool" for each in study.results.values())
    return keys_under(study.keys, _SEARCH) if is_plain else []


def _groups(study: Study[EvolveResult]) -> dict[str, Methods]:
    """Return the methods that met the same problem, under the words for that."""
    own, groups = search_keys(study), dict[str, dict[str, list[str]]]()
    for setting in study.order:
        values = study.settings.loc[setting]
        words = {key: f"{key_words(key)} {value}" for key, value in values.items()}
        words |= {"algorithm": _NAMES.get(values["algorithm"], values["algorithm"])} if "algorithm" in own else {}
        place = ", ".join(text for key, text in words.items() if key not in own)
        runs = study.runs_of([setting]).drop_duplicates("seed", keep="last").index
        groups.setdefault(place, {})[", ".join(words[key] for key in own)] = list(runs)
    return {place: methods for place, methods in groups.items() if len(methods) > 1}


class _Searches:
    def __init__(self, champions: Champions) -> None:
        self.champions, self.study = champions, champions.study
        self.results, self.groups = self.study.results, _groups(self.study)
        self.unit = "games" if all(each.games for each in self.results.values()) else "candidates"
        self.is_exact = all(each.exact_win_share is not None for each in self.results.values())

    def _is_worst(self, run: str) -> bool:
        return bool(self.study.record(run).settings["objective"] == "worst")

    def quality(self, run: str) -> float:
        """The champion's share by the run's own objective."""
        pool = [each for each in self.results[run].opponents if each.role == "pool"]
        shares = [(x.exact_win_share or 0.0) if self.is_exact else x.win_share.value for x in pool]
        return min(shares) if self._is_worst(run) else float(np.average(shares, weights=[x.weight for x in pool]))

    def _history(self, run: str) -> pd.DataFrame:
        """By generation: what the search had `spent`, and the generation of its `leader` so far."""
        folder = self.study.record(run).folder
        rows = read_history(folder / GENERATIONS_FILE).set_index("generation")
        by_games = self.unit == "games"
        spent = (
            rows["games"] if by_games else read_history(folder / POPULATION_FILE).groupby("generation").size()
        ).cumsum()
        is_high = rows["fitness_best"] > rows["fitness_best"].cummax().shift(fill_value=-math.inf)
        return pd.DataFrame({"spent": spent, "leader": rows.index.to_series().where(is_high).ffill()}).dropna()

    def spent(self, run: str) -> float:
        return float(self.results[run].games if self.unit == "games" else self._history(run)["spent"].iloc[-1])

    def _graded(self, run: str, generations: list[int]) -> dict[int, float]:
        folder, against = self.study.record(run).folder, self.champions.against(self.study.runs.at[run, "setting"])
        if not all((folder / strategy_file(each, 1)).exists() for each in generations):
            raise UserError("a run's folder lacks the leaders in best/")
        players = [against.game.player(str(folder / strategy_file(each, 1)), "persona") for each in generations]
        # Simulated grades take at most half as many games as the search did.
        games = min(max(self.results[run].games // (2 * _MARKS * len(against.pool)), 100), GAMES)
        rows = np.array(replace(against, games=games).against_each(players))[:, :, 0]
        shares = rows.min(axis=1) if self._is_worst(run) else np.average(rows, axis=1, weights=against.weights)
        return dict(zip(generations, shares.tolist(), strict=True))

    def progress(self) -> pd.DataFrame:
        """Return each run's `win_share` at marks that the seeds of its method share. The last is its champion's."""
        methods = [(place, name, runs) for place, own in self.groups.items() for name, runs in own.items()]
        if self.champions.seconds is not None:
            self.champions.afford((self.study.runs.at[runs[0], "setting"], _MARKS * len(runs)) for *_, runs in methods)
        rows: list[tuple[object, ...]] = []
        for place, name, runs in methods:
            histories = {run: self._history(run).set_index("spent")["leader"] for run in runs}
            first, last = (max(each.index[end] for each in histories.values()) for end in (0, -1))
            # Most is gained early, so the first marks lie closest.
            marks = sorted({math.ceil(first + (last - first) * (at / (_MARKS - 1)) ** 2) for at in range(_MARKS)})
            end = max(np.mean(list(map(self.spent, runs))), last)
            for run, history in histories.items():
                self.champions.session.progress("Grading the searches", len(rows) / (_MARKS + 1) / len(self.results))
                leaders = [int(history.asof(mark)) for mark in marks]
                grades = self._graded(run, sorted(set(leaders)))
                points = [(mark, "leader", grades[leader]) for mark, leader in zip(marks, leaders, strict=True)]
                rows += [(run, place, name, *x) for x in (*points, (round(end), "champion", self.quality(run)))]
        return pd.DataFrame(rows, columns=["run_id", "problem", "method", self.unit, "of", "win_share"])

    def figure(self, path: Path, progress: pd.DataFrame) -> list[Picture]:
        most = progress[self.unit].max()
        scale, scaled = next(x for x in ((1e6, " (millions)"), (1e3, " (thousands)"), (1, "")) if most >= 2 * x[0])
        looks = {name: line_style(at) for at, name in enumerate(progress["method"].unique())}
        panels = []
        for place, own in progress.groupby("problem", sort=False):
            lines = []
            for name, rows in own.groupby("method", sort=False):
                points = (100 * rows["win_share"]).groupby([rows[self.unit] / scale, rows["of"]], sort=False)
                mean, band = points.mean(), (points.min(), points.max())
                lines.append(Line(name, mean.index.get_level_values(0), mean, looks[name] | {"markevery": [-1]}, band))
            across = "games played" if self.unit == "games" else "candidates measured"
            panels.append(Panel(lines, across + scaled, place, least_height=1))
        how = "worked out exactly" if self.champions.exact else "measured on fresh games"
        caption = f"The win share of the champion so far, {how}. That is the leader with the highest fitness, and at "
        caption += "the marker the champion that the final chose."
        if self.study.seeds > 1:
            caption += " A line is the mean over the seeds, and its band reaches from the lowest to the highest."
        return pictures(panel_figures(path, panels, "champion so far: win share (%)", looks), caption)

    def unequal(self, methods: Methods) -> str:
        spent = {name: np.mean(list(map(self.spent, runs))) for name, runs in methods.items()}
        least, most = (pick(spent, key=spent.__getitem__) for pick in (min, max))
        if spent[most] <= _UNEQUAL * spent[least]:
            return ""
        runs = (self.study.record(run) for own in methods.values() for run in own)
        can_level = self.unit == "games" and not any(x.settings.get("budget", {}).get("games") for x in runs)
        return (
            f"The budgets differ, so this is no fair comparison: {most} had {spent[most]:,.0f} {self.unit} a run, and "
            f"{least} {spent[least]:,.0f}{'; budget.games= gives all the same' if can_level else ''}."
        )


def _verdict(pairs: list[Contrast], shares: Mapping[str, list[float]]) -> str:
    best = pairs[0].better
    said = f"{best} has the highest {'mean ' if len(shares[best]) > 1 else ''}share, {percent(fmean(shares[best]))}."
    own = [each for each in pairs if each.better == best]
    if not any(each.can_tell for each in own):
        fewest, needed = counted(min(map(len, shares.values())), "seed"), seeds_needed(len(pairs))
        return (
            f"{said} The seeds are too few to tell that from chance: with {fewest} no test can, and it takes {needed}."
        )
    if real := [
        f"{x.worse} by {share_points(x.gap)} points (A = {x.effect:.2f}, p = {x.p:.2g})" for x in own if x.is_real
    ]:
        said += f" It beats {listed(real, MOST_PARTS)}."
    if level := [each.worse for each in own if not each.is_real]:
        said += f" Its lead over {listed(level, MOST_NAMED)} may be chance."
    return said


def _pair_cells(pair: Contrast) -> dict[str, str]:
    size = next(word for least, word in _SIZES if max(pair.effect, 1 - pair.effect) >= least)
    effect = f"{pair.effect:.2f}, {size}" if pair.is_real else f"{pair.effect:.2f}" if pair.can_tell else "–"
    return {
        "pair": f"{pair.better} against {pair.worse}",
        "difference in points": share_points(pair.gap),
        "effect size A": effect,
        "p": f"{pair.p:.2g}",
        "real": "yes" if pair.is_real else "not shown" if pair.can_tell else "too few seeds",
    }


def compare_algorithms(champions: Champions, folder: Path) -> FollowUp:
    if not (search_keys(champions.study) and (searches := _Searches(champions)).groups):
        return FollowUp()
    said, means, cells, tests = list[str](), [], [], []
    for place, methods in searches.groups.items():
        shares = {name: list(map(searches.quality, runs)) for name, runs in methods.items()}
        pairs, where = contrasts(shares), {"problem": place} if place else {}
        verdict = f"{_verdict(pairs, shares)} {searches.unequal(methods)}".strip()
        said.append(placed(place, verdict))
        cells += [where | _pair_cells(each) for each in pairs]
        means += [
            where
            | {
                "method": name,
                "seeds": len(own),
                searches.unit: f"{np.mean([*map(searches.spent, methods[name])]):,.0f}",
            }
            | {"mean win share": percent(fmean(own), 3), "worst seed": percent(min(own), 3)}
            for name, own in shares.items()
        ]
        tests += [
            {"problem": place, "a": x.better, "b": x.worse, "difference": x.gap}
            | {"effect_size": x.effect, "p": x.p, "distinct": x.is_real}
            for x in pairs
        ]
    if len(said) > MOST_PARTS:
        said[MOST_PARTS:] = [f"The tables have {counted(len(said) - MOST_PARTS, 'further problem')}."]
    text = (
        "Each pair is compared over the seeds by the Mann–Whitney test, with Holm's correction among the pairs of one "
    )
    text += f"problem. A difference is real if p is below {LEVEL:g}. The effect size is Vargha and Delaney's A, the "
    text += "chance that a run of the first beats a run of the second."
    frames, figures, stub = {"algorithms": pd.DataFrame(tests)}, [], 1 + any(searches.groups)
    try:
        progress = searches.progress()
        figures = searches.figure(folder / "progress.png", progress)
        frames["progress"] = progress.join(champions.study.runs["seed"], on="run_id")
    except UserError as error:
        text += f" The figure of their progress is left out, because {str(error).rstrip('.')}."
    how = "exact" if searches.is_exact else "from fresh games"
    tables = [
        Table(
            "algorithms", f"What each search spent a run, and its champions' shares, {how}.", pd.DataFrame(means), stub
        ),
        Table("algorithm_tests", "Each pair, with the difference between its means.", pd.DataFrame(cells), stub),
    ]
    return FollowUp(answer=said, first=[Section("The searches compared", text, tables, figures)], frames=frames)
