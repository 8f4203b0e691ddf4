"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.personas.answer import Answer
from engine.farkle.rules import MAX_TARGET, Points
from engine.farkle.scoring import read_throw
from engine.farkle.tables import compile_rules
from engine.limits import Range
from evolve.files import schema
from evolve.files.dice_lists import counted
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import (
    Question,
    Standing,
    advice_on,
    against_dice,
    anew_notes,
    basis_note,
    checked_question,
)
from evolve.games.farkle.solutions import Solutions
from evolve.launch.command import Command
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle, Store
from evolve.settings.dice import dice_fields
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line

_TIE = 1e-12  # of win share
Score = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    dice: tuple[Any, ...] | None
    thrown: Any
    persona: Any
    turn: Points
    me: Score | None
    opponent: Score | None
    me_farkles: Annotated[int, Range(0, MAX_TARGET)]
    opponent_farkles: Annotated[int, Range(0, MAX_TARGET)]
    me_opened: bool | None
    opponent_opened: bool | None
    seat: Annotated[int, Range(1, 2)] | None


class Job(NamedTuple):
    settings: Settings
    questions: list[Question]  # one for each seat that was asked about, and in which the position can arise
    player: Player | None


def _answer_of(player: Player | None, settings: Settings) -> Answer | None:
    if not (player and isinstance(answer := player.persona, Answer)):
        return None
    return against_dice(answer, settings.given_dice.get("p2_dice"))


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.dice is None:
        raise UserError("dice: give the throw, as in dice=[1,5,2,3,3,6]")
    me = Standing(settings.me, settings.me_farkles, settings.me_opened)
    opponent = Standing(settings.opponent, settings.opponent_farkles, settings.opponent_opened)
    rules, player = settings.rules, None
    if settings.persona is not None:
        check_playable([player := Roster(settings).player(settings.persona, "persona")], rules, exact=False)
    dice, answer = player.persona.dice if player else settings.dice_of("p1_dice"), _answer_of(player, settings)
    listed = counted(settings.thrown, settings.catalogue.plus(dice), "thrown")
    thrown = None if settings.thrown is None else [die for die, count in listed for _ in range(count)]
    faces, other_dice = read_throw(rules.melds, settings.dice), settings.dice_of("p2_dice")
    questions, errors = [], []
    for seat in range(2) if settings.seat is None else [settings.seat - 1]:
        try:
            questions.append(
                checked_question(rules, faces, settings.turn, me, opponent, seat, dice, other_dice, thrown)
            )
        except UserError as error:
            errors.append(error)
    if not questions:
        raise errors[0]
    return Job(settings, [each._replace(answer=answer) for each in questions], player)


def _advice(question: Question, solutions: Solutions) -> Fields:
    at, unit = question.position, compile_rules(question.rules).unit
    position = {"seat": at.seat + 1, "turn": question.turn, "me": at.me.score * unit, "opponent": at.opponent * unit}
    if question.rules.farkle_penalty:
        position |= {"me_farkles": at.me.streak, "opponent_farkles": at.opponent_streak}
    return advice_on(question, solutions) | {"position": position}


def _changes_the_move(first: Fields, other: Fields) -> bool:
    """Whether the best move of the first advice is worse than the best in the other."""
    same = (
        each for each in other["moves"] if all(each.get(key) == first.get(key) for key in ("keep", "bank", "places"))
    )
    return any(each["cost"] > _TIE for each in same)


def run(job: Job, session: Session) -> Fields:
    settings, questions, player = job
    question, solutions = questions[0], Solutions(settings.root, session.watcher)
    (result, *others), sets = [_advice(each, solutions) for each in questions], [question.other_dice]
    for other in others:
        result |= (
            {"other_seat": other} if _changes_the_move(result, other) else {"other_seat_share": other["win_share"]}
        )
    if player and question.answer:
        session.note(*origin_notes([player], settings.setup), *anew_notes(player, question.answer))
        result["persona"], sets = player.name, [*{each.persona.dice: 0 for each in question.answer.opponents}]
    elif player:
        session.note(basis_note(player))
    return result | dice_fields(settings.rules, question.dice, *sets * (len(sets) == 1)) | setup_fields(settings.setup)


def _kept(move: Fields) -> str:
    return dice_text(move["keep"]) + (f" ({', '.join(move['set_aside'])})" if move.get("set_aside") else "")


def _headline(advice: Fields, whose: str = "") -> Any:
    move = f"keep {_kept(advice)} and {'bank' if advice['bank'] else 'throw on'}"
    best = "a farkle" if advice["farkle"] else "it wins the game at once" if advice["wins"] else move
    return heading(f"{dice_text(advice['dice'])}{whose}: {best} (win share {percent(advice['win_share'])})")


def _show_moves(advice: Fields) -> Iterator[Any]:
    at = advice["position"]
    scores = (
        f"you have {at['me']} points and {at['turn']} from this turn so far, and your opponent has {at['opponent']}"
    )
    yield f"In seat {at['seat']}, {scores}."
    if "me_farkles" in at:
        yield f"Farkles in a row: you have {at['me_farkles']}, and your opponent has {at['opponent_farkles']}."
    rows = [
        [
            _kept(move),
            "bank" if move["bank"] else f"throw {move['dice_left']}",
            move["points"],
            percent(move["win_share"], 3),
            f"{100 * move['cost']:.3f}",
        ]
        for move in advice["moves"]
    ]
    if rows:
        yield table(["keep", "then", "points", "win share", "costs (points of share)"], rows, left=2)


def show(result: Fields) -> Iterator[Any]:
    if other := result.get("other_seat"):
        yield _headline(result, ", if you started the game")
        yield _headline(other, ", if your opponent started")
    else:
        yield _headline(result)
    yield setup_line(result)
    if "persona" in result:
        yield f"The shares are those of {result['persona']} against the opponents in its file."
    yield from _show_moves(result)
    if other:
        yield from _show_moves(other)
    elif "other_seat_share" in result:
        yield f"In seat 2 the advice is the same, with a win share of {percent(result['other_seat_share'])}."


COMMAND = Command(Settings, Fields, check, run, show)
