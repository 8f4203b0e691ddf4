"""The viewer plays a persona, and may ask what optimal play would do."""

import asyncio
from functools import partial

from nicegui import background_tasks, ui

from engine.errors import UserError
from engine.farkle.exact.advice import Advice
from engine.farkle.exact.limits import SIMULATE
from engine.farkle.exact.solve import check_solvable
from engine.farkle.scoring import Keep, dice_left
from evolve.display import dice_text, percent
from evolve.lab.bench import Bench
from evolve.lab.board import Board, draw_dice, kept_places
from evolve.lab.context import Lab
from evolve.lab.pickers import PersonaPicker
from evolve.lab.reproduce import command_line
from evolve.lab.sitting import Decision, Sitting
from evolve.lab.solving import solution
from evolve.lab.widgets import FIELD, Command, Notice, box, button, panel, table
from evolve.lab.work import Work
from evolve.matches.summary import match_pairing
from evolve.session import Watcher
from evolve.settings.rules import rules_words, setup_fields

# Long enough to see a throw that the viewer has no say in.
_PAUSE_SECONDS = 0.6


def _move_text(keep: tuple[int, ...], bank: bool) -> str:
    return f"keep {dice_text(keep)}, {'bank' if bank else 'throw on'}"


def _cost(moves: list[Advice], move: Advice) -> float:
    """In points of win share."""
    return 100 * max(moves[0].win_share - move.win_share, 0.0)


class PlayView:
    def __init__(self, lab: Lab, bench: Bench) -> None:
        self._outputs, self._bench = lab.settings.root, bench
        self._number, self._picked = 1, set[int]()
        self._hinted: Decision | None = None
        with box("toolbar top-aligned"):
            self._opponent = PersonaPicker(
                bench, "Opponent", bench.players[1], lambda name: self._follow_settings(), "p2", describe=False
            )
            self._seat = ui.select({0: "first", 1: "second"}, label="You play", value=0).props(FIELD).classes("short")
            self._seat.on_value_change(self._follow_settings)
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
        self._advice_work = Work()
        self._advice = box("advice")
        self._board, self._command = Board(), Command("Rank this throw")
        self._set_up()
        bench.changed.subscribe(self._follow_settings)

    def _wanted(self) -> tuple[object, ...]:
        return self._bench.setup, self._bench.entries[self._opponent.name], self._seat.value, self._bench.seed

    def _set_up(self) -> None:
        for work in (self._work, self._advice_work):
            work.cancel()
            work.problem.show()
        self._stale.show()
        self._dealt, bench = self._wanted(), self._bench
        other = bench.entries[self._opponent.name].player
        game, _ = match_pairing(bench.setup, other.persona, other.persona, False, bench.seed).game(self._number)
        names = ["You", other.name if other.name != "You" else "You (p2)"]
        self._sitting = Sitting(game, bool(self._seat.value), [None, other], names)
        self._ranked: dict[Decision, list[Advice]] = {}
        self._picked, self._hinted = set(), None
        self._draw()
        background_tasks.create(self._let_others_play(self._sitting))

    def _next_game(self) -> None:
        self._number += bool(self._sitting.own_moves)
        self._set_up()

    def _follow_settings(self) -> None:
        if self._dealt == self._wanted():
            self._stale.show()
        elif self._sitting.own_moves:
            self._stale.show("This game keeps the settings that it began with. Press New game to use the new ones.")
        else:
            self._set_up()

    async def _let_others_play(self, sitting: Sitting) -> None:
        """The opponent's throws and the viewer's own farkles, until there is something to decide."""
        while not sitting.is_over and not sitting.decision:
            await asyncio.sleep(_PAUSE_SECONDS)
            if sitting is not self._sitting or self._dice.is_deleted:
                return
            went_on = await self._work.run(partial(sitting.advance, "throw", self._outputs))
            if sitting is not self._sitting or self._dice.is_deleted:
                return
            self._draw()
            if not went_on:
                self._prompt.text = "The game has stopped. New game starts another."
                return

    async def _move(self, bank: bool) -> None:
        sitting = self._sitting
        if (keep := self._keep()) and (not bank or sitting.game.turn + keep.points >= sitting.game.view.minimum):
            sitting.decide(keep.dice, bank)
            self._picked, self._hinted = set(), None
            self._draw()
            if not sitting.decision:
                background_tasks.create(self._let_others_play(sitting))
            await self._ask()

    def _keep(self) -> Keep | None:
        """The picked dice, if they may be kept."""
        if not (decision := self._sitting.decision):
            return None
        dice = tuple(sorted(decision.dice[place] for place in self._picked))
        return next((each for each in self._sitting.game.keeps if each.dice == dice), None)

    def _pick(self, place: int) -> None:
        if (decision := self._sitting.decision) and place < len(decision.dice):
            self._picked ^= {place}
            self._draw_choice(decision)

    def _draw(self) -> None:
        sitting, decision = self._sitting, self._sitting.decision
        self._board.show(sitting)
        self._draw_advice()
        self._hint.set_enabled(bool(decision))
        self._buttons: list[ui.element] = []
        with self._dice.clear():
            for place, face in enumerate(decision.dice if decision else ()):
                die = box(f"die face-{face}", "button").on("click", partial(self._pick, place))
                self._buttons.append(die.props(f'type=button aria-label="Die showing {face}"'))
            if not decision and not sitting.is_over:
                draw_dice(sitting.game.dice)
        if decision:
            self._draw_choice(decision)
            self._command.show(self._advise_line(decision))
            return
        self._offer(None)
        self._command.show("")
        if sitting.is_over:
            self._prompt.text = f"{sitting.ending}."
        else:
            self._prompt.text = f"{sitting.names[1]} is throwing." if sitting.mover else "Farkle! No die scores."

    def _draw_choice(self, decision: Decision) -> None:
        view, keep = self._sitting.game.view, self._keep()
        for place, die in enumerate(self._buttons):
            die.props["aria-pressed"] = str(place in self._picked).lower()
        self._offer(keep)
        if keep:
            total = view.turn + keep.points
            prompt = f"These score {keep.points:,}, which makes {total:,} this turn."
            prompt += f" You need {view.minimum:,} to bank." if total < view.minimum else ""
        else:
            prompt = "Every die that you keep must score." if self._picked else "Pick the dice to keep."
        last = f" It is your last turn, and you are {view.opponent - view.me:,} behind." if view.last_turn else ""
        self._prompt.text = prompt + last

    def _offer(self, keep: Keep | None) -> None:
        game = self._sitting.game
        left = dice_left(len(game.dice), len(keep.dice)) if keep else 0
        self._throw.text = f"Throw {left} {'die' if left == 1 else 'dice'}" if keep else "Throw on"
        self._bank.text = f"Bank {game.turn + keep.points:,}" if keep else "Bank"
        self._throw.set_enabled(bool(keep))
        self._bank.set_enabled(keep is not None and game.turn + keep.points >= game.view.minimum)

    def _advise_line(self, decision: Decision) -> str:
        game = self._sitting.game
        try:
            check_solvable(game.setup.rules)
        except UserError:
            return ""
        view = game.view
        place = {"dice": decision.dice, "turn": view.turn, "me": view.me, "opponent": view.opponent, "seat": view.seat}
        return command_line("advise", place, *rules_words(setup_fields(game.setup)))

    async def _show_best(self) -> None:
        self._hinted = self._sitting.decision
        self._pick_best()
        await self._ask()

    def _pick_best(self) -> None:
        if (decision := self._hinted) and decision in self._ranked and not self._dice.is_deleted:
            self._picked = kept_places(decision.dice, self._ranked[decision][0].keep)
            self._draw_choice(decision)

    async def _ask(self) -> None:
        """Rank the moves of each decision that the viewer has asked about."""
        sitting, ranked, rules = self._sitting, self._ranked, self._sitting.game.setup.rules

        def missing() -> list[Decision]:
            asked = [each for each, _ in sitting.own_moves if self._judging.value] + [self._hinted]
            return [each for each in asked if each and each not in ranked and sitting is self._sitting]

        def rank(decisions: list[Decision], watcher: Watcher) -> dict[Decision, list[Advice]]:
            solved = solution(self._outputs, rules, watcher)
            return {each: each.ranked(rules, solved) for each in decisions}

        # Work in hand is left to finish, or each move would start the solving again. It then takes up the new ones.
        while not self._advice_work.is_busy and missing():
            if not (found := await self._advice_work.run(partial(rank, missing()))):
                break
            ranked |= found
            self._pick_best()
        if not self._advice.is_deleted:
            self._advice_work.problem.reword(SIMULATE, "So there is no best move to show.")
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
        for decision, throw in reversed(self._sitting.own_moves):
            if moves := self._ranked.get(decision):
                own = next(each for each in moves if (each.keep, each.bank) == (throw.kept, throw.action == "bank"))
                total += (cost := _cost(moves, own))
                best = _move_text(moves[0].keep, moves[0].bank) if cost > 1e-9 else "yours"
                rows.append([dice_text(throw.dice), _move_text(own.keep, own.bank), best, f"{cost:.2f}"])
        with panel(f"Your moves have cost {total:.2f}" if rows else "Your moves", "costs"):
            ui.label("A cost is the win share given up, in percentage points, if play is optimal after it.").classes(
                "hint"
            )
            if rows:
                table(["Throw", "Your move", "Best", "Cost"], rows, left=3)
