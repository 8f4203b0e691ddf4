"""Larger tables and loaded dice in the odds, Batch, Tournament and Card."""

from pathlib import Path

from playwright.sync_api import expect

from evolve.output.terminal import percent
from tests.lab.support import PHONE, SIZES


def expect_the_batch_of_its_command(tab, *rates):
    tab.press("Run games")
    expect(tab.button("Export CSV")).to_be_enabled()
    match = tab.rerun(".view", "workers=0", "per_game=true")
    for number, rate in enumerate(rates, 1):
        expect(tab.monitor(f"Player {number} wins")).to_have_text(percent(match[rate]))
    for button, name in (("Export CSV", "summary.csv"), ("Export every game", "games.csv")):
        assert tab.download(button).read_bytes() == Path(match["output_dir"], name).read_bytes()
    return match


@SIZES
def test_eight_players_have_the_odds_and_the_batch_of_farkle_match(open_tab, size):
    tab, shares = open_tab("batch", size), [f"p{number}_share" for number in range(1, 9)]
    for each in tab.page.get_by_role("tab").all():
        expect(each).to_be_in_viewport(ratio=1)
    with tab.settings():
        for number in range(3, 9):
            tab.press("Add a player")
            expect(tab.field(f"Player {number}")).to_be_visible()
        expect(tab.button("Add a player")).to_have_count(0)
        tab.choose("Player 5", "optimal")
        expect(tab.find(".odds .problem")).to_have_text(
            "Exact methods and optimal play are for two players, not “Players: 8”. "
            "A batch can still measure the chances, unless a persona needs solving, as optimal does."
        )
        tab.press("Run games")
        expect(tab.find(".view .problem")).to_contain_text("for two players, not “Players: 8”")
        tab.choose("Player 5", "risky")
        expect(tab.find(".problem")).to_have_count(0)
        tab.switch("Rotate the seats every game")
    expect(tab.command(".odds")).to_contain_text("p5=risky seats=swap")
    odds = tab.rerun(".odds", "workers=0")
    expect(tab.find(".chance")).to_have_text([percent(odds[key]) for key in shares])
    expect(tab.find(".odds-middle")).to_contain_text("exact odds are for two players")
    match = expect_the_batch_of_its_command(tab, *shares)
    assert tab.hidden_sideways() == []
    tab.reload()
    expect(tab.monitor("Player 8 wins")).to_have_text(percent(match["p8_share"]))


@SIZES
def test_chosen_dice_are_those_of_each_command(open_tab, size):
    tab = open_tab("batch", size)
    with tab.settings():
        expect(tab.find(".dice-button")).to_have_count(0)
        tab.press("Loaded dice")
        tab.choose_dice("Player 1", "Weighted die", "Ordinary die", "Painted die (disputed weights)")
        tab.choose_dice("Player 2", "Lucky die")
    expect(tab.command(".odds")).to_contain_text("p2_dice={lucky:6}")
    odds = tab.rerun(".odds")
    assert odds["p1_dice"] == ["weighted", "ordinary", "painted", *["ordinary"] * 3]
    expect(tab.find(".chance")).to_have_text([percent(odds["p1_win"]), percent(odds["p2_win"])])
    assert expect_the_batch_of_its_command(tab, "p1_win", "p2_win")["p2_dice"] == ["lucky"] * 6
    expect(tab.find(".caption")).to_contain_text("The dice of greedy are 6 lucky.")

    tab.go("Card")
    expect(tab.command()).to_contain_text("p1_dice=")
    expect(tab.find(".sheet li")).to_have_text(tab.rerun()["instructions"])
    assert tab.hidden_sideways() == []

    tab.go("Tournament")
    tab.choose("Method", "simulation")
    tab.type("Games a pair", 200)
    tab.find(".view").get_by_role("button", name="Loaded dice").click()
    for holder, die, word in (("Everyone", "Lucky die", "p2_dice="), ("risky", "Weighted die", "dice:[weighted")):
        tab.choose_dice(holder, die)
        tab.press("Run tournament")
        expect(tab.command()).to_contain_text(word)
        result = tab.rerun(".view", "workers=0")
        standings = result["standings"]
        assert tab.download("Export CSV").read_bytes() == Path(result["output_dir"], "pairs.csv").read_bytes()
        expect(tab.find(".standings td:last-child")).to_contain_text([percent(each["win_share"]) for each in standings])
    expect(tab.find(".standings tbody tr").first).to_contain_text("risky6 weighted")
    assert tab.hidden_sideways() == []


def test_a_tournament_follows_the_size_of_the_table(open_tab):
    tab = open_tab("batch")
    with tab.settings():
        tab.press("Add a player")
    tab.go("Tournament")
    tab.type("Games a pair", 600)
    tab.press("Run tournament")
    expect(tab.find(".equilibrium")).to_contain_text("nobody gains by changing alone")
    result = tab.rerun(".view", "workers=0")
    assert result["even_share"] == 1 / 3
    expect(tab.find(".standings td:last-child")).to_contain_text([percent(x["win_share"]) for x in result["standings"]])


def test_a_joker_has_one_sign_in_the_catalogue_and_on_the_table(open_tab):
    tab = open_tab("adviser", PHONE)
    tab.choose_dice("You", "Balatro's die")
    assert tab.drawn_text(".keypad .face-7", "::before") == "J"
    tab.find(".dice-button").first.click()
    expect(tab.find(".dice-sheet .face-chances").nth(1)).to_contain_text("J 17%")
