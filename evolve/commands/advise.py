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
from evolve.games.advice import Question, Standing, advice_on, against_dice, anew_notes, basis_note, checked_question
from evolve.games.solutions import Solutions
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Store
from evolve.settings.dice import dice_fields
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line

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
    seat: Annotated[int, Range(1, 2)]


class Job(NamedTuple):
    settings: Settings
    question: Question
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
    question = checked_question(rules, faces, settings.turn, me, opponent, settings.seat - 1, dice, other_dice, thrown)
    return Job(settings, question._replace(answer=answer), player)


def run(job: Job, session: Session) -> Result:
    settings, question, player = job
    result, sets = advice_on(question, Solutions(settings.root, session.watcher)), [question.other_dice]
    if player and question.answer:
        session.note(*origin_notes([player], settings.setup), *anew_notes(player, question.answer))
        result["persona"], sets = player.name, [*{each.persona.dice: 0 for each in question.answer.opponents}]
    elif player:
        session.note(basis_note(player))
    return result | dice_fields(settings.rules, question.dice, *sets * (len(sets) == 1)) | setup_fields(settings.setup)


def _kept(move: Result) -> str:
    return dice_text(move["keep"]) + (f" ({', '.join(move['set_aside'])})" if move.get("set_aside") else "")


def show(result: Result) -> Iterator[Any]:
    move = f"keep {_kept(result)} and {'bank' if result['bank'] else 'throw on'}"
    best = "a farkle" if result["farkle"] else "it wins the game at once" if result["wins"] else move
    yield heading(f"{dice_text(result['dice'])}: {best} (win share {percent(result['win_share'])})")
    yield setup_line(result)
    if "persona" in result:
        yield f"The shares are those of {result['persona']} against the opponents in its file."
    rows = [
        [
            _kept(move),
            "bank" if move["bank"] else f"throw {move['dice_left']}",
            move["points"],
            percent(move["win_share"], 3),
            f"{100 * move['cost']:.3f}",
        ]
        for move in result["moves"]
    ]
    if rows:
        yield table(["keep", "then", "points", "win share", "costs (points of share)"], rows, left=2)
