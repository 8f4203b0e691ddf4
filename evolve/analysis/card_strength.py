"""How strong a card is: its win share over all seats against one opponent, who fills the table."""

from contextlib import suppress
from typing import NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.lone_turn import reach
from engine.farkle.exact.mean_turn import best_mean_turn, check_mean_turn
from engine.farkle.hands import hands_under
from engine.farkle.personas.solved import MaxScore
from engine.farkle.rules import Rules, Setup
from engine.farkle.tables import compile_rules
from engine.statistics import Estimate
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.matches import has_class
from evolve.games.farkle.playouts import built_in
from evolve.games.farkle.solutions import Solutions
from evolve.matches.scheduler import exact_match, play
from evolve.output.terminal import percent
from evolve.runtime.workers import Workers
from evolve.settings.dice import holding

SEED = 0  # fixed, so that a card is always the same
_MOST_WORK = 1_000_000  # microseconds of simulation
_MOST_CELLS = 6 * 240**3  # hands × pairs of scores × levels of a turn
_MOST_LEVELS = 6000  # in steps: how far a turn may get
_HOT_CELLS = 60  # times as many, where hot dice must be thrown and so every turn is followed to its rarest end


class Strength(NamedTuple):
    share: Estimate  # of the persona
    against: str
    games: int | None = None  # if it was simulated
    unfinished: float = 0.0
    card_share: float | None = None  # if the card simplifies the persona's moves
    beside: "Strength | None" = None  # against greedy, if the persona met itself

    @property
    def as_read(self) -> float:
        return self.share.value if self.card_share is None else self.card_share

    def sentence(self, name: str, players: int) -> str:
        share, low, high, _ = self.share
        where = f"Against {self.against}, over both seats,"
        if players > 2:
            where = f"Against {players - 1} × {self.against}, over all seats, where {percent(1 / players, 1)} is even,"
        if self.beside:
            return (
                f"Other cards are measured against {name}, which has an even share against itself. "
                f"{self.beside.sentence(name, players)}"
            )
        if self.card_share is not None:
            return (
                f"{where} this card has a win share of {percent(self.card_share)}. It simplifies the moves of {name}, "
                f"which has {percent(share)}. The command farkle advise gives those moves."
            )
        how = f"95% interval {100 * low:.2f}–{100 * high:.2f}, from {self.games:,} games" if self.games else "exact"
        if self.unfinished:
            how += f", of which {percent(self.unfinished)} did not end and count for nobody"
        return f"{where} {name} has a win share of {percent(share)} ({how})."


def is_quick(rules: Rules, dice: DiceSet = (), other_dice: DiceSet = ()) -> bool:
    """Whether solving the game, and an exact match against `max-score` with the other dice, take a few seconds."""
    target, may_stop, sets = compile_rules(rules).target, rules.may_bank(rules.dice), (dice, other_dice)
    hands = max(hands_under(rules, each).whole for each in sets)
    most = _MOST_CELLS / (hands * target**2 * (1 if may_stop else _HOT_CELLS))  # levels of a turn
    if rules.players > 2 or rules.farkle_penalty or rules.spans_turns or target > most or (other_dice and not may_stop):
        return False
    # Unless reaching the target ends the game, turns go on past it, though their rare ends cost less.
    far = int(min(4 * most, _MOST_LEVELS)) if may_stop else _MOST_LEVELS
    return (rules.ending == "immediate" and may_stop) or all(reach(rules, each, far) < far for each in sets)


def _greedy(dice: DiceSet) -> Player:
    return holding(built_in("greedy"), dice)


def yardstick(rules: Rules, dice: DiceSet) -> Player:
    """The opponent with these dice: `max-score`, which fits itself to any rules, or `greedy` if it cannot play."""
    with suppress(UserError):
        check_mean_turn(rules, dice)
        best_mean_turn(rules, dice)
        return Player(MaxScore.kind, MaxScore(dice=dice))
    return _greedy(dice)


def _measure(player: Player, other: Player, setup: Setup, solutions: Solutions, part: float = 1) -> Strength:
    """Exact where that is quick, and otherwise from this part of the usual games."""
    game, players = FarkleGame.of(setup, solutions.outputs), [player, other]
    matches = game.playable(players, solutions.watcher)
    solutions.watcher.progress(f"Measuring {player.name}", None)
    is_slow = setup.rules.hot_dice == "must_throw" or not setup.endgame or has_class([player])
    if not is_slow and is_quick(setup.rules, player.persona.dice, other.persona.dice):
        with suppress(UserError):  # beyond the exact methods after all, or a game that hardly ever ends
            (tally,) = play(matches, [exact_match(player, other)], Workers())
            return Strength(tally.read("p1_share"), other.name)
    match = matches.probed(game.match(players, SEED, int(part * game.usual_games(players))))
    deals = max(int(part * _MOST_WORK / matches.cost(match) / match.games_per_deal), 1)
    (tally,) = play(matches, [match.on(match.deals[:deals])], Workers())
    return Strength(tally.read("p1_share"), other.name, tally.games, tally.read("infinite").value)


def measure(player: Player, other: Player, setup: Setup, solutions: Solutions) -> Strength:
    strength, greedy = _measure(player, other, setup, solutions), _greedy(other.persona.dice)
    if player.persona == other.persona != greedy.persona and not strength.unfinished:
        return strength._replace(beside=_measure(player, greedy, setup, solutions))
    return strength


def strongest(players: list[Player], other: Player, setup: Setup, solutions: Solutions) -> tuple[Player, Strength]:
    """Only those whom a tenth of the games leaves in doubt play all of them."""
    shares = [_measure(each, other, setup, solutions, 0.1).share for each in players]
    least = max(each.low for each in shares)
    leaders = (each for each, share in zip(players, shares, strict=True) if share.high >= least)
    return max(((each, measure(each, other, setup, solutions)) for each in leaders), key=lambda pair: pair[1].as_read)
