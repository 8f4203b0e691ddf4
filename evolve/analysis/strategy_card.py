"""A persona's strategy card as data, for the terminal and the lab."""

from collections import Counter
from collections.abc import Container, Iterable
from contextlib import suppress
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import is_unbounded
from engine.farkle.exact.solution import opening_shares
from engine.farkle.hands import hands_under
from engine.farkle.personas import compile_persona
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.base import Chart, Persona, by_seat, dice_words, has_choice
from engine.farkle.personas.classic import ComboHunter
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import Seats, exact_share, seats_of
from engine.farkle.personas.solved import MaxScore, Optimal, Solved, facing
from engine.farkle.rules import MAX_TARGET, Rules, Setup
from engine.farkle.style import NEVER
from engine.farkle.tables import compile_rules, score_unit
from engine.statistics import Estimate
from evolve.analysis.card_strength import SEED, Strength, is_quick, measure, strongest, yardstick
from evolve.analysis.hand_card import NO_GOAL, CardSeat, Curves, GainTable, HandCard, gain_table, need_bands
from evolve.analysis.sheet import Sheet, SheetChart
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.games.stated import StatedGame
from evolve.output.rules_text import JOKER_SENTENCE, house_instructions, meld_rows, rule_sentences
from evolve.output.terminal import dice_text
from evolve.settings.players import check_playable
from evolve.settings.rules import rules_title

_PARTS = {Fraction(1, 4): "¼", Fraction(1, 3): "⅓", Fraction(1, 2): "½", Fraction(2, 3): "⅔", Fraction(0): ""}
_WORTH_CAUTIONS = 0.0025  # of win share: a card with cautions is harder to read than the others


class _Text(NamedTuple):
    """How a card says to play, apart from what the rules add."""

    steps: list[str]
    endgame_steps: list[str]
    charts: list[Chart]


def _own_text(persona: Persona, setup: Setup) -> _Text:
    rules, dice, steps = setup.rules, persona.dice, persona.instructions(setup.rules)
    if isinstance(persona, ComboHunter) and rules.keep != "all" and any(die.joker for die in dice):
        steps.append("Hunt only where no joker could score.")
    if len(set(dice)) > 1 and not isinstance(persona, Solved | Scripted):
        steps.append("Of sets with equal points and as many dice, keep the one that leaves the dice listed first.")
    has_sense = setup.endgame and persona.takes_endgame_sense
    return _Text(steps, persona.endgame_instructions(rules) * has_sense, persona.charts(rules))


def _has_choice(rules: Rules, dice: DiceSet) -> bool:
    throws = compile_rules(rules, dice).throws
    classes = np.flatnonzero(throws.chance)
    return bool((throws.end[classes] > classes + 1).any())


def _table_steps(rules: Rules, dice: DiceSet, remark: str = "") -> list[str]:
    keep = (
        "For each set that you could keep, add its gain to the turn's points with it, and keep the highest. The gain "
        "stands in the row of the dice that the set leaves, under those points. Between two columns take a gain in "
        f"between. A gain falls to 0 at the row's threshold, and stays 0 from there on.{remark}"
    )
    bank = "Bank if the turn reaches the threshold for the dice left. Hot dice leave all of them."
    if rules.add_to_triple:
        bank += " While a triple that you can add to lies aside, use the row that has it after the plus sign."
    return [keep, bank] if _has_choice(rules, dice) else [bank]


def _hand_chart(rules: Rules, dice: DiceSet, title: str, columns: dict[str, Iterable[Any]]) -> Chart:
    hands = hands_under(rules, dice)
    names = [
        " ".join(ascii_uppercase[hands.kinds.index(die)] for die in hand) if hands.kinds[1:] else dice_words(len(hand))
        for hand in hands.dice[1:]
    ]
    names = [f"{name} + {dice_text(x)}" if x else name for name, x in zip(names, hands.triples[1:], strict=True)]
    rows = [list(map(str, row)) for row in zip(names, *columns.values(), strict=True)]
    return Chart(title, ["dice left", *columns], rows, "back")


def _gain_chart(rules: Rules, dice: DiceSet, table: GainTable) -> Chart:
    columns: dict[str, Iterable[Any]] = {"bank at": ["never" if each == NEVER else each for each in table.bank_at]}
    columns |= dict(zip(map(str, table.turns), table.gains.T, strict=True))
    return _hand_chart(rules, dice, "Thresholds by the dice left, and gains by the turn's points", columns)


def _curve_chart(card: HandCard, title: str, curves: Curves) -> Chart:
    heads = map(str, curves.columns * card.tables.unit)
    return _hand_chart(card.rules, card.dice, title, dict(zip(heads, curves.values.T, strict=True)))


def _with_short_gains(
    text: _Text, card: HandCard, minimums: Container[int], place: Literal["front", "back"] = "back"
) -> _Text:
    """Add how to play for these minimums, which are in steps."""
    charts = [
        _curve_chart(card, f"Gains below a minimum of {least * card.tables.unit}, by the turn's points", gains)
        for least, gains in card.short_gains.items()
        if least in minimums and _has_choice(card.rules, card.dice)
    ]
    if not charts:
        return text
    step = (
        "If a set leaves the turn below your minimum, look its gain up in the table for that minimum instead, "
        "under the turn's points as they are."
    )
    return _Text([*text.steps, step], text.endgame_steps, text.charts + [x._replace(place=place) for x in charts])


def _most_points_text(persona: MaxScore, setup: Setup) -> _Text:
    """With a row for each hand."""
    rules = setup.rules
    steps = _table_steps(rules, persona.dice, " In a near tie the persona itself may choose another set.")
    steps += persona.instructions(rules)[1 + has_choice(rules) :]  # what its numbers leave out
    chart = _gain_chart(rules, persona.dice, gain_table(rules.afresh, persona.dice))
    return _Text(steps, persona.endgame_instructions(rules) * setup.endgame, [chart])


def _way_charts(seat: CardSeat, words: str) -> list[Chart]:
    unit = score_unit(seat.rules)
    needs = [*map(str, need_bands(seat.rules)[:-1] * unit), "more"]
    cells = {"caution": [[f"{int(way.caution) or ''}{_PARTS[way.caution % 1]}" for way in row] for row in seat.ways]}
    if seat.has_goals:
        cells["goal"] = [["–" if way.goal == NO_GOAL else str(way.goal * unit) for way in row] for row in seat.ways]
    return [
        Chart(
            f"Your {what}, by the most that you (rows) and the opponent (columns) still need{words}",
            ["need", *needs],
            [[need, *row] for need, row in zip(needs, rows, strict=True)],
        )
        for what, rows in cells.items()
    ]


def _fitted_text(reader: tuple[CardSeat, CardSeat]) -> _Text:
    card, rules, unit = reader[0].card, reader[0].rules, reader[0].tables.unit
    charts = [
        chart
        for seat, words in zip(reader, by_seat(rules).values(), strict=False)
        for chart in _way_charts(seat, words)
    ]
    steps = [
        "At the start of a turn, look up your caution. Multiply the turn's points by it whenever you look them up or "
        "compare them with a threshold.",
        *_table_steps(rules, card.dice),
    ]
    if rules.farkle_penalty:
        steps[0] += " If a farkle in this turn would lower your score, first add that loss to them."
    charts.append(_gain_chart(rules, card.dice, card.table))
    steps, _, charts = _with_short_gains(_Text(steps, [], charts), card, card.short_gains)
    if reader[0].has_goals:
        who = "If you started, also" if rules.ending == "equal_turns" else "Also"
        steps += [
            f"{who} look up your goal; a dash is none. With a goal, a set that takes your score to the target counts "
            "your new score less the goal in place of the turn's points, in the sum too. Look up less than 0 as 0.",
            f"With a goal, a set that leaves you less than {card.shrink_from} short of the target has only part of "
            f"its gain: multiply that by what you are short / {card.shrink_from}. If you are {card.no_room} or less "
            "short, its gain is 0 and you bank it.",
        ]
    if rules.ending != "immediate" and _has_choice(rules, card.dice):
        far = card.last_chances.columns[-1] * unit
        steps.append(
            "On a last turn, keep instead the set with the best chance, by the dice that it leaves and the points that "
            "you then still miss for a win. Between two columns take a chance in between. If you missed more than "
            f"{far} before the throw, reckon as if it were {far}."
        )
        charts.append(_curve_chart(card, "Chances on a last turn in percent, by the points missing", card.last_chances))
    return _Text(steps, MaxScore().endgame_instructions(rules), charts)


def card_reader(persona: Solved, rules: Rules, solutions: Solutions) -> tuple[CardSeat, CardSeat]:
    """One who reads the card that comes closest to the persona, in both seats."""
    card, policy = HandCard(rules, persona.dice), solutions.policy(rules, persona)
    solutions.watcher.progress("Fitting the card", None)
    first = CardSeat(card, policy, 0)
    return first, CardSeat(card, policy, 1) if len(by_seat(rules)) > 1 else first.opposite()


def _opponents(persona: Solved, setup: Setup, solutions: Solutions) -> tuple[list[Seats], list[float]]:
    """Whom the persona was solved against, in their seats, and their weights."""
    if isinstance(persona, Answer):
        return persona.opponents_seats(setup.rules), [each.weight for each in persona.opponents]
    assert isinstance(persona, Optimal)
    other = solutions.knowing(Optimal(dice=persona.other_dice), setup.rules, persona.dice)
    return [seats_of(other, setup)], [1.0]


def _solved_strength(persona: Solved, setup: Setup, solutions: Solutions, reader: Seats | None) -> Strength:
    """Against those whom it was solved against."""
    rules, count = setup.rules, len(persona.opponents) if isinstance(persona, Answer) else 0

    def share_of(mine: Seats) -> float:
        opponents, weights = _opponents(persona, setup, solutions)
        return float(np.average([exact_share(mine, each) for each in opponents], weights=weights))

    if persona == Optimal():
        share = 0.5  # since both play alike
    elif count > 1:
        share = share_of(seats_of(solutions.knowing(persona, rules), setup))
    else:
        share = sum(opening_shares(rules, solutions.solution(persona, rules))) / 2
    against = (Optimal.kind, "the opponent in its file", "the opponents in its file")[min(count, 2)]
    return Strength(Estimate.known(share), against, card_share=share_of(reader) if reader else None)


def _can_be_fitted(persona: Solved, rules: Rules) -> bool:
    """With ordinary dice nothing else has to solve the game, so it must be quick.

    The turns of a card's reader all start afresh, and may pass the target.
    """
    if rules.spans_turns:
        return False
    return not is_unbounded(rules, persona.dice) and (persona != Optimal() or is_quick(rules))


def _plain_text(persona: Persona, setup: Setup) -> _Text:
    rules = setup.rules
    if not isinstance(persona, MaxScore):
        return _own_text(persona, setup)
    is_by_hand = bool(persona.dice or rules.add_to_triple)
    text = _most_points_text(persona, setup) if is_by_hand else _own_text(persona, setup)
    if rules.opening <= rules.min_bank:
        return text
    card = HandCard(rules, persona.dice)
    return _with_short_gains(text, card, [card.tables.opening], "back" if is_by_hand else "front")


def _with_course(text: _Text, persona: Persona, setup: Setup) -> _Text:
    """Add taking over and landing, which come before the choice of a set."""
    rules, steps, charts = setup.rules, [], []
    if isinstance(persona, Solved | Scripted):
        return text
    if rules.piggyback:
        step = (
            "If you may take over, do so when the points that were just banked reach the number for the dice that were "
            "left, in the table for taking over. Otherwise start afresh."
        )
        if rules.landing == "any" and compile_persona(persona, setup).endgame:
            step += " Also start afresh if a bank of less than that number would win on the spot."
        steps.append(step)
        unit, least = score_unit(rules), persona.take_over_at(rules)
        rows = [
            [dice_words(dice), "never" if points >= MAX_TARGET else str(max(-(-points // unit), 1) * unit)]
            for dice, points in enumerate(least[: rules.bank_dice], 1)
        ]
        charts.append(Chart("Taking over, by the dice left", ["dice left", "take over from"], rows))
    if rules.landing == "exact":
        steps.append(
            f"If a set makes your score and the turn's points exactly {rules.target}, keep it. Otherwise choose as "
            "follows, but only among the sets that leave you below that."
        )
    return _Text(steps + text.steps, text.endgame_steps, text.charts[:1] + charts + text.charts[1:])


def _minimum_steps(rules: Rules) -> list[str]:
    steps = ["If a minimum forbids the bank, throw again."] if rules.min_bank or rules.opening else []
    if rules.opening > rules.min_bank:
        steps[0] += f" Until your first bank, your minimum is {rules.opening}."
    return steps


def _dice_chart(dice: DiceSet) -> Chart:
    rows = [
        [
            f"{letter}: {count} × {die.name or die.id}",
            *(
                ("J " if die.joker and not place else "") + f"{100 * weight / sum(die.weights):.0f}"
                for place, weight in enumerate(die.weights)
            ),
        ]
        for letter, (die, count) in zip(ascii_uppercase, Counter(dice).items(), strict=False)
    ]
    return Chart("Your dice, with the chance of each face in percent", ["dice", *"123456"], rows)


def _opponents_dice(persona: Persona, other_dice: DiceSet) -> list[str]:
    """The loaded dice that a card was measured against, in a sentence."""
    sets = [other_dice]
    if isinstance(persona, Answer):
        sets = list(dict.fromkeys(each.persona.dice for each in persona.opponents))
    words = (
        ", ".join(f"{count} × {die.name or die.id}" for die, count in Counter(dice).items()) or "ordinary dice"
        for dice in sets
    )
    return [f"The opponent throws {'; or '.join(words)}."] if any(sets) else []


def _sheet(player: Player, setup: Setup, other_dice: DiceSet, text: _Text, strength: Strength) -> Sheet:
    rules, persona = setup.rules, player.persona
    text = _with_course(text, persona, setup)
    instructions = [*text.steps, *_minimum_steps(rules), *house_instructions(rules), *text.endgame_steps]
    sentences = [each for each in rule_sentences(rules) if each not in instructions]
    sentences += [JOKER_SENTENCE] if any(die.joker for die in persona.dice) else []
    sentences += _opponents_dice(persona, other_dice)
    charts = [_dice_chart(persona.dice), *text.charts] if persona.dice else text.charts
    return Sheet(
        name=player.name,
        kind=persona.kind,
        description=persona.describe(rules),
        instructions=instructions,
        charts=[SheetChart(**chart._asdict()) for chart in charts],
        rules_in_words=" ".join([f"This card is for {rules_title(rules)}.", *sentences]),
        scoring=[list(row) for row in meld_rows(rules)],
        strength=strength.sentence(player.name, rules.players),
        card_win_share=strength.card_share,
        win_share=strength.share,
        against=strength.against,
        even_share=1 / rules.players,
        games=strength.games,
        seed=SEED if strength.games else None,
        game=StatedGame.of_farkle(setup, persona.dice, *filter(None, [other_dice])),
    )


def strategy_card(player: Player, setup: Setup, solutions: Solutions, other_dice: DiceSet = ()) -> Sheet:
    """The opponent's dice count in every card's strength, and in the moves of optimal play."""
    persona, rules = facing(player.persona, other_dice), setup.rules
    if isinstance(persona, Solved):
        reader = card_reader(persona, rules, solutions) if _can_be_fitted(persona, rules) else None
        text = _fitted_text(reader) if reader else _own_text(persona, setup)
        strength = _solved_strength(persona, setup, solutions, reader)
    else:
        text, strength = _plain_text(persona, setup), measure(player, yardstick(rules, other_dice), setup, solutions)
    return _sheet(player, setup, other_dice, text, strength)


def strongest_card(players: Iterable[Player], setup: Setup, solutions: Solutions, other_dice: DiceSet = ()) -> Sheet:
    """The card that wins most against one opponent, of those players who have a card that is quick to write."""
    rules, other, playable = setup.rules, yardstick(setup.rules, other_dice), []
    for each in players:
        with suppress(UserError):
            check_playable([each], rules, exact=False)
            playable.append(each)
    plain = [each for each in playable if not isinstance(each.persona, Solved | Scripted)]
    player, strength = strongest(plain, other, setup, solutions)
    text = _plain_text(player.persona, setup)
    for each in playable:
        persona = facing(each.persona, other_dice)
        if (
            isinstance(persona, Optimal)
            and is_quick(rules, persona.dice, other_dice)
            and _can_be_fitted(persona, rules)
        ):
            with suppress(UserError):  # these dice or rules cannot be solved after all
                reader = card_reader(persona, rules, solutions)
                share = exact_share(reader, seats_of(other.persona, setup))
                if share > strength.as_read + _WORTH_CAUTIONS:
                    player, text = each, _fitted_text(reader)
                    strength = measure(each, other, setup, solutions)._replace(card_share=share)
    return _sheet(player, setup, other_dice, text, strength)
