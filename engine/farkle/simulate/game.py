"""One game, a throw at a time, with the very dice that its deal has in a batch."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from engine.errors import UserError
from engine.farkle.choices import Lying, SetAside, choices
from engine.farkle.dice import MOST_THROWS, coin, faces, offer_coin, ordered_throw, retry_index, rolled_for
from engine.farkle.die import DiceSet, faces_text
from engine.farkle.hands import check_shared_dice, hands_under
from engine.farkle.patterns import Dice
from engine.farkle.personas.scripted import Offer, View
from engine.farkle.position import (
    PlayerState,
    Start,
    is_over,
    join_leaders,
    may_bank,
    may_take_over,
    minimum,
    opening_start,
    position_among,
    result_of,
    room,
    settle,
)
from engine.farkle.rules import Setup
from engine.farkle.scoring import Keep, legal_keeps, wins_at_once
from engine.farkle.tables import compile_rules
from engine.random import draw

Item = TypeVar("Item")
# "win" is for a throw that wins at once, and "retry" for a single die that missed and is thrown again.
Action = Literal["throw", "bank", "farkle", "win", "retry", "take_over", "start_afresh"]
TURN_ENDS = ("bank", "farkle", "win")
_IN_A_ROW = ("a farkle", *(f"the {nth} farkle in a row" for nth in ("second", "third", "fourth", "fifth", "sixth")))


def rotated(items: Sequence[Item], starter: int) -> list[Item]:
    """Put by seat what is listed by player, in a game that this player starts. `-starter` turns it back."""
    return [*items[starter:], *items[:starter]]


class Move(NamedTuple):
    keep: Sequence[int]  # faces
    bank: bool
    why: str = ""
    # Of those dice in the throw, from 0. Without them, the dice listed first are left.
    places: Sequence[int] | None = None
    choice: SetAside | None = None  # the same as the game itself gave it, which spares checking it again
    take_over: bool = False  # all that counts of the answer to an offer


class Throw(NamedTuple):
    """A throw and what came of it. Scores are in points and by seat, after the throw.

    The answer to an offer has no `dice`, and its `points` and `thrown` are those on offer.
    """

    turn_number: int  # from 1, over all players
    seat: int  # from 0
    dice: Dice
    kept: Dice
    points: int
    turn: int  # with these points; for a farkle, what was lost
    action: Action
    why: str
    scores: tuple[int, ...]
    thrown: DiceSet = ()  # the die behind each face of `dice`
    places: tuple[int, ...] = ()  # of the dice set aside, from 0


class GameState(Lying):
    """The dice lie thrown: look at `view`, then `play` a move, or None if there are no `keeps`.

    Only while there is an `offer` to take over do none lie there, and the move answers that.
    `sets` has each seat's dice. `tables`, `hands` and `position` are those of the seat to move, and `hand` is what it
    threw.
    """

    def __init__(self, setup: Setup, key: int, deal: int, sets: Sequence[DiceSet] = ()) -> None:
        self.setup, self._deal, self._throw_index = setup, draw(key, deal), 0
        self.turns, self.farkles, self.turn = 0, [0] * setup.rules.players, 0
        self.winners: int | None = None  # once it is over: a bit for each seat, and none if it is unfinished
        self.has_endless_turn = False
        self.offer: Offer | None = None
        self.room: int | None = None  # as in `View`
        self.dice: Dice = ()
        self.keeps: tuple[Keep, ...] = ()
        self.standings = opening_start(compile_rules(setup.rules)).standings
        self.hand_out(sets or [()] * setup.rules.players)

    def hand_out(self, sets: Sequence[DiceSet]) -> None:
        """Give each seat its dice, before the first move."""
        rules = self.setup.rules
        if len(sets) != rules.players or self.has_begun:
            raise ValueError(f"this game needs {rules.players} sets of dice, before its first move")
        check_shared_dice(rules, sets)
        self._by_seat = [(compile_rules(rules, dice), hands_under(rules, dice)) for dice in sets]
        self.sets = [hands.dice[hands.whole] for _, hands in self._by_seat]
        self.stand_at(self.standings)

    def stand_at(self, standings: Sequence[PlayerState]) -> None:
        """Start this turn afresh, with what each seat carries into it."""
        self.resume(Start(self.turns, tuple(standings), 0, 0, True))

    @property
    def start(self) -> Start:
        """Where the game stands, without the throw that lies there."""
        turn = self.offer.points if self.offer else self.turn
        return Start(self.turns, self.standings, turn // self.tables.unit, self.hand, self.offer is not None)

    def resume(self, start: Start, shown: Dice = ()) -> None:
        """Go on from there. If faces are `shown`, in the order of the hand's dice, they lie there for the deal's."""
        self.turns, self.standings, turn, hand, is_offer = start
        seat, self.winners, self._throw_index, self.misses = self.seat, None, 0, 0
        self.tables, self.hands = self._by_seat[seat]
        tables = self.tables
        self.scores = tuple([each.score * tables.unit for each in self.standings])
        me, *others = rotated(self.standings, seat)
        self.position = position_among(tables, seat, me, max(others).score, others[0])
        self.turn, self.offer = 0 if is_offer else turn * tables.unit, None
        if is_offer and tables.piggyback and may_take_over(tables, self.position, turn):
            self._offer(turn * tables.unit, tables.throws.bare.item(hand))
        else:
            self._throw(self.hands.whole if is_offer else hand, shown)

    @property
    def has_begun(self) -> bool:
        return bool(self.turns or self.turn or self._throw_index)

    @property
    def result(self) -> int | None:
        return None if self.winners is None else result_of(self.winners)

    @property
    def seat(self) -> int:
        return self.turns % self.setup.rules.players

    @property
    def chance(self) -> float:
        """A persona's own randomness for this throw."""
        return coin(self._deal, self.turns, self._throw_index)

    @property
    def view(self) -> View:  # type: ignore[override]
        position, unit = self.position, self.tables.unit
        me, least = position.me, minimum(self.tables, position.me.opened) * unit
        # By position, since a class asks for every throw and keywords take twice as long.
        return View(
            self.dice, self.keeps, self.turn, me.score * unit, position.opponent * unit, position.seat + 1,
            position.last_turn, least, me.streak, self.chance, self.setup.rules, self.scores, self.thrown,
            self.sets[position.seat], self.hands.triples[self.hand],
        )  # fmt: skip

    @property
    def choices(self) -> tuple[SetAside, ...]:
        """`keeps` down to the dice: a set is listed once for each different hand that it can leave."""
        return choices(self.setup.rules.melds, self.hands, self.hand, self.dice, self.room) if self.keeps else ()

    @property
    def will_retry(self) -> bool:
        """Whether a single die has missed, and is thrown again."""
        return len(self.dice) == 1 and not (self.keeps or self.wins_at_once) and self.misses + 1 < self.tables.tries

    def _offer(self, points: int, hand: int) -> None:
        self.hand, self.thrown, self.dice, self.keeps, self.wins_at_once = hand, self.hands.dice[hand], (), (), False
        seen = self.view._replace(chance=offer_coin(self._deal, self.turns))
        self.offer = Offer(points, len(self.thrown), *(getattr(seen, name) for name in Offer._fields[2:]))

    def _throw(self, hand: int, shown: Dice = ()) -> None:
        tables, throws, melds = self.tables, self.tables.throws, self.setup.rules.melds
        self.hand, self.thrown, first = hand, self.hands.dice[hand], throws.first_roll.item(hand)
        if shown:
            rolled = first + rolled_for(shown)
        else:
            index = retry_index(self._throw_index, self.misses) if self.misses else self._throw_index
            rolled = ordered_throw(self.hands, throws, hand, self._deal, self.turns, index)
        self.dice = faces(rolled - first, self.thrown)
        if shown and self.dice != tuple(shown):
            raise UserError(f"{faces_text(shown)} is no throw of [{', '.join(die.id for die in self.thrown)}]")
        self.throw_class = throws.class_of.item(rolled)
        self.room = room(tables, self.position) * tables.unit - self.turn if tables.lands else None
        self.wins_at_once = tables.instant_wins and wins_at_once(melds, self.dice)
        self.keeps = () if self.wins_at_once else legal_keeps(melds, self.dice, self.hands.triples[hand], self.room)

    def play(self, move: Move | None) -> Throw:
        if self.winners is not None:
            raise UserError("the game is over")
        start, thrown = (self.turns + 1, self.position.seat, self.dice), self.thrown
        if self.wins_at_once:
            self.winners, self.turns = 1 << self.seat, self.turns + 1
            return Throw(*start, (), 0, self.turn, "win", "this throw wins the game at once", self.scores, thrown)
        if offer := self.offer:
            move = move or Move((), False)
            self.turn, self.offer = offer.points if move.take_over else 0, None
            self._throw(self.hand if move.take_over else self.hands.whole)
            answer: Action = "take_over" if move.take_over else "start_afresh"
            return Throw(*start, (), offer.points, self.turn, answer, move.why, self.scores, thrown)
        if not self.keeps:
            lost, before = self.turn, self.scores[self.seat]
            why = "every set would pass the target" if self.tables.throws.left.item(self.throw_class) else "no meld"
            if self.will_retry:
                self.misses += 1
                self._throw(self.hand)
                why += f"; try {self.misses + 1} of {self.tables.tries} follows"
                return Throw(*start, (), 0, lost, "retry", why, self.scores, thrown)
            self._end_turn(0, 0)
            penalty = before - self.scores[start[1]]
            why += f"; {_IN_A_ROW[self.tables.penalty_after - 1]} costs {penalty}" if penalty else ""
            return Throw(*start, (), 0, lost, "farkle", why, self.scores, thrown)

        move = move or Move((), False)
        keep = move.choice or (self.legal_faces(move.keep) if move.places is None else self.legal_places(move.places))
        turn, left, lands = self.turn + keep.points, keep.left, keep.points == self.room
        if lands:
            self._end_turn(turn // self.tables.unit, left)
        elif not move.bank and self._throw_index + 1 == MOST_THROWS:
            self.winners, self.turns, self.has_endless_turn = 0, self.turns + 1, True
        elif not move.bank:
            self.turn, self._throw_index, self.misses = turn, self._throw_index + 1, 0
            self._throw(left)
        elif not may_bank(self.tables, left):
            raise UserError(f"banking {turn} is illegal ({self.view}); hot dice must be thrown")
        elif turn < minimum(self.tables, self.position.me.opened) * self.tables.unit:
            raise UserError(f"banking {turn} is illegal ({self.view}); the minimum is {self.view.minimum}")
        else:
            self._end_turn(turn // self.tables.unit, left)
        action: Action = "bank" if move.bank or lands else "throw"
        return Throw(*start, keep.dice, keep.points, turn, action, move.why, self.scores, thrown, keep.places)

    def _end_turn(self, banked: int, left: int) -> None:
        position, standings = self.position, list(self.standings)
        after = standings[position.seat] = settle(self.tables, position.me, banked)
        self.farkles[position.seat] += not banked
        is_last = is_over(self.tables, position, after.score)
        leaves_offer = not is_last and self.turns + 1 < self.setup.turn_limit
        self.resume(Start(self.turns + 1, tuple(standings), banked * leaves_offer, left, True))
        if is_last:
            leaders, best = 0, after.score
            for seat, each in enumerate(standings):
                leaders, best = join_leaders(leaders, best, seat, each.score)
            self.winners = leaders
        elif self.turns >= self.setup.turn_limit:
            self.winners = 0
