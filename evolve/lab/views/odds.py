"""The exact win chances, which follow the settings as they change."""

from functools import partial

from nicegui import background_tasks, ui

from engine.farkle.exact.limits import SIMULATE
from evolve.games.farkle_summary import PLAYERS
from evolve.lab.matches import exact_odds
from evolve.lab.reproduce import matchup_line
from evolve.lab.tab_state import Lab, Matchup, TabState
from evolve.lab.widgets import Command, box, panel, quiet_button
from evolve.lab.work import ChildProcess, Work
from evolve.output.terminal import percent

_MOST_REMEMBERED = 2000


class OddsView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._outputs, self._tab, self._child = lab.settings.root, tab, ChildProcess()
        self._watched, self._following = False, False
        self._running_for: Matchup | None = None
        self._names: list[ui.label] = []
        self._chances: list[ui.label] = []
        with panel(classes="odds"):
            with box("odds-row"):
                for key in PLAYERS:
                    with box(f"odds-side {key}"):
                        self._chances.append(ui.label().classes("chance"))
                        self._names.append(ui.label().classes("odds-name"))
                with box("odds-middle"):
                    ui.label("Exact win chance").classes("heading")
                    self._detail = ui.label().classes("hint")
            with box("odds-bar"):
                self._shares = [box(key) for key in PLAYERS]
            self._work = Work()
            self._again = quiet_button("Work out the odds", "calculate", self._update)
            self._command = Command()
        tab.changed.subscribe(self._update)
        ui.context.client.on_delete(self._child.close)

    def set_watched(self, watched: bool) -> None:
        """Start or stop following the settings. Odds against `optimal` are too dear to compute unseen."""
        if watched != self._watched:
            self._watched = watched
            self._update()

    def _update(self) -> None:
        wanted, running = self._tab.matchup, self._running_for
        # Quick work is left to finish, and so is slow work that the new odds need too.
        is_needed = running and wanted.needs_solving and wanted.setup.rules == running.setup.rules
        if running and running.needs_solving and not is_needed:
            self._work.cancel()
        if self._watched and not self._following:
            self._following = True
            background_tasks.create(self._follow())

    async def _follow(self) -> None:
        """Compute odds until they match the settings, skipping the values that a slider passed meanwhile."""
        tab, done = self._tab, None
        try:
            while (matchup := tab.matchup) != done and self._watched and not self._again.is_deleted:
                self._again.set_visibility(False)
                self._work.problem.show()
                if matchup not in tab.odds:
                    await self._compute(matchup)
                if not self._again.is_deleted:
                    self._draw(matchup)
                    self._again.set_visibility(matchup not in tab.odds and not self._work.problem.text)
                done = matchup
        finally:
            self._following = False

    async def _compute(self, matchup: Matchup) -> None:
        odds, self._running_for = self._tab.odds, matchup
        work = partial(exact_odds, self._outputs, matchup, child=self._child)
        # Once the work proves slow, the old figures go: they would be taken for the new ones.
        summary = await self._work.run(work, lambda: self._draw(matchup))
        self._running_for = None
        if summary:
            odds[matchup] = summary
            if len(odds) > _MOST_REMEMBERED:
                del odds[next(iter(odds))]
            self._tab.odds_found.emit()

    def _draw(self, matchup: Matchup) -> None:
        summary = self._tab.odds.get(matchup)
        for player, key in enumerate(PLAYERS):
            chance = summary[f"{key}_win"] if summary else None
            self._names[player].text, self._chances[player].text = matchup.names[player], percent(chance)
            self._shares[player].style(f"width: {100 * (chance or 0):.2f}%")
        seats = "over both seats" if matchup.swap else "player 1 starts"
        if summary:
            self._detail.text = f"{seats} · draw {percent(summary['draw'])} · {summary['turns_per_game']:.3g} turns"
        elif self._work.problem.text:
            self._detail.text = "none for these settings"
            self._work.problem.reword(SIMULATE, "A batch can still measure the chances.")
        else:
            self._detail.text = seats
        self._command.show("" if self._work.problem.text else matchup_line("match", matchup, method="exact"))
