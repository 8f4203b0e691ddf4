"""`farkle evolve`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from evolve.analysis.grade import show_grade
from evolve.evolution.bounds import LIFT, bound_sentence
from evolve.evolution.evolving import evolve as run
from evolve.evolution.settings import Settings, check
from evolve.files.write import shell_word, short_path
from evolve.output.terminal import heading, percent, table, with_interval
from evolve.runs.session import Result
from evolve.settings.rules import rules_words, setup_line

__all__ = ["Settings", "check", "run", "show"]


def show(result: Result) -> Iterator[Any]:
    yield heading(f"The champion after {result['generations']} generations")
    yield f"{setup_line(result)}, seed {result['seed']}\n"
    yield result["description"]
    rows = []
    for role, prefix, total in (("pool", "", "the whole pool"), ("holdout", "holdout_", "all held out")):
        for each in (each for each in result["opponents"] if each["role"] == role):
            name = each["name"] + (" (held out)" if prefix else "")
            rows.append([name, with_interval(each, "win_share"), percent(each["exact_win_share"])])
        if f"{prefix}win_share" in result:
            rows.append(
                [total, with_interval(result, f"{prefix}win_share"), percent(result[f"{prefix}exact_win_share"])]
            )
    yield table(["against", "win share on fresh games (95% interval)", "exact"], rows)
    if result.get("widened"):
        yield f"The search went past its bounds, as far as {' '.join(result['widened'])}.\n"
    for each in result.get("bounds", ()):
        yield Text(f"{bound_sentence(each)} {LIFT.format(**each)}\n", "yellow")
    if result["grade"]:
        yield from show_grade(result["grade"])
    yield f"Champion: {short_path(Path(result['champion']))}"
    if "swept" not in result:
        yield f"Run {result['run_id'][:8]}: {short_path(Path(result['output_dir']))}"


def next_steps(result: Result, store: Sequence[str]) -> Iterator[list[str]]:
    yield ["ui", *store]
    yield ["export", f"run={result['run_id'][:8]}", "out=champion.yaml", *store]
    for command in ("explain", "grade"):
        yield [command, shell_word(f"persona={short_path(Path(result['champion']))}"), *rules_words(result)]
