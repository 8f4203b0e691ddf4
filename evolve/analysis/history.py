"""A search's CSVs, which grow as it runs. They are rewritten from the journal when it is resumed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from evolve.output.csv_file import row_writer
from evolve.runs.run import Run
from evolve.search.loop import Entry
from evolve.search.space import Space

_STATISTICS = ("best", "mean", "median", "worst", "std")


def population_rows(space: Space, entry: Entry) -> list[dict[str, Any]]:
    facts = entry.get("facts") or [{}] * len(entry["population"])
    return [
        {"generation": entry["generation"], "rank": rank, "fitness": fitness, "games": games}
        | space.named(genes)
        | facts[rank - 1]
        for rank, (genes, fitness, games) in enumerate(entry["population"], 1)
    ]


def _generation_row(space: Space, entry: Entry) -> dict[str, Any]:
    metrics, population = entry["metrics"], entry["population"]
    best = space.named(population[0][0] if population else [None] * len(space.genes))
    return (
        {"generation": entry["generation"]}
        | {f"fitness_{name}": metrics.get(f"fitness_{name}") for name in _STATISTICS}
        | {"games": metrics["games"], "skipped": metrics["skipped"]}
        | {f"best_{name}": value for name, value in best.items()}
    )


@contextmanager
def history_files(run: Run, space: Space, columns: Mapping[str, Any]) -> Iterator[Callable[[Entry], None]]:
    """A function that adds a generation to `generations.csv` and `population.csv`. `columns` end every row."""
    with ExitStack() as stack:
        files = [
            stack.enter_context((run.folder / name).open("w", encoding="utf-8-sig", newline=""))
            for name in ("generations.csv", "population.csv")
        ]
        generations, population = (row_writer(file, run.settings.csv) for file in files)

        def add(entry: Entry) -> None:
            generations([{**_generation_row(space, entry), **columns}])
            population({**row, **columns, **row} for row in population_rows(space, entry))
            for file in files:
                file.flush()

        yield add
