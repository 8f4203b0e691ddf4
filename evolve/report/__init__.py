"""One self-contained HTML page for a sweep or run, with its CSVs, figures and LaTeX tables beside it."""

import base64
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from evolve.files.write import write_text
from evolve.output.csv_file import write_csv
from evolve.report.balanced import BALANCE
from evolve.report.batches import DUEL, MATCH
from evolve.report.evolved import EVOLVE
from evolve.report.follow_up import FollowUp, Work
from evolve.report.latex import latex_command, latex_file, latex_text
from evolve.report.methods import methods
from evolve.report.outline import Outline
from evolve.report.parts import Section, has_long_word, is_wide, stretches
from evolve.report.playtested import PLAYTEST
from evolve.report.pools import COMPARE, EXPLAIN, TOURNAMENT
from evolve.report.study import Study
from evolve.runs.record import Record
from evolve.runs.repeating import repeating_commands
from evolve.runs.session import Session
from evolve.settings.recorded import Output

PAGE = "report.html"
_OUTLINES: dict[str, Outline[Any]] = {
    "evolve": EVOLVE,
    "match": MATCH,
    "duel": DUEL,
    "tournament": TOURNAMENT,
    "compare": COMPARE,
    "explain": EXPLAIN,
    "balance": BALANCE,
    "playtest": PLAYTEST,
}


def outline_of(record: Record) -> Outline[Any]:
    return _OUTLINES.get(record.command, Outline())


def _own_sections(study: Study[Any], folder: Path) -> tuple[list[Section], list[Section]]:
    """The sections that need only the runs: those before the follow-up, and those after it."""
    outline = outline_of(study.records[0])
    return list(outline.opening(study, folder)), list(outline.details(study, folder))


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def _frames(study: Study[Any], found: FollowUp) -> dict[str, pd.DataFrame]:
    """Return the content of each CSV. Every row starts with its swept settings."""
    frames = {"results": study.for_csv(study.observed), "summary": study.for_csv(study.summary)}
    groups, swept = study.groups(), study.swept
    rows = {
        "transfer": [(groups[name][0], own) for name, own in found.transfer.items()],
        "profiles": [(key, pd.DataFrame(each.as_json()["profiles"])) for key, each in found.profiles.items()],
    }
    for name, parts in rows.items():
        if parts:
            frame = pd.concat(dict(parts)).droplevel(1)
            before = swept.drop(columns="swept rules.target" if "target" in frame else []).loc[frame.index]
            frames[name] = pd.concat([before.reset_index(drop=True), frame.reset_index(drop=True)], axis=1)
    return frames | dict(found.frames)


def write_report(
    records: Sequence[Record], source: str, folder: Path, output: Output, session: Session, seconds: float | None = None
) -> Path:
    """Write the report on runs of one command. Those that did not finish are listed, and left out.

    `seconds` limits the work on the champions of an evolution. By default it is a small share of the study's own.
    """
    outline, background = outline_of(records[0]), session.background
    study = Study([each for each in records if each.status == "finished" and each.result], outline)
    # A follow-up's games take about as long as drawing the rest, so the sidecar draws that meanwhile.
    draw = partial(_own_sections, study, folder.absolute())
    drawn = background.submit(partial(background.call, draw)).result if outline.plays_games else draw
    found = outline.follow_up(study, Work(folder, output.root, session, seconds))
    session.progress("Writing the report", None)
    for name, frame in _frames(study, found).items():
        write_csv(folder / f"{name}.csv", frame, output.csv)
    background.wait(partial(session.progress, "Writing the report", None))
    opening, details = drawn()
    parts = [*found.first, *opening, *found.sections, *details]
    for table in (table for section in parts for table in section.tables):
        write_text(folder / f"{table.name}.tex", table.latex())
    how, commands = methods(study, outline.methods(study, found), outline.seats), repeating_commands(study.records)
    typed = map(latex_command, commands)
    write_text(folder / "methods.tex", latex_file([f"{latex_text(how)} To repeat the study, run:", *typed]))
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    answer, *remarks = [*found.answer, " ".join(filter(None, outline.answer(study, found)))]
    page = pages.get_template("page.html").render(
        title=outline.question(study),
        answer=answer,
        remarks=[*remarks, *found.remarks],
        warnings=outline.warnings(study),
        source=source,
        ids=dict.fromkeys((each.sweep_id or each.id)[:8] for each in study.records),
        sections=parts,
        missing=[each for each in records if each not in study.records],
        methods=how,
        commands=commands,
        embedded=_embedded,
        is_wide=is_wide,
        stretches=stretches,
        has_long_word=has_long_word,
    )
    return write_text(folder / PAGE, page)
