import re

import pytest
from playwright.sync_api import expect

from evolve import api
from tests.lab.support import SEED, TARGET
from tests.support import read_csv

DRAWN = """rows => rows.map(row => ["", ".kept"].map(
    mark => [...row.querySelectorAll(".die" + mark)].map(die => parseInt(die.ariaLabel))
))"""


def drawn_throws(tab):
    return [(dice, sorted(kept)) for dice, kept in tab.find(".throw").evaluate_all(DRAWN)]


def told_throws(told):
    return [(throw["dice"], throw["kept"]) for throw in told["throws"]]


def finish(tab):
    tab.press("Whole game")
    expect(tab.find(".status.over")).to_be_visible()


def test_a_seed_gives_the_game_of_farkle_play(open_tab):
    tab = open_tab()
    finish(tab)
    told = api.run("play", f"rules.target={TARGET}", p1="custom", p2="greedy", seed=SEED)
    assert drawn_throws(tab) == told_throws(told)
    figures = {"Player 1 score": told["scores"][0], "Player 2 score": told["scores"][1]}
    for name, figure in (figures | {"Total turns": told["turns"], "Total farkles": sum(told["farkles"])}).items():
        expect(tab.monitor(name)).to_have_text(f"{figure:,}")
    expect(tab.find(".status")).to_contain_text(f"{told[told['result']]} wins")
    expect(tab.find(".score-panel .legend")).to_contain_text("greedy")

    # The winner's marker has passed the target's line, and the markers rose in step with the scores.
    def height(selector):
        return float(re.search(r"[\d.]+", tab.find(selector).get_attribute("style"))[0])

    expect(tab.find(".goal")).to_have_text(f"Target {TARGET:,}")
    line = height(".goal-line")
    for key, score in zip(("p1", "p2"), told["scores"], strict=True):
        assert height(f".{key} .marker") == pytest.approx(min(line * score / TARGET, 100), abs=0.01)
    assert height(f".{told['result']} .marker") >= line


def test_the_command_and_the_csv_tell_the_same_game_under_other_settings(open_tab):
    tab = open_tab()
    tab.choose("Rules", "zilch")
    tab.slide("Target", "PageDown")
    tab.slide("Threshold", "PageUp")
    tab.choose("Player 2", "random")
    tab.switch("Endgame sense")
    tab.switch("Swap seats every other game")
    tab.type("Seed", 2**63 - 1)
    tab.press("Next game")
    expect(tab.command()).to_contain_text("replay=2")
    finish(tab)
    told = tab.rerun()
    assert (told["starter"], told["seed"], told["endgame"]) == ("p2", 2**63 - 1, False)
    assert told["rules"]["name"] == "zilch" and told["rules"]["target"] < 10_000
    assert drawn_throws(tab) == told_throws(told)
    rows = read_csv(tab.download("Export CSV"))
    assert [(row["player"], int(row["p1_score"]), int(row["p2_score"]), row["why"]) for row in rows] == [
        (throw["player"], *throw["scores"], throw["why"]) for throw in told["throws"]
    ]


def test_a_game_goes_a_turn_at_a_time_pauses_and_keeps_its_settings(open_tab):
    tab = open_tab()
    tab.choose("Rules", "basic")
    expect(tab.find(".goal")).to_have_text("Target 10,000")
    told = tab.rerun()
    tab.press("One turn")
    expect(tab.monitor("Total turns")).to_have_text("1")
    first_turn = sum(throw["turn_number"] == 1 for throw in told["throws"])
    assert len(drawn_throws(tab)) == first_turn

    tab.press("Play on")
    expect(tab.find(".throw").nth(first_turn + 1)).to_be_attached()
    tab.press("Pause")
    expect(tab.button("Play on")).to_be_enabled()
    tab.slide("Threshold", "PageUp")
    expect(tab.find(".view .note")).to_contain_text("keeps the settings that it began with")
    paused = drawn_throws(tab)
    last = told["throws"][len(paused) - 1]
    expect(tab.monitor("Turn points")).to_have_text(f"{last['turn'] * (last['action'] == 'throw'):,}")
    tab.page.wait_for_timeout(800)
    assert drawn_throws(tab) == paused == told_throws(told)[: len(paused)]

    tab.press("Set up")
    expect(tab.find(".throw")).to_have_count(0)
    expect(tab.command()).not_to_contain_text("custom.threshold=450")


def test_two_tabs_share_no_game_no_setting_and_no_upload(open_tab):
    one, two = open_tab(), open_tab()
    before = two.command().inner_text()
    one.slide("Threshold", "PageUp")
    one.upload("Player 2", "mine.yaml", "kind: fixed\nthreshold: 500\nrisk_dice: 1")
    expect(one.command()).to_contain_text("mine")
    finish(one)
    two.press("One turn")
    expect(two.monitor("Total turns")).to_have_text("1")
    assert two.command().inner_text() == before
    two.field("Player 2").click()
    expect(two.page.get_by_role("option", name="risky")).to_be_visible()
    expect(two.page.get_by_role("option", name="mine")).to_have_count(0)
    expect(one.find(".status.over")).to_be_visible()
