"""A persona's strategy card as data, for the terminal and the lab."""

from typing import Any

from engine.farkle.rules import Setup
from evolve.files.persona_file import Player
from evolve.output.rules_text import house_instructions, meld_rows, rule_sentences

Card = dict[str, Any]


def strategy_card(player: Player, setup: Setup) -> Card:
    persona, rules = player.persona, setup.rules
    instructions = persona.instructions(rules)
    instructions += ["If a minimum forbids the bank, throw again."] if rules.min_bank or rules.opening else []
    instructions += house_instructions(rules)
    instructions += persona.endgame_instructions(rules) if setup.endgame and persona.takes_endgame_sense else []
    sentences = [each for each in rule_sentences(rules) if each not in instructions]
    return {
        "name": player.name,
        "kind": persona.kind,
        "description": persona.describe(rules),
        "instructions": instructions,
        "charts": [chart._asdict() for chart in persona.charts(rules)],
        "rules_in_words": " ".join([f"This card is for the {rules.name} rules.", *sentences]),
        "scoring": [list(row) for row in meld_rows(rules)],
    }


def sides(card: Card) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The charts on the front of the sheet and those on its back, in the order of printing.

    The melds come second, so that in two columns the charts for two seats lie side by side.
    """
    top, front, back = ([each for each in card["charts"] if each["place"] == at] for at in ("top", "front", "back"))
    scoring = {"title": "What scores", "columns": ["meld", "points"], "rows": card["scoring"]}
    front = top + front
    return [*front[:1], scoring, *front[1:]], back
