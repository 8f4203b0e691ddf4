"""One self-contained HTML page for a sweep or run, with its CSVs and figures beside it."""

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2

from evolve.files.write import write_text
from evolve.output.csv_file import Dialect, write_csv
from evolve.report.sections import sections
from evolve.report.study import Study
from evolve.runs.record import Record
from evolve.runs.repeating import repeating_command

PAGE = "report.html"


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def write_report(records: Sequence[Record], title: str, folder: Path, dialect: Dialect) -> Path:
    """Write the report on runs of one command. Those that did not finish are listed, and left out."""
    study = Study([each for each in records if each.status == "finished" and each.result])
    write_csv(folder / "results.csv", study.for_csv(study.results), dialect)
    write_csv(folder / "summary.csv", study.for_csv(study.summary), dialect)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = pages.get_template("page.html").render(
        title=title,
        study=study,
        sections=list(sections(study, folder)),
        missing=[each for each in records if each not in study.records],
        commands=dict.fromkeys(map(repeating_command, study.records)),
        versions=dict.fromkeys(f"{each.code.get('version')} (sources {each.code.get('sources')})" for each in records),
        embedded=_embedded,
    )
    return write_text(folder / PAGE, page)
