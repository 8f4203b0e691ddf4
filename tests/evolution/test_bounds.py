import json
from pathlib import Path

import pytest

from evolve import api
from evolve.commands import load
from tests.support import TINY, read_csv

SMALL = [*TINY, "rules.target=1000", "seed=1", "workers=0", "track=false"]
BOXED = [*SMALL, "genome.genes.threshold.high=200", "genome.genes.risk_dice.high=2"]


@pytest.mark.parametrize("rules", ["default", "zilch"])
def test_a_bound_that_binds_is_named_with_its_setting_and_widening_passes_it(rules):
    words = [f"rules={rules}", "rules.min_bank=0", *BOXED]
    boxed, wide = api.run("evolve", *words), api.run("evolve", *words, widen=True)
    assert boxed["at_bounds"][0] == "threshold"
    assert any("genome.genes.threshold.high=600" in str(part) for part in load("evolve").lines(boxed))
    assert not [note for note in boxed["notes"] if "bound" in note]
    assert json.loads(Path(boxed["output_dir"], "run.json").read_text())["metrics"]["at_bounds/threshold.high"] > 0.001
    assert wide["genes"]["threshold"] > 200
    assert wide["at_bounds"] == []
    share = "exact_win_share" if rules == "default" else "win_share"
    assert wide[share] > boxed[share] + 0.01


def test_a_search_passes_the_shipped_bounds_by_default_and_stops_at_those_that_were_given():
    words = [*SMALL, "rules=playmonster", "rules.target=5000", "pool.members=[greedy]"]
    wide, boxed = api.run("evolve", *words), api.run("evolve", *words, widen=False)
    assert wide["genes"]["threshold"] > 1000 >= boxed["genes"]["threshold"]
    assert wide["exact_win_share"] > boxed["exact_win_share"] + 0.01

    Path("own/experiment").mkdir(parents=True)
    Path("own/experiment/box.yaml").write_text("# @package _global_\ngenome: {genes: {threshold: {high: 1000}}}")
    for given in ("genome.genes.threshold.high=1000", "genome.genes.threshold={high:1000}", "+experiment=box"):
        firm = api.run("evolve", *words, given, config_dir=Path("own"))
        assert (firm["genes"]["threshold"] <= 1000, "threshold" in firm["at_bounds"]) == (True, True)
    assert api.run("evolve", resume=firm["output_dir"], generations=4)["genes"]["threshold"] <= 1000

    further = api.run("evolve", *words, start=[wide["champion"]])
    assert further["genes"]["threshold"] > 1000


@pytest.mark.parametrize(
    "genes",
    [
        {"threshold": (900, 1000), "lead_modifier": (0, 0), "risk_dice": (6, 6)},  # it always banks, so all is flat
        {"threshold": (100, 100), "lead_modifier": (0, 0), "risk_dice": (0, 6)},  # fixed genes, and natural ends
    ],
)
def test_flat_genes_fixed_genes_and_natural_ends_are_no_alarm(genes):
    words = [
        f"genome.genes.{name}.{side}={end}"
        for name in genes
        for side, end in zip(("low", "high"), genes[name], strict=True)
    ]
    plain, wide = api.run("evolve", *SMALL, *words), api.run("evolve", *SMALL, *words, widen=True)
    assert plain["at_bounds"] == wide["widened"] == []
    assert wide["genes"] == plain["genes"]


def test_an_interrupted_widening_resumes_and_ends_as_an_unbroken_one():
    class Scans(api.Watcher):
        def __init__(self, most):
            self.left = most

        def progress(self, task, done, detail=""):
            self.left -= task == "Searching past the bounds"
            if not self.left:
                raise KeyboardInterrupt

    whole = api.run("evolve", *BOXED, widen=True)
    with pytest.raises(KeyboardInterrupt):
        api.run("evolve", *BOXED, widen=True, outputs="broken", watcher=Scans(4))
    (checkpoint,) = Path("broken").glob("evolve/*/widening/*/checkpoint.json")
    assert json.loads(checkpoint.read_text())["generations"] == 4
    resumed = api.run("evolve", resume="latest", outputs="broken")
    assert resumed["genes"] == whole["genes"]
    assert read_csv(f"{resumed['output_dir']}/widening.csv") == read_csv(f"{whole['output_dir']}/widening.csv")


@pytest.mark.full
@pytest.mark.parametrize("seed", range(1, 6))
def test_widening_finds_the_top_past_the_valley_and_loses_nothing_elsewhere(seed):
    def evolve(rules, widen):
        return api.run("evolve", f"rules={rules}", "rules.target=5000", seed=seed, widen=widen, workers=0, track=False)

    assert evolve("playmonster", None)["exact_win_share"] >= 0.59
    plain, wide = evolve("default", False), evolve("default", True)
    print(seed, plain["exact_win_share"], wide["exact_win_share"])
    assert wide["exact_win_share"] >= plain["exact_win_share"]
    assert plain["at_bounds"] == []


def test_a_scan_at_mixed_tables_starts_on_fewer_games_and_ends_on_as_many():
    def first_scan(seating):
        words = [*BOXED, "rules.players=3", "pool.members=[greedy,cautious]", f"pool.seating={seating}", "racing=3"]
        result = api.run("evolve", *words, widen=True)
        assert result["genes"]["threshold"] > 200
        journals = sorted(Path(result["output_dir"]).glob("widening/*/history.jsonl"), key=lambda x: x.stat().st_mtime)
        return [games for _, _, games in json.loads(journals[0].read_text().splitlines()[0])["population"]]

    mixed, copies = first_scan("mixed"), first_scan("copies")
    assert (max(mixed), 4 * min(mixed)) == pytest.approx((max(copies), min(copies)), rel=0.01)
