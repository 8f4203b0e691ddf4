"""Everyone against everyone, as standings and a heat map."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nicegui import ui

from engine.farkle.rules import Setup
from evolve.analysis.tournament import SHARED_TABLES, Standing, Tournament
from evolve.commands import tournament
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.yaml_data import read_yaml
from evolve.lab.champions import Finder
from evolve.lab.charts import Chart, heat_map
from evolve.lab.dice_picker import DicePicker
from evolve.lab.guard import Guard
from evolve.lab.lines import Line
from evolve.lab.memory import Kept
from evolve.lab.pickers import choices, upload_button
from evolve.lab.reproduce import tournament_line
from evolve.lab.rules_sheet import Caption
from evolve.lab.running import jobs_of, needs_solving, run_job, stoppable
from evolve.lab.settings import CUSTOM
from evolve.lab.tab_state import EVERYONE, Lab, TabState, given
from evolve.lab.widgets import (
    CommandLine,
    Mishap,
    Notice,
    WholeNumber,
    box,
    button,
    download_csv,
    island,
    panel,
    quiet_button,
    select,
    select_several,
    table,
)
from evolve.lab.work import Work
from evolve.output.terminal import percent, share_text
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.settings.common import MOST_GAMES
from evolve.settings.players import origin_notes
from evolve.settings.shipped import CONF
from evolve.stats.differences import shared_ranks

_MOST_NOTES = 3
_SIMULATED = (
    "Its tables have {} seats, as in Batch, where you can change that. Exact odds are for two, so it is simulated."
)


class _Played(NamedTuple):
    line: Line
    setup: Setup
    result: Tournament
    notes: list[str]
    pairs: list[Fields]  # the rows of pairs.csv


def _play(outputs: Path, line: Line, names: list[str], watcher: Watcher) -> _Played:
    """The members get the page's names, which the line has only in a form that is safe in a shell."""
    (job,) = jobs_of(outputs, line, watcher)
    members = [x._replace(player=replace(x.player, name=name)) for x, name in zip(job.members, names, strict=True)]
    result, notes = run_job(tournament.run, job._replace(members=members), watcher)
    return _Played(line, job.settings.setup, result, notes, tournament.csv_files(job, result)["pairs.csv"])


def _draw_result(result: Tournament, setup: Setup) -> None:
    standings, names = result.standings, [each.name for each in result.standings]
    columns: dict[str, Callable[[Standing], object]] = {"": lambda each: each.rank, "Persona": lambda each: each.name}
    if any(each.dice for each in standings):
        columns["Dice"] = lambda each: each.dice
    if result.exact:
        columns["Win share"] = lambda each: percent(each.win_share.value)
    else:
        columns["Win share (95% interval)"] = lambda each: share_text(each.win_share)
    with panel("Standings", "standings"):
        table(list(columns), ([cell(each) for cell in columns.values()] for each in standings), len(columns) - 1)
        for sentence in shared_ranks([each.rank for each in standings], result.exact):
            ui.label(sentence).classes("hint")
        ui.label(" ".join(result.equilibrium_sentences)).classes("about equilibrium")
    with panel("Win share of the row against the column", "map-panel"):
        Caption().show(setup)
        if result.table_count:
            ui.label(SHARED_TABLES).classes("hint")
        with box("sideways"):
            chart = Chart("Each persona's win share against each other")
            chart.style(f"height: {94 + max(40 * len(names), 200)}px; min-width: {116 + 36 * len(names)}px")
            chart.draw(heat_map(names, result.matrix))


class TournamentView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._settings, self._tab = lab.settings, tab
        self._played: Kept[_Played | None] = tab.kept("tournament.result", None)
        self._shows_dice, self._dice_pickers = tab.kept("tournament.dice", False), dict[str, DicePicker]()
        pool = schema.as_data(read_yaml(CONF / "pool" / "default.yaml")["members"])
        first = [name for name in dict.fromkeys([*pool, CUSTOM, *tab.players]) if name in tab.entries]
        with box("field-row"):
            self._members = select_several("Personas", choices(tab), first)
            tab.keep("tournament.members", self._members.props("use-chips").classes("members"))
            upload_button(tab, "Upload a persona file", self._add, lambda text: unread.show(text))
        unread = Mishap()
        more, self._dice = box("dice-buttons"), island("dice-buttons")
        Finder(lab.archive, tab, more)
        with more:
            self._offer_dice = quiet_button("Loaded dice", "casino", self._show_dice)
        with box("toolbar"):
            self._method = select("Method", {"exact": "exact odds", "simulate": "simulation"}, "exact").classes("short")
            self._games = WholeNumber("Games a pair", lab.settings.games, 1, MOST_GAMES)
            run = button("Run tournament", "play_arrow", self._run, main=True)
            box("gap")
            self._export = button("Export CSV", "download", self._download)
        tab.keep("tournament.method", self._method)
        tab.keep("tournament.games", self._games.field)
        self._guard = Guard(tab, self._games)
        self._guard.holds(run, self._export)
        self._work = Work("Choose the method simulation, and leave out personas that need solving, such as optimal.")
        self._origins, self._notes, self._stale = Notice().classes("origins"), Notice(), Notice().classes("stale")
        self._results, self._command = box("results"), CommandLine()
        tab.enlisted.subscribe(lambda: self._members.set_options(choices(tab)))
        tab.changed.subscribe(self._follow)
        for control in (self._members, self._method, self._games.field):
            control.on_value_change(self._follow)
        self._draw()

    def _add(self, name: str) -> None:
        self._members.value = list(dict.fromkeys([*self._members.value, name]))

    def _show_dice(self) -> None:
        self._shows_dice.set(True)
        self._follow()

    def _players(self) -> list[Player]:
        return [given(self._tab.entries[name].player, self._tab.chosen_dice(name)) for name in self._members.value]

    def _is_exact(self) -> bool:
        return self._method.value == "exact" and len(self._tab.players) == 2

    def _line(self) -> Line:
        tab, names = self._tab, self._members.value
        entries, dice = [tab.entries[name] for name in names], list(map(tab.chosen_dice, names))
        how = {"method": "exact"} if self._is_exact() else {"games": self._games.value, "seed": tab.seed}
        return tournament_line(tab.setup, entries, dice, **how)

    def _follow(self) -> None:
        players, played = self._players(), self._played.value
        self._work.problem.show()  # it was about the choices before
        self._games.set_needed(not self._is_exact())
        self._method.set_visibility(is_pair := len(self._tab.players) == 2)
        self._origins.show(
            *origin_notes(players, self._tab.setup), "" if is_pair else _SIMULATED.format(len(self._tab.players))
        )
        is_stale = played and played.line != self._line()
        self._stale.show("The settings have changed since this tournament." if is_stale else "")
        shows_dice = self._shows_dice.value or any(each.persona.dice for each in players)
        self._offer_dice.set_visibility(not shows_dice)
        self._dice.set_visibility(shows_dice)
        holders = [EVERYONE, *self._members.value] if shows_dice else []
        for name in holders:
            if name not in self._dice_pickers:
                with self._dice:
                    self._dice_pickers[name] = DicePicker(self._tab, name, name or "Everyone")
        for name, picker in self._dice_pickers.items():
            picker.button.set_visibility(name in holders)

    async def _run(self) -> None:
        if self._guard.refuses:
            return
        if len(players := self._players()) < 2:
            self._work.problem.show("A tournament needs at least two personas.")
            return
        line, solves = self._line(), self._is_exact() and needs_solving(players)
        work = partial(_play, self._settings.root, line, [each.name for each in players])
        if played := await self._work.run(partial(stoppable, work, solves)):
            self._played.set(played)
            self._draw()

    def _download(self) -> None:
        if self._played.value:
            download_csv("pairs.csv", self._played.value.pairs, self._settings.csv)

    def _draw(self) -> None:
        self._follow()
        self._export.set_enabled(bool(self._played.value))
        with self._results.clear():
            if played := self._played.value:
                self._command.show(played.line)
                self._notes.show(*played.notes[:_MOST_NOTES])
                _draw_result(played.result, played.setup)
            else:
                with panel():
                    about = "Every pair meets from every seat. Run the tournament to see who beats whom."
                    ui.label(about).classes("empty")
