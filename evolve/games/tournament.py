"""Everyone against everyone, over both seats."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.farkle.personas.scripted import Scripted
from engine.farkle.rules import Setup
from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.files.persona_file import Player
from evolve.games.farkle_summary import Summary, match_pairing, sampled_summary, share_of
from evolve.matches.exact import exact_matches
from evolve.matches.playing import play_pairings
from evolve.output.terminal import estimate_fields
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

_GAMES, _CLASS_GAMES = 100_000, 1000


class Tournament(NamedTuple):
    pairs: list[Summary]
    standings: list[dict[str, Any]]  # best first
    matrix: list[list[float | None]]  # each row's win share against each column, in the order of the standings


def default_games(players: Sequence[Player]) -> int:
    return _CLASS_GAMES if any(isinstance(each.persona, Scripted) for each in players) else _GAMES


def play_tournament(
    setup: Setup,
    members: Sequence[Member],
    games: int | None,
    seed: int,
    exact: bool,
    hire: Callable[[bool], Workers],
    progress: Callable[[float], None],
) -> Tournament:
    """Each pair has a seed of its own, with which `match seats=swap` repeats it."""
    players, pairs = [each.player for each in members], list(itertools.combinations(range(len(members)), 2))
    seeds = [None if exact else stream(seed, "pair", one, two) % 10**12 for one, two in pairs]
    if exact:
        summaries = exact_matches(setup, players, pairs, hire, progress)
    else:
        pairings = [
            match_pairing(setup, players[one].persona, players[two].persona, True, own or 0)
            for (one, two), own in zip(pairs, seeds, strict=True)
        ]
        counts = [games or default_games([players[one], players[two]]) for one, two in pairs]
        summaries = list(map(sampled_summary, play_pairings(pairings, counts, hire, progress).tallies))

    shares: list[dict[int, Estimate]] = [{} for _ in members]
    rows = []
    for (one, two), summary, own in zip(pairs, summaries, seeds, strict=True):
        shares[one][two], shares[two][one] = share_of(summary, 0), share_of(summary, 1)
        rows.append({"p1": players[one].name, "p2": players[two].name, **summary, "pair_seed": own})
    means = [weighted_mean(list(row.values()), [members[other].weight for other in row]) for row in shares]
    order = sorted(range(len(members)), key=lambda index: -means[index].value)
    standings = [
        {
            "rank": rank,
            "name": players[index].name,
            **estimate_fields("win_share", means[index]),
            "weight": members[index].weight,
        }
        for rank, index in enumerate(order, 1)
    ]
    matrix = [[None if row == column else shares[row][column].value for column in order] for row in order]
    return Tournament(rows, standings, matrix)
