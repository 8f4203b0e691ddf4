"""Trying to break a balance: whether the winning rules stay fair between players evolved for them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from engine.random import stream
from evolve.balance.challengers import SEATS, Challengers, Mix, play_mixes
from evolve.balance.goals import Metric, amount, measured, wanted
from evolve.balance.settings import LEAST_GAMES, Job
from evolve.files.write import shell_word, short_path, write_text
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally
from evolve.output.terminal import estimate_fields
from evolve.runs.repeating import own_words
from evolve.runs.results import Fields
from evolve.runs.session import Session

CHALLENGERS_FOLDER = "challengers"
_MEETING_GAMES = 20_000  # at most, between the players of two trials
# Smaller searches all stop short in the same way, so their agreement says nothing about the rules.
_LEAST_CANDIDATES = 20  # for each gene


def _players(job: Job, rules: Match, seat: int, mix: Mix, origin: Fields, folder: Path) -> list[Fields]:
    """Write a seat's challengers to files. Return each of its players, the most played first."""
    game, entries = job.game.changed(rules.changes), []
    for player, weight in mix.items():
        entry: Fields = {"name": player.name, "weight": weight, "file": None, "genes": None, "description": None}
        if player != rules.players[seat]:
            text = game.player_text(replace(player, origin={**origin, **game.fields()}))
            entry["file"] = str(write_text(folder / f"{player.name}.yaml", text))
            entry |= {"genes": dict(game.genes_of(player) or {}), "description": game.describe(player)}
        entries.append(entry)
    return sorted(entries, key=lambda entry: -entry["weight"])


def _fairness(job: Job) -> Metric:
    """The ideal's goal for `first_share`, widened to the challenge's tolerance around its middle."""
    tolerance = job.settings.challengers.tolerance
    goal = next(metric for metric in job.ideal.metrics if metric.name == "first_share")
    low, high = (min(max(bound, 0), 1) for bound in goal.bounds) if goal.is_goal else (0.5, 0.5)
    if goal.is_goal and goal.ideal is None and high - low > 2 * tolerance:
        return goal
    ideal = (low + high) / 2 if goal.ideal is None else goal.ideal
    tolerance = tolerance if goal.ideal is None else max(tolerance, goal.tolerance)
    return goal._replace(ideal=ideal, at_least=None, at_most=None, tolerance=tolerance)


def _finding(fairness: Metric, share: float, fault: str | None) -> str:
    """Return the favoured seat, `degenerate` or `held`."""
    if fairness.miss(share) > 1:
        return SEATS[share < fairness.bounds[0]]
    return "degenerate" if fault else "held"


def _doubt(job: Job, found: Challengers, meetings: Sequence[Tally], final: Tally) -> str | None:
    """Say why these games settle nothing, if they do not."""
    how, fairness, fault = job.settings.challengers, _fairness(job), job.objective.fault
    if how.rounds * how.generations * how.population < (least := _LEAST_CANDIDATES * len(job.game.genes)):
        return f"The search is too small: the challengers' rounds × generations × population must reach {least}."
    if job.challenger_games < LEAST_GAMES:
        return f"The search is too small: challengers.games must reach {LEAST_GAMES}."
    if found.are_outplayed:
        return "Some trial evolved no player as strong as the usual bots. More challengers.generations may find one."
    if len({_finding(fairness, each.read("first_share").value, fault(each)) for each in (*meetings, final)}) > 1:
        return "The answer depends on which of the evolved players meet. More challengers.generations may settle it."
    if not fault(final) and not fairness.fields(fairness.read(final))["sure"]:
        return "That is too close to be sure of. A run with more fresh_games would narrow its interval."
    return None


def _table_rows(job: Job, found: Challengers, mixes: Sequence[Mix]) -> list[dict[str, Any]]:
    rows = []
    for pair in product(*mixes):
        row: dict[str, Any] = {}
        for seat, player, mix in zip(SEATS, pair, mixes, strict=True):
            row |= {f"{seat}_player": player.name, f"{seat}_weight": mix[player]}
        tally = found.table[pair[0], pair[1]]
        rows.append(row | estimate_fields("first_share", tally.read("first_share")) | {"games": tally.games})
    return rows


def challenge(job: Job, rules: Match, rules_file: Path, origin: Fields, stated: Fields, session: Session) -> Fields:
    """Evolve challengers under `rules`, and measure their mixes on games that had no part in choosing them."""
    settings, how, run, workers = job.settings, job.settings.challengers, session.run, session.workers(job.settings)
    assert settings.fresh_games
    candidates = 2 * how.trials * how.rounds * how.generations * how.population
    workers.expect(job.playable.cost(rules) * 2 * candidates * job.challenger_games / 1e6)
    found = Challengers(job, rules, session)
    trials = [found.trial(number) for number in range(how.trials)]
    mixes = found.mixes(
        bot for trial in trials for mix in trial for bot in mix if mix[bot] and bot not in rules.players
    )
    run.write_csv("challenge.csv", ({**row, **stated, **row} for row in _table_rows(job, found, mixes)))

    fresh = rules._replace(key=stream(settings.fixed_seed, "challenge", "fresh"), games=range(settings.fresh_games))
    pairs = [(one[0], two[1]) for one, two in product(trials, repeat=2)]
    progress = session.reporter("Measuring the challengers")
    meetings = play_mixes(job, fresh._replace(games=fresh.games[:_MEETING_GAMES]), pairs, workers, progress)
    (tally,) = play_mixes(job, fresh, [mixes], workers)

    folder = run.folder / CHALLENGERS_FOLDER
    for path in folder.glob("challenger-*.yaml"):  # of an earlier end of this run
        path.unlink()
    seats = {name: _players(job, rules, seat, mixes[seat], origin, folder) for seat, name in enumerate(SEATS)}
    fairness, fault, doubt = _fairness(job), job.objective.fault(tally), _doubt(job, found, meetings, tally)
    others = (metric for metric in job.ideal.metrics if not metric.side and metric.name != fairness.name)
    finding = None if doubt else _finding(fairness, fairness.read(tally).value, fault)
    one, two = (
        job.game.player(players[0]["file"], "challenge") if players[0]["file"] else usual
        for players, usual in zip(seats.values(), rules.players, strict=True)
    )
    words = job.game.changed(rules.changes).batch_words(rules_file, (one, two), own_words(run.record))
    return {
        "held": finding and finding == "held",
        "unsettled": doubt,
        "broken_by": {"seat": finding, **seats[finding][0]} if finding in seats else None,
        "degenerate": fault,
        "metrics": {metric.name: metric.fields(metric.read(tally)) for metric in (fairness, *others)},
        "meetings": np.reshape([fairness.read(each).value for each in meetings], (how.trials, -1)).tolist(),
        **seats,
        "games": tally.games,
        "search_games": found.searched + sum(each.games for each in (*found.table.values(), *meetings)),
        "command": " ".join(["farkle", *map(shell_word, words)]),
    }


def mix_text(players: list[Fields]) -> str:
    used = [each for each in players if each["weight"]]
    return ", ".join(f"{each['name']} ({each['weight']:.1%})" if used[1:] else each["name"] for each in used)


def _breaker_lines(breaker: Fields, fairness: Fields) -> list[str]:
    share = fairness["value"] if breaker["seat"] == SEATS[0] else 1 - fairness["value"]
    opening = f"The {breaker['seat']} seat takes {amount(share, fairness)}"
    opening += " with" if breaker["weight"] > 0.995 else f" with a mix, of which {breaker['weight']:.0%} is"
    if not breaker["file"]:
        return [f"{opening} {breaker['name']}, the usual bot."]
    return [f"{opening} {short_path(Path(breaker['file']))}:", *(f"  {s}" for s in breaker["description"].splitlines())]


def _answer(winner: Fields, held: bool | None) -> str:
    """Only a balance that the usual bots had can hold or break."""
    if held is None:
        return "Between evolved players the balance is not settled."
    if winner["off"] or winner["degenerate"] or not winner["metrics"]["first_share"]["met"]:
        return f"Between evolved players the seats are {'in' if held else 'out of'} balance."
    return f"{'The balance held' if held else 'But the balance broke'} against evolved players."


def with_challenge(verdict: str, winner: Fields, result: Fields) -> str:
    """Add the challenge's answer to the verdict's first line, and its reasons to the end."""
    (opening, *lines), fairness = verdict.splitlines(), result["metrics"]["first_share"]
    shares = [share for row in result["meetings"] for share in row]
    lines += [
        f"Between the best players found, first_share is {measured(fairness)}, and should be {wanted(fairness)}.",
        f"It is {min(shares):.1%} to {max(shares):.1%} among the players of {len(result['meetings'])} separate trials.",
    ]
    if result["unsettled"]:
        lines.append(result["unsettled"])
    if result["degenerate"]:
        lines.append(f"The best players' games are degenerate: {result['degenerate']}.")
    others = {name: metric for name, metric in result["metrics"].items() if metric is not fairness}
    if off := [name for name, metric in others.items() if metric["sure"] and not metric["met"]]:
        lines.append(f"The best players' games miss these other goals: {', '.join(off)}.")
    if result["broken_by"]:
        lines += _breaker_lines(result["broken_by"], fairness)
    elif not any(each["file"] and each["weight"] for seat in SEATS for each in result[seat]):
        lines.append("No challenger bettered the usual bots.")
    return "\n".join([f"{opening} {_answer(winner, result['held'])}", *lines])
