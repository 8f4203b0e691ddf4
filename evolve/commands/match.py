"""`farkle match`"""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.personas.seats import load_kernels
from engine.farkle.simulate.batch import Games as Played
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import short_path
from evolve.games.farkle_summary import PLAYERS, Summary, game_rows, match_pairing, sampled_summary, unfinished_note
from evolve.games.solutions import Solutions
from evolve.games.tournament import default_games
from evolve.matches.exact import exact_match
from evolve.matches.playing import play_pairings
from evolve.output.csv_file import open_csv
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Games, Recorded
from evolve.settings.players import Roster, check_playable, origin_notes, stored
from evolve.settings.rules import rules_option, run_columns, setup_fields, setup_line

FILE_GROUPS = {"rules": rules_option}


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


def _simulate(settings: Settings, players: list[Player], session: Session) -> tuple[Summary, float]:
    assert settings.games
    swap, setup = settings.seats == "swap", settings.setup
    pairing = match_pairing(setup, players[0].persona, players[1].persona, swap, settings.fixed_seed)
    columns = {"p1": players[0].name, "p2": players[1].name} | run_columns(setup, settings.seed)
    with ExitStack() as files:
        write = (
            files.enter_context(open_csv(session.run.folder / "games.csv", settings.csv)) if settings.per_game else None
        )

        def each_block(deals: range, played: list[Played]) -> None:
            assert write
            write(row | columns for row in game_rows(deals, played))

        (tally,), seconds = play_pairings(
            [pairing],
            [settings.games],
            lambda small: session.workers(settings, small),
            lambda done: session.progress("Playing", done),
            each_block if write else None,
        )
    return sampled_summary(tally), seconds


def run(job: Job, session: Session) -> Result:
    settings, setup = job.settings, job.settings.setup
    session.note(*origin_notes(job.players, setup))
    players = [Solutions(settings.root, session.watcher).ready(each, setup.rules) for each in job.players]
    names, seed = [each.name for each in players], settings.seed if settings.method == "simulate" else None
    if settings.method == "exact":
        session.progress("Working out the odds", None)
        load_kernels()
        started = time.perf_counter()
        summary = exact_match(setup, players[0], players[1], swap=settings.seats == "swap")
        seconds = time.perf_counter() - started
    else:
        summary, seconds = _simulate(settings, players, session)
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
    shares = {"wins": "win"} | (
        {"  when it starts": "win_first", "  when it plays second": "win_second"} if swap else {}
    )
    shares |= {"win share": "share"} if result["draw"] else {}
    rows = [[label, *(with_interval(result, f"{each}_{key}") for each in PLAYERS)] for label, key in shares.items()]
    means = {"mean final score": "mean_score", "mean points a turn": "mean_turn", "farkles a game": "farkles_per_game"}
    for label, key in means.items():
        values = [result[f"{each}_{key}"] for each in PLAYERS]
        rows += (
            [[label, *("–" if value is None else f"{value:.2f}" for value in values)]] if values[0] is not None else []
        )
    yield table(["(95% intervals)" if games else "", f"p1 {result['p1']}", f"p2 {result['p2']}"], rows)
    unfinished = f", unfinished {with_interval(result, 'unfinished')}" if result["unfinished"] else ""
    yield f"Draws {with_interval(result, 'draw')}{unfinished}"
    for what in ("turns", "farkles"):
        yield f"{what.capitalize()} {result[f'{what}_per_game']:.2f} a game" + (
            f", {result[what]:,} in all" if games else ""
        )
    yield f"Files: {short_path(Path(result['output_dir']))}"
