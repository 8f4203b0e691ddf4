"""The reports on `match` and `duel`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from evolve.games.duel.summary import PLAYERS, DuelResult
from evolve.games.summary import BatchResult, MatchResult
from evolve.output.words import listed
from evolve.report.follow_up import FollowUp
from evolve.report.methods import how_measured
from evolve.report.outline import Outline, metrics, nothing
from evolve.report.parts import Section
from evolve.report.sentences import ends, few
from evolve.report.study import METRIC, SHARE, Observation, Study, over_seeds
from evolve.report.winners import question, winner_sentences, winners, winners_section
from evolve.report.words import key_words

Batch = TypeVar("Batch", bound=BatchResult)
_SEATS = {"fixed": "the first player starts every game", "swap": "all seats count"}


def _over_all_seats(study: Study[Batch], first: Callable[[Batch], str | None]) -> Iterator[str]:
    """Say what the player that `first` names wins over every seat, if any run kept the seats fixed."""
    results = study.results
    rows = study.observe(lambda _, run: [(SHARE, x, results[run].over_all_seats)] if (x := first(results[run])) else [])
    if len(rows) and any(each.seats == "fixed" for each in results.values()):
        shares = over_seeds(rows).sort_values("value", ascending=False, kind="stable").groupby("of", sort=False)
        parts = [f"{name} wins {ends(study, own)}" for name, own in shares]
        yield f"Over all seats, {few(parts, 'players measured lower')}"


def _shares(study: Study[MatchResult], run: str) -> Iterator[Observation]:
    result, tables = study.results[run], [each.seated for each in study.results.values()]
    if (typed := study.compared) is not None:
        names = {given: each.p1 for given, each in zip(typed, tables, strict=True)}
        is_clear = len(set(names.values())) == len(names)  # two files may hold the same name
        yield SHARE, names[typed[run]] if is_clear else str(typed[run]), result.share("p1_share")
        return
    for key, name in result.seated.as_json().items():
        is_always = all(getattr(each, key) in (name, None) for each in tables)
        yield SHARE, f"{name} ({key})" if is_always else key, result.share(f"{key}_share")


def _seat_labels(study: Study[MatchResult]) -> dict[str, str]:
    """A player goes by its name if that is clear, and else by its place among the players."""
    labels = dict[str, str]()
    for names in (each.seated.as_json() for each in study.results.values()):
        for key, name in names.items():
            is_alone = list(names.values()).count(name) == 1 and labels.get(f"{name} ({key})", name) == name
            labels |= {
                key: f"the {key_words(key)}",
                f"{name} ({key})": name if is_alone else f"{name} ({key_words(key)})",
            }
    return labels if study.compared is None else {}


def _match_answer(study: Study[MatchResult], found: FollowUp) -> list[str]:
    lead, *rest = winner_sentences(study, winners(study))
    if "fixed" in (seats := {each.seats for each in study.results.values()}):
        lead = f"With the seats of each run, {lead}" if "swap" in seats else f"When {_SEATS['fixed']}, {lead}"
    return [*_over_all_seats(study, lambda result: result.seated.p1), lead, *rest]


def _match_shares(study: Study[MatchResult], folder: Path) -> Iterator[Section]:
    against, results = "head to head" if study.even_shares == [0.5] else "at one table", study.results.values()
    if study.compared is not None:
        others = (name for each in results for key, name in each.seated.as_json().items() if key != "p1")
        against = f"against {listed(dict.fromkeys(others))}"
    text = f"The games are played {against}, and {' or '.join(dict.fromkeys(_SEATS[x.seats] for x in results))}."
    yield winners_section(study, winners(study), folder, against, text)


MATCH = Outline[MatchResult](
    read=MatchResult.from_json,
    game=lambda result: result.game,
    compared="p1",
    observe=_shares,
    labels=_seat_labels,
    question=question,
    answer=_match_answer,
    opening=_match_shares,
    details=nothing,
    methods=lambda study, found: [how_measured(study)],
    seats="",
)


def _duel_answer(study: Study[DuelResult], found: FollowUp) -> Iterator[str]:
    # A bot against itself is about the seats.
    yield from _over_all_seats(study, lambda result: result.white if result.white != result.black else None)
    for side in PLAYERS:
        own = study.of(METRIC).query(f"of == '{side}_win'")
        shares = own.assign(low=own["low"].clip(0), high=own["high"].clip(upper=1))
        yield f"{side.capitalize()} wins {ends(study, shares)} of the games."


DUEL = Outline[DuelResult](
    read=DuelResult.from_json,
    observe=lambda study, run: (each for each in metrics(study, run) if each[1] != "over_all_seats"),
    question=lambda study: study.question("Who wins the duel"),
    answer=_duel_answer,
)
