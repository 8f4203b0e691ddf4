"""`farkle explain`"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from engine.random import stream
from engine.statistics import Estimate, weighted_mean
from evolve.analysis.explanation import Explanation, Rounded, gene_cells
from evolve.commands.pool_job import PoolJobSettings, last_columns
from evolve.evolution.explaining import Subject, subject_of
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import short_path, write_text
from evolve.games.game import Game
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import FILE_GROUPS, game_of, game_options
from evolve.launch.command import Command
from evolve.matches.paired import Joint
from evolve.output.terminal import heading, share_text, table
from evolve.plots import draw
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.pool import Member, pool_title
from evolve.stats.differences import differences, share_points
from evolve.stats.profiles import HALVINGS, GeneEffect, Profiler, Profiles

_MOST_GAMES = 50_000
_LEAST_AT_ONCE = 3  # opponents for whom one exact sweep against all is quicker than one against each


@dataclass(frozen=True, kw_only=True)
class Settings(PoolJobSettings):
    persona: Any
    tolerance: Annotated[float, Range(0.000001, 0.5)]
    points: Annotated[int, Range(3, 1001)]
    map_points: Annotated[int, Range(2, 101)]
    ranges: dict[str, tuple[Any, ...]]


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    player: Player[Any]
    subject: Subject
    pool: Sequence[Member]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game = game_of(settings)
    if settings.persona == "custom" and "custom" not in game.named:
        raise UserError(f"persona: name an evolved bot of {game.title}, as in persona=champion.yaml")
    player, pool = game.player(settings.persona, "persona"), settings.pool_in(game)
    subject = subject_of(player, settings.ranges, game)
    stored = settings.checked(game, [player], pool, persona=game.stored_player(player))
    return Job(stored, f"{player.name} vs {pool_title(settings.pool, pool)}, {game.title}", game, player, subject, pool)


def _rounded(job: Job, profiler: Profiler, genes: Sequence[GeneEffect], against: PoolPlay) -> Rounded:
    """A simulated loss is measured on fresh dice."""
    both = [profiler.own, profiler.roundest(genes)]
    shares, joints = [profiler.known[each] for each in both], list[Joint]()
    if not against.exact:
        fresh = replace(against, seeds=match_seeds(stream(job.settings.fixed_seed, "fresh"), job.pool))
        rows, joints = fresh.paired(list(map(job.subject.player, both)))
        shares = [weighted_mean(row, against.weights) for row in rows]
    (pair,) = differences({"own": shares[0].value, "rounded": shares[1].value}, joints, against.weights)
    loss = Estimate(pair.difference, pair.low, pair.high)
    return Rounded(genes=profiler.space.named(both[1]), win_share=shares[1], loss=loss)


def run(job: Job, session: Session) -> Explanation:
    settings, _, game, player, subject, pool = job
    session.note(*game.origin_notes([player, *(each.player for each in pool)]))
    variants = (settings.points + 2 * HALVINGS) * len(subject.space.genes) + settings.map_points**2
    most = game.affordable(_MOST_GAMES, [(player, each.player) for each in pool], variants)
    against = settings.pool_play(game, [player], pool, session)
    against = replace(against, most_games=most, only_results=len(pool) >= _LEAST_AT_ONCE)
    profiler = subject.profiler(against, settings.tolerance, session.reporter)
    found = profiler.profiles(settings.points)
    pair_map = profiler.pair_map(found.genes, settings.map_points)
    rounded = _rounded(job, profiler, found.genes, against)
    session.note(*against.notes())
    if (noise := found.error / 2) > settings.tolerance:
        session.note(
            f"A win share is known to ±{share_points(noise)} points, which is more than the tolerance, so the flat "
            "ranges and the gains are rough. Raise games or tolerance."
        )
    result = Explanation(
        persona=player.name,
        description=game.describe(player),
        **game.player_columns([player])[0],
        win_share=found.win_share,
        genes=[replace(gene, rounded=rounded.genes[gene.name]) for gene in found.genes],
        profiles=found.profiles,
        map=pair_map,
        rounded=rounded,
        tolerance=settings.tolerance,
        sentences=[],
        method="exact" if against.exact else "simulate",
        games=max(len(match.games) for match in against.matches(player)) or None,
        seed=None if against.exact else settings.seed,
        seating=against.seating,
        game=game.stated(),
    )
    return replace(result, sentences=[*found.gene_sentences(settings.tolerance), result.rounding_sentence])


def save(job: Job, result: Explanation, session: Session) -> Explanation:
    folder, last, data = session.run.folder, last_columns(job.game, result, result.dice), result.as_json()
    roundest = job.subject.player(tuple(result.rounded.genes.values()))
    file = write_text(folder / "rounded.yaml", job.game.player_text(roundest))
    for name in ("genes", "profiles"):
        session.run.write_csv(f"{name}.csv", (row | last for row in data[name]))
    if result.map:
        session.run.write_csv("map.csv", (row | last for row in result.map.cells()))
    session.run.write_table("genes", data["genes"])
    session.run.record.metrics = {"win_share": result.win_share.value, "rounding_loss": result.rounded.loss.value} | {
        f"{key}/{gene['name']}": gene[key] for gene in data["genes"] for key in ("importance", "flat_low", "flat_high")
    }
    lines = {result.persona: Profiles(win_share=result.win_share, genes=result.genes, profiles=result.profiles)}
    session.run.draw_later(partial(draw, "answers.profile_figures", folder / "profiles.png", lines, 1 / job.game.seats))
    if result.map:
        session.run.draw_later(partial(draw, "answers.map_figure", folder / "map.png", result.map, result.genes))
    return replace(result, rounded=replace(result.rounded, file=file))


def show(result: Explanation) -> Iterator[Any]:
    yield heading(f"The genes of {result.persona}: {result.how()}")
    yield "\n".join([result.game.line, *result.own_dice_lines(result.persona), ""])
    yield f"{result.description}\nIt wins {share_text(result.win_share)} against the pool."
    columns = ["gene", "value", "range", "importance (points)", "flat", "best", "rounded"]
    yield table(columns, map(gene_cells, result.by_importance))
    yield f"CSVs, figures and rounded.yaml: {short_path(result.output_dir)}\n"
    yield from result.sentences


COMMAND = Command(
    Settings,
    Explanation,
    check,
    run,
    show,
    save,
    implied_options=game_options,
    file_groups=FILE_GROUPS,
    figures=["evolve.plots.answers"],
)
