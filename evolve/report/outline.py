"""What the report on one command's runs holds. The defaults make the plain report, which any command gets."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

from engine.statistics import Estimate
from evolve.games.stated import StatedGame
from evolve.report.charts import chart
from evolve.report.follow_up import FollowUp, Work
from evolve.report.parts import Picture, Section
from evolve.report.study import METRIC, Found, Observation, Study
from evolve.report.tables import wide
from evolve.report.words import counted, key_words
from evolve.runs.results import Fields

_MOST_PICTURES = 12


def metrics(study: Study[Any], run: str) -> Iterator[Observation]:
    """Yield what a run logged, each with its interval if it has one."""
    own = study.record(run).metrics
    for key, value in own.items():
        if not key.endswith(("_low", "_high")):
            yield METRIC, key, Estimate(value, own.get(f"{key}_low", value), own.get(f"{key}_high", value))


def plain_answer(study: Study[Any], found: FollowUp) -> list[str]:
    return [f"This report holds {counted(len(study.records), 'run')} of {study.records[0].command}."]


def from_the_runs(study: Study[Any], folder: Path, runs: Iterable[str], but: str = "") -> Iterator[Section]:
    """Copy the figures that these runs drew, `but` for one that the report draws again."""
    drawn = [(run, path) for run in runs for path in sorted(study.record(run).folder.glob("*.png")) if path.name != but]
    figures = []
    for number, (run, path) in enumerate(drawn[:_MOST_PICTURES], 1):
        copy = folder / f"run-{number}_{path.name}"
        for source in path.parent.glob(f"{path.stem}.[ps][nv]g"):
            shutil.copyfile(source, copy.with_suffix(source.suffix))
        figures.append(Picture(copy, f"The run's figure “{key_words(path.stem)}”{study.for_place(run)}.", True))
    if figures:
        more = f"These are the first {_MOST_PICTURES} of {len(drawn)}; the rest are in the runs' folders."
        yield Section("From the runs", more if len(figures) < len(drawn) else "", pictures=figures)


def _plain_details(study: Study[Any], folder: Path) -> Iterator[Section]:
    if len(study.summary):
        caption = f"What the runs measured{study.by}."
        table = wide(study, METRIC, "metrics", "measure", caption + study.intervals(METRIC, "After ± come the"))
        yield Section("Results", "", [table], chart(folder / "metrics.png", study, METRIC, "value", caption))
    yield from from_the_runs(study, folder, study.order)


def nothing(*given: Any) -> list[Any]:
    return []


@dataclass(frozen=True, kw_only=True)
class Outline(Generic[Found]):
    """The page has the question, the answer, the opening sections, those of the follow-up, the details and methods."""

    read: Callable[[Fields], Found] = dict  # type: ignore[assignment]
    game: Callable[[Found], StatedGame | None] = lambda result: None  # if it gives win shares in a game
    compared: str | None = None  # a setting that, if it is swept, says who is measured and not where
    observe: Callable[[Study[Found], str], Iterable[Observation]] = metrics  # of one run
    labels: Callable[[Study[Found]], Mapping[str, str]] = lambda study: {}  # for those whom the CSVs give a key
    question: Callable[[Study[Found]], str] = lambda study: study.question("What did the runs measure")
    answer: Callable[[Study[Found], FollowUp], Iterable[str]] = plain_answer
    warnings: Callable[[Study[Found]], Iterable[str]] = nothing
    opening: Callable[[Study[Found], Path], Iterable[Section]] = nothing
    follow_up: Callable[[Study[Found], Work], FollowUp] = lambda study, work: FollowUp()
    plays_games: bool = False  # whether the follow-up does, and so takes long
    details: Callable[[Study[Found], Path], Iterable[Section]] = _plain_details
    methods: Callable[[Study[Found], FollowUp], Iterable[str]] = nothing
    seats: str = ", over all seats"  # ends the sentence that says what a win share is
    files: Sequence[str] = ()  # that it reads in a run's folder
