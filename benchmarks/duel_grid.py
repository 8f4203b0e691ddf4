"""The speed of the card duel on one core: the grid of 3,388 settings, and each bot against itself.

Run it as `python benchmarks/duel_grid.py`. Times are CPU seconds, so a busy machine changes them little.
"""

import itertools
import time
from dataclasses import replace
from pathlib import Path

import yaml

from engine.duel.batch import play_batch
from engine.duel.bots import BOTS
from engine.duel.settings import Card, Deck, DuelSettings
from engine.duel.variants import VARIANTS
from engine.random import stream

GAMES = 1000
GRID = list(itertools.product(range(3, 7), range(11), range(10, 41, 5), range(0, 51, 5)))


def defaults(variant: str) -> DuelSettings:
    path = Path(__file__).parents[1] / "conf" / "game" / f"{variant}.yaml"
    fields = yaml.safe_load(path.read_text(encoding="utf-8"))
    return DuelSettings(**{**fields, "deck": Deck(tuple(Card(**card) for card in fields["deck"]["cards"]))})


def grid_seconds(base: DuelSettings, games: int) -> float:
    start = time.process_time()
    for slots, hand, deck_size, matches in GRID:
        settings = replace(base, slots=slots, hand=hand, deck_size=deck_size, matches=matches)
        play_batch(settings, "normie", "normie", stream(1, "grid"), 0, games)
    return time.process_time() - start


def games_a_second(settings: DuelSettings, bot: str) -> float:
    start, games = time.process_time(), 0
    while (seconds := time.process_time() - start) < 0.5:
        play_batch(settings, bot, bot, stream(1, "speed"), games, GAMES)
        games += GAMES
    return games / seconds


def main() -> None:
    start = time.process_time()
    play_batch(defaults("alpha"), "idiot", "idiot", 0, 0, 1)
    print(f"compiling or loading the kernel: {time.process_time() - start:.1f} s")
    print(f"set-up: {grid_seconds(defaults('alpha'), 0) / len(GRID) * 1e6:.0f} microseconds a setting")
    for variant in VARIANTS:
        settings = defaults(variant)
        seconds = grid_seconds(settings, GAMES)
        each = seconds / len(GRID) / GAMES * 1e6
        print(f"{variant}: the grid in {seconds:.1f} s, {each:.1f} microseconds a game")
        for bot in BOTS:
            print(f"  {bot} against {bot}: {games_a_second(settings, bot):,.0f} games a second")


if __name__ == "__main__":
    main()
