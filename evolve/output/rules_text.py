"""Rules and strategy cards in plain words, for the terminal and the lab."""

from typing import Any

from engine.farkle.rules import Rules, Setup
from evolve.files.persona_file import Player

_ENDINGS = {
    "equal_turns": "If player 1 reaches it, player 2 has one last turn; if player 2 reaches it first, the game ends.",
    "final_round": "Whoever reaches it first, the other has one last turn.",
    "immediate": "The first to reach it wins.",
}
_ENDGAME = "If keeping the most points and banking wins on the spot, do that. Otherwise never bank on a last turn."


def meld_rows(rules: Rules) -> list[tuple[str, str]]:
    more = {
        "double": "the triple × 2 / 4 / 8",
        "add": "the triple × 2 / 3 / 4",
        "flat": " / ".join(str(each or "no meld") for each in (rules.flat_four, rules.flat_five, rules.flat_six)),
        "none": 0,
    }
    melds = {
        "a single 1": rules.single_one,
        "a single 5": rules.single_five,
        "1-1-1": rules.triple_ones,
        "any other triple": rules.triple_per_pip and f"{rules.triple_per_pip} × its face",
        "four / five / six of a kind": more[rules.of_a_kind],
        "1-2-3-4-5": rules.low_straight,
        "2-3-4-5-6": rules.high_straight,
        "1-2-3-4-5-6": rules.full_straight,
        "three pairs": rules.three_pairs,
        "four of a kind and a pair": rules.four_plus_pair,
        "two triples": rules.two_triples,
        "six dice with no other meld": rules.no_meld,
    }
    return [(name, str(points)) for name, points in melds.items() if points]


def rule_sentences(rules: Rules) -> list[str]:
    sentences = [
        "Throw six dice, keep one or more melds, then bank or throw the rest. When all have scored, throw six again.",
        "A throw with no meld is a farkle, and loses the turn's points.",
        f"The target is {rules.target}. {_ENDINGS[rules.ending]}",
        rules.ending != "immediate" and "After a last turn the higher score wins, and equal scores are a draw.",
        rules.min_bank and f"A turn below {rules.min_bank} may not be banked.",
        rules.opening and f"A player's first bank must be at least {rules.opening}.",
        rules.head_start and f"Player 2 starts with {rules.head_start} points, which count as a first bank.",
        rules.farkle_penalty and f"The third farkle in a row costs {rules.farkle_penalty} points.",
    ]
    return [each for each in sentences if isinstance(each, str)]


def strategy_card(player: Player, setup: Setup) -> dict[str, Any]:
    persona, rules = player.persona, setup.rules
    instructions = persona.instructions(rules)
    instructions += ["If a minimum forbids the bank, throw again."] if rules.min_bank or rules.opening else []
    instructions += [_ENDGAME] if setup.endgame and persona.takes_endgame_sense else []
    return {
        "name": player.name,
        "kind": persona.kind,
        "description": persona.describe(rules),
        "instructions": instructions,
        "charts": [chart._asdict() for chart in persona.charts(rules)],
    }
