"""`farkle review` on simulated logs: its speed, and how often its intervals hold a made-up player's genes.

`python -m benchmarks.review` writes examples/simulated-games.csv again.
"""

import copy
import random
from itertools import count, permutations
from pathlib import Path

import numpy as np

from benchmarks.support import Figure, farkle
from engine.farkle.personas.classic import ComboHunter, Custom
from engine.farkle.rules import Setup
from engine.farkle.simulate.game import GameState, rotated
from engine.farkle.simulate.told import Seated
from evolve.analysis.review.players import fitted
from evolve.analysis.review.pricing import Decision
from evolve.analysis.review.replay import Moment
from evolve.games.farkle.log_rows import Noted, log_rows
from evolve.games.farkle.playouts import legal_moves
from evolve.output.csv_file import write_csv
from evolve.settings.rules import preset

SETUP, LAPSES, TURNS, TRIALS = Setup(preset("default")), 0.05, 200, 400
CLUB = {"North": Custom(350, 0, 3), "East": Custom(600, 400, 2), "South": Custom(900, 0, 1)}
CLUB |= {"West": ComboHunter(400, 2, 5)}


def lapsing(game, personas, chance, lapses=LAPSES):
    """Each state with its move, which in a lapse is any other legal one. The caller plays it."""
    seats = [Seated(each, game.setup, explains=False) for each in personas]
    while game.winners is None:
        move = seats[game.seat].move(game)
        if move and chance.random() < lapses:
            others = [each for each in legal_moves(game) if (each.keep, each.bank) != (move.keep, move.bank)]
            move = chance.choice(others or [move])
        yield move


def write_log(path, tables, seed=1, setup=SETUP, throws=None, lapses=LAPSES):
    """A game for each table, which maps names to personas by seat, until there are so many throws."""
    chance, noted = random.Random(seed), []
    for number, table in enumerate(tables, 1):
        game, names = GameState(setup, seed, number), list(table)
        for move in lapsing(game, table.values(), chance, lapses):
            noted.append(Noted.of({"game": number, "player": names[game.seat]}, game.play(move)))
        if throws and len(noted) >= throws:
            break
    return write_csv(Path(path), log_rows(noted[:throws], setup.rules), "comma")


def taking_turns(players):
    """Tables without end, at which each starts in turn."""
    return (dict(rotated(list(players.items()), number % len(players))) for number in count())


def fit_of(persona, seed):
    """The fit to this persona's first turns against a plain opponent."""
    chance, turns, deal = random.Random(seed), {}, 0
    while len(turns) < TURNS:
        game, seat, deal = GameState(SETUP, seed, deal), deal % 2, deal + 1
        for move in lapsing(game, rotated([persona, Custom(500, 0, 2)], seat), chance):
            before, throw = copy.copy(game), game.play(move)
            if throw.seat == seat:
                own = turns.setdefault((deal, throw.turn_number), [])
                own += [Decision(None, Moment(None, before, move, throw), move, move, 0, {})] if move else []
    return fitted([each for each in list(turns.values())[:TURNS] if each])


def made_up(chance):
    """Half have round genes, which lie at the edge of all those that play alike."""
    if chance.random() < 0.5:
        return Custom(chance.randrange(300, 1001, 50), chance.choice([0, 0, -200, 200, 400]), chance.randint(1, 3))
    return Custom(chance.randint(250, 1000), chance.randint(-600, 600), chance.randint(0, 3))


def review():
    pair, seconds = {name: CLUB[name] for name in ("North", "East")}, {}
    farkle("review", f"log={write_log('few.csv', taking_turns(pair), throws=20)}", "outputs=warm")  # compiles
    for throws in (10_000, 100_000):
        seconds[throws] = farkle("review", f"log={write_log('log.csv', taking_turns(pair), throws=throws)}")["wall"]
    yield Figure("`review` of 10,000 throws, with solving and a new MLflow store", seconds[10_000], "s", most=10)
    yield Figure("of 100,000 throws, against that", seconds[100_000] / seconds[10_000], "×", most=10)
    yield from coverage()


def coverage(trials=TRIALS):
    chance = random.Random(1)
    fits = [(persona := made_up(chance), fit_of(persona, seed)) for seed in range(trials)]
    for gene in fits[0][1].fit.genes:
        ends = [(found.fit.genes[gene], getattr(persona, gene)) for persona, found in fits]
        held = np.mean([each.low <= true <= each.high for each, true in ends])
        yield Figure(f"intervals that hold the true `{gene}`", 100 * held, "%", least=92)
        yield Figure("their median width", np.median([each.high - each.low for each, _ in ends]), "")
    yield Figure("mean held-out agreement", 100 * np.mean([found.agreement.value for _, found in fits]), "%")


if __name__ == "__main__":
    pairs = permutations(CLUB.items(), 2)
    write_log(Path(__file__).parent.parent / "examples" / "simulated-games.csv", map(dict, pairs))
