"""Games written as the log that `review` reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from engine.farkle.die import whole_set, written_faces
from engine.farkle.rules import Rules, Setup
from engine.farkle.simulate.game import Throw
from evolve.files.game_log import BETWEEN_SETS, LOG_VERSION
from evolve.files.names import set_words
from evolve.files.write import shell_word
from evolve.games.farkle.advice import position_fields
from evolve.games.farkle.question import Question
from evolve.output.terminal import dice_text
from evolve.runs.results import Fields
from evolve.settings.rules import rules_words, setup_fields

_BANKS = {"bank": "yes", "throw": "no"}
_ANSWERS = {"take_over": "yes", "start_afresh": "no"}


class Noted(NamedTuple):
    """A throw, or the answer to an offer."""

    about: Fields  # the row's first columns: its game and player, or its player and position
    dice: Sequence[int | str]
    kept: Sequence[int | str]
    action: str
    kinds: Sequence[str] = ()  # the ids of the dice behind `dice` and `kept`, if anyone has loaded ones
    kinds_kept: Sequence[str] = ()

    @classmethod
    def of(cls, about: Fields, throw: Throw, with_kinds: bool = False) -> Self:
        ids, places = [die.id for die in throw.thrown], sorted(throw.places, key=throw.dice.__getitem__)
        kinds = (ids, [ids[at] for at in places]) if with_kinds else ()
        return cls(about, written_faces(throw.dice), written_faces(throw.kept), throw.action, *kinds)

    @property
    def cells(self) -> Fields:
        return self.about | {
            "throw": dice_text(self.dice),
            "keep": dice_text(self.kept),
            "bank": _BANKS.get(self.action),
        }


def placed(question: Question, with_kinds: bool) -> Fields:
    """The columns that state the position of a throw or an offer without its game."""
    about = position_fields(question)
    about |= {key: str(value).lower() for key, value in about.items() if isinstance(value, list)}
    about |= {"triple": dice_text(question.triple)} if question.triple else {}
    if with_kinds:
        own, *others = (set_words(die.id for die in whole_set(each, question.rules.dice)) for each in question.sets)
        about["player_kinds"] = own
        about["opponent_kinds"] = BETWEEN_SETS.join(others if len(set(others)) > 1 else others[:1])
    return about


def logged_settings(rules: Rules) -> str:
    """What `review` must be told. It counts the players itself."""
    words = rules_words(setup_fields(Setup(replace(rules, players=2))))
    return " ".join(map(shell_word, words or ["rules=default"]))


def log_rows(throws: Sequence[Noted], rules: Rules) -> list[Fields]:
    """The first row has every column, and it alone states the rules and the format's version.

    In a whole game, the answer to an offer stands with the throw after it.
    """
    rows = list[Fields]()
    for before, each in zip([None, *throws], throws, strict=False):
        kinds = {"kinds": ", ".join(each.kinds), "kinds_kept": ", ".join(each.kinds_kept)} if each.kinds else {}
        if each.action not in _ANSWERS:
            follows = before and before.action in _ANSWERS and before.about == each.about
            rows.append(each.cells | ({"take_over": _ANSWERS[before.action]} if before and follows else {}) | kinds)
        elif "game" not in each.about:
            rows.append(each.cells | {"take_over": _ANSWERS[each.action]})
    stated = {"settings": logged_settings(rules), "log_version": LOG_VERSION}
    return [dict.fromkeys(key for row in rows for key in row) | first | stated for first in rows[:1]] + rows[1:]
