"""The personas of the thesis model. Unless they say otherwise, they keep the most points."""

from dataclasses import dataclass
from typing import Annotated

from engine.compiled import frozen
from engine.farkle.personas.base import Chart, Persona, RiskDice, Threshold, bank_levels, banks_when
from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.style import HUNT, NEVER, Moods, Style
from engine.farkle.tables import score_unit, steps
from engine.limits import Range


@dataclass(frozen=True)
class Fixed(Persona):
    """Banks at a threshold, or when few dice are left."""

    kind = "fixed"
    threshold: Threshold
    risk_dice: RiskDice

    def style(self, rules: Rules, unit: int) -> Style:
        return Style(frozen([bank_levels(self.threshold, self.risk_dice, unit)]))

    def describe(self, rules: Rules) -> str:
        return f"It {banks_when(self.threshold, self.risk_dice)}."


@dataclass(frozen=True)
class Random(Persona):
    """Banks by chance."""

    kind = "random"
    bank_chance: Annotated[float, Range(0, 1)]

    def style(self, rules: Rules, unit: int) -> Style:
        return Style(frozen([bank_levels(0, 6, unit)]), bank_chance=float(self.bank_chance))

    def describe(self, rules: Rules) -> str:
        return f"It banks with chance {self.bank_chance:g} at each decision."


@dataclass(frozen=True)
class RiskAverse(Fixed):
    """Follows a more careful rule while it leads."""

    kind = "risk-averse"
    ahead_threshold: Threshold
    ahead_risk_dice: RiskDice

    def style(self, rules: Rules, unit: int) -> Style:
        level = bank_levels(self.threshold, self.risk_dice, unit)
        ahead = bank_levels(self.ahead_threshold, self.ahead_risk_dice, unit)
        return Style(frozen([level, ahead]), Moods(frozen([[0, 1]], "uint16"), frozen([0, 0, 1], "uint16")), reach=1)

    def describe(self, rules: Rules) -> str:
        ahead = banks_when(self.ahead_threshold, self.ahead_risk_dice)
        return f"When ahead it {ahead}. Otherwise it {banks_when(self.threshold, self.risk_dice)}."


@dataclass(frozen=True)
class ComboHunter(Fixed):
    """With many dice and nothing but single 1s and 5s, keeps one die and hopes for a bigger meld."""

    kind = "combo-hunter"
    hunt_dice: Annotated[int, Range(2, 6)]

    def style(self, rules: Rules, unit: int) -> Style:
        return super().style(rules, unit)._replace(keep=HUNT, hunt_dice=min(self.hunt_dice, rules.dice))

    def describe(self, rules: Rules) -> str:
        if rules.keep == "all":
            return f"It cannot hunt, since every scoring die must be kept. {super().describe(rules)}"
        return (
            f"If a throw of {min(self.hunt_dice, rules.dice)} or more dice holds only single 1s and 5s and not all "
            f"dice score, it keeps its best die and throws again. "
            f"Otherwise it {banks_when(self.threshold, self.risk_dice)}."
        )


@dataclass(frozen=True)
class PointMaximizer(Fixed):
    """Never passes up hot dice."""

    kind = "point-maximizer"

    def style(self, rules: Rules, unit: int) -> Style:
        levels = bank_levels(self.threshold, self.risk_dice, unit)
        levels[rules.dice] = NEVER
        return Style(frozen([levels]))

    def describe(self, rules: Rules) -> str:
        dice = "six" if rules.dice == 6 else "five"
        return f"It always throws {dice} dice again. Otherwise it {banks_when(self.threshold, self.risk_dice)}."


@dataclass(frozen=True)
class Custom(Persona):
    """Banks when turn ≥ threshold − lead_modifier × lead / lead_divisor, or with few dice left."""

    kind = "custom"
    threshold: Threshold
    lead_modifier: Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]
    risk_dice: RiskDice
    lead_divisor: Annotated[int, Range(1, MAX_TARGET)] | None = None  # the target, if not given

    def style(self, rules: Rules, unit: int) -> Style:
        levels = frozen([bank_levels(0, self.risk_dice, unit)])
        if not self.lead_modifier:
            return Style(levels, base=steps(self.threshold, unit))
        divisor = self.lead_divisor or rules.target
        return Style(levels, base=self.threshold * divisor, slope=self.lead_modifier * unit, divisor=divisor * unit)

    def shift_per_1000(self, rules: Rules) -> float:
        """How many points sooner it banks for each 1,000 points of lead; comparable across targets."""
        return 1000 * self.lead_modifier / (self.lead_divisor or rules.target)

    def describe(self, rules: Rules) -> str:
        shift = self.shift_per_1000(rules)
        if not shift or self.risk_dice >= rules.dice:
            return f"It {banks_when(self.threshold, self.risk_dice)}, whatever the lead."
        few = f", and always with {self.risk_dice} or fewer dice left" if self.risk_dice else ""
        ahead, behind = ("falls", "rises") if shift > 0 else ("rises", "falls")
        return (
            f"It banks at {self.threshold} points{few}. For each 1,000 points of lead that threshold "
            f"{ahead} by {abs(shift):.4g}; when behind it {behind} as much."
        )

    def charts(self, rules: Rules) -> list[Chart]:
        if not self.lead_modifier or self.risk_dice >= rules.dice:
            return []
        leads = [rules.target * fifths // 5 for fifths in range(-4, 5)]
        divisor = self.lead_divisor or rules.target
        unit = score_unit(rules)  # the card shows the turns that can occur
        thresholds = (max(self.threshold - self.lead_modifier * lead // divisor, 0) for lead in leads)
        rows = [[f"{lead:+}", str(steps(points, unit) * unit)] for lead, points in zip(leads, thresholds, strict=True)]
        return [Chart("Its threshold at some leads", ["lead", "bank at"], rows)]
