"""Everyone against everyone, as standings and a heat map."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from engine.farkle.die import DiceSet
from engine.farkle.rules import Setup
from evolve.analysis.tournament import Tournament
from evolve.files import schema
from evolve.files.dice_lists import dice_ids, set_words
from evolve.files.persona_file import Player
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.summary import unfinished_note
from evolve.lab.champions import Finder
from evolve.lab.charts import Chart, heat_map
from evolve.lab.dice_picker import DicePicker
from evolve.lab.guard import Guard
from evolve.lab.matches import tournament
from evolve.lab.memory import Kept
from evolve.lab.pickers import choices, upload_button
from evolve.lab.reproduce import shared_set, tournament_line
from evolve.lab.rules_sheet import Caption
from evolve.lab.settings import CUSTOM, Entry
from evolve.lab.tab_state import EVERYONE, Lab, TabState, given
from evolve.lab.widgets import (
    FIELD,
    Command,
    Notice,
    WholeNumber,
    box,
    button,
    download_csv,
    island,
    panel,
    quiet_button,
    select,
    table,
)
from evolve.lab.work import Work
from evolve.output.terminal import percent, with_interval
from evolve.settings.common import MOST_GAMES
from evolve.settings.dice import SEAT_DICE
from evolve.settings.players import origin_notes
from evolve.settings.rules import run_columns
from evolve.settings.shipped import CONF
from evolve.stats.differences import shared_ranks

_FOR_TWO = "A tournament is played in pairs, so its games have two players, however many seats the other views have."


class _Plan(NamedTuple):
    """All that a tournament's result depends on."""

    setup: Setup
    entries: list[Entry]
    dice: list[DiceSet | None]  # chosen for each of them
    games: int | None  # this and the seed are None for exact odds
    seed: int | None

    @property
    def players(self) -> list[Player]:
        return [given(entry.player, dice) for entry, dice in zip(self.entries, self.dice, strict=True)]


def _share(standing: dict[str, Any], exact: bool) -> str:
    return percent(standing["win_share"]) if exact else with_interval(standing, "win_share")


class TournamentView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._settings, self._tab = lab.settings, tab
        self._played: Kept[tuple[_Plan, Tournament] | None] = tab.kept("tournament.result", None)
        self._shows_dice, self._dice_pickers = tab.kept("tournament.dice", False), dict[str, DicePicker]()
        pool = schema.as_data(read_yaml(CONF / "pool" / "default.yaml")["members"])
        first = [name for name in dict.fromkeys([*pool, CUSTOM, *tab.players]) if name in tab.entries]
        with box("field-row"):
            self._members = ui.select(choices(tab), label="Personas", value=first, multiple=True)
            tab.keep("tournament.members", self._members.props(f"{FIELD} use-chips").classes("members"))
            upload_button(tab, "Upload a persona file", self._add, lambda text: self._work.problem.show(text))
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
        self._results, self._command = box("results"), Command()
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

    def _own_dice(self, name: str) -> DiceSet:
        return () if name == EVERYONE else self._tab.entries[name].player.persona.dice

    def _plan(self) -> _Plan:
        tab, names = self._tab, self._members.value or []
        setup = replace(tab.setup, rules=replace(tab.setup.rules, players=2))
        games, seed = (None, None) if self._method.value == "exact" else (self._games.value, tab.seed)
        return _Plan(setup, [tab.entries[name] for name in names], list(map(tab.chosen_dice, names)), games, seed)

    def _follow(self) -> None:
        plan, played = self._plan(), self._played.value
        self._work.problem.show()  # it was about the choices before
        self._games.set_needed(self._method.value == "simulate")
        self._origins.show(*origin_notes(plan.players, plan.setup), *[_FOR_TWO] * (len(self._tab.players) > 2))
        self._stale.show("The settings have changed since this tournament." if played and played[0] != plan else "")
        shows_dice = self._shows_dice.value or any(each.persona.dice for each in plan.players)
        self._offer_dice.set_visibility(not shows_dice)
        self._dice.set_visibility(shows_dice)
        holders = [EVERYONE, *(each.name for each in plan.entries)] if shows_dice else []
        for name in holders:
            if name not in self._dice_pickers:
                with self._dice:
                    own = partial(self._own_dice, name)
                    self._dice_pickers[name] = DicePicker(self._tab, name, name or "Everyone", own)
        for name, picker in self._dice_pickers.items():
            picker.button.set_visibility(name in holders)

    async def _run(self) -> None:
        if self._guard.refuses:
            return
        if len((plan := self._plan()).entries) < 2:
            self._work.problem.show("A tournament needs at least two personas.")
            return
        work = partial(tournament, self._settings.root, plan.setup, plan.players, plan.games, plan.seed)
        if result := await self._work.run(work):
            self._played.set((plan, result))
            self._draw()

    def _download(self) -> None:
        if self._played.value:
            plan, result = self._played.value
            stated = {}
            if (shared := shared_set(plan.dice)) is not None:
                stated = dict.fromkeys(SEAT_DICE[:2], set_words(dice_ids(shared, plan.setup.rules.dice)))
            columns = {"method": "simulate" if plan.games else "exact"} | stated | run_columns(plan.setup, plan.seed)
            download_csv("pairs.csv", (row | columns for row in result.pairs), self._settings.csv)

    def _draw(self) -> None:
        self._follow()
        self._export.set_enabled(bool(self._played.value))
        if not self._played.value:
            with self._results, panel():
                about = "Every pair meets from both seats. Run the tournament to see who beats whom."
                ui.label(about).classes("empty")
            return
        plan, result = self._played.value
        setup, names, exact = plan.setup, [each["name"] for each in result.standings], not plan.games
        how: dict[str, Any] = {"method": "exact"} if exact else {"games": plan.games, "seed": plan.seed}
        self._command.show(tournament_line(setup, plan.entries, plan.dice, **how))
        notes = [note for pair in result.pairs for note in unfinished_note([pair["p1"], pair["p2"]], pair, setup)]
        self._notes.show(*notes[:3])
        dice = {each.name: set_words(dice_ids(each.persona.dice, 0)) for each in plan.players}
        has_dice = any(dice.values())
        with self._results.clear():
            with panel("Standings", "standings"):
                columns = ["", "Persona", *["Dice"] * has_dice, "Win share" if exact else "Win share (95% interval)"]
                rows = (
                    [each["rank"], each["name"], *[dice[each["name"]] or "ordinary"] * has_dice, _share(each, exact)]
                    for each in result.standings
                )
                table(columns, rows, left=len(columns) - 1)
                for sentence in shared_ranks(result.standings, exact):
                    ui.label(sentence).classes("hint")
            with panel("Win share of the row against the column", "map-panel"):
                Caption().show(setup)
                with box("sideways"):
                    chart = Chart("Each persona's win share against each other")
                    chart.style(f"height: {94 + max(40 * len(names), 200)}px; min-width: {116 + 36 * len(names)}px")
                    chart.draw(heat_map(names, result.matrix))
