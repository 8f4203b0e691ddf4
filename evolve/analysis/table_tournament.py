"""A tournament at tables of more than two."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.random import stream
from evolve.analysis.tournament import Played
from evolve.games.companies import Companies
from evolve.games.game import Game
from evolve.games.summary import ALL_PLAYERS, seated_names
from evolve.matches.schedule import schedule
from evolve.matches.seated import play_seated
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.many_players import SymmetricGame
from evolve.settings.pool import Member
from evolve.stats.differences import ranks_by_variance
from evolve.stats.tables import mean_shares, meetings

_MOST_TABLES, _PROBED_TABLES = 1000, 10
_LEAST_DEALS = 2  # at a table, so that its luck can be measured


def play_tables(
    game: Game, members: Sequence[Member], games: int | None, seed: int, workers: Workers, session: Session
) -> Played:
    """Each pair of members sits together in about `games` games, or else in the game's usual number."""
    players, count, seats = [each.player for each in members], len(members), game.seats
    playable, progress = game.playable(players, session.watcher, "results"), session.reporter("Playing")
    together = min(seats * (seats - 1) / (count * (count - 1)), 1)  # the part of the tables that seats a given pair
    deals = (games or game.usual_games(players)) / together / seats
    tables = schedule(count, seats, min(int(deals / _LEAST_DEALS), _MOST_TABLES))
    seeds = [stream(seed, "table", number) % 10**12 for number in range(len(tables))]
    matches = []
    for table, own in zip(tables, seeds, strict=True):
        seated = [players[each] for each in table]
        size = math.ceil(round((games or game.usual_games(seated)) / together / len(tables), 6))
        matches.append(game.match(seated, own, max(size, _LEAST_DEALS * seats)))
    shortest = [each.on(range(_LEAST_DEALS)) for each in matches]
    if play_seated(playable, shortest[:: -(-len(tables) // _PROBED_TABLES)], workers, progress).unfinished.min() == 1:
        matches, games = shortest, seats
        session.note("None of the first games ended, so each table played only two deals.")
    played = play_seated(playable, matches, workers, progress)
    if unfinished := float(played.unfinished.mean()):
        session.note(f"{unfinished:.2%} of the games did not end{game.unfinished_rule}")

    means, covariances = mean_shares(np.array(tables), played, [each.weight for each in members])
    met, order = meetings(np.array(tables), played, count), sorted(range(count), key=lambda each: -means[each].value)
    ranked, variances = np.ix_(order, order), np.add.outer(*[covariances.diagonal()] * 2) - 2 * covariances
    seeking = session.reporter("Seeking the equilibrium")
    symmetric = SymmetricGame(count, seats, Companies(game, playable, players, seed, games, workers, seeking))
    mix = symmetric.equilibrium(order[:1])
    return Played(
        order=order,
        means=[means[each] for each in order],
        ranks=ranks_by_variance([means[x].value for x in order], variances[ranked]),
        matrix=[[float(met.parts[row, x]) if met.games[row, x] else None for x in order] for row in order],
        errors=met.errors[ranked].tolist(),
        mix=[mix.get(each, 0.0) for each in order],
        against_mix=symmetric.against(mix)[order].tolist(),
        unfinished=unfinished,
        pairs=[
            seated_names([players[one], players[two]])
            | {"games": int(met.games[one, two])}
            | {"p1_share": float(met.shares[one, two]), "p2_share": float(met.shares[two, one])}
            for one, two in combinations(range(count), 2)
        ],
        tables=[
            seated_names(match.players)
            | {"games": len(match.games)}
            | {f"{key}_share": share for key, share in zip(ALL_PLAYERS, shares, strict=False)}
            | {"unfinished": lost, "table_seed": own}
            for match, shares, lost, own in zip(
                matches, played.shares.tolist(), played.unfinished.tolist(), seeds, strict=True
            )
        ],
    )
