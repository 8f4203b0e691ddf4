"""One player's genes against a pool, as `explain` and the lab measure them."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.explaining import Subject, subject_of
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.game import Game, Method, check_players, is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import GameSettings, game_of, pool_of
from evolve.matches.paired import Joint
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Games, Recorded
from evolve.settings.pool import Member, PoolSettings, pool_title, stored_pool
from evolve.stats.differences import differences, points
from evolve.stats.profiles import Explanation, flat_text, gene_sentences

_USUAL_GAMES, _HALVINGS, _MOST_NAMED = 50_000, 7, 6


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded):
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
    game: Game
    player: Player[Any]
    subject: Subject
    pool: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game = game_of(settings)
    if settings.persona == "custom" and "custom" not in game.named:
        raise UserError(f"persona: name an evolved bot of {game.title}, as in persona=champion.yaml")
    player, pool = game.player(settings.persona, "persona"), pool_of(settings.pool, game)
    subject = subject_of(player, settings.ranges, game)
    everyone = [player, *(each.player for each in pool)]
    check_players(game, everyone, "method=exact" if settings.method == "exact" else None)
    against = pool_title(settings.pool, pool)
    settings = replace(
        settings,
        persona=game.stored_player(player),
        pool=stored_pool(settings.pool, pool, game.stored_player),
        **game.stored(),
    )
    title = f"{player.name} vs {against}, {game.title}"
    return Job(settings, title, game, player, subject, pool)


def _rounded(job: Job, explanation: Explanation, genes: list[Fields], against: PoolPlay) -> tuple[Fields, Player[Any]]:
    """Find the roundest genes and the player that has them. A simulated loss is measured on fresh dice."""
    both = [explanation.own, explanation.roundest(genes)]
    players, shares = list(map(job.subject.player, both)), [explanation.known[each] for each in both]
    joints: list[Joint] = []
    if not against.exact:
        fresh = replace(against, seeds=match_seeds(stream(job.settings.fixed_seed, "fresh"), job.pool))
        rows, joints = fresh.paired(players)
        shares = [weighted_mean(row, against.weights) for row in rows]
    (loss,) = differences(["own", "rounded"], [each.value for each in shares], joints, against.weights)
    return {
        "genes": explanation.space.named(both[1]),
        **estimate_fields("win_share", shares[1]),
        **estimate_fields("loss", [loss["difference"], loss["low"], loss["high"]]),
    }, players[1]


def _rounding_sentence(genes: list[Fields], rounded: Fields) -> str:
    if all(gene["value"] == rounded["genes"][gene["name"]] for gene in genes):
        return "No rounder genes were found that lose less than the tolerance."
    values = ", ".join(f"{name} {value}" for name, value in rounded["genes"].items())
    values = values if len(genes) <= _MOST_NAMED else "in the table"
    effect = f"{'lose' if rounded['loss'] >= 0 else 'gain'} {100 * abs(rounded['loss']):.3f} points"
    half = (rounded["loss_high"] - rounded["loss_low"]) / 2
    return (
        f"The roundest genes found are {values}; they {effect}{f' (± {points(half)}, on fresh dice)' if half else ''}."
    )


def explained(job: Job, session: Session) -> tuple[Fields, Player[Any]]:
    """Return the result of `explain`, and the player with the roundest genes. It writes no file."""
    settings, game, opponents = job.settings, job.game, [each.player for each in job.pool]
    session.note(*game.origin_notes([job.player, *opponents]))
    exact = is_exact(game, settings.method, settings.games, [job.player, *opponents])
    playable, seeds = game.playable(opponents, session.watcher), match_seeds(settings.fixed_seed, job.pool)
    workers = session.workers(settings)
    against = PoolPlay(game, playable, job.pool, workers, None if exact else seeds, settings.games, _USUAL_GAMES)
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
    result: Fields = {
        "persona": job.player.name,
        "description": game.describe(job.player),
        **game.player_columns([job.player])[0],
        **estimate_fields("win_share", share),
        "genes": genes,
        "profiles": profiles,
        "map": pair,
        "rounded": rounded,
        "tolerance": settings.tolerance,
        "method": method,
        "games": max(len(match.games) for match in against.matches(job.player)) or None,
        "seed": seed,
        **game.fields(),
    }
    result["sentences"] = [*gene_sentences(result, settings.tolerance), _rounding_sentence(genes, rounded)]
    return result, roundest


def gene_cells(gene: Fields) -> list[Any]:
    whole, importance = f"{gene['range_low']} to {gene['range_high']}", points(gene["importance"])
    return [gene["name"], gene["value"], whole, importance, flat_text(gene), gene["best"], gene["rounded"]]
