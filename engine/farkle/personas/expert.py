"""A persona that comes close to optimal play, and still fits on a card.

The card has lines, from timid to bold, each with a banking threshold for every number of dice left. The lead
and the leader's distance to the target choose the line. Personas play by the very numbers that are printed.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from engine.compiled import Ints, frozen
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
from engine.farkle.style import WEIGH, Moods, Style
from engine.farkle.tables import compile_rules, steps
from engine.limits import Range

# These are part of the persona file's meaning: a change needs a new format version.
LINES, LINE_RATIO = range(-8, 13), 1.15
LEADS = (-4000, -3000, -2250, -1750, -1250, -750, -250, 250, 750, 1250, 1750, 2250, 3000, 4000)  # where bands start
FLOOR_STEP, MOST_FLOOR = 250, 2000  # of the closing rule; every further value costs the exact methods a pass
STAGES = (500, 1000, 2000, 4000)  # the leader's greatest distance to the target in each stage but the first


@dataclass(frozen=True)
class Expert(Taker):
    """Banks by the dice left, weighs which dice to keep, and grows bold when behind and careful when ahead."""

    kind = "expert"
    bank_at: tuple[Threshold, ...]  # on line 0, for 1 to 6 dice left
    dice_worth: tuple[Threshold, ...]  # the same: what those dice are worth while the turn is still empty
    behind: Percent = 0  # how strongly a deficit raises the thresholds
    ahead: Percent = 0  # how strongly a lead lowers them
    calm: Annotated[int, Range(1, MAX_TARGET)] = 2000  # the greater, the less the end of the game sharpens both
    many_dice: Percent = 100  # how much more the threshold for six dice moves than that for one
    edge: Offset = 0  # added to the lead where the opponent gets a last turn
    finisher_edge: Offset = 0  # added to it where reaching the target wins
    last_turn: Annotated[int, Range(LINES[0], LINES[-1])] = 0  # the line for a last turn
    closing: Threshold = 0  # an opponent this near to winning on the spot ...
    margin: Annotated[int, Range(-2000, 4000)] = 0  # ... must be passed by this much before it banks

    def __post_init__(self) -> None:
        super().__post_init__()
        check_by_dice(self, "bank_at", "dice_worth")

    @cached_property
    def thresholds(self) -> Ints:
        """By line and dice left - 1."""
        powers = np.outer(LINES, np.linspace(1, self.many_dice / 100, 6))
        return frozen(np.minimum(np.array(self.bank_at) * LINE_RATIO**powers, MAX_TARGET).round())

    def _line(self, lead: float, distance: float) -> int:
        ahead = lead / (distance + self.calm)
        boldness = 1 - ahead * self.behind / 100 if ahead < 0 else 1 / (1 + ahead * self.ahead / 100)
        return min(max(round(math.log(boldness, LINE_RATIO)), LINES[0]), LINES[-1])

    @cached_property
    def lines(self) -> Ints:
        """By whether reaching the target wins, by stage (the last first) and by band of the lead."""
        leads = np.convolve([LEADS[0] - 1500, *LEADS, LEADS[-1] + 1500], [0.5, 0.5], "valid").tolist()
        distances = np.convolve([0, *STAGES, 9000], [0.5, 0.5], "valid").tolist()
        edges = self.edge, self.finisher_edge
        return np.array([[[self._line(lead + edge, far) for lead in leads] for far in distances] for edge in edges])

    def style(self, rules: Rules, unit: int) -> Style:
        reach = steps(LEADS[-1], unit) + 1
        stage = np.searchsorted(STAGES, unit * np.arange(STAGES[-1] // unit + 2))
        leads = unit * np.arange(-reach, reach + 1)
        floors = np.clip(-((leads - self.margin) // FLOOR_STEP) * FLOOR_STEP, 0, MOST_FLOOR)
        moods = Moods(
            rows=frozen(self.lines.reshape(-1, len(LEADS) + 1) - LINES[0], np.uint16),
            band=frozen(np.searchsorted(LEADS, leads, "right"), np.uint16),
            stage=frozen([stage, stage + len(STAGES) + 1], np.uint16),
            last_turn=self.last_turn - LINES[0],
            closing=self.closing // unit,
            floor=frozen(-(-floors // unit)),
        )
        levels = np.pad(-(-self.thresholds // unit), ((0, 0), (1, 0)))
        pull = np.array([0, *self.dice_worth]) / (unit * np.maximum(levels, 1))
        return Style(frozen(levels), moods, reach, keep=WEIGH, pull=frozen(pull, np.float64))

    def describe(self, rules: Rules) -> str:
        unit = compile_rules(rules).unit  # as on the card, which shows the turns that can occur
        bank_at = enumerate(self.bank_at[: rules.bank_dice], 1)
        levels = ", ".join(f"{steps(points, unit) * unit} with {dice}" for dice, points in bank_at)
        moods = (["more when behind"] if self.behind else []) + (["less when ahead"] if self.ahead else [])
        reacts = f" It wants {' and '.join(moods)}, most of all near the end." if moods else ""
        weighs = " It weighs points against dice to throw." if has_choice(rules) else ""
        return f"On line 0 of its card it banks at {levels} dice left.{reacts}{weighs}"

    def instructions(self, rules: Rules) -> list[str]:
        steps = ["At the start of a turn, look up your line for the scores."]
        if rules.ending != "immediate":
            steps[0] += f" On a last turn use line {self.last_turn:+}."
        if has_choice(rules):
            steps.append(
                "For each set that you could keep, take the turn's points with it. If they are short of the threshold "
                "for the dice that it leaves, add their worth × shortfall / threshold. Keep the highest."
            )
        steps.append("Bank if the turn's points reach the threshold for the dice left.")
        if self.closing and rules.ending != "final_round":
            who = "you started the game and " if rules.players == 2 else "it is no last turn, you do not sit last and "
            steps.append(
                f"But if {who * (rules.ending == 'equal_turns')}the opponent is within {self.closing} of the target, "
                f"bank no less than you need for a lead of {self.margin}. "
                f"Round that up to a multiple of {FLOOR_STEP}; {MOST_FLOOR} is enough."
            )
        return steps

    def endgame_instructions(self, rules: Rules) -> list[str]:
        steps = super().endgame_instructions(rules)
        if rules.ending != "immediate" and has_choice(rules):
            steps[0] += " On the very last turn of the game, weigh each set as if the turn were new."
        return steps

    def charts(self, rules: Rules) -> list[Chart]:
        tables, seats = compile_rules(rules), by_seat(rules)
        farthest = rules.target - tables.floor * tables.unit
        stages = [index for index, least in enumerate((0, *STAGES)) if least < farthest][::-1]
        names = [f"≤ {STAGES[index]}" if index < len(STAGES) else f"> {STAGES[-1]}" for index in stages]
        bands = [f"below {LEADS[0]}", *(f"from {lead:+}" for lead in LEADS)]
        lines = {words: self.lines[int(finishes), stages] for finishes, words in seats.items()}
        charts = [
            Chart(
                f"Your line, by your lead and the leader's distance to the target{words}",
                ["lead", *names],
                [[band, *(f"{line:+}" for line in row)] for band, row in zip(bands, chart.T, strict=True)],
            )
            for words, chart in lines.items()
        ]
        used = {*np.ravel(list(lines.values())).tolist(), *([self.last_turn] if rules.ending != "immediate" else [])}
        reached = -(-self.thresholds[:, : rules.dice] // tables.unit) * tables.unit
        rows = [[f"{line:+}", *map(str, reached[line - LINES[0]])] for line in sorted(used)]
        rows += [["worth", *map(str, self.dice_worth[: rules.dice])]] if has_choice(rules) else []
        columns = ["line", *map(dice_words, range(1, rules.dice + 1))]
        return [*charts, Chart("Thresholds, by the dice left", columns, rows, "top")]
