"""`farkle tournament`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evolve.analysis.tournament import play_tournament
from evolve.files import schema
from evolve.files.write import short_path
from evolve.games.game import Game, check_players, check_two_seats, stated_columns
from evolve.games.registry import FILE_GROUPS, GameSettings, game_of, game_options, pool_of
from evolve.games.words import game_line
from evolve.launch.command import Command
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Games, Recorded
from evolve.settings.dice import dice_lines
from evolve.settings.pool import Member, PoolSettings, stored_pool
from evolve.stats.differences import shared_ranks
from evolve.stats.equilibrium import cycles, equilibrium, equilibrium_sentences, margins, sure_wins

_MOST_SHOWN = 16  # columns of the matrix in the terminal


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded):
    pool: PoolSettings
    games: Games | None
    method: Literal["simulate", "exact"]


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    members: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings = replace(settings, **settings.shared_dice("a tournament"))
    game = game_of(settings)
    check_two_seats(game, "tournament")
    members = pool_of(settings.pool, game, least=2)
    check_players(game, (each.player for each in members), "method=exact" if settings.method == "exact" else None)
    settings = replace(settings, pool=stored_pool(settings.pool, members, game.stored_player), **game.stored())
    return Job(settings, f"{len(members)} personas, {game.title}", game, members)


def run(job: Job, session: Session) -> Fields:
    settings, game, players = job.settings, job.game, [each.player for each in job.members]
    session.note(*game.origin_notes(players))
    playable, seed = game.playable(players, session.watcher), None if settings.method == "exact" else settings.seed
    pairs, standings, matrix, errors = play_tournament(
        game, playable, job.members, settings.games, seed, session.workers(settings), session.reporter("Playing")
    )
    for pair in pairs:
        session.note(*game.unfinished_notes([pair["p1"], pair["p2"]], pair))
    names = [each["name"] for each in standings]
    margin = margins(matrix)
    mix, triples = equilibrium(margin), cycles(margin, errors)
    for each, weight, edge in zip(standings, mix.tolist(), (margin @ mix).tolist(), strict=True):
        each |= {"equilibrium": weight, "vs_equilibrium": 0.5 + edge}
    columns = {"method": settings.method} | stated_columns(game, seed)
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
    result: Fields = {"standings": standings, "matrix": matrix, "method": settings.method, "games": games, "seed": seed}
    result |= {"names": names, "equilibrium": dict(zip(names, mix.tolist(), strict=True))}
    result |= {"cycles": [[names[place] for place in triple] for triple in triples]}
    beaten = dict(zip(names, sure_wins(margin, errors).sum(axis=1), strict=True))
    result["beats_all"] = next((name for name in names if beaten[name] == len(names) - 1), None)
    result |= {"unfinished": sum(pair["unfinished"] for pair in pairs) / len(pairs)} | game.fields()

    from evolve.output.figures import heat_map

    with session.drawing():
        heat_map(session.run.folder / "matrix.png", names, matrix, mix.tolist(), game_line(result))
    return result | {"heat_map": str(session.run.folder / "matrix.png")}


def show(result: Fields) -> Iterator[Any]:
    how = f"{result['games']:,} games a pair, seed {result['seed']}" if result["games"] else "exact"
    yield heading(f"Standings over both seats: {how}")
    yield game_line(result)
    standings = result["standings"]
    columns = ["rank", "persona", "win share"]
    rows = [[each["rank"], each["name"], with_interval(each, "win_share")] for each in standings]
    if len(standings) <= _MOST_SHOWN:
        columns += ["#", *(f"vs {place + 1}" for place in range(len(standings)))]
        for place, (row, shares) in enumerate(zip(rows, result["matrix"], strict=True), 1):
            row += [place, *("" if share is None else f"{100 * share:.1f}" for share in shares)]
    yield table(columns, rows, left=2)
    yield from dice_lines(result, standings)
    yield from shared_ranks(standings, result["method"] == "exact")
    if "equilibrium" in result:  # a resumed sweep may hold a job that an earlier release finished
        yield from equilibrium_sentences(result)
    yield f"CSVs and heat map: {short_path(Path(result['output_dir']))}"


COMMAND = Command(Settings, Fields, check, run, show, implied_options=game_options, file_groups=FILE_GROUPS)
