"""The card duel's evolved bots: their genes, the shipped ones, and how one plays, in words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from engine.duel.bots import Policy
from engine.duel.bots.normie import normie
from engine.duel.bots.tactician import Tactician
from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.game import empty_hands, new_table, play
from engine.duel.settings import DuelSettings
from engine.duel.table import NONE, Hand, Table
from engine.duel.variants import Variant
from engine.random import stream
from evolve.settings.shipped import CONF, options


class _Gene(NamedTuple):
    values: range
    favours: str


_SIGNED, _POSITIVE = range(-100, 101), range(101)
_PLAYING = {
    "attack": _Gene(_POSITIVE, "hard hitters"),
    "health": _Gene(range(-50, 51), "tough cards"),
    "thrift": _Gene(_SIGNED, "cheap cards"),
    "tempo": _Gene(range(-100, 51), "playing at once"),
    "face": _Gene(_POSITIVE, "hitting the other player"),
    "blocking": _Gene(_POSITIVE, "blocking attackers"),
    "trading": _Gene(_POSITIVE, "destroying the other side's cards"),
    "caution": _Gene(_POSITIVE, "keeping its own cards alive"),
    "wounding": _Gene(_POSITIVE, "wounding the other side's cards"),
    "outlasting": _Gene(_POSITIVE, "ending a fight with health to spare"),
    "initiative": _Gene(_POSITIVE, "striking first"),
    "decoy": _Gene(_POSITIVE, "putting out frail cards as decoys"),
}
_TAKING = {
    "saving": _Gene(_POSITIVE, "saving matches for a dear card"),
    "reserve": _Gene(_POSITIVE, "having the matches for its whole hand"),
    "digging": _Gene(_POSITIVE, "drawing for a better card"),
    "drawing": _Gene(_SIGNED, "holding many cards"),
}
GENES = {name: gene.values for name, gene in (_PLAYING | _TAKING).items()}
# Each habit is a share of the choices in which the bot could have done it or not.
_HABITS = {
    "match": "takes a match rather than a card",
    "hold": "holds back a card that it could play",
    "block": "blocks a card rather than take an open slot",
    "destroy": "strikes to destroy a card when it can",
}
_GAMES, _MOST_ROUNDS = 100, 2000
_FEWEST_CHANCES, _STRONG = 20, 25


def shipped_bots() -> dict[str, Path]:
    return {name: CONF / "bots" / f"{name}.yaml" for name in options("bots")}


@dataclass
class _Watched:
    """A bot whose choices are noted: for each habit and each kind of card, whether it took each chance."""

    policy: Policy
    taken: dict[str | int, list[bool]] = field(default_factory=lambda: defaultdict(list))

    def __call__(self, variant: Variant, table: Table, hand: Hand, luck: int) -> Choice:
        choice, choices = self.policy(variant, table, hand, luck), legal_choices(table, hand)
        me, foe = table.sides[table.seat], table.sides[1 - table.seat]
        plays = [each for each in choices if each.action == Action.PLAY]
        blocks = [each for each in plays if foe.row[each.slot].kind != NONE]
        blows = [each for each in choices if each.target != NONE]
        kills = [each for each in blows if me.row[each.slot].attack >= foe.row[each.target].health]
        if {Choice(Action.MATCH), Choice(Action.DRAW)} <= set(choices):
            self.taken["match"].append(choice.action == Action.MATCH)
        if plays:
            self.taken["hold"].append(choice.action == Action.PASS)
        if choice in plays and not table.aimed and 0 < len(blocks) < len(plays):
            self.taken["block"].append(choice in blocks)
        if 0 < len(kills) < len(blows):
            self.taken["destroy"].append(choice in kills)
        for kind in sorted({each.kind for each in plays}):
            self.taken[kind].append(choice.kind == kind)
        return choice

    def shares(self) -> dict[str | int, float]:
        return {habit: fmean(taken) for habit, taken in self.taken.items() if len(taken) >= _FEWEST_CHANCES}


def _habits(bot: Tactician, settings: DuelSettings, variant: Variant) -> Iterator[str]:
    """Watch some games against `normie`, since what a weight leads to depends on the deck and on the others."""
    players, start, games, rounds = (_Watched(bot), _Watched(normie)), new_table(settings, variant), 0, 0
    while games < _GAMES and rounds < _MOST_ROUNDS:
        rounds += play(variant, start.copy(), empty_hands(start), players, stream(0, "habits"), games, True).rounds
        games += 1
    own, usual = (each.shares() for each in players)
    if habits := [habit for habit in _HABITS if habit in own]:
        yield f"Given the choice, in {games} games against normie:"
    for habit in habits:
        beside = f" (normie: {usual[habit]:.0%})" if habit in usual else ""
        yield f"It {_HABITS[habit]} {own[habit]:.0%} of the time{beside}."
    cards = sorted((own[kind], card.name) for kind, card in enumerate(settings.deck.cards) if kind in own)
    if len(cards) > 1:
        (lowest, last), (highest, first) = cards[0], cards[-1]
        yield f"It is keenest to play {first} ({highest:.0%} of its chances), and least keen on {last} ({lowest:.0%})."


def _leanings(task: str, weights: dict[str, int], genes: dict[str, _Gene], most: int) -> str:
    names = sorted(genes, key=lambda name: -abs(weights[name]))
    liked = [f"{genes[name].favours} ({name} {weights[name]})" for name in names if weights[name] >= _STRONG]
    shunned = [f"{genes[name].favours} ({name} {weights[name]})" for name in names if weights[name] <= -_STRONG]
    sentence = f"{task}, it cares most for {_listed(liked[:most])}." if liked else f"{task}, it has no strong liking."
    return sentence + (f" It avoids {_listed(shunned)}." if shunned else "")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def weights_text(bot: Tactician, variant: Variant) -> str:
    """Say what a bot's weights favour, in a line for playing and one for taking."""
    playing = {name: gene for name, gene in _PLAYING.items() if variant.aimed or name != "decoy"}
    return _leanings("In playing", asdict(bot), playing, 3) + "\n" + _leanings("In taking", asdict(bot), _TAKING, 2)


def description(bot: Tactician, settings: DuelSettings, variant: Variant) -> str:
    """Say what a bot's weights favour, and what it then does under these rules. This takes a fifth of a second."""
    return "\n".join([weights_text(bot, variant), *_habits(bot, settings, variant)])
