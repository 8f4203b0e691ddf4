"""Finished runs as tidy data: each quantity by the swept settings, summed up over seeds."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.farkle.rules import Rules, Setup
from engine.statistics import Estimate
from evolve.files import schema
from evolve.files.schema import flatten
from evolve.runs.record import Record
from evolve.settings.overrides import key_of
from evolve.settings.rules import setup_columns, setup_line

SHARE, EXACT, AGAINST, GENE, METRIC = "win share", "exact win share", "win share against", "gene", "metric"
# These cannot change a result, or are its repetitions.
_NO_AXES = ("seed", "format", "outputs", "csv", "workers", "track", "ray", "mlflow", "hydra", "resume", "trust_code")
WORST, HELD_OUT = "worst win share", " (held out)"
_STORED = "stored "
Setting = tuple[Any, ...]


class Point(NamedTuple):
    quantity: str
    series: str
    setting: Setting  # a value for each of the study's keys
    estimate: Estimate
    records: list[Record]  # one for each seed


def _value(record: Record, key: str) -> Any:
    config = flatten(record.config)
    value = record.swept.get(key, config.get(key, config.get(f"{key}.name")))
    if key.startswith(_STORED):
        value = flatten(record.settings).get(key.removeprefix(_STORED))
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool | None) else value
    return f"{text[:60]}… {zlib.crc32(text.encode()):08x}" if isinstance(text, str) and len(text) > 120 else text


def _hidden_keys(records: Sequence[Record], keys: Sequence[str]) -> list[str]:
    """What else tells the runs apart, such as an edited file. Only repetitions may be averaged."""
    stored, found = [flatten(each.settings) for each in records], list[str]()
    groups = [tuple(_value(each, key) for key in keys) for each in records]
    for key in sorted({key for each in stored for key in each}, key=lambda key: (key != "rules.target", key)):
        finer = [(group, json.dumps(each.get(key))) for group, each in zip(groups, stored, strict=True)]
        if key.split(".")[0] not in _NO_AXES and ".origin." not in key and len(set(finer)) > len(set(groups)):
            found, groups = (
                [*found, key if key.startswith("rules.") and key in flatten(records[0].config) else _STORED + key],
                finer,
            )
    return found


def _estimate(fields: dict[str, Any], name: str) -> Estimate:
    value = fields[name]
    return Estimate(value, fields.get(f"{name}_low", value), fields.get(f"{name}_high", value))


def _over_seeds(estimates: Sequence[Estimate], is_share: bool) -> Estimate:
    """Student's interval for the mean of several runs; a single run keeps its own."""
    values = np.array([each.value for each in estimates])
    if len(set(estimates)) == 1:
        return estimates[0]
    from scipy.special import stdtrit

    mean, error = float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))
    half = float(stdtrit(len(values) - 1, 0.975)) * error
    low, high = mean - half, mean + half
    return Estimate(mean, max(low, 0), min(high, 1)) if is_share else Estimate(mean, low, high)


def _is_farkle(record: Record) -> bool:
    return record.command in ("evolve", "match", "tournament")


class Study:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records, self.command = records, records[0].command
        typed = (key_of(each) for record in records for each in record.overrides)
        named = dict.fromkeys([*(key for record in records for key in record.swept), *typed])
        keys = [
            key
            for key in named
            if key.split(".")[0] not in _NO_AXES and len({_value(each, key) for each in records}) > 1
        ]
        keys += _hidden_keys(records, keys)
        # A swept first player is what is compared, not where.
        self.compares_p1 = self.command == "match" and "p1" in keys
        keys = [key for key in keys if key != "p1"] if self.compares_p1 else keys
        numeric = {key: all(isinstance(_value(each, key), int | float) for each in records) for key in keys}
        self.keys = sorted(keys, key=lambda key: (key != "rules.target", not numeric[key]))  # the first is the x axis
        self.numeric = bool(keys) and numeric[self.keys[0]]

    def setting(self, record: Record) -> Setting:
        return tuple(_value(record, key) for key in self.keys)

    def _observe(self, record: Record) -> Iterator[tuple[str, str, Estimate]]:
        result = record.result or {}
        if self.command == "evolve":
            yield SHARE, "champion", _estimate(result, "win_share")
            if record.settings["objective"] == "worst":
                pool = (each for each in result["opponents"] if each["role"] == "pool")
                yield WORST, "champion", _estimate(min(pool, key=lambda each: each["win_share"]), "win_share")
            if result["exact_win_share"] is not None:
                yield EXACT, "champion", _estimate(result, "exact_win_share")
            for each in result["opponents"]:
                yield AGAINST, each["name"] + HELD_OUT * (each["role"] == "holdout"), _estimate(each, "win_share")
            yield from ((GENE, name, Estimate.known(value)) for name, value in result["genes"].items())
        elif self.command == "match" and self.compares_p1:
            yield SHARE, self._first_players[_value(record, "p1")], _estimate(result, "p1_share")
        elif self.command == "match":
            for key in ("p1", "p2"):
                varies = len({(each.result or {})[key] for each in self.records}) > 1
                yield SHARE, key if varies else f"{result[key]} ({key})", _estimate(result, f"{key}_share")
        elif self.command == "tournament":
            yield from ((SHARE, each["name"], _estimate(each, "win_share")) for each in result["standings"])
        else:
            names = (name for name in record.metrics if not name.endswith(("_low", "_high")))
            yield from ((METRIC, name, _estimate(record.metrics, name)) for name in names)

    @cached_property
    def _first_players(self) -> dict[Any, str]:
        """Their names, unless two files have the same."""
        names = {_value(each, "p1"): str((each.result or {})["p1"]) for each in self.records}
        return names if len(set(names.values())) == len(names) else {typed: str(typed) for typed in names}

    @cached_property
    def points(self) -> list[Point]:
        groups: dict[tuple[str, str, Setting], dict[Any, tuple[Estimate, Record]]] = defaultdict(dict)
        for record in sorted(self.records, key=lambda each: self.setting(each)[: self.numeric]):
            for quantity, series, estimate in self._observe(record):
                # The same seed twice is one observation.
                groups[quantity, series, self.setting(record)][record.settings.get("seed")] = estimate, record
        return [
            Point(
                *key,
                _over_seeds([each for each, _ in seeds.values()], key[0] not in (GENE, METRIC)),
                [each for _, each in seeds.values()],
            )
            for key, seeds in groups.items()
        ]

    def of(self, quantity: str) -> list[Point]:
        return [each for each in self.points if each.quantity == quantity]

    def by_setting(self, quantity: str) -> dict[Setting, list[Point]]:
        groups = defaultdict(list)
        for each in self.of(quantity):
            groups[each.setting].append(each)
        return groups

    @cached_property
    def rules_lines(self) -> list[str]:
        return list(dict.fromkeys(setup_line(each.result or {}) for each in self.records if _is_farkle(each)))

    @cached_property
    def seeds(self) -> int:
        return max((len(each.records) for each in self.points), default=1)

    def _row(self, record: Record, quantity: str, series: str, estimate: Estimate) -> dict[str, Any]:
        row = {f"swept {key}": value for key, value in zip(self.keys, self.setting(record), strict=True)}
        row |= {"quantity": quantity, "of": series, "value": estimate.value, "low": estimate.low, "high": estimate.high}
        if not _is_farkle(record):
            result = record.result or {}
            return row | {
                key: value if isinstance(value, str | bool) else json.dumps(value)
                for key in ("game", "rules", "endgame")
                if (value := result.get(key)) is not None
            }
        return row | setup_columns(Setup(schema.read(Rules, record.settings["rules"]), record.settings["endgame"]))

    def result_rows(self) -> Iterator[dict[str, Any]]:
        for record in self.records:
            for observed in self._observe(record):
                yield self._row(record, *observed) | {"seed": record.settings.get("seed")}

    def summary_rows(self) -> Iterator[dict[str, Any]]:
        for each in self.points:
            yield self._row(each.records[0], each.quantity, each.series, each.estimate) | {"seeds": len(each.records)}
