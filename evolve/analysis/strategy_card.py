"""A persona's strategy card as data, for the terminal and the lab."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import is_unbounded
from engine.farkle.hands import hands_of
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.base import Chart, Persona, by_seat, dice_words, has_choice
from engine.farkle.personas.classic import ComboHunter
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import Seats, exact_share, seats_of
from engine.farkle.personas.solved import MaxScore, Optimal, Solved, facing
from engine.farkle.rules import Rules, Setup
from engine.farkle.style import NEVER
from engine.farkle.tables import compile_rules, score_unit
from evolve.analysis.hand_card import CAUTIONS, CardSeat, GainTable, gain_table, need_bands
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.output.rules_text import JOKER_SENTENCE, house_instructions, meld_rows, rule_sentences
from evolve.output.terminal import percent

Card = dict[str, Any]
_PARTS = {Fraction(1, 4): "¼", Fraction(1, 3): "⅓", Fraction(1, 2): "½", Fraction(2, 3): "⅔", Fraction(0): ""}


class _Way(NamedTuple):
    """How a card says to play, apart from what the rules add."""

    steps: list[str]
    endgame_steps: list[str]
    charts: list[Chart]
    shares: tuple[float, ...] = ()  # of the card and of the persona, if they differ


def _own_way(persona: Persona, setup: Setup) -> _Way:
    rules, dice, steps = setup.rules, persona.dice, persona.instructions(setup.rules)
    if isinstance(persona, ComboHunter) and rules.keep != "all" and any(die.joker for die in dice):
        steps.append("Hunt only where no joker could score.")
    if len(set(dice)) > 1 and not isinstance(persona, Solved | Scripted):
        steps.append("Of sets with equal points and as many dice, keep the one that leaves the dice listed first.")
    has_sense = setup.endgame and persona.takes_endgame_sense
    return _Way(steps, persona.endgame_instructions(rules) * has_sense, persona.charts(rules))


def _table_steps(rules: Rules, dice: DiceSet, remark: str = "") -> list[str]:
    throws = compile_rules(rules, dice).throws
    classes = np.flatnonzero(throws.chance)
    keep = (
        "For each set that you could keep, add its gain to its points, and keep the highest. The gain stands in the "
        "row of the dice that the set leaves, under the turn with that set. Between two columns take a gain in "
        f"between. A gain falls to 0 at the row's threshold, and stays 0 from there on.{remark}"
    )
    bank = "Bank if the turn reaches the threshold for the dice left. Hot dice leave all of them."
    return [keep] * bool((throws.end[classes] > classes + 1).any()) + [bank]


def _gain_chart(rules: Rules, dice: DiceSet, table: GainTable) -> Chart:
    hands = hands_of(rules.dice, dice)
    names = [
        " ".join(ascii_uppercase[hands.kinds.index(die)] for die in hand) if hands.kinds[1:] else dice_words(len(hand))
        for hand in hands.dice[1:]
    ]
    rows = [
        [name, "never" if bank_at == NEVER else str(bank_at), *map(str, gains)]
        for name, bank_at, gains in zip(names, table.bank_at, table.gains, strict=True)
    ]
    title = "Thresholds by the dice left, and gains by the turn's points"
    return Chart(title, ["dice left", "bank at", *map(str, table.turns)], rows, "back")


def _most_points_way(persona: MaxScore, setup: Setup) -> _Way:
    rules = setup.rules
    steps = _table_steps(rules, persona.dice, " In a near tie the persona itself may choose another set.")
    steps += persona.instructions(rules)[1 + has_choice(rules) :]  # what its numbers leave out
    chart = _gain_chart(rules, persona.dice, gain_table(rules, persona.dice))
    return _Way(steps, persona.endgame_instructions(rules) * setup.endgame, [chart])


def _caution_chart(seat: CardSeat, words: str) -> Chart:
    needs = [*map(str, need_bands(seat.rules)[:-1] * score_unit(seat.rules)), "more"]
    written = np.array([f"{int(each) or ''}{_PARTS[each % 1]}" for each in CAUTIONS])[seat.cautions].tolist()
    title = f"Your caution, by the most that you (rows) and the opponent (columns) still need{words}"
    return Chart(title, ["need", *needs], [[need, *row] for need, row in zip(needs, written, strict=True)])


def _opponents(persona: Solved, setup: Setup, solutions: Solutions) -> tuple[str, list[Seats], list[float]]:
    """Whom the persona was solved against: in words, in their seats, and their weights."""
    if isinstance(persona, Answer):
        words = "its opponents" if persona.opponents[1:] else "its opponent"
        return words, persona.opponents_seats(setup.rules), [each.weight for each in persona.opponents]
    assert isinstance(persona, Optimal)
    other = solutions.knowing(Optimal(dice=persona.other_dice), setup.rules, persona.dice)
    return "a perfect opponent", [seats_of(other, setup)], [1.0]


def _solved_way(persona: Solved, setup: Setup, solutions: Solutions) -> _Way:
    rules, dice = setup.rules, persona.dice
    table = gain_table(replace(rules, min_bank=0, opening=0), dice)
    policy, labels = solutions.policy(rules, persona), by_seat(rules)
    solutions.watcher.progress("Fitting the card", None)
    seats = [CardSeat(rules, dice, table, policy, seat) for seat in range(len(labels))]
    charts = [_caution_chart(seat, words) for seat, words in zip(seats, labels.values(), strict=True)]
    whom, opponents, weights = _opponents(persona, setup, solutions)
    reader = seats[0], seats[1] if seats[1:] else seats[0].opposite()
    by_card, by_persona = (
        float(np.average([exact_share(mine, each) for each in opponents], weights=weights))
        for mine in (reader, seats_of(persona.knowing(policy), setup))
    )
    last = " On a last turn it is 0." * (rules.ending != "immediate")
    steps = [
        f"This card simplifies its moves. Against {whom}, over both seats, the card has a win share of "
        f"{percent(by_card)} and the persona one of {percent(by_persona)}. The command farkle advise gives its moves.",
        f"At the start of a turn, look up your caution.{last} Multiply the turn's points by it whenever you look them "
        "up or compare them with a threshold.",
        *_table_steps(rules, dice),
    ]
    charts.append(_gain_chart(rules, dice, table))
    return _Way(steps, MaxScore().endgame_instructions(rules), charts, (by_card, by_persona))


def _way(persona: Persona, setup: Setup, solutions: Solutions) -> _Way:
    if isinstance(persona, MaxScore) and persona.dice:
        return _most_points_way(persona, setup)
    if isinstance(persona, Solved) and persona != Optimal() and not is_unbounded(setup.rules, persona.dice):
        return _solved_way(persona, setup, solutions)
    return _own_way(persona, setup)


def _dice_chart(dice: DiceSet) -> Chart:
    rows = [
        [
            f"{letter}: {count} × {die.name or die.id}",
            *(
                "J " * (die.joker and not place) + f"{100 * weight / sum(die.weights):.0f}"
                for place, weight in enumerate(die.weights)
            ),
        ]
        for letter, (die, count) in zip(ascii_uppercase, Counter(dice).items(), strict=False)
    ]
    return Chart("Your dice, with the chance of each face in percent", ["dice", *"123456"], rows)


def _opponents_dice(persona: Persona) -> list[str]:
    """The loaded dice that a persona was solved against, in a sentence."""
    sets = [persona.other_dice] if isinstance(persona, Optimal) else []
    if isinstance(persona, Answer):
        sets = list(dict.fromkeys(each.persona.dice for each in persona.opponents))
    words = (
        ", ".join(f"{count} × {die.name or die.id}" for die, count in Counter(dice).items()) or "ordinary dice"
        for dice in sets
    )
    return [f"The opponent throws {'; or '.join(words)}."] * any(sets)


def strategy_card(player: Player, setup: Setup, solutions: Solutions, other_dice: DiceSet = ()) -> Card:
    """Only the card of optimal play depends on the opponent's dice."""
    persona, rules = facing(player.persona, other_dice), setup.rules
    way = _way(persona, setup, solutions)
    minimum = ["If a minimum forbids the bank, throw again."] * bool(rules.min_bank or rules.opening)
    instructions = [*way.steps, *minimum, *house_instructions(rules), *way.endgame_steps]
    sentences = [each for each in rule_sentences(rules) if each not in instructions]
    sentences += [JOKER_SENTENCE] * any(die.joker for die in persona.dice)
    sentences += _opponents_dice(persona)
    return {
        "name": player.name,
        "kind": persona.kind,
        "description": persona.describe(rules),
        "instructions": instructions,
        "charts": [chart._asdict() for chart in [_dice_chart(persona.dice)] * bool(persona.dice) + way.charts],
        "rules_in_words": " ".join([f"This card is for the {rules.name} rules.", *sentences]),
        "scoring": [list(row) for row in meld_rows(rules)],
        **dict(zip(("card_win_share", "win_share"), way.shares, strict=False)),
    }


def sides(card: Card) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The charts on the front of the sheet and those on its back, in the order of printing.

    The melds come second, so that in two columns the charts for two seats lie side by side.
    """
    top, front, back = ([each for each in card["charts"] if each["place"] == at] for at in ("top", "front", "back"))
    scoring = {"title": "What scores", "columns": ["meld", "points"], "rows": card["scoring"]}
    front = top + front
    return [*front[:1], scoring, *front[1:]], back
