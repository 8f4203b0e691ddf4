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
from engine.errors import SettingError
from engine.farkle.personas.base import Chart, Persona, Threshold
from engine.farkle.position import wins_at_target
from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.style import WEIGH, Moods, Style
from engine.farkle.tables import compile_rules, steps
from engine.limits import Range

Percent = Annotated[int, Range(0, 1000)]
Offset = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]

# These are part of the persona file's meaning: a change needs a new format version.
LINES, LINE_RATIO = range(-8, 13), 1.15
LEADS = (-4000, -3000, -2250, -1750, -1250, -750, -250, 250, 750, 1250, 1750, 2250, 3000, 4000)  # where bands start
FLOOR_STEP, MOST_FLOOR = 250, 2000  # of the closing rule; every further value costs the exact methods a pass
STAGES = (500, 1000, 2000, 4000)  # the leader's greatest distance to the target in each stage but the first


@dataclass(frozen=True)
class Expert(Persona):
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
        for key in ("bank_at", "dice_worth"):
            if len(getattr(self, key)) != 6:
                raise SettingError(key, "give six numbers, for 1 to 6 dice left, as in [1, 2, 3, 4, 5, 6]")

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
        levels = ", ".join(f"{steps(points, unit) * unit} with {dice}" for dice, points in enumerate(self.bank_at, 1))
        moods = ["more when behind"] * bool(self.behind) + ["less when ahead"] * bool(self.ahead)
        reacts = f" It wants {' and '.join(moods)}, most of all near the end." if moods else ""
        return f"On line 0 of its card it banks at {levels} dice left.{reacts} It weighs points against dice to throw."

    def instructions(self, rules: Rules) -> list[str]:
        tables, steps = compile_rules(rules), ["At the start of a turn, look up your line for the scores."]
        if not (wins_at_target(tables, 0) and wins_at_target(tables, 1)):
            steps[0] += f" On a last turn use line {self.last_turn:+}, and weigh each set as if the turn were new."
        steps += [
            "For each set that you could keep, take the turn's points with it. If they are short of the threshold "
            "for the dice that it leaves, add their worth × shortfall / threshold. Keep the highest.",
            "Bank if the turn's points reach that threshold.",
        ]
        if self.closing and wins_at_target(tables, 1):
            who = "" if wins_at_target(tables, 0) else "you started the game and "
            steps.append(
                f"But if {who}the opponent is within {self.closing} of the target, bank no less than you need "
                f"for a lead of {self.margin}. Round that up to a multiple of {FLOOR_STEP}; {MOST_FLOOR} is enough."
            )
        return steps

    def charts(self, rules: Rules) -> list[Chart]:
        tables = compile_rules(rules)
        finishes = [int(wins_at_target(tables, seat)) for seat in range(2)]
        titles = (
            {finishes[0]: ", if you started", finishes[1]: ", if you play second"}
            if finishes[0] != finishes[1]
            else {finishes[0]: ""}
        )
        stages = [index for index, least in enumerate((0, *STAGES)) if least < rules.target][::-1]
        names = [f"≤ {STAGES[index]}" if index < len(STAGES) else f"> {STAGES[-1]}" for index in stages]
        bands = [f"below {LEADS[0]}", *(f"from {lead:+}" for lead in LEADS)]
        charts = [
            Chart(
                f"Your line, by your lead and the leader's distance to the target{title}",
                ["lead", *names],
                [
                    [band, *(f"{line:+}" for line in self.lines[finish, stages, place])]
                    for place, band in enumerate(bands)
                ],
            )
            for finish, title in titles.items()
        ]
        used = {self.last_turn, *self.lines[finishes][:, stages].ravel().tolist()}
        reached = -(-self.thresholds // tables.unit) * tables.unit
        rows = [[f"{line:+}", *map(str, reached[line - LINES[0]])] for line in sorted(used)]
        columns = ["line", "1 die", *(f"{dice} dice" for dice in range(2, 7))]
        return [
            *charts,
            Chart("Thresholds, by the dice left", columns, [*rows, ["worth", *map(str, self.dice_worth)]]),
        ]
