"""Dice as they look. A loaded die shows its name if it is large, and a tag of two letters if it is small."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from itertools import chain, count

from nicegui import ui

from engine.farkle.die import ORDINARY, DiceSet, Die, face_text
from evolve.lab.widgets import box

Tags = Mapping[Die, str]


def short_name(die: Die) -> str:
    return re.sub(r"(?i)^die of | die$", "", die.name) or die.id


def tags_for(sets: Iterable[DiceSet]) -> Tags:
    """Give each loaded kind at the table a tag that no other has."""
    tags: dict[Die, str] = {}
    for die in dict.fromkeys(chain(*sets)):
        if die != ORDINARY:
            letters = re.sub(r"\W", "", short_name(die)) or "?"
            offers = (letters[0].upper() + more for more in chain(letters[1:], map(str, count(2))))
            tags[die] = next(tag for tag in offers if tag not in tags.values())
    return tags


def draw_dice(faces: Sequence[int], kinds: DiceSet, kept: Collection[int], tags: Tags) -> ui.html:
    """Draw small dice as one element, which keeps a long log quick. `kept` are places among them."""

    def markup(place: int) -> str:
        face, die, mark = int(faces[place]), kinds[place], " kept" if place in kept else ""
        words = escape(face_text(face) + mark + (f", {short_name(die)}" if die in tags else ""))
        tag = f"<b aria-hidden=true>{escape(tags[die])}</b>" if die in tags else ""
        return f'<i class="die face-{face}{mark}" role="img" aria-label="{words}" title="{words}">{tag}</i>'

    made = ui.html("".join(map(markup, range(len(faces)))), sanitize=False)
    return made.classes("dice tagged" if any(die in tags for die in kinds) else "dice")


def large_die(face: int | None, die: Die, named: bool, tag: str = "button") -> ui.element:
    """Draw a die, blank if it has no face yet, and with the name of its kind below it if it is `named`."""
    with box("piece"):
        made = box(f"die face-{face or 'none'}", tag).props("type=button" if tag == "button" else "role=img")
        if named:
            ui.label(short_name(die)).classes("kind").props("aria-hidden=true")
    shows = f"Die showing {face_text(face)}" if face else "Die without a face"
    made.props["aria-label"] = f"{shows}, {short_name(die)}" if named else shows
    return made


def draw_set(dice: DiceSet, tags: Tags) -> None:
    """List a player's kinds of dice, each with its tag."""
    for die, number in Counter(dice).items():
        with box("kind-of-die"):
            if die in tags:
                ui.label(tags[die]).classes("tag")
            ui.label(f"{number} × {short_name(die)}" + (", with a joker" if die.joker else ""))
