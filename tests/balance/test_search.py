import json
import shlex
import shutil
from pathlib import Path

import pytest

from evolve import api
from evolve.balance import saving
from evolve.balance.goals import Metric
from evolve.balance.problem import RulesProblem
from evolve.balance.result import Combination
from evolve.balance.verdict import verdict
from evolve.commands import load
from evolve.games.card_files import duel_settings
from evolve.matches.tally import Estimate
from evolve.runs.journal import Journal
from evolve.runtime import store
from evolve.runtime.workers import Workers
from evolve.settings.rules import read_rules
from tests.balance.support import QUICK, StopAt, job_of, quick, write
from tests.support import ROOT, farkle_json, read_csv

SAMPLES = ROOT / "tests" / "samples" / "v1"
MINE = ["game=gamma", "search=mine", "search.stay=2", "population=8"]


@pytest.fixture(autouse=True)
def without_pictures(monkeypatch):
    """Drawing takes seconds. The test of the real command looks at the plots."""
    monkeypatch.setattr(saving, "draw", lambda *_: [])


def outcome(result):
    return [entry | {"file": None} for entry in result["top"]], result["winner"], Path(result["best"]).read_text()


def play(result, *more):
    _, command, *words = shlex.split(result["command"])
    return api.run(command, *words, "workers=0", "seed=5", *more)


@pytest.mark.slow
def test_the_real_command_on_ray_with_mlflow():
    words = ["search=grid", "space=none", "space.hand=[2,11]", "space.life=15..25..5", "effects=3", "csv=semicolon"]
    alone = quick(*words)
    result = farkle_json("balance", *QUICK[2:-1], *words, "workers=2")
    assert outcome(result)[:2] == outcome(alone)[:2]
    assert (result["measured"], result["skipped"]) == (3, 3)
    assert [entry["score"] for entry in result["top"]] == sorted(
        (each["score"] for each in result["top"]), reverse=True
    )
    assert all(Path(path).read_bytes().startswith(b"\x89PNG") for path in result["plots"]) and result["plots"]
    folder = Path(result["output_dir"])
    effects = [row for row in read_csv(folder / "effects.csv", ";") if row["metric"] == "rounds_mean"]
    means = [float(row["value"].replace(",", ".")) for row in effects if row["setting"] == "life"]
    assert len(means) == 3 and means == sorted(means)
    assert [int(row["life"]) for row in read_csv(folder / "top.csv", ";")] == [
        entry["settings"]["life"] for entry in result["top"]
    ]

    client = store.connect(json.loads((folder / "run.json").read_text())["mlflow"]["uri"])
    logged = client.get_run(result["run_id"])
    assert logged.info.status == "FINISHED"
    assert logged.data.metrics["first_share"] == result["winner"]["metrics"]["first_share"]["value"]
    assert {"best.yaml", "top.csv", "effects.png"} <= {each.path for each in client.list_artifacts(result["run_id"])}

    assert not result["balanced"]
    assert "first_share is " in result["verdict"] and "should be 50% ± 1%" in result["verdict"]


def test_evolution_mends_gamma_and_duel_agrees():
    result = quick("game=gamma", "budget.rounds=12", "population=24", "games=300", "fresh_games=4000")
    fresh, metric = play(result, "games=4000"), result["winner"]["metrics"]["first_share"]
    assert abs(fresh["white_share"] - 0.5) < 0.05 and 9 <= fresh["rounds"]["median"] <= 11
    assert fresh["white_share_low"] < metric["high"] and metric["low"] < fresh["white_share_high"]
    assert result["winner"]["settings"] == result["top"][0]["settings"]
    assert result["winner"]["metrics"] != result["top"][0]["metrics"]


HILL = """
class Hill:
    bots = ["plain"]

    def __init__(self, one=90, two=90):
        self.edge = (abs(one - 30) + abs(two - 60)) / 300

    def play(self, first, second, random):
        return {"result": "first_wins" if random.random() < 0.5 + self.edge else "second_wins", "rounds": 3}
"""


@pytest.mark.parametrize("search", ["ga", "cma", "random"])
def test_any_algorithm_nears_the_fair_rules_and_resumes(search):
    words = [f"game={write('hill.py', HILL)}:Hill", "space.one=0..99", "space.two=0..99", f"search={search}"]
    words += ["search.rounds=8", "population=12", "games=200"]
    whole = quick(*words, "outputs=whole")
    found = whole["winner"]["settings"]
    assert (whole["search"], whole["search_rounds"]) == (search, 8)
    assert abs(found["one"] - 30) + abs(found["two"] - 60) <= 15
    with pytest.raises(KeyboardInterrupt):
        quick(*words, watcher=StopAt("round 3"))
    assert outcome(api.run("balance", "resume=latest", "trust_code=true", "workers=0")) == outcome(whole)


def test_ga_is_another_name_for_evolve():
    ga, evolve = (quick(f"search={name}", "population=6", "budget.rounds=2") for name in ("ga", "evolve"))
    assert outcome(ga)[:2] == outcome(evolve)[:2]


@pytest.mark.parametrize(
    ("words", "rounds"),
    [("search=cma", 60), ("search=random budget.rounds=3", 3), ("search=mine", 10**6), ("budget.seconds=5", 10**6)],
)
def test_a_search_takes_its_usual_rounds_only_without_a_budget(words, rounds):
    assert job_of(*words.split()).rounds == rounds


def test_a_search_for_several_objectives_is_refused():
    write("conf/search/front.yaml", "defaults: [/algorithm/nsga2@_here_]")
    with pytest.raises(api.UserError, match="balance has one score"):
        job_of("search=front", config_dir=Path("conf"))


def test_the_miner_alternates_and_measures_its_leader_again():
    result = quick(*MINE, "budget.rounds=6")
    free, leader = job_of(*MINE).space.free, None
    for entry in Journal(Path(result["output_dir"])).entries():
        candidates = [genes for genes, _, _ in entry["population"]]
        columns = zip(free.genes, zip(*candidates, strict=True), strict=True)
        varied = {gene.name.startswith("deck.") for gene, values in columns if len(set(values)) > 1}
        assert varied == {entry["generation"] in (3, 4)}
        assert leader is None or leader in candidates
        leader = candidates[0]
    assert duel_settings(result["best"]).deck.cards[0].attack == result["winner"]["settings"]["deck.Rat.attack"]


def test_a_stopped_miner_resumes_where_it_was():
    write("space.yaml", "extends: everything\nlife: 20..30")
    words = [*MINE, "space=space.yaml", "search.restart=4"]
    whole = quick(*words, "budget.rounds=5", "outputs=whole")
    with pytest.raises(KeyboardInterrupt):
        quick(*words, watcher=StopAt("round 3"))
    Path("space.yaml").unlink()
    assert duel_settings(next(Path("outputs").rglob("leader.yaml"))).variant == "gamma"
    assert api.run("balance", "resume=latest", "workers=0", "budget.seconds=0")["search_rounds"] == 3
    resumed = api.run("balance", "resume=latest", "workers=0", "budget.seconds=null", "budget.rounds=5")
    assert outcome(resumed) == outcome(whole)
    assert "after round 4" in Path(resumed["output_dir"], "leader-4.yaml").read_text()
    for name in ("population.csv", "top.csv"):
        assert Path(resumed["output_dir"], name).read_bytes() == Path(whole["output_dir"], name).read_bytes()


def test_the_command_in_the_winners_file_finds_it_again():
    first = quick("game=beta", "population=6", "budget.seconds=0")
    assert Path(first["best"]).read_text().startswith(f"# Rank 1 of: {first['found_by']}\n")
    _, command, *words = shlex.split(first["found_by"])
    assert outcome(api.run(command, *words, "workers=0", "track=false")) == outcome(first)


def test_the_commands_of_a_sweeps_job_are_its_own():
    words = ["game=farkle", "rules.target=500", "search=grid", "space.head_start=[0,50]", "players=custom", *QUICK]
    _, second = api.sweep("balance", *words, "custom.threshold=300,400")["jobs"]
    for command in (second["command"], second["found_by"]):
        assert [each for each in shlex.split(command) if "custom." in each] == ["custom.threshold=400"]


def test_every_change_is_shown_and_a_longer_search_is_offered():
    result = quick("game=gamma", "space=none", "space.deck_size=20", "space.deck.Rat.attack=[2,3]", "budget.rounds=1")
    lines = [each for each in load("balance").lines(result) if isinstance(each, str)]
    assert f"Changed: Rat.attack 1 → {result['winner']['settings']['deck.Rat.attack']}, deck_size 10 → 20" in lines
    (offer,) = (each for each in lines if each.startswith("Search longer"))
    assert api.run(*shlex.split(offer.splitlines()[1])[1:], "workers=0")["search_rounds"] == 2


def measured_at(share, margin):
    goal = Metric("first_share", "first_share", "mean", True, ideal=0.5, tolerance=0.01)
    metrics = {goal.name: goal.reading(Estimate(share, share - margin, share + margin))}
    return Combination(settings={}, score=0, metrics=metrics, off=[], degenerate=None, change=0, games=0)


def test_the_verdict_says_where_it_disagrees_with_the_top():
    met, off = measured_at(0.505, 0.001), measured_at(0.515, 0.001)
    assert verdict(met, met, []) == ["Balanced: every goal is met."]
    assert verdict(met, off, [])[0].startswith("Balanced as measured, but not surely")
    assert "first_share was 51.5% (51.4–51.6%) and so off" in verdict(met, off, [])[1]
    assert "first_share was 50.5% (50.4–50.6%) and so met" in verdict(off, met, [])[2]
    assert "ranked" not in " ".join(verdict(off, off, []))


@pytest.mark.parametrize(("share", "opening"), [(0.5, "Balanced"), (0.52, "Not balanced")])
def test_a_verdict_on_few_games_is_not_stated_as_sure(share, opening):
    entry = measured_at(share, 0.05)
    assert verdict(entry, entry, [])[0].startswith(f"{opening} as measured, but not surely")


def test_settings_that_move_a_metric_alike_are_named_together():
    code = """
class Twins:
    bots = ["plain"]

    def __init__(self, one=0, two=0, idle=0):
        self.edge = 0.1 * (1 + one + two)

    def play(self, first, second, random):
        return {"result": "first_wins" if random.random() < 0.5 + self.edge else "second_wins", "rounds": 3}
"""
    space = [f"space.{name}=[0,2]" for name in ("one", "two", "idle")]
    result = quick(f"game={write('twins.py', code)}:Twins", "search=grid", *space, "games=400", "effects=2")
    assert "\none or two moves first_share most." in result["verdict"]


def test_a_head_start_for_the_first_player_balances_farkle():
    result = quick("game=farkle", "rules.target=3000", "search=grid")
    assert result["balanced"] and result["winner"]["settings"]["head_start"] < 0


def test_bots_are_searched_and_slow_bots_play_only_promising_rules():
    words = ["search=grid", "space=none", "game=beta", "ideal=fair", "ideal.also_fair=[stronk]", "screen=10"]
    result = quick(*words, "space.black=[idiot,normie]", "games=400", "fresh_games=100")
    rows = {row["black"]: row for row in read_csv(Path(result["output_dir"], "population.csv"))}
    assert (rows["idiot"]["games"], rows["idiot"]["first_share_stronk"]) == ("400", "")
    assert rows["normie"]["games"] == "440"
    assert all("first_share_stronk" in entry["metrics"] for entry in result["top"])
    assert "black=idiot" in quick("space=none", "space.black=idiot")["command"]


def test_farkles_exact_metrics_are_those_of_match():
    write("people/bold.yaml", "kind: custom\nthreshold: 600\nlead_modifier: 200\nrisk_dice: 1")
    write("people/ideal.yaml", "first_share: 0.5\nskill: {strong: max-score, weak: bold.yaml, at_least: 0.5}")
    words = ["game=farkle", "rules.target=1500", "search=grid", "players=people/bold.yaml", "ideal=people/ideal.yaml"]
    space = ["space.head_start=[25,100,1500]", "space.ending=[immediate,final_round]", "space.triple_ones=300"]
    result = quick(*words, *space, "fresh_games=20000")
    metrics, exact = result["winner"]["metrics"], play(result, "method=exact")
    assert result["skipped"] == 2 and exact["rules"]["triple_ones"] == 300
    assert metrics["first_share"]["exact"] and metrics["first_share"]["value"] == pytest.approx(exact["p1_share"])
    skill = play(result, "method=exact", "p1=max-score", "seats=swap")["p1_share"]
    assert metrics["skill_max-score_over_bold"]["value"] == pytest.approx(skill)

    pinned = [f"space.{name}={value}" for name, value in result["winner"]["settings"].items()]
    sampled = quick(*words, *pinned, "exact=false", "fresh_games=20000")["winner"]["metrics"]
    for name in ("first_share", "second_wins", "rounds_mean", "farkles", "skill_max-score_over_bold"):
        assert abs(sampled[name]["value"] - metrics[name]["value"]) < sampled[name]["high"] - sampled[name]["low"]


def test_optimal_players_agree_with_the_solver_on_the_head_start():
    words = ["rules=basic", "rules.target=2000"]
    result = quick("game=farkle", "players=optimal", "search=grid", "space.head_start=0..300..50", *words)
    best, shares = result["winner"]["settings"]["head_start"], {}
    for start in (best - 50, best, best + 50):
        shares[start] = api.run("solve", *words, f"rules.head_start={start}")["first_player_win"]
    assert min(shares, key=lambda start: abs(shares[start] - 0.5)) == best
    assert result["winner"]["metrics"]["first_share"]["value"] == pytest.approx(shares[best])


def test_farkle_is_simulated_where_no_exact_method_covers_the_rules():
    result = quick("game=farkle", "rules=zilch", "players=greedy", "search=grid", "space.head_start=[0,100]")
    assert not result["winner"]["metrics"]["first_share"]["exact"]


def test_version_1_files_still_open():
    shutil.copytree(SAMPLES / "miner", "miner")
    before = Path("miner/history.jsonl").read_text().splitlines()
    result = api.run("balance", "resume=miner", "workers=0", "budget.rounds=4")
    entries = list(Journal(Path("miner")).entries())
    assert result["search_rounds"] == 4 and entries[:3] == [json.loads(line) for line in before]
    assert entries[2]["population"][0][0] in [genes for genes, _, _ in entries[3]["population"]]

    settings = duel_settings(SAMPLES / "balanced-duel.yaml")
    assert (settings.variant, settings.lead, len(settings.deck.cards)) == ("gamma", "alternate", 6)
    assert read_rules(SAMPLES / "balanced-farkle.yaml").head_start == 200


def test_a_slow_bot_is_not_kept_from_fair_rules_by_the_noise_of_few_games():
    words = ["game=beta-balanced", "search=grid", "space=none", "space.round_limit=100..139", "ideal=fair"]
    result = quick(*words, "ideal.also_fair=[stronk]", "games=20", "fresh_games=20", "screen=1", "seed=2")
    rows = read_csv(Path(result["output_dir"], "population.csv"))
    assert all(abs(float(row["first_share"]) - 0.5) > 0.01 and row["first_share_stronk"] for row in rows)


def test_simulated_rules_are_raced_although_the_start_is_exact():
    words = ["game=farkle", "rules.target=1000", "players=greedy", "search=grid", "space.farkle_penalty=[0,500]"]
    problem = RulesProblem(job_of(*words, "space.head_start=0"), Workers())
    assert (problem.is_noisy([(0,)]), problem.is_noisy([(0,), (500,)])) == (False, True)


def test_rows_state_a_pinned_card_and_a_repeated_candidate_counts_once():
    result = quick("space=none", "space.deck.Rat.attack=5", "space.life=[19,20]", "budget.rounds=2", "population=8")
    rows = read_csv(Path(result["output_dir"], "population.csv"))
    assert result["measured"] == len({(row["generation"], row["life"]) for row in rows}) < len(rows)
    assert all("Rat 5/1" in row["deck"] for row in rows)


def test_a_card_named_like_a_class_needs_no_trust_to_resume():
    write("deck.yaml", "cards:\n- {name: 'Elf:Archer', attack: 2, health: 2, cost: 1}")
    quick("deck=deck.yaml", "population=6", "budget.rounds=1")
    assert api.run("balance", "resume=latest", "workers=0", "budget.rounds=2")["search_rounds"] == 2
