"""The settings of `balance`, checked and made independent of the files that they name."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.rules import MOST_PLAYERS
from engine.limits import Checked, Range
from evolve.balance.cast import Cast
from evolve.balance.goals import Side, seat_names
from evolve.balance.ideal import Ideal, read_ideal
from evolve.balance.layers import read_layers
from evolve.balance.playtest_goals import spectator_of
from evolve.balance.scorers import SCORERS, Scorer
from evolve.balance.space import PLAYER_KEYS, RuleSpace, read_space
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.user_code import CodeError
from evolve.games.game import Exact, Game, Measure, is_exact
from evolve.games.ranges import trial_genes
from evolve.games.registry import GameSettings, game_of
from evolve.games.watching import Spectator
from evolve.matches.scheduler import Match, Playable
from evolve.matches.sizes import BySize
from evolve.matches.tally import BY_PLAYER, BY_SEAT
from evolve.output.words import listed
from evolve.search.algorithms import Algorithm, Grid, SearchSpec, read_algorithm
from evolve.search.loop import MOST_GENERATIONS, MOST_POPULATION, Generations, Population
from evolve.search.space import Candidate
from evolve.settings.common import Config, Games
from evolve.settings.recorded import Recorded

_SAMPLES = 2000
_LEAST_USUAL_GAMES, _LEAST_FRESH_GAMES, _USUAL_ROUNDS = 100, 2000, 60
_SECONDS = 8  # of one core, for the search of a game for two whose games can be cut
_QUICK_SECONDS = 15  # for the candidates of a challenge at one table
_LONG_SECONDS = 60  # of one core, for a search whose games cannot be cut any further
LEAST_GAMES = 20  # on which a challenger can be told from a lucky one


@dataclass(frozen=True)
class Budget(Checked):
    seconds: Annotated[float, Range(0, 10**9)] | None
    rounds: Generations | None


@dataclass(frozen=True)
class ChallengerSettings(Checked):
    rounds: Annotated[int, Range(1, 20)] = 3
    generations: Generations = 20
    population: Annotated[int, Range(4, MOST_POPULATION)] = 24
    games: Games | None = None
    tolerance: Annotated[float, Range(0.0001, 0.5)] = 0.03
    trials: Annotated[int, Range(2, 10)] = 4
    genome: str | None = None

    def evolving_seats(self, seats: int) -> int:
        """How many seats evolve in a round: two, or as many as give each of them a turn."""
        return max(-(-seats // self.rounds), 2)

    def candidates(self, seats: int) -> int:
        return self.evolving_seats(seats) * self.trials * self.rounds * self.generations * self.population


@dataclass(frozen=True)
class Length(Checked):
    """What `search` holds besides its algorithm."""

    rounds: Generations | None = None  # without a budget; None: no end


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded):
    search: dict[str, Any]
    space: dict[str, Any]
    ideal: dict[str, Any]
    objective: dict[str, Any]
    players: str | None
    white: str | None
    black: str | None
    budget: Budget
    population: Population
    games: Games | None
    fresh_games: Games | None
    slow_games: Annotated[float, Range(0.0001, 1)]
    screen: Annotated[float, Range(1, 10**9)]
    racing: Annotated[int, Range(1, 12)]
    finalists: Annotated[int, Range(1, 1000)]
    top: Annotated[int, Range(1, 100)]
    effects: Annotated[int, Range(0, 50)]
    exact: bool
    table_sizes: tuple[Annotated[int, Range(2, MOST_PLAYERS)], ...] = ()
    challenge: bool | None = False
    challengers: ChallengerSettings = ChallengerSettings()


class Job(NamedTuple):
    settings: Settings
    title: str
    games: Mapping[int, Game]  # by the size of the table, that of the main match first
    playable: Playable
    cast: Cast
    space: RuleSpace
    ideal: Ideal
    scorer: Scorer
    algorithm: Algorithm
    length: Length
    spectator: Spectator | None

    @property
    def game(self) -> Game:
        return self.cast.game

    @property
    def spec(self) -> SearchSpec:
        return SearchSpec(self.space.free, self.settings.population, [self.space.start])

    @property
    def rounds(self) -> int:
        budget = self.settings.budget
        usual = self.length.rounds if budget.seconds is None else None
        return self.algorithm.generations(self.spec, budget.rounds or usual or MOST_GENERATIONS)

    @property
    def challenger_genes(self) -> Mapping[str, Sequence[Any]]:
        genome = self.settings.challengers.genome
        return self.game.genes_in(genome) if genome else self.game.genes

    @property
    def challenger_games(self) -> int:
        how, games = self.settings.challengers, self.settings.games
        assert games
        return how.games or max(games // how.trials, LEAST_GAMES)

    def match(self, candidate: Candidate, side: Side | None = None) -> Match:
        changes, references = self.space.split(candidate)
        others, swap, seats, _ = side or Side(None, False)
        players = tuple(self.cast.players[each or references[0]] for each in others or references)
        return Match(changes, players, swap, table_size=seats or self.game.seats)

    def game_of(self, candidate: Candidate) -> Game:
        return self.game_for(self.match(candidate))

    def game_for(self, match: Match) -> Game:
        return self.games[match.table_size].changed(match.changes)

    def exact_names(self, match: Match) -> Sequence[str]:
        """The shares and means of a match that are known without playing it."""
        game = self.game_for(match)
        if self.settings.exact and isinstance(game, Exact) and is_exact(game, "auto", None, match.players):
            return (*BY_SEAT, *BY_PLAYER, *game.exact_metrics)
        return ()

    def column(self, metric: str) -> str:
        """A designer's game may have a metric and a setting of one name."""
        return f"metric_{metric}" if metric in self.game.own else metric

    def obstacle(self, candidate: Candidate) -> str | None:
        """Why a combination is impossible."""
        try:
            for side in (None, *self.ideal.sides):
                self.game_for(match := self.match(candidate, side)).check(match.players)
        except CodeError:
            raise
        except UserError as error:
            return str(error)
        return None

    @property
    def possible(self) -> Candidate:
        """Some combination that can be played: the designer's own, if the space allows."""
        free, luck = self.space.free, random.Random(0)
        start, size = free.decode(self.space.start), free.grid_size
        numbers = range(size) if size <= _SAMPLES else [luck.randrange(size) for _ in range(_SAMPLES)]
        if not (obstacle := self.obstacle(start)):
            return start
        for number in numbers:
            if not self.obstacle(candidate := free.decode(free.grid_point(number))):
                return candidate
        which = "every combination" if size <= _SAMPLES else f"each of {_SAMPLES:,} sampled combinations"
        raise UserError(f"space: {which} is impossible. For one of them, {obstacle}")


def _check_challenge(job: Job, game: Game) -> None:
    """Refuse now what would otherwise fail only after the whole search."""
    if not game.genes:
        raise UserError(
            f"challenge=true evolves players, and {game.name} has no genes to evolve. "
            'Give its class some, as in genes = {"hold": "5..60"}, or leave challenge out.'
        )
    if (genome := job.settings.challengers.genome) and genome not in game.genomes:
        own = f"It has {listed(game.genomes)}." if game.genomes else "Leave it out."
        raise UserError(f"challengers.genome: {game.name} has no genome {genome}. {own}")
    game.check(Player("a challenger", game.with_genes(each)) for each in trial_genes(job.challenger_genes))


def _search(config: Config) -> tuple[Algorithm, Length]:
    own, rest = schema.take(config, ["rounds"])
    algorithm = read_algorithm(rest, "search")
    if algorithm.needs_fronts:
        raise UserError(f"search={algorithm.name} trades several objectives off, and balance has one score.")
    return algorithm, schema.read(Length, own, "search")


def _sized_challenge(job: Job, game: Game, other: Player[Any], usual: int) -> tuple[ChallengerSettings, bool]:
    """Take the first genome that is quick, or else affordable, and up to `usual` games. Tell if there is one."""
    how, needed = job.settings.challengers, job.challenger_games
    candidates = sum(map(how.candidates, job.games)) / len(job.games)
    genomes = [how.genome] if how.genome or len(game.genomes) < 2 else list(game.genomes)
    for seconds, genome in product((_QUICK_SECONDS, _LONG_SECONDS), genomes):
        genes = game.genes_in(genome) if genome else game.genes
        table = Player("a challenger", game.with_genes(trial_genes(genes)[1])), other
        tables = [table, table[:1] * 2]
        if game.affordable(needed, tables, candidates, seconds) >= needed:
            games = game.affordable(how.games or max(needed, usual), tables, candidates, seconds)
            return replace(how, genome=genome, games=games if games > needed else how.games), True
    return how, False


def _sized(job: Job, possible: Candidate, is_challenge_asked: bool | None) -> Settings:
    """Fill in the numbers of games. Where bots are slow, the search has fewer rounds and no challenge unless asked."""
    settings, game, players = job.settings, job.game_of(possible), job.match(possible).players
    quick, size = game.is_quick(players), job.space.free.grid_size
    # More seats need more games, since each of them is a goal.
    tables, seconds = [players] * len(job.games), _SECONDS * sum(len(seat_names(seats)) for seats in job.games)
    a_round = min(settings.population, size) * settings.racing
    searched = size if job.algorithm.exhaustive else (job.length.rounds or _USUAL_ROUNDS) * a_round
    afforded = game.affordable(1000 if quick else 200, tables, searched + 32 * min(settings.finalists, size), seconds)
    fresh = game.affordable(100_000 if quick else 5000, tables, min(settings.top, size) + 1, _SECONDS * len(tables))
    games = settings.games or max(afforded, _LEAST_USUAL_GAMES)
    settings = replace(settings, games=games, fresh_games=settings.fresh_games or max(fresh, _LEAST_FRESH_GAMES))
    if job.length.rounds and not job.algorithm.exhaustive and settings.budget == Budget(None, None):
        rounds = game.affordable(job.length.rounds, tables, a_round * games, max(_LONG_SECONDS, 2 * seconds))
        settings = replace(settings, budget=Budget(None, rounds if rounds < job.length.rounds else None))
    if not settings.challenge:
        return settings
    usual = 0 if job.settings.games else (1000 if quick else 200) // settings.challengers.trials
    how, is_afforded = _sized_challenge(job._replace(settings=settings), game, players[1], usual)
    return replace(
        settings, challengers=how, challenge=bool(is_afforded or is_challenge_asked or not job.space.free.genes)
    )


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game, (algorithm, length) = game_of(settings), _search(settings.search)
    games = {seats: game.with_seats(seats) for seats in sorted(settings.table_sizes)} or {game.seats: game}
    cast = Cast(game := games[min(games)])
    is_challenge_asked = settings.challenge
    if settings.challenge is None:
        settings = replace(settings, challenge=bool(game.genes))
    scorer = schema.read_named(SCORERS, settings.objective, "objective")
    given = {key: getattr(settings, key) for key in PLAYER_KEYS} | {"players": settings.players or game.usual_player}
    players = {key: name and cast.add(name, key) for key, name in given.items()}
    space = read_space(cast, read_layers("space", settings.space, game.usual("space", algorithm.name)), players)
    ideal = read_ideal(cast, read_layers("ideal", settings.ideal, game.usual("ideal", algorithm.name)), list(games))
    scorer.check(ideal)
    measure: Measure = "readers" if any(metric.number in game.readers for metric in ideal.metrics) else "numbers"
    playables = [each.playable(measure=measure) for each in games.values()]
    playable = BySize(playables) if len(games) > 1 else playables[0]
    if not space.free.genes and not space.pinned and not settings.challenge:
        example = next(iter(game.own), "<setting>")
        raise UserError(f"space: nothing is free. Give space=<file>, or free a setting as in space.{example}=[a,b].")
    if algorithm.exhaustive and settings.budget.rounds:
        raise UserError("budget.rounds is not for search=grid. A grid stops at budget.seconds.")
    # With every setting pinned there is one combination to measure.
    algorithm = algorithm if space.free.genes else Grid("grid", batch=1)

    title = f"{game.name} by {algorithm.name}"
    job = Job(
        settings,
        title,
        games,
        playable,
        cast,
        space,
        ideal,
        scorer,
        algorithm,
        length,
        spectator_of(cast, ideal.metrics),
    )
    algorithm.check(job.spec, "search")
    possible = job.possible
    if settings.challenge:
        _check_challenge(job, job.game_of(possible))
    settings = _sized(job, possible, is_challenge_asked)
    named: dict[str, Any] = {"personas": {}, "custom": {}, **players, **game.stored(cast.players)}
    settings = replace(
        settings,
        finalists=max(settings.finalists, settings.top),
        space=space.stored(),
        ideal=ideal.stored(),
        **named,
    )
    return job._replace(settings=settings)
