"""The viewer plays one or more personas, and may ask for the best move."""

import asyncio
from collections.abc import Sequence
from functools import partial

from nicegui import background_tasks, ui

from engine.farkle.die import face_text
from engine.farkle.personas.base import dice_words
from engine.farkle.simulate.game import Throw, rotated
from evolve.games.farkle.advice import Move
from evolve.games.farkle.log_rows import Noted, log_rows, logged_settings
from evolve.games.farkle.question import Question
from evolve.lab.board import Board
from evolve.lab.felt import Felt
from evolve.lab.guard import Guard
from evolve.lab.live_game import GamePlan, LiveGame
from evolve.lab.opponents import Opponents
from evolve.lab.ranking import ABOUT_LOGS, Rankings, about_costs, advise_line, move_text, places_of
from evolve.lab.review_sheet import Reviewed, open_review
from evolve.lab.tab_state import Lab, TabState, told_apart
from evolve.lab.widgets import CommandLine, Notice, box, button, download_csv, panel, table
from evolve.lab.work import Work

# Long enough to see a throw that the viewer has no say in. Many opponents throw faster, or a round would drag.
_PAUSE_SECONDS, _CROWDED_PAUSE_SECONDS = 0.6, 0.3


_Played = tuple[GamePlan, tuple[Throw, ...]]


def _own_move(question: Question, throw: Throw, moves: list[Move]) -> Move:
    """Find a move among the ranked ones, which have one for each set of faces and kinds of dice."""

    def key(places: tuple[int, ...], bank: bool) -> object:
        return sorted(question.faces[at] for at in places), sorted(question.thrown[at].id for at in places), bank

    if question.offer:
        return next(each for each in moves if each.take_over == (throw.action == "take_over"))
    made = key(throw.places, throw.action == "bank")
    return next(each for each in moves if key(places_of(question, each), each.bank) == made)


def _noted(played: Sequence[_Played]) -> list[Noted]:
    return [
        Noted.of({"game": number, "player": rotated(plan.names, plan.starter)[each.seat]}, each, any(plan.sets))
        for number, (plan, throws) in enumerate(played, 1)
        for each in throws
    ]


class PlayView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._outputs, self._tab = lab, lab.settings.root, tab
        self._hinted: Question | None = None
        self._csv, self._earlier = lab.settings.csv, tab.kept("play.earlier", tuple[_Played, ...]())
        self._opponents = Opponents(tab, self._follow_settings)
        with self._opponents.toolbar:
            new_game = button("New game", "restart_alt", self._next_game).props("data-focus=3")
            self._save = button("Save log", "download", self._download).props(f'title="{ABOUT_LOGS}"')
        Guard(tab).holds(new_game)
        self._work, self._stale = Work(), Notice()
        self._board = Board()
        with self._board.between:
            self._felt = Felt(self._move, self._answer)
            with self._felt.toolbar:
                self._go_on = button("Go on", "play_arrow", self._start_others)
                self._review = button("Review this game", "fact_check", self._open_review, main=True)
                box("gap")
                self._hint = button("Best move", "lightbulb", self._show_best)
                self._judging = tab.keep("play.costs", ui.switch("Cost of my moves").props("dense"))
            self._rankings, self._advice = Rankings(self._outputs), box("advice")
        self._command = CommandLine(lead="This throw")
        self._kept = tab.kept("play.game", (self._plan(0), tuple[Throw, ...]()))
        self._set_up(*self._kept.value)
        self._follow_settings()
        self._judging.on_value_change(self._ask)
        tab.changed.subscribe(self._follow_settings)
        tab.on_hand_over("play", lambda: self._set_up(self._wanted()))
        ui.timer(0, self._ask, once=True)

    def _plan(self, deal: int) -> GamePlan:
        """The table that the settings ask for. The viewer takes the place of player 1."""
        tab, others = self._tab, self._tab.matchup.players[1:]
        names = ["You", *told_apart(["You", *(each.name for each in others)])[1:]]
        sets = tab.dice(0), *(each.persona.dice for each in others)
        starter = -self._opponents.seat % len(names)
        return GamePlan(tab.setup, (None, *others), tuple(names), sets, tab.seed, deal, starter)

    def _wanted(self, games_on: int = 0) -> GamePlan:
        """The table for this game or a later one. A new seed starts again from its first deal."""
        playing = self._live.plan
        return self._plan(playing.deal + games_on if playing.seed == self._tab.seed else 0)

    def _set_up(self, plan: GamePlan, throws: tuple[Throw, ...] = ()) -> None:
        self._work.cancel()
        self._rankings.forget()
        self._stale.show()
        self._live, self._hinted = LiveGame(plan, throws), None
        self._work.problem.show(self._live.refusal)
        self._draw()
        self._start_others()

    def _next_game(self) -> None:
        self._earlier.set(self._played())
        self._set_up(self._wanted(1))

    def _played(self) -> tuple[_Played, ...]:
        """The games of this tab under the present game's rules, since a log has one set of rules."""
        games, rules = (*self._earlier.value, self._kept.value), logged_settings(self._live.plan.setup.rules)
        return tuple(each for each in games if each[1] and logged_settings(each[0].setup.rules) == rules)

    def _download(self) -> None:
        download_csv("games.csv", log_rows(_noted(self._played()), self._live.plan.setup.rules), self._csv)

    async def _open_review(self) -> None:
        plan, throws = self._live.plan, _noted([self._kept.value])
        await open_review(self._lab, Reviewed(throws, plan.setup.rules, plan.names, plan.sets), plan.seed)

    def _follow_settings(self) -> None:
        if self._live.plan == self._wanted():
            self._stale.show()
        elif self._live.own_moves:
            self._stale.show("This game keeps the settings that it began with. Press New game to use the new ones.")
        else:
            self._set_up(self._wanted())

    def _start_others(self) -> None:
        self._go_on.set_visibility(False)
        background_tasks.create(self._let_others_play(self._live))

    async def _let_others_play(self, live: LiveGame) -> None:
        """Play the opponents' throws and the viewer's own farkles, until there is something to decide."""
        while not (live.is_over or live.awaits_person or live.refusal):
            await asyncio.sleep(_CROWDED_PAUSE_SECONDS if live.mover and len(live.names) > 3 else _PAUSE_SECONDS)
            if live is not self._live or self._hint.is_deleted:
                return
            went_on = await self._work.run(partial(live.advance, "throw", self._outputs))
            if live is not self._live or self._hint.is_deleted:
                return
            self._draw()
            if not went_on:
                self._felt.prompt.text = "The game has stopped."
                self._go_on.set_visibility(True)
                return

    async def _move(self, places: set[int], bank: bool) -> None:
        self._live.decide(places, bank)
        await self._moved()

    async def _answer(self, take_over: bool) -> None:
        if self._live.offer:  # a second tap finds it answered
            self._live.answer(take_over)
            await self._moved()

    async def _moved(self) -> None:
        self._hinted = None
        self._draw()
        if not self._live.awaits_person:
            self._start_others()
        await self._ask()

    def _draw(self) -> None:
        live, question = self._live, self._live.question or self._live.offer
        self._kept.set((live.plan, tuple(live.throws)))
        self._board.show(live)
        self._felt.show(live, self._board.tags)
        self._draw_advice()
        self._save.set_enabled(bool(live.throws or self._played()))
        self._hint.set_enabled(bool(question))
        self._review.set_visibility(live.is_over)
        self._command.show(advise_line(question) if question else "")

    async def _show_best(self) -> None:
        self._hinted = self._live.question or self._live.offer
        await self._ask()

    async def _ask(self) -> None:
        """Rank the moves of each throw that the viewer has asked about."""

        def asked() -> list[Question | None]:
            return [*(each for each, _ in self._live.own_moves if self._judging.value), self._hinted]

        self._draw_advice()
        await self._rankings.answer(asked, self._draw_advice)

    def _draw_advice(self) -> None:
        with self._advice.clear():
            if (question := self._hinted) and (found := self._rankings.get(question)):
                self._felt.pick(places_of(question, found.advice.best))
                rows = [[move_text(question, each), each.share_text, each.cost_text] for each in found.advice.moves]
                with panel(f"Best: {rows[0][0]}", "best"):
                    table(["Move", "Win share", "Cost"], rows).props("wrap-cells")
                    if found.played_by:
                        ui.label(about_costs(found)).classes("hint")
            if self._judging.value:
                self._draw_costs()

    def _draw_costs(self) -> None:
        rows, total, about = [], 0.0, "What each of your moves gives up will be listed here."
        for question, throw in reversed(self._live.own_moves):
            if found := self._rankings.get(question):
                own, about = _own_move(question, throw, found.advice.moves), about_costs(found)
                total += 100 * own.cost
                better = move_text(question, found.advice.best) if own.cost > 1e-11 else "yours"
                faces = " ".join(map(face_text, throw.dice)) or f"offer of {dice_words(question.offer)}"
                rows.append(
                    [faces, move_text(question, own), "too close to tell" if own.too_close else better, own.cost_text]
                )
        with panel(f"Your moves have cost {total:.2f}" if rows else "Your moves", "costs"):
            ui.label(about).classes("hint")
            if rows:
                table(["Throw", "Your move", "Best", "Cost"], rows, left=3).props("wrap-cells")
