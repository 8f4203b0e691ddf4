"""Running the real command, and reporting a figure."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

FARKLE = str(Path(sys.executable).with_name("farkle"))


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None

    def row(self) -> str:
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        if self.least is None and self.most is None:
            return f"| {self.name} | {value} {self.unit} | | |"
        goal = f"≥ {self.least:,}" if self.most is None else f"≤ {self.most:,}"
        met = self.value >= self.least if self.most is None else self.value <= self.most
        return f"| {self.name} | {value} {self.unit} | {goal} | {'yes' if met else '**no**'} |"


def print_table(figures):
    print("| figure | measured | goal | met |\n|---|---|---|---|")
    for figure in figures:
        print(figure.row(), flush=True)


@contextlib.contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


def given_seeds():
    return [int(each) for each in sys.argv[1:] if each.isdigit()] or range(1, 6)


def run_parts(parts):
    """Call those that the command line names, or all, with its seeds."""
    for name in [each for each in sys.argv[1:] if not each.isdigit()] or parts:
        with empty_folder():
            parts[name](given_seeds())


def seconds_of(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def _megabytes(pid: int) -> float:
    """Of a process and its children. Where the system tells, a shared page counts once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        if not (children := process.children(recursive=True)):
            return process.memory_info().rss / 1e6  # which, unlike a share, no other program can change
        for each in (process, *children):
            with contextlib.suppress(psutil.Error):
                memory = each.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total / 1e6


def farkle(*words: str, memory: bool = False, code: int = 0) -> dict:
    """The command's result, with its `wall` seconds and, on request, its `peak` megabytes."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0.0
        process = subprocess.Popen([FARKLE, *words, "format=json"], stdout=output, stderr=errors)
        while memory and process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(min(0.05 + (time.perf_counter() - started) / 10, 2))
        failed, wall = process.wait() != code, time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if failed:
            raise RuntimeError(f"farkle {' '.join(words)}: {errors.read()}")
        text = output.read()
    return (json.loads(text) if text.startswith("{") else {}) | {"wall": wall, "peak": peak}
