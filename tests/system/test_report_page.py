"""The report in a real browser: nothing is cut off or too small, on a desktop, a phone or A4."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from evolve import api
from tests.lab.support import FLAGS, browser_path
from tests.support import TINY

SWEEPS = {
    "one setting": ["tournament", "method=exact", "rules.target=500,600,700,800,900,1000,2000"],
    "two settings": ["evolve", *TINY, "rules.target=500,1000", "algorithm=ga,cma", "seed=1,2"],
    "three settings": ["evolve", *TINY, "rules.target=500,1000", "objective=mean,worst", "rules=default,playmonster"],
    "long names": [
        "compare",
        "games=200",
        "rules.target=500,1000",
        f"players=[greedy,{{player:risky,label:{'w' * 70}}}]",
    ],
}
VIEWS = [("screen", 1366), ("screen", 760), ("screen", 360), ("print", 657)]  # the last is A4 less its margins
CUT_OFF = """[...document.querySelectorAll('td, caption, img, p, pre')].filter(each => {
    const box = each.getBoundingClientRect();
    return !box.width || box.right > document.documentElement.clientWidth || each.scrollWidth > box.width + 1;
}).map(each => each.outerHTML.slice(0, 120))"""
UNNAMED_CELLS = """[...document.querySelectorAll('td')].filter(cell =>
    !cell.closest('table').tHead.offsetHeight && getComputedStyle(cell, '::before').content == 'none').length"""
PARTED_INTERVALS = """[...document.querySelectorAll('td')].filter(cell =>
    /^[\\d.]+% \\([\\d.–]+\\)$/.test(cell.textContent)
    && cell.querySelector('.whole')?.getClientRects().length != 1).map(cell => cell.textContent)"""
# A figure's text is 8 points or more, and its file has 300 dots an inch.
SMALLEST_TEXT = "Math.min(...[...document.images].map(each => 8 / 72 * 300 * each.width / each.naturalWidth))"


@pytest.mark.slow
@pytest.mark.parametrize("sweep", SWEEPS)
def test_every_cell_and_figure_can_be_read(sweep):
    if not (path := browser_path()):
        (pytest.fail if os.environ.get("FARKLE_NEED_BROWSER") else pytest.skip)("no browser")
    report = Path(api.sweep(*SWEEPS[sweep], workers=0, track=False)["report"])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        page.goto(report.as_uri())
        asked = "Which algorithm finds" if sweep == "two settings" else "Which persona wins at which target score"
        assert page.inner_text("h1").startswith(asked)
        assert 2 <= page.inner_text("#answer").count(". ") + 1 <= 3
        assert not re.search(r"rules\.\w", " ".join(page.locator("th, caption, figcaption").all_inner_texts()))
        for media, width in VIEWS:
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(CUT_OFF) == [], width
            assert page.evaluate(PARTED_INTERVALS) == []
            assert page.evaluate(UNNAMED_CELLS) == 0
            assert page.evaluate(SMALLEST_TEXT) >= 10, width
