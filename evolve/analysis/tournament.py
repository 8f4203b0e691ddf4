"""Everyone against everyone, over both seats."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.random import stream
from engine.statistics import Estimate, Z, weighted_mean
from evolve.games.game import Game
from evolve.matches.scheduler import Playable, Progress, exact_match, play
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member
from evolve.stats.differences import ranks
from evolve.stats.equilibrium import TIE, settled_errors


class Tournament(NamedTuple):
    pairs: list[Fields]
    standings: list[dict[str, Any]]  # best first
    matrix: list[list[float | None]]  # each row's win share against each column, in the order of the standings
    errors: list[list[float]]  # the standard errors of those


def _ranks(means: Sequence[float], errors: list[list[float]], weights: Sequence[float]) -> list[int]:
    """Rank by mean share, best first. Two means share their own pair's games, whose luck widens the gap twice."""
    parts = np.array(errors) * weights / (sum(weights) - np.array(weights))[:, None]
    variances = np.square(parts).sum(axis=1)
    reach = settled_errors(len(means)) * np.sqrt(np.add.outer(variances, variances) + 2 * parts * parts.T)
    is_ahead = (np.subtract.outer(means, means) > reach + TIE).tolist()
    return ranks(len(means), lambda one, other: is_ahead[one][other])


def play_tournament(
    game: Game,
    playable: Playable,
    members: Sequence[Member],
    games: int | None,
    seed: int | None,
    workers: Workers,
    progress: Progress,
) -> Tournament:
    """Play every pair, exactly if there is no seed. Each gets a seed with which `match` or `duel` repeats it."""
    players, pairs = [each.player for each in members], list(itertools.combinations(range(len(members)), 2))
    seeds = [None if seed is None else stream(seed, "pair", *pair) % 10**12 for pair in pairs]
    matches = []
    for (one, two), own in zip(pairs, seeds, strict=True):
        progress(0.0)
        both = players[one], players[two]
        matches.append(exact_match(*both) if own is None else playable.probed(game.match(both, own, games)))

    shares: list[dict[int, Estimate]] = [{} for _ in members]
    rows = []
    for (one, two), tally, own in zip(pairs, play(playable, matches, workers, progress), seeds, strict=True):
        shares[one][two], shares[two][one] = tally.read("p1_share"), tally.read("p2_share")
        rows.append({"p1": players[one].name, "p2": players[two].name, **game.summary(tally), "pair_seed": own})
    means = [weighted_mean(list(row.values()), [members[other].weight for other in row]) for row in shares]
    order = sorted(range(len(members)), key=lambda index: -means[index].value)
    matrix = [[None if row == column else shares[row][column].value for column in order] for row in order]
    widths = [{other: share.high - share.low for other, share in row.items()} for row in shares]
    errors = [[widths[row].get(column, 0) / (2 * Z) for column in order] for row in order]
    found = _ranks([means[index].value for index in order], errors, [members[index].weight for index in order])
    about = game.player_columns(players)
    standings = [
        {
            "rank": rank,
            "name": players[index].name,
            **estimate_fields("win_share", means[index]),
            "weight": members[index].weight,
            **about[index],
        }
        for rank, index in zip(found, order, strict=True)
    ]
    return Tournament(rows, standings, matrix, errors)
