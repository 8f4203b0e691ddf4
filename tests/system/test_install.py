"""As a user gets it: without the checkout's folders around it. These need git, a package index and a browser."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab.support import FLAGS, Tab, browser_path, serving
from tests.support import ROOT

pytestmark = pytest.mark.full


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, words)], check=True)


class Installed:
    """A copy that comes before the checkout on the import path, and an empty folder to use it in."""

    def __init__(self, site, folder):
        self.site, self.folder, self.env = site, folder, os.environ | {"PYTHONPATH": str(site)}

    def python(self, *words):
        command = [sys.executable, *words]
        return subprocess.run(command, cwd=self.folder, env=self.env, check=True, stdout=subprocess.PIPE).stdout

    def farkle(self, *words):
        return json.loads(self.python(self.site / "bin" / "farkle", *words, "format=json"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    dist, site, folder = map(tmp_path_factory.mktemp, ("dist", "site", "empty"))
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        pip("wheel", "--no-deps", "-w", dist, ROOT)
        (source,) = dist.iterdir()
    pip("install", "--no-deps", "--target", site, source)
    copy = Installed(site, folder)
    conf = copy.python("-c", "from evolve.settings.shipped import CONF; print(CONF)")
    assert conf.decode().strip() == str(site / "evolve" / "conf")
    return copy


def test_it_runs_the_main_job(installed):
    sweep = installed.farkle("evolve", "-m", "rules.target=2000,5000", "seed=1", "workers=2")
    assert [job["notes"] for job in sweep["jobs"]] == [[], []]
    assert Path(sweep["report"]).exists()
    installed.farkle("export", "sweep=latest", "out=champs")
    batch = installed.farkle("match", "p1=champs/target-5000.yaml", "p2=risky", "seats=swap", "rules.target=5000")
    assert batch["p1_share"] > 0.6


def test_it_runs_the_smoke_experiment(installed):
    sweep = installed.farkle("evolve", "-m", "+experiment=smoke")
    assert [Path(job["champion"]).exists() for job in sweep["jobs"]] == [True, True]


def test_it_has_the_catalogue_of_dice(installed):
    assert len(installed.farkle("dice")["dice"]) == 43


def test_it_serves_the_lab(installed):
    with serving("lab", installed.folder, env=installed.env) as (_, address), sync_playwright() as playwright:
        page, failed = playwright.chromium.launch(executable_path=browser_path(), args=FLAGS).new_page(), []
        page.on("response", lambda response: failed.extend([response.url] * (response.status >= 400)))
        tab = Tab(page, address)
        expect(tab.find(".chance").first).to_contain_text("%", timeout=300_000)
    assert failed == tab.errors == []
    assert "Traceback" not in (installed.folder / "server.log").read_text()
