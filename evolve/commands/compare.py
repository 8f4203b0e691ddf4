"""`farkle compare`"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.statistics import weighted_mean
from evolve.analysis.differences import difference_sentences, differences, points
from evolve.files import schema
from evolve.files.persona_file import Entrant
from evolve.files.write import short_path
from evolve.games.arena import Arena, Method
from evolve.games.arenas import FILE_GROUPS, ArenaSettings, arena_of, game_line, game_options, pool_of
from evolve.games.pool_play import PoolPlay
from evolve.output.terminal import estimate_fields, heading, table, with_interval
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Games
from evolve.settings.pool import Member, PoolSettings, read_members, stored_members, stored_pool

__all__ = ["FILE_GROUPS", "Settings", "check", "implied_options", "run", "show"]
implied_options = game_options
_MOST_PLAYERS, _MOST_SHOWN = 100, 28


@dataclass(frozen=True, kw_only=True)
class Settings(ArenaSettings):
    players: tuple[Any, ...]
    pool: PoolSettings
    method: Method
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    title: str
    arena: Arena
    players: list[Entrant]
    pool: tuple[Member, ...]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    arena = arena_of(settings)
    entrants = read_members([(item, None) for item in settings.players], "players", arena)
    if not 2 <= len(entrants) <= _MOST_PLAYERS:
        raise UserError(
            f"players: name 2 to {_MOST_PLAYERS} players, not {len(entrants)}, as in players=[a.yaml,greedy] or "
            "players=[champs] for a folder"
        )
    if any(each.weight != 1 for each in entrants):
        raise UserError("players: a weight has no meaning here. Give it to a member of the pool.")
    pool = pool_of(settings.pool, arena)
    arena.check_players(
        (each.player for each in (*entrants, *pool)), "method=exact" if settings.method == "exact" else None
    )
    settings = replace(
        settings,
        players=stored_members(entrants, arena.stored_player),
        pool=stored_pool(settings.pool, pool, arena.stored_player),
        **arena.stored(),
    )
    title = f"{len(entrants)} players vs {settings.pool.name} pool, {arena.title}"
    return Job(settings, title, arena, [each.player for each in entrants], pool)


def _evolved_for(player: Entrant) -> int | None:
    rules = player.origin.get("rules")
    target = str(rules.get("target")) if isinstance(rules, dict) else ""
    return int(target) if target.isdecimal() else None


def _without_target(player: Entrant) -> Entrant:
    """The result states each player's target, so only other changes of the rules need a note."""
    rules = player.origin.get("rules")
    if not isinstance(rules, dict):
        return player
    return replace(player, origin=player.origin | {"rules": dict(schema.take(rules, ["target"])[1])})


def run(job: Job, session: Session) -> Result:
    settings, arena, names = job.settings, job.arena, [each.name for each in job.players]
    opponents = [each.player for each in job.pool]
    session.note(*arena.origin_notes([*map(_without_target, job.players), *opponents]))
    game, progress = (
        arena.game([*job.players, *opponents], session.watcher),
        session.reporter("Playing"),
    )
    exact = arena.is_exact(settings.method, settings.games, [*job.players, *opponents])
    against = PoolPlay(arena, game, job.pool, exact, settings.fixed_seed, settings.games, session.workers(settings))
    joints = [] if exact else against.paired(job.players, progress)
    shares = (
        against.against_each(job.players, progress)
        if exact
        else list(zip(*(each.shares for each in joints), strict=True))
    )
    session.note(*against.notes())

    players: list[Result] = [
        {"name": player.name, **estimate_fields("win_share", weighted_mean(row, against.weights))}
        | {"evolved_for": _evolved_for(player)}
        for player, row in zip(job.players, shares, strict=True)
    ]
    pairs = differences(names, [each["win_share"] for each in players], joints, against.weights)
    by_opponent = [
        {"player": name, "name": other.name, "weight": weight, **estimate_fields("win_share", row[place])}
        | {
            "games": None if exact else joints[place].games_per_deal * joints[place].deals,
            "match_seed": None if exact else against.match_seed(place),
        }
        for name, row in zip(names, shares, strict=True)
        for place, (other, weight) in enumerate(job.pool)
    ]
    method, seed = ("exact", None) if exact else ("simulate", settings.seed)
    result: Result = {"players": players, "differences": pairs, "opponents": by_opponent}
    for name, rows in result.items():
        session.run.write_csv(f"{name}.csv", (row | {"method": method} | arena.columns(seed) for row in rows))
    session.run.write_table("differences", list(pairs))
    session.run.record.metrics = {f"win_share/{each['name']}": each["win_share"] for each in players}
    session.run.record.metrics["distinct_pairs"] = sum(each["distinct"] for each in pairs)

    from evolve.analysis.answer_plots import differences_figure, shares_figure

    with session.drawing():
        shares_figure(session.run.folder / "win_share.png", players, [1 / arena.seats])
        differences_figure(session.run.folder / "differences.png", pairs)
    games = max((each.games_per_deal * each.deals for each in joints), default=None)
    result |= {"sentences": difference_sentences(players, pairs, exact), "method": method, "games": games, "seed": seed}
    return result | arena.fields()


def _difference_row(row: Result, exact: bool) -> list[str]:
    """Write a pair with the better player first."""
    a, b, sign = (row["a"], row["b"], 1) if row["difference"] >= 0 else (row["b"], row["a"], -1)
    low, high = sorted(sign * row[end] for end in ("low", "high"))
    cells = [a, b, points(abs(row["difference"])) + ("" if exact else f" ({100 * low:z.2f} to {100 * high:z.2f})")]
    if row["distinct"] or exact:
        return [*cells, "yes" if row["distinct"] else "equal"]
    return [*cells, f"open; try games={row['games_needed']}" if row["games_needed"] else "open"]


def show(result: Result) -> Iterator[Any]:
    exact, pairs = result["method"] == "exact", sorted(result["differences"], key=lambda row: abs(row["difference"]))
    how = "exact" if exact else f"{result['games']:,} games against each opponent, seed {result['seed']}"
    yield heading(f"Against the same pool, over all seats: {how}")
    yield game_line(result)
    ranked = sorted(result["players"], key=lambda each: -each["win_share"])
    width = 3 if any(each["evolved_for"] for each in ranked) else 2
    yield table(
        ["player", "win share" + " (95% interval)" * (not exact), "evolved for target"][:width],
        ([each["name"], with_interval(each, "win_share"), each["evolved_for"] or ""][:width] for each in ranked),
    )
    if len(pairs) > _MOST_SHOWN:
        yield f"The closest {_MOST_SHOWN} of {len(pairs)} pairs; differences.csv has all."
    columns = ["ahead", "behind", "by points" + " (95% for all pairs at once)" * (not exact), "real"]
    yield table(columns, (_difference_row(row, exact) for row in pairs[:_MOST_SHOWN]), left=2)
    yield from result["sentences"]
    yield f"CSVs and figures: {short_path(Path(result['output_dir']))}"


def sum_up(jobs: Sequence[Result]) -> Result:
    """Return the transfer matrix of a sweep whose jobs differ in their target, and otherwise only in their seeds."""
    others = {key for job in jobs for key in job["swept"]} - {"rules.target", "seed"}
    if others or len({job["rules"]["target"] for job in jobs if "rules" in job}) < 2:
        return {}

    from evolve.analysis.transfer import compared_shares, transfer

    rows = transfer(compared_shares(jobs))
    return {"transfer": rows.astype(object).where(rows.notna(), None).to_dict("records")}


def show_sum(result: Result) -> Iterator[Any]:
    if "transfer" in result:
        import pandas as pd

        from evolve.analysis.transfer import transfer_matrix, transfer_sentence

        rows = pd.DataFrame(result["transfer"]).astype({"evolved_for": "Int64"})
        matrix = transfer_matrix(rows)
        yield heading("\nTransfer: points of win share lost at each target, against its own champions or else the best")
        yield table(
            ["", *map(str, matrix)], ([name, *(f"{100 * x:z.2f}" for x in row)] for name, row in matrix.iterrows())
        )
        yield transfer_sentence(rows)
