"""`farkle explain`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evolve.evolution.explain_job import Job, Settings, check, explained, gene_cells
from evolve.files.write import short_path, write_text
from evolve.games.game import stated_columns
from evolve.games.registry import FILE_GROUPS, game_options
from evolve.games.words import game_line
from evolve.launch.command import Command
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.dice import dice_lines


def _cells(pair: Fields) -> list[Fields]:
    return [
        {pair["x"]: x, pair["y"]: y, "win_share": value}
        for y, row in zip(pair["y_values"], pair["win_share"], strict=True)
        for x, value in zip(pair["x_values"], row, strict=True)
    ]


def run(job: Job, session: Session) -> Fields:
    result, roundest = explained(job, session)
    genes, pair, rounded = result["genes"], result["map"], result["rounded"]
    rounded["file"] = str(write_text(session.run.folder / "rounded.yaml", job.game.player_text(roundest)))
    stated = {key: result[key] for key in ("method", "dice") if key in result} | stated_columns(
        job.game, result["seed"]
    )
    for name, rows in [("genes", genes), ("profiles", result["profiles"]), *([("map", _cells(pair))] if pair else [])]:
        session.run.write_csv(f"{name}.csv", (row | stated for row in rows))
    session.run.write_table("genes", list(genes))
    session.run.record.metrics = {"win_share": result["win_share"], "rounding_loss": rounded["loss"]} | {
        f"{key}/{gene['name']}": gene[key] for gene in genes for key in ("importance", "flat_low", "flat_high")
    }

    from evolve.analysis.answer_plots import map_figure, profile_figures

    with session.drawing():
        profile_figures(session.run.folder / "profiles.png", {job.player.name: result})
        if pair:
            map_figure(session.run.folder / "map.png", result)
    return result


def show(result: Fields) -> Iterator[Any]:
    how = f"{result['games']:,} games against each opponent, seed {result['seed']}" if result["games"] else "exact"
    yield heading(f"The genes of {result['persona']}: {how}")
    yield "\n".join([game_line(result), *dice_lines(result, [result | {"name": result["persona"]}]), ""])
    yield f"{result['description']}\nIt wins {with_interval(result, 'win_share')} against the pool."
    yield table(
        ["gene", "value", "range", "importance (points)", "flat", "best", "rounded"],
        map(gene_cells, sorted(result["genes"], key=lambda gene: -gene["importance"])),
    )
    yield f"CSVs, figures and rounded.yaml: {short_path(Path(result['output_dir']))}\n"
    yield from result["sentences"]


COMMAND = Command(Settings, Fields, check, run, show, implied_options=game_options, file_groups=FILE_GROUPS)
