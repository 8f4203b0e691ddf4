"""`farkle match`"""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.personas.seats import load_kernels
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import short_path
from evolve.games.game import Game, check_players, stated_columns
from evolve.games.registry import FILE_GROUPS, game_of, plays_farkle
from evolve.games.seating import Seating, implied_options
from evolve.games.summary import ALL_PLAYERS, against, game_rows, stating
from evolve.games.words import game_line
from evolve.launch.command import Command
from evolve.matches.scheduler import Match, exact_match, play, share_over_all_seats, warm_up
from evolve.matches.tally import Columns
from evolve.output.csv_file import open_csv
from evolve.output.terminal import estimate_fields, heading, metric_text, percent, table, with_interval
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.settings.common import Config, Games, Recorded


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


def run(job: Job, session: Session) -> Fields:
    settings, _, game, players = job
    session.note(*game.origin_notes(players))
    playable, swap = game.playable(players, session.watcher), settings.seats == "swap"
    names, seed = [each.name for each in players], settings.seed if settings.method == "simulate" else None
    # Starting workers and loading compiled code come first, since they are no part of the time of play.
    if seed is None:
        match, workers = exact_match(players[0], players[1], swap), Workers()
        load_kernels()
    else:
        match, workers = playable.probed(game.match(players, seed, settings.games, swap)), session.workers(settings)
        warm_up(playable, match, workers)
    seated, columns = dict(zip(ALL_PLAYERS, names, strict=False)), stated_columns(game, seed, players)
    stated, writing = seated | columns, 0.0

    def write_games(block: Match, played: Columns) -> None:
        nonlocal writing
        paused = time.perf_counter()
        assert write
        write(stating(row, stated) for row in game_rows(block, played))
        writing += time.perf_counter() - paused

    with open_csv(session.run.folder / "games.csv", settings.csv) if settings.per_game else nullcontext() as write:
        started = time.perf_counter()
        (tally,) = play(playable, [match], workers, session.reporter("Playing"), write_games if write else None)
        seconds = time.perf_counter() - started - writing
    share = share_over_all_seats(playable, match, tally, workers, session.reporter("Playing every seat"))
    summary = game.summary(tally) | estimate_fields("over_all_seats", share)
    session.note(*game.unfinished_notes(names, summary))
    row = {**seated, "method": settings.method, "seats": settings.seats, **summary}
    session.run.write_csv("summary.csv", [stating(row, columns)])
    session.run.record.metrics = {name: value for name, value in summary.items() if value is not None}
    return row | {"even_share": 1 / len(players), "seconds": seconds, "seed": seed} | game.fields(players)


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _show_two(result: Fields) -> Iterator[Any]:
    swap = result["seats"] == "swap"
    shares = {"wins": "win"}
    shares |= {"  when it starts": "win_first", "  when it plays second": "win_second"} if swap else {}
    shares |= {"win share": "share"} if result["draw"] else {}
    rows = [
        [label, *(with_interval(result, f"{each}_{key}") for each in ALL_PLAYERS[:2])] for label, key in shares.items()
    ]
    means = {"mean final score": "mean_score", "mean points a turn": "mean_turn", "farkles a game": "farkles_per_game"}
    for label, key in means.items():
        values = [result.get(f"{each}_{key}") for each in ALL_PLAYERS[:2]]
        if values[0] is not None:
            rows.append([label, *map(_number, values)])
    yield table(["(95% intervals)" if result["games"] else "", f"p1 {result['p1']}", f"p2 {result['p2']}"], rows)


def _show_table(result: Fields, players: list[str]) -> Iterator[Any]:
    """A row for each player, since eight columns of intervals would not fit."""
    means = {"final score": "mean_score", "points a turn": "mean_turn", "farkles": "farkles_per_game"}
    rows = [
        [f"{key} {result[key]}", with_interval(result, f"{key}_share")]
        + [_number(result[f"{key}_{mean}"]) for mean in means.values()]
        for key in players
    ]
    yield table(["", "win share (95% interval)", *means], rows)
    yield f"An even share is {percent(result['even_share'])}. Equal leaders split a win. The other columns are means."
    if result["seats"] == "swap":
        seats = range(1, len(players) + 1)
        rows = [[str(seat), with_interval(result, f"seat{seat}_share")] for seat in seats]
        yield table(["seat", "win share, whoever sat there"], rows)


def show(result: Fields) -> Iterator[Any]:
    games, players = result["games"], [key for key in ALL_PLAYERS if key in result]
    how = f"{games:,} games, seed {result['seed']}" if games else "exact"
    seats = "p1 starts" if result["seats"] == "fixed" else "both seats" if len(players) == 2 else "every rotation"
    if "over_all_seats" in result:
        yield heading(f"Over all seats, {result['p1']} has a win share of {with_interval(result, 'over_all_seats')}")
    yield heading(f"{against([result[key] for key in players])}: {how}, {seats}")
    yield game_line(result)
    yield from _show_two(result) if len(players) == 2 else _show_table(result, players)
    unfinished = f", unfinished {with_interval(result, 'unfinished')}" if result["unfinished"] else ""
    yield f"Draws {with_interval(result, 'draw')}{unfinished}"
    if means := {key.removeprefix("mean_"): value for key, value in result.items() if key.startswith("mean_")}:
        yield table(["", "mean"], ([name, metric_text(value)] for name, value in means.items()))
    for what in ("turns", "farkles") if plays_farkle(result) else ():
        total = f", {result[what]:,} in all" if games else ""
        yield f"{what.capitalize()} {result[f'{what}_per_game']:.2f} a game{total}"
    yield f"Files: {short_path(Path(result['output_dir']))}"


COMMAND = Command(Settings, Fields, check, run, show, implied_options=implied_options, file_groups=FILE_GROUPS)
