"""A persona that is a user's class: what it sees, how it is asked, and the words for its mistakes."""

import traceback
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from engine.compiled import frozen
from engine.errors import BeyondExactError, UserError
from engine.farkle.choices import SetAside, choices
from engine.farkle.die import DiceSet, faces_text
from engine.farkle.exact.seat import Seat
from engine.farkle.hands import hands_under
from engine.farkle.patterns import Dice
from engine.farkle.personas.base import Persona, dice_words
from engine.farkle.rules import Rules, Setup
from engine.farkle.scoring import Keep, dice_left
from engine.farkle.style import Style

Result = TypeVar("Result")


class View(NamedTuple):
    """What a player sees after a throw that neither is a farkle nor wins at once. All scores are in points."""

    dice: Dice
    keeps: tuple[Keep, ...]  # every legal set, most points first
    turn: int  # gathered before this throw
    me: int
    opponent: int  # the best of the other scores
    seat: int  # from 1
    last_turn: bool
    minimum: int  # the least turn that may be banked
    farkles_in_a_row: int  # counted only under a farkle penalty
    chance: float  # a seeded random number in [0, 1), new for each throw
    rules: Rules
    scores: tuple[int, ...] = ()  # of every seat
    thrown: DiceSet = ()  # the die behind each face of `dice`
    own_dice: DiceSet = ()  # the player's whole set
    triple: Dice = ()  # the dice aside that may be added to

    @property
    def room(self) -> int | None:
        """Under exact landing, the points that are still missing. No set in `keeps` has more."""
        return self.rules.target - self.me - self.turn if self.rules.landing == "exact" else None

    @property
    def choices(self) -> tuple[SetAside, ...]:
        """`keeps` down to the dice: a set is listed once for each different hand that it can leave."""
        hands = hands_under(self.rules, self.own_dice)
        hand = hands.number(self.thrown or hands.kinds[:1] * len(self.dice), self.triple)
        return choices(self.rules.melds, hands, hand, self.dice, self.room)

    def next_dice(self, choice: SetAside) -> DiceSet:
        """The dice that the next throw would have after this choice."""
        return hands_under(self.rules, self.own_dice).dice[choice.left]

    def dice_left(self, keep: Keep | SetAside) -> int:
        """How many dice the next throw would have after keeping this set."""
        return dice_left(len(self.dice), len(keep.dice), self.rules.dice)

    def lands(self, keep: Keep | SetAside) -> bool:
        """Whether this set lands exactly on the target, so that the turn is banked at once."""
        return keep.points == self.room

    def may_bank(self, keep: Keep | SetAside) -> bool:
        """Whether the minimum and the rule on hot dice allow a bank after keeping this set, or it lands."""
        return (self.turn + keep.points >= self.minimum and self.rules.may_bank(self.dice_left(keep))) or self.lands(
            keep
        )

    def __str__(self) -> str:
        return (
            f"throw {faces_text(self.dice)}, turn so far {self.turn}, own score {self.me}, "
            f"opponent {self.opponent}, seat {self.seat}"
        )


class Offer(NamedTuple):
    """What a player sees who may take over. The fields from `me` on are those of `View`."""

    points: int  # that were banked, and that the turn would start with
    dice: int  # how many it would throw
    me: int
    opponent: int
    seat: int
    last_turn: bool
    minimum: int
    farkles_in_a_row: int
    chance: float
    rules: Rules
    scores: tuple[int, ...]

    def __str__(self) -> str:
        return (
            f"offer of {self.points} with {dice_words(self.dice)}, own score {self.me}, "
            f"opponent {self.opponent}, seat {self.seat}"
        )


class Bot(Protocol):
    """It may also have `take_over(offer)`, which returns True or False."""

    def choose(self, view: View) -> tuple[Keep | SetAside | Sequence[int], bool]:
        """The dice to keep, and whether to bank."""


@dataclass(frozen=True)
class Scripted(Persona):
    compile: bool = field(default=False, kw_only=True)  # whether to try. That takes its `sources`

    def sources(self) -> tuple[Mapping[str, str | bytes], Path | None]:
        """The text of each of its files, and a folder for compiled code."""
        return {}, None

    def seat(self, setup: Setup) -> Seat:
        """It as the exact methods take it, in the first seat."""
        raise BeyondExactError("Exact methods cannot follow a Python class that is not compiled.")

    @abstractmethod
    def bot(self) -> Bot:
        """A new bot, for one game."""

    def instructions(self, rules: Rules) -> list[str]:
        return []

    def style(self, rules: Rules, unit: int) -> Style:
        # Only its plan is used, for the minimums and endgame sense.
        return Style(frozen([[0] * 7]), seeks_landing=False)


def _failed(bot: Any, method: str, seen: View | Offer, error: BaseException) -> UserError:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [f" ({each.filename}, line {each.lineno})" for each in frames if each.filename == frames[0].filename]
    return UserError(
        f"{type(bot).__name__}.{method} failed ({seen}): {type(error).__name__}: {error}{''.join(own[-1:])}"
    )


def ask_keep(bot: Bot, view: View, legal: Callable[[Any], Result]) -> tuple[Result, bool]:
    """What `legal` makes of the dice that it names, and whether it would bank."""
    try:
        answer = bot.choose(view)
    except (Exception, SystemExit) as error:
        raise _failed(bot, "choose", view, error) from error
    try:
        keep, banks = answer
        if not isinstance(banks, (bool, np.bool_)):
            raise TypeError
        return legal(keep), bool(banks)
    except UserError as error:
        raise UserError(f"{type(bot).__name__}: {error}") from None
    except (TypeError, ValueError):
        raise UserError(
            f"{type(bot).__name__}.choose returned {answer!r} ({view}); return (dice to keep, True or False)"
        ) from None


def ask_take_over(bot: Any, offer: Offer) -> bool:
    try:
        answer = bot.take_over(offer)
    except (Exception, SystemExit) as error:
        raise _failed(bot, "take_over", offer, error) from error
    if not isinstance(answer, (bool, np.bool_)):
        raise UserError(f"{type(bot).__name__}.take_over returned {answer!r} ({offer}); return True or False")
    return bool(answer)
