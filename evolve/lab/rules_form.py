"""The fields of the rules editor, from the types of `Rules` and the order and comments of the default preset."""

import re
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from engine.farkle.melds import Melds
from engine.farkle.rules import Rules
from engine.limits import field_types
from evolve.files import schema
from evolve.settings.shipped import CONF, shipped_text

_MOST_CHOICES = 8  # numbers that are chosen from a list, and not typed
# Better words than a key or a choice has of its own. A rule that is not here gets a field all the same.
_WORDS = {
    "single_one": "A single 1",
    "single_five": "A single 5",
    "triple_ones": "1-1-1",
    "triple_per_pip": "Other triples, × face",
    "of_a_kind": "Four, five and six alike",
    "of_a_kind=double": "the triple × 2, 4 and 8",
    "of_a_kind=add": "the triple × 2, 3 and 4",
    "of_a_kind=flat": "values of their own",
    "of_a_kind=none": "no meld of their own",
    "flat_four": "Four alike",
    "flat_five": "Five alike",
    "flat_six": "Six alike",
    "low_straight": "1-2-3-4-5",
    "high_straight": "2-3-4-5-6",
    "full_straight": "1-2-3-4-5-6",
    "no_meld": "All dice, no meld",
    "melds": "Melds by pattern",
    "instant_win": "Patterns that win at once",
    "keep": "Dice to keep",
    "keep=any": "any melds",
    "keep=all": "as many as can score",
    "ending": "Once the target is reached",
    "ending=equal_turns": "the round is finished",
    "ending=final_round": "everyone else has one turn",
    "ending=immediate": "the game ends",
    "min_bank": "Least bank",
    "opening": "Least first bank",
    "penalty_after": "Farkles in a row",
    "score_floor": "Lowest score",
    "hot_dice=may_bank": "may be banked",
    "hot_dice=must_throw": "must be thrown",
    "piggyback": "The next player",
    "piggyback=False": "starts afresh",
    "piggyback=True": "may take over a bank (piggyback)",
    "landing": "The target",
    "landing=any": "may be passed",
    "landing=exact": "must be hit exactly",
    "last_die_tries": "Tries of a last die",
    "add_to_triple": "Adding to a triple",
    "add_to_triple=False": "is not allowed",
    "add_to_triple=True": "is allowed until hot dice",
}


class Field(NamedTuple):
    key: str
    name: str  # in `Rules`
    about: str

    @property
    def hint(self) -> Any:
        return field_types(Rules)[self.name]

    @property
    def label(self) -> str:
        return _WORDS.get(self.key) or self.key.replace("_", " ").capitalize()

    @property
    def is_of_melds(self) -> bool:
        return self.name in field_types(Melds)

    @property
    def is_count(self) -> bool:
        """Whether a phone's number pad has all the keys that it needs."""
        return get_origin(self.hint) is Annotated and get_args(self.hint)[1].low >= 0

    @property
    def has_words(self) -> bool:
        return self.hint is bool or get_origin(self.hint) in (Literal, tuple)

    @property
    def choices(self) -> dict[str, str]:
        """What each choice is called. A field that is typed has none."""
        parts = ("False", "True") if self.hint is bool else get_args(self.hint)
        if self.hint is bool or get_origin(self.hint) is Literal:
            return {each: _WORDS.get(f"{self.key}={each}") or each.replace("_", " ") for each in parts}
        if self.is_count and len(numbers := range(parts[1].low, parts[1].high + 1)) <= _MOST_CHOICES:
            return {str(each): str(each) for each in numbers}
        return {}


@cache
def form() -> dict[str, Field]:
    comments = re.findall(r"(?m)^(\w+):[^#\n]*#? ?(.*)", shipped_text(CONF / "rules" / "default.yaml"))
    names = schema.stored_fields(Rules)
    return {key: Field(key, names[key].name, about) for key, about in comments}
