"""From a function to its syntax tree."""

import ast
import inspect
import linecache
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from types import FunctionType

from engine.generic.compiler.kinds import UnsupportedError

Definition = ast.FunctionDef | ast.Lambda
_OURS = Path(__file__).parents[1]


@cache
def is_library(file: str) -> bool:
    return Path(file).parent == _OURS / "library"


@cache
def is_ours(file: str) -> bool:
    return _OURS in Path(file).parents


@cache
def is_users(file: str) -> bool:
    """Whether a message may name its lines. Other parts of the engine are compiled from their text, as a user's are."""
    return _OURS.parent not in Path(file).parents


@cache
def _definitions(text: str | bytes) -> dict[tuple[int, str], list[Definition]]:
    found: dict[tuple[int, str], list[Definition]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            found.setdefault(
                (min([node.lineno, *(each.lineno for each in node.decorator_list)]), node.name), []
            ).append(node)
    return found


@cache
def _our_text(file: str) -> str:
    return "".join(linecache.getlines(file))


def definition(function: FunctionType, sources: Mapping[str, str | bytes]) -> Definition:
    code = function.__code__
    text = _our_text(code.co_filename) if is_ours(code.co_filename) else sources.get(code.co_filename, "")
    found = _definitions(text).get((code.co_firstlineno, code.co_name), [])
    if len(found) != 1:
        name = f"{inspect.getmodule(function) and function.__module__}.{function.__qualname__}"
        raise UnsupportedError(f"`{name}` is not compiled", "Write what it does as a helper method.")
    return found[0]


def _within(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that belong to the scope that this one opens."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, Definition):
                yield from _within(child)


@cache
def local_names(node: Definition) -> frozenset[str]:
    names, outer = set[str](), set[str]()
    for each in _within(node):
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            names.add(each.id)
        elif isinstance(each, ast.arg):
            names.add(each.arg)
        elif isinstance(each, ast.FunctionDef | ast.MatchAs) and each.name:
            names.add(each.name)
        elif isinstance(each, ast.Nonlocal | ast.Global):
            outer.update(each.names)
    return frozenset(names - outer)


@cache
def is_generator(node: Definition) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in _within(node))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _assigned(target: ast.expr) -> set[str]:
    if isinstance(target, ast.Tuple):
        return set().union(*map(_assigned, target.elts))
    return {target.id} if isinstance(target, ast.Name) else set()


@cache
def needed(statements: tuple[ast.stmt, ...]) -> frozenset[str]:
    """The variables whose present values these may read."""
    if not statements:
        return frozenset()
    first, later = statements[0], needed(statements[1:])
    if isinstance(first, ast.Assign):
        read = (
            _names(each)
            for each in first.targets
            if not all(isinstance(part, ast.Name) for part in getattr(each, "elts", [each]))
        )
        return later.difference(*map(_assigned, first.targets)).union(_names(first.value), *read)
    if not isinstance(first, ast.For | ast.While | ast.If):
        return later | _names(first)
    body, later = needed(tuple(first.body)), later | needed(tuple(first.orelse))
    if isinstance(first, ast.For):
        return later | _names(first.iter) | (body | _names(first.target)) - _assigned(first.target)
    return later | _names(first.test) | body


@cache
def always_needed(node: Definition) -> frozenset[str]:
    """By code that may run later than where it stands, or by `super`."""
    names = {each.arg for each in node.args.args[:1]}
    for each in _within(node):
        if isinstance(each, Definition):
            names |= _names(each)
        elif isinstance(each, ast.GeneratorExp):
            names = names.union(*map(_names, [each.elt, *each.generators[0].ifs, *each.generators[1:]]))
    return frozenset(names)
