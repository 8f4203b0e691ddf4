"""`farkle duel`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.statistics import Estimate
from evolve.files.write import short_path, write_text
from evolve.games.duel.job import CARD_COLUMNS, CARDS_KEY, Job, Settings, card_cells, card_rows_of, check
from evolve.games.duel.summary import PLAYERS, game_rows, summary, summary_row
from evolve.games.game import stated_columns
from evolve.games.registry import FILE_GROUPS
from evolve.games.summary import stating
from evolve.launch.command import Command
from evolve.matches.scheduler import Match, play, share_over_all_seats
from evolve.matches.tally import Columns, Tally
from evolve.output.card_chart import card_chart
from evolve.output.csv_file import open_csv
from evolve.output.terminal import (
    estimate_fields,
    heading,
    histogram_text,
    metric_text,
    rules_line,
    story_text,
    table,
    with_interval,
)
from evolve.runs.results import Fields
from evolve.runs.session import Session


def _batch(job: Job, stated: dict[str, Any], session: Session) -> Tally:
    settings, _, _, game, match = job
    workers, progress = session.workers(settings), session.reporter("Playing")
    if not settings.per_game:
        return play(game, [match], workers, progress)[0]
    with open_csv(session.run.folder / "games.csv", settings.csv) as write:

        def each_block(block: Match, columns: Columns) -> None:
            write(stating(row, stated) for row in game_rows(block.games, columns, match.swap))

        return play(game, [match], workers, progress, each_block)[0]


def _over_all_seats(job: Job, tally: Tally, session: Session) -> dict[str, float]:
    settings, _, _, game, match = job
    if settings.white == settings.black:  # which plays the same game from both seats
        return estimate_fields("over_all_seats", Estimate.known(0.5))
    workers, progress = session.workers(settings), session.reporter("Playing both seats")
    return estimate_fields("over_all_seats", share_over_all_seats(game, match, tally, workers, progress))


def _story(job: Job, number: int, session: Session) -> tuple[Tally, Fields]:
    story = job.game.tell(job.match, number - 1, session.watcher)
    (row,) = game_rows(range(number - 1, number), story.columns, job.match.swap)
    tally = Tally.of(story.columns, swap=False)
    # One game of a swapped pair is no trial by itself, so the players' shares are set here.
    wins = {f"{player}_win": float(row["winner"] == player) for player in PLAYERS}
    shares = wins | {"white_share": (1 + wins["white_win"] - wins["black_win"]) / 2}
    return replace(tally, exact=shares), {"replay": number, "outcome": row, **story.fields}


def _cards(job: Job, tally: Tally, stated: dict[str, Any], session: Session) -> list[dict[str, Any]]:
    if cards := card_rows_of(job, tally):
        session.run.write_csv("cards.csv", (stating(row, stated) for row in cards))
        session.run.write_table("cards", list(cards))
        write_text(session.run.folder / "cards.svg", card_chart(cards, f"{job.title}, {tally.games:,} games"))
    return cards


def run(job: Job, session: Session) -> Fields:
    settings, _, game, _, match = job
    named = {key: each.name for key, each in zip(PLAYERS, match.players, strict=True)} | {"seats": settings.seats}
    stated = named | stated_columns(game, settings.seed)
    if number := settings.replay:
        tally, told = _story(job, number, session)
        write_text(session.run.folder / "game.txt", story_text(told["events"]) + "\n")
    else:
        tally, told = _batch(job, stated, session), {}
        if match.swap and settings.white == settings.black:
            session.note("A bot against itself plays the same game from both seats. seats=fixed measures the seats.")
    overall = {} if settings.replay else _over_all_seats(job, tally, session)
    result: Fields = summary(tally) | overall
    session.run.record.metrics = summary_row(tally) | overall
    session.run.write_csv("summary.csv", [stating(session.run.record.metrics, stated)])
    session.run.write_csv("rounds.csv", (stating(row, stated) for row in result["histogram"]))
    result["cards"] = _cards(job, tally, stated, session)
    return result | told | named | game.fields() | {"seed": settings.seed}


def _show_batch(result: Fields) -> Iterator[Any]:
    numbers = result["numbers"]
    shares = {f"{player} ({result[player]}) wins": f"{player}_win" for player in PLAYERS}
    shares |= {"draw": "draw", "infinite": "infinite", "white's win share": "white_share"}
    shares |= {"the first seat's win share": "first_share"} if result["seats"] == "swap" else {}
    flags = [name for name in numbers if f"{name}_low" in result]
    shares |= {name: name for name in flags}
    yield table(["", "share (95% interval)"], [[label, with_interval(result, key)] for label, key in shares.items()])
    rows = [
        [
            name,
            "{} ({}–{})".format(*(metric_text(each[key]) for key in ("mean", "mean_low", "mean_high"))),
            *(f"{each[key]:g}" for key in ("min", "p5", "median", "p95", "max")),
        ]
        for name, each in numbers.items()
        if name not in flags
    ]
    yield table(["", "mean (95% interval)", "min", "5%", "median", "95%", "max"], rows)
    yield histogram_text(result["histogram"])
    if cards := result.get("cards"):
        yield table(CARD_COLUMNS, map(card_cells, cards))
        yield f"{CARDS_KEY} Both have 95% intervals, and cards.svg shows them."


def show(result: Fields) -> Iterator[Any]:
    seats = "both seats" if result["seats"] == "swap" else "white starts"
    what = f"game {result['replay']}" if "replay" in result else f"{result['games']:,} games"
    if "over_all_seats" in result and result["white"] != result["black"]:
        yield heading(
            f"Over both seats, {result['white']} has a win share of {with_interval(result, 'over_all_seats')}"
        )
    yield heading(f"{result['white']} against {result['black']}: {what}, seed {result['seed']}, {seats}")
    yield rules_line(result["settings"])
    if outcome := result.get("outcome"):
        if outcome["starter"] == "black":
            yield f"Seats are swapped in this game: {result['black']} sits first, as White."
        yield story_text(result["events"])
        winner = outcome["winner"]
        ending = f"{result[winner]} ({winner}) wins" if winner else outcome["result"].capitalize()
        yield heading(f"\n{ending} after {outcome['rounds']} rounds.")
    else:
        yield from _show_batch(result)
    yield f"Files: {short_path(Path(result['output_dir']))}"


COMMAND = Command(Settings, Fields, check, run, show, file_groups=FILE_GROUPS)
