"""What many tests need: rules, built-in personas, and the real command."""

import csv
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from engine.farkle.rules import Setup
from engine.statistics import Estimate
from evolve.files.persona_file import Player, player_from
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.matches import FarkleMatches
from evolve.matches.scheduler import Match, play
from evolve.output.terminal import share_text
from evolve.runtime.workers import Workers
from evolve.settings.rules import preset
from evolve.settings.shipped import CONF

ROOT = Path(__file__).parent.parent
FARKLE = str(Path(sys.executable).with_name("farkle"))
PERSONAS = {
    str(name): player_from(data, name).persona
    for name, data in read_yaml(CONF / "common" / "personas.yaml")["personas"].items()
}
FIXED = [str(name) for name in read_yaml(CONF / "pool" / "default.yaml")["members"]]
# Settings that make an `evolve` quick.
TINY = ["generations=3", "population=6", "games=40", "fresh_games=400", "finalists=2", "pool.members=[greedy,random]"]


def setup(name="default", endgame=True, turn_limit=10_000, **changes):
    return Setup(replace(preset(name), **changes), endgame, turn_limit)


def tally_of(pairing, deals=None):
    """Through the scheduler; exact if no deals are given."""
    players = tuple(map(Player, ("one", "two", *"345678"), pairing.players))
    match = Match({}, players, pairing.swap, pairing.key, exact=deals is None, table_size=len(players))
    match = match.on(deals or range(0))
    return play(FarkleMatches(pairing.setup, Path("outputs"), players), [match], Workers())[0]


def farkle(*words, cwd=None, code=0, env=None):
    """Run the installed command, and check its exit code."""
    done = subprocess.run([FARKLE, *map(str, words)], cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def farkle_json(*words, **options):
    return json.loads(farkle(*words, "format=json", **options).stdout)


def with_interval(fields, name):
    return share_text(Estimate(*(fields[name + end] for end in ("", "_low", "_high"))))


def read_csv(path, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
