"""The speed of simulation, the exact methods and evolution. Rates are medians of interleaved rounds."""

import itertools
import shutil
import time
from pathlib import Path
from statistics import median

from benchmarks import baseline
from benchmarks.support import Figure, farkle, seconds_of
from benchmarks.tables import tables
from engine.farkle.exact.odds import odds
from engine.farkle.personas.seats import load_kernels, new_seats
from engine.farkle.simulate.pairing import Pairing
from evolve import api
from evolve.runs.record import Record
from evolve.runs.timing import Timing
from tests.engine.farkle.strategies import EXPERT
from tests.support import FIXED, PERSONAS, setup

CLASS = "class Timid:\n    def choose(self, view):\n        return view.keeps[0], True\n"


def _rate(result):
    return result["games"] / result["seconds"]


def simulation():
    rounds = [(baseline.games_per_second(500), _rate(api.run("match", games=500_000, workers=0))) for _ in range(15)]
    yield Figure("baseline.py, plain Python", median(plain for plain, _ in rounds), "games/s")
    yield Figure("conservative against greedy, one core", median(ours for _, ours in rounds), "games/s")
    yield Figure("the same, against the baseline", median(ours / plain for plain, ours in rounds), "×", least=600)
    yield Figure(
        "custom against greedy, one core", _rate(api.run("match", p1="custom", games=10**6, workers=0)), "games/s"
    )
    expert = Pairing(setup(), (EXPERT, PERSONAS["greedy"]), False, 1)
    yield Figure("an expert against greedy, one core", 200_000 / seconds_of(expert.play, range(200_000)), "games/s")


def classes():
    """The goals are 5 and 200 times the 0.145 of the baseline that a class played in version 0.1.0."""
    Path("bot.py").write_text(CLASS)
    for how, compiles, games, least in (("plain", False, 2000, 0.73), ("compiled", True, 100_000, 29)):
        batch = {"p1": "bot.py:Timid", "games": games, "compile": compiles, "workers": 0}
        rounds = [(baseline.games_per_second(500), _rate(api.run("match", **batch))) for _ in range(7)]
        yield Figure(f"a {how} Python class against greedy, one core", median(ours for _, ours in rounds), "games/s")
        yield Figure("the same, against the baseline", median(ours / plain for plain, ours in rounds), "×", least=least)


def workers():
    jobs = farkle("match", "-m", "seed=1,2,3,4,5", "workers=0,2", "games=8000000", "track=false")["jobs"]
    ratios = [one["seconds"] / two["seconds"] for one, two in zip(jobs[::2], jobs[1::2], strict=True)]
    yield Figure("two Ray workers against one core", median(ratios), "×", least=1.85)


def memory():
    few, many = (farkle("match", f"games={games}", "workers=0", memory=True)["peak"] for games in (10**6, 10**8))
    yield Figure("memory for 1 million games", few, "MB")
    yield Figure("memory for 100 million games, against that", many / few, "×", most=1.1)


def exact():
    def from_scratch(names):
        one, two = (new_seats(PERSONAS[name], setup()) for name in names)
        odds(one[0], two[1])

    load_kernels()
    from_scratch(FIXED[:2])
    rounds = [[seconds_of(from_scratch, pair) for pair in itertools.permutations(FIXED, 2)] for _ in range(9)]
    times = [median(each) for each in zip(*rounds, strict=True)]
    yield Figure("exact match, median pair of built-in personas", 1000 * median(times), "ms", most=15)
    yield Figure("exact match, slowest pair", 1000 * max(times), "ms", most=15)
    times = [farkle("match", "p1=custom", "method=exact")["seconds"] for _ in range(5)]
    yield Figure("exact match of `custom`", 1000 * median(times), "ms", most=50)
    solved = farkle("solve", memory=True)
    yield Figure("`solve`", solved["seconds"], "s", most=15)
    yield Figure("its memory", solved["peak"], "MB", most=1000)
    yield Figure(
        "`optimal` against itself, one core",
        _rate(farkle("match", "p1=optimal", "p2=optimal", "workers=0")),
        "games/s",
        least=20_000,
    )
    yield Figure("`solve rules=basic`", farkle("solve", "rules=basic")["seconds"], "s", most=8)
    yield Figure("`solve against=greedy`", farkle("solve", "against=greedy")["seconds"], "s", most=20)
    times = [farkle("solve", "rules=cardgames", "rules.target=2000", f"outputs=new{n}")["seconds"] for n in range(5)]
    yield Figure("`solve rules=cardgames rules.target=2000`", median(times), "s", most=0.3)


class _Clock(api.Watcher):
    def __init__(self):
        self.times = []

    def progress(self, task, done, detail=""):
        if detail.startswith("generation"):
            self.times.append(time.perf_counter())


def evolution():
    for genome in ("classic", "expert"):
        clock, words = _Clock(), f"genome={genome} algorithm=random fitness=exact generations=4 finalists=1 seed=1"
        api.run("evolve", *words.split(), fresh_games=2, workers=0, track=False, watcher=clock)
        each = (clock.times[3] - clock.times[0]) / 3 / 32  # the first generation also works out the pool's turns
        yield Figure(f"one {genome} candidate with `fitness=exact`", 1000 * each, "ms")
    for name, most, settings in (
        ("a generation of 448 two-game matches, on Ray and logged", 0.1, {"workers": 2}),
        ("the same in one process and not logged", None, {"workers": 0, "track": False}),
    ):
        # With almost no games, the first figure is all that Ray, MLflow and files can add, and more.
        clock = _Clock()
        api.run("evolve", games=2, generations=160, fresh_games=2, algorithm="random", watcher=clock, **settings)
        yield Figure(name, (clock.times[-1] - clock.times[9]) / 150, "s", most=most)


def scale():
    """Ten times each size in turn, then three of them at once. Random search keeps a generation's work constant."""
    Path("pool").mkdir()
    for number in range(80):
        Path(f"pool/{number}.yaml").write_text(f"kind: fixed\nthreshold: {300 + 10 * number}\nrisk_dice: 2\n")
    usual = {"population": 32, "generations": 20, "games": 1000, "pool": 8}

    def per_game(**changes):
        sizes = usual | changes
        members = ",".join(f"pool/{number}.yaml" for number in range(0, 80, 80 // sizes.pop("pool")))
        words = [f"{key}={value}" for key, value in sizes.items()] + [f"pool.members=[{members}]"]
        # Ray and MLflow start during the jobs before the last, which would flatter the larger sizes.
        targets = "500,1000" if changes else "500,600,700,800,900,1000"
        sweep = farkle("evolve", "-m", f"rules.target={targets}", "algorithm=random", "seed=1", *words, memory=True)
        last = Record.read(Path(sweep["jobs"][-1]["output_dir"]))
        milliseconds = Timing(last).worked
        shutil.rmtree("outputs")
        return milliseconds / last.result["games"], sweep["peak"]

    base, peaks = per_game()[0], []
    cases = {key: {key: 10 * value} for key, value in usual.items()}
    cases["population, games and pool"] = cases["population"] | cases["games"] | cases["pool"] | {"generations": 2}
    for name, changes in cases.items():
        each, peak = per_game(**changes)
        peaks.append(peak)
        yield Figure(f"time for each game at ten times the {name}", each / base, "×", most=1)
    yield Figure("the most memory among those, Ray included", max(peaks), "MB", most=2000)


def bounds():
    """The share of a default evolution that goes into checking its bounds, in one process."""

    class Clock(api.Watcher):
        def progress(self, task, done, detail=""):
            started.setdefault(task, time.process_time())

    started = {}
    api.run("evolve", seed=1, workers=0, track=False, watcher=Clock())
    checking = started["Playing fresh games"] - started["Checking the bounds"]
    whole = time.process_time() - started["Evolving"]
    yield Figure("checking the bounds, of a default evolution", 100 * checking / whole, "%", most=4)


PARTS = (simulation, classes, tables, workers, memory, exact, evolution, bounds, scale)
