"""A persona that comes closer still to optimal play, by looking numbers up and adding them.

The front of its card says what throwing on gains, by the turn and the dice left. The back says how much boldness to add
to that, by what both players still need, and how far past the target to aim. It plays by the very numbers that are
printed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen
from engine.farkle.gains import NO_GOAL, Gains
from engine.farkle.personas.base import (
    Chart,
    Offset,
    Percent,
    Taker,
    Threshold,
    by_seat,
    check_by_dice,
    dice_words,
    has_choice,
)
from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.style import ADD_GAIN, NEVER, Style
from engine.limits import Range

Span = Annotated[int, Range(1, MAX_TARGET)]

# These are part of the persona file's meaning: a change needs a new format version.
# Where the bands of the turn start. The first also holds any less.
TURNS = (*range(50, 500, 50), *range(500, 1000, 100), *range(1000, 2000, 200), *range(2000, 4001, 500), 5000, 7000)
# Where the bands of a player's need end. The last also holds any more.
NEEDS = (100, 200, 300, 400, 500, 700, 900, 1200, 1500, 2000, 2500, 3000, 4000, 5000, 6000, 7000, 8500, 10000)
GAIN_STEP, BOLDNESS_STEP, POINT_STEP = 5, 10, 50  # what the card rounds to
GOAL_REACH = 2000  # with a greater need it has no goal, unless it goes for it; each goal costs the exact methods a pass
GO = MAX_TARGET**2  # in place of a boldness: it goes for it
GAINS_TITLE = "Gains, by the turn's points with the set and the dice that it leaves"


class _Map(NamedTuple):
    """The back of the card for one kind of seat."""

    boldness: Ints  # by the bands of its own need and the opponent's
    has_goal: NDArray[np.bool_]  # the same
    beyond: Ints  # by the band of the opponent's need and dice left - 1: how far past the target the goal lies


def _rounded(values: Floats, step: int) -> Ints:
    return frozen(np.round(values / step) * step)


def _has_goals(rules: Rules) -> bool:
    """Whether a turn can go on past the target to any purpose."""
    return rules.ending != "immediate" and rules.landing == "any"


def _needs(rules: Rules) -> Ints:
    """The bands that this target calls for."""
    return frozen(NEEDS[: np.searchsorted(NEEDS, rules.target) + 1])


@dataclass(frozen=True)
class Master(Taker):
    """Adds to each set what throwing on would gain, grows bold as the opponent nears the target, and aims past it."""

    kind = "master"
    takes_endgame_sense = False
    # Each list is for 1 to 6 dice left.
    bank_at: tuple[Threshold, ...]  # the turn at which throwing on gains nothing
    slope: tuple[Percent, ...]  # how much more it gains for each 100 points below that
    dice_worth: tuple[Span, ...]  # the gain when it goes for it, whatever the turn
    early: tuple[Threshold, ...] = (0,) * 6  # a further gain while the turn is empty ...
    early_until: Span = 300  # ... which has faded away at this turn
    behind: Threshold = 0  # the boldness for each doubling of its own need over the opponent's
    ahead: Threshold = 0  # the caution for each halving
    edge: Offset = 0  # added to the need of a player who would leave the other a last turn
    finisher_edge: Offset = 0  # added to the need of one who would win on reaching the target
    sprint: Threshold = 0  # a further boldness when it needs next to nothing ...
    sprint_from: Span = 500  # ... which grows from this need down
    closing: Threshold = 0  # it goes for it when the opponent is this near to winning on the spot
    margin: tuple[Threshold, ...] = (0,) * 6  # the lead that it wants before it leaves the opponent a last turn

    def __post_init__(self) -> None:
        super().__post_init__()
        check_by_dice(self, "bank_at", "slope", "dice_worth", "early", "margin")

    @cached_property
    def gains(self) -> Ints:
        """By band of the turn and dice left - 1, without boldness."""
        turns = np.array(TURNS)[:, None]
        early = np.array(self.early) * np.maximum(1 - turns / self.early_until, 0)
        return _rounded((np.array(self.bank_at) - turns) * self.slope / 100 + early, GAIN_STEP)

    def _beyond(self, their_needs: Ints) -> Ints:
        short = np.maximum(np.array(self.margin) - their_needs[:, None], 0)
        return frozen(-(-short // POINT_STEP) * POINT_STEP)

    def _map(self, rules: Rules, finishes: bool) -> _Map:
        needs = _needs(rules)
        middles = (np.append(0, needs[:-1]) + POINT_STEP + needs) / 2
        threatened = rules.ending == "immediate" or (rules.ending == "equal_turns" and not finishes)
        mine, theirs = (
            np.maximum(middles + (self.finisher_edge if wins else self.edge), POINT_STEP)
            for wins in (finishes, threatened)
        )
        doublings = np.log2(mine[:, None] / theirs)
        sprint = self.sprint * np.maximum(1 - middles[:, None] / self.sprint_from, 0)
        boldness = _rounded(doublings * np.where(doublings > 0, self.behind, self.ahead) + sprint, BOLDNESS_STEP)
        goes = threatened & (needs <= self.closing)
        has_goal = (goes | (needs[:, None] <= GOAL_REACH)) & (not finishes)
        return _Map(np.where(goes, GO, boldness), has_goal, self._beyond(needs))

    def _cells(self, rules: Rules, finishes: bool, unit: int) -> Ints:
        """By both needs, with a first band for last turns: the boldness, and how far past the mark the goals lie."""
        boldness, has_goal, beyond = self._map(rules, finishes)
        beyond = -(-np.vstack([self._beyond(np.array([0])), beyond]) // unit)
        has_goal = np.pad(has_goal, (1, 0), constant_values=not finishes)
        goals = np.where(has_goal[:, :, None], beyond, NEVER)
        return np.dstack([np.pad(boldness, (1, 0), constant_values=GO), goals])

    def style(self, rules: Rules, unit: int) -> Style:
        cells = np.array([self._cells(rules, finishes, unit) for finishes in (False, True)])
        # The nearest goal is taken out of a row, so that more positions have the same plan.
        nearest = cells[..., 1:].min(axis=-1)
        cells[..., 1:] -= (nearest * (nearest != NEVER))[..., None]
        rows, row_at = np.unique(cells.reshape(-1, 7), axis=0, return_inverse=True)
        cells = np.stack([row_at.reshape(nearest.shape), np.where(nearest == NEVER, NO_GOAL, nearest)], axis=-1)

        points = unit * np.arange(max(NEEDS[-1], TURNS[-1]) // unit + 2)
        bands = np.searchsorted([0, *_needs(rules)[:-1]], points), np.searchsorted(TURNS[1:], points, "right")
        gains = Gains(frozen(cells), frozen(bands, np.uint16), self._table(rows[:, :1, None], unit))
        return Style(frozen(np.pad(rows[:, 1:], ((0, 0), (1, 0)))), keep=ADD_GAIN, endgame=True, gains=gains)

    def _table(self, boldness: Ints, unit: int) -> Ints:
        """`Gains.table` for rows with this boldness."""
        gains = np.where(boldness == GO, self.dice_worth, np.maximum(self.gains + boldness, 0))
        changes = np.where(np.diff(gains, axis=1) != 0, -(-np.array(TURNS[1:])[:, None] // unit), NEVER)
        changes = np.pad(changes, ((0, 0), (0, 1), (0, 0)), constant_values=NEVER)
        until = np.minimum.accumulate(changes[:, ::-1], axis=1)[:, ::-1]
        return frozen(np.pad(np.stack([gains, until], axis=-1), ((0, 0), (0, 0), (1, 0), (0, 0))))

    def describe(self, rules: Rules) -> str:
        levels = []
        for dice, gains in enumerate(self.gains.T[: rules.bank_dice], 1):
            turn = next((turn for turn, gain in zip(TURNS, gains, strict=True) if gain <= 0), None)
            levels.append(f"{'never' if turn is None else f'at {turn}'} with {dice}")
        moods = (["bolder when behind"] if self.behind else []) + (["more careful when ahead"] if self.ahead else [])
        reacts = f" It is {' and '.join(moods)}." if moods else ""
        aims = " It aims past the target for a safe lead." if any(self.margin) and _has_goals(rules) else ""
        weighs = " It weighs points against what throwing on would gain." if has_choice(rules) else ""
        return f"With no boldness it banks {', '.join(levels)} dice left.{reacts}{weighs}{aims}"

    def instructions(self, rules: Rules) -> list[str]:
        last = " On a last turn it is “go”." if rules.ending != "immediate" else ""
        keep = "Keep the set with the highest sum of points and gain, and among equals the most points. "
        steps = [
            f"At the start of a turn, look up your boldness by the points that you and the opponent still need.{last}",
            "A set's gain is its number in the table of gains, plus your boldness, but at least 0. A dash is always 0. "
            "With “go”, take the number in the row “go” and add nothing.",
            keep * has_choice(rules) + "Bank if the set's gain is 0, and otherwise throw on.",
        ]
        if _has_goals(rules):
            steps += self._goal_instructions(rules)
        return steps + self.endgame_instructions(rules)

    def _goal_instructions(self, rules: Rules) -> list[str]:
        seat = "you started" if rules.players == 2 else "you do not sit last"
        goes = " or have “go”" if (self._map(rules, False).boldness == GO).any() else ""
        conditions = [seat] if rules.ending == "equal_turns" else []
        conditions += [f"you need {GOAL_REACH} or less{goes}"] if rules.target > GOAL_REACH else []
        who = f"If {', and '.join(conditions)}, you" if conditions else "You"
        takes = " If the set with the most points reaches it, keep that set." if has_choice(rules) else ""
        steps = [
            f"{who} have a goal: the target, plus the number in the table of goals. "
            f"A set that takes your score to the goal has a gain of 0.{takes}"
        ]
        if rules.players > 2:
            steps.append(
                "On a last turn you have a goal only if others follow you: the opponent's score, plus the number in "
                "the column “last”."
            )
        elif rules.ending == "final_round":
            steps[0] += " A last turn has no goal."
        return steps

    def charts(self, rules: Rules) -> list[Chart]:
        needs = [*map(str, _needs(rules)[:-1]), "more"]
        maps = {words: self._map(rules, finishes) for finishes, words in by_seat(rules).items()}
        charts = [
            Chart(
                f"Your boldness, by the most that you (rows) and the opponent (columns) still need{words}",
                ["need", *needs],
                [
                    [need, *("go" if cell == GO else str(cell) for cell in row)]
                    for need, row in zip(needs, each.boldness, strict=True)
                ],
                "back",
            )
            for words, each in maps.items()
        ]
        if _has_goals(rules):
            charts.insert(1, self._goal_chart(rules, needs))
        boldest = max(int(each.boldness[each.boldness != GO].max(initial=0)) for each in maps.values())
        return [self._gain_chart(rules, boldest), *charts]

    def _gain_chart(self, rules: Rules, boldest: int) -> Chart:
        turns = [f"below {TURNS[1]}", *(f"from {turn}" for turn in TURNS[1:])]
        rows = [
            [turn, *(str(gain) if gain + boldest > 0 else "–" for gain in row)]
            for turn, row in zip(turns, self.gains[:, : rules.dice], strict=True)
        ]
        rows.append(["go", *map(str, self.dice_worth[: rules.dice])])
        columns = ["turn", *map(dice_words, range(1, rules.dice + 1))]
        return Chart(GAINS_TITLE, columns, rows, "top")

    def _goal_chart(self, rules: Rules, needs: list[str]) -> Chart:
        is_followed = rules.players > 2
        beyond = self._beyond(np.array(([0] if is_followed else []) + _needs(rules).tolist())).T[: rules.dice]
        return Chart(
            "Goals: how far past the target, by the dice left and the most that the opponent still needs",
            ["need", *(["last"] if is_followed else []), *needs],
            [[dice_words(dice), *map(str, row)] for dice, row in enumerate(beyond, 1)],
            "back",
        )
