"""What a search for balanced rules found."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from evolve.balance.result import Reading, SeatPlayer, metric_rows, seat_text, setting_text
from evolve.lab.balance_run import BalanceRun
from evolve.lab.duels import DuelChoice
from evolve.lab.lines import Line, path_word
from evolve.lab.pickers import run_link
from evolve.lab.run_picker import RunPicker
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.views.card_power import CardPower
from evolve.lab.widgets import CommandLine, Notice, RowPicker, box, button, heading, panel, table
from evolve.runs.repeating import repeating_command

_PLOTS = {
    "effects": "Which setting moves which metric",
    "curves": "How the settings move the goals",
    "convergence": "How the search went",
}


def _metrics_table(metrics: dict[str, Reading]) -> None:
    made = table(["Metric", "Measured", "Ideal", "Goal"], metric_rows(metrics), left=4)
    made.rows = [row | {"missed": each.met is False} for row, each in zip(made.rows, metrics.values(), strict=True)]
    made.props[":table-row-class-fn"] = "row => row.missed ? 'missed' : ''"


def _download(file: Path) -> None:
    try:
        ui.download.content(file.read_bytes(), file.name)
    except OSError as error:
        ui.notify(f"{path_word(file)} cannot be read: {error.strerror}.", type="negative", multi_line=True)


def _draw_none() -> None:
    with panel():
        ui.label("No search for balanced rules has finished in this folder yet.").classes("empty")
        CommandLine("farkle balance game=gamma", "Start one")


def _draw_verdict(run: BalanceRun) -> None:
    result = run.result
    if run.record.status != "finished":
        files = "" if run.has_its_files else " Its files have been replaced since, so they are not offered."
        Notice().show(f"This run was resumed and has not finished again. This is its result from before.{files}")
    with panel(classes=f"verdict {'met' if result.is_met else 'off'}"):
        heading(result.headline, "title")
        if result.reasons:
            ui.label("\n".join(result.reasons)).classes("reasons")
        ui.label(
            f"{result.game} by {result.search}, {' against '.join(result.players)}. {result.effort} "
            f"For the verdict, these bots played {result.winner.games:,} further games under rank 1."
        ).classes("hint")
        if not result.is_met:
            ui.label("The lab starts no search. To go on, change a command below and run it.").classes("hint")
        if run.record.mlflow:
            run_link(run.record.id)
        CommandLine(repeating_command(run.record))
        if result.longer_rounds and run.can_resume:
            longer = {"resume": path_word(run.record.folder), "budget.rounds": result.longer_rounds}
            CommandLine(Line.of("balance", longer), "Search longer")
        CommandLine(run.command, "Play the winner")


class BalanceView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._tab, self._row = lab, tab, tab.kept("balance.row", ("", 0))
        find = partial(lab.archive.finished, "balance")
        self._runs = RunPicker("Run", tab.kept("balance.run", ""), find, BalanceRun, self._draw, _draw_none)

    def _if_current(self, action: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        return lambda: self._runs.is_current() and action(*arguments)

    def _download_button(self, text: str, file: Path) -> None:
        button(text, "download", self._if_current(_download, file))

    def _duel_button(self, text: str, duel: DuelChoice) -> None:
        button(text, "play_arrow", self._if_current(self._tab.choose_duel, duel), main=True)

    def _draw(self, run: BalanceRun) -> None:
        _draw_verdict(run)
        self._draw_top(run)
        self._draw_challenge(run)
        for name, data in run.plots.items():
            title = _PLOTS.get(name.partition("-")[0], name)
            with panel(title), box("sideways"):
                ui.image(data).classes("plot").props("fit=contain no-transition loading=eager").props["alt"] = title

    def _draw_top(self, run: BalanceRun) -> None:
        top, record = run.result.top, run.record

        def choose(place: int) -> None:
            self._row.set((record.id, place))
            with detail.clear():
                self._draw_entry(run, place)
            cards.panel.set_visibility(bool(run.duels[place]))
            cards.ask(run.duels[place], record.ended)

        with panel(f"The top {len(top)}", "ranks"):
            ui.label(f"On {top[0].games:,} fresh games each, with 95% intervals. Pick a row.").classes("hint")
            columns = ["Rank", "Goals missed", "Score", top[0].fairness_title.capitalize(), "Median rounds"]
            ranks = RowPicker(columns, ([rank, *each.cells] for rank, each in enumerate(top, 1)), 2, choose)
        detail = box("results")
        cards = CardPower(self._lab, self._tab, "balance", self._runs.is_current, own_seed=True)
        kept_run, place = self._row.value
        ranks.pick(place if kept_run == record.id and place < len(top) else 0)

    def _draw_entry(self, run: BalanceRun, place: int) -> None:
        entry, own = run.result.top[place], run.result.own_values
        with panel(f"Rank {place + 1}: its metrics", "metrics"):
            _metrics_table(entry.metrics)
        with panel(f"Rank {place + 1}: its settings", "settings"):
            before = {name: setting_text(name, own[name]) for name in own if own[name] != entry.settings.get(name)}
            rows = ([name, setting_text(name, value), before.get(name, "")] for name, value in entry.settings.items())
            table(["Setting", "Value", "Was"], rows)
            if run.has_its_files:
                with box("toolbar"):
                    self._download_button("Download", run.files[place])
                    if duel := run.duels[place]:
                        self._duel_button("Step through a duel", duel)

    def _draw_challenge(self, run: BalanceRun) -> None:
        if not (challenge := run.result.challenge):
            if run.duels[0] and run.can_resume and run.record.status == "finished":
                with panel("The winner between evolved players", "challenge"):
                    ui.label(
                        "No players have been evolved for these rules. The command below evolves them for both seats "
                        "and tests whether the balance holds. Then press Look for new runs."
                    ).classes("hint")
                    line = Line.of("balance", {"resume": path_word(run.record.folder), "challenge": True})
                    CommandLine(line, "Challenge it")
            return
        with panel("The winner between evolved players", "challenge"):
            ui.label(f"On {challenge.games:,} fresh games between the players below.").classes("hint")
            _metrics_table(challenge.metrics)
            with box("beside"):
                for seat, players in challenge.seats.items():
                    with box("stack"):
                        for player in (each for each in players if each.weight):
                            self._draw_player(run, seat, player)
            if run.challenge_duel:
                with box("toolbar"):
                    self._duel_button("Step through their duel", run.challenge_duel)
            CommandLine(run.challenge_command, "Play the most played")

    def _draw_player(self, run: BalanceRun, seat: str, player: SeatPlayer) -> None:
        with box("evolved-bot"):
            heading(f"{seat_text(seat)} plays {player.name} in {player.weight:.1%} of its games")
            ui.label(player.description or "It is the bot that the rules were balanced for.").classes("about")
            if file := run.challengers.get(player.name):
                self._download_button("Download the bot", file)
