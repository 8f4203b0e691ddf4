"""Every kind's card, printed by a real browser."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from engine.farkle.die import Die
from engine.farkle.personas import KINDS
from engine.farkle.personas.answer import Answer, Opponent
from evolve.files.persona_file import Player, persona_text
from tests.engine.farkle.strategies import EXPERT
from tests.lab.support import Tab, serving
from tests.support import PERSONAS, setup

pytestmark = pytest.mark.slow

EVERY_LINE = replace(EXPERT, behind=300, ahead=200, calm=500)
FILES = {"expert": EVERY_LINE, "answer": Answer((Opponent(PERSONAS["greedy"]),))}
NAMES = (
    {persona.kind: name for name, persona in PERSONAS.items()} | {"custom": "custom"} | {each: each for each in FILES}
)
WORDY = "rules=zilch rules.ending=equal_turns rules.opening=500 rules.hot_dice=must_throw rules.instant_win=[aaaaaa]"
STICKING_OUT = "tables => tables.filter(table => table.offsetWidth > table.parentElement.offsetWidth).length"


def pages(tab, paper):
    return len(re.findall(rb"/Type /Page\b", tab.page.pdf(format=paper)))


@pytest.mark.parametrize(
    ("rules", "kinds"),
    # Under a penalty, an answer takes minutes to solve.
    [("rules=default", KINDS), (WORDY, [kind for kind in KINDS if kind != "answer"])],
    ids=["default", "wordy"],
)
def test_a_card_with_a_back_fills_one_sheet_and_every_other_one_page(window, tmp_path, rules, kinds):
    assert len(EVERY_LINE.charts(setup().rules)[-1].rows) == 22
    for name, persona in FILES.items():
        (tmp_path / f"{name}.yaml").write_text(persona_text(Player(name, persona), setup().rules), encoding="utf-8")
    with (
        serving("lab", tmp_path, "p1=expert.yaml", "p2=answer.yaml", *rules.split()) as (_, address),
        window.new_page() as page,
    ):
        tab = Tab(page, address, "card")
        for kind in kinds:
            page.set_viewport_size({"width": 1366, "height": 1400})  # taller than a page
            tab.choose("Persona", re.compile(rf"^{NAMES[kind]}\b"))
            expect(tab.find(".sheet .title")).to_have_text(f"How to play like {NAMES[kind]}", timeout=120_000)
            if kind in ("expert", "master"):
                expect(tab.find(".sheet-tables .heading").first).to_contain_text(re.compile("^(Thresholds|Gains)"))
            sides = 2 if kind in ("master", "answer") or (kind == "optimal" and rules != WORDY) else 1
            assert [pages(tab, paper) for paper in ("A4", "Letter")] == [sides] * 2, kind

            page.emulate_media(media="print")
            page.set_viewport_size({"width": 718, "height": 1000})  # A4 within its margins
            assert tab.find(".sheet table").evaluate_all(STICKING_OUT) == 0, kind
            page.emulate_media(media="null")


def test_a_card_with_goals_for_six_different_dice_fills_one_sheet(window, tmp_path):
    dice = tuple(Die(f"die-{face}", tuple(1 + (side == face) for side in range(6))) for face in range(6))
    rules = setup("kcd", target=500, ending="equal_turns").rules
    six = Player("six", replace(FILES["answer"], dice=dice))
    (tmp_path / "six.yaml").write_text(persona_text(six, rules), encoding="utf-8")
    words = "p1=six.yaml", "rules=kcd", "rules.target=500", "rules.ending=equal_turns"
    with serving("lab", tmp_path, *words) as (_, address), window.new_page() as page:
        tab = Tab(page, address, "card")
        expect(tab.find(".sheet")).to_contain_text("Your goal", timeout=240_000)
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 718, "height": 1000})
        assert tab.find(".sheet table").evaluate_all(STICKING_OUT) == 0
        assert tab.hidden_sideways() == []
        assert [pages(tab, paper) for paper in ("A4", "Letter")] == [2, 2]
