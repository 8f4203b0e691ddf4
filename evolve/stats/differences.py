"""Which of several players' win shares differ. It knows no game.

The players met each opponent on the same deals, so a difference is the mean of deal-by-deal differences, from which
most of the luck cancels. Opponents have deals of their own, so their variances add. Intervals are Student's, with
Bonferroni's correction: with 95% confidence, all of them hold together.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from evolve.matches.paired import Joint
from evolve.output.words import listed
from evolve.stats.equilibrium import TIE

Row = dict[str, Any]
_POWER = NormalDist().inv_cdf(0.8)
_MOST_NAMED = 6  # pairs in a sentence


def _round_up(games: float) -> int:
    unit: int = 10 ** max(math.floor(math.log10(games)) - 1, 1)
    return math.ceil(games / unit) * unit


def _error(joints: Sequence[Joint], weights: Sequence[float], one: int, other: int) -> float:
    # One imagined deal with a game's difference keeps players who seldom differ from claiming certainty.
    imagined = 0.25 / len(joints)
    variances = [(each.squares(one, other) + imagined) / max(each.deals - 1, 1) / each.deals for each in joints]
    return math.sqrt(np.square(weights) @ variances) / sum(weights)


def points_text(fields: Mapping[str, Any], name: str) -> str:
    """Write a difference of shares in points, with its interval if it has one."""
    value, low, high = (100 * fields[name + end] for end in ("", "_low", "_high"))
    return f"{value:z.2f}" if low == high else f"{value:z.2f} ({low:z.2f} to {high:z.2f})"


def differences(
    names: Sequence[str], shares: Sequence[float], joints: Sequence[Joint] = (), weights: Sequence[float] = ()
) -> list[Row]:
    """Return a row for each pair of players. Without `joints`, one for each opponent, the shares are exact.

    `games_needed` would tell an open pair apart four times in five, if its difference is as large as it looks.
    """
    pairs, rows, quantile = list(itertools.combinations(range(len(names)), 2)), [], 0.0
    if joints:
        from scipy.special import stdtrit

        quantile = float(stdtrit(max(sum(each.deals - 1 for each in joints), 1), 1 - 0.025 / len(pairs)))
    for one, other in pairs:
        gap, error = shares[one] - shares[other], _error(joints, weights, one, other) if joints else 0.0
        distinct, needed = abs(gap) > quantile * error + TIE, None
        if not distinct and abs(gap) > TIE:
            needed = _round_up(
                max(each.games_per_deal * each.deals for each in joints) * ((quantile + _POWER) * error / gap) ** 2
            )
        ends = {"low": max(gap - quantile * error, -1.0), "high": min(gap + quantile * error, 1.0)}
        row = {"a": names[one], "b": names[other], "difference": gap, **ends}
        rows.append(row | {"distinct": distinct, "games_needed": needed})
    return rows


def points(share: float) -> str:
    """Write a difference of shares in percentage points, with enough digits to show a small one."""
    digits = 2 if abs(share) <= TIE else max(-math.floor(math.log10(100 * abs(share))), 2)
    return f"{100 * share:z.{digits}f}"


def ranks(count: int, is_ahead: Callable[[int, int], bool]) -> list[int]:
    """Rank the places of an order. A new rank begins only where all before it are surely ahead of all the rest."""
    found, last_level = list[int](), -1
    for place in range(count):
        found.append(place + 1 if place > last_level else found[-1])
        last_level = max([last_level, *(other for other in range(place + 1, count) if not is_ahead(place, other))])
    return found


def ranked(players: Sequence[Row], rows: Sequence[Row]) -> list[Row]:
    """Return the players with their `rank`, the highest share first."""
    order = sorted(players, key=lambda each: -each["win_share"])
    pairs = {frozenset((row["a"], row["b"])) for row in rows if row["distinct"]}
    found = ranks(len(order), lambda one, other: {order[one]["name"], order[other]["name"]} in pairs)
    return [each | {"rank": rank} for each, rank in zip(order, found, strict=True)]


def shared_ranks(players: Sequence[Row], exact: bool) -> list[str]:
    """Say what a shared rank means, if there is one."""
    if len({each["rank"] for each in players}) == len(players):
        return []
    return ["Equal players share a rank." if exact else "Players whose order is not settled share a rank."]


def rivals(name: str, rows: Sequence[Row]) -> list[str]:
    """Return the players who could not be told apart from this one."""
    pairs = ((row["a"], row["b"]) for row in rows if not row["distinct"])
    return [b if a == name else a for a, b in pairs if name in (a, b)]


def _open_pair(row: Row) -> str:
    games = f"about {row['games_needed']:,} games" if row["games_needed"] else "no difference was seen"
    return f"{row['a']} and {row['b']} ({games})"


def _leader_sentence(players: Sequence[Row], rows: Sequence[Row], exact: bool) -> str:
    first, second = sorted(players, key=lambda each: -each["win_share"])[:2]
    name, share, level = first["name"], f"{first['win_share']:.2%}", rivals(first["name"], rows)
    if not level:
        lead = f"its lead of {points(first['win_share'] - second['win_share'])} points over {second['name']}"
        others = ", as is that over every other player" if len(players) > 2 and not exact else ""
        return f"{name} is the best, with {share}: {lead} is {'exact' if exact else 'real'}{others}."
    if exact:
        return f"{listed([name, *level], _MOST_NAMED)} are equally strong, with {share}."
    return f"{name} has the highest share, {share}, but its lead over {listed(level, _MOST_NAMED)} may be chance."


def difference_sentences(players: Sequence[Row], rows: Sequence[Row], exact: bool) -> list[str]:
    """Say who leads, which differences are real, and how many games would settle the rest."""
    said = [_leader_sentence(players, rows, exact)]
    unsettled = sorted((row for row in rows if not row["distinct"]), key=lambda row: row["games_needed"] or math.inf)
    real = [abs(row["difference"]) for row in rows if row["distinct"]]
    if len(rows) > 1:
        count = "All" if not unsettled else f"{len(real)} of the" if real else "None of the"
        verdict = f"{'are' if len(real) > 1 else 'is'} {'real' if exact else 'beyond sampling error'}"
        widest = f"; the widest of those is {points(max(real))} points" if len(real) > 1 else ""
        said.append(f"{count} {len(rows)} differences {verdict}{widest}.")
    more = f"; and {len(unsettled) - _MOST_NAMED} more pairs" if len(unsettled) > _MOST_NAMED else ""
    if unsettled and not exact:
        how = "the games against each opponent that would probably settle a difference as large as it looks"
        said.append(f"Not settled, with {how}: {'; '.join(map(_open_pair, unsettled[:_MOST_NAMED]))}{more}.")
    elif unsettled and len(rows) > 1:
        said.append(f"Equal are: {'; '.join(row['a'] + ' and ' + row['b'] for row in unsettled[:_MOST_NAMED])}{more}.")
    return said
