"""How long the lab's exact odds take to follow a slider, and its adviser to rank a throw, in a real browser.

The clock runs in the page: from the click on a slider's track until the frame with the new odds has been drawn.
Each click picks a value that the lab has not seen, so no answer comes from its memory.
"""

import random
import statistics
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.support import Figure
from tests.lab.support import FLAGS, PHONE, browser_path, serving

MOVES = 20
# The panel's command holds every slider's value, and changes in the same message as the odds.
STOPWATCH = """() => {
    const line = document.querySelector(".odds .command-line");
    const before = line.textContent;
    let pressed;
    addEventListener("mousedown", event => { pressed = event.timeStamp; }, true);
    window.lap = new Promise(done => {
        const watcher = new MutationObserver(() => {
            if (line.textContent != before && document.querySelector(".odds .chance").textContent.endsWith("%")) {
                watcher.disconnect();
                requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
            }
        });
        watcher.observe(line.closest(".odds"), {characterData: true, childList: true, subtree: true});
    });
}"""
UNTIL_ADVICE = """() => {
    let pressed;
    addEventListener("mousedown", event => { pressed = event.timeStamp; }, true);
    window.lap = new Promise(done => new MutationObserver((_, watcher) => {
        if (document.querySelector(".move")) {
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
        }
    }).observe(document.querySelector(".moves"), {childList: true, subtree: true}));
}"""


def _click(page: Page, slider: str, place: float) -> float:
    track = page.get_by_role("slider", name=slider).bounding_box()
    assert track
    page.evaluate(STOPWATCH)
    page.mouse.click(track["x"] + place * track["width"], track["y"] + track["height"] / 2)
    milliseconds = float(page.evaluate("window.lap"))
    page.wait_for_timeout(300)
    return milliseconds


def _series(page: Page, slider: str) -> float:
    # Far enough apart to be different values on every slider, and none of them is where a slider starts.
    places = [(step + 0.9) / (MOVES + 1) for step in range(MOVES)]
    random.Random(1).shuffle(places)
    return statistics.median(_click(page, slider, place) for place in places)


def _time_page(page: Page, address: str) -> dict[str, float]:
    page.goto(address)
    expect(page.locator(".odds .chance").first).to_contain_text("%", timeout=120_000)
    page.wait_for_timeout(1000)
    found = {"threshold, target 10000": _series(page, "Threshold"), "target": _series(page, "Target")}
    _click(page, "Target", 0.999)
    found["lead modifier, target 20000"] = _series(page, "Lead modifier")
    page.get_by_role("button", name="Whole game").click()
    expect(page.locator(".status.over")).to_be_visible(timeout=120_000)
    found["threshold, target 20000, a whole game in the log"] = _series(page, "Threshold")
    for tab in [*page.get_by_role("tab").all()[1:], page.get_by_role("tab").first]:
        tab.click()
        expect(page.locator(f".{tab.inner_text().lower()}-view")).to_be_visible(timeout=120_000)
    found["target, after every view was opened"] = _series(page, "Target")
    return found


def _advice(page: Page, throw: list[int]) -> float:
    for face in throw[:-1]:
        page.get_by_role("button", name=f"Face {face}").click()
    expect(page.locator(".hand .face-none")).to_have_count(1)
    page.evaluate(UNTIL_ADVICE)
    page.get_by_role("button", name=f"Face {throw[-1]}").click()
    milliseconds = float(page.evaluate("window.lap"))
    page.get_by_role("button", name="New game").click()
    expect(page.locator(".hand .face-none")).to_have_count(6)
    return milliseconds


def _time_adviser(page: Page, address: str, players: int) -> float:
    """The median of different first throws of a game, after one that may have to solve it."""
    page.goto(f"{address}?view=adviser")
    page.get_by_label("Players", exact=True).click()
    page.get_by_role("option", name=str(players)).click()
    expect(page.locator(".standings input[type=text]")).to_have_count(players + 1)
    throws = [[1, *random.Random(number).choices(range(1, 7), k=5)] for number in range(MOVES + 1)]
    return statistics.median([_advice(page, throw) for throw in throws][1:])


def lab():
    """For `custom` against `greedy`: the median of each slider's moves. Then the adviser's wait after the last face."""
    if not (browser := browser_path()):
        raise SystemExit("No browser was found. Install chromium, or set FARKLE_BROWSER to its path.")
    with serving("lab", Path(), "seed=1") as (_, address), sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=FLAGS)
        sliders = _time_page(chromium.new_page(viewport={"width": 1366, "height": 768}), address)
        waits = {players: _time_adviser(chromium.new_page(viewport=PHONE), address, players) for players in (2, 4)}
        chromium.close()
    for slider, milliseconds in sliders.items():
        yield Figure(f"lab, slider to odds: {slider}", milliseconds, "ms", most=200)
    for players, milliseconds in waits.items():
        yield Figure(f"lab, last face to advice: {players} players", milliseconds, "ms", most=1000)
