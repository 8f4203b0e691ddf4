import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evolve import api
from evolve.output.terminal import dice_text, percent
from tests.lab.support import PHONE, TARGET, Tab, serving
from tests.lab.test_adviser import share_text
from tests.lab.test_watch import drawn_throws, told_throws


def make(tab, move):
    """Pick the dice of one of `advise`'s moves, and throw on or bank."""
    for face in move["keep"]:
        picked = tab.find(".hand [aria-pressed=true]").count()
        tab.find(f".hand .face-{face}[aria-pressed=false]").first.click()
        expect(tab.find(".hand [aria-pressed=true]")).to_have_count(picked + 1)
    throws = tab.find(".throw").count()
    tab.press(re.compile(r"Bank [\d,]+" if move["bank"] else r"Throw \d"))
    expect(tab.find(".throw").nth(throws)).to_be_attached()


def test_the_best_move_and_the_cost_of_ones_own_are_those_of_farkle_advise(open_tab):
    tab = open_tab("play")
    expect(tab.find(".best, .costs")).to_have_count(0)
    moves = tab.rerun()["moves"]
    worst = moves[-1]
    assert worst["cost"] > 0.001
    make(tab, worst)
    tab.switch("Cost of my moves")
    expect(tab.find(".costs .heading")).to_have_text(f"Your moves have cost {100 * worst['cost']:.2f}")
    expect(tab.find(".costs td").nth(2)).to_contain_text(f"keep {dice_text(moves[0]['keep'])},")

    tab.press("Best move")
    advice = tab.rerun()
    expect(tab.find(".best td:nth-child(2)")).to_have_text([percent(move["win_share"]) for move in advice["moves"]])
    expect(tab.find(".hand [aria-pressed=true]")).to_have_count(len(advice["keep"]))

    tab.press("New game")
    expect(tab.find(".throw")).to_have_count(0)
    first = tab.rerun()["moves"][0]
    make(tab, first)
    review = api.run("review", f"rules.target={TARGET}", log=tab.download("Save log"), track=False)
    assert [each["game"] for each in review["outcomes"] if each["player"] == "You"] == ["1", "2"]
    assert (review["players"][0]["name"], review["players"][0]["cost"]) == ("You", pytest.approx(worst["cost"]))


def test_a_person_plays_a_game_to_its_end_from_the_second_seat(open_tab):
    tab = open_tab("play")
    tab.choose("Opponent", "cautious")
    tab.slide("Target", "PageDown")
    tab.choose("You play", "second")
    expect(tab.find(".turn").first).to_have_text("Turn 1 · cautious")
    while True:
        expect(tab.find(".hand button, .status.over").first).to_be_visible()
        if tab.find(".status.over").count():
            break
        expect(tab.command()).to_contain_text("seat=2")
        make(tab, tab.rerun())
    mine, theirs = (tab.monitor(f"Player {number} score").inner_text() for number in (1, 2))
    points = [int(each.replace(",", "")) for each in (mine, theirs)]
    assert max(points) >= 1000
    winner = "You win" if points[0] > points[1] else "cautious wins"
    expect(tab.find(".prompt")).to_contain_text(f"{winner}, {mine} : {theirs}")


def test_illegal_moves_are_not_offered(open_tab):
    tab = open_tab("play")
    tab.choose("Rules", "zilch")
    expect(tab.find(".goal")).to_have_text("Target 10,000")
    tab.find(".hand .face-1").first.click()
    expect(tab.find(".prompt")).to_contain_text("You need 300 to bank")
    expect(tab.button("Bank 100")).to_be_disabled()
    expect(tab.button("Throw 5 dice")).to_be_enabled()
    tab.find(".hand .face-2").first.click()
    expect(tab.find(".prompt")).to_have_text("Every die that you keep must score.")
    expect(tab.button("Throw on")).to_be_disabled()


def test_each_new_game_has_new_dice_even_after_a_loss_without_a_move(open_tab):
    tab = open_tab("play")
    tab.choose("Rules", "kcd")
    expect(tab.find(".goal")).to_have_text("Target 4,000")
    for target in (3500, 3000, 2500, 2000):
        tab.slide("Target", "ArrowLeft")
        expect(tab.find(".goal")).to_have_text(f"Target {target:,}")
    tab.type("Seed", 2)
    tab.choose("You play", "second")
    expect(tab.find(".prompt")).to_contain_text("greedy wins")
    for replay in (4, 6):  # of a batch that swaps seats, in which the opponent starts the even games
        tab.press("New game")
        expect(tab.find(".hand button, .status.over")).to_have_count(0)
        told = api.run("play", "rules.target=2000", rules="kcd", p2="greedy", seats="swap", seed=2, replay=replay)
        expect(tab.find(".hand button")).not_to_have_count(0)
        drawn = drawn_throws(tab)
        assert drawn and drawn == told_throws(told)[: len(drawn)]


def test_the_keyboard_keeps_its_place_from_throw_to_throw(open_tab):
    tab = open_tab("play")
    for bank in (False, True):
        move = next(each for each in tab.rerun()["moves"] if each["bank"] == bank)
        for face in move["keep"]:
            picked = tab.find(".hand [aria-pressed=true]").count()
            tab.find(f".hand .face-{face}[aria-pressed=false]").first.press("Space")
            expect(tab.find(".hand [aria-pressed=true]")).to_have_count(picked + 1)
        before = tab.command().inner_text()
        tab.button(re.compile(r"Bank [\d,]+" if bank else r"Throw \d")).press("Enter")
        expect(tab.command()).not_to_have_text(before)
        expect(tab.find(".hand button").first).to_be_focused()


def test_a_game_on_a_phone_keeps_its_rules_its_moves_and_their_cost_over_a_reload(open_tab):
    tab = open_tab("play", PHONE)
    worst = tab.rerun()["moves"][-1]
    make(tab, worst)
    expect(tab.find(".hand button")).not_to_have_count(0)
    for each in (*tab.find(".score").all(), tab.find(".hand"), tab.button("Bank")):
        expect(each).to_be_in_viewport(ratio=1)
    tab.switch("Cost of my moves")
    command, throws = tab.command().inner_text(), tab.find(".throw").all_inner_texts()
    with tab.settings():
        tab.choose("Rules", "zilch")
    for _ in range(2):
        expect(tab.find(".view .note")).to_contain_text("keeps the settings that it began with")
        expect(tab.command()).to_have_text(command)
        assert tab.find(".throw").all_inner_texts() == throws
        cost = tab.find(".costs td").nth(3)
        expect(cost).to_have_text(f"{100 * worst['cost']:.2f}")
        tab.find(".costs .heading").evaluate("each => each.scrollIntoView()")
        expect(cost).to_be_in_viewport(ratio=1)
        tab.press("Rules of this game")
        expect(tab.find(".rules-sheet .rule")).to_have_text(api.run("rules", f"rules.target={TARGET}")["text"])
        tab.reload()
    tab.press("New game")
    expect(tab.command()).to_contain_text("rules=zilch")


@contextmanager
def lab_under(rules, window, view):
    """A tab on a lab of its own, which is started with these rules."""
    with serving("lab", Path.cwd(), "seed=1", *(f"rules.{each}" for each in rules.split())) as (_, address):
        tab = Tab(window.new_page(), address, view)
        yield tab
        assert tab.errors == []
        tab.page.close()
    assert "Traceback" not in Path("server.log").read_text()


def test_the_best_move_under_a_penalty_is_that_of_farkle_advise(window):
    with lab_under("target=3000 farkle_penalty=200 penalty_after=2 opening=300", window, "play") as tab:
        for _ in range(40):  # throw on until a penalty has struck and the count has begun again
            expect(tab.find(".hand button")).not_to_have_count(0)
            if re.search(r" me=-.* me_farkles=1", tab.command().inner_text()):
                break
            make(
                tab,
                min((each for each in tab.rerun()["moves"] if not each["bank"]), key=lambda each: each["dice_left"]),
            )
        else:
            pytest.fail("no penalty struck")
        tab.press("Best move")
        shares = [percent(move["win_share"]) for move in tab.rerun()["moves"]]
        expect(tab.find(".best td:nth-child(2)")).to_have_text(shares)


def test_rules_beyond_the_exact_methods_have_a_played_out_best_move_and_no_odds_but_a_batch(window):
    with lab_under("single_five=51", window, "play") as tab:
        tab.press("Best move")
        expect(tab.command()).to_contain_text("method=simulate")
        expect(tab.find(".best td:nth-child(2)")).to_have_text(list(map(share_text, tab.rerun()["moves"])))
        tab.go("Batch")
        expect(tab.find(".odds .problem")).to_contain_text("can still measure the chances")
        expect(tab.find(".chance")).to_have_text(["–", "–"])
        tab.type("Games", 100)
        tab.press("Run games")
        expect(tab.monitor("Games")).to_have_text("100")
        expect(tab.find(".rate-panel svg")).not_to_contain_text("exact")


def test_moves_made_while_the_game_is_solved_do_not_start_the_solving_again(open_tab):
    tab = open_tab("play")
    for _ in range(10):
        tab.slide("Target", "PageUp")
    expect(tab.find(".goal")).to_have_text("Target 20,000")
    tab.switch("Cost of my moves")
    tab.press("Best move")
    task = tab.find(".view .work-task")
    expect(task).to_have_text(re.compile(r"Solving the game, ([2-9]|\d\d)%"))
    before = int(re.search(r"\d+", task.inner_text())[0])
    make(tab, {"keep": [1], "bank": False})
    (shown,) = task.all_inner_texts()  # without waiting, since a new start hides the bar for a moment
    assert int(re.search(r"\d+", shown)[0]) >= before
    tab.find(".view").get_by_role("button", name="Cancel").click()


def test_a_person_is_held_to_the_house_rules(window):
    # A throw of five dice either wins with a triple, or all its dice are one meld.
    rules = "dice=5 keep=all hot_dice=must_throw melds={abcde:50,aabcd:50,aabbc:50} instant_win=[aaa]"
    with lab_under(rules, window, "play") as tab:
        expect(tab.find(".hand button")).to_have_count(5)
        tab.find(".hand button").first.click()
        expect(tab.find(".prompt")).to_have_text("Keep as many dice as can score, and no others.")
        while not tab.find(".status.over").count():
            for picked in range(tab.find(".hand [aria-pressed=true]").count(), 5):
                tab.find(".hand [aria-pressed=false]").first.click()
                expect(tab.find(".hand [aria-pressed=true]")).to_have_count(picked + 1)
            expect(tab.find(".prompt")).to_contain_text("Hot dice must be thrown again.")
            expect(tab.button(re.compile(r"Bank [\d,]+"))).to_be_disabled()
            tab.press("Throw 5 dice")
            expect(tab.find(".hand button[aria-pressed=true]")).to_have_count(0)
            expect(tab.find(".hand button, .status.over").first).to_be_visible()
        expect(tab.find(".prompt")).to_contain_text("You win at once")
        expect(tab.find(".did-win .what")).to_have_text("Wins the game at once")
