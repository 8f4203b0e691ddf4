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
