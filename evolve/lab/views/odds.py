"""The win chances, which follow the settings as they change. They are exact for two players, and simulated for more."""

from functools import partial
from typing import NamedTuple

from nicegui import background_tasks, ui

from evolve.games.farkle.summary import unfinished_note
from evolve.games.summary import ALL_PLAYERS, MatchResult
from evolve.lab.matches import odds, quick_games, rate_names
from evolve.lab.reproduce import matchup_line
from evolve.lab.tab_state import Lab, Matchup, TabState
from evolve.lab.widgets import CommandLine, Notice, box, panel, quiet_button
from evolve.lab.work import ChildProcess, Work
from evolve.output.terminal import percent

_MOST_REMEMBERED = 2000
_WITHOUT_EXACT = "A batch can still measure the chances, unless a persona needs solving, as optimal does."


class _Question(NamedTuple):
    matchup: Matchup
    seed: int | None = None  # of simulated odds
    refusal: str | None = None  # of that seed


class _Side(NamedTuple):
    box: ui.element
    chance: ui.label
    name: ui.label


class OddsView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._outputs, self._tab, self._child = lab.settings.root, tab, ChildProcess()
        self._watched, self._following = False, False
        self._running_for: Matchup | None = None
        self._simulated: dict[_Question, MatchResult] = {}  # the latest
        self._sides: list[_Side] = []
        with panel(classes="odds"):
            with box("odds-row") as self._row, box("odds-middle"):
                self._title = ui.label().classes("heading")
                self._detail = ui.label().classes("hint")
            with box("odds-bar"):
                self._shares = [box(key) for key in ALL_PLAYERS]
            self._work, self._notes = Work(_WITHOUT_EXACT), Notice()
            self._again = quiet_button("Work out the odds", "calculate", self._update)
            self._command = CommandLine()
        self._again.set_visibility(False)
        self._draw(self._question())
        self._command.show("")
        tab.changed.subscribe(self._update)
        ui.context.client.on_delete(self._child.close)

    def set_watched(self, watched: bool) -> None:
        """Start or stop following the settings. Odds against `optimal` are too dear to compute unseen."""
        if watched != self._watched:
            self._watched = watched
            self._update()

    def _question(self) -> _Question:
        tab = self._tab
        return _Question(tab.matchup) if len(tab.players) == 2 else _Question(tab.matchup, tab.seed, tab.refusal)

    def _known(self, question: _Question) -> MatchResult | None:
        return self._tab.odds.get(question.matchup) if question.seed is None else self._simulated.get(question)

    def _update(self) -> None:
        wanted, running = self._tab.matchup, self._running_for
        # Quick work is left to finish, and so is slow work that the new odds need too.
        is_needed = running and wanted.needs_solving and wanted.game == running.game
        if running and running.needs_solving and not is_needed:
            self._work.cancel()
        if self._watched and not self._following:
            self._following = True
            background_tasks.create(self._follow())

    async def _follow(self) -> None:
        """Compute odds until they match the settings, skipping the values that a slider passed meanwhile."""
        done = None
        try:
            while (question := self._question()) != done and self._watched and not self._again.is_deleted:
                self._again.set_visibility(False)
                self._work.problem.show(question.refusal or "")
                if not question.refusal and not self._known(question):
                    await self._compute(question)
                if not self._again.is_deleted:
                    self._draw(question)
                    self._again.set_visibility(not self._known(question) and not self._work.problem.text)
                done = question
        finally:
            self._following = False

    async def _compute(self, question: _Question) -> None:
        known, (matchup, seed, _) = self._tab.odds, question
        self._running_for = matchup
        work = partial(odds, self._outputs, matchup, seed, child=self._child)
        # Once the work proves slow, the old figures go: they would be taken for the new ones.
        result = await self._work.run(work, partial(self._draw, question), "Working out the odds")
        self._running_for = None
        if result and seed is not None:
            self._simulated = {question: result}
        elif result:
            known[matchup] = result
            if len(known) > _MOST_REMEMBERED:
                del known[next(iter(known))]
            self._tab.odds_found.emit(matchup)

    def _seat(self, size: int) -> None:
        while len(self._sides) > size:
            self._sides.pop().box.delete()
        for key in ALL_PLAYERS[len(self._sides) : size]:
            with self._row, box(f"odds-side {key}") as side:
                self._sides.append(_Side(side, ui.label().classes("chance"), ui.label().classes("odds-name")))
        self._row.classes(replace="odds-row" if size == 2 else "odds-row table")
        self._title.text = "Exact win chance" if size == 2 else "Simulated win share"

    def _draw(self, question: _Question) -> None:
        matchup, result = question.matchup, self._known(question)
        self._seat(size := len(matchup.entries))
        chances = [result.summary[key] if result else None for key in rate_names(size)]
        for side, name, chance in zip(self._sides, matchup.names, chances, strict=True):
            side.name.text, side.chance.text = name, percent(chance)
        for player, share in enumerate(self._shares):
            share.set_visibility(player < size)
            share.style(f"width: {100 * ((player < size and chances[player]) or 0):.2f}%")
        problem = self._work.problem.text
        self._detail.text = "none for these settings" if problem else " · ".join(_details(matchup, result))
        self._notes.show(
            *unfinished_note(matchup.names, result.summary, matchup.setup) if result and result.games else ()
        )
        how = {"method": "exact"} if size == 2 else {"games": quick_games(matchup), "seed": question.seed}
        self._command.show("" if problem else matchup_line("match", matchup, **how))


def _details(matchup: Matchup, result: MatchResult | None) -> list[str]:
    size = len(matchup.entries)
    seats = "player 1 starts" if not matchup.swap else "over both seats" if size == 2 else "over every rotation"
    if not result:
        return [seats]
    turns = f"{result.summary['turns_per_game']:.3g} turns"
    if size == 2:
        return [seats, f"draw {percent(result.summary['draw'])}", turns]
    reach = max(max(each.high - each.value, each.value - each.low) for each in map(result.share, rate_names(size)))
    sample = f"{result.games:,} games, ±{100 * reach:.1f} points at 95%"
    return ["exact odds are for two players", sample, seats, turns]
