import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evolve import api
from evolve.output.terminal import percent
from tests.lab.support import SEED, TARGET


def expect_the_odds_of_its_command(tab):
    exact = tab.rerun(".odds")
    expect(tab.find(".chance")).to_have_text([percent(exact["p1_win"]), percent(exact["p2_win"])])
    return exact


def test_the_odds_follow_every_slider_and_the_sliders_save_as_a_persona(open_tab):
    tab, seen = open_tab(), set()
    for slider, key in (("Threshold", "PageUp"), ("Lead modifier", "PageDown"), ("Risk dice", "ArrowRight")):
        before = tab.command(".odds").inner_text()
        tab.slide(slider, key)
        expect(tab.command(".odds")).not_to_have_text(before)
        seen.add(expect_the_odds_of_its_command(tab)["p1_win"])
    tab.slide("Target", "ArrowRight")
    expect(tab.command(".odds")).to_contain_text(f"rules.target={TARGET + 500}")
    exact = expect_the_odds_of_its_command(tab)
    assert len(seen | {exact["p1_win"]}) == 4
    saved = api.run("match", f"rules.target={TARGET + 500}", p1=str(tab.download("Save")), method="exact")
    assert saved["p1_win"] == exact["p1_win"]


def test_odds_against_optimal_are_exact_and_their_long_work_can_be_cancelled(open_tab):
    tab = open_tab()
    tab.choose("Player 2", "optimal")
    expect(tab.command(".odds")).to_contain_text("p2=optimal")
    assert expect_the_odds_of_its_command(tab)["p1_win"] < 0.5

    for _ in range(10):
        tab.slide("Target", "PageUp")
    expect(tab.command(".odds")).to_contain_text("rules.target=20000")
    expect(tab.find(".odds .work-task")).to_have_text(re.compile(r"Solving the game, \d+%"))
    expect(tab.find(".chance")).to_have_text(["–", "–"])
    tab.press("Cancel")
    expect(tab.button("Work out the odds")).to_be_visible()
    tab.choose("Player 2", "risky")
    expect(tab.command(".odds")).to_contain_text("p2=risky")
    expect_the_odds_of_its_command(tab)


def test_a_batch_is_that_of_farkle_match_with_the_exact_odds_drawn_in(open_tab):
    tab = open_tab("batch")
    tab.switch("Swap seats every other game")
    expect(tab.command(".odds")).to_contain_text("seats=swap")
    tab.type("Games", "30k games")
    expect(tab.field("Games")).to_contain_text("Games: ")
    tab.type("Games", 6001)
    tab.press("Run games")
    expect(tab.monitor("Games")).to_have_text("6,002")
    settings = {"p1": "custom", "games": 6001, "seed": SEED, "seats": "swap", "per_game": True, "workers": 0}
    match = api.run("match", f"rules.target={TARGET}", **settings)
    assert tab.rerun()["turns"] == match["turns"]
    figures = {
        "Player 1 wins": percent(match["p1_win"]),
        "Player 2 wins": percent(match["p2_win"]),
        "Total turns": f"{match['turns']:,}",
        "Total farkles": f"{match['farkles']:,}",
        "Farkles a game": f"{match['farkles_per_game']:.2f}",
    }
    for name, figure in figures.items():
        expect(tab.monitor(name)).to_have_text(figure)
    expect(tab.find(".rate-panel svg")).to_contain_text(f"exact {percent(tab.rerun('.odds')['p1_win'])}")
    # A point on the curve is the result of the batch up to there.
    tab.find(".rate-panel .chart").hover(position={"x": 500, "y": 60})
    tooltip = tab.find(".rate-panel .chart > div").last
    expect(tooltip).to_contain_text("custom")
    games, rate = re.match(r"([\d,]+)custom([\d.]+)%", tooltip.text_content()).groups()
    start = api.run("match", f"rules.target={TARGET}", **settings | {"games": int(games.replace(",", ""))})
    assert float(rate) == pytest.approx(100 * start["p1_win"], abs=0.0051)
    for button, name in (("Export CSV", "summary.csv"), ("Export every game", "games.csv")):
        assert tab.download(button).read_bytes() == Path(match["output_dir"], name).read_bytes()

    tab.choose("Rules", "zilch")
    expect(tab.command(".odds")).to_contain_text("rules=zilch")
    expect_the_odds_of_its_command(tab)
    expect(tab.find(".caption")).to_contain_text("The games follow the default rules, to 2,000 points")
    tab.press("Read the rules of this result")
    expect(tab.find(".rules-sheet .heading")).to_have_text("The default rules")


def test_a_huge_batch_shows_progress_leaves_the_page_alive_and_can_be_cancelled(open_tab):
    tab = open_tab("batch")
    tab.type("Games", 10**11)
    tab.press("Run games")
    expect(tab.find(".view .work-task")).to_have_text(re.compile(r"Playing, \d+%"))
    expect(tab.monitor("Games")).to_have_text(re.compile(r"\d"))
    tab.slide("Threshold", "ArrowRight")
    expect(tab.command(".odds")).to_contain_text("custom.threshold=451")
    expect(tab.find(".view .work")).to_be_visible()

    tab.find(".view").get_by_role("button", name="Cancel").click()
    expect(tab.button("Export CSV")).to_be_enabled()
    expect(tab.find(".view .work")).to_have_count(0)
    expect(tab.find(".view .note")).to_contain_text(f"stopped after {tab.monitor('Games').inner_text()} of its 100,0")
    # What it had played stays, as a shorter batch with the threshold that it began with.
    expect(tab.command()).to_contain_text("custom.threshold=450")
    expect(tab.monitor("Total turns")).to_have_text(f"{tab.rerun('.view', 'workers=0')['turns']:,}")
