"""The champion's result on games that had no part in choosing it, and its files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.limits import MATCH_STEPS, check_covered
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.random import stream
from engine.statistics import weighted_mean
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player, persona_text
from evolve.games.farkle_summary import match_pairing, sampled_summary, unfinished_note
from evolve.matches.exact import exact_matches
from evolve.matches.playing import play_pairings
from evolve.output.terminal import estimate_fields
from evolve.runs.session import Result, Session
from evolve.runs.version import code_version
from evolve.settings.pool import Member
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


def _exact_shares(job: Job, players: Sequence[Player], session: Session) -> dict[int, float]:
    """Those of the first player against the others that exact methods cover."""
    pairs = [(0, index) for index, each in enumerate(players) if index and not isinstance(each.persona, Scripted)]
    try:
        check_covered(job.settings.rules, MATCH_STEPS)
        summaries = exact_matches(
            job.settings.setup,
            players,
            pairs,
            lambda small: session.workers(job.settings),
            lambda done: session.progress("Working out its exact win share", done),
        )
    except UserError as error:
        session.note(f"The champion has no exact win share. {str(error).partition('. ')[0]}.")
        return {}
    return {index: summary["p1_share"] for (_, index), summary in zip(pairs, summaries, strict=True)}


def measure(job: Job, persona: Persona, pool: Sequence[Member], holdout: Sequence[Member], session: Session) -> Result:
    settings, members = job.settings, [*pool, *holdout]
    seeds = [stream(settings.fixed_seed, "fresh", index) % 10**12 for index in range(len(members))]
    tallies = play_pairings(
        [
            match_pairing(settings.setup, persona, each.player.persona, True, seed)
            for each, seed in zip(members, seeds, strict=True)
        ],
        [job.games_against(each.player, settings.fresh_games) for each in members],
        lambda small: session.workers(settings),
        lambda done: session.progress("Playing fresh games", done),
    ).tallies
    exact = _exact_shares(job, [Player("the champion", persona), *(each.player for each in members)], session)

    opponents = []
    for index, ((player, weight), tally) in enumerate(zip(members, tallies, strict=True)):
        session.note(*unfinished_note(["The champion", player.name], sampled_summary(tally), settings.setup))
        row: Result = {"name": player.name, "role": "pool" if index < len(pool) else "holdout", "weight": weight}
        row |= estimate_fields("win_share", tally.share(0)) | {"exact_win_share": exact.get(index + 1)}
        opponents.append(row | {"games": tally.games, "unfinished": tally.unfinished.value, "match_seed": seeds[index]})

    result: Result = {}
    for prefix, places in (("", range(len(pool))), ("holdout_", range(len(pool), len(members)))):
        if places:
            weights, shares = ([members[at].weight for at in places], [exact.get(at + 1, np.nan) for at in places])
            result |= estimate_fields(
                f"{prefix}win_share", weighted_mean([tallies[at].share(0) for at in places], weights)
            )
            result[f"{prefix}exact_win_share"] = (
                None if np.isnan(shares).any() else float(np.average(shares, weights=weights))
            )
    return result | {
        "worst_win_share": min(tally.share(0).value for tally in tallies[: len(pool)]),
        "opponents": opponents,
    }
