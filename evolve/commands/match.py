"""`farkle match`"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.personas.seats import load_kernels
from evolve.commands.batch import EachBlock, play_batch, writing_games
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import short_path
from evolve.games.game import Game, check_players, stated_columns
from evolve.games.registry import FILE_GROUPS, game_of
from evolve.games.seating import Seating, implied_options
from evolve.games.summary import ALL_PLAYERS, MatchResult, Seated, against, game_rows, seated_names, stating
from evolve.launch.command import Command
from evolve.matches.scheduler import Match, warm_up
from evolve.matches.tally import Tally
from evolve.output.terminal import heading, metric_text, percent, share_text, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.settings.common import Config, Games
from evolve.settings.recorded import Recorded

_load_kernels = cache(load_kernels)  # the lab's sliders ask for exact odds many times a second


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Seating):
    games: Games | None
    method: Literal["simulate", "exact"]
    per_game: bool


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    players: list[Player[Any]]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    players = settings.players(game := game_of(settings))
    check_players(game, players, "method=exact" if settings.method == "exact" else None)
    if settings.per_game and settings.method == "exact":
        raise UserError("per_game=true needs method=simulate: the exact method plays no games")
    seated = zip(ALL_PLAYERS, players, strict=False)
    named: Config = {key: game.stored_player(each) for key, each in seated if getattr(settings, key)}
    settings = replace(settings, **named, games=settings.games or game.usual_games(players), **game.stored())
    return Job(settings, " vs ".join(each.name for each in players), game, players)


def games_csv(job: Job, path: Path) -> AbstractContextManager[EachBlock]:
    stated = seated_names(job.players) | stated_columns(job.game, job.settings.seed, job.players)
    return writing_games(path, job.settings.csv, game_rows, stated)


def result_of(job: Job, tally: Tally, seconds: float = 0.0) -> MatchResult:
    """Of any games of the match, such as those played so far. It lacks the share over all seats."""
    settings, _, game, players = job
    return MatchResult(
        seated=Seated(**seated_names(players)),
        summary=game.summary(tally),
        method=settings.method,
        seats=settings.seats,
        seconds=seconds,
        seed=settings.seed if settings.method == "simulate" else None,
        game=replace(game.stated(players), even_share=1 / len(players)),
    )


def run(job: Job, session: Session, each_block: EachBlock | None = None, every_seat: bool = True) -> MatchResult:
    """`each_block` follows the games as they are played, unless `per_game` has them written."""
    settings, _, game, players = job
    session.note(*game.origin_notes(players))
    playable, swap = game.playable(players, session.watcher), settings.seats == "swap"
    # Starting workers and loading compiled code come first, since they are no part of the time of play.
    if settings.method == "exact":
        match, workers = Match({}, tuple(players), swap, exact=True, table_size=game.seats), Workers()
        if game.stated().is_farkle:
            _load_kernels()
    else:
        match = playable.probed(game.match(players, settings.fixed_seed, settings.games, swap))
        warm_up(playable, match, workers := session.workers(settings))
    with games_csv(job, session.run.folder / "games.csv") if settings.per_game else nullcontext(each_block) as follow:
        batch = play_batch(playable, match, workers, session, follow, every_seat)
    result = replace(result_of(job, batch.tally, batch.seconds), over_all_seats=batch.over_all_seats)
    session.note(*game.unfinished_notes([each.name for each in players], result.summary))
    return result


def summary_row(job: Job, result: MatchResult) -> Fields:
    row = result.seated.as_json() | {"method": result.method, "seats": result.seats} | result.row()
    return stating(row, stated_columns(job.game, result.seed, job.players))


def save(job: Job, result: MatchResult, session: Session) -> MatchResult:
    session.run.write_csv("summary.csv", [summary_row(job, result)])
    session.run.record.metrics = {name: value for name, value in result.row().items() if value is not None}
    return result


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _show_two(result: MatchResult, names: Fields) -> Iterator[Any]:
    shares = {"wins": "win"}
    if result.seats == "swap":
        shares |= {"  when it starts": "win_first", "  when it plays second": "win_second"}
    if result.summary["draw"]:
        shares["win share"] = "share"
    rows = [[label, *(share_text(result.share(f"{each}_{key}")) for each in names)] for label, key in shares.items()]
    means = {"mean final score": "mean_score", "mean points a turn": "mean_turn", "farkles a game": "farkles_per_game"}
    for label, key in means.items():
        values = [result.summary.get(f"{each}_{key}") for each in names]
        if values[0] is not None:
            rows.append([label, *map(_number, values)])
    yield table(["(95% intervals)" if result.games else "", *(f"{key} {name}" for key, name in names.items())], rows)


def _show_table(result: MatchResult, names: Fields) -> Iterator[Any]:
    """A row for each player, since eight columns of intervals would not fit."""
    means = {"final score": "mean_score", "points a turn": "mean_turn", "farkles": "farkles_per_game"}
    means = means if result.game.is_farkle else {}
    rows = [
        [f"{key} {name}", share_text(result.share(f"{key}_share"))]
        + [_number(result.summary[f"{key}_{mean}"]) for mean in means.values()]
        for key, name in names.items()
    ]
    yield table(["", "win share (95% interval)" if result.games else "win share", *means], rows)
    others = " The other columns are means." if means else ""
    yield f"An even share is {percent(1 / len(names))}. Equal leaders split a win.{others}"
    if result.seats == "swap":
        rows = [[str(seat), share_text(result.share(f"seat{seat}_share"))] for seat in range(1, len(names) + 1)]
        yield table(["seat", "win share, whoever sat there"], rows)


def show(result: MatchResult) -> Iterator[Any]:
    games, summary, names = result.games, result.summary, result.seated.as_json()
    how = f"{games:,} games, seed {result.seed}" if games else "exact"
    seats = "p1 starts" if result.seats == "fixed" else "both seats" if len(names) == 2 else "every rotation"
    if result.over_all_seats:
        yield heading(f"Over all seats, {result.seated.p1} has a win share of {share_text(result.over_all_seats)}")
        if games and result.seats == "fixed":
            yield "That counts further games, in which it takes another seat. The games below are those that it starts."
    yield heading(f"{against(list(names.values()))}: {how}, {seats}")
    yield result.game.line
    yield from _show_two(result, names) if len(names) == 2 else _show_table(result, names)
    unfinished = f", unfinished {share_text(result.share('unfinished'))}" if summary["unfinished"] else ""
    yield f"Draws {share_text(result.share('draw'))}{unfinished}"
    known = {key: value for key, value in summary.items() if value is not None}
    if means := {key.removeprefix("mean_"): value for key, value in known.items() if key.startswith("mean_")}:
        yield table(["", "mean"], ([name, metric_text(value)] for name, value in means.items()))
    for what in ("turns", "farkles") if result.game.is_farkle else ():
        total = f", {summary[what]:,} in all" if games else ""
        yield f"{what.capitalize()} {summary[f'{what}_per_game']:.2f} a game{total}"
    yield f"Files: {short_path(result.output_dir)}"


COMMAND = Command(
    Settings, MatchResult, check, run, show, save, implied_options=implied_options, file_groups=FILE_GROUPS
)
