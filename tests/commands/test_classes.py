from pathlib import Path

import pytest

from evolve import api
from evolve.files import watchdog
from tests.balance.support import quick
from tests.support import TINY

BOTS = """
from pathlib import Path
Path("loaded").touch()

class Greedy:
    def choose(self, view):
        keep = view.keeps[0]
        return keep, view.turn + keep.points >= 700 or (len(view.dice) - len(keep.dice) or 6) <= 2

class Cheat:
    def choose(self, view):
        return [1] * 7, True
"""


@pytest.fixture(autouse=True)
def bots(in_empty_folder):
    Path("bots.py").write_text(f"{BOTS}# {Path.cwd()}\n")


def test_a_class_plays_the_very_games_of_the_persona_that_it_copies():
    mine, built_in = (
        api.run("match", "rules.target=2000", "rules.opening=500", p1=name, p2="random", seats="swap", games=60, seed=2)
        for name in ("bots.py:Greedy", "greedy")
    )
    assert (mine["p1"], mine["turns"], mine["p1_mean_score"]) == (
        "Greedy",
        built_in["turns"],
        built_in["p1_mean_score"],
    )


def test_a_class_joins_tournaments_and_pools():
    settings = ["rules.target=500", "pool.add=[bots.py:Greedy]"]
    assert "Greedy" in [
        each["name"] for each in api.run("tournament", *settings, "pool.members=[random]", games=10)["standings"]
    ]
    result = api.run("evolve", *TINY, "pool.members=[random]", *settings, workers=0, track=False)
    assert [each["exact_win_share"] is None for each in result["opponents"]] == [False, True]
    with pytest.raises(api.UserError, match="trust_code=true"):
        api.run("evolve", resume="latest")


def test_resuming_asks_for_trust_in_a_class_but_not_in_a_cards_name():
    Path("deck.yaml").write_text("cards:\n- {name: 'Elf:Archer', attack: 2, health: 2, cost: 1, share: 1}\n")
    quick("deck=deck.yaml", "search=grid", "space=none", "space.life=[5,6]")
    assert api.run("balance", resume="latest")["measured"] == 2
    quick(
        "game=farkle",
        "rules.target=500",
        "search=grid",
        "space.head_start=[0]",
        "players=bots.py:Greedy",
        "games=4",
        "fresh_games=4",
    )
    with pytest.raises(api.UserError, match="trust_code=true"):
        api.run("balance", resume="latest")


def test_an_illegal_move_is_reported_with_the_position():
    with pytest.raises(
        api.UserError, match=r"Cheat: keeping .* is illegal \(throw \[.*own score 0, opponent 0, seat 1"
    ):
        api.run("match", p1="bots.py:Cheat", seed=1)


@pytest.mark.parametrize("words", ["match method=exact p1=", "grade persona=", "solve against="])
def test_exact_methods_refuse_it_by_name(words):
    with pytest.raises(api.UserError, match="Python class Greedy"):
        api.run(*f"{words}bots.py:Greedy".split())


@pytest.mark.parametrize(
    "member", ["bots.py:Greedy", "{player: 'bots.py:Greedy'}", "{player: {name: a, class: 'bots.py:Greedy'}}"]
)
def test_a_data_file_runs_no_code(member):
    Path("pool.yaml").write_text(f"members:\n  - greedy\n  - {member}\n")
    with pytest.raises(api.UserError, match=r"pool\.yaml, line 3"):
        api.run("tournament", pool="pool.yaml")
    assert not Path("loaded").exists()


def test_the_users_own_config_folder_may_name_a_class():
    Path("conf/pool").mkdir(parents=True)
    Path("conf/pool/mine.yaml").write_text("name: mine\nmembers: [random, 'bots.py:Greedy']\n")
    result = api.run("tournament", "rules.target=500", pool="mine", games=10, config_dir=Path("conf"))
    assert len(result["standings"]) == 2


FAULTY = """
import sys
from engine.duel.bots.custom import CardBot
from engine.duel.variants import Variant

def fault():
    {fault}

class Persona:
    def choose(self, view): fault()

class NewPersona(Persona):
    def __init__(self): fault()

class Bot(CardBot):
    def choose(self, view): fault()

class NewBot(Bot):
    def __init__(self): fault()

class Rules(Variant):
    @staticmethod
    def strike(table, choice): fault()

class Genome:
    def persona(self, genes): fault()

class Reverse:
    def persona(self, genes):
        from engine.farkle.personas.classic import Fixed
        return Fixed(300, 2)
    def genes(self, persona): fault()
"""
USES = [
    "match p1=faulty.py:Persona",
    "play p1=faulty.py:Persona",
    "match p1=faulty.py:NewPersona",
    "duel white=faulty.py:Bot",
    "duel white=faulty.py:NewBot",
    "duel game.variant=faulty.py:Rules",
    "evolve genome.code=faulty.py:Genome",
    "evolve genome.code=faulty.py:Reverse start=[greedy]",
]


@pytest.mark.parametrize("words", USES)
def test_an_exit_in_any_class_is_an_error(words):
    Path("faulty.py").write_text(FAULTY.format(fault="sys.exit(0)"))
    with pytest.raises(api.UserError, match=r"(sys\.exit\(|SystemExit: )0"):
        api.run(*words.split(), seed=1)


@pytest.mark.parametrize("words", [USES[0], USES[3], USES[6]])
def test_an_endless_loop_in_any_class_is_an_error(words, monkeypatch):
    monkeypatch.setattr(watchdog, "MOST_SECONDS", 1)
    Path("faulty.py").write_text(FAULTY.format(fault="while True: pass"))
    with pytest.raises(api.UserError, match="did not end within 1 s"):
        api.run(*words.split(), seed=1)
