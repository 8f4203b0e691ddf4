from pathlib import Path

import pytest
import yaml

from evolve import api
from evolve.settings.shipped import options
from tests.support import ROOT, TINY, read_csv

SMALL = ["rules.target=1000", "pool.members=[greedy]", "workers=0", "track=false"]


def _exact(persona):
    return api.run("match", SMALL[0], p1=persona, p2="greedy", method="exact", seats="swap")["p1_share"]


def _custom(**changes):
    return {"kind": "custom", "threshold": 437, "lead_modifier": 213, "risk_dice": 2, "lead_divisor": 700} | changes


def test_profiles_flat_ranges_the_map_and_the_rounding_agree_with_exact_matches():
    result = api.run("explain", *SMALL, persona=_custom(), points=11, map_points=3)
    for row in result["profiles"][::7]:
        assert row["win_share"] == pytest.approx(_exact(_custom(**{row["gene"]: row["value"]})), abs=1e-9)
    gene = result["genes"][0]
    top, inside, outside = (
        _exact(_custom(threshold=x)) for x in (gene["best"], gene["flat_low"], gene["flat_low"] - 1)
    )
    assert outside < top - 0.001 <= inside
    pair = result["map"]
    corner = _custom(**{pair["x"]: pair["x_values"][0], pair["y"]: pair["y_values"][1]})
    assert pair["win_share"][1][0] == pytest.approx(_exact(corner), abs=1e-9)
    rounded = result["rounded"]
    assert rounded["loss"] == pytest.approx(_exact(_custom()) - _exact(rounded["file"]), abs=1e-9)
    assert rounded["loss"] < 0.001
    assert rounded["genes"]["threshold"] % 50 == 0
    folder = Path(result["output_dir"])
    assert [row["name"] for row in read_csv(folder / "genes.csv")] == ["threshold", "lead_modifier", "risk_dice"]
    assert {"profiles.pdf", "map.pdf"} <= {path.name for path in folder.iterdir()}
    assert result["sentences"][0] in Path(api.run("report")["path"]).read_text(encoding="utf-8")


@pytest.mark.parametrize("rules", ["rules.head_start=150", "rules.landing=exact", "rules.farkle_penalty=100"])
def test_a_whole_pool_at_once_gives_the_shares_of_its_exact_matches(rules):
    pool, persona = ["greedy", "random", "cautious"], _custom(lead_divisor=400)
    words = ["rules.target=500", rules, "method=exact", "workers=0", "track=false"]
    result = api.run("explain", *words, f"pool.members=[{','.join(pool)}]", persona=persona, points=3, map_points=2)
    row = result["profiles"][0]
    one = persona | {row["gene"]: row["value"]}
    shares = [api.run("match", *words, p1=one, p2=x, seats="swap")["p1_share"] for x in pool]
    assert row["win_share"] == pytest.approx(sum(shares) / 3, abs=1e-11)


def test_an_expert_has_a_profile_for_each_number():
    path = ROOT / "tests/samples/v1/persona-expert.yaml"
    result = api.run("explain", *SMALL, persona=path, points=3, map_points=2, tolerance=0.2)
    assert len(result["genes"]) == 21
    row = next(each for each in result["profiles"] if each["gene"] == "bank_at_4")
    changed = yaml.safe_load(path.read_text())
    changed["bank_at"][3] = row["value"]
    assert row["win_share"] == pytest.approx(_exact(changed), abs=1e-9)


def test_ranges_hold_the_persona_and_rules_without_exact_odds_are_simulated():
    persona = {"kind": "fixed", "threshold": 1580, "risk_dice": 0}
    words = ["rules=zilch", *SMALL, "+ranges.lead_modifier=[-50,50]"]
    result = api.run("explain", *words, persona=persona, points=3, map_points=2, games=200, seed=1)
    assert [(gene["range_low"], gene["range_high"]) for gene in result["genes"]] == [(0, 2000), (-50, 50), (0, 6)]
    assert result["win_share_low"] < result["win_share"]
    assert "Raise games or tolerance" in result["notes"][0]


_OF_OTHER_GAMES = "game", "weighted", "evolved"


@pytest.mark.parametrize("genome", [name for name in options("genome") if name not in (*_OF_OTHER_GAMES, "dice")])
def test_a_champion_of_every_shipped_genome_with_genes_can_be_explained(genome):
    here = {"rules.target": 500, "workers": 0, "track": False, "seed": 1}
    evolved = api.run("evolve", *TINY, genome=genome, generations=1, **here)
    words = ["pool.members=[greedy]", "games=2", "points=3", "map_points=2", "tolerance=0.5"]
    explained = api.run("explain", *words, persona=evolved["champion"], **here)
    assert {each["name"]: each["value"] for each in explained["genes"]}.items() <= evolved["genes"].items()


def test_a_champion_set_of_dice_has_no_genes_to_explain():
    here = {"rules.target": 500, "workers": 0, "track": False, "seed": 1}
    evolved = api.run("evolve", *TINY, genome="dice", generations=1, **here)
    with pytest.raises(api.UserError, match="is of kind answer, which has no genes"):
        api.run("explain", persona=evolved["champion"], **here)
