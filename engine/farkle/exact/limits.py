"""What the exact methods cover. Anything else is refused by name, never approximated."""

from engine.errors import UserError
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules

# In steps of the score unit. Time grows with the cube of the target.
MATCH_STEPS, SOLVE_STEPS, THROW_STEPS = 1000, 500, 1000
SIMULATE = "Simulation has no such limit: use method=simulate or fitness=simulate, without `optimal`."


def check_covered(rules: Rules, most_steps: int) -> None:
    tables = compile_rules(rules)
    if rules.farkle_penalty:
        raise UserError(f"Exact win shares do not cover rules.farkle_penalty={rules.farkle_penalty}. {SIMULATE}")
    sizes = {
        "the target": (tables.target, most_steps),
        "the best throw": (int(tables.throws.points.max()), THROW_STEPS),
    }
    for what, (size, limit) in sizes.items():
        if size > limit:
            raise UserError(
                f"These rules are too large for this exact method: scores move in steps of {tables.unit}, so "
                f"{what} is {size} steps, and the limit is {limit} ({limit * tables.unit} points). {SIMULATE}"
            )
