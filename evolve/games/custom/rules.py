"""A game from its rules: a designer's class with `start`, `moves`, `make` and `outcome`, played by the engine's bots.

A round is as many turns as there are seats, and a turn is a run of moves by one player.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from operator import methodcaller
from pathlib import Path
from typing import Any, Self

import numpy as np

from engine.errors import BeyondExactError, UserError
from engine.generic import runner as engine
from evolve.files import schema
from evolve.files.bot_file import Genes
from evolve.files.names import fold
from evolve.files.persona_file import Player
from evolve.files.user_code import UserCode
from evolve.games.bots import Bot
from evolve.games.custom import runners, watching
from evolve.games.custom.base import ClassGame
from evolve.games.custom.conformance import check_metrics, checked_column
from evolve.games.custom.runners import Prepared, Source
from evolve.games.custom.weights import PREFIX, weight_values, weights_in, weights_text
from evolve.games.game import Solvable, Story, Values, gene_value, typed
from evolve.games.ranges import trial_genes
from evolve.games.summary import ALL_PLAYERS, against, share_fields
from evolve.matches.mixed import filled
from evolve.matches.scheduler import Match
from evolve.matches.table_tally import TableTally, exact_table_shares, share_names
from evolve.matches.tally import Columns, Tally, exact_shares
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.runtime.guest import Result
from evolve.settings.recorded import Store

Persona = str | Genes
_READY = ("random", "mcts", "weighted", "optimal")
_SIMULATIONS = 1000  # of `mcts`
# Without bots of its own, a game's usual player is the first of these whose searches make at most so many moves a game.
_USUAL_SIMULATIONS, _MOST_SEARCHED = (100, 30, 10), 60_000
_GAMES, _LEAST_DEALS, _MATCH_SECONDS = 100_000, 5, 3.0
_HABIT_GAMES, _PROBED_DEALS = 500, 30
_SMALL = 20_000  # positions, up to which matches are worked out unasked
_SOLVED_UNASKED = 1_200_000  # positions, up to which `optimal` is among the usual opponents
_EXACT_COST = 1_000_000  # microseconds, for a game that is not small


def _engine_bot(persona: Any, class_genes: Iterable[str]) -> engine.Bot:
    if isinstance(persona, Genes):
        is_evolved = persona.keys() == set(class_genes)
        return (
            engine.Bot("evolved", values=persona) if is_evolved else engine.Bot("weighted", values=weights_in(persona))
        )
    kind: Any = persona.partition("-")[0]
    if kind == "mcts":
        return engine.Bot(kind, int(persona.partition("-")[2] or _SIMULATIONS))
    return engine.Bot(kind) if kind in _READY else engine.Bot("own", name=persona)


@lru_cache(4096)
def _known(source: Source, genes: tuple[str, ...], method: str, table: tuple[Persona, ...]) -> Any:
    """What a runner's `check`, `cost` or `odds` says of a table. Searches ask again and again."""
    bots = [_engine_bot(each, genes) for each in table]
    return runners.run(source, methodcaller(method, bots), is_long=True)


@lru_cache(4096)
def _solution(source: Source) -> engine.Solution:
    return runners.run(source, engine.Runner.solution, is_long=True)


@lru_cache(4096)
def _is_small(source: Source, most: int = _SMALL) -> bool:
    """Listing even a small game's positions takes seconds in plain Python."""
    return runners.prepared(source).compiled and runners.run(source, methodcaller("positions", most)) is not None


class RulesGame(ClassGame, Solvable):
    exact_metrics = ("moves",)
    genes_advice = "Give its class methods such as feature_score(self, player), whose weights can then evolve"
    finishing_advice = f" after {engine.MOST_MOVES:,} moves, so there is nothing to evolve for. Name other opponents."

    def __init__(self, code: UserCode, written: Mapping[str, Any], store: Store | None, compile: bool = True) -> None:
        super().__init__(code, written, store)
        self._compile = compile
        found = self.prepared
        for name in (each for each in found.own_bots if re.fullmatch(rf"{'|'.join(_READY)}|mcts\d+", fold(each))):
            raise UserError(f"{self.name}: bot_{name} has the name of a ready-made bot; rename it")
        check_metrics(self.name, found.metrics, ("moves", "winners", *share_names(len(ALL_PLAYERS))))
        self.bots = [*found.own_bots, *(name for name in _READY if found.features or name != "weighted")]
        self.numbers = {"rounds": False, "moves": False, **found.metrics}
        self.notes = [found.note] if found.note else []
        self._weights = [PREFIX + name for name in found.features]
        self._check_gene_names()
        for name in self.class_genes.keys() & self._weights:
            raise UserError(f"{self.name}: the gene {name} has the name of a feature's weight; rename it")
        self._seat(found.seats)

    def _seat(self, seats: int) -> None:
        self.seats = self.table_size = seats
        self.unfinished_rule = ClassGame.unfinished_rule if seats == 2 else ". Those count for nobody."

    # Its runner.

    def _source(self, changes: Values | None = None, plain: bool = False) -> Source:
        return Source(self.code, tuple(self.arguments(changes).items()), self._compile and not plain)

    @property
    def prepared(self) -> Prepared:
        return runners.prepared(self._source())

    def run(self, function: Callable[..., Result], *arguments: Any, plain: bool = False) -> Result:
        """Call `function(runner, *arguments)`. Only a `plain` runner has the designer's own object."""
        return runners.run(self._source(plain=plain), function, *arguments)

    def _table(self, players: Sequence[Bot]) -> tuple[Any, ...]:
        return filled([each.persona for each in players], self.seats)

    def bots_of(self, players: Sequence[Bot]) -> list[engine.Bot]:
        """The engine's bot for each seat."""
        return [_engine_bot(each, self.class_genes) for each in self._table(players)]

    # Its settings.

    def with_seats(self, seats: int) -> Self:
        if seats == self.seats or "players" not in self.own:
            return super().with_seats(seats)
        (game := self.changed({"players": seats}))._seat(game.prepared.seats)
        return game

    def fields(self, seated: Sequence[Bot] = ()) -> Fields:
        even = {"even_share": 1 / self.seats} if self.seats > 2 else {}
        return super().fields(seated) | even | {"compiled": self.prepared.compiled}

    def batch_words(self, path: Path, players: Sequence[Bot], overrides: Sequence[str]) -> list[str]:
        seated = (f"{key}={typed(each)}" for key, each in zip(ALL_PLAYERS, players, strict=False))
        return ["match", *self._file_words(path), *seated]

    # Its players.

    @cached_property
    def usual_player(self) -> str:  # type: ignore[override]
        """It is the same under any settings, compiled or not, so that the jobs of a sweep can be compared."""
        if self.prepared.own_bots:
            return self.prepared.own_bots[0]
        source = Source(self.code, tuple(self.defaults.items()), self._compile)
        searched = runners.prepared(source).usual_moves ** 2 / 2
        *larger, least = _USUAL_SIMULATIONS
        return f"mcts-{next((each for each in larger if each * searched <= _MOST_SEARCHED), least)}"

    def usual_pool(self) -> Sequence[Bot]:
        return self.pool_for(exact=False, is_tournament=False)

    def pool_for(self, exact: bool, is_tournament: bool) -> Sequence[Bot]:
        """Games against `random` tell good bots apart too seldom, unless they are all that brings variety.

        Without `optimal`, a search may learn the others' flaws in place of the game.
        """
        own, searcher = self.prepared.own_bots, "optimal" if exact else f"mcts-{_USUAL_SIMULATIONS[-1]}"
        names = own or [*(["weighted"] if self._weights else []), searcher]
        runner = self.prepared.runner
        if runner and self.seats == 2 and not (runner.is_hidden or runner.shuffles):
            names = [*names, "optimal"] if _is_small(self._source(), _SOLVED_UNASKED) else names
        pool = [self.player(name, "pool") for name in dict.fromkeys(names)]
        return [*pool, self.named["random"]] if is_tournament or (own and self._plays_alike(pool[0])) else pool

    def _plays_alike(self, player: Bot) -> bool:
        columns = self.play(self.match([player, player], 0, 20, swap=False))
        return all(len(np.unique(each)) == 1 for each in columns.values())

    def _own_bot(self, written: Any, key: str) -> Bot:
        if not (searched := re.fullmatch(r"(?i)mcts[-_ ]?(\d.*)", str(written))):
            if fold(str(written)) == "weighted" and not self._weights:
                raise UserError(f"{key}: weighted needs features. Give {self.name} a method feature_<name>(player).")
            tip = "mcts-200 searches with 200 simulations a move."
            return self.named[schema.read_choice(written, self.bots, key, f"not a bot of {self.name}", tip=tip)]
        if not 1 <= (count := schema.read_value(int, searched[1], key)) <= engine.MOST_SIMULATIONS:
            raise UserError(f"{key}: mcts takes 1 to {engine.MOST_SIMULATIONS:,} simulations a move, not {count:,}")
        return Player(name := f"mcts-{count}", name, source=name)

    @property
    def genomes(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        both = {"weighted": self._weights, "evolved": list(self.class_genes)}
        return {name: genes for name, genes in both.items() if genes}

    @cached_property
    def _weight_genes(self) -> dict[str, Sequence[float]]:
        return dict(zip(self._weights, map(weight_values, self.run(watching.feature_spreads)), strict=True))

    @property
    def genes(self) -> Mapping[str, Sequence[Any]]:  # type: ignore[override]
        return self.genes_in("game")

    def genes_in(self, genome: str) -> Mapping[str, Sequence[Any]]:
        return self._weight_genes if self._weights and genome != "evolved" else self.class_genes

    def _gene_names(self, written: Mapping[str, Any]) -> Sequence[str]:
        return max(self.genomes.values(), key=lambda names: len(schema.take(written, names)[0]), default=())

    def gene_value(self, name: str, written: Any, key: str) -> Any:
        if name in self._weights:
            return schema.read_value(float, written, key)
        return gene_value(self.class_genes[name], name, written, key)

    def genes_of(self, player: Bot) -> Genes | None:
        return Genes(dict.fromkeys(self._weights, 1.0)) if player.persona == "weighted" else super().genes_of(player)

    def describe(self, player: Bot) -> str:
        genes = self.genes_of(player)
        return weights_text(genes) if genes and genes.keys() == set(self._weights) else super().describe(player)

    def check(self, players: Iterable[Bot]) -> None:
        runners.prepared(source := self._source())
        for each in players:
            _known(source, tuple(self.class_genes), "check", (self._typical(each.persona),) * self.seats)
            if each.persona == "optimal":
                _solution(source)

    def _typical(self, persona: Any) -> Persona:
        """One bot for all that differ only in their genes, and so cost the same and can play the same games."""
        if not isinstance(persona, Genes):
            return str(persona)
        return "weighted" if persona.keys() == set(self._weights) else Genes(trial_genes(self.class_genes)[1])

    # Its matches.

    def cost(self, match: Match) -> float:
        players = [each[0] if isinstance(each, tuple) else each for each in match.players]
        table = tuple(map(self._typical, self._table(players)))
        return float(_known(self._source(match.changes), tuple(self.class_genes), "cost", table))

    def set_up(self, match: Match) -> float:
        if not match.exact:
            return 3000 if match.changes else 100
        others = len(match.players[1]) if isinstance(match.players[1], tuple) else 1
        return others * match.games_per_deal * (_SMALL if _is_small(self._source(match.changes)) else _EXACT_COST)

    def is_compiled(self, match: Match) -> bool:
        return runners.prepared(self._source(match.changes)).compiled

    def is_slow(self, player: Bot) -> bool:
        """No bot plays fewer games than the others. All play as many as are `affordable`."""
        return False

    def affordable(self, games: int, tables: Iterable[Sequence[Bot]], times: float = 1, seconds: float = 8) -> int:
        most = 1e6 * seconds / (times * sum(self.cost(Match({}, tuple(each))) for each in tables) or 1)
        return min(games, max(int(float(f"{most:.0e}")), _LEAST_DEALS * self.seats))

    def usual_games(self, players: Iterable[Bot]) -> int:
        everyone = list(players) or [self.player(self.usual_player, "p1")]
        return self.affordable(_GAMES, [(each, each) for each in everyone], 1 / len(everyone), _MATCH_SECONDS)

    def play(self, match: Match) -> Columns:
        call = methodcaller("play", self.bots_of(match.players), match.key, match.games, match.swap)
        games = runners.run(self._source(match.changes), call)
        columns = {"rounds": -(-games.turns // self.seats), "moves": games.moves}
        if self.measure != "results":
            columns |= {key: checked_column(self.name, key, each) for key, each in games.metrics.items()}
        if self.seats == 2:
            return {"result": (games.winners - 1) & 3, **columns}
        per_deal = match.games_per_deal if len(match.games) > 1 else 1  # one game may be told by itself
        return {"winners": games.winners.astype(np.int64).reshape(-1, per_deal), **columns}

    def probed(self, match: Match) -> Match:
        """A long match is cut to its first deals if none of their games ends, since each then takes its full limit."""
        first = match.on(match.deals[:_PROBED_DEALS])
        is_long = len(match.deals) >= 20 * _PROBED_DEALS
        return first if is_long and self.tally(first, self.play(first)).read("infinite").value == 1 else match

    def tally(self, match: Match, columns: Columns) -> Tally:
        if self.seats == 2:
            return super().tally(match, columns)
        if self.measure != "results":
            return TableTally.of_table(columns, self.seats)
        return TableTally.of_tables(columns, [len(match.deals)], self.seats, ("p1_share", "infinite"), ())[0]

    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        columns, which = self.play(match._replace(games=range(number, number + 1))), (match.key, number, match.swap)
        indexes = self.run(watching.moves_made, self.bots_of(match.players), *which)
        names, starter, events = filled([x.name for x in match.players], self.seats), number % match.games_per_deal, []
        for seat, words, position in self.run(watching.in_words, *which, indexes, list(self.own), True, plain=True):
            event: Fields = {"round": None, "sentence": "The start"}
            if seat is not None:
                place = (seat + starter) % self.seats
                who = f"{names[place]} ({ALL_PLAYERS[place]})" if names.count(names[place]) > 1 else names[place]
                event |= {"sentence": f"{who}: {words}", "player": ALL_PLAYERS[place], "seat": seat + 1, "move": words}
            events.append(event | {"position": position})
        return Story({"events": events}, columns)

    def summary(self, tally: Tally) -> Fields:
        known = self.exact_metrics if tally.exact else self.numbers
        return share_fields(tally) | {f"mean_{x}": tally.read(x).value if x in known else None for x in self.numbers}

    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        what = f"{summary['unfinished']:.2%} of the games did not end within {engine.MOST_MOVES:,} moves"
        return [f"{against(names)}: {what}{self.unfinished_rule}"] if summary["unfinished"] > 1e-9 else []

    # Exact answers.

    def is_exact_cheap(self, players: Sequence[Bot]) -> bool:
        """Optimal players have had the game solved anyway."""
        return {each.persona for each in players} == {"optimal"} or _is_small(self._source())

    def check_exact(self, players: Iterable[Bot]) -> None:
        self.check(everyone := list(players))
        for each in (x for x in everyone if _engine_bot(x.persona, self.class_genes).kind == "mcts"):
            raise BeyondExactError(f"Exact methods cannot follow the search of {each.name}.")
        if everyone:
            self._odds(self._source(), self._table((everyone * 2)[: max(self.seats, 2)]))

    def _odds(self, source: Source, table: tuple[Persona, ...]) -> engine.Odds:
        odds: engine.Odds = _known(source, tuple(self.class_genes), "odds", table)
        return odds

    def work_out(self, match: Match) -> dict[str, float]:
        first, others = match.players[:2]
        if isinstance(others, tuple):  # a `pool_match`
            each = (self.work_out(match._replace(players=(first, other))) for other in others)
            return {str(place): shares["p1_share"] for place, shares in enumerate(each)}
        source, table = self._source(match.changes), self._table(match.players)
        games = [self._odds(source, table[at:] + table[:at]) for at in range(self.seats if match.swap else 1)]
        chances = np.array([[each.winners.get(mask, 0.0) for mask in range(2**self.seats)] for each in games])
        if self.seats == 2:
            shares = exact_shares(np.roll(chances, -1, axis=1), self.unfinished_share)
        else:
            shares = exact_table_shares(chances, self.seats)
        return shares | {"moves": sum(each.moves for each in games) / len(games)}

    def solution(self) -> tuple[int, float]:
        return _solution(self._source())

    def best_answer(self, player: Bot) -> tuple[float, float]:
        bot = _engine_bot(player.persona, self.class_genes)
        first, second = (runners.run(self._source(), methodcaller("answer", bot, x), is_long=True) for x in range(2))
        return first, second

    def habits(self, player: Bot, most: int) -> list[tuple[str, float]]:
        bot, found = _engine_bot(player.persona, self.class_genes), []
        for slip in self.run(watching.slips, bot, _HABIT_GAMES)[:most] if most else ():
            told = partial(self.run, watching.in_words, 0, slip.number, True, plain=True)
            made, better = (told([*slip.before, index], list(self.own)) for index in (slip.made, slip.better))
            where = "" if "\n" in made[-2][2] else f", as at {made[-2][2]}"
            text = f"Chooses {made[-1][1]} where {better[-1][1]} is better{where} (estimated from {_HABIT_GAMES} games)"
            found.append((text, slip.cost))
        return found
