"""Which of several players' win shares differ. It knows no game.

The players met each opponent on the same deals, so a difference is the mean of deal-by-deal differences, from which
most of the luck cancels. Opponents have deals of their own, so their variances add. Intervals are Student's, with
Bonferroni's correction: with 95% confidence, all of them hold together.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from evolve.analysis.equilibrium import TIE
from evolve.matches.paired import Joint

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


def _open_pair(row: Row) -> str:
    games = f"about {row['games_needed']:,} games" if row["games_needed"] else "no difference was seen"
    return f"{row['a']} and {row['b']} ({games})"


def difference_sentences(players: Sequence[Row], rows: Sequence[Row], exact: bool) -> list[str]:
    """Say who leads, which differences are real, and how many games would settle the rest."""
    first, second = sorted(players, key=lambda each: -each["win_share"])[:2]
    lead = next(row for row in rows if {row["a"], row["b"]} == {first["name"], second["name"]})
    gap, best = points(abs(lead["difference"])), f"{first['name']} is the best, with {first['win_share']:.2%}"
    if lead["distinct"]:
        said = [f"{best}: its lead of {gap} points over {second['name']} is {'exact' if exact else 'real'}."]
    elif exact:
        said = [f"{first['name']} and {second['name']} are equally strong, with {first['win_share']:.2%}."]
    else:
        leads = f"{first['name']} has the highest share, {first['win_share']:.2%}"
        said = [f"{leads}, but its lead of {gap} points over {second['name']} may be chance."]
    unsettled = sorted((row for row in rows if not row["distinct"]), key=lambda row: row["games_needed"] or math.inf)
    if len(rows) > 1:
        real = len(rows) - len(unsettled)
        count = "All" if not unsettled else f"{real} of the" if real else "None of the"
        widest = points(max(abs(row["difference"]) for row in rows))
        said.append(
            f"{count} {len(rows)} differences {'is' if real == 1 else 'are'} real; the widest is {widest} points."
        )
    more = f"; and {len(unsettled) - _MOST_NAMED} more pairs" * (len(unsettled) > _MOST_NAMED)
    if unsettled and not exact:
        pairs = "; ".join(map(_open_pair, unsettled[:_MOST_NAMED]))
        said.append(f"Not settled, with the games against each opponent that would probably do it: {pairs}{more}.")
    elif unsettled and len(rows) > 1:
        said.append(f"Equal are: {'; '.join(row['a'] + ' and ' + row['b'] for row in unsettled[:_MOST_NAMED])}{more}.")
    return said
