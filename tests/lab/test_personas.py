import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from evolve import api
from evolve.analysis.sheet import Sheet
from evolve.analysis.sheet_pdf import sheet_pdf
from evolve.analysis.tournament import Tournament
from evolve.lab.settings import add_entry, uploaded
from evolve.output.terminal import percent
from tests.lab.support import SEED, SIZES, TARGET
from tests.support import ROOT, TINY, read_csv, with_interval

GENES = "kind: custom\nthreshold: 350\nlead_modifier: -100\nrisk_dice: 1\n"
ODD_NAME = "=<img src=x onerror=alert(1)> $(x) ${y} 'š', {a|b}"


def test_a_bad_upload_gets_a_clear_message_and_changes_nothing(open_tab):
    tab = open_tab()
    cases = [
        ("typo.yaml", GENES.replace("threshold", "treshold"), "typo.yaml, line 2: treshold is not a setting"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\x01\x02", "photo.png: this is not a text file"),
        ("huge.yaml", b"#" * 1_000_001, "larger than the limit of 1,000,000 bytes"),
        ("<b>list.yaml", "- greedy", "<b>list.yaml: this is not a persona file"),
    ]
    for name, content, message in cases:
        tab.upload("Player 2", name, content)
        expect(tab.find(".side .problem")).to_contain_text(message)
    expect(tab.command()).to_contain_text("p2=greedy")
    tab.upload("Player 2", "typo.yaml", GENES.encode("utf-16"))
    expect(tab.field("Player 2")).to_contain_text("typo (uploaded)")
    expect(tab.find(".side .problem")).to_have_count(0)


@pytest.mark.parametrize(
    "text",
    [
        "bot.py:Bot",
        "name: x\nclass: bot.py:Bot",
        "kind: python\ncode: bot.py:Bot",
        "!!python/object/apply:pathlib.Path.touch [ran]",
    ],
)
def test_an_upload_runs_no_code(text, tmp_path):
    (tmp_path / "bot.py").write_text("open('ran', 'w').close()")
    with pytest.raises(UserError, match=r"mine\.yaml"):
        uploaded("mine.yaml", text.encode())
    assert not (tmp_path / "ran").exists()


def test_namesakes_get_numbers_unless_they_play_alike():
    entries = {}
    files = [("a b", GENES), ("a b", GENES), ("a b", "kind: optimal"), ("A-B", GENES), ("a b", "kind: optimal")]
    names = [add_entry(entries, uploaded(f"{name}.yaml", text.encode())) for name, text in files]
    assert names == ["a b", "a b", "a b 2", "A-B 3", "a b 2"]


def test_a_name_in_a_file_stays_text_everywhere(open_tab):
    tab = open_tab()
    tab.upload("Player 1", "odd.yaml", f'name: "{ODD_NAME}"\n{GENES}')
    for place in (".odds-side.p1", ".lane.p1", ".side .picker.p1"):
        expect(tab.find(place)).to_contain_text(ODD_NAME)
    tab.press("Whole game")
    expect(tab.find(".turn").first).to_have_text(f"Turn 1 · {ODD_NAME}")
    expect(tab.monitor("Player 1 score")).to_have_text(f"{tab.rerun()['scores'][0]:,}")
    assert read_csv(tab.download("Export CSV"))[0]["p1"] == f"'{ODD_NAME}"
    tab.find(".score-panel .chart").hover()
    expect(tab.find(".score-panel .chart > div").last).to_contain_text(ODD_NAME)

    tab.go("Tournament")
    tab.press("Run tournament")
    expect(tab.find(".standings")).to_contain_text(ODD_NAME)
    standings = tab.rerun()["standings"]
    expect(tab.find(".standings td:last-child")).to_have_text([percent(each["win_share"]) for each in standings])
    row = tab.find(".standings td:nth-child(2)").all_inner_texts().index(ODD_NAME)
    tab.find(".map-panel .chart").hover(position={"x": 400, "y": 24 + 40 * row})
    expect(tab.find(".map-panel .chart > div").last).to_contain_text(f"{ODD_NAME} against")

    tab.go("Card")
    expect(tab.find(".sheet .title")).to_have_text(f"How to play like {ODD_NAME}")
    assert tab.page.locator("img").count() == 0


def test_an_uploaded_expert_is_written_out_in_its_command(open_tab):
    tab, champion = open_tab(), ROOT / "tests" / "samples" / "v1" / "persona-expert.yaml"
    tab.upload("Player 1", "expert.yaml", champion.read_bytes())
    expect(tab.command(".odds")).to_contain_text("kind:expert")
    exact = api.run("match", f"rules.target={TARGET}", p1=champion, method="exact")
    assert tab.rerun(".odds")["p1_win"] == exact["p1_win"]
    expect(tab.find(".chance").first).to_have_text(percent(exact["p1_win"]))


def test_champions_from_folders_and_from_the_store_meet_in_a_tournament(open_tab, runs):
    tab, names = open_tab(), [f"classic-{TARGET}-{run['run_id'][:4]}" for run in (runs.evolved, runs.only_stored)]
    for role, name in zip(("Player 1", "Player 2"), names, strict=True):
        tab.choose(role, f"{name} (champion of generation 3)")
    tab.slide("Target", "ArrowRight")
    expect(tab.find(".side .p2 .note")).to_contain_text(f"evolved for other rules: target {TARGET}")

    tab.press("Loaded dice")
    tab.choose_dice("Player 2", "Lucky die")
    expect(tab.find(".side .p2 .note")).to_contain_text("evolved for ordinary dice, and now throws 6 lucky")

    tab.go("Tournament")
    expect(tab.find(".origins")).to_contain_text(f"{names[0]} evolved for other rules: target {TARGET}")
    tab.choose("Method", "simulation")
    tab.type("Games a pair", 200)
    tab.press("Run tournament")
    result = tab.rerun()
    assert set(names) <= {each["name"] for each in result["standings"]}
    cells = [[str(each["rank"]), each["name"], with_interval(each, "win_share")] for each in result["standings"]]
    expect(tab.find(".standings td")).to_have_text([cell for row in cells for cell in row])
    expect(tab.find(".equilibrium")).to_have_text(" ".join(Tournament.from_json(result).equilibrium_sentences))
    expect(tab.find(".equilibrium")).to_contain_text(re.compile("equilibrium.*cycle"))
    shares = [f"{100 * share:.2f}" for row in result["matrix"] for share in row if share is not None]
    drawn = [text for text in tab.find(".map-panel svg text").all_text_contents() if re.fullmatch(r"[\d.]+", text)]
    assert list(map(float, drawn)) == pytest.approx(list(map(float, shares)), abs=0.051)
    assert read_csv(tab.download("Export CSV")) == read_csv(f"{result['output_dir']}/pairs.csv")
    tab.type("Seed", 8)
    expect(tab.find(".stale")).to_contain_text("settings have changed")
    tab.type("Seed", "eight")
    expect(tab.find(".guard")).to_contain_text("Seed")
    expect(tab.find(".results, .view .command")).to_have_count(0)
    expect(tab.find(".view button[inert]")).to_have_count(2)
    tab.reload()
    expect(tab.find(".standings td")).to_have_text([cell for row in cells for cell in row])


def test_a_run_that_is_new_or_resumed_is_found_and_every_command_plays_what_is_shown(open_tab, request):
    tab, settings = open_tab("tournament"), [*TINY, f"rules.target={TARGET}", "workers=0", "track=false"]
    first = api.run("evolve", *settings, generations=1, seed=5)
    request.addfinalizer(lambda: shutil.rmtree(first["output_dir"]))
    name, file = f"classic-{TARGET}-{first['run_id'][:4]}", first["champion"]
    tab.press("Find champions")
    tab.field("Personas").click(position={"x": 600, "y": 8})
    expect(tab.page.get_by_role("option", name=f"{name} (champion of generation 1)")).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.go("Batch")
    tab.choose("Player 1", f"{name} (champion of generation 1)")

    def expect_a_batch_of_the_file():
        match = api.run("match", f"rules.target={TARGET}", p1=file, games=2000, seed=SEED, workers=0)
        tab.press("Run games")
        expect(tab.monitor("Total turns")).to_have_text(f"{match['turns']:,}")
        assert tab.rerun(".view", "workers=0")["turns"] == match["turns"]
        return match["turns"]

    before = expect_a_batch_of_the_file()
    api.run("evolve", resume=first["output_dir"], generations=6)
    again = tab.rerun(".view", "workers=0")
    assert again["turns"] == before
    assert tab.download("Export CSV").read_bytes() == Path(again["output_dir"], "summary.csv").read_bytes()

    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.field("Player 1")).to_contain_text(f"{name} (champion of generation 6)")
    expect(tab.find(".view .note")).to_contain_text("settings have changed")
    assert expect_a_batch_of_the_file() != before


def test_a_strategy_card_is_that_of_farkle_card_and_so_is_its_pdf(open_tab):
    tab = open_tab("card")
    tab.choose("Persona", "max-score")
    expect(tab.command()).to_contain_text("persona=max-score")
    card = tab.rerun()
    expect(tab.find(".sheet .lead")).to_have_text(card["description"])
    expect(tab.find(".sheet .strength")).to_have_text(card["strength"])
    expect(tab.find(".sheet li")).to_have_text(card["instructions"])
    cells = [cell for row in card["charts"][0]["rows"] for cell in row]
    expect(tab.find(".sheet table").first.locator("td")).to_have_text(cells)
    expect(tab.find(".sheet li").first).to_have_css("text-align", re.compile("start|left"))
    for name, paper in (("Print on A4", "a4"), ("Print on Letter", "letter")):
        assert tab.download(name).read_bytes() == sheet_pdf(Sheet.from_json(card), paper)


def test_the_card_view_finds_the_strongest_card(open_tab):
    tab = open_tab("card")
    with tab.settings():
        tab.choose("Rules", "kcd")
    tab.page.get_by_role("button", name="Strongest").click()
    expect(tab.find(".sheet .title")).to_have_text("How to play like master", timeout=60_000)
    expect(tab.command()).to_contain_text("persona=master")


@SIZES
def test_a_card_gives_its_rules_in_sentences_and_a_last_turn_only_where_there_is_one(open_tab, size):
    tab = open_tab("card", size)
    tab.choose("Persona", "max-score")
    for rules, sentence, has_last_turn in (
        ("zilch", "A turn below 300 may not be banked.", True),
        ("kcd", "The first to reach it wins.", False),
    ):
        with tab.settings():
            tab.choose("Rules", rules)
        expect(tab.find(".sheet")).to_contain_text(sentence)
        text = tab.find(".sheet").inner_text()
        assert ("last turn" in text) == has_last_turn
        assert not re.search(r"\w_\w|can afford", text)
        expect(tab.find(".sheet li")).to_have_text(tab.rerun()["instructions"])
        assert tab.hidden_sideways() == []
