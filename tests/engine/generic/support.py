from pathlib import Path

import numpy as np

from engine.generic.runner import Bot, prepare
from evolve.files.user_code import UserCode

RANDOM, OPTIMAL, WEIGHTED = Bot("random"), Bot("optimal"), Bot("weighted")
GAMES, EXAMPLES = Path(__file__).with_name("games.py"), Path(__file__).parents[3] / "examples"
COIN_PIG = Path(__file__).parents[2] / "games" / "custom" / "coin_pig.py"


def runner_of(name, file=GAMES, compile=True, genes=None, cache=None, **settings):
    code = UserCode.named(f"{file}:{name}")
    runner = prepare(code.load(), settings, {code.origin: code.source}, genes or {}, cache, compile)
    assert runner.compiled == compile, runner.note
    return runner


def coin_pig(**keywords):
    return runner_of("MoodyPig", COIN_PIG, **keywords)


def own(name):
    return Bot("own", name=name)


def assert_same_games(runners, bots, games=12):
    one, two = (each.play(bots, 7, range(3, 3 + games), True) for each in runners)
    np.testing.assert_equal(one._asdict(), two._asdict())
