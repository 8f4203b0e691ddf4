"""One self-contained HTML page for a sweep or run, with its CSVs and figures beside it."""

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2

from evolve.files.csv_file import Dialect, write_csv
from evolve.files.write import shell_word, write_text
from evolve.report.sections import sections
from evolve.report.study import Study
from evolve.runs.record import Record
from evolve.settings.overrides import override

PAGE = "report.html"


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def _command(record: Record) -> str:
    result, words, in_sweep = record.result or {}, list(record.overrides), bool(record.sweep_id)
    if result.get("stopped_by") == "seconds":
        # Time does not repeat, so this job gets a command of its own.
        words = [each for each in words if each.partition("=")[0] not in (*record.swept, "stop.seconds", "generations")]
        words += [override(*each) for each in record.swept.items() if each[0] != "stop.seconds"]
        words, in_sweep = [*words, f"generations={result['generations']}"], False
    drawn = not any(each.lstrip("+").startswith("seed=") for each in words)
    words += [f"seed={record.settings.get('seed')}"] * drawn
    return " ".join(["farkle", record.command, *["-m"] * in_sweep, *map(shell_word, words)])


def write_report(records: Sequence[Record], title: str, folder: Path, dialect: Dialect) -> Path:
    """The records are runs of one command. Those that did not finish are listed, and left out."""
    study = Study([each for each in records if each.status == "finished" and each.result])
    write_csv(folder / "results.csv", study.result_rows(), dialect)
    write_csv(folder / "summary.csv", study.summary_rows(), dialect)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = pages.get_template("page.html").render(
        title=title,
        study=study,
        sections=list(sections(study, folder)),
        missing=[each for each in records if each not in study.records],
        commands=dict.fromkeys(map(_command, study.records)),
        versions=dict.fromkeys(f"{each.code.get('version')} (sources {each.code.get('sources')})" for each in records),
        embedded=_embedded,
    )
    return write_text(folder / PAGE, page)
