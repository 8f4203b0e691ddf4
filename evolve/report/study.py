"""Finished runs as one long DataFrame of estimates, and its summary over seeds."""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pandas as pd
from scipy.special import stdtrit

from engine.farkle.rules import Rules, Setup
from engine.statistics import Estimate
from evolve.analysis.frames import is_axis, varied_settings
from evolve.files import schema
from evolve.games.stated import StatedGame
from evolve.output.words import listed
from evolve.report.words import for_place, key_words, value_words
from evolve.runs.record import Record
from evolve.settings.dice import dice_columns
from evolve.settings.rules import setup_columns

if TYPE_CHECKING:
    from evolve.report.outline import Outline

SHARE, EXACT, AGAINST, GENE, METRIC = "win share", "exact win share", "win share against", "gene", "metric"
WORST, IMPORTANCE = "worst win share", "importance"
_POINT, _ESTIMATE = ["setting", "quantity", "of"], ["value", "low", "high"]
Found = TypeVar("Found")
Kind = TypeVar("Kind")
Observation = tuple[str, str, Estimate | float | None]  # a quantity, whose it is, and its value; a plain one is exact


def _label(value: Any) -> Any:
    text = json.dumps(value) if isinstance(value, bool | None) else value
    return f"{text[:60]}… {zlib.crc32(text.encode()):08x}" if isinstance(text, str) and len(text) > 120 else text


def _labels(column: pd.Series) -> pd.Series:
    return pd.Series(map(_label, column), column.index, dtype=object)  # so that 1 stays 1 beside 0.5


def _in_words(column: pd.Series) -> pd.Series:
    """Write lists and mappings without their brackets and quotes, unless two would then look alike."""
    words = pd.Series(map(value_words, column), column.index, dtype=object)
    return _labels(words if words.nunique() == column.nunique() else column)


def over_seeds(observed: pd.DataFrame) -> pd.DataFrame:
    """Average each point over its seeds, with Student's interval. Runs that all agree keep their own interval."""
    once = observed.groupby([*_POINT, "seed"], sort=False, dropna=False).last()  # a seed that was repeated counts once
    points = once.groupby(_POINT, sort=False)
    summary, mean = points.first().assign(seeds=points.size()), points["value"].mean()
    half = stdtrit(summary["seeds"] - 1, 0.975) * points["value"].sem()
    student = pd.DataFrame({"value": mean, "low": mean - half, "high": mean + half})
    shares = ~student.index.isin([GENE, METRIC], level="quantity")
    student[shares] = student[shares].clip(0, 1)
    summary.update(student[points["value"].nunique() > 1])
    return summary.assign(min=points["value"].min(), max=points["value"].max()).reset_index()


class Study(Generic[Found]):
    """Finished runs of one command.

    `results`, `games`, `settings` and `runs` are by run id. `observed` has a row for each run and quantity, and
    `summary` their means over seeds. The column `setting` holds the id of the first run with the same swept values.
    """

    def __init__(self, records: Sequence[Record], outline: "Outline[Found]") -> None:
        self.records, self.results = records, {each.id: outline.read(each.result or {}) for each in records}
        self.games = {run: game for run, result in self.results.items() if (game := outline.game(result))}
        self.even_shares = sorted(set(map(self.even_share, self.results)))
        varied = (given := varied_settings(records)).apply(_labels)
        keys = [key for key in varied if is_axis(key) and varied[key].nunique() > 1]
        self.compared = varied[outline.compared] if outline.compared in keys else None
        keys = [key for key in keys if key != outline.compared]
        numeric = {key: pd.api.types.is_numeric_dtype(varied[key].infer_objects()) for key in keys}
        self.keys = sorted(keys, key=lambda key: (key != "rules.target", not numeric[key]))  # the first is the x axis
        self.numeric, self.settings = bool(keys) and numeric[self.keys[0]], given[self.keys].apply(_in_words)
        self.swept = varied[self.keys].add_prefix("swept ")  # as the CSVs have them
        self.is_over_targets = "rules.target" in keys

        ids = varied.index.to_series()
        setting = ids.groupby([varied[key] for key in keys] or [0] * len(ids)).transform("first")
        self.runs = pd.DataFrame({"setting": setting, "seed": [each.settings.get("seed") for each in records]})
        self._labels = outline.labels(self)
        self.observed = self.observe(outline.observe)
        in_order = varied[self.keys[0]].sort_values(kind="stable").index if self.numeric else ids
        places = self.observed["run_id"].map({run: place for place, run in enumerate(in_order)})
        self.summary = over_seeds(self.observed.iloc[places.argsort(kind="stable")])
        self.order: list[str] = list(setting[in_order].unique())
        self.seeds: int = max(self.summary["seeds"], default=1)

    def observe(self, of_run: Callable[["Study[Found]", str], Iterable[Observation]]) -> pd.DataFrame:
        rows = [
            (run, quantity, whose, *map(float, value[:3] if isinstance(value, Estimate) else (value, value, value)))
            for run in self.results
            for quantity, whose, value in of_run(self, run)
            if value is not None
        ]
        frame = pd.DataFrame(rows, columns=["run_id", "quantity", "of", *_ESTIMATE]).dropna(subset="value")
        return frame.astype(dict.fromkeys(_ESTIMATE, float)).reset_index(drop=True).join(self.runs, on="run_id")

    def of(self, quantity: str) -> pd.DataFrame:
        rows = self.summary[self.summary["quantity"] == quantity]
        return rows.assign(of=rows["of"].replace(self._labels)) if self._labels else rows

    def each_seed(self, quantity: str) -> pd.DataFrame:
        """Return the rows of `observed` that the summary is made of, in the order of the seeds."""
        rows = self.observed[self.observed["quantity"] == quantity]
        return rows.drop_duplicates([*_POINT, "seed"], keep="last").sort_values("seed", kind="stable")

    def record(self, run_id: str) -> Record:
        return next(each for each in self.records if each.id == run_id)

    def runs_of(self, settings: Iterable[str]) -> pd.DataFrame:
        return self.runs[self.runs["setting"].isin(settings)]

    def of_kind(self, kind: type[Kind], runs: Iterable[str] | None = None) -> dict[str, Kind]:
        """Return the results of this type, among all or among these runs."""
        return {x: own for x in (self.results if runs is None else runs) if isinstance(own := self.results[x], kind)}

    def are_all(self, kind: type) -> bool:
        return len(self.of_kind(kind)) == len(self.results)

    def even_share(self, run_id: str) -> float:
        return self.games.get(run_id, StatedGame()).even_share or 0.5

    def place(self, setting: str, skip: int = 0, stop: int | None = None) -> str:
        """Name a setting in words, by its keys from `skip` to `stop`."""
        return ", ".join(f"{key_words(key)} {self.settings.at[setting, key]}" for key in self.keys[skip:stop])

    def for_place(self, setting: str) -> str:
        return for_place(self.place(setting))

    @property
    def by(self) -> str:
        """The end of a caption."""
        return f", by {listed(map(key_words, self.keys))}" if self.keys else ""

    def question(self, opening: str, skip: int = 0) -> str:
        return f"{opening}, for each {listed(map(key_words, keys))}?" if (keys := self.keys[skip:]) else f"{opening}?"

    def intervals(self, quantity: str, opening: str) -> str:
        """A sentence for a caption, if the quantity has any."""
        if (self.of(quantity)["low"] == self.of(quantity)["high"]).all():
            return ""
        return f" {opening} 95% intervals{' for the mean over the seeds' if self.seeds > 1 else ''}."

    def groups(self) -> dict[str, list[str]]:
        """Return the settings that differ only in the first key, under the words for the other keys."""
        found: dict[str, list[str]] = {self.place(each, 1): [] for each in self.settings.index}
        for setting in self.order:
            found[self.place(setting, 1)].append(setting)
        return found

    @property
    def strengths(self) -> pd.Series:
        return pd.Series([each.strength for each in self.records], self.runs.index, dtype=float)

    def run_place(self, run_id: str) -> str:
        """Name one run in words."""
        seed = f"seed {self.runs.at[run_id, 'seed']}" if self.seeds > 1 else ""
        return ", ".join(filter(None, [self.place(run_id), seed]))

    def best_runs(self) -> pd.Series:
        """Return, by setting, the id of the evolution that ranks first."""
        return self.strengths.groupby(self.runs["setting"]).idxmax().loc[self.order]

    def _rules_columns(self, record: Record) -> dict[str, Any]:
        result = record.result or {}
        if record.id in self.games and self.games[record.id].is_farkle:
            setup = Setup(schema.read(Rules, result["rules"]), result["endgame"])
            return dice_columns(result) | setup_columns(setup)
        stated = {key: result[key] for key in ("game", "rules", "endgame") if result.get(key) is not None}
        return {key: value if isinstance(value, str | bool) else json.dumps(value) for key, value in stated.items()}

    def for_csv(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Put the swept settings before the rows of `observed` or `summary`, and the rules after them."""
        rules = pd.DataFrame(map(self._rules_columns, self.records), self.runs.index, dtype=object)
        swept, rows = self.swept, rows.join(rules, on="run_id")
        last = ["seeds", "min", "max"] if "seeds" in rows else ["seed"]
        columns = [*swept, "quantity", "of", *_ESTIMATE, *rules, *last]
        return rows.join(swept, on="run_id")[columns]
