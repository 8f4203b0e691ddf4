"""The rules that change a turn's course, in the editor, Watch, Play and the adviser."""

import shlex

from playwright.sync_api import expect

from evolve import api
from evolve.output.terminal import percent
from tests.lab.test_adviser import expect_the_advice_of_its_command, tap
from tests.lab.test_play import make
from tests.lab.test_watch import drawn_throws, finish, told_throws
from tests.support import read_csv


def with_all_four(open_tab, view):
    tab = open_tab("rules")
    tab.choose("The next player", "may take over a bank (piggyback)")
    tab.choose("The target", "must be hit exactly")
    tab.choose("Tries of a last die", "2")
    tab.choose("Adding to a triple", "is allowed until hot dice")
    expect(tab.command()).to_contain_text("rules.add_to_triple=true")
    expect(tab.find(".sentences .rule")).to_have_text(tab.rerun()["text"])
    tab.go(view)
    return tab


def test_a_game_is_watched_and_played_as_the_commands_tell_and_advise(open_tab):
    tab = with_all_four(open_tab, "Watch")
    finish(tab)
    told = tab.rerun()
    assert {"take_over", "start_afresh"} & {throw["action"] for throw in told["throws"]}
    assert drawn_throws(tab) == told_throws(told)
    expect(tab.find(".turn")).to_have_count(told["turns"])

    tab.go("Play")
    while "offer=" not in (
        expect(tab.command()).to_contain_text("farkle advise", timeout=30_000) or tab.command().inner_text()
    ):
        make(tab, tab.rerun())
    tab.press("Best move")
    shares = [percent(move["win_share"]) for move in tab.rerun()["moves"]]
    expect(tab.find(".best td:nth-child(2)")).to_have_text(shares)
    tab.press("Take over")
    expect(tab.find(".did-take_over.p1")).to_have_count(1)
    tab.reload()
    expect(tab.find(".did-take_over.p1")).to_have_count(1)


def test_the_adviser_follows_an_offer_a_triple_and_a_second_try(open_tab):
    tab = with_all_four(open_tab, "Adviser")
    tab.choose("You play", "second")
    tab.type("Points banked", 300)
    tab.choose("Dice left", "5")
    tab.press("Add")
    expect(tab.command()).to_contain_text("offer=5")
    expect(tab.find(".move .share")).to_have_text([percent(move["win_share"]) for move in tab.rerun()["moves"]])
    tab.find(".move").filter(has_text="Risk 300 on 5 dice").click()
    expect(tab.find(".hand .die")).to_have_count(5)
    tap(tab, 2, 2, 2, 3, 4)
    tab.find(".move").filter(has_text="Risk 500 on 2 dice").click()
    expect(tab.find(".hand .die")).to_have_count(2)
    tap(tab, 2, 6)
    expect_the_advice_of_its_command(tab, "triple=[2,2,2]", "turn=500")
    tab.find(".move").filter(has_text="Risk 700 on 1 die").click()
    expect(tab.find(".hand .die")).to_have_count(1)
    tap(tab, 3)
    tab.press("Throw it again")
    expect(tab.find(".hand .face-none")).to_have_count(1)
    tap(tab, 4)
    tab.press("End the turn")
    expect(tab.find(".last-action")).to_have_text("Last: You farkled")
    log = tab.download("Save log")
    (you,) = api.run("review", *shlex.split(read_csv(log)[0]["settings"]), log=log, track=False)["players"]
    assert you["decisions"] == 3  # the offer and two throws
