"""The values that a setting or a gene may take, written as `10..40..5`, `{min: 10, max: 40}`, a list or one value."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.yaml_data import located

MOST_VALUES = 10_000
RANGE_PARTS = ("min", "max", "step")
# Checks one value as it was written under a key, and gives it its type.
ValueReader = Callable[[Any, str], Any]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def range_parts(written: Any, key: str) -> dict[str, Any] | None:
    """Return the parts of a range, or None if this is none."""
    if isinstance(written, Mapping):
        given, unknown = schema.take(written, RANGE_PARTS)
        for name in unknown:
            raise UserError(f"{located(name)}{key}.{name} is not part of a range, which has min, max and step")
        return given
    if isinstance(written, str) and re.fullmatch(r"[-+−\d][\d\s.,+−-]*\d", written) and ".." in written:
        return dict(zip(RANGE_PARTS, written.split("..", 2), strict=False))
    return None


def _range(parts: Mapping[str, Any], read: ValueReader, key: str, where: str) -> Sequence[Any]:
    if missing := [part for part in ("min", "max") if parts.get(part) is None]:
        raise UserError(f"{where}{key}: a range needs {' and '.join(missing)}, as in {{min: 1, max: 5}} or 1..5")
    low, high = (read(parts[end], f"{key}.{end}") for end in ("min", "max"))
    if low is None or high is None or not is_number(low):
        raise UserError(f"{where}{key} is not a number, so it has no range; write a list such as [a, b]")
    if low > high:
        raise UserError(f"{where}{key}: the range is empty, since its min {low} is above its max {high}")
    usual = 1 if isinstance(low, int) else (high - low) / 10 or 1
    step = schema.read_value(type(low), usual if parts.get("step") is None else parts["step"], f"{key}.step", where)
    if step <= 0 or (high - low) / step > MOST_VALUES - 1:
        raise UserError(f"{where}{key}.step: use a step above 0 that gives at most {MOST_VALUES:,} values")
    # The end always belongs to it, after a shorter last step if need be.
    if isinstance(low, int):
        return [*range(low, high, step), high] if (high - low) % step else range(low, high + 1, step)
    return [*(float(f"{low + step * n:.12g}") for n in range(math.ceil((high - low) / step - 1e-9))), high]


def _list(items: Sequence[Any], read: ValueReader, key: str, where: str) -> Sequence[Any]:
    if not 1 <= len(items) <= MOST_VALUES:
        raise UserError(f"{where}{key}: a list needs 1 to {MOST_VALUES:,} values")
    for item in items[1:]:
        if isinstance(item, str) and re.fullmatch(r"0\d\d", item):
            raise UserError(f"{where}{key}: a comma before {item} is ambiguous in a list; write 1000, not 1,000")
    values = list(dict.fromkeys(read(item, key) for item in items))
    return sorted(values) if all(map(is_number, values)) else values


def read_values(written: Any, read: ValueReader, key: str, where: str = "") -> Sequence[Any]:
    """Return the values in their order. `where` is the file and line, for values that do not know theirs."""

    def placed(value: Any, key: str) -> Any:
        return read(value, key if located(value) else where + key)

    if (parts := range_parts(written, key)) is not None:
        return _range(parts, placed, key, where)
    return _list(written if isinstance(written, list | tuple | range) else [written], placed, key, where)


def stored_values(values: Sequence[Any]) -> Any:
    """Return what `read_values` turns back into these."""
    return {"min": values[0], "max": values[-1], "step": values.step} if isinstance(values, range) else list(values)


def trial_genes(genes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every gene at its first, its middle and its last value."""
    shares = (0, 0.5, 1) if genes else ()
    return [{name: values[int(share * (len(values) - 1))] for name, values in genes.items()} for share in shares]
