"""People who play from a printed card and from nothing else. Each gives the set to keep and whether to bank."""

import math
import re
import unicodedata
from fractions import Fraction

import numpy as np

from engine.farkle.hands import hands_under


class Reader:
    step = 50  # the least lead

    def __init__(self, card):
        self.charts, self.text = card["charts"], " ".join(card["instructions"])
        self._read = {}

    def number(self, pattern):
        found = re.search(pattern.replace("N", r"([-+]?\d+)"), self.text)
        return found and int(found[1])

    def chart(self, start, view):
        """The chart of this title for the reader's seat, by the heads of its rows and columns."""
        if (start, view.seat) not in self._read:
            self._read[start, view.seat] = self._chart(start, view.seat == view.rules.players)
        return self._read[start, view.seat]

    def _chart(self, start, is_last):
        others = ("you started", "unless you sit last") if is_last else ("you play second", "if you sit last")
        titled = [each for each in self.charts if each["title"].startswith(start)]
        (chart,) = [each for each in titled if not each["title"].endswith(others)]
        return {row[0]: dict(zip(chart["columns"][1:], row[1:], strict=True)) for row in chart["rows"]}

    def take_over(self, offer):
        least = self.chart("Taking over", offer)[dice_words(offer.dice)]["take over from"]
        if least == "never":
            return False
        if "less than that number would win" in self.text and ends_the_game(offer):
            short = max(offer.opponent + self.step, offer.rules.target) - offer.me
            if max(short, offer.minimum) < int(least):
                return False
        return offer.points >= int(least)

    def move(self, view):
        for keep in view.keeps:
            if view.me + view.turn + keep.points == self.number("turn's points exactly N"):
                return keep, True
        keep, banks = self.own_move(view)
        if view.last_turn and "throw on until you land" in self.text:
            return keep, False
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


def dice_words(count):
    return "1 die" if count == 1 else f"{count} dice"


def dice(view, keep):
    return dice_words(view.dice_left(keep))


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
    def weigh(self, view, keep):
        """The sum for this set, and whether to bank it."""
        turn, gains = view.turn + keep.points, self.chart("Gains,", view)
        gain = np.interp(turn, list(map(int, gains)), [int(row[dice(view, keep)]) for row in gains.values()])
        if turn < view.minimum and view.minimum == self.number("your minimum is N"):
            gain = between(self.chart(f"Gains below a minimum of {view.minimum},", view)[dice(view, keep)], turn)
        threshold = self.chart("Thresholds", view)[str(view.dice_left(keep))]["bank at"]
        return keep.points + gain, threshold != "never" and turn >= int(threshold)

    def own_move(self, view):
        keep = max(view.keeps, key=lambda each: self.weigh(view, each)[0])
        return keep, self.weigh(view, keep)[1]


def between(row, points):
    """The number under these points, in a row whose headings are points."""
    cells = {int(head): int(cell) for head, cell in row.items() if head.isdigit()}
    return np.interp(float(points), list(cells), list(cells.values()))


class HandReader(Reader):
    """For a set of dice. It gives a choice down to the dice."""

    def by_needs(self, start, view):
        chart = self.chart(start, view)
        row = chart[needing(chart, view.rules.target - view.me)]
        return row[needing(row, view.rules.target - view.opponent)]

    def caution(self, view):
        if "caution" not in self.text:
            return 1
        return sum(Fraction(unicodedata.numeric(sign)).limit_denominator(4) for sign in self.by_needs("Your cau", view))

    def goal(self, view):
        if "your goal" not in self.text or ("If you started, also" in self.text and view.seat == 2):
            return None
        return None if (written := self.by_needs("Your goal", view)) == "–" else int(written)

    def loss(self, view):
        rules = view.rules
        if "add that loss" not in self.text or view.farkles_in_a_row + 1 < rules.penalty_after:
            return 0
        if rules.farkle_penalty == "all":
            return view.me
        return min(rules.farkle_penalty, math.inf if rules.score_floor is None else view.me - rules.score_floor)

    def row(self, start, view, choice):
        left, chart = view.next_dice(choice), self.chart(start, view)
        if len(set(view.own_dice)) == 1:
            triple = hands_under(view.rules, view.own_dice).triples[choice.left]
            return chart[dice(view, choice) + (f" + {' '.join(map(str, triple))}" if triple else "")]
        letters = {head.split(" × ")[1]: head[0] for head in self.chart("Your dice", view)}
        return chart[" ".join(sorted(letters[die.name or die.id] for die in left))]

    def weigh(self, view, choice):
        """The sum for this set, and whether to bank it."""
        goal, row, turn = self.goal(view), self.row("Thresholds", view, choice), view.turn + choice.points
        short = view.rules.target - view.me - turn
        counted = view.me + turn - goal if goal and short <= 0 else turn
        looked_up = max(self.caution(view) * (counted + self.loss(view)), 0)
        threshold = math.inf if row["bank at"] == "never" else int(row["bank at"])
        below = {head: gain for head, gain in row.items() if head.isdigit() and int(head) < threshold}
        gain = between(below | {row["bank at"]: 0}, looked_up)
        banks = looked_up >= threshold
        if "below your minimum" in self.text and turn < view.minimum:
            gain = between(self.row(f"Gains below a minimum of {view.minimum},", view, choice), turn)
        if goal and short > 0:
            gain *= min(short / self.number("what you are short / N"), 1)
            if short <= self.number("you are N or less short"):
                gain, banks = 0, True
        return counted + gain, banks

    def own_move(self, view):
        if view.last_turn and "best chance" in self.text:
            missing = max(view.opponent - view.me + self.step, view.minimum) - view.turn
            missing = min(missing, self.number("as if it were N"))

            def chance(choice):
                return round(between(self.row("Chances", view, choice), missing - choice.points), 6)

            return max(view.choices, key=chance), False
        choice = max(view.choices, key=lambda each: round(self.weigh(view, each)[0], 6))
        return choice, self.weigh(view, choice)[1]

    def move(self, view):
        for choice in view.choices if "a smaller set wins" in self.text else view.choices[:1]:
            score = view.me + view.turn + choice.points
            if view.may_bank(choice) and ends_the_game(view) and score > max(view.opponent, view.rules.target - 1):
                return choice, True
        choice, banks = self.own_move(view)
        return choice, bool(banks and view.may_bank(choice) and not view.last_turn)
