"""Stray and double taps, undo and corrections; a family's table; and the review of its game."""

import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

from evolve import api
from tests.lab.support import PATIENCE, PHONE, Tab
from tests.lab.test_adviser import cost_text, expect_the_advice_of_its_command, number, share_text, tap
from tests.lab.test_play import make

_TYPE_AND_ENTER_AT_ONCE = """(field, text) => {
    document.execCommand("insertText", false, text);
    field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", keyCode: 13, bubbles: true}));
}"""


def on_a_phone(open_tab, rules=None):
    tab = open_tab("adviser", PHONE)
    if rules:
        with tab.settings():
            tab.choose("Rules", rules)
        expect(tab.button("Settings")).to_contain_text(rules)
    return tab


def move(tab, text):
    return tab.find(".move").filter(has_text=text).first


def expect_the_turn(tab, title):
    expect(tab.find(".others-turn .heading")).to_have_text(title)


def expect_status(tab, text):
    expect(tab.find(".last-action")).to_have_text(text)


def add(tab, points, left=None):
    tab.type("Points banked", points)
    if left:
        tab.choose("Dice left", str(left))
    tab.press("Add")
    expect_status(tab, re.compile(f"banked {points:,}$"))


def expect_the_review_of_its_command(tab):
    expect(tab.find(".review-costs")).to_be_visible()
    shutil.copy(tab.download("Save game.csv"), "game.csv")
    result = api.run(*shlex.split(tab.command(".review-sheet").inner_text())[1:], track=False)
    for at, column in ((1, "{name}"), (2, "{decisions}")):
        cells = [column.format(**each) for each in result["players"]]
        expect(tab.find(f".review-costs td:nth-child({at})")).to_have_text(cells)
    costs = [f"{100 * each['cost']:.2f}" for each in result["players"]]
    expect(tab.find(".review-costs td:nth-child(4)")).to_have_text(costs)
    expect(tab.find(".review-luck td:nth-child(3)")).to_have_text([f"{x['luck']:+z.2f}" for x in result["outcomes"]])
    assert tab.find(".review-sheet").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    return result


@pytest.mark.parametrize("seconds", [0, 0.25])
def test_a_double_tap_on_bank_banks_once_and_leaves_the_opponent_their_turn(open_tab, seconds):
    tab = on_a_phone(open_tab, "kcd")
    tap(tab, 1, 1, 1, 1, 2, 3)
    tab.double_tap(move(tab, "Bank 2,000"), seconds)
    expect_the_turn(tab, "Opponent's turn")
    expect(tab.find(".keypad")).to_have_count(0)
    tab.page.keyboard.type("5")
    add(tab, 500)
    expect(tab.find(".hand .face-none")).to_have_count(6)
    for deed in ("Opponent banked 500", "You banked 2,000"):
        tab.press("Undo")
        expect_status(tab, f"Took back: {deed}")


@pytest.mark.parametrize(("seconds", "lag"), [(0, 0), (0.25, 0), (0, 0.3)])
def test_a_double_tap_ends_one_turn_and_undoes_one_action_but_enters_two_faces(open_tab, seconds, lag):
    tab = on_a_phone(open_tab)
    tab.choose("Players", "4")
    tab.choose("You play", "fourth")
    expect_the_turn(tab, "Opponent 1's turn")
    if lag:
        tab.slow_down(lag)
    tab.double_tap(tab.button("Farkle"), seconds)
    expect_the_turn(tab, "Opponent 2's turn")
    tab.type("Points banked", 300)
    tab.double_tap(tab.button("Add"), seconds)
    expect_the_turn(tab, "Opponent 3's turn")
    tab.double_tap(tab.button("Farkle"), seconds)
    expect_status(tab, "Last: Opponent 3 farkled")
    tab.double_tap(tab.button("Face 5"), seconds)
    expect(tab.find(".hand .face-5")).to_have_count(2)
    tab.double_tap(tab.button("Undo"), seconds)
    expect_status(tab, "Took back: the face 5")
    tap(tab, 2)  # whose answer comes after that of any second undo
    expect(tab.find(".hand .face-5")).to_have_count(1)


def test_a_finger_that_double_taps_bank_and_a_phones_own_dice_picker(browser, lab):
    """On a phone, Quasar opens a list in a dialog, with a text field of its own."""
    android = "Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 Chrome/126.0 Mobile Safari/537.36"
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True, user_agent=android) as phone:
        phone.set_default_timeout(PATIENCE)
        tab = Tab(phone.new_page(), lab[1], "adviser")
        tap(tab, 1, 1, 1, 1, 2, 3)
        place = move(tab, "Bank 2,000").bounding_box()
        for _ in range(2):
            tab.page.touchscreen.tap(place["x"] + 40, place["y"] + 20)
            tab.page.wait_for_timeout(150)
        expect_the_turn(tab, "Opponent's last turn")
        expect_status(tab, "Last: You banked 2,000")

        tab.find(".dice-button").first.tap()
        tab.field("Die 1").tap()
        tab.find(".q-select__dialog input").fill("Weighted die")
        tab.page.keyboard.press("Enter")
        expect(tab.find(".q-select__dialog")).to_have_count(0)
        expect(tab.find(".dice-button").first).to_contain_text("You: weighted, 5 ordinary")
        expect(number(tab, "Die 1")).to_have_value(re.compile("^Weighted die"))
        assert tab.errors == []


def test_undo_takes_back_one_action_and_names_it_and_redo_brings_it_back(open_tab):
    tab = on_a_phone(open_tab)
    tab.choose("You play", "second")
    add(tab, 500)
    tap(tab, 1, 2, 3, 4)
    for face in (4, 3, 2, 1):
        tab.press("Undo")
        expect_status(tab, f"Took back: the face {face}")
        expect(tab.find(".hand .die:not(.face-none)")).to_have_count(face - 1)
        expect(number(tab, "Opponent")).to_have_value("500")
    tab.press("Undo")
    expect_status(tab, "Took back: Opponent banked 500")
    expect(tab.button("Undo")).to_be_disabled()
    tab.reload()
    tab.press("Redo")
    expect_status(tab, "Brought back: Opponent banked 500")
    expect(number(tab, "Opponent")).to_have_value("500")
    tab.press("New game")
    expect(number(tab, "Opponent")).to_have_value("0")
    tab.press("Undo")
    expect(number(tab, "Opponent")).to_have_value("500")


def test_a_correction_keeps_the_last_turn_and_a_winning_total_ends_the_game(open_tab):
    tab = on_a_phone(open_tab)
    tap(tab, 1, 1, 1, 1, 2, 3)
    move(tab, "Bank 2,000").click()
    expect_the_turn(tab, "Opponent's last turn")
    number(tab, "Opponent").select_text()
    tab.page.keyboard.type("1500", delay=60)
    expect_status(tab, "Last: Opponent's score set to 1,500")
    expect_the_turn(tab, "Opponent's last turn")
    add(tab, 300)
    expect(tab.find(".prompt")).to_have_text("You win, 2,000 : 1,800.")
    tab.type("Opponent", 2100)
    expect(tab.find(".prompt")).to_have_text("Opponent wins, 2,000 : 2,100.")

    with tab.settings():
        tab.choose("Rules", "kcd")
    tab.press("New game")
    expect(number(tab, "Opponent")).to_have_value("0")
    for label, ending in (("Opponent", "Opponent wins, 0 : 4,000."), ("Your score", "You win, 4,000 : 0.")):
        number(tab, label).select_text()
        tab.page.keyboard.type("4000", delay=60)
        expect(tab.find(".prompt")).to_have_text(ending)
        expect(tab.find(".keypad")).to_have_count(0)
        tab.press("Undo")
        expect(number(tab, label)).to_have_value("0")


def test_after_a_move_far_down_the_list_the_next_turn_is_in_sight(open_tab):
    tab = on_a_phone(open_tab)
    tab.choose("Players", "8")
    tap(tab, 1, 5, 2, 2, 2, 6)
    tab.double_tap(move(tab, "Bank 50"))
    expect_status(tab, "Last: You banked 50")
    expect(tab.find(".others-turn")).to_be_in_viewport(ratio=1)
    assert tab.hidden_sideways() == []


def test_a_die_that_is_set_aside_stays_there_when_it_is_tapped(open_tab):
    tab = on_a_phone(open_tab)
    tap(tab, 1, 2, 3, 3, 6, 6)
    move(tab, "Risk 100 on 5 dice").click()
    tab.find(".aside .die").click()
    tap(tab, 5, 2, 3, 3, 6)
    expect_the_advice_of_its_command(tab, "dice=[5,2,3,3,6]", "turn=100")


def test_a_die_that_is_typed_and_entered_is_the_die_that_is_played(open_tab):
    tab = on_a_phone(open_tab)
    tab.find(".dice-button").first.click()
    for place, text, shown in (
        (1, "Weighted die", "Weighted die"),
        (2, "pie", "Pie die"),
        (3, "nonsense", "Ordinary die"),
    ):
        field = number(tab, f"Die {place}")
        field.click()
        expect(tab.page.get_by_role("listbox")).to_be_visible()
        field.select_text()
        if place == 1:
            field.evaluate(_TYPE_AND_ENTER_AT_ONCE, text)
        else:
            tab.page.keyboard.type(f"{text}\n")
        expect(tab.page.get_by_role("listbox")).to_have_count(0)
        expect(field).to_have_value(re.compile(f"^{shown}"))
    expect(tab.find(".q-notification")).to_contain_text("No die is called “nonsense”")
    tab.press("Done")
    tap(tab, 1, 2, 5, 3, 3, 6)
    assert expect_the_advice_of_its_command(tab, "p1_dice")["thrown"] == ["weighted", "pie", *["ordinary"] * 4]


def test_a_table_of_four_has_played_out_advice_on_an_offer_and_a_review_that_counts_the_answer(open_tab):
    tab = open_tab("rules", PHONE)
    tab.choose("The next player", "may take over a bank (piggyback)")
    expect(tab.command()).to_contain_text("rules.piggyback=true")
    tab.go("Adviser")
    tab.choose("Players", "4")
    tab.choose("You play", "third")
    expect_the_turn(tab, "Opponent 2's turn")
    add(tab, 300)
    tab.type("Points banked", 650)
    tab.press("Add")
    expect(tab.find(".view .problem")).to_contain_text("Dice left: choose how many")
    add(tab, 650, left=4)
    advice = expect_the_advice_of_its_command(tab, "scores=[300,650,0,0]", "seat=3 offer=4")
    assert advice["take_over"]
    move(tab, "Start afresh").click()
    tap(tab, 1, 1, 1, 1, 2, 3)
    expect_the_advice_of_its_command(tab, "dice=[1,1,1,1,2,3]", "turn=0")
    assert tab.hidden_sideways() == []
    move(tab, "Bank 2,000").click()
    expect_the_turn(tab, "Opponent 1's last turn")
    tab.press("Farkle")
    expect(tab.find(".prompt")).to_have_text("You win, 2,000 : 0 : 300 : 650.")
    tab.press("Review this game")
    (you,) = expect_the_review_of_its_command(tab)["players"]
    assert (you["decisions"], you["worst"][0]["move"]) == (2, "start afresh")
    expect(tab.find(".worst")).to_contain_text("start afresh")


def test_a_family_that_taps_in_every_throw_gets_a_review_of_each_player_with_their_luck(open_tab):
    tab = on_a_phone(open_tab)
    tab.choose("Players", "3")
    tab.type("Names", "Ann, <b>Bo</b>, ann")
    tab.switch("Advise every player")
    tab.choose_dice(r"ann (3)", "Odd die")
    for name, faces, then in (
        ("Ann", (1, 1, 1, 1, 2, 3), "Bank 2,000"),
        ("<b>Bo</b>", (1, 5, 2, 3, 3, 6), "Risk 150"),
        ("<b>Bo</b>", (2, 3, 4, 6), None),
        ("ann (3)", (1, 5, 2, 3, 3, 6), "Risk 100"),
        ("ann (3)", (2, 3, 4, 6, 6), None),
    ):
        expect(tab.find(".prompt")).to_contain_text(re.compile(re.escape(name) + "'s (last )?turn. Tap"))
        tap(tab, *faces)
        if name == "Ann":
            expect_the_advice_of_its_command(tab, "p3_dice={odd:6}")
        (move(tab, then) if then else tab.button("End the turn")).click()
    expect(tab.find(".prompt")).to_have_text("Ann wins, 2,000 : 0 : 0.")
    tab.double_tap(tab.button("Review this game"))
    assert [each["result"] for each in expect_the_review_of_its_command(tab)["outcomes"]] == [1, 0, 0]
    expect(tab.find(".review-sheet .legend")).to_contain_text("<b>Bo</b>")
    expect(tab.find(".review-sheet .chart")).to_contain_text("100%")


def test_play_has_the_best_move_at_a_table_of_three_and_a_review_at_the_end(open_tab):
    tab = open_tab("play", PHONE)
    tab.press("Players and dice")
    tab.choose("Players", "3")
    tab.press("Players and dice")
    expect(tab.command()).to_contain_text("scores=[0,0,0]")
    advice = tab.rerun()
    tab.press("Best move")
    expect(tab.find(".best td:nth-child(2)")).to_have_text(list(map(share_text, advice["moves"])))
    assert tab.hidden_sideways() == []
    tab.switch("Cost of my moves")
    worse = next(each for each in advice["moves"][1:] if each["keep"] == advice["keep"])
    make(tab, worse | {"keep": []})  # the best move's dice are picked already
    expect(tab.find(".costs td:last-child")).to_have_text(cost_text(worse))
    tab.switch("Cost of my moves")
    review = tab.button("Review this game")
    while expect(review.or_(tab.find(".hand button").first)).to_be_visible() or not review.is_visible():
        make(tab, tab.rerun(".view", "games=20", "played_by=master"))
    review.click()
    assert len(expect_the_review_of_its_command(tab)["outcomes"]) == 3
