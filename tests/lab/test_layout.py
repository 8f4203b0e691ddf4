"""What is drawn can be read: nothing is covered, paged away or broken within a word."""

import pytest
from playwright.sync_api import expect

from tests.lab.support import PHONE
from tests.lab.test_watch import finish

WIDTHS = pytest.mark.parametrize("size", [{"width": 1280, "height": 720}, PHONE], ids=["laptop", "phone"])
BROKEN_WORDS = r"""cells => cells.flatMap(cell => {
    const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
    while (text.nextNode()) {
        for (const word of text.currentNode.data.matchAll(/\S+/g)) {
            range.setStart(text.currentNode, word.index);
            range.setEnd(text.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(each => each.top)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
})"""


@WIDTHS
def test_the_standings_break_no_word(open_tab, size):
    tab = open_tab("tournament", size)
    tab.choose("Method", "simulation")
    tab.type("Games a pair", 20)
    tab.find(".view").get_by_role("button", name="Loaded dice").click()
    tab.choose_dice("Everyone", "Weighted die", "Lucky die")
    tab.press("Run tournament")
    expect(tab.find(".standings td").first).to_be_visible()
    assert tab.find(".standings td").evaluate_all(BROKEN_WORDS) == []
    assert tab.hidden_sideways() == []
    assert size == PHONE or tab.find(".standings [data-more*=right]").count() == 0


@WIDTHS
@pytest.mark.parametrize("players", [2, 7])
def test_the_board_names_every_player_and_no_marker_covers_the_target(open_tab, size, players):
    tab = open_tab("rules", size)
    tab.choose("Players", str(players))
    tab.go("Watch")
    with tab.settings():
        tab.choose("Player 1", "point-maximizer")
        tab.choose("Player 2", "conservative")
    expect(tab.command()).to_contain_text("p2=conservative")
    finish(tab)
    names = tab.find(".score-panel .legend > *")
    expect(names).to_have_text(tab.find(".score .monitor-name").all_inner_texts())
    panel = tab.find(".score-panel").bounding_box()
    for each in names.all():
        place = each.bounding_box()
        assert panel["x"] <= place["x"] <= place["x"] + place["width"] <= panel["x"] + panel["width"]
        assert each.evaluate("each => each.scrollWidth <= each.clientWidth")
    target = tab.find(".goal").bounding_box()
    for marker in tab.find(".marker").all():
        marker.evaluate("each => Object.assign(each.style, {transition: 'none', bottom: '100%'})")  # its highest
        assert target["y"] + target["height"] <= marker.bounding_box()["y"]


def test_a_card_s_share_of_the_deck_is_not_written_as_a_count(open_tab):
    rules = open_tab("duel").find(".duel-result > .hint")
    expect(rules).to_contain_text("deck Rat 1/1 cost 1 share 2, Viper")
    expect(rules).not_to_contain_text("×")
