"""Finished runs as one long DataFrame of estimates, and its summary over seeds."""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from engine.farkle.rules import Rules, Setup
from evolve.analysis.frames import is_axis, listed_frame, runs_frame, varied_settings
from evolve.files import schema
from evolve.games.registry import plays_farkle
from evolve.report.words import key_words
from evolve.runs.record import Record
from evolve.settings.dice import dice_columns
from evolve.settings.rules import setup_columns, setup_line

SHARE, EXACT, AGAINST, GENE, METRIC = "win share", "exact win share", "win share against", "gene", "metric"
WORST, IMPORTANCE, HELD_OUT = "worst win share", "importance", " (held out)"
OWN_MIX = "its own mix"
_FARKLE = ("evolve", "match", "tournament", "compare", "explain")
_OVER_ALL_SEATS = ["over_all_seats", "over_all_seats_low", "over_all_seats_high"]
_POINT, _ESTIMATE = ["setting", "quantity", "of"], ["value", "low", "high"]


def _label(value: Any) -> Any:
    text = json.dumps(value) if isinstance(value, bool | None) else value
    return f"{text[:60]}… {zlib.crc32(text.encode()):08x}" if isinstance(text, str) and len(text) > 120 else text


def _labels(column: pd.Series) -> pd.Series:
    return pd.Series(map(_label, column), column.index, dtype=object)  # so that 1 stays 1 beside 0.5


def _estimates(rows: pd.DataFrame, column: str, quantity: str, of: str | pd.Series) -> pd.DataFrame:
    """Take a column with its interval. A value without one is exact."""
    value = rows[column].astype(float)
    ends = {end: rows.get(f"{column}_{end}", value).fillna(value) for end in ("low", "high")}
    return pd.DataFrame({"quantity": quantity, "of": of, "value": value, **ends}).dropna(subset="value")


def _over_seeds(results: pd.DataFrame) -> pd.DataFrame:
    """Average each point over its seeds, with Student's interval. Runs that all agree keep their own interval."""
    once = results.groupby([*_POINT, "seed"], sort=False, dropna=False).last()  # a seed that was repeated counts once
    points = once.groupby(_POINT, sort=False)
    summary, mean = points.first().assign(seeds=points.size()), points["value"].mean()
    half = stdtrit(summary["seeds"] - 1, 0.975) * points["value"].sem()
    student = pd.DataFrame({"value": mean, "low": mean - half, "high": mean + half})
    shares = ~student.index.isin([GENE, METRIC], level="quantity")
    student[shares] = student[shares].clip(0, 1)
    summary.update(student[points["value"].nunique() > 1])
    return summary.assign(min=points["value"].min(), max=points["value"].max()).reset_index()


def _is_farkle(record: Record) -> bool:
    return record.command in _FARKLE and plays_farkle(record.settings)


def _rules_columns(record: Record) -> dict[str, Any]:
    if _is_farkle(record):
        setup = Setup(schema.read(Rules, record.settings["rules"]), record.settings["endgame"])
        return dice_columns(record.result or {}) | setup_columns(setup)
    stated = {
        key: value for key in ("game", "rules", "endgame") if (value := (record.result or {}).get(key)) is not None
    }
    return {key: value if isinstance(value, str | bool) else json.dumps(value) for key, value in stated.items()}


class Study:
    """Finished runs of one command.

    `settings` and `runs` are indexed by run id. `results` has a row for each run and quantity, and `summary` their
    means over seeds. Their column `setting` holds the id of the first run that has the same swept values.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        self.records, self.command = records, records[0].command
        self.dice_runs = [each.id for each in records if "sets" in (each.result or {})]  # those of genome=dice
        self.is_of_dice = len(self.dice_runs) == len(records)
        self.rules_lines = dict.fromkeys(setup_line(each.result or {}) for each in records if _is_farkle(each))
        varied = varied_settings(records).apply(_labels)
        keys = [key for key in varied if is_axis(key) and varied[key].nunique() > 1]
        # A swept first player is what is compared, not where.
        self.first_players = varied["p1"] if self.command == "match" and "p1" in keys else None
        keys = [key for key in keys if key != "p1" or self.first_players is None]
        numeric = {key: pd.api.types.is_numeric_dtype(varied[key].infer_objects()) for key in keys}
        self.keys = sorted(keys, key=lambda key: (key != "rules.target", not numeric[key]))  # the first is the x axis
        self.numeric, self.settings = bool(keys) and numeric[self.keys[0]], varied[self.keys]

        ids = varied.index.to_series()
        setting = ids.groupby([varied[key] for key in keys] or [0] * len(ids)).transform("first")
        self.runs = runs_frame(records).assign(setting=setting, seed=[each.settings.get("seed") for each in records])
        results = pd.concat(self._observations()).loc[ids].join(self.runs[["setting", "seed"]])
        self.results = results.rename_axis("run_id").reset_index()
        along = self.results["run_id"].map(varied[self.keys[0]]) if self.numeric else self.results.index
        self.summary = _over_seeds(self.results.iloc[along.argsort(kind="stable")])
        self.order: list[str] = list(self.summary["setting"].unique())
        self.even_shares = sorted({(each.result or {}).get("even_share", 0.5) for each in records})
        self.seeds = int(self.summary["seeds"].max())

    def _observations(self) -> Iterator[pd.DataFrame]:
        runs = self.runs
        if self.command == "evolve":
            opponents = listed_frame(self.records, "opponents")
            in_pool = opponents["role"] == "pool"
            toughest = opponents[in_pool].sort_values("win_share", kind="stable").groupby(level=0).head(1)
            for_worst = [each.id for each in self.records if each.settings["objective"] == "worst"]
            yield _estimates(runs, "win_share", SHARE, "champion")
            yield _estimates(toughest.loc[for_worst], "win_share", WORST, "champion")
            yield _estimates(runs, "exact_win_share", EXACT, "champion")
            names = opponents["name"].where(in_pool, opponents["name"] + HELD_OUT)
            # The members of one run's mix have nothing in common with those of the same names in another's.
            mixes = [each.id for each in self.records if "mix" in (each.result or {})]
            yield _estimates(opponents, "win_share", AGAINST, names)[~(in_pool & opponents.index.isin(mixes))]
            yield _estimates(runs.loc[mixes], "win_share", AGAINST, OWN_MIX)
            for key in runs.filter(regex=r"^genes\.").select_dtypes("number"):
                yield _estimates(runs, key, GENE, key.removeprefix("genes."))
        elif self.first_players is not None:
            names = runs["p1"].groupby(self.first_players).transform("last")
            is_clear = names.nunique() == self.first_players.nunique()  # two files may hold the same name
            yield _estimates(runs, "p1_share", SHARE, names if is_clear else self.first_players.astype(str))
        elif self.command == "match":
            for key in runs.filter(regex=r"^p[1-8]$"):
                names = key if runs[key].nunique() > 1 else runs[key] + f" ({key})"
                yield _estimates(runs, f"{key}_share", SHARE, names)
        elif self.command in ("tournament", "compare"):
            players = listed_frame(self.records, "standings" if self.command == "tournament" else "players")
            yield _estimates(players, "win_share", SHARE, players["name"])
        elif self.command == "explain":
            genes = listed_frame(self.records, "genes")
            yield _estimates(runs, "win_share", SHARE, "persona")
            yield _estimates(genes, "importance", IMPORTANCE, genes["name"])
        else:
            metrics = pd.DataFrame([each.metrics for each in self.records], runs.index)
            own = (key for key in metrics if not key.endswith(("_low", "_high")) and key not in _OVER_ALL_SEATS)
            yield from (_estimates(metrics, key, METRIC, key) for key in own)

    def of(self, quantity: str) -> pd.DataFrame:
        return self.summary[self.summary["quantity"] == quantity]

    def over_all_seats(self) -> pd.DataFrame:
        """Summarise the first-named player's share over every seat, where the batches have it."""
        first = "p1" if self.command == "match" else "white"
        runs = self.runs.reindex(columns=[first, "black", "setting", "seed", *_OVER_ALL_SEATS])
        runs = runs[runs[first] != runs["black"]]  # a bot against itself is about the seats
        rows = _estimates(runs, _OVER_ALL_SEATS[0], SHARE, runs[first]).join(runs[["setting", "seed"]])
        return _over_seeds(rows) if len(rows) else rows

    def each_seed(self, quantity: str) -> pd.DataFrame:
        """Return the rows of `results` that the summary is made of, in the order of the seeds."""
        rows = self.results[self.results["quantity"] == quantity]
        return rows.drop_duplicates([*_POINT, "seed"], keep="last").sort_values("seed", kind="stable")

    def record(self, run_id: str) -> Record:
        return next(each for each in self.records if each.id == run_id)

    def result(self, run_id: str) -> dict[str, Any]:
        return self.record(run_id).result or {}

    def place(self, setting: str, skip: int = 0) -> str:
        """Name a setting in words, without its first `skip` keys."""
        return ", ".join(f"{key_words(key)} {self.settings.at[setting, key]}" for key in self.keys[skip:])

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

    def for_csv(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Put the swept settings before the rows of `results` or `summary`, and the rules after them."""
        rules = pd.DataFrame(map(_rules_columns, self.records), self.runs.index, dtype=object)
        swept, rows = self.settings.add_prefix("swept "), rows.join(rules, on="run_id")
        last = ["seeds", "min", "max"] if "seeds" in rows else ["seed"]
        columns = [*swept, "quantity", "of", *_ESTIMATE, *rules, *last]
        return rows.join(swept, on="run_id")[columns]
