"""The settings of `evolve`, checked and made independent of the files that they name."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.farkle.personas.scripted import Scripted
from engine.limits import Range
from evolve.evolution.genomes import Genome
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.search.algorithms import ALGORITHMS, Algorithm, SearchSpec
from evolve.search.loop import MOST_GENERATIONS, Generations, Population, SearchSettings
from evolve.settings.common import Config, Farkle, Games, Recorded
from evolve.settings.players import Roster, check_playable
from evolve.settings.pool import Member, PoolSettings, read_members, read_pool, stored_members, stored_pool


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Farkle, SearchSettings):
    genome: Genome
    algorithm: dict[str, Any]
    pool: PoolSettings
    generations: Generations | None
    population: Population | None
    fitness: Literal["simulate", "exact"]
    objective: Literal["mean", "worst"]
    games: Games | None
    fresh_games: Games
    class_games: Annotated[float, Range(0, 1)]
    holdout: tuple[Any, ...]
    start: tuple[Any, ...]
    league: bool
    league_every: Generations
    league_size: Annotated[int, Range(1, 100)]
    keep_best: Annotated[int, Range(1, 100)]
    grade: bool
    widen: bool = False  # a run stored by the first release has no such setting


class Job(NamedTuple):
    settings: Settings
    title: str
    pool: tuple[Member, ...]
    holdout: tuple[Member, ...]
    algorithm: Algorithm
    spec: SearchSpec

    def games_against(self, player: Player, games: int) -> int:
        slow = isinstance(player.persona, Scripted)
        return max(2 * round(games * self.settings.class_games / 2), 2 * bool(games)) if slow else games


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    genome, roster, stop = settings.genome, Roster(settings), settings.stop
    genome.check()
    pool = read_pool(settings.pool, roster)
    holdout, starts = (
        read_members([(item, None) for item in getattr(settings, key)], key, roster) for key in ("holdout", "start")
    )
    for player, _ in holdout:
        if twin := next(
            (each.player for each in pool if player.persona == each.player.persona or player.name == each.player.name),
            None,
        ):
            raise UserError(
                f"holdout: {player.name} is in the pool too (as {twin.name}), and would be trained on. Drop one."
            )
    check_playable((each.player for each in pool), settings.rules, settings.fitness == "exact" or settings.grade)
    check_playable((each.player for each in holdout), settings.rules, exact=False)
    if settings.grade:
        check_solvable(settings.rules)

    algorithm = schema.read_named(ALGORITHMS, settings.algorithm, "algorithm")
    population = settings.population or genome.population
    spec = SearchSpec(genome.space, population, [genome.point(each.player) for each in starts])
    algorithm.check(spec)
    if settings.league and algorithm.exhaustive:
        raise UserError("league=true changes the pool as it goes, so a grid's points could not be compared. Drop one.")
    open_ended = stop.seconds is not None or stop.plateau is not None
    settings = replace(
        settings,
        genome=replace(genome, code=genome.code if genome.source.source is None else str(genome.source)),
        generations=settings.generations or (MOST_GENERATIONS if open_ended else genome.generations),
        population=population,
        games=settings.games or genome.games,
        pool=stored_pool(settings.pool, pool),
        holdout=stored_members(holdout),
        start=stored_members(starts),
        personas={},
        custom={},
    )
    title = f"{genome.name} vs {settings.pool.name} pool, {settings.rules.name} rules to {settings.rules.target}"
    return Job(settings, title, pool, holdout, algorithm, spec)
