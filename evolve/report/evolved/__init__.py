"""The report on `evolve`."""

from collections.abc import Iterator

from evolve.analysis.history import GENERATIONS_FILE
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.results import EvolveResult
from evolve.games.ranges import is_number
from evolve.report.evolved.answer import answer, question
from evolve.report.evolved.follow_up import follow_up
from evolve.report.evolved.methods import methods
from evolve.report.evolved.sections import OWN_MIX, details, opening
from evolve.report.outline import Outline
from evolve.report.study import AGAINST, EXACT, GENE, SHARE, WORST, Observation, Study


def _observe(study: Study[EvolveResult], run: str) -> Iterator[Observation]:
    result = study.results[run]
    yield SHARE, "champion", result.win_share
    if study.record(run).settings["objective"] == "worst":
        pool = (each.win_share for each in result.opponents if each.role == "pool")
        yield WORST, "champion", min(pool, key=lambda share: share.value)
    yield EXACT, "champion", result.exact_win_share
    for each in result.opponents:
        if each.role == "holdout":
            yield AGAINST, f"{each.name} (held out)", each.win_share
        elif result.search != "self-play":  # the members of two runs' mixes share nothing but their names
            yield AGAINST, each.name, each.win_share
    if result.search == "self-play":
        yield AGAINST, OWN_MIX, result.win_share
    yield from ((GENE, name, value) for name, value in result.genes.items() if is_number(value))


def _warnings(study: Study[EvolveResult]) -> Iterator[str]:
    if genes := " and ".join(dict.fromkeys(hit.gene for each in study.results.values() for hit in each.bounds or ())):
        yield f"A bound on {genes} held the search back, so stronger champions exist. See “Bounds that were hit”."


EVOLVE = Outline[EvolveResult](
    read=EvolveResult.from_json,
    game=lambda result: result.stated,
    observe=_observe,
    question=question,
    answer=answer,
    warnings=_warnings,
    opening=opening,
    follow_up=follow_up,
    plays_games=True,
    details=details,
    methods=methods,
    files=(CHAMPION_FILE, GENERATIONS_FILE),
)
