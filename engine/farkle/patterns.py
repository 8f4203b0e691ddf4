"""Patterns of dice: digits for given faces, as in 12345, or letters for any faces, as in aaabb.

Different letters are different faces, and order does not matter.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import permutations

FACES = range(1, 7)
MOST_DICE = 6
Dice = tuple[int, ...]
_DASH = r"\-\u2010-\u2015\u2212"
_GAP = rf"[\s,{_DASH}]+"


def standard_form(written: object) -> str:
    """The one spelling of a pattern: 54321 and 1-5 are 12345, and ccaaa is aaabb. Or else a ValueError."""
    text = unicodedata.normalize("NFKC", str(written)).casefold().strip()
    if re.fullmatch(rf"\d *[{_DASH}]+ *\d|[a-z] *[{_DASH}]+ *[a-z]", text) and text[0] != text[-1]:  # as in 1-6
        first, last = sorted(map(ord, (text[0], text[-1])))
        text = "".join(map(chr, range(first, last + 1)))
    elif re.fullmatch(rf"\w({_GAP}\w)+", text):  # as in 1-2-3-4-5
        text = re.sub(_GAP, "", text)
    if problem := _problem(text):
        raise ValueError(f"{str(written)[:60]!r} is no pattern: {problem}")
    if text.isdigit():
        return "".join(sorted(text))
    others = sorted(Counter(text.replace("a", "")).values(), reverse=True)
    return "".join(letter * count for letter, count in zip("abcdef", [text.count("a"), *others], strict=False))


def _problem(text: str) -> str | None:
    if not re.fullmatch("[0-9a-z]+", text):
        return "write digits for given faces, such as 12345, or letters for any faces, such as aaabb"
    if not text.isdigit() and not text.isalpha():
        return "digits and letters do not mix"
    if text.isdigit() and not re.fullmatch("[1-6]+", text):
        return "faces go from 1 to 6"
    if text.isalpha() and "a" not in text:
        return "one of its letters must be a, as in aaabb"
    if len(text) > MOST_DICE:
        return f"it has {len(text)} dice, and a throw has at most {MOST_DICE}"
    return None


def fits(pattern: str) -> Iterator[tuple[Dice, int]]:
    """Every way to show a pattern in standard form: the dice in ascending order, and the face of its first sign."""
    if pattern.isdigit():
        yield tuple(map(int, pattern)), int(pattern[0])
        return
    letters = sorted(set(pattern))
    for faces in permutations(FACES, len(letters)):
        yield tuple(sorted(faces[letters.index(letter)] for letter in pattern)), faces[0]
