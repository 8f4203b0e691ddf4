import contextlib
import ipaddress
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from evolve import api
from evolve.runs.journal import Journal
from tests.balance.support import write
from tests.support import farkle_json
from tests.system.support import LONG, alive, end, results, started, wait_for_generation

pytestmark = pytest.mark.slow


def test_ray_stays_on_loopback_and_one_worker_gives_the_same_files(unbroken):
    with started("evolve", *LONG, "workers=1", "track=false") as process:
        folder = wait_for_generation(process, 1)
        process.suspend()  # or it may end while its family is looked at
        family = [process, *process.children(recursive=True)]
        assert any("raylet" in each.name() for each in family)
        assert not any("dashboard.py" in " ".join(each.cmdline()) for each in family)
        sockets = [socket for each in family for socket in each.net_connections()]
        assert sockets
        for place in (place for socket in sockets for place in (socket.laddr, socket.raddr) if place):
            address = ipaddress.ip_address(place.ip)
            assert (getattr(address, "ipv4_mapped", None) or address).is_loopback, place
        process.resume()
        process.communicate()
    assert (process.returncode, alive(family)) == (0, [])
    assert results(folder) == unbroken


def test_two_workers_give_the_same_files_and_play_classes_and_optimal(unbroken):
    assert results(farkle_json("evolve", *LONG, "workers=2", "track=false")["output_dir"]) == unbroken
    Path("bot.py").write_text("class Timid:\n    def choose(self, view):\n        return view.keeps[-1], True\n")
    words = ["-m", "workers=0,2", "pool.members=[bot.py:Timid,optimal,random]", "games=100", "rules.target=500"]
    here, there = (
        Path(job["output_dir"], "pairs.csv") for job in farkle_json("tournament", *words, "track=false")["jobs"]
    )
    assert here.read_bytes() == there.read_bytes()


@pytest.mark.parametrize("genome", ["classic", "expert"])
def test_threads_give_the_same_files_as_one_core(genome):
    words = [*LONG, f"genome={genome}", "generations=3", "games=100000", "track=false"]
    threads, alone = (api.run("evolve", *words, workers=each)["output_dir"] for each in (None, 0))
    assert results(threads) == results(alone)


def test_exact_fitness_does_not_depend_on_the_workers():
    words = ["-m", "workers=0,2", "fitness=exact", "genome=expert", "pool=all", "rules.target=1500", "generations=2"]
    jobs = farkle_json("evolve", *words, "seed=1", "population=24", "fresh_games=100", "track=false")["jobs"]
    here, there = (Path(job["output_dir"], "population.csv") for job in jobs)
    assert here.read_bytes() == there.read_bytes()


@contextlib.contextmanager
def two_nodes():
    """The cluster's process, its address, and the environment that joins it."""
    nodes = psutil.Popen(
        [sys.executable, Path(__file__).with_name("two_nodes.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    family = []
    try:
        address, token = nodes.stdout.readline().split()
        ray = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        family = nodes.children(recursive=True)
        yield nodes, address, os.environ | ray
    finally:
        family += nodes.children(recursive=True)
        nodes.communicate("")
        end(family)


def test_a_node_of_a_joined_cluster_may_die_in_mid_run(unbroken):
    with (
        two_nodes() as (nodes, address, env),
        started("evolve", *LONG, f"ray.address={address}", "track=false", env=env) as process,
    ):
        folder = wait_for_generation(process, 3)
        process.suspend()
        family = nodes.children(recursive=True)
        try:
            assert sum("raylet" in each.name() for each in alive(family)) == 2
            # The workers compiled the code that was shipped to them.
            assert list(
                Path(nodes.stdout.readline().strip()).glob(
                    "**/py_modules_files/*/engine/farkle/simulate/__pycache__/batch*"
                )
            )
            print("kill", file=nodes.stdin, flush=True)
            assert nodes.stdout.readline().strip() == "killed"
            assert not (folder / "champion.yaml").exists()
            process.resume()
            _, errors = process.communicate()
        finally:
            end(family)
    assert process.returncode == 0, errors
    assert results(folder) == unbroken


MODULES = {
    "game.py": """
import helper
class Game:
    bots = ["only"]
    def play(self, first, second, random):
        from parts.rounds import ROUNDS
        return {"result": helper.RESULT, "rounds": ROUNDS}
""",
    "helper.py": "from parts import words\nRESULT = words.DRAW",
    "parts/words.py": "DRAW = 'draw'",
    "parts/rounds.py": "from .deep import SEVEN as ROUNDS",
    "parts/deep/__init__.py": "SEVEN = 7",
}
# The other machines have none of the user's files.
WITHOUT_FILES = """
import shutil, sys
from evolve import api
class Remover(api.Watcher):
    def progress(self, task, done, detail=""):
        if task == "Starting Ray":
            shutil.rmtree("mine")
result = api.run("duel", "game=mine/game.py:Game", f"ray.address={sys.argv[1]}", track=False, watcher=Remover())
print(result["draw"], result["rounds"]["mean"])
"""


def test_the_modules_beside_a_class_reach_a_joined_cluster():
    for name, text in MODULES.items():
        write(f"mine/{name}", text)
    with two_nodes() as (_, address, env):
        done = subprocess.run([sys.executable, "-c", WITHOUT_FILES, address], env=env, capture_output=True, text=True)
    assert done.stdout == "1.0 7.0\n", done.stderr
    assert not Path("mine").exists()


def test_a_ray_client_address_is_refused_before_anything_starts():
    with pytest.raises(api.UserError, match=r"Ray Client \(ray://\) is not supported"):
        api.run("match", "ray.address='ray://127.0.0.1:10001'")
    assert not Path("outputs").exists()


def test_a_class_opens_a_relative_file_on_ray_as_it_does_here():
    Path("bank.txt").write_text("300")
    Path("engine.py").write_text("raise SystemExit('shadowed')")
    choose = "return view.keeps[0], view.turn > int(open('bank.txt').read())"
    Path("bot.py").write_text(f"class Reader:\n    def choose(self, view):\n        {choose}\n")
    jobs = farkle_json("match", "-m", "workers=0,1", "p1=bot.py:Reader", "games=20", "track=false")["jobs"]
    assert jobs[0]["turns"] == jobs[1]["turns"]


def test_large_work_begins_here_and_moves_to_as_many_workers_as_the_quota_allows():
    # joblib reads this limit where it reads a container's quota.
    env = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    with started("evolve", *LONG, "generations=100000", "track=false", env=env) as process:
        wait_for_generation(process, 1)

        def commands():
            return [" ".join(each.cmdline()) for each in alive(process.children(recursive=True))]

        while not any(each.startswith("ray::_call") for each in commands()):
            assert process.poll() is None
        assert any("CPU,1" in each for each in commands() if "raylet" in each)
        folder = wait_for_generation(process, Journal(wait_for_generation(process, 25)).generations + 3)
        process.terminate()
        process.communicate()
    generations = Journal(folder).generations
    here = api.run("evolve", *LONG, generations=generations, workers=0, track=False, outputs="here")
    assert list(Journal(folder).entries()) == list(Journal(Path(here["output_dir"])).entries())
