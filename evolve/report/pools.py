"""The reports on `tournament`, `compare` and `explain`."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from evolve.analysis.comparison import Comparison
from evolve.analysis.explanation import Explanation
from evolve.analysis.tournament import SHARED_TABLES, Tournament
from evolve.analysis.transfer import transfer, transfer_sentence
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.plots.answers import differences_figure, map_figure, matrix_figure
from evolve.plots.figures import numbered
from evolve.report.follow_up import MOST_FIGURES, FollowUp, Work, profiles_section, transfer_sections
from evolve.report.methods import how_measured
from evolve.report.outline import Outline
from evolve.report.parts import Picture, Section
from evolve.report.sentences import ends, where
from evolve.report.study import IMPORTANCE, SHARE, Observation, Study
from evolve.report.tables import by_setting, wide
from evolve.report.winners import question, winner_sentences, winners, winners_section
from evolve.search.space import spread
from evolve.stats.differences import rivals, share_points
from evolve.stats.equilibrium import NO_GUARANTEE

_MOST_ALL_PAIRS, _MOST_CYCLES = 10, 5


def _tournament_rivals(result: Tournament, best: str, meets: Mapping[str, bool]) -> list[str]:
    first = [each.name for each in result.standings if each.rank == 1]
    return [name for name in meets if meets[name] or name in first]


def _tournament_answer(study: Study[Tournament], found: FollowUp) -> Iterator[str]:
    yield from winner_sentences(study, winners(study, _tournament_rivals))
    results = study.results.values()
    if not all(each.equilibrium for each in results):
        return
    used = listed(dict.fromkeys(name for x in results for name, weight in (x.equilibrium or {}).items() if weight))
    if len(said := {each.equilibrium_sentences[0] for each in results}) == 1:
        yield said.pop()
    elif all(each.exact for each in results):
        yield f"The equilibrium, a mix of players that nobody beats, uses only {used}."
    else:
        yield f"The measured shares give equilibria of {used}, but other games may give others."


def _equilibrium_cells(result: Tournament) -> dict[str, str]:
    mix, cycles = result.equilibrium or {}, result.cycles or []
    named = [" beats ".join([*cycle, cycle[0]]) for cycle in cycles[:_MOST_CYCLES]]
    more = [f"and {len(cycles) - len(named)} more"] if len(named) < len(cycles) else []
    return {
        "equilibrium": ", ".join(f"{name} {percent(weight, 1)}" for name, weight in mix.items() if weight),
        "cycles": "; ".join(named + more) or "none",
    }


def _equilibrium(study: Study[Tournament], folder: Path) -> Iterator[Section]:
    figures = list[Picture]()
    for number, setting in enumerate(spread(study.order, 2)):
        result, path = study.results[setting], numbered(folder / "matrix.png", number)
        names = [f"{place} {each.name}" for place, each in enumerate(result.standings, 1)]
        matrix_figure(path, names, range(1, len(names) + 1), result.matrix, "against player", "win share (%)", 0)
        figures.append(Picture(path, f"The win share of each row against each column{study.for_place(setting)}."))
    text = "A mean share depends on who else entered. The equilibrium does not reward beating the weak: it is the mix "
    text += "of players that no entrant beats. A cycle counts only wins that are exact or beyond sampling error."
    if not all(each.exact for each in study.results.values()):
        text += " An equilibrium of simulated shares is an estimate, and other games may give another."
    if any(each.table_count for each in study.results.values()):
        text += f" {NO_GUARANTEE} {SHARED_TABLES}"
    rows = {run: _equilibrium_cells(each) for run, each in study.results.items() if each.equilibrium}
    cells, caption = pd.DataFrame.from_dict(rows, "index"), f"The equilibrium mix and the cycles{study.by}."
    if study.seeds > 1:
        cells.insert(0, "seed", study.runs["seed"])
    yield Section("Beyond the mean", text, [by_setting(study, "equilibrium", caption, cells)] if rows else [], figures)


TOURNAMENT = Outline[Tournament](
    read=Tournament.from_json,
    game=lambda result: result.game,
    observe=lambda study, run: ((SHARE, each.name, each.win_share) for each in study.results[run].standings),
    question=question,
    answer=_tournament_answer,
    opening=lambda study, folder: [
        winners_section(study, winners(study, _tournament_rivals), folder, "against all the others")
    ],
    details=_equilibrium,
    methods=lambda study, found: [how_measured(study, "up to ")],  # slow pairs play fewer games
)


def _compared_winners(study: Study[Comparison]) -> pd.DataFrame:
    return winners(study, lambda result, best, meets: rivals(best, result.differences))


def _compare_answer(study: Study[Comparison], found: FollowUp) -> Iterator[str]:
    yield from winner_sentences(study, _compared_winners(study))
    if found.transfer:
        yield transfer_sentence(found.transfer)


def _transfer(study: Study[Comparison], work: Work) -> FollowUp:
    groups = study.groups() if study.is_over_targets else {}
    found = {name: transfer(study.results[run] for run in study.runs_of(own).index) for name, own in groups.items()}
    return FollowUp(transfer_sections(study, found, work.folder), found)


def _leads(result: Comparison) -> Iterator[tuple[str, str, str, str]]:
    order, pairs = [each.name for _, each in result.ranked], {frozenset((x.a, x.b)): x for x in result.differences}
    for a, b in itertools.combinations(order, 2) if len(pairs) <= _MOST_ALL_PAIRS else itertools.pairwise(order):
        pair = pairs[frozenset((a, b))].better_first
        interval = "" if pair.low == pair.high else f" ({share_points(pair.low)} to {share_points(pair.high)})"
        needed = f"; about {pair.games_needed:,} games may tell" if pair.games_needed else ""
        real = "yes" if pair.distinct else f"too close to call{needed}" if interval else "no, they tie"
        yield a, b, share_points(pair.difference) + interval, real


def _differences(study: Study[Comparison], folder: Path) -> Iterator[Section]:
    rows = [(run, result.seed, *lead) for run, result in study.results.items() for lead in _leads(result)]
    cells = pd.DataFrame(rows, columns=["run", "seed", "ahead", "behind", "lead in points", "real"]).set_index("run")
    cells, first = cells if study.seeds > 1 else cells.drop(columns="seed"), study.results[study.order[0]]
    whom = "the next" if len(first.differences) > _MOST_ALL_PAIRS else "those behind it"
    paired = "" if first.exact else " Intervals are paired, and at 95% for all pairs of a run together."
    table = by_setting(study, "differences", f"The lead of each player over {whom}.{paired}", cells, cells.shape[1] - 2)
    text, figures = "", []
    if len(study.records) == 1:
        text, path = " ".join(first.sentences), differences_figure(folder / "differences.png", first.differences)
        figures = [Picture(path, f"Differences in win share. A hollow dot may be zero.{paired}")]
    yield Section("Which differences are real", text, [table], figures)


def _compare_methods(study: Study[Comparison], found: FollowUp) -> Iterator[str]:
    yield how_measured(study)
    if not all(each.exact for each in study.results.values()):
        yield "All players met the same dice, and paired differences have Bonferroni's correction."


COMPARE = Outline[Comparison](
    read=Comparison.from_json,
    game=lambda result: result.game,
    observe=lambda study, run: ((SHARE, each.name, each.win_share) for each in study.results[run].players),
    question=question,
    answer=_compare_answer,
    opening=lambda study, folder: [winners_section(study, _compared_winners(study), folder, "against the same pool")],
    follow_up=_transfer,
    details=_differences,
    methods=_compare_methods,
)


def _importances(study: Study[Explanation], run: str) -> Iterator[Observation]:
    yield SHARE, "persona", study.results[run].win_share
    yield from ((IMPORTANCE, gene.name, gene.importance) for gene in study.results[run].genes)


def _explain_answer(study: Study[Explanation], found: FollowUp) -> list[str]:
    share = f"wins {ends(study, study.of(SHARE))} against the pool."
    if len(study.records) == 1:
        (result,) = study.results.values()
        first, *_, last = result.gene_sentences(result.tolerance)
        return [f"{result.persona} {share}", first, last]
    firsts = {run: each.leading_genes[0].name if each.leading_genes else "" for run, each in study.results.items()}
    by_seed = pd.Series(firsts).groupby(study.runs["setting"], sort=False)
    agreed = by_seed.first().where(by_seed.nunique() == 1, "")
    parts = [
        f"{name} matters most{where(study, own.index)}" for name, own in agreed.groupby(agreed, sort=False) if name
    ]
    said = ["; ".join(parts) + "."] if parts else []
    if len(rest := agreed.index[agreed == ""]):
        said.append(f"It is not settled which gene matters most{where(study, rest)}.")
    return [*said, f"The persona {share}"]


def _profiles(study: Study[Explanation], work: Work) -> FollowUp:
    found, first = {x: study.results[x] for own in study.groups().values() for x in own}, study.results[study.order[0]]
    section = profiles_section(study, found, work.folder, "the persona", first.tolerance)
    figures, maps = list(section.pictures), [(setting, each.map) for setting, each in found.items() if each.map]
    for number, (setting, pair) in enumerate(maps[:MOST_FIGURES]):
        caption = f"The two most important genes together{study.for_place(setting)}. The star marks the persona."
        figures.append(
            Picture(map_figure(numbered(work.folder / "map.png", number), pair, found[setting].genes), caption)
        )
    text = f"{section.text} {first.rounding_sentence}" if len(found) == 1 else section.text
    return FollowUp([section._replace(text=text, pictures=figures)], profiles=found)


def _importance(study: Study[Explanation], folder: Path) -> Iterator[Section]:
    if study.keys:
        caption = f"Each gene's importance in points{study.by}."
        yield Section("Importance", "", [wide(study, IMPORTANCE, "importance", "gene", caption)])


EXPLAIN = Outline[Explanation](
    read=Explanation.from_json,
    game=lambda result: result.game,
    observe=_importances,
    question=lambda study: study.question("Which genes matter"),
    answer=_explain_answer,
    follow_up=_profiles,
    details=_importance,
    methods=lambda study, found: [how_measured(study)],
)
