"""Trying to break a balance: whether the winning rules stay fair between players evolved for them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.random import stream
from evolve.balance.challengers import Challengers, Mix, play_mixes
from evolve.balance.goals import Metric, seat_names
from evolve.balance.result import BEST_FILE, CHALLENGERS_FOLDER, SEATS, Breaker, Challenge, SeatPlayer
from evolve.balance.settings import LEAST_GAMES, Job
from evolve.files.persona_file import Player
from evolve.files.write import shell_word
from evolve.matches.mixed import filled
from evolve.matches.scheduler import Match
from evolve.matches.shares import seat_share
from evolve.matches.tally import Tally
from evolve.output.terminal import estimate_fields
from evolve.runs.repeating import own_words
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.space import Candidate

_MEETING_GAMES = 20_000  # at most, between the players of two trials
# Smaller searches all stop short in the same way, so their agreement says nothing about the rules.
_LEAST_CANDIDATES = 20  # for each gene


def _players(job: Job, rules: Match, seat: int, mix: Mix, found_by: str, folder: Path) -> list[SeatPlayer]:
    """Return each of a seat's players, the most played first. A challenger has a file in `folder`."""
    game, players = job.game_for(rules), []
    for player, weight in mix.items():
        entry = SeatPlayer(name=player.name, weight=weight)
        if player != rules.players[seat]:
            text = game.player_text(replace(player, origin={"command": found_by, **game.origin()}))
            file, genes = folder / f"{player.name}.yaml", dict(game.genes_of(player) or {})
            entry = replace(entry, file=str(file), genes=genes, description=game.describe(player), text=text)
        players.append(entry)
    return sorted(players, key=lambda each: -each.weight)


def _widened(goal: Metric, tolerance: float) -> Metric:
    """The ideal's goal for a seat's share, widened to the challenge's tolerance around its middle."""
    low, high = (min(max(bound, 0), 1) for bound in goal.bounds) if goal.is_goal else (goal.even or 0.5,) * 2
    if goal.is_goal and goal.ideal is None and high - low > 2 * tolerance:
        return goal
    ideal = (low + high) / 2 if goal.ideal is None else goal.ideal
    tolerance = tolerance if goal.ideal is None else max(tolerance, goal.tolerance)
    return goal._replace(ideal=ideal, at_least=None, at_most=None, tolerance=tolerance)


class _Table(NamedTuple):
    """The challenge at one size of table."""

    job: Job
    rules: Match
    found: Challengers
    mixes: Sequence[Mix]  # of the best players
    meetings: list[Tally]  # between the trials
    final: Tally  # between the best players

    @property
    def metrics(self) -> list[Metric]:
        """The seats' goals, and then the ideal's other metrics at this table."""
        seats, tolerance = self.rules.table_size, self.job.settings.challengers.tolerance
        metrics, count = self.job.ideal.table_metrics(seats), len(seat_names(seats))
        others = sorted(metrics[count:], key=lambda metric: not metric.is_goal)
        return [*(_widened(goal, tolerance) for goal in metrics[:count]), *others]

    @property
    def goals(self) -> list[Metric]:
        return self.metrics[: len(seat_names(self.rules.table_size))]

    def seat_name(self, seat: int) -> str:
        return SEATS[seat] + (f" of {self.rules.table_size}" if len(self.job.games) > 1 else "")

    def findings(self, tally: Tally) -> set[str]:
        """Return each seat's share that is too high or too low, or else `degenerate` or `held`."""
        shares = ((goal, goal.read(tally).value) for goal in self.goals)
        off = {f"{goal.name} {'low' if x < goal.bounds[0] else 'high'}" for goal, x in shares if goal.miss(x) > 1}
        return off or {"degenerate" if self.job.scorer.fault(tally) else "held"}

    @property
    def favoured(self) -> int | None:
        """The seat that takes most, if the best players' seats miss their goals."""
        if self.findings(self.final) <= {"degenerate", "held"}:
            return None
        if self.rules.table_size == 2:
            return int(self.goals[0].read(self.final).value < self.goals[0].bounds[0])
        return int(np.argmax([goal.read(self.final).value for goal in self.goals]))

    @property
    def doubt(self) -> str | None:
        """Why these games settle nothing, if they do not."""
        job, how = self.job, self.job.settings.challengers
        if how.rounds * how.generations * how.population < (least := _LEAST_CANDIDATES * len(job.challenger_genes)):
            return f"The search is too small: the challengers' rounds × generations × population must reach {least}."
        if job.challenger_games < LEAST_GAMES:
            return f"The search is too small: challengers.games must reach {LEAST_GAMES}."
        if self.found.are_outplayed:
            return (
                "Some trial evolved no player as strong as the usual bots. More challengers.generations may find one."
            )
        if not set.intersection(*map(self.findings, (*self.meetings, self.final))):
            return (
                "The answer depends on which of the evolved players meet. More challengers.generations may settle it."
            )
        readings = [goal.reading(goal.read(self.final)) for goal in self.goals]
        is_sure = all(each.sure for each in readings) or any(each.sure and not each.met for each in readings)
        if not job.scorer.fault(self.final) and not is_sure:
            return "That is too close to be sure of. A run with more fresh_games would narrow its interval."
        return None

    @property
    def held(self) -> bool | None:
        return None if self.doubt else self.findings(self.final) == {"held"}

    def pair_rows(self) -> Iterator[Fields]:
        """The table that set the weights of two seats."""
        for pair in product(*self.mixes):
            row: Fields = {}
            for seat, player, mix in zip(SEATS, pair, self.mixes, strict=False):
                row |= {f"{seat}_player": player.name, f"{seat}_weight": mix[player]}
            tally = self.found.met[pair]
            yield row | estimate_fields("first_share", tally.read("first_share")) | {"games": tally.games}

    def seat_rows(self) -> Iterator[Fields]:
        for seat, mix in enumerate(self.mixes):
            row: Fields = {"table_size": self.rules.table_size, "seat": seat + 1}
            row |= estimate_fields("seat_share", seat_share(self.final, seat))
            yield from (row | {"player": player.name, "weight": weight} for player, weight in mix.items())


def _at_table(job: Job, rules: Match, bots: dict[Candidate, Player[Any]], session: Session) -> _Table:
    """Evolve challengers under `rules`, and measure their mixes on games that had no part in choosing them."""
    settings, how, workers = job.settings, job.settings.challengers, session.workers(job.settings)
    assert settings.fresh_games
    seconds = job.playable.cost(rules) * 2 * how.candidates(rules.table_size) * job.challenger_games / 1e6
    workers.expect(seconds, is_compiled=job.playable.is_compiled(rules))
    found = Challengers(job, rules, bots, session)
    trials = [found.trial(number) for number in range(how.trials)]
    mixes = found.mixes(
        bot for trial in trials for mix in trial for bot in mix if mix[bot] and bot not in rules.players
    )
    fresh = rules._replace(key=stream(settings.fixed_seed, "challenge", "fresh"), games=range(settings.fresh_games))
    # Two trials take the seats in turn.
    pairs = [[pair[seat % 2][seat] for seat in range(rules.table_size)] for pair in product(trials, repeat=2)]
    progress = session.reporter("Measuring the challengers")
    meetings = play_mixes(job, fresh._replace(games=fresh.games[:_MEETING_GAMES]), pairs, workers, progress)
    return _Table(job, rules, found, mixes, meetings, *play_mixes(job, fresh, [mixes], workers))


def _breaker(table: _Table, seats: Mapping[str, list[SeatPlayer]]) -> Breaker | None:
    if (seat := table.favoured) is None:
        return None
    name = table.seat_name(seat)
    return Breaker(seat=name, player=seats[name][0], share=seat_share(table.final, seat).value)


def challenge(job: Job, rules: Match, found_by: str, session: Session) -> Challenge:
    """Challenge the rules at each size of table. They broke if they did at any, and held if they did at all."""
    run, trials, is_pair = session.run, job.settings.challengers.trials, list(job.games) == [2]
    bots: dict[Candidate, Player[Any]] = {}
    main, *_ = tables = [
        _at_table(job, rules._replace(players=filled(rules.players, size), table_size=size), bots, session)
        for size in job.games
    ]
    rows = main.pair_rows() if is_pair else (row for table in tables for row in table.seat_rows())
    folder = run.folder / CHALLENGERS_FOLDER
    seats = {
        table.seat_name(seat): _players(job, table.rules, seat, mix, found_by, folder)
        for table in tables
        for seat, mix in enumerate(table.mixes)
    }
    first, second, *_ = seats.values()
    most_played = [
        replace(max(mix, key=mix.__getitem__), source=players[0].file) if players[0].file else usual
        for players, mix, usual in zip(seats.values(), main.mixes, main.rules.players, strict=False)
    ]
    words = job.game_for(rules).batch_words(run.folder / BEST_FILE, most_played, own_words(run.record))
    deciding = min(tables, key=lambda table: (False, None, True).index(table.held))
    met = [[goal.reading(goal.read(each)) for goal in x.goals] for x in tables for each in x.meetings]
    gaps = np.reshape([max(each.gap for each in readings) for readings in met], (len(tables), trials, -1)).max(axis=0)
    return Challenge(
        held=deciding.held,
        unsettled=deciding.doubt,
        broken_by=None if deciding.doubt else _breaker(deciding, seats),
        degenerate=job.scorer.fault(*(table.final for table in tables)),
        metrics={each.name: each.reading(each.read(table.final)) for table in tables for each in table.metrics},
        meetings=np.reshape([share.value for (share,) in met], (trials, -1)).tolist() if is_pair else [],
        gaps=None if is_pair else gaps.tolist(),
        first=first,
        second=second,
        by_seat=None if is_pair else seats,
        games=main.final.games,
        search_games=sum(
            x.found.searched + sum(each.games for each in (*x.found.met.values(), *x.meetings)) for x in tables
        ),
        command=" ".join(["farkle", *map(shell_word, words)]),
        words=words,
        pairs=list(rows),
    )
