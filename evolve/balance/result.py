"""The result of `balance`, and the names of the files that it speaks of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

from engine.statistics import Estimate
from evolve.games.summary import ALL_PLAYERS
from evolve.output.terminal import metric_text, value_text
from evolve.runs.results import Fields, Result, RunResult, inline, optional, unstored

BEST_FILE, LEADER_FILE, TOP_FOLDER, CHALLENGERS_FOLDER = "best.yaml", "leader.yaml", "top", "challengers"
SEATS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SEAT_KEYS = (("white", "p1"), ("black", "p2"), *((key,) for key in ALL_PLAYERS[2:]))  # of `duel` and `match`


def seat_text(seat: str) -> str:
    """A sentence's first words, for a seat such as `first` or `first of 4`."""
    return " ".join(["The", seat.split()[0], "seat", *seat.split()[1:]])


def setting_text(name: str, value: Any) -> str:
    """Write a setting's value in words. Null means unlimited for the duel's bank alone."""
    return "null" if value is None and name != "bank" else value_text(value)


def _in_folder(folder: str, path: str) -> str:
    """A stored path may be another machine's, so only its name counts."""
    return f"{folder}/{PureWindowsPath(path).name}"


@dataclass(frozen=True, kw_only=True)
class Reading(Result):
    """A metric with its 95% interval, beside its goal. `met` and `sure` are None without a goal."""

    value: float
    low: float
    high: float
    exact: bool
    share: bool
    ideal: float | None
    at_least: float | None
    at_most: float | None
    tolerance: float | None
    met: bool | None
    sure: bool | None  # whether the whole interval agrees
    even: float | None = optional()  # of a seat's share between the usual players, if some table has more than two

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high, self.exact)

    @property
    def gap(self) -> float:
        """How far a seat's share is from an even one."""
        return abs(self.value - (self.even or 0.5))

    def amount(self, value: float) -> str:
        if not self.share:
            return f"{float(metric_text(value)):.14g}"
        return f"{100 * value:.{4 if self.exact else 2}f}".rstrip("0").rstrip(".") + "%"

    @property
    def measured(self) -> str:
        value, low, high = map(self.amount, (self.value, self.low, self.high))
        return f"{value} (exact)" if self.exact else value if low == high else f"{value} ({low.rstrip('%')}–{high})"

    @property
    def wanted(self) -> str:
        parts = self.ideal, self.tolerance, self.at_least, self.at_most
        ideal, tolerance, least, most = (None if each is None else self.amount(each) for each in parts)
        if ideal:
            return f"at most {tolerance}" if self.share and not self.ideal else f"{ideal} ± {tolerance}"
        if least and most:
            return f"{least} to {most}"
        return f"at least {least}" if least else f"at most {most}" if most else ""

    @property
    def mark(self) -> str:
        if self.met is None:
            return ""
        return ("met" if self.met else "off") + ("" if self.sure else ", but not surely")


def seat_readings(metrics: Mapping[str, Reading]) -> dict[str, Reading]:
    """The shares that say how fair the seats are."""
    return {name: each for name, each in metrics.items() if each.even or name == "first_share"}


def least_even(metrics: Mapping[str, Reading]) -> tuple[str, Reading]:
    return max(seat_readings(metrics).items(), key=lambda item: item[1].gap)


def metric_rows(metrics: Mapping[str, Reading]) -> list[list[str]]:
    return [[name, each.measured, each.wanted, each.mark] for name, each in metrics.items()]


@dataclass(frozen=True, kw_only=True)
class Combination(Result):
    """Settings of the space, measured on fresh games."""

    settings: Fields
    score: float
    metrics: dict[str, Reading]
    off: list[str]  # the goals that it misses
    degenerate: str | None
    change: float
    games: int

    @property
    def is_balanced(self) -> bool:
        return not self.off and not self.degenerate

    @property
    def fairness_title(self) -> str:
        return "first seat's win share" if "first_share" in self.metrics else "furthest seat from even"

    @property
    def cells(self) -> list[str]:
        """Its row in the top: the missed goals, the score, how fair it is, and the median rounds at each table."""
        medians = [x.amount(x.value) for name, x in self.metrics.items() if name.split("_of_")[0] == "rounds_median"]
        _, seat = least_even(self.metrics)
        missed = f"{len(self.off)} goals" if seat.even and len(self.off) > 2 else ", ".join(self.off)
        off = "degenerate" if self.degenerate else missed or "nothing"
        fairness = f"{100 * seat.gap:.2f} points" if seat.even else seat.measured
        return [off, f"{self.score:.3f}", fairness, ", ".join(medians)]


@dataclass(frozen=True, kw_only=True)
class Ranked(Combination):
    file: str
    candidate: tuple[Any, ...] = unstored()

    @property
    def run_file(self) -> str:
        """The name of its file within the run's folder."""
        return _in_folder(TOP_FOLDER, self.file)


@dataclass(frozen=True, kw_only=True)
class SeatPlayer(Result):
    """A player of a seat's mix. The usual bot has only a name and a weight."""

    name: str
    weight: float
    file: str | None = None
    genes: Fields | None = None
    description: str | None = None
    text: str | None = unstored()  # of its file

    @property
    def run_file(self) -> str | None:
        """The name of its file within the run's folder."""
        return self.file and _in_folder(CHALLENGERS_FOLDER, self.file)


@dataclass(frozen=True, kw_only=True)
class Breaker(Result):
    seat: str
    player: SeatPlayer = inline()
    share: float | None = optional()  # that the seat takes


def _moved(words: list[str], seat_files: list[str | None], place: Callable[[str], str]) -> list[str]:
    """The first setting of a batch is the file of its rules."""
    name, *settings = words
    keys = [each.partition("=")[0] for each in settings]
    files = {key: file for own, file in zip(_SEAT_KEYS, seat_files, strict=False) for key in own if file}
    files[keys[0]] = BEST_FILE
    return [name, *(f"{key}={place(files[key])}" if key in files else x for key, x in zip(keys, settings, strict=True))]


@dataclass(frozen=True, kw_only=True)
class Challenge(Result):
    """The winning rules between players that were evolved for them."""

    held: bool | None
    unsettled: str | None = None  # why `held` is None
    broken_by: Breaker | None
    degenerate: str | None
    metrics: dict[str, Reading]
    meetings: list[list[float]] = field(default_factory=list)  # `first_share` between the trials
    gaps: list[list[float]] | None = optional()  # in its place at larger tables: how far any seat is from even
    first: list[SeatPlayer]  # the most played first
    second: list[SeatPlayer]
    by_seat: dict[str, list[SeatPlayer]] | None = optional()  # every seat, if some table has more than two
    games: int
    search_games: int
    command: str
    words: list[str]  # those of `command`, after `farkle`
    pairs: list[Fields] = unstored()  # the rows of challenge.csv

    @property
    def seats(self) -> dict[str, list[SeatPlayer]]:
        return self.by_seat or {"first": self.first, "second": self.second}

    @property
    def players(self) -> list[SeatPlayer]:
        return [each for players in self.seats.values() for each in players]

    def moved_words(self, place: Callable[[str], str]) -> list[str]:
        """`words`, with the path that `place` gives for the name of each of the run's files."""
        return _moved(self.words, [players[0].run_file for players in self.seats.values()], place)


@dataclass(frozen=True, kw_only=True)
class BalanceResult(RunResult):
    top: list[Ranked]
    best: str
    winner: Combination  # the first of the top, on further games
    balanced: bool
    verdict: str  # the headline and the reasons, a line each
    headline: str
    reasons: list[str]
    command: str  # plays the winner
    words: list[str]  # those of `command`, after `farkle`
    found_by: str
    plots: list[str]
    game: str
    rules: Fields
    compiled: bool | None = optional()  # of a game from its rules
    players: list[str]  # in the first seat, and in all others
    table_sizes: list[int] | None = optional()  # if there are several; `rules` and `command` are for the first
    own: Fields  # the designer's own values of the free settings
    own_pinned: Fields
    search: str
    objective: str
    search_rounds: int
    stopped_by: str
    measured: int  # a combination counts in every round that has it
    skipped: int
    games: int
    seed: int
    challenge: Challenge | None = None
    effects: list[Any] = unstored()  # of changing one of the winner's settings at a time

    @property
    def is_met(self) -> bool:
        """Whether the rules are balanced, and held if they were challenged."""
        return self.balanced and (self.challenge is None or bool(self.challenge.held))

    @property
    def own_values(self) -> Fields:
        """The designer's own value of every setting in the space."""
        return self.own | self.own_pinned

    @property
    def longer_rounds(self) -> int | None:
        """The `budget.rounds` to go on with, if a longer search may help."""
        return None if self.balanced or self.search == "grid" else 2 * self.search_rounds

    @property
    def effort(self) -> str:
        skipped = f", and skipped {self.skipped:,} whose rules were impossible" if self.skipped else ""
        return f"The search made {self.measured:,} measurements in {self.games:,} games{skipped}."

    def moved_words(self, place: Callable[[str], str]) -> list[str]:
        """`words`, with the path that `place` gives for the name of each of the run's files."""
        return _moved(self.words, [], place)

    def wrote(self, text: str) -> bool:
        """Whether a file of the top is from this result. A resumed run replaces its files before its result."""
        return f"{self.found_by}\n" in text
