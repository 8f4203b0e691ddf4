"""Personas at the table of a single game, each move with its reason."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import Any

import numpy as np

from engine.farkle.choices import SetAside, first_way, ways_to_keep
from engine.farkle.hands import hands_of
from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona, dice_words
from engine.farkle.personas.scripted import Offer, Scripted, ask_keep, ask_take_over
from engine.farkle.position import Position, may_bank
from engine.farkle.rules import Setup
from engine.farkle.scoring import Keep
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.game import GameState, Move, Throw, rotated
from engine.farkle.style import (
    ADD_GAIN,
    ALWAYS,
    LOOK_UP,
    NEVER,
    Choice,
    TurnPlan,
    bank_chance,
    bank_level,
    choose,
    final_choice,
    fitting,
    gain,
    is_hunting,
    plan,
    takes_over,
)


def _option_for(game: GameState, keep: SetAside) -> int:
    throws, option, points = game.tables.throws, game.throw_class, keep.points // game.tables.unit
    while throws.left.item(option) != keep.left or throws.points.item(option) != points:
        option += 1
    return option


def _dice_for(game: GameState, option: int) -> SetAside:
    if option == game.throw_class and game.tables.whole == game.tables.dice:  # as in most moves, and far quicker
        return first_way(game.hands, game.hand, game.dice, game.keeps[0])
    points, left = game.tables.throws.points.item(option) * game.tables.unit, game.tables.throws.left.item(option)
    ways = (ways_to_keep(game.hands, game.hand, game.dice, keep) for keep in game.keeps if keep.points == points)
    return next(way for way in chain.from_iterable(ways) if way.left == left)


def _named(game: GameState, keep: Any) -> SetAside:
    if isinstance(keep, SetAside):
        return game.legal_places(keep.places)
    return game.legal_faces(keep.dice if isinstance(keep, Keep) else keep)


class Seated:
    """A persona in one game. Its moves come with their reason if it `explains` them."""

    def __init__(self, persona: Persona, setup: Setup, explains: bool = True) -> None:
        self.persona, self.style, self._explains = persona, compile_persona(persona, setup), explains
        self.bot = persona.bot() if isinstance(persona, Scripted) else None
        self._dice = hands_of(setup.rules.dice, persona.dice).dice[-1]
        self._planned: tuple[Position, TurnPlan] | None = None

    def move(self, game: GameState) -> Move | None:
        if game.sets[game.position.seat] != self._dice:
            raise ValueError(f"seat {game.seat + 1} was handed other dice than its persona has")
        if not game.keeps:
            return self._answer(game, game.offer) if game.offer else None
        tables, throws, throw = game.tables, game.tables.throws, game.throw_class
        if not self._planned or self._planned[0] is not game.position:
            self._planned = game.position, plan(tables, self.style, game.position)
        made, turn = self._planned[1], game.turn // tables.unit
        if tables.lands:
            throw = fitting(tables, made, throw, turn)
        if self.bot:
            wanted, wants_to_bank = ask_keep(self.bot, game.view, partial(_named, game))
            option, level = _option_for(game, wanted), ALWAYS if wants_to_bank else NEVER
        else:
            wanted, (option, level) = None, choose(tables, self.style, made, throw, turn)
            wants_to_bank = turn + throws.points[option] >= level
        choice = final_choice(tables, self.style, made, throw, turn, option, level)
        keep = wanted if wanted and choice.option == option else _dice_for(game, choice.option)
        chance = bank_chance(self.style, choice)
        banks = bool(chance and (chance == 1 or game.chance < chance))
        why = self._why(game, made, throw, choice, wants_to_bank, banks) if self._explains else ""
        return Move(keep.dice, banks, why, keep.places, keep)

    def _answer(self, game: GameState, offer: Offer) -> Move:
        if hasattr(self.bot, "take_over"):
            return Move((), False, "its own choice", take_over=ask_take_over(self.bot, offer))
        tables, style = game.tables, self.style
        takes = takes_over(tables, style, game.position, offer.points // tables.unit, offer.dice)
        least = style.take_at.item(offer.dice) * tables.unit
        if style.policy.by_score:
            why = "the best win share"
        elif offer.points >= least and not takes:
            why = f"it needs only {plan(tables, style, game.position).win_at * tables.unit}"
        else:
            why = f"{offer.points} {'reaches' if takes else 'is below'} its threshold of {least}"
        return Move((), False, why, take_over=takes)

    def _why(
        self, game: GameState, made: TurnPlan, throw: int, choice: Choice, wants_to_bank: bool, banks: bool
    ) -> str:
        unit, throws, style = game.tables.unit, game.tables.throws, self.style
        turn, left = game.turn + int(throws.points[choice.option]) * unit, int(throws.dice_left[choice.option])
        if choice.wins:
            return "this lands on the target" if game.tables.lands else "this wins the game"
        if not may_bank(game.tables, throws.left[choice.option]):
            return "hot dice must be thrown"
        if made.minimum == NEVER:
            return f"last turn: it needs {made.win_at * unit}"
        if style.endgame and turn < made.minimum * unit and game.position.followed:
            return f"last turn: it needs {min(made.minimum, made.win_at) * unit}"
        if wants_to_bank and not choice.banks and made.minimum * unit > game.view.minimum:
            return f"the opponent is about to win, so it wants {made.minimum * unit}"
        if wants_to_bank and not choice.banks:
            return f"{turn} is below the minimum of {made.minimum * unit}"
        if self.bot:
            return "its own choice"
        if style.keep == LOOK_UP:
            return "the best win share" if style.policy.by_score else "the most points in the long run"
        if style.keep == ADD_GAIN:
            if turn >= (goal := bank_level(style, made, left) * unit):
                return f"{turn} reaches its goal of {max(goal, 0)}"
            expected = gain(throws, style, made, choice.option, game.turn // unit)
            return f"its card gives throwing on {f'a gain of {expected}' if expected else 'no gain'}"
        if is_hunting(throws, style, throw):
            return "only single 1s and 5s: it hunts for a bigger meld"
        if style.bank_chance < 1:
            return f"by chance ({style.bank_chance:.0%} to bank)"
        level, dice = bank_level(style, made, left), dice_words(left)
        if style.bank_at[made.row, left] == ALWAYS:
            return f"only {dice} left"
        if style.bank_at[made.row, left] == NEVER:
            return f"it never banks with {dice}"
        why = f"{turn} {'reaches' if banks else 'is below'} its threshold of {max(level, 0) * unit}"
        return why + ("" if choice.option == throw else f", and {dice} are worth more than the points passed up")


def tell(game: GameState, *personas: Persona, explains: bool = True) -> Iterator[Throw]:
    """Play `game` to its end, with a persona for each seat. If it has not begun, each is handed its own dice."""
    if not game.has_begun:
        game.hand_out([persona.dice for persona in personas])
    seats = [Seated(persona, game.setup, explains) for persona in personas]
    while game.winners is None:
        yield game.play(seats[game.seat].move(game))


def tell_deals(setup: Setup, players: Sequence[Persona], rotations: int, key: int, deals: range) -> Games:
    """Play as the kernels do, at the speed of plain Python. They are tested against this."""
    count, seats = rotations * len(deals), len(players)
    games = Games(np.empty(count, np.uint8), *np.empty((3, seats, count), np.int64))
    for number, (deal, starter) in enumerate(product(deals, range(rotations))):
        game = GameState(setup, key, deal)
        for _ in tell(game, *rotated(players, starter), explains=False):
            pass
        turns = [len(range(seat, game.turns, seats)) for seat in range(seats)]
        assert game.winners is not None
        games.winners[number] = game.winners
        for column, by_seat in zip(games[1:], (turns, game.scores, game.farkles), strict=True):
            column[:, number] = rotated(by_seat, -starter)
    return games
