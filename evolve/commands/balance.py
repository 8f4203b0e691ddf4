"""`farkle balance`"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from evolve.balance.balancing import balance as run
from evolve.balance.layers import file_option
from evolve.balance.result import BalanceResult, Combination, Reading, SeatPlayer, metric_rows, setting_text
from evolve.balance.saving import save
from evolve.balance.settings import Settings, check
from evolve.files.write import shell_path, short_path
from evolve.games import registry
from evolve.launch.command import Command
from evolve.output.terminal import heading, rules_line, table
from evolve.output.words import listed
from evolve.settings.no_effect import Effects
from evolve.settings.overrides import override

FILE_GROUPS: dict[str, Any] = {
    **registry.FILE_GROUPS,
    **{group: partial(file_option, group) for group in ("space", "ideal")},
}
_MOST_DIFFERENCES = 6


def _settings(entry: Combination, first: Combination, free: list[str]) -> str:
    """Few settings are listed in full. Of many, only those that differ from the first of the top."""
    are_few = len(free) <= 4
    names = [name for name in free if are_few or entry.settings[name] != first.settings[name]]
    if not (words := [override(name.removeprefix("deck."), entry.settings[name]) for name in names]):
        return "the winner"
    more = f" and {len(words) - _MOST_DIFFERENCES} more" if len(words) > _MOST_DIFFERENCES else ""
    return ("" if are_few else "but ") + " ".join(words[:_MOST_DIFFERENCES]) + more


def _metrics_table(metrics: dict[str, Reading]) -> Any:
    return table(["metric", "measured", "ideal", ""], metric_rows(metrics), left=4)


def _mix_text(players: list[SeatPlayer]) -> str:
    used = [each for each in players if each.weight]
    return ", ".join(f"{each.name} ({each.weight:.1%})" if used[1:] else each.name for each in used)


def show(result: BalanceResult) -> Iterator[Any]:
    top, winner, challenge = result.top, result.winner, result.challenge
    yield heading(f"Balancing {result.game} by {result.search}, seed {result.seed}")
    yield result.effort
    yield heading(f"\nThe top {len(top)}, on {winner.games:,} fresh games each (95% intervals, unless exact)")
    rows = [[rank, _settings(entry, top[0], list(result.own)), *entry.cells] for rank, entry in enumerate(top, 1)]
    yield table(["", "settings", "off", "score", winner.fairness_title, "median rounds"], rows, left=3)
    yield heading("The winner, on yet other games: {} against {}".format(*result.players))
    yield rules_line(result.rules)
    if result.table_sizes:
        yield f"It was played at tables of {listed(map(str, result.table_sizes))}. A metric's name ends with the size."
    changes = [
        f"{name.removeprefix('deck.')} {setting_text(name, was)} → {setting_text(name, winner.settings[name])}"
        for name, was in result.own_values.items()
        if was != winner.settings[name]
    ]
    if changes:
        yield f"Changed: {', '.join(changes)}"
    yield _metrics_table(winner.metrics)
    if challenge:
        about = f"The winner between evolved players, on {challenge.games:,} fresh games"
        if challenge.by_seat:
            yield heading(f"{about} at each table")
            yield table(["seat", "plays"], ([seat, _mix_text(own)] for seat, own in challenge.by_seat.items()), left=2)
        else:
            yield heading(f"{about}: {_mix_text(challenge.first)} against {_mix_text(challenge.second)}")
        yield _metrics_table(challenge.metrics)
    yield heading(result.headline)
    yield from result.reasons
    plots = ", ".join(Path(path).name for path in result.plots)
    yield f"\nFiles: {short_path(result.output_dir)}" + (f" (plots: {plots})" if plots else "")
    if rounds := result.longer_rounds:
        yield f"Search longer:\n  farkle balance resume={shell_path(result.output_dir)} budget.rounds={rounds}"
    yield f"Play the winner:\n  {result.command}"
    if challenge:
        yield f"Play it between each seat's most played bot:\n  {challenge.command}"


# Its space may change any rule, and seat any persona.
_EFFECTS = Effects(always=("rules.*", "custom.*", "personas.*"))
COMMAND = Command(Settings, BalanceResult, check, run, show, save, file_groups=FILE_GROUPS, effects=_EFFECTS)
