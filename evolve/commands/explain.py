"""`farkle explain`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.analysis.differences import differences, points
from evolve.analysis.profiles import Explanation, flat_text, gene_sentences
from evolve.evolution.explaining import Subject, subject_of
from evolve.files import schema
from evolve.files.persona_file import Entrant
from evolve.files.write import short_path, write_text
from evolve.games.arena import Arena, Method
from evolve.games.arenas import FILE_GROUPS, ArenaSettings, arena_of, game_line, game_options, pool_of
from evolve.games.pool_play import PoolPlay
from evolve.output.terminal import estimate_fields, heading, table, with_interval
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Games
from evolve.settings.pool import Member, PoolSettings, stored_pool

__all__ = ["FILE_GROUPS", "Settings", "check", "implied_options", "run", "show"]
implied_options = game_options
_USUAL_GAMES, _HALVINGS, _MOST_NAMED = 50_000, 7, 6


@dataclass(frozen=True, kw_only=True)
class Settings(ArenaSettings):
    persona: Any
    pool: PoolSettings
    tolerance: Annotated[float, Range(0.000001, 0.5)]
    points: Annotated[int, Range(3, 1001)]
    map_points: Annotated[int, Range(2, 101)]
    ranges: dict[str, tuple[Any, ...]]
    method: Method
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    title: str
    arena: Arena
    player: Entrant
    subject: Subject
    pool: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    arena = arena_of(settings)
    if settings.persona == "custom" and "custom" not in arena.named:
        raise UserError(f"persona: name an evolved bot of {arena.title}, as in persona=champion.yaml")
    player, pool = arena.player(settings.persona, "persona"), pool_of(settings.pool, arena)
    subject = subject_of(player, settings.ranges, arena)
    arena.check_players((each.player for each in pool), "method=exact" if settings.method == "exact" else None)
    settings = replace(
        settings,
        persona=arena.stored_player(player),
        pool=stored_pool(settings.pool, pool, arena.stored_player),
        **arena.stored(),
    )
    title = f"{player.name} vs {settings.pool.name} pool, {arena.title}"
    return Job(settings, title, arena, player, subject, pool)


def _rounded(job: Job, explanation: Explanation, genes: list[Result], against: PoolPlay, session: Session) -> Result:
    """Find the roundest genes and write them as a persona. A simulated loss is measured on fresh dice."""
    both = [explanation.own, explanation.roundest(genes)]
    players, shares = list(map(job.subject.player, both)), [explanation.known[each] for each in both]
    joints = [] if against.exact else replace(against, seed=stream(against.seed, "fresh")).paired(players)
    if joints:
        shares = [weighted_mean(row, against.weights) for row in zip(*(each.shares for each in joints), strict=True)]
    (loss,) = differences(["own", "rounded"], [each.value for each in shares], joints, against.weights)
    path = write_text(session.run.folder / "rounded.yaml", job.arena.file_text(players[1]))
    return {
        "genes": explanation.space.named(both[1]),
        **estimate_fields("win_share", shares[1]),
        **estimate_fields("loss", [loss["difference"], loss["low"], loss["high"]]),
        "file": str(path),
    }


def _rounding_sentence(genes: list[Result], rounded: Result) -> str:
    if all(gene["value"] == rounded["genes"][gene["name"]] for gene in genes):
        return "No rounder genes lose less than the tolerance."
    values = ", ".join(f"{name} {value}" for name, value in rounded["genes"].items())
    values = values if len(genes) <= _MOST_NAMED else "in the table"
    effect = f"{'lose' if rounded['loss'] >= 0 else 'gain'} {100 * abs(rounded['loss']):.3f} points"
    half = (rounded["loss_high"] - rounded["loss_low"]) / 2
    return f"The roundest genes are {values}; they {effect}{f' (± {points(half)}, on fresh dice)' * bool(half)}."


def _cells(pair: Result) -> list[Result]:
    return [
        {pair["x"]: x, pair["y"]: y, "win_share": value}
        for y, row in zip(pair["y_values"], pair["win_share"], strict=True)
        for x, value in zip(pair["x_values"], row, strict=True)
    ]


def run(job: Job, session: Session) -> Result:
    settings, arena, opponents = job.settings, job.arena, [each.player for each in job.pool]
    session.note(*arena.origin_notes([job.player, *opponents]))
    game = arena.game(opponents, session.watcher)
    exact = arena.is_exact(settings.method, settings.games, opponents)
    workers = session.workers(settings)
    against = PoolPlay(arena, game, job.pool, exact, settings.fixed_seed, settings.games, workers, _USUAL_GAMES)
    explanation = job.subject.explanation(against, settings.tolerance, session.reporter)
    genes, profiles = explanation.profiles(settings.points, _HALVINGS)
    pair, rounded = (
        explanation.pair_map(genes, settings.map_points),
        _rounded(job, explanation, genes, against, session),
    )
    genes = [gene | {"rounded": rounded["genes"][gene["name"]]} for gene in genes]
    share = explanation.known[explanation.own]
    session.note(*against.notes())
    if (noise := (share.high - share.low) / 2) > settings.tolerance:
        session.note(
            f"A win share is known to ±{points(noise)} points, which is more than the tolerance, so the flat ranges "
            "and the gains are rough. Raise games or tolerance."
        )

    method, seed = ("exact", None) if exact else ("simulate", settings.seed)
    for name, rows in [("genes", genes), ("profiles", profiles), *([("map", _cells(pair))] if pair else [])]:
        session.run.write_csv(f"{name}.csv", (row | {"method": method} | arena.columns(seed) for row in rows))
    session.run.write_table("genes", list(genes))
    session.run.record.metrics = {"win_share": share.value, "rounding_loss": rounded["loss"]} | {
        f"{key}/{gene['name']}": gene[key] for gene in genes for key in ("importance", "flat_low", "flat_high")
    }
    result: Result = {
        "persona": job.player.name,
        "description": arena.describe(job.player),
        **estimate_fields("win_share", share),
        "genes": genes,
        "profiles": profiles,
        "map": pair,
        "rounded": rounded,
        "sentences": [*gene_sentences(genes, settings.tolerance), _rounding_sentence(genes, rounded)],
        "tolerance": settings.tolerance,
        "method": method,
        "games": max(len(match.games) for match in against.matches(job.player)) or None,
        "seed": seed,
        **arena.fields(),
    }

    from evolve.analysis.answer_plots import map_figure, profile_figures

    with session.drawing():
        profile_figures(session.run.folder / "profiles.png", {job.player.name: result})
        if pair:
            map_figure(session.run.folder / "map.png", result)
    return result


def _gene_row(gene: Result) -> list[Any]:
    whole, importance = f"{gene['range_low']} to {gene['range_high']}", points(gene["importance"])
    return [gene["name"], gene["value"], whole, importance, flat_text(gene), gene["best"], gene["rounded"]]


def show(result: Result) -> Iterator[Any]:
    how = f"{result['games']:,} games against each opponent, seed {result['seed']}" if result["games"] else "exact"
    yield heading(f"The genes of {result['persona']}: {how}")
    yield f"{game_line(result)}\n"
    yield f"{result['description']}\nIt wins {with_interval(result, 'win_share')} against the pool."
    yield table(
        ["gene", "value", "range", "importance (points)", "flat", "best", "rounded"],
        map(_gene_row, sorted(result["genes"], key=lambda gene: -gene["importance"])),
    )
    yield f"CSVs, figures and rounded.yaml: {short_path(Path(result['output_dir']))}\n"
    yield from result["sentences"]
