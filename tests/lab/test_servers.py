import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from evolve import api
from evolve.lab.work import ChildProcess
from evolve.runs.session import Watcher
from tests.lab.errands import never_end, own_process, refuse
from tests.lab.support import TARGET, Tab, serving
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


@pytest.mark.full
def test_an_evolved_persona_links_to_its_run_in_mlflow(open_tab, runs, window):
    tab, run_id = open_tab(), runs.evolved["run_id"]
    tab.choose("Player 1", f"classic-{TARGET}-{run_id[:4]} (champion of generation 3)")
    with window.expect_page() as opened:
        tab.page.get_by_role("link", name="Open its run in MLflow").click()
    expect(opened.value.get_by_text(run_id).first).to_be_visible()
    assert f"/runs/{run_id}" in opened.value.url


def test_the_link_of_farkle_ui_shows_each_job_and_its_files_after_a_rename(window, tmp_path):
    jobs = api.sweep("evolve", *QUICK, "rules.target=1000,10000", "seed=4,5", outputs="thesis/outputs")["jobs"]
    renamed = (tmp_path / "thesis").rename(tmp_path / "renamed")
    with serving("ui", renamed) as (_, address), window.new_page() as page:
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.goto(address)
        for job in jobs:
            shown = {"params.`rules.target`": job["rules"]["target"], "params.`seed`": job["seed"]}
            shown |= {
                f"metrics.`champion/{gene}`": job["genes"][gene] for gene in ("threshold", "lead_modifier", "risk_dice")
            }
            for column, value in (shown | {"metrics.`strength`": job["exact_win_share"]}).items():
                cell = page.locator(f"[row-id='{job['run_id']}'] [col-id='{column}']")
                expect(cell).to_be_in_viewport()
                assert float(cell.inner_text()) == pytest.approx(value)
        best = max(jobs, key=lambda job: job["exact_win_share"])
        expect(page.locator(f"[row-id='{best['run_id']}']").first).to_have_attribute("row-index", "0")
        page.locator(f"a[href*='{jobs[3]['run_id']}']").first.click()
        expect(page.get_by_text("Repeat it with")).to_be_visible()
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
