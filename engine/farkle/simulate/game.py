"""One game, a throw at a time, with the very dice that its deal has in a batch."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.dice import coin, faces, roll
from engine.farkle.personas.scripted import View
from engine.farkle.position import UNFINISHED, Position, is_over, minimum, position_of, result, settle, starting
from engine.farkle.rules import Setup
from engine.farkle.scoring import Dice, Keep, dice_left, legal_keeps
from engine.farkle.tables import compile_rules
from engine.random import draw


class Move(NamedTuple):
    keep: Sequence[int]
    bank: bool
    why: str = ""


class Throw(NamedTuple):
    """A throw and what came of it. Scores are in points and by seat, after the throw."""

    turn_number: int  # from 1, over both players
    seat: int  # 0 or 1
    dice: Dice
    kept: Dice
    points: int
    turn: int  # with these points; for a farkle, what was lost
    action: Literal["throw", "bank", "farkle"]
    why: str
    scores: tuple[int, int]


class GameState:
    """The dice always lie thrown: look at `view`, then `play` a move, or None after a farkle."""

    def __init__(self, setup: Setup, key: int, deal: int) -> None:
        self.setup, self.tables = setup, compile_rules(setup.rules)
        self.standings = [starting(self.tables, seat) for seat in range(2)]
        self.turns, self.farkles, self.turn = 0, [0, 0], 0
        self.result: int | None = None
        self._deal, self._throw_index = draw(key, deal), 0
        self._throw(6)

    @property
    def seat(self) -> int:
        return self.turns % 2

    @property
    def scores(self) -> tuple[int, int]:
        return self.standings[0].score * self.tables.unit, self.standings[1].score * self.tables.unit

    @property
    def position(self) -> Position:
        return position_of(self.tables, self.seat, self.standings[self.seat], self.standings[1 - self.seat].score)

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
        )

    def _throw(self, count: int) -> None:
        self.rolled = roll(self._deal, self.turns, self._throw_index, 6**count)
        self.dice = faces(self.rolled, count)
        self.keeps = legal_keeps(self.setup.rules.melds, self.dice)

    def legal(self, dice: Sequence[int]) -> Keep:
        wanted = tuple(sorted(dice))
        for keep in self.keeps:
            if keep.dice == wanted:
                return keep
        sets = ", ".join(str(list(keep.dice)) for keep in self.keeps)
        raise UserError(f"keeping {list(wanted)} is illegal ({self.view}); the legal sets are {sets}")

    def play(self, move: Move | None) -> Throw:
        if self.result is not None:
            raise UserError("the game is over")
        start = (self.turns + 1, self.seat, self.dice)
        if not self.keeps:
            lost, before = self.turn, self.scores[self.seat]
            self._end_turn(0)
            penalty = before - self.scores[start[1]]
            why = "no meld" + (f"; the third farkle in a row costs {penalty}" if penalty else "")
            return Throw(*start, (), 0, lost, "farkle", why, self.scores)

        keep = self.legal(move.keep if move else ())
        assert move is not None
        turn = self.turn + keep.points
        if not move.bank:
            self.turn, self._throw_index = turn, self._throw_index + 1
            self._throw(dice_left(len(self.dice), len(keep.dice)))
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
            self.result = result(*self.scores)
        elif self.turns >= self.setup.turn_limit:
            self.result = UNFINISHED
        self._throw(6)
