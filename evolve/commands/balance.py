"""`farkle balance`"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from evolve.balance.balancing import balance as run
from evolve.balance.challenge import mix_text
from evolve.balance.goals import effort_text, mark, measured, own_values, setting_text, top_cells, wanted
from evolve.balance.layers import file_option
from evolve.balance.settings import Settings, check
from evolve.files.write import shell_path, short_path
from evolve.games import registry
from evolve.launch.command import Command
from evolve.output.terminal import heading, rules_line, table
from evolve.runs.results import Fields
from evolve.settings.overrides import override

FILE_GROUPS: dict[str, Any] = {
    **registry.FILE_GROUPS,
    **{group: partial(file_option, group) for group in ("space", "ideal")},
}
_MOST_DIFFERENCES = 6


def _settings(entry: Fields, first: Fields, free: list[str]) -> str:
    """Few settings are listed in full. Of many, only those that differ from the first of the top."""
    names = [name for name in free if len(free) <= 4 or entry["settings"][name] != first["settings"][name]]
    words = [override(name.removeprefix("deck."), entry["settings"][name]) for name in names]
    more = f" and {len(words) - _MOST_DIFFERENCES} more" if len(words) > _MOST_DIFFERENCES else ""
    return "but " * (len(free) > 4) + " ".join(words[:_MOST_DIFFERENCES]) + more if words else "the winner"


def _metrics_table(metrics: Fields) -> Any:
    rows = [[name, measured(metric), wanted(metric), mark(metric)] for name, metric in metrics.items()]
    return table(["metric", "measured", "ideal", ""], rows, left=4)


def show(result: Fields) -> Iterator[Any]:
    top, winner, own = result["top"], result["winner"], result["own"]
    yield heading(f"Balancing {result['game']} by {result['search']}, seed {result['seed']}")
    yield effort_text(result)
    yield heading(f"\nThe top {len(top)}, on {winner['games']:,} fresh games each (95% intervals, unless exact)")
    rows = [[rank, _settings(entry, top[0], list(own)), *top_cells(entry)] for rank, entry in enumerate(top, 1)]
    yield table(["", "settings", "off", "score", "first seat's win share", "median rounds"], rows, left=3)
    yield heading("The winner, on yet other games: {} against {}".format(*result["players"]))
    yield rules_line(result["rules"])
    changes = [
        f"{name.removeprefix('deck.')} {setting_text(name, was)} → {setting_text(name, winner['settings'][name])}"
        for name, was in own_values(result).items()
        if was != winner["settings"][name]
    ]
    yield from [f"Changed: {', '.join(changes)}"] if changes else []
    yield _metrics_table(winner["metrics"])
    if challenge := result.get("challenge"):
        players = f"{mix_text(challenge['first'])} against {mix_text(challenge['second'])}"
        yield heading(f"The winner between evolved players, on {challenge['games']:,} fresh games: {players}")
        yield _metrics_table(challenge["metrics"])
    yield heading(result["verdict"].partition("\n")[0])
    yield from result["verdict"].splitlines()[1:]
    plots = ", ".join(Path(path).name for path in result["plots"])
    yield f"\nFiles: {short_path(Path(result['output_dir']))}" + (f" (plots: {plots})" if plots else "")
    if not result["balanced"] and result["search"] != "grid":
        folder, rounds = shell_path(Path(result["output_dir"])), 2 * result["search_rounds"]
        yield f"Search longer:\n  farkle balance resume={folder} budget.rounds={rounds}"
    yield f"Play the winner:\n  {result['command']}"
    if challenge:
        yield f"Play it between each seat's most played bot:\n  {challenge['command']}"


COMMAND = Command(Settings, Fields, check, run, show, file_groups=FILE_GROUPS)
