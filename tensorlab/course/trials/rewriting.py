"""Wrong answers made from a solution, by changing one small thing in its code.

An answer that behaves like one of these on every input has made that slip, however it is spelled.
"""

from __future__ import annotations

import ast
import copy
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeVar

from tensorlab.course.exercise import Exercise, Function

Node = TypeVar("Node", bound=ast.AST)
Edits = dict[int, Any]  # new parts of a tree, by the id of what each replaces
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
    if tree := solution_tree(exercise):
        for node in ast.walk(tree):
            for misconception, replacement in _rewrites(node):
                if answer := rebuilt(exercise.source, tree, {id(node): replacement}):
                    yield misconception, answer


def solution_tree(exercise: Exercise) -> ast.FunctionDef | None:
    """The solution's code, if it is safe to change."""
    solution = exercise.source
    if not isinstance(solution, FunctionType) or solution.__closure__:
        return None
    try:
        tree = definition_in(exercise.solution_source)
    except (OSError, SyntaxError):  # its file has gone or changed since it was loaded
        return None
    return tree if tree and tree.name == exercise.name else None


def definition_in(source: str) -> ast.FunctionDef | None:
    """The one plain `def` in some code. With a `while`, a change might make it run for ever."""
    with suppress(SyntaxError, RecursionError), warnings.catch_warnings(action="ignore"):
        match ast.parse(source).body:
            case [ast.FunctionDef(decorator_list=[]) as tree]:
                return None if any(isinstance(n, ast.While) for n in ast.walk(tree)) else tree
    return None


def rebuilt(function: Any, tree: ast.FunctionDef, edits: Edits) -> Function | None:
    """A function made anew from its edited tree. None if that is no longer Python.

    Its annotations are not evaluated: `exec` inherits this file's `from __future__`.
    """
    names = dict(function.__globals__)
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        exec(ast.unparse(copy.deepcopy(tree, dict(edits))), names)
        changed: Function = names[tree.name]
        return changed
    return None


def _rewrites(node: ast.AST) -> Rewrites:
    match node:
        case ast.Call(func=ast.Attribute(attr=name)):
            if name in TAKE_A_DIM:
                yield from _other_dims(node)
            for misconception, confused in CONFUSED_CALLS:
                if name in confused:
                    yield misconception, renamed(node, confused[name])
        case ast.Subscript(slice=ast.Tuple(elts=items)):
            yield "wrong-dimension", with_fields(node, slice=ast.Tuple(items[::-1]))
        case ast.Subscript(slice=index):
            yield "wrong-dimension", with_fields(node, slice=ast.Tuple([ast.Slice(), index]))
            if isinstance(node.ctx, ast.Load) and not isinstance(index, ast.Slice):
                select = ast.Attribute(node.value, "select")  # Torch7's way to pick a column
                yield "wrong-dimension", ast.Call(select, [ast.Constant(2), index], [])
        case ast.List(elts=[ast.Call(func=ast.Name(id="Slice")), _] as items):  # libtorch's index
            yield "wrong-dimension", with_fields(node, elts=items[::-1])
        case ast.Slice(step=ast.Constant(value=int(step))):
            for wrong in {1, step + 1, step - 1} - {0, step}:
                yield "wrong-step", with_fields(node, step=ast.Constant(wrong))
        case ast.Compare(ops=[comparison]):
            for misconception, others in CONFUSED_COMPARISONS:
                if other := others.get(type(comparison)):
                    yield misconception, with_fields(node, ops=[other()])
        case ast.BinOp(left=left, op=operator):
            for other in CONFUSED_OPERATORS.get(type(operator), []):
                yield "wrong-operator", with_fields(node, op=other())
            yield "step-missing", left


def _other_dims(call: ast.Call) -> Rewrites:
    """The dimension is the keyword `dim`, or else the first argument that is written in numbers."""
    keywords = [keyword for keyword in call.keywords if keyword.arg not in ("dim", "keepdim")]
    keepdim = [keyword for keyword in call.keywords if keyword.arg == "keepdim"]
    given = [keyword.value for keyword in call.keywords if keyword.arg == "dim"]
    given += filter(_is_written_in_numbers, call.args)
    if not given:
        return
    name = "one-dimension-only" if len(getattr(given[0], "elts", ())) > 1 else "wrong-dimension"
    for dim in DIMS:
        yield name, copy.deepcopy(call, {id(given[0]): ast.Constant(dim)})
    rest = [argument for argument in call.args if argument is not given[0]]
    yield "dim-missing", with_fields(call, args=rest, keywords=keywords)
    if keepdim:
        others = [keyword for keyword in call.keywords if keyword not in keepdim]
        yield "keepdim-missing", with_fields(call, keywords=others)


def _is_written_in_numbers(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def renamed(call: ast.Call, method: str) -> ast.Call:
    return with_fields(call, func=with_fields(call.func, attr=method))


def with_fields(node: Node, **fields: Any) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
