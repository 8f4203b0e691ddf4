"""A game as it looks: the race toward the target, the log of throws and the chart of both scores."""

from collections import Counter
from collections.abc import Sequence

from nicegui import ui

from engine.farkle.simulate.game import Throw
from evolve.lab.charts import Chart, score_chart
from evolve.lab.live_game import LiveGame
from evolve.lab.widgets import box, monitor, panel

# Where the target lies on a track, which leaves room for a score beyond it.
_TARGET_HEIGHT = 88
# A game under odd rules may have thousands of throws, and a page only so many rows.
_MOST_THROWS = 400


def kept_places(dice: Sequence[int], kept: Sequence[int]) -> set[int]:
    left, places = Counter(kept), set()
    for place, face in enumerate(dice):
        if left[face]:
            left[face] -= 1
            places.add(place)
    return places


def draw_dice(dice: Sequence[int], kept: Sequence[int] = ()) -> None:
    """Draw a throw as one element, which keeps a long log quick. Its markup holds only numbers."""
    places = kept_places(dice, kept)
    marks = [(int(face), " kept" if place in places else "") for place, face in enumerate(dice)]
    faces = (f'<i class="die face-{face}{mark}" role="img" aria-label="{face}{mark}"></i>' for face, mark in marks)
    ui.html("".join(faces), sanitize=False).classes("dice")


class _Track:
    def __init__(self, player: int) -> None:
        with box(f"lane p{player + 1}"):
            with box("track"):
                self._at_risk, self._banked, self._marker = box("at-risk"), box("banked"), box("marker")
            self.name = ui.label().classes("lane-name")

    def show(self, score: int, at_risk: int, target: int) -> None:
        low, high = (min(max(_TARGET_HEIGHT * points / target, 0), 100) for points in (score, score + at_risk))
        self._at_risk.style(f"height: {high:.2f}%")
        self._banked.style(f"height: {low:.2f}%")
        self._marker.style(f"bottom: {low:.2f}%")


class Board:
    def __init__(self) -> None:
        with box("monitors"):
            self._scores = [monitor(f"Player {number} score", f"p{number}") for number in (1, 2)]
            self._turn, self._turns, self._farkles = map(monitor, ("Turn points", "Total turns", "Total farkles"))
        with box("board"):
            with panel("Race"), box("race"):
                with box("goal-place"), box("goal").style(f"bottom: {_TARGET_HEIGHT}%"):
                    self._target = ui.label()
                self._tracks = [_Track(player) for player in range(2)]
            with panel("Throws", "log-panel"):
                with box("log").props("role=log tabindex=0"):
                    self._log = box()
                self._status = ui.label().classes("status")
            with panel("Scores", "score-panel"):
                self._chart = Chart("Both scores, turn by turn")
        self._live: LiveGame | None = None
        self._logged = 0

    def show(self, live: LiveGame) -> None:
        if live is not self._live:
            if self._logged:
                self._log.clear()
            self._live, self._logged = live, 0
        # The figures come from one copy of the throws, since the game may be going on in the background.
        is_over, throws, target = live.is_over, list(live.throws), live.game.setup.rules.target
        ends = [each for each in throws if each.action != "throw"]
        history = [live.first_scores, *(live.by_player(each.scores) for each in ends)]
        at_risk = throws[-1].turn if throws and throws[-1].action == "throw" else 0
        self._turn.text, self._turns.text = f"{at_risk:,}", f"{len(ends):,}"
        self._farkles.text = f"{sum(each.action == 'farkle' for each in ends):,}"
        self._target.text = f"Target {target:,}"
        for player, track in enumerate(self._tracks):
            self._scores[player].text, track.name.text = f"{history[-1][player]:,}", live.names[player]
            track.show(history[-1][player], at_risk * (player == live.mover), target)
        self._extend_log(live, throws)
        self._show_status(live, is_over)
        self._chart.draw(score_chart(live.names, history, target))

    def _show_status(self, live: LiveGame, is_over: bool) -> None:
        last = ": the last turn" if not is_over and live.game.position.last_turn else ""
        self._status.text = live.ending if is_over else f"{live.names[live.mover]} to throw{last}"
        colour = "" if live.winner is None else f"p{live.winner + 1}"
        self._status.classes(replace=f"status over {colour}" if is_over else "status")

    def _extend_log(self, live: LiveGame, throws: list[Throw]) -> None:
        start = max(self._logged, len(throws) - _MOST_THROWS)
        with self._log:
            if start > self._logged:
                ui.label(f"{start - self._logged:,} throws are left out; the CSV has them all.").classes("hint")
            for index in range(start, len(throws)):
                throw = throws[index]
                if index == start > self._logged or not index or throws[index - 1].action != "throw":
                    player = live.player_of(throw)
                    ui.label(f"Turn {throw.turn_number} · {live.names[player]}").classes(f"turn p{player + 1}")
                _log_throw(throw)
        for row in list(self._log)[: -2 * _MOST_THROWS]:
            row.delete()
        self._logged = len(throws)


def _log_throw(throw: Throw) -> None:
    what = {
        "throw": f"+{throw.points:,}, throws on at {throw.turn:,}",
        "bank": f"+{throw.points:,}, banks {throw.turn:,}",
        "farkle": f"Farkle, loses {throw.turn:,}" if throw.turn else "Farkle",
        "win": "Wins the game at once",
    }
    with box(f"throw did-{throw.action}"):
        draw_dice(throw.dice, throw.kept)
        ui.label(what[throw.action]).classes("what")
        ui.label(throw.why).classes("why")
