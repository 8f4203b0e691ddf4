"""The champion's result on games that had no part in choosing it, and its files."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.statistics import weighted_mean
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player, player_from
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.game import FarkleGame
from evolve.games.game import Exact, is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.runs.version import code_version
from evolve.settings.dice import holding
from evolve.settings.shipped import CONF

CHAMPION_FILE = "champion.yaml"
_RICHEST = "master"  # a genome, and a built-in persona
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
        **job.game.fields(),
    }
    return job.game.player_text(replace(player, origin=origin))


def _exact_shares(job: Job, against: PoolPlay, champion: Player[Any], session: Session) -> dict[int, float]:
    """The champion's share against each opponent that exact methods cover."""
    if not isinstance(job.game, Exact):
        return {}
    covered = {at: each for at, each in enumerate(against.pool) if not job.game.is_slow(each.player)}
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


def richer_genome(job: Job, measured: Fields, session: Session) -> Fields | None:
    """What the richest genome's built-in persona wins against the same pool. That genome reaches at least this."""
    settings, game, known = job.settings, job.game, measured["exact_win_share"]
    if not isinstance(game, FarkleGame) or settings.chooses_dice or settings.pool.self_play:
        return None
    if job.genome.name == _RICHEST:
        return None
    data = read_yaml(CONF / "common" / "personas.yaml")["personas"][_RICHEST]
    player = holding(player_from(data, _RICHEST), settings.dice_of("p1_dice"))
    exact = known is not None and is_exact(game, "auto", None, (each.player for each in job.pool))
    seeds = None if exact else match_seeds(settings.fixed_seed, job.pool, "richer")
    against = job.against(job.pool, session, seeds, max((settings.fresh_games or 0) // _RICHER_PART, 2))
    try:
        (share,) = against.shares([player], session.reporter(f"Playing {_RICHEST}"))
    except UserError:  # it banks too seldom under these rules for exact odds
        return None
    own = [known] * 3 if exact else [measured[f"win_share{end}"] for end in ("", "_low", "_high")]
    gain = share.value - own[0], share.low - own[2], share.high - own[1]
    return {"genome": _RICHEST} | estimate_fields("win_share", share) | estimate_fields("gain", gain)


def measure(job: Job, champion: Player[Any], session: Session) -> Fields:
    """Play the champion against its pool and the held-out opponents."""
    settings, game, pool, members = job.settings, job.game, job.pool, [*job.pool, *job.holdout]
    against = job.against(
        members, session, seeds := match_seeds(settings.fixed_seed, members, "fresh"), settings.fresh_games
    )
    (tallies,) = against.tallies([champion], session.reporter("Playing fresh games"))
    sampled = [tally.read("p1_share") for tally in tallies]
    exact = _exact_shares(job, against, champion, session)

    opponents, about = [], game.player_columns([each.player for each in members])
    for index, ((player, weight), tally) in enumerate(zip(members, tallies, strict=True)):
        session.note(*game.unfinished_notes(["The champion", player.name], game.summary(tally)))
        row: Fields = {"name": player.name, "role": "pool" if index < len(pool) else "holdout", "weight": weight}
        row |= estimate_fields("win_share", sampled[index]) | {"exact_win_share": exact.get(index)}
        row |= {"games": tally.games, "unfinished": tally.read("infinite").value, "match_seed": seeds[index]}
        opponents.append(row | about[index])

    result: Fields = {}
    for prefix, places in (("", range(len(pool))), ("holdout_", range(len(pool), len(members)))):
        if places:
            weights, shares = ([members[at].weight for at in places], [exact.get(at, np.nan) for at in places])
            result |= estimate_fields(f"{prefix}win_share", weighted_mean([sampled[at] for at in places], weights))
            result[f"{prefix}exact_win_share"] = (
                None if np.isnan(shares).any() else float(np.average(shares, weights=weights))
            )
    return result | {
        "worst_win_share": min(share.value for share in sampled[: len(pool)]) if pool else None,
        "opponents": opponents,
    }
