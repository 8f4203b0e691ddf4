"""Several players against one pool, as `compare` and the lab measure them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.statistics import weighted_mean
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.game import Game, Method, check_players, is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import GameSettings, game_of, pool_of
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Games, Recorded
from evolve.settings.pool import Member, PoolSettings, pool_title, read_members, stored_members, stored_pool
from evolve.stats.differences import difference_sentences, differences, points, ranked

_MOST_PLAYERS = 100


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded):
    players: tuple[Any, ...]
    pool: PoolSettings
    method: Method
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    players: list[Player[Any]]
    pool: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game = game_of(settings)
    entrants = read_members([(item, None) for item in settings.players], "players", game)
    if not 2 <= len(entrants) <= _MOST_PLAYERS:
        raise UserError(
            f"players: name 2 to {_MOST_PLAYERS} players, not {len(entrants)}, as in players=[a.yaml,greedy] or "
            "players=[champs] for a folder"
        )
    if any(each.weight != 1 for each in entrants):
        raise UserError("players: a weight has no meaning here. Give it to a member of the pool.")
    pool = pool_of(settings.pool, game)
    check_players(
        game, (each.player for each in (*entrants, *pool)), "method=exact" if settings.method == "exact" else None
    )
    against = pool_title(settings.pool, pool)
    settings = replace(
        settings,
        players=stored_members(entrants, game.stored_player),
        pool=stored_pool(settings.pool, pool, game.stored_player),
        **game.stored(),
    )
    title = f"{len(entrants)} players vs {against}, {game.title}"
    return Job(settings, title, game, [each.player for each in entrants], pool)


def _evolved_for(player: Player[Any]) -> int | None:
    rules = player.origin.get("rules")
    target = str(rules.get("target")) if isinstance(rules, dict) else ""
    return int(target) if target.isdecimal() else None


def _without_target(player: Player[Any]) -> Player[Any]:
    """The result states each player's target, so only other changes of the rules need a note."""
    rules = player.origin.get("rules")
    if not isinstance(rules, dict):
        return player
    return replace(player, origin=player.origin | {"rules": dict(schema.take(rules, ["target"])[1])})


def comparison(job: Job, session: Session) -> Fields:
    """Return the result of `compare`. It writes no file."""
    settings, game, names = job.settings, job.game, [each.name for each in job.players]
    opponents = [each.player for each in job.pool]
    session.note(*game.origin_notes([*map(_without_target, job.players), *opponents]))
    exact = is_exact(game, settings.method, settings.games, everyone := [*job.players, *opponents])
    playable, seeds = game.playable(everyone, session.watcher), match_seeds(settings.fixed_seed, job.pool)
    against = PoolPlay(game, playable, job.pool, session.workers(settings), None if exact else seeds, settings.games)
    shares, joints = against.paired(job.players, session.reporter("Playing"))
    session.note(*against.notes())

    players: list[Fields] = [
        {"name": player.name, **estimate_fields("win_share", weighted_mean(row, against.weights))}
        | {"evolved_for": _evolved_for(player), **about}
        for player, row, about in zip(job.players, shares, game.player_columns(job.players), strict=True)
    ]
    pairs = differences(names, [each["win_share"] for each in players], joints, against.weights)
    rank = {each["name"]: each["rank"] for each in ranked(players, pairs)}
    players = [each | {"rank": rank[each["name"]]} for each in players]
    of_opponents = game.player_columns(opponents)
    by_opponent = [
        {"player": name, "name": other.name, "weight": weight, **estimate_fields("win_share", row[place])}
        | {
            "games": None if exact else joints[place].games_per_deal * joints[place].deals,
            "match_seed": None if exact else seeds[place],
            **of_opponents[place],
        }
        for name, row in zip(names, shares, strict=True)
        for place, (other, weight) in enumerate(job.pool)
    ]
    method, seed = ("exact", None) if exact else ("simulate", settings.seed)
    games = max((each.games_per_deal * each.deals for each in joints), default=None)
    result: Fields = {"players": players, "differences": pairs, "opponents": by_opponent}
    result |= {"sentences": difference_sentences(players, pairs, exact), "method": method, "games": games, "seed": seed}
    return result | game.fields()


def difference_cells(row: Fields, exact: bool) -> list[str]:
    """Write a pair with the better player first."""
    a, b, sign = (row["a"], row["b"], 1) if row["difference"] >= 0 else (row["b"], row["a"], -1)
    low, high = sorted(sign * row[end] for end in ("low", "high"))
    cells = [a, b, points(abs(row["difference"])) + ("" if exact else f" ({100 * low:z.2f} to {100 * high:z.2f})")]
    if row["distinct"] or exact:
        return [*cells, "yes" if row["distinct"] else "equal"]
    return [*cells, f"open; try games={row['games_needed']}" if row["games_needed"] else "open"]
