"""One game at the table, played as far as it has been asked for."""

import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.hands import check_shared_dice
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.solved import Solved
from engine.farkle.rules import Setup
from engine.farkle.simulate.game import TURN_ENDS, GameState, Move, Throw, rotated
from engine.farkle.simulate.told import Seated
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import match_key
from evolve.games.farkle.question import Question
from evolve.games.farkle.solutions import Solutions
from evolve.games.summary import seated_text
from evolve.runs.session import Watcher
from evolve.settings.players import check_playable

Until = Literal["throw", "turn", "game"]
_IS_DONE: dict[Until, Callable[[Throw], bool]] = {
    "throw": lambda throw: True,
    "turn": lambda throw: throw.action in TURN_ENDS,
    "game": lambda throw: False,
}


class GamePlan(NamedTuple):
    """All that fixes a game but a person's moves. Players go by number, not by seat."""

    setup: Setup
    players: tuple[Player | None, ...]  # None is the person at the screen
    names: tuple[str, ...]
    sets: tuple[DiceSet, ...]
    seed: int
    deal: int
    starter: int

    @property
    def refusal(self) -> UserError | None:
        """Why these personas cannot play by these rules, if they cannot."""
        try:
            check_playable(filter(None, self.players), self.setup.rules, exact=False)
            check_shared_dice(self.setup.rules, self.sets)
        except UserError as error:
            return error
        return None

    def new_game(self) -> GameState:
        """A game that is refused is still laid out, with ordinary dice in place of sets that do not suit the rules."""
        rules = self.setup.rules
        sets = [
            dice if len(dice) == rules.dice and not (rules.piggyback and self.refusal) else () for dice in self.sets
        ]
        return GameState(self.setup, match_key(self.seed), self.deal, rotated(sets, self.starter))


def _repeat(game: GameState, throw: Throw) -> Throw:
    move = Move(throw.kept, throw.action == "bank", throw.why, throw.places, take_over=throw.action == "take_over")
    return game.play(move)


class LiveGame:
    """A game in progress. It starts after the given throws, which an earlier page has played by the same plan."""

    def __init__(self, plan: GamePlan, throws: Sequence[Throw] = ()) -> None:
        self.plan, self.names, self.game = plan, plan.names, plan.new_game()
        self.refusal = plan.refusal
        self.throws: list[Throw] = []
        self.own_moves: list[tuple[Question, Throw]] = []
        self.first_scores = self.by_player(self.game.scores)
        self._seated: dict[int, Seated] = {}
        # Cancelled work may still be finishing a throw when the next work starts.
        self._moving = threading.Lock()
        for throw in throws:
            if question := self.question or self.offer:
                self.own_moves.append((question, throw))
            self.throws.append(_repeat(self.game, throw))

    def by_player(self, by_seat: Sequence[int]) -> list[int]:
        return rotated(by_seat, -self.plan.starter)

    def player_in(self, seat: int) -> int:
        return (seat + self.plan.starter) % len(self.names)

    @property
    def mover(self) -> int:
        return self.player_in(self.game.seat)

    @property
    def is_over(self) -> bool:
        return self.game.winners is not None

    @property
    def question(self) -> Question | None:
        """The throw that the person has to play now, if there is one."""
        game = self.game
        return self._asking(game.turn, thrown=game.thrown, triple=game.hands.triples[game.hand]) if game.keeps else None

    @property
    def offer(self) -> Question | None:
        """The bank that the person may take over now, if there is one."""
        offer = self.game.offer
        return self._asking(offer.points, offer=offer.dice) if offer else None

    def _asking(self, turn: int, **more: Any) -> Question | None:
        game, sets = self.game, self.plan.sets
        if self.is_over or self.refusal or self.plan.players[self.mover]:
            return None
        more |= {"standings": game.standings, "later_dice": sets[2:]}
        return Question(game.setup.rules, game.position, turn, game.dice, sets[0], sets[1], **more)

    @property
    def awaits_person(self) -> bool:
        return bool(self.question or self.offer)

    @property
    def turn_so_far(self) -> list[Throw]:
        """The throws of this turn whose kept dice still lie aside. Hot dice have all been picked up again."""
        throws: list[Throw] = []
        for throw in (each for each in reversed(self.throws) if each.action != "retry"):
            if throw.action != "throw" or len(throw.kept) == len(throw.dice):
                break
            throws.insert(0, throw)
        return throws

    @property
    def winners(self) -> list[int]:
        seats = range(len(self.names))
        return sorted(self.player_in(seat) for seat in seats if (self.game.winners or 0) >> seat & 1)

    @property
    def ending(self) -> str:
        game, names = self.game, [self.names[player] for player in self.winners]
        if len(names) == 1:
            verdict = f"{names[0]} {'wins' if self.plan.players[self.winners[0]] else 'win'}"
            verdict += " at once" if self.throws[-1].action == "win" else ""
        elif names:
            verdict = f"A draw between {seated_text(names)}" if len(self.names) > 2 else "A draw"
        else:
            verdict = "Unfinished " + ("in a turn without end" if game.has_endless_turn else "at the turn limit")
        scores = " : ".join(f"{score:,}" for score in self.by_player(game.scores))
        return f"{verdict}, {scores} after {game.turns:,} {'turn' if game.turns == 1 else 'turns'}"

    def _seat(self, number: int, player: Player, outputs: Path, watcher: Watcher) -> Seated:
        setup, other_dice = self.plan.setup, self.plan.sets[not number]
        if isinstance(player.persona, Solved):
            watcher.progress(f"Loading the moves of {player.name}", None)
        seated = Seated(Solutions(outputs, watcher).knowing(player.persona, setup.rules, other_dice), setup)
        if isinstance(seated.persona, Scripted):  # it may remember what it has seen, so it sees the game so far
            game = self.plan.new_game()
            for throw in list(self.throws):
                if self.player_in(throw.seat) == number:
                    seated.move(game)
                _repeat(game, throw)
        return seated

    def advance(self, until: Until, outputs: Path, watcher: Watcher) -> bool:
        """Play on, but never past a person's decision. It returns True, which cancelled work does not."""
        if self.refusal:
            raise self.refusal
        for number, player in enumerate(self.plan.players):
            if player and number not in self._seated:
                self._seated[number] = self._seat(number, player, outputs, watcher)
        while True:
            with self._moving:
                watcher.progress("Playing", None)
                if self.is_over or self.awaits_person:
                    return True
                seated = self._seated.get(self.mover)
                self.throws.append(throw := self.game.play(seated.move(self.game) if seated else None))
            if _IS_DONE[until](throw):
                return True

    def answer(self, take_over: bool) -> None:
        """Answer the person's offer."""
        offer = self.offer
        assert offer
        self.throws.append(throw := self.game.play(Move((), False, take_over=take_over)))
        self.own_moves.append((offer, throw))

    def decide(self, places: Collection[int], bank: bool) -> None:
        """Set aside the dice in these places of the person's throw."""
        question = self.question
        assert question
        move = Move([question.faces[place] for place in places], bank, places=sorted(places))
        self.throws.append(throw := self.game.play(move))
        self.own_moves.append((question, throw))
