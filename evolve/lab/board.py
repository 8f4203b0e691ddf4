"""A game as it looks: the scores, the race toward the target, the log of throws and the chart of all scores."""

from nicegui import ui

from engine.farkle.personas.base import dice_words
from engine.farkle.simulate.game import TURN_ENDS, Throw, rotated
from evolve.lab.charts import Chart, Legend, score_chart
from evolve.lab.dice_faces import Tags, draw_dice, draw_set, tags_for
from evolve.lab.live_game import GamePlan, LiveGame
from evolve.lab.rules_sheet import open_rules
from evolve.lab.widgets import box, heading, island, monitor, panel, quiet_button

# Where the target lies on a track, which leaves room for a score beyond it.
_TARGET_HEIGHT = 88
# A game under odd rules may have thousands of throws, and a page only so many rows.
_MOST_THROWS = 400


class _Track:
    def __init__(self, player: int, name: str) -> None:
        with box(f"lane p{player + 1}"):
            with box("track"):
                self._at_risk, self._banked = box("at-risk"), box("banked")
                self._marker = ui.label(str(player + 1)).classes("marker")
            ui.label(name).classes("lane-name")

    def show(self, score: int, at_risk: int, target: int) -> None:
        low, high = (min(max(_TARGET_HEIGHT * points / target, 0), 100) for points in (score, score + at_risk))
        self._at_risk.style(f"height: {high:.2f}%")
        self._banked.style(f"height: {low:.2f}%")
        self._marker.style(f"bottom: {low:.2f}%")


class _Score:
    def __init__(self, player: int, name: str) -> None:
        with island(f"monitor score p{player + 1}") as self._box:
            ui.label(name).classes("monitor-name").props(f"data-number={player + 1}")
            self._figure = ui.label().classes("monitor-figure")
        self._figure.props["data-monitor"] = self._box.props["title"] = f"Player {player + 1} score"

    def show(self, score: int, is_to_throw: bool) -> None:
        self._figure.text = f"{score:,}"
        self._box.props["aria-current"] = str(is_to_throw).lower()


class Board:
    """`between` is a place for a view's own parts, right below the scores."""

    def __init__(self) -> None:
        with box("monitors scoreboard"):
            self._score_place = island("scores")
            self._turn, self._turns, self._farkles = map(monitor, ("Turn points", "Total turns", "Total farkles"))
        self.between = box("between")
        self._sets = island("panel sets")
        with box("board") as self._board:
            with panel():
                with box("group-head race-head"):
                    heading("Race")
                    self._target = ui.label().classes("goal")  # above the tracks, where no marker comes
                with box("race"):
                    with box("goal-place"):
                        box("goal-line").style(f"bottom: {_TARGET_HEIGHT}%")
                    self._lanes = box("lanes")
            with panel(classes="log-panel"):
                with box("group-head"):
                    heading("Throws")
                    quiet_button("Rules of this game", "menu_book", self._read_rules)
                with box("log").props("role=log tabindex=0"):
                    self._log = box()
                self._status = ui.label().classes("status")
            with panel("Scores", "score-panel"):
                self._legend, self._chart = Legend(), Chart("All scores, turn by turn")
        self._live: LiveGame | None = None
        self._logged, self._laid = 0, tuple[object, ...]()
        self.tags: Tags = {}

    def _read_rules(self) -> None:
        assert self._live
        plan = self._live.plan
        open_rules(plan.setup.rules, rotated(plan.names, plan.starter))

    def _lay(self, plan: GamePlan) -> None:
        """Make the parts that there are for each player. A slider changes none of them, and so stays quick."""
        names = plan.names
        if self._laid == (laid := (names, plan.sets)):
            return
        self._laid, self.tags = laid, tags_for(plan.sets)
        self._board.style(f"--lanes: {len(names)}").classes(replace="board crowded" if len(names) > 3 else "board")
        with self._score_place.clear():
            self._scores = [_Score(*each) for each in enumerate(names)]
        with self._lanes.clear():
            self._tracks = [_Track(*each) for each in enumerate(names)]
        self._legend.show(names)
        self._sets.set_visibility(bool(self.tags))
        with self._sets.clear():
            for number, (name, dice) in enumerate(zip(names, plan.sets, strict=True), 1):
                if dice:
                    ui.label(name).classes(f"set-owner p{number}").props(f"data-number={number}")
                    with box(f"set p{number}"):
                        draw_set(dice, self.tags)

    def show(self, live: LiveGame) -> None:
        if live is not self._live:
            if self._logged:
                self._log.clear()
            self._live, self._logged = live, 0
            self._lay(live.plan)
        # The figures come from one copy of the throws, since the game may be going on in the background.
        is_over, throws, target = live.is_over, list(live.throws), live.plan.setup.rules.target
        ends = [each for each in throws if each.action in TURN_ENDS]
        history = [live.first_scores, *(live.by_player(each.scores) for each in ends)]
        at_risk = throws[-1].turn if throws and throws[-1].action not in TURN_ENDS else 0
        self._turn.text, self._turns.text = f"{at_risk:,}", f"{len(ends):,}"
        self._farkles.text = f"{sum(each.action == 'farkle' for each in ends):,}"
        self._target.text = f"Target {target:,}"
        for player, score in enumerate(history[-1]):
            self._scores[player].show(score, player == live.mover and not is_over)
            self._tracks[player].show(score, at_risk if player == live.mover else 0, target)
        self._extend_log(live, throws)
        self._show_status(live, is_over)
        self._chart.draw(score_chart(live.names, history, target))

    def _show_status(self, live: LiveGame, is_over: bool) -> None:
        last = ": the last turn" if not is_over and live.game.position.last_turn else ""
        self._status.text = live.ending if is_over else f"{live.names[live.mover]} to throw{last}"
        colour = f"p{live.winners[0] + 1}" if len(live.winners) == 1 else ""
        self._status.classes(replace=f"status over {colour}" if is_over else "status")

    def _extend_log(self, live: LiveGame, throws: list[Throw]) -> None:
        start = max(self._logged, len(throws) - _MOST_THROWS)
        with self._log:
            if start > self._logged:
                ui.label(f"{start - self._logged:,} throws are left out; the CSV has them all.").classes("hint")
            for index in range(start, len(throws)):
                throw = throws[index]
                player = live.player_in(throw.seat)
                if index == start > self._logged or not index or throws[index - 1].action in TURN_ENDS:
                    ui.label(f"Turn {throw.turn_number} · {live.names[player]}").classes(f"turn p{player + 1}")
                self._log_throw(throw, player)
        for row in list(self._log)[: -2 * _MOST_THROWS]:
            row.delete()
        self._logged = len(throws)

    def _log_throw(self, throw: Throw, player: int) -> None:
        what = {
            "throw": f"+{throw.points:,}, throws on at {throw.turn:,}",
            "bank": f"+{throw.points:,}, banks {throw.turn:,}",
            "farkle": f"Farkle, loses {throw.turn:,}" if throw.turn else "Farkle",
            "win": "Wins the game at once",
            "retry": "Misses, and throws it again",
            "take_over": f"Takes over {throw.points:,} with {dice_words(len(throw.thrown))}",
            "start_afresh": f"Passes up {throw.points:,} with {dice_words(len(throw.thrown))}",
        }
        with box(f"throw did-{throw.action} p{player + 1}"):
            draw_dice(throw.dice, throw.thrown[: len(throw.dice)], throw.places, self.tags)
            ui.label(what[throw.action]).classes("what")
            ui.label(throw.why).classes("why")
