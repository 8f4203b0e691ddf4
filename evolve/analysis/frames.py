"""Past runs as tidy DataFrames. The functions index their rows by run id, so that frames can be joined."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.errors import UserError
from evolve.analysis.history import GENERATIONS_FILE, POPULATION_FILE, journal_rows
from evolve.analysis.varied import varied_settings
from evolve.files.schema import flatten
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record


@dataclass(frozen=True, repr=False)
class Results:
    """Runs as DataFrames. Every row starts with its `run_id`, the swept settings and the `seed`."""

    runs: pd.DataFrame
    generations: pd.DataFrame
    population: pd.DataFrame
    opponents: pd.DataFrame

    def __repr__(self) -> str:
        return f"Results({', '.join(f'{name}: {len(frame)} rows' for name, frame in vars(self).items())})"


def runs_frame(records: Sequence[Record]) -> pd.DataFrame:
    """Return a row for each run: what it is, its final metrics, and its result's fields under dotted names."""
    rows = []
    for each in records:
        about = {key: getattr(each, key) for key in ("command", "name", "status", "error", "sweep_id")}
        fields = {key: value for key, value in flatten(each.result or {}).items() if not isinstance(value, list | dict)}
        fields = {f"{key}_result" if key in about else key: value for key, value in (each.metrics | fields).items()}
        rows.append(about | fields | {"output_dir": str(each.folder)})
    return pd.DataFrame(rows, [each.id for each in records]).drop(columns=["run_id", "seed"], errors="ignore")


def listed_frame(records: Sequence[Record], field: str) -> pd.DataFrame:
    """Return a row for each item of a list in the runs' results, such as `opponents` or `standings`."""
    items = [(each.id, item) for each in records for item in (each.result or {}).get(field, [])]
    return pd.DataFrame([item for _, item in items], [run_id for run_id, _ in items])


def _read_csv(path: Path) -> pd.DataFrame:
    """Read a search's CSV in either dialect, without the last line if a kill cut it off."""
    text = path.read_bytes().rpartition(b"\n")[0].decode("utf-8-sig") if path.exists() else ""
    if not text:
        return pd.DataFrame()
    dialect = {"sep": ";", "decimal": ","} if text.startswith("generation;") else {}
    frame = pd.read_csv(
        io.StringIO(text), dtype={"rules": str}, keep_default_na=False, na_values=[""], low_memory=False, **dialect
    )
    guard = re.compile(r"^'(?=\s*[=+\-@])")
    return frame.replace(guard, "", regex=True).rename(columns=lambda name: guard.sub("", name))


def _history_frame(catalog: Catalog, records: Sequence[Record], name: str) -> pd.DataFrame:
    """Join the searches' CSVs of this name. The store has only those, and a folder may have only its journal."""
    frames = {}
    for each in (each for each in records if each.command in ("evolve", "balance")):
        frame = _read_csv(catalog.file(each, name))
        frames[each.id] = pd.DataFrame(journal_rows(each, name)) if frame.empty else frame
    frames = {run_id: frame for run_id, frame in frames.items() if not frame.empty}
    return pd.concat(frames).droplevel(1) if frames else pd.DataFrame()


def _with_settings(frame: pd.DataFrame, settings: pd.DataFrame) -> pd.DataFrame:
    """Start each row with its run's settings. A column that would lose its name to one ends in `_result`."""
    settings, frame = settings.loc[frame.index].rename_axis("run_id").reset_index(), frame.reset_index(drop=True)
    shared = settings.columns.intersection(frame.columns)
    repeats = [name for name in shared if (frame[name].eq(settings[name]) | frame[name].isna()).all()]
    return settings.merge(frame.drop(columns=repeats), left_index=True, right_index=True, suffixes=("", "_result"))


def load(catalog: Catalog, names: Sequence[str]) -> Results:
    """Read the runs and sweeps with these ids or folders."""
    records = list({job.id: job for name in names for job in catalog.jobs_of(catalog.find("runs", name))}.values())
    if not records:
        raise UserError("runs: there is no run to load; name a run, or a sweep whose jobs are still there")
    for each in records:
        if not catalog.is_fetched(each) and each.is_abandoned():
            each.status = "interrupted"
    settings = varied_settings(records).assign(seed=[each.settings.get("seed") for each in records])
    settings = settings.apply(lambda column: pd.Series(column.tolist(), column.index))  # the narrowest types
    frames = (
        runs_frame(records),
        _history_frame(catalog, records, GENERATIONS_FILE),
        _history_frame(catalog, records, POPULATION_FILE),
        listed_frame(records, "opponents"),
    )
    return Results(*(_with_settings(frame, settings) for frame in frames))
