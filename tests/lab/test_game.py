"""A lab that is started with a designer's game."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from evolve import api
from tests.lab.support import DESKTOP, PATIENCE, PHONE, SIZES, Tab, serving
from tests.support import ROOT

MARKUP = "<img src=x onerror=alert(1)> ${oc.env:HOME} {{ 1 }}"
NIM = f"""
from dataclasses import dataclass

@dataclass
class Nim:
    heap: int = 9
    title: str = "heap"
    is_strict: bool = False

    def start(self, random):
        self.player, self.left = 0, self.heap

    def moves(self):
        return [each for each in (1, 2) if each <= self.left]

    def make(self, move, random):
        if self.is_strict and self.left == 37:
            self.left //= 0
        self.left, self.player = self.left - move, 1 - self.player

    def outcome(self, player):
        return player != self.player

    def bot_one(self, random):
        return 1

    def describe(self, move):
        return f"take {{move}} " + {MARKUP!r}

    def __str__(self):
        return f"{{self.title}} {{self.left}}"
"""


@contextmanager
def lab_of(folder, *settings):
    shutil.copytree(ROOT / "examples", folder / "examples", copy_function=shutil.copy2)
    with serving("lab", folder, "seed=1", *settings) as (_, address):
        yield folder, address
    assert "Traceback" not in (folder / "server.log").read_text()


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    with lab_of(tmp_path_factory.mktemp("pig"), "game=examples/pig_rules.py:Pig", "game.target=30") as served:
        yield served


@pytest.fixture
def visit(browser, in_empty_folder, monkeypatch):
    tabs = []

    def opened(served, view, size=DESKTOP):
        monkeypatch.chdir(served[0])  # the shown commands are for the lab's folder
        page = browser.new_page(viewport=size, has_touch=size == PHONE, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE)
        tabs.append(Tab(page, served[1], view))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
        assert tab.errors == []


def expect_step(tab, at, count=r"\d+"):
    expect(tab.find(".stepper .slider")).to_have_text(re.compile(f"^Step {at} of {count}$"))


def move(tab, place=0):
    before = tab.find(".stepper .slider").inner_text()
    tab.find("button.game-move").nth(place).press("Enter")
    expect(tab.find(".stepper .slider")).not_to_have_text(before)


def own_moves(tab):
    return tab.find(".said").filter(has_text="You:")


def test_watch_steps_back_and_forth_through_the_game_of_its_command(visit, pig):
    tab = visit(pig, "watch")
    tab.type("target", 20)
    tab.type("head_start", 3)
    tab.field("Player 1").click()
    expect(tab.command()).to_contain_text("game.head_start=3")  # which leaves that list open
    tab.page.get_by_role("option", name="optimal").click()
    expect(tab.command()).to_contain_text("game.target=20 game.head_start=3 seed=1 p1=optimal p2=hold20")
    told, game = tab.rerun(), tab.command().inner_text().split()[2:5]
    solved = api.run("match", *game, p1="optimal", p2="optimal", method="exact")
    expect(tab.find(".move-worth.best")).to_have_text(f"{solved['p1_share']:.1%}")
    tab.press("Whole game")
    expect(tab.find(".mover")).to_have_text(f"{told[told['result']]} ({told['result']}) wins")
    for at in (-2, -3):
        tab.press("Back")
        expect(tab.find(".position")).to_have_text(told["events"][at]["position"])
        expect(tab.find(".made .move-words")).to_have_text(told["events"][at + 1]["move"])
    tab.reload()
    expect_step(tab, len(told["events"]) - 2, len(told["events"]))
    tab.find(".happening").first.click()
    expect_step(tab, 1)


@SIZES
def test_a_double_tap_makes_one_move_and_a_game_keeps_its_settings(visit, pig, size):
    tab = visit(pig, "play", size)
    expect(tab.find(".move-worth").first).to_have_text(re.compile(r"^[\d.]+%, hold20's choice$"))
    tab.double_tap(tab.find("button.game-move").last)
    expect(own_moves(tab)).to_have_text(["You: bank"])
    with tab.settings():
        tab.type("target", "1,000")
    expect(tab.find(".view .notice")).to_contain_text("This game keeps")
    tab.reload()
    expect(own_moves(tab)).to_have_text(["You: bank"])
    while tab.find("button.game-move").count():
        move(tab, 1)
    expect(tab.find(".mover")).to_have_text("hold20 (p2) wins")
    assert tab.hidden_sideways() == []
    tab.find(".happening").first.click()
    tab.press("Play on from here")
    expect_step(tab, 1, 1)
    tab.double_tap(tab.button("New game"))
    expect(tab.field("Game").locator("input")).to_have_value("2")
    expect(tab.find(".view .notice")).to_have_count(0)


def test_a_champion_is_uploaded_as_data_and_no_file_names_a_class(visit, pig):
    tab, head = visit(pig, "watch"), "version: 1\nkind: bot\nneeds_class: Pig\n"
    (pig[0] / "other.py").write_text("open('ran', 'w')\nclass Pig: pass\n")

    def upload(content):
        with tab.page.expect_file_chooser() as chooser:
            tab.press("Upload a champion as Player 2")
        chooser.value.set_files({"name": "mine.yaml", "mimeType": "text/plain", "buffer": content.encode()})

    upload(f"{head}class: other.py:Pig\n")
    expect(tab.find(".side .notice.problem")).to_be_visible()
    upload(f"{head}genes: {{hold: 5, catch_up: 0, race: 99}}\n")
    expect(tab.command()).to_contain_text("hold")
    expect(tab.command()).to_contain_text("race")
    tab.press("Whole game")
    expect(tab.find(".position")).to_have_text(tab.rerun()["events"][-1]["position"])
    assert not (pig[0] / "ran").exists()


def test_the_champions_of_the_output_folder_are_on_offer(visit, pig):
    words = ["generations=1", "population=4", "games=20", "fresh_games=40", "finalists=1"]
    words += [f"game={pig[0] / 'examples/pig_rules.py'}:Pig", "game.target=30", "pool.members=[hold20]"]
    run = api.run("evolve", *words, workers=0, track=False, outputs=str(pig[0] / "outputs"))
    tab = visit(pig, "watch")
    tab.choose("Player 1", re.compile(run["run_id"][:8]))
    expect(tab.command()).to_contain_text("weight_points")
    expect(tab.find(".opinion")).to_contain_text("weighted sum")
    expect(tab.find(".made .best")).to_have_count(1)


def expect_playtest(tab):
    tab.type("Seconds of play", 1)
    tab.press("Run the playtest")
    expect(tab.command()).to_contain_text("budget.seconds=1")
    result = tab.rerun(".view", "track=false", "workers=0")
    for finding in result["findings"]:
        expect(tab.find(".verdict")).to_contain_text(finding)
    expect(tab.find(".topic-fairness tbody tr td:first-child")).to_have_text([x["name"] for x in result["levels"]])
    expect(tab.find(".topic svg")).to_have_count(tab.find(".topic").count())
    assert tab.hidden_sideways() == []


def test_a_playtest_is_that_of_its_command_and_goes_with_its_settings(visit, pig):
    expect_playtest(tab := visit(pig, "playtest", PHONE))
    with tab.settings():
        tab.type("target", "many")
    expect(tab.find(".guard")).to_contain_text("target")
    with tab.settings():
        tab.type("target", 31)
    expect(tab.button("Run the playtest")).to_be_enabled()
    expect(tab.find(".verdict")).to_have_count(0)


def test_the_usual_lab_playtests_farkle_and_the_duel(open_tab):
    tab = open_tab("playtest")
    tab.type("Seconds of play", 1)
    tab.press("Run the playtest")
    expect(tab.command()).to_contain_text("rules.target=2000")
    expect(tab.find(".topic-fairness tbody")).to_contain_text("optimal")
    tab.choose("Game", "gamma")
    expect(tab.find(".verdict")).to_have_count(0)
    expect_playtest(tab)


def test_connect_four_is_won_on_a_phone(visit, tmp_path):
    words = ["game=examples/connect_four.py:ConnectFour", "game.line=2", "p2=random", "compile=false"]
    with lab_of(tmp_path, *words) as served:
        tab = visit(served, "play", PHONE)
        expect(tab.find(".move-words")).to_have_text(list("0123456"))
        assert len({each.bounding_box()["y"] for each in tab.find(".game-move").all()}) == 1  # as the columns lie
        move(tab, 3)
        expect(tab.find(".move-worth.best").first).to_have_text("100.0%")
        tab.find("button.game-move:has(.best)").first.tap()
        expect(tab.find(".mover")).to_have_text("You win")
        assert tab.find(".position").inner_text().count("X") == 2
        assert tab.hidden_sideways() == []


def test_the_browser_gets_no_hidden_card_until_the_game_is_over(visit, tmp_path):
    game = f"game={ROOT / 'tests/games/custom/secret_games.py'}:Bids"
    with lab_of(tmp_path, game, "p1=random", "p2=random", "compile=false") as served:
        tab, sent = visit(served, "play"), []
        tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(frame)))
        tab.choose("You are", "Player 3")
        expect_step(tab, 3, 3)
        tab.reload()
        tab.press("Back")
        expect(tab.find(".said")).to_have_text(["random (p1): lay ?, before ?"])
        expect(tab.find(".game-move")).to_have_count(0)
        tab.press("Latest")
        expect(tab.find(".opinion")).to_contain_text("mcts")
        own = re.findall(r"\d{3}", tab.find(".position").inner_text())
        texts = re.findall(r'"text":\s*"((?:[^"\\]|\\.)*)"', "".join(sent))
        assert len(own) == 2 and set(re.findall(r"\b1[0-3]\d\b(?!\.\d%)", " ".join(texts))) == set(own)
        move(tab)
        move(tab)
        expect(tab.find(".game-board")).not_to_contain_text("?")


def test_a_mistake_that_may_name_hidden_cards_is_read_by_giving_up(visit, tmp_path):
    game = f"game={ROOT / 'tests/games/custom/secret_games.py'}:Slipping"
    with lab_of(tmp_path, game, "p1=random", "p2=random", "compile=false") as served:
        tab = visit(served, "play")
        expect(tab.find(".opinion")).to_contain_text("mcts")
        (tmp_path / "make").touch()
        tab.choose("You are", "Player 3")
        problems = tab.find(".view .notice.problem")
        expect(problems).to_contain_text("press Give up")  # the bot's view has looked ahead
        move(tab)
        expect(tab.find(".said")).to_have_count(3)
        expect(problems).to_contain_text("press Give up")
        assert "KeyError" not in tab.page.content() and "('lay'" not in tab.page.content()
        tab.press("Give up")
        expect(problems.first).to_contain_text(re.compile(r"KeyError: \d+. The moves that led there: \('lay'"))
        expect(tab.find(".mover")).to_have_text("You gave up")
        expect(tab.find(".game-board")).not_to_contain_text("?")


def test_the_designers_text_stays_text_and_a_mistake_is_shown_until_it_is_mended(visit, tmp_path):
    (file := tmp_path / "nim.py").write_text(NIM)
    line = NIM.splitlines().index("            self.left //= 0") + 1
    with lab_of(tmp_path, "game=nim.py:Nim", "compile=false") as served:
        tab = visit(served, "watch")
        for title in (MARKUP, "nim.py:Other", "12", "true"):
            tab.type("title", title)
            expect(tab.find(".position")).to_have_text(f"{title} 9")
            assert tab.rerun()["events"][0]["position"] == f"{title} 9"
        expect(tab.find(".move-words").first).to_have_text(f"take 1 {MARKUP}")
        expect(tab.page.locator(".frame img")).to_have_count(0)

        tab.type("heap", 40)
        tab.switch("is_strict")
        expect(tab.find(".view .notice.problem").first).to_contain_text(f"nim.py, line {line}: ZeroDivisionError")
        file.write_text(NIM.replace("heap: int = 9", "heap: int = nine"))
        expect(tab.find(".guard")).to_contain_text("NameError: name 'nine' is not defined (line 6)")
        file.write_text(NIM.replace("//= 0", "//= 1").replace("    title:", "    spare: int = 0\n    title:"))
        expect_step(tab, 1, 41)
        expect(tab.field("spare")).to_be_visible()
        expect(tab.find(".notice.problem")).to_have_count(0)


def test_a_game_with_its_own_simulator_is_watched_but_not_played(visit, tmp_path):
    with lab_of(tmp_path, "game=examples/pig.py:Pig") as served:
        tab = visit(served, "play")
        expect(tab.page.get_by_role("tab")).to_have_text(["Watch", "Playtest"])
        tab.press("Whole game")
        expect(tab.find(".said").last).to_have_text(tab.rerun()["events"][-1]["sentence"])


def test_a_card_duel_is_not_taken_for_a_designers_game():
    with pytest.raises(UserError, match="Name a card duel with duel="):
        api.run("lab", "game=gamma", "port=0")
