"""Evolving, comparing and explaining players of other games than Farkle."""

import re
import shlex
from pathlib import Path

import pytest

from evolve import api
from evolve.cli.main import dispatch
from evolve.files.write import write_text
from tests.evolution.support import HANDS, HANDS_MIX, HERE, PIG, pig_odds, pig_share
from tests.support import ROOT, read_csv

SHORT = {"game": PIG, "game.target": 20}
TINY = {"generations": 2, "population": 4, "games": 20, "fresh_games": 200, "finalists": 2, "keep_best": 1, **HERE}
BOT = "kind: bot\nneeds_class: Pig\ngenes: {hold: 21, catch_up: 0.125, race: 71}\n"


def test_the_example_plays_pig_with_its_known_exact_values():
    assert pig_odds("steady", "steady")[0] == pytest.approx(0.534698, abs=1e-6)
    assert pig_share({"hold": 21, "catch_up": 0.125, "race": 71}, "steady") == pytest.approx(0.5457, abs=5e-5)


def test_a_champion_is_data_that_every_command_plays_alike():
    result = api.run("evolve", **SHORT, **TINY | {"fresh_games": 1000})
    (steady, *_), exported = result["opponents"], api.run("export", out="best.yaml")
    assert [each["name"] for each in result["opponents"]] == ["steady", "timid", "wild"]
    assert steady["win_share_low"] - 0.01 < pig_share(result["genes"], "steady", 20) < steady["win_share_high"] + 0.01
    assert exported["files"][0]["description"] == result["description"]
    assert ".py" not in Path("best.yaml").read_text()

    again = {"seats": "swap", "games": 1000, **HERE, "seed": steady["match_seed"]}
    assert api.run("duel", **SHORT, white="best.yaml", **again)["white_share"] == steady["win_share"]
    assert [dispatch([*shlex.split(line)[1:], "games=20", "workers=0"]) for line in exported["next"]] == [0, 0]

    compared = api.run("compare", "game.target=100", game=PIG, players=["best.yaml", "timid"], games=20, **HERE)
    assert compared["notes"] == ["best evolved for other settings: target 20 (now 100)."]
    explained = api.run("explain", **SHORT, persona="best.yaml", games=20, points=3, map_points=2, **HERE)
    assert {each["name"]: each["value"] for each in explained["genes"]} == result["genes"]
    assert api.run("duel", **SHORT, white=explained["rounded"]["file"], games=2, **HERE)["white"] == "rounded"


def test_a_sweep_over_a_games_settings_has_frames_and_a_report():
    sweep = api.sweep("evolve", "game.target=10,20", game=PIG, **TINY)
    found = api.load(sweep["sweep_id"])
    assert list(found.runs["game.target"]) == list(found.runs["settings.target"]) == [10, 20]
    assert {"hold", "catch_up", "race", "fitness"} <= set(found.population)
    page = Path(sweep["report"]).read_text()
    assert "class Pig, target 10" in page
    assert "Farkle under" not in page


def test_a_longer_resumed_search_equals_the_unbroken_one():
    whole = api.run("evolve", **SHORT, **TINY | {"generations": 4})
    api.run("evolve", **SHORT, **TINY)
    with pytest.raises(api.UserError, match="trust_code=true"):
        api.run("evolve", resume="latest", generations=4)
    resumed = api.run("evolve", resume="latest", generations=4, trust_code=True)
    assert Path(resumed["champion"]).read_text() == Path(whole["champion"]).read_text()


def test_a_trade_off_takes_the_games_own_metrics_either_way():
    few, many = (
        api.run("evolve", **SHORT, objective=[name, "win_share"], **TINY | {"population": 8, "fresh_games": 100})
        for name in ("busts", "+busts")
    )
    assert (few["objectives"]["busts"], many["objectives"]["busts"]) == ("less", "more")
    assert few["front"][0]["busts"] == min(each["busts"] for each in few["front"]) < many["front"][0]["busts"]


def test_the_card_duel_evolves_a_bot_that_a_pool_takes():
    result = api.run("evolve", game="gamma-balanced", **TINY)
    assert ([each["name"] for each in result["opponents"]], result["notes"]) == (["idiot", "normie"], [])
    pool = {"pool.add": [result["champion"]]}
    standings = api.run("tournament", game="gamma-balanced", games=400, **pool, **HERE)["standings"]
    assert [each["name"] for each in standings][-1] == "idiot"
    assert len(standings) == 3


def test_a_known_mixed_equilibrium_is_found_by_a_tournament_and_by_self_play():
    write_text(Path("hands.py"), HANDS)
    played = api.run("tournament", game="hands.py:Hands", **HERE)
    assert played["equilibrium"] == pytest.approx(HANDS_MIX, abs=0.02)
    assert len(played["cycles"]) == 1

    small = {"self_play.every": 1, "population": 8, "games": 100, "fresh_games": 10_000}
    result = api.run("evolve", game="hands.py:Hands", pool="self", **small, **HERE)
    mix = {re.search(r"hand: (\w+)", Path(each["file"]).read_text())[1]: each["weight"] for each in result["mix"]}
    assert mix == pytest.approx(HANDS_MIX, abs=0.02)
    assert (result["stopped_by"], result["exploitability"] < 0.01) == ("tolerance", True)


def test_a_users_config_can_choose_the_game_and_narrow_a_gene():
    text = "# @package _global_\ndefaults:\n  - override /game: pig\ngenome: {genes: {hold: 7..9}}\n"
    write_text(Path("conf/experiment/mine.yaml"), text)
    write_text(Path("conf/game/pig.yaml"), f"class: {PIG}\ntarget: 20\n")
    result = api.run("evolve", "+experiment=mine", config_dir=Path("conf"), **TINY)
    assert {row["hold"] for row in read_csv(Path(result["output_dir"], "population.csv"))} <= {"7", "8", "9"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolve fitness=exact", "fitness=exact needs exact methods"),
        ("evolve grade=true", "grade=true needs exact methods"),
        ("tournament method=exact", "method=exact needs exact methods"),
        ("compare players=[timid,wild] method=exact", "method=exact needs exact methods"),
        ("explain persona=bot.yaml method=exact", "method=exact needs exact methods"),
        ("explain", "name an evolved bot of Pig"),
        ("explain persona=wild", "wild is a bot that has no genes"),
        ("evolve genome=expert", "genome=expert makes Farkle personas"),
        ("evolve widen=true", "widen=true"),
        ("evolve rules.target=500", "rules= is for game=farkle"),
        ("evolve pool=default", "'conservative' is not a bot of Pig"),
        ("evolve start=[wild]", "wild is a bot without genes"),
        ("evolve genome.genes.hodl=1..5", "no gene hodl. Did you mean hold"),
        ("evolve objective=[win_share,farkle_rate]", "no objective of Pig"),
        ("tournament game=alpha pool.add=[bot.yaml]", "bot.yaml is a bot for Pig, not for duel"),
        ("tournament game=farkle pool.add=[bot.yaml]", "bot of another game"),
        (f"tournament pool.add=[{ROOT}/tests/samples/v1/persona-custom.yaml]", "is not an evolved bot"),
    ],
)
def test_what_a_game_cannot_do_is_refused_by_name(line, message):
    Path("bot.yaml").write_text(BOT)
    command, *words = line.split()
    with pytest.raises(api.UserError, match=message):
        api.run(command, f"game={PIG}", *words)
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", race: 71", "", "lacks the gene race"),
        ("race", "pace", "no gene pace"),
        ("21", "many", "genes.hold: 'many' is not a number"),
        ("kind: bot", "kind: bot\nversion: 2", "format version 2"),
        ("needs_class", "class", "class is not part of a bot file"),
    ],
)
def test_a_bad_bot_file_is_refused(old, new, message):
    Path("bot.yaml").write_text(BOT.replace(old, new))
    with pytest.raises(api.UserError, match=message):
        api.run("duel", game=PIG, white="bot.yaml")


def test_a_bot_file_may_be_typed_loosely():
    Path("clean.yaml").write_text(BOT)
    Path("loose.yaml").write_text(
        "Kind: Bot\r\nNeeds-Class: pig\r\nGenes:\r\n  Race: '71'\r\n  catch-up: 0,125\r\n  hold: 21.0"
    )
    result = api.run("compare", **SHORT, players=["clean.yaml", "loose.yaml"], games=100, **HERE)
    assert result["differences"][0]["difference"] == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('bot if isinstance(bot, str) else bot["hand"]', "bot.lower()", "play is also handed dicts such as"),
        ('genes = {"hand"', 'genes = {"fitness"', "a gene cannot be called 'fitness'"),
        ('genes = {"hand"', 'genes = {"rounds": "1..2", "hand"', "rounds is both a gene and a setting or metric"),
        ('genes = {"hand"', 'genes = {"bluff": "9..1", "hand"', "Hands.genes.bluff: the range is empty"),
        ('genes = {"hand"', 'genes = {"bluff": [None], "hand"', "Hands.genes.bluff: None is no value"),
        ("genes =", "other =", "Hands has no genes. Give its class some"),
    ],
)
def test_the_conformance_check_covers_genes(old, new, message):
    write_text(Path("hands.py"), HANDS.replace(old, new))
    with pytest.raises(api.UserError, match=message):
        api.run("evolve", game="hands.py:Hands")


ODD = """
class Odd:
    bots = ["plain", "other"]
    genes = {"die": [4, 6, 12], "race": ["never", 60, 80]}

    def play(self, first, second, random):
        one, two = ({4: 4, 6: 6, 12: 12}[bot["die"]] if isinstance(bot, dict) else 6 for bot in (first, second))
        result = "first_wins" if random.random() < one / (one + two) else "second_wins"
        return {"result": result if random.random() < 0.8 else "infinite", "rounds": 1, "worst": one + two, "mean": 0}
"""


def test_genes_of_choices_and_metrics_with_our_names_keep_their_meaning():
    game = {"game": f"{write_text(Path('odd.py'), ODD)}:Odd"}
    result = api.run("evolve", objective=["worst", "mean_worst"], **game, **TINY | {"games": 400, "population": 8})
    assert result["objectives"] == {"worst": "more", "mean_worst": "less"}
    assert [(each["genes"]["die"], each["mean_worst"]) for each in result["front"]] == [(12, 18), (6, 12), (4, 10)]
    assert result["at_bounds"] == ["die"]
    explained = api.run("explain", persona=result["champion"], games=100, tolerance=0.4, **game, **HERE)
    assert (explained["map"], explained["rounded"]["genes"]) == (None, {"die": 12})
    compared = api.run("compare", players=["plain", result["champion"]], games=100, **game, **HERE)
    assert compared["notes"] == ["Some games against other, plain did not end. Those count half for each side."]
    assert compared["notes"][0] in explained["notes"]


def test_self_play_takes_no_noise_for_a_gain():
    # Every game is a fair coin, but each pairing of hands reads it from other dice.
    write_text(
        Path("coin.py"), HANDS.replace("random.random() < chance", "sum(random.random() for _ in one) % 1 < 0.5")
    )
    small = {"self_play.every": 1, "population": 4, "games": 20, "fresh_games": 400, "workers": 0, "track": False}
    sweep = api.sweep("evolve", "seed=1,2,3", game="coin.py:Hands", pool="self", **small)
    for job in sweep["jobs"]:
        assert (len(job["mix"]), job["stopped_by"], job["exploitability_low"]) == (1, "tolerance", 0)
    assert any("more than the tolerance" in note for job in sweep["jobs"] for note in job["notes"])
    summary = read_csv(Path(sweep["report"]).with_name("summary.csv"))
    assert [row["of"] for row in summary if row["quantity"] == "win share against"] == ["its own mix"]


@pytest.mark.slow
def test_a_designers_bots_evolve_alike_on_ray_and_are_read_from_mlflow():
    here = api.run("evolve", **SHORT, **TINY)
    on_ray = api.run("evolve", **SHORT, **TINY | {"workers": 2, "track": True})
    assert (on_ray["genes"], on_ray["opponents"], on_ray["notes"]) == (here["genes"], here["opponents"], [])
    players = [here["champion"], f"runs:/{on_ray['run_id']}/champion.yaml"]
    assert api.run("duel", **SHORT, white=players[1], games=2, **HERE)["white"].startswith("champion")
    assert api.run("compare", **SHORT, players=players, games=50, **HERE)["differences"][0]["difference"] == 0


def test_export_describes_a_bot_from_its_genes_and_not_from_its_comment():
    champion = Path(api.run("evolve", game="alpha", **TINY | {"pool.members": ["normie"]})["champion"])
    comment, _, data = champion.read_text().partition("version:")
    champion.write_text(f"# My own note.\nversion:{data}")
    (exported,) = api.run("export", out="best.yaml")["files"]
    assert exported["description"] == " ".join(comment.replace("#", "").split())
    assert exported["description"].startswith("In playing")
