"""The advice on one throw, for the command line and the lab."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import SettingError
from engine.farkle.die import DiceSet, Die, face_text, whole_set, written_faces
from engine.farkle.exact.advice import Advice, advise, after_farkle, checked_player, checked_position, checked_steps
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.hands import hands_of
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.solved import Optimal
from engine.farkle.position import Position
from engine.farkle.rules import Rules
from engine.farkle.scoring import legal_keeps, wins_at_once
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions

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


def against_dice(answer: Answer, dice: DiceSet | None) -> Answer:
    """The answer to the same opponents if they throw these dice. With None they keep their own."""
    if dice is None:
        return answer
    opponents = (replace(each, persona=replace(each.persona, dice=dice)) for each in answer.opponents)
    return replace(answer, opponents=tuple(opponents))


def anew_notes(player: Player, answer: Answer) -> list[str]:
    """`answer` is what `against_dice` made of the player."""
    note = f"{player.name} is solved anew for the opponent's dice. In a match it plays for those in its file."
    return [note] * (answer != player.persona)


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
            joker = "; its face 1 is a joker, written J" * (die.joker and face == 1)
            order = ". List the faces in the order of your dice, or give thrown=" * by_order
            owner = ". Give your dice with p1_dice=" * (not dice)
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


def _move_fields(move: Advice, thrown: DiceSet) -> dict[str, Any]:
    """Ordinary dice are all alike, so only loaded ones are named."""
    fields = move._asdict() | {"keep": written_faces(move.keep)}
    del fields["places"]
    if not thrown:
        return fields
    return fields | {"set_aside": [thrown[at].id for at in move.places], "places": [at + 1 for at in move.places]}


def advice_on(question: Question, solutions: Solutions) -> dict[str, Any]:
    """The best move and every legal one, as the JSON fields of `advise`."""
    rules, position, turn, faces, dice, other_dice, thrown, answer = question
    thrown = thrown or whole_set(dice, rules.dice)[: len(faces)]
    solution = solutions.solution(answer or Optimal(dice=dice, other_dice=other_dice), rules, question.lower_score)
    ranked, wins = advise(rules, solution, position, turn, faces, thrown), wins_at_once(rules.melds, faces)
    best = ranked[0] if ranked else Advice((), 0, False, 0, 1.0 if wins else after_farkle(rules, solution, position))
    named = thrown if dice else ()
    moves = [_move_fields(move, named) | {"cost": max(best.win_share - move.win_share, 0.0)} for move in ranked]
    advice = {key: value for key, value in _move_fields(best, named).items() if key not in ("points", "dice_left")}
    advice |= {"farkle": not (moves or wins), "wins": wins, "moves": moves, "dice": written_faces(faces)}
    return advice | ({"thrown": [die.id for die in named]} if named else {})
