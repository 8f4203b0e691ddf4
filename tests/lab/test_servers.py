import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from evolve import api
from evolve.lab.work import ChildProcess
from evolve.runs.session import Watcher
from tests.lab.errands import never_end, own_process, refuse
from tests.lab.support import DESKTOP, PATIENCE, TARGET, Tab, serving
from tests.lab.test_access import status
from tests.system.support import QUICK, mlflow


def all_end(processes):
    """An orphan that has ended may stay a zombie, where nothing adopts it."""
    for _ in range(600):
        with contextlib.suppress(psutil.NoSuchProcess):
            if all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes):
                return True
        time.sleep(0.1)
    return False


def complaints(folder):
    """What a server has printed, apart from the line that a slow start gives."""
    return [line for line in (folder / "server.log").read_text().splitlines() if line != "Starting the lab"]


def test_it_listens_on_loopback_and_answers_only_to_local_names(lab):
    process, address = lab
    listening = [each.laddr.ip for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="400"):
        direct.open(urllib.request.Request(address, headers={"Host": "example.invalid"}))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to a child")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_in_the_middle_of_work_and_leaves_nothing_behind(stop, window, tmp_path):
    (scratch := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    settings = ["games=100000000000", f"rules.target={TARGET}", *["p2=optimal"] * (stop == signal.SIGTERM)]
    with serving("lab", tmp_path, *settings, env=environment) as (process, address), window.new_page() as page:
        tab = Tab(page, address, "batch")
        expect(tab.find(".chance").first).to_contain_text("%")
        tab.press("Run games")
        expect(tab.find(".rate-panel svg")).to_be_visible()
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert process.wait(60) == 128 + stop
    assert bool(children) == (stop == signal.SIGTERM)
    assert all_end(children)
    assert complaints(tmp_path) == []
    # Only the solved game is kept, in the cache that the commands use.
    kept = {"outputs", "solutions"} if stop == signal.SIGTERM else set()
    assert {each.name for each in tmp_path.rglob("*") if each.suffix not in (".npz", ".lock")} == {
        "server.log",
        "temporary",
        *kept,
    }


_CHANGE_AT_THE_END = """
from nicegui import Client, app

app.on_shutdown(lambda: [client.layout.update() for client in Client.instances.values()])
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send this signal to a child")
def test_it_stops_without_complaint_while_a_page_changes(window, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(_CHANGE_AT_THE_END)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with serving("lab", tmp_path, env=environment) as (process, address), window.new_page() as page:
        expect(Tab(page, address).find(".chance").first).to_contain_text("%")
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    assert complaints(tmp_path) == []


@pytest.mark.parametrize(
    ("setting", "message"),
    [("p1=gredy", "p1: 'gredy' is no persona"), ("duel=delta", "'delta' is no option"), ("games=0", "games: 0 is out")],
)
def test_bad_settings_are_refused_before_it_starts(setting, message):
    with pytest.raises(UserError, match=message):
        api.run("lab", setting, "port=0")


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match=r"port: \d+ cannot be used"):
        api.run("lab", port=taken.getsockname()[1])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_visitor_reads_a_champions_run_at_the_labs_own_address(browser, runs, tmp_path):
    run_id, asked, refused = runs.evolved["run_id"], [], []
    words = ["host=127.0.0.2", f"outputs={runs.folder / 'outputs'}", f"rules.target={TARGET}"]
    with serving("lab", tmp_path, *words) as (_, link), browser.new_context(viewport=DESKTOP) as window:
        window.set_default_timeout(PATIENCE)
        window.on("request", lambda request: asked.append(request.url))
        window.on("response", lambda response: response.status == 403 and refused.append(response.url))
        window.new_page().goto(link)
        tab = Tab(window.new_page(), address := link.partition("?")[0])
        tab.choose("Player 1", f"classic-{TARGET}-{run_id[:4]} (champion of generation 3)")
        with window.expect_page() as opened:
            tab.page.get_by_role("link", name="Open its run in MLflow").click()
        expect((page := opened.value).get_by_text("Repeat it with")).to_be_visible()
        assert f"/runs/{run_id}" in page.url
        page.get_by_role("tab", name="Model metrics").click()
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_text("champion.yaml", exact=True).click()
        expect(page.locator("pre").filter(has_text="kind")).to_contain_text("threshold:")
        assert [url for url in asked if not url.startswith((address, "data:", f"blob:{address}"))] == []
        assert [url for url in refused if "/2.0/" in url] == []

        site = urlsplit(page.url).path
        cookie = "; ".join(f"{each['name']}={each['value']}" for each in window.cookies())
        deleting = f"{site}ajax-api/2.0/mlflow/runs/delete", json.dumps({"run_id": run_id})
        assert status(address, *deleting, Cookie=cookie, **{"Content-Type": "application/json"}) == 403
        assert status(address, f"{site}ajax-api/3.0/mlflow/assistant/config", Cookie=cookie) == 403
        assert (status(address, site, Cookie=cookie), status(address, site)) == (200, 403)
    assert mlflow(runs.folder / "outputs/mlflow.db").get_run(run_id).info.lifecycle_stage == "active"


def expect_first_page(page, jobs):
    """Each job has its target, seed, win share and genes in sight, and the best is at the top."""
    shares = sorted((job["exact_win_share"] for job in jobs), reverse=True)
    for job in jobs:
        row = page.locator(f"[row-id='{job['run_id']}']")
        assert shares[int(row.first.get_attribute("row-index"))] == job["exact_win_share"]
        shown = {"params.`rules.target`": job["rules"]["target"], "params.`seed`": job["seed"]}
        for column, value in (shown | {"metrics.`strength`": job["exact_win_share"]}).items():
            expect(cell := row.locator(f"[col-id='{column}']")).to_be_in_viewport(ratio=0.99)
            assert float(cell.inner_text()) == pytest.approx(value)
        expect(cell := row.locator("[col-id='tags.`genes`']")).to_be_in_viewport(ratio=0.99)
        for each in (cell, row.locator("[col-id='params.`seed`']")):
            assert each.evaluate("c => [c, ...c.querySelectorAll('*')].every(x => x.scrollWidth <= x.clientWidth)")
        if job["genome"] == "expert":
            expect(cell).to_have_text(job["gist"])
        else:
            numbers = [float(word) for word in re.findall(r"(?<= )-?[\d.]+", cell.inner_text())]
            assert numbers == pytest.approx(list(job["genes"].values()), rel=1e-5)


def test_the_link_of_farkle_ui_shows_each_job_and_its_files_after_a_rename(browser, tmp_path):
    jobs = api.sweep("evolve", *QUICK, "rules.target=1000,10000", "seed=4,999999999", outputs="thesis/outputs")["jobs"]
    jobs.append(api.run("evolve", *QUICK, "genome=expert", "rules.target=2000", outputs="thesis/outputs"))
    renamed = (tmp_path / "thesis").rename(tmp_path / "renamed")
    with serving("ui", renamed) as (_, address), browser.new_page(viewport={"width": 1440, "height": 800}) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        expect_first_page(page, jobs)
        for back in (page.go_back, page.get_by_role("link", name="Runs", exact=True).first.click):
            page.locator(f"a[href*='{jobs[3]['run_id']}']").first.click()
            expect(page.get_by_text("Repeat it with")).to_be_visible()
            expect(page.get_by_role("link", name="Model registry")).to_be_visible()  # which the GenAI pages lack
            back()
            expect_first_page(page, jobs)
        page.locator(f"a[href*='{jobs[3]['run_id']}']").first.click()
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_text("champion.yaml", exact=True).click()
        expect(page.locator("pre").filter(has_text="kind")).to_contain_text(
            f"threshold: {jobs[3]['genes']['threshold']}"
        )


def test_without_an_evolution_the_link_opens_on_the_runs_that_there_are(tmp_path):
    api.run("match", games=2, track=True)
    with serving("ui", tmp_path) as (_, address):
        assert f"/experiments/{mlflow().get_experiment_by_name('farkle-match').experiment_id}/" in address


def test_an_mlflow_ui_that_nobody_waits_for_ends_with_its_process(tmp_path):
    uri = f"sqlite:///{tmp_path / 'mlflow.db'}"
    code = f"from evolve.runs.server import UiServer; print(UiServer({uri!r}, 0)._process.pid, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server = psutil.Process(int(process.stdout.readline()))
        process.communicate(b"\n")
    assert all_end([server])


class CancelledError(Exception):
    pass


class Canceller(Watcher):
    def progress(self, task, done, detail=""):
        if (task, done) == ("Stuck", 0.5):
            raise CancelledError


def test_work_in_a_process_apart_keeps_it_until_it_is_cancelled():
    child = ChildProcess()
    first = child.call(own_process, Watcher(), "")
    with pytest.raises(UserError, match="too large"):
        child.call(refuse, Watcher(), "")
    assert child.call(own_process, Watcher(), "") == first != os.getpid()
    with pytest.raises(CancelledError):
        child.call(never_end, Canceller(), "")
    assert not psutil.pid_exists(first)
