"""One self-contained HTML page for a sweep or run, with its CSVs, figures and LaTeX tables beside it."""

import base64
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jinja2
import pandas as pd

from evolve.files.write import write_text
from evolve.output.csv_file import write_csv
from evolve.report.answer import answer, question
from evolve.report.follow_up import FollowUp, follow_up
from evolve.report.latex import latex_command, latex_file, latex_text
from evolve.report.methods import methods
from evolve.report.parts import has_long_word, is_wide
from evolve.report.sections import followed_up, own_sections
from evolve.report.study import Study
from evolve.runs.record import Record
from evolve.runs.repeating import repeating_commands
from evolve.runs.session import Session
from evolve.settings.common import Output

PAGE = "report.html"


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def _frames(study: Study, found: FollowUp) -> dict[str, pd.DataFrame]:
    """Return the content of each CSV. Every row starts with its swept settings."""
    frames = {"results": study.for_csv(study.results), "summary": study.for_csv(study.summary)}
    groups, swept = study.groups(), study.settings.add_prefix("swept ")
    rows = {
        "transfer": [(groups[name][0], own) for name, own in found.transfer.items()],
        "profiles": [
            (key, pd.DataFrame(each["profiles"])) for own in found.profiles.values() for key, each in own.items()
        ],
    }
    for name, parts in rows.items():
        if parts:
            frame = pd.concat(dict(parts)).droplevel(1)
            before = swept.drop(columns=["swept rules.target"] * ("target" in frame)).loc[frame.index]
            frames[name] = pd.concat([before.reset_index(drop=True), frame.reset_index(drop=True)], axis=1)
    return frames


def write_report(
    records: Sequence[Record], source: str, folder: Path, output: Output, session: Session, seconds: float | None = None
) -> Path:
    """Write the report on runs of one command. Those that did not finish are listed, and left out.

    `seconds` limits the work on the champions of an evolution. By default it is a small share of the study's own.
    """
    study = Study([each for each in records if each.status == "finished" and each.result])
    # Following champions up takes about as long as drawing the rest, so the sidecar draws that meanwhile.
    draw, background = partial(own_sections, study, folder.absolute()), session.background
    drawn = background.submit(partial(background.call, draw)).result if study.command == "evolve" else draw
    found = follow_up(study, output.root, session, seconds)
    session.progress("Writing the report", None)
    for name, frame in _frames(study, found).items():
        write_csv(folder / f"{name}.csv", frame, output.csv)
    middle = list(followed_up(study, found, folder))
    background.wait(partial(session.progress, "Writing the report", None))
    opening, details = drawn()
    parts = [*opening, *middle, *details]
    for table in (table for section in parts for table in section.tables):
        write_text(folder / f"{table.name}.tex", table.latex())
    how, commands = methods(study, found), repeating_commands(study.records)
    typed = map(latex_command, commands)
    write_text(folder / "methods.tex", latex_file([f"{latex_text(how)} To repeat the study, run:", *typed]))
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = pages.get_template("page.html").render(
        title=question(study),
        answer=answer(study, found),
        at_bounds=dict.fromkeys(hit["gene"] for run in study.runs.index for hit in study.result(run).get("bounds", ())),
        source=source,
        ids=dict.fromkeys((each.sweep_id or each.id)[:8] for each in study.records),
        sections=parts,
        missing=[each for each in records if each not in study.records],
        methods=how,
        commands=commands,
        embedded=_embedded,
        is_wide=is_wide,
        has_long_word=has_long_word,
    )
    return write_text(folder / PAGE, page)
