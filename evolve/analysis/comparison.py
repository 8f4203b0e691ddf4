"""Several players against one pool: the result of `compare`, which the report also works out for its champions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.statistics import Estimate, weighted_mean
from evolve.analysis.pool_result import PoolResult
from evolve.files.persona_file import Player
from evolve.games.pool_play import PoolPlay
from evolve.matches.scheduler import Progress
from evolve.runs.results import Result, optional
from evolve.stats.differences import Difference, difference_sentences, differences, ranks_by_name, share_points


@dataclass(frozen=True, kw_only=True)
class Compared(Result):
    name: str
    win_share: Estimate
    evolved_for: int | None  # a target score
    dice: str | None = optional()
    rank: int | None = optional()  # earlier releases stored none, so read `Comparison.ranked`


@dataclass(frozen=True, kw_only=True)
class Meeting(Result):
    """A player against one opponent."""

    player: str
    name: str  # of the opponent, as are the weight and the dice
    weight: float
    win_share: Estimate
    games: int | None
    match_seed: int | None
    dice: str | None = optional()


@dataclass(frozen=True, kw_only=True)
class Comparison(PoolResult):
    players: list[Compared]
    differences: list[Difference]
    opponents: list[Meeting]
    sentences: list[str]

    @property
    def shares(self) -> dict[str, float]:
        return {each.name: each.win_share.value for each in self.players}

    @property
    def ranked(self) -> list[tuple[int, Compared]]:
        """The players with their ranks, the highest share first."""
        named = {each.name: each for each in self.players}
        return [(rank, named[name]) for name, rank in ranks_by_name(self.shares, self.differences).items()]

    @property
    def closest_first(self) -> list[Difference]:
        return sorted(self.differences, key=lambda pair: abs(pair.difference))


def _evolved_for(player: Player[Any]) -> int | None:
    rules = player.origin.get("rules")
    target = str(rules.get("target")) if isinstance(rules, dict) else ""
    return int(target) if target.isdecimal() else None


def compare(against: PoolPlay, players: Sequence[Player[Any]], seed: int | None, progress: Progress) -> Comparison:
    """The players' names must differ. `seed` is the one from which the pool's seeds were drawn."""
    game, exact, repeating = against.game, against.exact, against.match_seeds
    rows, joints = against.paired(players, progress)
    means = {each.name: weighted_mean(row, against.weights) for each, row in zip(players, rows, strict=True)}
    shares = {name: mean.value for name, mean in means.items()}
    pairs = differences(shares, joints, against.weights)
    ranks, of_opponents = ranks_by_name(shares, pairs), game.player_columns([each.player for each in against.pool])
    return Comparison(
        players=[
            Compared(name=x.name, win_share=means[x.name], evolved_for=_evolved_for(x), rank=ranks[x.name], **about)
            for x, about in zip(players, game.player_columns(players), strict=True)
        ],
        differences=pairs,
        opponents=[
            Meeting(
                player=name,
                name=other.name,
                weight=weight,
                win_share=row[place],
                games=None if exact else joints[place].games_per_deal * joints[place].deals,
                match_seed=repeating[place],
                **of_opponents[place],
            )
            for name, row in zip(shares, rows, strict=True)
            for place, (other, weight) in enumerate(against.pool)
        ],
        sentences=difference_sentences(shares, pairs, exact),
        method="exact" if exact else "simulate",
        games=max((each.games_per_deal * each.deals for each in joints), default=None),
        seed=None if exact else seed,
        seating=against.seating,
        game=game.stated(),
    )


def difference_cells(pair: Difference, exact: bool) -> list[str]:
    """Write a pair with the better player first."""
    pair = pair.better_first
    interval = "" if exact else f" ({100 * pair.low:z.2f} to {100 * pair.high:z.2f})"
    cells = [pair.a, pair.b, share_points(pair.difference) + interval]
    if pair.distinct or exact:
        return [*cells, "yes" if pair.distinct else "equal"]
    return [*cells, f"open; try games={pair.games_needed}" if pair.games_needed else "open"]
