"""The genes of the bot `weighted`: a weight for each feature of a game."""

import math
from collections.abc import Mapping, Sequence

from evolve.output.words import listed

PREFIX = "weight_"
_STEPS = 100  # from no weight to the largest


def weight_values(spread: float) -> Sequence[float]:
    """The weights that a search tries for a feature that differs by about so much between a position's moves.

    Features come in any unit, so each gets a round range in which it can outweigh the others.
    """
    ends = (digit * 10.0**power for power in range(-12, 13) for digit in (1, 2, 5))
    most = min(ends, key=lambda end: abs(math.log(end * (spread or 1))))
    return [float(f"{most * step / _STEPS:.3g}") for step in range(-_STEPS, _STEPS + 1)]


def weights_in(genes: Mapping[str, float]) -> dict[str, float]:
    return {name.removeprefix(PREFIX): value for name, value in genes.items()}


def weights_text(genes: Mapping[str, float]) -> str:
    weights = weights_in(genes)
    terms = " ".join(f"{'−' if value < 0 else '+'} {abs(value):g} × {name}" for name, value in weights.items() if value)
    if not terms:
        return "It gives no feature any weight, so all moves look alike to it."
    signs = {"seeks": 1, "avoids": -1, "ignores": 0}
    groups = {verb: [name for name, x in weights.items() if (x > 0) - (x < 0) == sign] for verb, sign in signs.items()}
    likes = "; it ".join(f"{verb} {listed(names)}" for verb, names in groups.items() if names)
    return f"It makes the move with the highest expected value of {terms.removeprefix('+ ')}. It {likes}."
