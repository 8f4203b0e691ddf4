"""`farkle tournament`"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from engine.random import stream
from engine.statistics import Estimate, Z, weighted_mean
from evolve.analysis.table_tournament import play_tables
from evolve.analysis.tournament import SHARED_TABLES, Played, Standing, Tournament
from evolve.commands.pool_job import PoolJobSettings, last_columns
from evolve.files import schema
from evolve.files.write import short_path
from evolve.games.game import Game
from evolve.games.registry import FILE_GROUPS, game_of, game_options
from evolve.launch.command import Command
from evolve.matches.scheduler import exact_match, play
from evolve.output.terminal import heading, share_text, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.zero_sum import equilibrium
from evolve.settings.common import Config
from evolve.settings.pool import Member
from evolve.stats.differences import ranks_of_means, shared_ranks
from evolve.stats.equilibrium import cycles, margins, sure_wins

_MOST_SHOWN = 16  # columns of the matrix in the terminal


@dataclass(frozen=True, kw_only=True)
class Settings(PoolJobSettings):
    method: Literal["simulate", "exact"]


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    members: Sequence[Member]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings = replace(settings, **settings.shared_dice("a tournament"))
    game = game_of(settings)
    members = settings.pool_in(game, least=2)
    return Job(settings.checked(game, (), members), f"{len(members)} personas, {game.title}", game, members)


def _play_pairs(job: Job, seed: int | None, session: Session) -> tuple[list[Fields], list[dict[int, Estimate]]]:
    """Return a row for each pair, with a seed that repeats its match, and each member's share against each other."""
    settings, game, players = job.settings, job.game, [each.player for each in job.members]
    playable, workers = game.playable(players, session.watcher), session.workers(settings)
    pairs, progress = list(itertools.combinations(range(len(players)), 2)), session.reporter("Playing")
    seeds = [None if seed is None else stream(seed, "pair", *pair) % 10**12 for pair in pairs]
    matches = []
    for (one, two), own in zip(pairs, seeds, strict=True):
        progress(0.0)
        both = players[one], players[two]
        matches.append(exact_match(*both) if own is None else playable.probed(game.match(both, own, settings.games)))

    shares: list[dict[int, Estimate]] = [{} for _ in players]
    rows = []
    for (one, two), tally, own in zip(pairs, play(playable, matches, workers, progress), seeds, strict=True):
        shares[one][two], shares[two][one] = tally.read("p1_share"), tally.read("p2_share")
        rows.append({"p1": players[one].name, "p2": players[two].name, **game.summary(tally), "pair_seed": own})
        session.note(*game.unfinished_notes([players[one].name, players[two].name], rows[-1]))
    return rows, shares


def _in_pairs(job: Job, seed: int | None, session: Session) -> Played:
    members, (pairs, shares) = job.members, _play_pairs(job, seed, session)
    means = [weighted_mean(list(row.values()), [members[other].weight for other in row]) for row in shares]
    order = sorted(range(len(members)), key=lambda index: -means[index].value)
    cells = [[shares[row].get(column) for column in order] for row in order]
    matrix = [[share.value if share else None for share in row] for row in cells]
    errors = [[(share.high - share.low) / (2 * Z) if share else 0.0 for share in row] for row in cells]

    weights, means, margin = [members[x].weight for x in order], [means[x] for x in order], margins(matrix)
    ranks, mix = ranks_of_means([each.value for each in means], errors, weights), equilibrium(margin)
    unfinished = sum(pair["unfinished"] for pair in pairs) / len(pairs)
    return Played(order, means, ranks, matrix, errors, mix.tolist(), (0.5 + margin @ mix).tolist(), unfinished, pairs)


def run(job: Job, session: Session) -> Tournament:
    settings, _, game, members = job
    seed, players = None if settings.method == "exact" else settings.seed, [each.player for each in members]
    session.note(*game.origin_notes(players))
    if game.seats == 2:
        played = _in_pairs(job, seed, session)
    else:
        played = play_tables(game, members, settings.games, settings.fixed_seed, session.workers(settings), session)
    names, about = [players[index].name for index in played.order], game.player_columns(players)
    margin = margins(played.matrix)
    beaten = sure_wins(margin, played.errors).sum(axis=1)
    return Tournament(
        standings=[
            Standing(
                rank=played.ranks[place],
                name=names[place],
                win_share=played.means[place],
                weight=members[index].weight,
                equilibrium=played.mix[place],
                vs_equilibrium=played.against_mix[place],
                **about[index],
            )
            for place, index in enumerate(played.order)
        ],
        matrix=played.matrix,
        table_count=len(played.tables) if played.tables else None,
        names=names,
        equilibrium=dict(zip(names, played.mix, strict=True)),
        cycles=[[names[place] for place in triple] for triple in cycles(margin, played.errors)],
        beats_all=names[beaten.argmax()] if beaten.max() == len(names) - 1 else None,
        unfinished=played.unfinished,
        pairs=played.pairs,
        tables=played.tables,
        method=settings.method,
        games=max(pair["games"] or 0 for pair in played.pairs) or None,
        seed=seed,
        game=game.stated(),
    )


def csv_files(job: Job, result: Tournament) -> dict[str, list[Fields]]:
    """The rows of each CSV that has any, by its name."""
    names, last = [each.name for each in result.standings], last_columns(job.game, result)
    shares = {name: dict(zip(names, row, strict=True)) for name, row in zip(names, result.matrix, strict=True)}
    files: dict[str, list[Fields]] = {
        "standings.csv": [each.as_json() for each in result.standings],
        "pairs.csv": result.pairs or [],
        "tables.csv": result.tables or [],
        "matrix.csv": [{"name": name} | {f"vs {other}": shares[name][other] for other in names} for name in names],
        "cycles.csv": [
            {"a": a, "b": b, "c": c, "a_vs_b": shares[a][b], "b_vs_c": shares[b][c], "c_vs_a": shares[c][a]}
            for a, b, c in result.cycles or ()
        ],
    }
    return {name: [row | last for row in rows] for name, rows in files.items() if rows}


def save(job: Job, result: Tournament, session: Session) -> Tournament:
    for name, rows in csv_files(job, result).items():
        session.run.write_csv(name, rows)
    mix, path = result.equilibrium or {}, session.run.folder / "matrix.png"
    session.run.record.metrics = (
        {f"win_share/{each.name}": each.win_share.value for each in result.standings}
        | {f"equilibrium/{name}": weight for name, weight in mix.items()}
        | {"cycles": len(result.cycles or ())}
    )

    from evolve.plots.answers import heat_map

    with session.drawing():
        heat_map(path, list(mix), result.matrix, list(mix.values()), result.game.line)
    return replace(result, pairs=None, tables=None, heat_map=path)


def show(result: Tournament) -> Iterator[Any]:
    seats = f"at {result.table_count:,} tables, over all seats" if result.table_count else "over both seats"
    yield heading(f"Standings {seats}: {result.how('a pair')}")
    yield result.game.line
    standings, columns = result.standings, ["rank", "persona", "win share"]
    rows = [[each.rank, each.name, share_text(each.win_share)] for each in standings]
    if len(standings) <= _MOST_SHOWN:
        columns += ["#", *(f"vs {place + 1}" for place in range(len(standings)))]
        for place, (row, shares) in enumerate(zip(rows, result.matrix, strict=True), 1):
            row += [place, *("" if share is None else f"{100 * share:.1f}" for share in shares)]
    yield table(columns, rows, left=2)
    if result.table_count and len(standings) <= _MOST_SHOWN:
        yield SHARED_TABLES
    yield from result.dice_lines(standings)
    yield from shared_ranks([each.rank for each in standings], result.exact)
    yield from result.equilibrium_sentences
    yield f"CSVs and heat map: {short_path(result.output_dir)}"


COMMAND = Command(Settings, Tournament, check, run, show, save, implied_options=game_options, file_groups=FILE_GROUPS)
