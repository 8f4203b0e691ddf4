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
from evolve.games.farkle import FarkleGame, default_games, exact_match, farkle_match
from evolve.games.farkle_summary import PLAYERS, game_rows, summarise, unfinished_note
from evolve.matches.scheduler import Match, play, warm_up
from evolve.matches.tally import Columns
from evolve.output.csv_file import open_csv
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.session import Result, Session
from evolve.runtime.workers import Workers
from evolve.settings.common import Config, Farkle, Games, Recorded
from evolve.settings.players import Roster, check_playable, origin_notes, stored
from evolve.settings.rules import run_columns, setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Farkle):
    p1: Any
    p2: Any
    games: Games | None
    seats: Literal["fixed", "swap"]
    method: Literal["simulate", "exact"]
    per_game: bool


class Job(NamedTuple):
    settings: Settings
    title: str
    players: list[Player]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    roster = Roster(settings)
    players = [roster.player(getattr(settings, key), key) for key in PLAYERS]
    check_playable(players, settings.rules, settings.method == "exact")
    if settings.per_game and settings.method == "exact":
        raise UserError("per_game=true needs method=simulate: the exact method plays no games")
    games = settings.games or default_games(players)
    settings = replace(settings, p1=stored(players[0]), p2=stored(players[1]), games=games, personas={}, custom={})
    return Job(settings, f"{players[0].name} vs {players[1].name}", players)


def run(job: Job, session: Session) -> Result:
    settings, setup, (one, two) = job.settings, job.settings.setup, job.players
    session.note(*origin_notes(job.players, setup))
    game, swap = FarkleGame(setup, settings.root, job.players, session.watcher), settings.seats == "swap"
    names, seed = [one.name, two.name], settings.seed if settings.method == "simulate" else None
    # Starting workers and loading compiled code come first, since they are no part of the time of play.
    if seed is None:
        match, workers = exact_match(one, two, swap), Workers()
        load_kernels()
    else:
        match, workers = game.probed(farkle_match(one, two, swap, seed, settings.games)), session.workers(settings)
        warm_up(game, match, workers)
    stated, writing = dict(zip(PLAYERS, names, strict=True)) | run_columns(setup, seed), 0.0

    def write_games(block: Match, columns: Columns) -> None:
        nonlocal writing
        paused = time.perf_counter()
        assert write
        write(row | stated for row in game_rows(block, columns))
        writing += time.perf_counter() - paused

    with open_csv(session.run.folder / "games.csv", settings.csv) if settings.per_game else nullcontext() as write:
        started = time.perf_counter()
        (tally,) = play(game, [match], workers, session.reporter("Playing"), write_games if write else None)
        seconds = time.perf_counter() - started - writing
    summary = summarise(tally, setup)
    session.note(*unfinished_note(names, summary, setup))
    row = {"p1": names[0], "p2": names[1], "method": settings.method, "seats": settings.seats, **summary}
    session.run.write_csv("summary.csv", [row | run_columns(setup, seed)])
    session.run.record.metrics = {name: value for name, value in summary.items() if value is not None}
    return row | {"seconds": seconds, "seed": seed} | setup_fields(setup)


def show(result: Result) -> Iterator[Any]:
    games, swap = result["games"], result["seats"] == "swap"
    how = f"{games:,} games, seed {result['seed']}" if games else "exact"
    yield heading(f"{result['p1']} against {result['p2']}: {how}, {'both seats' if swap else 'p1 starts'}")
    yield setup_line(result)
    shares = {"wins": "win"}
    shares |= {"  when it starts": "win_first", "  when it plays second": "win_second"} if swap else {}
    shares |= {"win share": "share"} if result["draw"] else {}
    rows = [[label, *(with_interval(result, f"{each}_{key}") for each in PLAYERS)] for label, key in shares.items()]
    means = {"mean final score": "mean_score", "mean points a turn": "mean_turn", "farkles a game": "farkles_per_game"}
    for label, key in means.items():
        values = [result[f"{each}_{key}"] for each in PLAYERS]
        if values[0] is not None:
            rows.append([label, *("–" if value is None else f"{value:.2f}" for value in values)])
    yield table(["(95% intervals)" if games else "", f"p1 {result['p1']}", f"p2 {result['p2']}"], rows)
    unfinished = f", unfinished {with_interval(result, 'unfinished')}" if result["unfinished"] else ""
    yield f"Draws {with_interval(result, 'draw')}{unfinished}"
    for what in ("turns", "farkles"):
        total = f", {result[what]:,} in all" if games else ""
        yield f"{what.capitalize()} {result[f'{what}_per_game']:.2f} a game{total}"
    yield f"Files: {short_path(Path(result['output_dir']))}"
