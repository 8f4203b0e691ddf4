"""What a player's decisions say about them: their habits, their worst moves, their persona and its nearest style."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.farkle.die import written_faces
from engine.farkle.hands import Hands
from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona
from engine.farkle.personas.classic import Custom
from engine.farkle.personas.solved import Optimal
from engine.farkle.position import may_bank
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.told import Seated
from engine.farkle.style import ALWAYS, Style, overrule, plan
from engine.statistics import Estimate, mean_share, wilson
from evolve.analysis.grade import Habit
from evolve.analysis.review.fit import Fit, Grid, Stop, fit_with_folds
from evolve.analysis.review.pricing import Decision, move_key
from evolve.analysis.review.results import Likeness, Mistake
from evolve.analysis.table_grade import habit_of
from evolve.files.dice_lists import as_set
from evolve.files.persona_file import Player
from evolve.output.terminal import dice_text

_FOLDS = 5
_LEVEL = 0.05
_BLUNDER = 0.1  # a cost that an interval allows for, even if none so high was seen


class Understudy:
    """A persona that is asked for its move at any table, with the dice that lie there."""

    def __init__(self, persona: Persona) -> None:
        self._persona, self._seated = persona, dict[tuple[int, Hands], Seated]()

    def move(self, game: GameState) -> Move:
        if (key := (len(game.sets), game.hands)) not in self._seated:
            self._seated[key] = Seated(replace(self._persona, dice=as_set(game.sets[game.seat])), game.setup, False)
        move = self._seated[key].move(game)
        assert move
        return move


def move_text(game: GameState, move: Move) -> str:
    if game.offer:
        return "take over" if move.take_over else "start afresh"
    return f"keep {dice_text(written_faces(move.keep))}, {'bank' if move.bank else 'throw on'}"


def mean_cost(costs: Sequence[float]) -> Estimate:
    """Each decision counts as one trial, worth from nothing to a blunder."""
    most = max(_BLUNDER, *costs)
    value, low, high, _ = mean_share(np.divide(costs, most), np.ones(len(costs)))
    return Estimate(most * value, most * low, most * high)


def mistake(decision: Decision) -> Mistake:
    place, game, *_ = decision.moment
    return Mistake(
        row=place.number,
        sheet=place.sheet or None,
        game=decision.game,
        throw=dice_text(written_faces(game.dice)),
        turn=game.start.turn * game.tables.unit,
        me=game.view.me,
        opponent=game.view.opponent,
        move=move_text(game, decision.move),
        best=move_text(game, decision.best),
        cost=decision.cost,
    )


def habits(decisions: Sequence[Decision]) -> list[Habit]:
    """The kinds of mistake that were made more than once, the costliest first."""
    by_habit = defaultdict(list)
    for each in (each for each in decisions if each.cost):
        game = each.moment.game
        best = each.best._replace(choice=game.legal_places(each.best.places)) if each.best.places else each.best
        text, points = habit_of(game, each.move, best)
        by_habit[text].append((points, each.cost))
    found = []
    for text, own in by_habit.items():
        if len(own) == 1:
            continue
        low, high = np.quantile([points for points, _ in own], [0.1, 0.9], method="nearest")
        words = text.format(low if low == high else f"{low} to {high}")
        found.append(Habit(text=f"{words} ({len(own):,} times)", cost=sum(cost for _, cost in own)))
    return sorted(found, key=lambda each: -each.cost)


class Tried(NamedTuple):
    """A style's moves in place of a player's."""

    agreed: list[bool]
    costs: list[float | None]

    def likeness(self, name: str) -> Likeness:
        known = [each for each in self.costs if each is not None]
        cost = None if len(known) < len(self.costs) else mean_cost(known) if any(known) else Estimate.known(0)
        return Likeness(name=name, agreement=float(np.mean(self.agreed)), cost_per_decision=cost)

    def is_nearer(self, other: "Tried") -> bool:
        """Beyond chance, by the two-sided sign test on the moves that only one of the two makes too."""
        own = [mine for mine, theirs in zip(self.agreed, other.agreed, strict=True) if mine != theirs]
        return 2 * sum(math.comb(len(own), count) for count in range(own.count(False) + 1)) / (1 << len(own)) < _LEVEL


def tried(style: Player, decisions: Sequence[Decision]) -> Tried:
    if isinstance(style.persona, Optimal):
        return Tried([not each.cost for each in decisions], [0.0] * len(decisions))
    understudy, found = Understudy(style.persona), Tried([], [])
    for each in decisions:
        key = move_key(game := each.moment.game, understudy.move(game))
        found.agreed.append(key == move_key(game, each.move))
        found.costs.append(each.costs.get(key))
    return found


class Fitted(NamedTuple):
    fit: Fit
    agreement: Estimate
    bank_agreement: Estimate


def _stop(decision: Decision, style: Style) -> Stop | None:
    """The choice is free if a persona that wants to bank may do so, and one that does not is not made to."""
    game, choice = decision.moment.game, decision.move.choice
    if not choice or not may_bank(tables := game.tables, choice.left):
        return None
    peak, total = ((game.turn + each.points) // tables.unit for each in (game.keeps[0], choice))
    banks, wins = overrule(plan(tables, style, position := game.position), peak, total, ALWAYS)
    lead, left = (position.me.score - position.opponent) * tables.unit, len(game.hands.dice[choice.left])
    return Stop(game.turn + choice.points, left, lead, decision.move.bank) if banks and not wins else None


def fitted(turns: Sequence[Sequence[Decision]]) -> Fitted | None:
    """Every fifth turn is held out in turn, and predicted by a persona that was fitted to the others."""
    folds = [[each for turn in turns[first::_FOLDS] for each in turn] for first in range(_FOLDS)]
    if not turns:
        return None
    game = turns[0][0].moment.game
    style = compile_persona(Custom(0, 0, 0), game.setup)
    stops = [[stop for each in fold if (stop := _stop(each, style))] for fold in folds]
    if not any(stops):
        return None
    grid = Grid.covering([each for fold in stops for each in fold], game.setup.rules, game.tables.unit)
    fit, personas = fit_with_folds(grid, stops)
    whole, banks = list[bool](), list[bool]()
    for fold, understudy in zip(folds, map(Understudy, personas), strict=True):
        for each in fold:
            move = understudy.move(at := each.moment.game)
            whole.append(move_key(at, move) == move_key(at, each.move))
            banks += [] if at.offer else [move.bank == each.move.bank]
    shares = (wilson(float(np.mean(each)), len(each)) for each in (whole, banks))
    return Fitted(fit, *shares)
