"""Playtesting the card duel. The spectator sees both hands, and lets `normie` play each position out."""

from collections.abc import Sequence
from typing import Any

from engine.duel.batch import fast_stronk
from engine.duel.bots.stronk import stronk
from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.game import empty_hands, new_table, play, policy_of, variant_of
from engine.duel.playouts import shares_after
from engine.duel.settings import DuelSettings
from engine.duel.table import Hand, Phase, Table
from engine.duel.variants import VARIANTS, Variant
from engine.random import stream
from evolve.files.persona_file import Player
from evolve.games.duel.game import CardDuel
from evolve.games.testbed import Testbed
from evolve.games.watching import Spectator, Step
from evolve.matches.scheduler import Match
from evolve.runs.session import Watcher

_PLAYOUTS = 200
_USUAL_ROUNDS = 10  # of the games whose cost the duel states
_WORDS = {Action.DRAW: "draw a card", Action.MATCH: "take a match", Action.ATTACK: "attack"}


def _kind(settings: DuelSettings, table: Table, choice: Choice) -> str:
    if choice.action == Action.PLAY:
        return f"play {settings.deck.cards[choice.kind].name}"
    return _WORDS.get(choice.action) or ("take nothing" if table.phase == Phase.TAKE else "play no card")


class DuelSpectator(Spectator):
    basis = f"{_PLAYOUTS} playouts of each position by normie"

    def __init__(self, game: CardDuel) -> None:
        self._game = game

    def step_cost(self, match: Match) -> float:
        return 120

    def record(self, match: Match, number: int) -> tuple[list[Step], int]:
        settings, *bots = self._game.arguments(match)[:3]
        variant, steps = variant_of(settings, None), list[Step]()
        policies = [policy_of("ladder", bot, settings, number) for bot in bots]
        hands = empty_hands(start := new_table(settings, variant))

        def noted(variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
            policy, choices = policies[table.seat], legal_choices(table, hand)
            choice = (fast_stronk if policy is stronk and choices[1:] else policy)(variant, table, hand, luck)
            position = variant, table.copy(), [each.copy() for each in hands], choices
            steps.append(
                Step(table.seat, [_kind(settings, table, x) for x in choices], choices.index(choice), position)
            )
            return choice

        return steps, (play(variant, start, hands, (noted, noted), match.key, number, False).result + 1) & 3

    def shares(self, match: Match, number: int, steps: Sequence[Step]) -> list[list[float]]:
        key, shares = stream(match.key, "shares", number), []
        for _, _, chosen, (variant, table, hands, choices) in steps:
            shares += shares_after(variant, table, hands, [choices[chosen]], key, _PLAYOUTS)
        return [[white, 1 - white] for white in shares]

    def worths(self, match: Match, number: int, steps: Sequence[Step], luck: int) -> list[list[float]]:
        key = stream(match.key, "worths", number, luck)
        whites = (
            shares_after(rules, table, hands, moves, key, _PLAYOUTS) for *_, (rules, table, hands, moves) in steps
        )
        return [[1 - x if step.seat else x for x in own] for step, own in zip(steps, whites, strict=True)]

    def estimate_cost(self, steps: Sequence[Step], of_moves: bool) -> float:
        choices = [len(each.moves) for each in steps if len(each.moves) > 1] or [1]
        return 50 + 0.012 * len(steps) * _PLAYOUTS * (sum(choices) / len(choices) if of_moves else 1)


class DuelTestbed(Testbed[CardDuel]):
    random = "idiot"

    def cost(self, match: Match, rounds: float) -> float:
        return self.game.cost(match) * rounds / _USUAL_ROUNDS

    def spectator(self, strongest: Player[Any] | None = None, watcher: Watcher | None = None) -> Spectator | None:
        """A designer's variant runs as plain Python, which is too slow for playouts."""
        return DuelSpectator(self.game) if self.game.settings.variant in VARIANTS else None


TESTBED = DuelTestbed
