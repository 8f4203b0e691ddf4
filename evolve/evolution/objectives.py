"""What a search aims for: the win share, the worst win share, or two or three objectives at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.games.game import Exact, Game

SHARES = ("win_share", "worst")
PERCENTS = (*SHARES, "farkle_rate")
_MOST = 3


class Objective(NamedTuple):
    name: str
    sign: int  # 1 if more is better, and -1 if less is

    def __str__(self) -> str:
        return f"{'+' if self.sign > 0 else '-'}{self.name}"


def _objective(written: Any, game: Game) -> Objective:
    text = schema.read_value(str, written, "objective").strip()
    known = dict.fromkeys(SHARES, True) | dict(game.metrics)
    name = schema.read_choice(text.lstrip("+-"), ["mean", *known], "objective", f"no objective of {game.title}")
    name = "win_share" if name == "mean" else name
    if name in SHARES and text.startswith("-"):
        raise UserError(f"objective: {text} would search for a player that loses. Write {name}.")
    return Objective(name, {"+": 1, "-": -1}.get(text[:1], 1 if known[name] else -1))


def read_objectives(written: Any, game: Game, exact: bool) -> tuple[Objective, ...]:
    """Read one name or a list. A + or - before a metric says whether more or less of it is better."""
    found = tuple(_objective(each, game) for each in (written if isinstance(written, list | tuple) else [written]))
    names, example = [each.name for each in found], f"objective=[win_share,{next(iter(game.metrics))}]"
    if not 1 <= len(set(names)) == len(names) <= _MOST:
        raise UserError(f"objective: name one to {_MOST} different objectives, as in {example}")
    if len(names) == 1 and names[0] not in SHARES:
        raise UserError(f"objective: {names[0]} alone ignores winning. Trade it off: objective=[win_share,{names[0]}]")
    known = (*SHARES, *game.exact_metrics) if exact and isinstance(game, Exact) else names
    for name in (each for each in names if each not in known):
        raise UserError(f"objective: {name} has no exact value. Use fitness=simulate with it.")
    return found


def objective_text(name: str, value: float) -> str:
    return f"{value:.2%}" if name in PERCENTS else f"{value:.4g}"


def stored_objectives(objectives: Sequence[Objective]) -> str | list[str]:
    if len(objectives) > 1:
        return list(map(str, objectives))
    return "worst" if objectives[0].name == "worst" else "mean"
