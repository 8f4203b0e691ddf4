"""A finished run of `balance`, read from its folder or from the MLflow store."""

import contextlib
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from engine.errors import UserError
from evolve.balance.balancing import BEST_FILE
from evolve.files.write import shell_word, short_path
from evolve.games.card_files import duel_settings
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.session import Result


class BalanceRun(NamedTuple):
    record: Record
    result: Result
    files: list[Path]  # the settings of each of the top
    plots: list[Path]
    command: str  # that plays the winner
    is_plain_duel: bool  # the card duel, with no class of the designer's own


def read_balance_run(catalog: Catalog, record: Record) -> BalanceRun:
    """Read a run and find its files by name, since a result holds the paths of the machine that ran it."""

    def file(stored: str, folder: str = "") -> Path:
        return catalog.file(record, folder + re.split(r"[/\\]", stored)[-1])

    result, best = record.result or {}, file(BEST_FILE)
    program, name, settings, *rest = shlex.split(result["command"].replace("\\", "/"))
    words = [program, name, f"{settings.partition('=')[0]}={short_path(best.absolute())}", *rest]
    files = [file(entry["file"], "top/") for entry in result["top"]]
    is_plain_duel = False
    with contextlib.suppress(UserError):
        is_plain_duel = bool(duel_settings(files[0]))
    plots = [path for path in map(file, result["plots"]) if path.exists()]
    return BalanceRun(record, result, files, plots, " ".join(map(shell_word, words)), is_plain_duel)
