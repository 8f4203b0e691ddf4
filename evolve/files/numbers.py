"""Numbers as people write them: `10 000`, `0,3`, `1e6`. A form that could mean two things is refused."""

import math
import re

_GROUP = "[ _'’\u00a0\u2009\u202f]"
DOTTED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


class Dotted(float):
    """A number that was written like 10.000, which is ambiguous where a whole number is wanted."""


def _number(text: str, integer: bool) -> float | int:
    bare = re.sub("^[−–]", "-", text.strip())
    if re.fullmatch(rf"[-+]?\d{{1,3}}({_GROUP}\d{{3}})+([.,]\d+)?", bare):
        bare = re.sub(_GROUP, "", bare)
    elif match := re.fullmatch(r"([-+]?[1-9]\d{0,2})([.,])(\d{3})", bare):
        if integer or match[2] == ",":
            small = f"{float(f'{match[1]}.{match[3]}'):g}"
            raise ValueError(f"{text} is ambiguous: it could be {match[1]}{match[3]} or {small}; write one of these")
    elif match := re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", bare):
        bare = bare.replace(match[1], "")
    if re.fullmatch(r"[-+]?\d{1,40}", bare):
        return int(bare)
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", bare[:60]) and len(bare) <= 60:
        return float(bare.replace(",", "."))
    raise ValueError(f"{text[:60]!r} is not a number")


def number(value: object, integer: bool = False) -> float | int:
    """Raises ValueError with a message for the user."""
    if isinstance(value, str | Dotted):
        value = _number(value if isinstance(value, str) else f"{value:.3f}", integer)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < math.inf:
        raise ValueError(f"{value!r} is not a number")
    if not integer:
        return float(value)
    if value != int(value):
        raise ValueError(f"{value} is not a whole number")
    return int(value)
