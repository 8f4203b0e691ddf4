"""The persona that is the best answer to given opponents."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from engine.errors import SettingError
from engine.farkle.die import DiceSet
from engine.farkle.exact.blend import Blend
from engine.farkle.exact.odds import odds
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solution import Contest, opening_shares, policy_of
from engine.farkle.exact.solve import solve_all
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.solved import Solved, facing, following, style_of
from engine.farkle.rules import Rules, Setup
from engine.farkle.style import Style
from engine.limits import Checked, Range


@dataclass(frozen=True)
class Opponent(Checked):
    persona: Persona
    weight: Annotated[float, Range(0, 1e12)] = 1.0


@dataclass(frozen=True)
class Answer(Solved):
    """Plays for the greatest win share against one opponent, or against the blend of several."""

    kind = "answer"
    opponents: tuple[Opponent, ...]
    endgame: bool = True  # whether they have endgame sense

    def __post_init__(self) -> None:
        super().__post_init__()
        if not any(each.weight for each in self.opponents):
            raise SettingError("opponents", "list at least one persona to answer, with a weight above 0")
        if any(isinstance(each.persona, Scripted) for each in self.opponents):
            raise SettingError("opponents", "an answer is data, so it cannot hold a Python class")

    def opponents_seats(self, rules: Rules) -> list[tuple[Seat, Seat]]:
        return [_kept_seats(facing(each.persona, self.dice), Setup(rules, self.endgame)) for each in self.opponents]

    def contest(self, rules: Rules) -> Contest:
        seats, weights = self.opponents_seats(rules), [each.weight for each in self.opponents]
        first, second = seats[0] if len(seats) == 1 else (Blend(each, weights) for each in zip(*seats, strict=True))
        return Contest(self.dice, (first, second))

    def describe(self, rules: Rules) -> str:
        if len(self.opponents) > 1:
            return (
                f"It has one way to play for the {len(self.opponents)} opponents in its file: the move with the "
                "greatest win share if each of their turns were played by one of them, drawn by their weights."
            )
        other = self.opponents[0].persona.describe(rules).splitlines()[0]
        return f"It makes the move with the greatest win share against one opponent, who plays like this: {other}"


def _seats(rules: Rules, style: Style, dice: DiceSet) -> tuple[Seat, Seat]:
    first = Seat(rules, style, 0, dice)
    return first, first.opposite()


@lru_cache(maxsize=16)  # a search meets the same opponents with every set
def _kept_seats(persona: Persona, setup: Setup) -> tuple[Seat, Seat]:
    return _seats(setup.rules, style_of(persona, setup), persona.dice)


def _shares(answer: Answer, rules: Rules, style: Style) -> list[float]:
    first, second = _seats(rules, style, answer.dice)
    theirs = answer.opponents_seats(rules)
    return [(odds(first, each[1]).share(0) + odds(each[0], second).share(1)) / 2 for each in theirs]


def answer_shares(answer: Answer, rules: Rules) -> list[float]:
    """Its win share over both seats against each of its opponents."""
    (solution,) = solve_all(rules, [answer.contest(rules)])
    if len(answer.opponents) == 1:
        return [sum(opening_shares(rules, solution)) / 2]
    return _shares(answer, rules, following(policy_of(rules, solution)))
