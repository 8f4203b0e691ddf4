"""A playtest: its findings, and each topic of its report."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from nicegui import ui

from engine.duel.variants import VARIANTS
from evolve.analysis.playtest.result import Playtest
from evolve.analysis.playtest.topics import answer, topics
from evolve.files.yaml_data import read_yaml
from evolve.lab.charts import interval_chart, panel_chart
from evolve.lab.game_tab import GameTab
from evolve.lab.guard import Guard
from evolve.lab.lines import Line
from evolve.lab.on_request import OnRequest
from evolve.lab.reproduce import limit_words
from evolve.lab.run_picker import saved_at
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import WholeNumber, box, heading, panel, select, table
from evolve.plots.data import Panel
from evolve.settings.rules import rules_words, setup_fields
from evolve.settings.shipped import CONF

_MOST_SECONDS = 10**6
_FARKLE = "Farkle"


def _draw(result: Playtest) -> None:
    with panel("", "verdict" if result.flaws else "verdict met"):
        heading(f"Playtest of {result.name}", "title")
        ui.label(result.game.line).classes("hint")
        for sentence in answer(result):
            ui.label(sentence).classes("finding first")
        for sentence in result.findings[len(result.flaws) :]:
            ui.label(sentence).classes("finding")
        ui.label("In brackets are 95% intervals, and a share without one is exact.").classes("hint")
    for topic in topics(result):
        with panel(topic.title, f"topic topic-{topic.name}"), box("beside"):
            if figure := topic.figure:
                with box():
                    if isinstance(figure.data, Panel):
                        panel_chart(figure.caption, figure.data, figure.label)
                    else:
                        interval_chart(figure.caption, figure.data, figure.label, 100 * figure.levels[0])
                    ui.label(figure.caption).classes("hint")
            with box():
                table(topic.sheet.columns, topic.sheet.rows, topic.sheet.stub, stacked=True)
                ui.label(f"{topic.sheet.caption} {topic.text}").classes("hint")


class PlaytestView:
    """Of the designer's game, or else of Farkle under the tab's rules or of a card duel."""

    def __init__(self, lab: Lab, tab: TabState | GameTab) -> None:
        self._tab = tab
        Guard(tab)
        self._request = OnRequest(lab, tab, "playtest", "Run the playtest", _draw)
        with self._request.controls:
            games = list(dict.fromkeys([_FARKLE, *VARIANTS, lab.settings.duel]))
            self._game = select("Game", games, _FARKLE).classes("long")
            usual = int(read_yaml(CONF / "playtest.yaml")["budget"]["seconds"])
            self._seconds = WholeNumber("Seconds of play", usual, 1, _MOST_SECONDS)
        self._game.set_visibility(isinstance(tab, TabState))
        tab.keep("playtest.game", self._game).on_value_change(self._follow)
        tab.keep("playtest.seconds", self._seconds.field).on_value_change(self._follow)
        tab.changed.follow(self._follow)

    def _ask(self, words: Sequence[str], files: Hashable = None, solves: bool = False) -> None:
        self._request.ask(Line("playtest", (*words, f"budget.seconds={self._seconds.value}")), files, solves=solves)

    def _follow(self) -> None:
        tab, game = self._tab, self._game.value
        if tab.refusal or not self._seconds.value or (isinstance(tab, GameTab) and not tab.loaded):
            self._request.ask(None)
        elif isinstance(tab, GameTab):
            self._ask(tab.words, tab.loaded and tab.loaded.game.code)
        elif game == _FARKLE:
            rules = [*rules_words(setup_fields(tab.setup)), *limit_words(tab.setup.turn_limit)]
            self._ask([*rules, f"seed={tab.seed}"], solves=True)
        else:
            self._ask([f"game={game}", f"seed={tab.seed}"], saved_at(Path(game)))
