"""Wrong answers made from a solution, by changing one small thing in its code.

An answer that behaves like one of these on every input has made that slip, however it is spelled.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from tensorlab.course.exercise import Exercise, Function

Rewrites = Iterator[tuple[str, ast.expr]]

TAKE_A_DIM = {
    *("sum", "mean", "prod", "std", "var", "median", "cumsum", "any", "all", "softmax", "sort"),
    *("max", "min", "amax", "amin", "argmax", "argmin", "flip", "cat", "stack", "unbind"),
    *("squeeze", "unsqueeze", "select", "narrow", "unfold"),
}
DIMS = (0, 1, 2, 3, -1)
CONFUSED_CALLS = [
    ("sum-for-mean", {"mean": "sum"}),
    ("mean-for-sum", {"sum": "mean"}),
    ("largest-for-smallest", {"min": "max", "amin": "amax", "argmin": "argmax"}),
    ("smallest-for-largest", {"max": "min", "amax": "amin", "argmax": "argmin"}),
    ("value-for-position", {"argmax": "amax", "argmin": "amin"}),
]
CONFUSED_COMPARISONS: list[tuple[str, dict[type, type]]] = [
    ("boundary-wrong", {ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.LtE: ast.Lt}),
    ("comparison-reversed", {ast.Gt: ast.Lt, ast.GtE: ast.LtE, ast.Lt: ast.Gt, ast.LtE: ast.GtE}),
]
CONFUSED_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}


def rewritten(exercise: Exercise) -> Iterator[tuple[str, Function]]:
    """Each misconception, with the solution as someone who had it might have written it."""
    solution = exercise.source
    if not isinstance(solution, FunctionType) or solution.__closure__:
        return
    try:
        tree = ast.parse(exercise.solution_source)
    except (OSError, SyntaxError):  # its file has gone or changed since it was loaded
        return
    if getattr(tree.body[0], "name", None) != solution.__name__:
        return
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.While) for node in nodes):  # a changed one might never end
        return
    for node in nodes:
        for misconception, replacement in _rewrites(node):
            changed = copy.deepcopy(tree, {id(node): replacement})
            names = dict(solution.__globals__)
            exec(ast.unparse(changed), names)
            yield misconception, names[solution.__name__]


def _rewrites(node: ast.AST) -> Rewrites:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) as method):
            if name in TAKE_A_DIM:
                yield from _other_dims(node)
            for misconception, confused in CONFUSED_CALLS:
                if name in confused:
                    yield misconception, _with(node, func=_with(method, attr=confused[name]))
        case ast.Subscript(slice=ast.Tuple(elts=items)):
            yield "wrong-dimension", _with(node, slice=ast.Tuple(items[::-1]))
        case ast.Subscript(slice=index):
            yield "wrong-dimension", _with(node, slice=ast.Tuple([ast.Slice(), index]))
            if isinstance(node.ctx, ast.Load) and not isinstance(index, ast.Slice):
                select = ast.Attribute(node.value, "select")  # Torch7's way to pick a column
                yield "wrong-dimension", ast.Call(select, [ast.Constant(2), index], [])
        case ast.List(elts=[ast.Call(func=ast.Name(id="Slice")), _] as items):  # libtorch's index
            yield "wrong-dimension", _with(node, elts=items[::-1])
        case ast.Compare(ops=[comparison]):
            for misconception, others in CONFUSED_COMPARISONS:
                if other := others.get(type(comparison)):
                    yield misconception, _with(node, ops=[other()])
        case ast.BinOp(left=left, op=operator):
            for other in CONFUSED_OPERATORS.get(type(operator), []):
                yield "wrong-operator", _with(node, op=other())
            yield "step-missing", left


def _other_dims(call: ast.Call) -> Rewrites:
    """The dimension is the keyword `dim`, or else the first argument that is written in numbers."""
    keywords = [keyword for keyword in call.keywords if keyword.arg not in ("dim", "keepdim")]
    keepdim = [keyword for keyword in call.keywords if keyword.arg == "keepdim"]
    given = [keyword.value for keyword in call.keywords if keyword.arg == "dim"]
    given += filter(_is_written_in_numbers, call.args)
    if not given:
        return
    for dim in DIMS:
        yield "wrong-dimension", copy.deepcopy(call, {id(given[0]): ast.Constant(dim)})
    rest = [argument for argument in call.args if argument is not given[0]]
    yield "dim-missing", _with(call, args=rest, keywords=keywords)
    if keepdim:
        others = [keyword for keyword in call.keywords if keyword not in keepdim]
        yield "keepdim-missing", _with(call, keywords=others)


def _is_written_in_numbers(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _with(node: ast.expr, **fields: Any) -> ast.expr:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
