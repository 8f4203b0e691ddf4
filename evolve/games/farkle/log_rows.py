"""Games written as the log that `review` reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from engine.farkle.die import written_faces
from engine.farkle.rules import Rules, Setup
from engine.farkle.simulate.game import Throw
from evolve.files.game_log import LOG_VERSION
from evolve.files.write import shell_word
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


def logged_settings(rules: Rules) -> str:
    """What `review` must be told. It counts the players itself."""
    words = rules_words(setup_fields(Setup(replace(rules, players=2))))
    return " ".join(map(shell_word, words or ["rules=default"]))


def log_rows(throws: Sequence[Noted], rules: Rules) -> list[Fields]:
    """The first row has every column, and it alone states the rules and the format's version."""
    rows, answer = list[Fields](), dict[str, str]()
    for each in throws:
        if each.action in _ANSWERS:
            answer = {"take_over": _ANSWERS[each.action]}
            continue
        kinds = {"kinds": ", ".join(each.kinds), "kinds_kept": ", ".join(each.kinds_kept)} if each.kinds else {}
        rows.append(each.cells | answer | kinds)
        answer = {}
    stated = {"settings": logged_settings(rules), "log_version": LOG_VERSION}
    return [dict.fromkeys(key for row in rows for key in row) | first | stated for first in rows[:1]] + rows[1:]
