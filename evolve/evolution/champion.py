"""The champion's result on games that had no part in choosing it, and its files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.settings import Job
from evolve.files.persona_file import Entrant, player_from
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.matches import exact_match
from evolve.games.pool_play import PoolPlay
from evolve.matches.scheduler import Match, Playable, play
from evolve.output.terminal import estimate_fields
from evolve.runs.session import Result, Session
from evolve.runs.version import code_version
from evolve.settings.dice import holding
from evolve.settings.shipped import CONF

CHAMPION_FILE = "champion.yaml"
_RICHEST = "master"  # a genome, and a built-in persona
_RICHER_PART = 10  # where it is simulated, it plays this many times fewer games than the champion


def strategy_file(generation: int, rank: int) -> str:
    return f"best/generation-{generation:04}_rank-{rank}.yaml"


def evolved_text(job: Job, player: Entrant, **facts: Any) -> str:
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
        **job.arena.fields(),
    }
    return job.arena.file_text(replace(player, origin=origin))


def _exact_shares(job: Job, game: Playable, matches: Sequence[Match], session: Session) -> dict[int, float]:
    """The champion's share in each match that exact methods cover."""
    if not job.arena.has_exact_methods:
        return {}
    covered = {
        at: exact_match(*match.players) for at, match in enumerate(matches) if not job.arena.is_slow(match.players[1])
    }
    try:
        job.arena.check_players((), "an exact win share")
        progress = session.reporter("Working out its exact win share")
        tallies = play(game, list(covered.values()), session.workers(job.settings), progress)
    except UserError as error:
        session.note(f"The champion has no exact win share. {error}")
        return {}
    return {at: tally.exact["p1_share"] for at, tally in zip(covered, tallies, strict=True)}


def richer_genome(job: Job, measured: Result, session: Session) -> Result | None:
    """What the richest genome's built-in persona wins against the same pool. That genome reaches at least this."""
    settings, arena = job.settings, job.arena
    if not arena.takes_genomes or settings.chooses_dice or settings.pool.self_play or job.genome.name == _RICHEST:
        return None
    data = read_yaml(CONF / "common" / "personas.yaml")["personas"][_RICHEST]
    player = holding(player_from(data, _RICHEST), settings.dice_of("p1_dice"))
    players, known = [each.player for each in job.pool], measured["exact_win_share"]
    is_exact = known is not None and arena.is_exact("auto", None, players)
    games = min(job.games_against(each, (settings.fresh_games or 0) // _RICHER_PART) for each in players)
    game, seed = arena.game(players, session.watcher), stream(settings.fixed_seed, "richer")
    against = PoolPlay(arena, game, job.pool, is_exact, seed, max(games, 2), session.workers(settings))
    try:
        (share,) = against.shares([player], session.reporter(f"Playing {_RICHEST}"))
    except UserError:  # it banks too seldom under these rules for exact odds
        return None
    own = [known] * 3 if is_exact else [measured[f"win_share{end}"] for end in ("", "_low", "_high")]
    gain = share.value - own[0], share.low - own[2], share.high - own[1]
    return {"genome": _RICHEST} | estimate_fields("win_share", share) | estimate_fields("gain", gain)


def measure(job: Job, champion: Entrant, session: Session) -> Result:
    """Play the champion against its pool and the held-out opponents."""
    settings, arena, pool, members = job.settings, job.arena, job.pool, [*job.pool, *job.holdout]
    game, games = arena.game((each.player for each in members), session.watcher), settings.fresh_games or 0
    seeds = [stream(settings.fixed_seed, "fresh", index) % 10**12 for index in range(len(members))]
    matches = [
        arena.probed(game, arena.match(champion, player, seed, job.games_against(player, games)))
        for (player, _), seed in zip(members, seeds, strict=True)
    ]
    tallies = play(game, matches, session.workers(settings), session.reporter("Playing fresh games"))
    sampled = [tally.read("p1_share") for tally in tallies]
    exact = _exact_shares(job, game, matches, session)

    opponents, about = [], arena.player_columns([each.player for each in members])
    for index, ((player, weight), tally) in enumerate(zip(members, tallies, strict=True)):
        session.note(*arena.unfinished_notes(["The champion", player.name], arena.summary(tally)))
        row: Result = {"name": player.name, "role": "pool" if index < len(pool) else "holdout", "weight": weight}
        row |= estimate_fields("win_share", sampled[index]) | {"exact_win_share": exact.get(index)}
        row |= {"games": tally.games, "unfinished": arena.unfinished(tally), "match_seed": seeds[index]}
        opponents.append(row | about[index])

    result: Result = {}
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
