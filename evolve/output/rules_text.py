"""Rules in plain words, for the terminal and the lab."""

from collections import Counter

from engine.farkle.patterns import fits
from engine.farkle.rules import Rules
from engine.farkle.scoring import farkle_counts, win_counts

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
_ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth")
# Players go by the order of play. Their numbers say nothing about it once seats are swapped.
_ENDINGS = {
    "equal_turns": "If whoever plays first reaches it, the other has one last turn; if the other does, the game ends.",
    "final_round": "Whoever reaches it first, the other has one last turn.",
    "immediate": "The first to reach it wins.",
}
_TABLE_ENDINGS = _ENDINGS | {
    "equal_turns": "Once someone reaches it, the later seats of that round have one last turn.",
    "final_round": "Once someone reaches it, everyone else has one last turn.",
}
JOKER_SENTENCE = "A joker (J) stands for any face in a meld of three or more dice that has a real face."


def pattern_words(pattern: str) -> str:
    """Say a pattern in standard form: 1-2-3, or three of a kind and a pair."""
    if pattern.isdigit():
        return "-".join(pattern) if len(pattern) > 1 else f"a single {pattern}"
    parts: list[str] = []
    for size, groups in sorted(Counter(Counter(pattern).values()).items(), reverse=True):
        if size == 1:
            several = f"{_NUMBERS[groups]} different faces"
            parts.append(several if groups > 1 else "another face" if parts else "any single die")
        elif groups > 1:
            parts.append(f"{_NUMBERS[groups]} {'pairs' if size == 2 else 'triples'}")
        else:
            parts.append("a pair" if size == 2 else f"{_NUMBERS[size]} of a kind")
    return " and ".join(parts)


def _of_a_kind(rules: Rules, counts: list[int]) -> str | int:
    """What so many alike are worth by the named settings."""
    if rules.of_a_kind == "flat":
        flat = {4: rules.flat_four, 5: rules.flat_five, 6: rules.flat_six}
        return " / ".join(str(flat[count] or "no meld") for count in counts)
    if rules.of_a_kind == "none":
        return 0
    factors = " / ".join(str(2 ** (count - 3) if rules.of_a_kind == "double" else count - 2) for count in counts)
    if _shown("aaa") & rules.pattern_values().keys():  # a pattern changes the triple, but not its multiples
        return f"{rules.triple_ones} for 1s and else {rules.triple_per_pip} × the face, × {factors}"
    return f"the triple × {factors}"


def _shown(*patterns: str) -> set[tuple[int, ...]]:
    return {dice for pattern in patterns for dice, _ in fits(pattern)}


def _named_rows(rules: Rules) -> list[tuple[str, str]]:
    """The named melds, as far as there are dice for them and no pattern has replaced them."""
    replaced = rules.pattern_values().keys()
    counts = [count for count in range(4, rules.dice + 1) if _shown("a" * count) - replaced]
    alike = " / ".join(_NUMBERS[count] for count in counts)
    melds = [
        ("a single 1", rules.single_one, _shown("1")),
        ("a single 5", rules.single_five, _shown("5")),
        ("1-1-1", rules.triple_ones, _shown("111")),
        (
            "any other triple",
            rules.triple_per_pip and f"{rules.triple_per_pip} × its face",
            _shown("aaa") - {(1, 1, 1)},
        ),
        (f"{alike} of a kind", _of_a_kind(rules, counts), _shown(*("a" * count for count in counts))),
        ("1-2-3-4-5", rules.low_straight, _shown("12345")),
        ("2-3-4-5-6", rules.high_straight, _shown("23456")),
        ("1-2-3-4-5-6", rules.full_straight, _shown("123456")),
        ("three pairs", rules.three_pairs, _shown("aabbcc")),
        ("four of a kind and a pair", rules.four_plus_pair, _shown("aaaabb")),
        ("two triples", rules.two_triples, _shown("aaabbb")),
    ]
    return [
        (name + (", but see below" if shown & replaced else ""), str(points))
        for name, points, shown in melds
        if points and any(len(dice) <= rules.dice for dice in shown - replaced)
    ]


def _pattern_rows(rules: Rules) -> list[tuple[str, str]]:
    """Letters come first, since digits override them."""
    rows, by_digits = [], _shown(*filter(str.isdigit, rules.patterns))
    for pattern in sorted(rules.patterns, key=lambda pattern: (pattern.isdigit(), len(pattern))):
        name, worth = pattern_words(pattern), rules.patterns[pattern]
        if isinstance(worth, tuple):
            name += ", of 1s to 6s" if set(pattern) == {"a"} else f" ({pattern}, for a = 1 to 6)"
        name += ", but see below" if pattern.isalpha() and _shown(pattern) & by_digits else ""
        if len(pattern) <= rules.dice:
            values = worth if isinstance(worth, tuple) else [worth]
            rows.append((name, " / ".join(str(points or "no meld") for points in values)))
    return rows


def meld_rows(rules: Rules) -> list[tuple[str, str]]:
    no_meld = [(f"{_NUMBERS[rules.dice]} dice with no other meld", str(rules.no_meld))] if rules.no_meld else []
    return _named_rows(rules) + _pattern_rows(rules) + no_meld


def throw_counts(rules: Rules) -> list[tuple[int, int, int, int]]:
    """Each number of dice, the ways in which it farkles and wins at once, and all its ways, over all of its tries."""
    rows, wins = [], win_counts(rules.melds)
    for dice, misses in farkle_counts(rules.melds).items():
        tries = rules.last_die_tries if dice == 1 else 1
        won = wins[dice] * sum(misses**before * 6 ** (tries - 1 - before) for before in range(tries))
        rows.append((dice, misses**tries, won, 6 ** (dice * tries)))
    return rows


def _piggyback_sentence(rules: Rules) -> str:
    barred = ["before your own first bank"] if rules.opening else []
    barred += ["points that would take you to the target or past it"] if rules.landing == "exact" else []
    return (
        "After a bank, the next player may take over instead of starting afresh: the banked points are their turn's "
        "points, and they must throw the dice that were left, or all after hot dice. The banker keeps the points."
        + (f" You may not take over {', or '.join(barred)}." if barred else "")
        + (" Whoever takes over inherits no triple." if rules.add_to_triple else "")
    )


def _turn_sentences(rules: Rules) -> list[str]:
    """The house rules that bind a player within a turn."""
    wins = [pattern_words(pattern) for pattern in rules.instant_win if len(pattern) <= rules.dice]
    even = "unless it lands on the target" if rules.landing == "exact" else "even to win"
    sentences = [
        rules.keep == "all" and "You must keep as many dice as can score.",
        rules.add_to_triple
        and "Once three or more of a face are set aside from one throw, later dice of that face join them until hot "
        "dice. They add what all those dice would score if thrown at once, less what they had scored.",
        rules.last_die_tries > 1
        and f"A single die is thrown until it may be kept, at most {_NUMBERS[rules.last_die_tries]} times.",
        rules.hot_dice == "must_throw"
        and f"When you keep your last die you may not bank, {even}: throw all {_NUMBERS[rules.dice]} again.",
        rules.landing == "exact"
        and "You may not keep a set that would take your score past the target, and a throw with no other set is a "
        "farkle. A turn that lands exactly on the target is banked at once, whatever the minimums.",
        rules.piggyback and _piggyback_sentence(rules),
        wins and f"A throw wins the game at once, whatever the scores, if it shows {', or '.join(wins)}.",
    ]
    return [each for each in sentences if isinstance(each, str)]


def _penalty_sentence(rules: Rules) -> str:
    which = "Every farkle" if rules.penalty_after == 1 else f"The {_ORDINALS[rules.penalty_after]} farkle in a row"
    if rules.farkle_penalty == "all":
        return f"{which} costs the player's whole score."
    floor = "" if rules.score_floor is None else f", but takes no score below {rules.score_floor}"
    return f"{which} costs {rules.farkle_penalty} points{floor}."


def rule_sentences(rules: Rules) -> list[str]:
    dice = _NUMBERS[rules.dice]
    if rules.players == 2:
        ending = _ENDINGS[rules.ending]
        last = "After a last turn the higher score wins, and equal scores are a draw."
        start = (
            f"Whoever plays {'second' if rules.head_start > 0 else 'first'} starts with {abs(rules.head_start)} points"
        )
    else:
        ending = _TABLE_ENDINGS[rules.ending]
        last = "After the last turns the highest score wins, and equal leaders split the win."
        other = "before" if rules.head_start > 0 else "after"
        start = f"Each player starts with {abs(rules.head_start)} points more than the one who plays {other}"
    sentences = [
        rules.players > 2 and f"{_NUMBERS[rules.players].capitalize()} players take turns.",
        f"Throw {dice} dice, keep one or more melds, then bank or throw the rest. "
        f"When all have scored, throw {dice} again.",
        "A throw with no meld is a farkle, and loses the turn's points.",
        *_turn_sentences(rules),
        f"The target is {rules.target}. {ending}",
        rules.ending != "immediate" and last,
        rules.min_bank and f"A turn below {rules.min_bank} may not be banked.",
        rules.opening and f"A player's first bank must be at least {rules.opening}.",
        rules.head_start and f"{start}, which count as a first bank.",
        rules.farkle_penalty and _penalty_sentence(rules),
    ]
    return [each for each in sentences if isinstance(each, str)]


def house_instructions(rules: Rules) -> list[str]:
    """What the house rules add to every persona's card."""
    opponent = ["Your opponent is whichever of the others has the highest score."] if rules.players > 2 else []
    return _turn_sentences(rules) + opponent
