"""People who play from a printed card and from nothing else. Each gives the set to keep and whether to bank."""

import math
import re
import unicodedata
from fractions import Fraction

import numpy as np


class Reader:
    def __init__(self, card):
        self.charts, self.text = card["charts"], " ".join(card["instructions"])

    def number(self, pattern):
        found = re.search(pattern.replace("N", r"([-+]?\d+)"), self.text)
        return found and int(found[1])

    def chart(self, start, view):
        """The chart of this title for the reader's seat, by the heads of its rows and columns."""
        is_last = view.seat == view.rules.players
        others = ("you started", "unless you sit last") if is_last else ("you play second", "if you sit last")
        titled = [each for each in self.charts if each["title"].startswith(start)]
        (chart,) = [each for each in titled if not each["title"].endswith(others)]
        return {row[0]: dict(zip(chart["columns"][1:], row[1:], strict=True)) for row in chart["rows"]}

    def move(self, view):
        keep, banks = self.own_move(view)
        if "wins on the spot" in self.text:
            winning = view.keeps[0] if view.rules.may_bank(view.dice_left(view.keeps[0])) else keep
            score = view.me + view.turn + winning.points
            if view.may_bank(winning) and ends_the_game(view) and score > max(view.opponent, view.rules.target - 1):
                return winning, True
        if view.last_turn and "never bank" in self.text:
            banks &= not ends_the_game(view) and view.me + view.turn + keep.points > view.opponent
        return keep, banks and view.may_bank(keep)


def ends_the_game(view):
    """Whether nobody would have another turn if the mover reached the target."""
    rules = view.rules
    if rules.ending == "final_round":
        return view.scores[view.seat % rules.players] >= rules.target
    return rules.ending == "immediate" or view.seat == rules.players


def dice(view, keep):
    return "1 die" if view.dice_left(keep) == 1 else f"{view.dice_left(keep)} dice"


def row_from(chart, value):
    """The row for this value, among rows headed "below" and "from"."""
    heads = [head for head in chart if head.startswith("from") and int(head.split()[1]) <= value]
    return chart[heads[-1] if heads else next(iter(chart))]


class ExpertReader(Reader):
    def line(self, view):
        if view.last_turn:
            return f"{self.number('last turn use line N'):+}"
        row = row_from(self.chart("Your line", view), view.me - view.opponent)
        distance = view.rules.target - max(view.me, view.opponent)
        return [line for head, line in row.items() if head[0] == ">" or distance <= int(head[2:])][-1]

    def least(self, view):
        within, rules = self.number("within N of"), view.rules
        is_spared = view.last_turn or (view.seat == rules.players and "But if the" not in self.text)
        if within is None or is_spared or rules.target - view.opponent > within:
            return 0
        short, step = self.number("lead of N") - (view.me - view.opponent), self.number("multiple of N")
        return min(math.ceil(short / step) * step, self.number("N is enough"))

    def own_move(self, view):
        chart = self.chart("Thresholds", view)
        thresholds = chart[self.line(view)]
        so_far = 0 if "turn were new" in self.text and view.last_turn and ends_the_game(view) else view.turn

        def worth(keep):
            threshold = int(thresholds[dice(view, keep)])
            short = Fraction(max(threshold - so_far - keep.points, 0), threshold)
            return so_far + keep.points + short * int(chart["worth"][dice(view, keep)])

        keep = max(view.keeps, key=worth) if "Keep the highest" in self.text else view.keeps[0]
        return keep, view.turn + keep.points >= max(int(thresholds[dice(view, keep)]), self.least(view))


def needing(heads, need):
    return next(head for head in heads if head == "more" or (head.isdigit() and need <= int(head)))


class MasterReader(Reader):
    def boldness(self, view):
        if view.last_turn:
            return "go"
        chart = self.chart("Your boldness", view)
        row = chart[needing(chart, view.rules.target - view.me)]
        return row[needing(row, view.rules.target - view.opponent)]

    def goal(self, view, keep):
        target = view.rules.target
        if "have a goal" not in self.text or ends_the_game(view):
            return math.inf
        row = self.chart("Goals", view)[dice(view, keep)]
        if view.last_turn:
            return view.opponent + int(row["last"])
        if self.boldness(view) != "go" and target - view.me > (self.number("you need N or less") or math.inf):
            return math.inf
        return target + int(row[needing(row, target - view.opponent)])

    def own_move(self, view):
        chart, boldness = self.chart("Gains", view), self.boldness(view)

        def reaches(keep):
            return view.me + view.turn + keep.points >= self.goal(view, keep)

        def gain(keep):
            if reaches(keep):
                return 0
            if boldness == "go":
                return int(chart["go"][dice(view, keep)])
            number = row_from(chart, view.turn + keep.points)[dice(view, keep)]
            return 0 if number == "–" else max(int(number) + int(boldness), 0)

        keep = view.keeps[0]
        if "highest sum" in self.text and not reaches(keep):
            keep = max(view.keeps, key=lambda each: each.points + gain(each))
        return keep, gain(keep) == 0


class MaxScoreReader(Reader):
    def own_move(self, view):
        gains, thresholds = self.chart("Gains", view), self.chart("Thresholds", view)

        def worth(keep):
            column = [int(row[dice(view, keep)]) for row in gains.values()]
            return keep.points + np.interp(view.turn + keep.points, list(map(int, gains)), column)

        keep = max(view.keeps, key=worth)
        threshold = thresholds[str(view.dice_left(keep))]["bank at"]
        return keep, threshold != "never" and view.turn + keep.points >= int(threshold)


class HandReader(Reader):
    """For a set of dice. It gives a choice down to the dice."""

    def caution(self, view):
        if "caution" not in self.text:
            return 1
        if view.last_turn:
            return self.number("last turn it is N")
        chart = self.chart("Your caution", view)
        row = chart[needing(chart, view.rules.target - view.me)]
        written = row[needing(row, view.rules.target - view.opponent)]
        return sum(Fraction(unicodedata.numeric(sign)).limit_denominator(4) for sign in written)

    def row(self, view, choice):
        left, chart = view.next_dice(choice), self.chart("Thresholds", view)
        if len(set(view.own_dice)) == 1:
            return chart[dice(view, choice)]
        letters = {head.split(" × ")[1]: head[0] for head in self.chart("Your dice", view)}
        return chart[" ".join(sorted(letters[die.name or die.id] for die in left))]

    def own_move(self, view):
        caution = self.caution(view)

        def banks(choice):
            threshold = self.row(view, choice)["bank at"]
            return threshold != "never" and caution * (view.turn + choice.points) >= int(threshold)

        def worth(choice):
            row = self.row(view, choice)
            gains = {int(turn): int(gain) for turn, gain in row.items() if turn.isdigit()}
            if row["bank at"] != "never":
                threshold = int(row["bank at"])
                gains = {turn: gain for turn, gain in gains.items() if turn < threshold} | {threshold: 0}
            gain = np.interp(float(caution * (view.turn + choice.points)), list(gains), list(gains.values()))
            return choice.points + (0 if banks(choice) else gain)

        choice = max(view.choices, key=worth)
        return choice, banks(choice)
