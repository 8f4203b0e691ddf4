"""The viewer plays a persona, and may ask what optimal play would do."""

import asyncio
from functools import partial

from nicegui import background_tasks, ui

from engine.errors import UserError
from engine.farkle.exact.advice import Advice, advise
from engine.farkle.exact.solve import check_solvable
from engine.farkle.scoring import Keep, wins_at_once
from engine.farkle.simulate.pairing import Pairing
from evolve.games.farkle import match_key
from evolve.games.solutions import Solutions
from evolve.lab.board import Board, draw_dice, kept_places
from evolve.lab.live_game import Decision, LiveGame
from evolve.lab.pickers import PersonaPicker
from evolve.lab.reproduce import command_line
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import Command, Notice, box, button, panel, select, table
from evolve.lab.work import Work
from evolve.output.terminal import dice_text, percent
from evolve.runs.session import Watcher
from evolve.settings.rules import rules_words, setup_fields

# Long enough to see a throw that the viewer has no say in.
_PAUSE_SECONDS = 0.6
_ABOUT_COSTS = "A cost is the win share given up, in percentage points, if play is optimal after it."


def _move_text(keep: tuple[int, ...], bank: bool) -> str:
    return f"keep {dice_text(keep)}, {'bank' if bank else 'throw on'}"


def _cost(moves: list[Advice], move: Advice) -> float:
    """Return what a move loses against the best, in points of win share."""
    return 100 * max(moves[0].win_share - move.win_share, 0.0)


class PlayView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._outputs, self._tab = lab.settings.root, tab
        self._number, self._picked = 1, set[int]()
        self._hinted: Decision | None = None
        with box("toolbar top-aligned"):
            self._opponent = PersonaPicker(tab, "Opponent", tab.players[1], lambda name: self._follow_settings(), "p2")
            self._seat = select("You play", {0: "first", 1: "second"}, 0, self._follow_settings).classes("short")
            button("New game", "restart_alt", self._next_game)
        self._work, self._stale = Work(), Notice()
        with panel(classes="felt"):
            self._prompt = ui.label().classes("prompt")
            self._dice = box("hand")
            with box("toolbar"):
                self._throw = button("Throw on", "casino", partial(self._move, False), main=True)
                self._bank = button("Bank", "savings", partial(self._move, True), main=True)
                box("gap")
                self._hint = button("Best move", "lightbulb", self._show_best)
                self._judging = ui.switch("Cost of my moves", on_change=self._ask).props("dense")
        self._advice_work = Work("So there is no best move to show.")
        self._advice = box("advice")
        self._board, self._command = Board(), Command("Rank this throw")
        self._set_up()
        tab.changed.subscribe(self._follow_settings)
        tab.handed_over.subscribe(self._take_over)

    def _take_over(self, view: str) -> None:
        if view == "play":
            self._opponent.show(self._tab.players[1])
            self._set_up()

    def _wanted(self) -> tuple[object, ...]:
        return self._tab.setup, self._tab.entries[self._opponent.name], self._seat.value, self._tab.seed

    def _set_up(self) -> None:
        for work in (self._work, self._advice_work):
            work.cancel()
            work.problem.show()
        self._stale.show()
        self._started_with, tab = self._wanted(), self._tab
        other = tab.entries[self._opponent.name].player
        game, _ = Pairing(tab.setup, (other.persona, other.persona), False, match_key(tab.seed)).game(self._number)
        names = ["You", other.name if other.name != "You" else "You (p2)"]
        self._live = LiveGame(game, bool(self._seat.value), [None, other], names)
        self._ranked: dict[Decision, list[Advice]] = {}
        self._picked, self._hinted = set(), None
        self._draw()
        background_tasks.create(self._let_others_play(self._live))

    def _next_game(self) -> None:
        self._number += bool(self._live.own_moves)
        self._set_up()

    def _follow_settings(self) -> None:
        if self._started_with == self._wanted():
            self._stale.show()
        elif self._live.own_moves:
            self._stale.show("This game keeps the settings that it began with. Press New game to use the new ones.")
        else:
            self._set_up()

    async def _let_others_play(self, live: LiveGame) -> None:
        """Play the opponent's throws and the viewer's own farkles, until there is something to decide."""
        while not live.is_over and not live.decision:
            await asyncio.sleep(_PAUSE_SECONDS)
            if live is not self._live or self._dice.is_deleted:
                return
            went_on = await self._work.run(partial(live.advance, "throw", self._outputs))
            if live is not self._live or self._dice.is_deleted:
                return
            self._draw()
            if not went_on:
                self._prompt.text = "The game has stopped. New game starts another."
                return

    async def _move(self, bank: bool) -> None:
        live = self._live
        if (keep := self._keep()) and (not bank or live.game.view.may_bank(keep)):
            live.decide(keep.dice, bank)
            self._picked, self._hinted = set(), None
            self._draw()
            if not live.decision:
                background_tasks.create(self._let_others_play(live))
            await self._ask()

    def _keep(self) -> Keep | None:
        """The picked dice, if they may be kept."""
        if not (decision := self._live.decision):
            return None
        dice = tuple(sorted(decision.dice[place] for place in self._picked))
        return next((each for each in self._live.game.keeps if each.dice == dice), None)

    def _pick(self, place: int) -> None:
        if (decision := self._live.decision) and place < len(decision.dice):
            self._picked ^= {place}
            self._draw_choice(decision)

    def _draw(self) -> None:
        live, decision = self._live, self._live.decision
        self._board.show(live)
        self._draw_advice()
        self._hint.set_enabled(bool(decision))
        self._buttons: list[ui.element] = []
        with self._dice.clear():
            for place, face in enumerate(decision.dice if decision else ()):
                die = box(f"die face-{face}", "button").on("click", partial(self._pick, place))
                self._buttons.append(die.props(f'type=button aria-label="Die showing {face}"'))
            if not decision and not live.is_over:
                draw_dice(live.game.dice)
        if decision:
            self._draw_choice(decision)
            self._command.show(self._advise_line(decision))
            return
        self._offer(None)
        self._command.show("")
        if live.is_over:
            self._prompt.text = f"{live.ending}."
        elif live.mover:
            self._prompt.text = f"{live.names[1]} is throwing."
        else:
            wins = wins_at_once(live.game.setup.rules.melds, live.game.dice)
            self._prompt.text = "This throw wins the game!" if wins else "Farkle! No die scores."

    def _draw_choice(self, decision: Decision) -> None:
        view, keep = self._live.game.view, self._keep()
        for place, die in enumerate(self._buttons):
            die.props["aria-pressed"] = str(place in self._picked).lower()
        self._offer(keep)
        if keep:
            total = view.turn + keep.points
            prompt = f"These score {keep.points:,}, which makes {total:,} this turn."
            if not view.rules.may_bank(view.dice_left(keep)):
                prompt += " Hot dice must be thrown again."
            elif total < view.minimum:
                prompt += f" You need {view.minimum:,} to bank."
        elif not self._picked:
            prompt = "Pick the dice to keep."
        elif view.rules.keep == "all":
            prompt = "Keep as many dice as can score, and no others."
        else:
            prompt = "Every die that you keep must score."
        last = f" It is your last turn, and you are {view.opponent - view.me:,} behind." if view.last_turn else ""
        self._prompt.text = prompt + last

    def _offer(self, keep: Keep | None) -> None:
        game = self._live.game
        left = game.view.dice_left(keep) if keep else 0
        self._throw.text = f"Throw {left} {'die' if left == 1 else 'dice'}" if keep else "Throw on"
        self._bank.text = f"Bank {game.turn + keep.points:,}" if keep else "Bank"
        self._throw.set_enabled(bool(keep))
        self._bank.set_enabled(keep is not None and game.view.may_bank(keep))

    def _advise_line(self, decision: Decision) -> str:
        game = self._live.game
        try:
            check_solvable(game.setup.rules)
        except UserError:
            return ""
        view = game.view
        place = {"dice": decision.dice, "turn": view.turn, "me": view.me, "opponent": view.opponent, "seat": view.seat}
        if game.setup.rules.farkle_penalty:
            at = decision.position
            place |= {"me_farkles": at.me.streak, "opponent_farkles": at.opponent_streak}
            place |= {"me_opened": bool(at.me.opened), "opponent_opened": bool(at.opponent_opened)}
        return command_line("advise", place, *rules_words(setup_fields(game.setup)))

    async def _show_best(self) -> None:
        self._hinted = self._live.decision
        self._pick_best()
        await self._ask()

    def _pick_best(self) -> None:
        if (decision := self._hinted) and decision in self._ranked and not self._dice.is_deleted:
            self._picked = kept_places(decision.dice, self._ranked[decision][0].keep)
            self._draw_choice(decision)

    async def _ask(self) -> None:
        """Rank the moves of each decision that the viewer has asked about."""
        live, ranked, rules = self._live, self._ranked, self._live.game.setup.rules

        def missing() -> list[Decision]:
            asked = [each for each, _ in live.own_moves if self._judging.value] + [self._hinted]
            return [each for each in asked if each and each not in ranked and live is self._live]

        def rank(decisions: list[Decision], watcher: Watcher) -> dict[Decision, list[Advice]]:
            check_solvable(rules)
            lowest = min(min(each.position.me.score, each.position.opponent) for each in decisions)
            solved = Solutions(self._outputs, watcher).optimal(rules, lowest)
            return {each: advise(rules, solved, *each) for each in decisions}

        # Work in hand is left to finish, or each move would start the solving again. It then takes up the new ones.
        while not self._advice_work.is_busy and missing():
            if not (found := await self._advice_work.run(partial(rank, missing()))):
                break
            ranked |= found
            self._pick_best()
        if not self._advice.is_deleted:
            self._draw_advice()

    def _draw_advice(self) -> None:
        with self._advice.clear():
            if self._hinted and (moves := self._ranked.get(self._hinted)):
                with panel(f"Best: {_move_text(moves[0].keep, moves[0].bank)}", "best"):
                    rows = [
                        [_move_text(each.keep, each.bank), percent(each.win_share), f"{_cost(moves, each):.2f}"]
                        for each in moves
                    ]
                    table(["Move", "Win share", "Cost"], rows)
            if self._judging.value:
                self._draw_costs()

    def _draw_costs(self) -> None:
        rows, total = [], 0.0
        for decision, throw in reversed(self._live.own_moves):
            if moves := self._ranked.get(decision):
                own = next(each for each in moves if (each.keep, each.bank) == (throw.kept, throw.action == "bank"))
                total += (cost := _cost(moves, own))
                best = _move_text(moves[0].keep, moves[0].bank) if cost > 1e-9 else "yours"
                rows.append([dice_text(throw.dice), _move_text(own.keep, own.bank), best, f"{cost:.2f}"])
        with panel(f"Your moves have cost {total:.2f}" if rows else "Your moves", "costs"):
            ui.label(_ABOUT_COSTS).classes("hint")
            if rows:
                table(["Throw", "Your move", "Best", "Cost"], rows, left=3)
