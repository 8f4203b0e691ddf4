"""`farkle tournament`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evolve.analysis.equilibrium import cycles, equilibrium, equilibrium_sentences, margins
from evolve.files import schema
from evolve.files.write import short_path
from evolve.games.farkle import FarkleGame
from evolve.games.farkle_summary import unfinished_note
from evolve.games.tournament import play_tournament
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Games, Recorded
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.pool import Member, PoolSettings, read_pool, stored_pool
from evolve.settings.rules import run_columns, setup_fields, setup_line

_MOST_SHOWN = 16  # columns of the matrix in the terminal


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Farkle):
    pool: PoolSettings
    games: Games | None
    method: Literal["simulate", "exact"]


class Job(NamedTuple):
    settings: Settings
    title: str
    members: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    members = read_pool(settings.pool, Roster(settings), least=2)
    check_playable((each.player for each in members), settings.rules, settings.method == "exact")
    settings = replace(settings, pool=stored_pool(settings.pool, members), personas={}, custom={})
    return Job(settings, f"{len(members)} personas, {settings.rules.name} rules to {settings.rules.target}", members)


def run(job: Job, session: Session) -> Result:
    settings, setup, players = job.settings, job.settings.setup, [each.player for each in job.members]
    session.note(*origin_notes(players, setup))
    game, seed = (
        FarkleGame(setup, settings.root, players, session.watcher),
        None if settings.method == "exact" else settings.seed,
    )
    pairs, standings, matrix, errors = play_tournament(
        game, job.members, settings.games, seed, session.workers(settings), session.reporter("Playing")
    )
    for pair in pairs:
        session.note(*unfinished_note([pair["p1"], pair["p2"]], pair, setup))
    names = [each["name"] for each in standings]
    margin = margins(matrix)
    mix, triples = equilibrium(margin), cycles(margin, errors)
    for each, weight, edge in zip(standings, mix.tolist(), (margin @ mix).tolist(), strict=True):
        each |= {"equilibrium": weight, "vs_equilibrium": 0.5 + edge}
    columns = {"method": settings.method} | run_columns(setup, seed)
    session.run.write_csv("standings.csv", (row | columns for row in standings))
    session.run.write_csv("pairs.csv", (row | columns for row in pairs))
    headers = [f"vs {name}" for name in names]
    rows = (
        {"name": name, **dict(zip(headers, row, strict=True)), **columns}
        for name, row in zip(names, matrix, strict=True)
    )
    session.run.write_csv("matrix.csv", rows)
    rows = (
        {"a": names[a], "b": names[b], "c": names[c]}
        | {"a_vs_b": matrix[a][b], "b_vs_c": matrix[b][c], "c_vs_a": matrix[c][a], **columns}
        for a, b, c in triples
    )
    if triples:
        session.run.write_csv("cycles.csv", rows)
    metrics = {f"{key}/{each['name']}": each[key] for key in ("win_share", "equilibrium") for each in standings}
    session.run.record.metrics = metrics | {"cycles": len(triples)}
    games = max(pair["games"] or 0 for pair in pairs) or None
    result: Result = {"standings": standings, "matrix": matrix, "method": settings.method, "games": games, "seed": seed}
    result |= {"names": names, "equilibrium": dict(zip(names, mix.tolist(), strict=True))}
    result |= {"cycles": [[names[place] for place in triple] for triple in triples]}
    result |= {"unfinished": sum(pair["unfinished"] for pair in pairs) / len(pairs)} | setup_fields(setup)

    from evolve.output.figures import heat_map

    with session.drawing():
        heat_map(session.run.folder / "matrix.png", names, matrix, mix.tolist(), setup_line(result))
    return result | {"heat_map": str(session.run.folder / "matrix.png")}


def show(result: Result) -> Iterator[Any]:
    how = f"{result['games']:,} games a pair, seed {result['seed']}" if result["games"] else "exact"
    yield heading(f"Standings over both seats: {how}")
    yield setup_line(result)
    standings = result["standings"]
    shown = range(len(standings) if len(standings) <= _MOST_SHOWN else 0)
    yield table(
        ["", "persona", "win share", *(f"vs {place + 1}" for place in shown)],
        (
            [each["rank"], each["name"], with_interval(each, "win_share")]
            + ["" if row[place] is None else f"{100 * row[place]:.1f}" for place in shown]
            for each, row in zip(standings, result["matrix"], strict=True)
        ),
        left=2,
    )
    if "equilibrium" in result:  # a resumed sweep may hold a job that an earlier release finished
        yield from equilibrium_sentences(result["equilibrium"], result["cycles"], result["method"] == "exact")
    yield f"CSVs and heat map: {short_path(Path(result['output_dir']))}"
