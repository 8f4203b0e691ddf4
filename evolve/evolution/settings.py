"""The settings of `evolve`, checked and made independent of the files that they name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.limits import Checked, Range
from evolve.evolution.budget import Budget, games_within
from evolve.evolution.genomes import Genome, is_dice_genome, read_genome
from evolve.evolution.genomes.base import USUAL_GAMES
from evolve.evolution.objectives import Objective, read_objectives, stored_objectives
from evolve.evolution.results import SearchKind
from evolve.files import schema
from evolve.files.dice_lists import written_out
from evolve.files.names import suggestion
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.game import Game, Measure, check_players, check_two_seats, is_exact, solvable
from evolve.games.pool_play import PoolPlay
from evolve.games.registry import GameSettings, game_of, game_options, pool_of
from evolve.runs.session import Session
from evolve.search.algorithms import Algorithm, Grid, SearchSpec, Swaps, read_algorithm
from evolve.search.loop import MOST_GENERATIONS, Generations, Population, SearchSettings
from evolve.search.space import Candidate
from evolve.settings.common import Config, Games
from evolve.settings.dice import SEAT_DICE
from evolve.settings.no_effect import Condition
from evolve.settings.pool import Member, PoolSettings, pool_title, read_members, stored_members, stored_pool
from evolve.settings.recorded import Recorded

_ROUNDS = 12  # of self-play, unless `generations` or a stop says otherwise
_FRESH_GAMES = 2  # times the game's usual match


@dataclass(frozen=True)
class SelfPlaySettings(Checked):
    every: Generations | None = None
    tolerance: Annotated[float, Range(0, 0.5)] = 0.001


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded, SearchSettings):
    genome: dict[str, Any]
    algorithm: dict[str, Any]
    pool: PoolSettings
    generations: Generations | None
    population: Population | None
    fitness: Literal["simulate", "exact"] | None
    objective: Any
    games: Games | None
    fresh_games: Games | None
    class_games: Annotated[float, Range(0, 1)]
    holdout: tuple[Any, ...]
    start: tuple[Any, ...]
    league: bool
    league_every: Generations
    league_size: Annotated[int, Range(1, 100)]
    keep_best: Annotated[int, Range(1, 100)]
    grade: bool
    widen: bool | None = False
    firm_bounds: tuple[str, ...] = ()
    self_play: SelfPlaySettings = SelfPlaySettings()
    inventory: Any = None
    budget: Budget = field(default_factory=Budget)

    @property
    def chooses_dice(self) -> bool:
        return is_dice_genome(self.genome)


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    genome: Genome
    objectives: tuple[Objective, ...]
    pool: tuple[Member, ...]  # empty in self-play
    holdout: tuple[Member, ...]
    algorithm: Algorithm
    spec: SearchSpec

    @property
    def search(self) -> SearchKind:
        if self.settings.chooses_dice:
            return "dice"
        return "self-play" if self.settings.pool.self_play else "trade-off" if len(self.objectives) > 1 else "pool"

    def player(self, candidate: Candidate, name: str = "a candidate") -> Player[Any]:
        return Player(name, self.genome.persona(candidate))

    def against(
        self,
        pool: Sequence[Member],
        session: Session,
        seeds: Sequence[int] | None,
        games: int | None = None,
        only_results: bool = False,
    ) -> PoolPlay:
        """How this job plays against a pool. Without seeds that is exact."""
        measure: Measure = "results" if only_results else "summary"
        playable = self.game.playable((each.player for each in pool), session.watcher, measure)
        how: Config = {"slow_share": self.settings.class_games, "only_results": only_results}
        how["mixed"] = self.settings.pool.is_mixed
        return PoolPlay(self.game, playable, pool, session.workers(self.settings), seeds, games, **how)


def implied_options(config: Mapping[str, Any]) -> dict[str, str]:
    """The options of config groups that other settings imply, unless the user chooses their own."""
    objective = config.get("objective")
    several = isinstance(objective, list) and len(objective) > 1
    implied = game_options(config, ("pool", "genome")) | ({"algorithm": "nsga2"} if several else {})
    return implied | ({} if config.get("inventory") is None else {"genome": "dice"})


def idle_settings(job: Job) -> Iterator[Condition]:
    is_slow, is_dice = any(job.game.is_slow(each.player) for each in (*job.pool, *job.holdout)), job.search == "dice"
    yield not is_slow, "class_games", "without an uncompiled Python class to play"
    yield job.search != "self-play", "self_play.*", "without pool=self"
    yield is_dice and not job.holdout, "fresh_games", "with genome=dice, unless there is a holdout"
    yield is_dice, "finalists", "with genome=dice, which has genome.leaders"
    yield job.settings.budget.games and job.settings.widen, "widen", "with budget.games, which it might pass"
    yield len(job.objectives) > 1, "racing finalists", "with several objectives"


def _check_holdout(holdout: tuple[Member, ...], pool: tuple[Member, ...]) -> None:
    for player, _ in holdout:
        for twin, _ in pool:
            if player.persona == twin.persona or player.name == twin.name:
                raise UserError(
                    f"holdout: {player.name} is in the pool too (as {twin.name}), and would be trained on. Drop one."
                )


def _check_combination(job: Job) -> None:
    """Refuse settings that exclude each other."""
    settings, algorithm, several = job.settings, job.algorithm, len(job.objectives) > 1
    self_play, trade_off = settings.pool.self_play and "pool=self", several and "a list of objectives"
    grid = algorithm.exhaustive and "algorithm=grid"
    copies = job.game.seats > 2 and not settings.pool.is_mixed and "pool.seating=copies"
    budget, exact = (
        settings.budget.games and "budget.games",
        "genome=dice" if settings.chooses_dice else "fitness=exact",
    )
    for one, other, why in (
        (settings.league and "league=true", grid, "a grid's points could not be compared as the pool changes"),
        (self_play, grid, "a grid's points could not be compared as the pool changes"),
        (self_play, trade_off, "an equilibrium is of win shares alone"),
        (self_play, settings.objective == "worst" and "objective=worst", "an answer to a mix is best on average"),
        (self_play, settings.league and "league=true", "self-play keeps its own past champions"),
        (self_play, settings.stop.plateau and "stop.plateau", "self-play stops at self_play.tolerance"),
        (self_play, (settings.pool.members or settings.pool.add) and "a pool's members", "start= gives its first one"),
        (self_play, copies, "an equilibrium is of players who each draw from the mix"),
        (budget, settings.fitness == "exact" and exact, "that plays no games"),
        (budget, job.game.seats > 2 and self_play and "pool=self at a larger table", "its games cannot be foreseen"),
        (trade_off, settings.league and "league=true", "a front needs the same opponents throughout"),
        (trade_off, settings.widen and "widen=true", "it would move the champion off the front"),
        (trade_off, not algorithm.ranks_fronts and f"algorithm={algorithm.name}", "that follows one objective"),
        (not several and "one objective", algorithm.needs_fronts and "algorithm=nsga2", "that trades several off"),
        (not job.genome.can_widen and f"genome={job.genome.name}", settings.widen and "widen=true", "its game sets it"),
    ):
        if one and other:
            raise UserError(f"{one} does not go with {other}, since {why}. Drop one.")


def _check_firm_bounds(settings: Settings, genome: Genome) -> None:
    known = [f"{gene.name}.{side}" for gene in genome.space.genes for side in ("low", "high")]
    for bound in settings.firm_bounds:
        if bound not in known:
            raise UserError(f"firm_bounds: {bound!r} is no bound of this genome. {suggestion(bound, known)}")


def _members(settings: Settings, key: str, game: Game) -> tuple[Member, ...]:
    return read_members([(item, None) for item in getattr(settings, key)], key, game)


def _with_own_dice(settings: Settings) -> Settings:
    """Settle `p1_dice`, which the candidates throw. Without it, they take over the dice of those they start from."""
    if settings.pool.self_play:
        settings = replace(settings, **settings.shared_dice("self-play"))
    if not settings.start or settings.chooses_dice or not isinstance(game := game_of(settings), FarkleGame):
        return settings
    dice, *others = dict.fromkeys(each.player.persona.dice for each in _members(settings, "start", game))
    if others:
        raise UserError("start: these personas have different dice, and a search has one set. Name it with p1_dice=.")
    sides: Config = dict.fromkeys(SEAT_DICE[: 1 + settings.pool.self_play], written_out(dice))
    return replace(settings, **sides) if dice else settings


def _check_dice_search(settings: Settings) -> None:
    """Refuse what does not go with the choice of dice, or needs it."""
    if settings.inventory is not None and not settings.chooses_dice:
        raise UserError("inventory= is for genome=dice. To evolve a way to play a given set, name that with p1_dice=.")
    for other, why in (
        (settings.p1_dice is not None and "p1_dice", "it chooses those dice from inventory="),
        (settings.pool.self_play and "pool=self", "a set is played as the answer to a given pool"),
        (settings.league and "league=true", "a set is played as the answer to a given pool"),
        (settings.widen and "widen=true", "only the inventory bounds it"),
        (settings.fitness == "simulate" and "fitness=simulate", "its win shares are exact"),
        (settings.objective not in ("mean", "win_share") and "this objective", "an answer is best on average"),
    ):
        if settings.chooses_dice and other:
            raise UserError(f"genome=dice does not go with {other}, since {why}. Drop one.")


def _genome(settings: Settings, game: Game, pool: tuple[Member, ...]) -> tuple[Genome, Settings]:
    """Read the genome, and write out the inventory that it chooses from."""
    if not settings.chooses_dice:
        return read_genome(settings.genome, game, settings.dice_of("p1_dice")), settings
    from evolve.evolution.dice.genome import dice_genome
    from evolve.files.inventory import inventory_data

    genome = dice_genome(settings.genome, settings.inventory, settings, game, pool)
    return genome, replace(settings, inventory=inventory_data(genome.owned), fitness="exact")


def _algorithm(config: Mapping[str, Any], spec: SearchSpec) -> Algorithm:
    (algorithm := read_algorithm(config, "algorithm")).check(spec)
    is_small = isinstance(algorithm, Swaps) and spec.space.grid_size <= algorithm.all_up_to
    return Grid("grid", spec.population) if is_small else algorithm


def _usual_games(job: Job, generations: int) -> tuple[int, int]:
    """The defaults of `games` and `fresh_games`, for a search of this length."""
    game, space = job.game, job.spec.space
    if isinstance(game, FarkleGame):
        return job.genome.games or USUAL_GAMES, _FRESH_GAMES * game.usual_games(())
    middle = job.player(space.decode([0.5] * len(space.genes)))
    tables = [(middle, each.player) for each in job.pool] or [(middle, middle)]
    matches = generations * job.spec.population * (job.settings.racing + 1) / 2
    fresh = game.affordable(_FRESH_GAMES * game.usual_games([middle]), tables, 1 if job.pool else _ROUNDS, seconds=4)
    return job.genome.games or game.affordable(USUAL_GAMES, tables, matches), fresh


def check(config: Config) -> Job:
    _check_dice_search(settings := schema.read(Settings, config))
    settings = _with_own_dice(settings)
    game, stop, self_play = game_of(settings), settings.stop, settings.pool.self_play
    pool = () if self_play else pool_of(settings.pool, game, exact=settings.fitness == "exact" or settings.grade)
    genome, settings = _genome(settings, game, pool)
    holdout, starts = (_members(settings, key, game) for key in ("holdout", "start"))
    _check_holdout(holdout, pool)
    budget, given_games = settings.budget.games, settings.games
    fitness = settings.fitness or (
        "exact" if self_play and is_exact(game, "auto", settings.games or budget, ()) else "simulate"
    )
    check_players(game, (each.player for each in pool), "fitness=exact" if fitness == "exact" else None)
    if fitness == "exact":
        check_two_seats(game, "fitness=exact")
    game.check(each.player for each in (*holdout, *starts))
    if settings.grade:
        check_players(game, (each.player for each in pool), "grade=true")
        if isinstance(game, FarkleGame):
            check_solvable(settings.rules)
        else:
            solvable(game, "grade=true")
    objectives = read_objectives(settings.objective, game, fitness == "exact")

    if settings.widen is None:
        settings = replace(settings, widen=genome.can_widen and len(objectives) == 1)
    _check_firm_bounds(settings, genome)
    if settings.widen:
        genome = genome.holding([each.player for each in starts], settings.firm_bounds)

    population = settings.population or genome.population
    spec = SearchSpec(genome.space, population, [genome.point(each.player) for each in starts])
    algorithm = _algorithm(settings.algorithm, spec)
    against = "by self-play" if self_play else f"vs {pool_title(settings.pool, pool)}"
    if len(objectives) > 1:
        against = f"trading off {' and '.join(each.name for each in objectives)} {against}"
    title = f"{genome.name if isinstance(game, FarkleGame) else 'a bot'} {against}, {game.title}"
    settings = replace(settings, objective=stored_objectives(objectives))
    job = Job(settings, title, game, genome, objectives, pool, holdout, algorithm, spec)
    _check_combination(job)

    every = settings.self_play.every or (max(genome.generations // 2, 1) if self_play else None)
    usual = _ROUNDS * every if self_play and every else genome.generations
    games, fresh_games = _usual_games(job, usual)
    settings = replace(
        settings,
        genome=genome.stored(),
        generations=settings.generations
        or (usual if stop.seconds is stop.plateau is budget is None else MOST_GENERATIONS),
        population=population,
        fitness=fitness,
        games=settings.games or games,
        fresh_games=settings.fresh_games or fresh_games,
        self_play=replace(settings.self_play, every=every),
        pool=stored_pool(settings.pool, pool, game.stored_player),
        holdout=stored_members(holdout, game.stored_player),
        start=stored_members(starts, game.stored_player),
        **game.stored(),
    )
    if budget:
        settings = replace(settings, games=games_within(job._replace(settings=settings), given_games, usual))
    return job._replace(settings=settings)
