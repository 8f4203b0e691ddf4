"""One game, a throw at a time, with the very dice that its deal has in a batch."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from engine.errors import UserError
from engine.farkle.dice import coin, faces, roll
from engine.farkle.personas.scripted import View
from engine.farkle.position import (
    Position,
    is_over,
    join_leaders,
    may_bank,
    minimum,
    position_among,
    result_of,
    settle,
    starting,
)
from engine.farkle.rules import Setup
from engine.farkle.scoring import Dice, Keep, dice_left, legal_keeps, wins_at_once
from engine.farkle.tables import compile_rules
from engine.random import draw

Item = TypeVar("Item")
_IN_A_ROW = ("a farkle", *(f"the {nth} farkle in a row" for nth in ("second", "third", "fourth", "fifth", "sixth")))


def rotated(items: Sequence[Item], starter: int) -> list[Item]:
    """Put by seat what is listed by player, in a game that this player starts. `-starter` turns it back."""
    return [*items[starter:], *items[:starter]]


class Move(NamedTuple):
    keep: Sequence[int]
    bank: bool
    why: str = ""


class Throw(NamedTuple):
    """A throw and what came of it. Scores are in points and by seat, after the throw."""

    turn_number: int  # from 1, over all players
    seat: int  # from 0
    dice: Dice
    kept: Dice
    points: int
    turn: int  # with these points; for a farkle, what was lost
    action: Literal["throw", "bank", "farkle", "win"]  # the last for a throw that wins at once
    why: str
    scores: tuple[int, ...]


class GameState:
    """The dice always lie thrown: look at `view`, then `play` a move, or None if there are no `keeps`."""

    def __init__(self, setup: Setup, key: int, deal: int) -> None:
        self.setup, self.tables = setup, compile_rules(setup.rules)
        self.standings = [starting(self.tables, seat) for seat in range(setup.rules.players)]
        self.turns, self.farkles, self.turn = 0, [0] * setup.rules.players, 0
        self.winners: int | None = None  # once it is over: a bit for each seat, and none if it is unfinished
        self._deal, self._throw_index = draw(key, deal), 0
        self._throw(self.tables.dice)

    @property
    def result(self) -> int | None:
        return None if self.winners is None else result_of(self.winners)

    @property
    def seat(self) -> int:
        return self.turns % self.tables.players

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple([each.score * self.tables.unit for each in self.standings])

    @property
    def position(self) -> Position:
        me, *others = rotated(self.standings, self.seat)
        return position_among(self.tables, self.seat, me, max(others).score, others[0])

    @property
    def view(self) -> View:
        position, unit = self.position, self.tables.unit
        return View(
            dice=self.dice,
            keeps=self.keeps,
            turn=self.turn,
            me=position.me.score * unit,
            opponent=position.opponent * unit,
            seat=self.seat + 1,
            last_turn=position.last_turn,
            minimum=minimum(self.tables, position.me.opened) * unit,
            farkles_in_a_row=position.me.streak,
            chance=coin(self._deal, self.turns, self._throw_index),
            rules=self.setup.rules,
            scores=self.scores,
        )

    def _throw(self, count: int) -> None:
        self.rolled = roll(self._deal, self.turns, self._throw_index, 6**count)
        self.dice = faces(self.rolled, count)
        self.wins_at_once = self.tables.instant_wins and wins_at_once(self.setup.rules.melds, self.dice)
        self.keeps = () if self.wins_at_once else legal_keeps(self.setup.rules.melds, self.dice)

    def legal(self, dice: Sequence[int]) -> Keep:
        wanted = tuple(sorted(dice))
        for keep in self.keeps:
            if keep.dice == wanted:
                return keep
        sets = ", ".join(str(list(keep.dice)) for keep in self.keeps)
        raise UserError(f"keeping {list(wanted)} is illegal ({self.view}); the legal sets are {sets}")

    def play(self, move: Move | None) -> Throw:
        if self.winners is not None:
            raise UserError("the game is over")
        start = (self.turns + 1, self.seat, self.dice)
        if self.wins_at_once:
            self.winners, self.turns = 1 << self.seat, self.turns + 1
            return Throw(*start, (), 0, self.turn, "win", "this throw wins the game at once", self.scores)
        if not self.keeps:
            lost, before = self.turn, self.scores[self.seat]
            self._end_turn(0)
            penalty = before - self.scores[start[1]]
            why = "no meld" + (f"; {_IN_A_ROW[self.tables.penalty_after - 1]} costs {penalty}" if penalty else "")
            return Throw(*start, (), 0, lost, "farkle", why, self.scores)

        keep = self.legal(move.keep if move else ())
        assert move is not None
        turn, left = self.turn + keep.points, dice_left(len(self.dice), len(keep.dice), self.tables.dice)
        if not move.bank:
            self.turn, self._throw_index = turn, self._throw_index + 1
            self._throw(left)
        elif not may_bank(self.tables, left):
            raise UserError(f"banking {turn} is illegal ({self.view}); hot dice must be thrown")
        elif turn < minimum(self.tables, self.position.me.opened) * self.tables.unit:
            raise UserError(f"banking {turn} is illegal ({self.view}); the minimum is {self.view.minimum}")
        else:
            self._end_turn(turn // self.tables.unit)
        return Throw(*start, keep.dice, keep.points, turn, "bank" if move.bank else "throw", move.why, self.scores)

    def _end_turn(self, banked: int) -> None:
        position = self.position
        after = self.standings[self.seat] = settle(self.tables, position.me, banked)
        self.farkles[self.seat] += not banked
        self.turns, self.turn, self._throw_index = self.turns + 1, 0, 0
        if is_over(self.tables, position, after.score):
            leaders, best = 0, after.score
            for seat, each in enumerate(self.standings):
                leaders, best = join_leaders(leaders, best, seat, each.score)
            self.winners = leaders
        elif self.turns >= self.setup.turn_limit:
            self.winners = 0
        self._throw(self.tables.dice)
