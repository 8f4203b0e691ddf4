"""Which of several players' win shares differ. It knows no game.

The players met each opponent on the same deals, so a difference is the mean of deal-by-deal differences, from which
most of the luck cancels. Opponents have deals of their own, so their variances add. Intervals are Student's, with
Bonferroni's correction: with 95% confidence, all of them hold together.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from engine.statistics import Estimate
from evolve.matches.paired import Joint
from evolve.output.words import listed
from evolve.runs.results import Result
from evolve.search.zero_sum import TIE, Matrix
from evolve.stats.equilibrium import settled_errors

Shares = Mapping[str, float]  # by the players' names
_POWER = NormalDist().inv_cdf(0.8)
_MOST_NAMED = 6  # pairs in a sentence


@dataclass(frozen=True, kw_only=True)
class Difference(Result):
    """The win share of `a` less that of `b`."""

    a: str
    b: str
    difference: float
    low: float
    high: float
    distinct: bool
    games_needed: int | None  # would tell an open pair apart four times in five, if it differs as much as it looks

    @property
    def better_first(self) -> Self:
        if self.difference >= 0:
            return self
        return replace(self, a=self.b, b=self.a, difference=-self.difference, low=-self.high, high=-self.low)


def _round_up(games: float) -> int:
    unit: int = 10 ** max(math.floor(math.log10(games)) - 1, 1)
    return math.ceil(games / unit) * unit


def _error(joints: Sequence[Joint], weights: Sequence[float], one: int, other: int) -> float:
    # One imagined deal with a game's difference keeps players who seldom differ from claiming certainty.
    imagined = 0.25 / len(joints)
    variances = [(each.squares(one, other) + imagined) / max(each.deals - 1, 1) / each.deals for each in joints]
    return math.sqrt(np.square(weights) @ variances) / sum(weights)


def differences(shares: Shares, joints: Sequence[Joint] = (), weights: Sequence[float] = ()) -> list[Difference]:
    """Compare each pair of players. Without `joints`, one for each opponent, the shares are exact."""
    pairs, found, quantile = list(itertools.combinations(enumerate(shares), 2)), [], 0.0
    if joints:
        from scipy.special import stdtrit

        quantile = float(stdtrit(max(sum(each.deals - 1 for each in joints), 1), 1 - 0.025 / len(pairs)))
    for (one, a), (other, b) in pairs:
        gap, error = shares[a] - shares[b], _error(joints, weights, one, other) if joints else 0.0
        distinct, needed = abs(gap) > quantile * error + TIE, None
        if not distinct and abs(gap) > TIE:
            games = max(each.games_per_deal * each.deals for each in joints)
            needed = _round_up(games * ((quantile + _POWER) * error / gap) ** 2)
        low, high = max(gap - quantile * error, -1.0), min(gap + quantile * error, 1.0)
        found.append(Difference(a=a, b=b, difference=gap, low=low, high=high, distinct=distinct, games_needed=needed))
    return found


def estimate_points(difference: Estimate) -> str:
    """Write a difference of shares in points, with its interval if it has one."""
    value, low, high = (100 * each for each in difference[:3])
    return f"{value:z.2f}" if low == high else f"{value:z.2f} ({low:z.2f} to {high:z.2f})"


def share_points(share: float) -> str:
    """Write a difference of shares in percentage points, with enough digits to show a small one."""
    digits = 2 if abs(share) <= TIE else max(-math.floor(math.log10(100 * abs(share))), 2)
    return f"{100 * share:z.{digits}f}"


def _ranks(count: int, is_ahead: Callable[[int, int], bool]) -> list[int]:
    """Rank the places of an order. A new rank begins only where all before it are surely ahead of all the rest."""
    found, last_level = list[int](), -1
    for place in range(count):
        found.append(place + 1 if place > last_level else found[-1])
        last_level = max([last_level, *(other for other in range(place + 1, count) if not is_ahead(place, other))])
    return found


def ranks_by_name(shares: Shares, pairs: Sequence[Difference]) -> dict[str, int]:
    """Rank players who met the same pool, the highest share first."""
    order = sorted(shares, key=lambda name: -shares[name])
    settled = {frozenset((pair.a, pair.b)) for pair in pairs if pair.distinct}
    return dict(zip(order, _ranks(len(order), lambda one, other: {order[one], order[other]} in settled), strict=True))


def ranks_of_means(means: Sequence[float], errors: Sequence[Sequence[float]], weights: Sequence[float]) -> list[int]:
    """Rank players who met each other, and are given best first. `errors` are the standard errors of their pairs.

    Two means share their own pair's games, whose luck widens the gap twice.
    """
    parts = np.array(errors) * weights / (sum(weights) - np.array(weights))[:, None]
    variances = np.square(parts).sum(axis=1)
    return ranks_by_variance(means, np.add.outer(variances, variances) + 2 * parts * parts.T)


def ranks_by_variance(means: Sequence[float], variances: Matrix) -> list[int]:
    """Rank players who are given best first, from the variance of each pair's difference."""
    reach = settled_errors(len(means)) * np.sqrt(variances.clip(0))
    is_ahead = (np.subtract.outer(means, means) > reach + TIE).tolist()
    return _ranks(len(means), lambda one, other: is_ahead[one][other])


def shared_ranks(ranks: Sequence[int], exact: bool) -> list[str]:
    """Say what a shared rank means, if there is one."""
    if len(set(ranks)) == len(ranks):
        return []
    return ["Equal players share a rank." if exact else "Players whose order is not settled share a rank."]


def rivals(name: str, pairs: Sequence[Difference]) -> list[str]:
    """Return the players who could not be told apart from this one."""
    return [each.b if each.a == name else each.a for each in pairs if not each.distinct and name in (each.a, each.b)]


def _open_pair(pair: Difference) -> str:
    games = f"about {pair.games_needed:,} games" if pair.games_needed else "no difference was seen"
    return f"{pair.a} and {pair.b} ({games})"


def _leader_sentence(shares: Shares, pairs: Sequence[Difference], exact: bool) -> str:
    name, second = sorted(shares, key=lambda name: -shares[name])[:2]
    share, level = f"{shares[name]:.2%}", rivals(name, pairs)
    if not level:
        lead = f"its lead of {share_points(shares[name] - shares[second])} points over {second}"
        others = ", as is that over every other player" if len(shares) > 2 and not exact else ""
        return f"{name} is the best, with {share}: {lead} is {'exact' if exact else 'real'}{others}."
    if exact:
        return f"{listed([name, *level], _MOST_NAMED)} are equally strong, with {share}."
    return f"{name} has the highest share, {share}, but its lead over {listed(level, _MOST_NAMED)} may be chance."


def difference_sentences(shares: Shares, pairs: Sequence[Difference], exact: bool) -> list[str]:
    """Say who leads, which differences are real, and how many games would settle the rest."""
    said = [_leader_sentence(shares, pairs, exact)]
    unsettled = sorted((pair for pair in pairs if not pair.distinct), key=lambda pair: pair.games_needed or math.inf)
    real = [abs(pair.difference) for pair in pairs if pair.distinct]
    if len(pairs) > 1:
        count = "All" if not unsettled else f"{len(real)} of the" if real else "None of the"
        verdict = f"{'are' if len(real) > 1 else 'is'} {'real' if exact else 'beyond sampling error'}"
        widest = f"; the widest of those is {share_points(max(real))} points" if len(real) > 1 else ""
        said.append(f"{count} {len(pairs)} differences {verdict}{widest}.")
    named = unsettled[:_MOST_NAMED]
    more = f"; and {len(unsettled) - len(named)} more pairs" if len(unsettled) > len(named) else ""
    if unsettled and not exact:
        how = "the games against each opponent that would probably settle a difference as large as it looks"
        said.append(f"Not settled, with {how}: {'; '.join(map(_open_pair, named))}{more}.")
    elif unsettled and len(pairs) > 1:
        said.append(f"Equal are: {'; '.join(f'{pair.a} and {pair.b}' for pair in named)}{more}.")
    return said
