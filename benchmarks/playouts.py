"""Advice from games that are played out, and the card of a table's champion."""

import json
import random
import re
import shlex
from pathlib import Path
from statistics import mean, median

from benchmarks.support import Figure, farkle
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import Seated
from evolve.games.farkle.advice import advice_on, played_advice
from evolve.games.farkle.playouts import Playouts, legal_moves
from evolve.games.farkle.question import Question
from evolve.games.farkle.solutions import Solutions
from tests.support import PERSONAS, ROOT, setup

_HOW_TO = (ROOT / "docs" / "how-to" / "print-a-card.md").read_text(encoding="utf-8")
_READER = f"""
import json, sys
sys.path.insert(0, {str(ROOT)!r})
from tests.analysis.card_readers import ExpertReader

READER = ExpertReader(json.loads(CARD))

class FromCard:
    def choose(self, view):
        return READER.move(view)

    def take_over(self, offer):
        return READER.take_over(offer)
"""


def _positions(count):
    """Drawn from all the throws with a choice in 100 games between built-in personas, with the moves made."""
    game_setup, chance, found = setup(), random.Random(1), []
    for deal in range(100):
        game, names = GameState(game_setup, 1, deal), chance.sample(sorted(PERSONAS.keys() - {"optimal"}), 2)
        seated = [Seated(PERSONAS[name], game_setup, explains=False) for name in names]
        while game.winners is None:
            move = seated[game.seat].move(game)
            if len(legal_moves(game)) > 1:
                question = Question(game_setup.rules, game.position, game.turn, game.dice, standings=game.standings)
                found.append((question, move))
            game.play(move)
    return chance.sample(found, count)


def playouts():
    solutions, table, costs, own = Solutions(Path("outputs")), Playouts(setup()), [], []
    for question, made in _positions(200):
        best, exact = played_advice(question, table).best, advice_on(question, solutions)
        by_move = {(tuple(each.keep), each.bank): 100 * each.cost for each in exact.moves}
        costs.append(by_move[tuple(best.keep), best.bank])
        own.append(by_move[tuple(made.keep), made.bank])
    yield Figure("played-out advice for two gives away, a decision", mean(costs), "share points", most=0.05)
    yield Figure("the same at worst", max(costs), "share points")
    yield Figure("the moves that the personas made there, a decision", mean(own), "share points")
    yield Figure("it finds the exact best move in", 100 * mean(cost < 1e-9 for cost in costs), "%")


def family():
    Path("family.yaml").write_text(re.search(r"(?s)```yaml\n(.*?)```", _HOW_TO)[1], encoding="utf-8")
    for rules in ("default", "family.yaml"):
        words = "advise", f"rules={rules}", "dice=[1,1,5,5,2,3]", "scores=[0,0,0,0]", "seat=1"
        seconds = median(farkle(*words)["wall"] for _ in range(5))
        yield Figure(f"`advise` on the first throw of four, `rules={rules}`", seconds, "s", most=2)
    for line in re.findall(r"(?m)^farkle ((?:evolve |export |card persona).*)$", _HOW_TO):
        card = farkle(*shlex.split(line))
    text = json.dumps({key: card[key] for key in ("instructions", "charts")})
    Path("reader.py").write_text(f"CARD = {text!r}\n{_READER}", encoding="utf-8")
    table = "rules=family.yaml", "p2=max-score", "seats=swap", "games=4000", "seed=1", "workers=0", "track=false"
    champion, reader = (
        farkle("match", f"p1={each}", *table)["p1_share"] for each in ("ours.yaml", "reader.py:FromCard")
    )
    yield Figure("the family's champion against 3 × `max-score`", 100 * card["win_share"], "%")
    yield Figure(
        "a reader of its card, on the same dice, is behind by", 100 * (champion - reader), "share points", most=2
    )
