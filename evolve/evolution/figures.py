"""The figures of a run of `evolve`, from its journal. The sidecar draws them, so this imports no game."""

from collections.abc import Sequence
from pathlib import Path

from evolve.runs.journal import Journal
from evolve.runs.results import Fields
from evolve.search.space import Space


def draw_fitness(folder: Path, space: Space, label: str, caption: str, marks: dict[str, float], is_grid: bool) -> None:
    from evolve.plots.searches import convergence, landscape

    convergence(folder / "convergence.png", space, Journal(folder).entries(), label, caption, marks, scale=100)
    if is_grid:
        landscape(folder / "landscape.png", space, Journal(folder).entries(), label, caption, scale=100)


def draw_rounds(folder: Path, tolerance: float, caption: str) -> None:
    from evolve.plots.searches import rounds_figure

    rounds = [entry["round"] for entry in Journal(folder).entries() if "round" in entry]
    rounds_figure(folder / "self_play.png", rounds, tolerance, caption)


def draw_front(
    folder: Path, objectives: Sequence[tuple[str, int]], front: list[Fields], known: list[Fields], caption: str
) -> None:
    from evolve.plots.searches import front_figure, hypervolume_figure

    front_figure(folder / "front.png", objectives, front, known, caption)
    hypervolume_figure(folder / "hypervolume.png", Journal(folder).entries(), caption)
