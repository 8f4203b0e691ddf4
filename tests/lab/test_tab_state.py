"""What a tab has chosen stays as it was chosen, however it is typed or tapped and whatever else changes."""

import re

import pytest
from playwright.sync_api import expect

from tests.lab.support import PHONE, SIZES, Tab
from tests.lab.test_rules_editor import load


def typed(tab, label):
    return tab.field(label).locator("input")


def expect_target(tab, points):
    expect(tab.find(".side .slider-figure").first).to_have_text(points)


def expect_line(tab, *words, within=".view"):
    expect(tab.command(within)).to_have_text(re.compile("".join(rf"(?=.*{re.escape(each)}\b)" for each in words)))


@SIZES
def test_the_target_slider_keeps_its_steps_and_its_ends_whatever_was_typed(open_tab, size):
    tab = open_tab("watch", size)
    tab.go("Rules")
    typed(tab, "Target").clear()
    for length, digit in enumerate("5000", 1):  # so slowly that each part becomes the target
        typed(tab, "Target").press(digit)
        expect_line(tab, f"rules.target={'5000'[:length]}")
    tab.go("Watch")
    with tab.settings():
        for key, points in (("ArrowRight", "5,500"), ("PageDown", "1,000"), ("ArrowRight", "1,500")):
            tab.slide("Target", key)
            expect_target(tab, points)
    for target, key, points in ((2130, "ArrowRight", "2,500"), (7, "ArrowRight", "1,500")):
        tab.go("Rules")
        tab.type("Target", target)
        expect_line(tab, f"rules.target={target}")
        tab.go("Batch")
        expect(tab.page).to_have_url(re.compile("view=batch"))
        tab.reload()
        with tab.settings():
            expect_target(tab, f"{target:,}")
            tab.slide("Target", key)
            expect_target(tab, points)


@SIZES
def test_what_is_typed_beside_a_refused_field_outlasts_changes_in_the_sidebar(open_tab, size):
    tab = open_tab("rules", size)
    tab.type("Least bank", "3OO")
    tab.type("Three pairs", 750)
    tab.press("Add a meld by pattern")
    tab.type("Pattern", "aaabb")
    tab.type("Points", 600)
    expect(tab.find(".pattern .hint")).to_have_text("three of a kind and a pair")
    tab.go("Batch")
    with tab.settings():
        tab.press("Add a player")
        tab.slide("Target", "ArrowRight")
        expect_target(tab, "2,500")
        tab.choose("Rules", "kcd")
    tab.go("Rules")
    expect(typed(tab, "Least bank")).to_have_value("0")
    tab.choose("Start from", "default")
    expect(tab.find("[aria-invalid=true]")).to_have_value("3OO")
    tab.type("Least bank", 300)
    expect_line(tab, "min_bank=300", "three_pairs=750", "melds.aaabb=600", "players=3", "target=2500")


def test_whole_numbers_may_be_typed_as_the_lab_writes_them(open_tab):
    tab = open_tab("rules")
    tab.type("Three pairs", "1,500")
    tab.type("Farkle penalty", "1,000")
    expect_line(tab, "three_pairs=1500", "farkle_penalty=1000")
    tab.type("Farkle penalty", 0)
    expect(tab.command()).not_to_contain_text("penalty")
    tab.go("Batch")
    tab.type("Games", "1,200")
    tab.press("Run games")
    expect(tab.monitor("Games")).to_have_text("1,200")


@SIZES
def test_no_table_takes_the_place_of_another_and_each_keeps_its_target(open_tab, size):
    tab = open_tab("rules", size)
    tab.type("Target", 3000)
    tab.type("Three pairs", 750)
    expect(tab.field("Start from")).to_contain_text("default (changed)")
    tab.choose("Start from", "default")
    expect(typed(tab, "Three pairs")).to_have_value("0")
    tab.type("Least bank", 300)
    expect(tab.field("Start from")).to_contain_text("default (changed 2)")
    for number, bank in enumerate((350, 400), 1):
        load(tab, "house.yaml", f"min_bank: {bank}")
        expect(tab.field("Start from")).to_contain_text("house" if number == 1 else "house (2)")
    tab.choose("Start from", "default (changed)")
    expect_line(tab, "three_pairs=750", "target=3000")
    tab.go("Card")
    expect(tab.find(".sheet > .hint")).to_contain_text("This card is for a changed form of the default rules.")
    with tab.settings():
        tab.slide("Target", "ArrowRight")
        for name, points in (("default (changed)", "3,500"), ("kcd", "4,000"), ("default", "2,000")):
            tab.choose("Rules", name)
            expect_target(tab, points)
            tab.slide("Target", "ArrowLeft")
    expect_line(tab, "target=1500")
    tab.reload()
    with tab.settings():
        for name, points in (("kcd", "3,500"), ("default (changed)", "3,000"), ("default", "1,500")):
            tab.choose("Rules", name)
            expect_target(tab, points)


def test_a_table_that_is_named_or_changed_back_leaves_no_copy_behind(open_tab):
    tab = open_tab("rules")
    for bank, table in ((300, r"default \(changed\)"), (0, "default"), (350, r"default \(changed\)")):
        tab.type("Least bank", bank)
        expect(tab.field("Start from").locator("span")).to_have_text(re.compile(f"^{table}$"))
    tab.type("Name", "Oma")
    tab.page.keyboard.press("Enter")
    expect(tab.field("Start from")).to_contain_text("Oma")
    tab.field("Start from").click()
    expect(tab.page.get_by_role("option", name="Oma")).to_have_count(1)
    expect(tab.page.get_by_role("option", name="changed")).to_have_count(0)


def test_the_players_stay_when_other_rules_are_chosen(open_tab):
    tab = open_tab("rules")
    tab.choose("Players", "4")
    expect_line(tab, "players=4")
    tab.choose("Start from", "kcd")
    expect_line(tab, "rules=kcd", "players=4")
    tab.choose("Players", "2")
    tab.choose("Start from", "default")
    expect(tab.command()).to_have_text("farkle rules rules.target=2000")


def test_the_rules_fit_the_board_when_another_than_player_1_starts(open_tab):
    tab = open_tab("rules", PHONE)
    tab.type("Head start", 500)
    expect_line(tab, "head_start=500")
    tab.go("Play")
    tab.choose("You play", "second")
    expect(tab.monitor("Player 1 score")).to_have_text("500")
    tab.press("Rules of this game")
    sheet = tab.find(".rules-sheet")
    expect(sheet).to_contain_text("In this game, the order of play is greedy, You.")
    expect(sheet).to_contain_text("Whoever plays second starts with 500 points")
    expect(sheet).to_contain_text("If whoever plays first reaches it, the other has one last turn")
    expect(sheet).not_to_contain_text(re.compile(r"player \d", re.IGNORECASE))


@SIZES
def test_a_seat_starts_like_player_2_and_is_its_own_from_then_on(open_tab, size):
    tab = open_tab("batch", size)
    with tab.settings():
        for number in (3, 4):
            tab.press("Add a player")
            expect(tab.field(f"Player {number}")).to_contain_text("greedy")
        tab.choose("Player 2", "risky")
        tab.press("Loaded dice")
        tab.choose_dice("Player 2", "Lucky die")
        tab.press("Add a player")
        names = ["custom", "risky", "greedy", "greedy", "risky"]
        expect(tab.find(".seats .q-field__native")).to_contain_text(names)
        dice = ["ordinary dice", "6 lucky", "ordinary dice", "ordinary dice", "6 lucky"]
        expect(tab.find(".dice-button")).to_contain_text(dice)
    expect_line(tab, "players=5", within=".odds")
    odds = tab.rerun(".odds", "workers=0")
    assert [odds[f"p{number}"] for number in range(1, 6)] == names
    assert [odds[f"p{number}_dice"][0] for number in range(2, 6)] == ["lucky", "ordinary", "ordinary", "lucky"]


@SIZES
def test_a_double_tap_adds_or_removes_one(open_tab, size):
    tab = open_tab("rules", size)
    load(tab, "house.yaml", "target: 2000\nmelds: {12345: 1500, 23456: 1500, aaabb: 750}")
    expect(tab.find(".pattern")).to_have_count(3)
    tab.double_tap(tab.button("Remove this meld").first)
    tab.double_tap(tab.button("Add a meld by pattern"), 0)
    tab.type("Least bank", 300)
    expect_line(tab, "min_bank=300", "23456=1500")
    expect(tab.find(".pattern")).to_have_count(3)
    tab.go("Batch")
    with tab.settings():
        for name, seconds, count in (("Add a player", 0, 3), ("Add a player", 0.25, 4), ("Remove the last", 0, 3)):
            tab.double_tap(tab.button(name), seconds)
            expect(tab.find(".seats .picker")).to_have_count(count)
            expect(tab.page.get_by_role("listbox")).to_have_count(0)
        tab.type("Seed", 99)
    expect_line(tab, "players=3", "seed=99", within=".odds")


def test_a_finger_that_taps_twice_removes_one_meld(browser, lab):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as phone:
        tab = Tab(phone.new_page(), lab[1], "rules")
        load(tab, "house.yaml", "melds: {12345: 1500, 23456: 1500}")
        expect(tab.find(".pattern")).to_have_count(2)
        (remove := tab.button("Remove this meld").first).scroll_into_view_if_needed()
        place = remove.bounding_box()
        # Safari numbers no taps, and nor does this touch screen. So time stands still for the page between the two.
        tab.page.clock.set_fixed_time(0)
        for _ in range(2):
            tab.page.touchscreen.tap(place["x"] + 10, place["y"] + 10)
            expect(tab.find(".pattern")).to_have_count(1)
        tab.type("Least bank", 300)
        expect_line(tab, "min_bank=300", "23456=1500")


@pytest.mark.parametrize("next_step", ["upload", "slide"])
def test_a_refused_upload_goes_with_the_next_step(open_tab, next_step):
    tab = open_tab()
    tab.upload("Player 1", "first.yaml", "kind: nonsense")
    expect(tab.find(".problem")).to_contain_text("first.yaml")
    if next_step == "upload":
        tab.upload("Player 2", "second.yaml", "kind: nonsense")
        expect(tab.find(".problem")).to_have_text([re.compile("^second.yaml")])
    else:
        tab.slide("Threshold", "ArrowRight")
        expect(tab.find(".problem")).to_have_count(0)


def test_a_refused_bot_is_reported_until_the_next_duel(open_tab):
    tab = open_tab("duel")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Upload a champion as White")
    chooser.value.set_files({"name": "mine.yaml", "mimeType": "text/plain", "buffer": b"kind: custom"})
    expect(tab.find(".problem")).to_contain_text("mine.yaml is not an evolved bot")
    tab.press("Next game")
    expect(tab.find(".problem")).to_have_count(0)


def test_a_refusal_in_the_sidebar_names_the_field_and_replaces_the_one_before(open_tab):
    tab = open_tab("rules")
    tab.type("Head start", 1500)
    expect_line(tab, "head_start=1500")
    tab.go("Batch")
    tab.slide("Target", "ArrowLeft")
    expect(tab.find(".q-notification__message")).to_have_text("Head start: 1500 must be below the target, 1500")
    expect_target(tab, "2,000")
    tab.press("Add a player")
    expect(tab.find(".q-notification__message")).to_have_text([re.compile("^Head start: 1500 gives player 3")])
