"""The advice of `farkle advise` as Play and the adviser show it, with the command that gives it."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path

from engine.errors import BeyondExactError
from engine.farkle.die import Die, face_text
from engine.farkle.rules import Setup
from evolve.commands import advise
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import Choice, position_fields
from evolve.games.farkle.question import Question, check_exact
from evolve.lab.dice_faces import short_name
from evolve.lab.lines import Line
from evolve.lab.reproduce import dice_words, reference
from evolve.lab.running import run_job, settings_of
from evolve.lab.settings import Entry
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.rules import rules_words, setup_fields

ABOUT_LOGS = "Save the throws so far, for farkle review"


def is_played_out(question: Question) -> bool:
    """Advice is exact wherever the exact methods reach."""
    try:
        check_exact(question)
    except BeyondExactError:
        return True
    return False


def about_costs(found: advise.Advised) -> str:
    cost = "A cost is the win share given up, in percentage points"
    if not found.played_by:
        return f"{cost}, if play is optimal after it."
    return f"{cost}. The moves were played out with {found.played_by} in every seat, and the intervals are 95%."


def places_of(question: Question, move: Choice) -> tuple[int, ...]:
    """The places in the throw of a move's dice, by face. Of ordinary dice, any with the right faces will do."""
    faces = question.faces
    ordinary = (at for at, face in enumerate(faces) if faces[:at].count(face) < move.keep.count(face))
    return tuple(sorted((place - 1 for place in move.places) if move.places else ordinary, key=faces.__getitem__))


def _advice(question: Question, outputs: Path, watcher: Watcher) -> advise.Advised:
    method = "simulate" if is_played_out(question) else "exact"
    job = advise.Job(settings_of("advise", outputs, Setup(question.rules), method=method), [question], None)
    return run_job(advise.run, job, watcher).result


class Rankings:
    """The questions that have been answered, and the background work that answers more."""

    def __init__(self, outputs: Path) -> None:
        self._outputs, self._found = outputs, dict[Question, advise.Advised]()
        self.work = Work("So there is no best move to show.")

    def get(self, question: Question | None) -> advise.Advised | None:
        return self._found.get(question) if question else None

    def forget(self) -> None:
        self.work.cancel()
        self.work.problem.show()
        self._found = {}

    async def answer(self, asked: Callable[[], Iterable[Question | None]], show: Callable[[], None]) -> None:
        """Answer whatever is `asked` by now. Work in hand goes on, or each move would start the solving again."""
        found = self._found

        def rank(questions: list[Question], watcher: Watcher) -> dict[Question, advise.Advised]:
            # The solution for the lowest score serves the others too.
            return {
                each: _advice(each, self._outputs, watcher) for each in sorted(questions, key=attrgetter("lower_score"))
            }

        while not self.work.is_busy and (missing := [each for each in asked() if each and each not in found]):
            more = await self.work.run(partial(rank, missing))
            if found is not self._found or self.work.problem.is_deleted:
                return
            found |= more or {}
            show()
            if not more:
                return


def move_text(question: Question, move: Choice) -> str:
    """Say a move. A die's kind is named where a die of another kind shows the same face and stays."""
    if question.offer:
        return f"take over {question.turn:,}" if move.take_over else "start afresh"
    dice, places = list(zip(question.faces, question.thrown, strict=True)), places_of(question, move)
    staying = [each for place, each in enumerate(dice) if place not in places]

    def word(face: int, die: Die) -> str:
        has_rival = any(face == other_face and die != other for other_face, other in staying)
        return f"{face_text(face)} ({short_name(die)})" if has_rival else face_text(face)

    return f"keep {' '.join(word(*dice[place]) for place in places)}, {'bank' if move.bank else 'throw on'}"


def advise_line(question: Question) -> Line:
    rules, played_out = question.rules, is_played_out(question)
    faces = f"[{','.join(map(face_text, question.faces))}]" if question.faces else None
    thrown = [die.id for die in question.thrown] if question.dice and question.faces else None
    settings = {"dice": faces, "thrown": thrown} | position_fields(question)
    settings["method"] = "simulate" if played_out and rules.players == 2 else None
    words = rules_words(setup_fields(Setup(rules)))
    if question.answer and not played_out:  # it has everyone's dice in it
        settings["persona"] = reference(Entry(Player("champion", question.answer)))
    else:
        dice, other, *later = question.sets
        words += dice_words(rules, dice or None, other or None, *(None if x == other else x for x in later))
    return Line.of("advise", settings, *words)
