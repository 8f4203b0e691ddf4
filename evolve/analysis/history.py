"""A search's CSVs, which grow as it runs. They are rewritten from the journal when it is resumed."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from evolve.files.dice_lists import gene_names
from evolve.files.write import naming, write_text
from evolve.output.csv_file import row_writer
from evolve.runs.journal import Journal
from evolve.runs.record import Record
from evolve.runs.run import Run
from evolve.search.loop import Entry
from evolve.search.space import Gene, Space

GENERATIONS_FILE, POPULATION_FILE = "generations.csv", "population.csv"
_STATISTICS = ("best", "mean", "median", "worst", "std")
_OF_A_FRONT = ("hypervolume", "front_size")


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
        | {name: metrics[name] for name in _OF_A_FRONT if name in metrics}
        | {f"best_{name}": value for name, value in best.items()}
    )


def journal_rows(record: Record, name: str) -> Iterator[dict[str, Any]]:
    """Yield the rows of one of the two files from a run's journal."""
    if record.command == "evolve":
        # A set of dice has a gene for each die, which no config lists.
        genes = record.settings["genome"].get("genes") or gene_names(record.settings["rules"]["dice"])
    else:
        genes = [key for key, values in record.settings["space"].items() if isinstance(values, dict | list)]
    space = Space(tuple(Gene(gene, (), ()) for gene in genes))
    for entry in Journal(record.folder).entries():
        yield from population_rows(space, entry) if name == POPULATION_FILE else [_generation_row(space, entry)]


@contextmanager
def history_files(run: Run, space: Space, columns: Mapping[str, Any]) -> Iterator[Callable[[Entry], None]]:
    """Yield a function that adds a generation to both files. `columns` end every row."""
    paths, stored = [run.folder / GENERATIONS_FILE, run.folder / POPULATION_FILE], run.journal.generations
    texts = [io.StringIO(newline="") for _ in paths]
    generations, population = (row_writer(text, run.settings.csv) for text in texts)

    def add(entry: Entry) -> None:
        generations([{**_generation_row(space, entry), **columns}])
        population({**row, **columns, **row} for row in population_rows(space, entry))
        # The files of an earlier start stay until all of its generations can take their place.
        for path, text in zip(paths, texts, strict=True) if entry["generation"] >= stored else ():
            if entry["generation"] == max(stored, 1):
                write_text(path, "\ufeff" + text.getvalue())
            else:
                with naming(path), path.open("a", encoding="utf-8", newline="") as file:
                    file.write(text.getvalue())
            text.truncate(text.seek(0))

    yield add
