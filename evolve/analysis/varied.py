"""The settings that tell runs apart."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from evolve.files.schema import flatten
from evolve.runs.record import Record
from evolve.settings.overrides import key_of

# These cannot change a result, or are its repetitions.
_NO_AXES = ("seed", "format", "outputs", "csv", "workers", "track", "ray", "mlflow", "hydra", "resume", "trust_code")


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
        # Numbers such as `10 000` and `0.125` may have been recorded as text.
        if isinstance(value, str) and type(stored.get(key)) in (int, float):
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
