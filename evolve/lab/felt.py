"""The felt of Play: the dice that lie thrown and set aside, and a person's choice among them."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from itertools import zip_longest

from nicegui import ui

from engine.errors import UserError
from engine.farkle.die import JOKER
from engine.farkle.personas.base import dice_words
from engine.farkle.rules import Rules
from engine.farkle.scoring import Keep
from evolve.lab.dice_faces import Tags, draw_dice, large_die
from evolve.lab.live_game import LiveGame
from evolve.lab.widgets import box, button, panel


def farkle_text(rules: Rules) -> str:
    return "Farkle! No set scores without passing the target." if rules.landing == "exact" else "Farkle! No die scores."


class Felt:
    """`move` gets the places of the picked dice, and whether to bank. `answer` gets whether to take over."""

    def __init__(
        self, move: Callable[[set[int], bool], Awaitable[None]], answer: Callable[[bool], Awaitable[None]]
    ) -> None:
        self._move, self._picked = move, set[int]()
        self._dice: list[ui.element] = []
        with panel(classes="felt"):
            self.prompt = ui.label().classes("prompt").props("aria-live=polite")
            # The keyboard's focus waits here while others throw.
            self._hand = box("hand").props("tabindex=-1 data-focus=2 data-waits")
            self._aside = box("aside")
            with box("toolbar") as self.toolbar:
                self._throw = button("Throw on", "casino", partial(self._pressed, False), main=True)
                self._bank = button("Bank", "savings", partial(self._pressed, True), main=True)
                self._take = button("Take over", "front_hand", partial(answer, True), main=True).props("data-focus=1")
                self._afresh = button("Start afresh", "casino", partial(answer, False), main=True)

    def show(self, live: LiveGame, tags: Tags) -> None:
        self._live, self._picked, self._dice = live, set(), []
        game, is_asked, is_empty = live.game, bool(live.question), live.is_over or bool(live.refusal)
        self._hand.classes(replace="hand hidden" if is_empty else f"hand p{live.mover + 1}")
        with self._hand.clear():
            for place, (face, die) in enumerate(() if is_empty else zip_longest(game.dice, game.thrown)):
                made = large_die(face, die, bool(live.plan.sets[live.mover]), "button" if is_asked else "div")
                if is_asked:
                    self._dice.append(made.on("click", partial(self._toggle, place)).props("data-focus=1"))
        with self._aside.clear():
            self._draw_aside(tags)
        self._draw_choice()

    def _draw_aside(self, tags: Tags) -> None:
        game, throws = self._live.game, self._live.turn_so_far
        if game.turn and not self._live.is_over:
            is_hot = len(game.thrown) == game.setup.rules.dice
            rest = "Set aside:" if throws else "Hot dice: all are thrown again." if is_hot else "They were taken over."
            ui.label(f"{game.turn:,} so far. {rest}")
            for throw in throws:
                faces, kinds = [throw.dice[at] for at in throw.places], tuple(throw.thrown[at] for at in throw.places)
                draw_dice(faces, kinds, range(len(faces)), tags)

    def pick(self, places: Collection[int]) -> None:
        self._picked = set(places)
        self._draw_choice()

    def _toggle(self, place: int) -> None:
        if place < len(self._dice):
            self.pick(self._picked ^ {place})

    def _keep(self) -> Keep | None:
        """The picked dice, if they may be kept."""
        try:
            choice = self._live.game.legal_places(sorted(self._picked)) if self._live.question else None
        except UserError:
            return None
        return choice and Keep(choice.dice, choice.points)

    async def _pressed(self, bank: bool) -> None:
        if (keep := self._keep()) and (not bank or self._live.game.view.may_bank(keep)):
            await self._move(self._picked, bank)

    def _draw_choice(self) -> None:
        game, keep = self._live.game, self._keep()
        for place, die in enumerate(self._dice):
            die.props["aria-pressed"] = str(place in self._picked).lower()
        left = game.view.dice_left(keep) if keep else 0
        self._throw.text = f"Throw {dice_words(left)}" if keep else "Throw on"
        self._bank.text = f"Bank {game.turn + keep.points:,}" if keep else "Bank"
        self._throw.set_enabled(keep is not None and not game.view.lands(keep))
        offer = self._live.offer
        for each in (self._throw, self._bank, self._take, self._afresh):
            each.set_visibility((offer is not None) == (each in (self._take, self._afresh)))
        self._bank.set_enabled(keep is not None and game.view.may_bank(keep))
        self.prompt.text = self._asking(keep) if self._dice else self._telling()

    def _telling(self) -> str:
        live = self._live
        if live.refusal:
            return "This game cannot begin."
        if live.is_over:
            return f"{live.ending}."
        if offer := live.offer:
            return f"You may take over {offer.turn:,} and throw {dice_words(offer.offer)}, or start afresh."
        if live.mover:
            return f"{live.names[live.mover]} {'may take over' if live.game.offer else 'is throwing'}."
        if live.game.will_retry:
            return "A miss. You throw the die again."
        return "This throw wins the game!" if live.game.wins_at_once else farkle_text(live.game.setup.rules)

    def _asking(self, keep: Keep | None) -> str:
        view = self._live.game.view
        if keep:
            total = view.turn + keep.points
            prompt = f"These score {keep.points:,}, which makes {total:,} this turn."
            if view.lands(keep):
                prompt += " That lands on the target."
            elif not view.rules.may_bank(view.dice_left(keep)):
                prompt += " Hot dice must be thrown again."
            elif total < view.minimum:
                prompt += f" You need {view.minimum:,} to bank."
        elif not self._picked:
            prompt = "Pick the dice to keep."
        elif view.rules.keep == "all":
            prompt = "Keep as many dice as can score, and no others."
        else:
            prompt = "Every die that you keep must score."
            if any(view.dice[at] == JOKER for at in self._picked):
                prompt += " A joker scores only in a meld of three or more."
        if view.room is not None and not keep:
            prompt += f" You need exactly {view.room:,} more, and may keep no more than that."
        if view.triple and not keep:
            prompt += f" A {view.triple[0]} joins your {len(view.triple)} of a kind."
        if view.last_turn:
            prompt += f" It is your last turn, and you are {view.opponent - view.me:,} behind."
        return prompt
