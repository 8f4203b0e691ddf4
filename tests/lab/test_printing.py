"""The Card view as a browser's own Print gives it. The card's PDF is tested in tests/analysis/test_sheet_pdf.py."""

import re
from collections import Counter
from io import BytesIO

import pytest
from pypdf import PdfReader

from evolve.files.persona_file import Player, persona_text
from tests.analysis.test_cards import EVERY_KIND
from tests.analysis.test_sheet_pdf import EVERY_LINE, SIZES
from tests.lab.browsers import firefox_page
from tests.lab.support import PATIENCE, serving
from tests.support import setup

pytestmark = pytest.mark.slow

FILES = {"expert": EVERY_LINE, "answer": EVERY_KIND["answer"]}
WORDY = "rules=zilch rules.ending=equal_turns rules.opening=500 rules.hot_dice=must_throw rules.instant_win=[aaaaaa]"
# Chooses a persona, and gives the text of its card that is not bold. Firefox prints bold text as shapes.
SHOW_CARD = """async ([name, patience]) => {
    const all = selector => [...document.querySelectorAll(selector)], end = Date.now() + patience;
    const shown = async (selector, text) => {
        for (; Date.now() < end; await new Promise(done => setTimeout(done, 100))) {
            const found = all(selector).find(each => RegExp(text).test(each.innerText));
            if (found) return found;
        }
        throw Error(`no ${selector} says ${text}`);
    };
    await shown(".sheet .title", "How to play");
    (await shown(".card-view .q-field__control", "Persona")).click();
    (await shown("[role=option]", `^${name}\\\\b`)).click();
    await shown(".sheet .title", `like ${name}$`);
    await shown("body:not(:has([role=option]))", "");
    return all(".sheet :is(.lead, li, .hint, td + td)").map(each => each.innerText).join(" ");
}"""


def letters(text):
    """Firefox's PDF has its text out of order, and gives no characters for ligatures and for some digits."""
    return Counter(re.findall("[a-eghjkm-z0]", text.lower()))


def printed(page, paper):
    """The text of each page."""
    pages = PdfReader(BytesIO(page.pdf(format=paper))).pages
    assert [pages[0].mediabox.width, pages[0].mediabox.height] == pytest.approx(SIZES[paper], abs=2)
    return [each.extract_text() for each in pages]


@pytest.mark.parametrize(
    ("rules", "sides"),
    [
        ("rules.target=2000", {"greedy": 1, "max-score": 1, "expert": 1, "master": 2, "answer": 2}),
        (f"{WORDY} rules.target=1000", {"max-score": 1, "expert": 1, "master": 2}),
    ],
    ids=["default", "wordy"],
)
def test_a_card_fills_one_page_or_one_sheet_in_chromium_and_firefox(browser, tmp_path_factory, tmp_path, rules, sides):
    for name, persona in FILES.items():
        (tmp_path / f"{name}.yaml").write_text(persona_text(Player(name, persona), setup().rules), encoding="utf-8")
    counts = {}
    with (
        firefox_page(tmp_path_factory.mktemp("profile")) as firefox,
        browser.new_page(viewport={"width": 1366, "height": 1400}) as chromium,  # taller than the paper
        serving("lab", tmp_path, "p1=expert.yaml", "p2=answer.yaml", *rules.split()) as (_, address),
    ):
        for program, page in {"firefox": firefox, "chromium": chromium}.items():
            page.goto(f"{address}?view=card")
            for name in sides:
                text = page.evaluate(SHOW_CARD, [name, PATIENCE])
                for paper in SIZES:
                    pages = printed(page, paper)
                    counts[program, name, paper] = len(pages)
                    assert text and not letters(text) - letters("".join(pages)), (program, name, paper)
    assert counts == {(program, name, paper): sides[name] for program, name, paper in counts}
