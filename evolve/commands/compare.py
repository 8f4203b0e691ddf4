"""`farkle compare`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evolve.analysis.comparing import Job, Settings, check, comparison, difference_cells
from evolve.files.write import short_path
from evolve.games.game import stated_columns
from evolve.games.registry import FILE_GROUPS, game_options
from evolve.games.words import game_line
from evolve.launch.command import Command
from evolve.output.terminal import heading, table, with_interval
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.dice import dice_lines
from evolve.stats.differences import ranked

_MOST_SHOWN = 28


def run(job: Job, session: Session) -> Fields:
    result = comparison(job, session)
    players, pairs = result["players"], result["differences"]
    stated = {"method": result["method"]} | stated_columns(job.game, result["seed"])
    for name in ("players", "differences", "opponents"):
        session.run.write_csv(f"{name}.csv", (row | stated for row in result[name]))
    session.run.write_table("differences", list(pairs))
    session.run.record.metrics = {f"win_share/{each['name']}": each["win_share"] for each in players}
    session.run.record.metrics["distinct_pairs"] = sum(each["distinct"] for each in pairs)

    from evolve.analysis.answer_plots import differences_figure, shares_figure

    with session.drawing():
        shares_figure(session.run.folder / "win_share.png", players, [1 / job.game.seats])
        differences_figure(session.run.folder / "differences.png", pairs)
    return result


def show(result: Fields) -> Iterator[Any]:
    exact, pairs = result["method"] == "exact", sorted(result["differences"], key=lambda row: abs(row["difference"]))
    how = "exact" if exact else f"{result['games']:,} games against each opponent, seed {result['seed']}"
    yield heading(f"Against the same pool, over all seats: {how}")
    yield game_line(result)
    players = ranked(result["players"], pairs)
    width = 4 if any(each["evolved_for"] for each in players) else 3
    rows = ([x["rank"], x["name"], with_interval(x, "win_share"), x["evolved_for"] or ""][:width] for x in players)
    columns = ["rank", "player", "win share" if exact else "win share (95% interval)", "evolved for target"]
    yield table(columns[:width], rows, left=2)
    yield from dice_lines(result, [*players, *result["opponents"]])
    if len(pairs) > _MOST_SHOWN:
        yield f"The closest {_MOST_SHOWN} of {len(pairs)} pairs; differences.csv has all."
    columns = ["ahead", "behind", "by points" + " (95% for all pairs at once)" * (not exact), "real"]
    yield table(columns, (difference_cells(row, exact) for row in pairs[:_MOST_SHOWN]), left=2)
    yield from result["sentences"]
    yield f"CSVs and figures: {short_path(Path(result['output_dir']))}"


def sum_up(jobs: Sequence[Fields]) -> Fields:
    """Return the transfer matrix of a sweep whose jobs differ in their target, and otherwise only in their seeds."""
    others = {key for job in jobs for key in job["swept"]} - {"rules.target", "seed"}
    if others or len({job["rules"]["target"] for job in jobs if "rules" in job}) < 2:
        return {}

    from evolve.analysis.transfer import transfer

    rows = transfer(jobs)
    return {"transfer": rows.astype(object).where(rows.notna(), None).to_dict("records")}


def show_sum(result: Fields) -> Iterator[Any]:
    if "transfer" in result:
        import pandas as pd

        from evolve.analysis.transfer import about_matrix, transfer_cells, transfer_sentence

        rows = pd.DataFrame(result["transfer"]).astype({"evolved_for": "Int64"})
        if len(cells := transfer_cells(rows)):
            yield heading("\nTransfer")
            yield about_matrix(rows)
            yield table(list(cells), cells.to_numpy().tolist())
        yield transfer_sentence({"": rows})


COMMAND = Command(
    Settings,
    Fields,
    check,
    run,
    show,
    implied_options=game_options,
    file_groups=FILE_GROUPS,
    sum_up=sum_up,
    show_sum=show_sum,
)
