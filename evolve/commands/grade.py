"""`farkle grade`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.limits import Range
from evolve.analysis.grade import Grade, grade, grade_bot, show_grade
from evolve.analysis.table_grade import TableGrade, show_table_grade, table_grade
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Game, Solvable, check_players, solvable
from evolve.games.registry import FILE_GROUPS, GameSettings, game_of, game_options, plays_farkle, pool_of
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import heading
from evolve.runs.results import Result, inline
from evolve.runs.session import Session
from evolve.settings.common import Config, Games
from evolve.settings.no_effect import Effects
from evolve.settings.pool import Member, PoolSettings
from evolve.settings.recorded import Seed


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings):
    persona: Any
    pool: PoolSettings
    habits: Annotated[int, Range(0, 100)]
    games: Games | None
    seed: Seed


class Job(NamedTuple):
    settings: Settings
    game: Game
    player: Player[Any]
    pool: tuple[Member, ...]


@dataclass(frozen=True, kw_only=True)
class Graded(Result):
    persona: str
    grade: Grade | None = inline(None)  # exact
    at_table: TableGrade | None = inline(None)  # or else simulated
    game: StatedGame = inline()


def _is_simulated(game: Game) -> bool:
    """The exact habits are for two players whose turns all start afresh."""
    return isinstance(game, FarkleGame) and (game.seats > 2 or game.setup.rules.piggyback)


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game, is_farkle = game_of(settings), plays_farkle(config)
    if not is_farkle:
        solvable(game, "grade")
    if settings.persona == "custom" and "custom" not in game.named:
        raise UserError(f"persona: name a bot of {game.title}, as in persona=champion.yaml or persona=random")
    player, pool = game.player(settings.persona, "persona"), pool_of(settings.pool, game, exact=True)
    if is_farkle and not _is_simulated(game):
        check_solvable(settings.rules, player.persona.dice, settings.dice_of("p2_dice"))
    check_players(game, [player, *(each.player for each in pool)], None if _is_simulated(game) else "grade")
    return Job(settings, game, player, pool)


def run(job: Job, session: Session) -> Graded:
    settings, game, player, pool = job
    session.note(*game.origin_notes([player, *(each.player for each in pool)]))
    if isinstance(game, Solvable):
        graded = grade_bot(game, player, pool, session.watcher, settings.habits)
        return Graded(persona=player.name, grade=graded, game=game.stated())
    solutions, other_dice = Solutions(settings.root, session.watcher), settings.dice_of("p2_dice")
    stated = StatedGame.of_farkle(settings.setup, player.persona.dice, other_dice)
    stated = replace(stated, compiled=game.stated().compiled)
    asked = player, pool, settings.setup, solutions, settings.habits, other_dice
    if not _is_simulated(game):
        return Graded(persona=player.name, grade=grade(*asked), game=stated)
    at_table, notes = table_grade(*asked, settings.games, settings.seed, settings.pool.is_mixed)
    session.note(*notes)
    return Graded(persona=player.name, at_table=at_table, game=replace(stated, even_share=1 / game.seats))


def show(result: Graded) -> Iterator[Any]:
    if result.grade:
        yield from (heading(f"The exact grade of {result.persona}, over both seats"), result.game.line)
        yield from show_grade(result.grade)
    if result.at_table:
        yield from (heading(f"The simulated grade of {result.persona}, over all seats"), result.game.line)
        yield from show_table_grade(result.at_table)


_EFFECTS = Effects(lambda job: [(not _is_simulated(job.game), "games seed", "on an exact grade")])
COMMAND = Command(
    Settings, Graded, check, run, show, implied_options=game_options, file_groups=FILE_GROUPS, effects=_EFFECTS
)
