import re

import pytest
from playwright.sync_api import expect

from evolve import api
from evolve.output.terminal import percent
from tests.lab.support import SIZES, TARGET


def tap(tab, *faces):
    for face in faces:
        shown = tab.find(".hand .die:not(.face-none)").count()
        tab.press("Joker" if face == "J" else f"Face {face}")
        expect(tab.find(".hand .die:not(.face-none)")).to_have_count(shown + 1)


def share_text(move):
    interval = f" ({100 * move['low']:.2f}–{100 * move['high']:.2f})" if "low" in move else ""
    return percent(move["win_share"]) + interval


def cost_text(move):
    if "cost_high" not in move:
        return f"{100 * move['cost']:.2f}"
    return f"{100 * move['cost']:.2f} ± {100 * (move['cost_high'] - move['cost']):.2f}" if move["cost_high"] else "0"


def expect_the_advice_of_its_command(tab, *words):
    for word in words:
        expect(tab.command()).to_contain_text(word)
    advice = tab.rerun()
    assert advice["moves"]
    expect(tab.find(".move .share")).to_have_text(list(map(share_text, advice["moves"])))
    expect(tab.find(".move .cost")).to_have_text(list(map(cost_text, advice["moves"])))
    expect(tab.find(".prompt")).to_contain_text("Best: ")
    if advice["dice"]:
        expect(tab.find(".prompt")).to_contain_text("bank" if advice["bank"] else "throw on")
    return advice


def number(tab, label):
    return tab.field(label).locator("input")


@SIZES
def test_a_tapped_throw_has_the_advice_of_farkle_advise_and_the_game_goes_on(open_tab, size):
    tab = open_tab("adviser", size)
    tab.type("Your score", "1 200")
    tab.type("Opponent", 1500)
    tap(tab, 1, 5, 2, 3, 3, 4)
    tab.press("Take back the last face")
    expect(tab.find(".move, .view .command")).to_have_count(0)
    tap(tab, 6)
    advice = expect_the_advice_of_its_command(tab, "dice=[1,5,2,3,3,6]", "turn=0 me=1200 opponent=1500 seat=1")
    for each in (tab.find(".prompt"), tab.find(".keypad"), tab.field("Your score"), tab.find(".move").first):
        expect(each).to_be_in_viewport(ratio=1)
    assert tab.hidden_sideways() == []

    at = next(at for at, move in enumerate(advice["moves"]) if (move["keep"], move["bank"]) == ([1, 5], False))
    tab.find(".move").nth(at).click()
    expect(tab.find(".hand .die")).to_have_count(4)
    tap(tab, 4, 4, 4, 2)
    tab.reload()
    expect_the_advice_of_its_command(tab, "dice=[4,4,4,2]", "turn=150")
    tab.find(".move").filter(has_text="Bank 550").click()
    expect(number(tab, "Your score")).to_have_value("1750")
    tab.type("Points banked", 600)
    tab.press("Add")
    expect(number(tab, "Opponent")).to_have_value("2100")
    expect(tab.find(".prompt")).to_have_text("Opponent wins, 1,750 : 2,100.")
    for deed in ("Opponent banked 600", "You banked 550"):
        tab.press("Undo")
        expect(tab.find(".last-action")).to_have_text(f"Took back: {deed}")
    expect_the_advice_of_its_command(tab, "dice=[4,4,4,2]", "turn=150 me=1200 opponent=1500")
    tab.press("New game")
    (you,) = api.run("review", f"rules.target={TARGET}", log=tab.download("Save log"), track=False)["players"]
    assert (you["decisions"], you["cost"]) == (1, pytest.approx(advice["moves"][at]["cost"]))


@SIZES
def test_with_loaded_dice_it_says_which_die_to_set_aside(open_tab, size):
    tab = open_tab("adviser", size)
    tab.choose_dice("You", "Weighted die", "Pie die", "Balatro's die", "Weighted die")
    tab.choose_dice("Opponent", "Odd die")
    expect(tab.find(".hand .kind")).to_have_text(["Weighted", "Pie", "Balatro's", "Weighted", "Ordinary", "Ordinary"])
    tap(tab, 1)
    expect(tab.button("Face 6")).to_be_disabled()  # the pie die never shows it
    tap(tab, 2, "J", 3, 1, 6)
    advice = expect_the_advice_of_its_command(tab, "dice=[1,2,J,3,1,6]", "p2_dice")
    raised = tab.find(".hand .die").evaluate_all("dice => dice.map(die => die.matches('.kept'))")
    assert raised == [place in advice["places"] for place in range(1, 7)]
    assert tab.hidden_sideways() == []

    at = next(at for at, move in enumerate(advice["moves"]) if (move["places"], move["bank"]) == ([5], False))
    tab.find(".move").nth(at).click()
    expect(tab.find(".hand .kind")).to_have_text(["Weighted", "Pie", "Balatro's", "Weighted", "Ordinary"])
    tap(tab, 1, 3)
    tab.press("I threw only these 2 dice")
    expect_the_advice_of_its_command(tab, "dice=[1,3]", "thrown=[weighted,pie]", "turn=100")


CHAMPION = """kind: answer
dice: [weighted, weighted, ordinary, ordinary, ordinary, ordinary]
opponents:
  - {kind: fixed, threshold: 300, risk_dice: 2, dice: {mine: 6}, catalogue: {mine: {weights: [2, 1, 1, 1, 1, 1]}}}
"""


def test_a_champion_brings_its_dice_and_its_opponents_as_in_farkle_advise(open_tab, tmp_path):
    tab, file = open_tab("adviser"), tmp_path / "bag.yaml"
    file.write_text(CHAMPION)
    tab.upload("", "plain.yaml", "kind: fixed\nthreshold: 500\nrisk_dice: 1")
    expect(tab.find(".view .problem")).to_contain_text("plain brings no dice and no opponents")
    tab.upload("", file.name, CHAMPION)
    expect(tab.find(".dice-button")).to_contain_text(["You: 2 weighted, 4 ordinary", "Opponent: 6 mine"])
    tap(tab, 1, 2, 1, 5, 3, 4)
    settings = f"rules.target={TARGET}", f"persona={file}", "dice=[1,2,1,5,3,4]"
    assert expect_the_advice_of_its_command(tab, "kind:answer")["moves"] == api.run("advise", *settings)["moves"]
    assert tab.hidden_sideways() == []
    tab.choose("Players", "3")  # where the champion's opponents, and so their dice, do not count
    expect(tab.find(".dice-button").nth(1)).to_contain_text("Opponent 1: ordinary dice")
    tab.choose("Players", "2")
    expect(tab.field("Opponent")).to_be_visible()
    tab.switch("Advise every player")
    tab.choose("To throw", "Opponent")
    expect(tab.find(".hand .kind")).to_have_text(["mine"] * 6, ignore_case=True)
    tab.press("Undo")
    tab.choose_dice("Opponent", "Odd die")
    tab.reload()
    moves = expect_the_advice_of_its_command(tab, "odd")["moves"]
    assert moves == api.run("advise", *settings, "p2_dice={odd:6}")["moves"]


def test_a_farkle_ends_the_turn_and_what_cannot_occur_is_refused_in_the_words_of_the_page(open_tab):
    tab = open_tab("adviser")
    tab.type("This turn", 325)
    tab.button("Face 2").focus()
    tab.page.keyboard.type("223346")
    expect(tab.find(".view .problem")).to_have_text("This turn: 325 cannot occur; scores move in steps of 50")
    tab.type("This turn", 300)
    expect(tab.find(".prompt")).to_have_text("Farkle! No die scores.")
    expect(tab.find(".no-move")).to_contain_text(percent(tab.rerun()["win_share"]))
    tab.button("End the turn").press("Backspace")
    expect(tab.button("Face 1")).to_be_focused()
    tab.page.keyboard.type("4")
    expect(tab.command()).to_contain_text("dice=[2,2,3,3,4,4]")
    expect(tab.button("End the turn")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(number(tab, "This turn")).to_have_value("0")
    tab.type("Your score", "lots")
    expect(tab.find(".guard")).to_contain_text("Your score")
    expect(tab.find(".keypad")).to_have_count(0)
    tab.type("Your score", 0)


def test_solving_that_was_cancelled_can_be_asked_for_again(open_tab):
    tab = open_tab("adviser")
    tab.choose("Rules", "facebook")
    tap(tab, 1, 5, 2, 3, 3, 6)
    tab.press("Cancel")
    tab.press("Best move")
    expect(tab.find(".view .work-task")).to_be_visible()
    expect(tab.button("Best move")).to_have_count(0)
    tab.choose("Rules", "kcd")
    expect_the_advice_of_its_command(tab, "rules=kcd")


def test_under_a_penalty_it_counts_farkles_and_takes_a_score_below_zero(open_tab):
    tab = open_tab("rules")
    for label, value in {"Target": 1000, "Least first bank": 300, "Farkle penalty": 100}.items():
        tab.type(label, value)
    tab.choose("Farkles in a row", "2")
    expect(tab.command()).to_contain_text(re.compile("(?=.*farkle_penalty=100)(?=.*opening=300)(?=.*after=2)"))
    tab.go("Adviser")
    tab.choose("You play", "second")
    tab.press("Farkle")
    expect(number(tab, "Opponent's farkles")).to_have_value("1")
    tab.type("Your score", -100)
    tab.switch("You have banked before")
    tap(tab, 1, 5, 2, 3, 3, 6)
    advice = expect_the_advice_of_its_command(tab, "me=-100", "seat=2", "opponent_farkles=1", "me_opened=true")
    assert any(move["bank"] for move in advice["moves"])
    assert tab.hidden_sideways() == []
