"""The card as a PDF: all of it is there, within the margins, on one sheet."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from engine.errors import UserError
from engine.farkle.die import Die
from evolve import api
from evolve.analysis.sheet import Sheet
from evolve.analysis.sheet_pdf import sheet_pdf
from tests.analysis.test_cards import EVERY_KIND, card_of
from tests.engine.farkle.strategies import EXPERT
from tests.support import setup

SIZES = {"a4": (595, 842), "letter": (612, 792)}
EVERY_LINE = replace(EXPERT, behind=300, ahead=200, calm=500)
WORDY = setup("zilch", ending="equal_turns", opening=500, hot_dice="must_throw", instant_win=("aaaaaa",), players=3)
WORDY_PAIR = replace(WORDY, rules=replace(WORDY.rules, players=2, target=1000))
# Under a penalty, an answer takes minutes to solve.
KINDS_UNDER_RULES = [
    pytest.param(persona, game_setup, (2, 2) if kind in backs else (1, 1), id=f"{kind}, {name}")
    for name, game_setup, backs in (
        ("default", setup(target=2000), ("master", "answer", "optimal")),
        ("wordy", WORDY_PAIR, ("master",)),
    )
    for kind, persona in EVERY_KIND.items()
    if (kind, name) != ("answer", "wordy")
]
SIX_KINDS = tuple(Die(f"die-{face}", tuple(1 + (side == face) for side in range(6))) for face in range(6))


def printed(sheet, paper):
    """The words of each page. Every piece of text must start on the paper, in type that can be read."""

    def check(text, matrix, text_matrix, font, size):
        x, y = (matrix[4 + axis] + matrix[0] * text_matrix[4 + axis] for axis in range(2))
        assert not text.strip() or (25 < x < SIZES[paper][0] - 30 and 25 < y < SIZES[paper][1] - 25), text
        assert not text.strip() or size * matrix[0] >= 5.8, text

    pages = PdfReader(BytesIO(sheet_pdf(sheet, paper))).pages
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {SIZES[paper]}
    return [" ".join(page.extract_text(visitor_text=check).split()) for page in pages]


@pytest.mark.parametrize(
    ("persona", "game_setup", "sides"),
    [
        *KINDS_UNDER_RULES,
        pytest.param(EVERY_KIND["max-score"], setup(players=3), (1, 1), id="max-score for three"),
        pytest.param(EVERY_LINE, setup(players=3), (1, 1), id="expert for three"),
        pytest.param(EVERY_LINE, WORDY, (1, 2), id="wordy expert for three"),
        pytest.param(EVERY_KIND["master"], WORDY, (2, 2), id="wordy master for three"),
        pytest.param(
            replace(EVERY_KIND["answer"], dice=SIX_KINDS),
            setup("kcd", target=500, ending="equal_turns"),
            (2, 2),
            id="six kinds of dice",
        ),
    ],
)
def test_the_whole_card_is_on_one_sheet(persona, game_setup, sides):
    sheet = Sheet.from_json(card_of(persona, game_setup))
    for paper, count in zip(SIZES, sides, strict=True):
        pages = printed(sheet, paper)
        assert len(pages) == count
        for words in (sheet.title, sheet.description, sheet.strength, *sheet.instructions, sheet.rules_in_words):
            assert words in pages[0]
        for row in sheet.scoring:
            assert " ".join(row) in pages[0]
        for chart in sheet.charts:
            cells = (cell for row in chart.rows for cell in row)
            assert " ".join([chart.title, *chart.columns, *cells]) in " ".join(pages)


def test_the_command_writes_a_name_as_text_and_replaces_no_file():
    Path("<b>Zoë & Юля 王.yaml").write_text("version: 1\nkind: fixed\nthreshold: 400\nrisk_dice: 2\n", encoding="utf-8")
    settings = {"persona": "<b>Zoë & Юля 王.yaml", "out": "cards/ours.pdf", "paper": "Letter"}
    card = api.run("card", "rules.target=500", **settings)
    (page,) = PdfReader(card["path"]).pages
    assert page.extract_text().startswith("How to play like <b>Zoë & Юля") and page.mediabox.width == 612
    assert [note[-3:] for note in card["notes"]] == [": 王"]
    with pytest.raises(UserError, match="overwrite=true"):
        api.run("card", **settings)
    with pytest.raises(UserError, match=r"must end in \.pdf"):
        api.run("card", out="card.png")
