"""Metrics, their ideals and the verdict in plain words. All of it works on a result's own fields."""

from collections.abc import Mapping, Sequence
from typing import Any

Fields = Mapping[str, Any]


def amount(value: float, metric: Fields) -> str:
    if not metric["share"]:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{100 * value:.{4 if metric['exact'] else 2}f}".rstrip("0").rstrip(".") + "%"


def measured(metric: Fields) -> str:
    value, low, high = (amount(metric[key], metric) for key in ("value", "low", "high"))
    return f"{value} (exact)" if metric["exact"] else value if low == high else f"{value} ({low.rstrip('%')}–{high})"


def wanted(metric: Fields) -> str:
    ideal, tolerance, least, most = (
        None if metric[key] is None else amount(metric[key], metric)
        for key in ("ideal", "tolerance", "at_least", "at_most")
    )
    if ideal:
        return f"at most {tolerance}" if metric["share"] and not metric["ideal"] else f"{ideal} ± {tolerance}"
    if least and most:
        return f"{least} to {most}"
    return f"at least {least}" if least else f"at most {most}" if most else ""


def mark(metric: Fields) -> str:
    if metric["met"] is None:
        return ""
    return ("met" if metric["met"] else "off") + ("" if metric["sure"] else ", narrowly")


def top_cells(entry: Fields) -> list[str]:
    """Return a table row: the missed goals, the score, the first seat's share and the median rounds."""
    off = "degenerate" if entry["degenerate"] else ", ".join(entry["off"]) or "nothing"
    share, median = entry["metrics"]["first_share"], entry["metrics"]["rounds_median"]
    return [off, f"{entry['score']:.3f}", measured(share), amount(median["value"], median)]


def own_values(result: Fields) -> dict[str, Any]:
    """The designer's own value of every setting in the space."""
    return {**result["own"], **result.get("own_pinned", {})}


def verdict(winner: Fields, ranked: Fields, hints: Sequence[str]) -> str:
    """Write the verdict, a sentence a line. `ranked` is the winner's entry in the top; `hints` follow any miss."""
    goals = {name: each for name, each in winner["metrics"].items() if each["met"] is not None}
    fault, before = winner["degenerate"], ranked["metrics"]
    off = {name: metric for name, metric in goals.items() if not metric["met"]}
    earlier = {name: each for name, each in before.items() if name in goals and each["met"] != goals[name]["met"]}
    lines = [f"These rules are degenerate: {fault}."] if fault else []
    if off:
        lines.append(f"Not balanced yet: it misses {len(off)} of {len(goals)} goal{'s' * (len(goals) > 1)}.")
        lines += [f"{name} is {measured(each)}, and should be {wanted(each)}." for name, each in off.items()]
    elif not fault:
        lines.append(f"Balanced{', but only just' * bool(earlier)}: every goal is met.")
    lines += [
        f"On the games that ranked the top, {name} was {measured(each)} and so {'met' if each['met'] else 'off'}. "
        "This verdict rests on later games."
        for name, each in earlier.items()
    ]
    if close := [name for name, metric in goals.items() if not metric["sure"] or name in earlier]:
        lines.append(f"Too close to be sure of: {', '.join(close)}. More fresh_games would narrow the intervals.")
    return "\n".join([*lines, *(hints if off or fault else ())])
