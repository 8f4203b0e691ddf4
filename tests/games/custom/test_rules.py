"""Games from their rules, through the commands."""

from pathlib import Path

import pytest

from engine.errors import UserError
from evolve import api
from evolve.commands import load
from evolve.files.user_code import CodeError
from evolve.games.custom.weights import weights_text
from tests.balance.support import job_of, quick, write
from tests.games.custom.test_own_game import commands_of
from tests.support import ROOT, read_csv

FILE = Path(__file__).with_name("coin_pig.py")
COIN = f"game={FILE}:CoinPig"
HERE = ["seed=1", "workers=0", "track=false"]
SMALL = ["generations=4", "population=8", "finalists=2"]
# It has no bots of its own. Whoever takes the last stone wins.
NIM = """
class Nim:
    def __init__(self, stones=5):
        self.stones = stones

    def start(self, random):
        self.player, self.left = 0, self.stones

    def moves(self):
        return [count for count in (1, 2) if count <= self.left]

    def make(self, move, random):
        self.player, self.left = 1 - self.player, self.left - move

    def outcome(self, player):
        return player != self.player
"""


def run(command, *words):
    return api.run(command, *words, *HERE[: 2 if command in ("solve", "grade") else 3])


def shown(command, result):
    return "\n".join(map(str, load(command).lines(result)))


def nim(old="", new=""):
    return [f"game={write('nim.py', NIM.replace(old, new))}:Nim", "compile=false"]


def test_compiled_plain_and_threaded_matches_are_the_same_games():
    words = [COIN, "game.players=3", "p1=mcts-5", "p2=weighted", "p3=bold", "games=90", "seats=swap", "per_game=true"]
    results = [api.run("match", *words, "seed=1", each) for each in ("workers=0", "compile=false", "workers=null")]
    assert [each["compiled"] for each in results] == [True, False, True]
    one, two, three = (read_csv(Path(each["output_dir"], "games.csv")) for each in results)
    assert one == two == three and len({row["tails"] for row in one}) > 3


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("swap", ["fixed", "swap"])
def test_exact_matches_have_the_shares_of_a_geometric_race(seats, swap):
    """A bold bot wins in a turn with three heads. The idle one in the second place never scores."""
    words = [COIN, f"game.players={seats}", "p1=bold", "p2=idle", *(f"p{n}=bold" for n in range(3, seats + 1))]
    exact, played = (run("match", *words, f"seats={swap}", f"method={each}") for each in ("exact", "simulate"))
    by_turn = [(7 / 8) ** place for place in range(seats - 1)]
    # Over the rotations it is first among the bold ones once, and last twice.
    rotated = (sum(by_turn) + by_turn[-1]) / seats / sum(by_turn)
    assert exact["p1_share"] == pytest.approx(rotated if swap == "swap" else 1 / sum(by_turn))
    assert exact["over_all_seats"] == pytest.approx(rotated) and exact["p2_share"] == 0
    assert played["p1_share"] == pytest.approx(exact["p1_share"], abs=0.01)
    assert played["mean_moves"] == pytest.approx(exact["mean_moves"], rel=0.03)
    assert "exact" in shown("match", exact)


def test_a_match_whose_games_never_end_is_cut_short():
    found = run("match", COIN, "p1=idle", "p2=idle")
    assert found["games"] < 100 and (found["unfinished"], found["p1_share"]) == (1, 0.5)
    assert "did not end within 10,000 moves" in found["notes"][0]


def test_play_tells_each_move_and_the_position_after_it():
    told = run("play", *nim(), "p1=random", "p2=optimal", "seats=swap", "replay=2")
    assert (told["starter"], told["result"], told["compiled"]) == ("p2", "p2", False)
    assert [(x["sentence"], x["position"]) for x in told["events"][:2]] == [
        ("The start", "left 5"),
        ("optimal: 2", "left 3"),
    ]
    assert "left 0" in shown("play", told)


def test_play_names_only_the_attributes_that_a_move_changed():
    events = run("play", COIN, "p1=idle", "p2=bold")["events"]
    assert [each["position"] for each in events[:2]] == ["turn 0, scores [0, 0]", ""]
    assert "scores [0, 3]" in events[-1]["position"]


def test_solve_and_grade_agree_with_known_values():
    solved, answer = run("solve", COIN), run("solve", COIN, "against=idle")
    assert solved["first_player_win"] == pytest.approx(6 / 11) and solved["positions"] > 10 and solved["compiled"]
    assert answer["best_response"] == pytest.approx(1)
    optimal, idle = (run("grade", COIN, f"persona={name}", "pool.members=[bold]") for name in ("optimal", "idle"))
    assert (optimal["vs_optimal"], optimal["best_response"]) == pytest.approx((0.5, 0.5))
    assert 0.5 <= optimal["pool_win_share"] <= optimal["pool_ceiling"] + 1e-9
    assert (idle["vs_optimal"], idle["best_response"], idle["pool_win_share"]) == pytest.approx((0, 1, 0), abs=1e-6)
    assert "54.5455%" in shown("solve", solved) and "worst enemy" in shown("grade", idle)


@pytest.mark.parametrize("fitness", ["simulate", "exact"])
def test_evolved_weights_become_a_file_that_every_command_takes(fitness):
    game = [COIN, "game.target=6"]
    evolved = run(
        "evolve", *game, "generations=3", "population=30", f"fitness={fitness}", "pool.members=[bold]", "grade=true"
    )
    assert (evolved["genome"], list(evolved["genes"])) == ("weighted", ["weight_banked", "weight_at_risk"])
    assert evolved["exact_win_share"] == pytest.approx(evolved["win_share"], abs=0.01)
    assert evolved["grade"]["vs_optimal"] > 0.4
    (file,) = api.run("export", "out=champion.yaml")["files"]
    assert file["description"] == evolved["description"] == weights_text(evolved["genes"])

    against = run("compare", COIN, "players=[champion.yaml,bold]", "pool.members=[bold]")
    assert against["method"] == "exact" and against["settings"]["target"] == 6
    assert [each["win_share"] for each in against["players"]] == pytest.approx([evolved["exact_win_share"], 0.5])
    explained = run("explain", COIN, "persona=champion.yaml", "pool.members=[bold]", "points=3", "map_points=2")
    assert explained["win_share"] == pytest.approx(evolved["exact_win_share"])
    assert "CoinPig" in Path(api.run("report", f"runs={evolved['run_id']}")["path"]).read_text(encoding="utf-8")


def test_habits_add_up_to_what_a_bot_loses_against_optimal_play():
    graded = run("grade", COIN, "game.target=6", "persona=bold")
    (habit,) = graded["habits"]
    assert habit["text"].startswith("Chooses toss where bank is better, as at turn ")
    assert habit["cost"] == pytest.approx(0.5 - graded["vs_optimal"], rel=0.15)


def test_a_class_with_features_and_genes_evolves_either():
    evolved = run("evolve", COIN, "genome=evolved", "algorithm=grid", "fitness=exact", "pool.members=[idle,random]")
    assert list(evolved["genes"]) == ["hold"]
    assert run("explain", COIN, f"persona={evolved['champion']}")["genes"][0]["name"] == "hold"


def test_each_weight_has_a_range_that_suits_its_features_unit():
    genes = job_of(COIN, command="match").game.genes
    assert 300 < genes["weight_banked"][-1] / genes["weight_at_risk"][-1] < 3000


def test_weights_are_said_in_words():
    assert weights_text({"weight_lead": 0.5, "weight_risk": -2.0, "weight_age": 0.0}) == (
        "It makes the move with the highest expected value of 0.5 × lead − 2 × risk. "
        "It seeks lead; it avoids risk; it ignores age."
    )


def test_self_play_has_an_exact_exploitability():
    found = run("evolve", COIN, "pool=self", "genome=evolved", "population=6", "generations=4", "self_play.every=2")
    assert 0 <= found["exact_exploitability"] < 0.05


def test_optimal_is_a_usual_opponent_where_the_game_can_be_solved():
    two, three = (job_of(COIN, f"game.players={seats}", command="evolve").pool for seats in (2, 3))
    assert [[each.player.name for each in pool] for pool in (two, three)] == [
        ["bold", "idle", "optimal"],
        ["bold", "idle"],
    ]


def test_a_game_without_bots_gets_ready_made_ones_and_fewer_games_for_slow_ones():
    job = job_of(*nim(), command="match")
    assert [each.name for each in job.players] == ["mcts-100"] * 2
    assert job_of(*nim(), "p1=mcts", command="match").settings.games < job.settings.games
    assert set(run("tournament", *nim(), "games=4")["names"]) == {"mcts-10", "random"}
    assert run("tournament", *nim(), "method=exact")["names"] == ["optimal", "random"]


@pytest.mark.parametrize(
    ("space", "free", "winner"),
    [
        ("space.bonus.2=0..2", {"bonus.2"}, [0, 0, 0, 0]),
        ("space.bonus=[1,0..2]", {"bonus.1", "bonus.2"}, [1, 1, 0, 0]),
        ("space.bonus=[[0,2],[1,1],[2,0],[3,3]]", {"bonus"}, [1, 1]),
    ],
)
def test_balance_searches_tuples_and_its_winner_can_be_played(space, free, winner):
    found = quick(COIN, space, "search=grid", "players=optimal")
    assert found["winner"]["settings"].keys() == free
    played = run(*found["words"], "method=exact")
    assert played["settings"]["bonus"] == winner
    assert played["p1_share"] == pytest.approx(found["winner"]["metrics"]["first_share"]["value"])


def test_a_range_for_a_tuple_frees_each_item_and_a_list_pins_them_all():
    assert job_of(COIN, "space.bonus=0..1").space.free.grid_size == 2**4
    job = job_of(COIN, "space.bonus=[0,1]", "space.target=3..4")
    assert job.game_of((4,)).arguments() == {"target": 4, "players": 2, "bonus": (0, 1)}


def test_a_class_that_cannot_be_compiled_gets_one_note_with_its_line():
    game, _ = nim("self.left - move", "int(eval(f'{self.left} - {move}'))")
    found = run("match", game, "p1=random", "p2=random", "games=10")
    assert not found["compiled"] and len(found["notes"]) == 1 and "line 13" in found["notes"][0]


@pytest.mark.parametrize(
    ("command", "words", "message"),
    [
        ("match", ["p3=random"], r"seat 2 players\. Add game\.players=3"),
        ("match", ["p1=mcts-0"], "mcts takes 1 to"),
        ("match", ["p1=greedy"], "not a bot of CoinPig.*mcts-200"),
        ("match", ["p1=mcts", "method=exact"], "search of mcts.*method=simulate"),
        ("match", ["game.bonus=[3,0]"], "a bonus must be below the target"),
        ("match", ["game.bonus=[0.5,0]"], r"game.bonus\[0\]: 0.5 is not a whole number"),
        ("duel", ["game.players=3"], "duel is for two players"),
        ("solve", ["game.players=3"], "two"),
        ("compare", ["game.players=3", "players=[bold,idle]", "method=exact"], "for two players"),
        ("grade", [], "name a bot of CoinPig"),
        ("balance", ["space.bonus.5=0..1"], "counted from 1"),
    ],
)
def test_refusals_name_their_cause(command, words, message):
    with pytest.raises(UserError, match=message):
        job_of(COIN, *words, command=command)


def test_what_a_class_lacks_is_named():
    with pytest.raises(UserError, match="feature_"):
        job_of(*nim(), command="evolve")
    with pytest.raises(UserError, match="outcome"):
        job_of(*nim("def outcome", "def result"), command="match")
    with pytest.raises(UserError, match="games from their rules"):
        job_of(f"game={ROOT / 'examples/pig.py'}:Pig", command="solve")


def test_a_mistake_in_the_class_stops_a_search_and_is_no_impossible_setting():
    with pytest.raises(CodeError, match=r"nim\.py, line 13"):
        quick(*nim("self.left - move", "self.left - move + 0 // (self.stones - 7)"), "space.stones=5..8", "search=grid")


@pytest.mark.slow
def test_ray_plays_the_same_games():
    words = [COIN, "pool.members=[optimal,mcts-3,weighted]", "games=100", "seed=1", "track=false"]
    jobs = api.sweep("tournament", *words, "workers=0,1", "compile=true,false")["jobs"]
    assert len({str(each["matrix"]) for each in jobs}) == 1 and len(jobs) == 4


@pytest.mark.slow
def test_the_how_to_runs():
    small = {"evolve": [*SMALL, "games=100", "fresh_games=100"], "explain": ["points=3", "map_points=2", "games=100"]}
    small |= {"match": ["games=40"], "tournament": ["games=40"]}
    small["balance"] = ["games=20", "fresh_games=40", "finalists=2", "top=2", "effects=0", "challenge=false"]
    for command, *words in commands_of("add-a-game.md"):
        words += ["game.target=20"] if any("Pig" in each for each in words) else []
        words += small.get(command, []) + (["workers=0", "track=false"] if command in small else [])
        result = api.run(command, *words)
        assert command == "export" or result["compiled"], command


@pytest.mark.parametrize(
    ("slip", "words", "message"),
    [
        (("", ""), "game=slip.py", r"slip.py is Python, not YAML.*slip.py:MyClass"),
        (("", ""), "p1=slip.py", "slip.py is Python, not YAML"),
        (("yield ", ""), "game=slip.py:Pig", "`moves` has no `return` or `yield`"),
        (("target: int", "target"), "game=slip.py:Pig game.target=9", "write `target: int = 100` in a class with"),
    ],
)
def test_a_beginners_slip_is_named(slip, words, message):
    Path("slip.py").write_text((ROOT / "examples/pig_rules.py").read_text().replace(*slip))
    with pytest.raises(UserError, match=message):
        api.run("match", *words.split(), "compile=false", "games=2")
