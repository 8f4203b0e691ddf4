"""The algorithms that `evolve` and `balance` choose from. A new one is a module, and a line in `ALGORITHMS`."""

from collections.abc import Mapping
from typing import Any

from evolve.files import schema
from evolve.search.algorithms.base import Algorithm, SearchSpec, State
from evolve.search.algorithms.cma import Cma
from evolve.search.algorithms.ga import Genetic
from evolve.search.algorithms.grid import Grid
from evolve.search.algorithms.miner import Miner
from evolve.search.algorithms.nsga2 import Nsga2
from evolve.search.algorithms.random_search import RandomSearch
from evolve.search.algorithms.swaps import Swaps

__all__ = ["Algorithm", "Cma", "Genetic", "Grid", "Miner", "SearchSpec", "State", "Swaps"]

ALGORITHMS: dict[str, type[Algorithm]] = {
    "ga": Genetic,
    "evolve": Genetic,  # as `balance` calls it
    "cma": Cma,
    "nsga2": Nsga2,
    "grid": Grid,
    "random": RandomSearch,
    "swap": Swaps,
    "mine": Miner,
}


def read_algorithm(config: Mapping[str, Any], key: str) -> Algorithm:
    """The algorithm that the setting `key` holds, by its `name`."""
    return schema.read_named(ALGORITHMS, config, key)
