"""Past runs as tidy DataFrames. The functions index their rows by run id, so that frames can be joined."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from engine.errors import UserError
from evolve.analysis.history import GENERATIONS_FILE, POPULATION_FILE, journal_rows
from evolve.files.names import set_words
from evolve.files.schema import flatten
from evolve.runs.browsing import results
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.settings.dice import SEAT_DICE, stored_ids
from evolve.settings.overrides import key_of

# These cannot change a result, or are its repetitions.
_NO_AXES = ("seed", "format", "outputs", "csv", "workers", "track", "ray", "mlflow", "hydra", "resume", "trust_code")
_SETS = ("dice", *SEAT_DICE)


def is_axis(key: str) -> bool:
    return re.split("[./]", key)[0] not in _NO_AXES and ".origin." not in key


def _cell(value: Any) -> Any:
    """Make a value fit to group by."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _given(record: Record, keys: Sequence[str]) -> dict[str, Any]:
    """Return each setting's value as it was typed, or else as the config has it. A config group has its name."""
    given, stored, values = flatten(record.config) | record.swept, flatten(record.settings), {}
    for key in keys:
        value = given.get(key, given.get(f"{key}.name"))
        # Dice can be typed in many ways, and numbers such as `10 000` and `0.125` may have been recorded as text.
        if key in SEAT_DICE and stored.get(key):
            value = set_words(stored_ids(stored[key]))
        elif isinstance(value, str) and type(stored.get(key)) in (int, float):
            value = stored[key]
        elif isinstance(value, str) and re.fullmatch(r"[-+]?\d+\.\d+", value):
            value = float(value)
        values[key] = _cell(value)
    return values


def _kinds(frame: pd.DataFrame) -> int:
    return len(frame.drop_duplicates())


def varied_settings(records: Sequence[Record]) -> pd.DataFrame:
    """Return, by run id, the settings that were swept or that differ between the runs.

    Only repetitions may be averaged, so whatever else differs, such as an edited file, gets a column `stored <key>`.
    """
    ids, swept = [each.id for each in records], [key for each in records for key in each.swept]
    keys = list(dict.fromkeys([*swept, *(key_of(word) for each in records for word in each.overrides)]))
    given = pd.DataFrame([_given(each, keys) for each in records], ids, dtype=object)
    varied = given[[key for key in keys if key in swept or (is_axis(key) and _kinds(given[key]) > 1)]].copy()

    flat, configured = [flatten(each.settings) for each in records], flatten(records[0].config)
    known = varied[list(filter(is_axis, varied))].assign(command=[each.command for each in records])
    for key in sorted({key for each in flat for key in each}, key=lambda key: (key != "rules.target", key)):
        column = pd.Series([_cell(each.get(key)) for each in flat], ids, dtype=object)
        if is_axis(key) and _kinds(column) > 1 and _kinds(pd.concat([known, column], axis=1)) > _kinds(known):
            name = key if key.startswith("rules.") and key in configured else f"stored {key}"
            varied[name] = known[name] = column
    return varied


@dataclass(frozen=True, repr=False)
class Results:
    """Runs as DataFrames. Every row starts with its `run_id`, the swept settings and the `seed`."""

    runs: pd.DataFrame
    generations: pd.DataFrame
    population: pd.DataFrame
    opponents: pd.DataFrame
    players: pd.DataFrame
    differences: pd.DataFrame
    genes: pd.DataFrame
    profiles: pd.DataFrame
    standings: pd.DataFrame
    sets: pd.DataFrame
    outcomes: pd.DataFrame
    levels: pd.DataFrame
    rungs: pd.DataFrame
    moments: pd.DataFrame
    moves: pd.DataFrame

    def __repr__(self) -> str:
        return f"Results({', '.join(f'{name}: {len(frame)} rows' for name, frame in vars(self).items() if len(frame))})"


def _sets_in_words(row: dict[str, Any]) -> dict[str, Any]:
    sets = (key for key, value in row.items() if key.rpartition(".")[2] in _SETS and isinstance(value, list))
    return row | {key: set_words(row[key]) for key in sets}


def _runs_frame(records: Sequence[Record]) -> pd.DataFrame:
    """Return a row for each run: what it is, its final metrics, and its result's fields under dotted names."""
    rows = []
    for each in records:
        about = {key: getattr(each, key) for key in ("command", "name", "status", "error", "sweep_id")}
        flat = _sets_in_words(flatten(each.result or {}))
        values = {key: value for key, value in flat.items() if not isinstance(value, list | dict)}
        values = {f"{key}_result" if key in about else key: value for key, value in (results(each) | values).items()}
        rows.append(about | values | {"output_dir": str(each.folder)})
    return pd.DataFrame(rows, [each.id for each in records]).drop(columns=["run_id", "seed"], errors="ignore")


def _listed_frame(records: Sequence[Record], field: str) -> pd.DataFrame:
    """Return a row for each record of a list in the runs' results, such as `opponents` or `standings`."""
    lists = {each.id: (each.result or {}).get(field) for each in records}
    items = [(run_id, item) for run_id, found in lists.items() if isinstance(found, list) for item in found]
    items = [(run_id, item) for run_id, item in items if isinstance(item, dict)]  # `balance` lists names alone
    return pd.DataFrame([_sets_in_words(item) for _, item in items], [run_id for run_id, _ in items])


def read_history(path: Path) -> pd.DataFrame:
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
        frame = read_history(catalog.file(each, name))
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
        if each.command == "evolve" and each.result:
            catalog.file(each, Path(each.result["champion"]).name)
    settings = varied_settings(records).assign(seed=[each.settings.get("seed") for each in records])
    settings = settings.apply(lambda column: pd.Series(column.tolist(), column.index))  # the narrowest types
    frames = (
        _runs_frame(records),
        _history_frame(catalog, records, GENERATIONS_FILE),
        _history_frame(catalog, records, POPULATION_FILE),
        *(_listed_frame(records, each.name) for each in fields(Results)[3:]),
    )
    return Results(*(_with_settings(frame, settings) for frame in frames))
