"""Trying to break a balance: whether the winning rules stay fair between players evolved for them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from engine.random import stream
from evolve.balance.challengers import Challengers, Mix, play_mixes
from evolve.balance.goals import Metric
from evolve.balance.result import BEST_FILE, CHALLENGERS_FOLDER, SEATS, Breaker, Challenge, SeatPlayer
from evolve.balance.settings import LEAST_GAMES, Job
from evolve.files.write import shell_word
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally
from evolve.output.terminal import estimate_fields
from evolve.runs.repeating import own_words
from evolve.runs.session import Session

_MEETING_GAMES = 20_000  # at most, between the players of two trials
# Smaller searches all stop short in the same way, so their agreement says nothing about the rules.
_LEAST_CANDIDATES = 20  # for each gene


def _players(job: Job, rules: Match, seat: int, mix: Mix, found_by: str, folder: Path) -> list[SeatPlayer]:
    """Return each of a seat's players, the most played first. A challenger has a file in `folder`."""
    game, players = job.game.changed(rules.changes), []
    for player, weight in mix.items():
        entry = SeatPlayer(name=player.name, weight=weight)
        if player != rules.players[seat]:
            text = game.player_text(replace(player, origin={"command": found_by, **game.origin()}))
            file, genes = folder / f"{player.name}.yaml", dict(game.genes_of(player) or {})
            entry = replace(entry, file=str(file), genes=genes, description=game.describe(player), text=text)
        players.append(entry)
    return sorted(players, key=lambda each: -each.weight)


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
    how, fairness, fault = job.settings.challengers, _fairness(job), job.scorer.fault
    if how.rounds * how.generations * how.population < (least := _LEAST_CANDIDATES * len(job.game.genes)):
        return f"The search is too small: the challengers' rounds × generations × population must reach {least}."
    if job.challenger_games < LEAST_GAMES:
        return f"The search is too small: challengers.games must reach {LEAST_GAMES}."
    if found.are_outplayed:
        return "Some trial evolved no player as strong as the usual bots. More challengers.generations may find one."
    if len({_finding(fairness, each.read("first_share").value, fault(each)) for each in (*meetings, final)}) > 1:
        return "The answer depends on which of the evolved players meet. More challengers.generations may settle it."
    if not fault(final) and not fairness.reading(fairness.read(final)).sure:
        return "That is too close to be sure of. A run with more fresh_games would narrow its interval."
    return None


def _pair_rows(job: Job, found: Challengers, mixes: Sequence[Mix]) -> list[dict[str, Any]]:
    rows = []
    for pair in product(*mixes):
        row: dict[str, Any] = {}
        for seat, player, mix in zip(SEATS, pair, mixes, strict=True):
            row |= {f"{seat}_player": player.name, f"{seat}_weight": mix[player]}
        tally = found.pairs[pair[0], pair[1]]
        rows.append(row | estimate_fields("first_share", tally.read("first_share")) | {"games": tally.games})
    return rows


def challenge(job: Job, rules: Match, found_by: str, session: Session) -> Challenge:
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
    rows = _pair_rows(job, found, mixes)

    fresh = rules._replace(key=stream(settings.fixed_seed, "challenge", "fresh"), games=range(settings.fresh_games))
    pairs = [(one[0], two[1]) for one, two in product(trials, repeat=2)]
    progress = session.reporter("Measuring the challengers")
    meetings = play_mixes(job, fresh._replace(games=fresh.games[:_MEETING_GAMES]), pairs, workers, progress)
    (tally,) = play_mixes(job, fresh, [mixes], workers)

    folder = run.folder / CHALLENGERS_FOLDER
    seats = {name: _players(job, rules, seat, mixes[seat], found_by, folder) for seat, name in enumerate(SEATS)}
    fairness, fault, doubt = _fairness(job), job.scorer.fault(tally), _doubt(job, found, meetings, tally)
    others = (metric for metric in job.ideal.metrics if not metric.side and metric.name != fairness.name)
    finding = None if doubt else _finding(fairness, fairness.read(tally).value, fault)
    one, two = (
        replace(max(mix, key=mix.__getitem__), source=players[0].file) if players[0].file else usual
        for players, mix, usual in zip(seats.values(), mixes, rules.players, strict=True)
    )
    words = job.game.changed(rules.changes).batch_words(run.folder / BEST_FILE, (one, two), own_words(run.record))
    return Challenge(
        held=None if doubt else finding == "held",
        unsettled=doubt,
        broken_by=Breaker(seat=finding, player=seats[finding][0]) if finding in seats else None,
        degenerate=fault,
        metrics={metric.name: metric.reading(metric.read(tally)) for metric in (fairness, *others)},
        meetings=np.reshape([fairness.read(each).value for each in meetings], (how.trials, -1)).tolist(),
        **seats,
        games=tally.games,
        search_games=found.searched + sum(each.games for each in (*found.pairs.values(), *meetings)),
        command=" ".join(["farkle", *map(shell_word, words)]),
        words=words,
        pairs=rows,
    )
