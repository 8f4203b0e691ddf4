"""House rules as people write them: in files, on the command line and in a space, and as results state them."""

import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings

from evolve import api
from evolve.files import schema
from evolve.settings.rules import (
    changes_since,
    preset,
    read_rules,
    rules_label,
    rules_text,
    rules_words,
    setup_fields,
    stated_rules,
)
from tests.engine.farkle import strategies
from tests.support import ROOT, TINY, read_csv

SAMPLES = ROOT / "tests" / "samples"
QUICK = "game=farkle rules.target=1000 players=greedy search=grid games=50 fresh_games=50 effects=0 exact=false"


def run(line):
    command, *words = shlex.split(line)
    return api.run(command, *words)


def house(text, name="house.yaml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("melds", "dice", "points"),
    [
        ("{aaabb: 750}", [2, 2, 3, 3, 3], 750),
        ("{aaabb: 750}", [3, 3, 3, 3, 3], 300),  # different letters are different faces
        ("{aabb: [0, 200, 300, 0, 0, 600]}", [2, 2, 3, 3], 300),  # the highest way to fit
        ("{aaabb: 500, aabbb: [0, 900, 0, 0, 0, 0]}", [2, 2, 3, 3, 3], 900),
        ("{aaaa: 2000, 2222: 250}", [2, 2, 2, 2], 250),  # digits override letters
        ("{111: 200}", [1, 1, 1], 300),  # a set scores its best split
        ("{222: 0}", [2, 2, 2], 0),
        ("{2: 25}", [2, 2, 3], 50),
    ],
)
def test_what_patterns_score(melds, dice, points):
    assert api.run("score", rules=house(f"extends: basic\nmelds: {melds}"), dice=dice)["points"] == points


def test_score_tells_of_wins_hot_dice_and_keeping_all():
    result = run("score dice=[2,3,4,6] rules.instant_win=[432]")
    assert (result["wins"], result["keeps"]) == (True, [])
    keeps = run("score dice=[1,5] rules.hot_dice=must_throw rules.dice=5")["keeps"]
    assert [(each["dice_left"], each["must_throw"]) for each in keeps] == [(5, True), (1, False), (1, False)]
    assert [each["keep"] for each in run("score dice=[1,5,3] rules.keep=all")["keeps"]] == [[1, 5]]
    assert len(run("score rules.dice=5")["table"]) == 461


def test_with_five_dice_no_meld_is_for_all_five():
    assert run("score dice=[2,2,3,4,6] rules=zilch rules.dice=5")["points"] == 500
    assert run("score dice=[2,2,3,4,6] rules=zilch")["points"] == 0


def test_a_throw_that_wins_is_counted_as_no_farkle():
    result = run("rules rules.instant_win=[22]")
    assert (result["farkles"][1]["throws"], result["instant_wins"][1]["throws"]) == (15, 1)


def test_the_rules_in_words_list_only_the_melds_in_force():
    result = run("rules rules=playmonster rules.dice=5 rules.melds={aaaaa:5000,222:0,aaabb:750}")
    assert {each["meld"]: each["points"] for each in result["melds"]} == {
        "a single 1": "100",
        "a single 5": "50",
        "1-1-1": "300",
        "any other triple, but see below": "100 × its face",
        "four of a kind": "1000",
        "five of a kind": "5000",
        "three of a kind and a pair": "750",
        "2-2-2": "no meld",
    }
    assert "six" not in " ".join(result["text"])


@pytest.mark.parametrize(
    ("setting", "words", "on_card"),
    [
        ("hot_dice=must_throw", "may not bank, even to win", True),
        ("keep=all", "as many dice as can score", True),
        ("instant_win=[aaaaaa,123456]", "shows 1-2-3-4-5-6, or six of a kind", True),
        ("players=3", "Three players", False),
        ("farkle_penalty=all", "third farkle in a row costs the player's whole score", False),
        ("farkle_penalty=100 rules.penalty_after=1 rules.score_floor=0", "Every farkle costs 100 points, but", False),
    ],
)
def test_each_rule_is_said(setting, words, on_card):
    assert words in " ".join(run(f"rules rules.{setting}")["text"])
    assert (words in " ".join(run(f"card rules.{setting}")["instructions"])) == on_card


@pytest.mark.parametrize(
    "text",
    [
        "melds: {12345: 1500, aaabb: 750}\ninstant_win: [111111]\nhot_dice: must_throw",
        'melds:\n  "54321": 1 500\n  BBAAA: 750\ninstant_win: "111111"\nHot Dice: Must-Throw\nscore_floor: None',
        "Melds:\n  1-2-3-4-5: 1500\n  axaxa:750\ninstant_win:\n- 1 1 1 1 1 1\nhot_dice: must throw",
        "melds:\n  12345:1500\n  aaacc:750\ninstant_win: 111111\nhot_dice: must_throw\nversion: 1",
    ],
)
def test_spellings_of_one_rule_set(text):
    rules = read_rules(Path(house(text)))
    assert (rules.patterns, rules.instant_win) == ({"12345": 1500, "aaabb": 750}, ("111111",))
    assert rules.differences(preset("default")) == ["patterns", "instant_win", "hot_dice"]


def test_extends_and_the_command_line_merge_by_pattern():
    house("melds: {123: 100, aaabb: 750, aabbcc: 600}\ninstant_win: [111111]", "parent.yaml")
    house("extends: parent.yaml\ndice: 5\nmelds: {321: 200, aaaa: 900}")
    melds = run("rules rules=house.yaml rules.melds.bbaaa=0 rules.melds.234=50")["rules"]["melds"]
    assert melds == {"123": 200, "234": 50, "aaaa": 900, "aaabb": 0, "aabbcc": 600}
    assert run("score rules=house.yaml rules.dice=6 dice=[2,2,3,3,6,6]")["points"] == 600
    run("rules rules=house.yaml out=written.yaml")  # without the patterns of six, which it could not state
    assert read_rules(Path("written.yaml")).patterns == {"123": 200, "aaaa": 900, "aaabb": 750}
    assert not read_rules(Path(house("extends: parent.yaml\nmelds: none"))).patterns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("melds:\n  01234: 5", r"line 2: melds.01234: .*faces go from 1 to 6"),
        ("melds:\n  11a: 5", "line 2: melds.11a: .*do not mix"),
        ("melds:\n  bbb: 5", "line 2: melds.bbb: .*must be a"),
        ("melds:\n  aaaaaaa: 5", "melds.aaaaaaa: .*at most 6"),
        ("melds:\n  123: 5\n  321: 6", "line 3: melds: 321 is the same pattern as 123"),
        ("melds:\n  111: [1, 2, 3, 4, 5, 6]", "line 2: melds.111: .*one number"),
        ("melds:\n  aaa: [1, 2]", "melds.aaa: a list needs six"),
        ("melds:\n  aaa: -50", "melds.aaa: -50 is out of range"),
        ("melds:\n  aaa: 1,000", "melds.aaa: 1,000 is ambiguous"),
        ("melds:\n  5: 0", "line 2: melds.5: a single 5 must score"),
        ("melds:\n  a: 0", "melds.a: a single 1 must score"),
        ("melds:\n  a: 50", "line 1: melds: .*for ever"),
        ("melds: {aa: 50, ab: 50}", "melds: .*for ever"),
        ("melds: [123]", "line 1: melds: expected"),
        ("dice: 5\nmelds:\n  aabbcc: 5", "line 3: melds: aabbcc needs 6 dice, but dice is 5"),
        ("dice: 5\ninstant_win: [111111]", "line 2: instant_win: 111111 needs 6 dice"),
        ("instant_win: [1, 1, 1, 1, 1, 1]", r"instant_win: .*write \[111111\]"),
        ("instant_win: [aa, 123456]", "instant_win: .*first throw"),
        ("dice: 7", "dice: 7 is out of range"),
        ("penalty_after: 0", "penalty_after: 0 is out of range"),
        ("score_floor: 100", "score_floor: 100 is out of range"),
        ("farkle_penalty: everything", "farkle_penalty: .*whole number or all"),
        ("players: 9", "players: 9 is out of range"),
        ("players: 6\nhead_start: 2000", "line 2: head_start: .*player 6 a start of 10000"),
        ("version: 4", "version 4"),
    ],
)
def test_bad_rules_name_their_setting(text, message):
    with pytest.raises(api.UserError, match=message):
        api.run("rules", rules=house(text))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules rules.dice=5 rules.melds.123456=5", "rules.melds: 123456 needs 6 dice"),
        ("rules rules.dice=5 rules.instant_win=[aaaaaa]", "rules.instant_win: aaaaaa needs 6 dice"),
        ("score rules.dice=5 dice=[1,2,3,4,5,6]", "one to five"),
        ("balance game=farkle space.rules.players=[3,4]", "Name it with table_sizes"),
        ("balance game=farkle space.players=[2,3]", "names the bots"),
        ("balance game=farkle space.farkle_penalty=[-1,all]", "space.farkle_penalty: -1 is out of range"),
        ("balance game=farkle space.instant_win=[null,7]", "space.instant_win: .*no pattern"),
        ("lab rules.players=9", "rules.players: 9 is out of range"),
    ],
)
def test_bad_command_lines_name_their_setting(line, message):
    with pytest.raises(api.UserError, match=message):
        run(line)


@settings(max_examples=15)
@given(strategies.house_setups())
def test_written_files_and_command_lines_give_the_same_rules_again(setup):
    again = read_rules(Path(house(rules_text(setup.rules))))
    typed = api.run("rules", *rules_words(setup_fields(setup)), "rules.name=random")["rules"]
    assert typed == stated_rules(again)
    assert rules_label(again) == rules_label(setup.rules)
    fits = {pattern: worth for pattern, worth in setup.rules.patterns.items() if len(pattern) <= setup.rules.dice}
    wins = tuple(pattern for pattern in setup.rules.instant_win if len(pattern) <= setup.rules.dice)
    assert again == replace(setup.rules, patterns=fits, instant_win=wins)


def test_a_file_holds_every_rule_and_a_result_only_the_house_rules_that_are_in_use():
    stored = json.loads((SAMPLES / "v1" / "checkpoint-ga" / "run.json").read_text())["settings"]["rules"]
    rules = read_rules(Path(house("extends: zilch\ndice: 6\nmelds: {}\nkeep: any\nplayers: 3")))
    assert list(yaml.safe_load(rules_text(rules))) == ["version", *schema.field_names(type(rules))]
    assert list(stated_rules(rules)) == [*stored, "players"]


def test_the_sample_of_version_2():
    rules = read_rules(SAMPLES / "v2" / "rules.yaml")
    assert rules_label(rules) == (
        "house (dice 5, melds.12345 1500, melds.aaaaa 10000/2000/3000/4000/5000/6000, instant_win 11111, keep all, "
        "hot_dice must_throw, penalty_after 2, score_floor -500, players 3)"
    )


def test_a_run_states_and_stores_its_house_rules():
    for words, label in (("", "default"), ("rules.melds.aaabb=750", "default (melds.aaabb 750)")):
        folder = Path(run(f"match games=10 seed=1 track=false {words}")["output_dir"])
        record = json.loads((folder / "run.json").read_text())
        assert (record["version"], record["settings"]["rules"]["dice"]) == (4, 6)
        assert read_csv(folder / "summary.csv")[0]["rules"] == label


def test_a_released_run_resumes_with_its_rules_named_again():
    shutil.copytree(SAMPLES / "v1" / "checkpoint-ga", "outputs/evolve/old")
    with pytest.raises(api.UserError, match=r"rules.dice=5 cannot change on resuming; the run has 6"):
        run("evolve resume=latest rules.dice=5")
    folder = Path(run("evolve resume=latest rules.dice=6 workers=0")["output_dir"])
    record = json.loads((folder / "run.json").read_text())
    assert (record["version"], record["settings"]["rules"]["dice"]) == (4, 6)


def test_changes_since_stored_rules():
    stored = {"target": "10 000", "keep": "all", "melds": {"bbaaa": "750"}}
    changes = changes_since(stored, replace(preset("default"), dice=5))
    assert changes == ["dice 6 (now 5)", "melds.aaabb 750 (now none)", "keep all (now any)"]


def test_a_champion_knows_its_house_rules():
    words = ["rules.target=1000", "rules.melds.aaabb=750", "rules.keep=all"]
    champion = Path(api.run("evolve", *TINY, *words, seed=1, workers=0, track=False)["output_dir"]) / "champion.yaml"
    assert api.run("card", *words, persona=champion)["notes"] == []
    (note,) = api.run("card", "rules.target=1000", "rules.dice=5", persona=champion)["notes"]
    assert all(part in note for part in ("melds.aaabb 750 (now none)", "keep all (now any)", "dice 6 (now 5)"))


def test_balance_searches_house_rules():
    space = (
        "space.dice=[5,6] space.instant_win=[null,aaaaa+12345] space.melds.bbaaa=[null,750] space.melds.aaa.2=[0,50]"
    )
    given = "rules.melds.aaa=[1000,200,300,400,500,600] space.farkle_penalty=all"
    result = run(f"balance {QUICK} space=none {space} {given} challenge=false seed=1 workers=0 track=false")
    folder = Path(result["output_dir"])
    rows = read_csv(folder / "population.csv")
    keys = ("dice", "instant_win", "melds.aaabb", "melds.aaa.2")
    assert len({tuple(row[key] for key in keys) for row in rows}) == 16
    best, values = read_rules(folder / "best.yaml"), result["top"][0]["settings"]
    assert (best.dice, best.farkle_penalty) == (values["dice"], "all")
    assert best.patterns["aaa"] == (1000, values["melds.aaa.2"], 300, 400, 500, 600)
    assert best.patterns.get("aaabb") == values["melds.aaabb"]
    assert "+".join(best.instant_win) == (values["instant_win"] or "")
    assert api.run("balance", resume=folder)["top"] == result["top"]
