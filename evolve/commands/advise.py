"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.personas.answer import Answer
from engine.farkle.rules import MAX_TARGET, Points
from engine.farkle.scoring import read_throw
from engine.limits import Range
from evolve.files import schema
from evolve.files.dice_lists import counted
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import (
    Advice,
    Choice,
    Question,
    Standing,
    advice_on,
    against_dice,
    anew_notes,
    basis_note,
    checked_question,
)
from evolve.games.farkle.solutions import Solutions
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.results import Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle
from evolve.settings.no_effect import Effects
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.recorded import Store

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


@dataclass(frozen=True, kw_only=True)
class Advised(Result):
    advice: Advice = inline()
    other_seat: Advice | None = optional()  # if no seat was given, and the second changes the move
    other_seat_share: float | None = optional()  # if it does not
    persona: str | None = optional()
    game: StatedGame = inline()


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


def _changes_the_move(best: Choice, other: Advice) -> bool:
    """Whether the best move in one seat is worse than the best in the other."""
    return any(x.cost > _TIE for x in other.moves if (x.keep, x.bank, x.places) == (best.keep, best.bank, best.places))


def run(job: Job, session: Session) -> Advised:
    settings, questions, player = job
    question, solutions = questions[0], Solutions(settings.root, session.watcher)
    (advice, *others), sets = [advice_on(each, solutions) for each in questions], {question.other_dice}
    if player and question.answer:
        session.note(*origin_notes([player], settings.setup), *anew_notes(player, question.answer))
        sets = {each.persona.dice for each in question.answer.opponents}
    elif player:
        session.note(basis_note(player))
    other = next((each for each in others if _changes_the_move(advice.best, each)), None)
    return Advised(
        advice=advice,
        other_seat=other,
        other_seat_share=others[0].best.win_share if others and not other else None,
        persona=player.name if player and question.answer else None,
        game=StatedGame.of_farkle(settings.setup, question.dice, *(sets if len(sets) == 1 else ())),
    )


def _kept(move: Choice) -> str:
    return dice_text(move.keep) + (f" ({', '.join(move.set_aside)})" if move.set_aside else "")


def _headline(advice: Advice, whose: str = "") -> Any:
    move = f"keep {_kept(advice.best)} and {'bank' if advice.best.bank else 'throw on'}"
    best = "a farkle" if advice.farkle else "it wins the game at once" if advice.wins else move
    return heading(f"{dice_text(advice.dice)}{whose}: {best} (win share {percent(advice.best.win_share)})")


def _show_moves(advice: Advice) -> Iterator[Any]:
    at = advice.position
    mine = f"you have {at.me} points and {at.turn} from this turn so far"
    yield f"In seat {at.seat}, {mine}, and your opponent has {at.opponent}."
    if at.me_farkles is not None:
        yield f"Farkles in a row: you have {at.me_farkles}, and your opponent has {at.opponent_farkles}."
    rows = [
        [
            _kept(x),
            "bank" if x.bank else f"throw {x.dice_left}",
            x.points,
            percent(x.win_share, 3),
            f"{100 * x.cost:.3f}",
        ]
        for x in advice.moves
    ]
    if rows:
        yield table(["keep", "then", "points", "win share", "costs (points of share)"], rows, left=2)


def show(result: Advised) -> Iterator[Any]:
    if other := result.other_seat:
        yield _headline(result.advice, ", if you started the game")
        yield _headline(other, ", if your opponent started")
    else:
        yield _headline(result.advice)
    yield result.game.line
    if result.persona:
        yield f"The shares are those of {result.persona} against the opponents in its file."
    for each in filter(None, [result.advice, other]):
        yield from _show_moves(each)
    if result.other_seat_share is not None:
        yield f"In seat 2 the advice is the same, with a win share of {percent(result.other_seat_share)}."


COMMAND = Command(Settings, Advised, check, run, show, effects=Effects(lambda job: [(True, "endgame", "on advise")]))
