"""The advice on one throw, for the command line and the lab."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.die import DiceSet, Die, face_text, whole_set, written_faces
from engine.farkle.exact.advice import advise, after_farkle, checked_player, checked_position, checked_steps
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.hands import hands_of
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.solved import Optimal
from engine.farkle.position import Position
from engine.farkle.rules import Rules
from engine.farkle.scoring import legal_keeps, wins_at_once
from engine.farkle.tables import compile_rules
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.runs.results import Result, inline, optional

_ME, _OPPONENT = ("me", "me_farkles", "me_opened"), ("opponent", "opponent_farkles", "opponent_opened")


class Standing(NamedTuple):
    """A player as the user gives them."""

    score: int | None = None  # in points; None is as at the start of a game
    farkles: int = 0  # in a row
    opened: bool | None = None  # None: only if penalties alone cannot explain the score


class Question(NamedTuple):
    """A throw in a position that can arise."""

    rules: Rules
    position: Position
    turn: int  # in points, before this throw
    faces: tuple[int, ...]
    dice: DiceSet = ()
    other_dice: DiceSet = ()
    thrown: DiceSet = ()  # the die that shows each face; it may be left out if all dice are alike
    answer: Answer | None = None  # whose opponents to reckon with, instead of optimal play

    @property
    def lower_score(self) -> int:
        """The lower of both scores. On a last turn only the gap counts, so any solution will do."""
        return 0 if self.position.last_turn else min(self.position.me.score, self.position.opponent)


@dataclass(frozen=True, kw_only=True)
class Choice(Result):
    keep: list[int | str]
    bank: bool
    win_share: float
    # Ordinary dice are all alike, so only loaded ones are named, and given their places in the throw, from 1.
    set_aside: list[str] | None = optional()
    places: list[int] | None = optional()


@dataclass(frozen=True, kw_only=True)
class Move(Choice):
    points: int
    dice_left: int
    cost: float  # the win share given up


@dataclass(frozen=True, kw_only=True)
class Scores(Result):
    seat: int
    turn: int
    me: int
    opponent: int
    me_farkles: int | None = optional()  # in a row, under a penalty
    opponent_farkles: int | None = optional()


@dataclass(frozen=True, kw_only=True)
class Advice(Result):
    best: Choice = inline()  # it keeps nothing after a farkle, or a throw that wins at once
    farkle: bool
    wins: bool
    moves: list[Move]  # best first
    dice: list[int | str]
    thrown: list[str] | None = optional()
    position: Scores


def against_dice(answer: Answer, dice: DiceSet | None) -> Answer:
    """The answer to the same opponents if they throw these dice. With None they keep their own."""
    if dice is None:
        return answer
    opponents = (replace(each, persona=replace(each.persona, dice=dice)) for each in answer.opponents)
    return replace(answer, opponents=tuple(opponents))


def anew_notes(player: Player, answer: Answer) -> list[str]:
    """`answer` is what `against_dice` made of the player."""
    note = f"{player.name} is solved anew for the opponent's dice. In a match it plays for those in its file."
    return [note] if answer != player.persona else []


def basis_note(player: Player) -> str:
    """What the advice takes from a persona."""
    if isinstance(player.persona, Answer):
        return f"The shares are those of {player.name} against the opponents in its file."
    return f"The advice is optimal play with the dice of {player.name}, and not that persona's own move."


def _checked_thrown(rules: Rules, dice: DiceSet, faces: Sequence[int], thrown: Sequence[Die] | None) -> DiceSet:
    """The die that shows each face."""
    whole = whole_set(dice, rules.dice)
    by_order = thrown is None and len(set(whole)) > 1
    if by_order and len(faces) < len(whole):
        example = ",".join(die.id for die in whole[-len(faces) :])
        raise SettingError("thrown", f"say which of your dice were thrown, in their order, as in thrown=[{example}]")
    thrown = whole[: len(faces)] if thrown is None else tuple(thrown)
    if len(thrown) != len(faces):
        raise SettingError("thrown", f"give one die for each of the {len(faces)} faces, not {len(thrown)}")
    hands_of(rules.dice, dice).number(thrown)
    for place, (die, face) in enumerate(zip(thrown, faces, strict=True), 1):
        if not dict(zip(die.faces, die.weights, strict=True)).get(face):
            joker = "; its face 1 is a joker, written J" if die.joker and face == 1 else ""
            order = ". List the faces in the order of your dice, or give thrown=" if by_order else ""
            owner = "" if dice else ". Give your dice with p1_dice="
            raise SettingError(
                "dice", f"die {place} is {die.id}, which never shows {face_text(face)}{joker}{order}{owner}"
            )
    return thrown


def checked_question(
    rules: Rules,
    faces: Sequence[int],
    turn: int,
    me: Standing,
    opponent: Standing,
    seat: int,
    dice: DiceSet = (),
    other_dice: DiceSet = (),
    thrown: Sequence[Die] | None = None,
) -> Question:
    """Refuse what cannot occur or cannot be solved, by the names of the settings of `advise`. Seats are 0 and 1."""
    check_solvable(rules, dice, other_dice)
    legal_keeps(rules.melds, faces)
    thrown = _checked_thrown(rules, dice, faces, thrown)
    checked_steps(rules, "turn", turn)
    players = [
        checked_player(rules, keys, rules.starts[own_seat] if score is None else score, farkles, opened)
        for keys, own_seat, (score, farkles, opened) in ((_ME, seat, me), (_OPPONENT, 1 - seat, opponent))
    ]
    question = Question(rules, checked_position(rules, seat, *players), turn, tuple(faces), dice, other_dice, thrown)
    states = usual_states(rules, SOLVE_STEPS, covered_from(rules, question.lower_score))
    check_states(rules, states, SOLVE_STEPS, dice, other_dice)
    return question


def scores_of(question: Question) -> Scores:
    at, unit = question.position, compile_rules(question.rules).unit
    scores = Scores(seat=at.seat + 1, turn=question.turn, me=at.me.score * unit, opponent=at.opponent * unit)
    if not question.rules.farkle_penalty:
        return scores
    return replace(scores, me_farkles=at.me.streak, opponent_farkles=at.opponent_streak)


def advice_on(question: Question, solutions: Solutions) -> Advice:
    rules, position, turn, faces, dice, other_dice, thrown, answer = question
    thrown = thrown or whole_set(dice, rules.dice)[: len(faces)]
    solution = solutions.solution(answer or Optimal(dice=dice, other_dice=other_dice), rules, question.lower_score)
    ranked, wins = advise(rules, solution, position, turn, faces, thrown), wins_at_once(rules.melds, faces)

    def choice(keep: Sequence[int], bank: bool, share: float, places: Sequence[int]) -> Choice:
        plain = Choice(keep=written_faces(keep), bank=bank, win_share=share)
        ids, numbers = [thrown[at].id for at in places], [at + 1 for at in places]
        return replace(plain, set_aside=ids, places=numbers) if dice else plain

    choices = [choice(each.keep, each.bank, each.win_share, each.places) for each in ranked]
    best = choices[0] if choices else choice((), False, 1.0 if wins else after_farkle(rules, solution, position), ())
    moves = [
        Move(**vars(own), points=each.points, dice_left=each.dice_left, cost=max(best.win_share - each.win_share, 0.0))
        for own, each in zip(choices, ranked, strict=True)
    ]
    return Advice(
        best=best,
        farkle=not (moves or wins),
        wins=wins,
        moves=moves,
        dice=written_faces(faces),
        thrown=[die.id for die in thrown] if dice else None,
        position=scores_of(question),
    )
