"""Taking evolved personas out of their runs."""

import textwrap
from typing import NamedTuple

from engine.errors import UserError
from engine.farkle.rules import Rules, Setup
from evolve.evolution.champion import CHAMPION_FILE, strategy_file
from evolve.files import schema
from evolve.files.persona_file import Player, player_from
from evolve.files.text import read_text
from evolve.files.write import shell_path, yaml_text
from evolve.files.yaml_data import parse
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record


class Evolved(NamedTuple):
    player: Player
    text: str  # of a persona file whose origin names the run
    setup: Setup  # what it evolved for
    record: Record
    file: str  # in the run's folder


def evolved(catalog: Catalog, record: Record, generation: int | None = None, rank: int = 1) -> Evolved:
    """A run's champion, or one of the best of a generation."""
    if record.status == "damaged":
        raise UserError(record.error)
    path = catalog.file(record, file := strategy_file(generation, rank) if generation else CHAMPION_FILE)
    if not path.exists() or (not generation and not record.result):
        run = f"run {record.id[:8]} ({record.name})"
        if generation and rank > 1 and catalog.file(record, strategy_file(generation, 1)).exists():
            raise UserError(
                f"rank: generation {generation} of {run} has no rank {rank}; keep_best sets how many are saved"
            )
        if generation:
            last = (record.result or {}).get("generations") or len(list(record.folder.glob("best/*_rank-1.yaml")))
            raise UserError(f"generation: {run} has generations 1 to {last}, so no {generation}")
        raise UserError(
            f"{run} is {record.status} and has no champion. Export one of its generations with generation=, "
            f"or finish it: farkle evolve resume={shell_path(record.folder)}"
        )
    setup = Setup(schema.read(Rules, record.settings["rules"]), record.settings["endgame"])
    ids = {"run_id": record.id} | ({"sweep_id": record.sweep_id} if record.sweep_id else {})
    # Added to the text, so that the rest of the file stays as the run wrote it.
    lines = textwrap.indent(yaml_text(ids), "  ")
    text = read_text(path).replace("\norigin:\n", f"\norigin:\n{lines}", 1)
    return Evolved(player_from(parse(text, str(path)), path.stem), text, setup, record, file)
