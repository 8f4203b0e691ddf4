"""Games from their rules beside OpenSpiel's C++, on one core: `python -m benchmarks.openspiel [part ...] [seed ...]`.

It needs `pip install ".[benchmarks]"`.
"""

import time
from pathlib import Path
from statistics import mean, median, stdev

import pyspiel

from benchmarks.support import Figure, print_table, run_parts
from engine.generic.runner import Bot, prepare
from evolve.files.user_code import UserCode

_ROOT = Path(__file__).parents[1]
GAMES = {
    "pig": "examples/pig_rules.py:Pig",
    "connect_four": "examples/connect_four.py:ConnectFour",
    "breakthrough": "benchmarks/breakthrough.py:Breakthrough",
    "breakthrough, with lists of pawns": "benchmarks/breakthrough.py:ListedBreakthrough",
}
_SIMULATIONS, _ROUNDS, _MATCH_GAMES = 1000, 5, 100
_RANDOM, _MCTS = Bot("random"), Bot("mcts", _SIMULATIONS)


def _ours(name):
    code = UserCode.named(str(_ROOT / GAMES[name]))
    runner = prepare(code.load(), {}, {code.origin: code.source})
    if not runner.compiled:
        raise RuntimeError(runner.note)
    return runner


def _their_bot(game, seed, simulations=_SIMULATIONS, rollouts=1, solve=False):
    """With the constant and the rollouts of their own example."""
    return pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(rollouts, seed), 2, simulations, 1000, solve, seed, False
    )


def _rate(count, work):
    started = time.process_time()
    work()
    return count / (time.process_time() - started)


def _compared(what, unit, ours, theirs):
    rounds = [(ours(), theirs()) for _ in range(_ROUNDS)]
    yield Figure(f"{what}, ours", median(one for one, _ in rounds), unit)
    yield Figure(f"{what}, OpenSpiel", median(two for _, two in rounds), unit)
    yield Figure(f"{what}, ratio", median(one / two for one, two in rounds), "×", least=5)


def _speed(name, seed):
    started = time.process_time()
    runner, game = _ours(name), pyspiel.load_game(name.partition(",")[0])
    yield Figure(f"{name}: first compile", time.process_time() - started, "s", most=15)
    play, start = runner.begin([_MCTS] * 2, seed, 0, False), game.new_initial_state()
    # Their quickest random games are rollouts, which never leave C++. The second simulation starts after one move.
    rollouts, search = _their_bot(game, seed, 2, 10_000), _their_bot(game, seed)
    yield from _compared(
        f"{name}: random games",
        "games/s",
        lambda: _rate(100_000, lambda: runner.play([_RANDOM] * 2, seed, range(100_000), False)),
        lambda: _rate(20_000, lambda: rollouts.step(start)),
    )
    yield from _compared(
        f"{name}: MCTS of the first move",
        "simulations/s",
        lambda: _rate(100 * _SIMULATIONS, lambda: [play.choose() for _ in range(100)]),
        lambda: _rate(20 * _SIMULATIONS, lambda: [search.step(start) for _ in range(20)]),
    )


def _our_share(runner, game, seed, number, solve):
    """One game that both engines follow, and must agree on."""
    play, state, seat = runner.begin([_MCTS] * 2, seed, number, False), game.new_initial_state(), number % 2
    theirs = _their_bot(game, 1000 * seed + number, solve=solve)
    while play.moves:
        if (play.player, play.moves) != (state.current_player(), state.legal_actions()):
            raise RuntimeError(f"the engines disagree after {play.made}")
        play.make(play.choose() if play.player == seat else play.moves.index(theirs.step(state)))
        state.apply_action(play.made[-1])
    return (state.returns()[seat] + 1) / 2


def strength(seeds):
    runner, game = _ours("connect_four"), pyspiel.load_game("connect_four")
    for solve in (False, True):
        shares = [_our_share(runner, game, seed, number, solve) for seed in seeds for number in range(_MATCH_GAMES)]
        name = f"Connect Four: our share of {len(shares)} games against their MCTS with solve={solve}"
        yield Figure(f"{name} (± {196 * stdev(shares) / len(shares) ** 0.5:.1f})", 100 * mean(shares), "%", least=50)


def positions(seeds):
    """Ours are counted by the compiled explorer, in a game that ends after so many moves."""
    origin = _ROOT / GAMES["connect_four"].partition(":")[0]
    limited = """
@dataclass
class Short(ConnectFour):
    depth: int = 0

    def moves(self):
        return super().moves() if sum(self.heights) <= self.depth else ()
"""
    Path("short.py").write_text(origin.read_text() + limited)
    code, level, theirs = UserCode.named("short.py:Short"), [pyspiel.load_game("connect_four").new_initial_state()], 1
    for depth in range(1, 8):
        children = (state.child(action) for state in level for action in state.legal_actions())
        level = [state for state in {str(each): each for each in children}.values() if not state.is_terminal()]
        theirs += len(level)
        ours = prepare(code.load(), {"depth": depth}, {code.origin: code.source}).positions(10**6)
        yield Figure(
            f"Connect Four: ours less their {theirs:,} open positions to depth {depth}", abs(ours - theirs), "", most=0
        )


def speed(seeds):
    for name in GAMES:
        yield from _speed(name, seeds[0])


if __name__ == "__main__":
    run_parts(
        {part.__name__: lambda seeds, part=part: print_table(part(seeds)) for part in (speed, strength, positions)}
    )
