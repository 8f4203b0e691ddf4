"""What makes runs easy to browse in MLflow: short names, descriptions, colours, and a table that needs no set-up."""

import colorsys
import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evolve.files.names import set_words
from evolve.runs.record import Record
from evolve.runs.repeating import own_command, repeating_commands
from evolve.settings.overrides import swept_label, swept_slug

NOTE, VIEW = "mlflow.note.content", "mlflow.sharedViewState."
_MOST_ROWS, _MOST_PARTS = 30, 21
# The metrics that answer each command's question, where a run has them.
_ANSWERS = ("win_share", "exact_win_share", "p1_share", "white_share", "first_share", "score", "goals_off", "at_bounds")
STRENGTH, GENES = "strength", "genes"
_MOST_NAMED_GENES, _GENES_WIDTH, _GENES_LETTERS = 4, 460, 76
_SEED_WIDTH = 95  # for the nine digits of one that was drawn


def runs_page(server: str, experiment: str, run: str | None = None, view: str | None = None) -> str:
    """The address of an experiment or run. Without `workflowType`, the UI opens on a page for language models."""
    page = f"{server.rstrip('/')}/#/experiments/{experiment}/runs{f'/{run}' if run else ''}"
    return f"{page}?workflowType=machine_learning" + (f"&viewStateShareKey={view}" if view else "")


def results(record: Record) -> dict[str, float]:
    """A run's final metrics, with the one by which it is ranked."""
    if record.status != "finished":
        return {}
    return record.metrics if record.strength is None else record.metrics | {STRENGTH: record.strength}


def job_answers(sweep: Record) -> dict[str, float]:
    """A sweep's own metrics: the answer of each of its first jobs. A win share is the one that ranks the job."""
    jobs = (job for job in sweep.runs()[:_MOST_ROWS] if job.status == "finished")
    answers = ((job, key) for job in jobs for key in [key for key in _ANSWERS if key in job.metrics][:1])
    return {f"{key}/{swept_slug(job.swept)}": results(job).get(STRENGTH, job.metrics[key]) for job, key in answers}


def headline(record: Record) -> str:
    """A run's result in a few words."""
    if not (result := record.result):
        return f"{len(record.jobs)} jobs" if record.jobs else (record.error or "")[:60]
    match record.command, result.get("search"):
        case "tournament", _:
            return f"{result['standings'][0]['name']} leads"
        case "compare", _:
            return f"{max(result['players'], key=lambda each: each['win_share'])['name']} leads"
        case "review", _:
            return f"{result['throws']:,} throws reviewed"
        case "balance", _:
            return str(result["headline"])
        case "match", _:
            return f"p1 wins {result['p1_win']:.2%}"
        case "duel", _:
            return f"white wins {result['white_win']:.2%}"
        case "evolve", "self-play":
            return f"its mix wins {record.strength:.2%} against the best answer found"
        case "evolve", "dice":
            return f"win share {record.strength:.2%} with {set_words(result['dice'])}"
    return "" if record.strength is None else f"win share {record.strength:.2%}"


def run_name(record: Record) -> str:
    """The run's name. A job's starts with its bare values, since MLflow cuts names short."""
    if record.jobs or not record.swept:
        return record.name[:240]
    short = (f"seed {value}" if key == "seed" else Path(str(value)).name for key, value in record.swept.items())
    return f"{', '.join(short)} | {record.name}"[:240]


def colour(number: int) -> str:
    """A colour for a run's curves. Neighbouring numbers lie a golden angle apart on the colour wheel."""
    shades = colorsys.hls_to_rgb((0.58 + 0.382 * number) % 1, (0.42, 0.3, 0.58)[number // 5 % 3], 0.8)
    return "#" + bytes(round(255 * each) for each in shades).hex()


def genes_text(record: Record) -> str | None:
    """The champion's genes in one short line. In place of many, it says how the champion plays."""
    result = record.result or {}
    if record.command != "evolve" or not (genes := result.get("genes")):
        return None
    if result.get("search") == "dice":
        return set_words(result["dice"])
    values = [f"{value:g}" if isinstance(value, float) else str(value) for value in genes.values()]
    if len(genes) <= _MOST_NAMED_GENES:
        return ", ".join(map(" ".join, zip(genes, values, strict=True)))[:1000]
    return result.get("gist") or textwrap.shorten(result["description"], _GENES_LETTERS, placeholder=" …")


def _text(text: object) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_{}\[\]<>|#!&~:$]", r"\\\g<0>", " ".join(str(text).split()))


def _in_words(record: Record) -> str:
    result = record.result or {}
    words = [headline(record) or record.status, result.get("description"), *result.get("sentences", ())]
    words += [f"A bound held {each['gene']} back; {each['setting']} lifts it" for each in result.get("bounds", ())]
    return _text(". ".join(each.rstrip(".") for each in words if each) + ".")


def description(record: Record) -> str:
    """A run's result in words, or a table of a sweep's jobs, and the command that repeats it."""
    if not record.jobs:
        words = _in_words(record) if record.result or record.error else _text(record.name)
        return f"{words[0].upper()}{words[1:]}\n\nRepeat it with:\n\n    {own_command(record)}"[:5000]
    jobs, experiment = record.runs(), record.mlflow["experiment_id"]
    rows = ["| job | status | result |", "|---|---|---|"]
    for job in jobs[:_MOST_ROWS]:
        label = _text(swept_label(job.swept) or job.name)
        link = f"[{label}]({runs_page('', experiment, job.mlflow['run_id'])[1:]})" if job.mlflow else label
        rows.append(f"| {link} | {job.status} | {_in_words(job) if job.result or job.error else ''} |")
    while len("\n".join(rows)) > 6000:
        rows.pop()
    table = f"[all {len(jobs)} jobs as a table]({runs_page('', experiment, view=record.id)[1:]})"
    page = "\n".join([f"See {table}. The report is among the artifacts.\n", *rows])
    whole = "\n    ".join([f"{page}\n\nRepeat it with:\n", *repeating_commands(jobs)])
    return whole if len(whole) <= 8000 else f"{page}\n\nEach job's page has the command that repeats it."


def view_state(runs: Iterable[Any], swept: Iterable[str], sweep_id: str | None = None) -> str:
    """A view of MLflow runs: a row for each job, the strongest first, with its settings, answer and genes.

    However many settings were swept and genomes are mixed, the first four columns fit a laptop's window.
    """
    data = [run.data for run in runs]
    params, metrics = ({key: None for each in data for key in getattr(each, part)} for part in ("params", "metrics"))

    def settings(keys: Iterable[str]) -> list[str]:
        found = (next((name for name in (key, f"{key}.name") if name in params), None) for key in keys)
        return [f"params.`{key}`" for key in found if key]

    answers = [f"metrics.`{key}`" for key in (STRENGTH, *_ANSWERS) if key in metrics]
    parts = [f"metrics.`{key}`" for key in metrics if key.startswith(("winner/", "win_share/", "importance/"))]
    genes = [f"tags.`{GENES}`"] if any(GENES in each.tags for each in data) else []
    first = [*settings(["rules.target", "seed"]), *answers[:1], *genes]
    columns = list(dict.fromkeys([*first, *settings(swept), *parts[:_MOST_PARTS], *answers[1:]]))
    widths = {column: 6 * len(column.partition(".")[2]) + 22 for column in columns} | dict.fromkeys(genes, _GENES_WIDTH)
    widths |= dict.fromkeys(settings(["seed"]), _SEED_WIDTH)
    return json.dumps(
        {
            "searchFilter": f"tags.sweep = '{sweep_id}'" if sweep_id else "tags.kind = 'run'",
            # In the usual order, by start, the UI folds jobs away under their sweep.
            "orderByKey": f"metrics.`{STRENGTH}`" if STRENGTH in metrics else "attributes.`end_time`",
            "orderByAsc": bool(sweep_id) and STRENGTH not in metrics,
            "selectedColumns": columns,
            "columnOrder": columns,
            "columnWidths": widths,
            "runsHiddenMode": "FIRST_20_RUNS",
        }
    )
