from pathlib import Path

from playwright.sync_api import expect

from evolve.balance.goals import measured, wanted
from evolve.games.card_bots import shipped_bots


def expect_table(tab, event):
    expect(tab.find(".sentence")).to_have_text(event["sentence"])
    for seat, side in zip((".white", ".black"), event["table"]["sides"], strict=True):
        expect(tab.find(f"{seat} .count.life")).to_have_text(str(side["life"]))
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


def test_a_shipped_and_an_uploaded_champion_duel_as_on_the_command_line(open_tab):
    tab, text = open_tab("duel"), shipped_bots()["gamma-champion"].read_text(encoding="utf-8")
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


def test_a_balancing_result_can_be_browsed_repeated_and_played(open_tab, runs):
    tab, result = open_tab("balance"), runs.balanced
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

    tab.press("Step through a duel")
    expect(tab.command(".duel-view")).to_contain_text("rank-02.yaml")
    told = tab.rerun(".duel-view")
    assert second["settings"].items() <= told["settings"].items()
    expect_table(tab, told["events"][0])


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
