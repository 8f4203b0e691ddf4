"""`evolve genome=dice`, against every set that an inventory allows and against the commands that take its champion."""

import itertools
import json
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest

from engine.farkle.die import ORDINARY
from engine.farkle.personas.answer import Answer, Opponent, answer_shares
from evolve import api
from evolve.cli.main import dispatch
from evolve.evolution.dice import search
from evolve.evolution.dice.estimate import clock, estimated_share
from evolve.evolution.dice.sets import SetSpace
from evolve.files.catalogue import Catalogue
from evolve.files.dice_lists import as_set
from evolve.files.inventory import read_inventory
from evolve.files.names import set_words
from evolve.files.persona_file import read_player
from tests.support import PERSONAS, read_csv, setup

GAME = "rules=kcd rules.target=1000"
SHIPPED, GREEDY = Catalogue(), (Opponent(PERSONAS["greedy"]),)
NOT_ALL = "algorithm.all_up_to=0 population=4 algorithm.varied=1 genome.shortlist=4 genome.leaders=2"


def run(line, **more):
    command, *words = shlex.split(line)
    words += ["pool.members=[greedy]"] * (command == "evolve" and "pool.members" not in line)
    words += ["workers=0", "track=false", "seed=1"] * (command in ("evolve", "match"))
    return api.run(command, *GAME.split(), *words, **more)


def every_set(written):
    at_hand = [*Counter(read_inventory(written, SHIPPED)).elements(), *[ORDINARY] * 6]
    return list(dict.fromkeys(itertools.combinations(at_hand, 6)))


def test_one_of_each_die_makes_over_a_million_sets():
    assert SetSpace.of(dict.fromkeys(SHIPPED.dice, 1), 6).grid_size == 1_049_392


def test_the_grid_has_each_set_once_and_dice_with_equal_chances_are_one_kind():
    space = SetSpace.of(read_inventory("2 lucky, 7 odd, ci, fer, hugo", SHIPPED), 6)
    sets = [space.decode(space.grid_point(number)) for number in range(space.grid_size)]
    expected = [sorted(die.id for die in dice) for dice in every_set("2 lucky, 7 odd, 2 ci")]
    assert sorted(sorted(die.replace("fer", "ci") for die in each) for each in sets) == sorted(expected)
    assert all(each.count("ci") < 2 for each in sets)


@pytest.mark.parametrize(
    ("inventory", "target"),
    [
        ("3 lousy-gambler, 2 unbalanced, 3 unlucky", 800),
        ("4 tengri, 1 wagoner, 4 lucky", 800),
        ("3 misfortune, 3 sad-greaser, 2 trinity", 800),
    ],
)
def test_a_search_that_may_not_try_every_set_finds_the_best_of_them(inventory, target):
    rules, sets = setup("kcd", target=target).rules, every_set(inventory)
    shares = {dice: answer_shares(Answer(opponents=GREEDY, dice=as_set(dice)), rules)[0] for dice in sets}
    best = max(shares, key=shares.get)
    found = run(f"evolve \"inventory='{inventory}'\" rules.target={target} {NOT_ALL}")
    assert found["sets_screened"] < found["sets_possible"] == len(sets)
    assert sorted(found["dice"]) == sorted(die.id for die in best)
    assert found["win_share"] == pytest.approx(shares[best], abs=1e-9)
    at_first = api.load().population.query("generation == 1").filter(like="die_")
    assert found["dice"] not in at_first.to_numpy().tolist()  # so it was found by searching


def test_a_set_that_the_estimate_ranks_just_too_low_still_gets_its_place():
    inventory = {"pie": 2, "favourable": 2, "tengri": 2, "monk": 2}
    sets = run("evolve", inventory=inventory)["sets"]
    assert {"favourable": 2, "monk": 2, "tengri": 2} in [Counter(each["dice"]) for each in sets]


def test_a_start_may_hold_dice_that_others_of_their_kind_stand_for():
    Path("mine.yaml").write_text("kind: fixed\nthreshold: 300\nrisk_dice: 2\ndice: 5 hugo, lucky")
    assert run("evolve start=[mine.yaml]", inventory="5 hugo, lucky")["dice"] == ["lucky", *["ordinary"] * 5]


@pytest.mark.parametrize("changes", [{}, {"ending": "equal_turns", "opening": 500, "hot_dice": "must_throw"}])
def test_the_estimate_is_near_the_exact_share(changes):
    rules = setup("kcd", target=2000, **changes).rules
    prizes = clock(Answer(opponents=GREEDY), rules).tolist()
    for dice in (as_set([SHIPPED.find(name)] * 6) for name in ("misfortune", "ordinary", "lucky", "weighted")):
        (exact,) = answer_shares(Answer(opponents=GREEDY, dice=dice), rules)
        assert estimated_share(rules, dice, prizes) == pytest.approx(exact, abs=0.04)


def test_the_ten_best_sets_and_the_champion_in_other_commands():
    Path("bag.txt").write_text("Lucky die x3\nODD: 2\n")
    found = run("evolve inventory=bag.txt p2_dice={pie:6} genome.leaders=12")
    assert (found["sets_possible"], found["sets_measured"], len(found["sets"])) == (12, 12, 10)
    assert found["sentences"][0] == "All 12 different sets were worked out exactly."
    shares = [each["win_share"] for each in found["sets"]]
    assert shares == sorted(shares, reverse=True)
    last, champion = found["sets"][-1], found["champion"]
    solved = run(f"solve against=greedy p1_dice=[{','.join(last['dice'])}] p2_dice={{pie:6}}")
    assert (last["win_share"], last["mean_turn"]) == pytest.approx((solved["best_response"], solved["best_mean_turn"]))
    assert [die.id for die in read_player(Path(champion)).persona.dice] == found["dice"]
    match = f"match p1={champion} p2=greedy p2_dice={{pie:6}} seats=swap"
    assert run(f"{match} method=exact")["p1_share"] == pytest.approx(found["win_share"], abs=1e-9)
    assert run(f"{match} games=40000")["p1_share"] == pytest.approx(found["win_share"], abs=0.01)
    advice = run("advise dice=[1,5,2,3,3,6]", persona=champion)
    assert advice["p1_dice"] == found["dice"]
    assert run("card", persona=champion)["kind"] == "answer"
    rows = read_csv(Path(found["output_dir"]) / "sets.csv")
    assert (len(rows), rows[0]["dice"], rows[0]["p2_dice"]) == (12, set_words(found["dice"]), "6 pie")


def test_a_farkle_chance_is_that_of_the_whole_set():
    (only,) = run("evolve inventory=[hugo]")["sets"]
    assert (only["farkle_chance"], only["mean_turn"]) == pytest.approx((1440 / 6**6, 564.437620))


def test_against_several_opponents_one_way_to_play_meets_them_all():
    found = run("evolve inventory={lucky:2} pool.members=[{player:cautious,weight:3},risky] holdout=[greedy]")
    shares = [
        run(f"match p1={found['champion']} p2={name} seats=swap method=exact")["p1_share"]
        for name in ("cautious", "risky", "greedy")
    ]
    assert [each["exact_win_share"] for each in found["opponents"]] == pytest.approx(shares, abs=1e-9)
    assert found["win_share"] == pytest.approx(0.75 * shares[0] + 0.25 * shares[1], abs=1e-9)
    best_answer = run("solve against=risky p1_dice={lucky:2,ordinary:4}")["best_response"]
    assert best_answer - 0.01 < shares[1] < best_answer - 1e-6


def test_it_says_when_the_best_mean_turn_is_not_the_best_set(capsys):
    # Sixes score much and seldom, which a short game has no use for.
    Path("bag.yaml").write_text("sixes: {weights: [0, 1, 1, 1, 0, 5], count: 6}\nodd: 6")
    words = f"evolve inventory=bag.yaml {GAME} rules.target=500 pool.members=[greedy] track=false genome.leaders=2"
    assert dispatch(words.split()) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "The best set found is 6 odd" in text  # two leaders are not all the sets
    assert "The best mean turn is not the best set. The set of 6 sixes has a mean turn of" in text


def test_dice_that_never_farkle_have_no_mean_turn():
    Path("bag.yaml").write_text("ones: {weights: [1, 0, 0, 0, 0, 0], count: 6}")
    found = run("evolve inventory=bag.yaml")
    assert (found["mean_turn"], found["farkle_chance"]) == (None, 0)
    json.dumps(found, allow_nan=False)


def test_an_interrupted_run_resumes_without_its_inventory_and_repeats_no_exact_work(monkeypatch):
    class Interrupting(api.Watcher):
        def progress(self, task, done, *more):
            if "exactly" in task and done:
                raise KeyboardInterrupt

    Path("bag.yaml").write_text("lucky: 2\nodd: 2\ngrimy: 2")
    line = "evolve inventory=bag.yaml algorithm.all_up_to=0 population=6 genome.leaders=5"
    whole = run(line, outputs="other")
    monkeypatch.setattr(search, "cores", lambda: 2)
    with pytest.raises(KeyboardInterrupt):
        run(line, watcher=Interrupting())
    Path("bag.yaml").unlink()
    solved = []
    monkeypatch.setattr(search, "answer_shares", lambda *given: solved.append(1) or answer_shares(*given))
    resumed = api.run("evolve", resume="latest")
    assert (resumed["sets"], resumed["generations"]) == (whole["sets"], whole["generations"])
    assert len(solved) == whole["sets_measured"] - 2


def test_a_sweep_is_loaded_exported_and_reported():
    words = "inventory={lucky:2,odd:1} rules=kcd rules.target=500,1000 pool.members=[greedy] track=false workers=0"
    jobs = api.sweep("evolve", *words.split())["jobs"]
    loaded, best = api.load(), [set_words(each["dice"]) for each in jobs]
    assert loaded.runs["dice"].tolist() == loaded.sets.query("rank == 1")["dice"].tolist() == best
    assert len(loaded.sets) == len(loaded.population) == 12
    assert [each["dice"] for each in api.run("export", sweep="latest")["files"]] == [each["dice"] for each in jobs]
    page = Path(api.run("report")["path"]).read_text(encoding="utf-8")
    assert f"The best set is {best[0]} at every target score" in page
    assert f"{jobs[1]['win_share']:.3%}" in page
    assert "fresh games" not in page


@pytest.mark.slow
def test_a_search_on_ray_is_whole_in_mlflow():
    line = "evolve inventory={lucky:2,odd:1} genome.leaders=3"
    found = run(line, workers=2, track=True)
    assert found["sets"] == run(line, outputs="other")["sets"]
    shutil.rmtree(found["output_dir"])
    loaded = api.load(found["run_id"])
    assert loaded.sets["win_share"].tolist() == [each["win_share"] for each in found["sets"]]
    match = f"match p1=runs:/{found['run_id']}/champion.yaml p2=greedy seats=swap method=exact"
    assert run(match)["p1_share"] == pytest.approx(found["win_share"])


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("inventory=gone.yaml", "there is no file .*gone.yaml"),
        ("inventory=[lucky] genome=classic", "inventory= is for genome=dice"),
        ("genome=dice p1_dice={odd:6}", "does not go with p1_dice"),
        ("genome=dice objective=worst", "does not go with this objective"),
        ("genome=dice rules.players=3", "two players"),
        ("genome=dice rules.target=20000", "the limit is .* with dice that give 63 hands"),
        ("algorithm=swap", "it needs genome=dice"),
    ],
)
def test_what_cannot_be_searched_is_refused(words, problem):
    with pytest.raises(api.UserError, match=problem):
        run(f"evolve {words}")
    assert not Path("outputs").exists()
