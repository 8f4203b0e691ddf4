"""Following games of a runner move by move. Each function runs where its runner lives."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from engine.generic.runner import MOST_MOVES, Bot, Runner
from evolve.files import schema
from evolve.games.custom.hiding import move_words, own_words

_SAMPLED_GAMES, _SAMPLED_POSITIONS = 10, 30  # in each game
_LONGEST = 120  # characters of one attribute in a told game
_TIE = 1e-7  # win shares that differ by less are equal to the solver


def moves_made(runner: Runner, bots: Sequence[Bot], key: int, number: int, swap: bool) -> list[int]:
    """The place of each move of one game among those on offer."""
    play, indexes = runner.begin(bots, key, number, swap), list[int]()
    while play.moves and len(indexes) < MOST_MOVES:
        indexes.append(play.choose())
        play.make(indexes[-1])
    return indexes


def _position_text(game: Any, settings: Sequence[str], shown: dict[str, str]) -> str:
    """The class's own words, or else the attributes that differ from those `shown`, which they then replace."""
    if (words := own_words(game)) is not None:
        return "\n".join(map(schema.label, words.splitlines()))
    now = {key: str(value) for key, value in vars(game).items() if key not in ("player", *settings) and key[0] != "_"}
    changed = {key: text for key, text in now.items() if shown.get(key) != text}
    shown |= now
    return schema.label(", ".join(f"{key} {shorten(x, _LONGEST, placeholder=' …')}" for key, x in changed.items()))


def in_words(
    runner: Runner,
    key: int,
    number: int,
    swap: bool,
    indexes: Sequence[int],
    settings: Sequence[str],
    brief: bool = False,
) -> list[tuple[int | None, str, str]]:
    """The start, and then each move's seat, its words and the position after it. This needs a plain runner.

    A `brief` position names only the attributes that the move changed.
    """
    play, shown = runner.begin([Bot("random")] * runner.seats, key, number, swap), dict[str, str]()
    told: list[tuple[int | None, str, str]] = [(None, "", _position_text(play.game, settings, shown))]
    for index in indexes:
        seat, words = play.player, move_words(play.game, play.moves[index])
        play.make(index)
        told.append((seat, words, _position_text(play.game, settings, shown if brief else {})))
    return told


def feature_spreads(runner: Runner) -> list[float]:
    """How far each feature's expected value differs between moves, as the root mean square in random games."""
    bots, features = [Bot("random")] * runner.seats, runner.features
    alone = [Bot("weighted", values={name: float(name == own) for name in features}) for own in features]
    runner.check(alone[:1] * runner.seats)
    spreads = [[0.0] * len(features)]
    for number in range(_SAMPLED_GAMES):
        indexes, play = moves_made(runner, bots, 0, number, False), runner.begin(bots, 0, number, False)
        for place, index in enumerate(indexes):
            if place % (len(indexes) // _SAMPLED_POSITIONS + 1) == 0 and len(play.moves) > 1:
                spreads.append([float(np.ptp(play.view(bot).worths)) for bot in alone])
            play.make(index)
    return list(np.sqrt(np.square(spreads).mean(axis=0)).tolist())


class Slip(NamedTuple):
    """A move that a bot makes where another is better, with its costliest case."""

    cost: float  # in win share, summed over a game
    number: int  # of that case's game
    before: list[int]  # the moves that led there
    made: int
    better: int


def slips(runner: Runner, bot: Bot, games: int) -> list[Slip]:
    """What a bot gives away against optimal play from both seats, by move and better move, the costliest first."""
    bots, costs, worst = [bot, optimal := Bot("optimal")], defaultdict[Any, float](float), dict[Any, Slip]()
    for number in range(games):
        play, indexes = runner.begin(bots, 0, number, True), list[int]()
        while play.moves and len(indexes) < MOST_MOVES:
            index = play.choose()
            if play.player == number % 2 and (loss := max(worths := play.view(optimal).worths) - worths[index]) > _TIE:
                better = worths.index(max(worths))
                costs[pair := (play.moves[index], play.moves[better])] += loss / games
                if pair not in worst or loss > worst[pair].cost:
                    worst[pair] = Slip(loss, number, indexes.copy(), index, better)
            indexes.append(index)
            play.make(index)
    return sorted((worst[pair]._replace(cost=cost) for pair, cost in costs.items()), reverse=True)
