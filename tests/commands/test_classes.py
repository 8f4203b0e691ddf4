import json
from pathlib import Path

import pytest

from evolve import api
from evolve.files import watchdog
from evolve.files.user_code import UserCode
from tests.balance.support import quick
from tests.support import TINY

BOTS = """
from pathlib import Path
Path("loaded").touch()

class Greedy:
    def choose(self, view):
        keep = view.keeps[0]
        return keep, view.turn + keep.points >= 700 or (len(view.dice) - len(keep.dice) or 6) <= 2

class Chaser:
    def choose(self, view):
        return view.keeps[0], view.me + view.turn >= view.opponent

class Talker(Greedy):
    def choose(self, view):
        print(end="")
        return super().choose(view)

class Gambler:
    def choose(self, view):
        import random
        return view.keeps[0], random.random() < 0.5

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


@pytest.mark.parametrize(
    ("words", "field"),
    [
        ("match method=exact p2=random p1=", "p1_share"),
        ("grade pool.members=[random] persona=", "vs_optimal"),
        ("solve against=", "best_response"),
    ],
)
def test_exact_methods_follow_a_class_that_plays_by_the_turn_alone(words, field):
    rules = "rules.target=2000 rules.dice=5"
    mine, built_in = (api.run(*f"{words}{each} {rules}".split()) for each in ("bots.py:Greedy", "greedy"))
    assert mine[field] == pytest.approx(built_in[field], abs=1e-6)
    with pytest.raises(api.UserError, match=r"Python class Chaser: it reads view\.me"):
        api.run(*f"{words}bots.py:Chaser".split())


def test_a_batch_says_whether_it_is_compiled_and_has_as_many_games_as_that_allows():
    compiled, plain, unwanted, built_in = (
        api.run("match", "rules.target=500", *words.split(), seed=1, workers=0)
        for words in ("p1=bots.py:Greedy", "p1=bots.py:Talker", "p1=bots.py:Greedy compile=false", "p1=greedy")
    )
    assert [(x["compiled"], x["games"]) for x in (compiled, plain, unwanted)] == [(True, 100_000), *[(False, 1000)] * 2]
    assert "compiled" not in built_in and built_in["p1_share"] == compiled["p1_share"]
    assert plain["p1_share"] == unwanted["p1_share"] and not compiled["notes"] and not unwanted["notes"]
    assert "bots.py, line 16: `print` is not compiled" in plain["notes"][0]


TUNED = """
class Style:
    extra = 0
STYLE = Style()
class Bot:
    def __init__(self):
        self.limit = int(open("limit.txt").read())
    def choose(self, view):
        return view.keeps[0], view.turn >= self.limit + STYLE.extra
"""


def test_a_compiled_class_follows_what_is_changed_between_runs():
    Path("tuned.py").write_text(f"{TUNED}# {Path.cwd()}\n")
    Path("limit.txt").write_text("0")
    style, shares = UserCode.named("tuned.py:STYLE").load(), []
    for limit, style.extra in ((300, 0), (1500, 0), (1500, -1200)):
        Path("limit.txt").write_text(str(limit))
        result = api.run("match", "rules.target=2000", p1="tuned.py:Bot", games=200, seed=1)
        shares += [result["p1_share"]] if result["compiled"] else []
    assert shares[0] == shares[2] > shares[1]


@pytest.mark.parametrize("command", ["match", "play"])
def test_the_global_generator_is_refused(command):
    with pytest.raises(api.UserError, match="Gambler draws from a global generator"):
        api.run(command, "p1=bots.py:Gambler", "rules.target=2000", seed=1)


def test_evolve_plays_all_its_games_against_a_compiled_class_unless_the_run_began_without():
    def evolve(member, *words):
        words = *TINY, "rules.target=500", "widen=false", f"pool.members=[{member}]", *words
        return api.run("evolve", *words, workers=0, track=False)

    built_in, compiled = evolve("greedy", "seed=1"), evolve("bots.py:Greedy", "seed=1")
    assert compiled["compiled"] and compiled["win_share"] == built_in["win_share"]
    unbroken, begun = (evolve("bots.py:Greedy", "seed=1", "compile=false", f"generations={each}") for each in (3, 1))
    record = json.loads((path := Path(begun["output_dir"], "run.json")).read_text())  # made as version 0.1.0 wrote it
    del record["settings"]["compile"], record["settings"]["pool"]["members"][0]["player"]["compile"]
    path.write_text(json.dumps(record))
    resumed = api.run("evolve", resume=begun["output_dir"], generations=3, trust_code=True, workers=0)
    assert not resumed["compiled"] and resumed["games"] == unbroken["games"] < compiled["games"]
    assert resumed["win_share"] == unbroken["win_share"]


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
