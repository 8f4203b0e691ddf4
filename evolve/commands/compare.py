"""`farkle compare`"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.analysis.comparison import Comparison, compare, difference_cells
from evolve.commands.pool_job import PoolJobSettings, last_columns
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import short_path
from evolve.games.game import Game
from evolve.games.registry import FILE_GROUPS, game_of, game_options
from evolve.launch.command import Command
from evolve.output.terminal import heading, share_text, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.pool import Member, pool_title, read_members, stored_members

_MOST_PLAYERS, _MOST_SHOWN = 100, 28


@dataclass(frozen=True, kw_only=True)
class Settings(PoolJobSettings):
    players: tuple[Any, ...]


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    players: list[Player[Any]]
    pool: Sequence[Member]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game = game_of(settings)
    entrants = read_members([(item, None) for item in settings.players], "players", game)
    if not 2 <= len(entrants) <= _MOST_PLAYERS:
        raise UserError(
            f"players: name 2 to {_MOST_PLAYERS} players, not {len(entrants)}, as in players=[a.yaml,b.yaml] or "
            "players=[champs] for a folder"
        )
    if any(each.weight != 1 for each in entrants):
        raise UserError("players: a weight has no meaning here. Give it to a member of the pool.")
    players, pool = [each.player for each in entrants], settings.pool_in(game)
    stored = settings.checked(game, players, pool, players=stored_members(entrants, game.stored_player))
    return Job(
        stored, f"{len(players)} players vs {pool_title(settings.pool, pool)}, {game.title}", game, players, pool
    )


def _without_target(player: Player[Any]) -> Player[Any]:
    """The result states each player's target, so only other changes of the rules need a note."""
    rules = player.origin.get("rules")
    if not isinstance(rules, dict):
        return player
    return replace(player, origin=player.origin | {"rules": dict(schema.take(rules, ["target"])[1])})


def run(job: Job, session: Session) -> Comparison:
    settings, _, game, players, pool = job
    session.note(*game.origin_notes([*map(_without_target, players), *(each.player for each in pool)]))
    against = settings.pool_play(game, players, pool, session)
    result = compare(against, players, settings.seed, session.reporter("Playing"))
    session.note(*against.notes())
    return result


def save(job: Job, result: Comparison, session: Session) -> Comparison:
    last, data = last_columns(job.game, result), result.as_json()
    for name in ("players", "differences", "opponents"):
        session.run.write_csv(f"{name}.csv", (row | last for row in data[name]))
    session.run.write_table("differences", data["differences"])
    session.run.record.metrics = {f"win_share/{name}": share for name, share in result.shares.items()}
    session.run.record.metrics["distinct_pairs"] = sum(each.distinct for each in result.differences)

    from evolve.plots.answers import differences_figure, shares_figure

    with session.drawing():
        shares = {each.name: each.win_share for each in result.players}
        shares_figure(session.run.folder / "win_share.png", shares, [1 / job.game.seats])
        differences_figure(session.run.folder / "differences.png", result.differences)
    return result


def show(result: Comparison) -> Iterator[Any]:
    exact, ranked, pairs = result.exact, result.ranked, result.closest_first
    yield heading(f"Against the same pool, over all seats: {result.how()}")
    yield result.game.line
    width = 4 if any(each.evolved_for for each in result.players) else 3
    rows = ([rank, each.name, share_text(each.win_share), each.evolved_for or ""][:width] for rank, each in ranked)
    columns = ["rank", "player", "win share" if exact else "win share (95% interval)", "evolved for target"]
    yield table(columns[:width], rows, left=2)
    yield from result.dice_lines([*(each for _, each in ranked), *result.opponents])
    if len(pairs) > _MOST_SHOWN:
        yield f"The closest {_MOST_SHOWN} of {len(pairs)} pairs; differences.csv has all."
    columns = ["ahead", "behind", "by points" if exact else "by points (95% for all pairs at once)", "real"]
    yield table(columns, (difference_cells(pair, exact) for pair in pairs[:_MOST_SHOWN]), left=2)
    yield from result.sentences
    yield f"CSVs and figures: {short_path(result.output_dir)}"


def sum_up(jobs: Sequence[Comparison]) -> Fields:
    """Return the transfer matrix of a sweep whose jobs differ in their target, and otherwise only in their seeds."""
    others = {key for job in jobs for key in job.swept or ()} - {"rules.target", "seed"}
    if others or len({job.game.rules["target"] for job in jobs if job.game.rules}) < 2:
        return {}

    from evolve.analysis.transfer import transfer

    rows = transfer(jobs)
    return {"transfer": rows.astype(object).where(rows.notna(), None).to_dict("records")}


def show_sum(result: Fields) -> Iterator[Any]:
    if "transfer" in result:
        import pandas as pd

        from evolve.analysis.transfer import about_matrix, transfer_cells, transfer_sentence

        rows = pd.DataFrame(result["transfer"]).astype({"evolved_for": "Int64"})
        if len(cells := transfer_cells(rows)):
            yield heading("\nTransfer")
            yield about_matrix(rows)
            yield table(list(cells), cells.to_numpy().tolist())
        yield transfer_sentence({"": rows})


COMMAND = Command(
    Settings,
    Comparison,
    check,
    run,
    show,
    save,
    implied_options=game_options,
    file_groups=FILE_GROUPS,
    sum_up=sum_up,
    show_sum=show_sum,
)
