"""One player's genes against a pool, as `explain` and the lab measure them."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.explaining import Subject, subject_of
from evolve.files import schema
from evolve.files.persona_file import Entrant
from evolve.games.game import Arena, Method
from evolve.games.pool_play import PoolPlay
from evolve.games.registry import ArenaSettings, arena_of, pool_of
from evolve.output.terminal import estimate_fields
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Games
from evolve.settings.pool import Member, PoolSettings, pool_title, stored_pool
from evolve.stats.differences import differences, points
from evolve.stats.profiles import Explanation, flat_text, gene_sentences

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
    everyone = [player, *(each.player for each in pool)]
    arena.check_players(everyone, "method=exact" if settings.method == "exact" else None)
    against = pool_title(settings.pool, pool)
    settings = replace(
        settings,
        persona=arena.stored_player(player),
        pool=stored_pool(settings.pool, pool, arena.stored_player),
        **arena.stored(),
    )
    title = f"{player.name} vs {against}, {arena.title}"
    return Job(settings, title, arena, player, subject, pool)


def _rounded(job: Job, explanation: Explanation, genes: list[Result], against: PoolPlay) -> tuple[Result, Entrant]:
    """Find the roundest genes and the player that has them. A simulated loss is measured on fresh dice."""
    both = [explanation.own, explanation.roundest(genes)]
    players, shares = list(map(job.subject.player, both)), [explanation.known[each] for each in both]
    joints = [] if against.exact else replace(against, seed=stream(against.seed, "fresh")).paired(players)
    if joints:
        shares = [weighted_mean(row, against.weights) for row in zip(*(each.shares for each in joints), strict=True)]
    (loss,) = differences(["own", "rounded"], [each.value for each in shares], joints, against.weights)
    return {
        "genes": explanation.space.named(both[1]),
        **estimate_fields("win_share", shares[1]),
        **estimate_fields("loss", [loss["difference"], loss["low"], loss["high"]]),
    }, players[1]


def _rounding_sentence(genes: list[Result], rounded: Result) -> str:
    if all(gene["value"] == rounded["genes"][gene["name"]] for gene in genes):
        return "No rounder genes were found that lose less than the tolerance."
    values = ", ".join(f"{name} {value}" for name, value in rounded["genes"].items())
    values = values if len(genes) <= _MOST_NAMED else "in the table"
    effect = f"{'lose' if rounded['loss'] >= 0 else 'gain'} {100 * abs(rounded['loss']):.3f} points"
    half = (rounded["loss_high"] - rounded["loss_low"]) / 2
    return (
        f"The roundest genes found are {values}; they {effect}{f' (± {points(half)}, on fresh dice)' if half else ''}."
    )


def explained(job: Job, session: Session) -> tuple[Result, Entrant]:
    """Return the result of `explain`, and the player with the roundest genes. It writes no file."""
    settings, arena, opponents = job.settings, job.arena, [each.player for each in job.pool]
    session.note(*arena.origin_notes([job.player, *opponents]))
    game = arena.game(opponents, session.watcher)
    exact = arena.is_exact(settings.method, settings.games, [job.player, *opponents])
    workers = session.workers(settings)
    against = PoolPlay(arena, game, job.pool, exact, settings.fixed_seed, settings.games, workers, _USUAL_GAMES)
    explanation = job.subject.explanation(against, settings.tolerance, session.reporter)
    genes, profiles = explanation.profiles(settings.points, _HALVINGS)
    pair = explanation.pair_map(genes, settings.map_points)
    rounded, roundest = _rounded(job, explanation, genes, against)
    genes = [gene | {"rounded": rounded["genes"][gene["name"]]} for gene in genes]
    share = explanation.known[explanation.own]
    session.note(*against.notes())
    if (noise := (share.high - share.low) / 2) > settings.tolerance:
        session.note(
            f"A win share is known to ±{points(noise)} points, which is more than the tolerance, so the flat ranges "
            "and the gains are rough. Raise games or tolerance."
        )

    method, seed = ("exact", None) if exact else ("simulate", settings.seed)
    result: Result = {
        "persona": job.player.name,
        "description": arena.describe(job.player),
        **arena.player_columns([job.player])[0],
        **estimate_fields("win_share", share),
        "genes": genes,
        "profiles": profiles,
        "map": pair,
        "rounded": rounded,
        "tolerance": settings.tolerance,
        "method": method,
        "games": max(len(match.games) for match in against.matches(job.player)) or None,
        "seed": seed,
        **arena.fields(),
    }
    result["sentences"] = [*gene_sentences(result, settings.tolerance), _rounding_sentence(genes, rounded)]
    return result, roundest


def gene_cells(gene: Result) -> list[Any]:
    whole, importance = f"{gene['range_low']} to {gene['range_high']}", points(gene["importance"])
    return [gene["name"], gene["value"], whole, importance, flat_text(gene), gene["best"], gene["rounded"]]
