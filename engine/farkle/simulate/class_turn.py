"""Exact turns of a compiled class that plays by the turn alone.

The compiler knows every field that the class can read, and whether it can change itself. If it reads no score and no
`chance`, it is asked about each throw once at each level, and that serves all plans, which climb the levels together.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, as_int64, frozen, inner, kernel
from engine.errors import BeyondExactError
from engine.farkle.exact.board import CUT_OFF, Board, Turns, joined
from engine.farkle.exact.limits import seats_alike
from engine.farkle.exact.lone_turn import reach, too_long
from engine.farkle.exact.seat import Grid, Seat, plan_at
from engine.farkle.exact.turn import USUAL_LEVELS
from engine.farkle.hands import hands_under
from engine.farkle.personas import compile_persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.position import PlayerState, Position, minimum
from engine.farkle.rules import Rules, Setup
from engine.farkle.simulate.classes import compiled_form, failure_words
from engine.farkle.simulate.compiled_classes import METHODS, Compiled
from engine.farkle.simulate.serial import BANKS, CHOOSE, DESK, ask, option_answered
from engine.farkle.style import ALWAYS, NEVER, Style, final_choice
from engine.farkle.tables import Tables, compile_rules
from engine.farkle.throws import throw_weights

_FARKLE, _WINS, _LOST, _SCORES = range(4)  # as in `Turns`
_AS_ROLLED = -1  # a tilt with which every throw stays
_MOST_ENTRIES = 50_000_000


class _Asked(NamedTuple):
    """The throws that the class is asked about, by hand."""

    first: Ints  # the next entry ends those of a hand
    rolled: Ints
    chance: Floats
    kind: Ints  # by option. Those of one kind lead to the same
    examples: Ints  # by kind: a class of throw, and its option


def _unseen(rules: Rules) -> set[str]:
    """What a turn may not depend on, because the exact methods let one turn stand for all its values."""
    unseen = {"me", "opponent", "_scores", "chance", "rules.head_start", "rules.name"}
    if rules.farkle_penalty:
        unseen.add("farkles_in_a_row")
    if seats_alike(compile_rules(rules)):
        unseen.add("seat")
    return unseen


def _covered(persona: Scripted, rules: Rules, name: str) -> Compiled:
    """Refuse a class that the exact methods cannot follow."""
    if not (made := compiled_form(persona, rules)):
        why = "it is not compiled"
    elif rules.spans_turns:
        why = "under piggybacking or exact landing, a turn depends on more than itself"
    elif made.remembers:
        why = "it changes its own attributes"
    elif read := made.reads & _unseen(rules):
        why = f"it reads view.{min(read).lstrip('_')}"
    else:
        return made
    raise BeyondExactError(f"Exact methods cannot follow the Python class {name}: {why}.")


@inner
def _sum_wishes(
    tables: Tables, asker: Ints, position: Position, asked: _Asked, level: int, hand: int, desk: Ints, wishes: Floats
) -> bool:
    """By kind of option and by whether it would bank, the chance that it wants that. False if it has failed."""
    throws = tables.throws
    wishes[:] = 0.0
    for at in range(asked.first[hand], asked.first[hand + 1]):
        throw = as_int64(throws.class_of[throws.first_roll[hand] + asked.rolled[at]])
        option, banks = throw, 0
        if throws.left[throw] and not throws.wins[throw]:
            if ask(tables, asker, as_int64(CHOOSE), position, (asked.rolled[at], _AS_ROLLED, hand, level, 0.0), desk):
                return False
            option, banks = option_answered(tables, throw, desk), desk[BANKS]
        wishes[2 * asked.kind[option] + banks] += asked.chance[at]
    return True


@kernel
def _climb(
    tables: Tables,
    style: Style,
    asker: Ints,
    position: Position,
    asked: _Asked,
    plans: Ints,
    turns: tuple[Floats, Floats],
) -> bool:
    """Fill in how each plan's turn ends, and what it banks by level. False if the class has failed."""
    throws, count, (ends, banks) = tables.throws, len(plans), turns
    span, desk, wishes = throws.points.max() + 1, np.zeros(DESK, np.int64), np.zeros(2 * len(asked.examples))
    # Only so many levels are ahead at a time, so they take turns in these rows.
    ahead, in_play = np.zeros((count, span, tables.whole + 1)), np.ones(count)
    ahead[:, 0, tables.whole] = 1.0
    for level in range(banks.shape[1] - span):
        for hand in range(1, tables.whole + 1):
            wished = np.zeros(0, np.int64)
            for row in range(count):
                often, made = ahead[row, level % span, hand], plan_at(plans, row)
                ahead[row, level % span, hand] = 0.0
                if not often or in_play[row] <= CUT_OFF * ends[_SCORES, row]:
                    ends[_LOST, row] += often
                    continue
                if not len(wished):
                    if not _sum_wishes(tables, asker, position, asked, level, hand, desk, wishes):
                        return False
                    wished = np.nonzero(wishes)[0]
                in_play[row] -= often
                for wish in wished:
                    throw, option, chance = (
                        asked.examples[wish >> 1, 0],
                        asked.examples[wish >> 1, 1],
                        often * wishes[wish],
                    )
                    move = final_choice(tables, style, made, throw, level, option, ALWAYS if wish & 1 else NEVER)
                    reached, wins = level + throws.points[move.option], move.wins or throws.wins[throw] > 0
                    if not throws.left[throw] and not throws.wins[throw]:
                        ends[_FARKLE, row] += chance
                    elif wins or move.banks:
                        ends[_SCORES, row] += chance
                        ends[_WINS, row] += chance * wins
                        banks[row, reached] += chance * (not wins)
                    else:
                        ahead[row, reached % span, throws.left[move.option]] += chance
                        in_play[row] += chance
    for row in range(count):
        ends[_LOST, row] += ahead[row].sum()
        ends[_SCORES, row] += ends[_LOST, row]
    return True


class ClassSeat(Seat):
    """A user's class in one seat. It can be matched and answered, but its habits are not priced."""

    def __init__(self, persona: Scripted, setup: Setup) -> None:
        super().__init__(setup.rules, compile_persona(persona, setup), 0, persona.dice)
        self._persona, self._name = persona, type(persona.bot()).__name__
        self._made = _covered(persona, setup.rules, self._name)

    def _asked(self) -> _Asked:
        """One throw stands for all that offer the same, unless their order can matter."""
        throws, hands = self.tables.throws, hands_under(self.rules, self.dice)
        weights, alike = throw_weights(hands), np.arange(len(throws.class_of))
        if len(hands.kinds) == 1 and "_rolled" not in self._made.reads:
            alike = np.asarray(self._made.sheet.offering)
        totals = np.bincount(throws.class_of, weights)[throws.class_of]
        chances = np.bincount(alike, weights * throws.chance[throws.class_of] / np.maximum(totals, 1))
        places = np.sort(np.unique(alike, return_index=True)[1][chances > 0])
        hand = throws.thrown[throws.class_of[places]]
        first = np.searchsorted(hand, np.arange(hands.whole + 2))
        best = np.searchsorted(throws.number, throws.number)  # by option, the first of its class
        traits = throws.points, throws.left, throws.wins, throws.points[best], throws.left[best] == hands.whole
        _, examples, kind = np.unique(np.stack(traits), return_index=True, return_inverse=True, axis=1)
        rolled, chance = frozen(places - throws.first_roll[hand]), frozen(chances[alike[places]], float)
        return _Asked(frozen(first), rolled, chance, frozen(kind.ravel()), frozen(np.c_[best[examples], examples]))

    def _turns(self, position: Position, plans: Ints) -> Turns:
        horizon, span = reach(self.rules, self.dice, USUAL_LEVELS), int(self.tables.throws.points.max()) + 1
        if len(plans) * max(horizon + span, span * self.tables.whole) > _MOST_ENTRIES:
            raise too_long(self.dice)
        ends, banks, asker = np.zeros((4, len(plans))), np.zeros((len(plans), horizon + span)), self._made.asker()
        row = np.array(asker.addresses(*METHODS))
        if not _climb(self.tables, self.style, row, position, self._asked(), plans, (ends, banks)):
            why = failure_words(self._persona, [asker])
            raise BeyondExactError(f"Exact methods ask {self._name} about every throw, however rare. {why}.")
        if horizon == USUAL_LEVELS and ends[_LOST].max() > 100 * CUT_OFF:
            raise too_long(self.dice)
        levels, is_banked = np.arange(banks.shape[1]), banks > 0
        least, most = is_banked.argmax(axis=1), (is_banked * (levels + 1)).max(axis=1)
        # Each has at least one entry, since plans that share a start are taken to be alike.
        is_kept = (levels >= least[:, None]) & (levels < np.maximum(most, least + 1)[:, None])
        start = np.cumsum(sizes := is_kept.sum(axis=1)) - sizes
        return Turns._make([*ends, least, start, start + most - least, banks[is_kept]])

    def turns_in(self, grid: Grid) -> Board:
        turn_at, parts = np.empty((len(grid.mine), len(grid.others)), np.int64), list[Turns]()
        minimums = np.where(grid.mine[:, 1], minimum(self.tables, True), minimum(self.tables, False))
        for least in np.unique(minimums):
            mine = frozen(grid.mine[minimums == least])
            cells, plans = self.plans(grid._replace(mine=mine))
            turn_at[minimums == least] = cells + sum(len(each.least) for each in parts)
            parts.append(
                self._turns(Position(self.seat, PlayerState(0, bool(mine[0, 1]), 0), 0, grid.last_turn), plans)
            )
        return Board(turn_at, joined([parts]))
