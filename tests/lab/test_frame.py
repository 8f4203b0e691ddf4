"""What every view relies on: a tab's memory, Back, refused inputs and narrow screens."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.lab.support import PHONE, SIZES, Tab, serving

_HINT_OF_THE_FIRST_PLOT = """() => ({hint: (async () => {
    while (!document.querySelector(".plot")?.offsetWidth) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return document.querySelector(".plot").parentElement.dataset.more;
})()})"""


def test_the_first_screen_has_two_personas_three_genes_and_a_game(open_tab):
    tab = open_tab()
    expect(tab.find(".odds-name")).to_have_text(["custom", "greedy"])
    expect(tab.find(".side .slider > :first-child")).to_have_text(["Target", "Threshold", "Lead modifier", "Risk dice"])
    expect(tab.find(".side .q-field__label")).to_have_text(["Rules", "Player 1", "Player 2", "Seed"])
    expect(tab.find(".dice-button, .sets")).to_have_count(0)
    for each in (tab.field("Seed"), tab.button("Play on"), tab.find(".board"), tab.command()):
        expect(each).to_be_in_viewport(ratio=1)


def test_folded_settings_name_the_rules_that_the_adviser_goes_by(open_tab):
    tab = open_tab("adviser", PHONE)
    expect(tab.button("Settings")).to_contain_text("default, to 2,000 points")
    with tab.settings():
        tab.choose("Rules", "kcd")
    expect(tab.button("Settings")).to_have_accessible_description("kcd, to 4,000 points")


@SIZES
def test_a_table_says_that_it_has_more_rows_until_the_last_is_in_view(open_tab, size):
    tab = open_tab("play", size)
    moves = tab.rerun()["moves"]
    tab.press("Best move")
    rows, box = tab.find(".best tbody tr"), ".best .q-table__middle"
    expect(rows).to_have_count(len(moves))
    expect(tab.find(box)).to_have_attribute("data-more-below", "")
    assert tab.drawn_text(box, "::after") == "More below ↓"
    rows.last.evaluate("each => each.scrollIntoView()")
    expect(tab.find("[data-more-below]")).to_have_count(0)


def test_a_reload_keeps_the_settings_and_back_returns_to_the_view_before(open_tab):
    tab = open_tab()
    tab.choose("Rules", "kcd")
    tab.slide("Threshold", "ArrowRight")
    tab.upload("Player 2", "mine.yaml", "kind: custom\nthreshold: 450\nlead_modifier: 0\nrisk_dice: 2\n")
    tab.switch("Swap seats")
    tab.type("Seed", 99)
    expect(tab.command()).to_contain_text("seed=99")
    expect(tab.command()).to_contain_text("name:mine")
    command = tab.command().inner_text()
    tab.go("Batch")
    tab.go("Card")

    tab.reload()
    expect(tab.find(".card-view")).to_be_visible()
    tab.page.go_back()
    expect(tab.find(".batch-view")).to_be_visible()
    tab.page.go_back()
    expect(tab.find(".watch-view .command-line")).to_have_text(command)
    expect(tab.field("Rules")).to_contain_text("kcd")
    expect(tab.find(".lost")).to_have_count(0)
    tab.page.go_forward()
    expect(tab.find(".batch-view")).to_be_visible()
    expect(open_tab(size=PHONE).command()).not_to_contain_text("kcd")


@pytest.mark.parametrize("seconds", [0, pytest.param(45, marks=pytest.mark.full)])
def test_a_phone_that_was_offline_says_so_and_comes_back_to_its_settings_and_game(open_tab, window, seconds):
    tab = open_tab("watch", PHONE)
    tab.press("Settings")
    tab.choose("Rules", "kcd")
    expect(tab.command(".odds")).to_have_count(0)
    tab.press("Settings")
    expect(tab.command(".odds")).to_contain_text("rules=kcd")
    tab.press("One turn")
    expect(tab.monitor("Total turns")).to_have_text("1")
    throws, message = tab.find(".throw").all_text_contents(), tab.find("#popup")
    window.set_offline(True)
    try:
        expect(message).to_contain_text("it keeps your settings and games")
        tab.page.wait_for_timeout(1000 * seconds)
    finally:
        window.set_offline(False)
    expect(message).to_have_count(0)
    if seconds:
        tab.page.wait_for_function("performance.getEntriesByType('navigation')[0].type == 'reload'")
    expect(tab.find(".throw")).to_have_text(throws)
    tab.go("Batch")
    tab.press("Run games")
    expect(tab.command()).to_contain_text("rules=kcd")


@pytest.mark.full
def test_a_tab_that_outlives_the_lab_says_that_its_work_is_lost(window, tmp_path):
    with window.new_page() as page:
        with serving("lab", tmp_path) as (_, address):
            tab = Tab(page, address)
            tab.choose("Rules", "kcd")
            expect(tab.command()).to_contain_text("rules=kcd")
        expect(tab.find("#popup")).to_contain_text("The lab cannot be reached.")
        with serving("lab", tmp_path, port=urlsplit(address).port):
            expect(tab.find(".lost")).to_contain_text("The lab was restarted")
            expect(tab.field("Rules")).to_contain_text("default")


def test_every_view_is_one_tap_away_on_a_small_phone_and_fits_it(open_tab):
    tab = open_tab(size={"width": 320, "height": 568})
    titles = tab.page.get_by_role("tab").all_inner_texts()
    assert len(titles) >= 8
    assert tab.find(".top").bounding_box()["height"] < 568 / 4
    for title in titles:
        expect(tab.page.get_by_role("tab", name=title, exact=True)).to_be_in_viewport(ratio=1)
        tab.go(title)
        assert tab.hidden_sideways() == [], title


def test_a_plot_that_is_too_wide_says_so_in_the_frame_that_first_shows_it(open_tab):
    tab = open_tab(size=PHONE)
    hint = tab.page.evaluate_handle(_HINT_OF_THE_FIRST_PLOT)
    tab.go("Balance")
    assert hint.evaluate("waiting => waiting.hint") == "right"


def test_a_hidden_view_rests_while_the_sliders_move_and_catches_up_when_it_is_shown(open_tab):
    tab = open_tab("card")
    expect(tab.command()).to_contain_text("threshold=450")
    tab.go("Batch")
    for threshold in (451, 452):
        tab.slide("Threshold", "ArrowRight")
        expect(tab.command(".odds")).to_contain_text(f"threshold={threshold}")
    assert "threshold=450" in tab.page.locator(".card-view .command-line").text_content()
    tab.page.go_back()
    expect(tab.find(".sheet .lead")).to_contain_text("It banks at 452 points")


def test_nothing_runs_and_no_old_result_shows_while_an_input_is_refused(open_tab):
    tab = open_tab("batch")
    tab.press("Run games")
    expect(tab.monitor("Games")).to_have_text("2,000")
    tab.type("Games", 3000)
    tab.type("Seed", "")
    expect(tab.find(".guard")).to_contain_text("Seed")
    expect(tab.find(".view .monitors, .view .command")).to_have_count(0)
    expect(tab.find(".view button[inert]")).to_have_count(3)
    tab.field("Games").locator("input").press("Enter")
    tab.type("Seed", 7)
    expect(tab.monitor("Games")).to_have_text("2,000")
    tab.press("Run games")
    expect(tab.monitor("Games")).to_have_text("3,000")


def test_quick_steps_all_count_when_the_lab_is_slow_to_answer(open_tab):
    tab = open_tab("duel")
    for view, name, selector, before, after in (
        ("Duel", "Step", ".stepper .slider", "Step 1 of", "Step 4 of"),
        ("Watch", "Target", ".goal", "Target 2,000", "Target 3,500"),
    ):
        tab.go(view)
        expect(tab.find(selector)).to_contain_text(before)
        tab.slow_down(2)
        tab.slide(name, "ArrowRight")
        tab.page.wait_for_timeout(1700)
        tab.slide(name, "ArrowRight")
        expect(tab.find(selector)).not_to_contain_text(before)  # the answer to the first press alone
        tab.slide(name, "ArrowRight")
        expect(tab.find(selector)).to_contain_text(after)
        tab.reload()

    tab.go("Tournament")
    chips = tab.find(".members .q-chip")
    expect(chips.filter(has_text="cautious")).to_be_visible()
    tab.slow_down(1)
    for name in ("cautious", "risky", "greedy"):
        chips.filter(has_text=name).locator(".q-chip__icon--remove").click()
    tab.press("Run tournament")
    expect(tab.command()).to_contain_text("conservative")
    expect(tab.command()).not_to_contain_text(re.compile("cautious|risky|greedy"))
