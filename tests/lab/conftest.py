import contextlib
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from evolve import api
from tests.lab.browsers import found
from tests.lab.support import BROWSERS, DESKTOP, FLAGS, PATIENCE, SEED, TARGET, Tab, browser_path, serving
from tests.support import TINY


class Runs(NamedTuple):
    folder: Path
    evolved: dict
    only_stored: dict  # an evolved run whose folder is gone
    balanced: dict


@pytest.fixture(scope="package")
def browser():
    path = found(browser_path(), f"no browser: none of {', '.join(BROWSERS)} is on PATH, and FARKLE_BROWSER is not set")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with contextlib.chdir(folder):
        evolved = [api.run("evolve", *TINY, f"rules.target={TARGET}", workers=0, seed=seed) for seed in (1, 2)]
        small = ["budget.rounds=2", "population=6", "games=40", "fresh_games=400", "top=3", "finalists=4", "effects=0"]
        balanced = api.run("balance", "game=gamma", "challenge=false", *small, workers=0, seed=1)
    shutil.rmtree(evolved[1]["output_dir"])
    return Runs(folder, *evolved, balanced)


@pytest.fixture(scope="package")
def lab(runs):
    """The process and the address of the lab that the tests share."""
    with serving("lab", runs.folder, f"seed={SEED}", f"rules.target={TARGET}", "games=2000") as served:
        yield served


@pytest.fixture(scope="package")
def window(browser):
    """Its tabs share cookies and storage, as a person's do."""
    context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    yield context
    context.close()


@pytest.fixture
def open_tab(window, lab, runs, in_empty_folder, monkeypatch):
    """Whatever a test does in its tabs, they ask only the lab itself, and neither side has an error."""
    monkeypatch.chdir(runs.folder)  # the shown commands are for the lab's folder
    address, tabs, log = lab[1], [], runs.folder / "server.log"
    logged = len(log.read_text())

    def opened(view="watch", size=DESKTOP):
        page = window.new_page()
        page.set_viewport_size(size)
        tabs.append(Tab(page, address, view))
        return tabs[-1]

    yield opened
    for page in window.pages:
        page.close()
    own = (address, address.replace("http", "ws"), f"blob:{address}", "data:")
    for tab in tabs:
        assert tab.requests
        assert [url for url in tab.requests if not url.startswith(own)] == []
        assert tab.errors == []
    assert "Traceback" not in log.read_text()[logged:]
