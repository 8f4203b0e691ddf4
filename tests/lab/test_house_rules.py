"""All house rules at once, at larger tables, from the editor to each view."""

import pytest
from playwright.sync_api import expect

from tests.lab.support import DESKTOP, PHONE
from tests.lab.test_seats_and_dice import expect_the_batch_of_its_command
from tests.lab.test_watch import drawn_throws, finish, told_throws

CHOICES = {
    "The next player": "may take over a bank (piggyback)",
    "The target": "must be hit exactly",
    "Tries of a last die": "2",
    "Adding to a triple": "is allowed until hot dice",
    "Once the target is reached": "everyone else has one turn",
}


@pytest.mark.parametrize(("players", "size"), [(3, DESKTOP), (8, PHONE)], ids=["three", "eight on a phone"])
def test_each_view_gives_what_its_command_gives(open_tab, players, size):
    tab = open_tab("rules", size)
    for label, choice in (CHOICES | {"Players": str(players)}).items():
        tab.choose(label, choice)
    tab.type("Farkle penalty", 500)
    expect(tab.command()).to_contain_text("farkle_penalty=500")
    expect(tab.find(".sentences .rule")).to_have_text(tab.rerun()["text"])

    tab.go("Watch")
    finish(tab)
    told = tab.rerun()
    assert len(told["scores"]) == players and {"take_over", "start_afresh"} & {x["action"] for x in told["throws"]}
    assert drawn_throws(tab) == told_throws(told)
    assert tab.hidden_sideways() == []

    tab.go("Batch")
    expect_the_batch_of_its_command(tab, *(f"p{number + 1}_share" for number in range(players)))
    expect(tab.find(".view .monitor-name").first).to_have_text("Player 1 win share")  # which includes shared wins

    tab.go("Card")
    expect(tab.command()).to_contain_text(f"players={players}")
    card = tab.rerun()
    expect(tab.find(".sheet li")).to_have_text(card["instructions"])
    expect(tab.find(".sheet .strength")).to_have_text(card["strength"])
    assert tab.hidden_sideways() == []

    tab.go("Play")
    tab.choose("You play", "third")
    tab.press("Take over")
    expect(tab.find(".did-take_over.p1")).to_have_count(1)
    expect(tab.find(".score")).to_have_count(players)
    expect(tab.find(".problem")).to_have_count(0)
