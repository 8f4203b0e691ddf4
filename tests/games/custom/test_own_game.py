"""A designer's classes, through the commands and as the how-tos show them."""

import re
import shlex
from pathlib import Path

import pytest

from engine.errors import UserError
from evolve import api
from evolve.commands import load
from evolve.games.custom import conformance
from tests.balance.support import PIG, job_of, quick, write
from tests.evolution.support import pig_share
from tests.support import ROOT, read_csv

COIN = """
import random as global_random

class Coin:
    bots = ["only"]

    def __init__(self, bias=0.5):
        self.bias = bias

    def play(self, first, second, random):
        heads = random.random() < self.bias
        return {"result": "first_wins" if heads else "second_wins", "rounds": 3, "luck": random.random()}
"""


def commands_of(page):
    """The page's commands, with its Python saved under the names that it gives."""
    text = (ROOT / "docs" / "how-to" / page).read_text(encoding="utf-8")
    for name, code in re.findall(r"`(\w+\.py)`[^`]*?:\n\n```python\n(.*?)```", text, re.DOTALL):
        write(name, code)
    return [shlex.split(line)[1:] for line in re.findall(r"(?m)^farkle .*", text)]


def run_small(command, *words):
    if command == "duel":
        return api.run(command, *words, "workers=0", *(["games=60"] * (not any("games=" in each for each in words))))
    return quick(*words, "games=20", "fresh_games=60", "finalists=2", "top=2")


def test_the_pig_how_to_runs():
    commands = commands_of("bring-a-simulator.md")
    source = Path("pig.py").read_text(encoding="utf-8")
    assert source == (ROOT / "examples" / "pig.py").read_text(encoding="utf-8") and source.count("\n") < 60
    batch, told, balanced = (
        run_small(*words) for words in commands if words[0] == "balance" or "game.target" in " ".join(words)
    )
    assert batch["white_win"] > 0.6 and batch["numbers"]["busts"]["mean"] > 0
    assert told["events"][-1]["sentence"].startswith(f"Round {told['rounds']['max']}:")
    assert "busts" in balanced["winner"]["metrics"]
    assert balanced["verdict"].splitlines()[0] in map(str, load("balance").lines(balanced))

    _, command, *words = shlex.split(balanced["command"])
    assert run_small(command, *words)["settings"].items() >= balanced["winner"]["settings"].items()
    with pytest.raises(UserError, match=r"made for the class Pig\. Add game\.class="):
        run_small(command, words[0])


def test_the_pig_how_to_leads_to_a_champion():
    commands = [
        words for words in commands_of("bring-a-simulator.md") if words[0] == "evolve" or "champion" in " ".join(words)
    ]
    small = {"evolve": ["generations=3", "population=8", "games=60", "fresh_games=200", "finalists=2"], "export": []}
    here = ["game.target=30", "workers=0", "track=false"]
    evolved, _, batch, tournament = (
        api.run(*words, *small.get(words[0], ["games=400"]), *here * (words[0] != "export")) for words in commands
    )
    exact = pig_share(evolved["genes"], "steady", 30)
    assert exact > 0.55
    assert batch["white_share"] == pytest.approx(exact, abs=0.08)
    assert "champion" in tournament["names"][:2]


def test_the_variant_and_bot_how_to_runs():
    told, raids, balanced = (run_small(*words) for words in commands_of("add-a-variant-or-card-bot.md"))
    assert any("tramples" in event["sentence"] for event in told["events"])
    assert raids["white_share_low"] > 0.5
    _, command, *words = shlex.split(balanced["command"])
    assert (
        "game.variant=delta.py:Delta" in words
        and "delta.py" not in Path(balanced["best"]).read_text().split("\n", 1)[1]
    )
    assert run_small(command, *words)["game"] == "Delta"
    with pytest.raises(UserError, match=r"made for the class Delta\. Add game\.variant="):
        run_small(command, words[0])


def test_the_balancing_how_to_is_valid():
    text = (ROOT / "docs" / "how-to" / "balance-a-game.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"`([\w-]+\.yaml)`[^`]*?:\n\n```yaml\n(.*?)```", text, re.DOTALL):
        write(name, content)
    commands = [words for words in commands_of("balance-a-game.md") if "resume=latest" not in words]
    assert len([job_of(*words, command=command) for command, *words in commands]) >= 4


@pytest.mark.slow
def test_an_own_game_gives_the_same_on_ray():
    words = [f"game={write('coin.py', COIN)}:Coin", "games=300", "seed=2", "seats=swap", "per_game=true"]
    alone, on_ray = (api.run("duel", *words, f"workers={count}") for count in (0, 2))
    assert read_csv(Path(alone["output_dir"], "games.csv")) == read_csv(Path(on_ray["output_dir"], "games.csv"))
    assert alone["numbers"] == on_ray["numbers"] and alone["white_share"] == 0.5


def test_a_fraction_is_searched_and_a_config_folder_may_name_the_class():
    write("coin.py", COIN)
    write("conf/game/coin.yaml", "class: coin.py:Coin\nbias: 0.9")
    result = quick("game=coin", "search=grid", "space.bias=0.1..0.9..0.2", config_dir=Path("conf"))
    assert (result["own"], result["winner"]["settings"], result["measured"]) == ({"bias": 0.9}, {"bias": 0.5}, 5)
    assert result["found_by"].startswith("farkle balance --config-dir conf ")


def test_a_crash_for_some_setting_is_no_impossible_combination():
    write("coin.py", COIN.replace("self.bias = bias", "self.bias = bias * bias / bias"))
    with pytest.raises(UserError, match=r"coin\.py, line 8: ZeroDivisionError"):
        quick("game=coin.py:Coin", "search=grid", "space.bias=[0,0.5]")


def test_one_game_is_told_although_seats_swap():
    assert api.run("duel", f"game={PIG}", "games=1", "seats=swap")["events"]


def test_combinations_that_the_class_refuses_are_skipped():
    result = quick(f"game={PIG}", "search=grid", "space.target=[10,20]", "space.head_start=[0,15]", "games=20")
    assert (result["measured"], result["skipped"]) == (3, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('bots = ["only"]', "pass", "needs the names of its bots"),
        ("bias=0.5", "bias", "the setting bias needs a default"),
        ("second, random)", "second)", r"needs a method play\(self, first, second, random\)"),
        ('"second_wins"', '"lost"', "gave the result 'lost'; use first_wins"),
        ('"rounds": 3', '"rounds": 2.5', "2.5 rounds; use a whole number"),
        ('"rounds": 3', '"turns": 3', "return a dict such as"),
        ('"luck": random.random()', '"luck": "good"', "a metric is a number or a bool"),
        ('"luck": random.random()', '"luck": global_random.random()', "on the same dice"),
        ('"luck":', '"heads" if heads else "tails":', "in some games only"),
        ('"luck":', '"draw":', "cannot be called 'draw'"),
        ("< self.bias", "< self.bais", r"coin\.py, line 11: AttributeError"),
        ("heads = ", "while True: heads = ", "did not end within"),
    ],
)
def test_the_conformance_check_explains(old, new, message, monkeypatch):
    monkeypatch.setattr(conformance, "MOST_SECONDS", 0.2 if "while" in new else 60)
    with pytest.raises(UserError, match=message):
        job_of(f"game={write('coin.py', COIN.replace(old, new))}:Coin", command="duel")
