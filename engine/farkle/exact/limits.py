"""What the exact methods cover. Anything else is refused by name, never approximated."""

import math
from collections import Counter
from dataclasses import fields

import numpy as np

from engine.errors import BeyondExactError
from engine.farkle.die import DiceSet
from engine.farkle.hands import check_shared_dice, hands_under
from engine.farkle.melds import Melds
from engine.farkle.position import wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.states import States, state_count, states_down_to
from engine.farkle.tables import FINAL_ROUND, NO_FLOOR, Tables, compile_rules

# In steps of the score unit. Time grows with the cube of the target.
MATCH_STEPS, SOLVE_STEPS, THROW_STEPS = 1000, 500, 1000
_FAIR_HANDS = 6  # the limits on solving are for this many hands, and shrink with more
# The following are for a penalty, and go by the method's limit on the target.
_MOST_POSITIONS = {MATCH_STEPS: 10_000_000, SOLVE_STEPS: 2_500_000}
# Scores are first followed down as far as this many farkles in a row take them. Personas fall further than best play.
_USUAL_FARKLES = {MATCH_STEPS: 33, SOLVE_STEPS: 21}
_MOST_PENALTIES = 150  # in a row, down to the lowest score; each takes a sweep
MOST_CUT = 5e-8  # the win share that may depend on where scores without a floor are cut off
# Under piggybacking every bank counts as a position, and a penalty takes many sweeps over them.
_PIGGYBACK_STEPS, _PIGGYBACK_STATES = 250, 260
# A rule that is not listed here is refused unless it has its default, so that a new one cannot be ignored in silence.
_COVERED = {
    *("name", "target", "ending", "min_bank", "opening", "head_start", "hot_dice"),
    *("farkle_penalty", "penalty_after", "score_floor", "piggyback", "landing", "last_die_tries"),
    *(each.name for each in fields(Melds)),  # these reach the exact methods through the table of throws
}
NEVER_ENDS = (
    "This pairing never finishes, or so rarely that no exact answer is possible: neither side banks often enough. "
    "Lower rules.min_bank, rules.opening or rules.farkle_penalty, or choose personas that bank."
)


def named_dice(dice: DiceSet) -> str:
    counts = Counter(die.id for die in dice)
    return f"the dice [{', '.join(f'{count} {name}' for name, count in counts.items())}]" if dice else "ordinary dice"


def _size_of_hands(rules: Rules, most_steps: int, sets: tuple[DiceSet, ...]) -> float:
    """How many times larger than with fair dice a solution's moves are. A match keeps no moves."""
    hands = max((hands_under(rules, dice).whole for dice in sets), default=0)
    return max(hands / _FAIR_HANDS, 1) if most_steps == SOLVE_STEPS else 1


def _hands_words(rules: Rules, size: float) -> str:
    cause = "rules.add_to_triple and dice that give" if rules.add_to_triple else "dice that give"
    return f" with {cause} {round(size * _FAIR_HANDS)} hands" if size > 1 else ""


def most_levels(rules: Rules, states: States, *sets: DiceSet) -> float:
    """How many levels more than ordinary dice the turns of a solution may need."""
    return 2 * SOLVE_STEPS**3 / state_count(states) ** 2 / _size_of_hands(rules, SOLVE_STEPS, sets)


def seats_alike(tables: Tables) -> bool:
    """Whether the ending treats both seats alike."""
    return wins_at_target(tables, 0) == wins_at_target(tables, 1)


def usual_states(rules: Rules, most_steps: int, score: int = 0) -> States:
    """The states to try first, for games from this score up."""
    tables = compile_rules(rules)
    if rules.piggyback:
        return states_down_to(tables, tables.floor)
    return states_down_to(tables, score - tables.penalty * (_USUAL_FARKLES[most_steps] // tables.penalty_after))


def covered_from(rules: Rules, score: int) -> int:
    """The score to solve for, in order to serve this one. Few are needed: each also serves one penalty less."""
    tables = compile_rules(rules)
    if usual_states(rules, SOLVE_STEPS).lowest == tables.floor:
        return 0
    return 4 * tables.penalty * min((score + tables.penalty) // (4 * tables.penalty), 0)


def check_states(rules: Rules, states: States, most_steps: int, *sets: DiceSet) -> None:
    tables, size = compile_rules(rules), _size_of_hands(rules, most_steps, sets)
    limit = int(_MOST_POSITIONS[most_steps] / size)
    if tables.penalty and (count := state_count(states) ** 2 * (2 - seats_alike(tables))) > limit:
        lowest = states.lowest * tables.unit
        cure = "Set a rules.score_floor above that, or lower" if lowest else "Lower"
        raise BeyondExactError(
            f"Under rules.farkle_penalty={rules.farkle_penalty}, this exact method would need scores from {lowest} "
            f"to {rules.target}, which makes {count:,} positions, and the limit is {limit:,}"
            f"{_hands_words(rules, size)}. {cure} rules.target or rules.penalty_after."
        )


def sinking(rules: Rules) -> BeyondExactError:
    return BeyondExactError(
        f"Under rules.farkle_penalty={rules.farkle_penalty}, scores here sink too far for the exact methods. "
        "Set a rules.score_floor near 0, or lower the penalty."
    )


def deeper_states(rules: Rules, states: States, cut: float, most_steps: int, *sets: DiceSet) -> States:
    """The states to try next, if a share of `cut` depended on the lowest score. That falls about geometrically."""
    tables = compile_rules(rules)
    times = min(math.log(MOST_CUT / 2) / math.log(min(cut, 0.5)), 2.0)
    deeper = states_down_to(tables, tables.penalty * math.floor(times * states.lowest / tables.penalty))
    check_states(rules, deeper, most_steps, *sets)
    if deeper.lowest < -_MOST_PENALTIES * tables.penalty:
        raise sinking(rules)
    return deeper


def _check_piggyback(rules: Rules, most_steps: int, dice: DiceSet) -> None:
    tables = compile_rules(rules, dice)
    throws = tables.throws
    if tables.floor == NO_FLOOR:
        raise BeyondExactError(
            "Under rules.piggyback, the exact methods follow a rules.farkle_penalty only down to a floor. "
            "Set rules.score_floor, or simulate personas that need no solution."
        )
    if tables.penalty and (count := state_count(usual_states(rules, most_steps))) > _PIGGYBACK_STATES:
        raise BeyondExactError(
            f"Under rules.piggyback and rules.farkle_penalty={rules.farkle_penalty}, a player can be in {count} states "
            f"of score and farkles in a row, and the limit of the exact methods is {_PIGGYBACK_STATES}. "
            "Lower rules.target or rules.penalty_after, or raise rules.score_floor."
        )
    risks = np.bincount(throws.thrown, throws.chance * (throws.left == 0))
    if most_steps == SOLVE_STEPS and tables.ending == FINAL_ROUND and not tables.lands and risks.max() <= 0.5:
        raise BeyondExactError(
            "Under rules.piggyback and rules.ending=final_round, best play may never finish: no number of dice here "
            "farkles more often than not, so whoever reaches the target is mostly taken over and beaten. "
            "Choose another rules.ending" + (", or lower rules.last_die_tries." if tables.tries > 1 else ".")
        )


def _check_landing(rules: Rules, dice: DiceSet) -> None:
    """If both players could be left with a need that no set meets, the game has no value."""
    tables = compile_rules(rules, dice)
    throws = tables.throws
    can_come = np.maximum.reduceat(throws.chance, np.flatnonzero(np.diff(throws.number, prepend=1))) > 0
    if not (can_come[throws.number] & (throws.thrown == tables.whole) & (throws.points == 1)).any():
        raise BeyondExactError(
            f"Under rules.landing=exact, scores move in steps of {tables.unit}, but with {named_dice(dice)} no set is "
            "worth just that. So both players can be stuck short of the target, which the exact methods do not cover."
        )


def check_covered(rules: Rules, most_steps: int, *sets: DiceSet) -> None:
    for rule in fields(rules):
        if rule.name not in _COVERED and (value := getattr(rules, rule.name)) != rule.default:
            need = "are for two players" if rule.name == "players" else f"need rules.{rule.name}={rule.default}"
            raise BeyondExactError(f"Exact methods and `optimal` {need}, not rules.{rule.name}={value}.")
    tables, hands = compile_rules(rules), _size_of_hands(rules, most_steps, sets)
    sizes = {
        "the target": (tables.target, int(most_steps / hands ** (1 / 3)), _hands_words(rules, hands)),
        "the best throw": (int(tables.throws.points.max()), THROW_STEPS, ""),
    }
    if rules.piggyback and sizes["the target"][1] > _PIGGYBACK_STEPS:
        sizes["the target"] = tables.target, _PIGGYBACK_STEPS, " under rules.piggyback"
    for what, (size, limit, cause) in sizes.items():
        if size > limit:
            raise BeyondExactError(
                f"These rules are too large for this exact method: scores move in steps of {tables.unit}, so "
                f"{what} is {size} steps, and the limit is {limit} ({limit * tables.unit} points){cause}."
            )
    if rules.piggyback:
        check_shared_dice(rules, sets)
        _check_piggyback(rules, most_steps, sets[0] if sets else ())
    for dice in (sets or [()]) if tables.lands else ():
        _check_landing(rules, dice)
    check_states(rules, usual_states(rules, most_steps), most_steps, *sets)
