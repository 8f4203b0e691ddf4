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
from evolve.games.all_seats import share_over_all_seats
from evolve.games.farkle.matches import FarkleGame, default_games, exact_match, table_match
from evolve.games.farkle.summary import ALL_PLAYERS, PLAYERS, against, game_rows, summarise, unfinished_note
from evolve.games.seating import Table
from evolve.matches.scheduler import Match, play, warm_up
from evolve.matches.tally import Columns
from evolve.output.csv_file import open_csv
from evolve.output.terminal import estimate_fields, heading, percent, table, with_interval
from evolve.runs.session import Result, Session
from evolve.runtime.workers import Workers
from evolve.settings.common import Config, Games, Recorded
from evolve.settings.dice import dice_columns, dice_fields
from evolve.settings.players import check_playable, origin_notes, stored
from evolve.settings.rules import run_columns, setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Table):
    games: Games | None
    method: Literal["simulate", "exact"]
    per_game: bool


class Job(NamedTuple):
    settings: Settings
    title: str
    players: list[Player]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    players = settings.players()
    check_playable(players, settings.rules, settings.method == "exact")
    if settings.per_game and settings.method == "exact":
        raise UserError("per_game=true needs method=simulate: the exact method plays no games")
    games = settings.games or default_games(players)
    named: Config = {
        key: stored(each) for key, each in zip(ALL_PLAYERS, players, strict=False) if getattr(settings, key)
    }
    settings = replace(settings, **named, games=games, personas={}, custom={}, **settings.stored_dice())
    return Job(settings, " vs ".join(each.name for each in players), players)


def run(job: Job, session: Session) -> Result:
    settings, setup, players = job.settings, job.settings.setup, job.players
    session.note(*origin_notes(players, setup))
    game, swap = FarkleGame(setup, settings.root, players, session.watcher), settings.seats == "swap"
    names, seed = [each.name for each in players], settings.seed if settings.method == "simulate" else None
    # Starting workers and loading compiled code come first, since they are no part of the time of play.
    if seed is None:
        match, workers = exact_match(players[0], players[1], swap), Workers()
        load_kernels()
    else:
        match, workers = game.probed(table_match(players, swap, seed, settings.games)), session.workers(settings)
        warm_up(game, match, workers)
    seated = dict(zip(ALL_PLAYERS, names, strict=False))
    dice = dice_fields(setup.rules, *(each.persona.dice for each in players))
    columns = dice_columns(dice) | run_columns(setup, seed)
    stated, writing = seated | columns, 0.0

    def write_games(block: Match, played: Columns) -> None:
        nonlocal writing
        paused = time.perf_counter()
        assert write
        write(row | stated for row in game_rows(block, played))
        writing += time.perf_counter() - paused

    with open_csv(session.run.folder / "games.csv", settings.csv) if settings.per_game else nullcontext() as write:
        started = time.perf_counter()
        (tally,) = play(game, [match], workers, session.reporter("Playing"), write_games if write else None)
        seconds = time.perf_counter() - started - writing
    share = share_over_all_seats(game, match, tally, "p1_share", workers, session.reporter("Playing every seat"))
    summary = summarise(tally, setup) | estimate_fields("over_all_seats", share)
    session.note(*unfinished_note(names, summary, setup))
    row = {**seated, "method": settings.method, "seats": settings.seats, **summary}
    session.run.write_csv("summary.csv", [row | columns])
    session.run.record.metrics = {name: value for name, value in summary.items() if value is not None}
    return row | {"even_share": 1 / len(players), "seconds": seconds, "seed": seed} | dice | setup_fields(setup)


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _show_two(result: Result) -> Iterator[Any]:
    swap = result["seats"] == "swap"
    shares = {"wins": "win"}
    shares |= {"  when it starts": "win_first", "  when it plays second": "win_second"} if swap else {}
    shares |= {"win share": "share"} if result["draw"] else {}
    rows = [[label, *(with_interval(result, f"{each}_{key}") for each in PLAYERS)] for label, key in shares.items()]
    means = {"mean final score": "mean_score", "mean points a turn": "mean_turn", "farkles a game": "farkles_per_game"}
    for label, key in means.items():
        values = [result[f"{each}_{key}"] for each in PLAYERS]
        if values[0] is not None:
            rows.append([label, *map(_number, values)])
    yield table(["(95% intervals)" if result["games"] else "", f"p1 {result['p1']}", f"p2 {result['p2']}"], rows)


def _show_table(result: Result, players: list[str]) -> Iterator[Any]:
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


def show(result: Result) -> Iterator[Any]:
    games, players = result["games"], [key for key in ALL_PLAYERS if key in result]
    how = f"{games:,} games, seed {result['seed']}" if games else "exact"
    seats = "p1 starts" if result["seats"] == "fixed" else "both seats" if len(players) == 2 else "every rotation"
    if "over_all_seats" in result:
        yield heading(f"Over all seats, {result['p1']} has a win share of {with_interval(result, 'over_all_seats')}")
    yield heading(f"{against([result[key] for key in players])}: {how}, {seats}")
    yield setup_line(result)
    yield from _show_two(result) if len(players) == 2 else _show_table(result, players)
    unfinished = f", unfinished {with_interval(result, 'unfinished')}" if result["unfinished"] else ""
    yield f"Draws {with_interval(result, 'draw')}{unfinished}"
    for what in ("turns", "farkles"):
        total = f", {result[what]:,} in all" if games else ""
        yield f"{what.capitalize()} {result[f'{what}_per_game']:.2f} a game{total}"
    yield f"Files: {short_path(Path(result['output_dir']))}"
