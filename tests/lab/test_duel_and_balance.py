import base64
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evolve import api
from evolve.balance.result import Reading
from evolve.games.duel.bots import shipped_bots
from evolve.games.duel.summary import DuelResult, card_cells
from tests.lab.support import DESKTOP, PHONE, SIZES


def measured(metric):
    return Reading.from_json(metric).measured


def wanted(metric):
    return Reading.from_json(metric).wanted


def expect_table(tab, event):
    expect(tab.find(".sentence")).to_have_text(event["sentence"])
    for seat, side in zip((".white", ".black"), event["table"]["sides"], strict=True):
        expect(tab.find(f"{seat} .count.life")).to_have_text(str(side["life"]))
        matches = f"{side['matches']}{'match' if side['matches'] == 1 else 'matches'}"
        expect(tab.find(f"{seat} .side-count:has(.matches)")).to_have_text(matches)
        expect(tab.find(f"{seat} .slots .card-name")).to_have_text([card["name"] for card in side["row"] if card])
        expect(tab.find(f"{seat} .held .card-name")).to_have_text([card["name"] for card in side["hand"]])


def test_a_duel_is_that_of_farkle_duel_step_by_step(open_tab):
    tab = open_tab("duel")
    tab.choose("Game", "beta")
    tab.choose("Black", "idiot")
    tab.choose("Deck", "swarm")
    tab.press("Next game")
    expect(tab.command()).to_have_text("farkle duel game=beta deck=swarm white=normie black=idiot seed=7 replay=2")
    events = tab.rerun()["events"]
    first_round = sum(event["round"] <= 1 for event in events) - 1
    steps = [("Step", 1), ("One round", first_round), ("Whole game", len(events) - 1), ("Back", len(events) - 2)]
    for button, place in [*steps, ("Play on", len(events) - 1)]:
        tab.press(button)
        expect(tab.find(".view .slider")).to_have_text(f"Step {place + 1} of {len(events)}")
        expect_table(tab, events[place])
    expect(tab.button("Step")).to_be_disabled()

    place = max(at for at, each in enumerate(events) if 1 in [side["matches"] for side in each["table"]["sides"]])
    for _ in events[place + 1 :]:
        tab.press("Back")
    expect_table(tab, events[place])


@SIZES
def test_a_shipped_and_an_uploaded_champion_duel_as_on_the_command_line(open_tab, size):
    tab, text = open_tab("duel", size), shipped_bots()["gamma-champion"].read_text(encoding="utf-8")
    tab.choose("White", "alpha-champion")
    for name, content in (("bad.yaml", "kind: custom"), ("<mine>.yaml", text)):
        with tab.page.expect_file_chooser() as chooser:
            tab.press("Upload a champion as Black")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})
        expect(tab.find(".view")).to_contain_text("Black · <mine>" if content == text else "is not an evolved bot")
    tab.press("Whole game")
    told = tab.rerun()
    assert (told["white"], told["black"]) == ("alpha-champion", "<mine>")
    expect_table(tab, told["events"][-1])


@SIZES
def test_a_balancing_result_can_be_browsed_repeated_and_played(open_tab, runs, size):
    tab, result = open_tab("balance", size), runs.balanced
    expect(tab.find(".verdict .title")).to_have_text(result["verdict"].splitlines()[0])
    expect(tab.find(".ranks td:nth-child(3)")).to_have_text([f"{each['score']:.3f}" for each in result["top"]])
    expect(tab.find(".plot img")).to_have_count(len(result["plots"]))
    tab.page.wait_for_function("document.querySelector('.plot img').naturalWidth > 0")
    again = tab.rerun(".verdict", "workers=0", "track=false", "outputs=again")
    assert again["winner"] == result["winner"]

    expect(tab.command(".verdict").last).to_have_text(result["command"])

    tab.find(".ranks tbody tr").nth(1).click()
    second = result["top"][1]
    expect(tab.find(".metrics .heading")).to_contain_text("Rank 2")
    for column, words in ((2, measured), (3, wanted)):
        expect(tab.find(f".metrics td:nth-child({column})")).to_have_text(list(map(words, second["metrics"].values())))
    assert tab.download("Download").read_bytes() == Path(second["file"]).read_bytes()
    whole, metrics, settings = (tab.find(each).bounding_box() for each in (".ranks", ".metrics", ".settings"))
    assert settings["x"] + settings["width"] == pytest.approx(whole["x"] + whole["width"], abs=1)
    assert (metrics["y"] == settings["y"]) == (size == DESKTOP)

    tab.press("Step through a duel")
    expect(tab.command(".duel-view")).to_contain_text("rank-02.yaml")
    told = tab.rerun(".duel-view")
    assert second["settings"].items() <= told["settings"].items()
    expect_table(tab, told["events"][0])


def expect_cards(tab):
    """The card power that is shown is that of its command, whose result is returned."""
    result = tab.rerun(".card-power", "workers=0", "outputs=again")
    tab.expect_rows(".card-power", map(card_cells, DuelResult.from_json(result).cards))
    expect(tab.find(".card-power .shares")).to_contain_text(f"wins: {result['white_win']:.2%}")
    return result


@SIZES
def test_a_duel_and_its_cards_survive_a_reload_and_go_while_the_seed_is_refused(open_tab, size):
    tab = open_tab("duel", size)
    tab.choose("White", "alpha-champion")
    expect(tab.find(".evolved")).to_contain_text("alpha-champion evolved for other settings")
    tab.type("Games", 600)
    tab.press("Measure the cards")
    assert expect_cards(tab)["white"] == "alpha-champion"

    tab.type("Seed", "")
    tab.choose("Game", "gamma")
    expect(tab.find(".guard")).to_contain_text("Seed")
    expect(tab.find(".duel-table, .card-power, .view .command")).to_have_count(0)
    tab.type("Seed", 3)
    expect(tab.command(".duel-result")).to_contain_text("game=gamma white=alpha-champion black=normie seed=3")
    for _ in range(2):
        tab.press("Step")
    event = tab.rerun(".duel-result")["events"][2]
    expect_table(tab, event)
    expect(tab.command(".card-power")).to_contain_text("game=gamma white=alpha-champion black=normie games=600 seed=3")

    tab.reload()
    expect_table(tab, event)
    expect_cards(tab)
    tab.page.evaluate("scrollTo(0, 0)")
    for part in (".stepper", ".duel-side.black", ".duel-side.white"):
        expect(tab.find(part)).to_be_in_viewport(ratio=0.99)
    assert tab.hidden_sideways() == []


@pytest.fixture
def own_run(open_tab):
    """A run of the test's own, with two bots in its space. It is the newest while it lasts."""
    small = ["budget.rounds=1", "population=6", "games=40", "fresh_games=400", "top=3", "finalists=4", "effects=0"]
    small += ["challengers={rounds:1,generations:3,population:6}", "white=gamma-champion", "space.black=[idiot,normie]"]
    result = api.run("balance", "game=gamma", "challenge=false", *small, workers=0, seed=1, track=False)
    yield result
    shutil.rmtree(result["output_dir"], ignore_errors=True)


def expect_result(tab, result):
    expect(tab.find(".verdict .title")).to_have_text(result["verdict"].splitlines()[0])
    expect(tab.find(".ranks td:nth-child(3)")).to_have_text([f"{each['score']:.3f}" for each in result["top"]])
    (plot,) = result["plots"]
    data = base64.b64encode(Path(plot).read_bytes()).decode()
    expect(tab.find(".plot img")).to_have_attribute("src", f"data:image/png;base64,{data}")
    assert tab.download("Download").read_bytes() == Path(result["top"][1]["file"]).read_bytes()


def test_balance_keeps_to_one_result_while_its_run_is_resumed_and_removed(open_tab, own_run):
    tab = open_tab("balance", DESKTOP)
    tab.find(".ranks button").first.press("ArrowDown")
    expect(tab.find(".ranks button").nth(1)).to_be_focused()
    for _ in range(2):  # the second press begins the same duel anew
        expect(tab.find(".metrics .heading")).to_contain_text("Rank 2")
        tab.press("Step through a duel")
        expect(tab.find(".stepper .slider")).to_contain_text("Step 1 of")
        told = tab.rerun(".duel-result")
        assert (told["white"], told["black"]) == ("gamma-champion", own_run["top"][1]["settings"]["black"])
        tab.press("Whole game")
        expect_table(tab, told["events"][-1])
        tab.go("Balance")
    expect_result(tab, own_run)

    resumed = tab.rerun(".challenge", "budget.rounds=4", "workers=0")
    assert resumed["top"][1]["settings"] != own_run["top"][1]["settings"]
    tab.press("Download")
    expect(tab.find(".view .problem")).to_contain_text("was resumed")
    expect(tab.command()).to_have_count(0)
    tab.go("Duel")
    expect(tab.find(".view")).to_contain_text("was dealt anew")
    expect_table(tab, tab.rerun(".duel-result")["events"][0])
    tab.go("Balance")
    tab.press("Look for new runs")
    expect_result(tab, resumed)
    tab.page.set_viewport_size(PHONE)
    tab.reload()
    expect_result(tab, resumed)

    shutil.rmtree(resumed["output_dir"])
    tab.press("Download")
    expect(tab.find(".view .problem")).to_contain_text("has gone")
    tab.press("Look for new runs")
    expect(tab.find(".view")).to_contain_text("is no longer there")


@SIZES
def test_balance_has_the_card_power_and_the_challengers_of_its_commands(open_tab, own_run, size):
    tab = open_tab("balance", size)
    result = tab.rerun(".challenge", "budget.rounds=4", "workers=0")
    tab.press("Look for new runs")
    challenge = result["challenge"]
    expect(tab.find(".challenge td:nth-child(2)")).to_have_text(list(map(measured, challenge["metrics"].values())))
    missed = tab.find(".challenge .missed td:first-child")
    expect(missed).to_have_text([name for name, each in challenge["metrics"].items() if each["met"] is False])
    expect(missed.first).to_have_css("color", "rgb(154, 52, 18)")
    expect(tab.command(".challenge")).to_have_text(challenge["command"])
    kept = next(each for seat in ("first", "second") for each in challenge[seat] if each["file"] and each["weight"])
    expect(tab.find(".challenge")).to_contain_text(kept["description"])

    tab.find(".ranks tbody tr").nth(1).click()
    expect(tab.find(".metrics .heading")).to_contain_text("Rank 2")
    tab.type("Games", 600)
    tab.press("Measure the cards")
    assert expect_cards(tab)["settings"]["life"] == result["top"][1]["settings"]["life"]
    assert tab.hidden_sideways() == []
    expect(tab.find(".ranks [data-more=right], .metrics [data-more=right]")).to_have_count(0)

    tab.press("Step through their duel")
    expect(tab.command(".duel-result")).to_contain_text("best.yaml")
    told = tab.rerun(".duel-result")
    assert [told["white"], told["black"]] == [challenge[seat][0]["name"] for seat in ("first", "second")]
    assert "challenger" in told["white"] + told["black"]
    expect_table(tab, told["events"][0])
    note = re.compile(r"challenger-\d+ evolved for other settings")
    expect(tab.find(".evolved .about").first).to_be_visible()
    expect(tab.find(".evolved")).not_to_contain_text(note)
    tab.choose("Game", "alpha")
    expect(tab.find(".evolved")).to_contain_text(note)


def test_no_view_is_wider_than_a_phone(open_tab):
    tab = open_tab()
    tab.page.set_viewport_size({"width": 360, "height": 740})
    views = {"Watch": ".race", "Batch": ".empty", "Play": ".hand", "Tournament": ".members", "Card": ".lead"}
    for title, part in (views | {"Duel": ".sentence", "Balance": ".metrics"}).items():
        tab.go(title)
        expect(tab.find(part)).to_be_visible()
        tab.page.wait_for_function("document.documentElement.scrollWidth <= 360")
    tab.go("Watch")
    expect(tab.field("Rules")).to_have_count(0)
    tab.press("Settings")
    expect(tab.field("Rules")).to_be_visible()
