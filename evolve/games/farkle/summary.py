"""What a match of Farkle gives besides its shares: turns, farkles and scores."""

from collections.abc import Sequence

from engine.farkle.rules import Setup
from evolve.files.wording import Worded
from evolve.games.summary import ALL_PLAYERS, against, share_fields
from evolve.matches.tally import Tally
from evolve.runs.results import Fields


def summarise(tally: Tally, setup: Setup) -> Fields:
    games, totals, players = tally.games, tally.totals.copy(), ALL_PLAYERS[: tally.table_size]
    row = share_fields(tally)
    if games:
        totals["farkles"] = sum(totals[f"{player}_farkles"] for player in players)
    means = tally.exact or {name: total / games for name, total in totals.items()}
    for name in ("turns", "farkles"):
        row |= {name: totals.get(name), f"{name}_per_game": means[name]}
    for place, player in enumerate(players):
        given = games // len(players) * sum(setup.rules.starts) if tally.swap else games * setup.rules.starts[place]
        turns, points = totals.get(f"{player}_turns"), totals.get(f"{player}_score", 0)
        row[f"{player}_farkles_per_game"] = means[f"{player}_farkles"]
        row[f"{player}_mean_score"] = means.get(f"{player}_score")
        row[f"{player}_mean_turn"] = (points - given) / turns if turns else None
    return row


def unfinished_note(names: Sequence[str], summary: Fields, setup: Setup) -> list[str]:
    setting, limit = f"turn_limit={setup.turn_limit}", f"the limit of {setup.turn_limit} turns"
    if summary["games"] is None and summary["turns_per_game"] > setup.turn_limit:
        lasts = (
            f"{against(names)}: a game lasts {summary['turns_per_game']:.3g} turns on average. Exact odds "
            "follow it to its end, where a simulation would stop at"
        )
        return [Worded(f"{lasts} {setting}.", f"{lasts} {limit}.")]
    if not summary["unfinished"]:
        return []
    count, games = round(summary["unfinished"] * summary["games"]), summary["games"]
    what = (
        f"none of the first {games:,} games ended, so the batch was stopped"
        if count == games
        else f"{count:,} of {games:,} games did not end"
    )
    text = "{}: {} ({}). Unfinished games count for nobody. {} the minimums, or choose personas that bank."
    typed = text.format(against(names), what, setting, "Raise turn_limit, lower")
    return [Worded(typed, text.format(against(names), what, limit, "Lower"))]
