"""Kill sweeps and balancings at random moments, and resume them: `python -m benchmarks.kills [count [seed]]`.

Each must end with the files of an unbroken run, and MLflow must then agree with the folders.
"""

import contextlib
import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.support import FARKLE, empty_folder
from evolve import api
from evolve.runs.journal import Journal
from evolve.runs.record import Record
from evolve.runtime import store, uris

LINES = {
    "evolve": "-m rules.target=1000,2000 seed=1 generations=8 population=8 games=2000 fresh_games=2000 keep_best=1",
    "balance": "game=gamma seed=1 budget.rounds=8 population=8 games=200 fresh_games=400 finalists=4 top=2 effects=0"
    " challenge=false",
}
_OWN = ("run.json", "sweep.json", "checkpoint.json", "timing.jsonl", "config.yaml", "report.html")


def files(folder):
    """The content of every file that equal runs write alike, and the names of the others."""
    paths = (path for path in folder.rglob("[!.]*") if path.is_file() and ".hydra" not in path.parts)
    return {
        path.relative_to(folder): path.name in _OWN or path.suffix in (".svg", ".pdf") or path.read_bytes()
        for path in paths
    }


def _records():
    return [
        json.loads(path.read_text()) for path in Path("outputs").glob("*/2*/*.json") if path.stem in ("run", "sweep")
    ]


def _started(command):
    return subprocess.Popen(
        [FARKLE, command, *LINES[command].split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def disagreements(top):
    """Where the store differs from the folders."""
    client = store.connect(uris.sqlite_uri(Path("outputs/mlflow.db").absolute()))
    records = [top, *top.runs()] if top.jobs else [top]
    runs = {run.info.run_id: run for run in store.search_runs(client, "")}
    if runs.keys() != {each.id for each in records}:
        yield f"the store has {len(runs)} runs, and not the folders' {len(records)}"
    for record in (each for each in records if each.id in runs):
        run, stored = runs[record.id], Path("outputs/mlflow-artifacts", record.id, "artifacts")
        steps = sorted(each.step for each in client.get_metric_history(record.id, "fitness_best"))
        own = [path for path in record.folder.glob("[!.]*.*") if path.suffix != ".jsonl" and path.stem != "checkpoint"]
        checks = {
            "status": (run.info.status, record.status) == ("FINISHED", "finished"),
            "parent": run.data.tags.get("mlflow.parentRunId") == (None if record is top else top.id),
            "generations": steps == list(range(1, Journal(record.folder).generations + 1)),
            "metrics": all(run.data.metrics.get(key) == value for key, value in record.metrics.items()),
            "files": all(
                (stored / path.name).exists() and (stored / path.name).read_bytes() == path.read_bytes() for path in own
            ),
        }
        yield from (f"{record.name}: its {what}" for what, agrees in checks.items() if not agrees)


def unbroken(command):
    """Run a command to its end here. Returns its seconds and its files."""
    started = time.monotonic()
    if _started(command).wait():
        raise RuntimeError(f"farkle {command} failed")
    seconds, (folder,) = time.monotonic() - started, Path("outputs", command).iterdir()
    return seconds, files(folder)


def killed_and_resumed(command, seconds, after_the_end, expected):
    """Kill it this long after its start, or after it has recorded its end. Returns when that was, and any faults."""
    with _started(command) as process:
        while after_the_end and process.poll() is None and not any(each["ended"] for each in _records()):
            time.sleep(0.002)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        is_late = process.poll() is not None
        process.kill()
    found = _records()
    moment = "before it had a folder" if not found else "in its last sync" if found[0]["ended"] else "while it worked"
    moment = "in its start-up" if moment == "while it worked" and not found[0]["mlflow"] else moment
    words = ["resume=latest"] if found else LINES[command].removeprefix("-m ").split()
    result = (api.sweep if command == "evolve" and not found else api.run)(command, *words)
    top = Record.read(Path(result["output_dir"]))
    now = files(top.folder)
    faults = [f"{path} differs" for path in now.keys() | expected.keys() if now.get(path) != expected.get(path)]
    return "too late" if is_late else moment, faults + list(disagreements(top))


def main(count=100, seed=1):
    luck, moments, failed = random.Random(seed), Counter(), 0
    with empty_folder():
        store.connect(uris.sqlite_uri(Path("outputs/mlflow.db").absolute()))
        empty, whole = Path("outputs/mlflow.db").read_bytes(), {}

        def start_afresh(with_store):
            shutil.rmtree("outputs")
            Path("outputs").mkdir()
            if with_store:
                Path("outputs/mlflow.db").write_bytes(empty)

        for command in [*LINES] * 2:  # the first time may include compiling
            start_afresh(with_store=True)
            whole[command] = unbroken(command)
        while moments.total() - moments["too late"] < count:
            command, after_the_end = luck.choice(list(LINES)), luck.random() < 0.2
            start_afresh(with_store=luck.random() < 0.8)
            seconds = luck.uniform(0, 0.1 if after_the_end else whole[command][0])
            moment, faults = killed_and_resumed(command, seconds, after_the_end, whole[command][1])
            moments[moment] += 1
            failed += bool(faults)
            print(f"{command}, {moment}, {seconds:.2f} s: {'; '.join(faults) or 'as unbroken'}", flush=True)
    print(f"{failed} of {moments.total()} ended otherwise. Killed: {dict(moments)}")
    return failed


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
