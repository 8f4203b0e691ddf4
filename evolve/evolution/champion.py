"""The champion's result on games that had no part in choosing it, and its files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.farkle.personas.classic import Custom
from engine.statistics import Estimate, weighted_mean
from evolve.evolution.explaining import TRIES, subject_of
from evolve.evolution.results import Matchup, Richer, Simplified
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player, player_from
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.matches import has_class
from evolve.games.game import Exact, Solvable, is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.runs.session import Session
from evolve.runs.version import code_version
from evolve.settings.dice import holding
from evolve.settings.shipped import CONF

CHAMPION_FILE = "champion.yaml"
_RICHEST = "master"  # a genome, and a built-in persona
_MOMENT = 1_000_000  # microseconds, by the estimate of the work
_RICHER_PART = 10  # where it is simulated, it plays this many times fewer games than the champion


def strategy_file(generation: int, rank: int) -> str:
    return f"best/generation-{generation:04}_rank-{rank}.yaml"


def evolved_text(job: Job, player: Player[Any], **facts: Any) -> str:
    """A player's file that says where it came from. It holds no run id, so equal runs write equal files."""
    settings = job.settings
    origin = {
        **facts,
        "genome": job.genome.name,
        "algorithm": job.algorithm.name,
        "objective": settings.objective,
        "pool": "self" if settings.pool.self_play else {other.name: weight for other, weight in job.pool},
        "seed": settings.seed,
        "farkle_lab": code_version()["version"],
        **job.genome.origin(player),
        **job.game.origin(),
    }
    return job.game.player_text(replace(player, origin=origin))


def _exact_shares(job: Job, against: PoolPlay, champion: Player[Any], session: Session) -> dict[int, float]:
    """The champion's share against each opponent that exact methods cover."""
    if not isinstance(job.game, Exact) or job.game.seats > 2:
        return {}
    game, is_asked = job.game, job.settings.fitness == "exact"
    covered = {at: each for at, each in enumerate(against.pool) if not game.is_slow(each.player)}
    covered = {at: each for at, each in covered.items() if is_asked or not has_class([each.player])}
    if isinstance(game, Solvable) and not is_asked:  # it may have any number of positions
        covered = {at: each for at, each in covered.items() if is_exact(game, "auto", None, [each.player])}
    try:
        job.game.check_exact(())
        exactly = replace(against, pool=[*covered.values()], seeds=None)
        rows = (
            exactly.against_each([champion], session.reporter("Working out its exact win share")) if covered else [[]]
        )
    except UserError as error:
        session.note(f"The champion has no exact win share. {error}")
        return {}
    return {at: share.value for at, share in zip(covered, rows[0], strict=True)}


def simplified(job: Job, champion: Player[Any], known: float | None, session: Session) -> Simplified | None:
    """Simplify a classic champion as the report does, where that is exact and takes only a moment."""
    game, is_plain = job.game, job.search == "pool" and job.settings.objective == "mean"
    if not (is_plain and known is not None and isinstance(champion.persona, Custom)):
        return None
    if not is_exact(game, "auto", None, (each.player for each in job.pool)):
        return None
    subject, against = subject_of(champion, {}, game), job.against(job.pool, session, None, only_results=True)
    if TRIES * len(subject.own) * sum(map(against.playable.work, against.matches(champion))) > _MOMENT:
        return None
    try:
        player, loss = subject.simplest([against], [known])
    except UserError:  # a rounder one banks too seldom for exact odds
        return None
    description = game.describe(player)
    return Simplified(description=description, loss=loss) if description != game.describe(champion) else None


def richer_genome(job: Job, share: Estimate, known: float | None, session: Session) -> Richer | None:
    """`share` is the champion's against the pool, and `known` its exact one."""
    settings, game = job.settings, job.game
    if not isinstance(game, FarkleGame) or job.search in ("dice", "self-play") or job.genome.name == _RICHEST:
        return None
    data = read_yaml(CONF / "common" / "personas.yaml")["personas"][_RICHEST]
    player = holding(player_from(data, _RICHEST), settings.dice_of("p1_dice"))
    exact = known is not None and is_exact(game, "auto", None, (each.player for each in job.pool))
    seeds = None if exact else match_seeds(settings.fixed_seed, job.pool, "richer")
    against = job.against(job.pool, session, seeds, max((settings.fresh_games or 0) // _RICHER_PART, 2))
    try:
        (richer,) = against.shares([player], session.reporter(f"Playing {_RICHEST}"))
    except UserError:  # it banks too seldom under these rules for exact odds
        return None
    own = Estimate.known(known) if exact and known is not None else share
    gain = Estimate(richer.value - own.value, richer.low - own.high, richer.high - own.low)
    return Richer(genome=_RICHEST, win_share=richer, gain=gain)


def play_matchups(job: Job, champion: Player[Any], session: Session) -> list[Matchup]:
    """Play the champion against its pool and the held-out opponents."""
    settings, game, members = job.settings, job.game, [*job.pool, *job.holdout]
    seeds = match_seeds(settings.fixed_seed, members, "fresh")
    against = replace(job.against(members, session, seeds, settings.fresh_games), apart=[x.player for x in job.holdout])
    (tallies,) = against.tallies([champion], session.reporter("Playing fresh games"))
    exact, repeating, matchups = _exact_shares(job, against, champion, session), against.match_seeds, []
    for index, ((player, weight), tally) in enumerate(zip(members, tallies, strict=True)):
        session.note(*game.unfinished_notes(["The champion", player.name], game.summary(tally)))
        matchups.append(
            Matchup(
                name=player.name,
                role="pool" if index < len(job.pool) else "holdout",
                weight=weight,
                win_share=tally.read("p1_share"),
                exact_win_share=exact.get(index),
                games=tally.games,
                unfinished=tally.read("infinite").value,
                match_seed=repeating[index],
            )
        )
    return matchups


def overall(matchups: Sequence[Matchup]) -> tuple[Estimate, float | None]:
    """The weighted win share, and the exact one if all of these have one."""
    weights = [each.weight for each in matchups]
    known = [each.exact_win_share for each in matchups if each.exact_win_share is not None]
    exact = float(np.average(known, weights=weights)) if len(known) == len(matchups) else None
    if exact is not None and all(each.win_share.exact for each in matchups):
        return Estimate.known(exact), exact
    return weighted_mean([each.win_share for each in matchups], weights), exact
