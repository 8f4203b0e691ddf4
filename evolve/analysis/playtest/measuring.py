"""Playing a playtest's games. The budget goes by counted costs and not by the clock, so a seed fixes the result."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from engine.errors import BeyondExactError
from engine.random import stream
from engine.statistics import Estimate, Z, wilson
from evolve.analysis.playtest.findings import with_findings
from evolve.analysis.playtest.result import Level, Moment, Move, Playtest, Rung, Watched
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import has_class
from evolve.games.game import Exact, Game, is_exact
from evolve.games.testbed import Testbed
from evolve.games.watching import DRAMA, MATTER, MOMENTS, USES, WORK, Spectator, Use, reading
from evolve.matches.scheduler import Match, Playable, play
from evolve.matches.shares import first_player_share, seat_share, skill_of, upset_of
from evolve.matches.tally import Tally
from evolve.output.terminal import estimate_fields
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.stats.series import games_to_lead

Bot = Player[Any]
_TRIALS, _MATCHES, _WATCHING = 0.1, 0.55, 0.35  # shares of the budget
# For each second of the budget, a match has at most this many games, so that a quick game is done sooner.
_MOST_GAMES, _MOST_TRIAL_GAMES, _MOST_WATCHED = 4000, 2000, 50
_FIRST_DEALS, _GROWTH = 2, 8
_MAIN = 3  # times the time of any other match, for the two that give `seat_shares` and `skill`
_LEAST_WATCHED = 10


def _affordable(costs: Sequence[float], weights: Sequence[float], microseconds: float, most: float) -> list[float]:
    """The games of each match. Each gets time by its weight, and what a cheap one leaves goes to the others."""
    games, left = [0.0] * len(costs), sum(weights)
    for place in sorted(range(len(costs)), key=lambda place: costs[place] / weights[place]):
        games[place] = min(microseconds * weights[place] / left / costs[place], most)
        microseconds, left = microseconds - games[place] * costs[place], left - weights[place]
    return games


def _ratio(counts: Sequence[tuple[int, int, int]]) -> Estimate:
    """Of the times made to the times offered, from how many games had each pair. A game is one trial."""
    made, offered, games = np.array(counts, float).T
    share = float(games @ made / (games @ offered))
    variance = games @ (made - share * offered) ** 2 / (games @ offered) ** 2
    trials = share * (1 - share) / variance if variance else 0
    return wilson(share, float(np.clip(trials, games.sum(), games @ offered)))


def _moves(tally: Tally, spectator: Spectator) -> list[Move]:
    uses: dict[Hashable, list[tuple[Use, int]]] = defaultdict(list)
    counted: Any = tally.numbers[USES]
    for use, games in sorted(counted.items(), key=lambda each: (repr(each[0].move), each[0][1:])):
        uses[use.move].append((use, games))
    moves = []
    for words, own in zip(spectator.words(list(uses)), uses.values(), strict=True):
        offered, _, needed, bettered, kinds = np.sum([np.multiply(use[1:], games) for use, games in own], 0).tolist()
        made = _ratio([(use.made, use.offered, games) for use, games in own])
        shares = {"by_chance": offered / kinds, "needed": needed / offered, "bettered": bettered / offered}
        moves.append(Move(move=words, offered=offered, made=made, **shares))
    return sorted(moves, key=lambda each: -each.offered)


def _level(match: Match, tally: Tally) -> Level:
    shares = (estimate_fields(f"seat{seat + 1}_share", seat_share(tally, seat)) for seat in range(match.table_size))
    rounds = tally.read("rounds")
    return Level(
        name=match.players[0].name,
        games=tally.games,
        seats={name: value for each in shares for name, value in each.items()},
        draw=tally.read("draw"),
        unfinished=tally.read("infinite"),
        rounds=rounds._replace(low=max(rounds.low, 0)),
        **{f"rounds_{each}": tally.read("rounds", each).value for each in ("p5", "median", "p95")},
    )


def _rung(match: Match, tally: Tally) -> Rung:
    share, upset, rivals = first_player_share(tally), upset_of(tally), match.table_size - 1
    wins, losses = tally.read("p1_win").value, upset.value / rivals

    def games(at: float) -> int | None:
        """If the share were this, by so many wins more and upsets fewer."""
        return games_to_lead(*np.clip([wins + at - share.value, losses - (at - share.value) / rivals], 0, 1))

    return Rung(
        stronger=match.players[0].name,
        weaker=match.players[1].name,
        games=tally.games,
        win_share=share,
        upset=upset,
        games_to_lead=games(share.value),
        games_to_lead_low=games(share.high),
        games_to_lead_high=games(share.low),
    )


class Playtester:
    def __init__(
        self,
        testbed: Testbed[Any],
        bots: Sequence[Bot],
        seed: int,
        seconds: float,
        exact: bool,
        workers: Workers,
        session: Session,
    ) -> None:
        self.testbed, self.bots, self.seed, self.seconds, self.exact = testbed, bots, seed, seconds, exact
        self.workers, self.session, self.has_random = workers, session, bool(testbed.random)
        self.game: Game = testbed.game
        self.playable = self.game.playable(bots, session.watcher, "numbers")

    def _match(self, purpose: str, one: Bot, other: Bot) -> Match:
        key = stream(self.seed, "playtest", purpose, one.name, other.name)
        return Match({}, (one, other), one != other, key, table_size=self.game.seats)

    def _spend(
        self,
        task: str,
        playable: Playable,
        matches: Sequence[Match],
        cost: Callable[[Match, Tally], float],
        part: float,
        most: float,
        main: Sequence[Match] = (),
    ) -> list[Tally]:
        """Play in growing batches, since only its games tell how long a match's games are, and so what they cost."""
        tallies: dict[int, Tally] = {}
        played, goals, wanted = [0] * len(matches), [_FIRST_DEALS] * len(matches), [math.inf] * len(matches)
        while due := [place for place, goal in enumerate(goals) if goal > 1.1 * played[place]]:
            before, after = (min(map(np.divide, deals, wanted)) for deals in (played, goals))

            def progress(done: float, before: float = before, after: float = after) -> None:
                self.session.progress(task, min(before + done * (after - before), 1))

            batch = [matches[place].on(range(played[place], goals[place])) for place in due]
            for place, tally in zip(due, play(playable, batch, self.workers, progress), strict=True):
                tallies[place], played[place] = tallies[place] + tally if played[place] else tally, goals[place]
            costs = [max(cost(match, tallies[place]), 0.01) for place, match in enumerate(matches)]
            games = _affordable(
                costs, [_MAIN if x in main else 1 for x in matches], 1e6 * part * self.seconds, most * self.seconds
            )
            wanted = [max(each // match.games_per_deal, 1) for each, match in zip(games, matches, strict=True)]
            goals = [int(min(each, _GROWTH * deals)) for each, deals in zip(wanted, played, strict=True)]
        return [tallies[place] for place in range(len(matches))]

    def _play(
        self, task: str, matches: Sequence[Match], part: float, most: float, main: Sequence[Match] = ()
    ) -> list[Tally]:
        def cost(match: Match, tally: Tally) -> float:
            return self.testbed.cost(match, tally.read("rounds").value)

        return self._spend(task, self.playable, matches, cost, part, most, main)

    def ladder(self) -> list[Bot]:
        """The bots in their order, where each moves down past those that beat it by a standard error in trial games.

        Random play stays at the bottom, and optimal play at the top.
        """
        ladder, bottom = sorted(self.bots, key=lambda each: each.name == "optimal"), int(self.has_random)
        for top in range(bottom + 1, len(ladder) - (ladder[-1].name == "optimal")):
            for place in range(top, bottom, -1):
                trial = self._match("trial", ladder[place - 1], ladder[place])
                (tally,) = self._play("Ranking the bots", [trial], _TRIALS / (len(ladder) - 1), _MOST_TRIAL_GAMES)
                share = first_player_share(tally)
                if share.value - (share.value - share.low) / Z <= 1 / self.game.seats:
                    break
                ladder[place - 1], ladder[place] = ladder[place], ladder[place - 1]
        return ladder

    def _is_exact(self, match: Match) -> bool:
        """A game that was solved for `optimal` is small enough for any odds."""
        if has_class(match.players):  # which exact methods would ask about throws that no game of it may reach
            return False
        if self.exact and isinstance(self.game, Exact) and any(each.name == "optimal" for each in self.bots):
            with suppress(BeyondExactError):
                self.game.check_exact(match.players)
                return True
        return self.exact and is_exact(self.game, "auto", None, match.players)

    def _tallies(self, matches: Sequence[Match], part: float, main: Sequence[Match]) -> list[Tally]:
        """With exact shares and means where those are cheap. They know no limit on a game's length, as games do."""
        tallies = self._play("Playing the ladder", matches, part, _MOST_GAMES, main)
        known = [at for at, x in enumerate(matches) if not tallies[at].read("infinite").value and self._is_exact(x)]
        exact = [matches[place]._replace(exact=True) for place in known]
        worked_out = play(self.playable, exact, self.workers, self.session.reporter("Working out exact odds"))
        for place, tally in zip(known, worked_out, strict=True):
            tallies[place] = replace(tallies[place], exact=tally.exact)
        return tallies

    def _leave_out(self, cost: float) -> None:
        seconds = 2 * _LEAST_WATCHED * max(cost / 1e6 / _WATCHING, 1 / _MOST_WATCHED)
        self.session.note(f"Drama and choices are left out. They need about budget.seconds={math.ceil(seconds)}.")

    def _watched(self, bot: Bot) -> Watched | None:
        match, time = self._match("watched", bot, bot), 1e6 * _WATCHING * self.seconds
        if not (spectator := self.testbed.spectator(bot, self.session.watcher)):
            self.session.note(f"Drama and choices are left out, since the moves of {self.game.name} cannot be weighed.")
            return None
        if _FIRST_DEALS * spectator.cost(match) > time:
            self._leave_out(spectator.cost(match))
            return None
        (tally,) = self._spend(
            "Watching games", spectator, [match], lambda _, own: own.read(WORK).value, _WATCHING, _MOST_WATCHED
        )
        if tally.games < _LEAST_WATCHED:
            self._leave_out(tally.read(WORK).value)
            return None
        return Watched(
            watched_games=tally.games,
            estimates=spectator.basis,
            **{name: reading(tally, name) for name in (*DRAMA, MATTER)},
            moments=[Moment(played=at / 100, favourite_share=reading(tally, f"favourite_{at}")) for at in MOMENTS],
            moves=_moves(tally, spectator),
        )

    def result(self) -> Playtest:
        ladder = self.ladder()
        watched = self._watched(ladder[-1])
        pairs = [*pairwise(ladder), *([(ladder[0], ladder[-1])] if len(ladder) > 2 else [])]
        matches = [self._match("level", bot, bot) for bot in ladder]
        matches += [self._match("rung", stronger, weaker) for weaker, stronger in pairs]
        tallies = self._tallies(
            matches, _MATCHES + (0 if watched else _WATCHING), [matches[len(ladder) - 1], matches[-1]]
        )
        played = list(zip(matches, tallies, strict=True))
        levels, rungs = [_level(*x) for x in played[: len(ladder)]], [_rung(*x) for x in played[len(ladder) :]]
        shares, lows, highs, _ = map(list, zip(*levels[-1].shares, strict=True))
        found = Playtest(
            name=self.game.title,
            seat_shares=shares,
            seat_shares_low=lows,
            seat_shares_high=highs,
            skill=skill_of(tallies[-1]) if rungs else None,
            upset=rungs[-1].upset if rungs else None,
            games_to_lead=rungs[-1].games_to_lead if rungs else None,
            has_random=self.has_random,
            levels=levels,
            rungs=rungs,
            watched=watched,
            seed=self.seed,
            game=self.game.stated(),
        )
        return with_findings(found)
