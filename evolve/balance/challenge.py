"""Trying to break a balance: whether the winning rules stay fair between players evolved for them."""

from pathlib import Path
from typing import Any

from engine.random import stream
from evolve.balance.challengers import SEATS, Challengers, Mix, evolve_challengers, play_mixes
from evolve.balance.goals import Fields, Metric, amount, measured, wanted
from evolve.balance.settings import Job
from evolve.files.bot_file import split_reference
from evolve.files.write import shell_word, short_path, write_text
from evolve.games.base import NarratedGame
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally
from evolve.output.terminal import estimate_fields
from evolve.runs.repeating import own_words
from evolve.runs.session import Result, Session

CHALLENGERS_FOLDER = "challengers"


def _players(job: Job, rules: Match, seat: int, mix: Mix, origin: Fields, folder: Path) -> list[Result]:
    """Write a seat's challengers to files. Return each of its players, the most played first."""
    game, entries = job.game, []
    origin = {**origin, "seat": SEATS[seat]}
    if isinstance(game, NarratedGame):  # a Farkle persona's file states its rules by itself
        origin["settings"] = game.columns(rules.changes)
    for player, weight in mix.items():
        entry: Result = {"name": game.label(player), "weight": weight, "file": None, "genes": None, "description": None}
        if player != rules.players[seat]:
            text = game.bot_text(player, origin, rules.changes)
            entry["file"] = str(write_text(folder / f"{entry['name']}.yaml", text))
            entry |= {"genes": split_reference(player)[1], "description": game.describe(player, rules.changes)}
        entries.append(entry)
    return sorted(entries, key=lambda entry: -entry["weight"])


def _metrics(job: Job, tally: Tally) -> dict[str, Result]:
    """Read the main match's metrics anew. Fairness has the challenge's own tolerance."""
    ideal, tolerance = job.ideal.fair_share, job.settings.challengers.tolerance
    fairness = Metric("first_share", "first_share", "mean", True, ideal=ideal, tolerance=tolerance)
    others = (metric for metric in job.ideal.metrics if not metric.side and metric.name != fairness.name)
    return {metric.name: metric.fields(metric.read(tally)) for metric in (fairness, *others)}


def _table_rows(job: Job, found: Challengers) -> list[dict[str, Any]]:
    rows = []
    for pair, tally in found.table.items():
        row: dict[str, Any] = {}
        for seat, player, mix in zip(SEATS, pair, found.mixes, strict=True):
            row |= {f"{seat}_player": job.game.label(player), f"{seat}_weight": mix[player]}
        rows.append(row | estimate_fields("first_share", tally.read("first_share")) | {"games": tally.games})
    return rows


def challenge(job: Job, rules: Match, rules_file: Path, origin: Fields, stated: Fields, session: Session) -> Result:
    """Evolve challengers under `rules`, and measure their mixes on games that had no part in choosing them."""
    settings, run = job.settings, session.run
    assert settings.fresh_games
    found = evolve_challengers(job, rules, session)
    fresh = rules._replace(key=stream(settings.fixed_seed, "challenge", "fresh"), games=range(settings.fresh_games))
    progress = session.reporter("Measuring the challengers")
    (tally,) = play_mixes(job, fresh, [found.mixes], session.workers(settings), progress)
    run.write_csv("challenge.csv", ({**row, **stated, **row} for row in _table_rows(job, found)))

    folder = run.folder / CHALLENGERS_FOLDER
    for path in folder.glob("*-seat-*.yaml"):  # of an earlier end of this run
        path.unlink()
    seats = [_players(job, rules, seat, mix, origin, folder) for seat, mix in enumerate(found.mixes)]
    metrics, fault = _metrics(job, tally), job.objective.fault(tally)
    fairness = metrics["first_share"]
    favoured = int(fairness["value"] < fairness["ideal"])
    one, two = (
        job.game.player(players[0]["file"], "challenge") if players[0]["file"] else usual
        for players, usual in zip(seats, rules.players, strict=True)
    )
    words = job.game.command(rules_file, rules._replace(players=(one, two)), own_words(run.record))
    return {
        "held": fairness["met"] and not fault,
        "broken_by": None if fairness["met"] else {"seat": SEATS[favoured], **seats[favoured][0]},
        "degenerate": fault,
        "metrics": metrics,
        **dict(zip(SEATS, seats, strict=True)),
        "games": tally.games,
        "search_games": found.games,
        "command": " ".join(["farkle", *map(shell_word, words)]),
    }


def mix_text(players: list[Fields]) -> str:
    used = [each for each in players if each["weight"]]
    return ", ".join(f"{each['name']} ({each['weight']:.0%})" if used[1:] else each["name"] for each in used)


def _breaker_lines(breaker: Fields, fairness: Fields) -> list[str]:
    share = fairness["value"] if breaker["seat"] == SEATS[0] else 1 - fairness["value"]
    opening = f"The {breaker['seat']} seat takes {amount(share, fairness)}"
    opening += " with" if breaker["weight"] > 0.995 else f" with a mix, of which {breaker['weight']:.0%} is"
    if not breaker["file"]:
        return [f"{opening} {breaker['name']}, which no challenger for that seat bettered."]
    return [f"{opening} {short_path(Path(breaker['file']))}:", *(f"  {s}" for s in breaker["description"].splitlines())]


def with_challenge(verdict: str, balanced: bool, result: Fields) -> str:
    """Add the challenge's answer to the verdict's first line, and its reasons to the end."""
    (opening, *lines), fairness = verdict.splitlines(), result["metrics"]["first_share"]
    if balanced:
        opening += f" {'The balance held' if result['held'] else 'But the balance broke'} against evolved players."
    else:
        opening += f" Between evolved players it is {'fair' if result['held'] else 'not fair'}."
    lines.append(f"Between evolved players, first_share is {measured(fairness)}, and should be {wanted(fairness)}.")
    if not fairness["sure"]:
        lines.append("That is too close to be sure of. More fresh_games would narrow its interval.")
    if result["degenerate"]:
        lines.append(f"Their games are degenerate: {result['degenerate']}.")
    if off := [name for name, metric in result["metrics"].items() if metric["met"] is False and metric is not fairness]:
        lines.append(f"Their games miss these other goals: {', '.join(off)}.")
    if result["broken_by"]:
        lines += _breaker_lines(result["broken_by"], fairness)
    elif not any(each["file"] and each["weight"] for seat in SEATS for each in result[seat]):
        lines.append("No challenger bettered the bots that the rules were balanced for.")
    return "\n".join([opening, *lines])
