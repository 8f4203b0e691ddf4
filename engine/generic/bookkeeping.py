"""Which attributes that start with `_` are more than bookkeeping, because a rule reads them."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache

_NO_RULES = "metric_", "describe", "__str__", "__repr__"


def _private(node: ast.AST, known: set[str]) -> bool:
    """Whether this is such an attribute, or an item or a method of one, that no rule is known to read."""
    if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
        return node.attr not in known
    return isinstance(node, ast.Attribute | ast.Subscript) and _private(node.value, known)


def _rules(node: ast.AST, known: set[str]) -> Iterator[ast.AST]:
    """The parts of the code that can change more than bookkeeping."""
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        target, value = node.targets[0], node.value
        are_pairs = isinstance(target, ast.Tuple) and len(target.elts) == len(getattr(value, "elts", ()))
        pairs = zip(target.elts, value.elts, strict=True) if are_pairs else [(target, value)]  # type: ignore[attr-defined]
        yield from (each for pair in pairs if not _private(pair[0], known) for each in pair)
    elif isinstance(node, ast.If | ast.For | ast.While):
        if inner := [each for step in (*node.body, *node.orelse) for each in _rules(step, known)]:
            yield from (node.iter if isinstance(node, ast.For) else node.test, *inner)
    elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
        if not getattr(node, "name", "").startswith(_NO_RULES):
            yield from (each for step in node.body for each in _rules(step, known))
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        method = node.value.func
        yield from () if isinstance(method, ast.Attribute) and _private(method.value, known) else [node]
    elif not (isinstance(node, ast.AugAssign | ast.AnnAssign) and _private(node.target, known)):
        yield node


@cache
def _read_in(texts: tuple[str | bytes, ...]) -> frozenset[str]:
    modules, known = [ast.parse(each) for each in texts], set[str]()
    while True:
        nodes = (each for module in modules for rule in _rules(module, known) for each in ast.walk(rule))
        found = {each.attr for each in nodes if isinstance(each, ast.Attribute) and each.attr.startswith("_")}
        if found <= known:
            return frozenset(known)
        known |= found


def read_by_rules(texts: Iterable[str | bytes]) -> frozenset[str]:
    """In doubt a name is among them, which only makes for more positions."""
    return _read_in(tuple(texts))
