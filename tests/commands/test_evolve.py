from pathlib import Path

import pytest

from evolve import api
from evolve.commands import load
from evolve.files.persona_file import read_player
from evolve.launch import prepare
from evolve.settings.compose import Launch
from tests.support import TINY, read_csv

SHORT = "rules.target=1000"


def evolve(*words):
    return api.run("evolve", *TINY, SHORT, "seed=1", "workers=0", "track=false", *words)


def exact(player, opponent):
    return api.run("match", SHORT, p1=player, p2=opponent, method="exact", seats="swap")["p1_share"]


def rows(result, name):
    return read_csv(Path(result["output_dir"], name))


def test_the_reported_result_is_from_fresh_games_that_match_can_repeat():
    result = evolve("pool.members=[{player:greedy,weight:3},random]", "holdout=[risky]", "grade=true")
    greedy, random, risky = result["opponents"]
    again = api.run(
        "match", SHORT, p1=result["champion"], p2="greedy", seats="swap", games=400, seed=greedy["match_seed"]
    )
    assert again["p1_share"] == greedy["win_share"]
    assert result["win_share"] == pytest.approx(0.75 * greedy["win_share"] + 0.25 * random["win_share"])
    assert result["exact_win_share"] == pytest.approx(result["grade"]["pool_win_share"])
    assert (
        result["holdout_exact_win_share"]
        == risky["exact_win_share"]
        == pytest.approx(exact(result["champion"], "risky"))
    )
    assert rows(result, "population.csv") == rows(
        evolve("pool.members=[{player:greedy,weight:3},random]"), "population.csv"
    )


@pytest.mark.parametrize(("objective", "combine"), [("mean", lambda shares: sum(shares) / 2), ("worst", min)])
def test_exact_fitness_is_the_objective(objective, combine):
    result = evolve("fitness=exact", f"objective={objective}")
    best = api.run("export", generation=2, out="best.yaml")["path"]
    assert float(rows(result, "generations.csv")[1]["fitness_best"]) == pytest.approx(
        combine([exact(best, "greedy"), exact(best, "random")])
    )


def test_past_leaders_join_the_league():
    result = evolve("fitness=exact", "league=true", "league_every=1", "league_size=1", "pool.members=[random]")
    second, third = (api.run("export", generation=generation)["path"] for generation in (2, 3))
    assert float(rows(result, "generations.csv")[2]["fitness_best"]) == pytest.approx(
        (exact(third, "random") + exact(third, second)) / 2
    )
    assert [each["name"] for each in result["opponents"]] == ["random"]


@pytest.mark.parametrize("genome", ["classic", "expert"])
def test_a_search_that_starts_from_a_champion_ends_no_worse(genome):
    first = evolve(f"genome={genome}", "fitness=exact")
    second = evolve(f"genome={genome}", "fitness=exact", "seed=2", "generations=2", f"start=[{first['champion']}]")
    assert second["exact_win_share"] >= first["exact_win_share"]
    assert read_player(Path(second["champion"])).persona.kind == {"classic": "custom"}.get(genome, genome)


def test_the_grid_draws_its_landscape_and_finds_its_best():
    result = evolve(
        "algorithm=grid", "fitness=exact", "genome.genes.threshold.grid=500", "genome.genes.lead_modifier.grid=1000"
    )
    points = rows(result, "population.csv")
    assert len(points) == 3 * 3 * 6
    assert result["exact_win_share"] == pytest.approx(max(float(row["fitness"]) for row in points))
    assert Path(result["output_dir"], "landscape.svg").exists()


def test_zilch_evolves_and_has_an_exact_share_unless_scores_fall_too_far():
    result, deep = evolve("rules=zilch"), evolve("rules=zilch", "rules.farkle_penalty=50000")
    assert result["exact_win_share"] == pytest.approx(result["win_share"], abs=0.06)
    assert deep["exact_win_share"] is None
    assert "farkle_penalty" in deep["notes"][0]


def test_a_finished_run_goes_on_for_more_generations():
    evolve("generations=2")
    longer, unbroken = api.run("evolve", resume="latest", generations=3, workers=0), evolve()
    assert Path(longer["champion"]).read_text() == Path(unbroken["champion"]).read_text()
    with pytest.raises(api.UserError, match="cannot change on resuming"):
        api.run("evolve", "rules.target=2000", resume="latest")


def test_an_export_says_where_it_came_from_and_notes_other_rules():
    result = evolve()
    api.run("export", run=result["run_id"][:8], out="mine.yaml")
    assert read_player(Path("mine.yaml")).origin["run_id"] == result["run_id"]
    assert api.run("play", SHORT, p1="mine.yaml")["notes"] == []
    assert "target 1000 (now 2000)" in api.run("play", "rules.target=2000", p1="mine.yaml")["notes"][0]
    for words, message in [("out=mine.yaml", "overwrite=true"), ("generation=9", "generations 1 to 3")]:
        with pytest.raises(api.UserError, match=message):
            api.run("export", words)


class StopAt(api.Watcher):
    def __init__(self, generation):
        self.start = f"generation {generation},"

    def progress(self, task, done, detail=""):
        if detail.startswith(self.start):
            raise KeyboardInterrupt


class Notes(api.Watcher):
    def __init__(self):
        self.heard = []

    def note(self, text):
        self.heard.append(text)


def test_each_command_says_what_it_lacks_of_a_stopped_sweep():
    with pytest.raises(KeyboardInterrupt):
        api.sweep("evolve", *TINY, SHORT, "seed=1,2", workers=0, track=False, watcher=StopAt(2))
    stopped, waiting = api.load().runs["output_dir"]
    with pytest.raises(api.UserError, match="Export one of its generations"):
        api.run("export", run=stopped)
    for words in ([], ["generation=1"]):
        with pytest.raises(api.UserError, match=r"is waiting and has no champion\. Finish it"):
            api.run("export", *words, run=waiting)

    first = api.run("evolve", resume=stopped)
    assert api.run("report", extra_seconds=0)["notes"] == ["The report leaves out what has not finished: 1 of 2 runs."]
    assert api.load().runs["strength"][0] == first["exact_win_share"]
    for times in (0, 1):
        sweep = api.run("evolve", resume="latest", watcher=(notes := Notes()))
        assert sum("had finished already" in each for each in notes.heard) == times

    assert f"need sweep={sweep['sweep_id'][:8]}" in api.run("export")["notes"][0]
    assert api.run("export", run=stopped)["notes"] == []
    with pytest.raises(api.UserError, match="need a folder"):
        api.run("export", sweep="latest", out="champion.yaml")


def test_a_sweep_that_is_extended_and_then_stopped_ends_with_equal_jobs():
    api.sweep("evolve", *TINY, SHORT, "seed=1,2", "stop.plateau=50", workers=0, track=False)
    with pytest.raises(KeyboardInterrupt):
        api.run("evolve", resume="latest", generations=5, watcher=StopAt(4))
    assert ["earlier champion" in note for note in api.run("export", sweep="latest")["notes"]] == [True, True]
    sweep = api.run("evolve", resume="latest")
    assert [job["generations"] for job in sweep["jobs"]] == [5, 5]
    assert "generations: 5" in Path(sweep["jobs"][1]["output_dir"], "config.yaml").read_text()
    assert "track=false generations=5</pre>" in Path(sweep["report"]).read_text(encoding="utf-8")
    with pytest.raises(api.UserError, match="has 5 already"):
        api.run("evolve", resume="latest", generations=2)


def test_a_timed_stop_names_the_generations_that_repeat_it():
    timed = evolve("stop.seconds=0")
    assert "generations=1 seed=1 repeats" in timed["notes"][0]
    assert Path(timed["champion"]).read_text() == Path(evolve("generations=1")["champion"]).read_text()
    assert api.run("evolve", resume=timed["output_dir"], generations=2)["generations"] == 2


@pytest.mark.parametrize(
    ("words", "name"), [([], "ga"), (["genome=expert"], "cma"), (["algorithm=ga", "genome=expert"], "ga")]
)
def test_each_genome_has_its_own_default_algorithm(words, name):
    assert prepare(load("evolve"), Launch("evolve", words)).jobs[0].job.algorithm.name == name
