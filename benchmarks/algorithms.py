"""Each algorithm beside random search and a textbook `eaSimple`: `python -m benchmarks.algorithms [genome ...]`.

All get the same budget of games against the default pool, their final included, and stop before a generation that
might pass it. The table gives the mean exact grade of the champions over the seeds, with a 95% interval.
"""

import random
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from deap import algorithms, base, creator, tools
from scipy.special import stdtrit

from benchmarks.champions import pool_share
from engine.threads import cores
from evolve.commands import load
from evolve.evolution.fitness import PoolProblem
from evolve.launch import prepare
from evolve.runs.journal import Journal
from evolve.runs.session import Session
from evolve.search.loop import Search
from evolve.search.problem import Block
from evolve.settings.compose import Launch

BUDGETS, SEEDS = {"classic": 3_000_000, "expert": 4_000_000}, range(1, 6)
GAMES, OPPONENTS = 250, 8
FINAL = 4 * GAMES * OPPONENTS * (16 + 8 + 8 + 8)  # 16 finalists, halved three times

creator.create("FitnessMax", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.FitnessMax)


def _job(genome, name, seed):
    launch = Launch("evolve", [f"genome={genome}", f"algorithm={name}", f"seed={seed}", "workers=0"])
    return prepare(load("evolve"), launch).jobs[0].job


def ours(genome, name, seed):
    job, budget = _job(genome, name, seed), BUDGETS[genome] - FINAL
    games = budget // OPPONENTS // job.spec.space.grid_size if name == "grid" else GAMES
    with tempfile.TemporaryDirectory() as folder:
        problem, journal = PoolProblem(job, Session()), Journal(Path(folder))
        search = Search(
            problem, job.algorithm, job.spec, job.settings, journal, seed=seed, generations=10**6, games=games
        )
        for entry in search.entries():
            if search.played + entry["metrics"]["games"] > budget and name != "grid":
                break
        search.games = GAMES
        return job.genome.persona(search.final()[0].candidate), search.played


def textbook(genome, name, seed):
    """Each new individual is measured once on its own dice, and the hall of fame keeps the best score."""
    job, measured = _job(genome, "ga", seed), []
    problem, space = PoolProblem(job, Session()), job.spec.space
    games = 2 * GAMES  # what a raced candidate gets on average

    def evaluate(individual):
        measured.append(candidate := space.decode(individual))
        return (
            problem.score(candidate, problem.evaluate([candidate], Block("fitness", len(measured), range(games)))[0]),
        )

    random.seed(seed)
    toolbox, famous = base.Toolbox(), tools.HallOfFame(1)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.15, indpb=max(0.2, 1 / len(space.genes)))
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(point) for point in job.spec.random_points(job.spec.population)]
    while (len(measured) + len(population)) * games * OPPONENTS <= BUDGETS[genome]:
        population, _ = algorithms.eaSimple(population, toolbox, 0.5, 0.2, 1, halloffame=famous, verbose=False)
    return job.genome.persona(space.decode(famous[0])), len(measured) * games * OPPONENTS


def grade(genome, name, seed):
    champion, games = (textbook if name == "eaSimple" else ours)(genome, name, seed)
    return 100 * pool_share(champion), games


if __name__ == "__main__":
    print("| genome | algorithm | games | mean exact grade (%) | worst seed |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(cores()) as processes:
        for genome in sys.argv[1:] or BUDGETS:
            names = [
                name for name in ("cma", "ga", "grid", "random", "eaSimple") if (genome, name) != ("expert", "grid")
            ]
            runs = {name: [processes.submit(grade, genome, name, seed) for seed in SEEDS] for name in names}
            for name, futures in runs.items():
                grades, games = zip(*(each.result() for each in futures), strict=True)
                half = stdtrit(len(grades) - 1, 0.975) * statistics.stdev(grades) / len(grades) ** 0.5
                mean = f"{statistics.mean(grades):.3f} ± {half:.3f}"
                print(
                    f"| {genome} | {name} | {statistics.mean(games) / 1e6:.1f} M | {mean} | {min(grades):.3f} |",
                    flush=True,
                )
