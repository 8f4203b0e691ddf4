"""Everyone against everyone, as standings and a heat map."""

from functools import partial
from typing import Any

from nicegui import ui

from engine.farkle.exact.limits import SIMULATE
from engine.farkle.rules import Setup
from evolve.files import schema
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle_summary import unfinished_note
from evolve.games.tournament import Tournament
from evolve.lab.charts import Chart, heat_map
from evolve.lab.matches import tournament
from evolve.lab.pickers import choices, upload_button
from evolve.lab.reproduce import tournament_line
from evolve.lab.settings import CUSTOM
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import FIELD, Command, Notice, WholeNumber, box, button, download_csv, panel, select, table
from evolve.lab.work import Work
from evolve.output.terminal import percent, with_interval
from evolve.settings.common import MOST_GAMES
from evolve.settings.rules import run_columns, setup_fields, setup_line
from evolve.settings.shipped import CONF


def _share(standing: dict[str, Any], exact: bool) -> str:
    return percent(standing["win_share"]) if exact else with_interval(standing, "win_share")


class TournamentView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._outputs, self._tab, dialect = lab.settings.root, tab, lab.settings.csv
        self._pairs: list[dict[str, Any]] = []
        self._played: object = None
        pool = schema.as_data(read_yaml(CONF / "pool" / "default.yaml")["members"])
        first = [name for name in dict.fromkeys([*pool, CUSTOM, *tab.players]) if name in tab.entries]
        with box("field-row"):
            self._members = ui.select(choices(tab), label="Personas", value=first, multiple=True)
            self._members.props(f"{FIELD} use-chips").classes("members")
            upload_button(tab, "Upload a persona file", self._add, lambda text: self._work.problem.show(text))
        with box("toolbar"):
            self._method = select("Method", {"exact": "exact odds", "simulate": "simulation"}, "exact").classes("short")
            self._games = WholeNumber("Games a pair", lab.settings.games, 1, MOST_GAMES)
            self._games.field.bind_visibility_from(self._method, "value", value="simulate")
            button("Run tournament", "play_arrow", self._run, main=True)
            box("gap")
            self._export = button("Export CSV", "download", lambda: download_csv("pairs.csv", self._pairs, dialect))
            self._export.disable()
        self._work, self._notes, self._stale = Work(), Notice(), Notice()
        with box("results") as self._results, panel():
            ui.label("Every pair meets from both seats. Run the tournament to see who beats whom.").classes("empty")
        self._command = Command()
        tab.enlisted.subscribe(lambda: self._members.set_options(choices(tab)))
        tab.changed.subscribe(self._note_changes)
        for control in (self._members, self._method, self._games.field):
            control.on_value_change(self._note_changes)

    def _add(self, name: str) -> None:
        self._members.value = list(dict.fromkeys([*self._members.value, name]))

    def _wanted(self) -> object:
        tab, exact = self._tab, self._method.value == "exact"
        entries = [tab.entries[name] for name in self._members.value or []]
        return tab.setup, entries, None if exact else (self._games.value, tab.seed)

    def _note_changes(self) -> None:
        is_stale = self._played and self._played != self._wanted()
        self._stale.show("The settings have changed since this tournament." if is_stale else "")

    async def _run(self) -> None:
        tab, exact = self._tab, self._method.value == "exact"
        setup, seed, entries = tab.setup, tab.seed, [tab.entries[name] for name in self._members.value or []]
        if len(entries) < 2:
            self._work.problem.show("A tournament needs at least two personas.")
            return
        if (games := None if exact else self._games.value) is None and not exact:
            return
        players, wanted = [each.player for each in entries], self._wanted()
        if result := await self._work.run(partial(tournament, self._outputs, setup, players, games, seed)):
            columns = {"method": "exact" if exact else "simulate"} | run_columns(setup, None if exact else seed)
            self._pairs, self._played = [row | columns for row in result.pairs], wanted
            how: dict[str, Any] = {"method": "exact"} if exact else {"games": games, "seed": seed}
            self._command.show(tournament_line(setup, entries, **how))
            self._draw(result, setup, exact)
        elif not self._export.is_deleted:
            self._work.problem.reword(SIMULATE, "Choose the method simulation, and leave out optimal.")

    def _draw(self, result: Tournament, setup: Setup, exact: bool) -> None:
        names = [each["name"] for each in result.standings]
        notes = [note for pair in result.pairs for note in unfinished_note([pair["p1"], pair["p2"]], pair, setup)]
        self._notes.show(*notes[:3])
        self._note_changes()
        self._export.enable()
        with self._results.clear():
            with panel("Win share of the row against the column", "map-panel"):
                ui.label(setup_line(setup_fields(setup))).classes("hint")
                with box("sideways"):
                    chart = Chart("Each persona's win share against each other")
                    chart.style(f"height: {94 + max(40 * len(names), 200)}px; min-width: {116 + 36 * len(names)}px")
                    chart.draw(heat_map(names, result.matrix))
            with panel("Standings", "standings"):
                rows = ([each["rank"], each["name"], _share(each, exact)] for each in result.standings)
                table(["", "Persona", "Win share" if exact else "Win share (95% interval)"], rows, left=2)
