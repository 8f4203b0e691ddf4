"""The champion's result on games that had no part in choosing it, and its files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.limits import MATCH_STEPS, check_covered
from engine.farkle.personas.base import Persona
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player, persona_text
from evolve.games.farkle import FarkleGame, exact_match, farkle_match, has_class
from evolve.games.farkle_summary import summarise, unfinished_note
from evolve.matches.scheduler import Match, play
from evolve.output.terminal import estimate_fields
from evolve.runs.session import Result, Session
from evolve.runs.version import code_version
from evolve.runtime.workers import Workers
from evolve.settings.rules import setup_fields

CHAMPION_FILE = "champion.yaml"


def strategy_file(generation: int, rank: int) -> str:
    return f"best/generation-{generation:04}_rank-{rank}.yaml"


def evolved_text(job: Job, persona: Persona, **facts: Any) -> str:
    """A persona file that says where it came from. It holds no run id, so equal runs write equal files."""
    settings = job.settings
    origin = {
        **facts,
        "genome": settings.genome.name,
        "algorithm": job.algorithm.name,
        "objective": settings.objective,
        "pool": {player.name: weight for player, weight in job.pool},
        "seed": settings.seed,
        "farkle_lab": code_version()["version"],
        **setup_fields(settings.setup),
    }
    return persona_text(Player("champion", persona, origin), settings.rules)


def _exact_shares(game: FarkleGame, matches: Sequence[Match], workers: Workers, session: Session) -> dict[int, float]:
    """The champion's share in each match that exact methods cover."""
    covered = {at: exact_match(*match.players) for at, match in enumerate(matches) if not has_class(match.players)}
    try:
        check_covered(game.setup.rules, MATCH_STEPS)
        tallies = play(game, list(covered.values()), workers, session.reporter("Working out its exact win share"))
    except UserError as error:
        session.note(f"The champion has no exact win share. {str(error).partition('. ')[0]}.")
        return {}
    return {at: tally.exact["p1_share"] for at, tally in zip(covered, tallies, strict=True)}


def measure(job: Job, champion: Player, session: Session) -> Result:
    """Play the champion against its pool and the held-out opponents."""
    settings, pool, members = job.settings, job.pool, [*job.pool, *job.holdout]
    game = FarkleGame(settings.setup, settings.root, (each.player for each in members), session.watcher)
    seeds = [stream(settings.fixed_seed, "fresh", index) % 10**12 for index in range(len(members))]
    matches = [
        game.probed(farkle_match(champion, player, True, seed, job.games_against(player, settings.fresh_games)))
        for (player, _), seed in zip(members, seeds, strict=True)
    ]
    tallies = play(game, matches, session.workers(settings), session.reporter("Playing fresh games"))
    sampled = [tally.read("p1_share") for tally in tallies]
    exact = _exact_shares(game, matches, session.workers(settings), session)

    opponents = []
    for index, ((player, weight), tally) in enumerate(zip(members, tallies, strict=True)):
        session.note(*unfinished_note(["The champion", player.name], summarise(tally, game.setup), settings.setup))
        row: Result = {"name": player.name, "role": "pool" if index < len(pool) else "holdout", "weight": weight}
        row |= estimate_fields("win_share", sampled[index]) | {"exact_win_share": exact.get(index)}
        opponents.append(
            row | {"games": tally.games, "unfinished": tally.read("infinite").value, "match_seed": seeds[index]}
        )

    result: Result = {}
    for prefix, places in (("", range(len(pool))), ("holdout_", range(len(pool), len(members)))):
        if places:
            weights, shares = ([members[at].weight for at in places], [exact.get(at, np.nan) for at in places])
            result |= estimate_fields(f"{prefix}win_share", weighted_mean([sampled[at] for at in places], weights))
            result[f"{prefix}exact_win_share"] = (
                None if np.isnan(shares).any() else float(np.average(shares, weights=weights))
            )
    return result | {
        "worst_win_share": min(share.value for share in sampled[: len(pool)]),
        "opponents": opponents,
    }
